"""The two pure operators, `child` and `draw`. Exported programs name them, with these schemas."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import get_proxy_mode

from .. import _arrays, _native
from .._items import Items
from ._gradients import WEIGHTED, refuse_gradients

KEY_WORDS = 10
_MOST_INLINE_WEIGHTS = 256
_DRAW = (
    "(Tensor key, Tensor? ids, SymInt[] span, SymInt steps_taken, SymInt steps, str method, "
    "Scalar[] numbers, Tensor?[] arrays, SymInt[] size, ScalarType dtype, Device device) -> Tensor"
)
_ADAPTER: Any = _arrays.adapter_of(torch.empty(0, device="cpu"))


def child(key: Tensor, path: str | None, number: int | None, step: Tensor | None) -> Tensor:
    """Returns the key at the path, then at the number, and then at the step."""
    _check_device(key.device)
    if (key.shape, key.dtype) != ((KEY_WORDS,), torch.int64):
        raise ValueError(f"a key is {KEY_WORDS} of int64, not {tuple(key.shape)} of {key.dtype}")
    if number is not None:
        if number < 0:
            raise ValueError(f"a child's number is {number}, but must be 0 or more")
        path = f"{number:d}" if path is None else path + f"/{number:d}"
    out = key.new_empty(KEY_WORDS)
    _native.write_child(_read(key), path, None if step is None else _read(step), _read(out))
    return out


def fill(
    out: Tensor,
    items: tuple[Tensor, Tensor | None, list[int], int, int],
    method: str,
    parameters: list[Any],
    follows_replays: bool,
) -> Tensor:
    """Draws into `out`. `items` has a key, ids or their span, and steps so far and to take."""
    key, ids, span, steps_taken, steps = items
    _check_device(out.device)
    listed = spanned(span) if ids is None else _read(ids)
    # A GPU's tensor without axes would be waited for, as a number is.
    given = [it.reshape(1) if isinstance(it, Tensor) and not it.ndim else it for it in parameters]
    drawn = object.__new__(Items)
    drawn._source = source = _native.operator_items(
        _read(key), listed, steps_taken, follows_replays
    )
    _method(method)(drawn, *given, out=out if out.ndim else out[None])
    if source.steps_taken != steps_taken + steps:
        raise ValueError(f"{method}() takes {source.steps_taken - steps_taken} steps, not {steps}")
    return out


def spanned(span: list[int]) -> Any:
    """Returns the range with this start, step and length, or else the one id."""
    return range(span[0], span[0] + span[1] * span[2], span[1]) if span[1:] else span[0]


def _read(tensor: Tensor) -> Any:
    if tensor.dtype is not torch.int64 and tensor.dtype is not torch.uint64:
        tensor = tensor.long()
    return _ADAPTER.read_integers(tensor if tensor.is_contiguous() else tensor.contiguous())


@functools.cache
def _check_device(device: torch.device) -> None:
    if device.type != "cpu" and (device.type != "cuda" or torch.version.hip):
        kind = "an AMD GPU" if device.type == "cuda" else device.type
        raise ValueError(f"parlcg draws on the CPU and on NVIDIA's GPUs, and not on {kind}")


def _categorical(items: Items, weights: Tensor, out: Tensor) -> None:
    # A table would be waited for, which a row for each value is not.
    is_short = weights.is_cuda and weights.ndim == 1 and len(weights) <= _MOST_INLINE_WEIGHTS
    items.categorical(weights[None] if is_short else weights, out=out)


@functools.cache
def _method(name: str) -> Callable[..., Any]:
    others: dict[str, Callable[..., Any]] = {
        "categorical": _categorical,
        "closed_integers": functools.partial(Items.integers, endpoint=True),
        "sample": lambda items, p, out: items.choice(p.shape[-1], None, False, p, out=out),
    }
    return others.get(name) or getattr(Items, name)


def _draw(follows_replays: bool, *given: Any) -> Tensor:
    *items, method, numbers, arrays, size, dtype, device = given
    parameters = [number if it is None else it for number, it in zip(numbers, arrays, strict=True)]
    out = torch.empty(size, dtype=dtype, device=device)
    return fill(out, tuple(items), method, parameters, follows_replays)


def _each(operator: Any, info: Any, axes: Any, *given: Any) -> tuple[Tensor, int]:
    """The rule for `vmap` that calls the operator for each member of the batch."""

    def member(it: Any, axis: Any, at: int) -> Any:
        if isinstance(it, list) and isinstance(axis, list):
            return [member(*pair, at) for pair in zip(it, axis, strict=True)]
        return it if axis is None else it.select(axis, at)

    members = (member(list(given), list(axes), at) for at in range(info.batch_size))
    return torch.stack([operator(*it) for it in members]), 0


def _batched_draw(operator: Any, info: Any, axes: Any, *given: Any) -> tuple[Tensor, int]:
    """A batch of ids is one more axis of ids."""
    refuse_gradients(given[5], given[7])
    if axes[0] is not None or axes[1] is None or (given[5] == "sample" and info.batch_size):
        return _each(operator, info, axes, *given)
    key, ids, *middle, arrays, size, dtype, device = given
    of_categories = middle[3] in WEIGHTED

    def batched(array: Any, axis: int | None) -> Any:
        if axis is None:
            return array
        return array.movedim(axis, 0)[
            (slice(None), *[None] * (len(size) + of_categories + 1 - array.ndim))
        ]

    arrays = [batched(*it) for it in zip(arrays, axes[7] or [None] * len(arrays), strict=True)]
    return operator(
        key, ids.movedim(axes[1], 0), *middle, arrays, [info.batch_size, *size], dtype, device
    ), 0


def _define(name: str, schema: str, real: Any, fake: Any, batched: Any, *tags: Any) -> Any:
    _LIBRARY.define(name + schema, tags=(torch.Tag.pt2_compliant_tag, *tags))
    _LIBRARY.impl(name, real, "CompositeExplicitAutograd")
    operator = getattr(torch.ops.parlcg, name).default
    torch.library.register_fake(operator, fake, lib=_LIBRARY)
    torch.library.register_vmap(operator, functools.partial(batched, operator), lib=_LIBRARY)
    return operator


def _fake_draw(key: Tensor, *given: Any) -> Tensor:
    return torch.empty(given[-3], dtype=given[-2], device=given[-1])


_LIBRARY = torch.library.Library("parlcg", "DEF")
CHILD = _define(
    "child",
    "(Tensor key, str? path, SymInt? number, Tensor? step) -> Tensor",
    child,
    lambda key, *_: key.new_empty(KEY_WORDS),
    _each,
)
DRAW = _define("draw", _DRAW, functools.partial(_draw, True), _fake_draw, _batched_draw)
FIXED_DRAW = _define(
    "fixed_draw",
    _DRAW,
    functools.partial(_draw, False),
    _fake_draw,
    _batched_draw,
    torch.Tag.cudagraph_unsafe,
)
"""For a key that no tensor changes. Inductor leaves it out of CUDA graphs, and others refuse it."""


def tracer() -> Any:
    """Returns what records this thread's operators, if anything does."""
    # `is_compiling` would also be true while another thread compiles.
    if torch.compiler.is_dynamo_compiling():
        return "dynamo"
    return get_proxy_mode() if _ADAPTER.has_modes() else None


def is_plain(*tensors: Any) -> bool:
    """Whether nothing watches or transforms the operators, so that dispatch can be spared."""
    if torch.compiler.is_dynamo_compiling():
        return False
    if (
        _ADAPTER.has_modes()
        or torch._C._are_functorch_transforms_active()
        or forward_ad._current_level >= 0
    ):
        return False
    for it in tensors:
        if isinstance(it, Tensor) and (type(it) is not Tensor or it.is_meta or it.requires_grad):
            return False
    return True
