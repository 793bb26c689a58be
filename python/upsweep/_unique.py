"""numpy.unique, from a sort and a selection."""

from typing import Any

from ._axes import along, size_of
from ._libraries import FLOATS
from ._places import Place, locate
from ._scan import cumsum
from ._select import flatnonzero, take
from ._sort import argsort, sort, sort_with_indices


def filled(place: Place, count: int, name: str, value: int) -> Any:
    array = place.empty((count,), name)
    array[...] = value
    return array


def order_of_rows(place: Place, rows: Any) -> Any:
    """The lexicographic order: a stable sort by each column, from the last to the first."""
    order = cumsum(filled(place, len(rows), "int64", 1), exclusive=True)
    for column in reversed(range(rows.shape[1])):
        order = take(place, order, argsort(take(place, rows[:, column], order)))
    return order


def starts_of_runs(place: Place, ordered: Any, equal_nan: bool) -> Any:
    """The index of each item or row that differs from the one before it."""
    if ordered.ndim == 1 and equal_nan:
        room = place.empty(ordered.shape, "int64")
        count = place.context.unique_indices(place.export(ordered), place.export(room))
        return place.first(room, count)
    heads = filled(place, len(ordered), "bool", True)
    differs = ordered[1:] != ordered[:-1]
    heads[1:] = differs if differs.ndim == 1 else differs.any(1)
    return flatnonzero(heads)


def inverse_of(place: Place, order: Any, starts: Any) -> Any:
    ranks = filled(place, len(order), "int64", 0)
    ranks[starts[1:]] = 1
    inverse = place.empty(order.shape, "int64")
    inverse[order] = cumsum(ranks, out=ranks)
    return inverse


def lengths_of(place: Place, starts: Any, count: int) -> Any:
    ends = filled(place, len(starts), "int64", count)
    ends[:-1] = starts[1:]
    return ends - starts


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct items or slices, as numpy.unique: an array, or a tuple if more is asked for.

    The result is always sorted. Slices cost a sort for each of their items.
    """
    place, ar, given = locate(ar)
    flattened_shape = tuple(ar.shape) if axis is None else None
    ar, axis = along(place, place.canonical(ar), axis)
    equal_nan = equal_nan or given not in FLOATS
    axis += ar.ndim

    if ar.ndim > 1:
        for earlier in range(axis, 0, -1):
            ar = ar.swapaxes(earlier, earlier - 1)
        rows = place.dense(ar).reshape(len(ar), size_of(ar) // max(len(ar), 1))
        order = order_of_rows(place, rows)
        ordered = take(place, rows, order)
    elif return_index or return_inverse:
        ordered, order = sort_with_indices(ar)
    else:
        ordered = sort(ar)
        if equal_nan and not return_counts:
            count = place.context.select_unique(place.export(ordered), place.export(ordered))
            return place.first(ordered, count)

    starts = starts_of_runs(place, ordered, equal_nan)
    values = take(place, ordered, starts).reshape(len(starts), *ar.shape[1:])
    for later in range(axis):
        values = values.swapaxes(later, later + 1)
    results = [place.dense(values)]
    if return_index:
        results.append(take(place, order, starts))
    if return_inverse:
        inverse = inverse_of(place, order, starts)
        results.append(inverse if flattened_shape is None else inverse.reshape(flattened_shape))
    if return_counts:
        results.append(lengths_of(place, starts, len(ordered)))
    return tuple(results) if len(results) > 1 else results[0]
