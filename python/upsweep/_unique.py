"""numpy.unique, from a sort and a selection."""

from typing import Any

from . import _primitives as primitives
from ._arguments import axis_or_dim
from ._axes import along, size_of
from ._entry import public
from ._libraries import FLOATS
from ._places import Place, locate
from ._scan import cumsum
from ._select import nonzero_indices
from ._sort import argsort, sort, sort_with_indices


def gather(place: Place, items: Any, indices: Any) -> Any:
    return primitives.take(place, place.dense(items), indices, True, False)


def order_of_rows(place: Place, rows: Any) -> Any:
    """The lexicographic order. Each round replaces the items by their ranks among all of them, and
    packs the ranks of a few neighbouring columns into one number."""
    count = len(rows)
    while rows.shape[1] > 1:
        items = rows.reshape(-1)
        ranks = primitives.search(place, sort(items), items, 0).reshape(rows.shape)
        bits = max(len(items) - 1, 1).bit_length()
        if bits > 31:
            raise ValueError("unique along an axis takes at most 2**31 items")
        digits = min(63 // bits, rows.shape[1])
        columns = -(-rows.shape[1] // digits)
        padding = place.full((count, columns * digits - rows.shape[1]), 0, "int64")
        ranks = place.xp.concatenate([ranks, padding], axis=1).reshape(count, columns, digits)
        rows = (ranks << (digits - 1 - place.library.arange(digits)) * bits).sum(-1)
    return argsort(rows.reshape(-1)) if rows.shape[1] else place.library.arange(count)


def sorted_rows(place: Place, rows: Any) -> tuple[Any, Any]:
    """The rows in order, and that order. A few leading columns often settle it, so they are tried
    first: they do if all neighbours that differ already differ there, in more than a NaN."""
    columns = 1
    while True:
        columns = columns if 4 * columns <= rows.shape[1] else rows.shape[1]
        order = order_of_rows(place, rows[:, :columns])
        ordered = gather(place, rows, order)
        if columns == rows.shape[1]:
            return ordered, order
        differs, leading = ordered[1:] != ordered[:-1], ordered[:-1, :columns]
        is_settled = (differs[:, :columns] & (leading == leading)).any(1)
        if (is_settled == differs.any(1)).all():
            return ordered, order
        columns *= 16


def heads_of_runs(place: Place, ordered: Any, equal_nan: bool) -> Any:
    """Whether each item or row differs from the one before it."""
    differs = ordered[1:] != ordered[:-1]
    if ordered.ndim > 1:
        differs = differs.any(1)
    elif equal_nan and place.type_of(ordered) in FLOATS:
        differs = differs & ~place.xp.isnan(ordered[:-1])
    return place.xp.concatenate([place.full((1,), True, "bool"), differs])[: len(ordered)]


def first_of_runs(place: Place, name: str, ordered: Any, kind: str) -> Any:
    room, found = primitives.selection(place, name, [ordered], kind, None, 0)
    return place.first(room, int(found[0]))


def inverse_of(place: Place, order: Any, heads: Any) -> Any:
    ranks = cumsum(heads) - 1
    if not place.library.is_mutable:
        return gather(place, ranks, argsort(order))
    inverse = place.empty(order.shape, "int64")
    inverse[order] = ranks
    return inverse


@public(False)
def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
    dim: int | None = None,
) -> Any:
    """The distinct items or slices, as numpy.unique: an array, or a tuple if more is asked for.

    The result is always sorted.
    """
    place, ar, given = locate(ar)
    axis = axis_or_dim(axis, dim, None)
    flattened_shape = tuple(ar.shape) if axis is None else None
    ar, axis = along(place, place.canonical(ar), axis)
    is_direct = ar.ndim == 1 and (equal_nan or given not in FLOATS) and place.is_plain(ar)

    if ar.ndim > 1:
        ar = place.xp.moveaxis(ar, axis, 0)
        rows = place.dense(ar).reshape(len(ar), size_of(ar) // max(len(ar), 1))
        ordered, order = sorted_rows(place, rows)
    elif return_index or return_inverse:
        ordered, order = sort_with_indices(ar)
    else:
        ordered = sort(ar)
        if is_direct and not return_counts:
            return first_of_runs(place, "select_unique", ordered, given)

    if is_direct and not return_inverse:
        starts = first_of_runs(place, "unique_indices", ordered, "int64")
    else:
        heads = heads_of_runs(place, ordered, equal_nan)
        starts = nonzero_indices(place, heads)
    values = gather(place, ordered, starts).reshape(len(starts), *ar.shape[1:])
    results = [place.dense(place.xp.moveaxis(values, 0, axis))]
    if return_index:
        results.append(gather(place, order, starts))
    if return_inverse:
        inverse = inverse_of(place, order, heads)
        results.append(inverse if flattened_shape is None else inverse.reshape(flattened_shape))
    if return_counts:
        ends = place.xp.concatenate([starts, place.full((1,), len(ordered), "int64")])
        results.append(ends[1:] - starts)
    return tuple(results) if len(results) > 1 else results[0]
