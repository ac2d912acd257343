"""The warnings that `lcg-gen` gives, at the cost of a look-up where there are none."""

import functools
from collections.abc import Hashable

from . import _native
from ._arguments import LARGEST
from ._request import RANDOM, RUST_NAMES, Request
from ._warn import warn

_LARGEST_WORD = 2**64 - 1


@functools.lru_cache(maxsize=1024)
def _known_limits(
    cycle: Hashable, substream_length: int | None
) -> dict[tuple[str, str], tuple[int, int, int]]:
    """Returns the place for `Values.limits` of each method and dtype, which streams share."""
    return {}


class Checker:
    """Warns of the runs of one stream.

    Streams with an equal `cycle` have the same period and the same correlations.
    """

    __slots__ = ("_cycle", "_index", "_limits", "_said", "_substream", "quiet")

    def __init__(self, cycle: Hashable, substream: tuple[int, int] | None = None) -> None:
        self._cycle, self._substream = cycle, substream
        self._index, length = substream or (0, None)
        self._limits = _known_limits(cycle, length)
        self._said: list[str] = []
        self.quiet: dict[tuple[str, str], tuple[str, tuple[int, int]]] = {}
        """For a method and a `dtype` that have been used: the library's name for that, and a count
        and an end up to which there is no warning."""

    def enter_substream(self, start: _native.Generator, index: int, length: int) -> "Checker":
        """Returns a substream's checker, and warns now of what would be wrong with any run."""
        checker = Checker(self._cycle, (index, length))
        values = RANDOM.values(start, "float64")
        checker._said = checker.check(RANDOM, "float64", values, 0, 0)
        return checker

    def check(
        self, request: Request, dtype: str, values: _native.Values, first: int, span: int
    ) -> list[str]:
        """Warns of a run among the `span` values from index `first` on. Returns the messages."""
        kind = request.method, dtype
        if (limits := self._limits.get(kind)) is None:
            limits = self._limits[kind] = values.limits(self._substream)
        count, end, substreams = limits
        if self._index < substreams:
            known = RUST_NAMES[dtype], (min(count, _LARGEST_WORD), min(end, _LARGEST_WORD))
            self.quiet[kind] = known
            if span <= count and first + span <= end:
                return []
        messages = values.warnings(self._substream, first, min(span, LARGEST))
        for message in messages:
            if message not in self._said:
                warn(message)
        return messages
