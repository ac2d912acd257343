"""PyTorch's tensors. Work on a GPU goes on the current stream, as its own operations do."""

import functools
import sys
from typing import Any

import numpy as np

from .._arguments import Shape
from .._native import Exchange, GpuArray
from .base import Adapter, Array


class PyTorch(Adapter):
    """The adapter for `torch.Tensor`."""

    name = "PyTorch"
    has_unsigned = False

    def __init__(self, torch: Any) -> None:
        self.xp, self._forward = torch, torch.autograd.forward_ad
        self._dtypes = {
            it: str(it).removeprefix("torch.")
            for it in vars(torch).values()
            if isinstance(it, torch.dtype)
        }
        self._device = functools.cache(lambda gpu: torch.device("cuda", gpu))
        # PyTorch has had it since 2.10.
        self._exchange = Exchange.of(getattr(torch.Tensor, "__dlpack_c_exchange_api__", None))

    def has_modes(self) -> bool:
        """Whether any mode watches this thread's operators."""
        state = self.xp._C
        return bool(state._len_torch_function_stack() or state._len_torch_dispatch_stack())

    def read_plain(self, array: Any) -> GpuArray | None:
        if (
            not self._exchange
            or type(array) is not self.xp.Tensor
            or self.has_modes()
            or self.xp._C._is_tracing()
            or array.requires_grad
            or self._forward._current_level >= 0
            or array.is_neg()
        ):
            return None
        return self._exchange.read(self, array)

    def read_integers(self, array: Any) -> Array:
        """As `read`, with no checks, for a plain tensor of 64-bit integers that lie in a row."""
        if array.is_cpu:
            return np.asarray(array.numpy())
        return (self._exchange and self._exchange.read(self, array)) or self._on_gpu(array)

    def read(self, array: Any) -> Array:
        self._check(array, "a tensor")
        if array.is_cuda:
            return self._on_gpu(array.resolve_neg())
        # NumPy has no bfloat16.
        plain = array.float() if array.dtype is self.xp.bfloat16 else array
        return np.asarray(plain.numpy(force=True))

    def write(self, out: Any) -> Array:
        """Follows PyTorch's rules for changing a tensor in place."""
        memory = self.read_plain(out) or self._checked_out(out)
        # A backward pass that saved the old values then fails, and does not use the new ones.
        self.xp.autograd.graph.increment_version(out)
        return memory

    def empty(self, shape: Shape, dtype: str, gpu: int) -> Array:
        tensor = self.xp.empty(shape, dtype=getattr(self.xp, dtype), device=self._device(gpu))
        return self.read_plain(tensor) or self.read(tensor)

    def indexable(self, array: Any) -> Any:
        return array

    def is_on_gpu(self, array: Any) -> bool:
        return bool(array.is_cuda)

    def needs_gradient(self, array: Any) -> bool:
        has_tangent = self._forward.unpack_dual(array).tangent is not None
        return has_tangent or (array.requires_grad and self.xp.is_grad_enabled())

    def to_device_of(self, array: Any, like: Any) -> Any:
        # PyTorch takes no negative strides.
        with self.xp.inference_mode(False):
            return self.xp.tensor(np.asarray(array, order="C"), device=like.device)

    def zeros(self, count: int, like: Any) -> Any:
        # An inference tensor could not be changed outside that mode.
        with self.xp.inference_mode(False):
            return like.new_zeros(count, dtype=self.xp.int64)

    def to_int64(self, array: Any) -> Any:
        return array.to(self.xp.int64)

    def check_index(self, array: Any) -> None:
        if array.dtype is self.xp.uint8:
            raise IndexError(
                "uint8 is a mask to PyTorch and positions to NumPy: pass bool or int64"
            )

    def to_host(self, array: Any) -> Any:
        return self.read(array.cpu())

    def keep_for_current_stream(self, array: Any) -> None:
        array.record_stream(self.xp.cuda.current_stream(array.device))

    def _checked_out(self, out: Any) -> Array:
        self._check(out, "out")
        if not (out.is_cuda or out.is_cpu):
            raise ValueError(f"out is on {out.device}, but must be on the CPU or an NVIDIA GPU")
        if self.needs_gradient(out):
            raise RuntimeError("out requires grad: fill it under torch.no_grad()")
        if out.is_neg():
            raise ValueError("out must hold its values in memory of its own")
        if out.is_cuda:
            return self._on_gpu(out)
        # NumPy has no bfloat16, and no draw writes such memory itself.
        plain = out.detach().view(self.xp.int16) if out.dtype is self.xp.bfloat16 else out.detach()
        return np.asarray(plain.numpy())

    def _check(self, tensor: Any, name: str) -> None:
        torch, fx = self.xp, sys.modules.get("torch.fx.experimental.proxy_tensor")
        # Without a mode on this thread's stacks, a trace is another thread's.
        if torch.jit.is_tracing() or (self.has_modes() and fx and fx.get_innermost_proxy_mode()):
            raise RuntimeError("a trace cannot record a draw: draw first, and pass the values in")
        if tensor.layout is not torch.strided or tensor.is_nested:
            raise ValueError(f"{name} must be dense, not {tensor.layout}")
        # Such a class, as DTensor is, has no memory at its own address.
        if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
            raise TypeError(f"{name} is a {type(tensor).__name__}: pass a plain tensor")
        if tensor.data_ptr() == 0 and tensor.numel() > 0 and not tensor.is_meta:
            raise ValueError(
                f"{name} has no memory of its own, as under torch.func: pass a plain one"
            )

    def _on_gpu(self, tensor: Any) -> GpuArray:
        gpu, strides = tensor.get_device(), None
        if not tensor.is_contiguous():
            strides = [it * tensor.element_size() for it in tensor.stride()]
        # PyTorch's own compiler asks in this way. The public way takes half as long as a launch.
        place = gpu, self.xp._C._cuda_getCurrentRawStream(gpu), tensor.data_ptr()
        return GpuArray(self, tensor, place, self._dtypes[tensor.dtype], tensor.shape, strides)
