"""Running sums, products, minima and maxima along an axis."""

from typing import Any

from . import _primitives as primitives
from ._arguments import axis_or_dim
from ._axes import along
from ._entry import public
from ._libraries import Array
from ._native import EXCLUSIVE, REVERSE
from ._operators import plan_for
from ._places import locate
from ._segments import whole_axis


def scan_flags(exclusive: bool, reverse: bool) -> int:
    return (EXCLUSIVE if exclusive else 0) | (REVERSE if reverse else 0)


def scan(op: str, a: Any, axis: int | None, dtype: Any, out: Any, flags: int) -> Any:
    place, a, given = locate(a)
    a, axis = along(place, a, axis)
    if out is not None:
        place.check_out(out, a.shape)
    plan = plan_for(place, op, given, dtype, out)
    items = plan.prepare(place, a)
    if out is None and len(shape := items.shape) == 1 and place.is_plain(items):
        sums = place.empty(shape, plan.written)  # the way through a primitive takes a fifth longer
        place.run("scan", place.export(items), place.export(sums), primitives.OPS[plan.op], flags)
        return plan.finish(place, sums)
    arguments = items, *whole_axis(a.shape, axis), plan.op, flags, plan.written, False
    if place.can_write(out, plan.written) and plan.written == plan.result and place.is_plain(items):
        return primitives.scan(place, *arguments, out=out)
    return place.deliver(plan.finish(place, primitives.scan(place, *arguments)), out)


@public()
def cumsum(
    a: Array,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
    reverse: bool = False,
    dim: int | None = None,
) -> Array:
    """Running sums, as numpy.cumsum.

    With `exclusive`, each stops before its own item. With `reverse`, they run from the end.
    """
    axis = axis_or_dim(axis, dim, None)
    result: Array = scan("sum", a, axis, dtype, out, scan_flags(exclusive, reverse))
    return result


@public()
def cumprod(
    a: Array,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
    reverse: bool = False,
    dim: int | None = None,
) -> Array:
    """Running products, with the arguments of cumsum."""
    axis = axis_or_dim(axis, dim, None)
    result: Array = scan("product", a, axis, dtype, out, scan_flags(exclusive, reverse))
    return result


@public()
def cummin(
    a: Array,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
    reverse: bool = False,
    dim: int | None = None,
) -> Array:
    """Running minima, with the arguments of cumsum. A NaN propagates."""
    axis = axis_or_dim(axis, dim, None)
    result: Array = scan("min", a, axis, dtype, out, scan_flags(exclusive, reverse))
    return result


@public()
def cummax(
    a: Array,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
    reverse: bool = False,
    dim: int | None = None,
) -> Array:
    """Running maxima, with the arguments of cumsum. A NaN propagates."""
    axis = axis_or_dim(axis, dim, None)
    result: Array = scan("max", a, axis, dtype, out, scan_flags(exclusive, reverse))
    return result
