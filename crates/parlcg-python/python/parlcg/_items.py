"""A running generator for each of many items."""

import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex

from . import _native
from ._arguments import Size
from ._draw import Methods
from ._draw.subset import Subset


class Items(Methods):
    """What `Key.items` returns: a running generator for each id.

    Its methods are called as NumPy's are. Each gives every item a row of its next draws, and moves
    them all on. A call that fails, or is interrupted, moves nothing on.

    To draw for only some, index it as you would the ids: `cells[is_ill].random()`.
    """

    __module__ = "parlcg"
    __slots__ = ("_key",)
    _key: Any
    _source: _native.Source | Subset

    @property
    def ids(self) -> Any:
        """A copy of the ids, as an array on their device. It holds `uint64`, except in PyTorch."""
        if isinstance(source := self._source, Subset):
            return source.listed_ids()
        return (
            source.ids
            if source.has_foreign_ids
            else Subset.of_all(self._key._key, source).listed_ids()
        )

    @property
    def steps_taken(self) -> Any:
        """The steps that each item has taken. `Key.items` resumes from them.

        It is one number until a subset has drawn, and then an array in the shape of the ids.
        """
        return self._source.steps_taken

    def __getitem__(self, index: Any) -> "Items":
        """The items at a mask, a slice or an array of positions, which may not repeat.

        It is a view: its draws move just those items on, here too.
        """
        if not isinstance(source := self._source, Subset):
            source = self._source = Subset.taking_over(self._key._key, source)
        subset = object.__new__(Items)
        subset._key, subset._source = self._key, source[index]
        return subset

    def __len__(self) -> int:
        if not self._source.shape:
            raise TypeError("a single item has no len()")
        return self._source.shape[0]

    def __iter__(self) -> Iterator["Items"]:
        return map(self.__getitem__, range(len(self)))

    # Otherwise `id in items` would compare the id with each subset, and always be false.
    __contains__ = None

    def __bool__(self) -> bool:
        # As for any generator. `rng or default` must not drop that of an empty rank.
        return True

    def __repr__(self) -> str:
        return f"{self._key!r}.items({self._source.ids!r}, steps_taken={self.steps_taken!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        resume = operator.methodcaller("items", self._source.ids, steps_taken=self.steps_taken)
        return resume, (self._key,)

    def _whole_permutation(self, n: int, offset: SupportsIndex) -> Size:
        return (*self._source.shape, n)
