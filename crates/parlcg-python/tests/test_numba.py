"""Keys within Numba. A function's expected values are those that it gives uncompiled."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from parlcg import Key, Tally, _native
from parlcg._draw.distributions import Distributions
from parlcg.math import cos, exp, log, multiply, pow, sin

# numba-cuda 0.30 needs it, and NumPy 2.5 lacks it.
np.__dict__.setdefault("row_stack", np.vstack)
PYTHON = "import numpy; numpy.__dict__.setdefault('row_stack', numpy.vstack)\n"

ROOT = Path(__file__).parents[3]
KEY = Key(42).child("numba")
IDS = np.array([0, 1, 255, 256, 907, 2**32, 2**63 + 5, 2**64 - 1], np.uint64)
WEIGHTS = np.array([0.5, 0, 2, 1e-3])
FLOAT_CALLS = [
    *("random(", "normal(", "normal(1, 0.5,", "normal(scale=3,", "uniform(", "uniform(-2, 0.1,"),
    *("exponential(2.5,", "lognormal(0.1, 2,", "gamma(0.3,", "gamma(7, scale=0.1,", "beta(0.5, 2,"),
    *("chisquare(3,", "standard_t(2.5,", "weibull(1.5,", "truncated_normal(3, np.inf, 1, 0.5,"),
    *("standard_normal(", "standard_exponential(", "standard_gamma(2,", "standard_cauchy("),
]
INTEGER_CALLS = [
    *("bits(", "integers(7,", "integers(3, 9,", "integers(5, 2**31 - 1, endpoint=True,"),
    *("bernoulli(0.4,", "binomial(500, 0.3,", "poisson(", "poisson(40,", "geometric(0.01,"),
    *("categorical(WEIGHTS,", "categorical((1, 2.5, 0),"),
]
FLOATS = [
    *(f"rng.{it})" for it in FLOAT_CALLS),
    *(f"rng.{it} dtype=np.float32)" for it in FLOAT_CALLS),
    *("rng.direction(2)[1]", "rng.direction(3)[2]", "rng.direction(3, dtype='float32')[0]"),
    *(f"{it}(rng.uniform(0, 50))" for it in ("exp", "log", "sin", "cos")),
    *(f"{it}(np.float32(rng.uniform(0, 50)))" for it in ("exp", "log", "sin", "cos")),
    *("pow(rng.random(), 0.7)", "pow(np.float32(rng.random()), 3)", "multiply(rng.random(), 3.3)"),
]
INTEGERS = [
    *(f"rng.{it})" for it in INTEGER_CALLS),
    *(f"rng.{it} dtype=np.{of})" for it in INTEGER_CALLS for of in ("int32", "uint32", "uint64")),
    *("rng.integers(-9, -2)", "rng.integers(0, 2**32, dtype=np.uint32)", "rng.bits(dtype='int64')"),
    *("rng.bernoulli(0.5, dtype=bool)", "rng.bernoulli(0.5, dtype=np.bool_)"),
    *("key.child(id).item(3).bits()", "key.child('é/25', 7, 'x').item(id).bits()"),
    "key.child(2**40).item(np.int8(9)).bits()",
]
NAMES = {"np": np, "WEIGHTS": WEIGHTS} | {
    it.__name__: it for it in (cos, exp, log, multiply, pow, sin)
}


def defined(*lines):
    """Returns a function of a key, an id and a row, which starts with the item as `rng`."""
    names = dict(NAMES)
    exec("\n    ".join(["def body(key, id, row):", "rng = key.item(id)", *lines]), names)
    return names["body"]


def of_each(expressions, kind):
    return defined(*(f"row[{at}] = {kind}({it})" for at, it in enumerate(expressions)))


def undecorated(body, width, dtype):
    out = np.zeros((len(IDS), width), dtype)
    for id, row in zip(IDS, out, strict=True):
        body(KEY, id, row)
    return out


def on_the_cpu(body, key, ids, out, **options):
    compiled = numba.njit(body, **options)

    @numba.njit(parallel=True, **options)
    def loop(key, ids, out):
        for i in numba.prange(len(ids)):
            compiled(key, ids[i], out[i])

    loop(key, ids, out)


def kernel_of(body):
    from numba import cuda

    compiled = numba.njit(body)

    def kernel(key, ids, out):
        if cuda.grid(1) < len(ids):
            compiled(key, ids[cuda.grid(1)], out[cuda.grid(1)])

    return kernel


@pytest.fixture
def numba_cuda():
    cuda = pytest.importorskip("numba.cuda")
    if not cuda.is_available():
        pytest.skip("Numba sees no GPU")
    return cuda


@pytest.fixture(params=["cpu", "cuda"])
def launch(request):
    if request.param == "cpu":
        return on_the_cpu
    cuda = request.getfixturevalue("numba_cuda")
    return lambda body, *given, **options: cuda.jit(**options)(kernel_of(body))[1, 32](*given)


def run(source, *arguments, **environment):
    command = [sys.executable, "-c", PYTHON + source, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_every_distribution_is_tried():
    tried = {it.partition("(")[0] for it in FLOAT_CALLS + INTEGER_CALLS}
    assert tried >= {it for it in vars(Distributions) if not it.startswith("_")}


@pytest.mark.filterwarnings("ignore:Could not find source")
@pytest.mark.parametrize("options", [{}, {"fastmath": True}, {"debug": True}], ids=str)
def test_floats_are_those_of_items(launch, options):
    body, found = of_each(FLOATS, ""), np.zeros((len(IDS), len(FLOATS)))
    launch(body, KEY, IDS, found, **options)
    assert_array_equal(found, undecorated(body, len(FLOATS), float))


def test_integers_are_those_of_items(launch):
    found = np.zeros((len(IDS), len(INTEGERS)), np.uint64)
    launch(of_each(INTEGERS, "np.uint64"), KEY, IDS, found)
    wrapped = of_each([f"int({it}) % 2**64" for it in INTEGERS], "")
    assert_array_equal(found, undecorated(wrapped, len(INTEGERS), np.uint64))


def test_a_result_has_its_dtype():
    draws = numba.njit(lambda rng: (rng.normal(dtype=np.float32), rng.bits(), rng.poisson(3)))
    numba.njit(lambda key: draws(key.item(0)))(KEY)
    assert list(map(str, draws.nopython_signatures[0].return_type)) == [
        "float32",
        "uint64",
        "int64",
    ]


def test_a_function_moves_on_the_item_that_it_is_given(launch):
    draw = numba.njit(lambda rng: rng.random())

    def body(key, id, row):
        rng = key.item(id)
        same, again = rng, key.item(id)
        row[0], row[1], row[2], row[3] = draw(rng), same.random(), draw(rng), again.random()

    launch(body, KEY, IDS, found := np.zeros((len(IDS), 4)))
    assert_array_equal(found, KEY.items(IDS).random((len(IDS), 3))[:, [0, 1, 2, 0]])


def scores(tally, id, row):
    tally.add((id % np.uint64(2), id % np.uint64(3)), 1 / (1.0 + id))
    tally.add(id % np.uint64(6), 1)


def test_a_tally_is_added_to(launch):
    found, expected = Tally((2, 3), 10), Tally((2, 3), 10)
    launch(scores, found, IDS, np.zeros((len(IDS), 0)))
    for id in IDS:
        scores(expected, id, None)
    assert_array_equal(found.to_words(), expected.to_words())


@pytest.mark.parametrize(
    "given", ["(0, 3), 1", "(1, -1), 1", "-1, 1", "6, 1", "0, np.nan", "0, 11"]
)
def test_a_bad_term_or_position_spoils_the_values(launch, given):
    exec(f"def body(tally, id, row): tally.add({given})", names := {"np": np})
    launch(names["body"], tally := Tally((2, 3), 10), IDS, np.zeros((len(IDS), 0)))
    with pytest.raises((IndexError, ValueError), match="8 in all"):
        tally.values  # noqa: B018


def test_a_kernel_adds_to_a_tally_on_its_gpu(numba_cuda, to_gpu):
    found, expected = Tally((2, 3), 10, like=to_gpu(np.zeros(1))), Tally((2, 3), 10)
    numba_cuda.jit(kernel_of(scores))[1, 32](found, IDS, np.zeros((len(IDS), 1)))
    on_the_cpu(scores, expected, IDS, np.zeros((len(IDS), 0)))
    assert_array_equal(found.to_words(), expected.to_words())
    with pytest.raises(TypeError, match="compiled for the CPU"):
        numba.njit(scores)(found, 0, None)


def test_no_term_is_lost_between_a_compiled_thread_and_arrays():
    @numba.njit(nogil=True)
    def add(tally, count):
        for _ in range(count):
            tally.add(0, 1)

    add(tally := Tally(1, 1), 0)
    (thread := threading.Thread(target=add, args=(tally, 10**7))).start()
    tally.add(0, np.ones(10**7))
    thread.join()
    assert tally.values == 2 * 10**7


def test_a_new_key_or_step_does_not_compile_again():
    draw = numba.njit(lambda key, step: key.child(step).item(7).random())
    for key, step in ((KEY, 1), (Key(1), 2**40)):
        assert draw(key, step) == key.child(step).items(7).random()
    assert len(draw.signatures) == 1


BAD = [
    ("rng.normal(0, -1.0 if id == 63 else 1)", "deviation"),
    ("rng.normal(1e300 if id == 63 else 1, dtype=np.float32)", "1e.?300"),
    ("rng.poisson(np.nan if id == 63 else 1)", "the mean"),
    ("rng.integers(63 - id)", "range is empty"),
    ("rng.integers(62 - id, 99, dtype=np.uint32)", "does not fit"),
    ("rng.categorical((0, 63 - id))", "above 0"),
    ("key.item(62 - id).random()", "id is -1"),
    ("key.child(62 - id).item(0).random()", "is -1"),
]


@pytest.mark.parametrize(("call", "words"), BAD)
def test_a_bad_argument_raises_on_any_thread_of_a_loop(call, words):
    body, ids = defined(f"row[0] = {call}"), np.arange(64)
    compiled = numba.njit(body)

    @numba.njit(parallel=True)
    def loop(key, ids, out):
        for i in numba.prange(len(ids)):
            compiled(key, ids[i], out[i])

    for order in (ids, ids[::-1].copy()):
        with pytest.raises(ValueError, match=words):
            loop(KEY, order, np.zeros((64, 1)))
    loop(KEY, ids[:63], np.zeros((63, 1)))
    with pytest.raises(ValueError, match=words):
        compiled(KEY, 63, np.zeros((1, 1))[0])


def test_a_draw_within_a_loop_leaves_it_parallel_and_still_raises():
    @numba.njit(parallel=True)
    def loop(key, scales):
        for i in numba.prange(len(scales)):
            scales[i] = key.item(i).exponential(scales[i])

    loop(KEY, scales := np.ones(999))
    assert_array_equal(scales, KEY.items(range(999)).exponential())
    assert loop.get_metadata(loop.signatures[0])["parfors"]
    scales[-1] = -1
    with pytest.raises(ValueError, match="scale"):
        loop(KEY, scales)


@pytest.mark.parametrize(("call", "words"), BAD[::3])
def test_a_bad_argument_ends_a_kernel(numba_cuda, call, words):
    source = f"""
import sys; sys.path.append({str(Path(__file__).parent)!r})
from numba import cuda
from test_numba import *
cuda.jit(kernel_of(defined("row[0] = {call}")))[1, 64](KEY, np.arange(64), np.zeros((64, 1)))
"""
    ended = run(source)
    assert (ended.returncode != 0, words in ended.stdout) == (True, True), ended.stderr


def test_compiled_code_can_catch_an_error():
    @numba.njit
    def draw(key, scale):
        rng = key.item(0)
        try:
            return rng.exponential(scale)
        except Exception:
            return rng.random()

    assert draw(KEY, -1) == KEY.items(0).random()


def test_an_item_that_another_has_replaced_is_refused():
    @numba.njit
    def lagging(key):
        last = key.item(9)
        for id in range(2):
            rng = key.item(id)
            last.random()
            last = rng

    with pytest.raises(ValueError, match="keep its id"):
        lagging(KEY)


def shares_an_item(key):
    rng, out = key.item(0), np.zeros(9)
    for i in numba.prange(9):
        out[i] = rng.random()
    return out


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda key: key.item(0.5), "id must be an integer, not float64"),
        (lambda key: key.child(0.5), "an integer, or a name that is a constant"),
        (lambda key: key.child(), "needs a name or a number"),
        (lambda key: key.items(3), "has only child, item"),
        (lambda key: key.item(0).permutation(3), "has only bernoulli, beta"),
        (lambda key: key.item(0).normal(0, 1, 3), "too many positional"),
        (lambda key: key.item(0).normal(size=3), "unexpected keyword argument 'size'"),
        (lambda key: key.item(0).normal(None), "loc must be a number"),
        (lambda key: key.item(0).normal(WEIGHTS), "loc must be a number"),
        (lambda key: key.item(0).gamma(), "missing a required argument: 'shape'"),
        (lambda key: key.item(0).binomial(2.5, 0.5), "n must be an integer"),
        (lambda key: key.item(0).normal(dtype=np.int32), "gives float64 or float32, not int32"),
        (lambda key: key.item(0).direction(4), "the constant 2 or 3"),
        (lambda key: key.item(0).categorical(WEIGHTS[::2]), "one contiguous row"),
        (lambda key: pow(np.float32(2), 0.5), "make the other numpy.float32"),
        (lambda key: exp(WEIGHTS), "must be a number"),
        (lambda key: key.item(0), "not returned, stored or shared"),
        (lambda key: len([key.item(0)]), "not returned, stored or shared"),
        (shares_an_item, "not returned, stored or shared"),
    ],
)
def test_a_wrong_type_is_named(function, words):
    with pytest.raises(numba.TypingError, match=words):
        numba.njit(function, parallel=function is shares_an_item)(KEY)


def test_a_key_or_a_tally_is_no_global():
    tally = Tally(1, 1)
    for function in (lambda: tally.add(0, 1), lambda: KEY.item(0).random()):
        with pytest.raises(numba.TypingError, match="pass it as an argument"):
            numba.njit(function)()


CACHED = """
import sys, numba, numpy as np, parlcg
KEY = parlcg.Key(42).child("numba")

@numba.njit(parallel=True, cache=True, nogil=True)
def kicks(key, scales):
    for i in numba.prange(len(scales)):
        scales[i] = key.child("kick").item(i).normal(0, scales[i])
    return scales

print(kicks(KEY, np.ones(3)).tolist(), sum(kicks.stats.cache_hits.values()))
kicks(KEY, np.array([1.0, 1, -1]))
"""


def test_a_new_process_loads_the_cache(tmp_path):
    (script := tmp_path / "cached.py").write_text(CACHED)
    expected = KEY.child("kick").items(range(3)).normal().tolist()
    for hits in (0, 1):
        ended = subprocess.run([sys.executable, script], capture_output=True, text=True)
        assert ended.stdout == f"{expected} {hits}\n"
        assert "the standard deviation is -1" in ended.stderr


def test_what_the_caches_of_releases_hold_is_kept():
    """Their code passes a key's bytes to these functions."""
    words, *names = (Path(__file__).parent / "frozen/numba.txt").read_text().split()
    assert Key(42).kernel_argument().tobytes().hex() == words
    assert set(names) <= set(_native.scalar_functions())


def test_importing_parlcg_leaves_numba_alone():
    assert run("import sys, parlcg; print('numba' in sys.modules)").stdout == "False\n"


def test_the_kernels_compile(monkeypatch):
    cuda, device = pytest.importorskip("numba.cuda"), SimpleNamespace(compute_capability=(7, 5))
    core = pytest.importorskip("cuda.core")
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: device)
    ids, rows = numba.uint64[::1], numba.float64[:, ::1]
    for body, first in ((of_each(FLOATS + INTEGERS, ""), KEY), (scores, Tally((2, 3), 1))):
        given = (numba.typeof(first), ids, rows)
        codes, _ = cuda.compile_all(kernel_of(body), given, device=False, abi="numba", cc=(7, 5))
        parts = core.ObjectCode.from_ltoir(codes[0]), codes[1]
        options = core.LinkerOptions(arch="sm_75", link_time_optimization=True, ptx=True)
        ptx = core.Linker(*parts, options=options).link("ptx").code.decode()
        assert ".entry" in ptx
    assert "parlcg_scalar" not in ptx, "the calls of a small kernel are inlined"


def flux(*options, **environment):
    source = "import runpy, sys; sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
    return run(source, ROOT / "examples/transport_numba.py", *options, **environment).stdout


@pytest.mark.parametrize("threads", ["1", "5"])
def test_the_flux_is_that_of_the_other_languages(threads):
    assert flux(NUMBA_NUM_THREADS=threads) == (ROOT / "examples/transport.txt").read_text()


def test_the_flux_is_the_same_in_a_kernel(numba_cuda):
    assert flux("--cuda") == (ROOT / "examples/transport.txt").read_text()
