"""Streams, their substreams, and the values that belong to some ids."""

import difflib
import functools
import operator
import warnings
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np

from . import _gpu, _native
from ._arguments import LARGEST, whole, wholes
from ._methods import Methods


class Stream(Methods):
    """A generator's values, each at a fixed index.

    A stream never changes, so calling a method twice gives the same values. To go on where a call
    ended, pass `offset`.

    >>> stream = Stream("pcg64dxsm", seed=42)
    >>> bool(stream.normal(size=10)[7] == stream.normal(offset=7))
    True

    Args:
        generator: A name in `GENERATORS`, by default `pcg64dxsm`. Or NumPy's `PCG64`, `PCG64DXSM`
            or a `Generator` of either, to go on from where it stands; it is not advanced.
        seed: As the generator's original takes it. Without one, the seed is a fixed one.
        lcg: `(a, c, m)`, for an LCG of your own in place of `generator`.
        native_bits: `(high, low)`, the bits of that LCG's state that `raw` gives.
        pcg_stream: Seeds a PCG generator as its reference code's `new(seed, pcg_stream)` does.
        state: The state as the original stores it, in place of `seed`: `x`, `(x, increment)` for
            PCG, or six words for `mrg32k3a`.
    """

    __slots__ = ("_arguments", "_substream")

    def __init__(
        self,
        generator: str | np.random.BitGenerator | np.random.Generator | None = None,
        seed: SupportsIndex | None = None,
        *,
        lcg: Sequence[SupportsIndex] | None = None,
        native_bits: Sequence[SupportsIndex] | None = None,
        pcg_stream: SupportsIndex | None = None,
        state: SupportsIndex | Sequence[SupportsIndex] | None = None,
    ) -> None:
        if lcg is not None and generator is not None:
            raise ValueError("give generator or lcg, not both")
        if lcg is None and native_bits is not None:
            raise ValueError("native_bits needs lcg")
        if not isinstance(generator, str | None):
            generator, standing = _from_numpy(generator)
            if any(it is not None for it in (seed, pcg_stream, state)):
                raise ValueError("a NumPy generator has its state: omit seed, pcg_stream and state")
            state = standing
        if state is not None and (seed is not None or pcg_stream is not None):
            raise ValueError("state replaces seed and pcg_stream: give one or the other")

        name = None if lcg is not None else _known("pcg64dxsm" if generator is None else generator)
        seed = None if seed is None else whole("seed", seed, -(2**127))
        pcg_stream = None if pcg_stream is None else whole("pcg_stream", pcg_stream)
        words = None if state is None else wholes("state", state)
        bits = None if native_bits is None else _several("native_bits", native_bits, 2, 127)
        parameters = None if lcg is None else _several("lcg", lcg, 3, LARGEST + 1)
        choice = name or _lcg(parameters or (), bits)
        self._generator = _native.Generator(choice, seed, pcg_stream, words)
        self._ids, self._rows = None, 1
        given = {
            "generator": name,
            "lcg": parameters,
            "native_bits": bits,
            "seed": seed,
            "pcg_stream": pcg_stream,
            "state": words,
        }
        self._arguments: dict[str, Any] = {key: it for key, it in given.items() if it is not None}
        self._substream: tuple[int, ...] = ()

    def substream(self, k: SupportsIndex, length: SupportsIndex | None = None) -> "Stream":
        """The stream that starts `k * length` steps of the generator further on.

        Without `length`, it is the original's own: NumPy's `jumped(k)`, R's `nextRNGStream`, or
        particle `k` of MCNP and OpenMC. The other generators need one; prefer an odd length.

        Substreams do not nest: number each pair instead, as in `step * particles + particle`.
        """
        if self._substream:
            raise ValueError(
                "substreams do not nest, because substream 2 of 1 would be substream 1 of 2: "
                "give each pair one number, such as step * particles + particle"
            )
        k, length = whole("k", k), None if length is None else whole("length", length)
        child = Stream(**self._arguments)
        child._generator, past_period = self._generator.substream(k, length)
        child._substream = (k,) if length is None else (k, length)
        if past_period:
            message = f"substream {k} lies past the period, so it repeats earlier values"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        return child

    def take(self, ids: Any) -> "Selection":
        """The values that belong to `ids`, an array or list of integers from 0 to 2**64 - 1.

        `size` is then the shape that each id gets, and id i gets row i of the whole array. So
        an atom keeps its noise wherever it moves.

        >>> stream, ids = Stream(seed=1), [907, 4]
        >>> bool((stream.take(ids).normal(size=3) == stream.normal(size=(1000, 3))[ids]).all())
        True
        """
        return Selection(self, ids)

    def __eq__(self, other: object) -> bool:
        return self._generator == other._generator if isinstance(other, Stream) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._generator.state()))

    def __repr__(self) -> str:
        arguments = ", ".join(f"{key}={value!r}" for key, value in self._arguments.items())
        substream = f".substream({', '.join(map(str, self._substream))})" if self._substream else ""
        return f"Stream({arguments.removeprefix('generator=')}){substream}"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle names only public calls, so that later releases can read it.
        if self._substream:
            return operator.methodcaller("substream", *self._substream), (
                Stream(**self._arguments),
            )
        return functools.partial(Stream, **self._arguments), ()


class Selection(Methods):
    """What `Stream.take` returns. Its methods give arrays of shape `ids.shape + size`."""

    __slots__ = ("_stream",)

    def __init__(self, stream: Stream, ids: Any) -> None:
        if isinstance(ids, list | tuple | range):
            # NumPy would make floats of a list that has integers on both sides of 2**63.
            listed = np.array(ids, object)
            checked = [whole("an id", it, 0, 2**64 - 1) for it in listed.flat]
            ids = np.array(checked, np.uint64).reshape(listed.shape)
        ids = _gpu.to_host(ids)
        if ids.dtype.kind not in "iu":
            raise TypeError(f"ids must be integers, not {ids.dtype}")
        whole("an id", ids.min(initial=0))
        self._stream, self._generator = stream, stream._generator
        self._ids = ids.astype(np.uint64, order="C")
        self._rows = int(ids.max(initial=0)) + 1

    def __repr__(self) -> str:
        return f"{self._stream!r}.take({self._ids!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.methodcaller("take", self._ids), (self._stream,)


def _known(name: str) -> str:
    if name.lower() not in _native.NAMES:
        nearest = difflib.get_close_matches(name.lower(), _native.NAMES, n=1)
        advice = f"did you mean {nearest[0]!r}?" if nearest else "see parlcg.GENERATORS"
        raise ValueError(f"there is no generator {name!r}: {advice}")
    return name.lower()


def _from_numpy(generator: Any) -> tuple[str, tuple[int, int]]:
    source = getattr(generator, "bit_generator", generator)
    if not isinstance(source, np.random.PCG64 | np.random.PCG64DXSM):
        raise TypeError(
            f"generator must be a name, or NumPy's PCG64 or PCG64DXSM, not {type(source).__name__}"
            "; a seed goes in seed="
        )
    saved = source.state
    return saved["bit_generator"], (saved["state"]["state"], saved["state"]["inc"])


def _several(name: str, values: Any, count: int, greatest: int) -> tuple[int, ...]:
    numbers = wholes(name, values, greatest)
    if len(numbers) != count:
        raise ValueError(f"{name} must have {count} numbers, not {len(numbers)}")
    return numbers


def _lcg(
    parameters: tuple[int, ...], bits: tuple[int, ...] | None
) -> tuple[int, int, int, tuple[int, ...] | None]:
    a, c, m = parameters
    return whole("a", a), whole("c", c), whole("the modulus", m, 2, LARGEST + 1) - 1, bits
