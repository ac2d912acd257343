"""Checks of a distribution's parameters, each of which is one number or an array."""

from typing import Any, SupportsFloat, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _gpu
from ._arguments import dtype_name, whole

Numbers: TypeAlias = SupportsFloat | SupportsIndex | ArrayLike

PLAIN = frozenset((float, int))
"""The types of checked parameters that are one number."""


def is_array(parameter: Any) -> bool:
    """Whether a checked parameter is not one number."""
    return type(parameter) not in PLAIN


def real_numbers(name: str, value: Any) -> Any:
    """Returns one number as a `float`, and others as an array of their own library."""
    if type(value) in PLAIN or (hasattr(value, "__float__") and getattr(value, "ndim", 0) == 0):
        return float(value)
    return _array(name, value, ("bool", "int", "uint", "float", "bfloat"), "real numbers")


def whole_numbers(name: str, value: Any) -> Any:
    """Returns one integer as an `int`, and others as an array of their own library."""
    if getattr(value, "ndim", 0) == 0 and not isinstance(value, list | tuple | range):
        return whole(name, value, -(2**63), 2**64)
    return _array(name, value, ("int", "uint"), "integers")


def weights(name: str, value: Any) -> NDArray[np.float64]:
    """Returns a copy on the host, where their table is made."""
    array = _gpu.to_host(real_numbers(name, value))
    if array.ndim != 1:
        raise ValueError(f"{name} has shape {array.shape}, but must have one dimension")
    return array.astype(np.float64)


def _array(name: str, value: Any, kinds: tuple[str, ...], wanted: str) -> Any:
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked elements: fill them or leave them out")
    # Another library's array stays where it is, and a lazy one is not computed.
    stays = _gpu.ordinal(value) is not None or hasattr(value, "__dask_graph__")
    array = value if stays else _gpu.to_host(value)
    if isinstance(array, np.ndarray) and not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if not dtype_name(array.dtype).startswith(kinds):
        found = f"an array of {dtype_name(array.dtype)}" if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be {wanted}, not {found}")
    return array
