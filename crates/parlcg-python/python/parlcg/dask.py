"""Lazy arrays whose values do not depend on the chunks or on the workers.

`parlcg.dask.normal(stream, size=shape, chunks=...)` computes to `stream.normal(size=shape)`, and
likewise for each method of `Stream`. `chunks` takes any form that Dask does.
"""

import math
from typing import Any, SupportsIndex

import dask.array as da
import numpy as np
from dask.array.core import normalize_chunks
from dask.base import tokenize

from . import _laws
from ._arguments import Size, first_index, shape_of, whole
from ._blocks import Blocks
from ._stream import Stream

__all__ = ["bits", "exponential", "integers", "normal", "random", "raw", "uniform"]


def random(
    stream: Stream,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.random`, lazily."""
    return _lazy(stream, _laws.RANDOM, size, chunks, offset, dtype)


def uniform(
    stream: Stream,
    low: float = 0.0,
    high: float = 1.0,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.uniform`, lazily."""
    return _lazy(stream, _laws.uniform(low, high), size, chunks, offset, dtype)


def normal(
    stream: Stream,
    loc: float = 0.0,
    scale: float = 1.0,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.normal`, lazily."""
    return _lazy(stream, _laws.normal(loc, scale), size, chunks, offset, dtype)


def exponential(
    stream: Stream,
    scale: float = 1.0,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.exponential`, lazily."""
    return _lazy(stream, _laws.exponential(scale), size, chunks, offset, dtype)


def integers(
    stream: Stream,
    low: SupportsIndex,
    high: SupportsIndex | None = None,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
    endpoint: bool = False,
) -> da.Array:
    """`Stream.integers`, lazily."""
    return _lazy(stream, _laws.integers(low, high, endpoint), size, chunks, offset, dtype)


def raw(
    stream: Stream,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.raw`, lazily."""
    return _lazy(stream, _laws.raw(_checked(stream)._generator), size, chunks, offset, dtype)


def bits(
    stream: Stream,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.bits`, lazily."""
    return _lazy(stream, _laws.BITS, size, chunks, offset, dtype)


def _checked(stream: object) -> Stream:
    if not isinstance(stream, Stream):
        raise TypeError(f"the first argument must be a parlcg.Stream, not {type(stream).__name__}")
    return stream


def _lazy(
    stream: Stream, law: _laws.Law, size: Size, chunks: Any, offset: SupportsIndex, dtype: Any
) -> da.Array:
    shape, dtype = shape_of(size), law.choose(dtype)
    # Wrong arguments fail now, and not on a worker.
    law.values(_checked(stream)._generator, dtype)
    count = whole("the number of values", math.prod(shape), 0, 2**64 - 1)
    first = first_index(offset, count)
    chunks = normalize_chunks(chunks, shape, dtype=np.dtype(dtype))
    array: da.Array = da.map_blocks(
        Blocks(stream, law, dtype, first, chunks),
        name=f"parlcg-{law.method}-{tokenize(repr(stream), repr(law), dtype, first, chunks)}",
        chunks=chunks,
        dtype=dtype,
        meta=np.empty((0,) * len(shape), dtype),
    )
    return array
