"""Each rank fills DTensors, and compares its shards with those that PyTorch cuts."""

import math
import os

import pytest
import torch
from torch import distributed
from torch.distributed.tensor import Partial, Replicate, Shard, distribute_tensor, zeros
from torch.distributed.tensor.debug import CommDebugMode

import parlcg.torch

KEY = parlcg.torch.Key(42).child("shards")
DRAWS = [
    (torch.float32, lambda items, out: items.normal(0.0, 0.02, out=out)),
    (torch.bfloat16, lambda items, out: items.uniform(-1, 1, out=out)),
    (torch.int64, lambda items, out: items.integers(99, out=out)),
    (torch.float64, lambda items, out: items.gamma(torch.arange(out.shape[-1]) + 0.5, out=out)),
]


def check(mesh, placements, shape, ids, dtype, draw):
    sharded, whole = KEY.items(ids, steps_taken=5), KEY.items(ids, steps_taken=5)
    out = zeros(shape, dtype=dtype, device_mesh=mesh, placements=placements)
    with CommDebugMode() as communication:
        assert draw(sharded, out) is out
    expected = draw(whole, torch.empty(shape, dtype=dtype))
    cut = distribute_tensor(expected, mesh, placements, src_data_rank=None).to_local()
    assert torch.equal(out.to_local().flatten(), cut.flatten()), (placements, shape, dtype)
    assert (sharded.steps_taken, communication.get_total_counts()) == (whole.steps_taken, 0)


distributed.init_process_group("gloo")
line, square = (distributed.init_device_mesh("cpu", it) for it in ((4,), (2, 2)))
layouts = [(line, [it]) for it in (Replicate(), Shard(0), Shard(1), Shard(2))] + [
    (square, it)
    for it in (
        [Shard(0), Shard(1)],
        [Shard(2), Shard(1)],
        [Shard(0), Shard(0)],
        [Replicate(), Shard(2)],
    )
]
for mesh, placements in layouts:
    for shape in ((8, 4, 4), (5, 7, 3), (1, 2, 9)):
        for ids in (range(90, 90 - 3 * shape[0], -3), torch.arange(shape[0]) ** 2, 7):
            for dtype, draw in DRAWS:
                check(mesh, placements, shape, ids, dtype, draw)
check(line, [Shard(0)], (5, 3), range(5), torch.float32, lambda it, out: it.direction(3, out=out))
check(line, [Shard(0)], (5, 6), range(5), torch.int64, lambda it, out: it.permutation(6, out=out))
check(
    line,
    [Shard(1)],
    (5, 6),
    range(5),
    torch.int64,
    lambda it, out: it.categorical([1, 2, 3], out=out),
)

for rows in ((), (1,), (4,), (4, 1)):
    p = torch.arange(1.0, 21)[: 5 * math.prod(rows)].reshape(*rows, 5)
    for k in (3, 4):
        check(
            line,
            [Shard(0)],
            (4, k),
            range(4),
            torch.int64,
            lambda it, out, p=p: it.choice(5, None, False, p, out=out),
        )

with pytest.raises(ValueError, match="Shard or Replicate"):
    KEY.items(range(4)).normal(out=zeros(4, device_mesh=line, placements=[Partial()]))
columns = zeros(4, 4, dtype=torch.int64, device_mesh=line, placements=[Shard(1)])
with pytest.raises(ValueError, match="along the ids' axes"):
    KEY.items(range(4)).permutation(4, out=columns)
print("done", flush=True)
distributed.barrier()
# The meshes keep gloo's threads, which now and then abort if they outlive Python.
os._exit(0)
