"""Where a call runs: the array's library and device, and the calling thread's context there."""

import threading
from collections.abc import Hashable
from typing import Any

import numpy as np

from ._libraries import Library, NumPy, Shape, library_of
from ._native import Backend, Context


class Place:
    def __init__(self, library: Library, context: Context | None = None) -> None:
        self.library = library
        self.export = library.export
        self.empty = library.empty
        self.dense = library.dense
        self.stream = 0
        self.context = context or Context(
            Backend.cpu if library.gpu is None else Backend.cuda,
            library.gpu or 0,
            lambda size: library.export(library.empty((size,), "uint8")),
        )

    def follow_stream(self) -> None:
        """Queues the context's next calls on the caller's current stream."""
        if self.library.gpu is not None:
            stream, owner = self.library.stream()
            if stream != self.stream:
                self.context.set_stream(stream, owner)
                self.stream = stream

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

    def target(self, out: Any, shape: Shape, name: str) -> Any:
        """Where the library is to write: a checked `out` if that suits it, or a new array."""
        if out is not None and self.library.is_dense(out) and self.type_of(out) == name:
            return out
        return self.empty(shape, name)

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
    """The place of a call's main input, ready for use; that input as an array; and its type."""
    library = library_of(array)
    if library is None or library is NumPy:
        library, array = NumPy, np.asarray(array)
    key = library, library.device_of(array)
    place = places.known.get(key)
    if place is None:
        place = places.known[key] = Place(library(key[1]))
    place.follow_stream()
    return place, array, place.library.name_of(array.dtype)


def release_scratch() -> None:
    """Waits for this thread's calls, and hands their scratch memory back to its allocator.

    CUDA graphs that have captured those calls must not be replayed afterwards.
    """
    places.known.clear()
