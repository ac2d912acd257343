"""NumPy's `shuffle`, and its `choice` but for the plainest, by the library.

Whatever is in doubt is left to NumPy, which then raises its own errors.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._devices import choose
from .._native import Devices, NumpyRng
from .fill import SOURCES, leave_to_numpy

MOST = 2**32 - 1
"""NumPy reads other words for more."""
SPARSEST = 1024
"""The greatest population, for each value of a sample, that is worth a bit for each member."""


class Choice(NamedTuple):
    """The arguments of `choice` that decide the positions."""

    population: int
    size: Any
    replace: Any
    p: Any
    shuffle: Any


def shuffle(source: Any, x: Any, axis: Any) -> bool:
    """Shuffles `x`, unless that is left to NumPy. Returns whether it did."""
    if not (type(x) is np.ndarray and type(axis) is int and axis == 0 and x.ndim and x.size):
        return False
    is_plain = x.flags.c_contiguous and x.flags.behaved and not x.dtype.hasobject
    if not (
        is_plain and x.itemsize and 2 <= len(x) <= MOST and _agrees(source.__class__, "shuffle")
    ):
        return False
    _shuffle(source, x)
    return True


def _shuffle(source: Any, x: NDArray[Any]) -> None:
    with source.lock:
        rng = NumpyRng(source.state)
        rng.shuffle(x, x.nbytes // len(x))
        source.state = rng.state()


def positions(source: Any, call: Choice, devices: Callable[[], Devices]) -> NDArray[Any] | None:
    """Returns the positions of a choice, or None if it is left to NumPy."""
    are_plain = all(type(it) in (bool, np.bool_) for it in (call.replace, call.shuffle))
    if not are_plain or np.ma.isMaskedArray(call.p):
        return None
    if call.size is None or (call.replace and call.p is None):
        return None
    if not (2 <= call.population <= MOST and _agrees(source.__class__, "choice")):
        return None
    return _positions(source, call, devices)


def _positions(source: Any, call: Choice, devices: Callable[[], Devices]) -> NDArray[Any] | None:
    try:
        out = np.empty(call.size, np.int64)
        p = None if call.p is None else np.asarray(call.p).astype(float, "C", "safe", copy=False)
    except (MemoryError, TypeError, ValueError):
        return None
    if p is None and not 2 <= out.size <= call.population <= SPARSEST * out.size:
        return None
    if p is not None and (p.shape != (call.population,) or not p.flags.aligned or out.size < 2):
        return None
    with source.lock:
        rng = NumpyRng(source.state)
        if p is None:
            rng.sample(call.population, call.shuffle, out)
        elif not rng.choose(p, call.replace, devices(), out):
            return None
        source.state = rng.state()
    return out


@functools.cache
def _agrees(source_type: type, name: str) -> bool:
    """Whether samples of the library's orders are the installed NumPy's. It warns once if not."""
    if source_type not in SOURCES:
        return False
    ours, theirs = source_type(0), np.random.Generator(source_type(0))
    if name == "shuffle":
        _shuffle(ours, order := np.arange(999))
        is_equal = np.array_equal(order, theirs.permutation(999))
    else:
        weights, devices = np.arange(50) / 1225, choose("cpu", 1, None)
        # Each way of NumPy's, on both sides of the sizes where it changes.
        calls = [
            *(Choice(10_001, size, False, None, True) for size in (200, 201)),
            *(Choice(10_001, size, False, None, False) for size in (500, 501)),
            Choice(10_000, 999, False, None, True),
            *(Choice(50, 30, replace, weights, True) for replace in (True, False)),
        ]
        is_equal = all(
            np.array_equal(
                _positions(ours, it, lambda: devices),  # type: ignore[arg-type]
                theirs.choice(it.population, it.size, it.replace, it.p, shuffle=it.shuffle),
            )
            for it in calls
        )
    return (is_equal and ours.state == theirs.bit_generator.state) or leave_to_numpy(name)
