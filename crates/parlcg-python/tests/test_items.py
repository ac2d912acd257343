"""Items in bulk, against NumPy's `jumped` generators."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.random import PCG64DXSM, Generator, SeedSequence
from numpy.testing import assert_array_equal

from parlcg import Items, Key, Stream

KEY = Key(42).child(3)
IDS = [907, 4, 2**64 - 1, 4]


def item(identity):
    return PCG64DXSM(SeedSequence(42, spawn_key=[3])).jumped(int(identity))


def expected(ids, *row):
    ids = np.array(ids, object)
    return np.reshape([Generator(item(it)).random(row) for it in ids.flat], ids.shape + row)


@pytest.mark.parametrize("row", [(), (0,), (3,), (2, 301)], ids=str)
@pytest.mark.parametrize(
    "ids",
    [
        7,
        2**64 - 1,
        np.int16(7),
        IDS,
        [],
        [[1, 2, 3], [2**63, 5, 6]],
        range(50),
        range(90, 3, -7),
        range(2**64 - 1, 0, -(2**63) - 1),
        range(5, 6, 2**200),
        range(-3, -3),
        np.arange(24, dtype=">i4").reshape(2, 3, 4).T[::2],
    ],
    ids=repr,
)
def test_each_row_is_its_items_draws(ids, row):
    values = expected(ids, *row)
    assert_array_equal(KEY.items(ids).random(values.shape), values, strict=True)
    out = np.empty_like(values)
    assert KEY.items(ids).random(out=out) is out
    assert_array_equal(out, values)


def test_without_size_the_shape_is_that_of_the_ids():
    assert_array_equal(KEY.items([[1], [2]]).random(), expected([[1], [2]]), strict=True)
    assert type(value := KEY.items(7).random()) is float
    assert value == Generator(item(7)).random()


def test_calls_move_on_as_numpys_do():
    def calls(rng, *ids):
        return [rng.random((*ids, 2)), rng.uniform(-3, 8, (*ids, 3)), rng.random((*ids, 1))]

    rows = [np.hstack(calls(Generator(item(it)))) for it in IDS]
    assert_array_equal(np.hstack(calls(KEY.items(IDS), 4)), rows)


@pytest.mark.parametrize(
    ("method", "arguments", "dtype", "steps"),
    [
        ("random", (), "f4", 1),
        ("uniform", (-1, 4), "f4", 1),
        ("normal", (2, 3), "f8", 1),
        ("normal", (2, 3), "f4", 1),
        ("standard_normal", (), "f8", 1),
        ("exponential", (2,), "f8", 1),
        ("standard_exponential", (), "f4", 1),
        ("lognormal", (1, 2), "f8", 1),
        ("integers", (1, 7), "i8", 2),
        ("integers", (1, 7), "i4", 1),
        ("bits", (), "u4", 1),
    ],
)
def test_a_draw_is_the_first_value_where_numpys_item_stands(method, arguments, dtype, steps):
    def value(identity, draw):
        stream = Stream(item(identity).advance(draw * steps))
        return getattr(stream, method)(*arguments, dtype=dtype)

    items, draws = KEY.items(IDS), [0, 1, 2, 599]
    rows = getattr(items, method)(*arguments, (4, 600), dtype=dtype)
    assert rows.dtype == dtype
    assert rows[:, draws].tolist() == [[value(it, draw) for draw in draws] for it in IDS]
    assert items.steps_taken == 600 * steps


def test_standard_names_take_numpys_arguments():
    for source in (lambda: KEY.items(7), Stream):
        normals, times = np.empty(5, "f4"), np.empty(5, "f4")
        source().standard_normal(5, np.float32, normals)
        source().standard_exponential(5, np.float32, "inv", times)
        assert_array_equal(normals, source().normal(0, 1, 5, dtype="f4"))
        assert_array_equal(times, source().exponential(1, 5, dtype="f4"))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("keywords", [{"devices": 3}, {"devices": "cpu,cpu"}, {"threads": 5}])
def test_devices_change_no_value(keywords):
    rows = KEY.items(range(100_000)).random((100_000, 3), **keywords)
    assert_array_equal(rows[::9973], expected(range(0, 100_000, 9973), 3))


def test_a_worker_without_items_keeps_in_step():
    nobody, somebody = KEY.items([]), KEY.items([5])
    nobody.integers(9, size=(0, 3))
    somebody.integers(9, size=(1, 3))
    assert nobody.steps_taken == somebody.steps_taken == 6


def test_later_changes_to_the_ids_are_not_seen():
    ids = np.array([1, 2], np.uint64)
    items = KEY.items(ids)
    ids[:] = 0
    assert_array_equal(items.random(), expected([1, 2]))


@pytest.mark.parametrize("ids", [7, IDS, range(9, 0, -2), np.arange(6).reshape(2, 3)], ids=repr)
def test_items_resume_mid_run(ids):
    items, values = KEY.items(ids), expected(ids, 4)
    items.random(values[..., :3].shape)
    resumed = KEY.items(ids, steps_taken=items.steps_taken)
    for other in (pickle.loads(pickle.dumps(items)), copy.copy(items), resumed, items):
        assert isinstance(other, Items)
        assert_array_equal(other.random(), values[..., 3])


def test_a_range_is_never_spelt_out_and_a_pickle_names_nothing_private():
    saved = pickle.dumps(KEY.items(range(0, 2**64, 4), steps_taken=5))
    assert len(saved) < 300
    assert b"parlcg._" not in saved
    assert repr(pickle.loads(saved)).endswith(f"(range(0, {2**64}, 4), steps_taken=5)")


def test_threads_never_get_the_same_draws():
    items = KEY.items(7)
    with ThreadPoolExecutor(4) as pool:
        drawn = np.hstack(list(pool.map(items.bits, [50_000] * 16)))
    assert_array_equal(np.sort(drawn), np.sort(item(7).random_raw(drawn.size)))


@pytest.mark.parametrize(
    ("ids", "error", "message"),
    [
        (-1, ValueError, "an id is -1"),
        ([3, -2], ValueError, "an id is -2"),
        (np.array([3, -2], "i1"), ValueError, "an id is -2"),
        (range(-1, 5), ValueError, "an id is -1"),
        (range(5, -3, -1), ValueError, "an id is -2"),
        (2**64, ValueError, "at most"),
        (range(2**64 - 1, 2**64 + 1), ValueError, "at most"),
        (range(2**64), ValueError, "more ids than"),
        ([True, False], TypeError, "not True"),
        (np.array([True]), TypeError, "not bool"),
        (np.ones(2), TypeError, "not float64"),
        (None, TypeError, "must be integers"),
    ],
)
def test_wrong_ids_are_refused(ids, error, message):
    with pytest.raises(error, match=message):
        KEY.items(ids)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"size": 3}, ValueError, r"shape \(3,\), which must begin with the ids' shape \(4,\)"),
        ({"size": ()}, ValueError, "must begin with"),
        ({"size": (3, 4)}, ValueError, "must begin with"),
        ({"out": np.zeros(8)}, ValueError, "must begin with"),
        ({"out": np.zeros((4, 2)), "size": 4}, ValueError, "but out has"),
        ({"out": np.frombuffer(bytes(64))[::2]}, ValueError, "read-only"),
        ({"out": [0.0] * 4}, TypeError, "not list"),
        ({"dtype": int}, TypeError, "not int64"),
        ({"scale": -1}, ValueError, "must be 0 or more"),
        ({"scale": -1, "size": (4, 0)}, ValueError, "must be 0 or more"),
        ({"offset": 3}, TypeError, "no offset"),
        ({"sigma": 3}, TypeError, r"normal\(\) got an unexpected keyword argument 'sigma'"),
        ({"threads": 0}, ValueError, "threads"),
        ({"devices": "cuda:999"}, RuntimeError, "GPU|CUDA|cuda"),
    ],
)
def test_a_call_that_fails_moves_nothing_on(keywords, error, message):
    items = KEY.items(IDS)
    items.random()
    with pytest.raises(error, match=message):
        items.normal(**keywords)
    assert not np.any(keywords.get("out"))
    assert_array_equal(items.random(), expected(IDS, 2)[:, 1])


def test_an_unknown_method_of_exponentials_is_refused():
    with pytest.raises(ValueError, match="not 'fast'"):
        KEY.items(7).standard_exponential(method="fast")


def test_the_steps_end():
    items = KEY.items(7, steps_taken=2**64 - 2)
    with pytest.raises(ValueError, match="only 2"):
        items.bits(2)
    assert items.bits() == item(7).advance(2**64 - 2).random_raw()
    for steps_taken in (-1, 2**64):
        with pytest.raises(ValueError, match="steps_taken"):
            KEY.items(7, steps_taken=steps_taken)
