// A kernel that takes its key from gpu.f90, by way of constant memory.

#include <parlcg/parlcg.h>

#include <parlcg/parlcg.hpp>

namespace {

__constant__ parlcg::key now;

__global__ void draw(std::int64_t* values) {
    values[threadIdx.x] = now.item(threadIdx.x).integers<std::int64_t>(0, 1'000'000'000'000);
}

} // namespace

extern "C" int kick(parlcg_key given, std::int64_t* values, int count) {
    const parlcg::key key = given;
    cudaMemcpyToSymbol(now, &key, sizeof key);
    draw<<<1, count>>>(values);
    return cudaDeviceSynchronize();
}
