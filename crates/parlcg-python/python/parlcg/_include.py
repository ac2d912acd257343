"""The C++ headers that come with the package."""

from pathlib import Path


def get_include() -> str:
    """The folder in which a compiler finds `<parlcg/parlcg.hpp>`.

    For a CuPy `RawKernel`, pass `options=("-std=c++17", f"-I{parlcg.get_include()}")`, and give it
    a key as `key.kernel_argument()`.
    """
    return str(Path(__file__).with_name("include"))
