// A shower of particles in a box, and its flux on a mesh. This one source runs on OpenMP's threads
// or devices, and with OpenACC, CUDA, SYCL or Kokkos. The other `transport` programs are the same
// problem, and all print transport.txt to the last digit.
//
// Link it with parlcg::strict. That cannot keep GCC's NVIDIA back end from fusing a product with a
// sum, so the two products that are added are made by `multiply`.

#include <cstdio>
#include <parlcg/parlcg.hpp>

#include "arguments.hpp"
#if defined(WITH_KOKKOS)
#include <Kokkos_Core.hpp>
#elif defined(__CUDACC__)
#include "cuda.hpp"
#elif defined(SYCL_LANGUAGE_VERSION)
#include <sycl/sycl.hpp>
#endif

namespace {

constexpr int sources = 20'000;
/// The box has this side, and each cell of the mesh is a column through it with a side of 1.
constexpr int side = 4;
constexpr double cutoff = 0.05;
/// A secondary has at most half its parent's energy, so no more than these are ever under way.
constexpr int generations = 6;

struct particle {
    parlcg::pcg64dxsm rng;
    double place[3];
    double energy;

    /// Flies to the next collision. Returns false if that is outside the box.
    PARLCG_FUNCTION bool fly(parlcg::tally_view flux) {
        const double free_path = parlcg::math::pow(energy, 0.7);
        const auto heading = rng.direction<double, 3>();
        const double flight = free_path * rng.exponential<double>();
        for (int axis = 0; axis < 3; ++axis) {
            place[axis] += parlcg::math::multiply(flight, heading[axis]);
            if (place[axis] < 0 || place[axis] >= side) return false;
        }
        flux.add(side * static_cast<int>(place[0]) + static_cast<int>(place[1]), free_path);
        energy *= parlcg::math::exp(-0.1 * flight);
        return true;
    }

    /// Hands up to half of the energy to a secondary.
    PARLCG_FUNCTION particle collide(const parlcg::key& key) {
        particle secondary = *this;
        secondary.energy = parlcg::math::multiply(0.5 * energy, rng.uniform<double>());
        secondary.rng = key.item(rng.bits<std::uint64_t>());
        energy -= secondary.energy;
        return secondary;
    }
};

/// Follows a source particle and its secondaries until they leave the box or fall below the cutoff.
PARLCG_FUNCTION void follow(const parlcg::key& key, int id, parlcg::tally_view flux) {
    particle stack[generations] = {{key.item(id), {1.5, 1.75, 2}, 1}};
    for (int top = 0; top >= 0;) {
        if (stack[top].energy > cutoff && stack[top].fly(flux)) {
            stack[top + 1] = stack[top].collide(key);
            ++top;
        } else {
            --top;
        }
    }
}

#if defined(WITH_KOKKOS)

void simulate(const parlcg::key& key, parlcg::tally& flux) {
    const Kokkos::ScopeGuard kokkos;
    const Kokkos::View<char*, Kokkos::HostSpace> bytes(static_cast<char*>(flux.data()),
                                                       flux.bytes());
    const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::DefaultExecutionSpace(), bytes);
    const parlcg::tally_view view = flux.view_of(copy.data());
    Kokkos::parallel_for(sources, KOKKOS_LAMBDA(int id) { follow(key, id, view); });
    Kokkos::deep_copy(bytes, copy);
}

#elif defined(__CUDACC__)

__global__ void follow_all(parlcg::key key, parlcg::tally_view flux) {
    const auto id = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (id < sources) follow(key, id, flux);
}

void simulate(const parlcg::key& key, parlcg::tally& flux) {
    const auto copy = zeroed_on_gpu<char>(flux.bytes());
    check(cudaMemcpy(copy.get(), flux.data(), flux.bytes(), cudaMemcpyHostToDevice));
    follow_all<<<sources / 128 + 1, 128>>>(key, flux.view_of(copy.get()));
    check(cudaGetLastError());
    check(cudaMemcpy(flux.data(), copy.get(), flux.bytes(), cudaMemcpyDeviceToHost));
}

#elif defined(SYCL_LANGUAGE_VERSION)

void simulate(const parlcg::key& key, parlcg::tally& flux) {
    sycl::queue queue(sycl::property::queue::in_order{});
    void* copy = sycl::malloc_device(flux.bytes(), queue);
    const parlcg::tally_view view = flux.view_of(copy);
    queue.memcpy(copy, flux.data(), flux.bytes());
    queue.parallel_for(sources, [=](sycl::id<1> id) { follow(key, static_cast<int>(id), view); });
    queue.memcpy(flux.data(), copy, flux.bytes()).wait_and_throw();
    sycl::free(copy, queue);
}

#elif defined(_OPENACC)

void simulate(const parlcg::key& key, parlcg::tally& flux) {
    auto* words = static_cast<std::uint64_t*>(flux.data());
    const std::size_t count = flux.bytes() / sizeof *words;
#pragma acc data copy(words[ : count])
    {
        parlcg::tally_view view = flux.view();
#pragma acc host_data use_device(words)
        view = flux.view_of(words);
#pragma acc parallel loop gang vector copyin(key, view)
        for (int id = 0; id < sources; ++id) follow(key, id, view);
    }
}

#elif defined(WITH_OPENMP_TARGET)

void simulate(const parlcg::key& key, parlcg::tally& flux) {
    auto* words = static_cast<std::uint64_t*>(flux.data());
    const std::size_t count = flux.bytes() / sizeof *words;
#pragma omp target data map(words[ : count]) use_device_ptr(words)
    {
        const parlcg::tally_view view = flux.view_of(words);
#pragma omp target teams distribute parallel for map(to : key, view)
        for (int id = 0; id < sources; ++id) follow(key, id, view);
    }
}

#else

void simulate(const parlcg::key& key, parlcg::tally& flux) {
#pragma omp parallel for schedule(dynamic, 100)
    for (int id = 0; id < sources; ++id) follow(key, id, flux.view());
}

#endif

} // namespace

int main() try {
#if defined(__CUDACC__) && !defined(WITH_KOKKOS)
    if (gpu_count() == 0) return no_gpu();
#endif
    parlcg::tally flux(side * side, 1);
    simulate(parlcg::key(42).child("shower"), flux);
    int printed = 0;
    for (const double total : flux.values()) {
        std::printf(++printed % side == 0 ? "%23.20f\n" : "%23.20f", total / sources);
    }
} catch (const std::exception& error) {
    return failed(error);
}
