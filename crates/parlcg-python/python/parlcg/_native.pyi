from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, final

from numpy.typing import NDArray

__all__ = [
    "NAMES",
    "VERSION",
    "Devices",
    "Exchange",
    "Generator",
    "GpuArray",
    "GpuBuffer",
    "Key",
    "Method",
    "NumpyRng",
    "Source",
    "Sum",
    "least_ratios",
    "read_dlpack",
    "set_auditing",
]

VERSION: str
NAMES: list[str]

_T = TypeVar("_T")

@final
class Generator:
    def __new__(
        cls,
        choice: str | tuple[int, int, int, tuple[int, ...] | None],
        seed: int | None,
        pcg_stream: int | None,
        state: tuple[int, ...] | None,
    ) -> Generator: ...
    def substream(self, index: int, length: int | None) -> tuple[Generator, int]: ...
    def distance(self, target: Generator) -> int | None: ...
    def seed_warning(self, seed: int) -> str | None: ...
    def state(self) -> list[int]: ...

@final
class Key:
    def __new__(cls, seed: int) -> Key: ...
    @property
    def lineage(self) -> Any: ...
    def child(self, path: tuple[Any, ...]) -> Key | None: ...
    def items(self, ids: Any, steps_taken: Any) -> Source: ...
    def listed_items(
        self,
        shape: Sequence[int],
        ids: Any,
        steps_taken: int,
        own_steps: Any,
        most: int,
        is_audited: bool = True,
    ) -> Source: ...
    def to_bytes(self) -> bytes: ...
    def item_state(self, id: int) -> list[int]: ...
    @staticmethod
    def item_spawn_key(path: tuple[str | int, ...], id: int) -> list[int]: ...

@final
class Method:
    def __new__(
        cls,
        name: str,
        distribution: str | None,
        dtypes: Sequence[str],
        parameters: Sequence[str],
        endpoint: bool = False,
    ) -> Method: ...
    @property
    def name(self) -> str: ...
    def __getnewargs__(self) -> tuple[Any, ...]: ...

@final
class Source:
    def __new__(
        cls, generator: Generator, substream: tuple[Generator, int, int] | None = None
    ) -> Source: ...
    @property
    def ids(self) -> Any: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def steps_taken(self) -> int: ...
    @property
    def has_foreign_ids(self) -> bool: ...
    def hand_over(self, successor: _T) -> tuple[_T, int]: ...
    def take(self, ids: Any) -> Source: ...
    def draw(
        self,
        method: Method,
        arguments: tuple[Any, ...],
        size: Any,
        keywords: Mapping[str, Any],
        dtype: Any = None,
        out: Any = None,
        like: GpuArray | None = None,
        then: Callable[[Any], Any] | None = None,
    ) -> Any: ...
    def describe(
        self,
        method: Method,
        arguments: tuple[Any, ...],
        size: Any,
        keywords: Mapping[str, Any],
        then: Callable[[tuple[int, ...], str, int, int], Any],
    ) -> Any: ...
    def fill_lines(
        self,
        method: Method,
        arguments: tuple[Any, ...],
        keywords: Mapping[str, Any],
        whole: tuple[int, ...],
        starts: NDArray[Any],
        stride: int,
    ) -> None: ...

@final
class Exchange:
    @staticmethod
    def of(api: object) -> Exchange | None: ...
    def read(self, library: Any, array: Any) -> GpuArray | None: ...

@final
class GpuArray:
    def __new__(
        cls,
        library: Any,
        owner: Any,
        place: tuple[int, int | None, int],
        dtype: str,
        shape: tuple[int, ...],
        strides: Sequence[int] | None,
    ) -> GpuArray: ...
    @property
    def library(self) -> Any: ...
    @property
    def owner(self) -> Any: ...
    @property
    def dtype(self) -> str: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def is_contiguous(self) -> bool: ...
    def wait(self) -> None: ...
    def refuse_capture(self, what: str) -> None: ...

@final
class GpuBuffer:
    def __new__(cls, shape: Sequence[int], dtype: str, gpu: int) -> GpuBuffer: ...
    @property
    def address(self) -> int: ...
    def __dlpack__(self, **_wishes: Any) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...

def set_auditing(is_on: bool) -> None: ...
def least_ratios(
    exponentials: NDArray[Any], weights: NDArray[Any] | GpuArray, k: int
) -> NDArray[Any]: ...
def read_dlpack(capsule: Any) -> tuple[int, str, list[int], list[int] | None, bool]: ...

@final
class Devices:
    def __new__(cls, text: str, threads: int | None, failover: bool | None) -> Devices: ...
    def note(self) -> str | None: ...

@final
class NumpyRng:
    def __new__(cls, generator: Generator, has_uint32: bool, uinteger: int) -> NumpyRng: ...
    def state(self) -> tuple[int, int, int]: ...
    def fill(self, method: Any, devices: Devices, out: NDArray[Any] | GpuArray) -> None: ...

@final
class Sum:
    def __new__(cls, digits: list[int], terms: int, non_finite_terms: int) -> Sum: ...
    @staticmethod
    def of_array(array: NDArray[Any] | GpuArray) -> Sum: ...
    def parts(self) -> tuple[list[int], int, int]: ...
    def merged(self, other: Sum) -> Sum: ...
    def value(self) -> float: ...
