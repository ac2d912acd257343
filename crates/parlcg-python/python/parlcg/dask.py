"""Lazy arrays whose values do not depend on the chunks or on the workers.

`parlcg.dask.normal(stream, size=shape, chunks=...)` computes to `stream.normal(size=shape)`, and
likewise for each method of `Stream`. `chunks` takes any form that Dask does, and is
`"auto"` by default. `offset` and `dtype` are as for `Stream`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex

import dask.array as da

from . import _lazy_distributions, _request
from ._arguments import Size
from ._lazy import Keywords, Options, checked, lazy
from ._lazy_distributions import *  # noqa: F403
from ._stream import Stream

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["bits", "integers", "random", "raw", "standard_exponential", "standard_normal"]
__all__ += _lazy_distributions.__all__


def random(stream: Stream, size: Size = None, **options: Unpack[Options]) -> da.Array:
    """`Stream.random`, lazily."""
    return lazy(stream, _request.RANDOM, size, **options)


def standard_normal(
    stream: Stream, size: Size = None, dtype: Any = None, **keywords: Unpack[Keywords]
) -> da.Array:
    """`Stream.standard_normal`, lazily."""
    return lazy(stream, _request.STANDARD_NORMAL, size, dtype=dtype, **keywords)


def standard_exponential(
    stream: Stream,
    size: Size = None,
    dtype: Any = None,
    method: str = "zig",
    **keywords: Unpack[Keywords],
) -> da.Array:
    """`Stream.standard_exponential`, lazily."""
    return lazy(stream, _request.standard_exponential(method), size, dtype=dtype, **keywords)


def integers(
    stream: Stream,
    low: SupportsIndex,
    high: SupportsIndex | None = None,
    size: Size = None,
    *,
    endpoint: bool = False,
    **options: Unpack[Options],
) -> da.Array:
    """`Stream.integers`, lazily."""
    return lazy(stream, _request.integers(low, high, endpoint), size, **options)


def raw(stream: Stream, size: Size = None, **options: Unpack[Options]) -> da.Array:
    """`Stream.raw`, lazily."""
    return lazy(stream, _request.raw(checked(stream)._generator), size, **options)


def bits(stream: Stream, size: Size = None, **options: Unpack[Options]) -> da.Array:
    """`Stream.bits`, lazily."""
    return lazy(stream, _request.BITS, size, **options)
