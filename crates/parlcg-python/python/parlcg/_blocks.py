"""Any rectangular block of an array, made without the rest."""

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _host, _native, _varying
from ._parameters import is_array
from ._request import Request
from ._stream import Stream

_LONG_ROW = 256
"""A row of this many values repays the jump to its start."""


class Blocks:
    """The blocks into which `chunks` cuts the array whose first value has index `first`."""

    def __init__(
        self,
        stream: Stream,
        request: Request,
        dtype: str,
        first: int,
        chunks: tuple[tuple[int, ...], ...],
    ) -> None:
        # Pickles hold these names.
        self.stream, self.law, self.dtype, self.first = stream, request, dtype, first
        self.edges = [[0, *itertools.accumulate(lengths)] for lengths in chunks]

    def __call__(self, block_id: tuple[int, ...] = ()) -> NDArray[Any]:
        """Makes the block at this position."""
        first, lengths, strides = self.first, [], []
        for axis, (edges, position) in enumerate(zip(self.edges, block_id, strict=True)):
            strides.append(math.prod(later[-1] for later in self.edges[axis + 1 :]))
            lengths.append(edges[position + 1] - edges[position])
            first += edges[position] * strides[-1]
        if 0 in lengths:
            return np.empty(lengths, self.dtype)
        return self._lines(first, _joined(lengths, strides)).reshape(lengths)

    def _lines(self, first: int, axes: list[tuple[int, int]]) -> NDArray[Any]:
        """Each line costs a jump, so they run along the longest axis where the rows are short."""
        along = len(axes) - 1 if axes[-1][0] >= _LONG_ROW else axes.index(max(axes))
        length, stride = axes.pop(along)
        starts = np.zeros((), np.uint64)
        for count, step in axes:
            starts = np.add.outer(starts, np.arange(count, dtype=np.uint64) * np.uint64(step))
        lines = np.empty((*starts.shape, length), self.dtype)
        values = self.law.values(self.stream._generator, self.dtype)
        _native.fill_lines(values, first, starts.ravel(), stride, lines.ravel().view(np.uint8))
        return np.ascontiguousarray(np.moveaxis(lines, -1, along))


class VaryingBlocks:
    """The same, for values whose parameters are arrays. Dask hands over the blocks of those."""

    def __init__(
        self,
        stream: Stream,
        request: Request,
        dtype: str,
        first: int,
        chunks: tuple[tuple[int, ...], ...],
    ) -> None:
        words, each = _varying.words_of(request, dtype)
        self.words = Blocks(stream, words, words.dtypes[0], first * each, (*chunks, (each,)))
        numbers = tuple(None if is_array(it) else it for it in request.numbers)
        self.request, self.dtype = request._replace(numbers=numbers), dtype

    def __call__(self, *arrays: NDArray[Any], block_id: tuple[int, ...] = ()) -> NDArray[Any]:
        """Makes the block at this position."""
        remaining = iter(arrays)
        numbers = tuple(next(remaining) if it is None else it for it in self.request.numbers)
        request, words = self.request._replace(numbers=numbers), self.words((*block_id, 0))
        out, cpu = np.empty(words.shape[:-1], self.dtype), _host.choose("cpu", threads=1)
        corner = tuple(edges[at] for edges, at in zip(self.words.edges, block_id, strict=False))
        call = _varying.checked_on_host(request, self.dtype, out.shape, cpu, out, corner)
        _native.apply_host(call, cpu, words.ravel().view(np.uint8), out.ravel().view(np.uint8))
        return out


def _joined(lengths: list[int], strides: list[int]) -> list[tuple[int, int]]:
    """Returns each axis's length and stride, once those that continue each other are one."""
    axes = [(1, 1)]
    for length, stride in zip(reversed(lengths), reversed(strides), strict=True):
        inner_length, inner_stride = axes[0]
        if stride == inner_length * inner_stride:
            axes[0] = (length * inner_length, inner_stride)
        else:
            axes.insert(0, (length, stride))
    return axes
