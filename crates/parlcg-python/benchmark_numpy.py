"""Times `parlcg.default_rng` beside NumPy's. Each figure is NumPy's time over parlcg's.

With CuPy and a GPU, it also fills an array there.
"""

import argparse
import importlib.util
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

import parlcg

LARGE_CALLS = [
    "rng.random(n)",
    "rng.standard_normal(n)",
    "rng.exponential(2.0, n)",
    "rng.integers(1000, size=n)",
    "rng.standard_normal(n, np.float32)",
    "rng.lognormal(0.0, 0.5, n)",
    "rng.gamma(2.5, 1.0, n)",
    "rng.beta(2.5, 5.0, n)",
    "rng.poisson(4.0, n)",
    "rng.binomial(1000, 0.3, n)",
    "rng.dirichlet([1.0, 2.0, 3.0], n)",
    "rng.multinomial(20, [0.2, 0.3, 0.5], n)",
    "rng.permutation(n)",
    "rng.choice(n, n // 10, replace=False)",
    "rng.choice(1000, n, p=weights)",
]
SMALL_CALLS = [
    "rng.random()",
    "rng.standard_normal()",
    "rng.normal(0.0, 1.0)",
    "rng.gamma(2.5)",
    "rng.integers(10)",
    "rng.random(10)",
    "rng.poisson(4.0, size=10)",
    "rng.normal(weights[:200], weights[:200])",
    "rng.choice(1000, 5, p=weights)",
    "rng.permutation(100)",
    "make(7).normal(size=10)",
]


def permutation_test(rng: Any) -> None:
    """The random part of a test of 5,000 observations."""
    scores = np.linspace(0, 1, 5000)
    for _ in range(500):
        rng.permutation(scores)


def synthetic_data(rng: Any) -> None:
    """That of a table of a million customers."""
    rows = 10**6
    rng.normal(40, 12, rows)
    rng.lognormal(10, 0.6, rows)
    rng.choice(5, rows, p=[0.1, 0.2, 0.4, 0.2, 0.1])
    rng.poisson(3, rows)
    rng.gamma(2, 30, rows)
    rng.binomial(1, 0.2, rows)


def diffusion(rng: Any) -> None:
    """That of 20,000 paths."""
    for _ in range(200):
        rng.normal(0, 0.1, 20_000)


def ratio(call: str | Callable[[Any], None], threads: int | None = None, n: int = 0) -> str:
    """Times both generators in turn, and compares their best runs."""
    weights, timers = np.arange(1, 1001) / 500_500, []
    for make in np.random.default_rng, parlcg.default_rng:
        rng = make(42) if make is np.random.default_rng else parlcg.default_rng(42, threads=threads)
        names = {"np": np, "rng": rng, "make": make, "n": n, "weights": weights, "call": call}
        timers.append(timeit.Timer(call if isinstance(call, str) else "call(rng)", globals=names))
    once = timers[0].timeit(1)
    number = 1 if once > 0.01 else max(1, int(0.002 / timers[0].timeit(1)))
    rounds = [
        [it.timeit(number) for it in timers]
        for _ in range(2 if once > 0.3 else 3 if once > 0.01 else 15)
    ]
    theirs, ours = np.min(rounds, axis=0)
    return f"{theirs / ours:.{1 if theirs > 2 * ours else 2}f}"


def on_gpu(count: int) -> None:
    """Prints GB/s into GPU memory."""
    out, rng = importlib.import_module("cupy").empty(count), parlcg.default_rng(42)
    for name in "random", "standard_normal", "standard_exponential":
        timer = timeit.Timer("fill(out=out)", globals={"fill": getattr(rng, name), "out": out})
        print(f"`{name}` on the GPU: {out.nbytes / min(timer.repeat(5, 1)) / 1e9:.0f} GB/s")


def main() -> None:
    """Prints tables in Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=float, nargs="*", default=[4096, 1e6, 5e7])
    sizes = [int(it) for it in parser.parse_args().sizes]
    columns = [*((None, n) for n in sizes), (1, 10**6)]
    print(f"NumPy {np.__version__}\n")
    print("| Call, for n = |", " | ".join(f"{n:,}" for n in sizes), "| 1,000,000, one core |")
    print("|---|" + "--:|" * len(columns))
    for call in LARGE_CALLS:
        print(f"| `{call[4:]}` |", " | ".join(ratio(call, *it) for it in columns), "|")
    print()
    for call in SMALL_CALLS:
        print(f"`{call}`: {ratio(call)}")
    for script in permutation_test, synthetic_data, diffusion:
        print(f"{script.__name__}: {ratio(script)}")
    if importlib.util.find_spec("cupy"):
        on_gpu(1 << 30)


if __name__ == "__main__":
    main()
