"""Shapes, `out`, `take` and devices."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from parlcg import Stream

STREAM = Stream("pcg64", seed=42)


def expected(size, dtype=np.float64):
    return np.random.default_rng(42).random(size, dtype)


@pytest.mark.parametrize("size", [0, 1, (), (3, 0), [2, 3], np.int64(5), np.array([4, 2]), 10_001])
def test_sizes_are_read_as_numpy_reads_them(size):
    assert_array_equal(STREAM.random(size), expected(size), strict=True)


def test_no_size_gives_a_plain_number():
    assert (type(STREAM.random()), type(STREAM.integers(6))) == (float, int)
    assert STREAM.random(offset=5) == expected(6)[5]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_out_is_filled_and_its_neighbours_are_not(dtype):
    memory = np.full(1 + 7 * 999 + 1, -1, dtype)
    out = memory[1:-1].reshape(7, 999)
    assert STREAM.random(out=out) is out
    assert_array_equal(out, expected((7, 999), dtype))
    assert memory[0] == memory[-1] == -1


def test_out_may_be_a_mapped_file(tmp_path):
    out = np.lib.format.open_memmap(tmp_path / "x.npy", "w+", np.float64, (100, 3))
    STREAM.random(out=out).flush()
    assert_array_equal(np.load(tmp_path / "x.npy"), expected((100, 3)))


def test_both_names_of_a_64_bit_integer_work():
    for dtype in (int, np.longlong, "i8"):
        assert_array_equal(STREAM.integers(9, out=np.empty(5, dtype)), STREAM.integers(9, size=5))


@pytest.mark.parametrize(
    ("out", "arguments", "error", "message"),
    [
        (np.zeros(4, "i8"), {}, TypeError, "gives float64 or float32, not int64"),
        (np.zeros(4, ">f8"), {}, TypeError, "not >f8"),
        (np.zeros(4), {"dtype": "f4"}, TypeError, "dtype is float32, but out holds float64"),
        (np.zeros(4), {"size": 5}, ValueError, r"shape \(5,\), but out has \(4,\)"),
        (np.zeros(8)[::2], {"size": 5}, ValueError, r"shape \(5,\), but out has \(4,\)"),
        (np.lib.stride_tricks.as_strided(np.zeros(1), [4], [0]), {}, ValueError, "one place"),
        (np.frombuffer(bytes(32))[::2], {}, ValueError, "read-only"),
        (np.frombuffer(bytes(32)), {}, ValueError, "read-only"),
        (np.zeros(999), {"offset": 2**128 - 998}, ValueError, "past the last index"),
        (np.zeros(4), {"devices": "cuda:999"}, RuntimeError, "no cuda:999"),
        ([0.0], {}, TypeError, "not list"),
    ],
)
def test_a_wrong_out_is_left_alone(out, arguments, error, message):
    with pytest.raises(error, match=message):
        STREAM.random(out=out, **arguments)
    assert not np.any(out)


@pytest.mark.parametrize("each", [(), (3,), (2, 5), (0,), (301,)])
@pytest.mark.parametrize(
    "ids", [[907, 4, 4, 0], [], 7, range(1000), np.array([[1, 999], [5, 3]], "i4").T]
)
def test_an_id_gets_its_row(ids, each):
    rows = expected(11 + 1000 * int(np.prod(each)))[11:].reshape(1000, *each)[np.array(ids, int)]
    assert_array_equal(STREAM.take(ids).random(each, offset=11), rows, strict=True)
    assert_array_equal(STREAM.take(ids).random(out=np.empty(rows.shape), offset=11), rows)


def test_ids_may_have_64_bits():
    rows = STREAM.take([1, 2**64 - 1]).raw(3)
    assert_array_equal(rows[1], np.random.PCG64(42).advance(3 * (2**64 - 1)).random_raw(3))


def test_a_selection_keeps_its_own_ids():
    ids = np.array([1, 2], np.uint64)
    selection = STREAM.take(ids)
    ids[:] = 0
    assert_array_equal(selection.random(), expected(3)[1:])


@pytest.mark.filterwarnings("ignore:.*the values are the same")
@pytest.mark.parametrize("devices", [None, "cpu", 3, "all", ["cpu", "cpu"]])
@pytest.mark.parametrize("threads", [None, 1, 5])
def test_devices_change_no_value(devices, threads):
    assert_array_equal(STREAM.random(500_001, devices=devices, threads=threads), expected(500_001))


def test_a_shortage_of_gpus_is_a_warning_at_the_call():
    with pytest.warns(RuntimeWarning, match="the values are the same") as caught:
        STREAM.random(devices=1000)
    assert [it.filename for it in caught] == [__file__]


@pytest.mark.parametrize("method", ["random", "normal", "raw"])
def test_out_may_have_any_strides(method):
    draw = getattr(Stream(seed=1), method)
    expected = draw(size=(2, 3))
    misaligned = np.zeros(49, "u1")[1:].view(expected.dtype).reshape(2, 3)
    for out in (np.zeros_like(expected, order="F"), np.zeros_like(expected)[::-1], misaligned):
        assert draw(out=out) is out
        assert_array_equal(out, expected)


@pytest.mark.parametrize("dtype", ["f8", "f2"])
def test_out_may_be_empty(dtype):
    out = np.empty((0, 3), dtype)
    assert Stream().direction(3, out=out) is out


def test_a_half_is_the_rounded_float32_and_stays_below_high():
    stream, high = Stream(seed=1), np.array([1.0, 2])
    expected = stream.normal(size=99, dtype="f4").astype("f2")
    assert_array_equal(stream.normal(size=99, dtype="f2"), expected, strict=True)
    assert stream.normal(dtype="f2") == float(expected[0])
    assert stream.random(10**5, "f2").max() == 1 - 2**-11
    assert_array_equal(stream.uniform(0, high, (10**5, 2), dtype="f2").max(0), high * (1 - 2**-11))
