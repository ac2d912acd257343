"""Pickles that release 0.1.0 wrote, all of `Stream("pcg64", seed=42)`. Never write them again."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.random import PCG64, default_rng
from numpy.testing import assert_array_equal

from parlcg import Stream


@pytest.fixture
def frozen():
    return pickle.loads((Path(__file__).parent / "frozen/0.1.0.pickle").read_bytes())


def test_streams_give_numpys_values(frozen):
    assert_array_equal(frozen["stream"].raw(9), PCG64(42).random_raw(9))
    assert_array_equal(frozen["substream"].raw(9), PCG64(42).jumped(3).random_raw(9))
    assert_array_equal(frozen["substream-length"].raw(9), PCG64(42).advance(3003).random_raw(9))
    assert_array_equal(frozen["selection"].random(3), default_rng(42).random((6, 3))[[[5], [2]],])


def test_blocks_give_their_methods_values(frozen):
    stream = Stream("pcg64", seed=42)
    expected = {
        "random": default_rng(42).random(37),
        "uniform": default_rng(42).uniform(-1, 4, 37),
        "raw": PCG64(42).random_raw(37),
        "bits": PCG64(42).random_raw(37),
        "normal": stream.normal(2, 3, 37),
        "exponential": stream.exponential(49, 37),
        "integers": stream.integers(1, 6, 37, endpoint=True),
    }
    assert frozen["blocks"].keys() == expected.keys()
    for method, blocks in frozen["blocks"].items():
        whole = np.block([[blocks((row, column)) for column in (0, 1)] for row in (0, 1)])
        assert_array_equal(whole, expected[method][7:].reshape(5, 6), strict=True)
