"""Checking ids, and keeping a copy that the caller cannot change."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _gpu
from ._arguments import Shape, dtype_name, whole

LARGEST_ID = 2**64 - 1


def one(identity: Any) -> int:
    """Returns an id as an `int`."""
    return whole("an id", identity, 0, LARGEST_ID)


def on_host(ids: Any) -> NDArray[np.uint64]:
    """Returns any ids as a new array, in C order."""
    if isinstance(ids, int | list | tuple | range):
        # NumPy would make floats of a list that has integers on both sides of 2**63.
        listed = np.array(ids, object)
        return np.array([one(it) for it in listed.flat], np.uint64).reshape(listed.shape)
    array = _gpu.to_host(ids)
    if array.dtype.kind not in "iu":
        raise TypeError(f"ids must be integers, not {array.dtype}")
    one(array.min(initial=0))
    return array.astype(np.uint64, order="C")


def kept(ids: Any) -> tuple[Any, Shape]:
    """Returns ids and their shape. A range stays one, and those on a GPU stay there."""
    if isinstance(ids, range):
        return _checked_range(ids), (len(ids),)
    array = on_host(ids) if _gpu.ordinal(ids) is None else _on_gpu(ids)
    return array, tuple(array.shape)


def _checked_range(ids: range) -> range:
    if not ids:
        return range(0)
    first, _ = one(ids[0]), one(ids[-1])
    if ids[sys.maxsize :]:
        raise ValueError(f"{ids} has more ids than an array can have rows")
    # The step after a lone id may be too large for the library.
    return ids if len(ids) > 1 else range(first, first + 1)


def _on_gpu(ids: Any) -> Any:
    name = dtype_name(ids.dtype)
    if not name.startswith(("int", "uint")):
        raise TypeError(f"ids must be integers, not {name}")
    # PyTorch can do little with uint64, and an int64 that is not negative has the same bits.
    copy = _gpu.copied(ids, "uint64" if name == "uint64" else "int64")
    if name.startswith("int") and 0 not in copy.shape:
        one(_gpu.least(copy))
    return copy
