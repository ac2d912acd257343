"""`parlcg.math` and a tally's `add`."""

from typing import Any

from numba import types
from numba.core import cgutils

from .. import math
from . import gpu
from .calls import Definition, Plan, define_function, define_methods, require, require_number
from .emitter import WORD, Emitter, Typed
from .types import TALLY_MEMORY, TallyType


def _float_type(name: str, *arguments: Typed) -> Any:
    for it in arguments:
        require_number(f"an argument of {name}", it)
    kinds = [it.type for it in arguments if not isinstance(it.type, types.IntegerLiteral)]
    # Python takes `x ** 0.5` as `float32` if `x` is, but Numba does not.
    require(
        kinds.count(types.float32) in (0, len(kinds)),
        f"one argument of {name} is float32, so make the other numpy.float32 too",
    )
    return types.float32 if types.float32 in kinds else types.float64


def _elementary(name: str, *arguments: Typed) -> Plan:
    of = _float_type(name, *arguments)
    listed = ", ".join(
        f"{gpu.CPP_TYPES[of.name]}(given[{at}].real())" for at in range(len(arguments))
    )

    def emit(code: Emitter) -> Any:
        given = [code.real(it) for it in arguments]
        return code.result(f"{name}_{of}", f"parlcg::math::{name}({listed})", None, given, of)

    return of, emit


def _of_one(name: str) -> Definition:
    return lambda x, /: _elementary(name, x)


def _multiply(x: Typed, y: Typed, /) -> Plan:
    of = _float_type("multiply", x, y)

    def emit(code: Emitter) -> Any:
        if not gpu.is_gpu(code.context):
            return code.builder.fmul(code.cast(x, of), code.cast(y, of))
        function = "__dmul_rn" if of == types.float64 else "__fmul_rn"
        in_cpp = f"{function}(given[0].real(), given[1].real())"
        return code.result(f"multiply_{of}", in_cpp, None, [code.real(x), code.real(y)], of)

    return of, emit


def _add(tally: Typed, positions: Typed, terms: Typed) -> Plan:
    axes, is_flat = len(tally.type.shape), not isinstance(positions.type, types.BaseTuple)
    kinds = [positions.type] if is_flat else list(positions.type)
    require(
        is_flat or len(kinds) == axes, f"the tally has {axes} axes, but the tuple has {len(kinds)}"
    )
    for kind in kinds:
        require_number("a position", Typed(kind), is_whole=True)
    require_number("a term", terms)

    def emit(code: Emitter) -> Any:
        builder, own = code.builder, code.context.make_helper(code.builder, tally.type, tally.value)
        position = positions if is_flat else _flat(code, positions, own.shape)
        memory = code.context.make_array(TALLY_MEMORY)(code.context, builder, own.memory)
        given = [*code.elements(memory.data, memory.nitems), code.whole(position), code.real(terms)]
        code.call(
            "add_to_tally", "tally(given).add(given[2].low, given[3].real())", None, given, None
        )
        return code.context.get_dummy_value()

    return types.none, emit


def _flat(code: Emitter, positions: Typed, shape: Any) -> Typed:
    """Returns the flat position, or one that no tally has."""
    builder, flat, is_inside = code.builder, WORD(0), cgutils.true_bit
    for axis, kind in enumerate(positions.type):
        place = builder.trunc(
            code.whole(Typed(kind, builder.extract_value(positions.value, axis))), WORD
        )
        length = builder.extract_value(shape, axis)
        is_inside = builder.and_(is_inside, builder.icmp_unsigned("<", place, length))
        flat = builder.add(builder.mul(flat, length), place)
    return Typed(types.uint64, builder.select(is_inside, flat, WORD(-1)))


for _function in (math.exp, math.log, math.sin, math.cos):
    define_function(_function, _of_one(_function.__name__))
define_function(math.pow, lambda x, y, /: _elementary("pow", x, y))
define_function(math.multiply, _multiply)
define_methods(TallyType, {"add": _add})
