"""The methods that streams, items and lazy arrays share.

Each names its `Method`, and hands its arguments to `draw` of its source, which is in Rust.
"""

from .derived import through_a_copy
from .methods import Methods

__all__ = ["Methods", "through_a_copy"]
