"""What keys, items and tallies are to Numba. Users' caches name these classes."""

from typing import Any, NoReturn

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.extending import NativeValue, models, register_model, unbox

from .._key import Key

KEY_WORDS = types.UniTuple(types.uint64, 10)
ITEM_WORDS = types.UniTuple(types.uint64, 6)
"""Room for the generator of the Rust library, or of the C++ header."""
TALLY_MEMORY = types.int64[::1]


class KeyType(types.Type):
    """A `Key`, which is a value."""


class ItemType(types.Type):
    """An item, which refers to a generator on the stack of the function that made it."""


class TallyType(types.Type):
    """A `Tally` with so many axes."""

    def __init__(self, axes: int) -> None:
        self.shape = types.UniTuple(types.uint64, axes) if axes else types.Tuple(())
        super().__init__(f"parlcg.Tally({axes}d)")


KEY, ITEM = KeyType("parlcg.Key"), ItemType("parlcg.Item")


@register_model(KeyType)
class _KeyModel(models.StructModel):
    def __init__(self, manager: Any, own: KeyType) -> None:
        super().__init__(manager, own, [("words", KEY_WORDS)])


@register_model(TallyType)
class _TallyModel(models.StructModel):
    def __init__(self, manager: Any, own: TallyType) -> None:
        super().__init__(manager, own, [("memory", TALLY_MEMORY), ("shape", own.shape)])


@register_model(ItemType)
class _ItemModel(models.StructModel):
    """Each call of `item` has one generator, and counts the items that it has made there.

    An item holds its own `number`, by which a draw knows that the generator is still its own.
    """

    def __init__(self, manager: Any, own: ItemType) -> None:
        word = types.CPointer(types.uint64)
        super().__init__(manager, own, [("state", word), ("made", word), ("number", types.uint64)])

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypingError(
            "an item can be passed to a function, but not returned, stored or shared by the turns "
            "of a parallel loop: keep the key and the id, and call item() where you draw"
        )

    get_data_type = as_data = as_return = _refuse


def words_of(key: Key) -> list[int]:
    """Returns the key's memory."""
    return np.frombuffer(key._key.to_bytes(), np.uint64).tolist()


def make(context: Any, builder: Any, of: types.Type, **members: Any) -> Any:
    """Returns a value of one of these types."""
    made = context.make_helper(builder, of)
    for name, member in members.items():
        setattr(made, name, member)
    return made._getvalue()


@lower_constant(KeyType)
def _constant_key(*_: Any) -> NoReturn:
    raise TypingError(
        "a key cannot be a global of a compiled function, which would keep it when the seed "
        "changes: pass it as an argument"
    )


@lower_constant(TallyType)
def _constant_tally(*_: Any) -> NoReturn:
    raise TypingError("a tally cannot be a global of a compiled function: pass it as an argument")


@unbox(KeyType)
def _unbox_key(_: KeyType, key: Any, c: Any) -> Any:
    native = c.pyapi.object_getattr_string(key, "_key")
    memory = c.pyapi.call_method(native, "to_bytes")
    c.pyapi.decref(native)
    words = cgutils.alloca_once(c.builder, c.context.get_value_type(KEY_WORDS))
    is_error = cgutils.is_null(c.builder, memory)
    with c.builder.if_then(c.builder.not_(is_error)):
        start = c.builder.bitcast(c.pyapi.bytes_as_string(memory), words.type)
        c.builder.store(c.builder.load(start, align=1), words)
        c.pyapi.decref(memory)
    return NativeValue(make(c.context, c.builder, KEY, words=c.builder.load(words)), is_error)


@unbox(TallyType)
def _unbox_tally(own: TallyType, tally: Any, c: Any) -> Any:
    made, memory = (
        c.context.make_helper(c.builder, own),
        c.pyapi.call_method(tally, "_shared_memory"),
    )
    with c.builder.if_then(cgutils.is_not_null(c.builder, memory)):
        shape = c.pyapi.object_getattr_string(tally, "_shape")
        made.memory, made.shape = (
            c.unbox(TALLY_MEMORY, memory).value,
            c.unbox(own.shape, shape).value,
        )
        c.pyapi.decref(memory)
        c.pyapi.decref(shape)
    return NativeValue(made._getvalue(), c.pyapi.c_api_error())
