// The kernels that parlcg is measured against, in the peers' own language.
#include <curand_kernel.h>

using u64 = unsigned long long;

namespace {

__device__ u64 thread() { return (u64)blockIdx.x * blockDim.x + threadIdx.x; }
__device__ u64 threads() { return (u64)gridDim.x * blockDim.x; }

__device__ void write_warp_sum(double share, double* out) {
    for (int distance = 16; distance > 0; distance /= 2)
        share += __shfl_xor_sync(~0U, share, distance);
    if (threadIdx.x % 32 == 0) *out = share;
}

// With no stored state, Philox is keyed by the particle and the step.
__device__ curandStatePhilox4_32_10_t philox_of(u64 step, const u64* ids) {
    curandStatePhilox4_32_10_t state;
    curand_init(1, ids != nullptr ? ids[thread()] : thread(), 8 * step, &state);
    return state;
}

} // namespace

// The ceiling: no arithmetic, but no two stores alike.
extern "C" __global__ void store_only(uint4* out, u64 groups) {
    for (u64 i = thread(); i < groups; i += threads()) out[i] = make_uint4(i, ~i, i * 3, i * 7);
}

// A warp for each sum. `terms` is even.
extern "C" __global__ void fused_philox(double* sums, unsigned terms) {
    curandStatePhilox4_32_10_t state;
    curand_init(1, thread(), 0, &state);
    double share = 0;
    for (unsigned pair = threadIdx.x % 32; pair < terms / 2; pair += 32) {
        const double2 two = curand_uniform2_double(&state);
        share += two.x + two.y;
    }
    write_warp_sum(share, sums + thread() / 32);
}

// A thread for each two terms.
extern "C" __global__ void atomic_philox(double* sums, unsigned terms) {
    curandStatePhilox4_32_10_t state;
    curand_init(1, thread(), 0, &state);
    const double2 two = curand_uniform2_double(&state);
    double* sum = sums + thread() / (terms / 2);
    atomicAdd(sum, two.x);
    atomicAdd(sum, two.y);
}

// A warp for each sum.
extern "C" __global__ void add_rows(double* sums, unsigned terms, const double* values) {
    const double* row = values + thread() / 32 * terms;
    double share = 0;
    for (unsigned term = threadIdx.x % 32; term < terms; term += 32) share += row[term];
    write_warp_sum(share, sums + thread() / 32);
}

// A step of Brownian dynamics.
extern "C" __global__ void philox_kick_f32(u64 step, const u64* ids, float4* positions) {
    const float4 at = positions[thread()];
    curandStatePhilox4_32_10_t state = philox_of(step, ids);
    const float4 kick = curand_normal4(&state);
    positions[thread()] = make_float4(at.x + kick.x, at.y + kick.y, at.z + kick.z, at.w);
}

extern "C" __global__ void philox_kick_f64(u64 step, const u64* ids, double2* halves) {
    const double2 xy = halves[2 * thread()];
    const double2 zw = halves[2 * thread() + 1];
    curandStatePhilox4_32_10_t state = philox_of(step, ids);
    const double2 first = curand_normal2_double(&state);
    const double2 second = curand_normal2_double(&state);
    halves[2 * thread()] = make_double2(xy.x + first.x, xy.y + first.y);
    halves[2 * thread() + 1] = make_double2(zw.x + second.x, zw.y);
}
