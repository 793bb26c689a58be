"""Scans and reductions that start again at each segment of a flattened array.

Segments are given by one of: `keys`, integers whose runs of equal neighbours are the segments;
`heads`, true where one begins; `offsets`, from 0 up to the count of items; `rows`, their length.
"""

from typing import Any

from ._arguments import integer, real
from ._axes import size_of
from ._libraries import FLOATS, Array
from ._native import EXCLUSIVE, By
from ._operators import OpName, plan_for
from ._places import Place, locate
from ._select import as_mask


def as_keys(place: Place, array: Any) -> Any:
    """Contiguous keys or offsets. NumPy takes an empty list for floats, which are neither."""
    is_untyped = size_of(array) == 0 and place.type_of(array) in FLOATS
    return place.dense(place.canonical(array), "int64" if is_untyped else None)


def segments_of(place: Place, **ways: Any) -> tuple[By, Any]:
    """The one way that is given, with its contiguous array or its length."""
    given = [(name, marks) for name, marks in ways.items() if marks is not None]
    if len(given) != 1:
        raise TypeError(f"give the segments by exactly one of {', '.join(ways)}")
    name, marks = given[0]
    if name == "rows":
        length = integer("rows", marks)
        if not 1 <= length < 2**63:
            raise ValueError(f"rows is {marks}, which is not the length of a row")
        return By.rows, length
    marks = place.operand(name, marks)
    if name == "heads":
        return By.heads, as_mask(place, marks)
    return By[name], as_keys(place, marks)


def exported(place: Place, by: By, marks: Any) -> tuple[By, object]:
    return by, marks if by is By.rows else place.export(marks)


def segmented_scan(
    a: Array,
    op: OpName = "sum",
    *,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    exclusive: bool = False,
    initial: float | None = None,
    dtype: Any = None,
    out: Array | None = None,
) -> Array:
    """A scan of each segment, in the shape of `a`. `initial` goes before each segment's items.

    By offsets it waits for the GPU, to report offsets that are out of order.
    """
    place, items, given = locate(a)
    by, marks = segments_of(place, keys=keys, heads=heads, offsets=offsets, rows=rows)
    if out is not None:
        place.check_out(out, items.shape)
    plan = plan_for(place, op, given, dtype, out)
    items = plan.prepare(place, items)
    result = place.target(out if plan.written == plan.result else None, items.shape, plan.written)

    segments = exported(place, by, marks)
    arrays = place.export(items), place.export(result)
    flags = EXCLUSIVE if exclusive else 0
    if initial is None:
        place.context.segmented_scan(segments, *arrays, plan.op, flags)
    else:
        start = real("initial", initial)
        start = int(start != 0) if plan.result == "bool" else start
        place.context.segmented_scan_from(segments, start, *arrays, plan.op, flags)
    if by is By.offsets:
        place.context.wait()
    scanned: Array = place.deliver(plan.finish(place, result), out)
    return scanned


def segmented_reduce(
    a: Array,
    op: OpName = "sum",
    *,
    keys: Any = None,
    heads: Any = None,
    offsets: Any = None,
    rows: int | None = None,
    dtype: Any = None,
) -> Array:
    """One result for each segment; an empty one gives the operator's identity.

    Except by rows, it waits for the GPU.
    """
    place, items, given = locate(a)
    by, marks = segments_of(place, keys=keys, heads=heads, offsets=offsets, rows=rows)
    if by is By.keys:
        return reduce_by_key(marks, a, op, dtype=dtype)[1]
    plan = plan_for(place, op, given, dtype)
    count, source = size_of(items), place.export(plan.prepare(place, items))

    if by is By.heads:
        room = place.empty((count,), plan.written)
        views = place.export(marks), source, place.export(room)
        result = place.first(room, place.context.reduce_by_heads(*views, plan.op))
    else:
        count = count // marks if by is By.rows else max(size_of(marks) - 1, 0)
        result = place.empty((count,), plan.written)
        segments = exported(place, by, marks)
        place.context.segmented_reduce(segments, source, place.export(result), plan.op)
        if by is By.offsets:
            place.context.wait()
    totals: Array = plan.finish(place, result)
    return totals


def reduce_by_key(
    keys: Any, a: Array, op: OpName = "sum", *, dtype: Any = None
) -> tuple[Array, Array]:
    """For each run of equal neighbouring integer keys: its key, and the reduction of its items."""
    place, items, given = locate(a)
    keys = as_keys(place, place.operand("keys", keys))
    plan = plan_for(place, op, given, dtype)
    shape = (size_of(items),)
    runs, totals = place.empty(shape, place.type_of(keys)), place.empty(shape, plan.written)
    inputs = place.export(keys), place.export(plan.prepare(place, items))
    count = place.context.reduce_by_key(*inputs, place.export(runs), place.export(totals), plan.op)
    return place.first(runs, count), plan.finish(place, place.first(totals, count))


def run_lengths(keys: Array) -> tuple[Array, Array]:
    """For each run of equal neighbouring integer keys: its key, and its length."""
    place, items, _ = locate(keys)
    items = as_keys(place, items)
    shape = (size_of(items),)
    runs, lengths = place.empty(shape, place.type_of(items)), place.empty(shape, "int64")
    count = place.context.run_lengths(*map(place.export, (items, runs, lengths)))
    return place.first(runs, count), place.first(lengths, count)
