"""A flock of boids, whose state comes and goes as the caller's kind of array."""

import threading
from typing import Any, Literal

from . import _native
from ._arguments import integer, real
from ._libraries import NumPy, library_of
from ._places import Place, Queue


def whole_number(name: str, value: int) -> int:
    value = integer(name, value)
    if not 0 <= value < 2**64:
        raise ValueError(f"{name} is {value}, but must be from 0 to 2**64 - 1")
    return value


def rule(name: str, value: Any) -> tuple[float, float]:
    try:
        radius, weight = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} is {value!r}, but must be a pair: a radius and a weight") from None
    return real(f"the radius of {name}", radius), real(f"the weight of {name}", weight)


def own_queue(like: Any, backend: str) -> tuple[Place, Queue]:
    """A context that no other call shares, so that any thread may use the flock."""
    if backend not in _native.Backend.__members__:
        raise ValueError(f"backend is {backend!r}, but must be auto, cpu or cuda")
    kind = NumPy if like is None else library_of(like)
    if kind is None:
        raise TypeError("like must be a NumPy, PyTorch or CuPy array")
    library = kind(kind.device_of(like))
    if library.gpu is None and backend != "cpu":
        # A host array's allocator has no GPU memory to give.
        return Place(library), Queue(library, False, _native.Context(_native.Backend[backend], -1, None, False))
    if library.gpu is not None and backend == "cpu":
        raise ValueError(f"backend is cpu, but like is {library}")
    return Place(library), Queue(library, False)


class Flock:
    """`count` boids at rest, placed uniformly in a cube of side `box` centred on the origin.

    Each rule is a radius and a weight. Results are arrays of the kind and device of `like`, by
    default NumPy's. With GPU arrays the flock runs there; with host arrays it runs on `backend`.
    """

    def __init__(
        self,
        count: int,
        *,
        like: Any = None,
        backend: Literal["auto", "cpu", "cuda"] = "auto",
        seed: int = 0,
        cohesion: tuple[float, float] = (5, 0.01),
        separation: tuple[float, float] = (3, 0.1),
        alignment: tuple[float, float] = (5, 0.1),
        max_speed: float = 1,
        time_step: float = 0.2,
        box: float = 200,
        boundary: Literal["teleport", "periodic"] = "teleport",
    ) -> None:
        if boundary not in ("teleport", "periodic"):
            raise ValueError(f"boundary is {boundary!r}, but must be teleport or periodic")
        self._count, seed = whole_number("count", count), whole_number("seed", seed)
        self._lock = threading.Lock()
        self._place, self._queue = own_queue(like, backend)
        self._queue.follow_stream()
        model = (
            rule("cohesion", cohesion),
            rule("separation", separation),
            rule("alignment", alignment),
            real("max_speed", max_speed),
            real("time_step", time_step),
            real("box", box),
            boundary == "periodic",
        )
        self._flock = _native.Flock(self._queue.context, self._count, seed, *model)

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<Flock of {self._count} boids on {self._queue.context.describe()}>"

    def step(self, steps: int = 1) -> None:
        """Advances the flock. On a GPU the steps are queued, and this does not wait for them."""
        with self._lock:
            self._queue.follow_stream()
            for _ in range(whole_number("steps", steps)):  # one at a time, so that Ctrl-C is seen
                self._flock.step(1)

    def state(self, out: Any = None) -> Any:
        """A float32 row for each boid, in their original order: x, y, z, and then the velocity."""
        place, shape = self._place, (self._count, 6)
        if out is not None:
            place.check_out(out, shape)
        result = out if place.can_write(out, "float32") else place.empty(shape, "float32")
        with self._lock:
            self._queue.follow_stream()
            self._flock.get_state(place.export(result))
            self._wait_for_host_arrays()
        return place.deliver(result, out)

    def set_state(self, state: Any) -> None:
        """Replaces the state, and waits. A boid outside the box is refused, with no change."""
        place, shape = self._place, (self._count, 6)
        state = place.dense(place.operand("state", state), "float32")
        if state.shape != shape:
            raise ValueError(f"state has the shape {tuple(state.shape)}, but must have {shape}")
        with self._lock:
            self._queue.follow_stream()
            self._flock.set_state(place.export(state))
            self._queue.context.wait()

    def neighbours(self) -> Any:
        """An int64 for each boid: how many others are nearer than the largest of the radii."""
        place = self._place
        counts = place.empty((self._count,), "uint32")
        with self._lock:
            self._queue.follow_stream()
            self._flock.neighbours(place.export(counts))
            self._wait_for_host_arrays()
        return place.dense(counts, "int64")

    def _wait_for_host_arrays(self) -> None:
        """The library only queues a write to host memory that is pinned."""
        if self._place.library.gpu is None:
            self._queue.context.wait()
