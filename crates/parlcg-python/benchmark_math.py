"""Times `parlcg.math` and `Tally` beside NumPy, or on a GPU beside CuPy and PyTorch.

Each figure is parlcg's speed over the peer's. To compare one core with one, run it under `taskset`.
"""

import argparse
import functools
import importlib
from types import ModuleType
from typing import Any

import numpy as np
from benchmark_step import Cases, table

import parlcg


def function_cases(xp: ModuleType, n: int) -> Cases:
    """Returns each function of n random arguments."""
    cases: Cases = {}
    for dtype in ("float64", "float32"):
        x, y = (xp.random.uniform(*it, n).astype(dtype) for it in ((0, 10), (-5, 5)))
        for name, given in {"exp": [y], "log": [x], "sin": [x], "cos": [x], "pow": [x, y]}.items():
            functions = getattr(parlcg.math, name), getattr(xp, name.replace("pow", "power"))
            out = xp.empty_like(x)
            cases[f"`{name}`, {dtype}"] = [
                functools.partial(it, *given, out=out) for it in functions
            ]
    return cases


def host_tally_cases(cells: int) -> Cases:
    """Returns 2^22 terms of both signs, into random cells."""
    positions, terms = np.random.randint(cells, size=2**22), np.random.normal(size=2**22)
    tally = parlcg.Tally(cells, bound=1e3)
    return {
        "`bincount`": [
            lambda: tally.add(positions, terms),
            lambda: np.bincount(positions, terms, cells),
        ]
    }


def gpu_tally_cases(torch: Any, cells: int) -> Cases:
    """The same for 2^28 terms."""
    positions = torch.randint(cells, (2**28,), device="cuda")
    terms = torch.randn(2**28, dtype=torch.float64, device="cuda")
    tally, totals = parlcg.Tally(cells, bound=1e3, like=terms), terms.new_zeros(cells)

    def index_add(is_deterministic: bool) -> None:
        torch.use_deterministic_algorithms(is_deterministic)
        totals.index_add_(0, positions, terms)

    ours = functools.partial(tally.add, positions, terms)
    return {
        "`index_add_`, deterministic": [ours, lambda: index_add(True)],
        "`index_add_`, which does not repeat": [ours, lambda: index_add(False)],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="needs CuPy and PyTorch")
    cells = [100, 10**4, 2**18, 2**24]
    if parser.parse_args().gpu:
        cupy, torch = map(importlib.import_module, ("cupy", "torch"))
        table(
            functools.partial(function_cases, cupy),
            [10**4, 10**6, 5 * 10**7],
            torch.cuda.synchronize,
        )
        table(functools.partial(gpu_tally_cases, torch), cells, torch.cuda.synchronize)
    else:
        table(functools.partial(function_cases, np), [1, 1000, 10**5, 10**7])
        table(host_tally_cases, cells)
