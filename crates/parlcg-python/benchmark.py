"""Times large host arrays and small calls on one core, by parlcg and by NumPy.

A new array's pages are first touched while it is filled. That costs both sides the same time,
so it is shown apart from the filling of an array that is already in memory.
"""

import argparse
import statistics
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import parlcg

REPEATS = 7


def rate(fill: Callable[[], object], size: int) -> float:
    """Returns the median GB/s of a call that writes `size` bytes, after a warm-up."""
    seconds = timeit.repeat(fill, number=1, repeat=1 + REPEATS)[1:]
    return size / statistics.median(seconds) / 1e9


def large_arrays(size: int) -> None:
    """Prints GB/s for arrays of `size` bytes."""
    cases: list[tuple[str, dict[str, Any], str, bool]] = [
        ("random", {}, "float64", True),
        ("random", {}, "float32", True),
        ("standard_normal", {}, "float64", True),
        ("standard_exponential", {}, "float64", True),
        ("random", {}, "float64", False),
        ("integers", {"low": 1000}, "int64", False),
        ("integers", {"low": 1000}, "int32", False),
    ]
    stream, rng = parlcg.Stream(seed=42), np.random.Generator(np.random.PCG64DXSM(42))
    print("| Values | Array | NumPy, GB/s | parlcg, GB/s | Ratio |\n|---|---|--:|--:|--:|")
    for method, parameters, dtype, in_place in cases:
        count = size // np.dtype(dtype).itemsize
        request = {"size": count, "dtype": dtype, **parameters}
        request |= {"out": np.empty(count, dtype)} if in_place else {}
        theirs = rate(partial(getattr(rng, method), **request), size)
        ours = rate(partial(getattr(stream, method), **request, threads=1), size)
        figures = f"{theirs:.2f} | {ours:.2f} | {ours / theirs:.1f}"
        print(f"| `{method}`, {dtype} | {'`out=`' if in_place else 'new'} | {figures} |")


def small_calls() -> None:
    """Prints microseconds for 100 normals. The contenders take turns."""
    key, calls = parlcg.Key(42), 2000
    sources: dict[str, Any] = {
        "NumPy": np.random.default_rng(42),
        "A stream": parlcg.Stream(seed=42),
        "One item": key.items(7),
        "100 items, a range": key.items(range(100)),
        "100 items, an array": key.items(np.arange(100) * 907),
    }
    timers = [timeit.Timer("rng.normal(size=100)", globals={"rng": it}) for it in sources.values()]
    rounds = [[it.timeit(calls) * 1e6 / calls for it in timers] for _ in range(3 * REPEATS)]
    times = np.median(rounds, axis=0)
    print("\n| `normal(size=100)` of | Microseconds | Time over NumPy's |\n|---|--:|--:|")
    for name, time in zip(sources, times, strict=True):
        print(f"| {name} | {time:.2f} | {time / times[0]:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=512, help="the size of a large array")
    large_arrays(parser.parse_args().mib << 20)
    small_calls()
