// A shower of particles in a box, and its flux on a mesh. Compiled as C++ it runs on OpenMP's
// threads, and as CUDA on a GPU. The other `transport` programs are the same problem, and all print
// transport.txt to the last digit.
//
// Link it with parlcg::strict, or else `place + flight * heading` may be fused.

#include <cstdio>
#include <parlcg/parlcg.hpp>

#include "arguments.hpp"
#ifdef __CUDACC__
#include "cuda.hpp"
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
            place[axis] += flight * heading[axis];
            if (place[axis] < 0 || place[axis] >= side) return false;
        }
        flux.add(side * static_cast<int>(place[0]) + static_cast<int>(place[1]), free_path);
        energy *= parlcg::math::exp(-0.1 * flight);
        return true;
    }

    /// Hands up to half of the energy to a secondary.
    PARLCG_FUNCTION particle collide(const parlcg::key& key) {
        particle secondary = *this;
        secondary.energy = 0.5 * energy * rng.uniform<double>();
        secondary.rng = key.item(rng.bits<std::uint64_t>());
        energy -= secondary.energy;
        return secondary;
    }
};

/// Follows a source particle and its secondaries until they leave the box or fall below the cutoff.
PARLCG_FUNCTION void follow(const parlcg::key& key, int id, parlcg::tally_view flux) {
    particle stack[generations];
    stack[0] = {key.item(id), {1.5, 1.75, 2}, 1};
    for (int top = 0; top >= 0;) {
        if (stack[top].energy > cutoff && stack[top].fly(flux)) {
            stack[top + 1] = stack[top].collide(key);
            ++top;
        } else {
            --top;
        }
    }
}

#ifdef __CUDACC__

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

#else

void simulate(const parlcg::key& key, parlcg::tally& flux) {
#pragma omp parallel for schedule(dynamic, 100)
    for (int id = 0; id < sources; ++id) follow(key, id, flux.view());
}

#endif

} // namespace

int main() try {
#ifdef __CUDACC__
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
