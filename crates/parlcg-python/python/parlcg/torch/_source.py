"""One call of a method of items, as operators that PyTorch can trace."""

import math
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from .. import _arrays
from .._draw import choices, distributions, methods
from .._key import Key
from .._native import Method
from . import _gradients, _operators, _shards

Step = Literal["captured", "compiled"] | None
"""Where a key's path has taken a tensor, if that was within a CUDA graph or compiled code."""

_WIDE = (torch.int64, torch.uint64)
_WHOLE = (int, torch.SymInt, np.integer)
_NUMBER = (float, int, torch.SymInt)

_CHANGES_IN_BACKWARD = (
    "these items have moved on since the forward pass, so they would give other values now: make "
    "them within the checkpointed function"
)
_REPEATS_IN_TRACE = (
    "a compiled or exported program cannot move on items that were made outside it, and would "
    "repeat their values: pass it the key and a step, and call items() within it"
)


def _described(method: Method) -> tuple[str, torch.dtype | None]:
    """Returns the method of `Items` that takes all its parameters, and any dtype of its own."""
    name, dtypes = method.name, method.dtypes
    if name.startswith("standard_"):
        name = methods.TABLE_METHODS[method.distribution]
    usual = None if "float32" in dtypes else getattr(torch, dtypes[0])
    return "closed_integers" if method.endpoint else name, usual


# By their ids, which the compiler can follow.
_METHODS = {
    id(it): _described(it)
    for module in (choices, distributions, methods)
    for it in vars(module).values()
    if isinstance(it, Method)
}


def is_whole(given: Any) -> bool:
    """Whether it is one integer, which may be a symbol."""
    return isinstance(given, _WHOLE)


def shape_of(size: Any) -> tuple[Any, ...]:
    """Returns the shape for a `size`."""
    return (size,) if is_whole(size) else tuple(size)


def _scope() -> Any:
    """Returns the tracer, or else the number of the backward pass, or else -1."""
    return _operators.tracer() or torch._C._current_graph_task_id()


class Source:
    """A key's items, and the steps that they have taken."""

    def __init__(self, key: Tensor, ids: Any, steps_taken: int, step: Step) -> None:
        if not is_whole(steps_taken) or steps_taken < 0:
            raise ValueError(f"steps_taken must be one integer from 0 up, not {steps_taken!r}")
        self.key, self.steps_taken, self.step = key, steps_taken, step
        self.made_in = _scope()
        self.ids: Tensor | None = None
        self.span: list[int] = []
        self.shape: tuple[int, ...] = ()
        if isinstance(ids, range) and max(ids.start, ids.stop, abs(ids.step)) < 2**63:
            self.span, self.shape = [ids.start, ids.step, len(ids)], (len(ids),)
        elif is_whole(ids) and ids < 2**63:
            self.span = [ids]
        else:
            self.ids = ids if isinstance(ids, Tensor) else listed_ids(ids, key.device)
            if (
                self.ids.is_floating_point()
                or self.ids.is_complex()
                or self.ids.dtype is torch.bool
            ):
                raise TypeError(f"ids must be integers, not {self.ids.dtype}")
            self.shape = tuple(self.ids.shape)

    @property
    def given_ids(self) -> Any:
        """A tensor, a range or one number."""
        return _operators.spanned(self.span) if self.ids is None else self.ids

    @property
    def follows_replays(self) -> bool:
        """Whether a CUDA graph that holds a draw also derives its key from a tensor."""
        return self.step == "captured" or (self.step == "compiled" and bool(_operators.tracer()))

    def draw(self, method: Method, arguments: Any, size: Any, options: Any, *given: Any) -> Tensor:
        """As `_native.Source.draw`."""
        name, usual = _METHODS[id(method)]
        return self.call(name, arguments, size, usual, *given, **options)

    def tensor(self, given: Any) -> Tensor:
        """Returns a list or an array as a tensor, with all the digits that it has."""
        if isinstance(given, Tensor):
            return given
        listed = (
            given if torch.compiler.is_dynamo_compiling() else _arrays.on_host("a parameter", given)
        )
        return torch.as_tensor(np.array(listed), device=self.key.device)

    def call(
        self,
        method: str,
        parameters: Any,
        size: Any,
        usual: torch.dtype | None,
        dtype: Any = None,
        out: Tensor | None = None,
        **others: Any,
    ) -> Tensor:
        """Draws, and moves the items on."""
        if others:
            raise TypeError(f"in parlcg.torch, a draw takes dtype and out, but no {min(others)}")
        if (scope := _scope()) not in (-1, self.made_in):
            raise RuntimeError(_CHANGES_IN_BACKWARD if type(scope) is int else _REPEATS_IN_TRACE)
        given = [it if isinstance(it, _NUMBER) else self._parameter(it) for it in parameters]
        tensors = [it for it in given if isinstance(it, Tensor)]
        dtype, shape = _dtype(dtype, out, usual), self._shape(method, tensors, size, out)
        steps = _steps(method, given, dtype, shape, self.shape)
        device = self._device(tensors, out)
        # Python lets no other thread in between these two lines, so none gets the same steps.
        first = self.steps_taken
        self.steps_taken = first + steps
        try:
            if out is not None and _shards.is_sharded(out):
                _shards.fill(self, first, method, given, out, _steps_of_value(method, dtype))
                return out
            if tensors:
                given = [it.to(device) if isinstance(it, Tensor) else it for it in given]
            ids = None if self.ids is None else self.ids.to(device)
            items = self.key, ids, self.span, first, steps
            if _operators.is_plain(self.key, ids, out, *tensors):
                out = torch.empty(shape, dtype=dtype, device=device) if out is None else out
                return _operators.fill(out, items, method, given, self.follows_replays)
            values = _gradients.with_gradient(
                method,
                given,
                dtype,
                lambda own, of: self._operate(items, method, own, shape, of, device),
            )
            return values if out is None else out.copy_(values)
        except BaseException:
            if self.steps_taken == first + steps:
                self.steps_taken = first
            raise

    def _operate(
        self, items: Any, method: str, given: list[Any], shape: Any, dtype: Any, device: Any
    ) -> Any:
        numbers = [0 if isinstance(it, Tensor) else it for it in given]
        arrays = [it if isinstance(it, Tensor) else None for it in given]
        draw = _operators.DRAW if self.follows_replays else _operators.FIXED_DRAW
        return draw(*items, method, numbers, arrays, list(shape), dtype, device)

    def _parameter(self, given: Any) -> Any:
        return given.item() if isinstance(given, np.generic) else self.tensor(given)

    def _shape(
        self, method: str, tensors: list[Tensor], size: Any, out: Tensor | None
    ) -> tuple[Any, ...]:
        if size is not None:
            shape = shape_of(size)
            if out is not None and shape != tuple(out.shape):
                raise ValueError(f"the result has shape {shape}, but out has {tuple(out.shape)}")
        elif out is not None:
            shape = tuple(out.shape)
        else:
            shapes = [it.shape[: it.ndim - (method in _gradients.WEIGHTED)] for it in tensors]
            if all(len(it) <= len(self.shape) for it in shapes):
                return self.shape
            shape = tuple(torch.broadcast_shapes(*shapes) if shapes[1:] else shapes[0])
        if shape[: len(self.shape)] != self.shape:
            raise ValueError(
                f"the result has shape {shape}, which must begin with the ids' shape {self.shape}: "
                "size is the full shape, as in NumPy"
            )
        return shape

    def _device(self, tensors: list[Tensor], out: Tensor | None) -> torch.device:
        """Returns that of `out`, or of any tensor that is not on the CPU."""
        device = None if out is None else out.device
        for it in (self.key, self.ids, *tensors):
            if it is not None and not it.is_cpu:
                if device is not None and device != it.device:
                    raise ValueError(
                        f"the key and the tensors are on both {device} and {it.device}: move one"
                    )
                device = it.device
        return self.key.device if device is None else device


def listed_ids(ids: Any, device: torch.device) -> Tensor:
    """Returns ids that are no tensor as one of `uint64`."""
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


def _steps(
    method: str, given: list[Any], dtype: torch.dtype, shape: tuple[Any, ...], ids: tuple[Any, ...]
) -> Any:
    """Returns those of a row, for which the compiler cannot ask. The operator checks them."""
    if method == "sample":
        *rows, categories = given[0].shape
        return math.prod(shape[len(ids) : choices.axes_of_samples(ids, tuple(rows))]) * categories
    width = math.prod(shape[len(ids) :])
    if method == "permutation":
        return 2 * min(width, 1)
    if method == "direction":
        return width // given[0] * (given[0] - 1)
    return width * _steps_of_value(method, dtype)


def _steps_of_value(method: str, dtype: torch.dtype) -> int:
    return 2 if dtype in _WIDE and method.endswith("integers") else 1
