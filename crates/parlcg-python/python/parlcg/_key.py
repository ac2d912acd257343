"""Keys, which give each purpose, time step and particle its own values."""

import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import LARGEST, LARGEST_ID, whole
from ._draw.subset import Subset
from ._items import Items

Path = tuple[str | int, ...]

_new = object.__new__
_POOL_SIZE = 4
_ESCAPE = 2**32 - 1
"""The word of a spawn key that starts every part of a path but a small number."""


class Key:
    """A name for one purpose of random values. It has children, to any depth, and items.

    Give every purpose and time step its own `child`, and every particle its own id. Its values
    then depend on nothing else: not on the other particles, their order or number, or the hardware.

    >>> now = Key(42).child("thermostat", 25)
    >>> kicks = now.items([907, 4]).normal(size=(2, 3))
    >>> bool((kicks[1] == now.items(4).normal(size=3)).all())
    True

    A key never changes, so asking it twice for an item gives the same values.

    Args:
        seed: An integer from 0 to 2**128 - 1, or NumPy's `SeedSequence` of one, whose `spawn_key`
            becomes the path.
    """

    # Pickles then name only what is public, so that later releases can read them.
    __module__ = "parlcg"
    __slots__ = ("_key",)

    def __init__(self, seed: SupportsIndex | np.random.SeedSequence) -> None:
        if isinstance(seed, np.random.SeedSequence):
            root = _native.Key(_seed("a SeedSequence's entropy", seed.entropy))
            self._key = _child(root, _path_of(seed)) if _path_of(seed) else root
        else:
            self._key = _native.Key(_seed("a key's seed", seed))

    def child(self, *path: str | SupportsIndex) -> "Key":
        """The key for a part of this one's purpose.

        Args:
            *path: Names such as `"thermostat"`, and numbers below 2**64 such as a time step. In
                text, `/` separates parts, and a part in plain decimal is that number. So
                `child("kick", 25)`, `child("kick/25")` and `child("kick").child(25)` are one key.
        """
        child = _new(Key)
        child._key = self._key.child(path) or _child(self._key, path)
        return child

    def items(self, ids: Any, *, steps_taken: Any = 0) -> Items:
        """A running generator for each of `ids`, with the methods of NumPy's `Generator`.

        Their `size` is the full shape, as in NumPy, and must begin with the shape of `ids`.
        `Stream.take` reads it as the shape of one row instead.

        Args:
            ids: Integers from 0 to 2**64 - 1: one, a range, a list, or an array, which is copied.
                If that is on a GPU it stays there, and so do the results.
            steps_taken: Where to resume: the `steps_taken` of earlier items. It is one number for
                any ids, or an array with one for each.
        """
        items = _new(Items)
        items._key = self
        if type(steps_taken) is int or not _is_array(steps_taken):
            items._source = self._key.items(ids, steps_taken)
        else:
            items._source = Subset.of_all(self._key, self._key.items(ids, 0), steps_taken)
        return items

    def item(self, id: SupportsIndex) -> Items:
        """One item's running generator. This is the form of `items` that Numba compiles."""
        return self.items(whole("an item's id", id, 0, LARGEST_ID))

    def numpy(self, id: SupportsIndex) -> np.random.Generator:
        """One item as NumPy's own `Generator`, for SciPy or any code that takes one.

        Its distributions are NumPy's. What it spawns depends only on this key and `id`.
        """
        identity, (seed, path) = whole("an id", id, 0, LARGEST_ID), self._seed_and_path()
        spawn_key = _native.Key.item_spawn_key(path, identity)
        source = np.random.PCG64DXSM(np.random.SeedSequence(seed, spawn_key=spawn_key))
        state, increment = self._key.item_state(identity)
        source.state = {**source.state, "state": {"state": state, "inc": increment}}
        return np.random.Generator(source)

    def kernel_argument(self) -> NDArray[np.void]:
        """The key as an argument of a CuPy `RawKernel`, whose parameter is a `parlcg::key`.

        It suits only the header of the same release, in `parlcg.get_include()`.
        """
        memory = self._key.to_bytes()
        return np.frombuffer(memory, f"V{len(memory)}")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Key):
            return NotImplemented
        return self._key.to_bytes() == other._key.to_bytes()

    def __hash__(self) -> int:
        return hash(self._key.to_bytes())

    def __repr__(self) -> str:
        seed, path = self._seed_and_path()
        return f"Key({seed})" + (f".child({', '.join(map(repr, path))})" if path else "")

    def __reduce__(self) -> tuple[Any, ...]:
        seed, path = self._seed_and_path()
        return (operator.methodcaller("child", *path), (Key(seed),)) if path else (Key, (seed,))

    @property
    def _numba_type_(self) -> Any:
        from ._numba import key_type

        return key_type()

    def _seed_and_path(self) -> tuple[int, Path]:
        lineage, paths = self._key.lineage, []
        while isinstance(lineage, tuple):
            lineage, path = lineage
            paths.append(path)
        return lineage, tuple(part for path in reversed(paths) for part in path)


def _is_array(given: Any) -> bool:
    return bool(getattr(given, "ndim", hasattr(given, "__len__") and not isinstance(given, str)))


def _child(key: _native.Key, path: tuple[Any, ...]) -> _native.Key:
    """Returns the child at a path that is not plain."""
    if child := key.child(tuple(map(_part, path))):
        return child
    raise TypeError("child() needs a name or a number")


def _seed(name: str, seed: Any) -> int:
    """SeedSequence would read a fifth word of a seed as part of the path."""
    advice = "for more keys from one seed, use Key(seed).child(...)"
    if seed is None:
        raise TypeError(f"{name} cannot be None: pass one, such as secrets.randbits(128); {advice}")
    if not hasattr(seed, "__index__") or getattr(seed, "ndim", 0) > 0:
        raise TypeError(f"{name} must be one integer, not {type(seed).__name__}: {advice}")
    if operator.index(seed) > LARGEST:
        raise ValueError(f"{name} must be below 2**128: {advice}")
    return whole(name, seed)


def _path_of(sequence: np.random.SeedSequence) -> Path:
    if (size := sequence.pool_size) != _POOL_SIZE:
        raise ValueError(f"a SeedSequence's pool_size must be {_POOL_SIZE}, not {size}")
    return tuple(whole("an entry of spawn_key", it, 0, _ESCAPE - 1) for it in sequence.spawn_key)


def _part(part: Any) -> str | int:
    if isinstance(part, str):
        # This refuses what is not UTF-8, and leaves no subclass for a pickle to name.
        return part.encode().decode()
    if not hasattr(part, "__index__"):
        raise TypeError(f"a child has a name or an integer, not {part!r}")
    return whole("a child's number", part, 0, 2**64 - 1)
