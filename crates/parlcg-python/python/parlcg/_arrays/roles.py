"""Checks of an array in each of its roles. `_native` asks for them if it is not plain."""

import sys
from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import LARGEST_ID, whole
from .._native import GpuArray
from .adapters import adapter_of, dtype_name
from .base import Array, computed, unmasked

_WHOLE = ("int", "uint")
_REAL = (*_WHOLE, "bool", "float", "bfloat")


def output(out: Any) -> Array:
    """Returns the memory of `out`, if it may be written."""
    return adapter_of(out).write(out)


def parameter(name: str, value: Any, is_whole: bool) -> float | tuple[Array, int]:
    """Returns a number, or else an array and what is to be added to each of its elements."""
    adapter = adapter_of(value)
    plain = adapter.read_plain(value)
    if plain and plain.shape and plain.dtype.startswith(_WHOLE if is_whole else _REAL):
        return plain, 0
    if adapter.needs_gradient(value):
        raise RuntimeError(f"{name} requires grad, but the result has none: pass {name}.detach()")
    # Not every array has `ndim`.
    is_array = isinstance(value, Sized) or hasattr(value, "__dlpack__")
    is_one = getattr(value, "ndim", is_array) == 0
    value = unmasked(value, name) if is_one else value
    if isinstance(value, np.generic | np.ndarray) and value.dtype.kind in "SUMm":
        raise TypeError(f"{name} must be numbers, not {value.dtype}")
    if not is_whole:
        return float(value) if is_one and hasattr(value, "__float__") else (_reals(name, value), 0)
    if is_one:
        return whole(name, value, -(2**63), 2**64)
    array = _read(name, value)
    if not _holds(array, _WHOLE) and (
        isinstance(value, list | tuple) or _dtype_of(array) == "object"
    ):
        # NumPy makes floats or objects of integers that neither int64 nor uint64 holds.
        listed = _integers(f"each of {name}", value, -(2**63), 2**64)
        least = min(listed.flat, default=0)
        whole(f"the spread of {name}", max(listed.flat, default=0) - least, 0, 2**64 - 1)
        return (listed - least).astype(np.uint64), least
    if not _holds(array, _WHOLE) and 0 not in array.shape:
        raise TypeError(f"{name} must be integers, not an array of {_dtype_of(array)}")
    return array, 0


def reals(name: str, value: Any) -> Array:
    """Returns the argument of a function, as an array even if it is one number."""
    adapter = adapter_of(value)
    if (plain := adapter.read_plain(value)) and plain.dtype.startswith(_REAL):
        return plain
    if adapter.needs_gradient(value):
        raise RuntimeError(f"{name} requires grad, but the result has none: pass {name}.detach()")
    return _reals(name, value)


def result_like(result: NDArray[Any], like: Any) -> Any:
    """Returns a result on the host as the kind of array or number that an argument is."""
    found = adapter_of(like).to_device_of(result, like)
    return result[()] if found is result else found


def weights(name: str, value: Any) -> Array:
    """Returns weights. A choice has no gradient in them, so none is lost."""
    array = _reals(name, value)
    if not array.shape:
        raise ValueError(f"{name} is one number, but must have one for each category")
    return array


def ids(given: Any) -> range | Array:
    """Returns ids that have yet to be checked for negative ones, unless they are a range."""
    if (plain := adapter_of(given).read_plain(given)) and plain.dtype.startswith(_WHOLE):
        return plain
    if isinstance(given, range):
        if not given:
            return range(0)
        first, _ = (whole("an id", given[it], 0, LARGEST_ID) for it in (0, -1))
        if given[sys.maxsize :]:
            raise ValueError(f"{given} has more ids than an array can have rows")
        # The step after a lone id may be too large for the library.
        return given if len(given) > 1 else range(first, first + 1)
    if isinstance(given, int | list | tuple):
        return _integers("an id", unmasked(given, "ids"), 0, LARGEST_ID).astype(np.uint64)
    array = _read("ids", given)
    if not _holds(array, _WHOLE) and 0 not in array.shape:
        raise TypeError(f"ids must be integers, not {_dtype_of(array)}")
    return array


def listed_ids(given: Any) -> Array:
    """The same, with a range spelt out."""
    checked = ids(given)
    return np.array(checked, np.uint64) if isinstance(checked, range) else checked


def steps(given: Any) -> NDArray[np.uint64]:
    """Returns the steps that each item has taken, as a new array on the host."""
    if isinstance(given, list | tuple):
        return _integers(
            "each of steps_taken", unmasked(given, "steps_taken"), 0, LARGEST_ID
        ).astype(np.uint64)
    array = on_host("steps_taken", given)
    if not _holds(array, _WHOLE) and array.size:
        raise TypeError(f"steps_taken must be integers, not {_dtype_of(array)}")
    whole("each of steps_taken", int(array.min(initial=0)), 0, LARGEST_ID)
    return array.astype(np.uint64, order="C")


def on_host(name: str, given: Any) -> NDArray[Any]:
    """Returns any library's array as NumPy's."""
    given = unmasked(given, name)
    return adapter_of(given).to_host(given)


def terms(given: Any) -> Array:
    """Returns the terms of a sum, without any that a mask hides."""
    given = computed(given)
    return _read("terms", given.compressed() if isinstance(given, np.ma.MaskedArray) else given)


def _read(name: str, value: Any) -> Array:
    value = unmasked(value, name)
    return adapter_of(value).read(value)


def _reals(name: str, value: Any) -> Array:
    array = _read(name, value)
    if isinstance(array, np.ndarray) and array.dtype == object and array.ndim > 0:
        array = np.reshape([parameter(name, it, is_whole=False) for it in array.flat], array.shape)
    if not _holds(array, _REAL):
        found = f"an array of {_dtype_of(array)}" if array.shape else type(value).__name__
        raise TypeError(f"{name} must be real numbers, not {found}")
    return array.astype(float) if isinstance(array, np.ndarray) and array.itemsize > 8 else array


def _integers(name: str, listed: Any, least: int, greatest: int) -> NDArray[Any]:
    objects = np.array(listed, object)
    checked = [whole(name, it, least, greatest) for it in objects.flat]
    return np.array(checked, object).reshape(objects.shape)


def _dtype_of(array: Array) -> str:
    return array.dtype if isinstance(array, GpuArray) else dtype_name(array.dtype)


def _holds(array: Array, kinds: tuple[str, ...]) -> bool:
    return _dtype_of(array).startswith(kinds)
