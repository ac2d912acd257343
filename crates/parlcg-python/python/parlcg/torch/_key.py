"""Keys that live in tensors."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from .. import _key
from . import _operators
from ._items import Items
from ._source import Step


class Child:
    """What `Key.child` returns: a key that is no module, so that compiled code can make it."""

    __module__ = "parlcg.torch"

    def __init__(self, words: Tensor, step: Step = None) -> None:
        self.words, self._step = words, step

    def child(self, *path: Any) -> "Child":
        """The key for a part of this one's purpose, as `parlcg.Key.child` gives it.

        Args:
            *path: Names, numbers, and tensors of one integer on the key's device. A CUDA graph
                reads such a tensor again on each replay.
        """
        if not path:
            raise TypeError("child() needs a name or a number")
        child, text = self, None
        for part in path:
            if isinstance(part, Tensor):
                child, text = child._at(text, None, part), None
            elif type(part) in (int, torch.SymInt) and part < 2**63:
                child, text = child._at(text, part, None), None
            else:
                name = part if isinstance(part, str) else str(_key._part(part))
                text = name if text is None else text + "/" + name
        return child if text is None else child._at(text, None, None)

    def items(self, ids: Any, *, steps_taken: int = 0) -> Items:
        """A running generator for each of `ids`, as `parlcg.Key.items` gives them.

        Args:
            ids: Integers from 0 to 2**64 - 1: one, a range, a list or a tensor. A tensor is not
                copied, and each draw reads it.
            steps_taken: Where to resume: the `steps_taken` of earlier items.
        """
        return Items(self.words, ids, steps_taken, self._step)

    def item(self, id: Any) -> Items:
        """One item's running generator."""
        return self.items(id)

    def _at(self, path: str | None, number: Any, step: Tensor | None) -> "Child":
        taken = self._step
        if step is not None:
            if step.numel() != 1 or step.dtype not in (torch.int64, torch.int32):
                raise TypeError(
                    f"a tensor must be one int64 or int32, not {tuple(step.shape)} of {step.dtype}"
                )
            if step.device != self.words.device:
                raise ValueError(
                    f"the key is on {self.words.device}, but the tensor on {step.device}"
                )
            if _operators.tracer():
                taken = "compiled"
            elif step.is_cuda and torch.cuda.is_current_stream_capturing():
                taken = "captured"
        derive = _operators.child if _operators.is_plain(self.words, step) else _operators.CHILD
        return Child(derive(self.words, path, number, step), taken)


class Key(torch.nn.Module):
    """A `parlcg.Key` whose draws are tensors. It is a module, with the one buffer `words`.

    So as an attribute of your own module it moves with `.to`, and is in the `state_dict`.

    Args:
        seed: A seed, a `parlcg.Key`, or one of these or of their children.
        device: Where it lives, and so do its values unless a call has tensors on a GPU.
    """

    __module__ = "parlcg.torch"
    words: Tensor

    def __init__(self, seed: Any, device: Any = None) -> None:
        super().__init__()
        if isinstance(seed, Key | Child):
            words = seed.words.to(device, copy=True)
        else:
            key = seed if isinstance(seed, _key.Key) else _key.Key(seed)
            words = torch.tensor(
                np.frombuffer(key._key.to_bytes(), np.int64).tolist(), device=device
            )
        self.register_buffer("words", words)

    def child(self, *path: Any) -> Child:
        """As `Child.child`."""
        return Child(self.words).child(*path)

    def items(self, ids: Any, *, steps_taken: int = 0) -> Items:
        """As `Child.items`."""
        # Deriving a key checks it.
        return Child(self.words)._at(None, None, None).items(ids, steps_taken=steps_taken)

    def item(self, id: Any) -> Items:
        """One item's running generator."""
        return self.items(id)


torch.serialization.add_safe_globals([Child, Key])
