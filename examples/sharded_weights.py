"""A model whose first weights are the same however FSDP2 shards it. It prints their digest.

torchrun --standalone --nproc-per-node 3 examples/sharded_weights.py
"""

import hashlib
import os

import torch
from torch import distributed, nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard

import parlcg.torch

if __name__ == "__main__":
    distributed.init_process_group("gloo")
    with torch.device("meta"):
        model = nn.Sequential(nn.Linear(30, 50), nn.ReLU(), nn.Linear(50, 2))
    fully_shard(model, mesh=init_device_mesh("cpu", (distributed.get_world_size(),)))
    model.to_empty(device="cpu")

    key, digest = parlcg.torch.Key(42).child("weights"), hashlib.sha256()
    with torch.no_grad():
        for name, weight in model.named_parameters():
            key.child(name).items(range(len(weight))).normal(0.0, 0.02, out=weight)
        for weight in model.parameters():
            digest.update(weight.full_tensor().numpy())  # type: ignore[attr-defined]
    if distributed.get_rank() == 0:
        print(digest.hexdigest()[:16], flush=True)
    distributed.barrier()
    # The mesh keeps gloo's threads, which now and then abort if they outlive Python.
    os._exit(0)
