"""Times the filling of a large host array on one core, by parlcg and by NumPy.

A new array's pages are first touched while it is filled. That costs both sides the same time,
so it is shown apart from the filling of an array that is already in memory.
"""

import argparse
import statistics
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np

import parlcg

REPEATS = 7


def rate(fill: Callable[[], object], size: int) -> float:
    """Returns the median GB/s of a call that writes `size` bytes, after a warm-up."""
    seconds = timeit.repeat(fill, number=1, repeat=1 + REPEATS)[1:]
    return size / statistics.median(seconds) / 1e9


def main() -> None:
    """Prints a table in Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=1024, help="the size of the array")
    size = parser.parse_args().mib << 20
    cases = [
        ("random", "random", "float64", True),
        ("random", "random", "float32", True),
        ("normal", "standard_normal", "float64", True),
        ("exponential", "standard_exponential", "float64", True),
        ("random", "random", "float64", False),
    ]
    print(f"NumPy {np.__version__}, {size >> 20} MiB, one core, median of {REPEATS}\n")
    print("| Generator | Values | Array | NumPy, GB/s | parlcg, GB/s | Ratio |")
    print("|---|---|---|---|---|---|")
    for source in (np.random.PCG64DXSM(42), np.random.PCG64(42)):
        stream, rng = parlcg.Stream(source), np.random.Generator(source)
        for method, numpy_method, dtype, in_place in cases:
            count = size // np.dtype(dtype).itemsize
            request = {"size": count, "dtype": dtype}
            request["out"] = np.empty(count, dtype) if in_place else None
            theirs = rate(partial(getattr(rng, numpy_method), **request), size)
            ours = rate(partial(getattr(stream, method), **request, threads=1), size)
            name, array = type(source).__name__.lower(), "`out=`" if in_place else "new"
            figures = f"{theirs:.2f} | {ours:.2f} | {ours / theirs:.1f}"
            print(f"| `{name}` | `{method}`, {dtype} | {array} | {figures} |")


if __name__ == "__main__":
    main()
