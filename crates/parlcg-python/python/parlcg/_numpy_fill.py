"""Making NumPy's values with the library, from the state of NumPy's own bit generator."""

import functools
import sys
import warnings
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from . import _gpu, _host, _native
from ._numpy_request import DTYPES, NumpyMethod, NumpyRequest

Cases = dict[str, list[tuple[float, ...]]]

_SAMPLE_SIZE = 2001
# Inexact, so that they show a NumPy that fuses the product and the sum.
_SAMPLE_PARAMETERS: Cases = {
    "uniform": [(0.1, 0.8)],
    "normal": [(0.1, 0.7)],
    "exponential": [(0.7,)],
}
# These reject some words, of each width.
_SAMPLE_RANGES: Cases = {"32": [(1, 3 << 29)], "64": [(1, 3 << 29), (1, 3 << 61)]}


def fill(source: Any, request: NumpyRequest, devices: _native.Devices, out: Any) -> None:
    """Fills a contiguous array. The bit generator `source` moves on only once all is done."""
    method, factor, addend = request
    factor, addend = (None if it is None else _operand(it, out) for it in (factor, addend))
    with source.lock:
        saved = source.state
        words = (saved["state"]["state"], saved["state"]["inc"])
        start = _native.Generator(saved["bit_generator"].lower(), None, None, words)
        rng = _native.NumpyRng(start, bool(saved["has_uint32"]), saved["uinteger"])
        if isinstance(out, np.ndarray):
            memory = out.ravel("K").view(np.uint8)
            for first in range(0, memory.size, _host.PIECE):
                rng.fill(method, devices, memory[first : first + _host.PIECE])
        else:
            _gpu.fill_numpy(rng, method, out)
        if factor is not None:
            _rescale(out, factor, addend)
        saved["state"]["state"], saved["has_uint32"], saved["uinteger"] = rng.state()
        source.state = saved


def copy_into(out: Any, values: Any) -> None:
    """Copies NumPy's array to one of any library."""
    with _selected(out):
        out[...] = _operand(values, out)


def _selected(array: Any) -> AbstractContextManager[Any]:
    """Returns a context in which `array` can be worked on. CuPy needs its GPU to be current."""
    return array.device if _gpu.is_cupy(array) else nullcontext()


def _operand(array: Any, out: Any) -> Any:
    """Returns `array` where `out` can be combined with it, and where filling leaves it alone."""
    if isinstance(out, np.ndarray):
        return array.copy() if np.may_share_memory(array, out) else array
    if _gpu.is_tensor(out):
        # PyTorch takes no negative strides.
        return sys.modules["torch"].tensor(np.asarray(array, order="C"), device=out.device)
    with _selected(out):
        return sys.modules["cupy"].asarray(array)


def _rescale(out: Any, factor: Any, addend: Any) -> None:
    """Rounds the product and then the sum, as NumPy's own methods do."""
    with np.errstate(all="ignore"), _selected(out):
        out *= factor
        if addend is not None:
            out += addend


@functools.cache
def agrees(source_type: type, name: str, type_name: str) -> bool:
    """Whether a sample of the library's values is the installed NumPy's. It warns once if not."""
    if source_type not in (np.random.PCG64, np.random.PCG64DXSM):
        return False
    is_whole = name == "integers"
    cases = _SAMPLE_RANGES[type_name[1:]] if is_whole else _SAMPLE_PARAMETERS.get(name, [()])
    if all(_sample_agrees(source_type, NumpyMethod(name, it, type_name)) for it in cases):
        return True
    warnings.warn(
        f"NumPy {np.__version__} on {sys.platform} has other values for {name} than parlcg, so "
        "NumPy makes them, at its own speed",
        RuntimeWarning,
        stacklevel=5,
    )
    return False


def _sample_agrees(source_type: type, method: NumpyMethod) -> bool:
    ours, theirs, dtype = source_type(0), source_type(0), DTYPES[method.type_name]
    options = {} if method.name in _SAMPLE_PARAMETERS else {"dtype": dtype}
    numpy_method = getattr(np.random.Generator(theirs), method.name)
    expected = numpy_method(*method.parameters, size=_SAMPLE_SIZE, **options)
    values = np.empty(_SAMPLE_SIZE, dtype)
    fill(ours, NumpyRequest(method), _host.choose(_host.Hardware("cpu", threads=1)), values)
    return bool(np.array_equal(values, expected) and ours.state == theirs.state)
