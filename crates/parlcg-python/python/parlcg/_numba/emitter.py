"""Emitting a call of a scalar function, for either device."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from . import cpu, gpu

WORD, _WHOLE = ir.IntType(64), ir.IntType(128)
_MOST_ARGUMENTS = 4


class Typed(NamedTuple):
    """An argument of a call that is being compiled. It has no value while types are inferred."""

    type: Any
    value: Any = None


class Emitter:
    """Writes the code of one call. An argument of a scalar function is an integer of 128 bits."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def cast(self, given: Any, to: Any) -> Any:
        """Returns a `Typed` or a Python number as a value of that type."""
        if not isinstance(given, Typed):
            return self.context.get_constant(to, given)
        return self.context.cast(self.builder, given.value, given.type, to)

    def real(self, given: Any) -> Any:
        """Returns the argument for any number."""
        return self.builder.zext(
            self.builder.bitcast(self.cast(given, types.float64), WORD), _WHOLE
        )

    def whole(self, given: Any) -> Any:
        """Returns the argument for an integer of either sign."""
        if not isinstance(given, Typed):
            return _WHOLE(given)
        if getattr(given.type, "signed", False):
            return self.builder.sext(self.cast(given, types.int64), _WHOLE)
        return self.builder.zext(self.cast(given, types.uint64), _WHOLE)

    def elements(self, start: Any, count: Any) -> list[Any]:
        """Returns the two arguments for an array."""
        return [self.builder.zext(it, _WHOLE) for it in (self.builder.ptrtoint(start, WORD), count)]

    def room(self, of: Any, value: Any = None) -> Any:
        """Returns the address of a variable of this LLVM type, which a key's alignment suits."""
        address = cgutils.alloca_once(self.builder, of)
        address.align = 16
        if value is not None:
            self.builder.store(value, address)
        return address

    def call(
        self, name: str, in_cpp: str, subject: Any, arguments: Sequence[Any], out: Any
    ) -> None:
        """Calls a scalar function, which on a GPU is the statement `in_cpp`. It raises or traps."""
        builder, words = self.builder, []
        for argument in [*arguments, *[_WHOLE(0)] * (_MOST_ARGUMENTS - len(arguments))]:
            words += [
                builder.trunc(it, WORD) for it in (argument, builder.lshr(argument, _WHOLE(64)))
            ]
        packed = cgutils.pack_array(builder, words)
        given = self.room(packed.type, packed)
        has_failed = cpu.call_symbol(builder, name, subject or given, given, out or given)
        if gpu.is_gpu(self.context):
            gpu.link(self.context, name, in_cpp)
        else:
            cpu.raise_if(self.context, builder, has_failed)

    def result(
        self, name: str, in_cpp: str, subject: Any, arguments: Sequence[Any], of: Any
    ) -> Any:
        """Returns the result of a scalar function, which on a GPU is the expression `in_cpp`."""
        out = self.room(self.context.get_value_type(of))
        self.call(name, f"put(out, {in_cpp})", subject, arguments, out)
        return self.builder.load(out)
