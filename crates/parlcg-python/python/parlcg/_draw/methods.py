"""The methods of streams and items that do not come from the table of distributions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import _arrays
from .._arguments import Shape, Size, shape_of, whole
from .._native import Method, directions
from . import distributions
from .choices import HALF_OPEN, STANDARD_EXPONENTIAL, Choices
from .derived import HALVES, Derived, asks_for
from .source import FLOATS, INTEGERS, Keywords, Numbers, Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

RANDOM = Method("random", "uniform", FLOATS, ())
BITS = Method("bits", "uniform", ("uint64", "uint32", "int64", "int32"), ())
DIRECTION = Method("direction", "uniform", ("int64",), ())
STANDARD_NORMAL = Method("standard_normal", "normal", FLOATS, ("loc", "scale"))
STANDARD_GAMMA = Method("standard_gamma", "gamma", FLOATS, ("shape", "scale"))
STANDARD_CAUCHY = Method("standard_cauchy", "t", FLOATS, ("df",))
CLOSED = Method("integers", "uniform", INTEGERS, ("low", "high"), endpoint=True)
BERNOULLI = Method("bernoulli", "bernoulli", INTEGERS, ("p",))

TABLE_METHODS = {
    it.distribution: it.name for it in vars(distributions).values() if isinstance(it, Method)
}
"""For a distribution's name, the method that takes all its parameters. C++ calls it the same."""


class Methods(Choices):
    """All the methods but `raw`."""

    __slots__ = ()

    def _unstated_axes(self) -> Shape:
        """Returns the axes that a result has before those of `size`."""
        return ()

    def random(
        self, size: Size = None, dtype: Any = None, out: Any = None, **keywords: Unpack[Keywords]
    ) -> Any:
        """Floats in [0, 1). With `pcg64` and `pcg64dxsm`, a stream's are NumPy's own.

        Items move on with each call. A stream gives the same values again, unless `offset` moves.
        Every method takes the arguments below. A parameter may be an array, which broadcasts to the
        result. If one is on a GPU, the result is made there.

        Args:
            size: The shape of the result; by default that of `out`, or a single number. For
                `Key.items` it is the full shape, which begins with that of the ids and is by
                default just that. For `Stream.take` it is the shape of one id's row.
            dtype: `float64`, `float32`, `float16` or `bfloat16`; by default that of `out`, or
                `float64`.
            out: An array of NumPy, PyTorch, CuPy or DLPack, to fill and return. On a
                GPU, the work is queued on the current stream of the array's device.
            **keywords: Those below.

        Keyword Args:
            offset: Not for items. The index of the first value, up to 2**128 - 1. It counts values
                of this method and dtype alone, so it cannot go on from where another ended.
            devices: What fills host memory, such as `2`, `"all"` or `"cuda:0,cpu"`; by default
                the CPU. It changes no value.
            threads: The most CPU threads to use; by default one for each core.
            failover: Whether the other devices, or the CPU, finish the work of a GPU that fails.
                By default they do for `"all"`.

        Raises:
            TypeError, ValueError: An argument is wrong. Nothing has been written.
            RuntimeError: A GPU is missing or has failed.

        Warns:
            RuntimeWarning: A stream's values repeat or run into the next substream, or a GPU has
                failed and others have done its work.
        """
        return self._source.draw(RANDOM, (), size, keywords, dtype, out)

    def standard_normal(
        self, size: Size = None, dtype: Any = None, out: Any = None, **keywords: Unpack[Keywords]
    ) -> Any:
        """The values of `normal(0, 1)`. For the arguments, see `random`."""
        return self._source.draw(STANDARD_NORMAL, (0.0, 1.0), size, keywords, dtype, out)

    def standard_exponential(
        self,
        size: Size = None,
        dtype: Any = None,
        method: str = "zig",
        out: Any = None,
        **keywords: Unpack[Keywords],
    ) -> Any:
        """The values of `exponential(1)`, whether `method` is NumPy's `"zig"` or its `"inv"`.

        For the other arguments, see `random`.
        """
        if method not in ("zig", "inv"):
            raise ValueError(f"method must be 'zig' or 'inv', not {method!r}")
        return self._source.draw(STANDARD_EXPONENTIAL, (1.0,), size, keywords, dtype, out)

    def standard_gamma(
        self,
        shape: Numbers,
        size: Size = None,
        dtype: Any = None,
        out: Any = None,
        **keywords: Unpack[Keywords],
    ) -> Any:
        """The values of `gamma(shape, 1)`. For the other arguments, see `random`."""
        return self._source.draw(STANDARD_GAMMA, (shape, 1.0), size, keywords, dtype, out)

    def standard_cauchy(self, size: Size = None, **options: Unpack[Options]) -> Any:
        """The values of `standard_t(1)`. For the arguments, see `random`."""
        return self._source.draw(STANDARD_CAUCHY, (1.0,), size, options)

    def integers(
        self,
        low: Numbers,
        high: Numbers | None = None,
        size: Size = None,
        dtype: Any = None,
        endpoint: bool = False,
        *,
        out: Any = None,
        **keywords: Unpack[Keywords],
    ) -> Any:
        """Integers in [low, high), or [0, low) without `high`. `endpoint` includes the upper end.

        They differ from NumPy's, which rejects some draws. `dtype` is `int64` by default, or
        `int32`, `uint64` or `uint32`. For the other arguments, see `random`.
        """
        ends = (0, low) if high is None else (low, high)
        return self._source.draw(
            CLOSED if endpoint else HALF_OPEN, ends, size, keywords, dtype, out
        )

    def bits(self, size: Size = None, **options: Unpack[Options]) -> Any:
        """Integers that span their whole dtype, however few bits the generator's output has.

        `dtype` is `uint64` by default, or `uint32`, `int64` or `int32`. For the other arguments,
        see `random`.
        """
        return self._source.draw(BITS, (), size, options)

    def direction(self, dimensions: int, size: Size = None, **options: Unpack[Options]) -> Any:
        """Unit vectors that are uniform on the circle or the sphere, for 2 or 3 `dimensions`.

        The result has one more axis than `size`, for their components. Each takes
        `dimensions - 1` values of `bits`. For the other arguments, see `random`.
        """
        each = whole("dimensions", dimensions, 2, 3) - 1
        vectors, unstated = (
            Derived.of("direction", (*FLOATS, *HALVES), options),
            self._unstated_axes(),
        )
        given = None if size is None else (*shape_of(size), dimensions)
        whole_size = vectors.size(given, unstated)
        if whole_size is None:
            whole_size = (*self._source.shape[len(unstated) :], dimensions)
        *shape, last = shape_of(whole_size) or (0,)
        ids = self._source.shape
        if last != dimensions or (*unstated, *shape)[: len(ids)] != ids:
            raise ValueError(
                f"the result has shape {(*unstated, *shape, last)}, which must begin with the ids' "
                f"shape {ids} and end with {dimensions}"
            )
        if "offset" in options:
            options["offset"] = each * whole("offset", options["offset"])

        def then(words: Any) -> Any:
            if vectors.is_direct:
                return self._directions(words, vectors.dtype, vectors.out)
            return vectors.deliver(self._directions(words, vectors.drawn_dtype, None))

        return self._source.draw(
            DIRECTION, (), (*shape, each), options, None, None, vectors.like, then
        )

    def _directions(self, words: Any, dtype: str, out: Any) -> Any:
        return directions(words, dtype, out)

    def bernoulli(self, p: Numbers, size: Size = None, **options: Unpack[Options]) -> Any:
        """Integers that are 1 with probability `p`, and otherwise 0. `dtype=bool` gives a mask.

        For the other arguments, see `random`.
        """
        if not (options and asks_for("bool", options)):
            return self._source.draw(BERNOULLI, (p,), size, options)
        mask = Derived.of("bernoulli", ("bool",), options)

        def then(values: Any) -> Any:
            with _arrays.adapter_of(values).selected(values):
                return mask.deliver(values != 0)

        return self._source.draw(
            BERNOULLI,
            (p,),
            mask.size(size, self._unstated_axes()),
            options,
            "int32",
            None,
            mask.like,
            then,
        )
