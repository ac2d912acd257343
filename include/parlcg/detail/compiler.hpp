// All that differs among compilers: what they provide, and how to keep them from changing a float.
#pragma once

#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 201703L
#error "parlcg needs C++17 or later"
#endif
#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2
#error "the x87 unit rounds twice, which changes parlcg's values: compile with -msse2 -mfpmath=sse"
#endif
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__) && defined(__FAST_MATH__)
#error "-ffast-math makes division approximate on an AMD GPU, which changes parlcg's values"
#endif

// NVRTC has neither standard headers nor a host side.
#ifndef __CUDACC_RTC__
#define PARLCG_HAS_HOST
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#endif
#ifdef _MSC_VER
#include <intrin.h>
#endif
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define PARLCG_ON_DEVICE
#endif
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define PARLCG_HAS_EXCEPTIONS
#endif
#if !defined(PARLCG_NO_INT128) && \
    (defined(__CUDACC_RTC_INT128__) || (defined(__SIZEOF_INT128__) && defined(PARLCG_HAS_HOST)))
#define PARLCG_HAS_INT128
#endif

#if defined(__CUDACC__) || defined(__HIPCC__)
#define PARLCG_HAS_DEVICE
#define PARLCG_HOST_AND_DEVICE __host__ __device__
#else
#define PARLCG_HOST_AND_DEVICE
#endif

/// Marks a function for both the host and a GPU. Your own functions may use it too.
#define PARLCG_FUNCTION PARLCG_HOST_AND_DEVICE inline
#if defined(__GNUC__) || defined(__CUDACC_RTC__)
#define PARLCG_INLINE __attribute__((always_inline)) PARLCG_FUNCTION
#define PARLCG_COLD __attribute__((noinline)) PARLCG_FUNCTION
#else
#define PARLCG_INLINE PARLCG_FUNCTION
#define PARLCG_COLD PARLCG_FUNCTION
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
    memcpy(&to, &from, sizeof to);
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
#if defined(PARLCG_ON_DEVICE)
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

/// It is 0 on the host.
PARLCG_INLINE uint32_t thread_in_block() {
#ifdef PARLCG_ON_DEVICE
    return threadIdx.x;
#else
    return 0;
#endif
}

/// Adds to a word that threads share, and returns what it held.
PARLCG_INLINE uint64_t fetch_add(uint64_t& shared, uint64_t addend) {
#if defined(PARLCG_ON_DEVICE)
    return atomicAdd(reinterpret_cast<unsigned long long*>(&shared), addend);
#elif defined(__GNUC__)
    return __atomic_fetch_add(&shared, addend, __ATOMIC_RELAXED);
#else
    return _InterlockedExchangeAdd64(reinterpret_cast<volatile __int64*>(&shared), addend);
#endif
}

/// Float operations that round as IEEE 754 says, whatever the compiler's flags.
namespace ieee {

#ifdef __CUDA_ARCH__

// An instruction that names its rounding is never fused. Those of `float` are spelled in PTX, as
// --use_fast_math makes even `__fmul_rn` flush subnormal numbers.
#define PARLCG_PTX_F32(name, instruction)                                  \
    PARLCG_INLINE float name(float a, float b) {                           \
        asm(instruction ".rn.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b)); \
        return a;                                                          \
    }
PARLCG_PTX_F32(add, "add")
PARLCG_PTX_F32(subtract, "sub")
PARLCG_PTX_F32(multiply, "mul")
PARLCG_PTX_F32(divide, "div")
#undef PARLCG_PTX_F32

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
PARLCG_INLINE double add(double a, double b) { return __dadd_rn(a, b); }
PARLCG_INLINE double subtract(double a, double b) { return __dsub_rn(a, b); }
PARLCG_INLINE double multiply(double a, double b) { return __dmul_rn(a, b); }
PARLCG_INLINE double divide(double a, double b) { return __ddiv_rn(a, b); }
PARLCG_INLINE double sqrt(double x) { return __dsqrt_rn(x); }
PARLCG_INLINE float sqrt(float x) { return __fsqrt_rn(x); }
PARLCG_INLINE bool less(double a, double b) { return a < b; }

#else

#if defined(__HIP_DEVICE_COMPILE__)
#define PARLCG_FLOAT_PLACE "+v"
#elif defined(__SSE2__)
#define PARLCG_FLOAT_PLACE "+x"
#elif defined(__aarch64__)
#define PARLCG_FLOAT_PLACE "+w"
#else
#define PARLCG_FLOAT_PLACE "+m"
#endif

/// `x`, with its origin hidden from the optimiser, which can then neither fuse nor reorder.
template <class F>
PARLCG_INLINE F hide(F x) {
#ifdef __GNUC__
    __asm__("" : PARLCG_FLOAT_PLACE(x));
    return x;
#else
    const volatile F stored = x;
    return stored;
#endif
}

template <class F>
PARLCG_INLINE F add(F a, F b) {
    return a + b;
}
template <class F>
PARLCG_INLINE F subtract(F a, F b) {
    return a - b;
}
template <class F>
PARLCG_INLINE F multiply(F a, F b) {
    return a * b;
}
template <class F>
PARLCG_INLINE bool less(F a, F b) {
    return a < b;
}

PARLCG_INLINE double widen(float x) { return hide(static_cast<double>(hide(x))); }
PARLCG_INLINE double sqrt(double x) { return ::sqrt(x); }

PARLCG_INLINE double divide(double a, double b) {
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

#undef PARLCG_FLOAT_PLACE
#endif

} // namespace ieee

/// Ends the kernel, so that its launch reports an error.
[[noreturn]] PARLCG_INLINE void stop() {
#if defined(__CUDA_ARCH__)
    __trap();
    __builtin_unreachable();
#elif defined(PARLCG_ON_DEVICE)
    __builtin_trap();
#else
    std::abort();
#endif
}

} // namespace detail
} // namespace parlcg
