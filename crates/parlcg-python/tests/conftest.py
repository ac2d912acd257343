"""What several files of tests need."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


def built(package, suffix):
    """Builds a package, and returns the path of its file that ends so."""
    build = ["cargo", "build", "--locked", f"--package={package}", "--message-format=json"]
    lines = subprocess.check_output(build, cwd=Path(__file__).parent).splitlines()
    (path,) = (
        it for x in lines for it in json.loads(x).get("filenames", ()) if it.endswith(suffix)
    )
    return path


@pytest.fixture(scope="session")
def program():
    return built("lcg-gen", "/lcg-gen")


@pytest.fixture(scope="session")
def stand_in():
    """The library that stands in for the NVIDIA driver."""
    if sys.platform != "linux":
        pytest.skip("the stand-in driver needs Linux")
    return built("parlcg-stand-in", "/libstand_in.so")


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
