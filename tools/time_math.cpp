// Times `parlcg::math` beside the system's functions, one value at a time, and on a GPU also a
// tally beside `atomicAdd`. Each figure is parlcg's time over the peer's.
//
//   c++ -std=c++17 -O2 -Iinclude tools/time_math.cpp -Lbuild -lparlcg
//   nvcc -std=c++17 -O3 -arch=native -Iinclude -x cu tools/time_math.cpp

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <parlcg/parlcg.hpp>
#include <vector>

#ifdef __CUDACC__
#include "../examples/cuda.hpp"
#else
#include <parlcg/parlcg.h>
#endif

namespace {

/// The median seconds of nine runs.
template <class Run>
double seconds(Run run) {
    std::vector<double> times(9);
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        run();
        time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    return times[4];
}

enum class function : unsigned char { exp, log, sin, cos, pow };

/// `x` is from 0 to 10, and `y` from -5 to 5.
template <function name, bool is_ours, class F>
PARLCG_INLINE F value(F x, F y) {
    namespace ours = parlcg::math;
    if constexpr (name == function::exp) return is_ours ? ours::exp(y) : std::exp(y);
    if constexpr (name == function::log) return is_ours ? ours::log(x) : std::log(x);
    if constexpr (name == function::sin) return is_ours ? ours::sin(x) : std::sin(x);
    if constexpr (name == function::cos) return is_ours ? ours::cos(x) : std::cos(x);
    if constexpr (name == function::pow) return is_ours ? ours::pow(x, y) : std::pow(x, y);
}

#ifdef __CUDACC__

constexpr int blocks = 4096, block_size = 256, rounds = 256;

/// Its arguments never leave the registers, so memory hides nothing.
template <function name, bool is_ours, class F>
__global__ void evaluate(F* totals) {
    const int id = static_cast<int>(blockIdx.x * block_size + threadIdx.x);
    parlcg::pcg64dxsm rng = parlcg::key(1).item(id);
    F x = rng.uniform<F>(0, 9);
    F y = rng.uniform<F>(-5, 4);
    F total = 0;
    for (int round = 0; round < 8 * rounds; ++round) {
        total += value<name, is_ours>(x += F(1) / (8 * rounds), y += F(1) / (8 * rounds));
    }
    totals[id] = total;
}

template <function name, class F>
void print_cell() {
    const auto totals = zeroed_on_gpu<F>(blocks * block_size);
    const auto time = [&](auto kernel) {
        return seconds([&] {
            kernel<<<blocks, block_size>>>(totals.get());
            check(cudaDeviceSynchronize());
        });
    };
    std::printf(" %.2f |", time(evaluate<name, true, F>) / time(evaluate<name, false, F>));
}

__device__ void add(double* totals, unsigned cell, double term) { atomicAdd(totals + cell, term); }
__device__ void add(parlcg::tally_view tally, unsigned cell, double term) { tally.add(cell, term); }

/// 2^28 terms of both signs, into random cells.
template <class Totals>
__global__ void score(parlcg::key key, Totals totals, unsigned cells) {
    parlcg::pcg64dxsm rng = key.item(blockIdx.x * block_size + threadIdx.x);
    for (int round = 0; round < rounds; ++round) {
        const unsigned cell = __umulhi(rng.bits<unsigned>(), cells);
        add(totals, cell, rng.normal<double>());
    }
}

void print_tallies() {
    std::printf("\n| Cells | Tally, ms | `atomicAdd`, ms | Ratio |\n|---|--:|--:|--:|\n");
    for (const unsigned cells : {100, 1000, 10'000, 1 << 18, 1 << 20, 1 << 22, 1 << 24}) {
        parlcg::tally tally(cells, 1e3);
        const auto copy = zeroed_on_gpu<char>(tally.bytes());
        const auto doubles = zeroed_on_gpu<double>(cells);
        check(cudaMemcpy(copy.get(), tally.data(), tally.bytes(), cudaMemcpyHostToDevice));
        int step = 0;
        const auto time = [&](auto totals) {
            return 1e3 * seconds([&] {
                       score<<<blocks, block_size>>>(parlcg::key(++step), totals, cells);
                       check(cudaDeviceSynchronize());
                   });
        };
        const double ours = time(tally.view_of(copy.get()));
        const double theirs = time(doubles.get());
        std::printf("| %u | %.1f | %.1f | %.2f |\n", cells, ours, theirs, ours / theirs);
    }
}

#else

/// Nanoseconds for each of so many arguments that no branch predictor learns them.
template <class F, class Function>
double nanoseconds(Function of) {
    parlcg::pcg64dxsm rng(1);
    std::vector<F> numbers(1 << 19);
    for (F& number : numbers) number = rng.uniform<F>(0, 10);
    volatile F result = 0;
    const auto run = [&] {
        for (std::size_t at = 1; at < numbers.size(); ++at)
            result = of(numbers[at - 1], numbers[at] - 5);
    };
    return 1e9 * seconds(run) / static_cast<double>(numbers.size());
}

template <function name, class F>
F from_library(F x, F y) {
    constexpr bool is_wide = sizeof(F) == 8;
    const auto of = []([[maybe_unused]] auto wide, [[maybe_unused]] auto narrow, auto... given) {
        if constexpr (is_wide) {
            return wide(given...);
        } else {
            return narrow(given...);
        }
    };
    if constexpr (name == function::exp) return of(parlcg_exp, parlcg_expf, y);
    if constexpr (name == function::log) return of(parlcg_log, parlcg_logf, x);
    if constexpr (name == function::sin) return of(parlcg_sin, parlcg_sinf, x);
    if constexpr (name == function::cos) return of(parlcg_cos, parlcg_cosf, x);
    if constexpr (name == function::pow) return of(parlcg_pow, parlcg_powf, x, y);
}

/// The header's ratio, the library's, and the peer's nanoseconds.
template <function name, class F>
void print_cell() {
    const double peer = nanoseconds<F>([](F x, F y) { return value<name, false>(x, y); });
    const double header = nanoseconds<F>([](F x, F y) { return value<name, true>(x, y); });
    const double library = nanoseconds<F>([](F x, F y) { return from_library<name>(x, y); });
    std::printf(" %.2f, %.2f (%.1f) |", header / peer, library / peer, peer);
}

#endif

template <class F>
void print_row(const char* type) {
    std::printf("| `%s` |", type);
    print_cell<function::exp, F>();
    print_cell<function::log, F>();
    print_cell<function::sin, F>();
    print_cell<function::cos, F>();
    print_cell<function::pow, F>();
    std::printf("\n");
}

} // namespace

int main() try {
    std::printf("| | `exp` | `log` | `sin` | `cos` | `pow` |\n|---|--:|--:|--:|--:|--:|\n");
    print_row<double>("f64");
    print_row<float>("f32");
#ifdef __CUDACC__
    print_tallies();
#endif
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "error: %s\n", error.what()));
    return 1;
}
