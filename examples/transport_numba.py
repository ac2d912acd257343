"""A shower of particles in a box, and its flux on a mesh, on every core or with `--cuda` on a GPU.

The other `transport` programs are the same problem, and all print transport.txt to the last digit.
"""

import argparse
from typing import Any

import numba
import numpy as np

import parlcg
from parlcg.math import exp, multiply, pow

SOURCES = 20_000
SIDE = 4
"""The box has this side, and each cell of the mesh is a column through it with a side of 1."""
CUTOFF = 0.05
MOST_WAITING = 20
"""Each particle that waits has more energy than the cutoff, and together they have at most 1."""


@numba.njit
def follow(key: parlcg.Key, source: int, flux: parlcg.Tally, ids: Any, states: Any) -> None:
    """Follows a particle and its secondaries, which wait in `ids` and `states`."""
    ids[0], states[0], waiting = source, (1.5, 1.75, 2.0, 1.0), 1
    while waiting > 0:
        waiting -= 1
        rng = key.item(ids[waiting])
        x, y, z, energy = states[waiting]
        while energy > CUTOFF:
            free_path = pow(energy, 0.7)
            u, v, w = rng.direction(3)
            flight = free_path * rng.exponential()
            # A GPU would fuse `x + flight * u` into one rounding.
            x, y, z = x + multiply(flight, u), y + multiply(flight, v), z + multiply(flight, w)
            if min(x, y, z) < 0 or max(x, y, z) >= SIDE:
                break
            flux.add((int(x), int(y)), free_path)

            # Each collision hands up to half of what is left to a secondary.
            energy = multiply(energy, exp(-0.1 * flight))
            share = multiply(0.5 * energy, rng.random())
            energy -= share
            secondary = rng.bits()
            if share > CUTOFF:
                ids[waiting], states[waiting] = secondary, (x, y, z, share)
                waiting += 1


@numba.njit(parallel=True)
def on_every_core(key: parlcg.Key, flux: parlcg.Tally) -> None:
    """Follows every source."""
    for source in numba.prange(SOURCES):
        ids, states = np.empty(MOST_WAITING, np.uint64), np.empty((MOST_WAITING, 4))
        follow(key, source, flux, ids, states)


def on_a_gpu(key: parlcg.Key, flux: parlcg.Tally) -> None:
    """Gives each source a thread."""
    from numba import cuda

    @cuda.jit
    def kernel(key: parlcg.Key, flux: parlcg.Tally) -> None:
        ids = cuda.local.array(MOST_WAITING, np.uint64)
        states = cuda.local.array((MOST_WAITING, 4), np.float64)
        if cuda.grid(1) < SOURCES:
            follow(key, cuda.grid(1), flux, ids, states)

    kernel.forall(SOURCES, 128)(key, flux)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuda", action="store_true", help="run on a GPU")
    key, flux = parlcg.Key(42).child("shower"), parlcg.Tally((SIDE, SIDE), bound=1.0)
    (on_a_gpu if parser.parse_args().cuda else on_every_core)(key, flux)
    for row in flux.values.tolist():
        print("".join(f"{total / SOURCES:23.20f}" for total in row))
