"""Times `parlcg.torch` on a GPU beside `normal_`. Each figure is parlcg's speed over PyTorch's."""

import functools
from collections.abc import Callable

import torch
from benchmark_step import Cases, table

import parlcg.torch


def replayed(call: Callable[[], object]) -> Callable[[], object]:
    """Returns the replay of a CUDA graph that holds the call."""
    call()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        call()
    return graph.replay


def cases(width: int, rows: int) -> Cases:
    """Returns a step's normals."""
    found: Cases = {}
    step = torch.tensor(25, device="cuda")

    def draw(key: parlcg.torch.Key, step: int | torch.Tensor, out: torch.Tensor) -> None:
        key.child("noise", step).items(range(rows)).normal(out=out)

    for dtype in (torch.float32, torch.bfloat16):
        out = torch.empty(rows, width, dtype=dtype, device="cuda")
        ours, name = (
            functools.partial(draw, parlcg.torch.Key(42, "cuda"), step, out),
            str(dtype)[6:],
        )
        found[f"Eager, `{name}`"] = [ours, out.normal_]
        on_host = functools.partial(draw, parlcg.torch.Key(42), 25, out)
        found[f"Eager with the key on the CPU, `{name}`"] = [on_host, out.normal_]
        found[f"In a graph, `{name}`"] = [replayed(ours), replayed(out.normal_)]
    return found


if __name__ == "__main__":
    table(
        functools.partial(cases, 3), [10**4, 10**5, 10**6, 10**7, 5 * 10**7], torch.cuda.synchronize
    )
    table(functools.partial(cases, 4096), [4096, 50_000], torch.cuda.synchronize)
