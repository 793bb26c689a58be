"""Scans and reductions that start again at each segment. _segments.py says how those are given."""

from typing import Any

import numpy as np

from . import _primitives as primitives
from ._arguments import axis_or_dim, count, real
from ._axes import along, flat, size_of, with_length
from ._entry import public
from ._ids import count_of_groups
from ._libraries import FLOATS, Array
from ._operators import OpName, Plan, plan_for
from ._places import Place, locate
from ._scan import scan_flags
from ._segments import Segments, as_integers, count_of, on_axis, one_way, with_offsets


def after_initial(place: Place, plan: Plan, start: float, scanned: Any) -> Any:
    """Combines `start` with each result, as the library does for a width of 1."""
    if plan.written not in FLOATS:
        limits = np.iinfo(plan.written)
        if not (limits.min <= start <= limits.max and start == int(start)):
            raise ValueError(f"initial is not a number that {plan.written} can hold")
        start = int(start)
    first = place.full((), start, plan.written)
    if plan.op in ("sum", "product"):
        return first + scanned if plan.op == "sum" else first * scanned
    return (place.xp.minimum if plan.op == "min" else place.xp.maximum)(first, scanned)


@public()
def segmented_scan(
    a: Array,
    op: OpName = "sum",
    *,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    axis: int | None = None,
    exclusive: bool = False,
    reverse: bool = False,
    initial: float | None = None,
    dtype: Any = None,
    out: Array | None = None,
    check: bool = True,
    dim: int | None = None,
) -> Array:
    """A scan of each segment, in the shape of `a`. `initial` goes before each segment's items.

    By offsets it waits for the GPU, to report bad offsets, unless `check` is false.
    """
    place, whole, given = locate(a)
    if out is not None:
        place.check_out(out, whole.shape)
    plan = plan_for(place, op, given, dtype, out)
    items = plan.prepare(place, whole)
    laid_out, along_axis = along(place, items, axis_or_dim(axis, dim, None))
    ways = one_way(place, {"keys": keys, "heads": heads, "offsets": offsets, "rows": rows})
    segments: Segments = on_axis(place, ways, laid_out.shape, along_axis)
    arguments = items, *segments, plan.op, scan_flags(exclusive, reverse), plan.written, check

    start = None if initial is None else real("initial", initial)
    start = int(start != 0) if plan.result == "bool" and start is not None else start
    if place.is_plain(*arguments) and (start is None or segments.width == 1):
        target = out if plan.written == plan.result and place.can_write(out, plan.written) else None
        result = primitives.scan(place, *arguments, out=target, initial=start)
    else:
        result = primitives.scan(place, *arguments)
        result = result if start is None else after_initial(place, plan, start, result)
    scanned: Array = place.deliver(plan.finish(place, result), out)
    return scanned


def reduce_runs(place: Place, plan: Plan, ways: Segments, items: Any, *keys_out: Any) -> Any:
    """The totals of items by keys or heads, in one pass."""
    room, found = place.empty((size_of(items),), plan.written), place.empty((1,), "int64")
    arrays = map(place.export, (ways.marks, items, *keys_out, room))
    name = "reduce_by_key" if ways.by == "keys" else "reduce_by_heads"
    place.run(name, *arrays, primitives.OPS[plan.op], place.export(found))
    return plan.finish(place, place.first(room, int(found[0])))


def reduce_segments(
    place: Place, plan: Plan, ways: Segments, items: Any, axis: int, check: bool
) -> Any:
    shape = with_length(items.shape, axis, count_of(ways, items.shape[axis]))
    segments = on_axis(place, ways, items.shape, axis)
    totals = primitives.reduce(place, items, *segments, plan.op, shape, plan.written, check)
    return plan.finish(place, totals)


def by_offsets_or_rows(arguments: tuple[Any, ...], options: dict[str, Any]) -> bool:
    return options.get("keys") is None and options.get("heads") is None


@public(by_offsets_or_rows)
def segmented_reduce(
    a: Array,
    op: OpName = "sum",
    *,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    axis: int | None = None,
    dtype: Any = None,
    check: bool = True,
    dim: int | None = None,
) -> Array:
    """One result for each segment; an empty one gives the operator's identity.

    By keys or heads it waits for the GPU. So it does by offsets, unless `check` is false.
    """
    place, items, given = locate(a)
    ways = one_way(place, {"keys": keys, "heads": heads, "offsets": offsets, "rows": rows})
    plan = plan_for(place, op, given, dtype)
    items, along_axis = along(place, plan.prepare(place, items), axis_or_dim(axis, dim, None))
    if ways.by in ("keys", "heads") and items.ndim == 1 and place.is_plain(items, ways.marks):
        no_keys = [place.empty((0,), "int64")] if ways.by == "keys" else []
        of_runs: Array = reduce_runs(place, plan, ways, items, *no_keys)
        return of_runs
    ways = with_offsets(place, ways, items.shape[along_axis])
    totals: Array = reduce_segments(place, plan, ways, items, along_axis, check)
    return totals


@public(False)
def reduce_by_key(
    keys: Any, a: Array, op: OpName = "sum", *, dtype: Any = None
) -> tuple[Array, Array]:
    """For each run of equal neighbouring integer keys: its key, and the reduction of its items."""
    place, items, given = locate(a)
    ways = one_way(place, {"keys": keys})
    plan = plan_for(place, op, given, dtype)
    items = flat(place, plan.prepare(place, items))
    if place.is_plain(items, ways.marks):
        runs = place.empty(items.shape, place.type_of(ways.marks))
        totals = reduce_runs(place, plan, ways, items, runs)
        return place.first(runs, len(totals)), totals
    cuts = with_offsets(place, ways, items.shape[0])
    runs = primitives.take(place, ways.marks, cuts.marks[:-1], True, False)
    return runs, reduce_segments(place, plan, cuts, items, 0, False)


@public(False)
def run_lengths(keys: Array) -> tuple[Array, Array]:
    """For each run of equal neighbouring integer keys: its key, and its length."""
    place, items, _ = locate(keys)
    items = flat(place, as_integers(place, items))
    if not place.is_plain(items):
        return reduce_by_key(items, place.full(items.shape, 1, "int64"))
    runs, lengths = (
        place.empty(items.shape, place.type_of(items)),
        place.empty(items.shape, "int64"),
    )
    found = place.empty((1,), "int64")
    place.run("run_lengths", *map(place.export, (items, runs, lengths, found)))
    length = int(found[0])
    return place.first(runs, length), place.first(lengths, length)


@public(lambda arguments, options: len(arguments) > 1 or options.get("groups") is not None)
def offsets_from_keys(keys: Array, groups: int | None = None) -> Array:
    """Where each of 0 to `groups` begins among ascending integer keys: a CSR matrix's row pointers.

    Without `groups` it waits for the GPU, to find the last key.
    """
    place, items, _ = locate(keys)
    items = flat(place, as_integers(place, items))
    groups = count_of_groups(place, items[-1:]) if groups is None else count("groups", groups)
    offsets: Array = primitives.offsets_from_keys(place, items, groups)
    return offsets
