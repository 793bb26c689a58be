"""Where a call runs: the array's library and device, and the calling thread's contexts there."""

import threading
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np

from ._libraries import Library, NumPy, Shape, library_of
from ._native import Backend, Context


class Queue:
    """A context that follows the caller's current stream."""

    def __init__(self, library: Library, lends: bool, context: Context | None = None) -> None:
        self.library = library
        self.stream = 0
        self.context = context or Context(
            Backend.cpu if library.gpu is None else Backend.cuda,
            library.gpu or 0,
            lambda size: library.export(library.empty((size,), "uint8")),
            lends,
        )

    def follow_stream(self) -> Context:
        if self.library.gpu is not None:
            stream, owner = self.library.stream()
            if stream != self.stream:
                self.context.set_stream(stream, owner)
                self.stream = stream
        return self.context


# A captured graph reports bad data to its context, which must therefore outlive the thread that
# made it. One that keeps no scratch waits here for another thread.
idle_queues: defaultdict[Hashable, list[Queue]] = defaultdict(list)


class Place:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.xp = library.xp
        self.export = library.export
        self.empty = library.empty
        self.full = library.full
        self.dense = library.dense
        self.is_plain = library.is_plain
        # On a GPU, checked calls have their own, so that they never hear of others' bad data.
        self.queues: dict[bool, Queue] = {}
        self.idle = idle_queues[library.device]

    def __del__(self) -> None:
        if self.library.lends:
            self.idle.extend(queue for checked, queue in self.queues.items() if not checked)

    def open_queue(self, checked: bool) -> Queue:
        try:
            queue = self.idle.pop() if self.library.lends and not checked else None
        except IndexError:
            queue = None
        self.queues[checked] = queue or Queue(self.library, self.library.lends)
        return self.queues[checked]

    def run(self, name: str, *arguments: Any, check: bool | None = None) -> None:
        """Makes a call of the extension. One that may meet bad data says whether to `check` it."""
        library = self.library
        is_queued = library.gpu is not None and library.is_ordered
        checked = bool(check) and is_queued and not library.is_capturing()
        context = (self.queues.get(checked) or self.open_queue(checked)).follow_stream()
        getattr(context, name)(*arguments)
        if checked or not is_queued:
            try:
                context.wait()
            except ValueError:
                if check:
                    raise

    def type_of(self, array: Any) -> str:
        return self.library.name_of(array.dtype)

    def canonical(self, array: Any) -> Any:
        """Booleans as the bytes 0 and 1, which the library needs. Any byte but 0 is true."""
        if self.type_of(array) != "bool":
            return array
        return self.dense(array.view(self.library.dtypes["uint8"]) != 0)

    def holds(self, array: Any) -> bool:
        library = self.library
        return library_of(array) is type(library) and library.device_of(array) == library.device

    def operand(self, name: str, array: Any) -> Any:
        """A further input. Lists and NumPy arrays are brought here; others must be here."""
        if library_of(array) in (None, NumPy):
            array = np.asarray(array)
            self.type_of(array)
            return self.library.from_host(array)
        if not self.holds(array):
            raise TypeError(f"{name} must be {self.library}, or a list")
        self.type_of(array)
        return array

    def check_out(self, out: Any, shape: Shape) -> None:
        if not self.holds(out):
            raise TypeError(f"out must be {self.library}")
        if out.shape != shape:
            raise ValueError(f"out has the shape {tuple(out.shape)}, but must have {tuple(shape)}")
        self.type_of(out)
        self.library.will_write(out)

    def can_write(self, out: Any, name: str) -> bool:
        """Whether the library can write items of the named type straight to a checked `out`."""
        if out is None:
            return False
        return self.library.is_dense(out) and self.type_of(out) == name and self.is_plain(out)

    def deliver(self, result: Any, out: Any) -> Any:
        if out is None:
            return result
        if out is not result:
            out[...] = result
        return out

    def first(self, array: Any, count: int) -> Any:
        """The start of an output that had room for every item. A short one lets the rest go."""
        return array[:count] if 4 * count >= len(array) else self.library.copy(array[:count])


class Places(threading.local):
    """A context serves one thread at a time, so each thread has its own."""

    def __init__(self) -> None:
        self.known: dict[tuple[type[Library], Hashable], Place] = {}


places = Places()


def locate(array: Any) -> tuple[Place, Any, str]:
    """The place of a call's main input; that input as an array; and its type."""
    library = library_of(array)
    if library is None or library is NumPy:
        library, array = NumPy, np.asarray(array)
    key = library, library.device_of(array)
    place = places.known.get(key)
    if place is None:
        place = places.known[key] = Place(library(key[1]))
    return place, array, place.library.name_of(array.dtype)


def release_scratch() -> None:
    """Waits for this thread's calls, and hands their scratch memory back to its allocator.

    CuPy's graphs that have captured those calls must not be replayed afterwards.
    """
    places.known.clear()
