"""Reversed scans, segments along an axis, and the recurrence, against NumPy and plain loops."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes

import upsweep
from inputs import axes_of, exact_arrays, generators, layouts
from test_scan import accumulate, names
from test_segmented import UFUNCS, identity, ops, segments

tables = array_shapes(max_dims=3, min_side=0, max_side=8) | st.sampled_from(
    [(700, 16), (2, 900, 3)]
)


@given(names, exact_arrays(), layouts, st.data())
def test_reversed_scans(kind, name, array, layout, data):
    axis = data.draw(axes_of(array))
    wanted = np.flip(accumulate(name, np.flip(array, axis), axis), axis)
    kind.check(getattr(upsweep, name)(kind.laid_out(array, layout), dim=axis, reverse=True), wanted)


@given(
    exact_arrays(tables, ["float32", "int16", "bool"]),
    ops,
    st.booleans(),
    st.sampled_from([None, 1]),
    st.data(),
)
def test_segments_along_an_axis(kind, array, op, reverse, initial, data):
    axis = data.draw(st.integers(0, array.ndim - 1))
    way, marks, offsets = data.draw(segments(array.shape[axis]))
    dtype = UFUNCS[op].accumulate(array.ravel()[:0]).dtype
    records = np.moveaxis(array, axis, 0).astype(dtype)
    scanned, totals = (
        np.empty_like(records),
        np.empty((len(offsets) - 1, *records.shape[1:]), dtype),
    )
    step = -1 if reverse else 1
    with np.errstate(all="ignore"):
        for segment, (first, end) in enumerate(pairwise(offsets)):
            piece = records[first:end]
            totals[segment] = UFUNCS[op].reduce(piece, initial=identity(op, dtype))
            running = UFUNCS[op].accumulate(piece[::step])[::step]
            scanned[first:end] = (
                running if initial is None else UFUNCS[op](dtype.type(initial), running)
            )
    options = {way: marks, "axis": axis - array.ndim}
    got = upsweep.segmented_scan(kind.make(array), op, reverse=reverse, initial=initial, **options)
    kind.check(got, np.moveaxis(scanned, 0, axis))
    kind.check(
        upsweep.segmented_reduce(kind.make(array), op, **options), np.moveaxis(totals, 0, axis)
    )


@given(tables, generators, st.booleans(), st.booleans(), layouts, st.data())
def test_recurrence(kind, shape, random, reverse, has_initial, layout, data):
    axis = data.draw(st.integers(0, len(shape) - 1))
    terms = random.integers(-3, 4, shape).astype("float32")
    factor_shape = [data.draw(st.sampled_from([1, length])) for length in shape]
    factors = random.choice(
        np.float32([1, -1, 0]), factor_shape[data.draw(st.integers(0, len(shape))) :]
    )
    options, offsets = {}, [0, shape[axis]]
    if data.draw(st.booleans()):
        way, options[way], offsets = data.draw(segments(shape[axis]))
        has_initial &= way in ("offsets", "rows")
    records, each = (np.moveaxis(np.broadcast_to(a, shape), axis, 0) for a in (terms, factors))
    starts = random.integers(9, size=(len(offsets) - 1, *records.shape[1:])) * has_initial
    wanted = np.empty_like(records)
    for value, (first, end) in zip(starts, pairwise(offsets), strict=True):
        for record in range(first, end)[:: -1 if reverse else 1]:
            wanted[record] = value = each[record] * value + records[record]
    if has_initial:
        options["initial"] = kind.make(np.moveaxis(starts, 0, axis) if options else starts[0])
    given = kind.laid_out(factors, layout), kind.laid_out(terms, layout)
    kind.check(
        upsweep.recurrence(*given, axis, reverse=reverse, **options), np.moveaxis(wanted, 0, axis)
    )


def test_numbers_and_lists_take_the_terms_type(kind):
    ones = kind.make(np.ones(4, "float32"))
    kind.check(upsweep.recurrence(0.5, ones), np.float32([1, 1.5, 1.75, 1.875]))
    kind.check(upsweep.recurrence([0.5], ones, initial=2), np.float32([2, 2, 2, 2]))
    kind.check(
        upsweep.recurrence([0.5, 0, 0.5], kind.make([1, 2, 3]), reverse=True), np.float64([2, 2, 3])
    )


@given(exact_arrays(tables, ["int16"]), layouts, st.data())
def test_segmented_sorts_along_an_axis(kind, array, layout, data):
    axis = data.draw(st.integers(0, array.ndim - 1))
    way, marks, offsets = data.draw(segments(array.shape[axis]))
    options, records = {way: marks, "axis": axis}, np.moveaxis(array, axis, 0)
    order, top = (
        np.empty(records.shape, "int64"),
        np.full((len(offsets) - 1, 2, *records.shape[1:]), -1),
    )
    keys = np.empty_like(records)
    for best, (first, end) in zip(top, pairwise(offsets), strict=True):
        order[first:end] = np.argsort(records[first:end], 0, stable=True)
        keys[first:end] = np.sort(records[first:end], 0)
        best[: end - first] = order[first:end][:2]
    given = kind.laid_out(array, layout)
    kind.check(upsweep.segmented_sort(given, **options), np.moveaxis(keys, 0, axis))
    kind.check(upsweep.segmented_argsort(given, **options), np.moveaxis(order, 0, axis))
    indices = upsweep.segmented_topk(given, 2, largest=False, **options).indices
    kind.check(indices, np.moveaxis(top, (0, 1), (axis, axis + 1)))
