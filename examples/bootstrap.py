"""Two groups' difference of means: a bootstrap interval, and a permutation test.

    python bootstrap.py --processes 5

The last line is the same however it is run. `--numpy` draws from NumPy instead, to compare speeds.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

import parlcg

KEY = parlcg.Key(7)
CONTROL = KEY.child("control").items(range(600)).lognormal(0.0, 0.5)
TREATED = KEY.child("treated").items(range(400)).lognormal(0.07, 0.5)
POOLED = np.concatenate([TREATED, CONTROL])
BATCH = 500


def resample(trials: range, use_numpy: bool) -> Any:
    """Returns each trial's difference after resampling, and after shuffling the labels."""
    count = len(trials)
    rng: Any = np.random.default_rng() if use_numpy else KEY.child("trials").items(trials)
    treated = rng.choice(TREATED, (count, len(TREATED)))
    control = rng.choice(CONTROL, (count, len(CONTROL)))
    if use_numpy:
        shuffled = rng.permuted(np.tile(POOLED, (count, 1)), axis=1)
    else:
        shuffled = rng.permutation(POOLED)  # A row for each trial.
    first, rest = np.split(shuffled, [len(TREATED)], axis=1)
    return np.stack([treated.mean(1) - control.mean(1), first.mean(1) - rest.mean(1)])


def main() -> None:
    """Shares out the trials, and prints the result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100_000)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--numpy", action="store_true")
    options = parser.parse_args()

    trials, size = range(options.trials), min(BATCH, -(-options.trials // options.processes))
    batches = [trials[first : first + size] for first in trials[::size]]
    start = time.perf_counter()
    with ProcessPoolExecutor(options.processes) as pool:
        results = pool.map(partial(resample, use_numpy=options.numpy), batches)
        resampled, shuffled = np.concatenate(list(results), axis=1)
    print(f"{time.perf_counter() - start:.2f} seconds")

    found = TREATED.mean() - CONTROL.mean()
    low, high = np.quantile(resampled, [0.025, 0.975])
    p = (1 + np.count_nonzero(abs(shuffled) >= abs(found))) / (1 + options.trials)
    print(f"difference {found}, 95% from {low} to {high}; p = {p}")


if __name__ == "__main__":
    main()
