// What only a GPU does: shared sums, subnormal floats under --use_fast_math, and refusals.

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <parlcg/parlcg.hpp>

#include "gpu.hpp"

namespace {

constexpr unsigned threads = 256;

PARLCG_FUNCTION double wild_term(parlcg::key key, unsigned id) {
    parlcg::pcg64dxsm rng = key.item(id);
    const auto size = rng.lognormal<double>(0, 30);
    return rng.bernoulli(0.5) ? size : -size;
}

__global__ void add_terms(parlcg::key key, parlcg::sum* direct, parlcg::sum* merged) {
    const double term = wild_term(key, blockIdx.x * threads + threadIdx.x);
    direct->atomic_add(term);
    parlcg::sum own;
    merged->atomic_add(own += term);
}

struct wild_sum {
    parlcg::key key;

    PARLCG_FUNCTION parlcg::sum operator()(unsigned id) const {
        return parlcg::sum(wild_term(key, id));
    }
};

__global__ void read_sum(const parlcg::sum* total, double* value) { *value = total->value(); }

void threads_add_to_one_sum() {
    constexpr unsigned blocks = 500;
    const parlcg::key key(3);
    const auto totals = allocate<parlcg::sum>(2);
    const auto value = allocate<double>();
    add_terms<<<blocks, threads>>>(key, totals.get(), totals.get() + 1);
    read_sum<<<1, 1>>>(totals.get() + 1, value.get());
    finish();
    parlcg::sum expected;
    for (unsigned id = 0; id < blocks * threads; ++id) expected += wild_term(key, id);
    CHECK(totals->value() == expected.value() && totals->terms() == expected.terms());
    CHECK(*value == expected.value());

    const thrust::counting_iterator<unsigned> ids(0);
    const parlcg::sum reduced =
        thrust::transform_reduce(thrust::device, ids, ids + std::ptrdiff_t{blocks} * threads,
                                 wild_sum{key}, parlcg::sum(), thrust::plus<parlcg::sum>());
    CHECK(reduced.value() == expected.value());
}

struct tiny_values {
    float uniform, normal, truncated;
};

PARLCG_FUNCTION tiny_values draw_tiny(unsigned id, float tiny) {
    parlcg::pcg64dxsm rng = parlcg::key(4).item(id);
    return {rng.uniform<float>(0, tiny), rng.normal<float>(tiny, tiny),
            rng.truncated_normal<float>(0, tiny, 0, tiny)};
}

__global__ void fill_tiny(float tiny, tiny_values* values) {
    values[threadIdx.x] = draw_tiny(threadIdx.x, tiny);
}

void subnormal_floats_are_kept() {
    const auto values = allocate<tiny_values>(threads);
    fill_tiny<<<1, threads>>>(1e-40F, values.get());
    finish();
    for (unsigned id = 0; id < threads; ++id) {
        const tiny_values expected = draw_tiny(id, 1e-40F);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): the bits are the point.
        CHECK(memcmp(values.get() + id, &expected, sizeof expected) == 0);
    }
}

__global__ void draw_gamma(double shape, double* value) {
    *value = parlcg::pcg64dxsm(1).gamma<double>(shape);
}

/// This must be last, as it ends the context.
void a_bad_parameter_ends_the_kernel() {
    const auto value = allocate<double>();
    draw_gamma<<<1, 1>>>(-1, value.get());
    CHECK(cudaDeviceSynchronize() != cudaSuccess);
}

} // namespace

int main() {
    if (!has_gpu()) return skipped;
    return run(threads_add_to_one_sum, subnormal_floats_are_kept, a_bad_parameter_ends_the_kernel);
}
