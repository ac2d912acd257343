"""Arrays of PyTorch and CuPy. Tests skip what the machine lacks."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_array_max_ulp

from parlcg import Key, Stream, _arrays, default_rng

STREAM = Stream("pcg64", seed=42)
KEY = Key(42).child(3)
COUNT = 3_000_001
SPIN_CYCLES = 400_000_000
"""Keeps a stream busy for long enough that work on any other would overtake it."""


def expected(size, dtype="float64"):
    return np.random.default_rng(42).random(size, dtype)


def expected_rows(ids, width):
    source = np.random.PCG64DXSM(np.random.SeedSequence(42, spawn_key=[3]))
    rows = [np.random.Generator(source.jumped(int(it))).random(width) for it in np.ravel(ids)]
    return np.reshape(rows, (*np.shape(ids), width))


def to_numpy(array):
    if isinstance(array, np.ndarray):
        return array
    return array.get() if hasattr(array, "get") else array.detach().cpu().numpy()


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda":
        request.getfixturevalue("cuda")
    return request.param


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("size", [(), 0, 5, (3, 1001), COUNT])
def test_an_array_holds_numpys_values(convert, size, dtype):
    out = convert(np.zeros(size, dtype))
    assert STREAM.random(out=out) is out
    assert_array_equal(to_numpy(out), expected(size, dtype), strict=True)


def test_uniform_is_numpys(convert):
    out = STREAM.uniform(-3.7, 11.1, out=convert(np.zeros(COUNT)))
    assert_array_equal(to_numpy(out), np.random.default_rng(42).uniform(-3.7, 11.1, COUNT))


@pytest.mark.parametrize(
    ("method", "arguments", "dtype"),
    [
        ("normal", (1, 2), "float32"),
        ("normal", (), "float64"),
        ("exponential", (3,), "float64"),
        ("lognormal", (1, 2), "float32"),
        ("lognormal", (), "float64"),
        ("integers", (-5, 1000), "int32"),
        ("integers", (10**12,), "int64"),
        ("bits", (), "int64"),
        ("raw", (), "uint64"),
    ],
)
def test_every_method_gives_the_cpus_values(convert, method, arguments, dtype):
    make = getattr(STREAM, method)
    out = convert(np.zeros(COUNT, dtype))
    make(*arguments, out=out, dtype=out.dtype, offset=2**100 + 1)
    on_cpu = make(*arguments, size=COUNT, dtype=dtype, offset=2**100 + 1)
    assert_array_equal(to_numpy(out), on_cpu, strict=True)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_lognormal_is_the_exponential_of_normal(convert, dtype):
    normals, ids = STREAM.normal(0.3, 1.7, (1000, 50), dtype=dtype), [907, 4]
    powers = np.exp(normals.astype(np.longdouble)).astype(dtype)
    for source, rows in ((STREAM, powers), (STREAM.take(ids), powers[ids])):
        out = source.lognormal(0.3, 1.7, out=convert(np.zeros_like(rows)))
        assert_array_max_ulp(to_numpy(out), rows)


def test_a_doubtful_run_is_warned_of(convert):
    with pytest.warns(RuntimeWarning, match="stuck") as caught:
        Stream("npb", seed=0).random(out=convert(np.ones(3)))
    assert [it.filename for it in caught] == [__file__]


def test_a_view_is_filled_and_its_neighbours_are_not(convert):
    memory = convert(np.full(1003, -1, "float32"))
    STREAM.random(out=memory[1:-1])
    assert_array_equal(to_numpy(memory), [-1, *expected(1001, "float32"), -1])


@pytest.mark.parametrize("width", [0, 1, 3, 1001])
def test_ids_may_be_on_any_device(convert, width):
    ids = np.random.default_rng(1).integers(2000, size=777)
    for listed in (ids, convert(ids)):
        out = STREAM.take(listed).random(out=convert(np.zeros((777, width))), offset=5)
        assert_array_equal(to_numpy(out), expected(5 + 2000 * width)[5:].reshape(2000, width)[ids])


def test_a_wrong_out_is_left_alone(convert):
    with pytest.raises(TypeError, match="not int64"):
        STREAM.random(out=(out := convert(np.zeros(4, "int64"))))
    assert not to_numpy(out).any()


@pytest.mark.parametrize("dtype", ["float64", "float16"])
def test_cupys_arrays_may_be_strided_or_halves(cupy, dtype):
    for draw in (
        lambda out: STREAM.uniform(0, np.array([1.0, 2, 3]), out=out),
        lambda out: Key(1).items(range(9999)).normal(out=out),
        lambda out: Key(1).items(range(9999)).direction(3, out=out),
    ):
        for out in (cupy.empty((9999, 3), dtype), cupy.empty((3, 9999), dtype).T):
            assert_array_equal(draw(out).get(), draw(np.empty((9999, 3), dtype)))


def test_an_array_of_cupy_takes_no_other_devices(cupy):
    with pytest.raises(ValueError, match="the result is on cuda:0"):
        STREAM.random(out=cupy.zeros(4), devices="cpu")


def test_gpus_can_fill_host_memory(cupy):
    assert_array_equal(STREAM.random(COUNT, devices="cuda:0,cuda:0,cpu"), expected(COUNT))


def test_a_parameter_is_filled_only_under_no_grad(torch, device):
    weights = torch.nn.Parameter(torch.zeros(9, device=device))
    with pytest.raises(RuntimeError, match="no_grad"):
        STREAM.random(out=weights)
    assert not weights.any()
    with torch.no_grad():
        STREAM.random(out=weights)
    assert_array_equal(to_numpy(weights), expected(9, "float32"))


def test_autograd_notices_that_saved_values_changed(torch, device):
    noise = torch.ones(9, device=device)
    loss = (torch.ones(9, device=device, requires_grad=True) * noise).sum()
    STREAM.random(out=noise)
    with pytest.raises(RuntimeError, match="inplace operation"):
        loss.backward()


def test_a_parameter_cannot_lose_its_gradient(torch, device):
    for shape in [(), (9,)]:
        mean = torch.zeros(shape, device=device, requires_grad=True)
        with pytest.raises(RuntimeError, match="loc requires grad"):
            STREAM.normal(mean, size=9)
        with torch.no_grad():
            assert STREAM.normal(mean, size=9).tolist() == STREAM.normal(size=9).tolist()


@pytest.mark.parametrize("source", [STREAM, KEY.items(range(4)), default_rng(1)], ids=type)
def test_a_trace_refuses_a_draw_that_it_would_leave_out(torch, device, source):
    from torch.fx.experimental.proxy_tensor import make_fx

    def noisy(x):
        return x + source.random(out=torch.empty(4, device=device), dtype="float32")

    for trace in (make_fx(noisy), lambda x: torch.jit.trace(noisy, x)):
        with pytest.raises(RuntimeError, match="trace cannot record"):
            trace(torch.zeros(4, device=device))


def test_a_trace_refuses_a_draw_into_a_new_tensor(torch, cuda):
    from torch.fx.experimental.proxy_tensor import make_fx

    items = KEY.items(torch.arange(4, device="cuda"))
    with pytest.raises(RuntimeError, match="trace cannot record"):
        make_fx(lambda x: x + items.random())(torch.zeros(4, device="cuda"))


def test_bfloat16_serves_as_a_parameter(torch, device):
    means = torch.tensor([0.5, 3.0, -96.0], dtype=torch.bfloat16, device=device)
    assert STREAM.normal(means).tolist() == STREAM.normal([0.5, 3.0, -96.0]).tolist()


def test_a_range_is_chosen_from_where_the_weights_are(torch, device):
    weights = torch.tensor([1.0, 2.0, 3.0], device=device, requires_grad=True)
    expected = STREAM.choice([5, 3, 1], 9, p=[1, 2, 3])
    assert STREAM.choice(range(5, 0, -2), 9, p=weights).tolist() == expected.tolist()


def test_inference_mode_works(torch, device):
    with torch.inference_mode():
        out = STREAM.random(out=torch.zeros(9, device=device))
    assert_array_equal(to_numpy(out), expected(9, "float32"))


def test_tensors_without_plain_memory_are_refused(torch, device):
    with pytest.raises(ValueError, match="dense"):
        STREAM.random(out=torch.zeros(3, device=device).to_sparse())
    with pytest.raises(ValueError, match="on meta"):
        STREAM.random(out=torch.zeros(3, device="meta"))


@pytest.mark.parametrize("own_stream", [False, True])
def test_work_is_in_order_with_pytorchs(torch, cuda, own_stream):
    with cuda.stream(cuda.Stream() if own_stream else cuda.default_stream()):
        out = torch.empty(COUNT, device="cuda")
        # The first round loads the kernels, which may wait for the whole GPU.
        for _ in range(2):
            cuda._sleep(SPIN_CYCLES)
            out.fill_(-1)
            after = STREAM.random(out=out).clone()
            busy = not cuda.current_stream().query()
            assert_array_equal(to_numpy(after), expected(COUNT, "float32"))
    assert busy, "the call waited for the GPU"


def test_a_cuda_graph_can_hold_a_fill(torch, cuda):
    out, graph = STREAM.random(out=torch.empty(999, device="cuda")), cuda.CUDAGraph()
    with cuda.graph(graph):
        STREAM.random(out=out)
    out.zero_()
    graph.replay()
    assert_array_equal(to_numpy(out), expected(999, "float32"))


@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_a_cuda_graph_can_hold_a_fill_by_id(torch, cuda, device):
    out, graph = torch.empty((2, 3), device="cuda"), cuda.CUDAGraph()
    STREAM.take([0, 0]).random(out=out)
    ids = torch.tensor([907, 4], device=device)
    selection = STREAM.take(ids)
    ids.zero_()
    if device == "cpu":
        selection.random(out=out)
    with cuda.graph(graph):
        selection.random(out=out)
    out.zero_()
    graph.replay()
    assert_array_equal(to_numpy(out), expected((908, 3), "float32")[[907, 4]])


@pytest.mark.parametrize("kind", ["default", "legacy", "per-thread", "own"])
def test_work_is_in_order_with_cupys(cupy, kind):
    source = """extern "C" __global__ void spin(long long cycles) {
        for (long long start = clock64(); clock64() - start < cycles;) {}
    }"""
    spin, streams = cupy.RawKernel(source, "spin"), cupy.cuda.Stream
    choices = {
        "legacy": streams.null,
        "per-thread": streams.ptds,
        "own": streams(non_blocking=True),
    }
    with choices.get(kind, cupy.cuda.get_current_stream()):
        out, end = cupy.empty(COUNT), cupy.cuda.Event()
        for _ in range(2):
            spin((1,), (1,), (np.int64(SPIN_CYCLES),))
            out.fill(-1)
            after = STREAM.random(out=out).copy()
            end.record()
            busy = not end.done
            assert_array_equal(after.get(), expected(COUNT))
    assert busy, "the call waited for the GPU"


@pytest.mark.parametrize(
    "setting",
    [
        ("CUPY_CUDA_PER_THREAD_DEFAULT_STREAM", "1"),
        ("CUPY_CUDA_ARRAY_INTERFACE_EXPORT_VERSION", "2"),
    ],
)
def test_cupys_settings_keep_the_order(cupy, setting):
    test = f"{__file__}::test_work_is_in_order_with_cupys"
    subprocess.run(
        [sys.executable, "-m", "pytest", test], env=os.environ | dict([setting]), check=True
    )


def test_an_array_is_filled_on_its_own_device(torch, cuda, cupy):
    if cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    with cupy.cuda.Device(1):
        array = cupy.zeros(COUNT)
    for out in (array, torch.zeros(COUNT, dtype=torch.float64, device="cuda:1")):
        STREAM.random(out=out)
        assert cuda.current_device() == cupy.cuda.Device().id == 0
        assert_array_equal(to_numpy(out), expected(COUNT))


@pytest.mark.parametrize("width", [0, 1, 3, 1001])
@pytest.mark.parametrize("ids", [7, [], [[907, 4], [2**62, 4]], range(900, 3, -7)], ids=str)
def test_items_fill_an_array_and_move_on(convert, ids, width):
    rows = expected_rows(ids, 2 * width)
    for named in (ids, convert(np.array(ids, "int64"))):
        items = KEY.items(named)
        for half in np.split(rows, 2, axis=-1):
            out = convert(np.zeros(half.shape))
            assert items.random(out=out) is out
            assert_array_equal(to_numpy(out), half)


@pytest.mark.parametrize(
    ("method", "arguments", "dtype"),
    [
        ("normal", (1, 2), "float32"),
        ("standard_normal", (), "float64"),
        ("standard_exponential", (), "float32"),
        ("lognormal", (), "float64"),
        ("integers", (-5, 1000), "int32"),
        ("integers", (10**12,), "int64"),
        ("bits", (), "uint64"),
    ],
)
def test_items_give_the_cpus_values(to_gpu, method, arguments, dtype):
    def draw(ids, **keywords):
        items = KEY.items(ids, steps_taken=5)
        return getattr(items, method)(*arguments, size=(COUNT, 3), dtype=dtype, **keywords)

    on_cpu, ids = draw(range(COUNT)), to_gpu(np.arange(COUNT))
    beside_ids = draw(ids)
    assert (type(beside_ids), beside_ids.device) == (type(ids), ids.device)
    assert_array_equal(to_numpy(beside_ids), on_cpu, strict=True)
    assert_array_equal(to_numpy(draw(range(COUNT), out=to_gpu(np.zeros_like(on_cpu)))), on_cpu)


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64", "uint64"])
def test_ids_may_have_any_type_and_order(to_gpu, dtype):
    ids = np.array([[9, 4, 0], [np.iinfo(dtype).max, 4, 1]], dtype)
    assert_array_equal(to_numpy(KEY.items(to_gpu(ids).T).random()), expected_rows(ids.T, 1)[..., 0])


def test_items_on_a_gpu_own_their_ids_and_pickle(to_gpu):
    ids = to_gpu(np.array([907, 4]))
    items = KEY.items(ids)
    ids[:] = 0
    items.random()
    values = pickle.loads(pickle.dumps(items)).random()
    assert type(values) is type(ids)
    assert_array_equal(to_numpy(values), expected_rows([907, 4], 2)[:, 1])


def test_host_ids_are_uploaded_once(to_gpu, monkeypatch):
    items, out = KEY.items([907, 4]), to_gpu(np.zeros(2))
    items.random(out=out)
    monkeypatch.delattr(type(_arrays.adapter_of(out)), "empty")
    assert_array_equal(to_numpy(items.random(out=out)), expected_rows([907, 4], 2)[:, 1])


def test_wrong_ids_are_refused_on_any_device(convert):
    with pytest.raises(ValueError, match="an id is -2"):
        KEY.items(convert(np.array([3, -2], "int32")))
    for dtype in ("float32", "bool"):
        with pytest.raises(TypeError, match=f"not {dtype}"):
            KEY.items(convert(np.ones(2, dtype)))


def test_a_call_that_fails_on_a_gpu_moves_nothing_on(to_gpu):
    items = KEY.items(to_gpu(np.array([907, 4])))
    for keywords, message in [
        ({"out": np.zeros(2)}, "so out must be too"),
        ({"devices": "cpu"}, "the result is on cuda:0"),
        ({"size": 3}, "must begin with"),
    ]:
        with pytest.raises(ValueError, match=message):
            items.random(**keywords)
    assert items.steps_taken == 0


def test_parameters_stay_where_they_are(convert):
    means = np.exp(STREAM.uniform(-3, 7, (1001, 3)))
    trials = (means * 9).astype("int32")
    for call in [
        lambda rng, own: rng.poisson(own(means)),
        lambda rng, own: rng.poisson(own(means.astype("float32")).T.T, dtype="int32"),
        lambda rng, own: rng.binomial(own(trials), [0.1, 0.5, 0.9]),
        lambda rng, own: rng.integers(own(trials[:, :1]), size=(1001, 3), endpoint=True),
        lambda rng, own: rng.gamma(means, out=own(np.zeros((1001, 3), "float32"))),
        lambda rng, own: rng.choice(own(means[0]), (1001, 3), p=own(means[1])),
        lambda rng, own: rng.categorical(own(means[:, 0]), (1001, 3)),
        lambda rng, own: rng.permutation(own(means[:9, 0])),
    ]:
        for source in lambda: STREAM, lambda: KEY.items(range(1001)):
            values = call(source(), convert)
            if _arrays.adapter_of(like := convert(means[0])).is_on_gpu(like):
                assert (type(values), values.device) == (type(like), like.device)
            assert_array_equal(to_numpy(values), call(source(), np.asarray), strict=True)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int32", "float16", "float32"])
def test_a_parameter_may_have_any_type_and_strides(convert, dtype):
    means = np.random.default_rng(1).normal(0, 40, (31, 6)).astype("int8").astype(dtype)
    for view in lambda a: a, lambda a: a.T, lambda a: a[::2, 1:4], lambda a: a[:, :1]:
        shape = (2, len(view(means)), max(3, view(means).shape[1]))
        values = STREAM.normal(view(convert(means)), 0, shape)
        assert_array_equal(to_numpy(values), np.broadcast_to(view(means), shape))


def test_rows_of_a_stream_take_arrays(convert):
    rows, highs = STREAM.take([907, 4]), np.array([[5, 2**63 - 1, 9]] * 2)
    values = rows.integers(convert(highs), endpoint=True, offset=3)
    assert_array_equal(to_numpy(values), rows.integers(highs, endpoint=True, offset=3))


def test_arrays_of_cupy_on_two_gpus_are_refused(cupy):
    if cupy.cuda.runtime.getDeviceCount() < 2:
        pytest.skip("needs two GPUs")
    with cupy.cuda.Device(1):
        means = cupy.zeros(3)
    values = STREAM.normal(means)
    assert (values.device.id, values.get().tolist()) == (1, STREAM.normal(size=3).tolist())
    with pytest.raises(ValueError, match="a parameter is in CuPy on cuda:1, so out must be too"):
        STREAM.normal(means, out=cupy.zeros(3))


def test_a_bad_element_is_named_and_nothing_is_written(convert):
    means, out = np.ones(COUNT), convert(np.full(COUNT, -1))
    means[[2_000_000, COUNT - 1]] = -1, np.nan
    with pytest.raises(ValueError, match="at index 2000000, the mean is -1"):
        STREAM.poisson(convert(means), out=out)
    assert (to_numpy(out) == -1).all()


@pytest.mark.parametrize("method", ["exponential", "poisson"])
def test_a_bad_element_is_named_without_out(to_gpu, method):
    means, items = np.ones(70_001), KEY.items(range(70_001))
    means[[69_000, 40_001]] = -1
    with pytest.raises(ValueError, match="at index 40001, "):
        getattr(items, method)(to_gpu(means))
    assert items.steps_taken == 0


@pytest.mark.parametrize(("count", "size"), [(4096, 1), (5001, 9000), (2**20 + 7, 999)])
def test_many_weights_on_a_gpu_choose_as_on_the_host(to_gpu, count, size):
    weights = np.random.default_rng(1).random(2 * count) ** 9
    weights[:99] = weights[-99:] = weights[500:3000] = 0
    for own in (weights[:count], weights.astype("float32")[count:]):
        found = STREAM.categorical(to_gpu(own), size)
        assert_array_equal(to_numpy(found), STREAM.categorical(own, size))
    weights[7] = -0.0
    found = STREAM.categorical(to_gpu(weights), size)
    assert_array_equal(to_numpy(found), STREAM.categorical(weights, size))
    weights[4000] = np.nan
    with pytest.raises(ValueError, match="4000"):
        STREAM.categorical(to_gpu(weights), size)


def test_out_may_overlap_a_parameter(convert):
    x = convert(np.arange(float(COUNT)))
    STREAM.normal(x[:-1], out=x[1:])
    assert_array_equal(to_numpy(x[1:]), STREAM.normal(np.arange(COUNT - 1.0)))


def test_a_graph_refuses_a_weighted_choice(torch, cuda):
    out = torch.zeros(9, dtype=torch.int64, device="cuda")
    STREAM.categorical([1, 2], out=out)
    with cuda.graph(cuda.CUDAGraph()):
        out += 1
        with pytest.raises(ValueError, match="CUDA graph"):
            STREAM.categorical([1, 2], out=out)


def test_cupys_graph_refuses_whatever_has_a_position(cupy):
    out, sources = cupy.zeros((4, 3)), [Key(1).items(range(4)), default_rng(1)]
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        for source in sources:
            with pytest.raises(ValueError, match="CUDA graph"):
                source.random(out=out)
        stream.end_capture()


def test_a_graph_refuses_whatever_has_a_position(torch, cuda):
    out, ids = torch.zeros((4, 3), device="cuda"), torch.arange(4, device="cuda")
    sources = [Key(1).items(range(4)), Key(1).items(ids), default_rng(1)]
    for source in sources:
        source.random(out=out, dtype="float32")
    with cuda.graph(graph := cuda.CUDAGraph()):
        out.fill_(7)
        for source in sources:
            with pytest.raises(ValueError, match="CUDA graph"):
                source.random(out=out, dtype="float32")
        with pytest.raises(ValueError, match="CUDA graph"):
            sources[0].normal(out, 1.0, out=torch.empty_like(out))
    graph.replay()
    assert (out == 7).all()
    assert [it.steps_taken for it in sources[:2]] == [3, 3]


@pytest.mark.parametrize("ids_there", [True, False])
def test_subsets_draw_on_a_gpu_what_they_do_on_the_host(to_gpu, ids_there):
    chance = np.random.default_rng(3)
    ids, rates = chance.integers(2**62, size=3001), chance.random((3001, 4))
    here, there = KEY.items(ids), KEY.items(to_gpu(ids) if ids_there else ids)
    for index in (
        rates[:, 0] < 0.5,
        chance.permutation(3001)[:70] - 3001,
        slice(5, None, 3),
        np.arange(0),
    ):
        moved = index if isinstance(index, slice) else to_gpu(index)
        own, other, weights = here[index], there[moved], rates[index]
        assert_array_equal(to_numpy(other.ids), own.ids)
        assert_array_equal(to_numpy(other.categorical(to_gpu(weights))), own.categorical(weights))
        assert_array_equal(to_numpy(other.exponential(to_gpu(weights))), own.exponential(weights))
        assert_array_equal(to_numpy(other.permutation(3)), own.permutation(3))
        mask = other.bernoulli(to_gpu(weights), dtype=bool)
        assert_array_equal(to_numpy(mask), own.bernoulli(weights, dtype=bool), strict=True)
        sample = other.choice(4, (len(own), 2), False, to_gpu(weights))
        assert_array_equal(to_numpy(sample), own.choice(4, (len(own), 2), False, weights))
    assert_array_equal(to_numpy(there.steps_taken), here.steps_taken)
    resumed, expected = pickle.loads(pickle.dumps(there)), here.integers(10**12, size=(3001, 70))
    for items in (there, resumed):
        assert_array_equal(to_numpy(items.integers(10**12, out=to_gpu(expected * 0))), expected)


def test_a_wrong_index_or_row_on_a_gpu_is_refused(to_gpu):
    items, weights = KEY.items(to_gpu(np.arange(300_000))), np.ones((300_000, 2))
    with pytest.raises(IndexError, match="out of bounds"):
        items[to_gpu(np.array([3, 300_000]))]
    with pytest.raises(IndexError, match="item 7 twice"):
        items[to_gpu(np.array([7, 3, 7]))]
    weights[5:] = np.nan
    with pytest.raises(ValueError, match=r"at index 5, .*NaN"):
        items.categorical(to_gpu(weights))
    with pytest.raises(ValueError, match=r"at index 5, .*NaN"):
        items.poisson(to_gpu(weights[:, 0]))
