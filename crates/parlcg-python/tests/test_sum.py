"""`Sum`, against `math.fsum` and exact fractions. Tests skip what the machine lacks."""

import copy
import math
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from parlcg import Sum

FLOATS = ["float64", "float32", "float16"]
INTEGERS = ["int64", "int32", "int16", "int8", "uint64", "uint32", "uint16", "uint8"]
SPIN_CYCLES = 400_000_000
"""Keeps a stream busy for long enough that work on any other would overtake it."""


def arbitrary(dtype, count=3000):
    """Finite values with random bits, small enough that their total is a float."""
    values = np.frombuffer(np.random.default_rng(1).bytes(8 * 2 * count), dtype)
    return values[np.isfinite(values)][:count] / 4096 if dtype in FLOATS else values[:count]


def assert_exact(total, values):
    terms = np.ravel(values).tolist() if isinstance(values, np.ndarray) else values
    assert Fraction(*total.as_integer_ratio()) == sum(map(Fraction, terms))
    assert total.terms == len(terms)


@pytest.fixture(params=["numpy", "torch-cpu", "torch-cuda", "cupy"])
def convert(request):
    """Copies a NumPy array to one library and device."""
    library, _, device = request.param.partition("-")
    module = np if library == "numpy" else request.getfixturevalue(library)
    if device == "cuda":
        request.getfixturevalue("cuda")
    return (lambda array: module.tensor(array, device=device)) if device else module.asarray


@pytest.mark.parametrize("dtype", FLOATS + INTEGERS)
def test_an_array_is_added_exactly(convert, dtype):
    values = arbitrary(dtype)
    assert_exact(Sum(convert(values)), values)


@pytest.mark.parametrize("dtype", ["float64", "float16"])
@pytest.mark.parametrize(
    "view",
    [lambda a: a.T, lambda a: a[::2], lambda a: a[:, 3], lambda a: a[:0], lambda a: a[2, 3]],
    ids=["transposed", "rows", "column", "empty", "scalar"],
)
def test_a_view_is_added_exactly(convert, dtype, view):
    values = arbitrary(dtype).reshape(50, 60)
    assert_exact(Sum(view(convert(values))), np.asarray(view(values)))


def test_a_large_array_gives_fsum(convert):
    values = np.random.default_rng(2).normal(size=3_000_001)
    assert Sum(convert(values)).value == math.fsum(values)
    assert Sum(convert(values)[::2]).value == math.fsum(values[::2])
    assert Sum(convert(values > 0)).value == np.count_nonzero(values > 0)


def test_numpys_odd_arrays_are_added_exactly():
    values = arbitrary("float64")
    assert_exact(Sum(values.astype(">f8")), values)
    assert_exact(Sum(values[::-1]), values)
    assert_exact(Sum(np.frombuffer(b"\0" + values.tobytes(), offset=1)), values)
    assert_exact(Sum(np.broadcast_to(0.1, (30, 7))), [0.1] * 210)
    assert_exact(Sum(np.ma.masked_less(values, 0)), values[values >= 0])
    assert_exact(Sum(np.array([2**70 + 1, 0.5], object)), [2**70 + 1, 0.5])


def test_lists_keep_their_integers_whole():
    assert_exact(Sum(), [])
    assert_exact(Sum(-(3**600)), [-(3**600)])
    assert_exact(Sum([[2**60 + 1, 0.5], (np.int64(2**62 + 1),)]), [2**60 + 1, 0.5, 2**62 + 1])
    assert_exact(Sum(0.1 * it for it in range(9)), [0.1 * it for it in range(9)])


def test_any_division_gives_the_same_sum():
    values = arbitrary("float64")
    whole = Sum(values)
    assert float(whole) == whole.value == math.fsum(values)
    for workers in (1, 2, 7):
        parts = np.array_split(values, workers)
        assert sum(map(Sum, parts)) == Sum(map(Sum, parts)) == sum(parts, Sum()) == whole


def test_adding_changes_no_other_name_for_a_sum():
    before = total = Sum(0.1)
    total += 0.2
    assert_exact(before, [0.1])
    assert_exact(np.ones(2) + (3 + total), [1, 1, 3, 0.1, 0.2])


def test_sums_are_compared_exactly_and_with_numbers_by_value():
    assert Sum([1.0, 1e-30]) != Sum([1.0, 0.0]) != Sum(1.0)
    assert Sum([1.0, 1e-30]) == 1
    assert Sum(0.1) != np.float32(0.1)
    assert Sum(math.inf) != 0.0


def test_it_prints_its_value_or_why_it_has_none():
    assert repr(Sum([0.5, 2])) == "<Sum of 2 terms: 2.5>"
    assert repr(Sum(math.nan)) == "<Sum of 1 term: a term of the sum is infinite or NaN>"


def test_a_sum_without_a_value_says_why(convert):
    for method in (float, Sum.as_integer_ratio):
        with pytest.raises(ValueError, match="infinite or NaN"):
            method(Sum(convert(np.array([1.0, np.inf]))) + 1)
    huge = Sum(convert(np.full(9, 1e308)))
    with pytest.raises(OverflowError, match="too large"):
        float(huge)
    assert (huge + np.full(8, -1e308)).value == 1e308


@pytest.mark.parametrize(
    ("terms", "error", "words"),
    [
        ("12", TypeError, "not str"),
        ([1.0, None], TypeError, "not NoneType"),
        (Fraction(1, 3), TypeError, "not Fraction"),
        (np.ones(2, complex), TypeError, "not complex128"),
        (np.ones(2, "m8[s]"), TypeError, "not timedelta64"),
        (2**1024, OverflowError, "beyond the range of a float"),
    ],
)
def test_what_cannot_be_added_exactly_is_refused(terms, error, words):
    with pytest.raises(error, match=words):
        Sum(terms)


@pytest.mark.parametrize(
    "terms", [[], [-5e-324], [1.7e308] * 3, [-1, np.nan], arbitrary("float64")]
)
def test_a_copy_is_equal(terms):
    total = Sum(terms)
    assert pickle.loads(pickle.dumps(total)) == copy.deepcopy(total) == total


def test_the_first_pickles_still_load():
    """Never write this file again."""
    frozen = pickle.loads((Path(__file__).parent / "frozen/sums.pickle").read_bytes())
    assert_exact(frozen["empty"], [])
    assert_exact(frozen["mixed"], [-1e300, 0.1, 5e-324, 2**64 + 1])
    assert frozen["not finite"] == Sum([1.5, math.inf])


@pytest.mark.parametrize("chunk", [701, 3000])
def test_dask_reduces_to_the_same_sum(chunk):
    dask = pytest.importorskip("dask")
    values = arbitrary("float64")
    blocks = pytest.importorskip("dask.array").from_array(values, chunk).to_delayed().ravel()
    total = dask.delayed(sum)([dask.delayed(Sum)(block) for block in blocks])
    assert_exact(total.compute(scheduler="processes", num_workers=2), values)


def test_tensors_of_bfloat16_or_with_gradients_are_added(torch):
    assert_exact(Sum(torch.tensor([2.0**100, 1.5], dtype=torch.bfloat16)), [2.0**100, 1.5])
    assert_exact(Sum(torch.ones(3, requires_grad=True)), [1] * 3)


def test_a_sum_follows_the_work_on_pytorchs_current_stream(torch, cuda):
    values = torch.zeros(1000, device="cuda")
    assert Sum(values) == 0
    with cuda.stream(cuda.Stream()):
        cuda._sleep(SPIN_CYCLES)
        assert Sum(values.fill_(2)) == 2000


def test_a_sum_follows_the_work_on_cupys_current_stream(cupy):
    source = "long long t = clock64(); while (clock64() - t < cycles) {} y = 2;"
    slow_fill = cupy.ElementwiseKernel("int64 cycles", "float64 y", source)
    values = cupy.zeros(1000)
    assert Sum(values) == 0
    with cupy.cuda.Stream(non_blocking=True):
        assert Sum(slow_fill(SPIN_CYCLES, values)) == 2000
