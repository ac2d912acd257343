"""A shower of particles in a box, and its flux on a mesh, with NumPy or with `--cupy` on a GPU.

The other `transport` programs are the same problem, and all print transport.txt to the last digit.
"""

import argparse
import importlib
from typing import Any

import parlcg

SOURCES = 20_000
SIDE = 4
"""The box has this side, and each cell of the mesh is a column through it with a side of 1."""
CUTOFF = 0.05
KEY = parlcg.Key(42).child("shower")


def follow(xp: Any, ids: Any, place: Any, energy: Any, flux: parlcg.Tally) -> None:
    """Follows particles and their secondaries until they leave the box or fall below the cutoff."""
    particles, secondaries = KEY.items(ids), []
    while (alive := energy > CUTOFF).any():
        particles, place, energy = particles[alive], place[alive], energy[alive]
        free_path = parlcg.math.pow(energy, 0.7)
        heading = particles.direction(3)
        flight = free_path * particles.exponential()
        place = place + flight[:, None] * heading
        inside = ((place >= 0) & (place < SIDE)).all(axis=1)
        cell = place[inside].astype(int)
        flux.add((cell[:, 0], cell[:, 1]), free_path[inside])

        # Each collision hands up to half of what is left to a secondary.
        energy = xp.where(inside, energy * parlcg.math.exp(-0.1 * flight), 0)
        share = 0.5 * energy * particles.random()
        energy -= share
        secondaries.append((particles.bits(), place, share))
    if secondaries:
        ids, place, energy = map(xp.concatenate, zip(*secondaries, strict=True))
        follow(xp, ids, place, energy, flux)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cupy", action="store_true", help="run on a GPU")
    xp = importlib.import_module("cupy" if parser.parse_args().cupy else "numpy")

    ids = xp.arange(SOURCES, dtype=xp.uint64)
    flux = parlcg.Tally((SIDE, SIDE), bound=1.0, like=ids)
    follow(xp, ids, xp.ones((SOURCES, 1)) * xp.asarray([1.5, 1.75, 2.0]), xp.ones(SOURCES), flux)
    for row in flux.values.tolist():
        print("".join(f"{total / SOURCES:23.20f}" for total in row))
