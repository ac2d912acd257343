"""Prints the greatest error of each function of `parlcg.math`, in units in the last place.

NumPy's wider floats find the worst arguments, and mpmath then measures those. The `float32`
functions of one argument are given every float, and the others 10^8 random arguments. It needs
x86-64, whose `longdouble` has 64 bits, and takes about half an hour of one core.
"""

import multiprocessing
from typing import Any

import numpy as np
from functions import FUNCTIONS, rounded
from numpy.typing import NDArray
from tables import FORMATS, Format

import parlcg

BLOCK = 1 << 20
RANDOM_BLOCKS = 96


def arguments(name: str, form: Format, block: int) -> list[NDArray[Any]]:
    """Consecutive bits for `float32`. Otherwise usual numbers, or in a third of blocks any bits."""
    dtype, rng = np.dtype(f"float{form.bits}"), np.random.default_rng(block)
    if form.bits == 32 and name != "pow":
        return [(np.arange(BLOCK, dtype=np.uint32) + np.uint32(block * BLOCK)).view(dtype)]
    reach = float(np.log(np.finfo(dtype).max))
    x = np.frombuffer(rng.bytes(BLOCK * dtype.itemsize), dtype)
    if block % 3:
        x = rng.uniform(-1, 1, BLOCK).astype(dtype) * (1.05 * reach if block % 3 == 1 else 3)
    if name != "pow":
        return [x]
    return [np.abs(x), (rng.uniform(-1.05 * reach, reach, BLOCK) / np.log(np.abs(x))).astype(dtype)]


def worst(name: str, form: Format, block: int) -> tuple[float, list[float]]:
    """The greatest error in a block, and its arguments."""
    with np.errstate(all="ignore"):
        given, wide = arguments(name, form, block), np.longdouble if form.bits == 64 else np.float64
        found = getattr(parlcg.math, name)(*given)
        exact = getattr(np, name.replace("pow", "power"))(*(it.astype(wide) for it in given))
        nearest = exact.astype(found.dtype)
        unit = np.maximum(
            np.ldexp(wide(1), np.frexp(exact)[1] - form.digits),
            np.finfo(found.dtype).smallest_subnormal,
        )
        errors = np.where(np.isfinite(nearest), np.abs(found - exact) / unit, np.inf)
        errors[(found == nearest) | (np.isnan(found) & np.isnan(exact))] = 0
    at = int(np.argmax(np.nan_to_num(errors, nan=np.inf)))
    pair = [float(it[at]) for it in given]
    if not 0 < errors[at] < np.inf:
        return float(errors[at]), pair
    value = FUNCTIONS[name](*pair)
    return float(abs(float(found[at]) - value) / rounded(form, value)[1]), pair


if __name__ == "__main__":
    with multiprocessing.Pool() as pool:
        for form in FORMATS:
            for name in FUNCTIONS:
                blocks = 2**32 // BLOCK if form.bits == 32 and name != "pow" else RANDOM_BLOCKS
                error, at = max(pool.starmap(worst, [(name, form, it) for it in range(blocks)]))
                print(f"{name} float{form.bits}: {error:.3f} at {at}", flush=True)
