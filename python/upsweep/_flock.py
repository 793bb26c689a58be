"""A flock of boids, whose state comes and goes as the caller's kind of array."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from . import _native
from ._arguments import integer
from ._flock_model import NAMES, Settings, apply, for_caller, is_several
from ._libraries import NumPy, Shape, library_of
from ._places import Place, Queue

if TYPE_CHECKING:
    from typing_extensions import Unpack

Backend = Literal["auto", "cpu", "cuda"]

MODELS = {
    "boids": _native.Model.boids,
    "birds": _native.Model.birds,
    "vicsek": _native.Model.vicsek,
}


class Measures(NamedTuple):
    mean_speed: Any
    polarisation: Any
    angular_momentum: Any
    mean_neighbours: Any


def whole_number(name: str, value: int) -> int:
    value = integer(name, value)
    if not 0 <= value < 2**64:
        raise ValueError(f"{name} is {value}, but must be from 0 to 2**64 - 1")
    return value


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
        return Place(library), Queue(
            library, False, _native.Context(_native.Backend[backend], -1, None, False)
        )
    if library.gpu is not None and backend == "cpu":
        raise ValueError(f"backend is cpu, but like is {library}")
    return Place(library), Queue(library, False)


class Flock:
    """`count` boids, placed uniformly in a cube or a square of side `box` centred on the origin.

    The settings change those of the named model. Each is also an attribute, which may be set
    between steps. With several seeds there is a flock for each, and arrays get one more axis.

    Results are arrays of the kind and device of `like`, by default NumPy's. With GPU arrays the
    flock runs there; with host arrays it runs on `backend`.
    """

    __slots__ = ("__weakref__", "_backend", "_batch", "_flock", "_lock", "_place", "_queue")

    def __init__(
        self,
        count: int,
        *,
        like: Any = None,
        backend: Backend = "auto",
        seed: int | Sequence[int] = 0,
        model: Literal["boids", "birds", "vicsek"] = "boids",
        **settings: "Unpack[Settings]",
    ) -> None:
        if model not in MODELS:
            raise ValueError(f"model is {model!r}, but must be one of {', '.join(MODELS)}")
        given: Any = seed if is_several(seed) else [seed]
        seeds = np.array([whole_number("seed", each) for each in given], np.uint64)
        chosen = MODELS[model]()
        noises = apply(chosen, settings, len(seeds))
        self._open(like, backend, chosen, whole_number("count", count), seeds)
        self._batch: Shape = (len(seeds),) if is_several(seed) else ()
        self._flock.set_noises(noises)

    def _open(self, like: Any, backend: Backend, *source: Any) -> None:
        self._lock, self._backend = threading.RLock(), backend
        self._place, self._queue = own_queue(like, backend)
        self._flock = _native.Flock(self._queue.follow_stream(), *source)

    @contextmanager
    def _turn(self) -> Iterator[_native.Flock]:
        with self._lock:
            self._queue.follow_stream()
            yield self._flock
            library = self._place.library
            if library.gpu is not None and not library.is_ordered:
                self._queue.context.wait()

    def _fill(self, name: str, array: Any) -> Any:
        with self._turn() as flock:
            getattr(flock, name)(self._place.export(array))
            if self._place.library.gpu is None:  # a write to pinned host memory is only queued
                self._queue.context.wait()
        return array

    def __len__(self) -> int:
        """The count of boids in one flock."""
        return self._flock.count() // self._flock.members()

    def __repr__(self) -> str:
        several = f"{self._batch[0]} x " if self._batch else ""
        return f"<Flock of {several}{len(self)} boids on {self._queue.context.describe()}>"

    def __getattr__(self, name: str) -> Any:
        if name not in (*NAMES, "seed"):
            raise AttributeError(f"a flock has no attribute {name!r}", name=name, obj=self)
        with self._turn() as flock:
            if name not in ("seed", "noise"):
                return for_caller(getattr(flock.get_model(), name))
            seeds, noises = (
                np.empty(flock.members(), "uint64"),
                np.empty(flock.members(), "float32"),
            )
            flock.get_members(seeds, noises)
        each = for_caller((seeds if name == "seed" else noises).tolist())
        return each if self._batch else each[0]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in NAMES:
            self.configure(**{name: value})
        else:
            super().__setattr__(name, value)

    def configure(self, **settings: "Unpack[Settings]") -> None:
        """Changes several settings at once. If it refuses any, it changes none."""
        with self._turn() as flock:
            before, model = flock.get_model(), flock.get_model()
            noises = apply(model, settings, flock.members())
            flock.set_model(model)
            try:
                if "noise" in settings:
                    flock.set_noises(noises)
            except ValueError:
                flock.set_model(before)
                raise

    @property
    def steps(self) -> int:
        """How many it has taken. This waits for them."""
        with self._turn() as flock:
            return flock.get_steps()

    def step(self, steps: int = 1) -> None:
        """Advances the flock. On a GPU the steps are queued, and this does not wait for them."""
        with self._turn() as flock:
            for _ in range(whole_number("steps", steps)):  # one at a time, so that Ctrl-C is seen
                flock.step(1)

    def state(self, out: Any = None) -> Any:
        """A float32 row for each boid, in their original order: x, y, z, and then the velocity."""
        place, shape = self._place, (*self._batch, len(self), 6)
        if out is not None:
            place.check_out(out, shape)
        result = out if place.can_write(out, "float32") else place.empty(shape, "float32")
        return place.deliver(self._fill("get_state", result), out)

    def set_state(self, state: Any) -> None:
        """Replaces the state, and waits. A boid outside the box is refused, with no change."""
        place, shape = self._place, (*self._batch, len(self), 6)
        state = place.dense(place.operand("state", state), "float32")
        if state.shape != shape:
            raise ValueError(f"state has the shape {tuple(state.shape)}, but must have {shape}")
        with self._turn() as flock:
            flock.set_state(place.export(state))
            self._queue.context.wait()

    def neighbours(self) -> Any:
        """An int64 for each boid: how many others are nearer than the largest of the radii."""
        counts = self._place.empty((*self._batch, len(self)), "uint32")
        return self._place.dense(self._fill("neighbours", counts), "int64")

    def measure(self) -> Measures:
        """Each is a float64 array with an item for each flock. On a GPU this does not wait."""
        columns = len(Measures._fields)
        table = self._fill("measure", self._place.empty((*self._batch, columns), "float64"))
        return Measures(*(table[..., column] for column in range(columns)))

    def checkpoint(self) -> bytes:
        """The model, seeds, steps and state, as `upsweep-flock run --resume` reads them."""
        with self._turn() as flock:
            saved = np.empty(flock.checkpoint_size(), np.uint8)
            flock.save(saved)
        return saved.tobytes()

    @classmethod
    def from_checkpoint(
        cls, saved: bytes, *, like: Any = None, backend: Backend = "auto"
    ) -> "Flock":
        flock = cls.__new__(cls)
        flock._open(like, backend, np.frombuffer(saved, np.uint8))
        members = flock._flock.members()
        flock._batch = (members,) if members > 1 else ()
        return flock

    def __getstate__(self) -> tuple[Any, ...]:
        like, own = self._place.empty((0,), "float32"), getattr(self, "__dict__", {})
        return self.checkpoint(), like, self._backend, self._batch, own

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        saved, like, backend, self._batch, own = state
        self._open(like, backend, np.frombuffer(saved, np.uint8))
        getattr(self, "__dict__", {}).update(own)
