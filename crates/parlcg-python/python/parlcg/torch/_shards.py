"""Filling a DTensor, of which each rank makes only its own shard."""

import itertools
import math
import sys
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

if TYPE_CHECKING:
    from ._source import Source

_OF_WHOLE_ROWS = ("direction", "permutation", "sample")


def is_sharded(out: Tensor) -> bool:
    """Whether it is a DTensor."""
    if type(out) is Tensor:
        return False
    module = sys.modules.get("torch.distributed.tensor")
    return module is not None and isinstance(out, module.DTensor)


def fill(source: "Source", method: str, given: list[Any], out: Any, steps_of_value: int) -> None:
    """Gives each element of this rank's shard the value that it has in the whole."""
    if out.requires_grad and torch.is_grad_enabled():
        raise RuntimeError("out requires grad: fill it under torch.no_grad()")
    if any(isinstance(it, Tensor) and is_sharded(it) for it in (source.ids, *given)):
        raise TypeError("the ids and the parameters must be plain tensors, of the whole array")
    block, axes = _block_of(out), len(source.shape)
    if block is None:
        return
    cut = [at for at in range(axes, out.ndim) if len(block[at]) != out.shape[at]]
    if method in _OF_WHOLE_ROWS and any(axis >= axes for axis in _sharded_axes(out)):
        raise ValueError(f"{method}() fills a DTensor only if that is sharded along the ids' axes")
    rows, shard = tuple(slice(it.start, it.stop) for it in block[:axes]), out.to_local()
    ids: Any
    if source.ids is not None:
        ids = source.ids[rows]
    else:
        first, *rest = source.span
        ids = range(first, first + math.prod(rest), rest[0])[rows[0]] if rest else first

    # Within a row, a run of values ends at the last axis that is cut.
    last = max(cut, default=axes)
    for place in itertools.product(*block[axes:last]) if shard.numel() else ():
        whole = (
            *rows,
            *(slice(it, it + 1) for it in place),
            *(slice(it.start, it.stop) for it in block[last:]),
        )
        own = (
            *[slice(None)] * axes,
            *(
                slice(it - of.start, it - of.start + 1)
                for it, of in zip(place, block[axes:], strict=False)
            ),
        )
        column = sum(
            whole[at].start * math.prod(out.shape[at + 1 :]) for at in range(axes, out.ndim)
        )
        run = type(source)(
            source.key, ids, source.steps_taken + column * steps_of_value, source.step
        )
        of_categories = method in ("categorical", "sample")
        run.call(
            method,
            [_part(it, out.shape, whole, of_categories) for it in given],
            None,
            None,
            out=shard[own],
        )


def _part(parameter: Any, shape: torch.Size, block: tuple[slice, ...], of_categories: bool) -> Any:
    if not isinstance(parameter, Tensor) or parameter.ndim <= of_categories:
        return parameter
    return parameter.expand(*shape, *parameter.shape[parameter.ndim - of_categories :])[block]


def _sharded_axes(out: Any) -> list[int]:
    return [it.dim % out.ndim for it in out.placements if it.is_shard()]


def _block_of(out: Any) -> list[range] | None:
    """Returns this rank's positions along each axis, unless it is not in the mesh."""
    from torch.distributed.tensor import Replicate, Shard

    for placement in out.placements:
        if type(placement) not in (Replicate, Shard):
            raise ValueError(
                f"a DTensor's placements must be Shard or Replicate, not {placement!r}"
            )
    if (coordinate := out.device_mesh.get_coordinate()) is None:
        return None
    block = [range(it) for it in out.shape]
    for placement, rank, ranks in zip(
        out.placements, coordinate, out.device_mesh.shape, strict=True
    ):
        if type(placement) is Shard:
            each = -(-len(block[placement.dim]) // ranks)
            block[placement.dim] = block[placement.dim][rank * each : (rank + 1) * each]
    if (shape := tuple(map(len, block))) != (own := tuple(out.to_local().shape)) and (
        0 not in shape or 0 not in own
    ):
        raise ValueError(f"this rank's shard has the shape {own}, but its placements give {shape}")
    return block
