"""The tests of arrays on a GPU, on the stand-in driver. It says nothing of the real libraries."""

from pathlib import Path

HERE = Path(__file__).parent
NEEDS_THE_REAL_THING = ["torch", "cupys", "own_device", "stand_in", "flux"]


def test_the_tests_of_cupy_and_jax_pass(on_stand_in):
    files = [HERE / f"test_{it}.py" for it in ("gpu", "dlpack", "sum", "numpy", "math", "tally")]
    wanted = f"(cupy or jax or gpus) and not ({' or '.join(NEEDS_THE_REAL_THING)})"
    options = ["-k", wanted, "-o", f"pythonpath={HERE / 'stand_in'}", "--no-skips"]
    on_stand_in("-m", "pytest", *files, *options)
