"""Enough of CuPy, over the stand-in driver, that the tests of its arrays run without a GPU.

Its current stream is not the default one, so work on any other would be out of order.
"""

import ctypes
import functools
import math
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np

_driver = ctypes.CDLL("libcuda.so.1")
_selected = [0]


def _ask(function, *arguments):
    answer = ctypes.c_uint64()
    assert getattr(_driver, function)(ctypes.byref(answer), *arguments) == 0
    return answer.value


def _call(function, *arguments):
    assert getattr(_driver, function)(*map(ctypes.c_uint64, arguments)) == 0


@contextmanager
def _context(gpu):
    _call("cuCtxPushCurrent_v2", _ask("cuDevicePrimaryCtxRetain", gpu))
    try:
        yield
    finally:
        _ask("cuCtxPopCurrent_v2")


@functools.cache
def _stream(gpu):
    with _context(gpu):
        return SimpleNamespace(ptr=_ask("cuStreamCreate", 1))


class _Device:
    def __init__(self, gpu):
        self.id = gpu

    def __eq__(self, other):
        return self.id == other.id

    def __enter__(self):
        _selected.append(self.id)

    def __exit__(self, *_):
        _selected.pop()


class _Memory:
    """A block on a GPU, and its image on the host, of which NumPy makes the views."""

    def __init__(self, size):
        self.gpu, self.image = _selected[-1], np.empty(max(1, size), "u1")
        with _context(self.gpu):
            self.address = _ask("cuMemAlloc_v2", ctypes.c_size_t(self.image.size))

    def copy(self, to_gpu):
        ends = [self.image.ctypes.data, self.address][:: -1 if to_gpu else 1]
        function = "cuMemcpyHtoDAsync_v2" if to_gpu else "cuMemcpyDtoHAsync_v2"
        with _context(self.gpu):
            _call(function, *ends, self.image.size, _stream(self.gpu).ptr)
            _call("cuStreamSynchronize", _stream(self.gpu).ptr)

    def __del__(self):
        with _context(self.gpu):
            _call("cuStreamSynchronize", _stream(self.gpu).ptr)
            _call("cuMemFree_v2", self.address)


class ndarray:
    """A view of such a block."""

    def __init__(self, memory, view):
        self._memory, self._view, self.device = memory, view, _Device(memory.gpu)
        self.shape, self.strides, self.ndim = view.shape, view.strides, view.ndim
        address = memory.address + view.ctypes.data - memory.image.ctypes.data
        self.dtype, self.data = view.dtype, SimpleNamespace(ptr=address, device_id=memory.gpu)

    T = property(lambda self: ndarray(self._memory, self._view.T))
    __dlpack__ = None

    def get(self):
        """Waits for a copy on the host."""
        self._memory.copy(to_gpu=False)
        return self._view.copy()

    def __getitem__(self, index):
        index = index if isinstance(index, tuple) else (index,)
        if any(isinstance(it, ndarray) for it in index):
            return asarray(self.get()[tuple(map(_on_host, index))])
        return ndarray(self._memory, self._view[(*index, ...)])

    def __setitem__(self, index, values):
        self._memory.copy(to_gpu=False)
        self._view[_on_host(index)] = _on_host(values)
        self._memory.copy(to_gpu=True)

    def __imul__(self, factor):
        self[...] = self.get() * factor.get()
        return self

    def __iadd__(self, addend):
        self[...] = self.get() + addend.get()
        return self

    def __reduce__(self):
        return asarray, (self.get(),)

    def __len__(self):
        return len(self._view)

    def __int__(self):
        return int(self.get())

    def __bool__(self):
        return bool(self.get())


def _through_the_host(function):
    """Its result is a copy, even where CuPy's would be a view."""

    def on_gpu(*arguments):
        result = function(*map(_on_host, arguments))
        return tuple(map(asarray, result)) if isinstance(result, tuple) else asarray(result)

    return on_gpu


_OPERATORS = ["__add__", "__mod__", "__eq__", "__ne__", "__gt__"]
for _name in [*_OPERATORS, "all", "astype", "min", "max", "ravel", "reshape", "take", "view"]:
    setattr(ndarray, _name, _through_the_host(getattr(np.ndarray, _name)))
where, argsort = map(_through_the_host, (np.where, np.argsort))
int64, uint64 = np.int64, np.uint64


def _on_host(it):
    return it.get() if isinstance(it, ndarray) else it


def empty(shape, dtype=float):
    size = math.prod(np.atleast_1d(shape).astype(int)) * np.dtype(dtype).itemsize
    memory = _Memory(size)
    return ndarray(memory, memory.image[:size].view(dtype).reshape(shape))


def asarray(values, dtype=None):
    values = np.asarray(_on_host(values), dtype)
    array = empty(np.shape(values), np.asarray(values).dtype)
    array[...] = values
    return array


def zeros(shape, dtype=float):
    return asarray(np.zeros(shape, dtype))


def is_available():
    return True


_runtime = SimpleNamespace(getDeviceCount=lambda: 2, getDevice=lambda: _selected[-1])
cuda = SimpleNamespace(Device=_Device, get_current_stream=_stream, runtime=_runtime)
cuda.is_available = is_available
