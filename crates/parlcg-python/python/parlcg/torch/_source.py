"""One call of a method of items, as operators that PyTorch can trace."""

import math
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from .._draw import choices, distributions, methods
from .._key import Key
from .._native import Method
from . import _gradients, _operators, _shards

Step = Literal["captured", "compiled"] | None
"""Where a key's path has taken a tensor, if that was within a CUDA graph or compiled code."""

_WIDE = (torch.int64, torch.uint64)


def _described(method: Method) -> tuple[str, torch.dtype | None]:
    """Returns the method of `Items` that takes all its parameters, and any dtype of its own."""
    name, distribution, dtypes, _, endpoint = method.__getnewargs__()
    if name.startswith("standard_"):
        name = methods.TABLE_METHODS[distribution]
    usual = None if "float32" in dtypes else getattr(torch, dtypes[0])
    return "closed_integers" if endpoint else name, usual


# By their ids, which the compiler can follow.
_METHODS = {
    id(it): _described(it)
    for module in (choices, distributions, methods)
    for it in vars(module).values()
    if isinstance(it, Method)
}


def is_whole(given: Any) -> bool:
    """Whether it is one integer, which may be a symbol."""
    return isinstance(given, int | torch.SymInt | np.integer)


def shape_of(size: Any) -> tuple[Any, ...]:
    """Returns the shape for a `size`."""
    return (size,) if is_whole(size) else tuple(size)


def _backward_pass() -> int:
    return -1 if torch.compiler.is_compiling() else torch._C._current_graph_task_id()


class Source:
    """A key's items, and the steps that they have taken."""

    def __init__(self, key: Tensor, ids: Any, steps_taken: int, step: Step) -> None:
        if not is_whole(steps_taken) or steps_taken < 0:
            raise ValueError(f"steps_taken must be one integer from 0 up, not {steps_taken}")
        self.key, self.steps_taken, self.step = key, steps_taken, step
        self.made_in = _backward_pass()
        self.ids: Tensor | None = None
        self.span: list[int] = []
        self.shape: tuple[int, ...] = ()
        if isinstance(ids, range) and max(ids.start, ids.stop, abs(ids.step)) < 2**63:
            self.span, self.shape = [ids.start, ids.step, len(ids)], (len(ids),)
        elif is_whole(ids) and ids < 2**63:
            self.span = [ids]
        else:
            self.ids = ids if isinstance(ids, Tensor) else _listed(ids, key.device)
            if (
                self.ids.is_floating_point()
                or self.ids.is_complex()
                or self.ids.dtype is torch.bool
            ):
                raise TypeError(f"ids must be integers, not {self.ids.dtype}")
            self.shape = tuple(self.ids.shape)

    @property
    def follows_replays(self) -> bool:
        """Whether a CUDA graph that holds a draw also derives its key from a tensor."""
        return self.step == "captured" or (
            self.step == "compiled" and torch.compiler.is_compiling()
        )

    def draw(self, method: Method, arguments: Any, size: Any, options: Any, *given: Any) -> Tensor:
        """As `_native.Source.draw`."""
        name, usual = _METHODS[id(method)]
        return self.call(name, list(arguments), size, usual, *given, **options)

    def tensor(self, given: Any) -> Tensor:
        """Returns a list or an array as a tensor, with all the digits that it has."""
        return (
            given
            if isinstance(given, Tensor)
            else torch.as_tensor(np.asarray(given), device=self.key.device)
        )

    def call(
        self,
        method: str,
        parameters: list[Any],
        size: Any,
        usual: torch.dtype | None,
        dtype: Any = None,
        out: Tensor | None = None,
    ) -> Tensor:
        """Draws, and moves the items on."""
        if _backward_pass() not in (-1, self.made_in):
            raise RuntimeError(
                "these items have moved on since the forward pass, so they would give other values "
                "now: make them within the checkpointed function"
            )
        given = [
            it if isinstance(it, float | int | torch.SymInt) else self._parameter(it)
            for it in parameters
        ]
        dtype, shape = _dtype(dtype, out, usual), self._shape(method, given, size, out)
        steps = _steps(method, given, dtype, math.prod(shape[len(self.shape) :]))
        device = self._device(given, out)
        if out is not None and _shards.is_sharded(out):
            _shards.fill(self, method, given, out, _steps(method, given, dtype, 1))
        elif _operators.is_plain(self.key, self.ids, out, *given):
            out = torch.empty(shape, dtype=dtype, device=device) if out is None else out
            _operators.fill(
                out,
                self._items(steps, device),
                method,
                self._moved(given, device),
                self.follows_replays,
            )
        else:
            values = _gradients.with_gradient(
                method,
                given,
                dtype,
                lambda own, of: self._operate(method, own, steps, shape, of, device),
            )
            out = values if out is None else out.copy_(values)
        self.steps_taken += steps
        return out

    def _operate(
        self, method: str, given: list[Any], steps: int, shape: Any, dtype: Any, device: Any
    ) -> Any:
        given = self._moved(given, device)
        numbers = [0 if isinstance(it, Tensor) else it for it in given]
        arrays = [it if isinstance(it, Tensor) else None for it in given]
        draw = _operators.DRAW if self.follows_replays else _operators.FIXED_DRAW
        return draw(
            *self._items(steps, device), method, numbers, arrays, list(shape), dtype, device
        )

    def _items(self, steps: int, device: torch.device) -> Any:
        return (
            self.key,
            None if self.ids is None else self.ids.to(device),
            self.span,
            self.steps_taken,
            steps,
        )

    def _moved(self, given: list[Any], device: torch.device) -> list[Any]:
        return [it.to(device) if isinstance(it, Tensor) else it for it in given]

    def _parameter(self, given: Any) -> Any:
        return given.item() if isinstance(given, np.generic) else self.tensor(given)

    def _shape(
        self, method: str, given: list[Any], size: Any, out: Tensor | None
    ) -> tuple[Any, ...]:
        if size is not None:
            shape = shape_of(size)
        elif out is not None:
            shape = tuple(out.shape)
        else:
            shapes = [
                it.shape[: it.ndim - (method in _gradients.WEIGHTED)]
                for it in given
                if isinstance(it, Tensor)
            ]
            shape = tuple(torch.broadcast_shapes(*shapes)) if shapes else ()
            shape = shape if len(shape) > len(self.shape) else self.shape
        if out is not None and shape != tuple(out.shape):
            raise ValueError(f"the result has shape {shape}, but out has {tuple(out.shape)}")
        if shape[: len(self.shape)] != self.shape:
            raise ValueError(
                f"the result has shape {shape}, which must begin with the ids' shape {self.shape}: "
                "size is the full shape, as in NumPy"
            )
        return shape

    def _device(self, given: list[Any], out: Tensor | None) -> torch.device:
        """Returns that of `out`, or of any tensor that is not on the CPU."""
        device = None if out is None else out.device
        for it in (self.key, self.ids, *given):
            if isinstance(it, Tensor) and not it.is_cpu:
                if device is not None and device != it.device:
                    raise ValueError(
                        f"the key and the tensors are on both {device} and {it.device}: move one"
                    )
                device = it.device
        return self.key.device if device is None else device


def _listed(ids: Any, device: torch.device) -> Tensor:
    return torch.tensor(Key(0).items(ids).ids, device=device)


def _dtype(dtype: Any, out: Tensor | None, usual: torch.dtype | None) -> torch.dtype:
    if dtype is not None and not isinstance(dtype, torch.dtype):
        dtype = (
            torch.bool
            if dtype is bool
            else getattr(torch, dtype if dtype == "bfloat16" else np.dtype(dtype).name)
        )
    if out is None:
        return dtype or usual or torch.get_default_dtype()
    if not isinstance(out, Tensor):
        raise TypeError(f"out must be a tensor, not {type(out).__name__}")
    if dtype is not None and dtype != out.dtype:
        raise TypeError(f"dtype is {dtype}, but out holds {out.dtype}")
    return out.dtype


def _steps(method: str, given: list[Any], dtype: torch.dtype, width: Any) -> Any:
    """Returns those of a row, for which the compiler cannot ask. The operator checks them."""
    if method == "permutation":
        return 2 * min(width, 1)
    if method == "sample":
        return given[0].shape[-1]
    if method == "direction":
        return width // given[0] * (given[0] - 1)
    return width * 2 if method.endswith("integers") and dtype in _WIDE else width
