import enum
from collections.abc import Callable
from typing import TypeAlias

VERSION: str
EXCLUSIVE: int
DESCENDING: int

# A contiguous array's DLPack capsule, or an object that gives one.
_View: TypeAlias = object
_Segments: TypeAlias = tuple[By, _View | int]
_Rule: TypeAlias = tuple[float, float]

class Backend(enum.Enum):
    auto = 0
    cpu = 1
    cuda = 2

class Op(enum.Enum):
    sum = 0
    product = 1
    min = 2
    max = 3

class By(enum.Enum):
    keys = 0
    heads = 1
    offsets = 2
    rows = 3

class Context:
    def __init__(
        self, backend: Backend, device: int, allocator: Callable[[int], _View] | None, /
    ) -> None: ...
    def describe(self) -> str: ...
    def set_stream(self, stream: int, owner: object, /) -> None: ...
    def wait(self) -> None: ...
    def scan(self, items: _View, out: _View, op: Op, flags: int, /) -> None: ...
    def segmented_scan(
        self, segments: _Segments, items: _View, out: _View, op: Op, flags: int, /
    ) -> None: ...
    def segmented_scan_from(
        self, segments: _Segments, initial: float, items: _View, out: _View, op: Op, flags: int, /
    ) -> None: ...
    def segmented_reduce(
        self, segments: _Segments, items: _View, out: _View, op: Op, /
    ) -> None: ...
    def reduce_by_key(
        self, keys: _View, items: _View, keys_out: _View, out: _View, op: Op, /
    ) -> int: ...
    def reduce_by_heads(self, heads: _View, items: _View, out: _View, op: Op, /) -> int: ...
    def run_lengths(self, keys: _View, keys_out: _View, lengths: _View, /) -> int: ...
    def select_masked(self, mask: _View, items: _View, out: _View, /) -> int: ...
    def select_unique(self, items: _View, out: _View, /) -> int: ...
    def unique_indices(self, items: _View, indices: _View, /) -> int: ...
    def nonzero_indices(self, items: _View, indices: _View, /) -> int: ...
    def gather_records(self, size: int, items: _View, indices: _View, out: _View, /) -> None: ...
    def segmented_sort(
        self, segments: _Segments, keys: _View, out: _View, flags: int, /
    ) -> None: ...
    def segmented_argsort(
        self, segments: _Segments, keys: _View, indices: _View, flags: int, /
    ) -> None: ...
    def segmented_sort_with_indices(
        self, segments: _Segments, keys: _View, out: _View, indices: _View, flags: int, /
    ) -> None: ...
    def segmented_top(
        self, segments: _Segments, k: int, keys: _View, top: _View, indices: _View, flags: int, /
    ) -> None: ...

class Flock:
    def __init__(
        self,
        context: Context,
        count: int,
        seed: int,
        cohesion: _Rule,
        separation: _Rule,
        alignment: _Rule,
        max_speed: float,
        time_step: float,
        box: float,
        periodic: bool,
        /,
    ) -> None: ...
    def step(self, steps: int, /) -> None: ...
    def get_state(self, state: _View, /) -> None: ...
    def set_state(self, state: _View, /) -> None: ...
    def neighbours(self, counts: _View, /) -> None: ...
