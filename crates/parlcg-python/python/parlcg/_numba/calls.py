"""Teaching Numba a function or a method from one definition.

A definition is a Python function of `Typed` arguments, and of its own defaults. It refuses wrong
types, and returns the type of the result with a function that emits the code.
"""

import inspect
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import typing
from numba.core.errors import TypingError
from numba.core.typing import templates
from numba.extending import lower_builtin

from .emitter import Emitter, Typed

Plan = tuple[Any, Callable[[Emitter], Any]]
Definition = Callable[..., Plan]


def require(holds: bool, message: str) -> None:
    """Refuses the types of a call."""
    if not holds:
        raise TypingError(message)


def require_number(name: str, given: Any, *, is_whole: bool = False) -> None:
    """Refuses an argument that is no real number, or no integer."""
    kinds = types.Integer if is_whole else (types.Integer, types.Float, types.Boolean)
    if isinstance(given, Typed) and not isinstance(given.type, kinds):
        wanted = "an integer" if is_whole else "a number"
        raise TypingError(f"in compiled code {name} must be {wanted}, not {given.type}")


def define_function(function: Any, definition: Definition) -> None:
    """Makes `function` callable."""
    templates.infer_global(function, types.Function(_template(function, definition, None)))


def define_methods(owner: type, definitions: dict[str, Definition]) -> None:
    """Gives a type these methods, whose first argument is the receiver."""
    made = {name: _template(f"parlcg.{name}", it, owner) for name, it in definitions.items()}

    @templates.infer_getattr
    class Methods(templates.AttributeTemplate):
        key = owner

        def generic_resolve(self, receiver: Any, name: str) -> Any:
            require(name in made, f"in compiled code, {receiver} has only {', '.join(made)}")
            return types.BoundFunction(made[name], receiver)


def _plain(it: inspect.Parameter) -> inspect.Parameter:
    if it.kind is it.VAR_POSITIONAL:
        return it
    return it.replace(kind=it.POSITIONAL_OR_KEYWORD, default=...)


def _template(name: Any, definition: Definition, owner: type | None) -> type:
    whole = inspect.signature(definition)
    declared = whole.replace(parameters=list(whole.parameters.values())[owner is not None :])

    # Numba gives the code an argument for each of these. `...` stands for one that was left out.
    folding = inspect.Signature([_plain(it) for it in declared.parameters.values()])

    def plan(folded: list[Typed]) -> Plan:
        bound = whole.bind_partial()
        for it, given in zip(whole.parameters.values(), folded, strict=True):
            if given.type != types.ellipsis and (given.type, it.default) != (types.none, None):
                bound.arguments[it.name] = (given,) if it.kind is it.VAR_POSITIONAL else given
        return definition(*bound.args, **bound.kwargs)

    class Template(templates.AbstractTemplate):
        key, prefer_literal = name, True

        def generic(self, args: Any, kws: Any) -> Any:
            try:
                bound = declared.bind(*args, **kws).arguments
            except TypeError as error:
                raise TypingError(f"{error}: in compiled code, the call takes {declared}") from None
            folded = [
                types.StarArgTuple(args)
                if it.kind is it.VAR_POSITIONAL
                else bound.get(it.name, types.ellipsis)
                for it in declared.parameters.values()
            ]
            this = [self.this] if owner else []
            result, _ = plan([Typed(it) for it in (*this, *folded)])
            signature = typing.signature(result, *folded, recvr=self.this if owner else None)
            return signature.replace(pysig=folding)

    @lower_builtin(name, *([] if owner is None else [owner]), types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _, emit = plan([Typed(*it) for it in zip(signature.args, values, strict=True)])
        return emit(Emitter(context, builder))

    return Template
