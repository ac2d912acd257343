"""Times `parlcg.default_rng` beside NumPy's, into arrays that are already in memory.

With CuPy and a GPU, it also fills an array there.
"""

import argparse
import importlib.util
import statistics
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import parlcg

REPEATS = 5
CASES: dict[str, Callable[[Any, Any], object]] = {
    "standard_normal": lambda rng, out: rng.standard_normal(out=out),
    "standard_exponential": lambda rng, out: rng.standard_exponential(out=out),
    "random": lambda rng, out: rng.random(out=out),
}


def seconds(call: Callable[[], object], number: int = 1) -> float:
    """Returns the median time of a call, after a warm-up."""
    return statistics.median(timeit.repeat(call, number=number, repeat=1 + REPEATS)[1:]) / number


def large_calls(count: int, gpu_count: int) -> None:
    """Prints GB/s, and in brackets the ratio to NumPy's."""
    out = np.empty(count)
    columns = {"One core": (1, out), "All cores": (None, out)}
    if importlib.util.find_spec("cupy"):
        columns["GPU"] = (None, importlib.import_module("cupy").empty(gpu_count))
    print("| GB/s | NumPy |", " | ".join(columns), "|\n|---|" + "--:|" * (1 + len(columns)))
    for name, case in CASES.items():
        theirs = out.nbytes / seconds(partial(case, np.random.default_rng(42), out)) / 1e9
        row = f"| `{name}` | {theirs:.2f} |"
        for threads, array in columns.values():
            rng = parlcg.default_rng(42, threads=threads)
            ours = array.nbytes / seconds(partial(case, rng, array)) / 1e9
            row += f" {ours:.1f} ({ours / theirs:.1f}) |"
        print(row)


def every_size() -> None:
    """Prints the time of `standard_normal`, on both sides of each change of method."""
    print("| Values | NumPy, µs | parlcg, µs |\n|--:|--:|--:|")
    for count in (1, 2**10, 2**15 - 1, 2**15, 2**19 - 1, 2**19, 2**22):
        out, number = np.empty(count), max(1, 2**21 // (count + 100))
        rngs = (np.random.default_rng(42), parlcg.default_rng(42))
        theirs, ours = (seconds(partial(it.standard_normal, out=out), number) for it in rngs)
        print(f"| {count:,} | {theirs * 1e6:,.2f} | {ours * 1e6:,.2f} |")


def main() -> None:
    """Prints two tables in Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=512, help="the size of the host's array")
    parser.add_argument("--gpu-mib", type=int, default=8192, help="the size of the GPU's array")
    arguments = parser.parse_args()
    print(f"NumPy {np.__version__}, median of {REPEATS}\n")
    large_calls(arguments.mib << 17, arguments.gpu_mib << 17)
    print()
    every_size()


if __name__ == "__main__":
    main()
