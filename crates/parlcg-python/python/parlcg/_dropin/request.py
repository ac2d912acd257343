"""Recognising the calls of NumPy's methods that the library can make.

Whatever is in doubt is left to NumPy, which then raises its own errors.
"""

import math
import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arguments import Shape

_FLOAT_TYPES = {np.dtype(it): it for it in ("float64", "float32")}
_INTEGER_TYPES = {
    np.dtype(it): (it, int(np.iinfo(it).min), int(np.iinfo(it).max) + 1)
    for it in ("int64", "int32", "uint64", "uint32")
}
# Elements of no bytes take no memory.
_NO_BYTES = np.dtype([])
_STANDARD = {
    "uniform": "random",
    "normal": "standard_normal",
    "exponential": "standard_exponential",
}


class NumpyMethod(NamedTuple):
    """One of NumPy's methods, as the library reads it."""

    name: str
    parameters: tuple[float, ...]
    dtype: str


class NumpyRequest(NamedTuple):
    """A method, whose values are then multiplied by one array and added to another, if given."""

    method: NumpyMethod
    factor: NDArray[np.float64] | None = None
    addend: NDArray[np.float64] | None = None

    def shape(self, size: Any) -> Shape | None:
        """Returns the shape of the values, unless `size` is none that the arrays broadcast to."""
        try:
            if self.factor is None:
                return () if size is None else shape_of(size)
            own = [it.shape for it in (self.factor, self.addend) if it is not None]
            shape = np.broadcast_shapes(*own) if size is None else shape_of(size)
            return shape if np.broadcast_shapes(shape, *own) == shape else None
        except (TypeError, ValueError):
            return None


def shape_of(size: Any) -> Shape:
    """Returns `size` as a shape, or raises what `numpy.empty` would."""
    return tuple(np.empty(size, _NO_BYTES).shape)


def recognise(name: str, parameters: tuple[Any, ...], **options: Any) -> NumpyRequest | None:
    """Returns a call's request, if its arguments are sound and its values are the library's."""
    try:
        if name == "integers":
            return _integers(*parameters, **options)
        return _scaled(name, parameters) if parameters else _standard(name, **options)
    except (KeyError, TypeError, ValueError):
        return None


def _standard(name: str, dtype: Any, method: str = "zig") -> NumpyRequest | None:
    dtype_name = _FLOAT_TYPES[np.dtype(dtype)]
    is_ours = method == "zig" and (dtype_name == "float64" or name == "random")
    return NumpyRequest(NumpyMethod(name, (), dtype_name)) if is_ours else None


def _integers(low: Any, high: Any, dtype: Any, endpoint: Any) -> NumpyRequest | None:
    low, high = map(operator.index, (0, low) if high is None else (low, high))
    high += bool(endpoint)
    dtype_name, least, end = _INTEGER_TYPES[np.dtype(dtype)]
    fits = least <= low < high <= end
    return NumpyRequest(NumpyMethod("integers", (low, high), dtype_name)) if fits else None


def _scaled(name: str, parameters: tuple[Any, ...]) -> NumpyRequest | None:
    if all(isinstance(it, float) or (type(it) is int and abs(it) < 2**63) for it in parameters):
        return _scaled_by_numbers(name, tuple(map(float, parameters)))
    arrays = [np.asarray(it).astype(np.float64, casting="safe", copy=False) for it in parameters]
    if all(it.ndim == 0 for it in arrays):
        return _scaled_by_numbers(name, tuple(map(float, arrays)))
    with np.errstate(all="ignore"):
        factor = arrays[1] - arrays[0] if name == "uniform" else arrays[-1]
    if not all(np.isfinite(it).all() for it in (factor, *arrays[:-1])) or np.signbit(factor).any():
        return None
    addend = None if name == "exponential" else arrays[0]
    return NumpyRequest(NumpyMethod(_STANDARD[name], (), "float64"), factor, addend)


def _scaled_by_numbers(name: str, numbers: tuple[float, ...]) -> NumpyRequest | None:
    factor = numbers[1] - numbers[0] if name == "uniform" else numbers[-1]
    is_sound = math.isfinite(factor) and math.isfinite(numbers[0]) and math.copysign(1, factor) > 0
    return NumpyRequest(NumpyMethod(name, numbers, "float64")) if is_sound else None
