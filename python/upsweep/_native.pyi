import enum
from collections.abc import Callable
from typing import TypeAlias

VERSION: str
EXCLUSIVE: int
DESCENDING: int
REVERSE: int
AFTER_EQUAL: int
FACTOR_PER_RECORD: int
FACTOR_PER_COLUMN: int

# A contiguous array's DLPack capsule, or an object that gives one.
_View: TypeAlias = object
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

# It also has the C API's calls, which Place.run makes by name.
class Context:
    def __init__(
        self, backend: Backend, device: int, allocator: Callable[[int], _View] | None, lends: bool, /
    ) -> None: ...
    def describe(self) -> str: ...
    def set_stream(self, stream: int, owner: object, /) -> None: ...
    def wait(self) -> None: ...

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
