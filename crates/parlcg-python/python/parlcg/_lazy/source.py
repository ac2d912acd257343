"""Making a Dask array of the values of items or of a stream."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any, Concatenate, ParamSpec

import dask.array as da
import numpy as np
from dask.array.core import normalize_chunks
from dask.base import tokenize

from .. import _arrays
from .._arguments import Shape, Size
from .._draw.population import Population
from .._draw.source import Options
from .._items import Items
from .._native import GpuArray, Method, directions, least_ratios
from .._stream import Indexed, Stream
from .blocks import Cutter, ItemCutter, StreamCutter

Parameters = ParamSpec("Parameters")
_WHOLE_ROWS = object()


def lazily(
    method: Callable[Concatenate[Any, Parameters], Any],
) -> Callable[Concatenate[Items | Stream, Parameters], da.Array]:
    """Returns the function that takes items or a stream, and then the arguments of a method."""

    def function(
        stream: Items | Stream, *given: Parameters.args, **named: Parameters.kwargs
    ) -> da.Array:
        if isinstance(stream, Items) and not hasattr(stream, method.__name__):
            raise TypeError(f"items have no {method.__name__}(): use bits()")
        if named.get("out") is not None:
            raise TypeError(f"{method.__name__}() got an unexpected keyword argument 'out'")
        array: da.Array = method(_Lazy(stream), *given, **named)
        return array

    function.__module__ = "parlcg.dask"
    function.__name__ = function.__qualname__ = method.__name__
    function.__doc__ = f"The method `{method.__name__}` of a stream or of items, lazily."
    return function  # type: ignore[return-value]  # `stream` may be named too.


class _Lazy(Indexed):
    """The methods of items or of a stream, with itself as their source."""

    def __init__(self, eager: Items | Stream) -> None:
        if not isinstance(eager, Items | Stream):
            raise TypeError(
                "the first argument must be a parlcg.Stream or a key's items, not "
                + type(eager).__name__
            )
        self._eager, self.shape = eager, eager._source.shape
        self._source = self  # type: ignore[assignment]
        self._whole_permutation = eager._whole_permutation  # type: ignore[method-assign]

    def draw(
        self,
        method: Method,
        arguments: tuple[Any, ...],
        size: Size,
        keywords: Mapping[str, Any],
        dtype: Any = None,
        out: Any = None,
        like: GpuArray | None = None,
        then: Callable[[Any], Any] | None = None,
    ) -> Any:
        """Returns the array that computes to what the call gives at once."""
        options = {"dtype": dtype, **keywords} | ({} if out is None else {"out": out})
        wanted = options.pop("chunks", "auto")
        for name in options.keys() - {"dtype", "offset"}:
            raise TypeError(f"{method.name}() got an unexpected keyword argument {name!r}")

        def build(shape: Shape, dtype: str, *steps: Any) -> Any:
            cuts = (*["auto"] * (len(shape) - 1), -1) if wanted is _WHOLE_ROWS else wanted
            chunks = normalize_chunks(cuts, shape, dtype=np.dtype(dtype))
            array = self._array(method, arguments, {**options, "dtype": dtype}, chunks, steps)
            return array if then is None else then(array)

        # Wrong arguments fail now, and not on a worker. Only an array's elements have to wait.
        blanks = tuple(map(_blank, arguments))
        return self._eager._source.describe(method, blanks, size, options, build)

    def _array(
        self,
        method: Method,
        arguments: tuple[Any, ...],
        options: dict[str, Any],
        chunks: Any,
        steps: tuple[Any, ...],
    ) -> da.Array:
        shape, own_axes = tuple(map(sum, chunks)), int(method.name == "categorical")
        kept = [it if _arrays.is_lazy(it) else _copy(it) for it in arguments]
        varies = [getattr(it, "ndim", 0) > own_axes for it in kept]
        fixed = [
            None if its else _arrays.computed(it) for it, its in zip(kept, varies, strict=True)
        ]
        cutter, lists = self._cutter((method, fixed, options, shape), *steps)
        arrays = [_in_blocks(it[(..., *[None] * (len(shape) - it.ndim))], chunks) for it in lists]
        arrays += [_in_blocks(it, chunks, own_axes) for it in itertools.compress(kept, varies)]
        # Where all of those broadcast, one that takes no memory gives the result its blocks.
        arrays += [da.zeros(shape, chunks=chunks, dtype=bool)] if arrays else []
        token = tokenize(cutter.origin(), method.__getnewargs__(), fixed, options, chunks, arrays)
        array: da.Array = da.map_blocks(
            cutter,
            *arrays,
            name=f"parlcg-{method.name}-{token}",
            chunks=chunks,
            dtype=options["dtype"],
            drop_axis=[0] if own_axes and any(varies) else [],
            meta=np.empty((0,) * len(shape), options["dtype"]),
        )
        return array

    def _cutter(
        self,
        call: tuple[Method, list[Any], dict[str, Any], Shape],
        before: Any,
        steps_of_a_row: int,
    ) -> tuple[Cutter, list[Any]]:
        """Also returns the lists, in the shape of the ids, whose blocks it needs."""
        if isinstance(eager := self._eager, Stream):
            return StreamCutter(*call, eager), []
        ids = eager._source.ids
        if not isinstance(ids, int | range | np.ndarray):
            raise TypeError("blocks are made on the host, so the ids must be there too")
        cutter = ItemCutter(
            *call,
            eager._key,
            len(self.shape),
            ids if isinstance(ids, range) else None,
            before if isinstance(before, int) else None,
            steps_of_a_row,
        )
        given = zip((cutter.ids, cutter.steps_taken), (ids, before), strict=True)
        return cutter, [np.array(it, np.uint64) for kept, it in given if kept is None]

    def _sample(
        self, population: Population, weights: _arrays.Array, size: Size, options: Options
    ) -> Any:
        """A sample needs its whole row of exponentials, so `chunks` applies only afterwards."""
        self._sample_chunks, options["chunks"] = options.get("chunks", "auto"), _WHOLE_ROWS
        return super()._sample(population, _copy(weights), size, options)

    def _least_ratios(
        self, exponentials: Any, weights: Any, k: int, result: tuple[Shape, str]
    ) -> Any:
        rows = np.reshape(
            weights, (*weights.shape[:-1][: exponentials.ndim - 1], weights.shape[-1])
        )
        spread = da.broadcast_to(da.from_array(rows, chunks=-1), exponentials.shape).rechunk(
            exponentials.chunks
        )
        found = da.map_blocks(
            least_ratios,
            exponentials,
            spread,
            k,
            chunks=(*exponentials.chunks[:-1], (k,)),
            meta=np.empty((0,) * spread.ndim, np.int64),
        )
        shape, dtype = result
        chunks = normalize_chunks(self._sample_chunks, shape, dtype=np.dtype(dtype))
        return found.reshape(shape).astype(dtype).rechunk(chunks)

    def _directions(self, words: Any, dtype: str, out: Any) -> Any:
        words = words.rechunk({words.ndim - 1: -1})
        chunks, meta = (
            (*words.chunks[:-1], (words.shape[-1] + 1,)),
            np.empty((0,) * words.ndim, dtype),
        )
        return da.map_blocks(directions, words, dtype, None, chunks=chunks, meta=meta)

    def _pick(
        self,
        population: Population,
        method: Method,
        arguments: tuple[Any, ...],
        size: Size,
        options: Options,
        like: Any = None,
        positions: Callable[[Any], Any] | None = None,
    ) -> Any:
        """An array to pick from has one dimension, and each worker holds all of it."""
        elements = population.elements
        if not (elements is None or isinstance(elements, range)):
            elements = np.array(elements, subok=True)
            if elements.ndim > 1:
                raise ValueError(
                    "the array has several dimensions: index it by the positions instead"
                )

        def pick(values: Any) -> Any:
            found = values if positions is None else positions(values)
            if isinstance(elements, np.ndarray):
                return found.map_blocks(
                    elements.take, meta=np.empty_like(elements, shape=(0,) * found.ndim)
                )
            return found if elements is None else population.at(found)

        return self.draw(method, arguments, size, options, then=pick)


def _blank(argument: Any) -> Any:
    """Returns an array with the shape and dtype of a lazy one, and no memory."""
    if not _arrays.is_lazy(argument) or argument.ndim == 0:
        return argument
    return np.broadcast_to(np.zeros((), argument.dtype), argument.shape)


def _copy(argument: Any) -> Any:
    """The caller may change an array before the result is computed."""
    if isinstance(argument, int | float):
        return argument
    if isinstance(argument, list | tuple):
        # NumPy makes floats of integers that neither int64 nor uint64 holds all of.
        listed = np.array(argument, object)
        is_whole = all(isinstance(it, int | np.integer) for it in listed.flat)
        return (
            listed if is_whole and np.asarray(argument).dtype.kind in "fO" else np.array(argument)
        )
    array = (
        argument if isinstance(argument, GpuArray) else _arrays.adapter_of(argument).read(argument)
    )
    if isinstance(array, GpuArray):
        raise TypeError("blocks are made on the host, so their parameters must be there too")
    return array.copy()


def _in_blocks(parameter: Any, chunks: Any, own_axes: int = 0) -> Any:
    """Returns it with all the axes of the result, cut in the same way unless they broadcast.

    An axis of its own, that of the categories, goes to the front and stays whole.
    """
    array = parameter if _arrays.is_lazy(parameter) else da.from_array(parameter, chunks=-1)
    array = array[(None,) * (len(chunks) + own_axes - array.ndim)]
    array = da.moveaxis(array, -1, 0) if own_axes else array
    cuts = zip(array.shape, (*[-1] * own_axes, *chunks), strict=True)
    return array.rechunk(tuple(1 if n == 1 else it for n, it in cuts))
