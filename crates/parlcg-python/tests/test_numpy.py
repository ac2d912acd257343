"""`default_rng` against the installed NumPy. Tests of what the machine lacks are skipped."""

import copy
import doctest
import pickle
import random
import threading
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_array_max_ulp

import parlcg
from parlcg import _dropin

pytestmark = pytest.mark.filterwarnings("ignore:.*the values are the same")

SOURCES = [np.random.PCG64, np.random.PCG64DXSM]
LARGE = 100_001
TAIL_STARTS = {"standard_normal": 3.65, "standard_exponential": 7.69}
CALLS = [
    ("random", (), {}),
    ("random", (), {"dtype": "float32"}),
    ("uniform", (-0.3, 1.9), {}),
    ("standard_normal", (), {}),
    ("normal", (0.1, 3.3), {}),
    ("standard_exponential", (), {}),
    ("exponential", (0.7,), {}),
    ("integers", (1000,), {}),
    ("integers", (7, 8), {}),
    ("integers", (-5, 2**32 - 5), {}),
    ("integers", (0, 2**32), {"endpoint": True}),
    ("integers", (-(2**63), 2**63), {}),
    ("integers", (-(2**31), 2**31), {"dtype": np.int32}),
    # These reject a quarter of all words, or nearly half.
    ("integers", (-(2**30), 2**31), {"dtype": np.int32}),
    ("integers", (2**31 + 1,), {"dtype": np.uint32}),
    ("integers", (-9, 3 * 2**30 - 9), {}),
    ("integers", (3 * 2**62,), {"dtype": np.uint64}),
]
NUMPYS_CALLS = [
    ("standard_normal", (), {"dtype": "float32"}),
    ("standard_exponential", (), {"method": "inv"}),
    ("integers", (200,), {"dtype": np.uint8}),
    ("integers", ([5], [900]), {}),
    ("normal", (np.inf,), {}),
]
OTHER_METHODS = [("gamma", (2.0,), {}), ("choice", (3,), {"p": [0.2, 0.3, 0.5]})]


def pair(source=np.random.PCG64, seed=42, **options):
    return parlcg.default_rng(source(seed), **options), np.random.Generator(source(seed))


def assert_same(values, expected):
    assert (values.dtype, values.shape) == (expected.dtype, expected.shape)
    # The platform's logarithm may round a value in the far tail the other way.
    differ = values != expected
    assert differ.sum() <= (values.dtype == np.float64) * (1 + values.size // 10**7)
    if differ.any():
        np.testing.assert_allclose(values[differ], expected[differ], rtol=1e-15)


def assert_in_step(ours, theirs):
    np.testing.assert_equal(ours.bit_generator.state, theirs.bit_generator.state)


def assert_call_agrees(ours, theirs, name, *parameters, **options):
    assert_same(*(getattr(rng, name)(*parameters, **options) for rng in (ours, theirs)))
    assert_in_step(ours, theirs)


@pytest.fixture
def fills(monkeypatch):
    """The requests that the library has served."""
    served = []

    def fill(source, request, *rest):
        served.append(request)
        _dropin.fill.fill(source, request, *rest)

    monkeypatch.setattr(_dropin.call, "fill", fill)
    return served


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("devices", [None, "cpu", 1, 2, 3])
def test_mixed_calls_give_numpys_values_and_states(source, devices):
    plan = random.Random(f"{source.__name__} {devices}")
    ours, theirs = pair(source, plan.getrandbits(64), devices=devices)
    calls = 2 * CALLS + NUMPYS_CALLS + OTHER_METHODS
    for name, parameters, options in plan.sample(calls, len(calls)):
        for most in (9, 70_000, 1_200_000):
            size = plan.randrange(most // 2, most)
            assert_call_agrees(ours, theirs, name, *parameters, size=size, **options)


@pytest.mark.parametrize("call", CALLS + NUMPYS_CALLS)
def test_the_library_makes_just_the_large_calls_that_are_its_own(call, fills):
    (name, parameters, options), (ours, theirs) = call, pair()
    for size in (999, LARGE, (3, LARGE), [np.int64(LARGE)]):
        assert_call_agrees(ours, theirs, name, *parameters, size=size, **options)
    assert len(fills) == 3 * (call in CALLS)


@pytest.mark.parametrize("name", TAIL_STARTS)
def test_only_the_last_bit_of_the_far_tail_may_differ(name):
    values, expected = (getattr(rng, name)(3 * 10**7) for rng in pair())
    differ = values != expected
    assert differ.sum() <= 3
    assert (abs(expected[differ]) > TAIL_STARTS[name]).all()
    assert_array_max_ulp(values[differ], expected[differ], 1)


def test_a_call_of_several_pieces_is_one_run():
    assert_call_agrees(*pair(), "integers", 3 << 29, size=2**26 + 1001, dtype="int32")


def test_parameters_broadcast(fills):
    ours, theirs = pair()
    row, column = np.linspace(0.1, 7, LARGE), np.arange(1, 4)[:, None]
    assert_call_agrees(ours, theirs, "normal", row, column)
    assert_call_agrees(ours, theirs, "normal", 0.3, row[::-1], size=(2, LARGE))
    assert_call_agrees(ours, theirs, "normal", [0.1, 0.2], size=(LARGE, 2))
    assert_call_agrees(ours, theirs, "uniform", -column, row)
    assert_call_agrees(ours, theirs, "exponential", row.astype("float32"))
    assert len(fills) == 5


@pytest.mark.parametrize("size", [5, LARGE])
@pytest.mark.parametrize("call", CALLS + NUMPYS_CALLS)
def test_every_method_takes_out(call, size):
    (name, parameters, options), (ours, theirs) = call, pair()
    expected = getattr(theirs, name)(*parameters, size=(2, size), **options)
    out = np.empty_like(expected)
    assert getattr(ours, name)(*parameters, out=out, **options) is out
    assert_same(out, expected)
    assert_in_step(ours, theirs)


def test_out_may_lie_in_fortran_order_or_hold_a_parameter():
    ours, theirs = pair()
    out, expected = (np.empty((3, LARGE), order="F") for _ in range(2))
    assert_same(ours.standard_normal(out=out), theirs.standard_normal(out=expected))
    assert_same(ours.normal(out=out), theirs.normal(size=out.shape))
    walk = np.linspace(0, 1, LARGE)
    expected = theirs.normal(walk, 0.1)
    assert_same(ours.normal(walk, 0.1, out=walk), expected)


def test_tensors_and_narrow_sizes_are_read_as_numpy_reads_them(torch):
    ours, theirs = pair()
    for count in 3, LARGE:
        assert_call_agrees(ours, theirs, "normal", torch.zeros(count), 1.0)
    assert_call_agrees(ours, theirs, "random", (np.int16(300), np.int16(300)))


def test_a_compiled_function_gets_numpys_values(torch):
    (ours, theirs), x = pair(), torch.zeros(LARGE, dtype=torch.float64)
    noisy = torch.compile(lambda x: x + torch.from_numpy(ours.normal(1, 2, LARGE)), backend="eager")
    for _ in range(2):
        assert_same(noisy(x).numpy(), theirs.normal(1, 2, LARGE))


def read_only():
    return np.frombuffer(bytes(8 * LARGE))


@pytest.mark.parametrize(
    "call",
    [
        lambda rng: rng.random(-LARGE),
        lambda rng: rng.random((-2, -LARGE)),
        lambda rng: rng.random(1e6),
        lambda rng: rng.random("many"),
        lambda rng: rng.random(2**70),
        lambda rng: rng.random(LARGE, dtype=int),
        lambda rng: rng.random(LARGE, dtype="no such"),
        lambda rng: rng.random(out=[0.0]),
        lambda rng: rng.random(out=read_only()),
        lambda rng: rng.random(out=np.empty(2 * LARGE)[::2]),
        lambda rng: rng.standard_normal(out=np.empty(LARGE, "float32")),
        lambda rng: rng.standard_normal(LARGE + 1, out=np.empty(LARGE)),
        lambda rng: rng.normal(0, -1, LARGE),
        lambda rng: rng.normal(0, -0.0, LARGE),
        lambda rng: rng.normal(1j, 1, LARGE),
        lambda rng: rng.normal(10**400, 1, LARGE),
        lambda rng: rng.normal([0, 1], 1, LARGE),
        lambda rng: rng.normal(np.zeros((2, LARGE)), 1, LARGE),
        lambda rng: rng.exponential(np.linspace(1, -1, LARGE)),
        lambda rng: rng.uniform(1, 0, LARGE),
        lambda rng: rng.uniform(-1e308, 1e308, LARGE),
        lambda rng: rng.integers(5, 5, LARGE),
        lambda rng: rng.integers(0, 2**31 + 1, LARGE, np.int32),
        lambda rng: rng.integers(-1, 5, LARGE, np.uint64),
        lambda rng: rng.integers(5, size=LARGE, dtype=float),
    ],
)
def test_it_raises_what_numpy_raises(call):
    ours, theirs = pair()
    with pytest.raises((TypeError, ValueError, OverflowError)) as expected:
        call(theirs)
    with pytest.raises(expected.type) as raised:
        call(ours)
    assert str(raised.value) == str(expected.value)
    assert_in_step(ours, theirs)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"out": [0.0]}, TypeError, "not list"),
        ({"out": np.empty(3, "float32")}, TypeError, "float32"),
        ({"out": np.empty(3), "size": 4}, ValueError, "shape"),
        ({"out": read_only()}, ValueError, "read-only"),
    ],
)
def test_a_bad_out_is_refused_where_numpy_has_none(options, error, message):
    ours, theirs = pair()
    with pytest.raises(error, match=message):
        ours.normal(**options)
    assert_in_step(ours, theirs)


@pytest.mark.parametrize(
    "seed", [0, 2**200, [1, 2], np.arange(3), np.random.SeedSequence(5), np.random.Philox(1)]
)
def test_it_takes_numpys_seeds(seed):
    ours, theirs = parlcg.default_rng(copy.deepcopy(seed)), np.random.default_rng(seed)
    assert isinstance(ours, np.random.Generator)
    assert_call_agrees(ours, theirs, "standard_normal", LARGE)


def test_a_generator_as_a_seed_is_shared():
    theirs = np.random.default_rng()
    ours = parlcg.default_rng(theirs)
    assert ours.bit_generator is theirs.bit_generator
    assert parlcg.default_rng(ours) is ours


def test_bad_devices_are_refused_at_once():
    with pytest.raises(ValueError, match="devices"):
        parlcg.default_rng(1, devices=0)


def pickled(rng):
    return pickle.loads(pickle.dumps(rng))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])
def test_copies_behave_as_numpys_do(duplicate):
    ours, theirs = pair(devices=2)
    assert_call_agrees(ours, theirs, "random", LARGE, "float32")
    our_copy, their_copy = duplicate(ours), duplicate(theirs)
    assert type(our_copy) is parlcg.ParallelGenerator
    assert our_copy._wanted == (2, None, None)
    assert our_copy.bit_generator._seed_seq.entropy == 42
    assert_call_agrees(our_copy, their_copy, "integers", 9, size=LARGE)
    assert_in_step(ours, theirs)


@pytest.mark.skipif(not hasattr(np.random.Generator, "spawn"), reason="NumPy is older than 1.25")
def test_children_are_numpys_and_keep_the_devices():
    ours, theirs = pair(devices=2)
    for child, expected in zip(pickled(ours).spawn(2), theirs.spawn(2), strict=True):
        assert child._wanted == (2, None, None)
        assert_call_agrees(child, expected, "standard_normal", LARGE)


def test_threads_that_share_a_generator_get_whole_calls():
    (ours, theirs), rows = pair(), np.empty((8, LARGE))
    threads = [threading.Thread(target=ours.random, kwargs={"out": row}) for row in rows]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    expected = theirs.random(rows.shape)
    assert_array_equal(rows[rows[:, 0].argsort()], expected[expected[:, 0].argsort()])
    assert_in_step(ours, theirs)


def test_an_interrupt_leaves_the_state_where_the_call_began(interrupt_once_begun):
    (ours, theirs), out = pair(threads=1), np.zeros(2**27)
    interrupt_once_begun(out)
    with pytest.raises(KeyboardInterrupt):
        ours.standard_normal(out=out)
    assert out[-1] == 0
    assert_in_step(ours, theirs)
    assert_call_agrees(ours, theirs, "standard_normal", LARGE)


def test_a_numpy_with_other_values_does_the_work_itself(monkeypatch, fills, request):
    class Changed(np.random.Generator):
        def normal(self, *parameters, **options):
            return np.nextafter(Changed.__base__.normal(self, *parameters, **options), 0)

    ours, theirs = pair()
    monkeypatch.setattr(np.random, "Generator", Changed)
    _dropin.fill.agrees.cache_clear()
    request.addfinalizer(_dropin.fill.agrees.cache_clear)
    with pytest.warns(RuntimeWarning, match="other values for normal") as caught:
        values = ours.normal(size=LARGE)
    assert caught[0].filename == __file__
    assert_array_equal(values, np.nextafter(theirs.normal(size=LARGE), 0))
    assert not fills


def test_scipy_gives_numpys_results(fills):
    stats = pytest.importorskip("scipy.stats")
    ours, theirs = pair()
    for law in (stats.norm(1, 2), stats.expon(), stats.uniform(), stats.gamma(2.5)):
        assert_same(*(law.rvs(LARGE, random_state=rng) for rng in (ours, theirs)))
    data = (np.linspace(0, 1, 101) ** 2,)
    results = [stats.bootstrap(data, np.mean, random_state=rng) for rng in (ours, theirs)]
    assert results[0].confidence_interval == results[1].confidence_interval
    assert_in_step(ours, theirs)
    assert {it.method.name for it in fills} >= {"standard_normal", "uniform", "integers"}


def test_the_manual_is_true():
    manual = Path(__file__).parents[3] / "docs/numpy.md"
    examples = manual.read_text().replace("```", "") + parlcg.default_rng.__doc__
    test = doctest.DocTestParser().get_doctest(examples, dict(vars(parlcg)), manual.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted > 0) == (0, True)


@pytest.fixture(params=["cupy", "torch on a GPU", "torch on the CPU"])
def foreign(request):
    """A way to copy NumPy's array to another library."""
    library = pytest.importorskip(request.param.split()[0])
    if "CPU" in request.param:
        return library.tensor
    if not library.cuda.is_available():
        pytest.skip("there is no GPU")
    return library.asarray if request.param == "cupy" else lambda it: library.tensor(it).cuda()


def to_numpy(array):
    return array.get() if hasattr(array, "get") else array.cpu().numpy()


@pytest.mark.parametrize("source", SOURCES)
def test_other_libraries_arrays_are_filled(foreign, source):
    ours, theirs = pair(source)
    columns = [("normal", (np.array([[0.1], [0.2], [0.3]])[::-1], 0.7), {})]
    for name, parameters, options in CALLS + NUMPYS_CALLS + columns:
        for width in (5, LARGE, 3_000_001):
            expected = getattr(theirs, name)(*parameters, size=(3, width), **options)
            out = foreign(np.zeros_like(expected))
            assert getattr(ours, name)(*parameters, out=out, **options) is out
            assert_same(to_numpy(out), expected)
            assert_in_step(ours, theirs)


def test_another_librarys_array_of_the_wrong_type_is_refused(foreign):
    ours, theirs = pair()
    with pytest.raises(TypeError, match="float32"):
        ours.standard_normal(out=foreign(np.zeros(LARGE, "float32")))
    assert_in_step(ours, theirs)


def test_a_fill_follows_the_work_on_the_current_cuda_stream():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    ours, theirs = pair()
    with torch.cuda.stream(torch.cuda.Stream()):
        out = torch.zeros(LARGE, dtype=torch.float64, device="cuda")
        # The first compiles the kernels, which may wait for the whole GPU.
        for _ in range(2):
            torch.cuda._sleep(400_000_000)
            out.zero_()
            assert_same(to_numpy(ours.standard_normal(out=out)), theirs.standard_normal(LARGE))
