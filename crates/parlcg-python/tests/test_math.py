"""`parlcg.math` and directions. Expected values are mpmath's, from the file that Rust reads too."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_array_max_ulp
from test_gpu import to_numpy

from parlcg import Key, Stream, audit, math

ROOT = Path(__file__).parents[3]
KEY = Key(42).child("headings")
NAMES = ["exp", "log", "sin", "cos", "pow"]


def listed(name, dtype):
    """Returns the arguments and the nearest results."""
    bits = np.dtype(dtype).itemsize * 8
    lines = (ROOT / "tests/data/functions.txt").read_text().splitlines()
    rows = [it.split()[2:5] for it in lines if it.startswith(f"{name} f{bits} ")]
    x, y, nearest = (
        np.array([[int(it, 16) for it in row] for row in rows], f"uint{bits}").T.copy().view(dtype)
    )
    return [x, y] if name == "pow" else [x], nearest


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", NAMES)
def test_arrays_and_numbers_are_near_mpmaths_values(name, dtype):
    (given, nearest), function = listed(name, dtype), getattr(math, name)
    found = function(*given)
    assert found.dtype == dtype
    assert_array_max_ulp(found, nearest, 2)
    assert_array_equal(
        np.array([function(*it) for it in zip(*given, strict=True)]), found, strict=True
    )
    assert_array_equal(function(*(it[::-2] for it in given)), found[::-2])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", NAMES)
def test_each_library_gets_its_own_array_of_the_same_bits(convert, name, dtype):
    (given, _), function = listed(name, dtype), getattr(math, name)
    own = [convert(it) for it in given]
    found = function(*own)
    assert type(found) is type(own[0])
    assert to_numpy(found).tobytes() == function(*given).tobytes()
    assert function(*own, out=own[0]) is own[0]
    assert to_numpy(own[0]).tobytes() == function(*given).tobytes()


def test_numbers_take_the_type_of_the_arrays():
    single = np.float32([4, 9])
    assert (type(math.exp(1)), type(math.exp(np.float32(1)))) == (float, np.float32)
    assert_array_equal(math.pow(single, 0.5), np.float32([2, 3]), strict=True)
    assert_array_equal(math.pow(single, [[1], [2]]), np.float64([[4, 9], [16, 81]]), strict=True)
    assert math.exp(np.float16([0])).dtype == np.float32
    assert math.pow(2, 3, out=np.empty(2, "float32")).tolist() == [8, 8]
    assert math.log([]).shape == (0,)
    assert (math.log(0), np.isnan(math.log(-1)), math.exp(1000)) == (-np.inf, True, np.inf)


def test_any_strides_and_overlaps_serve(convert):
    x = np.arange(1.0, 13).reshape(3, 4)
    assert_array_equal(to_numpy(math.pow(convert(x).T, convert(np.arange(3)))), x.T ** np.arange(3))
    flat = convert(np.arange(1.0, 1000))
    math.pow(flat[:-1], 2, out=flat[1:])
    assert_array_equal(to_numpy(flat)[1:], np.arange(1.0, 999) ** 2)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: math.exp("1"), TypeError, "real numbers"),
        (lambda: math.exp(np.ones(2, complex)), TypeError, "real numbers"),
        (lambda: math.exp(np.ma.array([1, 2], mask=[0, 1])), ValueError, "masked"),
        (lambda: math.exp(np.ones(2), out=np.ones(2, "float32")), TypeError, "out holds float32"),
        (lambda: math.exp(np.ones((2, 2)), out=np.ones(2)), ValueError, "out has"),
        (lambda: math.pow(np.ones(2), np.ones(3)), ValueError, "broadcast"),
    ],
)
def test_wrong_arguments_are_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_gradient_is_not_lost(torch):
    with pytest.raises(RuntimeError, match="x requires grad"):
        math.exp(torch.ones(2, requires_grad=True))
    forward = torch.autograd.forward_ad
    with forward.dual_level(), pytest.raises(RuntimeError, match="x requires grad"):
        math.exp(forward.make_dual(torch.ones(2), torch.ones(2)))


def test_a_product_is_of_floats():
    assert math.multiply(2**53 + 1, 1) == 2**53
    with pytest.raises(TypeError):
        math.multiply([1, 2], 2)


def by_definition(words):
    p = (words + 0.5) / 2.0**64
    circle = np.stack([np.cos(2 * np.pi * p[..., -1]), np.sin(2 * np.pi * p[..., -1])], -1)
    if words.shape[-1] == 1:
        return circle
    height = 2 * p[..., :1] - 1
    return np.concatenate([np.sqrt(1 - height**2) * circle, height], -1)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_directions_follow_from_the_next_words(dimensions):
    items, words = KEY.items(range(50)), KEY.items(range(50)).bits((50, 5, dimensions - 1))
    assert_allclose(items.direction(dimensions), by_definition(words[:, 0]), atol=1e-13)
    narrow = items.direction(dimensions, (50, 3), dtype="float32")
    assert_allclose(narrow, by_definition(words[:, 1:4]), atol=1e-6)
    out = np.empty((25, dimensions))
    assert items[::2].direction(dimensions, out=out) is out
    assert_allclose(out, by_definition(words[::2, 4]), atol=1e-13)
    assert_array_equal(KEY.items(7).direction(dimensions), KEY.items([7]).direction(dimensions)[0])


def test_a_stream_numbers_its_directions():
    stream = Stream(seed=1)
    whole = stream.direction(3, (10, 2))
    assert_allclose(whole, by_definition(stream.bits((10, 2, 2))), atol=1e-13)
    assert_array_equal(stream.direction(3, offset=5), whole[2, 1])
    assert_array_equal(stream.take([7, 3]).direction(3, 2), whole[[7, 3]])


def test_lazy_directions_are_the_same():
    lazily = pytest.importorskip("parlcg.dask").direction
    found = lazily(KEY.items(range(9)), 3, chunks=(4, 1), dtype="float32")
    assert_array_equal(
        found.compute(), KEY.items(range(9)).direction(3, dtype="float32"), strict=True
    )


def test_wrong_directions_move_nothing_on():
    items = KEY.items(range(3))
    with audit():
        for wrong in (
            {"dimensions": 4},
            {"size": 2},
            {"size": ()},
            {"out": np.empty(3)},
            {"out": np.empty((3, 2))},
        ):
            with pytest.raises(ValueError, match=r"dimensions|ids"):
                items.direction(**{"dimensions": 3} | wrong)
        assert_array_equal(items.direction(3).shape, (3, 3))
    assert items.steps_taken == 2


def test_directions_are_made_where_the_ids_or_out_are(to_gpu):
    ids = np.arange(1000)
    assert_array_equal(to_numpy(KEY.items(to_gpu(ids)).direction(3)), KEY.items(ids).direction(3))
    out = KEY.items(ids).direction(2, out=to_gpu(np.zeros((1000, 2), "float32")))
    assert_array_equal(to_numpy(out), KEY.items(ids).direction(2, dtype="float32"))


def flux(*options):
    return subprocess.check_output([sys.executable, ROOT / "examples/transport.py", *options])


def test_the_flux_is_that_of_the_other_languages():
    assert flux() == (ROOT / "examples/transport.txt").read_bytes()


def test_the_flux_is_the_same_in_cupys_arrays(cupy):
    assert flux("--cupy") == (ROOT / "examples/transport.txt").read_bytes()
