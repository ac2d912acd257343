"""Making NumPy's values with the library, from the state of NumPy's own bit generator."""

import functools
import sys
from typing import Any

import numpy as np

from .. import _native
from .._arrays import Array, adapter_of
from .._devices import choose
from .._warn import warn
from .request import NumpyMethod, NumpyRequest

Cases = dict[str, list[tuple[float, ...]]]

SOURCES = (np.random.PCG64, np.random.PCG64DXSM)

_SAMPLE_SIZE = 2001
# Inexact, so that they show a NumPy that fuses the product and the sum.
_SAMPLE_PARAMETERS: Cases = {
    "uniform": [(0.1, 0.8)],
    "normal": [(0.1, 0.7)],
    "exponential": [(0.7,)],
}
# These reject some words, of each width.
_SAMPLE_RANGES: Cases = {"32": [(1, 3 << 29)], "64": [(1, 3 << 29), (1, 3 << 61)]}


def fill(source: Any, request: NumpyRequest, devices: _native.Devices, out: Array) -> None:
    """Fills a contiguous array. The bit generator `source` moves on only once all is done."""
    method, factor, addend = request
    if factor is not None:
        factor = _operand(factor, _array_of(out))
        addend = None if addend is None else _operand(addend, _array_of(out))
    with source.lock:
        rng = _native.NumpyRng(source.state)
        rng.fill(method, devices, out.ravel("K") if isinstance(out, np.ndarray) else out)
        if factor is not None:
            _rescale(_array_of(out), factor, addend)
        source.state = rng.state()


def copy_into(out: Array, values: Any) -> None:
    """Copies NumPy's array to one of any library."""
    array = _array_of(out)
    with adapter_of(array).selected(array):
        array[...] = _operand(values, array)


def _array_of(out: Array) -> Any:
    return out if isinstance(out, np.ndarray) else out.owner


def _operand(array: Any, out: Any) -> Any:
    """Returns `array` where `out` can be combined with it, and where filling leaves it alone."""
    if isinstance(out, np.ndarray) and np.may_share_memory(array, out):
        return array.copy()
    return adapter_of(out).to_device_of(array, like=out)


def _rescale(out: Any, factor: Any, addend: Any) -> None:
    """Rounds the product and then the sum, as NumPy's own methods do."""
    with np.errstate(all="ignore"), adapter_of(out).selected(out):
        out *= factor
        if addend is not None:
            out += addend


@functools.cache
def agrees(source_type: type, name: str, dtype: str) -> bool:
    """Whether a sample of the library's values is the installed NumPy's. It warns once if not."""
    if source_type not in SOURCES:
        return False
    is_whole = name == "integers"
    cases = _SAMPLE_RANGES[dtype[-2:]] if is_whole else _SAMPLE_PARAMETERS.get(name, [()])
    methods = (NumpyMethod(name, it, dtype) for it in cases)
    return all(_sample_agrees(source_type, it) for it in methods) or leave_to_numpy(name)


def leave_to_numpy(name: str) -> bool:
    """Warns that a self-check has failed, and returns False."""
    warn(
        f"NumPy {np.__version__} on {sys.platform} has other values for {name} than parlcg, so "
        "NumPy makes them, at its own speed"
    )
    return False


def _sample_agrees(source_type: type, method: NumpyMethod) -> bool:
    ours, theirs, dtype = source_type(0), source_type(0), method.dtype
    options = {} if method.name in _SAMPLE_PARAMETERS else {"dtype": dtype}
    numpy_method = getattr(np.random.Generator(theirs), method.name)
    expected = numpy_method(*method.parameters, size=_SAMPLE_SIZE, **options)
    values = np.empty(_SAMPLE_SIZE, dtype)
    fill(ours, NumpyRequest(method), choose("cpu", 1, None), values)
    return bool(np.array_equal(values, expected) and ours.state == theirs.state)
