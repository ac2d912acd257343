"""NumPy's own generator, whose large calls run on every core or on a GPU."""

import copy
from typing import Any

import numpy as np
from numpy.random import PCG64, Generator

from .. import _native
from .._devices import Devices, choose
from . import orders
from .call import MethodCall
from .dispatch import dispatching


def default_rng(
    seed: Any = None,
    devices: Devices = None,
    *,
    threads: int | None = None,
    failover: bool | None = None,
) -> "ParallelGenerator":
    """Returns a generator with the values of `numpy.random.default_rng(seed)`, made faster.

    >>> default_rng(42).standard_normal(10**6)[0].item()
    0.30471707975443135

    Args:
        seed: Anything that NumPy takes. A generator or bit generator is shared, not copied.
        devices: Those that fill host arrays, as for a `Stream`. An array on a GPU is filled there.
        threads: The most CPU threads to use.
        failover: Whether other devices finish the work of a GPU that fails, as for a `Stream`.
    """
    is_chosen = not (devices is None and threads is None and failover is None)
    if isinstance(seed, ParallelGenerator) and not is_chosen:
        return seed
    # NumPy's own way with a plain number, without the generator that it would wrap around it.
    source = PCG64(seed) if type(seed) is int else np.random.default_rng(seed).bit_generator
    rng = ParallelGenerator(source, devices, threads, failover)
    if is_chosen:
        rng._find_devices()
    return rng


@dispatching
class ParallelGenerator(Generator):
    """A `numpy.random.Generator` with the same values and states. `default_rng` makes one.

    `random`, `integers` and the uniform, normal and exponential methods also take `out`: an array
    of NumPy, CuPy or PyTorch.
    """

    __module__ = "parlcg"
    # Without a dictionary, a method is found sooner.
    __slots__ = ("__weakref__", "_devices", "_wanted")

    def __init__(
        self,
        bit_generator: Any,
        devices: Devices = None,
        threads: int | None = None,
        failover: bool | None = None,
    ) -> None:
        super().__init__(bit_generator)
        self._wanted = (devices, threads, failover)
        # Found on first use, since a pickle may be loaded on another machine.
        self._devices: _native.Devices | None = None

    def _find_devices(self) -> _native.Devices:
        if self._devices is None:
            self._devices = choose(*self._wanted)
        return self._devices

    def random(self, size: Any = None, dtype: Any = np.float64, out: Any = None) -> Any:
        """Returns NumPy's floats in [0, 1)."""
        return MethodCall(self, "random", dtype=dtype).make(size, out, self._find_devices)

    def standard_normal(self, size: Any = None, dtype: Any = np.float64, out: Any = None) -> Any:
        """Returns NumPy's normals of mean 0 and standard deviation 1."""
        return MethodCall(self, "standard_normal", dtype=dtype).make(size, out, self._find_devices)

    def standard_exponential(
        self, size: Any = None, dtype: Any = np.float64, method: Any = "zig", out: Any = None
    ) -> Any:
        """Returns NumPy's exponentials of mean 1."""
        call = MethodCall(self, "standard_exponential", dtype=dtype, method=method)
        return call.make(size, out, self._find_devices)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None, *, out: Any = None) -> Any:
        """Returns NumPy's floats from `low` to `high`."""
        return MethodCall(self, "uniform", low, high).make(size, out, self._find_devices)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None, *, out: Any = None) -> Any:
        """Returns NumPy's normals of mean `loc` and standard deviation `scale`."""
        return MethodCall(self, "normal", loc, scale).make(size, out, self._find_devices)

    def exponential(self, scale: Any = 1.0, size: Any = None, *, out: Any = None) -> Any:
        """Returns NumPy's exponentials of mean `scale`."""
        return MethodCall(self, "exponential", scale).make(size, out, self._find_devices)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: Any = False,
        *,
        out: Any = None,
    ) -> Any:
        """Returns NumPy's integers from `low` to `high`."""
        call = MethodCall(self, "integers", low, high, dtype=dtype, endpoint=endpoint)
        return call.make(size, out, self._find_devices)

    def shuffle(self, x: Any, axis: Any = 0) -> None:
        """Shuffles `x` in NumPy's order. NumPy's `permutation` calls this too."""
        if not orders.shuffle(self.bit_generator, x, axis):
            Generator.shuffle(self, x, axis)

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: Any = True,
        p: Any = None,
        axis: Any = 0,
        shuffle: Any = True,
    ) -> Any:
        """Returns NumPy's choices from `a`, or from `range(a)`."""
        if (replace is True and p is None) or type(self) is not ParallelGenerator:
            # NumPy calls `integers`, or `random`, which a subclass may have replaced.
            return Generator.choice(self, a, size, replace, p, axis, shuffle)
        is_number = type(a) is int or (isinstance(a, np.integer) and a.dtype.kind != "m")
        members = None if is_number or type(axis) is not int or axis != 0 else np.asarray(a)
        if is_number or (members is not None and members.ndim > 0):
            population = int(a) if members is None else len(members)
            call = orders.Choice(population, size, replace, p, shuffle)
            chosen = orders.positions(self.bit_generator, call, self._find_devices)
            if chosen is not None:
                return chosen if members is None else members.take(chosen, 0)
            a = a if members is None or not len(members) else members
        return Generator.choice(self, a, size, replace, p, axis, shuffle)

    def spawn(self, n_children: int) -> list[Any]:
        """Returns NumPy's children, with the same devices. It needs NumPy 1.25."""
        return [type(self)(it, *self._wanted) for it in self.bit_generator.spawn(n_children)]

    def __reduce__(self) -> tuple[Any, ...]:
        source: Any = self.bit_generator
        return type(self), (source, *self._wanted), {"seeds": source._seed_seq}

    def __setstate__(self, state: Any) -> None:
        """Before 2.0, NumPy's copies of a bit generator lose the seeds that `spawn` needs."""
        source: Any = self.bit_generator
        if "seeds" not in state:
            super().__setstate__(state)
        elif state["seeds"] is not None and source._seed_seq is not state["seeds"]:
            seeded = type(source)(state["seeds"])
            seeded.state = source.state
            Generator.__init__(self, seeded)

    def __copy__(self) -> "ParallelGenerator":
        # Whether a shallow copy shares the bit generator depends on NumPy's version.
        twin = type(self)(copy.copy(Generator(self.bit_generator)).bit_generator, *self._wanted)
        twin.__setstate__(self.__reduce__()[2])
        return twin
