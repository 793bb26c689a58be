"""The linear recurrence along an axis."""

from typing import Any

import numpy as np

from . import _primitives as primitives
from ._arguments import axis_or_dim, is_symbolic
from ._axes import along, with_length
from ._entry import public
from ._libraries import Array, Shape
from ._native import FACTOR_PER_COLUMN, FACTOR_PER_RECORD, REVERSE
from ._operators import common_type, float_for
from ._places import Place, locate
from ._segments import count_of, on_axis, one_way, whole_axis


def as_floats(place: Place, name: str, value: Any, kind: str) -> Any:
    """Python's numbers and lists take the named type; arrays keep their own."""
    if isinstance(value, int | float) or is_symbolic(value):
        return place.full((), value, kind)
    array = place.operand(name, value)
    return array if place.holds(value) and not np.isscalar(value) else place.dense(array, kind)


def padded_shape(name: str, array: Any, shape: Shape) -> Shape:
    """The shape of an array that broadcasts to `shape`, with as many dimensions."""
    own: Shape = (1,) * (len(shape) - array.ndim) + tuple(array.shape)
    if len(own) > len(shape) or any(a != 1 and a != b for a, b in zip(own, shape, strict=True)):
        raise ValueError(
            f"{name} has the shape {tuple(array.shape)}, which does not broadcast to {tuple(shape)}"
        )
    return own


def compact_factors(place: Place, factors: Any, shape: Shape, axis: int | None) -> tuple[Any, int]:
    """As few of the factors as the library can take, and the flag that says how they repeat."""
    own = padded_shape("factors", factors, shape)
    if all(length == 1 for length in own) or own == shape:
        return factors, 0
    if axis is not None:
        records = (*shape[: axis + 1], *(1 for _ in shape[axis + 1 :]))
        columns = (*(1 for _ in shape[: axis + 1]), *shape[axis + 1 :])
        for flag, least in (FACTOR_PER_RECORD, records), (FACTOR_PER_COLUMN, columns):
            if all(a == 1 or a == b for a, b in zip(own, least, strict=True)):
                return place.xp.broadcast_to(factors, least), flag
    return place.xp.broadcast_to(factors, shape), 0


@public()
def recurrence(
    factors: Any,
    terms: Array,
    axis: int | None = -1,
    *,
    initial: Any = None,
    reverse: bool = False,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    check: bool = True,
    dim: int | None = None,
) -> Array:
    """out[i] = factors[i] * out[i - 1] + terms[i] along an axis, or in each of its segments.

    The factors broadcast to the terms. `initial` is what comes before out[0]: it broadcasts to the
    terms' shape without the axis or, with offsets or rows, with an entry there for each segment.
    With `reverse`, out[i + 1] takes the place of out[i - 1].
    """
    place, items, given = locate(terms)
    factors = as_floats(place, "factors", factors, float_for(given))
    kind = float_for(common_type(given, place.type_of(factors)))
    axis = axis_or_dim(axis, dim, -1)
    items = place.dense(items, kind)
    laid_out, own_axis = along(place, items, axis)
    shape = tuple(laid_out.shape)
    kept_axis = None if axis is None or items.ndim == 0 else own_axis
    factors, flags = compact_factors(place, factors, tuple(items.shape), kept_axis)

    ways = {"keys": keys, "heads": heads, "offsets": offsets, "rows": rows}
    if all(marks is None for marks in ways.values()):
        segments, starts = whole_axis(shape, own_axis), with_length(shape, own_axis)
    else:
        way = one_way(place, ways)
        if initial is not None and way.by in ("keys", "heads"):
            raise ValueError("initial needs segments that are given by offsets or by rows")
        segments = on_axis(place, way, shape, own_axis)
        if initial is not None:
            starts = with_length(shape, own_axis, count_of(way, shape[own_axis]))
    if initial is not None:
        initial = as_floats(place, "initial", initial, kind)
        padded_shape("initial", initial, starts)
        initial = place.dense(place.xp.broadcast_to(initial, starts), kind)

    flags |= REVERSE if reverse else 0
    arrays = place.dense(factors, kind), items, initial
    result: Array = primitives.recur(place, *arrays, *segments, flags, check)
    return result
