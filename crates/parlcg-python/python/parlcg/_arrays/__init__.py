"""All that knows NumPy, PyTorch, CuPy and DLPack. None of them but NumPy is imported here.

`adapters` has one class for each library. `roles` makes any array plain for its role in a call:
NumPy's own, or a `GpuArray`.
"""

from .adapters import adapter_of, dtype_name
from .base import Adapter, Array, computed, is_lazy, unmasked
from .roles import (
    ids,
    listed_ids,
    on_host,
    output,
    parameter,
    reals,
    result_like,
    steps,
    terms,
    weights,
)
from .selection import positions_of

__all__ = [
    "Adapter",
    "Array",
    "adapter_of",
    "computed",
    "dtype_name",
    "ids",
    "is_lazy",
    "listed_ids",
    "on_host",
    "output",
    "parameter",
    "positions_of",
    "reals",
    "result_like",
    "steps",
    "terms",
    "unmasked",
    "weights",
]
