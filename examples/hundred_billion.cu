// 100 billion values of rand48, on every GPU. For any number of GPUs it prints the checksum of
//
//   lcg-gen verify -g rand48 -s 42 -n 1e11
//
// Usage: hundred_billion [VALUES [WORKERS]]. Workers beyond one for each GPU share the GPUs.

#include <cstdio>
#include <future>
#include <parlcg/parlcg.hpp>
#include <vector>

#include "arguments.hpp"
#include "cuda.hpp"

namespace {

constexpr std::uint64_t blocks = 2048;
constexpr std::uint64_t block_size = 256;

struct range {
    std::uint64_t first, end;

    /// One of `parts` runs that together make the range.
    PARLCG_FUNCTION range part(std::uint64_t index, std::uint64_t parts) const {
        const std::uint64_t length = (end - first) / parts;
        return {first + index * length, index + 1 == parts ? end : first + (index + 1) * length};
    }
};

__global__ void add_values(parlcg::rand48 rng, range share, parlcg::checksum* total) {
    const range own = share.part(blockIdx.x * block_size + threadIdx.x, blocks * block_size);
    rng.discard(own.first);
    parlcg::checksum found;
    for (std::uint64_t index = own.first; index < own.end; ++index) found.add(index, rng());
    total->atomic_add(found);
}

/// CUDA remembers the device for each host thread, so each worker has a thread of its own.
parlcg::checksum work(int gpu, range share) {
    check(cudaSetDevice(gpu));
    const auto total = zeroed_on_gpu<parlcg::checksum>();
    add_values<<<blocks, block_size>>>(parlcg::rand48(42), share, total.get());
    return read(total);
}

} // namespace

int main(int argc, char** argv) try {
    const int gpus = gpu_count();
    if (gpus == 0) return no_gpu();
    const range all{0, count_argument(argc, argv, 1, 100'000'000'000)};
    const std::uint64_t workers = count_argument(argc, argv, 2, gpus);

    std::vector<std::future<parlcg::checksum>> shares;
    for (std::uint64_t worker = 0; worker < workers; ++worker) {
        const auto gpu = static_cast<int>(worker % gpus);
        shares.push_back(std::async(std::launch::async, work, gpu, all.part(worker, workers)));
    }
    parlcg::checksum total;
    for (auto& share : shares) total += share.get();
    std::printf("%s\n", total.hex().c_str());
} catch (const std::exception& error) {
    return failed(error);
}
