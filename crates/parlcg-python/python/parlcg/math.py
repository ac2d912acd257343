"""Elementary functions that give the same bits on every CPU and GPU, in every release.

NumPy's, CuPy's and PyTorch's differ from one machine to the next. These are within 2 units in the
last place, and have C's results for zeros, infinities and NaN, with no warning or error.

>>> import parlcg
>>> parlcg.math.exp(-2.5), parlcg.math.pow([1, 4, 9], 0.5)
(0.0820849986238988, array([1., 2., 3.]))

An argument is a number or an array, and the result lies where the arrays do. It is `float32` if
they all hold floats no wider than that, and otherwise `float64`. `out` is a contiguous array of
that dtype, to fill and return.
"""

from typing import Any

from ._native import apply as _apply

__all__ = ["cos", "exp", "log", "multiply", "pow", "sin"]

_EXP, _LOG, _SIN, _COS, _POW = range(5)


def exp(x: Any, /, out: Any = None) -> Any:
    """Returns e to the power `x`."""
    return _apply(_EXP, (x,), out)


def log(x: Any, /, out: Any = None) -> Any:
    """Returns the natural logarithm of `x`."""
    return _apply(_LOG, (x,), out)


def sin(x: Any, /, out: Any = None) -> Any:
    """Returns the sine of `x` radians."""
    return _apply(_SIN, (x,), out)


def cos(x: Any, /, out: Any = None) -> Any:
    """Returns the cosine of `x` radians."""
    return _apply(_COS, (x,), out)


def pow(x: Any, y: Any, /, out: Any = None) -> Any:
    """Returns `x` to the power `y`, which broadcast together."""
    return _apply(_POW, (x, y), out)


def multiply(x: Any, y: Any, /) -> Any:
    """Returns `x * y` in floats. In a kernel of Numba's, it is never fused with a later sum."""
    return 1.0 * x * y
