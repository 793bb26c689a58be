"""Unusual inputs that work, and bad ones that get a clear error."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest

import upsweep
from inputs import only

REFUSALS = [
    (lambda a: upsweep.cumsum(a, axis=1), np.exceptions.AxisError, "axis 1 is out of bounds"),
    (lambda a: upsweep.cumsum(a, axis=0.5), TypeError, "integer"),
    (lambda a: upsweep.cumsum(a, dtype=complex), TypeError, "does not take complex128"),
    (lambda a: upsweep.cumsum(a, out=a[:2]), ValueError, "out has the shape (2,)"),
    (lambda a: upsweep.cumsum(a, out=[0] * 4), TypeError, "out must be a"),
    (lambda a: upsweep.cumsum(a[:3], out=a[1:]), ValueError, "in and out overlap"),
    (lambda a: upsweep.sort(a, kind="best"), ValueError, "kind is 'best'"),
    (lambda a: upsweep.sort(a, kind=""), ValueError, "kind is ''"),
    (lambda a: upsweep.topk(a, 1.5), TypeError, "k must be an integer"),
    (lambda a: upsweep.segmented_scan(a, rows=2.0), TypeError, "rows must be an integer"),
    (lambda a: upsweep.Flock(2.5), TypeError, "count must be an integer"),
    (lambda a: upsweep.Flock(3, cohesion=5), TypeError, "cohesion is 5, but must be a pair"),
    (lambda a: upsweep.Flock(3, alignment=(1, 2, 3)), TypeError, "alignment is (1, 2, 3)"),
    (lambda a: upsweep.Flock(3, separation=(1, "2")), TypeError, "the weight of separation"),
    (lambda a: upsweep.Flock(3, box=None), TypeError, "box must be a real number"),
    (lambda a: upsweep.topk(a, 5), ValueError, "k is 5"),
    (lambda a: upsweep.topk(a, -1), ValueError, "k is -1"),
    (lambda a: upsweep.compress([[1]], a), ValueError, "one dimension"),
    (lambda a: upsweep.compress([0, 0, 0, 0, 1], a), IndexError, "past the axis's length"),
    (lambda a: upsweep.segmented_scan(a), TypeError, "exactly one of"),
    (lambda a: upsweep.segmented_scan(a, rows=2, keys=a), TypeError, "exactly one of"),
    (lambda a: upsweep.segmented_scan(a, "mean", rows=2), ValueError, "op is 'mean'"),
    (lambda a: upsweep.segmented_scan(a, rows=3), ValueError, "4 items are not whole rows of 3"),
    (lambda a: upsweep.segmented_scan(a, rows=2, initial=0.5), ValueError, "i64 can hold"),
    (lambda a: upsweep.segmented_scan(a, rows=2, initial="1"), TypeError, "real number"),
    (lambda a: upsweep.segmented_scan(a, keys=[0.5] * 4), ValueError, "an integer type"),
    (lambda a: upsweep.segmented_scan(a, heads=[1]), ValueError, "heads has 1 items"),
    (lambda a: upsweep.segmented_scan(a, offsets=[0, 3, 1, 4]), ValueError, "never fall"),
    (lambda a: upsweep.segmented_reduce(a, offsets=[0, 9]), ValueError, "never fall"),
    (lambda a: upsweep.segmented_reduce(a, offsets=a[:0]), ValueError, "offsets is empty"),
    (lambda a: upsweep.segmented_reduce(a, rows=0), ValueError, "rows is 0"),
    (lambda a: upsweep.reduce_by_key([1], a), ValueError, "keys has 1 items"),
    (lambda a: upsweep.cumsum(a, axis=0, dim=0), TypeError, "axis or dim"),
    (lambda a: upsweep.segmented_scan(a.reshape(2, 2), rows=4, axis=1), ValueError, "2 items are"),
    (lambda a: upsweep.segmented_scan(a[None], offsets=[0, 3], axis=1), ValueError, "never fall"),
    (lambda a: upsweep.recurrence([1, 2], a), ValueError, "does not broadcast to (4,)"),
    (lambda a: upsweep.recurrence(1, a, initial=[1, 2]), ValueError, "initial has the shape"),
    (lambda a: upsweep.recurrence(1, a, initial=1, keys=a), ValueError, "by offsets or by rows"),
    (lambda a: upsweep.reduce_by_id(a, a, groups=4), ValueError, "an id is not less"),
    (lambda a: upsweep.reduce_by_id([0], a), ValueError, "must begin with that of ids"),
    (lambda a: upsweep.reduce_by_id([0.5] * 4, a), TypeError, "an integer type"),
    (lambda a: upsweep.group(a, -1), ValueError, "groups is -1"),
    (lambda a: upsweep.bincount(-a), ValueError, "negative"),
    (lambda a: upsweep.take(a, [4]), IndexError, "out of range"),
    (lambda a: upsweep.take(a.reshape(2, 2), [2], 1), IndexError, "out of range"),
    (lambda a: upsweep.take(a, [-5]), IndexError, "out of range"),
    (lambda a: upsweep.quantile(a, 50), ValueError, "from 0 to 1"),
    (lambda a: upsweep.quantile(a, 0.5, method="mean"), ValueError, "method is 'mean'"),
    (lambda a: upsweep.searchsorted(a, 1, "up"), ValueError, "side is 'up'"),
    (lambda a: upsweep.sort_pairs(a, [1]), ValueError, "for each key"),
]


def test_refusals_leave_the_data_and_the_context_usable(kind):
    items = kind.make([1, 2, 3, 4])
    for call, error, words in REFUSALS:
        with pytest.raises(error, match=re.escape(words)):
            call(items)
        kind.check(upsweep.segmented_scan(items, offsets=[0, 4]), np.int64([1, 3, 6, 10]))


def test_unchecked_bad_data_is_not_blamed_on_a_later_call(kind):
    items = kind.make([1, 2, 3, 4])
    kind.check(upsweep.reduce_by_id(items, items, groups=3, check=False), np.int64([0, 1, 2]))
    upsweep.segmented_scan(items, offsets=[0, 9, 1], check=False)
    kind.check(upsweep.segmented_reduce(items, offsets=[0, 4]), np.int64([10]))


def test_no_dimensions(kind):
    item = kind.make(np.int64(5))
    for call in (upsweep.cumsum, upsweep.sort, upsweep.unique):
        kind.check(call(item), np.int64([5]))
    kind.check(upsweep.flatnonzero(item), np.int64([0]))


def test_what_only_numpy_has():
    items = np.int32([3, 1, 2])
    read_only = np.frombuffer(items.tobytes(), "int32")
    unaligned = np.frombuffer(b"." + items.tobytes(), "int32", offset=1)
    field = np.rec.fromarrays([items.astype("int8"), items])["f1"]
    for array in (
        read_only,
        unaligned,
        field,
        items.astype(">i4"),
        items[::-1].copy()[::-1],
        [3, 1, 2],
    ):
        assert upsweep.cumsum(array).tolist() == [3, 4, 6]
        assert upsweep.sort(array).tolist() == [1, 2, 3]
        assert upsweep.compress([0, 1, 1], array).tolist() == [1, 2]
        assert upsweep.segmented_reduce(items, keys=array).tolist() == [3, 1, 2]
    assert upsweep.cumsum(np.broadcast_to(2, 3)).tolist() == [2, 4, 6]
    assert upsweep.sort(items, out=np.zeros(3, ">i4")).tolist() == [1, 2, 3]
    with pytest.raises(ValueError, match="out is read-only"):
        upsweep.sort(items, out=read_only)
    for array in (items.astype(complex), ["a"], [None], np.ma.array(items, mask=[0, 1, 0])):
        with pytest.raises(TypeError, match="Upsweep does not take"):
            upsweep.sort(array)


@only("torch_cpu", "torch_cuda")
def test_what_only_pytorch_has(kind):
    weights = kind.make([1.0, 2.0]).requires_grad_()
    with pytest.raises(RuntimeError, match="leaf Variable"):
        upsweep.cumsum(weights.detach(), out=weights)
    with pytest.raises(TypeError, match="on meta"):
        upsweep.cumsum(weights.detach().to("meta"))
    with pytest.raises(TypeError, match="condition must be a NumPy array"):
        upsweep.compress(weights > 1, np.ones(2))
    kind.check(upsweep.cumsum(kind.make([2j]).conj().imag), np.float64([-2]))

    saved = kind.make([3.0, 4.0])
    loss = (weights * saved).sum()
    upsweep.cumsum(saved, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_the_manuals_examples():
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", manual, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@pytest.mark.parametrize("name", ["quick", "m", "Heapsort", "STABLE"])
def test_kind_goes_by_its_first_letter(name):
    np.testing.assert_array_equal(upsweep.sort([2, 1], kind=name), np.sort([2, 1], kind=name))
    assert upsweep.argsort([2, 1], kind=name).tolist() == [1, 0]


def test_empty_lists_serve_as_keys():
    results = *upsweep.run_lengths([]), *upsweep.reduce_by_key([], [])
    results += upsweep.segmented_scan([], keys=[]), upsweep.segmented_reduce([], keys=[])
    assert [result.shape for result in results] == [(0,)] * 6


def test_any_byte_but_zero_is_true(kind):
    """Pillow's 1-bit images hold 255."""
    flags = kind.make(np.uint8([255, 0, 2, 1])).view(kind.make(np.bool_([True])).dtype)
    plain = kind.make(np.bool_([1, 0, 1, 1]))
    kind.check(upsweep.cumsum(flags), np.int64([1, 1, 2, 3]))
    kind.check(upsweep.argsort(flags), np.int64([1, 0, 2, 3]))
    for call in (
        lambda a: upsweep.cumprod(a, dtype=np.float32),
        lambda a: upsweep.cumsum(a, dtype=np.int8),
        lambda a: upsweep.cumsum(a.reshape(2, 2), axis=0),
        lambda a: upsweep.topk(a, 3)[1],
        lambda a: upsweep.unique(a, return_counts=True)[1],
        lambda a: upsweep.unique(a.reshape(4, 1), axis=0, return_inverse=True)[1],
        lambda a: upsweep.run_lengths(a)[1],
        lambda a: upsweep.segmented_reduce(a, keys=a),
        lambda a: upsweep.segmented_scan(a, heads=a),
    ):
        kind.check(call(flags), kind.read(call(plain)))


def test_a_product_stays_zero(kind):
    rows = kind.make(np.tile(np.arange(100, dtype=np.float32), (3, 1)))
    kind.check(upsweep.cumprod(rows), np.zeros(300, np.float32))
    kind.check(upsweep.cumprod(rows, axis=1), np.zeros((3, 100), np.float32))
