"""What an adapter does, and does for NumPy's arrays and for whatever `numpy.asarray` takes."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import GpuArray

Array = NDArray[Any] | GpuArray
_ANYWHERE = nullcontext()


class Adapter:
    """The way to one library's arrays.

    One for a GPU also has `empty(shape, dtype, gpu)`, which gives a new `GpuArray`.
    """

    name = "NumPy"
    xp: Any = np
    """The module that works on its arrays where they lie."""
    has_unsigned = True
    """Whether its users can compute with `uint64`."""

    def read(self, array: Any) -> Array:
        """Returns its elements where they lie."""
        plain = self._on_host(array)
        if plain.dtype.name == "bfloat16":
            return plain.astype(np.float32)
        return np.require(plain, plain.dtype.newbyteorder("="), "A")

    def read_plain(self, array: Any) -> GpuArray | None:
        """The same, at once, for most arrays on a GPU: those with nothing more to check."""
        return None

    def write(self, out: Any) -> Array:
        """Returns the memory that a draw is to fill."""
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be an array that can be written, not {type(out).__name__}")
        return np.asarray(out)

    def indexable(self, array: Any) -> Any:
        """Returns one from which positions pick as they do from NumPy's. Not so for pandas's."""
        array = unmasked(array, "the list") if isinstance(array, list | tuple) else computed(array)
        if isinstance(array, np.ndarray) or hasattr(array, "__array_namespace__"):
            return array
        plain = self._on_host(array)
        if plain.dtype.kind == "f" and _lists_integers(array):
            raise ValueError(
                "NumPy would round these integers to floats, since some are missing or no one "
                "dtype holds them all: pass an array"
            )
        return plain

    def is_on_gpu(self, array: Any) -> bool:
        """Whether the library works on it there, on a CUDA stream that we can share."""
        return False

    def needs_gradient(self, array: Any) -> bool:
        """Whether the library expects to differentiate what is done with it."""
        return False

    def to_device_of(self, array: Any, like: Any) -> Any:
        """Returns an array from the host as one that can be combined with `like`."""
        return array

    def zeros(self, count: int, like: Any) -> Any:
        """Returns so many `int64` zeros, where `like` lies, which is selected."""
        return self.xp.zeros(count, dtype=self.xp.int64)

    def to_int64(self, array: Any) -> Any:
        """Returns its integers in that type, where they lie."""
        return array.astype(np.int64)

    def check_index(self, array: Any) -> None:
        """Refuses one that the library reads otherwise as an index than NumPy does."""

    def to_host(self, array: Any) -> NDArray[Any]:
        """Returns it as NumPy's, from wherever it lies."""
        return self._on_host(array)

    def selected(self, array: Any) -> AbstractContextManager[Any]:
        """Returns a context in which the library can work on it."""
        return _ANYWHERE

    def keep_for_current_stream(self, array: Any) -> None:
        """Keeps its memory from reuse while work on another stream than its own reads it."""

    def _on_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array)


def _lists_integers(array: Any) -> bool:
    """Whether a list, or a column of pandas, Arrow or Polars, has nothing else."""
    if isinstance(array, list | tuple | range):
        return bool(array) and all(isinstance(it, int) for it in array)
    return "int" in str(getattr(array, "dtype", getattr(array, "type", ""))).lower()


def is_lazy(array: Any) -> bool:
    """Whether `array` is Dask's."""
    return hasattr(array, "__dask_graph__")


def unmasked(array: Any, name: str = "a parameter") -> Any:
    """Returns `array`, computed if it is lazy, unless a mask hides some of it."""
    if np.ma.is_masked(array := computed(array)):
        raise ValueError(f"{name} has masked elements: fill them or leave them out")
    if isinstance(array, list | tuple) and not {float, int}.issuperset(map(type, array)):
        for part in array:
            unmasked(part, name)
    return array


def computed(array: Any) -> Any:
    """Returns Dask's array as NumPy's, with the mask that `np.asarray` would drop."""
    return array.compute() if is_lazy(array) else array
