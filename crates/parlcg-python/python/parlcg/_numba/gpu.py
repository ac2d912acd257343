"""The scalar functions in a CUDA kernel, which are the C++ header's, and a kernel's arguments."""

import functools
import io
import sys
from pathlib import Path
from typing import Any

from numba import types

from .._include import get_include
from .cpu import symbol_of
from .types import KEY_WORDS, TALLY_MEMORY, KeyType, TallyType, words_of

CPP_TYPES = {"float64": "double", "float32": "float"} | {
    it: f"parlcg::{it}_t" for it in ("int64", "int32", "uint64", "uint32")
}
_DEFINITION = """
extern "C" __device__ int {}(void* subject, const argument* given, void* out) {{
    {};
    return 0;
}}
"""

_text = io.StringIO()
_defined: set[str] = set()


def is_gpu(context: Any) -> bool:
    """Returns whether Numba is compiling for one."""
    return type(context).__module__.startswith("numba.cuda")


def link(context: Any, name: str, statement: str) -> None:
    """Gives the kernel a scalar function, which is a statement in the terms of `scalars.hpp`."""
    context.active_code_library.add_linking_file(_source())
    if name not in _defined:
        _defined.add(name)
        _text.write(_DEFINITION.format(symbol_of(name), statement))


@functools.cache
def _source() -> Any:
    """One source has all the functions so far, since reading the header takes most of the time."""
    from numba.cuda import CUSource

    for path in (Path(get_include(), "parlcg/parlcg.hpp"), Path(__file__).with_name("scalars.hpp")):
        _text.write(f'#include "{path.as_posix()}"\n')
    return CUSource(_text, "parlcg.cu")


def accept_arguments() -> None:
    """Lets a kernel take keys and tallies, for which it would otherwise need `extensions=`."""
    if "numba.cuda.dispatcher" in sys.modules:
        _extend_kernels()


@functools.cache
def _extend_kernels() -> None:
    kernel = sys.modules["numba.cuda.dispatcher"]._Kernel
    prepare = kernel._prepare_args

    def prepare_any(self: Any, of: Any, value: Any, *others: Any) -> None:
        if type(of) is KeyType:
            of, value = KEY_WORDS, words_of(value)
        elif type(of) is TallyType:
            of, value = types.Tuple((TALLY_MEMORY, of.shape)), (value._memory, value.shape)
        prepare(self, of, value, *others)

    kernel._prepare_args = prepare_any
