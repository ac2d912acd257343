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
