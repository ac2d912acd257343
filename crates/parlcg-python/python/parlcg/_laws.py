"""What pickles of Dask arrays from the first release name."""

from ._request import Request

_NAMES = {
    "native": None,
    "standard": "uniform",
    "floats": "uniform",
    "integers": "uniform",
    "normal": "normal",
    "exponential": "exponential-scale",
}


class Law:
    """Loads as the `Request` for the same values."""

    def __new__(  # type: ignore[misc]
        cls, method: str, kind: str, numbers: tuple[float, ...], dtypes: tuple[str, ...]
    ) -> Request:
        return Request(method, _NAMES[kind], numbers, dtypes)
