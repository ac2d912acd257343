"""Calling the Rust library's scalar functions, and raising their errors."""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.parfors import parfor_lowering

from .._native import last_failure, scalar_functions

_PREFIX = "parlcg_scalar_"
_FUNCTION = ir.FunctionType(ir.IntType(32), [cgutils.voidptr_t] * 3)


class Refusal(ValueError):
    """A bad argument in compiled code. Users' caches name this class."""

    def __init__(self, *cause: str) -> None:
        super().__init__(*(cause or [last_failure()]))


def symbol_of(name: str) -> str:
    """Returns the symbol of a scalar function."""
    return _PREFIX + name.replace("-", "_")


def call_symbol(builder: Any, name: str, *pointers: Any) -> Any:
    """Emits a call, on either device. Returns whether it has failed."""
    function = cgutils.get_or_insert_function(builder.module, _FUNCTION, symbol_of(name))
    status = builder.call(function, [builder.bitcast(it, cgutils.voidptr_t) for it in pointers])
    return cgutils.is_not_null(builder, status)


def raise_if(context: Any, builder: Any, has_failed: Any) -> None:
    """Emits the raising of the last failure."""
    with builder.if_then(has_failed, likely=False):
        # Unlike an exception that is emitted here, one from a call can be caught.
        context.compile_internal(builder, _raise, types.none(), [])


def _raise() -> None:
    raise Refusal


def _failures(builder: Any) -> Any:
    count = cgutils.alloca_once(builder, ir.IntType(64))
    call_symbol(builder, "failures", count, count, count)
    return builder.load(count)


def _call_parallel_loop(lowerer: Any, body: Any, *others: Any, **keywords: Any) -> None:
    """Numba drops an exception from a parallel loop's threads, and leaves their work undone.

    So a loop that calls parlcg raises afterwards if any call has failed meanwhile.
    """
    builder, functions = lowerer.builder, body.library._final_module.functions
    can_fail = any(it.name.startswith(_PREFIX) for it in functions)
    before = _failures(builder) if can_fail else None
    _numbas_parallel_loop(lowerer, body, *others, **keywords)
    if can_fail:
        raise_if(lowerer.context, builder, builder.icmp_unsigned("!=", before, _failures(builder)))


_numbas_parallel_loop = parfor_lowering.call_parallel_gufunc
parfor_lowering.call_parallel_gufunc = _call_parallel_loop
for _name, _address in scalar_functions().items():
    binding.add_symbol(symbol_of(_name), _address)
