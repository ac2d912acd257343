"""Small calls take a short cut, which must not show. A keyword keeps a call off it."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from parlcg import Key, Stream

CALLS = {
    "random": (),
    "bits": (),
    "normal": (-0.0, 2.5),
    "exponential": (3,),
    "integers": (-5, 2**40),
    "binomial": (20, 0.3),
    "poisson": (np.float32(4),),
}


@pytest.mark.parametrize("method", CALLS)
@pytest.mark.parametrize("size", [None, (), 1, 100, (2, 3), 4096, 4097, 0, np.int64(7)])
def test_a_stream_gives_the_same_either_way(method, size):
    call = getattr(Stream("pcg64", seed=42), method)
    for offset in 0, 7, 2**64 - 2, 2**100:
        expected = call(*CALLS[method], size=size, offset=offset, threads=1)
        found = call(*CALLS[method], size=size, offset=offset)
        assert type(found) is type(expected)
        assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize("method", CALLS)
@pytest.mark.parametrize("ids", [7, range(9, 0, -2), [[907, 4], [2**64 - 1, 4]]])
def test_items_give_the_same_either_way(method, ids):
    short, long = Key(42).items(ids), Key(42).items(ids)
    for size in None, (*np.shape(np.array(ids, object)), 3):
        found = getattr(short, method)(*CALLS[method], size=size)
        expected = getattr(long, method)(*CALLS[method], size=size, threads=1)
        assert (type(found), short.steps_taken) == (type(expected), long.steps_taken)
        assert_array_equal(found, expected, strict=True)


def test_faults_and_warnings_are_not_skipped():
    stream, items = Stream(lcg=(5, 1, 2**10), seed=1), Key(42).items([907, 4])
    stream.uniform(size=3)
    with pytest.warns(RuntimeWarning, match="period"):
        stream.uniform(size=2000)
    for wrong in {"size": True}, {"offset": True}, {"dtype": "int64"}, {"sizes": 3}:
        with pytest.raises(TypeError):
            stream.uniform(**wrong)
    with pytest.raises(ValueError, match="must begin with the ids' shape"):
        items.normal(size=(3, 2))
    with pytest.raises(ValueError, match="standard deviation"):
        items.normal(0.0, -1.0)
    assert items.steps_taken == 0
