"""The library's calls on contiguous arrays. Each makes its results, whose shapes follow from its
arguments' shapes, and queues the work. So each is also a PyTorch operator, with the schema here.

Segments are four arguments: see Segments. With `check`, a call waits and raises on bad data.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from ._axes import size_of
from ._libraries import Shape
from ._native import By, Op
from ._places import Place

Primitive = Callable[..., Any]

SEGMENTS = "str by, Tensor? marks, SymInt rows, SymInt width"
OPS, WAYS = dict(Op.__members__), dict(By.__members__)

definitions: dict[str, tuple[str, Primitive]] = {}


def primitive(schema: str) -> Callable[[Primitive], Primitive]:
    """Keyword arguments are outside the schema, and only for a plain call."""

    def decorate(body: Primitive) -> Primitive:
        definitions[body.__name__] = schema, body

        @wraps(body)
        def call(place: Place, *arguments: Any, **options: Any) -> Any:
            if options or place.is_plain(*arguments):
                return body(place, *arguments, **options)
            from ._torch.operators import call_operator

            return call_operator(body.__name__, arguments)

        return call

    return decorate


def segments(place: Place, by: str, marks: Any, rows: int) -> tuple[By, object]:
    return WAYS[by], rows if marks is None else place.export(marks)


def checks(by: str, check: bool) -> bool:
    return check and by == "offsets"


@primitive(f"(Tensor items, {SEGMENTS}, str op, int flags, str written, bool check) -> Tensor")
def scan(
    place: Place,
    items: Any,
    by: str,
    marks: Any,
    rows: int,
    width: int,
    op: str,
    flags: int,
    written: str,
    check: bool,
    *,
    out: Any = None,
    initial: float | None = None,
) -> Any:
    """`initial` is for a width of 1."""
    out = place.empty(items.shape, written) if out is None else out
    rest = place.export(items), place.export(out), OPS[op], flags
    if initial is not None:
        where = segments(place, by, marks, rows)
        place.run("segmented_scan_from", where, initial, *rest, check=checks(by, check))
    elif marks is None and items.shape == (rows,):
        place.run("scan", *rest)
    elif width != 0:
        where = segments(place, by, marks, rows)
        place.run("scan_records", where, width, *rest, check=checks(by, check))
    return out


@primitive(f"(Tensor items, {SEGMENTS}, str op, SymInt[] shape, str written, bool check) -> Tensor")
def reduce(
    place: Place,
    items: Any,
    by: str,
    marks: Any,
    rows: int,
    width: int,
    op: str,
    shape: Shape,
    written: str,
    check: bool,
) -> Any:
    out = place.empty(shape, written)
    if width != 0:
        rest = width, place.export(items), place.export(out), OPS[op]
        place.run(
            "reduce_records", segments(place, by, marks, rows), *rest, check=checks(by, check)
        )
    return out


@primitive(
    f"(Tensor factors, Tensor terms, Tensor? initial, {SEGMENTS}, int flags, bool check) -> Tensor"
)
def recur(
    place: Place,
    factors: Any,
    terms: Any,
    initial: Any,
    by: str,
    marks: Any,
    rows: int,
    width: int,
    flags: int,
    check: bool,
) -> Any:
    out = place.empty(terms.shape, place.type_of(terms))
    if width != 0:
        arrays = (
            () if each is None else place.export(each) for each in (factors, terms, initial, out)
        )
        where = segments(place, by, marks, rows)
        place.run("recurrence", where, width, *arrays, flags, check=checks(by, check))
    return out


@primitive(
    f"(Tensor factors, Tensor results, Tensor gradient, {SEGMENTS}, int flags) -> (Tensor, Tensor)"
)
def recur_back(
    place: Place,
    factors: Any,
    results: Any,
    gradient: Any,
    by: str,
    marks: Any,
    rows: int,
    width: int,
    flags: int,
) -> Any:
    outputs = tuple(place.empty(each.shape, place.type_of(each)) for each in (factors, gradient))
    if width != 0:
        arrays = map(place.export, (factors, results, gradient, *outputs))
        place.run("recurrence_gradients", segments(place, by, marks, rows), width, *arrays, flags)
    return outputs


@primitive("(Tensor ids, Tensor items, SymInt groups, str op, str written, bool check) -> Tensor")
def reduce_by_id(
    place: Place, ids: Any, items: Any, groups: int, op: str, written: str, check: bool
) -> Any:
    """`items` has a row for each id."""
    width = items.shape[1]
    out = place.empty((groups, width), written)
    if width != 0:
        rest = width, place.export(items), place.export(out), OPS[op]
        place.run("reduce_by_id", place.export(ids), *rest, check=check)
    return out


@primitive("(Tensor ids, SymInt groups, bool check) -> Tensor")
def count_ids(place: Place, ids: Any, groups: int, check: bool) -> Any:
    counts = place.empty((groups,), "int64")
    place.run("count_ids", place.export(ids), place.export(counts), check=check)
    return counts


@primitive("(Tensor ids, SymInt groups, SymInt offset_count, bool check) -> (Tensor, Tensor)")
def group(place: Place, ids: Any, groups: int, offset_count: int, check: bool) -> Any:
    order, offsets = place.empty((size_of(ids),), "int64"), place.empty((offset_count,), "int64")
    outputs = place.export(order), place.export(offsets)
    place.run("group", place.export(ids), groups, *outputs, check=check)
    return order, offsets


@primitive("(Tensor keys, SymInt groups) -> Tensor")
def offsets_from_keys(place: Place, keys: Any, groups: int) -> Any:
    offsets = place.empty((groups + 1,), "int64")
    place.run("offsets_from_keys", place.export(keys), place.export(offsets))
    return offsets


@primitive("(Tensor items, Tensor indices, bool distinct, bool check) -> Tensor")
def take(place: Place, items: Any, indices: Any, distinct: bool, check: bool) -> Any:
    """items[indices]. `distinct` promises that they are in range and differ, for the gradient."""
    out = place.empty((*indices.shape, *items.shape[1:]), place.type_of(items))
    record_size = items.dtype.itemsize
    for length in items.shape[1:]:
        record_size *= length
    if record_size != 0:
        arrays = map(place.export, (items, indices, out))
        place.run("gather_records", record_size, *arrays, check=check)
    return out


def selection(
    place: Place, name: str, inputs: Sequence[Any], kind: str, size: int | None, fill: float
) -> tuple[Any, Any]:
    """The results, cut or padded to `size`, and how many there were. With no size, the padding is
    unset and has room for every item."""
    length = size_of(inputs[0])
    count = place.empty((1,), "int64")
    if size is None:
        room = place.empty((length,), kind)
    else:
        room = place.full((length + size,), fill, kind)
    place.run(name, *map(place.export, (*inputs, room, count)))
    return room if size is None else place.library.copy(room[:size]), count


@primitive("(Tensor items, SymInt size, int fill) -> (Tensor, Tensor)")
def nonzero(place: Place, items: Any, size: int | None, fill: int) -> Any:
    return selection(place, "nonzero_indices", [items], "int64", size, fill)


@primitive("(Tensor keys, Tensor? offsets, SymInt rows, int flags, bool check) -> Tensor")
def sort(
    place: Place, keys: Any, offsets: Any, rows: int, flags: int, check: bool, *, out: Any = None
) -> Any:
    out = place.empty(keys.shape, place.type_of(keys)) if out is None else out
    run_sort(place, "segmented_sort", offsets, rows, check, *map(place.export, (keys, out)), flags)
    return out


def run_sort(place: Place, name: str, offsets: Any, rows: int, check: bool, *rest: Any) -> None:
    by = "rows" if offsets is None else "offsets"
    place.run(name, segments(place, by, offsets, rows), *rest, check=checks(by, check))


@primitive("(Tensor keys, Tensor? offsets, SymInt rows, int flags, bool check) -> Tensor")
def argsort(place: Place, keys: Any, offsets: Any, rows: int, flags: int, check: bool) -> Any:
    indices = place.empty(keys.shape, "int64")
    arrays = place.export(keys), place.export(indices)
    run_sort(place, "segmented_argsort", offsets, rows, check, *arrays, flags)
    return indices


@primitive("(Tensor keys, int flags) -> (Tensor, Tensor)")
def sort_with_indices(place: Place, keys: Any, flags: int) -> Any:
    results = place.empty(keys.shape, place.type_of(keys)), place.empty(keys.shape, "int64")
    arrays = map(place.export, (keys, *results))
    run_sort(place, "segmented_sort_with_indices", None, keys.shape[-1], False, *arrays, flags)
    return results


@primitive("(Tensor keys, SymInt k, int flags) -> (Tensor, Tensor)")
def top(place: Place, keys: Any, k: int, flags: int) -> Any:
    shape = (*keys.shape[:-1], k)
    results = place.empty(shape, place.type_of(keys)), place.empty(shape, "int64")
    arrays = map(place.export, (keys, *results))
    run_sort(place, "segmented_top", None, keys.shape[-1], False, k, *arrays, flags)
    return results


@primitive("(Tensor keys, Tensor offsets, SymInt k, int flags, bool check) -> Tensor")
def top_indices(place: Place, keys: Any, offsets: Any, k: int, flags: int, check: bool) -> Any:
    """-1 where a segment has too few keys."""
    shape = (size_of(offsets) - 1, k)
    results = place.empty(shape, place.type_of(keys)), place.full(shape, -1, "int64")
    arrays = map(place.export, (keys, *results))
    run_sort(place, "segmented_top", offsets, 0, check, k, *arrays, flags)
    return results[1]


@primitive("(Tensor keys, SymInt[] places) -> (Tensor, Tensor)")
def nth(place: Place, keys: Any, places: Sequence[int]) -> Any:
    shape = (*keys.shape[:-1], len(places))
    results = place.empty(shape, place.type_of(keys)), place.empty(shape, "int64")
    outputs = map(place.export, results)
    run_sort(place, "nth", None, keys.shape[-1], False, place.export(keys), places, *outputs, 0)
    return results


@primitive("(Tensor keys, Tensor queries, int flags) -> Tensor")
def search(place: Place, keys: Any, queries: Any, flags: int) -> Any:
    places = place.empty(queries.shape, "int64")
    place.run("search", *map(place.export, (keys, queries, places)), flags)
    return places


@primitive(
    "(Tensor points, Tensor? queries, Tensor? clouds, Tensor? query_clouds, float radius, "
    "float[] box, SymInt room, bool displaces) -> (Tensor, Tensor, Tensor)"
)
def neighbours(
    place: Place,
    points: Any,
    queries: Any,
    clouds: Any,
    query_clouds: Any,
    radius: float,
    box: Sequence[float],
    room: int,
    displaces: bool,
) -> Any:
    """With no room it only counts, and checks the data."""
    dimensions, lists = points.shape[1], (points if queries is None else queries).shape[0]
    results = (
        place.empty((lists + 1,), "int64"),
        place.empty((room,), "int64"),
        place.empty((room if displaces else 0, dimensions), "float32"),
    )
    given = points, queries, clouds, query_clouds, *results
    arrays = (() if each is None else place.export(each) for each in given)
    place.run("find_neighbours", dimensions, radius, box, *arrays, check=room == 0)
    return results
