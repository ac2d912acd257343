// All that differs among compilers: what they provide, and how to keep them from changing a float.
//
// One rule holds in every header: GCC 12 keeps a class with a static data member off a device, so
// the constants of a class are enumerators or functions.
#pragma once

#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 201703L
#error "parlcg needs C++17 or later"
#endif
#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2
#error "the x87 unit rounds twice, which changes parlcg's values: compile with -msse2 -mfpmath=sse"
#endif

// NVRTC has neither standard headers nor a host side.
#ifndef __CUDACC_RTC__
#define PARLCG_HAS_HOST
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#endif
#ifdef _MSC_VER
#include <intrin.h>
#endif
#ifdef __SYCL_DEVICE_ONLY__
#include <cassert>
#include <sycl/sycl.hpp>
#endif
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif

#if defined(__CUDACC__) || defined(__HIPCC__)
#define PARLCG_HAS_DEVICE
#define PARLCG_HOST_AND_DEVICE __host__ __device__
#else
#define PARLCG_HOST_AND_DEVICE
#endif

// Most compilers read the source once for the host, and once more for each device.
#if defined(PARLCG_HAS_DEVICE) && (defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__))
#define PARLCG_ON_DEVICE
#define PARLCG_ON_CUDA_OR_HIP
#elif !defined(PARLCG_HAS_DEVICE) && \
    (defined(__NVPTX__) || defined(__AMDGCN__) || defined(__SYCL_DEVICE_ONLY__))
#define PARLCG_ON_DEVICE
#endif
#if defined(PARLCG_ON_DEVICE) && (defined(__CUDA_ARCH__) || defined(__NVPTX__))
#define PARLCG_ON_NVIDIA
#elif defined(PARLCG_ON_DEVICE) && defined(__FAST_MATH__)
#error "-ffast-math makes division approximate on this device, which changes parlcg's values"
#endif
// GCC reads it once for all, so with OpenMP or OpenACC any code may be a device's.
#if (defined(_OPENMP) || defined(_OPENACC)) && defined(__GNUC__) && !defined(__clang__) && \
    !defined(__NVCOMPILER) && !defined(__INTEL_COMPILER) && !defined(PARLCG_HAS_DEVICE)
#define PARLCG_ON_HOST_OR_DEVICE
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define PARLCG_HAS_EXCEPTIONS
#endif
#if !defined(PARLCG_NO_INT128) && !defined(__SYCL_DEVICE_ONLY__) && \
    (defined(__CUDACC_RTC_INT128__) || (defined(__SIZEOF_INT128__) && defined(PARLCG_HAS_HOST)))
#define PARLCG_HAS_INT128
#endif

// GCC's OpenACC has no routines that are members, so there a function reaches a device by inlining.
#if defined(PARLCG_ON_HOST_OR_DEVICE) && defined(_OPENACC)
#define PARLCG_ROUTINE _Pragma("acc routine seq")
#define PARLCG_INLINED_FOR_OPENACC __attribute__((always_inline))
#else
#define PARLCG_ROUTINE
#define PARLCG_INLINED_FOR_OPENACC
#endif

/// Marks a function for both the host and a GPU. Your own functions may use it too.
#define PARLCG_FUNCTION PARLCG_INLINED_FOR_OPENACC PARLCG_HOST_AND_DEVICE inline
#if defined(__GNUC__) || defined(__CUDACC_RTC__)
#define PARLCG_INLINE __attribute__((always_inline)) PARLCG_HOST_AND_DEVICE inline
#define PARLCG_COLD __attribute__((noinline)) PARLCG_HOST_AND_DEVICE inline
#else
#define PARLCG_INLINE PARLCG_FUNCTION
#define PARLCG_COLD PARLCG_FUNCTION
#endif

// How this library marks a function that need not be inlined, a lambda, and a table. On a device,
// GCC 12 cannot call a constructor or a function that returns a small class, and has only 64 KiB
// for constants.
#ifdef PARLCG_ON_HOST_OR_DEVICE
#define PARLCG_LONG PARLCG_INLINE
#define PARLCG_LAMBDA __attribute__((always_inline))
#define PARLCG_TABLE static
#else
#define PARLCG_LONG PARLCG_FUNCTION
#define PARLCG_LAMBDA
#define PARLCG_TABLE static constexpr
#endif

namespace parlcg {

#ifdef PARLCG_HAS_HOST
using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;
#else
using int32_t = int;
using int64_t = long long;
using uint32_t = unsigned;
using uint64_t = unsigned long long;
#endif

namespace detail {

#ifdef PARLCG_HAS_INT128
#ifdef __CUDACC_RTC__
using builtin_uint128 = unsigned __int128;
#else
using builtin_uint128 = __uint128_t;
#endif
#endif

template <class To, class From>
PARLCG_INLINE To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
#ifdef __clang__
    __builtin_memcpy(&to, &from, sizeof to); // An OpenMP device may have no `memcpy`.
#else
    memcpy(&to, &from, sizeof to);
#endif
    return to;
}

/// The bits of a float, hidden from an optimiser that has been told that none is NaN or infinite.
template <class Bits>
PARLCG_INLINE Bits hide_bits(Bits bits) {
#if defined(__GNUC__) && !defined(PARLCG_ON_DEVICE)
    __asm__("" : "+r"(bits));
#endif
    return bits;
}

/// The high word of `a * b`.
PARLCG_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
#if defined(PARLCG_ON_CUDA_OR_HIP)
    return __umul64hi(a, b);
#elif defined(PARLCG_HAS_INT128)
    return static_cast<uint64_t>(builtin_uint128{a} * b >> 64);
#else
    const uint64_t half = 0xFFFF'FFFF;
    const uint64_t inner = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
    const uint64_t outer = (a & half) * (b >> 32) + (inner & half);
    return (a >> 32) * (b >> 32) + (inner >> 32) + (outer >> 32);
#endif
}

/// It is 0 except in a kernel of CUDA or HIP.
PARLCG_INLINE uint32_t thread_in_block() {
#ifdef PARLCG_ON_CUDA_OR_HIP
    return threadIdx.x;
#else
    return 0;
#endif
}

/// Adds to a word that threads share, and returns what it held.
PARLCG_INLINE uint64_t fetch_add(uint64_t& shared, uint64_t addend) {
#if defined(PARLCG_ON_CUDA_OR_HIP)
    return atomicAdd(reinterpret_cast<unsigned long long*>(&shared), addend);
#elif defined(__GNUC__)
    return __atomic_fetch_add(&shared, addend, __ATOMIC_RELAXED);
#else
    return _InterlockedExchangeAdd64(reinterpret_cast<volatile __int64*>(&shared), addend);
#endif
}

/// Float operations that round as IEEE 754 says, whatever the compiler's flags.
namespace ieee {

#ifdef PARLCG_ON_NVIDIA

// An instruction that names its rounding is never fused. They are spelled in PTX, as
// --use_fast_math makes even `__fmul_rn` flush subnormal numbers.
#define PARLCG_PTX(name, instruction)                                      \
    PARLCG_INLINE float name(float a, float b) {                           \
        asm(instruction ".rn.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b)); \
        return a;                                                          \
    }                                                                      \
    PARLCG_INLINE double name(double a, double b) {                        \
        asm(instruction ".rn.f64 %0, %1, %2;" : "=d"(a) : "d"(a), "d"(b)); \
        return a;                                                          \
    }
PARLCG_PTX(add, "add")
PARLCG_PTX(subtract, "sub")
PARLCG_PTX(multiply, "mul")
PARLCG_PTX(divide, "div")
#undef PARLCG_PTX

PARLCG_INLINE float sqrt(float x) {
    asm("sqrt.rn.f32 %0, %1;" : "=f"(x) : "f"(x));
    return x;
}
PARLCG_INLINE double sqrt(double x) {
    asm("sqrt.rn.f64 %0, %1;" : "=d"(x) : "d"(x));
    return x;
}

PARLCG_INLINE bool less(double a, double b) { return a < b; }
PARLCG_INLINE bool less(float a, float b) {
    uint32_t mask = 0;
    asm("set.lt.u32.f32 %0, %1, %2;" : "=r"(mask) : "f"(a), "f"(b));
    return mask != 0;
}

PARLCG_INLINE double widen(float x) {
    double wide = 0;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(x));
    return wide;
}

template <class F>
PARLCG_INLINE F hide(F x) {
    return x;
}

#else

#if defined(PARLCG_ON_DEVICE) && defined(__AMDGCN__)
#define PARLCG_FLOAT_PLACE "v"
#elif defined(__SSE2__)
#define PARLCG_FLOAT_PLACE "x"
#elif defined(__aarch64__)
#define PARLCG_FLOAT_PLACE "w"
#else
#define PARLCG_FLOAT_PLACE "m"
#endif

// SPIR-V has no assembly, but each of its operations says whether it may be changed.
#ifdef __SYCL_DEVICE_ONLY__
#define PARLCG_AS_WRITTEN _Pragma("clang fp contract(off) reassociate(off) reciprocal(off)")
#else
#define PARLCG_AS_WRITTEN
#endif

/// `x`, with its origin hidden from the optimiser, which can then neither fuse nor reorder.
template <class F>
PARLCG_INLINE F hide(F x) {
#if defined(PARLCG_ON_HOST_OR_DEVICE)
    // A device has not the host's registers, and takes the second choice.
    __asm__("" : "+" PARLCG_FLOAT_PLACE ",?r"(x));
#elif !defined(__GNUC__)
    const volatile F stored = x;
    x = stored;
#elif !defined(__SYCL_DEVICE_ONLY__)
    __asm__("" : "+" PARLCG_FLOAT_PLACE(x));
#endif
    return x;
}

template <class F>
PARLCG_INLINE F add(F a, F b) {
    PARLCG_AS_WRITTEN
    return a + b;
}
template <class F>
PARLCG_INLINE F subtract(F a, F b) {
    PARLCG_AS_WRITTEN
    return a - b;
}
template <class F>
PARLCG_INLINE F multiply(F a, F b) {
    PARLCG_AS_WRITTEN
#ifdef PARLCG_ON_HOST_OR_DEVICE
    // NVIDIA's assembler would fuse GCC's product with a later sum, unless it is fused already.
    constexpr int acc_device_host = 2;
    if (__builtin_acc_on_device(acc_device_host) == 0) {
        const F minus_zero = hide(bit_cast<float>(0x8000'0000U));
        if constexpr (sizeof(F) == 4) return __builtin_fmaf(a, b, minus_zero);
        if constexpr (sizeof(F) == 8) return __builtin_fma(a, b, minus_zero);
    }
#endif
    return a * b;
}
template <class F>
PARLCG_INLINE bool less(F a, F b) {
    return a < b;
}

PARLCG_INLINE double widen(float x) { return hide(static_cast<double>(hide(x))); }
PARLCG_INLINE double sqrt(double x) { return ::sqrt(x); }

#if defined(PARLCG_ON_HOST_OR_DEVICE) && defined(__RECIPROCAL_MATH__) && defined(__OPTIMIZE__)
#define PARLCG_MAY_DIVIDE_ROUGHLY
[[gnu::error(
    "-ffast-math makes division approximate on an AMD GPU, which changes parlcg's values: "
    "leave it out, or choose -foffload=nvptx-none")]] void
rough_division();
#endif

PARLCG_INLINE double divide(double a, double b) {
    PARLCG_AS_WRITTEN
#ifdef PARLCG_MAY_DIVIDE_ROUGHLY
    constexpr int acc_device_radeon = 8;
    if (__builtin_acc_on_device(acc_device_radeon) != 0) rough_division();
#endif
    // Read afresh, or -ffast-math would share one reciprocal among the quotients by `b`.
    const volatile double divisor = b;
    return a / divisor;
}

/// Flags can make a `float` quotient approximate. A `double` has the digits to round twice safely.
PARLCG_INLINE float divide(float a, float b) {
    return static_cast<float>(hide(divide(widen(a), widen(b))));
}

/// The same holds for a root.
PARLCG_INLINE float sqrt(float x) { return static_cast<float>(hide(sqrt(widen(x)))); }

#undef PARLCG_AS_WRITTEN
#undef PARLCG_FLOAT_PLACE
#endif

} // namespace ieee

#ifdef PARLCG_HAS_HOST
/// What `printf` would print, as an `Error`. Without exceptions it ends the program.
template <class Error>
[[noreturn]] void raise(const char* format, ...) { // NOLINT(cert-dcl50-cpp): to have one address.
    char message[256];
    std::va_list arguments;
    va_start(arguments, format);
    if (std::vsnprintf(message, sizeof message, format, arguments) < 0) message[0] = '\0';
    va_end(arguments);
#ifdef PARLCG_HAS_EXCEPTIONS
    throw Error(message);
#else
    static_cast<void>(std::fprintf(stderr, "parlcg: %s\n", message));
    std::abort();
#endif
}
#endif

#ifdef PARLCG_ON_HOST_OR_DEVICE
/// A device's code may not so much as name a function that throws. So the host stores the address
/// of `raise` here as the program starts, and a device's copy stays null.
PARLCG_ROUTINE
template <class Error>
PARLCG_INLINE auto& raise_if_host() {
    static void (*address)(const char*, ...) = nullptr;
    return address;
}
#endif

/// Raises an `Error` on the host. On a device it ends the kernel, so that its launch fails. The
/// formats are the literals of this library, and their first argument is text.
PARLCG_ROUTINE
template <class Error, class... Numbers>
[[noreturn]] PARLCG_COLD void fail([[maybe_unused]] const char* format,
                                   [[maybe_unused]] const char* subject,
                                   [[maybe_unused]] Numbers... numbers) {
#if defined(PARLCG_ON_HOST_OR_DEVICE)
    if (raise_if_host<Error>() != nullptr) raise_if_host<Error>()(format, subject, numbers...);
#elif !defined(PARLCG_ON_DEVICE)
    raise<Error>(format, subject, numbers...);
#endif
#if defined(PARLCG_ON_CUDA_OR_HIP) || defined(PARLCG_ON_HOST_OR_DEVICE) || \
    (defined(PARLCG_ON_NVIDIA) && defined(_OPENMP))
    printf("parlcg: ");
    printf(format, subject, numbers...);
    printf("\n");
#endif
#if defined(__SYCL_DEVICE_ONLY__)
    // SYCL has no other way to end a kernel. Unlike `assert`, this stays under NDEBUG.
    __assert_fail(subject, "parlcg", 0, "a bad parameter");
    __builtin_trap();
#elif defined(PARLCG_ON_NVIDIA)
    asm volatile("trap;");
    __builtin_unreachable();
#elif defined(__GNUC__)
    __builtin_trap();
#endif
}

} // namespace detail
} // namespace parlcg
