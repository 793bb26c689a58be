import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import upsweep
from inputs import arrays, axes_of, layouts, small_shapes


@given(arrays(), layouts)
def test_flatnonzero_matches_numpy(kind, array, layout):
    kind.check(upsweep.flatnonzero(kind.laid_out(array, layout)), np.flatnonzero(array))


@given(arrays(), layouts, st.data())
def test_compress_matches_numpy(kind, array, layout, data):
    axis = data.draw(axes_of(array))
    length = array.size if axis is None else array.shape[axis]
    lengths = st.just(length) | st.integers(0, length)
    condition = data.draw(arrays(st.tuples(lengths), ["bool", "uint8", "int32", "float32"]))
    if data.draw(st.booleans()):
        condition = np.append(condition, np.zeros(3, condition.dtype))
    wanted = np.compress(condition, array, axis)
    operands = kind.laid_out(condition, layout), kind.laid_out(array, layout)
    kind.check(upsweep.compress(*operands, axis), wanted)

    out = kind.laid_out(np.zeros_like(wanted), layout)
    assert upsweep.compress(*operands, axis, out) is out
    kind.check(out, wanted)


@given(arrays(), layouts, st.data())
def test_extract_is_indexing_by_a_mask(kind, array, layout, data):
    mask = data.draw(arrays(st.just(array.shape), ["bool"]))
    kind.check(upsweep.extract(kind.laid_out(mask, layout), kind.make(array)), array[mask])


def check_unique(kind, array, layout, flags, **options):
    got = upsweep.unique(kind.laid_out(array, layout), *flags, **options)
    # Among slices, NumPy puts NaN first for float16 and last for its other floats.
    wide = array.astype("float32") if array.dtype == "float16" else array
    values, *more = np.unique(wide, True, True, True, **options)
    wanted = values.astype(array.dtype), *more
    wanted = [part for part, flag in zip(wanted, (True, *flags), strict=True) if flag]
    for part, expected in zip(got if any(flags) else [got], wanted, strict=True):
        kind.check(part, expected)


flags = st.tuples(st.booleans(), st.booleans(), st.booleans())


@given(arrays(), layouts, flags, st.booleans())
def test_unique_matches_numpy(kind, array, layout, flags, equal_nan):
    check_unique(kind, array, layout, flags, equal_nan=equal_nan)


@given(arrays(small_shapes.filter(lambda shape: len(shape) > 1)), layouts, flags, st.data())
def test_unique_slices_match_numpy(kind, array, layout, flags, data):
    axis = data.draw(st.integers(-array.ndim, array.ndim - 1))
    picks = st.lists(st.integers(0, max(array.shape[axis] - 1, 0)), min_size=2, max_size=8)
    if array.shape[axis]:
        array = array.take(data.draw(picks), axis)
    check_unique(kind, array, layout, flags, axis=axis)


@pytest.mark.parametrize("shared", [0, 1, 15, 16, 69])
@pytest.mark.parametrize("filler", [1.0, np.nan])
def test_unique_rows_that_share_their_first_columns(kind, shared, filler):
    random = np.random.default_rng(shared)
    rows = random.standard_normal((20, 70), dtype=np.float32)
    rows[:, :shared] = filler
    rows = rows[random.integers(20, size=40)]
    order = np.lexsort(rows[:, shared:].T[::-1])
    is_new = np.r_[True, (rows[order][1:] != rows[order][:-1]).any(1)]
    values, firsts = upsweep.unique(kind.make(rows), return_index=True, axis=0)
    kind.check(firsts, order[is_new])
    kind.check(values, rows[order[is_new]])
