"""Threads, signals and forks."""

import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from parlcg import Key, Stream, _host

STREAM = Stream("pcg64", seed=42)
SLOW = Stream(lcg=(6364136223846793005, 1, 2**64 - 59))


def watch(out, then):
    """Starts a thread that calls `then` once the first value of `out` is written."""

    def wait():
        while out[0] == 0:
            pass
        then()

    watcher = threading.Thread(target=wait, daemon=True)
    watcher.start()
    return watcher


def test_other_threads_run_during_a_fill():
    out, seen = np.zeros(_host.PIECE // 8), []
    watcher = watch(out, lambda: seen.append(out[-1]))
    SLOW.exponential(out=out, threads=1)
    watcher.join()
    assert seen[0] == 0 < out[-1]


@pytest.fixture
def interruptible():
    """A shell's background job starts with Ctrl-C ignored."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.parametrize("gathered", [False, True])
def test_ctrl_c_interrupts_a_long_call(gathered, interruptible):
    rows = np.zeros((4096, _host.PIECE // 8 // 1024))
    out = rows.reshape(-1)
    source = SLOW.take(range(len(rows))) if gathered else SLOW
    watch(out, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        source.exponential(out=rows, threads=1)
    assert out[-1] == 0 < out[0]


@pytest.mark.parametrize("count", [1, 4096])
def test_ctrl_c_moves_no_items_on(count, interruptible):
    items, rows = Key(42).items(range(count)), np.zeros((count, _host.PIECE // 2 // count))
    out = rows.reshape(-1)
    watch(out, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        items.exponential(out=rows, threads=1)
    assert out[-1] == 0 < out[0]
    assert items.steps_taken == 0


def test_threads_can_fill_the_rows_of_one_array():
    out = np.empty((8, 200_000))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: STREAM.random(out=out[row], offset=row * 200_000), range(8)))
    assert_array_equal(out, np.random.default_rng(42).random(out.shape))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_a_forked_child_can_use_every_core():
    in_parent = STREAM.random(1_000_000)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        in_child = pool.apply_async(STREAM.random, [1_000_000], {"threads": 4}).get(timeout=120)
    assert_array_equal(in_child, in_parent)
