"""Groups that are named by ids: integers in any order, where a negative one leaves its item out."""

import math
from typing import Any, Literal

import numpy as np

from . import _primitives as primitives
from ._arguments import count
from ._axes import flat, size_of
from ._entry import public
from ._libraries import FLOATS, HALVES, Array, Shape
from ._operators import OpName, float_for, plan_for
from ._places import Place, locate
from ._segments import as_integers, whole_axis


def checked_ids(place: Place, name: str, ids: Any) -> Any:
    ids = as_integers(place, ids)
    if place.type_of(ids) in FLOATS:
        raise TypeError(f"{name} is {place.type_of(ids)}, but must have an integer type")
    return flat(place, ids)


def extreme(place: Place, op: str, ids: Any) -> int:
    """It waits."""
    kind = place.type_of(ids).replace("bool", "uint8")
    arguments = *whole_axis(ids.shape, 0), op, (1,), kind, False
    return int(primitives.reduce(place, place.dense(ids, kind), *arguments).tolist()[0])


def count_of_groups(place: Place, ids: Any) -> int:
    return (
        count("the count of groups", max(extreme(place, "max", ids) + 1, 0)) if size_of(ids) else 0
    )


@public(lambda arguments, options: options.get("groups") is not None)
def reduce_by_id(
    ids: Any,
    a: Array,
    op: OpName | Literal["mean"] = "sum",
    *,
    groups: int | None = None,
    dtype: Any = None,
    check: bool = True,
) -> Array:
    """The reduction of each group. The shape of `a` begins with that of `ids`; the rest is kept.

    An empty group gives the operator's identity, or a mean of NaN. It waits for the GPU to count
    the groups, unless they are given; and to report too large an id, unless `check` is false.
    """
    place, items, given = locate(a)
    labels = place.operand("ids", ids)
    if tuple(items.shape[: labels.ndim]) != tuple(labels.shape):
        raise ValueError(
            f"a has the shape {tuple(items.shape)}, which must begin with that of ids, "
            f"{tuple(labels.shape)}"
        )
    record: Shape = tuple(items.shape[labels.ndim :])
    labels = checked_ids(place, "ids", labels)
    check = check and groups is not None
    groups = count_of_groups(place, labels) if groups is None else count("groups", groups)

    if op == "mean":
        mean = float_for(given) if dtype is None else place.library.name_of(dtype)
        plan = plan_for(place, "sum", given, "float32" if mean in HALVES else float_for(mean))
    else:
        plan = plan_for(place, op, given, dtype)
    rows = plan.prepare(place, items).reshape(labels.shape[0], math.prod(record))
    totals = primitives.reduce_by_id(place, labels, rows, groups, plan.op, plan.written, check)
    totals = plan.finish(place, totals)
    if op == "mean":
        counts = place.dense(primitives.count_ids(place, labels, groups, False), plan.result)
        with np.errstate(invalid="ignore"):
            totals = place.dense(totals / counts[:, None], mean)
    result: Array = totals.reshape((groups, *record))
    return result


@public(lambda arguments, options: len(arguments) > 1 or options.get("groups") is not None)
def group(ids: Array, groups: int | None = None, *, check: bool = True) -> tuple[Array, Array]:
    """`order, offsets`: group g is order[offsets[g] : offsets[g + 1]] of the flattened ids.

    The order is stable, with the items that are left out last. It waits as reduce_by_id does.
    """
    place, labels, _ = locate(ids)
    labels = checked_ids(place, "ids", labels)
    check = check and groups is not None
    groups = count_of_groups(place, labels) if groups is None else count("groups", groups)
    order, offsets = primitives.group(place, labels, groups, groups + 1, check)
    return order, offsets


@public(False)
def bincount(x: Array, weights: Any = None, minlength: int = 0) -> Array:
    """How often each number occurs, or the sum of its weights, as numpy.bincount. It waits."""
    place, labels, _ = locate(x)
    if labels.ndim != 1:
        raise ValueError("x must have one dimension")
    labels = checked_ids(place, "x", labels)
    if size_of(labels) and extreme(place, "min", labels) < 0:
        raise ValueError("x has a negative item; reduce_by_id leaves those out")
    groups = max(count_of_groups(place, labels), count("minlength", minlength))
    if weights is None:
        counts: Array = primitives.count_ids(place, labels, groups, False)
        return counts
    weights = place.operand("weights", weights)
    if weights.shape != labels.shape:
        raise ValueError("weights must have the shape of x")
    sums: Array = reduce_by_id(labels, weights, groups=groups, dtype="float64", check=False)
    return sums
