"""Segments along an axis, as the primitives take them.

They are given by one of: `keys`, integers whose runs of equal neighbours are the segments; `heads`,
true where one begins; `offsets`, from 0 up to the axis's length; `rows`, their length.
"""

from typing import Any, NamedTuple

from . import _primitives as primitives
from ._arguments import integer, is_symbolic
from ._axes import around, size_of
from ._libraries import FLOATS, Shape
from ._native import AFTER_EQUAL
from ._places import Place


class Segments(NamedTuple):
    """Of a flattened array of records, which have `width` items each."""

    by: str
    marks: Any  # None for rows
    rows: int
    width: int


def as_mask(place: Place, array: Any) -> Any:
    """Contiguous bytes that are zero where the array is."""
    return place.dense(array, None if place.type_of(array) in ("int8", "uint8") else "bool")


def as_integers(place: Place, array: Any) -> Any:
    """Contiguous keys, ids or offsets. NumPy takes an empty list for floats, which are none."""
    is_untyped = place.type_of(array) in FLOATS and size_of(array) == 0
    return place.dense(place.canonical(array), "int64" if is_untyped else None)


def one_way(place: Place, ways: dict[str, Any]) -> Segments:
    """The one way that is given, for items."""
    given = [(name, marks) for name, marks in ways.items() if marks is not None]
    if len(given) != 1:
        raise TypeError(f"give the segments by exactly one of {', '.join(ways)}")
    name, marks = given[0]
    if name == "rows":
        length = integer("rows", marks)
        if not is_symbolic(length) and not 1 <= length < 2**63:
            raise ValueError(f"rows is {marks}, which is not the length of a row")
        return Segments(name, None, length, 1)
    marks = place.operand(name, marks)
    marks = as_mask(place, marks) if name == "heads" else as_integers(place, marks)
    if name == "offsets" and size_of(marks) == 0:
        raise ValueError("offsets is empty, but needs one more item than there are segments")
    return Segments(name, marks.reshape(-1), 0, 1)


def head_flags(place: Place, segments: Segments, count: int) -> Any:
    """A boolean for each of `count` records."""
    by, marks, rows, _ = segments
    if by == "rows":
        return place.library.arange(count) % (rows or 1) == 0
    if by == "offsets":
        marks = segment_numbers(place, segments, count)
    elif marks.shape[0] != count:
        raise ValueError(f"{by} has {marks.shape[0]} items, but must have {count}")
    elif place.type_of(marks) in FLOATS:
        raise ValueError(f"keys is {place.type_of(marks)}, but must have an integer type")
    later = marks[1:] != (0 if by == "heads" else marks[:-1])
    return place.xp.concatenate([place.full((1,), True, "bool"), later])[:count]


def segment_numbers(place: Place, segments: Segments, count: int) -> Any:
    """The segment of each of `count` records, by rows or offsets."""
    records = place.library.arange(count)
    if segments.by == "rows":
        return records // (segments.rows or 1)
    return primitives.search(place, place.dense(segments.marks, "int64"), records, AFTER_EQUAL) - 1


def with_offsets(place: Place, segments: Segments, count: int) -> Segments:
    """Keys and heads become offsets, which takes a wait. Offsets and rows stay as they are."""
    if segments.by not in ("keys", "heads"):
        return segments
    flags = place.xp.concatenate(
        [head_flags(place, segments, count), place.full((1,), True, "bool")]
    )
    room, found = primitives.nonzero(place, flags, count + 1, 0)
    return segments._replace(by="offsets", marks=room[: int(found[0])])


def count_of(segments: Segments, length: int) -> int:
    """How many rows or offsets' segments an axis of that length has."""
    return length // segments.rows if segments.by == "rows" else segments.marks.shape[0] - 1


def on_axis(place: Place, segments: Segments, shape: Shape, axis: int) -> Segments:
    """The same segments, for every index of the axes before this one."""
    outer, length, width = around(shape, axis)
    by, marks, rows, _ = segments
    if by == "rows" and length % rows != 0:
        raise ValueError(f"{length} items are not whole rows of {rows}")
    if by == "offsets" and axis > 0:
        marks = place.dense(marks, "int64")
        starts = marks[:-1] + place.library.arange(outer)[:, None] * length
        marks = place.xp.concatenate([starts.reshape(-1), marks[-1:] + (outer - 1) * length])
    elif by != "rows" and axis > 0:
        flags = place.xp.broadcast_to(head_flags(place, segments, length), (outer, length))
        by, marks = "heads", place.dense(flags).reshape(-1)
    return Segments(by, marks, rows, width)


def whole_axis(shape: Shape, axis: int) -> Segments:
    return Segments("rows", None, *around(shape, axis)[1:])
