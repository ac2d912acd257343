"""Gradients of values that are a function of their parameters and of a standard draw."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch._C._functorch import is_batchedtensor
from torch.autograd import forward_ad

# The parameters of the standard draw, where `None` keeps the call's own; and the function.
_FORMS: dict[str, tuple[list[Any], Callable[..., Any]]] = {
    "normal": ([0.0, 1.0], lambda z, loc, scale: loc + scale * z),
    "lognormal": ([0.0, 1.0], lambda z, mean, sigma: torch.exp(mean + sigma * torch.log(z))),
    "uniform": ([0.0, 1.0], lambda u, low, high: low + (high - low) * u),
    "exponential": ([1.0], lambda e, scale: scale * e),
    "gamma": ([None, 1.0], lambda g, _, scale: scale * g),
}
WEIGHTED = ("categorical", "sample")
"""The methods whose parameter has one more axis, of weights. A choice has no gradient in those."""


def _is_batched(parameter: Any) -> bool:
    """Whether `vmap` hides that it may require a gradient."""
    return isinstance(parameter, Tensor) and is_batchedtensor(parameter)


def _is_differentiated(parameter: Any) -> bool:
    if not isinstance(parameter, Tensor) or _is_batched(parameter):
        return False
    has_tangent = forward_ad.unpack_dual(parameter).tangent is not None
    return has_tangent or (parameter.requires_grad and torch.is_grad_enabled())


def refuse_gradients(method: str, parameters: list[Any]) -> None:
    """Raises if one of them requires a gradient."""
    if any(_is_differentiated(it) for it in parameters):
        raise RuntimeError(
            f"{method}() has no gradient in a parameter that requires one: detach it"
        )


def with_gradient(
    method: str, given: list[Any], dtype: torch.dtype, draw: Callable[[list[Any], Any], Tensor]
) -> Tensor:
    """Returns the values of `draw`, with the gradient that any parameter requires."""
    if method in WEIGHTED:
        return draw([given[0].detach()], dtype)
    if method not in _FORMS:
        refuse_gradients(method, given)
        return draw(given, dtype)
    standard, function = _FORMS[method]
    pairs = list(zip(given, standard, strict=True))
    refuse_gradients(method, [it for it, own in pairs if own is None])
    values = draw(
        [it.detach() if isinstance(it, Tensor) and own is not None else it for it, own in pairs],
        dtype,
    )
    if not any(
        own is not None and (_is_batched(it) or _is_differentiated(it)) for it, own in pairs
    ):
        return values
    wide = dtype if dtype is torch.float64 else torch.float32
    widened = [
        it.to(torch.promote_types(it.dtype, wide)) if isinstance(it, Tensor) else it for it in given
    ]
    standard_values = draw([it if own is None else own for it, own in pairs], wide)
    smooth: Tensor = function(standard_values, *widened)
    # PyTorch may round the function otherwise than the draw does, so only its gradient is kept.
    # Where it overflows the difference is NaN, and so is the gradient, as for PyTorch's own `exp`.
    return values - (smooth.detach() - smooth).nan_to_num().to(dtype)
