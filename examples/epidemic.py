"""An epidemic in many towns, by tau-leaping. Each town has its own rate of contact.

    python epidemic.py --processes 5
    python epidemic.py --cupy

The last line is the same however it is run. `--numpy` draws from NumPy instead, to compare speeds.
"""

import argparse
import hashlib
import importlib
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

import parlcg

TAU = 0.25
RECOVERY = 0.2


def simulate(towns: range, steps: int, library: str, use_numpy: bool) -> Any:
    """Returns how many have fallen ill in each of `towns`."""
    xp = importlib.import_module(library)
    key, shape = parlcg.Key(2024), len(towns)

    def draws(*purpose: str | int) -> Any:
        # The only line that differs from NumPy's: the draws belong to the towns, not to a process.
        return np.random.default_rng() if use_numpy else key.child(*purpose).items(towns)

    rng = draws("towns")
    people = xp.asarray(rng.integers(1_000, 1_000_000, shape))
    contact = xp.asarray(rng.gamma(20.0, 0.025, shape))
    ill = xp.asarray(rng.poisson(3.0, shape))
    healthy = people - ill
    for step in range(steps):
        rng = draws("step", step)
        infections = xp.minimum(rng.poisson(TAU * contact * healthy * ill / people), healthy)
        recoveries = rng.binomial(ill, TAU * RECOVERY)
        healthy -= infections
        ill += infections - recoveries
    cases = people - healthy
    return cases.get() if library == "cupy" else cases


def main() -> None:
    """Shares out the towns, and prints the result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--towns", type=int, default=200_000)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--cupy", action="store_const", const="cupy", default="numpy")
    parser.add_argument("--numpy", action="store_true")
    options = parser.parse_args()

    ends = [options.towns * rank // options.processes for rank in range(options.processes + 1)]
    work = partial(simulate, steps=options.steps, library=options.cupy, use_numpy=options.numpy)
    start = time.perf_counter()
    with ProcessPoolExecutor(options.processes) as pool:
        cases = np.concatenate(list(pool.map(work, map(range, ends, ends[1:]))))
    print(f"{time.perf_counter() - start:.2f} seconds")
    print(f"{cases.sum()} cases; digest {hashlib.sha256(cases.tobytes()).hexdigest()[:16]}")


if __name__ == "__main__":
    main()
