"""A compiled Langevin step in PyTorch, whose noise is the same on any device and in any batch.

It prints a digest of the noise, which no option changes. `--device cuda` also uses CUDA graphs.
"""

import argparse
import hashlib

import torch

import parlcg.torch

SAMPLES, STEPS, TIME_STEP = 1000, 20, 0.01


@torch.compile(fullgraph=True, mode="reduce-overhead")
def advance(
    key: parlcg.torch.Key, x: torch.Tensor, ids: torch.Tensor, step: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the next positions in a double well, and their noise."""
    noise = key.child("thermostat", step).items(ids).normal(size=x.shape, dtype=x.dtype)
    return x + TIME_STEP * (x - x**3) + (2 * TIME_STEP) ** 0.5 * noise, noise


def noise_of(key: parlcg.torch.Key, ids: torch.Tensor) -> torch.Tensor:
    """Simulates a batch, and returns all its noise."""
    x, history = torch.zeros(len(ids), 3, device=ids.device), []
    for step in torch.arange(STEPS, device=ids.device):
        # The next replay of a CUDA graph overwrites its results.
        x, noise = (it.clone() for it in advance(key, x, ids, step.clone()))
        history.append(noise)
    return torch.stack(history, dim=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--batch", type=int, default=SAMPLES)
    options = parser.parse_args()

    key = parlcg.torch.Key(42, device=options.device)
    batches = torch.arange(SAMPLES, device=options.device).split(options.batch)
    noise = torch.cat([noise_of(key, ids) for ids in batches])
    print(hashlib.sha256(noise.cpu().numpy()).hexdigest()[:16])
