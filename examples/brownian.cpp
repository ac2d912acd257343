// Brownian particles in a harmonic trap, from one source. Compiled as C++ it runs on the CPU, and
// as CUDA on a GPU. Both print the same bits, for any number of threads.
//
// Usage: brownian [PARTICLES [STEPS]]

#include <cstdio>
#include <parlcg/parlcg.hpp>
#include <vector>

#include "arguments.hpp"
#ifdef __CUDACC__
#include "cuda.hpp"
#endif

namespace {

// Their squares add up to 1, so a coordinate's variance tends to 1.
constexpr double decay = 0.96;
constexpr double spread = 0.28;

struct particle {
    double x, y, z;

    // A compiler may fuse `decay * x + spread * normal` into one rounding, or not. As a mean and a
    // standard deviation, they are added by parlcg, which no compiler can change.
    PARLCG_FUNCTION void move(parlcg::pcg64dxsm rng) {
        x = rng.normal<double>(decay * x, spread);
        y = rng.normal<double>(decay * y, spread);
        z = rng.normal<double>(decay * z, spread);
    }

    PARLCG_FUNCTION void add_squares_to(parlcg::sum& total) const {
        total += x * x;
        total += y * y;
        total += z * z;
    }
};

#ifdef __CUDACC__

constexpr unsigned blocks = 256;
constexpr unsigned block_size = 256;
constexpr unsigned threads = blocks * block_size;

__global__ void move_all(parlcg::key now, particle* particles, std::size_t count) {
    for (std::size_t id = blockIdx.x * block_size + threadIdx.x; id < count; id += threads) {
        particles[id].move(now.item(id));
    }
}

__global__ void add_squares(const particle* particles, std::size_t count, parlcg::sum* total) {
    parlcg::sum own;
    for (std::size_t id = blockIdx.x * block_size + threadIdx.x; id < count; id += threads) {
        particles[id].add_squares_to(own);
    }
    total->atomic_add(own);
}

parlcg::sum simulate(const parlcg::key& bath, std::size_t count, std::uint64_t steps) {
    const auto particles = zeroed_on_gpu<particle>(count);
    for (std::uint64_t step = 0; step < steps; ++step) {
        move_all<<<blocks, block_size>>>(bath.child(step), particles.get(), count);
    }
    const auto total = zeroed_on_gpu<parlcg::sum>();
    add_squares<<<blocks, block_size>>>(particles.get(), count, total.get());
    return read(total);
}

#else

#pragma omp declare reduction(+ : parlcg::sum : omp_out += omp_in)

parlcg::sum simulate(const parlcg::key& bath, std::size_t count, std::uint64_t steps) {
    std::vector<particle> particles(count);
    for (std::uint64_t step = 0; step < steps; ++step) {
        const parlcg::key now = bath.child(step);
#pragma omp parallel for
        for (std::size_t id = 0; id < count; ++id) particles[id].move(now.item(id));
    }
    parlcg::sum total;
#pragma omp parallel for reduction(+ : total)
    for (std::size_t id = 0; id < count; ++id) particles[id].add_squares_to(total);
    return total;
}

#endif

} // namespace

int main(int argc, char** argv) try {
#ifdef __CUDACC__
    if (gpu_count() == 0) return no_gpu();
#endif
    const std::size_t particles = count_argument(argc, argv, 1, 100'000);
    const std::uint64_t steps = count_argument(argc, argv, 2, 200);

    const parlcg::sum squares = simulate(parlcg::key(42).child("bath"), particles, steps);
    std::printf("variance %.17g\n", squares.value() / static_cast<double>(squares.terms()));
} catch (const std::exception& error) {
    return failed(error);
}
