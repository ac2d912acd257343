"""The methods of keys and items.

A draw is compiled by running the method of `Items` on a source that only records what it is asked
for. So each has the same parameters, defaults and dtypes as there, and a new distribution needs no
code here.
"""

import inspect
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .._draw import Methods
from .._draw.methods import TABLE_METHODS
from .._draw.source import FLOATS, INTEGERS
from .._native import Method
from .calls import Definition, Plan, define_methods, require, require_number
from .emitter import WORD, Emitter, Typed
from .gpu import CPP_TYPES
from .types import ITEM, ITEM_WORDS, KEY, KEY_WORDS, ItemType, KeyType, make

_NOT_COMPILED = ("choice", "permutation")
_KEYWORD = inspect.Parameter.KEYWORD_ONLY


def _memory(code: Emitter, key: Any) -> Any:
    words = code.context.make_helper(code.builder, KEY, key).words
    return code.room(words.type, words)


def _child(key: Typed, *path: Typed) -> Plan:
    (parts,) = path
    require(len(parts.type) > 0, "child() needs a name or a number")
    for kind in parts.type:
        require(
            isinstance(kind, types.Integer | types.StringLiteral),
            f"in compiled code a child has an integer, or a name that is a constant, not {kind}",
        )

    def emit(code: Emitter) -> Any:
        child = key.value
        for at, kind in enumerate(parts.type):
            if isinstance(kind, types.StringLiteral):
                text = cgutils.make_bytearray(kind.literal_value.encode())
                name, in_cpp = "named_child", "key(subject).child(text{given})"
                given = code.elements(code.room(text.type, text), WORD(text.type.count))
            else:
                name, in_cpp = "child", "key(subject).child(given->whole())"
                given = [code.whole(Typed(kind, code.builder.extract_value(parts.value, at)))]
            words = code.result(name, in_cpp, _memory(code, child), given, KEY_WORDS)
            child = make(code.context, code.builder, KEY, words=words)
        return child

    return KEY, emit


def _item(key: Typed, id: Typed) -> Plan:
    require_number("an item's id", id, is_whole=True)

    def emit(code: Emitter) -> Any:
        builder, in_cpp = code.builder, "put(out, key(subject).item(given->whole()))"
        state, made = code.room(code.context.get_value_type(ITEM_WORDS)), code.room(WORD)
        code.call("item", in_cpp, _memory(code, key.value), [code.whole(id)], state)
        number = builder.add(builder.load(made), WORD(1))
        builder.store(number, made)
        start = builder.bitcast(state, made.type)
        return make(code.context, builder, ITEM, state=start, made=made, number=number)

    return ITEM, emit


def _state(code: Emitter, item: Typed) -> Any:
    builder, own = code.builder, code.context.make_helper(code.builder, ITEM, item.value)
    with builder.if_then(builder.icmp_unsigned("!=", builder.load(own.made), own.number), False):
        code.call("replaced", "refuse_replaced()", None, [], None)
    return own.state


def _dtype(name: str, given: Typed | None, allowed: Any) -> Any:
    """Returns Numba's type for the `dtype` of a call."""
    kind = None if given is None else given.type
    if isinstance(kind, types.Function) and kind.typing_key in (bool, int, float):
        named = {bool: "bool", int: "int64", float: "float64"}[kind.typing_key]
    else:
        named = str(getattr(kind, "literal_value", getattr(kind, "dtype", kind or allowed[0])))
    require(named in allowed, f"{name}() gives {' or '.join(allowed)}, not {named}")
    return types.boolean if named == "bool" else getattr(types, named)


def _in_cpp(method: Method, of: Any) -> str:
    """Returns the header's draw."""
    kind, wholes = CPP_TYPES[of.name], method.wholes
    name = TABLE_METHODS[method.distribution]
    if name == "uniform" and isinstance(of, types.Integer):
        return (
            f"item(subject).draw(range<{kind}>(given))"
            if wholes
            else f"item(subject).bits<{kind}>()"
        )
    listed = (f"given[{at}].{'whole' if it else 'real'}()" for at, it in enumerate(wholes))
    return f"item(subject).{name}<{kind}>({', '.join(listed)})"


def _constants(arguments: Any) -> list[Any]:
    return [
        getattr(it.type, "literal_value", None) if isinstance(it, Typed) else it for it in arguments
    ]


def _draw(name: str) -> Definition:
    """Returns the definition of a method of `Items` that draws one number."""
    original = getattr(Methods, name)
    recorder = SimpleNamespace(_source=SimpleNamespace(draw=lambda *asked: asked[:2]))

    def definition(item: Typed, *args: Any, dtype: Typed | None = None, **keywords: Any) -> Plan:
        endpoint = keywords.pop("endpoint", None)
        method, arguments = original(recorder, *args, **keywords)
        dtypes = method.dtypes
        for parameter, it, is_whole in zip(
            method.parameters, arguments, method.wholes, strict=True
        ):
            require_number(f"{name}'s {parameter}", it, is_whole=is_whole)
        require(
            endpoint is None or isinstance(endpoint.type, types.Boolean), "endpoint must be a bool"
        )
        result = _dtype(name, dtype, [*dtypes, "bool"] if name == "bernoulli" else dtypes)
        of = types.int32 if result == types.boolean else result

        def emit(code: Emitter) -> Any:
            pairs = zip(arguments, method.wholes, strict=True)
            given = [code.whole(it) if is_whole else code.real(it) for it, is_whole in pairs]
            if endpoint is not None:
                given[-1] = code.builder.add(given[-1], code.whole(endpoint))
            function, in_cpp = f"{method.distribution}{len(given)}_{of}", _in_cpp(method, of)
            if method.distribution == "normal" and _constants(arguments) == [0, 1]:
                function, in_cpp = (
                    f"standard_normal_{of}",
                    f"item(subject).normal<{CPP_TYPES[of.name]}>()",
                )
                given = []
            value = code.result(function, in_cpp, _state(code, item), given, of)
            return code.cast(Typed(of, value), result)

        return result, emit

    kept = [
        it.replace(annotation=it.empty, kind=_KEYWORD if it.name == "endpoint" else it.kind)
        for it in inspect.signature(original).parameters.values()
        if it.name not in ("size", "dtype", "method", "out") and it.kind is not it.VAR_KEYWORD
    ]
    dtype = inspect.Parameter("dtype", _KEYWORD, default=None)
    definition.__signature__ = inspect.Signature([*kept, dtype])  # type: ignore[attr-defined]
    return definition


def _direction(item: Typed, dimensions: Typed, *, dtype: Typed | None = None) -> Plan:
    count, of = getattr(dimensions.type, "literal_value", None), _dtype("direction", dtype, FLOATS)
    require(count in (2, 3), "in compiled code, dimensions must be the constant 2 or 3")
    name, vector = f"direction{count}_{of}", types.UniTuple(of, count)
    in_cpp = f"item(subject).direction<{CPP_TYPES[of.name]}, {count}>()"
    return vector, lambda code: code.result(name, in_cpp, _state(code, item), [], vector)


def _categorical(item: Typed, weights: Typed, *, dtype: Typed | None = None) -> Plan:
    kind, result = weights.type, _dtype("categorical", dtype, INTEGERS)
    if isinstance(kind, types.BaseTuple):
        for it in kind:
            require_number("a weight", Typed(it))
    else:
        require(
            isinstance(kind, types.Array)
            and (kind.ndim, kind.is_contig) == (1, True)
            and str(kind.dtype) in FLOATS,
            f"the weights must be a tuple, or one contiguous row of floats, not {kind}",
        )

    def emit(code: Emitter) -> Any:
        builder = code.builder
        if isinstance(kind, types.BaseTuple):
            of, pairs = (
                types.float64,
                zip(kind, cgutils.unpack_tuple(builder, weights.value), strict=True),
            )
            row = cgutils.pack_array(
                builder, [code.cast(Typed(*it), of) for it in pairs], ir.DoubleType()
            )
            given = code.elements(code.room(row.type, row), WORD(len(kind)))
        else:
            of, row = (
                kind.dtype,
                code.context.make_array(kind)(code.context, builder, weights.value),
            )
            given = code.elements(row.data, row.nitems)
        in_cpp = f"item(subject).categorical(given->address<{CPP_TYPES[of.name]}>(), given[1].low)"
        value = code.result(f"categorical_{of}", in_cpp, _state(code, item), given, types.int64)
        return code.cast(Typed(types.int64, value), result)

    return result, emit


_OWN = {"direction": _direction, "categorical": _categorical}
_NAMES = [it for it in dir(Methods) if not it.startswith("_") and it not in _NOT_COMPILED]
define_methods(KeyType, {"child": _child, "item": _item})
define_methods(ItemType, {it: _OWN.get(it) or _draw(it) for it in _NAMES})
