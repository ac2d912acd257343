"""Making a Dask array of a stream's values."""

import math
from typing import Any, SupportsIndex, TypedDict

import dask.array as da
import numpy as np
from dask.array.core import normalize_chunks
from dask.base import tokenize

from ._arguments import Size, first_index, shape_of, whole
from ._blocks import Blocks
from ._options import refuse_unknown
from ._request import Request
from ._stream import Stream


class Keywords(TypedDict, total=False):
    """Those that NumPy does not have."""

    chunks: Any
    offset: SupportsIndex


class Options(Keywords, total=False):
    """Also the one that only some of NumPy's methods have."""

    dtype: Any


def checked(stream: object) -> Stream:
    """Returns `stream`, if it is one."""
    if not isinstance(stream, Stream):
        raise TypeError(f"the first argument must be a parlcg.Stream, not {type(stream).__name__}")
    return stream


def lazy(
    stream: Stream,
    request: Request,
    size: Size,
    *,
    chunks: Any = "auto",
    offset: SupportsIndex = 0,
    dtype: Any = None,
    **unknown: object,
) -> da.Array:
    """Returns the array that computes to what `request` gives."""
    refuse_unknown(request.method, unknown)
    shape, dtype = shape_of(size), request.choose(dtype)
    # Wrong arguments fail now, and not on a worker.
    values = request.values(checked(stream)._generator, dtype)
    count = whole("the number of values", math.prod(shape), 0, 2**64 - 1)
    first = first_index(offset, count)
    chunks = normalize_chunks(chunks, shape, dtype=np.dtype(dtype))
    stream._checker.check(request, dtype, values, first, count)
    token = tokenize(repr(stream), repr(request), dtype, first, chunks)
    array: da.Array = da.map_blocks(
        Blocks(stream, request, dtype, first, chunks),
        name=f"parlcg-{request.method}-{token}",
        chunks=chunks,
        dtype=dtype,
        meta=np.empty((0,) * len(shape), dtype),
    )
    return array
