"""Tallies, against `math.fsum`."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from test_gpu import to_numpy

import parlcg
from parlcg import Tally

SHAPE = (3, 5)
RNG = np.random.default_rng(1)
POSITIONS = RNG.integers(15, size=3001)
TERMS = RNG.uniform(-1e3, 1e3, 3001) * 2.0 ** -RNG.integers(80, size=3001)


def exact(terms=TERMS):
    return np.reshape([math.fsum(terms[it == POSITIONS]) for it in range(15)], SHAPE)


def filled(convert=np.asarray, part=slice(None)):
    tally = Tally(SHAPE, bound=1e3, like=convert(TERMS))
    tally.add(convert(POSITIONS[part].copy()), convert(TERMS[part].copy()))
    return tally


@pytest.fixture(params=["numpy", "torch", "cupy", "torch-cuda"])
def anywhere(request):
    """Copies a NumPy array to one library and device, which may be NumPy's own."""
    if request.param == "numpy":
        return np.array
    module = request.getfixturevalue(request.param.partition("-")[0])
    if request.param == "torch-cuda":
        request.getfixturevalue("cuda")
        return lambda array: module.tensor(array, device="cuda")
    return module.asarray


def test_the_values_are_exact_and_lie_with_the_tally(anywhere):
    values = filled(anywhere).values
    assert type(values) is type(anywhere(TERMS))
    assert_array_equal(to_numpy(values), exact(), strict=True)


def test_positions_and_terms_may_be_of_any_kind(anywhere):
    tally, single = Tally(SHAPE, 1e3, like=anywhere(TERMS)), TERMS.astype("float32")
    rows, columns = np.unravel_index(POSITIONS, SHAPE)
    tally.add((anywhere(rows.astype("int32")), columns.tolist()), anywhere(single))
    assert_array_equal(to_numpy(tally.values), exact(single))
    counts = Tally(SHAPE, 9, like=anywhere(TERMS))
    counts.add((anywhere(np.arange(3))[:, None], anywhere(np.array([0, 0, 4]))), 1)
    counts.add((1, 2), [2, 3])
    counts.add(14, True)
    counts.add([], [])
    assert to_numpy(counts.values).tolist() == [[2, 0, 0, 0, 1], [2, 0, 5, 0, 1], [2, 0, 0, 0, 2]]


def test_tallies_add_wherever_they_lie(anywhere):
    here, there = filled(anywhere, np.s_[::2]), filled(np.asarray, np.s_[1::2])
    for total in (here + there, there + here, sum([here, there])):
        assert_array_equal(to_numpy(total.values), exact())
    twin, deep = copy.copy(here), copy.deepcopy(here)
    twin += there
    deep += deep
    assert_array_equal(to_numpy(twin.values), exact())
    assert_array_equal(to_numpy(deep.values), 2 * to_numpy(here.values))


def test_a_tally_is_saved_and_its_words_add_up(anywhere, tmp_path):
    pickled = pickle.dumps(filled(anywhere))
    assert b"parlcg._" not in pickled
    assert_array_equal(pickle.loads(pickled).values, exact())
    np.save(tmp_path / "flux", sum(filled(anywhere, np.s_[it::3]).to_words() for it in range(3)))
    loaded = Tally.from_words(np.load(tmp_path / "flux.npy"), SHAPE, like=anywhere(TERMS))
    assert_array_equal(to_numpy(loaded.values), exact())
    assert (loaded.shape, loaded.bound, type(loaded.values)) == (SHAPE, 1e3, type(anywhere(TERMS)))


def test_threads_take_turns():
    tally = Tally(1, 1)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: tally.add(0, np.ones(100_000)), range(40)))
    assert tally.values.tolist() == [4e6]


BAD = [
    ((0, 5), 1, IndexError),
    ((1, -1), 1, IndexError),
    (15, 1, IndexError),
    (-1, 1, IndexError),
    (0, 1001, ValueError),
    (0, np.nan, ValueError),
]


@pytest.mark.parametrize(("position", "term", "error"), BAD)
def test_the_host_refuses_at_once_and_adds_nothing(position, term, error):
    tally = filled()
    with pytest.raises(error, match="term 1 "):
        tally.add(
            tuple([0, it] for it in position) if type(position) is tuple else [0, position],
            [1, term],
        )
    assert_array_equal(tally.values, exact())


@pytest.mark.parametrize(("position", "term", "error"), BAD)
def test_a_gpu_refuses_the_values(to_gpu, position, term, error):
    tally = filled(to_gpu)
    tally.add(position, to_gpu(np.array([term], float)))
    for spoilt in (tally, tally + filled(), filled() + tally):
        with pytest.raises(error, match="1 in all"):
            _ = spoilt.values


def test_a_bound_that_is_too_large_is_refused(anywhere):
    tally = Tally(2, 1e60, like=anywhere(TERMS))
    tally.add(0, 0.1)
    with pytest.raises(ValueError, match="bound is so large"):
        _ = tally.values


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Tally(3, 0), ValueError, "bound is 0"),
        (lambda: Tally((3, 0), 1), ValueError, "cells"),
        (lambda: Tally((1,) * 9, 1), ValueError, "8 axes"),
        (lambda: filled().add([0.0], 1), TypeError, "an integer"),
        (lambda: filled().add(np.ones(15, bool), 1), TypeError, "integers"),
        (lambda: filled().add((0,), 1), IndexError, "2 axes"),
        (lambda: filled().add([0, 1], [1, 2, 3]), ValueError, "broadcast"),
        (lambda: filled() + Tally(15, 1e3), ValueError, "one shape and bound"),
        (lambda: filled() + Tally(SHAPE, 1e4), ValueError, "one shape and bound"),
        (lambda: filled() + 1, TypeError, "unsupported"),
        (lambda: Tally.from_words(filled().to_words()[:-1]), ValueError, "no tally's words"),
        (lambda: Tally.from_words(filled().to_words() * 1.0), TypeError, "integers"),
        (lambda: Tally.from_words(filled().to_words(), 14), ValueError, "15 cells"),
        (lambda: filled().kernel_argument(), ValueError, "on the host"),
    ],
)
def test_wrong_arguments_are_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_arrays_on_a_gpu_need_a_tally_there(to_gpu):
    with pytest.raises(ValueError, match="so the tally must be too"):
        filled().add(to_gpu(POSITIONS), 1)


def test_cupys_own_kernel_adds_to_a_tally(cupy):
    source = """
    #include <parlcg/parlcg.hpp>
    extern "C" __global__ void score(parlcg::tally_view flux, long long* at, double* terms) {
        flux.add(at[blockIdx.x], terms[blockIdx.x]);
    }"""
    kernel = cupy.RawKernel(source, "score", options=("-std=c++17", f"-I{parlcg.get_include()}"))
    tally = Tally(SHAPE, 1e3, like=(terms := cupy.asarray(TERMS)))
    kernel((len(TERMS),), (1,), (tally.kernel_argument(), cupy.asarray(POSITIONS), terms))
    assert_array_equal(tally.values.get(), exact())
