"""The methods of items whose draws are tensors."""

import operator
from typing import Any

import torch
from torch import Tensor

from .._arguments import Size
from .._draw import Methods
from ._source import Source, Step, is_whole, listed_ids, shape_of


class Items(Methods):
    """What `Key.items` returns. Its methods are those of `parlcg.Items`, and give tensors.

    Their dtype is by default PyTorch's. A parameter may be a tensor, and `out` a DTensor.
    """

    __module__ = "parlcg.torch"
    _source: Source

    def __init__(self, key: Tensor, ids: Any, steps_taken: int, step: Step) -> None:
        self._source = Source(key, ids, steps_taken, step)

    @property
    def ids(self) -> Tensor:
        """A copy of the ids. It holds `uint64`, unless they were given as a tensor."""
        ids = self._source.given_ids
        return ids.clone() if isinstance(ids, Tensor) else listed_ids(ids, self._source.key.device)

    @property
    def steps_taken(self) -> int:
        """The steps that each item has taken. `Key.items` resumes from them."""
        return self._source.steps_taken

    def __len__(self) -> int:
        if not self._source.shape:
            raise TypeError("a single item has no len()")
        return self._source.shape[0]

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        from ._key import Child

        if isinstance(ids := self._source.given_ids, Tensor) and ids.dtype is torch.uint64:
            ids = ids.cpu().numpy()  # PyTorch cannot unpickle that type.
        resume = operator.methodcaller("items", ids, steps_taken=self.steps_taken)
        return resume, (Child(self._source.key),)

    def bernoulli(self, p: Any, size: Size = None, **options: Any) -> Any:
        """Integers that are 1 with probability `p`, and otherwise 0. `torch.bool` gives a mask."""
        return self._source.call("bernoulli", [p], size, torch.int64, **options)

    def direction(self, dimensions: int, size: Size = None, **options: Any) -> Any:
        """Unit vectors that are uniform on the circle or the sphere, along one more axis."""
        if dimensions not in (2, 3):
            raise ValueError(f"dimensions must be 2 or 3, not {dimensions!r}")
        if size is not None or options.get("out") is None:
            size = (*(self._source.shape if size is None else shape_of(size)), dimensions)
        return self._source.call("direction", [dimensions], size, None, **options)

    def categorical(self, weights: Any, size: Size = None, **options: Any) -> Any:
        """Positions along the last axis of `weights`, each chosen in proportion to its weight."""
        return self._source.call(
            "categorical", [self._weights(weights)], size, torch.int64, **options
        )

    def choice(
        self,
        a: Any,
        size: Size = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
        **options: Any,
    ) -> Any:
        """Elements of the tensor `a`, or numbers below `a`, with any weights `p`."""
        n = _population(a, axis, options)
        if p is None:
            method, parameters = ("integers", [0, n]) if replace else ("permutation", [n])
        elif (p := self._weights(p)).shape[-1] != n:
            raise ValueError(f"p has {p.shape[-1]} weights, but there are {n} to choose from")
        else:
            method, parameters = "categorical" if replace else "sample", [p]
        positions = self._source.call(method, parameters, size, torch.int64, **options)
        return positions if is_whole(a) else a[positions]

    def permutation(self, x: Any, axis: int = 0, *, size: Size = None, **options: Any) -> Any:
        """For each item, the tensor `x` in a random order, or the numbers below `x`."""
        n = _population(x, axis, options)
        if size is None and options.get("out") is None:
            size = (*self._source.shape, n)
        positions = self._source.call("permutation", [n], size, torch.int64, **options)
        return positions if is_whole(x) else x[positions]

    def _weights(self, given: Any) -> Tensor:
        if not (weights := self._source.tensor(given)).ndim:
            raise ValueError("the weights are one number, but must have one for each category")
        return weights


def _population(given: Any, axis: int, options: dict[str, Any]) -> Any:
    if is_whole(given):
        if axis != 0:
            raise ValueError(f"axis is {axis}, but {given} is a number: did you mean size=?")
        return given
    if not isinstance(given, Tensor) or axis != 0 or options:
        raise TypeError("choose from a number, or with no options from a tensor's first axis")
    return len(given)
