"""Making arrays of a stream's values, each of which has an index."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _gpu, _host, _native, _request, _varying
from ._arguments import Shape, Size, dtype_name, first_index, shape_of, whole
from ._checker import Checker
from ._host import Devices, Hardware
from ._ids import GpuCopies
from ._methods import Methods
from ._options import Options, agreed, refuse_unknown

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Indexed(Methods):
    """What a `Stream` and a `Selection` share."""

    __slots__ = ("_checker", "_copies", "_first_row", "_generator", "_ids", "_rows")
    _checker: Checker
    _generator: _native.Generator
    _ids: NDArray[np.uint64] | None
    _copies: GpuCopies
    """Only a selection has these."""
    _first_row: int
    """The least id."""
    _rows: int
    """How many times `size` the values reach into the stream: one more than the greatest id."""

    def raw(self, size: Size = None, **options: Unpack[Options]) -> Any:
        """The original program's own output, such as NumPy's `random_raw` or C's `lrand48`.

        The generator decides the dtype. For the other arguments, see `random`.
        """
        return self._make(_request.raw(self._generator), size, **options)

    def _leading(self) -> Shape:
        return () if self._ids is None else self._ids.shape

    def _result_shape(self, size: Size) -> Shape:
        return self._leading() + shape_of(size)

    def _whole_permutation(self, n: int, offset: SupportsIndex) -> Size:
        # Each id of a selection stands for one element.
        return max(0, n - whole("offset", offset)) if self._ids is None else None

    def _make(
        self,
        request: _request.Request,
        size: Size,
        *,
        offset: SupportsIndex = 0,
        dtype: Any = None,
        out: Any = None,
        devices: Devices = None,
        threads: int | None = None,
        failover: bool | None = None,
        **unknown: object,
    ) -> Any:
        if out is devices is threads is failover is None and self._ids is None and not unknown:
            name = request.dtypes[0] if dtype is None else dtype_name(dtype)
            if quiet := self._checker.quiet.get((request.method, name)):
                given = () if size is None else size
                few = _native.few_values(
                    self._generator, request, quiet[0], given, offset, quiet[1]
                )
                if few is not None:
                    return few.item() if size is None else few
        refuse_unknown(request.method, unknown)
        leading, varies = self._leading(), request.varies()
        each, hardware = shape_of(size), Hardware(devices, threads, failover)
        if out is not None:
            dtype, each = agreed(out, dtype, leading, None if size is None else each)
        elif size is None and varies:
            each = _varying.natural_shape(request, leading)[len(leading) :]
        dtype, width = request.choose(dtype), math.prod(each)
        if varies:

            def draw(words: _request.Request, count: int, to: Any) -> None:
                first = whole("offset", offset) * count
                self._make(words, None, offset=first, out=to, **hardware._asdict())

            shape = leading + each
            return _varying.make(request, dtype, shape, draw, out=out, ids=None, hardware=hardware)

        values = request.values(self._generator, dtype)
        first = first_index(offset, self._rows * width)
        request.check_end(first + self._rows * width if width else 0)
        skipped = self._first_row * width
        self._checker.check(request, dtype, values, first + skipped, self._rows * width - skipped)

        if (ordinal := _gpu.ordinal(out)) is not None:
            _host.refuse_others(devices, ordinal, "out is")
            ids = None if self._ids is None else self._copies.beside(self._ids, out)
            _gpu.fill(values, first, ids, width, out)
            return out

        chosen = _host.choose(hardware)
        array = np.empty(leading + each, dtype) if out is None else out
        flat = _host.flatten(array)
        if self._ids is None:
            _host.fill(chosen, values, first, flat)
        elif flat.size > 0:
            _host.gather(chosen, values, first, self._ids.reshape(-1), flat)
        return array.item() if out is None and size is None and not leading else array
