"""Random arrays that are the same on any CPU or GPU, however the work is divided.

>>> import parlcg
>>> parlcg.Stream("pcg64", seed=42).random()  # numpy.random.default_rng(42).random()
0.7739560485559633

`parlcg.dask` makes lazy arrays of the same values.
"""

from . import _native
from ._default_rng import ParallelGenerator, default_rng
from ._stream import Selection, Stream
from ._sum import Sum

__all__ = ["GENERATORS", "ParallelGenerator", "Selection", "Stream", "Sum", "default_rng"]
__version__ = _native.VERSION

GENERATORS = tuple(_native.NAMES)
"""The names that `Stream` takes."""
