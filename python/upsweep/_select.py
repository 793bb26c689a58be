"""Selection and gathering. Without a `size`, a selection waits for the GPU to learn its length."""

from typing import Any

from . import _primitives as primitives
from ._arguments import axis_or_dim, count, integer, real
from ._axes import along, around, flat, size_of, with_length
from ._entry import public
from ._ids import checked_ids
from ._libraries import SIGNED, Array
from ._places import Place, locate
from ._segments import as_mask


def take_along(
    place: Place, items: Any, indices: Any, axis: int, distinct: bool, check: bool = False
) -> Any:
    """The slices at one-dimensional indices. One that is out of range must be negative, unless the
    axis is the first."""
    items = place.dense(items)
    if axis == 0:
        return primitives.take(place, items, indices, distinct, check)
    outer, length, width = around(items.shape, axis)
    kind = "int32" if place.is_plain(items, indices) and outer * length < 2**31 else "int64"
    starts = place.dense(place.library.arange(outer) * length, kind)
    records = starts[:, None] + place.dense(indices, kind)
    if not distinct:
        records = place.xp.where(indices < 0, -1, records)
    taken = primitives.take(place, items.reshape(outer * length, width), records, distinct, check)
    return taken.reshape(with_length(items.shape, axis, indices.shape[0]))


@public()
def take(
    a: Array, indices: Any, axis: int | None = None, *, check: bool = True, dim: int | None = None
) -> Array:
    """The items or slices at `indices`, as numpy.take.

    It waits for the GPU, to report an index that is out of range, unless `check` is false.
    """
    place, items, _ = locate(a)
    items, axis = along(place, items, axis_or_dim(axis, dim, None))
    indices = place.operand("indices", indices)
    wanted, length = checked_ids(place, "indices", indices), items.shape[axis]
    if axis > 0 or place.type_of(wanted) in (*SIGNED, "bool"):
        wanted = place.dense(wanted, "int64")
        wanted = place.xp.where(wanted < 0, wanted + length, wanted)
    if axis > 0:
        wanted = place.xp.where(wanted < length, wanted, -1)
    try:
        result = take_along(place, items, wanted, axis, False, check)
    except ValueError:
        raise IndexError(f"an index is out of range for an axis of length {length}") from None
    taken: Array = result.reshape(with_length(items.shape, axis, *indices.shape))
    return taken


def nonzero_indices(place: Place, items: Any) -> Any:
    size = None if place.is_plain(items) else size_of(items)
    room, found = primitives.nonzero(place, place.dense(items), size, 0)
    return place.first(room, int(found[0]))


def has_size(arguments: tuple[Any, ...], options: dict[str, Any]) -> bool:
    return options.get("size") is not None


@public(has_size)
def flatnonzero(a: Array, *, size: int | None = None, fill_value: int | None = None) -> Array:
    """The indices of the flattened array's items that are not zero, as numpy.flatnonzero.

    With `size` they are cut to that length, or padded with `fill_value`, by default 0.
    """
    place, items, given = locate(a)
    if not place.is_plain(items) and given != "bool":
        items = items != 0  # which needs no gradient
    if size is None:
        indices: Array = nonzero_indices(place, items)
        return indices
    fill = 0 if fill_value is None else int(integer("fill_value", fill_value))
    padded: Array = primitives.nonzero(place, place.dense(items), count("size", size), fill)[0]
    return padded


def padded_slices(place: Place, mask: Any, items: Any, axis: int, size: int, fill: float) -> Any:
    shape = with_length(items.shape, axis, size)
    padding = place.full((), fill, place.type_of(items))
    if items.shape[axis] == 0:
        return place.dense(place.xp.broadcast_to(padding, shape))
    indices = primitives.nonzero(place, mask, size, -1)[0]
    is_kept = (indices >= 0).reshape((size, *(1 for _ in shape[axis + 1 :])))
    slices = take_along(place, items, place.xp.where(indices >= 0, indices, 0), axis, False)
    return place.library.where(is_kept, slices, padding)


@public(has_size)
def compress(
    condition: Any,
    a: Array,
    axis: int | None = None,
    out: Array | None = None,
    *,
    size: int | None = None,
    fill_value: float = 0,
    dim: int | None = None,
) -> Array:
    """The slices along `axis` at which the one-dimensional `condition` holds, as numpy.compress.

    With `size` they are cut to that length, or padded with `fill_value`.
    """
    place, items, given = locate(a)
    items, axis = along(place, items, axis_or_dim(axis, dim, None))
    mask = as_mask(place, place.operand("condition", condition))
    if mask.ndim != 1:
        raise ValueError("condition must have one dimension; extract takes one of any shape")
    length = items.shape[axis]
    if mask.shape[0] > length:
        if len(nonzero_indices(place, mask[length:])):
            raise IndexError(f"condition holds past the axis's length, {length}")
        mask = mask[:length]

    if size is not None:
        size, fill = count("size", size), real("fill_value", fill_value)
        result = padded_slices(place, mask, items, axis, size, fill)
    elif items.ndim == 1 and place.is_plain(mask, items):
        inputs = mask, place.dense(items if len(mask) == length else items[: len(mask)])
        room, found = primitives.selection(place, "select_masked", inputs, given, None, 0)
        result = place.first(room, int(found[0]))
    else:
        result = take_along(place, items, nonzero_indices(place, mask), axis, True)
    if out is not None:
        place.check_out(out, result.shape)
    kept: Array = place.deliver(result, out)
    return kept


@public(has_size)
def extract(condition: Any, arr: Array, *, size: int | None = None, fill_value: float = 0) -> Array:
    """arr[condition] for a mask of the array's shape, as numpy.extract. `size` is compress's."""
    place = locate(arr)[0]
    mask = flat(place, place.operand("condition", condition))
    return compress(mask, arr, size=size, fill_value=fill_value)
