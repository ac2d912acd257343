"""What a method asks for, as data, shared by streams, items and lazy arrays."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from . import _native
from ._arguments import dtype_name, whole

_FLOATS = ("float64", "float32")
_SIGNED = ("int64", "int32")
_UNSIGNED = ("uint64", "uint32")
_RUST_NAMES = {name: name[0] + name[-2:] for name in _FLOATS + _SIGNED + _UNSIGNED}


class Request(NamedTuple):
    """A distribution. The first of its dtypes is the default."""

    method: str
    distribution: str | None
    """Its name in the library, or `None` for the native output."""
    numbers: tuple[float, ...]
    dtypes: tuple[str, ...]

    def choose(self, dtype: Any) -> str:
        """Returns the name of `dtype`, or of the default, if there are such values."""
        name = self.dtypes[0] if dtype is None else dtype_name(dtype)
        if name not in self.dtypes:
            hint = "; bits() gives other integers" if self.distribution is None else ""
            raise TypeError(f"{self.method}() gives {' or '.join(self.dtypes)}, not {name}{hint}")
        return name

    def values(self, generator: _native.Generator, dtype: str) -> _native.Values:
        """Returns the values from `generator`, if the library accepts the parameters."""
        return _native.Values(generator, self.distribution, self.numbers, _RUST_NAMES[dtype])

    def draws(self, key: _native.Key, dtype: str) -> _native.Draws:
        """Returns the draws from the items of `key`, if the library accepts the parameters."""
        assert self.distribution is not None, "items have no raw()"
        return _native.Draws(key, self.distribution, self.numbers, _RUST_NAMES[dtype])


class Row:
    """A row of the table of distributions, with a check for each of its parameters in turn."""

    def __init__(
        self,
        method: str,
        distribution: str,
        dtypes: Sequence[str],
        **checks: Callable[[str, Any], float],
    ) -> None:
        self._method, self._distribution, self._dtypes = method, distribution, tuple(dtypes)
        self._checks = checks.items()

    def request(self, *arguments: Any) -> Request:
        """Returns what the method asks for with these parameters."""
        pairs = zip(self._checks, arguments, strict=True)
        numbers = [check(name, argument) for (name, check), argument in pairs]
        return Request(self._method, self._distribution, tuple(numbers), self._dtypes)


RANDOM = Request("random", "uniform", (), _FLOATS)
BITS = Request("bits", "uniform", (), _UNSIGNED + _SIGNED)
STANDARD_NORMAL = Request("standard_normal", "normal", (0.0, 1.0), _FLOATS)


def standard_exponential(method: str) -> Request:
    """NumPy has two methods for it. Both are accepted, so that ported lines need no change."""
    if method not in ("zig", "inv"):
        raise ValueError(f"method must be 'zig' or 'inv', not {method!r}")
    return Request("standard_exponential", "exponential-scale", (1.0,), _FLOATS)


def integers(low: Any, high: Any, endpoint: bool) -> Request:
    """Integers in a range, which is given as NumPy takes it."""
    if high is None:
        low, high = 0, low
    low, high = whole("low", low, -(2**63), 2**64), whole("high", high, -(2**63), 2**64)
    return Request("integers", "uniform", (low, high + bool(endpoint)), _SIGNED + _UNSIGNED)


def raw(generator: _native.Generator) -> Request:
    """The original program's own output."""
    native = generator.native_type()
    dtypes = tuple(name for name, rust_name in _RUST_NAMES.items() if rust_name == native)
    if not dtypes:
        raise TypeError("arrays cannot hold this LCG's 128-bit output: use bits() or native_bits")
    return Request("raw", None, (), dtypes)
