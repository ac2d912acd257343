"""Calls that outlast a GPU, on the stand-in driver. Each runs this file in a new process."""

import json
import os
import subprocess
import sys
import warnings

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import parlcg

STREAM, KEY = parlcg.Stream("pcg64", seed=42), parlcg.Key(42)
CALLS = {
    "fill": lambda **keywords: STREAM.random(999, **keywords),
    "take": lambda **keywords: STREAM.take([907, 4]).random(3, **keywords),
    "items": lambda **keywords: KEY.items(range(99)).normal(**keywords),
    "arrays": lambda **keywords: KEY.items(range(99)).poisson(np.arange(99), **keywords),
    "numpy": lambda **keywords: parlcg.default_rng(42, **keywords).standard_normal(600_000),
}
TWO_GPUS_OF_WHICH_ONE_CRASHES = {
    "installation": "Sound",
    "gpus": 2,
    "memory": 2**30,
    "has_watchdog": False,
    "assembles": False,
    "cues": [{"Crash": {"gpu": 1, "kernel": 0}}],
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_outlasts_a_gpu_if_it_may(stand_in, tmp_path, name):
    (tmp_path / "libcuda.so.1").symlink_to(stand_in)
    (tmp_path / "log").touch()
    machine = {
        "LD_LIBRARY_PATH": str(tmp_path),
        "STAND_IN_LOG": str(tmp_path / "log"),
        "STAND_IN_SETUP": json.dumps(TWO_GPUS_OF_WHICH_ONE_CRASHES),
    }
    subprocess.run([sys.executable, __file__, name], env=os.environ | machine, check=True)
    assert "Misuse" not in (tmp_path / "log").read_text()


def test_failover_is_no_text():
    with pytest.raises(TypeError, match="failover must be True, False or None, not 'no'"):
        STREAM.random(failover="no")


def check(call):
    for keywords in {"devices": "all"}, {"devices": "cuda:1", "failover": np.True_}:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert_array_equal(call(**keywords), call(devices="cpu"))
        (warning,) = caught
        assert (warning.category, warning.filename) == (RuntimeWarning, __file__)
        assert str(warning.message).startswith("cuda:1: ")
    for keywords in {"devices": 2}, {"devices": "all", "failover": False}:
        with pytest.raises(RuntimeError, match=r"cuda:1: .* illegal memory access"):
            call(**keywords)


if __name__ == "__main__":
    check(CALLS[sys.argv[1]])
