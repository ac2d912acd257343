"""Filling host memory."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _gpu, _native
from ._arguments import whole
from ._warn import warn

Devices = str | int | Sequence[str] | None

PIECE = 256 << 20
"""The bytes that one call of the library makes. Python sees Ctrl-C between calls."""
_BYTES_PER_JUMP = 128


class Hardware(NamedTuple):
    """What the caller has said about the making of values in host memory."""

    devices: Devices = None
    threads: int | None = None
    failover: bool | None = None


def devices_text(devices: Devices) -> str:
    """Returns `devices` as the library reads it."""
    if devices is None:
        return "auto"
    return ",".join(map(str, devices)) if isinstance(devices, list | tuple) else str(devices)


def refuse_others(devices: Devices, ordinal: int, subject: str) -> None:
    """Raises unless `devices` leaves the work to the GPU on which `subject` is."""
    if devices_text(devices) not in ("auto", f"cuda:{ordinal}"):
        raise ValueError(f"{subject} on cuda:{ordinal}, which will do the work: omit devices")


def choose(hardware: Hardware) -> _native.Devices:
    """Finds the devices, and warns the caller of a method if they are fewer than it asked for."""
    devices, threads, failover = hardware
    if not (failover is None or isinstance(failover, bool | np.bool_)):
        raise TypeError(f"failover must be True, False or None, not {failover!r}")
    threads = None if threads is None else whole("threads", threads, 1, 2**32 - 1)
    chosen = _native.Devices(devices_text(devices), threads, failover)
    if note := chosen.note():
        warn(note)
    return chosen


def flatten(out: Any) -> NDArray[Any]:
    """Returns a view of an array or tensor with one dimension, if the library can write there."""
    if not isinstance(out, np.ndarray):
        out = _gpu.claim(out).numpy()
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if not (out.flags.c_contiguous and out.flags.aligned):
        raise ValueError("out must be aligned and contiguous, in C order")
    return np.asarray(out).reshape(-1)


def fill(devices: _native.Devices, values: _native.Values, first: int, out: NDArray[Any]) -> None:
    """Writes the values from index `first` on."""
    step = PIECE // out.itemsize
    for start in range(0, out.size, step):
        devices.fill(values, first + start, out[start : start + step].view(np.uint8))


def gather(
    devices: _native.Devices,
    values: _native.Values,
    first: int,
    ids: NDArray[np.uint64],
    out: NDArray[Any],
) -> None:
    """Writes each id's values, of which there is at least one."""
    rows = out.reshape(len(ids), -1)
    width = rows.shape[1]
    step = PIECE // (rows[0].nbytes + _BYTES_PER_JUMP)
    if step == 0:
        for identity, row in zip(ids.tolist(), rows, strict=True):
            fill(devices, values, first + identity * width, row)
        return
    for start in range(0, len(ids), step):
        piece = rows[start : start + step].reshape(-1).view(np.uint8)
        devices.gather(values, first, ids[start : start + step], width, piece)


def named(ids: range | NDArray[np.uint64]) -> tuple[int, int, int] | NDArray[np.uint64]:
    """Returns ids as the library takes them."""
    return (ids.start, ids.step, len(ids)) if isinstance(ids, range) else ids.reshape(-1)


def draw(
    devices: _native.Devices,
    draws: _native.Draws,
    ids: range | NDArray[np.uint64],
    steps_taken: int,
    out: NDArray[Any],
    *,
    whole_rows: bool,
) -> None:
    """Writes a row for each item. A piece is some rows or, unless `whole_rows`, a part of one."""
    if out.size == 0:
        return
    ids = ids if isinstance(ids, range) else ids.reshape(-1)
    rows = out.reshape(len(ids), -1)
    height = max(1, PIECE // (rows[0].nbytes + _BYTES_PER_JUMP))
    width = rows.shape[1] if whole_rows else PIECE // out.itemsize
    for top in range(0, len(ids), height):
        some = named(ids[top : top + height])
        for left in range(0, rows.shape[1], width):
            piece = rows[top : top + height, left : left + width].reshape(-1).view(np.uint8)
            devices.draw(draws, some, steps_taken + left * draws.steps_each, piece)
