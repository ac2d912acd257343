"""The methods that make arrays."""

import math
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _gpu, _host, _native, _request
from ._arguments import Shape, Size, dtype_name, first_index, shape_of
from ._checker import Checker
from ._distributions import Distributions
from ._host import Devices


class Methods(Distributions):
    """What a `Stream` and a `Selection` share."""

    __slots__ = ("_checker", "_first_row", "_generator", "_ids", "_rows")
    _checker: Checker
    _generator: _native.Generator
    _ids: NDArray[np.uint64] | None
    _first_row: int
    """The least id."""
    _rows: int
    """How many times `size` the values reach into the stream: one more than the greatest id."""

    def random(
        self,
        size: Size = None,
        dtype: Any = None,
        out: Any = None,
        *,
        offset: SupportsIndex = 0,
        devices: Devices = None,
        threads: int | None = None,
    ) -> Any:
        """Floats in [0, 1). With `pcg64` and `pcg64dxsm` they are NumPy's own.

        Calling twice gives the same values, unless `offset` moves. Every method takes the
        arguments below, and none of the last three changes any value.

        Args:
            size: The shape of the result; by default that of `out`, or a single number.
            dtype: `float64` or `float32`; by default that of `out`, or `float64`.
            offset: The index of the first value, up to 2**128 - 1. It counts values of this method
                and dtype alone, so it cannot go on from where another method or dtype ended.
            out: A contiguous array of NumPy, PyTorch or CuPy, to fill and return. On a GPU, the
                work is queued on the current stream of the array's device.
            devices: What fills host memory, such as `2`, `"all"` or `"cuda:0,cpu"`; by default
                the CPU.
            threads: The most CPU threads to use; by default one for each core.

        Raises:
            TypeError, ValueError: An argument is wrong. Nothing has been written.
            RuntimeError: A GPU is missing or has failed.

        Warns:
            RuntimeWarning: The values repeat, or run into the next substream.
        """
        return self._make(_request.RANDOM, size, offset, dtype, out, devices, threads)

    def integers(
        self,
        low: SupportsIndex,
        high: SupportsIndex | None = None,
        size: Size = None,
        dtype: Any = None,
        endpoint: bool = False,
        *,
        offset: SupportsIndex = 0,
        out: Any = None,
        devices: Devices = None,
        threads: int | None = None,
    ) -> Any:
        """Integers in [low, high), or [0, low) without `high`. `endpoint` includes the upper end.

        They differ from NumPy's, which rejects some draws. `dtype` is `int64` by default, or
        `int32`, `uint64` or `uint32`. For the other arguments, see `random`.
        """
        request = _request.integers(low, high, endpoint)
        return self._make(request, size, offset, dtype, out, devices, threads)

    def raw(
        self,
        size: Size = None,
        *,
        offset: SupportsIndex = 0,
        dtype: Any = None,
        out: Any = None,
        devices: Devices = None,
        threads: int | None = None,
    ) -> Any:
        """The original program's own output, such as NumPy's `random_raw` or C's `lrand48`.

        The generator decides the dtype. For the other arguments, see `random`.
        """
        return self._make(_request.raw(self._generator), size, offset, dtype, out, devices, threads)

    def bits(
        self,
        size: Size = None,
        *,
        offset: SupportsIndex = 0,
        dtype: Any = None,
        out: Any = None,
        devices: Devices = None,
        threads: int | None = None,
    ) -> Any:
        """Integers that span their whole dtype, however few bits `raw` has.

        `dtype` is `uint64` by default, or `uint32`, `int64` or `int32`. For the other arguments,
        see `random`.
        """
        return self._make(_request.BITS, size, offset, dtype, out, devices, threads)

    def _make(
        self,
        request: _request.Request,
        size: Size,
        offset: SupportsIndex,
        dtype: Any,
        out: Any,
        devices: Devices,
        threads: int | None,
    ) -> Any:
        leading = () if self._ids is None else self._ids.shape
        ids = None if self._ids is None else self._ids.reshape(-1)
        each = shape_of(size)
        if out is not None:
            dtype, each = _agreed(out, dtype, leading, None if size is None else each)
        dtype, width = request.choose(dtype), math.prod(each)
        values = request.values(self._generator, dtype)
        first = first_index(offset, self._rows * width)
        skipped = self._first_row * width
        self._checker.check(request, dtype, values, first + skipped, self._rows * width - skipped)

        if (ordinal := _gpu.ordinal(out)) is not None:
            if _host.devices_text(devices) not in ("auto", f"cuda:{ordinal}"):
                raise ValueError(f"out is on cuda:{ordinal}, which will fill it: omit devices")
            _gpu.fill(values, first, ids, width, out)
            return out

        chosen = _host.choose(devices, threads)
        array = np.empty(leading + each, dtype) if out is None else out
        flat = _host.flatten(array if isinstance(array, np.ndarray) else _gpu.claim(array).numpy())
        if ids is None:
            _host.fill(chosen, values, first, flat)
        elif flat.size > 0:
            _host.gather(chosen, values, first, ids, flat)
        return array.item() if out is None and size is None and not leading else array


def _agreed(out: Any, dtype: Any, leading: Shape, each: Shape | None) -> tuple[Any, Shape]:
    """Returns the dtype and `size` that `out` implies, if they are the ones that were given."""
    if not (isinstance(out, np.ndarray) or _gpu.is_tensor(out) or _gpu.is_cupy(out)):
        raise TypeError(f"out must be an array of NumPy, PyTorch or CuPy, not {type(out).__name__}")
    if dtype is not None and dtype_name(dtype) != dtype_name(out.dtype):
        raise TypeError(f"dtype is {dtype_name(dtype)}, but out holds {dtype_name(out.dtype)}")
    shape = tuple(out.shape)
    each = shape[len(leading) :] if each is None else each
    if shape != leading + each:
        raise ValueError(f"the result has shape {leading + each}, but out has {shape}")
    return out.dtype, each
