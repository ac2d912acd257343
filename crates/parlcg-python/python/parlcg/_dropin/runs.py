"""NumPy's own code on many threads, for a method whose values all have the same parameters.

Such a method keeps nothing between values but the generator's position. So two runs that once end a
value at the same word agree from there on. Each thread starts a run at a guessed word, a little
before the last run will end. A replay of its start then shows from which value on it is true.

A position counts halves of the generator's steps, since some methods read 32 bits at a time.
"""

import contextlib
import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native import NumpyRng

Draw = Callable[[np.random.Generator, int], NDArray[Any]]
State = dict[str, Any]

LEAST_SHARE = 1 << 14
"""The fewest values that repay a run."""
MOST_SHARE = 1 << 18
"""The most numbers in a run's share, unless its values are long rows."""
LEAST_OVERLAP = 1000
"""The values within which two runs of most methods are sure to meet."""
MOST_FAILURES = 3
"""One thread does the rest after so many rounds in a row have joined fewer runs than threads."""


class Run(NamedTuple):
    """Values from a guessed start, which are true from some point on if the run meets the last."""

    start: State
    position: int
    values: NDArray[Any]
    end: State


class Runs:
    """One call. `done` values of `out` are true, and the generator is in `state` after them."""

    def __init__(self, source: Any, draw: Draw, out: NDArray[Any], threads: int) -> None:
        self.draw, self.out, self.threads = draw, out, threads
        self.state: State = source.state
        self.origin, self.done, self.position = NumpyRng(self.state), 0, 0
        self.kind, self.spare_rngs = type(source), list[np.random.Generator]()
        self.rng, self.caution = self._any_rng(), 1
        self.most = max(LEAST_SHARE, MOST_SHARE // math.prod(out.shape[1:]))

    def fill(self) -> State:
        """Fills `out`, and returns the generator's state after that."""
        unit, failures = self._pilot(), 0
        # The calling thread does the work if no other can be started.
        with contextlib.suppress(RuntimeError):
            while unit and failures < MOST_FAILURES and self._left() >= 3 * LEAST_SHARE:
                failures = 0 if self._round(unit) >= self.threads else failures + 1
        while self._left():
            self._go_on(self.most)
        return self.state

    def _left(self) -> int:
        return len(self.out) - self.done

    def _any_rng(self) -> np.random.Generator:
        try:
            return self.spare_rngs.pop()
        except IndexError:
            return np.random.Generator(self.kind(0))

    def _go_on(self, count: int) -> int:
        """Draws up to `count` true values on this thread, and returns the position after them."""
        count, source = min(count, self._left()), self.rng.bit_generator
        source.state = self.state
        self.out[self.done : self.done + count] = self.draw(self.rng, count)
        self._reach(dict(source.state), count)
        return self.position

    def _reach(self, state: State, values: int) -> None:
        self.state, self.position = state, self.origin.halves_to(state)
        self.done += values

    def _pilot(self) -> int:
        """Measures the method. Returns a number that divides every value's length, or else 0.

        A run must start at a multiple of it, or a method of two-word attempts would never meet.
        """
        counts = (1, 2, 4, 24, 480, min(max(LEAST_OVERLAP, self._left() >> 8), 2 * LEAST_SHARE))
        return math.lcm(2, math.gcd(*map(self._go_on, counts)))

    def _overlap(self, share: int) -> int:
        """The values to draw beyond a share, for its length varies and is only estimated."""
        return self.caution * int(LEAST_OVERLAP + 3 * (share**0.5 + share / self.done**0.5))

    def _round(self, unit: int) -> int:
        """Joins runs until few values are left or one fails to meet. Returns how many it joined."""
        left = self._left()
        threads = min(self.threads, left // LEAST_SHARE)
        runs = threads * -(-left // (threads * self.most))
        share = (left - 3 * self._overlap(left // runs)) // runs
        base, first, ahead = NumpyRng(self.state), self.position, 0
        pending, copies, joined = deque[Future[Run]](), deque[Future[None]](), 0
        pool = ThreadPoolExecutor(threads, "parlcg")
        try:
            while share > 0:
                rate, count = self.position / self.done, share + self._overlap(share)
                while (
                    len(pending) < 2 * threads
                    and (first + ahead - self.position) / rate + count <= self._left()
                ):
                    start = base.state(ahead // 2)
                    pending.append(pool.submit(self._run, start, first + ahead, count))
                    ahead += unit * max(1, round(share * rate / unit))
                if not pending:
                    break
                run = pending.popleft().result()
                skipped = self._values_before_meeting(run)
                if skipped is None:
                    self.caution = min(2 * self.caution, 8)
                    self.most = max(self.most // 4, LEAST_SHARE)
                    break
                if len(true := run.values[skipped:]) > self._left():
                    break
                place = self.out[self.done : self.done + len(true)]
                copies.append(pool.submit(np.copyto, place, true))
                self._reach(run.end, len(true))
                joined += 1
        finally:
            for unwanted in pending:
                unwanted.cancel()
            pool.shutdown()
        for copy in copies:
            copy.result()
        return joined

    def _run(self, start: State, position: int, count: int) -> Run:
        rng = self._any_rng()
        rng.bit_generator.state = start
        run = Run(start, position, self.draw(rng, count), dict(rng.bit_generator.state))
        self.spare_rngs.append(rng)
        return run

    def _values_before_meeting(self, run: Run) -> int | None:
        """Replays `run` up to the last true state, or returns None if it does not land there."""
        source, rate = self.rng.bit_generator, self.position / self.done
        state, position, values, step = run.start, run.position, 0, len(run.values)
        source.state = state
        while position < self.position and step > 0:
            step = max(1, min(step, int(0.9 * (self.position - position) / rate)))
            self.draw(self.rng, step)
            if (reached := self.origin.halves_to(after := dict(source.state))) <= self.position:
                state, position, values = after, reached, values + step
            else:
                source.state, step = state, step // 2
        return values if state == self.state and values <= len(run.values) else None
