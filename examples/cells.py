"""Cells that make a protein, wander on a ring, divide and die. Each has its own Gillespie loop.

    python cells.py --processes 5
    python cells.py --cupy

The last line is the same however it is run, and examples/cells.cpp prints it too. `--numpy` draws
from NumPy instead, to compare speeds.
"""

import argparse
import importlib
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

import parlcg

SITES, DT = 100, 1.0
MAKE, DECAY, HOP = 2.0, 0.25, 0.125
BIRTH, DEATH = 0.25, 0.1
Cells = tuple[Any, ...]
"""The ids, sites and proteins."""


def advance(cells: Cells, step: int, library: str, use_numpy: bool) -> Cells:
    """Returns those of the cells that survive a time step, and their newborns."""
    xp = importlib.import_module(library)
    ids, site, protein = map(xp.asarray, cells)
    made, hopped = xp.asarray([1, -1, 0, 0]), xp.asarray([0, 0, -1, 1])
    rng: Any = NumpyDraws(len(ids)) if use_numpy else parlcg.Key(7).child(step).items(ids)

    clock = rng.exponential(1 / total_rate(protein))
    while (active := clock < DT).any():
        rates = xp.empty((int(active.sum()), 4))
        rates[:] = xp.asarray([MAKE, 0, HOP, HOP])
        rates[:, 1] = DECAY * protein[active]
        event = rng[active].categorical(rates)  # Only these cells move on.
        protein[active] += made[event]
        site[active] += hopped[event]
        clock[active] += rng[active].exponential(1 / total_rate(protein[active]))

    fate = rng.random()
    divides, lives = fate < BIRTH * protein / (protein + 8), fate < 1 - DEATH
    newborn_ids, inherited = rng[divides].bits(), rng[divides].binomial(protein[divides], 0.5)
    protein[divides] -= inherited
    site %= SITES
    pairs = (ids[lives], newborn_ids), (site[lives], site[divides]), (protein[lives], inherited)
    return tuple(it.get() if library == "cupy" else it for it in map(xp.concatenate, pairs))


def total_rate(protein: Any) -> Any:
    """Returns the rate of all of a cell's events."""
    return MAKE + 2 * HOP + DECAY * protein


class NumpyDraws:
    """The same calls on one shared generator, whose results depend on the processes."""

    rng = np.random.default_rng()

    def __init__(self, count: int) -> None:
        self.count, self.exponential, self.binomial = count, self.rng.exponential, self.rng.binomial

    def __getitem__(self, mask: Any) -> "NumpyDraws":
        return NumpyDraws(int(np.count_nonzero(mask)))

    def random(self) -> Any:
        """One for each cell."""
        return self.rng.random(self.count)

    def bits(self) -> Any:
        """One for each cell."""
        return self.rng.bit_generator.random_raw(self.count)

    def categorical(self, rates: Any) -> Any:
        """A choice for each row."""
        sums = rates.cumsum(axis=1)
        return (sums > self.random()[:, None] * sums[:, -1:]).argmax(axis=1)


def main() -> None:
    """Gives each process the cells that are in its part of the ring, anew in every step."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=100_000)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--cupy", action="store_const", const="cupy", default="numpy")
    parser.add_argument("--numpy", action="store_true")
    options = parser.parse_args()

    ids = np.arange(options.cells, dtype=np.uint64)
    site, protein = np.arange(options.cells) % SITES, np.full(options.cells, 8)
    start = time.perf_counter()
    with ProcessPoolExecutor(options.processes) as pool:
        for step in range(options.steps):
            owner = site * options.processes // SITES
            masks = (owner == rank for rank in range(options.processes))
            work = partial(advance, step=step, library=options.cupy, use_numpy=options.numpy)
            parts = pool.map(work, [(ids[it], site[it], protein[it]) for it in masks])
            ids, site, protein = map(np.concatenate, zip(*parts, strict=True))
    print(f"{time.perf_counter() - start:.2f} seconds")
    digest = (ids * (2 * (site + SITES * protein) + 1).astype(np.uint64)).sum()
    print(f"{len(ids)} cells; digest {digest:016x}")


if __name__ == "__main__":
    main()
