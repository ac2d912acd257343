"""CuPy's arrays. Work goes on the current stream of their GPU, as its own operations do."""

import functools
import os
from contextlib import AbstractContextManager
from typing import Any

from .._arguments import Shape
from .._native import GpuArray
from .base import Adapter

_LEGACY_STREAM, _PER_THREAD_STREAM = 1, 2
_name_of = functools.cache(str)


class CuPy(Adapter):
    """The adapter for `cupy.ndarray`."""

    name = "CuPy"

    def __init__(self, cupy: Any) -> None:
        self.xp = cupy
        is_per_thread = int(os.environ.get("CUPY_CUDA_PER_THREAD_DEFAULT_STREAM") or 0)
        self._default_stream = _PER_THREAD_STREAM if is_per_thread else _LEGACY_STREAM

    def read(self, array: Any) -> GpuArray:
        memory = array.data
        gpu = memory.device_id
        place = gpu, self.xp.cuda.get_current_stream(gpu).ptr or self._default_stream, memory.ptr
        return GpuArray(self, array, place, _name_of(array.dtype), array.shape, array.strides)

    def read_plain(self, array: Any) -> GpuArray:
        return self.read(array)

    def write(self, out: Any) -> GpuArray:
        return self.read(out)

    def empty(self, shape: Shape, dtype: str, gpu: int) -> GpuArray:
        if self.xp.cuda.runtime.getDevice() == gpu:  # Selecting it takes as long as the rest.
            return self.read(self.xp.empty(shape, dtype))
        with self.xp.cuda.Device(gpu):
            return self.empty(shape, dtype, gpu)

    def indexable(self, array: Any) -> Any:
        return array

    def is_on_gpu(self, array: Any) -> bool:
        return True

    def to_device_of(self, array: Any, like: Any) -> Any:
        with like.device:
            return self.xp.asarray(array)

    def to_host(self, array: Any) -> Any:
        return array.get()

    def selected(self, array: Any) -> AbstractContextManager[Any]:
        device: AbstractContextManager[Any] = array.device
        return device
