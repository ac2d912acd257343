"""Totals that do not depend on how the work was divided."""

import functools
import sys
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from . import _arrays, _native

_UNIT_BITS = 1074
"""Every float is a whole number of units of 2**-1074."""
_DIGITS = 33
_DIGIT_BITS = 64


class Sum:
    """The exact sum of some numbers, so the same in any order and on any device.

    >>> total = Sum([1e100, 0.1]) + Sum([-1e100, 0.2])
    >>> total.value, total.terms
    (0.30000000000000004, 4)

    `terms` is a number, a `Sum`, an array of any library, or an iterable of those, and `+`
    takes the same. Floats and integers are added without rounding. An array on a GPU is added
    there, on its library's current stream, for which the call waits.

    A sum never changes: `+=` makes a new one. The integer 0 on the left of `+` is no term, so that
    the built-in `sum` adds sums. Two sums are equal if their exact totals and counts of terms are,
    and a sum equals the number that is its `value`.
    """

    __slots__ = ("_sum",)
    __module__ = "parlcg"
    __hash__ = None  # type: ignore[assignment]
    # Otherwise `array + total` would be an array of sums.
    __array_ufunc__ = None

    def __init__(self, terms: Any = ()) -> None:
        if plain := _arrays.adapter_of(terms).read_plain(terms):
            self._sum: _native.Sum = _native.Sum.of_array(plain)
        else:
            self._sum = functools.reduce(_native.Sum.merged, _sums_of(terms), _EMPTY)

    @property
    def value(self) -> float:
        """The float nearest to the total, as `math.fsum` gives it.

        Raises:
            ValueError: If a term was infinite or NaN.
            OverflowError: If the total is too large for a float.
        """
        return self._sum.value()

    @property
    def terms(self) -> int:
        """The number of terms."""
        return self._sum.parts()[1]

    def as_integer_ratio(self) -> tuple[int, int]:
        """Returns the total without rounding, as a fraction in its lowest terms."""
        total, _, non_finite_terms = self._exactly()
        if non_finite_terms:
            raise ValueError("a term of the sum is infinite or NaN")
        return total.as_integer_ratio()

    def _exactly(self) -> tuple[Fraction, int, int]:
        """Returns the total of the finite terms, the count of all, and that of the others."""
        digits, terms, non_finite_terms = self._sum.parts()
        units = sum(digit << _DIGIT_BITS * place for place, digit in enumerate(digits))
        return Fraction(units, 1 << _UNIT_BITS), terms, non_finite_terms

    def __float__(self) -> float:
        return self.value

    def __add__(self, other: Any) -> "Sum":
        return Sum((self, other))

    def __radd__(self, other: Any) -> "Sum":
        return self if type(other) is int and other == 0 else self + other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Sum):
            return self._exactly() == other._exactly()
        if not isinstance(other, int | float | np.integer | np.floating):
            return NotImplemented
        try:
            # NumPy would round the value to the type of its own number.
            return bool(self.value == (other.item() if isinstance(other, np.generic) else other))
        except (ValueError, OverflowError):
            return False

    def __repr__(self) -> str:
        try:
            value = repr(self.value)
        except (ValueError, OverflowError) as error:
            value = str(error)
        return f"<Sum of {self.terms} term{'s' * (self.terms != 1)}: {value}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle names only this class, and holds only integers that owe nothing to its insides.
        total, terms, non_finite_terms = self._exactly()
        return Sum, (), (*total.as_integer_ratio(), terms, non_finite_terms)

    def __setstate__(self, state: tuple[int, int, int, int]) -> None:
        numerator, denominator, terms, non_finite_terms = state
        self._sum = _from_units((numerator << _UNIT_BITS) // denominator, terms, non_finite_terms)


def _from_units(units: int, terms: int, non_finite_terms: int = 0) -> _native.Sum:
    digits = []
    for _ in range(_DIGITS - 1):
        units, digit = divmod(units, 1 << _DIGIT_BITS)
        digits.append(digit)
    return _native.Sum([*digits, units], terms, non_finite_terms)


_EMPTY = _from_units(0, 0)


def _sums_of(terms: Any) -> Iterator[_native.Sum]:
    """Yields sums that together are that of `terms`."""
    if isinstance(terms, Sum):
        yield terms._sum
    elif isinstance(terms, int | float):
        yield from _sums_of_each([terms])
    elif isinstance(terms, np.ndarray) and terms.dtype == object:
        yield from _sums_of_each(terms.flat)
    elif hasattr(type(terms), "columns"):
        # One array of them all would round the integers.
        yield from _sums_of_each(_columns(terms))
    elif hasattr(terms, "tocoo"):
        raise TypeError("a Sum takes no sparse matrix: pass its tocsr().data")
    elif hasattr(terms, "__array__") or hasattr(terms, "__dlpack__"):
        yield _native.Sum.of_array(_arrays.terms(terms))
    elif isinstance(terms, Iterable) and not isinstance(terms, str | bytes | Mapping):
        yield from _sums_of_each(terms)
    else:
        raise TypeError(f"a Sum takes floats, integers and arrays, not {type(terms).__name__}")


def _columns(table: Any) -> list[Any]:
    """Those of a table of pandas, Polars or Arrow. Names may repeat, so they go by position."""
    if hasattr(table, "iloc"):
        return [table.iloc[:, place] for place in range(len(table.columns))]
    return list(table.get_columns() if hasattr(table, "get_columns") else table.columns)


def _sums_of_each(terms: Iterable[Any]) -> Iterator[_native.Sum]:
    # One array of them all would round the integers.
    floats, integers = [], []
    for term in terms:
        if isinstance(term, float):
            floats.append(term)
        elif isinstance(term, int):
            integers.append(term)
        else:
            yield from _sums_of(term)
    if floats:
        yield _native.Sum.of_array(np.array(floats))
    if integers:
        if max(map(abs, integers)) > sys.float_info.max:
            raise OverflowError("a term of the sum is an integer beyond the range of a float")
        yield _from_units(sum(integers) << _UNIT_BITS, len(integers))
