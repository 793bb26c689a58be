import enum
from collections.abc import Callable
from typing import TypeAlias, overload

VERSION: str
EXCLUSIVE: int
DESCENDING: int
REVERSE: int
AFTER_EQUAL: int
FACTOR_PER_RECORD: int
FACTOR_PER_COLUMN: int

# A contiguous array's DLPack capsule, or an object that gives one.
_View: TypeAlias = object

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

class Boundary(enum.Enum):
    teleport = 0
    periodic = 1

class Steering(enum.Enum):
    add = 0
    match = 1

# It also has an attribute for each of a flock's settings.
class Model:
    @staticmethod
    def boids() -> Model: ...
    @staticmethod
    def birds() -> Model: ...
    @staticmethod
    def vicsek() -> Model: ...

class Flock:
    @overload
    def __init__(self, context: Context, model: Model, count: int, seeds: _View, /) -> None: ...
    @overload
    def __init__(self, context: Context, checkpoint: _View, /) -> None: ...
    def count(self) -> int: ...
    def members(self) -> int: ...
    def checkpoint_size(self) -> int: ...
    def get_model(self) -> Model: ...
    def get_steps(self) -> int: ...
    def set_model(self, model: Model, /) -> None: ...
    def set_noises(self, noises: _View, /) -> None: ...
    def get_members(self, seeds: _View, noises: _View, /) -> None: ...
    def save(self, checkpoint: _View, /) -> None: ...
    def step(self, steps: int, /) -> None: ...
    def get_state(self, state: _View, /) -> None: ...
    def set_state(self, state: _View, /) -> None: ...
    def neighbours(self, counts: _View, /) -> None: ...
    def measure(self, measures: _View, /) -> None: ...
