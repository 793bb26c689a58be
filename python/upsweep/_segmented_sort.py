"""Sorts and top-k of each segment along an axis. Indices count from their segment's start.

By keys or heads these wait for the GPU. So they do by offsets, unless `check` is false.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from . import _primitives as primitives
from ._arguments import axis_or_dim, count
from ._axes import along, flat
from ._entry import ValuesAndIndices, public
from ._libraries import FLOATS, Array, Shape
from ._places import Place, locate
from ._segmented import by_offsets_or_rows
from ._segments import Segments, count_of, on_axis, one_way, segment_numbers, with_offsets
from ._sort import direction, needs_gradient


class Layout(NamedTuple):
    """An array's shape once its axis is last, where that axis was, and its count of segments."""

    shape: Shape
    axis: int
    segments: int

    def restored(self, place: Place, result: Any, *lengths: int) -> Any:
        """The result, with axes of these lengths in the place of that one."""
        last = len(self.shape) - 1
        result = result.reshape((*self.shape[:last], *lengths))
        if self.axis == last:
            return result
        sources, targets = (tuple(range(at, at + len(lengths))) for at in (last, self.axis))
        return place.xp.moveaxis(result, sources, targets)


def keys_and_segments(a: Any, axis: int | None, **ways: Any) -> tuple[Place, Any, Segments, Layout]:
    """The keys are flat, with the axis last."""
    place, items, _ = locate(a)
    items, axis = along(place, place.canonical(items), axis)
    if axis < items.ndim - 1:
        items = place.xp.moveaxis(items, axis, -1)
    own = with_offsets(place, one_way(place, ways), items.shape[-1])
    segments = on_axis(place, own, items.shape, items.ndim - 1)
    layout = Layout(tuple(items.shape), axis, count_of(own, items.shape[-1]))
    return place, flat(place, items), segments, layout


def offsets_of(place: Place, segments: Segments, length: int) -> Any:
    if segments.by == "offsets":
        return place.dense(segments.marks, "int64")
    return place.library.arange(count_of(segments, length) + 1) * segments.rows


@public(by_offsets_or_rows)
def segmented_sort(
    a: Array,
    *,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    axis: int | None = None,
    descending: bool = False,
    check: bool = True,
    dim: int | None = None,
) -> Array:
    """Each segment sorted, in the shape of `a`."""
    place, items, segments, layout = keys_and_segments(
        a, axis_or_dim(axis, dim, None), keys=keys, heads=heads, offsets=offsets, rows=rows
    )
    arguments = items, segments.marks, segments.rows, direction(descending), check
    if needs_gradient(items):
        length = items.shape[0]
        numbers = segment_numbers(place, segments, length)
        starts = primitives.take(place, offsets_of(place, segments, length), numbers, False, False)
        order = primitives.argsort(place, *arguments) + starts
        result = primitives.take(place, items, order, False, False)
    else:
        result = primitives.sort(place, *arguments)
    ordered: Array = layout.restored(place, result, layout.shape[-1]).reshape(np.shape(a))
    return ordered


@public(by_offsets_or_rows)
def segmented_argsort(
    a: Array,
    *,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    axis: int | None = None,
    descending: bool = False,
    check: bool = True,
    dim: int | None = None,
) -> Array:
    """The indices that sort each segment, in the shape of `a`."""
    place, items, segments, layout = keys_and_segments(
        a, axis_or_dim(axis, dim, None), keys=keys, heads=heads, offsets=offsets, rows=rows
    )
    arguments = items, segments.marks, segments.rows, direction(descending), check
    order = primitives.argsort(place, *arguments)
    indices: Array = layout.restored(place, order, layout.shape[-1]).reshape(np.shape(a))
    return indices


def worst(kind: str, largest: bool) -> float:
    if kind in FLOATS:
        return -math.inf if largest else math.inf
    if kind == "bool":
        return not largest
    return np.iinfo(kind).min if largest else np.iinfo(kind).max


@public(by_offsets_or_rows)
def segmented_topk(
    a: Array,
    k: int,
    *,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    axis: int | None = None,
    largest: bool = True,
    check: bool = True,
    dim: int | None = None,
) -> ValuesAndIndices:
    """A row of k values and of k indices for each segment, as topk gives them. The segments and
    the rows take the place of the axis.

    A short segment's row ends in indices of -1, and in the values that would lose to any other.
    """
    place, items, segments, layout = keys_and_segments(
        a, axis_or_dim(axis, dim, None), keys=keys, heads=heads, offsets=offsets, rows=rows
    )
    k, length, kind = count("k", k), items.shape[0], place.type_of(items)
    if segments.by == "rows" and k <= segments.rows:
        table = items.reshape(length // segments.rows, segments.rows)
        values, indices = primitives.top(place, table, k, direction(largest))
    else:
        cuts = offsets_of(place, segments, length)
        indices = primitives.top_indices(place, items, cuts, k, direction(largest), check)
        places = place.xp.where(indices < 0, -1, indices + cuts[:-1, None])
        filler = place.full((), worst(kind, largest), kind)
        values = place.library.where(
            indices < 0, filler, primitives.take(place, items, places, False, False)
        )
    return ValuesAndIndices(
        layout.restored(place, values, layout.segments, k),
        layout.restored(place, indices, layout.segments, k),
    )
