"""Lazy arrays whose values do not depend on the chunks or on the workers.

`parlcg.dask.normal(stream, size=shape, chunks=...)` computes to `stream.normal(size=shape)`, and
likewise for each method of `Stream`. `chunks` takes any form that Dask does.
"""

from typing import Any, SupportsIndex

import dask.array as da

from . import _lazy_distributions, _request
from ._arguments import Size
from ._lazy import checked, lazy
from ._lazy_distributions import *  # noqa: F403
from ._stream import Stream

__all__ = ["bits", "integers", "random", "raw"]
__all__ += _lazy_distributions.__all__


def random(
    stream: Stream,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.random`, lazily."""
    return lazy(stream, _request.RANDOM, size, chunks, offset, dtype)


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
    return lazy(stream, _request.integers(low, high, endpoint), size, chunks, offset, dtype)


def raw(
    stream: Stream,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.raw`, lazily."""
    return lazy(stream, _request.raw(checked(stream)._generator), size, chunks, offset, dtype)


def bits(
    stream: Stream,
    size: Size = None,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
) -> da.Array:
    """`Stream.bits`, lazily."""
    return lazy(stream, _request.BITS, size, chunks, offset, dtype)
