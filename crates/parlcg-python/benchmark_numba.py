"""Times keys within Numba beside Numba's own generators, on one core or on a GPU."""

import argparse
import functools
import time
import timeit
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

import parlcg

DRAWS = {
    "`normal()`, 20 each": ("normal()", 20),
    "`normal(x, 0.1)`, 3 each": ("normal(out[i], 0.1)", 3),
    "`normal()`, 1 each": ("normal()", 1),
    "`random()`, 20 each": ("random()", 20),
    "`exponential(2.0)`, 20 each": ("exponential(2.0)", 20),
    "`gamma(2.5)`, 20 each": ("gamma(2.5)", 20),
    "`poisson(4.0)`, 20 each": ("poisson(4.0)", 20),
}
LOOP = """
def loop(source, out):
    for i in range(len(out)):
        {}
        total = 0.0
        for _ in range({}):
            total += {}.{}
        out[i] = total
"""


def seconds(call: Callable[[], object]) -> float:
    """Returns the time of the quickest of some calls."""
    return min(timeit.repeat(call, number=1, repeat=9))


def timed(source: Any, *parts: object) -> tuple[float, float]:
    """Returns the nanoseconds for each agent of a `LOOP`, and the seconds of its first call."""
    names, out = {"np": np}, np.zeros(10**5)
    exec(LOOP.format(*parts), names)
    loop, start = numba.njit(names["loop"]), time.perf_counter()
    loop(source, out[:1])
    first = time.perf_counter() - start
    return 1e9 * seconds(lambda: loop(source, out)) / len(out), first


def on_one_core() -> None:
    """Prints a table."""
    timed(None, "", 1, "np.random", "random()")
    print("| For each agent, ns | An item | One shared `Generator` | `np.random` | First call, s |")
    print("|---|--:|--:|--:|--:|")
    for name, (call, count) in DRAWS.items():
        ours = timed(parlcg.Key(42), "rng = source.item(i)", count, "rng", call)
        shared = timed(np.random.default_rng(42), "", count, "source", call)
        legacy = timed(None, "", count, "np.random", call)
        firsts = f"{ours[1]:.2f}, {shared[1]:.2f}, {legacy[1]:.2f}"
        print(f"| {name} | {ours[0]:.1f} | {shared[0]:.1f} | {legacy[0]:.1f} | {firsts} |")


def on_a_gpu() -> None:
    """Prints the times to add three `float32` normals to each of 2^24 particles."""
    np.__dict__.setdefault("row_stack", np.vstack)  # numba-cuda 0.30 needs it.
    from numba import cuda
    from numba.cuda.random import create_xoroshiro128p_states, xoroshiro128p_normal_float32

    @cuda.jit
    def ours(key: parlcg.Key, out: Any) -> None:
        i = cuda.grid(1)
        rng = key.item(i)
        for axis in range(3):
            out[i, axis] += rng.normal(dtype=np.float32)

    @cuda.jit
    def xoroshiro(states: Any, out: Any) -> None:
        i = cuda.grid(1)
        for axis in range(3):
            out[i, axis] += xoroshiro128p_normal_float32(states, i)

    def launch(kernel: Any, source: Any, times: int) -> None:
        for _ in range(times):
            kernel[2**16, 256](source, out)
        cuda.synchronize()

    out, states = (
        cuda.to_device(np.zeros((2**24, 3), np.float32)),
        create_xoroshiro128p_states(2**24, 1),
    )
    # Otherwise the first would pay for Numba's own start.
    launch(cuda.jit(xoroshiro.py_func), states, 1)
    for kernel, source in ((xoroshiro, states), (ours, parlcg.Key(42))):
        first = timeit.timeit(functools.partial(launch, kernel, source, 1), number=1)
        each = seconds(functools.partial(launch, kernel, source, 50)) / 50
        print(
            f"{kernel.py_func.__name__}: {1e3 * each:.3f} ms, and {first:.2f} s for the first call"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="needs numba-cuda")
    (on_a_gpu if parser.parse_args().gpu else on_one_core)()
