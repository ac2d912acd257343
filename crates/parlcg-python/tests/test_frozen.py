"""Pickles that must always load. Never write them again.

Release 0.1.0 wrote those of `Stream("pcg64", seed=42)`. Those of keys date from their first day.
"""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.random import PCG64, PCG64DXSM, SeedSequence, default_rng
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


def test_keys_and_items_give_numpys_values():
    frozen = pickle.loads((Path(__file__).parent / "frozen/keys.pickle").read_bytes())
    kick_25 = (2**32 - 1, 5, int.from_bytes(b"kick", "little"), 25)
    source = PCG64DXSM(SeedSequence(42, spawn_key=kick_25))
    assert frozen["root"].items(0).bits() == PCG64DXSM(42).random_raw()
    assert frozen["child"].items(7).bits() == source.jumped(7).random_raw()
    for name, ids in {"list": [907, 2**64 - 1], "range": range(10, 0, -4)}.items():
        assert frozen[name].bits().tolist() == [source.jumped(it).random_raw(4)[3] for it in ids]
