"""What several files of tests need."""

import functools
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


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


@pytest.fixture
def on_stand_in(tmp_path):
    """Runs Python with these arguments, where the NVIDIA driver is a stand-in with two GPUs."""
    if sys.platform != "linux":
        pytest.skip("the stand-in driver needs Linux")
    (tmp_path / "libcuda.so.1").symlink_to(built("/libstand_in.so"))
    (log := tmp_path / "log").touch()

    def run(*arguments, cues=()):
        setup = {"installation": "Sound", "gpus": 2, "memory": 2**32, "cues": cues}
        machine = {
            "LD_LIBRARY_PATH": str(tmp_path),
            "STAND_IN_LOG": str(log),
            "STAND_IN_SETUP": json.dumps(setup | {"has_watchdog": False, "assembles": False}),
        }
        subprocess.run([sys.executable, *arguments], env=os.environ | machine, check=True)
        assert "Misuse" not in log.read_text()

    return run


@pytest.fixture
def watch():
    """Starts a thread that calls `then` once the first value of `out` is written."""

    def start(out, then):
        def wait():
            while out[0] == 0:
                pass
            then()

        watcher = threading.Thread(target=wait, daemon=True)
        watcher.start()
        return watcher

    return start


@pytest.fixture
def interrupt_once_begun(watch):
    """Sends Ctrl-C once the first value of `out` is written. A background job would ignore it."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda out: watch(out, lambda: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, inherited)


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


@pytest.fixture(params=["torch-cpu", "torch-cuda", "cupy"])
def convert(request):
    """Copies a NumPy array to one library and device."""
    library, _, device = request.param.partition("-")
    module = request.getfixturevalue(library)
    if device == "cuda":
        request.getfixturevalue("cuda")
    return (lambda array: module.tensor(array, device=device)) if device else module.asarray


@pytest.fixture(params=["torch", "cupy"])
def to_gpu(request):
    """Copies a NumPy array to one library's GPU."""
    module = request.getfixturevalue(request.param)
    if request.param == "cupy":
        return module.asarray
    request.getfixturevalue("cuda")
    return lambda array: module.tensor(array, device="cuda")
