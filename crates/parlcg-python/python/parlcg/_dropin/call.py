"""Having one call done by the library or by NumPy, into a new array or the caller's."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _arrays
from .._arrays import Array
from .._native import Devices, GpuArray
from .fill import agrees, copy_into, fill
from .methods import in_runs
from .request import recognise, shape_of

LARGE = {
    "random": 1 << 13,
    "uniform": 1 << 12,
    "integers": 1 << 15,
    "standard_normal": 1 << 10,
    "normal": 1 << 10,
    "standard_exponential": 1 << 13,
    "exponential": 1 << 12,
}
"""The fewest values of each method that repay copying the state to the library and back."""


class MethodCall:
    """A call of a method of `rng`, but for its `size` and `out`."""

    def __init__(
        self, rng: np.random.Generator, name: str, *parameters: Any, **options: Any
    ) -> None:
        self.rng, self.name, self.parameters, self.options = rng, name, parameters, options

    def make(self, size: Any, out: Any, devices: Callable[[], Devices]) -> Any:
        """Returns the values, which are in `out` if that is given."""
        # NumPy's methods without parameters take its own arrays, and check them.
        is_foreign = hasattr(out, "__dlpack__") and not isinstance(out, np.ndarray)
        if out is None or not (self.parameters or is_foreign):
            values = self._by_library(size, out, devices)
            if values is None and not self.parameters:
                values = in_runs(
                    self.rng, self.name, {**self.options, "size": size, "out": out}, devices
                )
            if values is not None:
                return values
            return self._by_numpy(size=size, **({} if out is None else {"out": out}))
        memory = _arrays.output(out)
        self._check(memory, size)
        if self._by_library(memory.shape, memory, devices) is None:
            self._copy_from_numpy(memory)
        return out

    def _check(self, out: Array, size: Any) -> None:
        """Raises the kind of error that NumPy has for its own `out`."""
        if isinstance(out, GpuArray):
            if not out.library.is_on_gpu(out.owner):
                raise TypeError(
                    f"out on a GPU must be CuPy's or PyTorch's, not {out.library.name}'s"
                )
            out.refuse_capture("a generator's draw, since every replay would repeat its values")
        elif not out.flags.writeable:
            raise ValueError("out is read-only")
        dtype = _arrays.dtype_name(np.dtype(self.options.get("dtype")))
        if (out.dtype if isinstance(out, GpuArray) else _arrays.dtype_name(out.dtype)) != dtype:
            raise TypeError(f"out has the type {out.dtype}, but the values have {dtype}")
        if size is not None and shape_of(size) != out.shape:
            raise ValueError(f"size is {size}, but out has the shape {out.shape}")

    def _by_library(self, size: Any, out: Any, devices: Callable[[], Devices]) -> Any:
        """Returns the filled array, or None if the call is not one for the library."""
        request = recognise(self.name, self.parameters, **self.options)
        if request is None:
            return None
        source, dtype = self.rng.bit_generator, request.method.dtype
        if out is not None and not _is_fillable(out, dtype, any_order=size is None):
            return None
        shape = request.shape(out.shape if size is None and out is not None else size)
        if (
            shape is None
            or math.prod(shape) < LARGE[self.name]
            or (out is not None and out.shape != shape)
        ):
            return None
        if not agrees(type(source), self.name, dtype):
            return None
        out = np.empty(shape, dtype) if out is None else out
        fill(source, request, devices(), np.asarray(out) if isinstance(out, np.ndarray) else out)
        return out

    def _by_numpy(self, **place: Any) -> Any:
        method = getattr(np.random.Generator, self.name)
        return method(self.rng, *self.parameters, **self.options, **place)

    def _copy_from_numpy(self, out: Array) -> None:
        source = self.rng.bit_generator
        saved = source.state
        values = self._by_numpy(size=out.shape)
        try:
            copy_into(out, values)
        except BaseException:
            source.state = saved
            raise


def _is_fillable(out: Any, dtype: str, any_order: bool) -> bool:
    """Whether the library can write `out`. NumPy fills one in Fortran order as it lies."""
    if not isinstance(out, np.ndarray):
        return isinstance(out, GpuArray) and out.is_contiguous
    is_dense = out.flags.c_contiguous or (any_order and out.flags.f_contiguous)
    return bool(out.dtype == dtype and out.flags.behaved and is_dense)
