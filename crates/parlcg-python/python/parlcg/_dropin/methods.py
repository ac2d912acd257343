"""NumPy's methods whose calls are cut into runs, and the calls that allow it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._arguments import Shape
from .._native import Devices, normalise_rows
from .fill import SOURCES
from .request import shape_of
from .runs import Runs

LARGE = 1 << 17
"""The fewest values that repay starting threads."""
LONGEST_ROW = 128
"""Runs of longer rows would take too long to meet."""

PARAMETERS = {
    "beta": ("a", "b"),
    "binomial": ("n", "p"),
    "chisquare": ("df",),
    "dirichlet": ("alpha",),
    "f": ("dfnum", "dfden"),
    "gamma": ("shape", "scale"),
    "geometric": ("p",),
    "gumbel": ("loc", "scale"),
    "hypergeometric": ("ngood", "nbad", "nsample"),
    "laplace": ("loc", "scale"),
    "logistic": ("loc", "scale"),
    "lognormal": ("mean", "sigma"),
    "logseries": ("p",),
    "multinomial": ("n", "pvals"),
    "multivariate_hypergeometric": ("colors", "nsample"),
    "negative_binomial": ("n", "p"),
    "noncentral_chisquare": ("df", "nonc"),
    "noncentral_f": ("dfnum", "dfden", "nonc"),
    "pareto": ("a",),
    "poisson": ("lam",),
    "power": ("a",),
    "rayleigh": ("scale",),
    "standard_gamma": ("shape",),
    "standard_t": ("df",),
    "triangular": ("left", "mode", "right"),
    "vonmises": ("mu", "kappa"),
    "wald": ("mean", "scale"),
    "weibull": ("a",),
    "zipf": ("a",),
}
"""The methods that only NumPy's code serves, with their parameters before `size`."""

_ROWS = ("alpha", "pvals", "colors")
_NUMBERS = (int, float, np.integer, np.floating)


def in_runs(
    rng: np.random.Generator, name: str, arguments: dict[str, Any], devices: Callable[[], Devices]
) -> Any:
    """Returns the values for these named `arguments`, or None if the call is not one to cut.

    Whatever is in doubt is left to NumPy, which then raises its own errors.
    """
    arguments, source = dict(arguments), rng.bit_generator
    size, out = arguments.pop("size", None), arguments.pop("out", None)
    if type(source) not in SOURCES or not all(map(_is_shared, arguments, arguments.values())):
        return None
    method = getattr(np.random.Generator, name)

    def draw(own: np.random.Generator, count: int) -> Any:
        return method(own, size=count, **arguments)

    try:
        shape = shape_of(out.shape if size is None and out is not None else size)
        if math.prod(shape) < LARGE or (threads := devices().threads()) == 1:
            return None
        empty = draw(rng, 0)
        row = empty.shape[1:]
        if name == "dirichlet" and (alpha := _symmetric(arguments["alpha"])) is not None:
            return _symmetric_dirichlet(rng, alpha, shape + row, threads)
        if not 0 < math.prod(row) <= LONGEST_ROW or _repeats_itself(name, arguments):
            return None
        if out is None:
            out = np.empty(shape + row, empty.dtype)
        elif not (_is_plain(out) and (out.shape, out.dtype) == (shape, empty.dtype)):
            return None
    except (AttributeError, OverflowError, TypeError, ValueError):
        return None
    with source.lock:
        source.state = Runs(source, draw, out.reshape(-1, *row), threads).fill()
    return out


def _repeats_itself(name: str, arguments: dict[str, Any]) -> bool:
    """Whether a value is made of several gamma values whose shapes repeat.

    A run that groups those wrongly does so for ever. `standard_cauchy` has the same fault.
    """
    if name not in ("beta", "f", "dirichlet"):
        return False
    shapes = np.hstack(list(arguments.values())).tolist()
    has_gammas = max(shapes) > {"beta": 1, "f": 0, "dirichlet": 0.09}[name]
    return has_gammas and any(shapes == shapes[n:] + shapes[:n] for n in range(1, len(shapes)))


def _symmetric(alpha: Any) -> float | None:
    """Returns the one number in `alpha`, if a row is then made of gamma values of that shape."""
    alpha = np.asarray(alpha, float)
    return float(alpha[0]) if alpha.size and 0.1 <= alpha.min() == alpha.max() else None


def _symmetric_dirichlet(rng: np.random.Generator, alpha: float, shape: Shape, threads: int) -> Any:
    """Runs of such rows would never meet, but those of their gamma values do."""
    source, out = rng.bit_generator, np.empty(shape)
    with source.lock:
        twin = np.random.Generator(type(source)(0))
        twin.bit_generator.state = source.state
        gammas = Runs(source, lambda own, n: own.standard_gamma(alpha, n), out.reshape(-1), threads)
        state = gammas.fill()
        normalise_rows(out)
        if not np.array_equal(
            out.reshape(-1, shape[-1])[:64], twin.dirichlet([alpha] * shape[-1], 64)
        ):
            return None
        source.state = state
    return out


def _is_shared(name: str, argument: Any) -> bool:
    """Whether an argument is the same for all values, and lets NumPy keep nothing between them."""
    if name == "method":
        return isinstance(argument, str) and argument != "count"
    if name in _ROWS:
        return isinstance(argument, list | tuple | np.ndarray)
    return name == "dtype" or isinstance(argument, _NUMBERS)


def _is_plain(out: Any) -> bool:
    return type(out) is np.ndarray and bool(out.flags.c_contiguous and out.flags.behaved)
