"""Sorts and top-k along an axis. NaN is greatest, and indices are int64 and stable."""

from typing import Any

from . import _primitives as primitives
from ._arguments import axis_or_dim, integer
from ._axes import along, swap
from ._entry import ValuesAndIndices, public
from ._libraries import Array, Shape
from ._native import DESCENDING, By
from ._operators import common_type
from ._places import locate

BY_ROWS = By.rows


class Rows:
    """The keys of one call, as contiguous rows."""

    def __init__(self, a: Any, axis: int | None, dim: int | None) -> None:
        self.place, a, self.type = locate(a)
        self.given, self.axis = along(self.place, a, axis_or_dim(axis, dim, -1))
        self.is_last = self.axis == self.given.ndim - 1
        self.keys = self.place.dense(self.place.canonical(swap(self.given, self.axis)))
        self.length = self.keys.shape[-1]

    def restore(self, result: Any) -> Any:
        return result if self.is_last else self.place.dense(swap(result, self.axis))

    def restore_both(self, results: tuple[Any, Any]) -> ValuesAndIndices:
        return ValuesAndIndices(self.restore(results[0]), self.restore(results[1]))


def direction(descending: bool) -> int:
    return DESCENDING if descending else 0


def check_kind(kind: str | None) -> None:
    """NumPy goes by the first letter: of quicksort, mergesort, heapsort or stable."""
    if kind is not None and not (isinstance(kind, str) and kind.lower().startswith(tuple("qmhs"))):
        raise ValueError(f"kind is {kind!r}, which is not one of NumPy's sorts")


def needs_gradient(array: Any) -> bool:
    return bool(getattr(array, "requires_grad", False))


@public()
def sort(
    a: Array,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    out: Array | None = None,
    dim: int | None = None,
) -> Array:
    """A sorted copy, as numpy.sort. `kind` and `stable` change nothing. `out` may be `a`."""
    check_kind(kind)
    rows = Rows(a, axis, dim)
    place, flags = rows.place, direction(descending)
    if out is not None:
        place.check_out(out, rows.given.shape)
    arguments = rows.keys, None, rows.length, flags, False
    if rows.is_last and place.can_write(out, rows.type) and place.is_plain(rows.keys):
        result = primitives.sort(place, *arguments, out=out)
    elif needs_gradient(rows.keys):
        result = primitives.sort_with_indices(place, rows.keys, flags)[0]
    else:
        result = primitives.sort(place, *arguments)
    ordered: Array = place.deliver(rows.restore(result), out)
    return ordered


@public()
def argsort(
    a: Array,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    dim: int | None = None,
) -> Array:
    """The indices that sort `a`, as numpy.argsort. It is always stable, in both directions."""
    check_kind(kind)
    rows = Rows(a, axis, dim)
    arguments = rows.keys, None, rows.length, direction(descending), False
    indices: Array = rows.restore(primitives.argsort(rows.place, *arguments))
    return indices


@public()
def sort_with_indices(
    a: Array, axis: int | None = -1, *, descending: bool = False, dim: int | None = None
) -> ValuesAndIndices:
    """The sorted values and their indices, from one sort, as torch.sort with stable=True."""
    rows = Rows(a, axis, dim)
    return rows.restore_both(
        primitives.sort_with_indices(rows.place, rows.keys, direction(descending))
    )


@public()
def topk(
    a: Array,
    k: int,
    axis: int | None = -1,
    *,
    largest: bool = True,
    sorted: bool = True,
    dim: int | None = None,
) -> ValuesAndIndices:
    """The k largest or smallest values and their indices. The earlier wins a tie.

    They are in order, whatever `sorted` says.
    """
    k = integer("k", k)
    place, a, given = locate(a)
    axis = axis_or_dim(axis, dim, -1)
    shape: Shape = a.shape
    is_last = type(axis) is int and axis in (-1, len(shape) - 1)
    if is_last and shape and given != "bool" and place.is_plain(a, k) and 0 <= k <= shape[-1]:
        # The way through Rows and a primitive takes half as long again.
        kept = (*shape[:-1], k) if len(shape) > 1 else (k,)
        export, values, indices = place.export, place.empty(kept, given), place.empty(kept, "int64")
        arrays = export(place.dense(a)), export(values), export(indices)
        place.run("segmented_top", (BY_ROWS, shape[-1]), k, *arrays, direction(largest))
        return ValuesAndIndices(values, indices)
    rows = Rows(a, axis, None)
    if not 0 <= k <= rows.length:
        raise ValueError(f"k is {k}, but must be from 0 to the axis's length, {rows.length}")
    return rows.restore_both(primitives.top(rows.place, rows.keys, k, direction(largest)))


@public()
def sort_pairs(keys: Array, values: Any, *, descending: bool = False) -> tuple[Array, Array]:
    """One-dimensional keys in stable order, and the items or rows of `values` in the same order."""
    place, items, given = locate(keys)
    carried = place.dense(place.operand("values", values))
    if items.ndim != 1 or carried.shape[:1] != items.shape:
        raise ValueError("keys must have one dimension, and values an item or a row for each key")
    items, flags = place.dense(place.canonical(items)), direction(descending)
    if carried.ndim > 1 or not place.is_plain(items, carried):
        ordered, order = primitives.sort_with_indices(place, items, flags)
        return ordered, primitives.take(place, carried, order, True, False)
    results: tuple[Any, Any] = (
        place.empty(items.shape, given),
        place.empty(items.shape, place.type_of(carried)),
    )
    place.run("sort_pairs", *map(place.export, (items, carried, *results)), flags)
    return results


@public()
def merge(a: Array, b: Any, *, descending: bool = False) -> Array:
    """Two sorted one-dimensional arrays as one. For unsorted ones, the result is unspecified."""
    place, first, given = locate(a)
    second = place.operand("b", b)
    if first.ndim != 1 or second.ndim != 1:
        raise ValueError("a and b must have one dimension")
    kind = common_type(given, place.type_of(second))
    both: list[Any] = [place.dense(place.canonical(each), kind) for each in (first, second)]
    if not place.is_plain(*both):
        ordered: Array = sort(place.xp.concatenate(both), descending=descending)
        return ordered
    merged: Array = place.empty((len(first) + len(second),), kind)
    place.run("merge", *map(place.export, (*both, merged)), direction(descending))
    return merged
