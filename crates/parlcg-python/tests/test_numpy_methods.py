"""The methods that NumPy's own code serves on many threads, and the orders, against NumPy."""

import inspect
import pickle
import random
import threading
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from test_numpy import SOURCES, assert_in_step, pair

import parlcg
from parlcg import _dropin
from parlcg._dropin import methods, runs

LARGE = methods.LARGE + 1001
CALLS = [
    ("beta", (2.5, 5), {}),
    ("beta", (0.5, 0.5), {}),
    ("binomial", (20, 0.3), {}),
    ("binomial", (1000,), {"p": 0.7}),
    ("chisquare", (3,), {}),
    ("dirichlet", ([1.0, 2, 3],), {}),
    ("dirichlet", ([0.5] * 3,), {}),
    ("dirichlet", ((0.01, 0.02),), {}),
    ("f", (3, 9), {}),
    ("gamma", (0.5, np.float32(2)), {}),
    ("geometric", (0.1,), {}),
    ("gumbel", (), {}),
    ("hypergeometric", (70, 50, 30), {}),
    ("laplace", (), {"scale": 3}),
    ("logistic", (), {}),
    ("lognormal", (1, 0.5), {}),
    ("logseries", (0.6,), {}),
    ("multinomial", (20, np.array([0.2, 0.3, 0.5])), {}),
    ("multivariate_hypergeometric", ([60, 70, 80], 50), {}),
    ("negative_binomial", (5, 0.4), {}),
    ("noncentral_chisquare", (3, 2), {}),
    ("noncentral_f", (3, 9, 2), {}),
    ("pareto", (2,), {}),
    ("poisson", (4,), {}),
    ("poisson", (np.int64(1000),), {}),
    ("power", (2,), {}),
    ("rayleigh", (), {}),
    ("standard_exponential", (), {"dtype": np.float32}),
    ("standard_exponential", (), {"method": "inv"}),
    ("standard_gamma", (2.5,), {}),
    ("standard_gamma", (2.5,), {"dtype": "float32"}),
    ("standard_normal", (), {"dtype": np.float32}),
    ("standard_t", (3,), {}),
    ("triangular", (0, 1, 3), {}),
    ("vonmises", (0, 2), {}),
    ("wald", (1, 2), {}),
    ("weibull", (2,), {}),
    ("zipf", (2,), {}),
]
# These take no words, keep something between values, mix both widths of word, pair like with like,
# or have arrays.
ODD_CALLS = [
    ("poisson", (0,), {}),
    ("beta", (2, 2), {}),
    ("dirichlet", ([1, 2, 1, 2],), {}),
    ("multivariate_hypergeometric", ([6, 7, 8], 5), {"method": "count"}),
    ("hypergeometric", (70, 50, 5), {}),
    ("multinomial", ([3], [0.5, 0.5]), {}),
    ("gamma", ([2.0],), {}),
    ("integers", (7,), {"dtype": np.uint32}),
]


def assert_agrees(ours, theirs, name, *parameters, **options):
    values, expected = (getattr(it, name)(*parameters, **options) for it in (ours, theirs))
    assert (type(values), values.dtype) == (type(expected), expected.dtype)
    assert values.shape == expected.shape
    assert_array_equal(values, expected)
    assert_in_step(ours, theirs)


@pytest.fixture
def meetings(monkeypatch):
    """Whether each run has met the last."""
    outcomes, replay = [], runs.Runs._values_before_meeting

    def watched(self, run):
        skipped = replay(self, run)
        outcomes.append(skipped is not None)
        return skipped

    monkeypatch.setattr(runs.Runs, "_values_before_meeting", watched)
    return outcomes


def test_no_method_is_forgotten():
    served = {*methods.PARAMETERS, *_dropin.call.LARGE, "choice", "shuffle"}
    others = {"bit_generator", "bytes", "multivariate_normal", "permutation", "permuted", "spawn"}
    others.add("standard_cauchy")
    assert {it for it in dir(np.random.Generator) if it[0] != "_"} - others == served
    assert {it[0] for it in CALLS} >= set(methods.PARAMETERS)


@pytest.mark.parametrize("call", CALLS)
def test_runs_meet_and_give_numpys_values(call, meetings):
    (name, parameters, options), (ours, theirs) = call, pair(threads=3)
    assert_agrees(ours, theirs, name, *parameters, size=LARGE, **options)
    assert len(meetings) >= 2
    assert all(meetings)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("threads", [2, 5, 16])
def test_mixed_calls_agree_where_runs_fail_to_meet(source, threads, meetings, monkeypatch):
    for name, value in {"LEAST_SHARE": 8, "MOST_SHARE": 64, "LEAST_OVERLAP": 0}.items():
        monkeypatch.setattr(runs, name, value)
    monkeypatch.setattr(methods, "LARGE", 1)
    plan = random.Random(f"{source.__name__} {threads}")
    ours, theirs = pair(source, plan.getrandbits(64), threads=threads)
    calls = CALLS + 3 * ODD_CALLS
    for name, parameters, options in plan.sample(calls, len(calls)):
        size = plan.randrange(1, 4000)
        # The class's own method has no shortcut for small calls.
        values = getattr(type(ours), name)(ours, *parameters, size=size, **options)
        assert_array_equal(values, getattr(theirs, name)(*parameters, size=size, **options))
        assert_in_step(ours, theirs)
    assert set(meetings) == {True, False}


@pytest.mark.parametrize("call", ODD_CALLS)
def test_odd_calls_agree(call):
    name, parameters, options = call
    assert_agrees(*pair(threads=3), name, *parameters, size=(2, LARGE // 2), **options)


def test_out_is_filled_as_numpy_fills_it():
    ours, theirs = pair(threads=2)
    out, expected = (np.empty((3, LARGE), np.float32) for _ in range(2))
    assert ours.standard_gamma(2, None, np.float32, out) is out
    assert_array_equal(out, theirs.standard_gamma(2, None, np.float32, expected))
    assert_array_equal(*(it.standard_normal(None, "f4", out.T.copy("F")) for it in (ours, theirs)))
    assert_in_step(ours, theirs)


def read_only():
    return np.frombuffer(bytes(8 * LARGE))


@pytest.mark.parametrize(
    "call",
    [
        lambda rng: rng.gamma(-1, size=LARGE),
        lambda rng: rng.gamma(size=LARGE),
        lambda rng: rng.gamma(2, 1, LARGE, 5),
        lambda rng: rng.gamma(2, shape=2, size=LARGE),
        lambda rng: rng.gamma(2, size=LARGE, out=np.empty(LARGE)),
        lambda rng: rng.gamma(2, size=-LARGE),
        lambda rng: rng.gamma(2, size=1e6),
        lambda rng: rng.poisson(np.nan, LARGE),
        lambda rng: rng.binomial(2**70, 0.5, LARGE),
        lambda rng: rng.dirichlet([[1, 2]], LARGE),
        lambda rng: rng.multinomial(5, [0.9, 0.9, 0.9], LARGE),
        lambda rng: rng.standard_gamma(2, out=read_only()),
        lambda rng: rng.standard_gamma(2, out=[0.0]),
        lambda rng: rng.standard_gamma(2, LARGE + 1, out=np.empty(LARGE)),
        lambda rng: rng.shuffle(read_only()),
        lambda rng: rng.shuffle(np.zeros(LARGE), axis=1),
        lambda rng: rng.choice(0, 999),
        lambda rng: rng.choice([], 999, p=[]),
        lambda rng: rng.choice(5.0, 999, replace=False),
        lambda rng: rng.choice(998, 999, replace=False),
        lambda rng: rng.choice(10, 10**15, replace=False),
        lambda rng: rng.choice(np.timedelta64(1000, "s"), 700, replace=False),
        lambda rng: rng.choice(2, 999, p=[0.5, 0.6]),
        lambda rng: rng.choice(2, 999, p=[1.5, -0.5]),
        lambda rng: rng.choice(2, 999, p=[np.nan, 1]),
        lambda rng: rng.choice(3, 999, p=[0.5, 0.5]),
        lambda rng: rng.choice(2, -999, p=[0.5, 0.5]),
        lambda rng: rng.choice(2000, 999, False, [1 / 998] * 998 + [0] * 1002),
    ],
)
def test_it_raises_what_numpy_raises(call):
    ours, theirs = pair(threads=2)
    with pytest.raises((TypeError, ValueError, OverflowError, IndexError)) as expected:
        call(theirs)
    with pytest.raises(expected.type) as raised:
        call(ours)
    assert str(raised.value) == str(expected.value)
    assert_in_step(ours, theirs)


def test_an_interrupt_leaves_the_state_where_the_call_began(interrupt_once_begun):
    (ours, theirs), out = pair(threads=2), np.zeros(2**26)
    interrupt_once_begun(out)
    with pytest.raises(KeyboardInterrupt):
        ours.standard_gamma(2.5, out=out)
    assert out[-1] == 0
    assert_in_step(ours, theirs)


def test_the_calling_thread_works_if_no_other_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert_agrees(*pair(threads=2), "gamma", 2.5, size=LARGE)


def test_memory_beyond_the_output_is_bounded():
    rng, out = parlcg.default_rng(1, threads=2), np.empty(2**24)
    tracemalloc.start()
    rng.standard_gamma(2.5, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 2**20 < peak < out.nbytes / 4


@pytest.mark.parametrize("source", SOURCES)
def test_shuffles_are_numpys(source):
    plan, (ours, theirs) = random.Random(source.__name__), pair(source)
    for count in (600, 1023, 1024, 1025, 2049, 65_537, plan.randrange(10**5, 10**6)):
        for dtype in "u1", "i2", "f4", ">i8", "c16", "S3", "M8[s]", object:
            assert_agrees(ours, theirs, "permutation", np.arange(count).astype(dtype))
        assert_agrees(ours, theirs, "permutation", count)
        assert_agrees(ours, theirs, "permutation", np.arange(count * 3).reshape(-1, 3))
    table = np.arange(6000).reshape(2000, 3)
    for view in (lambda it: it, lambda it: it[::2], lambda it: it.T, lambda it: it[:, 0]):
        copies = table.copy(), table.copy()
        ours.shuffle(view(copies[0]))
        theirs.shuffle(view(copies[1]))
        assert_array_equal(*copies)
    assert_in_step(ours, theirs)


@pytest.mark.parametrize("source", SOURCES)
def test_choices_are_numpys(source):
    plan, (ours, theirs) = random.Random(source.__name__), pair(source, threads=3)
    for population in (700, 10_000, 10_001, 60_000, 300_001):
        weights = np.random.default_rng(population).lognormal(0, 3, population)
        weights[: population // 20] = weights[-3:] = 0
        for size in (600, plan.randrange(600, population * 9 // 10), population):
            for shuffle in True, False:
                assert_agrees(ours, theirs, "choice", population, size, False, shuffle=shuffle)
            p = weights / weights.sum()
            assert_agrees(ours, theirs, "choice", population, (3, size), p=p)
            if size < population:
                assert_agrees(ours, theirs, "choice", population, size, False, p)
    rows = np.arange(12).reshape(4, 3)
    for p in [0.25, 0, 0.25, 0.5], np.float32([0.1, 0.2, 0.3, 0.4]), [0, 0, 1, 0], None:
        assert_agrees(ours, theirs, "choice", rows, LARGE, p=p)
        assert_agrees(ours, theirs, "choice", list("abcd"), 999, p=p)
        assert_agrees(ours, theirs, "choice", rows.T, 999, p=p, axis=1)
    assert_agrees(ours, theirs, "choice", 2**32 - 1, 999, False)


@pytest.mark.parametrize("name", ["shuffle", "choice"])
def test_a_numpy_with_other_orders_does_the_work_itself(name, monkeypatch, request):
    class Changed(np.random.Generator):
        def shuffle(self, x, axis=0):
            x[:] = x[::-1]

        def choice(self, *parameters, **options):
            return Changed.__base__.choice(self, *parameters, **options)[::-1]

    ours, theirs = pair()
    monkeypatch.setattr(np.random, "Generator", Changed)
    _dropin.orders._agrees.cache_clear()
    request.addfinalizer(_dropin.orders._agrees.cache_clear)
    call = ("permutation", 999) if name == "shuffle" else ("choice", 2000, 999, False)
    with pytest.warns(RuntimeWarning, match=f"other values for {name}"):
        assert_agrees(ours, theirs, *call)


def test_unaligned_arrays_and_masked_weights_give_numpys_results():
    ours, theirs = pair()
    x, expected = (np.frombuffer(bytearray(range(256)) * 40, "i8", 1000, 4) for _ in range(2))
    ours.shuffle(x)
    theirs.shuffle(expected)
    assert_array_equal(x, expected)
    weights = np.ma.masked_greater(np.arange(1000) / 499_500, 0.001)
    assert_agrees(ours, theirs, "choice", 1000, 700, p=weights)


def test_a_weighted_choice_uses_the_random_of_a_subclass():
    class Halved(parlcg.ParallelGenerator):
        def random(self, size):
            return super().random(size) / 2

    assert not Halved(np.random.PCG64(42)).choice(2, 1000, p=[0.5, 0.5]).any()


def test_methods_behave_as_methods_do():
    class Own(parlcg.ParallelGenerator):
        def gamma(self, *parameters, **options):
            return -super().gamma(*parameters, **options)

    ours, theirs = pair()
    assert Own(np.random.PCG64(42)).gamma(2) == -np.random.default_rng(42).gamma(2)
    assert pickle.loads(pickle.dumps(ours.normal))() == np.random.default_rng(42).normal()
    assert list(inspect.signature(ours.normal).parameters) == ["loc", "scale", "size", "out"]
    assert ours.gamma.__qualname__ == "ParallelGenerator.gamma"
    assert ours.gamma.__doc__ == theirs.gamma.__doc__
    bound, keywords = ours.normal, {"".join("size"): 3, "".join("out"): None}
    assert_array_equal(bound(**keywords), theirs.normal(size=3))
    with pytest.raises(TypeError, match="argument"):
        bound.__func__()
