"""Weights for each row, weighted samples and masks, against their definitions in plain Python."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

from parlcg import Key, Stream

KEY, STREAM = Key(42).child(3), Stream(seed=1)
CHANCE = np.random.default_rng(9)


def weights_of(shape):
    weights = CHANCE.random(shape) * (CHANCE.random(shape) < 0.7)
    weights[..., -1] += 0.01
    return weights * 10.0 ** CHANCE.integers(-300, 300, (*shape[:-1], 1))


def choose(word, weights):
    sums = list(itertools.accumulate(float(it) / float(max(weights)) for it in weights))
    return next(at for at, it in enumerate(sums) if int(word) // 2 < int(it / sums[-1] * 2**63))


def sample(exponentials, weights, k):
    def ratio(y, weight):
        fraction, exponent = math.frexp(weight)
        quotient, more = math.frexp(y / fraction)
        return more - exponent, quotient

    ratios = [(ratio(exponentials[at], it), at) for at, it in enumerate(weights) if it]
    return [at for _, at in sorted(ratios)[:k]]


@pytest.mark.parametrize("categories", [1, 2, 3, 6, 7, 2100])
@pytest.mark.parametrize("dtype", ["int64", "uint32"])
def test_each_value_is_what_its_own_row_gives(categories, dtype):
    count = 600 if categories < 100 else 5
    weights = weights_of((count, categories))
    expected = np.array(list(map(choose, KEY.items(range(count)).bits(), weights)), dtype)
    assert_array_equal(
        KEY.items(range(count)).categorical(weights, dtype=dtype), expected, strict=True
    )
    assert expected[3] == KEY.items(3).categorical(weights[3])
    expected = list(map(choose, STREAM.bits(count, offset=7), weights))
    assert_array_equal(STREAM.choice(categories, p=weights, offset=7, dtype=dtype), expected)


@pytest.mark.parametrize("arrange", [np.asfortranarray, np.float32, np.int8, np.ndarray.tolist])
def test_rows_of_weights_broadcast_from_any_array(arrange):
    weights = CHANCE.integers(1, 100, (5, 1, 3))
    bits = KEY.items(range(5)).bits((5, 4))
    expected = [
        [choose(it, row[0]) for it in words] for words, row in zip(bits, weights, strict=True)
    ]
    assert_array_equal(KEY.items(range(5)).categorical(arrange(weights), (5, 4)), expected)
    names = np.array(["a", "b", "c"])
    assert_array_equal(
        KEY.items(range(5)).choice(names, (5, 4), p=arrange(weights)), names[expected]
    )
    assert KEY.items([]).categorical(np.empty((0, 3))).shape == (0,)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (5, 0), (9, 2), (400, 3), (400, 200), (5000, 40)])
def test_a_weighted_sample_is_the_least_ratios_in_order(n, k):
    weights = weights_of((3, n))
    exponentials, items = KEY.items([4, 9, 2]).standard_exponential((3, n)), KEY.items([4, 9, 2])
    expected = [sample(*it, k) for it in zip(exponentials, weights, strict=True)]
    assert items.choice(n, (3, k), replace=False, p=weights).tolist() == expected
    assert items.steps_taken == n
    expected = sample(STREAM.standard_exponential(n), weights[0], k)
    assert STREAM.choice(n, k, replace=False, p=weights[0]).tolist() == expected


def test_a_weighted_sample_takes_the_other_arguments():
    weights = [5e-324, 0, 5e-324, 3, -0.0, 4]
    expected = sample(STREAM.standard_exponential(6), weights, 4)
    out = np.empty((2, 2), "uint32")
    assert STREAM.choice(6, replace=False, p=weights, out=out) is out
    assert out.ravel().tolist() == expected
    assert "".join(STREAM.choice(list("012345"), 4, False, weights)) == "".join(map(str, expected))
    assert type(first := STREAM.choice(6, replace=False, p=weights)) is int
    assert first == expected[0]


@pytest.mark.parametrize("scale", [1, 5e-324, 2.0**-1023, 2.0**1020])
def test_a_weighted_sample_is_distributed_as_successive_choices(scale):
    weights, count = np.array([1, 2, 3, 6]), 60_000
    pairs = KEY.items(range(count)).choice(4, (count, 2), replace=False, p=scale * weights)
    orders = list(itertools.permutations(range(4), 2))
    found = [(pairs == it).all(axis=1).sum() for it in orders]
    expected = [count * weights[a] / 12 * weights[b] / (12 - weights[a]) for a, b in orders]
    assert stats.chisquare(found, expected).pvalue > 0.01


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda it: it.categorical([[1, 2], [0, 0]]), "at index 1, at least one weight"),
        (lambda it: it.categorical([[1, -2], [1, math.nan]]), "at index 0, .*-2"),
        (lambda it: it.categorical(np.ones((2, 0))), "at least one weight"),
        (lambda it: it.categorical(np.ones((3, 2))), "axes before the last"),
        (lambda it: it.choice(3, p=np.ones((2, 2))), "2 weights, but there are 3"),
        (lambda it: it.choice(3, (2, 2), False, [[1, 1, 0], [0, 1, 0]]), "above 0, not 1"),
        (lambda it: it.choice(3, (2, 4), False, [1, 1, 1]), "a sample of 4"),
        (lambda it: it.choice(2, (2, 1), False, [[1, 1], [1, math.inf]]), "at index 1, .*inf"),
        (lambda it: it.choice(2, 3, False, [1, 1]), "must begin"),
        (lambda it: it.bernoulli(0.5, 2, out=np.empty(3, bool)), "out has"),
        (lambda it: it.bernoulli(2, dtype=bool), "p is 2"),
    ],
)
def test_a_mistake_is_named_and_moves_nothing(call, cause):
    items = KEY.items([4, 9])
    with pytest.raises(ValueError, match=cause):
        call(items)
    assert items.steps_taken == 0


@pytest.mark.parametrize("p", [0.3, np.linspace(0, 1, 50)])
def test_bernoulli_gives_a_mask(p):
    expected = KEY.items(range(50)).bits() >> np.uint64(1) < (np.array(p) * 2**63).astype("uint64")
    assert_array_equal(KEY.items(range(50)).bernoulli(p, dtype=bool), expected, strict=True)
    out = np.empty(50, bool)
    assert KEY.items(range(50)).bernoulli(p, out=out) is out
    assert_array_equal(out, expected)
    assert KEY.items(0).bernoulli(1, dtype=np.bool_) is True
    with pytest.raises(TypeError, match="dtype is bool, but out holds int64"):
        STREAM.bernoulli(p, dtype=bool, out=np.empty(50, int))


def test_a_mask_of_a_streams_rows_takes_the_size_of_a_row():
    for size in (None, 3):
        mask = STREAM.take([7, 2]).bernoulli(0.5, size, out=np.empty((2, 3), bool))
        assert_array_equal(mask, STREAM.bits((8, 3))[[7, 2]] < 2**63)


def test_weights_that_broadcast_along_a_sample_never_repeat_an_element():
    weights = weights_of((50, 1, 30))
    expected = KEY.items(range(50)).choice(30, (50, 9), False, weights[:, 0])
    assert_array_equal(KEY.items(range(50)).choice(30, (50, 9), False, weights), expected)
    assert sorted(STREAM.choice(4, 3, replace=False, p=[[1, 1, 0, 1]])) == [0, 1, 3]
