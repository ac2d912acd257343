"""Items that go at their own pace. NumPy's own generator at each item's state is the reference."""

import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import parlcg

KEY = parlcg.Key(42).child(3)
ROOT = Path(__file__).parents[3]
IDS = np.array([907, 4, 2**64 - 1, 0, 2**40, 311], np.uint64)
MASK = np.array([1, 0, 1, 1, 0, 0], bool)


def words(ids, steps):
    """Returns the word that each item reads after so many steps."""
    source = np.random.PCG64DXSM(np.random.SeedSequence(42, spawn_key=[3]))
    pairs = np.broadcast(np.array(ids, object), np.array(steps, object))
    found = [source.jumped(int(id)).advance(int(taken)).random_raw() for id, taken in pairs]
    return np.array(found, np.uint64).reshape(pairs.shape)


@pytest.mark.parametrize("ids", [IDS, range(2**64 - 1, 2**64 - 18, -3), IDS.tolist()])
@pytest.mark.parametrize(
    "index",
    [
        *(MASK, MASK.tolist(), pd.Series(MASK), ~np.ones(6, bool), [], 2, -1, np.int8(3), ...),
        *(slice(1, 4), slice(None, None, -2), slice(9, None), (slice(2), None), (), True),
        *([5, 0, -2], np.array([[1, 0], [4, 2]], np.uint8), np.nonzero(MASK), range(2, 5)),
    ],
    ids=repr,
)
def test_a_subset_moves_only_itself(ids, index):
    items, listed, steps = KEY.items(ids), np.array(ids, np.uint64), np.ones(6, int)
    items.random()
    subset = items[index]
    assert_array_equal(subset.ids, listed[index], strict=True)
    assert items.steps_taken == subset.steps_taken == 1
    for _ in range(2):
        assert_array_equal(np.uint64(subset.bits()), words(listed[index], steps[index]))
        steps[index] += 1
    assert_array_equal(items.steps_taken, steps, strict=True)
    assert_array_equal(items.bits(), words(listed, steps))
    assert_array_equal(subset.steps_taken, steps[index] + 1)


@pytest.mark.parametrize(
    "index",
    [1, (0, 2), MASK.reshape(2, 3), [True, False], (..., 1), ([0, 1], [2, 0]), np.ix_([1], [2, 0])],
    ids=repr,
)
def test_ids_of_several_axes_are_indexed_as_arrays_are(index):
    ids, steps = IDS.reshape(2, 3), np.zeros((2, 3), int)
    items = KEY.items(ids)
    assert_array_equal(np.uint64(items[index].bits()), words(ids[index], 0))
    steps[index] += 1
    assert_array_equal(items.bits(), words(ids, steps))


def test_any_walk_of_subsets_gives_what_each_item_alone_does():
    chance = np.random.default_rng(5)
    ids = chance.integers(2**63, size=300)
    views, alone = [(KEY.items(ids), np.arange(300))], [KEY.items(int(it)) for it in ids]
    calls = [
        lambda it, shape: it.normal(size=(*shape, 3), dtype="float32"),
        lambda it, shape: it.integers(10**12, size=(*shape, 2)),
        lambda it, shape: it.poisson(np.full(shape, 30.0)),
        lambda it, shape: it.permutation(5),
        lambda it, shape: it.random((*shape, 700)),
        lambda it, shape: it.random((*shape, 40), devices=3),
        lambda it, shape: it.choice(4, (*shape, 2), False, [1, 2, 3, 4]),
    ]
    for call in calls * 3:
        parent, positions = views[chance.integers(len(views))]
        mask = chance.random(len(parent)) < 0.8
        views.append((parent[mask], positions[mask]))
        items, positions = views[chance.integers(len(views))]
        expected = [call(alone[it], ()) for it in positions]
        assert_array_equal(call(items, positions.shape), expected)
    assert_array_equal(views[0][0].steps_taken, [it.steps_taken for it in alone])


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ([1, 3, 1], "item 1 twice"),
        (np.array([5, -1]), "item 5 twice"),
        ((np.array([[0], [0]]),), "item 0 twice"),
        (np.array([6]), "out of bounds"),
        (np.array([2**64 - 1], np.uint64), "out of bounds"),
        (-7, "out of bounds"),
        (MASK[:5], "boolean index"),
        (np.array([1.0]), "integer"),
        ((0, 0), "too many"),
    ],
    ids=repr,
)
def test_a_wrong_index_is_refused(index, cause):
    with pytest.raises(IndexError, match=cause):
        KEY.items(IDS)[index]


def test_a_subset_keeps_what_its_index_held():
    items, mask, positions = KEY.items(IDS), MASK.copy(), np.array([1, 2])
    by_mask, by_positions = items[mask], items[positions]
    mask[:], positions[:], items.ids[:], by_mask.ids[:] = False, 0, 0, 0
    by_mask.bits(), by_positions.bits()
    items.steps_taken[:] = 0
    assert_array_equal(items.bits(), words(IDS, [1, 1, 2, 1, 0, 0]))


def test_a_failed_draw_moves_no_subset():
    items = KEY.items(IDS)
    with pytest.raises(ValueError, match="at index 1"):
        items[MASK].exponential([1, -1, 1])
    assert items.steps_taken == 0


def test_items_have_a_length_and_are_true():
    assert (len(KEY.items(IDS.reshape(3, 2))), len(KEY.items(IDS)[MASK])) == (3, 3)
    assert KEY.items([])
    assert [it.bits() for it in KEY.items([4, 9])] == words([4, 9], 0).tolist()
    for count in (len, list):
        with pytest.raises(TypeError, match="no len"):
            count(KEY.items(4))
    with pytest.raises(TypeError, match="not a container"):
        4 in KEY.items([4, 9])  # noqa: B015
    assert_array_equal(KEY.items(range(10**9))[-2:].bits(), words([10**9 - 2, 10**9 - 1], 0))


@pytest.mark.parametrize("restore", [lambda it: pickle.loads(pickle.dumps(it)), copy.copy])
def test_items_and_subsets_resume(restore):
    items = KEY.items(IDS)
    items[MASK].random((3, 4))
    whole, part, one = map(restore, (items, items[1:4], items[2]))
    assert_array_equal(whole.bits(), words(IDS, 4 * MASK))
    assert_array_equal(part.bits(), words(IDS, 4 * MASK)[1:4])
    assert one.bits() == words(IDS, 4)[2]
    assert_array_equal(items.steps_taken, 4 * MASK)


@pytest.mark.parametrize("convert", [list, lambda it: np.array(it, np.uint64), pd.Series])
def test_each_item_resumes_from_its_own_steps(convert):
    steps = [0, 255, 256, 2**32 + 1, 2**63 + 5, 2**64 - 2]
    items = KEY.items(IDS, steps_taken=convert(steps))
    assert_array_equal(items.bits(), words(IDS, steps))
    assert items.steps_taken.tolist() == [it + 1 for it in steps]
    with pytest.raises(ValueError, match=r"only 2\^64 - 1 steps"):
        items.bits()


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([1, 2, 3], r"shape \(3,\)"),
        (np.array([1, -1]), "steps_taken"),
        (np.array([1.0, 2.0]), "integers"),
        (np.ma.array([1, 2], mask=[0, 1]), "masked"),
    ],
)
def test_wrong_steps_are_refused(steps, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        KEY.items([4, 9], steps_taken=steps)


def test_threads_that_share_items_take_turns():
    items = KEY.items(range(5000))
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(lambda _: items[::2].bits()[3], range(40)))
    assert sorted(drawn) == sorted(words(6, range(40)))


def test_a_call_that_has_begun_sees_the_first_subset():
    items = KEY.items(IDS)

    class Slow:
        def __array__(self, *_, **__):
            if np.ndim(items.steps_taken) == 0:
                items[MASK].bits()  # As another thread could, while the parameter is read.
            return np.zeros(6)

    expected = KEY.items(IDS, steps_taken=MASK.astype(int)).normal()
    assert_array_equal(items.normal(Slow()), expected)
    assert_array_equal(items.steps_taken, MASK + 1)


def test_a_draw_within_a_draw_is_refused():
    items = KEY.items(IDS)[:]

    class Drawing:
        def __array__(self, *_, **__):
            return items.random()

    with pytest.raises(RuntimeError, match="their own draw"):
        items.normal(Drawing())


@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_does_not_wait_for_its_parents_thread():
    items, has_begun, may_end = KEY.items(IDS)[:], threading.Event(), threading.Event()

    class Slow:
        def __array__(self, *_, **__):
            has_begun.set()
            may_end.wait()
            return np.zeros(6)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(items.normal, Slow())
        has_begun.wait()
        if (child := os.fork()) == 0:
            signal.alarm(20)
            os._exit(int(items[0].bits() != words(IDS[0], 0)))
        may_end.set()
    assert os.waitpid(child, 0)[1] == 0


def test_a_tensor_of_bytes_is_no_index(torch):
    with pytest.raises(IndexError, match="pass bool"):
        KEY.items([4, 9])[torch.tensor([1, 0], dtype=torch.uint8)]


def test_a_compiled_function_draws_for_a_subset(torch):
    items = KEY.items(IDS)
    draw = torch.compile(lambda mask: items[mask].bits(), backend="eager")
    for step in range(2):
        assert_array_equal(draw(torch.tensor(MASK)), words(IDS[MASK], step))


def last_line(*command):
    return subprocess.check_output(command, text=True).splitlines()[-1]


@pytest.fixture
def cells_in_cpp(tmp_path):
    source, program = ROOT / "examples/cells.cpp", tmp_path / "cells"
    subprocess.check_call(["c++", "-std=c++17", f"-I{parlcg.get_include()}", source, "-o", program])
    return last_line(program, "1003", "12")


CELLS = (
    sys.executable,
    ROOT / "examples/cells.py",
    "--cells=1003",
    "--steps=12",
)


def test_the_cells_do_not_depend_on_the_processes_or_the_language(cells_in_cpp):
    assert {last_line(*CELLS, f"--processes={it}") for it in (1, 2, 5)} == {cells_in_cpp}


def test_the_cells_are_the_same_in_cupys_arrays(cupy, cells_in_cpp):
    assert last_line(*CELLS, "--cupy") == cells_in_cpp
