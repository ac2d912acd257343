// The cells of examples/cells.py, one at a time. It prints the same last line.
//
//     cells [CELLS] [STEPS]

#include <cinttypes>
#include <cstdio>
#include <parlcg/parlcg.hpp>
#include <vector>

#include "arguments.hpp"

namespace {

constexpr std::int64_t sites = 100;
constexpr double dt = 1.0, make = 2.0, decay = 0.25, hop = 0.125, birth = 0.25, death = 0.1;

struct cell {
    std::uint64_t id;
    std::int64_t site, protein;
};

// Products with powers of two are exact, so no compiler's fusing can change this model's result.
double total_rate(const cell& it) {
    return make + 2 * hop + decay * static_cast<double>(it.protein);
}

/// Adds to `next` what becomes of a cell in one time step.
void advance(cell it, parlcg::pcg64dxsm rng, std::vector<cell>& next) {
    constexpr int made[] = {1, -1, 0, 0};
    constexpr int hopped[] = {0, 0, -1, 1};
    auto clock = rng.exponential<double>(1 / total_rate(it));
    while (clock < dt) {
        const double rates[] = {make, decay * static_cast<double>(it.protein), hop, hop};
        const auto event = rng.categorical(rates, 4);
        it.protein += made[event];
        it.site = (it.site + hopped[event] + sites) % sites;
        clock += rng.exponential<double>(1 / total_rate(it));
    }

    const auto fate = rng.uniform<double>();
    const auto protein = static_cast<double>(it.protein);
    if (fate < birth * protein / (protein + 8)) {
        const auto newborn_id = rng.bits<std::uint64_t>();
        const auto inherited = rng.binomial(it.protein, 0.5);
        next.push_back({newborn_id, it.site, inherited});
        it.protein -= inherited;
    }
    if (fate < 1 - death) next.push_back(it);
}

} // namespace

int main(int argc, char** argv) try {
    std::vector<cell> cells(count_argument(argc, argv, 1, 100'000));
    for (std::uint64_t id = 0; id < cells.size(); ++id) {
        cells[id] = {id, static_cast<std::int64_t>(id % sites), 8};
    }
    const std::uint64_t steps = count_argument(argc, argv, 2, 20);
    for (std::uint64_t step = 0; step < steps; ++step) {
        const parlcg::key now = parlcg::key(7).child(step);
        std::vector<cell> next;
        for (const cell& it : cells) advance(it, now.item(it.id), next);
        cells.swap(next);
    }

    std::uint64_t digest = 0;
    for (const cell& it : cells) {
        digest += it.id * static_cast<std::uint64_t>(2 * (it.site + sites * it.protein) + 1);
    }
    std::printf("%zu cells; digest %016" PRIx64 "\n", cells.size(), digest);
} catch (const std::exception& error) {
    return failed(error);
}
