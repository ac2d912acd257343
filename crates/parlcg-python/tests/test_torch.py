"""`parlcg.torch`. The expected values are those of `parlcg.Key`, on the host."""

import copy
import hashlib
import io
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import parlcg

torch = pytest.importorskip("torch")
from parlcg.torch import Key  # noqa: E402

ROOT = Path(__file__).parents[3]
PLAIN, IDS = parlcg.Key(42), [907, 4, 2**40, 0]
DRAWS = [
    lambda it, of: it.random((4, 3)),
    lambda it, of: it.normal(1, 0.5, (4, 2, 3)),
    lambda it, of: it.normal(of([1.0, 2, 3, 4]), 0.5),
    lambda it, of: it.uniform(of([[1.0], [2], [3], [4]]), 9, (4, 2)),
    lambda it, of: it.standard_normal(),
    lambda it, of: it.standard_exponential(),
    lambda it, of: it.standard_gamma(0.3),
    lambda it, of: it.standard_cauchy(),
    lambda it, of: it.truncated_normal(1, np.inf),
    lambda it, of: it.integers(7, size=(4, 2)),
    lambda it, of: it.integers(of([1, 2, 3, 4]), 9, endpoint=True),
    lambda it, of: it.integers(-5, 9, dtype="int32"),
    lambda it, of: it.bits(dtype="int64"),
    lambda it, of: it.poisson(of([0.1, 3, 50, 1e4])),
    lambda it, of: it.binomial(of(20), 0.3),
    lambda it, of: it.bernoulli(0.5, (4, 5), dtype=bool),
    lambda it, of: it.direction(3),
    lambda it, of: it.direction(2, (4, 2)),
    lambda it, of: it.categorical(of([1.0, 0, 3]), (4, 5)),
    lambda it, of: it.categorical(of([[1.0, 2], [0, 1], [5, 1], [1, 1]])),
    lambda it, of: it.permutation(6),
    lambda it, of: it.choice(of([5.0, 6, 7]), (4, 2)),
    lambda it, of: it.choice(9, (4, 2), replace=False),
    lambda it, of: it.choice(3, (4, 2), replace=False, p=of([1.0, 2, 3])),
    lambda it, of: it.choice(3, (4, 2, 2), replace=False, p=of([[[1.0, 2, 3], [9, 1, 1]]])),
]


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda":
        request.getfixturevalue("cuda")
    return request.param


@pytest.fixture
def doubles():
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_dtype(torch.float32)


@pytest.fixture(autouse=True)
def no_compiled_code():
    torch.compiler.reset()


def assert_same(found, expected):
    np.testing.assert_array_equal(found.detach().cpu().numpy(), expected, strict=True)


def normals(step, ids=IDS, width=3):
    return PLAIN.child("noise", step).items(ids).normal(size=(len(ids), width), dtype="float32")


def noise(key, ids, step):
    return key.child("noise", step).items(ids).normal(size=(len(ids), 3))


@pytest.mark.parametrize("backend", [None, "aot_eager"])
def test_every_method_has_the_values_of_items(device, doubles, backend):
    def every(key, ids):
        items = key.child("all", 25).items(ids)
        return [
            draw(items, lambda it: torch.tensor(it, device=device)) for draw in DRAWS
        ], items.steps_taken

    run = torch.compile(every, fullgraph=True, backend=backend) if backend else every
    found, steps = run(Key(42, device), torch.tensor(IDS, device=device))
    items = PLAIN.child("all", 25).items(IDS)
    for values, draw in zip(found, DRAWS, strict=True):
        assert values.device.type == device
        assert_same(values, draw(items, np.array))
    assert steps == items.steps_taken


@pytest.mark.parametrize(
    "ids",
    [7, 2**64 - 1, range(0), range(9, 0, -2), range(2**64 - 3, 2**64), [[1, 2], [3, 2**63]]],
    ids=str,
)
def test_ids_of_any_kind_serve(device, ids):
    expected = PLAIN.items(ids, steps_taken=2**40).random(dtype="float32")
    assert_same(
        Key(PLAIN, device).items(ids, steps_taken=2**40).random(), np.asarray(expected, "f4")
    )


@pytest.mark.parametrize(
    "path", [("a/1", "é", 2**64 - 1, 2**32, ""), (3, 4, "x" * 500), (np.int8(5),)]
)
def test_any_path_serves(device, path):
    step = torch.tensor([2**33], device=device)
    found = Key(Key(42, device).child(*path)).child(step, "b", step.int() + 1).item(3).bits()
    assert found.item() == PLAIN.child(*path, 2**33, "b", 1).item(3).bits()


@pytest.mark.parametrize("shape", [(2**21 + 5, 3), (2**19, 1), (300, 4096), (3, 70_001)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16], ids=str)
def test_each_kernel_takes_a_key_on_the_gpu(cuda, shape, dtype):
    rows = range(5, 5 + shape[0])
    plain = PLAIN.child(1).items(rows, steps_taken=77).normal(2, 3, shape, dtype="float32")
    for key, ids in (
        (Key(42, "cuda"), rows),
        (Key(42, "cuda"), torch.tensor(rows)),
        (Key(42), rows),
    ):
        out = torch.empty(shape, dtype=dtype, device="cuda")
        key.child(1).items(ids, steps_taken=77).normal(2, 3, out=out)
        assert torch.equal(out.cpu(), torch.tensor(plain).to(dtype))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize("source", ["torch", "key", "stream", "rows"])
def test_halves_and_strides_serve_every_source(device, dtype, source):
    make = {
        "torch": lambda: Key(42, device).items(range(99)),
        "key": lambda: PLAIN.items(range(99)),
        "stream": parlcg.Stream,
        "rows": lambda: parlcg.Stream().take(range(99)),
    }[source]
    for method, given, high in (
        ("normal", (), None),
        ("random", (), 1),
        ("uniform", (-3, -2.99), -2.99),
    ):
        wide = getattr(make(), method)(*given, out=torch.empty(500, 99, device=device).T)
        assert torch.equal(
            wide, getattr(make(), method)(*given, out=torch.empty(99, 500, device=device))
        )
        for out in (
            wide.new_empty(99, 500, dtype=dtype),
            wide.new_empty(99, 1000, dtype=dtype)[:, 1::2],
        ):
            assert getattr(make(), method)(*given, out=out) is out
            nearest = wide.to(dtype)
            is_kept = nearest.double() < (np.inf if high is None else high)
            assert torch.equal(out[is_kept], nearest[is_kept])
            lowered = nearest.nextafter(torch.full_like(nearest, -9))
            assert torch.equal(out[~is_kept], lowered[~is_kept])
            assert method != "random" or not is_kept.all()


def test_a_key_moves_and_is_saved_with_its_model(device):
    def model(seed):
        return torch.nn.ModuleDict({"key": Key(seed), "layer": torch.nn.Linear(1, 1)})

    torch.save(
        [model(42).to(device, torch.half).state_dict(), Key(42, device)], file := io.BytesIO()
    )
    state, key = torch.load(io.BytesIO(file.getvalue()))
    (loaded := model(1).to(device)).load_state_dict(state)
    for it in (loaded["key"], key):
        found = noise(it, IDS, 5)
        assert found.device.type == device
        assert_same(found, normals(5))


def test_the_operators_pass_pytorchs_checks(device):
    key, ids = Key(42, device).child(1).words, torch.tensor(IDS, device=device)
    torch.library.opcheck(torch.ops.parlcg.child, (key, "a", 5, ids[0]))
    for operator in (torch.ops.parlcg.draw, torch.ops.parlcg.fixed_draw):
        result = [4, 3], torch.bfloat16, ids.device
        torch.library.opcheck(
            operator, (key, ids, [], 2, 3, "normal", [0, 0.5], [None, None], *result)
        )
        given = "gamma", [0, 1], [torch.ones(3, device=device), None]
        torch.library.opcheck(operator, (key, None, [9, -1, 4], 0, 3, *given, *result))


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_a_new_step_does_not_compile_again(device, mode):
    compiled = torch.compile(lambda *it: 2 * noise(*it), fullgraph=True, mode=mode)
    key, ids = Key(42, device), torch.tensor(IDS, device=device)
    for as_step in (int, lambda it: torch.tensor(it, device=device)):
        for step in range(2, 9):
            # PyTorch takes an `int` as a constant until it has changed once.
            with torch.compiler.set_stance("fail_on_recompile" if step > 3 else "default"):
                assert_same(compiled(key, ids, as_step(step)), 2 * normals(step))


@pytest.mark.parametrize("strict", [False, True])
def test_an_exported_program_takes_any_batch_and_step(device, strict):
    class Noisy(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.key = Key(42, device)

        def forward(self, ids, step):
            return self.key.child("noise", step).items(ids).normal(size=(ids.shape[0], 3))

    ids, shapes = torch.tensor(IDS, device=device), [{0: torch.export.Dim("batch")}, None]
    program = torch.export.export(
        Noisy(), (ids, ids[0].clone()), dynamic_shapes=shapes, strict=strict
    )
    torch.export.save(program, file := io.BytesIO())
    loaded = torch.export.load(io.BytesIO(file.getvalue())).module()
    assert_same(loaded(ids[:2], ids[1]), normals(4, IDS[:2]))


def test_vmap_maps_over_ids_steps_and_parameters(device):
    key, ids = Key(42, device), torch.tensor(IDS, device=device)
    now, scales = key.child("noise", 5), torch.tensor([1.0, 2, 4, 8], device=device)
    scaled = torch.vmap(lambda id, scale: now.item(id).normal(0, scale, 3))(ids, scales)
    assert_same(scaled / scales[:, None], normals(5))
    assert_same(
        torch.vmap(lambda step: noise(key, ids, step))(ids), np.stack([normals(it) for it in IDS])
    )
    rates = torch.arange(1.0, 21, device=device).reshape(2, 2, 5)
    samples = torch.vmap(lambda id, p: now.items(id).choice(5, (2, 3), False, p))
    expected = PLAIN.child("noise", 5).items(np.reshape(IDS, (2, 2)))
    assert_same(
        samples(ids.reshape(2, 2), rates), expected.choice(5, (2, 2, 3), False, rates.cpu())
    )
    by_scale = torch.vmap(lambda it: now.items(IDS).normal(0, it, (4, 3)))(scales)
    assert_same(by_scale[2], 4 * normals(5))


@pytest.mark.parametrize(
    "draw",
    [
        lambda it, a, b: it.normal(a, b),
        lambda it, a, b: it.lognormal(a, b, (4, 4)),
        lambda it, a, b: it.uniform(-a, b),
        lambda it, a, b: it.exponential(a) + it.gamma(2.5, b),
    ],
)
def test_gradients_are_those_of_finite_differences(device, doubles, draw):
    def values(a, b):
        return draw(Key(42, device).items(IDS), a, b)

    a, b = (torch.tensor(it, device=device, requires_grad=True) for it in ([0.5, 1, 2, 3], 0.7))
    assert torch.autograd.gradcheck(values, (a, b), check_forward_ad=True)
    assert torch.equal(values(a, b), values(a.detach(), b.detach()))


def test_func_grad_and_compiled_code_have_the_gradient(device):
    key, ids = Key(42, device), torch.tensor(IDS, device=device)

    def total(scale):
        return key.child("noise", 5).items(ids).normal(0.0, scale, (4, 3)).sum()

    scale = torch.full((4, 3), 2.0, device=device, requires_grad=True)
    assert_same(torch.func.grad(total)(scale.detach()), normals(5))
    torch.compile(total, fullgraph=True)(scale).backward()
    assert_same(scale.grad, normals(5))


@pytest.mark.parametrize("backend", [None, "aot_eager"])
def test_a_gradient_passes_through_vmap(device, backend):
    now, ids = Key(42, device).child("noise", 5), torch.tensor(IDS, device=device)

    def total(scales):
        return torch.vmap(lambda id, it: now.item(id).normal(0.0, it))(ids, scales).sum()

    scales = torch.ones(4, device=device, requires_grad=True)
    (torch.compile(total, backend=backend, fullgraph=True) if backend else total)(scales).backward()
    assert_same(scales.grad, normals(5)[:, 0])
    assert_same(torch.func.grad(total)(scales.detach()), normals(5)[:, 0])


@pytest.mark.parametrize("use_reentrant", [False, True])
def test_checkpointing_is_right_or_refused(device, use_reentrant):
    from torch.utils.checkpoint import checkpoint

    now, x = Key(42, device).child("noise", 5), torch.ones(4, 3, device=device, requires_grad=True)

    def backward(items):
        checkpoint(
            lambda x: x * items().normal(size=x.shape), x, use_reentrant=use_reentrant
        ).sum().backward()

    backward(lambda: now.items(IDS))
    assert_same(x.grad, normals(5))
    outside = now.items(IDS)
    with pytest.raises(RuntimeError, match="within the checkpointed function"):
        backward(lambda: outside)


def test_a_program_cannot_draw_from_items_that_were_made_outside_it():
    from torch.fx.experimental.proxy_tensor import make_fx

    class Noisy(torch.nn.Module):
        items = Key(42).child("noise", 5).items(IDS)

        def forward(self, x):
            return x + self.items.normal()

    for trace in (
        lambda x: torch.export.export(Noisy(), (x,)),
        torch.compile(Noisy(), fullgraph=True, backend="eager"),
        torch.compile(Noisy(), backend="eager"),
        make_fx(Noisy()),
    ):
        with pytest.raises(Exception, match="made outside it"):
            trace(torch.zeros(4))


@pytest.mark.parametrize("ids", [IDS, np.array(IDS), torch.tensor(IDS)], ids=type)
def test_items_go_on_across_a_break_in_the_graph(ids):
    @torch.compile(backend="eager")
    def broken(key):
        items = key.child("noise", 5).items(ids)
        first = items.normal(size=(4, 1))
        torch._dynamo.graph_break()
        return torch.cat([first, items.normal(np.float64(0), size=(4, 2))], 1)

    for _ in range(2):
        assert_same(broken(Key(42)), normals(5))


def test_a_trace_on_another_thread_changes_nothing():
    items, found = Key(42).child("noise", 5).items(IDS), []

    class Waiting(torch.nn.Module):
        def forward(self, x):
            with ThreadPoolExecutor(1) as pool:
                found.append(pool.submit(items.normal, size=(4, 3)).result())
            return x + 1

    torch.export.export(Waiting(), (torch.zeros(1),), strict=False)
    assert_same(found[0], normals(5))


def test_threads_that_share_items_get_their_own_values():
    items, plain = Key(42).items(range(20_000)), PLAIN.items(0)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda _: items.random(dtype=torch.float64)[0].item(), range(200))
    assert sorted(found) == sorted(plain.random(200))


@pytest.mark.parametrize("ids", [IDS, range(4), range(0), 7, torch.tensor(IDS)], ids=repr)
@pytest.mark.parametrize("twin", [copy.copy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_of_items_goes_on_alone(ids, twin):
    items = Key(42).child("noise", 5).items(ids)
    items.normal()
    with pytest.raises(ValueError, match="deviation"):
        items.normal(0, -1)
    other, listed = twin(items), PLAIN.items(ids).ids
    assert not other.ids.is_floating_point()
    assert other.ids.tolist() == listed.tolist()
    assert listed.ndim == 0 or len(other) == len(listed)
    for it in (items, other):
        assert_same(it.normal().reshape(-1), normals(5, listed.reshape(-1))[:, 1])


def test_a_gradient_changes_no_value_that_overflows():
    for draw, given in (
        (lambda it, sigma: it.lognormal(0.0, sigma), torch.tensor(40.0)),
        (lambda it, high: it.uniform(-high, high), torch.tensor(4e4, dtype=torch.half)),
    ):
        plain = draw(Key(42).items(range(1000)), given)
        assert torch.equal(draw(Key(42).items(range(1000)), given.requires_grad_()), plain)


def test_a_graph_follows_its_step(cuda):
    key, ids, step = (
        Key(42, "cuda"),
        torch.tensor(IDS, device="cuda"),
        torch.tensor(0, device="cuda"),
    )
    rates = torch.tensor([0.1, 3, 50, 1e4], device="cuda")

    def draws(key, ids, step, rates):
        items = key.child(step, "graph").items(ids)
        return (
            items.poisson(rates),
            items.categorical(rates),
            items.permutation(5),
            items.normal(dtype="float16"),
        )

    draws(key, ids, step, rates)
    with cuda.graph(graph := cuda.CUDAGraph()):
        step += 1
        found = draws(key, ids, step, rates)
    for now in range(1, 4):
        graph.replay()
        for values, expected in zip(
            found, draws(PLAIN, IDS, now, rates.cpu().numpy()), strict=True
        ):
            assert_same(values, expected)


def test_a_graph_that_would_repeat_its_noise_is_refused(cuda):
    key, ids = Key(42, "cuda"), torch.tensor(IDS, device="cuda")
    escaped = torch.compile(lambda: key.child(ids[0]), fullgraph=True)()
    earlier, compiled = key.child(ids[0]), torch.compile(noise, fullgraph=True)
    for draw in (
        lambda: noise(key, ids, 5),
        lambda: earlier.items(ids).normal(),
        lambda: compiled(key, ids, 5),
        lambda: escaped.items(ids).normal(),
    ):
        draw()
        with cuda.graph(cuda.CUDAGraph()):
            ids.add_(0)
            with pytest.raises((ValueError, RuntimeError), match="would repeat"):
                draw()


@pytest.mark.parametrize(
    "call",
    [
        "key.items(bad).normal()",
        "key.child(bad[1]).item(0).normal()",
        "key.items(range(2)).poisson(bad)",
        "key.item(0).categorical(bad)",
        "key.to_empty(device='cuda').words.fill_(1), key.item(0).normal()",
    ],
)
def test_a_bad_element_ends_the_kernel(cuda, call):
    source = f"""
import torch, parlcg.torch
key, bad = parlcg.torch.Key(42, "cuda"), torch.tensor([2, -1], device="cuda")
try:
    {call}
    torch.cuda.synchronize()
except RuntimeError as error:
    print(error)
"""
    assert b"launch fail" in subprocess.check_output(
        [sys.executable, "-c", source]
    ).lower().replace(b"_", b" ")


def damaged():
    (key := Key(42)).words[0] += 1
    return key


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda key: key.child(), TypeError, "a name or a number"),
        (lambda key: key.child(True), TypeError, "not True"),
        (
            lambda key: torch.vmap(key.item(0).gamma)(torch.ones(4, requires_grad=True)),
            RuntimeError,
            "no gradient",
        ),
        (lambda key: key.child(-1), ValueError, "is -1"),
        (lambda key: key.child(0.5), TypeError, "a name or an integer"),
        (lambda key: key.child(torch.tensor(-1)), ValueError, "is -1"),
        (lambda key: key.child(torch.tensor(1.0)), TypeError, "one int64"),
        (lambda key: key.child(torch.tensor([1, 2])), TypeError, "one int64"),
        (lambda key: key.items(torch.tensor([1.0])), TypeError, "integers"),
        (lambda key: key.items(torch.tensor([-1])).normal(), ValueError, "-1"),
        (lambda key: key.items(range(-1, 2)).normal(), ValueError, "-1"),
        (lambda key: key.items(IDS).normal(size=3), ValueError, "begin with the ids' shape"),
        (lambda key: key.items(IDS).normal(0, torch.tensor(-1.0)), ValueError, "deviation"),
        (lambda key: key.items(IDS).normal(dtype=torch.int32), TypeError, "int32"),
        (lambda key: key.items(IDS).normal(out=np.zeros(4)), TypeError, "must be a tensor"),
        (lambda key: key.items(IDS).normal(out=torch.zeros(1).expand(4)), ValueError, "one place"),
        (
            lambda key: key.items(IDS).normal(out=torch.zeros(4, requires_grad=True)),
            RuntimeError,
            "requires grad",
        ),
        (
            lambda key: key.items(IDS).gamma(torch.ones(4, requires_grad=True)),
            RuntimeError,
            "no gradient",
        ),
        (
            lambda key: key.items(IDS).beta(1, torch.ones(4, requires_grad=True)),
            RuntimeError,
            "no gradient",
        ),
        (lambda key: key.item(0).permutation(52, 5), ValueError, "did you mean size"),
        (lambda key: key.item(0).categorical(2.0), ValueError, "one for each category"),
        (lambda key: key.item(0).direction(0), ValueError, "2 or 3"),
        (lambda key: key.item(0).random(threads=1), TypeError, "no threads"),
        (lambda key: key.item(0).normal(np.ma.array([1, 2], mask=[0, 1])), ValueError, "masked"),
        (lambda key: key.item(0).random(out=torch.zeros(5).unfold(0, 2, 1)), ValueError, "place"),
        (lambda key: damaged().items(IDS), ValueError, "damaged"),
    ],
)
def test_a_wrong_call_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call(Key(42))


@pytest.mark.parametrize(
    ("kind", "hip", "words"), [("cuda", "6.0", "an AMD GPU"), ("mps", None, "mps")]
)
def test_another_makers_gpu_is_refused(monkeypatch, kind, hip, words):
    monkeypatch.setattr(torch.version, "hip", hip)
    with pytest.raises(ValueError, match=f"not on {words}"):
        parlcg.torch._operators._check_device.__wrapped__(torch.device(kind))


def on_ranks(count, script):
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
    ]
    return subprocess.check_output([*launcher, f"--nproc-per-node={count}", script], text=True)


def test_each_rank_makes_its_own_shard():
    assert on_ranks(4, Path(__file__).with_name("shards.py")).count("done") == 4


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_a_models_weights_do_not_depend_on_the_ranks(ranks):
    shapes, digest = (
        {"0.weight": (50, 30), "0.bias": (50,), "2.weight": (2, 50), "2.bias": (2,)},
        hashlib.sha256(),
    )
    for name, shape in shapes.items():
        digest.update(
            PLAIN.child("weights", name).items(range(shape[0])).normal(0, 0.02, shape, dtype="f4")
        )
    assert on_ranks(ranks, ROOT / "examples/sharded_weights.py").strip() == digest.hexdigest()[:16]


def test_a_compiled_step_has_the_same_noise_in_any_batch(device):
    steps = [PLAIN.child("thermostat", it).items(range(1000)) for it in range(20)]
    expected = np.stack([it.normal(size=(1000, 3), dtype="f4") for it in steps], axis=1)
    command = [sys.executable, ROOT / "examples/langevin.py", "--device", device, "--batch", "300"]
    assert (
        subprocess.check_output(command, text=True).strip()
        == hashlib.sha256(expected).hexdigest()[:16]
    )
