"""Giving the generator's class its methods, each of which hands a small call straight to NumPy."""

import ctypes
import functools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from numpy.random import Generator

from .._native import shortcut
from . import call, methods

Class = TypeVar("Class", bound=type)
Method = Callable[..., Any]


class Rule(NamedTuple):
    """How to tell a small call. A place counts the arguments, with the generator as 0."""

    large: int
    size_place: int | None
    out_place: int | None = None
    follows_arguments: bool = False
    large_with_options: int | None = None
    """It holds instead where there is another argument, such as a `dtype`."""


_WRITTEN_OUT = {
    "random": Rule(call.LARGE["random"], 1, 3),
    "standard_normal": Rule(call.LARGE["standard_normal"], 1, 3, large_with_options=1 << 13),
    "standard_exponential": Rule(call.LARGE["standard_exponential"], 1, 4),
    "uniform": Rule(call.LARGE["uniform"], 3, follows_arguments=True),
    "normal": Rule(call.LARGE["normal"], 3, follows_arguments=True),
    "exponential": Rule(call.LARGE["exponential"], 2, follows_arguments=True),
    "integers": Rule(call.LARGE["integers"], 3),
    "shuffle": Rule(600, None, follows_arguments=True),
    "choice": Rule(600, 2),
}
_AFTER_SIZE = {"standard_gamma": ("dtype", "out"), "multivariate_hypergeometric": ("method",)}


def dispatching(cls: Class) -> Class:
    """Adds the methods that run on threads, and puts a shortcut before every method."""
    for name, rule in _WRITTEN_OUT.items():
        _install(cls, name, getattr(cls, name), rule)
    for name, parameters in methods.PARAMETERS.items():
        names = (*parameters, "size", *_AFTER_SIZE.get(name, ()))
        out_place = len(names) if "out" in names else None
        rule = Rule(methods.LARGE, len(parameters) + 1, out_place)
        _install(cls, name, _on_threads(name, names), rule)
    return cls


def _on_threads(name: str, names: tuple[str, ...]) -> Method:
    numpys = getattr(Generator, name)

    @functools.wraps(numpys, assigned=("__name__", "__doc__"), updated=())
    def method(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        named = dict(zip(names, arguments, strict=False), **keywords)
        if len(named) == len(arguments) + len(keywords) and named.keys() <= set(names):
            values = methods.in_runs(self, name, named, self._find_devices)
            if values is not None:
                return values
        return numpys(self, *arguments, **keywords)

    return method


def _install(cls: type, name: str, method: Method, rule: Rule) -> None:
    @functools.cache
    def uncompiled() -> Any:
        return sys.modules["torch"].compiler.disable(method)

    @functools.wraps(method)
    def general(*arguments: Any, **keywords: Any) -> Any:
        # PyTorch's compiler would turn our use of NumPy into tensors.
        return (uncompiled() if "torch._dynamo" in sys.modules else method)(*arguments, **keywords)

    general.__module__, general.__qualname__ = cls.__module__, f"{cls.__name__}.{name}"
    targets: tuple[Any, Any] = (general, getattr(Generator, name))
    if sys.version_info >= (3, 11):
        forward = ctypes.pythonapi.PyObject_Vectorcall
    else:
        # Python 3.10 exports only the slower call by a method's name.
        forward, names = ctypes.pythonapi.PyObject_VectorcallMethod, (f"_any_{name}", f"_np_{name}")
        for alias, target in zip(names, targets, strict=True):
            setattr(cls, alias, target)
        targets = names
    address = ctypes.cast(forward, ctypes.c_void_p).value or 0
    setattr(cls, name, shortcut(general, targets, rule, address))
