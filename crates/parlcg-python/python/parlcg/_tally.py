"""Totals in many cells, which do not depend on the order of their terms."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _native
from ._arguments import Shape, Size, shape_of
from ._lock import Lock

_MOST_AXES = 8
_CELL_BYTES = 32


class Tally:
    """Totals in many cells, such as a flux on a mesh, with the same bits for any order of terms.

    >>> flux = Tally((2, 2), bound=1e20)
    >>> flux.add(([0, 0, 0], 1), [1e20, 0.1, -1e20])
    >>> flux.values
    array([[0. , 0.1],
           [0. , 0. ]])

    Tallies of one shape and bound add with `+`, `+=` and `sum`, wherever they lie, and pickle.
    Threads that share one take turns.

    Args:
        shape: That of the cells, with up to 8 axes. Each cell takes 32 bytes.
        bound: The greatest magnitude of a term. One from 2**-137 of that up is added exactly, so be
            generous.
        like: An array. If it is CuPy's or PyTorch's on a GPU, the tally lies there too.
    """

    __slots__ = ("_bound", "_is_shared", "_lock", "_memory", "_shape")
    __module__ = "parlcg"
    # Otherwise `array + tally` would be an array of tallies.
    __array_ufunc__ = None

    def __init__(self, shape: Size, bound: float, *, like: Any = None) -> None:
        self._shape, self._bound, self._lock = shape_of(shape), float(bound), Lock()
        self._is_shared = False
        if len(self._shape) > _MOST_AXES:
            raise ValueError(f"a tally has at most {_MOST_AXES} axes, not {len(self._shape)}")
        self._memory = _zeros(_native.tally_len(self._cells, self._bound), like)
        with _arrays.adapter_of(like).selected(self._memory):
            self._memory[0] = int(np.float64(self._bound).view(np.int64))

    @property
    def shape(self) -> Shape:
        """That of the cells."""
        return self._shape

    @property
    def bound(self) -> float:
        """The greatest magnitude of a term."""
        return self._bound

    def add(self, positions: Any, terms: Any) -> None:
        """Adds each term to the cell at its position.

        Args:
            positions: Flat positions in C order, or a tuple with those along each axis. They are
                integers from 0, and broadcast with the terms.
            terms: A number or an array.

        Raises:
            IndexError, ValueError: A position or a term is out of range. On the host, nothing has
                then been added. A GPU is not waited for, so there `values` raises instead.
        """
        shape = self._shape
        if not isinstance(positions, tuple):
            shape, positions = (self._cells,), (positions,)
        elif len(positions) != len(shape):
            raise IndexError(f"the tally has {len(shape)} axes, but the tuple has {len(positions)}")
        with self._lock.held():
            _native.add_terms(self._memory, shape, positions, terms, self._is_shared)

    @property
    def values(self) -> Any:
        """A new array of the `float64` nearest to each cell's total, where the tally lies.

        Raises:
            IndexError, ValueError: A position or a term was out of range, or the bound is so large
                that rounding could show in the greatest cell.
        """
        with self._lock.held():
            values = _native.tally_values(self._memory, self._shape)
        return _beside(values, self._memory)

    def to_words(self) -> NDArray[np.int64]:
        """Returns the whole tally as integers on the host, which are the same in every language.

        Save them, or add those of several tallies, as MPI's `Allreduce` does, and pass the result
        to `from_words`.
        """
        with self._lock.held():
            return _native.tally_words(_arrays.on_host("the tally", self._memory), self._cells)

    @classmethod
    def from_words(cls, words: Any, shape: Size = None, *, like: Any = None) -> "Tally":
        """Returns the tally of `to_words`, which is flat unless it is given a `shape`."""
        listed = _arrays.on_host("words", words)
        if listed.dtype.kind not in "iu" or listed.itemsize != 8:
            raise TypeError(f"words must be 64-bit integers, not {listed.dtype}")
        listed = np.require(listed, np.int64, ["C", "A"]).reshape(-1)
        cells, bound = _native.header_of_words(listed)
        if shape is not None and math.prod(shape_of(shape)) != cells:
            raise ValueError(f"the words are those of {cells} cells, and not of the shape {shape}")
        tally = cls(cells if shape is None else shape, bound)
        _native.load_words(listed, tally._memory)
        tally._memory = _beside(tally._memory, like)
        return tally

    def kernel_argument(self) -> NDArray[np.void]:
        """The tally as a CuPy `RawKernel` takes it, for a parameter of `parlcg::tally_view`."""
        memory = _arrays.output(self._memory)
        if not isinstance(memory, _native.GpuArray):
            raise ValueError("the tally is on the host: make it with like= an array on the GPU")
        return np.array([memory.address, self._cells], np.uint64).view("V16")

    def __iadd__(self, other: "Tally") -> "Tally":
        if not isinstance(other, Tally):
            return NotImplemented
        if (self._shape, self._bound) != (other._shape, other._bound):
            raise ValueError(f"only tallies of one shape and bound add, not {self} and {other}")
        first, second = sorted((self, other), key=id)
        with first._lock.held(), second._lock.held():
            _native.merge_tallies(self._memory, _beside(other._memory, self._memory))
        return self

    def __add__(self, other: "Tally") -> "Tally":
        return self.__copy__().__iadd__(other)

    def __radd__(self, other: Any) -> "Tally":
        return self.__copy__() if type(other) is int and other == 0 else NotImplemented

    def __copy__(self, _memo: object = None) -> "Tally":
        return Tally(self._shape, self._bound, like=self._memory).__iadd__(self)

    __deepcopy__ = __copy__

    def __reduce__(self) -> tuple[Any, ...]:
        return Tally.from_words, (self.to_words(), self._shape)

    def __repr__(self) -> str:
        return f"Tally({self._shape}, bound={self._bound!r})"

    @property
    def _numba_type_(self) -> Any:
        from ._numba import tally_type

        return tally_type(len(self._shape))

    def _shared_memory(self) -> Any:
        """Returns the memory, for compiled code that adds to it without the lock."""
        if not isinstance(self._memory, np.ndarray):
            raise TypeError("the tally is on a GPU, but the function is compiled for the CPU")
        with self._lock.held():
            self._is_shared = True
        return self._memory

    @property
    def _cells(self) -> int:
        return math.prod(self._shape)


def _zeros(count: int, like: Any) -> Any:
    adapter = _arrays.adapter_of(like)
    if adapter.xp is not np:
        with adapter.selected(like):
            return adapter.zeros(count, like)
    if isinstance(adapter.read(like) if hasattr(like, "__dlpack__") else like, _native.GpuArray):
        raise TypeError(f"a tally on a GPU is like an array of CuPy or PyTorch, not {adapter.name}")
    # No cell is to lie in two lines of the cache.
    padded = np.zeros(count + _CELL_BYTES // 8, np.int64)
    return padded[-padded.ctypes.data % _CELL_BYTES // 8 :][:count]


def _beside(array: Any, like: Any) -> Any:
    """Returns `array`, or a copy in the library of `like` and on its device."""
    own, other = _arrays.adapter_of(array), _arrays.adapter_of(like)
    if own is other and getattr(array, "device", None) == getattr(like, "device", None):
        return array
    return other.to_device_of(own.to_host(array), like)
