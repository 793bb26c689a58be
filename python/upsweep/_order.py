"""What follows from the order of items: medians, quantiles, and places in a sorted array."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _primitives as primitives
from ._arguments import axis_or_dim, is_symbolic
from ._axes import checked_axis
from ._entry import public
from ._libraries import FLOATS, HALVES, Array, library_of
from ._native import AFTER_EQUAL
from ._operators import common_type, float_for
from ._places import Place, locate
from ._select import take
from ._sort import direction

Axes = int | Sequence[int] | None

# The place that each method takes, for a position between two.
ROUNDINGS: dict[str, Callable[[float], int]] = {
    "lower": math.floor,
    "higher": math.ceil,
    "nearest": round,
}
METHODS = (*ROUNDINGS, "linear", "midpoint")


def as_rows(place: Place, items: Any, axis: Axes) -> tuple[Any, list[int], list[int]]:
    """A row for each index of the other axes; their shape; and that with ones for these axes."""
    given = range(items.ndim) if axis is None else axis if isinstance(axis, Sequence) else [axis]
    axes = [checked_axis(each, items.ndim) for each in given]
    if len(set(axes)) < len(axes):
        raise ValueError("an axis is repeated")
    others = [length for each, length in enumerate(items.shape) if each not in axes]
    with_ones = [1 if each in axes else length for each, length in enumerate(items.shape)]
    moved = place.xp.moveaxis(items, tuple(sorted(axes)), tuple(range(len(others), items.ndim)))
    rows = moved.reshape(math.prod(others), math.prod(items.shape[each] for each in axes))
    return place.dense(place.canonical(rows)), others, with_ones


def quantiles_of_rows(place: Place, rows: Any, shares: list[float], method: str, kind: str) -> Any:
    """A column for each share."""
    length, count, xp = rows.shape[1], len(shares), place.xp
    if length == 0:
        return place.full((rows.shape[0], count), math.nan, float_for(kind))
    positions = [(length - 1) * share for share in shares]
    roundings = [ROUNDINGS[method]] if method in ROUNDINGS else [math.floor, math.ceil]
    places = [rounding(position) for rounding in roundings for position in positions]
    may_have_nan = place.type_of(rows) in FLOATS  # which would be last
    keys = primitives.nth(place, rows, places + [length - 1] * may_have_nan)[0]

    result = keys[:, :count]
    if method not in ROUNDINGS:
        wide = place.dense(keys, "float32" if kind in HALVES else kind)
        low, high = wide[:, :count], wide[:, count : 2 * count]
        with np.errstate(all="ignore"):
            if method == "midpoint":
                between = low / 2 + high / 2
            else:
                past = [position - math.floor(position) for position in positions]
                weights = place.library.constants(past, place.type_of(wide))
                between = low * (1 - weights) + high * weights
        result = xp.where(low == high, low, between)
    if may_have_nan:
        result = xp.where(xp.isnan(keys[:, -1:]), keys[:, -1:], result)
    return place.dense(result, kind)


@public(lambda arguments, options: not hasattr([*arguments, options.get("q")][1], "shape"))
def quantile(
    a: Array,
    q: Any,
    axis: Axes = None,
    *,
    method: Literal["linear", "lower", "higher", "nearest", "midpoint"] = "linear",
    keepdims: bool = False,
    dim: Axes = None,
) -> Array:
    """The quantiles at the shares `q`, as numpy.quantile. Their axes come first in the result."""
    if method not in METHODS:
        raise ValueError(f"method is {method!r}, but must be one of {', '.join(METHODS)}")
    if getattr(q, "requires_grad", False):
        raise TypeError("q must be plain numbers: it gets no gradient")
    place, items, given = locate(a)
    is_number = isinstance(q, int | float) or is_symbolic(q)
    table: NDArray[Any] = np.array(
        float(q) if is_number else q.tolist() if hasattr(q, "tolist") else q, float
    )
    if not ((table >= 0) & (table <= 1)).all():
        raise ValueError("q must lie from 0 to 1")
    kind = given if method in ROUNDINGS else float_for(given) if is_number else "float64"
    others: list[int]
    with_ones: list[int]
    rows, others, with_ones = as_rows(place, items, axis_or_dim(axis, dim, None))
    columns = quantiles_of_rows(place, rows, table.ravel().tolist(), method, kind)
    shape = (*table.shape, *(with_ones if keepdims else others))
    result: Array = place.dense(columns.swapaxes(0, 1)).reshape(shape)
    return result


@public()
def median(a: Array, axis: Axes = None, *, keepdims: bool = False, dim: Axes = None) -> Array:
    """The middle item, or the mean of the two middle ones, as numpy.median."""
    return quantile(a, 0.5, axis, method="midpoint", keepdims=keepdims, dim=dim)


@public()
def searchsorted(
    a: Array,
    v: Any,
    side: Literal["left", "right"] = "left",
    sorter: Any = None,
    *,
    descending: bool = False,
) -> Array:
    """Where each of `v` would be inserted into the sorted `a`, as numpy.searchsorted."""
    if side not in ("left", "right"):
        raise ValueError(f"side is {side!r}, but must be left or right")
    place, keys, given = locate(a)
    if keys.ndim != 1:
        raise ValueError("a must have one dimension")
    if sorter is not None:
        keys = take(keys, sorter)
    if library_of(v) is None and (isinstance(v, float) or is_symbolic(v)):
        v = place.full((), v, "float64")
    queries = place.operand("v", v)
    kind = common_type(given, place.type_of(queries))
    arrays = (place.dense(place.canonical(each), kind) for each in (keys, queries))
    flags = direction(descending) | (AFTER_EQUAL if side == "right" else 0)
    places: Array = primitives.search(place, *arrays, flags)
    return places
