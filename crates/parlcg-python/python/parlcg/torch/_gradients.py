"""Gradients of values that are a function of their parameters and of a standard draw."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

# The parameters of the standard draw, where `None` keeps the call's own; and the function.
_FORMS: dict[str, tuple[list[Any], Callable[..., Any]]] = {
    "normal": ([0.0, 1.0], lambda z, loc, scale: loc + scale * z),
    "lognormal": ([0.0, 1.0], lambda z, mean, sigma: torch.exp(mean + sigma * torch.log(z))),
    "uniform": ([0.0, 1.0], lambda u, low, high: low + (high - low) * u),
    "exponential": ([1.0], lambda e, scale: scale * e),
    "gamma": ([None, 1.0], lambda g, _, scale: scale * g),
}
_CHOICES = ("categorical", "sample")


def with_gradient(
    method: str, given: list[Any], dtype: torch.dtype, draw: Callable[[list[Any], Any], Tensor]
) -> Tensor:
    """Returns the values of `draw`, with the gradient that any parameter requires."""
    wanted = [isinstance(it, Tensor) and it.requires_grad for it in given]
    if not (any(wanted) and torch.is_grad_enabled()) or method in _CHOICES:
        return draw(given, dtype)
    standard, function = _FORMS[method] if method in _FORMS else ([None] * len(given), None)
    if function is None or any(
        it and own is None for it, own in zip(wanted, standard, strict=True)
    ):
        raise RuntimeError(
            f"{method}() has no gradient in a parameter that requires one: detach it"
        )
    parameters = [it if own is None else own for it, own in zip(given, standard, strict=True)]
    smooth = function(draw(parameters, dtype if dtype is torch.float64 else torch.float32), *given)
    # PyTorch may round the function otherwise than the draw does, so only its gradient is kept.
    return draw(given, dtype) - (smooth.detach() - smooth).to(dtype)
