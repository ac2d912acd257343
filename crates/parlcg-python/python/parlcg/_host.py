"""Filling NumPy arrays."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import whole

Devices = str | int | Sequence[str] | None

PIECE = 256 << 20
"""The bytes that one call of the library makes. Python sees Ctrl-C between calls."""
_BYTES_PER_JUMP = 128


def devices_text(devices: Devices) -> str:
    """Returns `devices` as the library reads it."""
    if devices is None:
        return "auto"
    return ",".join(map(str, devices)) if isinstance(devices, list | tuple) else str(devices)


def choose(devices: Devices, threads: int | None) -> _native.Devices:
    """Finds the devices, and warns the caller of a method if they are fewer than it asked for."""
    threads = None if threads is None else whole("threads", threads, 1, 2**32 - 1)
    chosen = _native.Devices(devices_text(devices), threads)
    if note := chosen.note():
        warnings.warn(note, RuntimeWarning, stacklevel=4)
    return chosen


def flatten(out: NDArray[Any]) -> NDArray[Any]:
    """Returns a view of `out` with one dimension, if the library can write there."""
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
