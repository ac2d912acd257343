"""Finding the adapter for an array."""

import functools
import sys
from typing import Any

import numpy as np

from .base import Adapter
from .cupy import CuPy
from .dlpack import DLPack
from .pytorch import PyTorch

_KNOWN = [("torch", "Tensor", functools.cache(PyTorch)), ("cupy", "ndarray", functools.cache(CuPy))]
_FOUND: dict[type, Adapter] = {}


def adapter_of(array: Any) -> Adapter:
    """Returns the adapter for the library of `array`, or NumPy's if it has none."""
    kind = type(array)
    return _FOUND.get(kind) or _FOUND.setdefault(kind, _adapter_for(kind))


def _adapter_for(kind: type) -> Adapter:
    for name, base, adapter in _KNOWN:
        if issubclass(kind, getattr(sys.modules.get(name), base, ())):
            return adapter(sys.modules[name])
    if hasattr(kind, "__dlpack__") and not issubclass(kind, np.ndarray):
        return DLPack(kind.__module__.partition(".")[0])
    return Adapter()


@functools.cache  # Printing a dtype takes longer than a small fill.
def dtype_name(dtype: Any) -> str:
    """Names a dtype of NumPy, CuPy or PyTorch. A swapped byte order shows, as in `>f8`."""
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return str(np.dtype(dtype))
