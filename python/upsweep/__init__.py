"""Scans, selection, sorting, grouping and flocking of NumPy, PyTorch, CuPy and JAX arrays.

A function runs where its array is, on the CPU or a GPU, and returns the same kind of array there.
"""

from ._flock import Flock
from ._ids import bincount, group, reduce_by_id
from ._native import VERSION as _VERSION
from ._neighbours import neighbours
from ._order import median, quantile, searchsorted
from ._places import release_scratch
from ._recurrence import recurrence
from ._scan import cummax, cummin, cumprod, cumsum
from ._segmented import (
    offsets_from_keys,
    reduce_by_key,
    run_lengths,
    segmented_reduce,
    segmented_scan,
)
from ._segmented_sort import segmented_argsort, segmented_sort, segmented_topk
from ._select import compress, extract, flatnonzero, take
from ._sort import argsort, merge, sort, sort_pairs, sort_with_indices, topk
from ._unique import unique

__version__ = _VERSION
__all__ = [
    "Flock",
    "argsort",
    "bincount",
    "compress",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "extract",
    "flatnonzero",
    "group",
    "median",
    "merge",
    "neighbours",
    "offsets_from_keys",
    "quantile",
    "recurrence",
    "reduce_by_id",
    "reduce_by_key",
    "release_scratch",
    "run_lengths",
    "searchsorted",
    "segmented_argsort",
    "segmented_reduce",
    "segmented_scan",
    "segmented_sort",
    "segmented_topk",
    "sort",
    "sort_pairs",
    "sort_with_indices",
    "take",
    "topk",
    "unique",
]
