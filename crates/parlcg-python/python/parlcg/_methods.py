"""The methods of streams and items that do not come from the table of distributions."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _gpu, _request
from ._arguments import Shape, Size
from ._distributions import Distributions
from ._options import Keywords, Options
from ._parameters import Numbers
from ._population import Population

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Methods(Distributions):
    """Each states a `Request`, and leaves the rest to its class's `_make`."""

    __slots__ = ()

    @abstractmethod
    def _result_shape(self, size: Size) -> Shape:
        """Returns the shape that `size` stands for."""

    @abstractmethod
    def _whole_permutation(self, n: int, offset: SupportsIndex) -> Size:
        """Returns the `size` of a permutation that was given none."""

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
            dtype: `float64` or `float32`; by default that of `out`, or `float64`.
            out: A contiguous array of NumPy, PyTorch or CuPy, to fill and return. On a GPU, the
                work is queued on the current stream of the array's device.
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
        return self._make(_request.RANDOM, size, dtype=dtype, out=out, **keywords)

    def standard_normal(
        self, size: Size = None, dtype: Any = None, out: Any = None, **keywords: Unpack[Keywords]
    ) -> Any:
        """The values of `normal(0, 1)`. For the arguments, see `random`."""
        return self._make(_request.STANDARD_NORMAL, size, dtype=dtype, out=out, **keywords)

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
        request = _request.standard_exponential(method)
        return self._make(request, size, dtype=dtype, out=out, **keywords)

    def standard_gamma(
        self,
        shape: Numbers,
        size: Size = None,
        dtype: Any = None,
        out: Any = None,
        **keywords: Unpack[Keywords],
    ) -> Any:
        """The values of `gamma(shape, 1)`. For the other arguments, see `random`."""
        return self._make(_request.standard_gamma(shape), size, dtype=dtype, out=out, **keywords)

    def standard_cauchy(self, size: Size = None, **options: Unpack[Options]) -> Any:
        """The values of `standard_t(1)`. For the arguments, see `random`."""
        return self._make(_request.STANDARD_CAUCHY, size, **options)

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
        request = _request.integers(low, high, endpoint)
        return self._make(request, size, dtype=dtype, out=out, **keywords)

    def bits(self, size: Size = None, **options: Unpack[Options]) -> Any:
        """Integers that span their whole dtype, however few bits the generator's output has.

        `dtype` is `uint64` by default, or `uint32`, `int64` or `int32`. For the other arguments,
        see `random`.
        """
        return self._make(_request.BITS, size, **options)

    def categorical(self, weights: Numbers, size: Size = None, **options: Unpack[Options]) -> Any:
        """Positions in `weights`, each chosen in proportion to its weight.

        The weights need not add up to 1, and do not broadcast. For the rest, see `random`.
        """
        request = _request.categorical("weights", weights)
        return self._pick(Population(0, None, 0), request, size, weights, options)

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

        Without replacement they are the first of `permutation(a)`, and so are shuffled whatever
        `shuffle` says. That takes no weights and no offset. For the rest, see `random`.
        """
        population = Population.of("a", a, axis, options)
        return self._pick(population, population.choice(replace, p, options), size, p, options)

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
        request = _request.permutation("permutation", population.n)
        return self._pick(population, request, size, None, options)

    def _pick(
        self,
        population: Population,
        request: _request.Request,
        size: Size,
        weights: Any,
        options: Options,
    ) -> Any:
        """Draws positions, on the GPU of the elements or weights if one has them."""
        if population.axis != 0 and self._result_shape(None):
            raise ValueError(
                "with ids, whose axes come first, axis must be 0: move it to the front"
            )
        for like in (population.elements, weights):
            if options.get("out") is None and _gpu.ordinal(like) is not None:
                dtype = request.choose(options.get("dtype"))
                options["out"] = _gpu.empty(self._result_shape(size), dtype, like)
        return population.at(self._make(request, size, **options))
