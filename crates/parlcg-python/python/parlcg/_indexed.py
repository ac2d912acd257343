"""Making arrays of a stream's values, each of which has an index."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _gpu, _host, _native, _request
from ._arguments import Size, first_index, shape_of
from ._checker import Checker
from ._host import Devices
from ._methods import Methods
from ._options import Options, agreed, refuse_unknown

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Indexed(Methods):
    """What a `Stream` and a `Selection` share."""

    __slots__ = ("_checker", "_first_row", "_generator", "_ids", "_rows")
    _checker: Checker
    _generator: _native.Generator
    _ids: NDArray[np.uint64] | None
    _first_row: int
    """The least id."""
    _rows: int
    """How many times `size` the values reach into the stream: one more than the greatest id."""

    def raw(self, size: Size = None, **options: Unpack[Options]) -> Any:
        """The original program's own output, such as NumPy's `random_raw` or C's `lrand48`.

        The generator decides the dtype. For the other arguments, see `random`.
        """
        return self._make(_request.raw(self._generator), size, **options)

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
        **unknown: object,
    ) -> Any:
        refuse_unknown(request.method, unknown)
        leading = () if self._ids is None else self._ids.shape
        ids = None if self._ids is None else self._ids.reshape(-1)
        each = shape_of(size)
        if out is not None:
            dtype, each = agreed(out, dtype, leading, None if size is None else each)
        dtype, width = request.choose(dtype), math.prod(each)
        values = request.values(self._generator, dtype)
        first = first_index(offset, self._rows * width)
        skipped = self._first_row * width
        self._checker.check(request, dtype, values, first + skipped, self._rows * width - skipped)

        if (ordinal := _gpu.ordinal(out)) is not None:
            _host.refuse_others(devices, ordinal, "out is")
            _gpu.fill(values, first, ids, width, out)
            return out

        chosen = _host.choose(devices, threads)
        array = np.empty(leading + each, dtype) if out is None else out
        flat = _host.flatten(array)
        if ids is None:
            _host.fill(chosen, values, first, flat)
        elif flat.size > 0:
            _host.gather(chosen, values, first, ids, flat)
        return array.item() if out is None and size is None and not leading else array
