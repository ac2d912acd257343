"""A stream as an object, and wrong arguments."""

import copy
import doctest
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import parlcg
from parlcg import Key, Stream

STREAMS = [
    Stream(),
    Stream("JAVA", -5),
    Stream("pcg32", seed=1, pcg_stream=2),
    Stream("mrg32k3a", state=np.arange(1, 7)).substream(2),
    Stream(np.random.default_rng(3)),
    Stream("pcg64", seed=[42, 3]),
    Stream(seed=np.random.SeedSequence(2**200, spawn_key=(1, 2))).substream(3),
    Stream("mrg32k3a", state=[10407, -9000, 2, 3, 4, 5, 6]),
    Stream(lcg=(5, 1, 2**128), native_bits=(127, 96), seed=4).substream(3, 101),
]


@pytest.mark.parametrize("stream", STREAMS, ids=repr)
def test_copies_are_equal(stream):
    copies = copy.copy(stream), copy.deepcopy(stream)
    for twin in (pickle.loads(pickle.dumps(stream)), *copies, eval(repr(stream))):
        assert (twin, hash(twin), repr(twin)) == (stream, hash(stream), repr(stream))
        assert_array_equal(twin.raw(9), stream.raw(9))
    assert STREAMS.count(stream) == 1
    selection = stream.take([[5], [2]])
    assert_array_equal(pickle.loads(pickle.dumps(selection)).raw(2), selection.raw(2), strict=True)


def test_a_stream_never_changes():
    stream = Stream(seed=1)
    assert_array_equal(stream.normal(size=9), stream.normal(size=9))
    with pytest.raises(AttributeError):
        stream.seed = 2


def test_substreams_do_not_nest_even_after_pickling():
    substream = pickle.loads(pickle.dumps(Stream().substream(0)))
    with pytest.raises(ValueError, match="do not nest"):
        substream.substream(1)


def test_an_item_has_no_substreams():
    item = Key(42).child("kick").numpy(7)
    for stream in Stream(item), Stream(seed=item.bit_generator):
        with pytest.raises(ValueError, match="do not nest"):
            stream.substream(1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("Stream('pgc64')", ValueError, "did you mean 'pcg64'"),
        ("Stream('')", ValueError, "GENERATORS"),
        ("Stream(42)", TypeError, "seed="),
        ("Stream(np.random.MT19937())", TypeError, "not MT19937"),
        ("Stream(np.random.PCG64(), seed=1)", ValueError, "omit seed"),
        ("Stream(seed=1.5)", TypeError, "seed must be an integer"),
        ("Stream(seed=-1)", ValueError, "seed -1 is out of range"),
        ("Stream('java', seed=2**128)", ValueError, "seed is .* at most"),
        ("Stream('java', seed=[1, 2])", TypeError, "seed must be an integer"),
        ("Stream(seed=[1, 2], pcg_stream=1)", TypeError, "seed must be an integer"),
        ("Stream(seed=[1, -2])", ValueError, "seed must be .* non-negative"),
        ("Stream(seed=np.random.MT19937(1))", TypeError, "seed is NumPy's MT19937"),
        ("Stream('pcg64', np.random.PCG64DXSM(1))", TypeError, "pcg64 cannot continue"),
        ("Stream('rand48', state=-1)", ValueError, "negative state word"),
        ("Stream('mrg32k3a', state=[-(2**31) - 1] * 6)", ValueError, "negative state word"),
        ("Stream('mrg32k3a', state=[10403, *range(625)])", ValueError, "R's Mersenne-Twister"),
        ("Stream('mrg32k3a', state=[10400, 1, 2, 3])", ValueError, "R's Wichmann-Hill"),
        ("Stream('mrg32k3a', state=range(1, 8))", ValueError, "6 numbers, not 7"),
        ("Stream(seed=1, state=(1, 1))", ValueError, "one or the other"),
        ("Stream(state=(1, 2))", ValueError, "must be odd"),
        ("Stream(state=1)", ValueError, "has 2 numbers"),
        ("Stream('java', pcg_stream=1)", ValueError, "no PCG streams"),
        ("Stream('java', lcg=(1, 1, 2))", ValueError, "not both"),
        ("Stream(native_bits=(3, 0))", ValueError, "needs lcg"),
        ("Stream(lcg=(1, 2))", ValueError, "3 numbers"),
        ("Stream(lcg=(0, 0, 1))", ValueError, "modulus"),
        ("Stream(lcg=(9, 0, 7))", ValueError, "multiplier"),
        ("Stream(lcg=(5, 1, 2**128)).raw()", TypeError, "128-bit"),
        ("Stream('minstd').substream(1)", ValueError, "give a substream length"),
        ("Stream('minstd').substream(3, 2**30)", ValueError, "past the period"),
        ("Stream().substream(-1)", ValueError, "k is -1"),
        ("Stream().random(-1)", ValueError, "size is -1"),
        ("Stream().random(1e6)", TypeError, "size must be an integer"),
        ("Stream().random(offset=-1)", ValueError, "offset is -1"),
        ("Stream().random(threads=0)", ValueError, "threads is 0"),
        ("Stream().random(devices=0)", ValueError, "number of devices"),
        ("Stream().random(devices='0,1')", ValueError, "write cuda:0"),
        ("Stream().uniform(1, 0)", ValueError, "range is empty"),
        ("Stream().normal(0, -1)", ValueError, "must be 0 or more"),
        ("Stream().normal(np.nan)", ValueError, "must be finite"),
        ("Stream().normal(np.zeros(3, complex))", TypeError, "loc must be real numbers"),
        ("Stream().exponential('2')", TypeError, "scale must be real numbers, not str"),
        ("Stream().integers(0)", ValueError, "range is empty"),
        ("Stream().integers(2**31 + 1, dtype='i4')", ValueError, "does not fit"),
        ("Stream().integers(2, dtype=bool)", TypeError, "not bool"),
        ("Stream().raw(dtype='u4')", TypeError, r"bits\(\)"),
        ("Stream().take([-1])", ValueError, "an id is -1"),
        ("Stream().take(np.array([3, -1]))", ValueError, "an id is -1"),
        ("Stream().take(np.array([True]))", TypeError, "not bool"),
        ("Stream().take([True])", TypeError, "not True"),
        ("Stream().take([0.5])", TypeError, "must be an integer"),
        ("Stream().take([1]).random(offset=2**128 - 1)", ValueError, "past the last index"),
    ],
)
def test_a_wrong_argument_is_named(call, error, message):
    with pytest.raises(error, match=message):
        eval(call)


@pytest.mark.parametrize(
    "subject", [parlcg, Stream, Stream.take, Key, parlcg.Sum, parlcg.Tally, parlcg.math]
)
def test_the_docstrings_are_true(subject):
    test = doctest.DocTestParser().get_doctest(subject.__doc__, dict(vars(parlcg)), "", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", ["python", "numba", "porting", "repeatable", "torch"])
def test_the_manual_is_true(page):
    manual = Path(__file__).parents[3] / f"docs/{page}.md"
    examples = manual.read_text().replace("```", "")
    test = doctest.DocTestParser().get_doctest(examples, {}, manual.name, str(manual), 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted > 0) == (0, True)
