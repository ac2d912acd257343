"""The values, against NumPy, the known answers and the command."""

import hashlib
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import parlcg
from parlcg import Stream

ROOT = Path(__file__).parents[3]
SOURCES = [np.random.PCG64, np.random.PCG64DXSM]
COUNT = 300_001


def assert_same(ours, theirs):
    assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("seed", [0, 42, 2**64, 2**128 - 1])
@pytest.mark.parametrize("source", SOURCES)
def test_a_seed_gives_numpys_values(source, seed):
    stream = Stream(source.__name__, seed=seed)

    def numpy():
        return np.random.Generator(source(seed))

    assert_same(stream.random(COUNT), numpy().random(COUNT))
    assert_same(stream.random(COUNT, np.float32), numpy().random(COUNT, np.float32))
    assert_same(stream.uniform(-3.7, 11.1, (7, 5, 999)), numpy().uniform(-3.7, 11.1, (7, 5, 999)))
    assert_same(stream.raw(COUNT), source(seed).random_raw(COUNT))
    assert_same(stream.bits(99, dtype="u4"), numpy().integers(2**32, size=99, dtype="u4"))


def test_pcg64_is_default_rng():
    assert_same(Stream("pcg64", seed=42).random(1000), np.random.default_rng(42).random(1000))


@pytest.mark.parametrize("source", SOURCES)
def test_a_live_generator_is_continued_and_left_alone(source):
    rng = np.random.Generator(source(np.random.SeedSequence(7).spawn(3)[2]))
    rng.normal(size=1234)
    stream = Stream(rng)
    assert stream == Stream(rng.bit_generator)
    assert_same(stream.random(100), rng.random(100))
    assert_same(stream.random(100, offset=100), rng.random(100))


@pytest.mark.parametrize("source", SOURCES)
def test_offsets_and_substreams_are_numpys_jumps(source):
    stream = Stream(source(5))
    assert_same(stream.raw(9, offset=2**100), source(5).advance(2**100).random_raw(9))
    assert_same(stream.raw(1, offset=2**128 - 1), source(5).advance(2**128 - 1).random_raw(1))
    assert_same(stream.substream(3).raw(9), source(5).jumped(3).random_raw(9))
    assert_same(stream.substream(3, 1001).raw(9), source(5).advance(3003).random_raw(9))


@pytest.mark.parametrize(
    ("name", "seeding", "output", "method"),
    [
        ("java", "new", "nextInt", "raw"),
        ("java", "new", "nextLong", "bits"),
        ("java", "new", "nextFloat", "random"),
        ("minstd", "seed", "next", "raw"),
        ("mrg32k3a", "r_set_seed", "runif", "random"),
        ("mrg32k3a", "state", "runif", "random"),
        ("musl", "srand", "rand", "raw"),
        ("npb", "state", "randlc", "random"),
        ("pcg32", "new", "next_u32", "raw"),
        ("rand48", "srand48", "drand48", "random"),
        ("rand48", "srand48", "mrand48", "bits"),
    ],
)
def test_known_answers(name, seeding, output, method):
    vectors = json.loads((ROOT / f"tests/vectors/{name}.json").read_text())
    cases = [it for it in vectors["cases"] if (it["seeding"], it["output"]) == (seeding, output)]
    cases = [it for it in cases if "substream" not in it["args"]]
    assert cases
    for case in cases:
        arguments = {
            key.replace("stream", "pcg_stream"): int(it) if isinstance(it, str) else map(int, it)
            for key, it in case["args"].items()
        }
        dtype = f"{case['type'][0]}{int(case['type'][1:]) // 8}"
        make = getattr(Stream(name, **arguments), method)
        values = make(int(vectors["hash_count"]), dtype=dtype)
        assert hashlib.sha256(values).hexdigest() == case["sha256"]


@pytest.mark.parametrize("m", [2**31 - 1, 10**18 + 9, 2**64, 2**128])
def test_an_lcg_of_your_own_follows_its_recurrence(m):
    a, c, x = 1_103_515_245, 12_345, 99
    states = [x := (a * x + c) % m for _ in range(100)]
    bits, shift = ((127, 64), 64) if m > 2**64 else (None, 0)
    stream = Stream(lcg=(a, c, m), native_bits=bits, seed=99)
    assert stream.raw(100).tolist() == [x >> shift for x in states]


@pytest.fixture(scope="module")
def lcg_gen():
    build = ["cargo", "build", "--locked", "--package=lcg-gen", "--message-format=json"]
    lines = subprocess.run(build, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    (program,) = filter(None, (json.loads(line).get("executable") for line in lines))

    def run(flags):
        command = [program, "--format=bin", "--count=1001", *flags.split()]
        return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout

    return run


@pytest.mark.parametrize("name", parlcg.GENERATORS)
def test_the_values_are_the_commands(lcg_gen, name):
    stream, where = Stream(name, seed=7), {"size": 1001, "offset": 10**11 + 1}
    for flags, values in {
        "": stream.raw(**where),
        "-t u32": stream.bits(dtype="uint32", **where),
        "-t i64": stream.bits(dtype="int64", **where),
        "-t f32": stream.random(dtype="float32", **where),
        "--dist uniform:-2,5": stream.uniform(-2, 5, **where),
        "--dist normal:1,3": stream.normal(1, 3, **where),
        "--dist normal -t f32": stream.normal(dtype="float32", **where),
        "--dist exponential:4": stream.exponential(0.25, **where),
        "--dist uniform:-5,1000 -t i64": stream.integers(-5, 1000, **where),
        "--dist uniform:0,7 -t u32": stream.integers(6, dtype="uint32", endpoint=True, **where),
    }.items():
        assert values.tobytes() == lcg_gen(f"-g {name} -s 7 --offset 10^11+1 {flags}"), flags


def test_defaults_and_substreams_are_the_commands(lcg_gen):
    for flags, stream in {
        "": Stream(),
        "-g mrg32k3a --substream 5": Stream("mrg32k3a").substream(5),
        "-g java -s=-3 --substream 5 --substream-length 99": Stream("java", -3).substream(5, 99),
        "--lcg 23,0,10^8+1": Stream(lcg=(23, 0, 10**8 + 1)),
    }.items():
        assert stream.raw(1001).tobytes() == lcg_gen(flags), flags
