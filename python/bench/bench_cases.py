"""The jobs that are timed: each as Upsweep's call and a peer's, with a check of the result."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch

import upsweep

SMALL_COUNT = 1000

Call = Callable[[], Any]


class Case(NamedTuple):
    name: str
    inputs: tuple[Any, ...]  # tensors on the GPU, against PyTorch; or arrays, against NumPy
    ours: Call
    theirs: Call
    is_right: Callable[[Any, Any], bool] = torch.equal


def cumsum_case(name: str, x: Any, tolerance: float = 1e-5) -> Case:
    def is_close(ours: Any, theirs: Any) -> bool:
        exact = x.double().cumsum(-1)
        return bool((ours - exact).abs_().max() <= tolerance * exact.abs().max())

    return Case(name, (x,), lambda: upsweep.cumsum(x, -1), lambda: torch.cumsum(x, -1), is_close)


def order_case(name: str, x: Any, ours: Call, theirs: Call) -> Case:
    def agrees(ours: Any, theirs: Any) -> bool:
        values, indices = ours
        return bool(
            torch.equal(values, theirs.values) and torch.equal(x.gather(-1, indices), values)
        )

    return Case(name, (x,), ours, theirs, agrees)


def sort_case(name: str, x: Any) -> Case:
    return order_case(name, x, lambda: upsweep.sort_with_indices(x), lambda: torch.sort(x))


def top_case(k: int, x: Any, note: str = "") -> Case:
    """PyTorch's quickest way to a top of one is max."""
    name = f"top {k:,} of {x.shape[0]:,} x {x.shape[1]:,}{note}"
    theirs: Call = (lambda: x.max(-1, keepdim=True)) if k == 1 else (lambda: x.topk(k))
    return order_case(name, x, lambda: upsweep.topk(x, k), theirs)


def normal(*shape: int) -> Any:
    return torch.randn(shape, device="cuda")


def headline(count: int) -> Iterator[Case]:
    x = normal(count)
    mask = x > 0
    yield cumsum_case("cumsum", x, 1e-4)
    yield cumsum_case("cumsum along rows of 16", x.view(-1, 16))
    yield Case("x[mask], half kept", (x, mask), lambda: upsweep.compress(mask, x), lambda: x[mask])
    yield sort_case("sort, with indices", x)
    yield order_case("top 1,000", x, lambda: upsweep.topk(x, 1000), lambda: torch.topk(x, 1000))
    few = x[:SMALL_COUNT]
    yield cumsum_case("cumsum, wall clock a call", few)
    yield sort_case("sort, wall clock a call", few)
    yield order_case(
        "top 10, wall clock a call", few, lambda: upsweep.topk(few, 10), lambda: few.topk(10)
    )
    yield cumsum_case("cumsum along rows of 1,024", x.view(-1, 1024))
    yield cumsum_case("cumsum of bf16", x.bfloat16(), 1e-2)
    yield Case(
        "nonzero of a mask",
        (mask,),
        lambda: upsweep.flatnonzero(mask),
        lambda: mask.nonzero()[:, 0],
    )
    yield sort_case("sort along rows of 1,024, with indices", x.view(-1, 1024))
    yield Case("unique", (x,), lambda: upsweep.unique(x), lambda: torch.unique(x))


def shapes() -> Iterator[Case]:
    for rows in 1, 16, 256:
        yield top_case(50, normal(rows, 131072))
    yield top_case(1, normal(256, 131072))
    yield top_case(32, normal(4096, 4096).bfloat16(), " bf16")
    yield top_case(8, normal(32768, 256))
    yield top_case(8, normal(32768, 256).bfloat16(), " bf16")
    bits = torch.randint(1 << 16, (262144,), device="cuda")
    yield sort_case("sort of u8, with indices", bits.to(torch.uint8))
    yield sort_case("sort of i16, with indices", bits.to(torch.int16))

    keys, queries = torch.rand(1 << 24, device="cuda").sort()[0], torch.rand(1 << 24, device="cuda")
    yield Case(
        "searchsorted",
        (keys, queries),
        lambda: upsweep.searchsorted(keys, queries),
        lambda: torch.searchsorted(keys, queries),
    )


def cliffs() -> Iterator[Case]:
    scores = normal(7280, 4609)
    rows, columns = (torch.arange(length, device="cuda") for length in scores.shape)
    later = columns > rows[:, None] % len(columns)
    yield top_case(50, scores)
    yield top_case(50, scores.masked_fill(later, -torch.inf), ", causal mask")
    table = normal(1000, 1000)
    yield Case(
        "unique rows of 1,000 x 1,000",
        (table,),
        lambda: upsweep.unique(table, axis=0),
        lambda: torch.unique(table, dim=0),
    )


def host_sort_case(name: str, x: Any) -> Case:
    return Case(name, (x,), lambda: upsweep.sort(x), lambda: np.sort(x), np.array_equal)


def neighbour_case(points: Any, radius: float) -> Case:
    """SciPy lists each pair once, where we list it from both ends, and measures in float64."""
    from scipy.spatial import cKDTree

    def theirs() -> Any:
        tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
        return tree.query_pairs(radius, output_type="ndarray")

    def agrees(ours: Any, pairs: Any) -> bool:
        counts = np.bincount(pairs.ravel(), minlength=len(points))
        return bool(np.abs(np.diff(ours[0]) - counts).sum() <= 1e-4 * len(pairs))

    ours = partial(upsweep.neighbours, points, radius)
    return Case("lists of 42 neighbours, against SciPy", (points,), ours, theirs, agrees)


def on_cpu() -> Iterator[Case]:
    random = np.random.default_rng(0)
    yield host_sort_case("sort of u32", random.integers(1 << 32, size=1 << 24, dtype=np.uint32))
    yield host_sort_case("sort of f64", random.standard_normal(1 << 24))

    k, logits = 50, random.standard_normal((32, 50257), dtype=np.float32)

    def same_top(ours: Any, unordered: Any) -> bool:
        values, indices = ours
        wanted = np.sort(np.take_along_axis(logits, unordered, -1))[:, ::-1]
        found = np.take_along_axis(logits, indices, -1)
        return bool(np.array_equal(values, wanted) and np.array_equal(found, wanted))

    yield Case(
        "top 50 of 32 x 50,257",
        (logits,),
        lambda: upsweep.topk(logits, k),
        lambda: np.argpartition(logits, -k)[:, -k:],
        same_top,
    )

    block = random.integers(-3, 4, (48, 64, 80, 72)).astype(np.float32)
    for axis in range(block.ndim):
        name = f"cumsum of 48 x 64 x 80 x 72, axis {axis}"
        ours, theirs = (partial(each.cumsum, block, axis) for each in (upsweep, np))
        yield Case(name, (block,), ours, theirs, np.array_equal)

    table, kept = random.standard_normal((6324, 6324), dtype=np.float32), random.random(6324) < 0.01
    yield Case(
        "1% of the columns of 6,324 x 6,324",
        (table, kept),
        lambda: upsweep.compress(kept, table, axis=1),
        lambda: np.compress(kept, table, axis=1),
        np.array_equal,
    )

    yield neighbour_case(random.uniform(0, 47, (1 << 20, 3)).astype(np.float32), 1)
