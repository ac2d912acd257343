"""Keys for PyTorch, whose noise is the same on any device and for any sharding or batch size.

>>> import parlcg.torch
>>> key = parlcg.torch.Key(42)
>>> key.child("thermostat", 25).items([907, 4]).normal(size=(2, 3)).shape
torch.Size([2, 3])

Their draws work under `torch.compile`, `torch.export`, `vmap` and `grad`, in CUDA graphs, and into
DTensors.
"""

from ._items import Items
from ._key import Child, Key

__all__ = ["Child", "Items", "Key"]
