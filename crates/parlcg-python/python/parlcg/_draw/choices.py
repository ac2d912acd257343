"""The methods that pick elements: choices, samples and permutations."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from .. import _arrays
from .._arguments import Shape, Size, shape_of, whole
from .._native import GpuArray, Method, least_ratios
from .derived import Derived
from .distributions import Distributions
from .population import Population
from .source import FLOATS, INTEGERS, Numbers, Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

HALF_OPEN = Method("integers", "uniform", INTEGERS, ("low", "high"))
STANDARD_EXPONENTIAL = Method("standard_exponential", "exponential-scale", FLOATS, ("scale",))
CATEGORICAL = Method("categorical", "categorical", INTEGERS, ("weights",))
PERMUTATION = Method("permutation", "permutation", INTEGERS, ("n",))


class Choices(Distributions):
    """Those methods, and the ones from the table of distributions."""

    __slots__ = ()

    def _whole_permutation(self, n: int, offset: SupportsIndex) -> Size:
        """Returns the `size` of a permutation that was given none."""
        return max(0, n - whole("offset", offset))

    def categorical(self, weights: Numbers, size: Size = None, **options: Unpack[Options]) -> Any:
        """Positions in `weights`, each chosen in proportion to its weight.

        The weights need not add up to 1. If they have several axes, the categories are the last,
        and the others broadcast to the result. For the rest, see `random`.
        """
        checked = _arrays.weights("weights", weights)
        return self._pick(Population(0), CATEGORICAL, (checked,), size, options)

    def choice(
        self,
        a: Any,
        size: Size = None,
        replace: bool = True,
        p: Numbers | None = None,
        axis: int = 0,
        shuffle: bool = True,
        **options: Unpack[Options],
    ) -> Any:
        """Elements of the array `a`, or numbers below `a`, with the weights `p` if there are any.

        With replacement, `p` is as for `categorical`. Without, each row of `p` gives a sample, so
        its other axes are the first of the result. The elements then come in the order of their
        choice, whatever `shuffle` says, and there is no offset. For the rest, see `random`.
        """
        population = Population.of("a", a, axis, options)
        if (n := population.n) == 0:
            shape = shape_of(size) or getattr(options.get("out"), "shape", ())
            if 0 not in (*self._source.shape, *shape):
                raise ValueError("there is nothing to choose from")
        if not replace and options.get("offset"):
            raise ValueError("a sample without replacement takes no offset: use permutation()")
        if p is None:
            if not (replace or self._source.shape or size is None):
                _refuse_too_many(math.prod(shape_of(size)), n)
            method, arguments = (HALF_OPEN, (0, n)) if replace else (PERMUTATION, (n,))
            return self._pick(population, method, arguments, size, options)
        weights = _arrays.weights("p", p)
        if weights.shape[-1] != n:
            raise ValueError(f"p has {weights.shape[-1]} weights, but there are {n} to choose from")
        if replace:
            return self._pick(population, CATEGORICAL, (weights,), size, options)
        return self._sample(population, weights, size, options)

    def permutation(
        self, x: Any, axis: int = 0, *, size: Size = None, **options: Unpack[Options]
    ) -> Any:
        """The array `x` in a random order along `axis`, or the numbers below `x`.

        A stream has one permutation, of which `size` and `offset` take any part. Items each get a
        new one in every call, or with `size` its first elements. For the rest, see `random`.
        """
        population = Population.of("x", x, axis, options)
        if size is None and options.get("out") is None:
            size = self._whole_permutation(population.n, options.get("offset", 0))
        return self._pick(population, PERMUTATION, (population.n,), size, options)

    def _sample(
        self, population: Population, weights: _arrays.Array, size: Size, options: Options
    ) -> Any:
        """Each row is the elements whose standard exponential over their weight is least."""
        sample, ids = Derived.of("choice", INTEGERS, options), self._source.shape
        size, shape = sample.size(size), weights.shape[:-1]
        axes = axes_of_samples(ids, shape)
        shape = shape_of(size) if size is not None else max(ids, shape, key=len)
        rows, n = shape[:axes], population.n
        if len(shape) < axes or shape[: len(ids)] != ids:
            raise ValueError(
                f"the result has shape {shape}, which must begin with that of the ids, {ids}, and "
                f"have a sample for each row of p, whose shape is {weights.shape}"
            )
        _refuse_too_many(k := math.prod(shape[axes:]), n)

        def positions(exponentials: Any) -> Any:
            found = self._least_ratios(exponentials, weights, k, (shape, sample.dtype))
            return found.item() if size is None and _is_number(found) else sample.deliver(found)

        like = sample.like or weights
        return self._pick(
            population, STANDARD_EXPONENTIAL, (1.0,), (*rows, n), options, like, positions
        )

    def _least_ratios(
        self, exponentials: Any, weights: _arrays.Array, k: int, result: tuple[Shape, str]
    ) -> Any:
        """They are found on the host, and go where the exponentials are."""
        adapter, (shape, dtype) = _arrays.adapter_of(exponentials), result
        found = least_ratios(adapter.to_host(exponentials), weights, k)
        return adapter.to_device_of(found.astype(dtype, copy=False).reshape(shape), exponentials)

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
        """Picks the elements at some values, or at their `positions`.

        Those are drawn on the GPU of the elements, or else of `like` or the weights.
        """
        elements, like = population.elements, arguments[0] if like is None else like
        if population.axis != 0 and self._source.shape:
            raise ValueError(
                "with ids, whose axes come first, axis must be 0: move it to the front"
            )
        if (adapter := _arrays.adapter_of(elements)).is_on_gpu(elements):
            like = adapter.read(elements)
        is_like = isinstance(like, GpuArray) and like.library.is_on_gpu(like.owner)
        then = positions
        if elements is not None:
            then = population.at if positions is None else lambda it: population.at(positions(it))
        return self._source.draw(
            method, arguments, size, options, None, None, like if is_like else None, then
        )


def axes_of_samples(ids: Shape, rows_of_weights: Shape) -> int:
    """Returns how many first axes of a result count its samples. The others lie within a sample."""
    return max([len(ids), *(at + 1 for at, length in enumerate(rows_of_weights) if length != 1)])


def _refuse_too_many(k: int, n: int) -> None:
    if k > n:
        raise ValueError(f"a sample of {k} needs as many to choose from, not {n}")


def _is_number(found: Any) -> bool:
    return isinstance(found, np.ndarray) and found.ndim == 0
