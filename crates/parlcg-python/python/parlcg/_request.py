"""What a method asks for, as data, shared by streams, items and lazy arrays."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from . import _gpu, _native
from ._arguments import dtype_name, whole
from ._parameters import PLAIN, is_array, real_numbers, weights, whole_numbers

_FLOATS = ("float64", "float32")
_SIGNED = ("int64", "int32")
_UNSIGNED = ("uint64", "uint32")
RUST_NAMES = {name: name[0] + name[-2:] for name in _FLOATS + _SIGNED + _UNSIGNED}


class Request(NamedTuple):
    """A distribution. The first of its dtypes is the default."""

    method: str
    distribution: str | None
    """Its name in the library, or `None` for the native output."""
    numbers: tuple[Any, ...]
    """Each is a number or an array."""
    dtypes: tuple[str, ...]

    def varies(self) -> bool:
        """Whether the values have parameters of their own."""
        return not PLAIN.issuperset(map(type, self.numbers)) and self.distribution != "categorical"

    def permutes(self) -> bool:
        """Whether the values are the elements of a permutation."""
        return self.distribution == "permutation"

    def check_end(self, end: int) -> None:
        """Raises unless there are values up to the index `end`."""
        if self.permutes() and end > (n := self.numbers[0]):
            raise ValueError(f"{self.method}() has only {n} elements to give, but {end} are needed")

    def choose(self, dtype: Any) -> str:
        """Returns the name of `dtype`, or of the default, if there are such values."""
        name = self.dtypes[0] if dtype is None else dtype_name(dtype)
        if name not in self.dtypes:
            hint = "; bits() gives other integers" if self.distribution is None else ""
            raise TypeError(f"{self.method}() gives {' or '.join(self.dtypes)}, not {name}{hint}")
        return name

    def values(self, generator: _native.Generator, dtype: str) -> _native.Values:
        """Returns the values from `generator`, if the library accepts the parameters."""
        return _native.Values(generator, self.distribution, self.numbers, RUST_NAMES[dtype])

    def draws(self, key: _native.Key, dtype: str) -> _native.Draws:
        """Returns the draws from the items of `key`, if the library accepts the parameters."""
        assert self.distribution is not None, "items have no raw()"
        # The library tries one draw, which an empty permutation lacks.
        numbers = (max(1, *self.numbers),) if self.permutes() else self.numbers
        return _native.Draws(key, self.distribution, numbers, RUST_NAMES[dtype])


class Row:
    """A row of the table of distributions, with a check for each of its parameters in turn."""

    def __init__(
        self,
        method: str,
        distribution: str,
        dtypes: Sequence[str],
        **checks: Callable[[str, Any], Any],
    ) -> None:
        self._method, self._distribution, self._dtypes = method, distribution, tuple(dtypes)
        self._checks = checks.items()
        self._needs_no_check = float if set(checks.values()) == {real_numbers} else None

    def request(self, *arguments: Any) -> Request:
        """Returns what the method asks for with these parameters."""
        for argument in arguments:
            if type(argument) is not self._needs_no_check:
                pairs = zip(self._checks, arguments, strict=True)
                arguments = tuple([check(name, it) for (name, check), it in pairs])
                break
        # The class's own constructor would be a tenth of a small call.
        return tuple.__new__(Request, (self._method, self._distribution, arguments, self._dtypes))


RANDOM = Request("random", "uniform", (), _FLOATS)
BITS = Request("bits", "uniform", (), _UNSIGNED + _SIGNED)
STANDARD_NORMAL = Request("standard_normal", "normal", (0.0, 1.0), _FLOATS)
STANDARD_CAUCHY = Request("standard_cauchy", "t", (1.0,), _FLOATS)


def words(rust_name: str) -> Request:
    """The words from which values with parameters of their own are made."""
    (dtype,) = (name for name, its in RUST_NAMES.items() if its == rust_name)
    return (RANDOM if dtype in _FLOATS else BITS)._replace(dtypes=(dtype,))


def standard_gamma(shape: Any) -> Request:
    """The gamma distribution with a scale of 1."""
    return Request("standard_gamma", "gamma", (real_numbers("shape", shape), 1.0), _FLOATS)


def categorical(name: str, given: Any) -> Request:
    """Positions among some weights, which the argument `name` has given."""
    return Request("categorical", "categorical", (weights(name, given),), _SIGNED + _UNSIGNED)


def permutation(method: str, n: Any) -> Request:
    """The numbers below `n`, in a random order."""
    return Request(method, "permutation", (whole("n", n, 0, 2**63),), _SIGNED + _UNSIGNED)


def standard_exponential(method: str) -> Request:
    """NumPy has two methods for it. Both are accepted, so that ported lines need no change."""
    if method not in ("zig", "inv"):
        raise ValueError(f"method must be 'zig' or 'inv', not {method!r}")
    return Request("standard_exponential", "exponential-scale", (1.0,), _FLOATS)


def integers(low: Any, high: Any, endpoint: bool) -> Request:
    """Integers in a range, which is given as NumPy takes it."""
    if high is None:
        low, high = 0, low
    low, high = whole_numbers("low", low), whole_numbers("high", high)
    if endpoint:
        high = (_gpu.widened(high) if is_array(high) else high) + 1
    return Request("integers", "uniform", (low, high), _SIGNED + _UNSIGNED)


def raw(generator: _native.Generator) -> Request:
    """The original program's own output."""
    native = generator.native_type()
    dtypes = tuple(name for name, rust_name in RUST_NAMES.items() if rust_name == native)
    if not dtypes:
        raise TypeError("arrays cannot hold this LCG's 128-bit output: use bits() or native_bits")
    return Request("raw", None, (), dtypes)
