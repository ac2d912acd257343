"""Random arrays that are the same on any CPU or GPU, however the work is divided.

>>> import parlcg
>>> rng = parlcg.Key(42).child("thermostat", 25).items([907, 4])  # a purpose, a step, two atoms
>>> rng.normal(size=(2, 3)).shape
(2, 3)

`default_rng` gives a NumPy script its own values, on every core or a GPU.

A `Stream` is one long sequence, or another program's generator:

>>> parlcg.Stream("pcg64", seed=42).random()  # numpy.random.default_rng(42).random()
0.7739560485559633

`parlcg.math`, `Sum` and `Tally` keep the rest of a simulation the same everywhere too.

`parlcg.torch` has keys that live in tensors, and keys also work within Numba.

`parlcg.dask` makes lazy arrays of the values of items or of a stream. `audit` finds values that are
used twice.
"""

from . import _native
from . import math as math
from ._audit import audit
from ._dropin import ParallelGenerator, default_rng
from ._include import get_include
from ._items import Items
from ._key import Key
from ._stream import Selection, Stream
from ._sum import Sum
from ._tally import Tally

__all__ = [
    "GENERATORS",
    "Items",
    "Key",
    "ParallelGenerator",
    "Selection",
    "Stream",
    "Sum",
    "Tally",
    "audit",
    "default_rng",
    "get_include",
]
__version__ = _native.VERSION

GENERATORS = tuple(_native.NAMES)
"""The names that `Stream` takes."""
