"""Keys, items, functions and tallies within Numba, on the CPU and in CUDA kernels.

`types` says what they are to Numba. `methods` and `functions` turn each call into one of a scalar
function, which `cpu` finds in the Rust library and `gpu` makes from the C++ header.
"""

import functools

from . import functions as functions
from . import gpu, types
from . import methods as methods


def init() -> None:
    """Numba's entry point. Importing this package has done all the work."""


def key_type() -> types.KeyType:
    """Returns Numba's type for a `Key`."""
    gpu.accept_arguments()
    return types.KEY


def tally_type(axes: int) -> types.TallyType:
    """Returns Numba's type for a `Tally`."""
    gpu.accept_arguments()
    return _tally_type(axes)


_tally_type = functools.cache(types.TallyType)
