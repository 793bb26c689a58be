"""Ids, quantiles, searches, gathers and sorts of segments, against NumPy."""

import warnings
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes

import upsweep
from inputs import INTEGERS, arrays, axes_of, exact_arrays, generators, layouts, lines, shapes
from test_segmented import UFUNCS, identity, ops, segments

NUMBERS = ["float32", "float64", "int8", "uint16", "int64"]
filled_shapes = array_shapes(max_dims=3, max_side=6) | st.sampled_from([(70_001,), (9, 4100)])


@given(exact_arrays(), ops, layouts, st.sampled_from([1, 7, 5000]), generators, st.booleans())
def test_reduce_by_id(kind, array, op, layout, groups, random, tells):
    ids = random.integers(-1, groups, len(array))
    groups = groups if tells else ids.max(initial=-1) + 1
    dtype = UFUNCS[op].accumulate(array.ravel()[:0]).dtype
    wide = "float64" if dtype.kind == "f" else dtype
    wanted = np.full((groups, *array.shape[1:]), identity(op, dtype), wide)
    with np.errstate(all="ignore"):
        UFUNCS[op].at(wanted, ids[ids >= 0], array[ids >= 0].astype(wide))
    given = kind.laid_out(ids, layout), kind.laid_out(array, layout)
    kind.check(
        upsweep.reduce_by_id(*given, op, groups=groups if tells else None), wanted.astype(dtype)
    )


def test_the_mean_of_an_empty_group_is_nan(kind):
    got = upsweep.reduce_by_id([[2, 0], [2, -1]], kind.make([[1, 2], [4, 9]]), "mean", groups=4)
    kind.check(got, np.array([2, np.nan, 2.5, np.nan]))


@given(lines, st.sampled_from(INTEGERS), generators, st.sampled_from([0, 200]))
def test_group_and_bincount(kind, shape, dtype, random, minlength):
    ids = random.integers(0, 100, shape).astype(dtype)
    counts = np.bincount(ids.astype("int64"), minlength=minlength)
    kind.check(upsweep.bincount(kind.make(ids), minlength=minlength), counts)
    weights = random.integers(9, size=shape).astype("float32")
    wanted = np.bincount(ids.astype("int64"), weights, minlength).astype("float64")
    kind.check(upsweep.bincount(kind.make(ids), weights, minlength), wanted)
    order, offsets = upsweep.group(kind.make(ids), minlength or None)
    kind.check(order, np.argsort(ids, kind="stable"))
    kind.check(offsets, np.cumsum([0, *counts]))
    kind.check(
        upsweep.offsets_from_keys(kind.make(np.sort(ids)), minlength or None),
        np.cumsum([0, *counts]),
    )


@given(
    arrays(filled_shapes, NUMBERS),
    st.sampled_from([0.5, 0.0, 0.3, [0.99, 0.25, 1], [[0.1], [0.7]]]),
    st.sampled_from(["linear", "lower", "higher", "nearest", "midpoint"]),
    st.booleans(),
    layouts,
    st.data(),
)
def test_quantiles(kind, array, q, method, keepdims, layout, data):
    array = np.where(np.isinf(array), 9, array)  # between infinities, NumPy gives NaN
    axis = data.draw(axes_of(array) | st.just(tuple({0, array.ndim - 1})))
    given = kind.laid_out(array, layout)
    pairs = [
        (upsweep.median(given, axis, keepdims=keepdims), np.median, ()),
        (upsweep.quantile(given, q, axis, method=method, keepdims=keepdims), np.quantile, (q,)),
    ]
    for got, function, shares in pairs:
        options = {"axis": axis, "keepdims": keepdims} | ({"method": method} if shares else {})
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            dtype = function(array, *shares, **options).dtype
            wanted = function(array.astype("float64"), *shares, **options)
        got = kind.read(got)
        assert (got.dtype, got.shape) == (dtype, np.shape(wanted))
        scale = np.abs(np.nan_to_num(array).astype("float64")).max()
        np.testing.assert_allclose(got, wanted, rtol=0, atol=scale * 1e-6)


def test_known_medians(kind):
    for items, wanted in ([4, 1, 3, 2], 2.5), ([1, np.nan, 2], np.nan), ([np.inf] * 2, np.inf):
        kind.check(upsweep.median(kind.make(items)), np.array(wanted))
    count = 2**24 + 1
    kind.check(upsweep.median(kind.make(np.arange(count, dtype="int32")[::-1])), np.array(2.0**23))


@given(arrays(lines), arrays(shapes), st.sampled_from(["left", "right"]), layouts)
def test_searchsorted(kind, keys, queries, side, layout):
    keys = np.sort(keys)
    got = upsweep.searchsorted(kind.laid_out(keys, layout), kind.laid_out(queries, layout), side)
    kind.check(got, np.searchsorted(keys, queries, side))


def test_searchsorted_takes_numbers_and_a_sorter(kind):
    keys = kind.make(np.int32([3, 1, 2]))
    kind.check(upsweep.searchsorted(keys, 1.5, sorter=[1, 2, 0]), np.array(1))
    kind.check(upsweep.searchsorted(keys[:2], [4, 3, 0], descending=True), np.array([0, 0, 2]))


@given(arrays(filled_shapes), array_shapes(min_dims=0, min_side=0), generators, layouts, st.data())
def test_take(kind, array, shape, random, layout, data):
    axis = data.draw(axes_of(array))
    length = array.size if axis is None else array.shape[axis]
    indices = random.integers(-length, length, shape, "int32")
    got = upsweep.take(kind.laid_out(array, layout), kind.make(indices), axis)
    kind.check(got, np.asarray(np.take(array, indices, axis)))


@given(arrays(), st.integers(0, 50), generators, st.data())
def test_a_size_cuts_or_pads(kind, array, size, random, data):
    axis = data.draw(st.integers(0, array.ndim - 1))
    mask = random.random(array.shape[axis]) < 0.5
    padding = [(0, size * (each == axis)) for each in range(array.ndim)]
    wanted = np.pad(np.compress(mask, array, axis), padding, constant_values=1).take(
        range(size), axis
    )
    kind.check(upsweep.compress(mask, kind.make(array), axis, size=size, fill_value=1), wanted)
    wanted = np.pad(np.flatnonzero(array), (0, size), constant_values=-1)[:size]
    kind.check(upsweep.flatnonzero(kind.make(array), size=size, fill_value=-1), wanted)
    wanted = np.pad(array[array > 0], (0, size))[:size]
    kind.check(upsweep.extract(array > 0, kind.make(array), size=size), wanted)


@given(arrays(lines, NUMBERS), st.integers(0, 4), st.data())
def test_sorts_of_segments(kind, array, k, data):
    way, marks, offsets = data.draw(segments(array.size))
    options, given = {way: marks}, kind.make(array)
    pieces = [array[first:end] for first, end in pairwise(offsets)]
    orders = [np.argsort(piece, kind="stable") for piece in pieces]
    kind.check(upsweep.segmented_argsort(given, **options), np.concatenate([offsets[:0], *orders]))
    kind.check(
        upsweep.segmented_sort(given, **options), np.concatenate([array[:0], *map(np.sort, pieces)])
    )

    values = np.full((len(pieces), k), identity("min", array.dtype), array.dtype)
    indices = np.full(values.shape, -1)
    for row, (piece, order) in enumerate(zip(pieces, orders, strict=True)):
        values[row, : len(order)], indices[row, : len(order)] = piece[order[:k]], order[:k]
    top = upsweep.segmented_topk(given, k, largest=False, **options)
    kind.check(top.values, values)
    kind.check(top.indices, indices)


@given(arrays(lines), arrays(lines), st.sampled_from([(), (2,)]), generators)
def test_pairs_and_merges(kind, keys, others, record, random):
    values = random.integers(1000, size=keys.shape + record, dtype="int16")
    order = np.argsort(keys, kind="stable")
    got = upsweep.sort_pairs(kind.make(keys), kind.make(values))
    kind.check(got[0], keys[order])
    kind.check(got[1], values[order])
    got = upsweep.merge(kind.make(np.sort(keys)), kind.make(np.sort(others)))
    kind.check(got, np.sort(np.concatenate([keys, others])))
