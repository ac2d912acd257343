// The kernels of the crate `brownian`, as a user of the C++ header would write them.
#include <parlcg/parlcg.hpp>

template <class F>
struct alignas(16) position {
    F x, y, z, w;
};

namespace {

template <class F>
__device__ void kick(const parlcg::key& now, const uint64_t* ids, position<F>* positions) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    position<F> at = positions[thread];
    parlcg::pcg64dxsm rng = now.item(ids != nullptr ? ids[thread] : thread);
    at.x += rng.normal<F>();
    at.y += rng.normal<F>();
    at.z += rng.normal<F>();
    positions[thread] = at;
}

} // namespace

extern "C" __global__ void kick_f32(parlcg::key now, const uint64_t* ids,
                                    position<float>* positions) {
    kick(now, ids, positions);
}

extern "C" __global__ void kick_f64(parlcg::key now, const uint64_t* ids,
                                    position<double>* positions) {
    kick(now, ids, positions);
}
