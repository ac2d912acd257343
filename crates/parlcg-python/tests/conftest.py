"""What several files of tests need."""

import json
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def program():
    """The path of `lcg-gen`, freshly built."""
    build = ["cargo", "build", "--locked", "--package=lcg-gen", "--message-format=json"]
    built = subprocess.run(build, cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True)
    (path,) = filter(None, (json.loads(it).get("executable") for it in built.stdout.splitlines()))
    return path


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cuda(torch):
    if not torch.cuda.is_available():
        pytest.skip("PyTorch sees no GPU")
    return torch.cuda


@pytest.fixture
def cupy():
    cupy = pytest.importorskip("cupy")
    if not cupy.is_available():
        pytest.skip("CuPy sees no GPU")
    return cupy
