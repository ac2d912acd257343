"""Checking ids, and keeping a copy that the caller cannot change."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _gpu
from ._arguments import Shape, dtype_name, whole

LARGEST_ID = 2**64 - 1


class GpuCopies:
    """Some ids, in each library and on each GPU that has needed them."""

    def __init__(self) -> None:
        self._by_home: dict[str, Any] = {}

    def keep(self, copy: Any) -> None:
        """Waits for a copy on a GPU, since later calls may be queued on other streams."""
        _gpu.wait(copy)
        self._by_home[_gpu.home(copy)] = copy

    def beside(self, ids: NDArray[np.uint64], out: Any) -> Any:
        """Returns `ids` where `out` is. Only the first call for such an `out` waits."""
        if (home := _gpu.home(out)) not in self._by_home:
            # PyTorch can do little with uint64, and an int64 has the same bits.
            self.keep(_gpu.beside(ids.view(np.int64), like=out))
        return self._by_home[home]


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
    copy = _gpu.widened(ids)
    if name.startswith("int") and 0 not in copy.shape:
        one(_gpu.least(copy))
    return copy
