"""Checks that name the argument at fault."""

import functools
import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np

Size = SupportsIndex | Sequence[SupportsIndex] | None
Shape = tuple[int, ...]

LARGEST = 2**128 - 1
"""The last index, and the largest seed or word of a state."""
SMALLEST = -(2**127)
"""The least seed or word of a state that the library is asked to judge."""


def whole(name: str, value: Any, least: int = 0, greatest: int = LARGEST) -> int:
    """Returns an integer of any library as an `int`, if it is within these bounds."""
    # A list of truth values is a mask, and must not pass for the ids 0 and 1.
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    number = operator.index(value)
    if number < least:
        raise ValueError(f"{name} is {number}, but must be at least {least}")
    if number > greatest:
        raise ValueError(f"{name} is {number}, but must be at most {greatest}")
    return number


def wholes(name: str, values: Any, least: int = 0, greatest: int = LARGEST) -> tuple[int, ...]:
    """Returns one or several integers as a tuple."""
    if isinstance(values, Iterable) and getattr(values, "ndim", 1) > 0:
        return tuple(whole(name, it, least, greatest) for it in values)
    return (whole(name, values, least, greatest),)


def shape_of(size: Size) -> Shape:
    """Returns the shape that NumPy gives a `size`."""
    return () if size is None else wholes("size", size)


@functools.cache  # Printing a dtype takes longer than a small fill.
def dtype_name(dtype: Any) -> str:
    """Names a dtype of NumPy, CuPy or PyTorch. A swapped byte order shows, as in `>f8`."""
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return str(np.dtype(dtype))


def first_index(offset: SupportsIndex, count: int) -> int:
    """Returns `offset`, if `count` values exist from there on."""
    first = whole("offset", offset)
    if first + count - 1 > LARGEST:
        raise ValueError("the values run past the last index, 2**128 - 1: lower the offset")
    return first
