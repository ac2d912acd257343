"""Filling a DTensor, of which each rank makes only its own shard."""

import itertools
import math
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from ._gradients import WEIGHTED

if TYPE_CHECKING:
    from ._source import Source

_OF_WHOLE_ROWS = ("direction", "permutation", "sample")


def is_sharded(out: Tensor) -> bool:
    """Whether it is a DTensor."""
    if type(out) is Tensor:
        return False
    module = sys.modules.get("torch.distributed.tensor")
    return module is not None and isinstance(out, module.DTensor)


def fill(
    source: "Source", first: int, method: str, given: list[Any], out: Any, steps_of_value: int
) -> None:
    """Gives each element of this rank's shard the value that it has in the whole.

    Each item had taken `first` steps before.
    """
    if out.requires_grad and torch.is_grad_enabled():
        raise RuntimeError("out requires grad: fill it under torch.no_grad()")
    if any(isinstance(it, Tensor) and is_sharded(it) for it in (source.ids, *given)):
        raise TypeError("the ids and the parameters must be plain tensors, of the whole array")
    block, axes = _block_of(out), len(source.shape)
    if block is None:
        return
    if method in _OF_WHOLE_ROWS and any(axis >= axes for axis in _sharded_axes(out)):
        raise ValueError(f"{method}() fills a DTensor only if that is sharded along the ids' axes")
    ids, shard = _ids_of(source, block[:axes]), out.to_local()
    for run in _runs(block, out.shape, axes):
        column = sum(run[at].start * math.prod(out.shape[at + 1 :]) for at in range(axes, out.ndim))
        steps_taken = first + column * steps_of_value
        parameters = [_part(it, out.shape, run, method, axes) for it in given]
        own = tuple(
            slice(it.start - of.start, it.stop - of.start)
            for it, of in zip(run, block, strict=True)
        )
        items = type(source)(source.key, ids, steps_taken, source.step)
        items.call(method, parameters, None, None, out=shard[own])


def _ids_of(source: "Source", rows: list[range]) -> Any:
    if source.ids is not None:
        return source.ids[_slices(rows)]
    if not rows:
        return source.span[0]
    first, step, _ = source.span
    return range(first + step * rows[0].start, first + step * rows[0].stop, step)


def _runs(block: list[range], shape: torch.Size, axes: int) -> Iterator[list[range]]:
    """Yields the parts of a block in which each item's draws follow one another."""
    last_cut = max(
        (at for at in range(axes, len(shape)) if len(block[at]) != shape[at]), default=axes
    )
    for place in itertools.product(*block[axes:last_cut]) if all(block) else ():
        yield [*block[:axes], *(range(it, it + 1) for it in place), *block[last_cut:]]


def _part(parameter: Any, shape: Any, run: list[range], method: str, axes: int) -> Any:
    """Returns what a run reads of a parameter. The first `axes` are those of the ids."""
    if not isinstance(parameter, Tensor) or parameter.ndim <= (method in WEIGHTED):
        return parameter
    if method == "sample":
        # Its weights begin with the ids' axes, where any other parameter ends with the result's.
        own = parameter.shape[min(axes, parameter.ndim - 1) :]
        return parameter.expand(*shape[:axes], *own)[_slices(run[:axes])]
    categories = parameter.shape[-1:] if method in WEIGHTED else ()
    return parameter.expand(*shape, *categories)[_slices(run)]


def _slices(ranges: list[range]) -> tuple[slice, ...]:
    return tuple(slice(it.start, it.stop) for it in ranges)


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
    shape, own = tuple(map(len, block)), tuple(out.to_local().shape)
    # An empty shard may have any empty shape.
    if shape != own and (all(shape) or all(own)):
        raise ValueError(f"this rank's shard has the shape {own}, but its placements give {shape}")
    return block
