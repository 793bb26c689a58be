"""JAX, and libraries that the package knows only through DLPack."""

import sys

import numpy as np
import pytest

import upsweep as up
from inputs import only

TABLE = np.random.default_rng(0).integers(-3, 9, (40, 6)).astype("float32")
IDS = np.arange(40, dtype="int32") % 5 - 1
CALLS = [
    lambda x, ids: up.cumsum(ids, reverse=True),
    lambda x, ids: up.cummax(x, 0),
    lambda x, ids: up.topk(x, 2, 0),
    lambda x, ids: up.recurrence(-1, x, 0, initial=x[0]),
    lambda x, ids: up.reduce_by_id(ids, x, "max"),
    lambda x, ids: up.segmented_reduce(x, keys=ids, axis=0),
    lambda x, ids: up.compress(ids > 0, x, 0),
    lambda x, ids: up.median(x, 1),
    lambda x, ids: up.unique(x, True, True, True, axis=0),
    lambda x, ids: up.segmented_topk(x, 3, offsets=[0, 2, 240]),
]


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


@pytest.fixture
def jax(monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return pytest.importorskip("jax")


def test_a_gpu_array_stays_in_jax(jax, monkeypatch):
    if jax.default_backend() == "cpu":  # the same path, on the only device that there is
        monkeypatch.setattr(sys.modules["upsweep._libraries"], "DLPACK_GPUS", (1,))
    x, ids = jax.numpy.asarray(TABLE), jax.numpy.asarray(IDS)
    for call in CALLS:
        for got, wanted in zip(as_tuple(call(x, ids)), as_tuple(call(TABLE, IDS)), strict=True):
            assert isinstance(got, jax.Array) and got.device == x.device and got.dtype.itemsize <= 4
            np.testing.assert_array_equal(got, wanted)
    with pytest.raises(TypeError, match="cannot be written"):
        up.sort(x, out=x)


def test_a_host_array_of_jax_goes_through_numpy(jax):
    x = jax.device_put(TABLE, jax.devices("cpu")[0])
    assert type(up.sort(x)) is np.ndarray


def test_jit_is_refused(jax):
    with pytest.raises(TypeError, match=r"jax\.jit.* not supported"):
        jax.jit(up.cumsum)(jax.numpy.ones(3))


class Stranger:
    """An array with nothing but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __array_namespace__(self):
        return self

    def from_dlpack(self, array):
        return Stranger(sys.modules["cupy"].from_dlpack(array))


@only("cupy")
def test_any_gpu_array_comes_back_as_its_own_kind(kind):
    top = up.topk(Stranger(kind.make(TABLE)), 2)
    assert type(top.values) is Stranger
    kind.check(top.indices.array, up.topk(TABLE, 2).indices)
