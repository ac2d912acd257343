"""Prints each distribution's speed beside NumPy's, and with a GPU beside CuPy's and PyTorch's.

oneMKL is timed too if libmkl_rt.so is on the library path.
"""

import argparse
import ctypes
import importlib
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import parlcg

STREAM = parlcg.Stream(seed=1)
WEIGHTS = np.arange(1.0, 1001.0) / 500_500
SCALARS: list[tuple[str, tuple[float, ...]]] = [
    ("exponential", (1.0,)),
    ("lognormal", (0.0, 1.0)),
    ("gamma", (2.5,)),
    ("gamma", (0.5,)),
    ("beta", (2.5, 5.0)),
    ("beta", (0.5, 0.5)),
    ("chisquare", (5.0,)),
    ("standard_t", (5.0,)),
    ("weibull", (1.5,)),
    ("binomial", (20, 0.3)),
    ("binomial", (1000, 0.3)),
    ("poisson", (4.0,)),
    ("poisson", (1000.0,)),
    ("geometric", (0.1,)),
]
ARRAY, CHOICE, PERMUTATION = "poisson(e^-3 to e^7)", "choice(1000, p)", "permutation"
INTEGERS = "integers(1000)"
Calls = dict[str, Callable[[], Any]]


def calls(rng: Any, means: Any, weights: Any, **keywords: Any) -> Calls:
    """Returns a call for each row, from anything with NumPy's methods."""
    count, integers = len(means), rng.integers if hasattr(rng, "integers") else rng.randint

    def scalar(name: str, numbers: tuple[float, ...]) -> Callable[[], Any]:
        return lambda: getattr(rng, name)(*numbers, size=count, **typed(name))

    def typed(name: str) -> dict[str, Any]:
        """Floats and counts share one `out`."""
        is_float = name not in ("binomial", "poisson", "geometric")
        return {"out": keywords["out"].view(float)} if is_float and "out" in keywords else keywords

    found = {f"{it}({', '.join(map(str, its))})": scalar(it, its) for it, its in SCALARS}
    return found | {
        INTEGERS: lambda: integers(1000, size=count, dtype="int64", **keywords),
        ARRAY: lambda: rng.poisson(means, **keywords),
        CHOICE: lambda: rng.choice(len(weights), count, p=weights, **keywords),
        PERMUTATION: lambda: rng.permutation(count, **keywords),
    }


def array_calls(rng: Any, count: int, **keywords: Any) -> Calls:
    """Returns further rows whose parameters are arrays on the host."""
    source = np.random.default_rng(3)
    shapes, trials = source.uniform(0.2, 9, (2, count)), source.integers(1, 300, count)
    chances = source.random(count)
    return {
        "gamma(0.2 to 9)": lambda: rng.gamma(shapes[0], **keywords),
        "beta(0.2 to 9, the same)": lambda: rng.beta(*shapes, **keywords),
        "standard_t(0.2 to 9)": lambda: rng.standard_t(shapes[0], **keywords),
        "binomial(1 to 300, 0 to 1)": lambda: rng.binomial(trials, chances, **keywords),
    }


def mkl_calls(means: Any) -> list[Calls]:
    """Returns oneMKL's rows for each of SFMT19937, ARS5, MCG59 and Philox, if it is there."""
    try:
        mkl = ctypes.CDLL("libmkl_rt.so")
    except OSError:
        return []
    out = np.empty(len(means))

    def fill(stream: Any, routine: str, method: int, *parameters: Any) -> None:
        passed = [ctypes.c_double(it) if isinstance(it, float) else it for it in parameters]
        if getattr(mkl, routine)(method, stream, len(out), out.ctypes, *passed) != 0:
            raise RuntimeError(f"{routine} failed")

    # Its second method for Poisson approximates large means, so it counts only for arrays.
    rows: dict[str, tuple[Any, ...]] = {
        "exponential(1.0)": ("vdRngExponential", 0, 0.0, 1.0),
        "gamma(2.5)": ("vdRngGamma", 0, 2.5, 0.0, 1.0),
        "gamma(0.5)": ("vdRngGamma", 0, 0.5, 0.0, 1.0),
        "beta(2.5, 5.0)": ("vdRngBeta", 0, 2.5, 5.0, 0.0, 1.0),
        "beta(0.5, 0.5)": ("vdRngBeta", 0, 0.5, 0.5, 0.0, 1.0),
        "binomial(20, 0.3)": ("viRngBinomial", 0, 20, 0.3),
        "binomial(1000, 0.3)": ("viRngBinomial", 0, 1000, 0.3),
        "poisson(4.0)": ("viRngPoisson", 0, 4.0),
        "poisson(1000.0)": ("viRngPoisson", 0, 1000.0),
        "geometric(0.1)": ("viRngGeometric", 0, 0.1),
        ARRAY: ("viRngPoissonV", 0, means.ctypes),
    }
    streams = {number << 20: ctypes.c_void_p() for number in (13, 15, 4, 16)}
    for generator, stream in streams.items():
        mkl.vslNewStream(ctypes.byref(stream), generator, 1)
    return [{name: partial(fill, it, *rows[name]) for name in rows} for it in streams.values()]


def torch_calls(means: Any) -> Calls:
    """Returns the rows that PyTorch has."""
    torch, count = importlib.import_module("torch"), len(means)
    means, weights = torch.as_tensor(means, device="cuda"), torch.tensor(WEIGHTS, device="cuda")
    out = torch.empty_like(means)
    full = {it: torch.full_like(means, it) for it in (0.3, 0.5, 2.5, 4, 20, 1000)}
    return {
        "exponential(1.0)": out.exponential_,
        INTEGERS: lambda: out.view(torch.int64).random_(1000),
        "lognormal(0.0, 1.0)": lambda: out.log_normal_(0, 1),
        "gamma(2.5)": lambda: torch._standard_gamma(full[2.5]),
        "gamma(0.5)": lambda: torch._standard_gamma(full[0.5]),
        "binomial(20, 0.3)": lambda: torch.binomial(full[20], full[0.3]),
        "binomial(1000, 0.3)": lambda: torch.binomial(full[1000], full[0.3]),
        "poisson(4.0)": lambda: torch.poisson(full[4]),
        "poisson(1000.0)": lambda: torch.poisson(full[1000]),
        ARRAY: lambda: torch.poisson(means),
        CHOICE: lambda: torch.multinomial(weights, count, replacement=True),
        PERMUTATION: lambda: torch.randperm(count, device="cuda"),
    }


def seconds(call: Callable[[], Any], wait: Callable[[], None] = lambda: None) -> float:
    """Returns the median of nine runs, after one that is not counted."""
    times = []
    for _ in range(10):
        start = time.perf_counter()
        call()
        wait()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def means_for(count: int) -> Any:
    """Returns means whose logarithms are uniform."""
    return np.exp(parlcg.Stream(seed=2).uniform(-3, 7, count))


def on_one_core(count: int) -> None:
    """Prints nanoseconds a value. parlcg and NumPy make new arrays, and oneMKL fills an old one."""
    means, numpys = means_for(count), np.random.default_rng(1)
    ours = calls(STREAM, means, WEIGHTS, threads=1) | array_calls(STREAM, count, threads=1)
    columns = [
        [ours],
        [calls(numpys, means, WEIGHTS) | array_calls(numpys, count)],
        mkl_calls(means),
    ]
    print("| Values | parlcg, ns | NumPy, ns | oneMKL, ns |\n|---|--:|--:|--:|")
    for name in ours:
        times = [[seconds(it[name]) for it in column if name in it] for column in columns]
        cells = [f"{min(it) * 1e9 / count:.1f}" if it else "" for it in times]
        print(f"| `{name}` | {' | '.join(cells)} |")


def on_gpu(count: int) -> None:
    """Prints 10^9 values a second. For CuPy, the faster of its two interfaces counts.

    A call for which the GPU has too little memory shows as 0.
    """
    cupy = importlib.import_module("cupy")
    means, weights = cupy.asarray(means_for(count)), cupy.asarray(WEIGHTS)
    old, new = calls(cupy.random, means, weights), calls(cupy.random.default_rng(1), means, weights)
    new = {it: new[it] for it in new if hasattr(cupy.random.Generator, it.partition("(")[0])}
    ours = calls(STREAM, means, WEIGHTS, out=cupy.empty(count, "int64"))
    new["exponential(1.0)"] = partial(cupy.random.default_rng(1).standard_exponential, count)
    columns = [[ours], [old, new], [torch_calls(means)]]

    def time_of(call: Callable[[], Any]) -> float:
        try:
            return seconds(call, cupy.cuda.Device().synchronize)
        except MemoryError:
            return float("inf")

    print("\n| Values | parlcg | CuPy | PyTorch |\n|---|--:|--:|--:|")
    for name in ours:
        times = [[time_of(it[name]) for it in column if name in it] for column in columns]
        cells = [f"{count / min(it) / 1e9:.1f}" if it else "" for it in times]
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="needs CuPy and PyTorch")
    uses_gpu = parser.parse_args().gpu
    on_one_core(2**16)
    if uses_gpu:
        on_gpu(2**27)
