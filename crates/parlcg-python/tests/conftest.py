"""What several files of tests need."""

import functools
import json
import subprocess
import sys
from pathlib import Path

import pytest


@functools.cache
def built(suffix):
    """Returns the file that ends so, of those that Cargo builds for its own tests."""
    build = ["cargo", "test", "--locked", "--workspace", "--no-run", "--message-format=json"]
    lines = subprocess.check_output(build, cwd=Path(__file__).parent).splitlines()
    (path,) = {
        it for x in lines for it in json.loads(x).get("filenames", ()) if it.endswith(suffix)
    }
    return path


@pytest.fixture(scope="session")
def program():
    return built("/lcg-gen")


@pytest.fixture(scope="session")
def stand_in():
    """The library that stands in for the NVIDIA driver."""
    if sys.platform != "linux":
        pytest.skip("the stand-in driver needs Linux")
    return built("/libstand_in.so")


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
