"""Values whose parameters are arrays.

The parameters are checked, the words are drawn as any others are, and each then becomes its value.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _gpu, _host, _native, _request
from ._arguments import Shape
from ._host import Hardware
from ._parameters import is_array
from ._request import Request


class Call(NamedTuple):
    """What the library is asked for."""

    distribution: str | None
    given: list[Any]
    """For each parameter: a number, a flat array, or the type and address of one on a GPU."""
    type_name: str
    values: int


def natural_shape(request: Request, leading: Shape) -> Shape:
    """Returns the shape of a result that has no `size`, for ids of the shape `leading`."""
    shape = np.broadcast_shapes(*(tuple(it.shape) for it in _arrays(request)))
    return shape if len(shape) > len(leading) else leading


def check_shape(request: Request, shape: Shape) -> None:
    """Raises unless each array broadcasts to `shape`."""
    for own in (tuple(it.shape) for it in _arrays(request)):
        pairs = zip(reversed(own), reversed(shape), strict=False)
        if len(own) > len(shape) or any(mine not in (1, wanted) for mine, wanted in pairs):
            raise ValueError(
                f"a parameter of shape {own} does not broadcast to the result's {shape}"
            )


def words_of(request: Request, dtype: str) -> tuple[Request, int]:
    """Returns what gives the words, and how many each value takes."""
    empty = [np.empty(0, it) if it else 0 for it in _wide_dtypes(request, dtype)]
    name, each = _native.words_of(_call(request, dtype, empty, (0,)))
    return _request.words(name), each


def make(
    request: Request,
    dtype: str,
    shape: Shape,
    draw_words: Callable[[Request, int, Any], object],
    *,
    out: Any,
    ids: Any,
    hardware: Hardware,
) -> Any:
    """Returns the values. `draw_words` takes what `words_of` gives, and an array to fill."""
    check_shape(request, shape)
    words_request, each = words_of(request, dtype)
    words_shape, (words_dtype,) = (*shape, each), words_request.dtypes
    like = next((it for it in (out, ids, *request.numbers) if _gpu.ordinal(it) is not None), None)
    if like is None:
        out = np.empty(shape, dtype) if out is None else out
        # The devices that were asked for draw the words, and speak for themselves.
        cpu, flat = _host.choose(Hardware("cpu", hardware.threads)), _host.flatten(out)
        call = checked_on_host(request, dtype, shape, cpu, flat)
        # Words that fit go where their values will.
        fits = each * np.dtype(words_dtype).itemsize == flat.itemsize
        words = flat.view(words_dtype) if fits else np.empty(flat.size * each, words_dtype)
        draw_words(words_request, each, words.reshape(words_shape))
        _native.apply_host(call, cpu, None if fits else words.view(np.uint8), flat.view(np.uint8))
        return out

    if out is not None and _gpu.ordinal(out) is None:
        raise ValueError(f"an argument is in {_gpu.home(like)}, so out must be too: move one")
    out = _gpu.empty(shape, dtype, like) if out is None else out
    place = _gpu.place_of(out)
    _host.refuse_others(hardware.devices, place.ordinal, "the arrays are")
    wide = list(zip(request.numbers, _wide_dtypes(request, dtype), strict=True))
    # These own the memory that the call names.
    held = [_gpu.broadcast(it, its, out) if its else it for it, its in wide]
    given = [
        (_request.RUST_NAMES[its], _gpu.address(it)) if its else it
        for it, (_, its) in zip(held, wide, strict=True)
    ]
    call = _call(request, dtype, given, shape)
    _raise_if_refused(_native.check_gpu(call, place), shape, None)
    words = _gpu.empty(words_shape, words_dtype, like=out)
    draw_words(words_request, each, words)
    _native.apply_gpu(call, _gpu.address(words), place)
    return out


def checked_on_host(
    request: Request,
    dtype: str,
    shape: Shape,
    cpu: _native.Devices,
    out: NDArray[Any],
    corner: Shape | None = None,
) -> Call:
    """Returns the call, unless a parameter is refused. A block of an array starts at `corner`."""

    def flat(array: Any, wide: str) -> NDArray[Any]:
        elements = np.require(
            np.broadcast_to(_gpu.to_host(array), shape), wide, ["C", "A"]
        ).reshape(-1)
        return elements.copy() if np.may_share_memory(elements, out) else elements

    pairs = zip(request.numbers, _wide_dtypes(request, dtype), strict=True)
    call = _call(request, dtype, [flat(it, wide) if wide else it for it, wide in pairs], shape)
    _raise_if_refused(_native.check_host(call, cpu), shape, corner)
    return call


def _arrays(request: Request) -> list[Any]:
    return list(filter(is_array, request.numbers))


def _wide_dtypes(request: Request, dtype: str) -> list[str | None]:
    """Returns the dtype in which the library takes each array, and `None` for each number."""
    whole = _native.whole_parameters(
        request.distribution, len(request.numbers), _request.RUST_NAMES[dtype]
    )
    return [
        None if not is_array(it) else _gpu.wide_dtype(it) if is_whole else "float64"
        for it, is_whole in zip(request.numbers, whole, strict=True)
    ]


def _call(request: Request, dtype: str, given: list[Any], shape: Shape) -> Call:
    return Call(request.distribution, given, _request.RUST_NAMES[dtype], math.prod(shape))


def _raise_if_refused(refusal: tuple[int, str] | None, shape: Shape, corner: Shape | None) -> None:
    if refusal is not None:
        position, cause = refusal
        index = np.add(np.unravel_index(position, shape), corner or 0).tolist()
        raise ValueError(f"at index {index[0] if len(index) == 1 else tuple(index)}, {cause}")
