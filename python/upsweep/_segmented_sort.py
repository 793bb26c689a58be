"""Sorts and top-k of each segment of a flattened array. Indices count from their segment's start.

By keys or heads these wait for the GPU. So they do by offsets, unless `check` is false.
"""

import math
from typing import Any

import numpy as np

from . import _primitives as primitives
from ._arguments import count
from ._axes import flat
from ._entry import ValuesAndIndices, public
from ._libraries import FLOATS, Array
from ._places import Place, locate
from ._segmented import by_offsets_or_rows
from ._segments import Segments, count_of, on_axis, one_way, segment_numbers, with_offsets
from ._sort import direction, needs_gradient


def keys_and_segments(a: Any, **ways: Any) -> tuple[Place, Any, Segments]:
    place, items, _ = locate(a)
    items = flat(place, place.canonical(items))
    segments = with_offsets(place, one_way(place, ways), items.shape[0])
    return place, items, on_axis(place, segments, items.shape, 0)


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
    descending: bool = False,
    check: bool = True,
) -> Array:
    """Each segment sorted, in the shape of `a`."""
    place, items, segments = keys_and_segments(
        a, keys=keys, heads=heads, offsets=offsets, rows=rows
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
    ordered: Array = result.reshape(np.shape(a))
    return ordered


@public(by_offsets_or_rows)
def segmented_argsort(
    a: Array,
    *,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    descending: bool = False,
    check: bool = True,
) -> Array:
    """The indices that sort each segment, in the shape of `a`."""
    place, items, segments = keys_and_segments(
        a, keys=keys, heads=heads, offsets=offsets, rows=rows
    )
    arguments = items, segments.marks, segments.rows, direction(descending), check
    indices: Array = primitives.argsort(place, *arguments).reshape(np.shape(a))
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
    largest: bool = True,
    check: bool = True,
) -> ValuesAndIndices:
    """A row of k values and of k indices for each segment, as topk gives them.

    A short segment's row ends in indices of -1, and in the values that would lose to any other.
    """
    place, items, segments = keys_and_segments(
        a, keys=keys, heads=heads, offsets=offsets, rows=rows
    )
    k, length, kind = count("k", k), items.shape[0], place.type_of(items)
    if segments.by == "rows" and k <= segments.rows:
        table = items.reshape(length // segments.rows, segments.rows)
        return ValuesAndIndices(*primitives.top(place, table, k, direction(largest)))
    cuts = offsets_of(place, segments, length)
    indices = primitives.top_indices(place, items, cuts, k, direction(largest), check)
    places = place.xp.where(indices < 0, -1, indices + cuts[:-1, None])
    values = primitives.take(place, items, places, False, False)
    filler = place.full((), worst(kind, largest), kind)
    return ValuesAndIndices(place.library.where(indices < 0, filler, values), indices)
