"""Makes every call of version 0.1.0's Python package, and prints the results."""

from typing import Any

import numpy as np

import upsweep as up


def show(name: str, result: Any) -> None:
    for array in result if isinstance(result, tuple) else (result,):
        print(name, array.dtype, *array.shape, ":", *array.ravel())


items = np.array([1, 5, 0, 1, -2, 0, 3, 5], np.int32)
table = np.array([[0.1, -7, 2.5, 0.5], [30, 0.3, -1, 9]], np.float32)
keys = np.array([0, 0, 0, 1, 1, 3, 3, 3])

show("cumsum", up.cumsum(items, 0, np.int16, np.empty(8, np.int16), exclusive=True))
show("booleans", up.cumsum(items > 0))
show("cumprod", up.cumprod(table, axis=1))
show("cummin", up.cummin(table, axis=0))
show("cummax", up.cummax(table))
show("flatnonzero", up.flatnonzero(items))
show("compress", up.compress([True, False, True], table, axis=1))
show("extract", up.extract(table > 1, table))
show("by_keys", up.segmented_scan(items, "max", keys=keys, initial=2))
show("by_heads", up.segmented_scan(items, heads=items == 0, exclusive=True))
show("by_offsets", up.segmented_reduce(items, offsets=[0, 3, 3, 8]))
show("by_rows", up.segmented_reduce(table, "min", rows=2, dtype=np.float64))
show("reduce_by_key", up.reduce_by_key(keys, items, "product"))
show("run_lengths", up.run_lengths(keys))
show("sort", up.sort(table, axis=None, kind="stable", descending=True))
show("argsort", up.argsort(items, stable=True))
show("sort_with_indices", up.sort_with_indices(table, 0))
show("topk", up.topk(table, 2, largest=False))
show("unique", up.unique(items, return_index=True, return_inverse=True, return_counts=True))
show("unique_rows", up.unique(keys.reshape(4, 2) // 2, axis=0))

flock = up.Flock(4, backend="cpu", seed=7, cohesion=(4, 0.02), box=8, boundary="periodic")
flock.set_state(flock.state())
flock.step(3)
show("state", flock.state())
show("neighbours", flock.neighbours())
print(len(flock))
up.release_scratch()
