"""The distributions' methods, their array parameters, choices and permutations."""

import subprocess
import sys
import warnings
from pathlib import Path

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import parlcg.dask
from parlcg import Key, Stream

STREAM = Stream("pcg64", seed=42)
KEY = Key(42).child("cells")
EXAMPLES = Path(__file__).parents[3] / "examples"

# A method, its name in `--dist`, and two sets of parameters that take different ways.
CALLS = [
    ("uniform", "uniform", (-1.5, 2.0), (0.0, 1e-3)),
    ("integers", "uniform", (-5, 2**40), (0, 3)),
    ("normal", "normal", (0.0, 1.0), (3.0, 0.5)),
    ("exponential", "exponential-scale", (1.0,), (7.0,)),
    ("lognormal", "lognormal", (0.0, 1.0), (0.5, 2.0)),
    ("gamma", "gamma", (2.5, 3.0), (0.5, 1.0)),
    ("beta", "beta", (2.5, 5.0), (0.5, 0.25)),
    ("chisquare", "chisquare", (5.0,), (1.0,)),
    ("standard_t", "t", (5.0,), (0.5,)),
    ("weibull", "weibull", (1.5,), (0.5,)),
    ("truncated_normal", "truncated-normal", (-1.0, 2.0, 0.0, 1.0), (6.0, np.inf, 1.0, 0.5)),
    ("bernoulli", "bernoulli", (0.25,), (0.75,)),
    ("binomial", "binomial", (1000, 0.25), (7, 0.75)),
    ("poisson", "poisson", (4.0,), (1000.0,)),
    ("geometric", "geometric", (0.125,), (0.75,)),
]
each_call = pytest.mark.parametrize(("method", "dist", "first", "second"), CALLS)


def printed(program, dist, *flags):
    command = [program, "-g", "pcg64", "-s", "42", "--dist", dist, *flags]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def narrow_type(method, first):
    return "float32" if isinstance(getattr(STREAM, method)(*first), float) else "uint32"


@each_call
def test_each_method_is_the_commands_distribution(program, method, dist, first, second):
    for numbers in first, second:
        values = getattr(STREAM, method)(*numbers, size=50)
        kind = "f64" if values.dtype == float else "i64"
        text = printed(program, f"{dist}:{','.join(map(str, numbers))}", "-n", "50", "-t", kind)
        assert_array_equal(values, np.array(text, values.dtype), strict=True)


@each_call
@pytest.mark.parametrize("is_narrow", [False, True])
def test_an_array_gives_what_each_scalar_does(method, dist, first, second, is_narrow):
    is_first = np.arange(20_001 * 3).reshape(-1, 3) % 5 < 2
    if method == "integers" and is_narrow:
        first = (5, 2**32)
    arrays = [np.where(is_first, *pair) for pair in zip(first, second, strict=True)]
    options = {"dtype": narrow_type(method, first)} if is_narrow else {}
    ids = np.arange(len(is_first))[::-1] * 7
    for source, size, offset in [
        (lambda: STREAM, is_first.shape, {"offset": 2**70 + 1}),
        (lambda: STREAM.take(ids), 3, {"offset": 5}),
        (lambda: KEY.items(ids, steps_taken=9), is_first.shape, {}),
    ]:
        scalars = [
            getattr(source(), method)(*it, size=size, **options, **offset) for it in (first, second)
        ]
        values = getattr(source(), method)(*arrays, **options, **offset)
        assert_array_equal(values, np.where(is_first, *scalars), strict=True)


@each_call
def test_dask_takes_arrays_of_its_own_and_numpys(method, dist, first, second):
    columns = [np.array(pair * 5) for pair in zip(first, second, strict=True)]
    expected = getattr(STREAM, method)(*columns, size=(7, 10), offset=3)
    columns[0] = da.from_array(columns[0], chunks=3)
    lazy = getattr(parlcg.dask, method)(STREAM, *columns, size=(7, 10), offset=3, chunks=(2, 4))
    assert_array_equal(lazy.compute(), expected, strict=True)


def test_parameters_broadcast_as_in_numpy():
    z = STREAM.standard_normal((2, 3))
    assert_array_equal(STREAM.normal([[1], [2]], [1, 2, 4]), [[1], [2]] + z * [1, 2, 4])
    assert_array_equal(STREAM.normal(np.array([5], ">f4"), size=(2, 3)), 5 + z)
    assert STREAM.poisson(np.empty((0, 4))).shape == (0, 4)
    assert KEY.items(range(4)).poisson([2.0]).shape == (4,)
    top = np.array([127, 0], np.int8)
    assert_array_equal(STREAM.integers(top, top, endpoint=True), top)
    huge = np.array([2**64 - 2], np.uint64)
    assert_array_equal(STREAM.integers(huge, 2**64 - 1, dtype="uint64"), huge)


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", "i2", "u4", "i4", "f2", "f4", "g", ">f8"])
@pytest.mark.parametrize(
    "view",
    [
        lambda a: a,
        lambda a: a.T,
        lambda a: a[::-1, :, ::2],
        lambda a: a[:, :1],
        lambda a: a[0, :, :1],
    ],
)
def test_any_type_and_strides_give_what_a_plain_copy_does(dtype, view):
    means = view(np.random.default_rng(1).normal(0, 40, (7, 31, 5)).astype("i1").astype(dtype))
    shape = (2, *means.shape[:-1], max(3, means.shape[-1]))
    assert_array_equal(STREAM.normal(means, 0, shape), np.broadcast_to(means.astype(float), shape))


def test_every_half_is_read_exactly():
    halves = np.arange(2**16, dtype="u2").view("f2")
    scales = abs(halves[~np.isnan(halves)])
    assert_array_equal(STREAM.exponential(scales), STREAM.exponential(scales.astype(float)))
    finite = halves[np.isfinite(halves)]
    assert_array_equal(STREAM.normal(finite, 0), finite)


def test_an_array_of_integers_is_accepted_just_when_its_elements_are():
    stream = Stream(seed=1)
    assert stream.integers(0, [5, 2**63 - 1], endpoint=True)[1] == 4985887086505154166
    for highs, options in [
        ([5, 2**63], {}),
        ([1, 2**64], {"dtype": "uint64"}),
        (np.array([5, 2**64 - 1], "u8"), {"dtype": "uint64", "endpoint": True}),
    ]:
        each = [stream.integers(0, int(it), offset=at, **options) for at, it in enumerate(highs)]
        assert stream.integers(0, highs, **options).tolist() == each
    with pytest.raises(ValueError, match=r"at index 1, .* does not fit i64"):
        stream.integers(0, [5, 2**63], endpoint=True)


def test_nobody_may_be_left():
    nobody, somebody = KEY.items([]), KEY.items([7])
    for values in [
        STREAM.choice([], size=0),
        STREAM.choice(0, size=(3, 0), p=[]),
        STREAM.choice([], size=0, replace=False),
        STREAM.integers(0, size=0),
        STREAM.integers([], []),
        nobody.binomial([], 0.3),
        nobody.choice([]),
        nobody.categorical([]),
    ]:
        assert values.size == 0
    somebody.binomial([3], 0.3), somebody.choice([1, 2]), somebody.categorical([1, 2])
    assert nobody.steps_taken == somebody.steps_taken


def test_a_distribution_at_its_limit_has_one_value():
    assert STREAM.exponential([1, 0, np.inf]).tolist() == [STREAM.exponential(), 0, np.inf]
    assert STREAM.gamma(2, [1, 0]).tolist() == [STREAM.gamma(2), 0]
    assert STREAM.uniform([1, 3], [2, 3]).tolist() == [STREAM.uniform(1, 2), 3]
    assert (STREAM.exponential(0), STREAM.gamma(2, 0), STREAM.uniform(3, 3)) == (0, 0, 3)


@pytest.mark.parametrize("width", [1, 3, 513, 70_001])
def test_each_value_has_its_element_however_rows_are_cut(width):
    ids = np.arange(200_000 // width) * 3
    means = np.arange(len(ids) * width).reshape(-1, width)
    for source, size in (lambda: KEY.items(ids), means.shape), (lambda: STREAM.take(ids), width):
        assert_array_equal(source().normal(means, threads=3), means + source().normal(size=size))


def test_out_may_be_a_parameter():
    x = np.arange(100_000.0)
    expected = STREAM.normal(x[:-1].copy())
    STREAM.normal(x[:-1], out=x[1:])
    assert_array_equal(x[1:], expected)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (
            "poisson([[1, 2], [np.nan, -1]], out=out)",
            ValueError,
            r"at index \(1, 0\), the mean is NaN",
        ),
        ("poisson([1, 4e16], out=out)", ValueError, r"at index \(0, 1\), the mean is 4e16"),
        ("binomial([3, -1], 0.5, out=out)", ValueError, "n is -1"),
        ("binomial([3.0, 1.0], 0.5, out=out)", TypeError, "each of n must be an integer, not 3.0"),
        ("poisson([1, 2, 3], out=out)", ValueError, "does not broadcast"),
        ("poisson(np.ma.array([1, 2], mask=[0, 1]), out=out)", ValueError, "masked"),
        ("poisson([1, 2], out=out, devices='gpu7')", ValueError, "gpu7"),
        ("categorical([1, -1], out=out)", ValueError, "weight 1 is"),
        ("categorical(1, out=out)", ValueError, "one for each category"),
        ("choice(3, p=[0.5, 0.5], out=out)", ValueError, "2 weights"),
        ("choice(9, replace=False, p=[0] * 9, out=out)", ValueError, "at least one weight"),
        ("choice(1, replace=False, out=out)", ValueError, "a permutation of 1 "),
        ("choice([1, 2], out=out)", TypeError, "omit out"),
        ("permutation(-1, out=out)", ValueError, "x is -1"),
        ("permutation(9, 2)", ValueError, "did you mean size"),
        ("choice([], 2)", ValueError, "nothing to choose"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, error, words):
    items, out = KEY.items(range(2)), np.full((2, 2), -1)
    for rng in STREAM, items:
        with pytest.raises(error, match=words):
            eval(f"rng.{call}", {"rng": rng, "np": np, "out": out})
    assert items.steps_taken == 0
    assert (out == -1).all()


def test_dask_names_the_index_in_the_whole_array():
    with pytest.raises(ValueError, match="at index 7,"):
        parlcg.dask.poisson(STREAM, [1] * 7 + [-1], chunks=3).compute()


def test_a_warning_about_arrays_points_at_the_caller():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        Stream(lcg=(25173, 13849, 2**16), seed=1).poisson(np.ones(100_000))
    assert {it.filename for it in caught} == {__file__}


def test_numpys_standard_names():
    assert_array_equal(STREAM.standard_gamma([0.5, 3]), STREAM.gamma([0.5, 3], 1))
    assert_array_equal(STREAM.standard_cauchy(9), STREAM.standard_t(1, 9))
    names = {it for it in dir(np.random.Generator) if it.startswith("standard_")}
    assert names <= set(dir(STREAM)) & set(dir(KEY.items(0))) & set(dir(parlcg.dask))
    methods = {it for it in dir(STREAM) if it[0] != "_"} - {"substream", "take"}
    assert methods == {it for it in dir(parlcg.dask) if it[0] != "_"}


def test_choices_and_permutations_are_the_commands(program):
    chosen = np.array(printed(program, "categorical:1,0,2.5", "-n", "99"), int)
    assert_array_equal(STREAM.categorical([1, 0, 2.5], 99), chosen)
    assert_array_equal(STREAM.choice(list("abc"), 99, p=[1, 0, 2.5]), np.array(list("abc"))[chosen])
    assert_array_equal(
        parlcg.dask.choice(STREAM, [7, 8, 9], 99, p=[1, 0, 2.5], chunks=10).compute(), chosen + 7
    )

    order = np.array(printed(program, "permutation:1000"), int)
    assert_array_equal(STREAM.permutation(1000), order)
    assert_array_equal(STREAM.permutation(1000, offset=990), order[990:])
    assert_array_equal(STREAM.permutation(1000, size=5, offset=7), order[7:12])
    assert_array_equal(STREAM.take([999, 3]).permutation(1000), order[[999, 3]])
    assert_array_equal(STREAM.choice(1000, (2, 3), replace=False), order[:6].reshape(2, 3))
    assert_array_equal(parlcg.dask.permutation(STREAM, 1000, chunks=300).compute(), order)
    table = np.arange(2000).reshape(2, 1000)
    assert_array_equal(STREAM.permutation(table, axis=1), table[:, order])
    assert STREAM.permutation(0).shape == (0,)
    with pytest.raises(ValueError, match="no offset"):
        STREAM.choice(9, 2, replace=False, offset=2)


def test_each_item_gets_a_new_permutation():
    items = KEY.items([5, 2**63])
    first, second = items.permutation(600), items.choice(np.arange(600) * 2, (2, 4), replace=False)
    assert items.steps_taken == 4
    for row, identity in enumerate([5, 2**63]):
        source = KEY.numpy(identity).bit_generator
        assert_array_equal(first[row], Stream("pcg64dxsm", source).permutation(600))
        assert_array_equal(
            second[row], Stream("pcg64dxsm", source.advance(2)).permutation(600)[:4] * 2
        )
    with pytest.raises(ValueError, match="axis must be 0"):
        items.permutation(np.eye(2), axis=1)
    assert items.permutation(0).shape == (2, 0)


@pytest.mark.parametrize(
    "command", ["epidemic.py --towns 503 --steps 60", "bootstrap.py --trials 203"]
)
def test_the_examples_do_not_depend_on_the_processes(command):
    def last_line(processes):
        run = [sys.executable, *command.split(), "--processes", processes]
        return subprocess.run(
            run, cwd=EXAMPLES, check=True, capture_output=True
        ).stdout.splitlines()[-1]

    assert last_line("1") == last_line("2") == last_line("5")
