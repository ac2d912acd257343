"""The methods of streams and items that do not come from the table of distributions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _request
from ._arguments import Size
from ._distributions import Distributions
from ._options import Keywords, Options

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Methods(Distributions):
    """Each states a `Request`, and leaves the rest to its class's `_make`."""

    __slots__ = ()

    def random(
        self, size: Size = None, dtype: Any = None, out: Any = None, **keywords: Unpack[Keywords]
    ) -> Any:
        """Floats in [0, 1). With `pcg64` and `pcg64dxsm`, a stream's are NumPy's own.

        Items move on with each call. A stream gives the same values again, unless `offset` moves.
        Every method takes the arguments below.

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

        Raises:
            TypeError, ValueError: An argument is wrong. Nothing has been written.
            RuntimeError: A GPU is missing or has failed.

        Warns:
            RuntimeWarning: A stream's values repeat, or run into the next substream.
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

    def integers(
        self,
        low: SupportsIndex,
        high: SupportsIndex | None = None,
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
