"""Results that are worked out or copied from a draw's values, with their own `dtype` and `out`."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _arrays
from .._arguments import Shape, Size, shape_of
from .._native import GpuArray, Method
from .source import INTEGERS, Options, Source

HALVES = ("float16", "bfloat16")


class Derived(NamedTuple):
    """Where such a result goes."""

    dtype: str
    out: Any
    memory: _arrays.Array | None
    """That of `out`."""

    @classmethod
    def of(cls, name: str, dtypes: Sequence[str], options: Options) -> "Derived":
        """Takes `dtype` and `out` from the `options` of the method `name`."""
        dtype, out = options.pop("dtype", None), options.pop("out", None)
        memory = None if out is None else _arrays.output(out)
        named = None if dtype is None else _arrays.dtype_name(dtype)
        held = named if memory is None else _dtype_of(out, memory)
        if named not in (None, held):
            raise TypeError(f"dtype is {named}, but out holds {held}")
        if held not in (None, *dtypes):
            raise TypeError(f"{name}() gives {' or '.join(dtypes)}, not {held}")
        if memory is not None and _overlaps_itself(memory):
            raise ValueError("out has several elements in one place, as a broadcast array does")
        return cls(held or dtypes[0], out, memory)

    @property
    def like(self) -> GpuArray | None:
        """The array beside which the draw's values go, if that is on a GPU."""
        return self.memory if isinstance(self.memory, GpuArray) else None

    @property
    def is_direct(self) -> bool:
        """Whether a kernel can write it as it is."""
        if isinstance(self.memory, np.ndarray):
            return (
                self.dtype not in HALVES
                and self.memory.flags.c_contiguous
                and self.memory.flags.aligned
            )
        return self.dtype not in HALVES and (self.memory is None or self.memory.is_contiguous)

    @property
    def drawn_dtype(self) -> str:
        """That of the values from which it is made."""
        return "float32" if self.dtype in HALVES else self.dtype

    def size(self, given: Size, unstated: Shape = ()) -> Size:
        """Returns the size of the result, which is by default that of `out` after those axes."""
        if self.memory is None:
            return given
        size = self.memory.shape[len(unstated) :] if given is None else shape_of(given)
        if (shape := (*unstated, *size)) != self.memory.shape:
            raise ValueError(f"the result has shape {shape}, but out has {self.memory.shape}")
        return size

    def deliver(self, result: Any, below: Any = None) -> Any:
        """Returns `result` in its dtype, or `out` once it holds that. None rounds up to `below`."""
        if self.dtype in HALVES:
            is_number = isinstance(result, float) and self.out is None
            result = self._rounded(result, below)
            result = result.item() if is_number else result
        if self.memory is None:
            return result
        if isinstance(self.memory, np.ndarray) and self.dtype != "bfloat16":
            self.memory[...] = _arrays.on_host("the result", result)
        else:
            with _arrays.adapter_of(self.out).selected(self.out):
                self.out[...] = result
        return self.out

    def _rounded(self, values: Any, below: Any) -> Any:
        if isinstance(values, np.ndarray | float):
            values = _arrays.adapter_of(self.out).to_device_of(np.asarray(values, "f4"), self.out)
        adapter = _arrays.adapter_of(values)
        with adapter.selected(values):
            xp = adapter.xp
            rounded = xp.asarray(values, dtype=getattr(xp, self.dtype, self.dtype))
            if below is None:
                return rounded
            if not isinstance(below, int | float) and _arrays.adapter_of(below) is not adapter:
                below = adapter.to_device_of(_arrays.on_host("high", below), values)
            wide = xp.asarray(rounded, dtype=xp.float32)
            lower = xp.nextafter(rounded, xp.full_like(rounded, -math.inf))
            return xp.where((wide > values) & (wide >= below), lower, rounded)


def through_a_copy(
    source: Source,
    unstated: Shape,
    given: tuple[Method, tuple[Any, ...], Size, Options],
    dtype: Any,
    out: Any,
    like: GpuArray | None,
    then: Callable[[Any], Any] | None,
) -> Any:
    """Does a draw of 16-bit floats, or into a strided `out`. Any other is `NotImplemented`."""
    method, arguments, size, keywords = given
    options, dtypes = Options({"dtype": dtype, "out": out, **keywords}), method.dtypes
    try:
        result = Derived.of(
            method.name, (*dtypes, *HALVES) if "float32" in dtypes else dtypes or INTEGERS, options
        )
    except TypeError:
        return NotImplemented
    if result.is_direct:
        return NotImplemented
    below = {"random": (1,), "uniform": arguments}.get(method.name, (None,))[-1]

    def finish(values: Any) -> Any:
        delivered = result.deliver(values, below)
        return delivered if then is None else then(delivered)

    size, beside = result.size(size, unstated), result.like or like
    return source.draw(method, arguments, size, options, result.drawn_dtype, None, beside, finish)


def _overlaps_itself(array: _arrays.Array) -> bool:
    """Whether a stride ends within what the shorter ones span."""
    span = 0
    for stride, length in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if length > 1 and stride <= span:
            return 0 not in array.shape
        span += stride * (length - 1)
    return False


def _dtype_of(out: Any, memory: _arrays.Array) -> str:
    """Returns that of `out`, which its memory on the host may not show."""
    return "bfloat16" if str(getattr(out, "dtype", "")).endswith("bfloat16") else str(memory.dtype)


def asks_for(dtype: str, options: Options) -> bool:
    """Whether a call's `dtype` is that one, or else its `out` holds it."""
    if (asked := options.get("dtype")) is None:
        asked = getattr(options.get("out"), "dtype", None)
    return asked is not None and _arrays.dtype_name(asked) == dtype
