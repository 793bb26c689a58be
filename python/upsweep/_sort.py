"""Sorts and top-k along an axis. NaN is greatest, and indices are int64 and stable."""

from typing import Any

from ._arguments import integer
from ._axes import along, restore, swap
from ._libraries import Array
from ._native import DESCENDING, By
from ._places import locate


class Rows:
    """The keys of one call, as contiguous rows."""

    def __init__(self, a: Any, axis: int | None) -> None:
        self.place, a, self.type = locate(a)
        self.given, self.axis = along(self.place, a, axis)
        keys = self.place.dense(self.place.canonical(swap(self.given, self.axis)))
        self.shape = tuple(keys.shape)
        self.segments = By.rows, self.shape[-1]
        self.keys = self.place.export(keys)

    def restore(self, result: Any, out: Any = None) -> Any:
        return restore(self.place, result, self.axis, out)


def check_kind(kind: str | None) -> None:
    """NumPy goes by the first letter: of quicksort, mergesort, heapsort or stable."""
    if kind is not None and not (isinstance(kind, str) and kind.lower().startswith(tuple("qmhs"))):
        raise ValueError(f"kind is {kind!r}, which is not one of NumPy's sorts")


def sort(
    a: Array,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    out: Array | None = None,
) -> Array:
    """A sorted copy, as numpy.sort. `kind` and `stable` change nothing. `out` may be `a`."""
    check_kind(kind)
    rows = Rows(a, axis)
    place = rows.place
    if out is not None:
        place.check_out(out, rows.given.shape)
    result = place.target(out if rows.axis == -1 else None, rows.shape, rows.type)
    flags = DESCENDING if descending else 0
    place.context.segmented_sort(rows.segments, rows.keys, place.export(result), flags)
    ordered: Array = rows.restore(result, out)
    return ordered


def argsort(
    a: Array,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Array:
    """The indices that sort `a`, as numpy.argsort. It is always stable, in both directions."""
    check_kind(kind)
    rows = Rows(a, axis)
    place = rows.place
    result = place.empty(rows.shape, "int64")
    flags = DESCENDING if descending else 0
    place.context.segmented_argsort(rows.segments, rows.keys, place.export(result), flags)
    indices: Array = rows.restore(result)
    return indices


def sort_with_indices(
    a: Array, axis: int | None = -1, *, descending: bool = False
) -> tuple[Array, Array]:
    """The sorted values and their indices, from one sort, as torch.sort with stable=True."""
    rows = Rows(a, axis)
    place = rows.place
    values, indices = place.empty(rows.shape, rows.type), place.empty(rows.shape, "int64")
    outputs = place.export(values), place.export(indices)
    flags = DESCENDING if descending else 0
    place.context.segmented_sort_with_indices(rows.segments, rows.keys, *outputs, flags)
    return rows.restore(values), rows.restore(indices)


def topk(a: Array, k: int, axis: int | None = -1, *, largest: bool = True) -> tuple[Array, Array]:
    """The k largest or smallest values, in order, and their indices. The earlier wins a tie."""
    k = integer("k", k)
    rows = Rows(a, axis)
    place = rows.place
    *others, length = rows.shape
    if not 0 <= k <= length:
        raise ValueError(f"k is {k}, but must be from 0 to the axis's length, {length}")
    shape = (*others, k)
    values, indices = place.empty(shape, rows.type), place.empty(shape, "int64")
    outputs = place.export(values), place.export(indices)
    flags = DESCENDING if largest else 0
    place.context.segmented_top(rows.segments, k, rows.keys, *outputs, flags)
    return rows.restore(values), rows.restore(indices)
