"""Each method's distribution as data, shared by eager and lazy arrays."""

from typing import Any, NamedTuple

from . import _native
from ._arguments import dtype_name, real, whole

_FLOATS = ("float64", "float32")
_SIGNED = ("int64", "int32")
_UNSIGNED = ("uint64", "uint32")
_RUST_NAMES = {name: name[0] + name[-2:] for name in _FLOATS + _SIGNED + _UNSIGNED}


class Law(NamedTuple):
    """A distribution. The first of its dtypes is the default."""

    method: str
    kind: str
    numbers: tuple[float, ...]
    dtypes: tuple[str, ...]

    def choose(self, dtype: Any) -> str:
        """Returns the name of `dtype`, or of the default, if there are such values."""
        name = self.dtypes[0] if dtype is None else dtype_name(dtype)
        if name not in self.dtypes:
            hint = "; bits() gives other integers" if self.kind == "native" else ""
            raise TypeError(f"{self.method}() gives {' or '.join(self.dtypes)}, not {name}{hint}")
        return name

    def values(self, generator: _native.Generator, dtype: str) -> _native.Values:
        """Returns the values from `generator`, if the library accepts the parameters."""
        return _native.Values(generator, self.kind, self.numbers, _RUST_NAMES[dtype])


RANDOM = Law("random", "standard", (), _FLOATS)
BITS = Law("bits", "standard", (), _UNSIGNED + _SIGNED)


def uniform(low: Any, high: Any) -> Law:
    """Floats in a range."""
    return Law("uniform", "floats", (real("low", low), real("high", high)), _FLOATS)


def normal(loc: Any, scale: Any) -> Law:
    """Normal floats."""
    return Law("normal", "normal", (real("loc", loc), real("scale", scale)), _FLOATS)


def exponential(scale: Any) -> Law:
    """Exponential floats."""
    return Law("exponential", "exponential", (real("scale", scale),), _FLOATS)


def integers(low: Any, high: Any, endpoint: bool) -> Law:
    """Integers in a range, which is given as NumPy takes it."""
    if high is None:
        low, high = 0, low
    low, high = whole("low", low, -(2**63), 2**64), whole("high", high, -(2**63), 2**64)
    return Law("integers", "integers", (low, high + bool(endpoint)), _SIGNED + _UNSIGNED)


def raw(generator: _native.Generator) -> Law:
    """The original program's own output."""
    native = generator.native_type()
    dtypes = tuple(name for name, rust_name in _RUST_NAMES.items() if rust_name == native)
    if not dtypes:
        raise TypeError("arrays cannot hold this LCG's 128-bit output: use bits() or native_bits")
    return Law("raw", "native", (), dtypes)
