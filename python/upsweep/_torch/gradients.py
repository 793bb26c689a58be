"""The primitives' gradients. They are made of primitives and of work on each item by itself, so
they give the same bits on every run, and have gradients of their own.

A formula gets the place, the result's gradient, which arguments want one, the arguments, and the
results. A tensor that it has not asked to keep comes as its shape.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .. import _primitives as primitives
from .._native import EXCLUSIVE, FACTOR_PER_COLUMN, FACTOR_PER_RECORD, REVERSE
from .._places import Place
from .._segments import Segments, head_flags, segment_numbers

Formula = Callable[..., tuple[Any, ...]]
Kept = Callable[[tuple[Any, ...]], tuple[int, ...]]

formulas: dict[str, tuple[Formula, Kept]] = {}


def gradient_of(name: str, kept: Kept) -> Callable[[Formula], Formula]:
    def decorate(formula: Formula) -> Formula:
        formulas[name] = formula, kept
        return formula

    return decorate


class Walk:
    """Segments in a direction. Its methods take and give tensors with a row for each record."""

    def __init__(self, place: Place, segments: Segments, reverse: int, size: int) -> None:
        self.place, self.segments, self.reverse, self.size = place, segments, reverse, size
        self.count = size // (segments.width or 1)

    def rows(self, tensor: Tensor) -> Tensor:
        return tensor.reshape(self.count, self.segments.width)

    def back(self) -> "Walk":
        return Walk(self.place, self.segments, self.reverse ^ REVERSE, self.size)

    def firsts(self) -> Tensor:
        heads = head_flags(self.place, self.segments, self.count)
        return (heads.roll(-1) if self.reverse else heads)[:, None]

    def previous(self, tensor: Tensor, first: Any) -> Tensor:
        """Each record's forerunner, or `first` for one that begins its segment."""
        return torch.where(self.firsts(), first, tensor.roll(-1 if self.reverse else 1, 0))

    def scan(self, tensor: Tensor, op: str, flags: int = 0) -> Any:
        arguments = *self.segments, op, flags | self.reverse, self.place.type_of(tensor), False
        return primitives.scan(self.place, tensor.contiguous(), *arguments)

    def recur(self, factors: Tensor, terms: Tensor, flags: int = 0) -> Any:
        arrays = factors.contiguous(), terms.contiguous(), None
        return primitives.recur(self.place, *arrays, *self.segments, flags | self.reverse, False)

    def total(self, tensor: Tensor, count: int) -> Any:
        """The sum of each of the `count` segments."""
        arguments = "sum", (count, self.segments.width), self.place.type_of(tensor), False
        return primitives.reduce(self.place, tensor.contiguous(), *self.segments, *arguments)

    def spread(self, totals: Tensor) -> Any:
        """Each record's segment's row of `totals`."""
        numbers = segment_numbers(self.place, self.segments, self.count)
        width = self.segments.width
        table = totals.reshape(totals.numel() // (width or 1), width)
        return primitives.take(self.place, table, numbers, False, False)

    def product_of_others(self, items: Tensor) -> Any:
        """With no division, so that zeros are no trouble."""
        before, after = (walk.scan(items, "product", EXCLUSIVE) for walk in (self, self.back()))
        return before * after


def is_source(items: Tensor, results: Tensor) -> Tensor:
    return (items == results) | items.isnan()


@gradient_of("scan", lambda inputs: (2,) if inputs[5] == "sum" else (0, 2))
def scan(
    place: Place,
    gradient: Tensor,
    wanted: Any,
    items: Any,
    by: str,
    marks: Any,
    rows: int,
    width: int,
    op: str,
    flags: int,
    *rest: Any,
) -> tuple[Any, ...]:
    walk = Walk(place, Segments(by, marks, rows, width), flags & REVERSE, gradient.numel())
    back = walk.back()
    if op == "sum":
        return (back.scan(gradient, "sum", flags & EXCLUSIVE),)
    shape, items, gradient = items.shape, walk.rows(items), walk.rows(gradient)
    if flags & EXCLUSIVE:
        gradient = back.previous(gradient, 0)
    before = walk.scan(items, op, EXCLUSIVE)
    if op == "product":
        return ((before * back.recur(back.previous(items, 0), gradient)).reshape(shape),)
    # The gradients of a stretch of equal results go to the item that began it.
    beats = items < before if op == "min" else items > before
    begins = beats | (items.isnan() & ~before.isnan()) | walk.firsts()
    goes_on = back.previous((~begins).to(gradient.dtype), 0)
    return (torch.where(begins, back.recur(goes_on, gradient), 0).reshape(shape),)


@gradient_of("reduce", lambda inputs: (2,) if inputs[5] == "sum" else (0, 2, 9))
def reduce(
    place: Place,
    gradient: Tensor,
    wanted: Any,
    items: Any,
    by: str,
    marks: Any,
    rows: int,
    width: int,
    op: str,
    *rest: Any,
) -> tuple[Any, ...]:
    shape = items if op == "sum" else items.shape
    walk = Walk(place, Segments(by, marks, rows, width), 0, math.prod(shape))
    shares = walk.spread(gradient)
    if op == "product":
        shares = shares * walk.product_of_others(walk.rows(items))
    elif op != "sum":  # equal items share it, as in torch.amax
        sources = is_source(walk.rows(items), walk.spread(rest[-1]))
        ties = walk.total(sources.to(gradient.dtype), gradient.numel() // (width or 1))
        shares = torch.where(sources, shares / walk.spread(ties), 0)
    return (shares.reshape(shape),)


@gradient_of("recur", lambda inputs: (0, 2, 4, 9))
def recur(
    place: Place,
    gradient: Tensor,
    wanted: Any,
    factors: Tensor,
    shape: Any,
    initial: Any,
    by: str,
    marks: Any,
    rows: int,
    width: int,
    flags: int,
    check: bool,
    out: Tensor,
) -> tuple[Any, ...]:
    is_full = factors.numel() == gradient.numel() and initial is None
    if is_full and wanted[0] and not torch.is_grad_enabled():  # this way has no gradient of its own
        where = by, marks, rows, width, flags & REVERSE
        return (*primitives.recur_back(place, factors, out, gradient, *where), None)
    walk = Walk(place, Segments(by, marks, rows, width), flags & REVERSE, gradient.numel())
    back, spacing = walk.back(), flags & (FACTOR_PER_RECORD | FACTOR_PER_COLUMN)
    if spacing == FACTOR_PER_COLUMN or (not spacing and factors.numel() == 1):
        table = later = factors.reshape(1, -1)
    else:
        table = factors.reshape(walk.count, 1 if spacing else width)
        later = back.previous(table, 0)
    of_terms = back.recur(later, walk.rows(gradient), spacing)
    of_factors = of_initial = None
    if wanted[0]:
        before = walk.previous(walk.rows(out), 0 if initial is None else walk.spread(initial))
        of_factors = (of_terms * before).sum_to_size(table.shape).reshape(factors.shape)
    if wanted[2]:
        firsts = torch.where(walk.firsts(), of_terms * table, 0)
        of_initial = walk.total(firsts, initial.numel() // (width or 1)).reshape(initial.shape)
    return of_factors, of_terms.reshape(shape), of_initial


@gradient_of("reduce_by_id", lambda inputs: (0,) if inputs[3] == "sum" else (0, 1, 6))
def reduce_by_id(
    place: Place,
    gradient: Tensor,
    wanted: Any,
    ids: Tensor,
    items: Any,
    groups: int,
    op: str,
    *rest: Any,
) -> tuple[Any, ...]:
    ids = ids.long()
    is_kept = (ids >= 0) & (ids < groups)

    def spread(totals: Tensor, left_out: float) -> Any:
        table = torch.nn.functional.pad(totals, (0, 0, 0, 1), value=left_out)
        return primitives.take(place, table, torch.where(is_kept, ids, groups), False, False)

    shares = spread(gradient, 0)
    if op == "product":
        order, offsets = primitives.group(place, ids, groups, groups + 2, False)
        walk = Walk(place, Segments("offsets", offsets, 0, items.shape[1]), 0, items.numel())
        others = walk.product_of_others(primitives.take(place, items, order, True, False))
        shares = shares * torch.where(is_kept[:, None], scattered(others, order, items.shape), 0)
    elif op != "sum":
        sources = is_source(items, spread(rest[-1], 0))
        kind = place.type_of(gradient)
        ties = primitives.reduce_by_id(
            place, ids, sources.to(gradient.dtype), groups, "sum", kind, False
        )
        shares = torch.where(sources, shares / spread(ties, 1), 0)
    return None, shares


def scattered(rows: Tensor, indices: Tensor, shape: Any) -> Tensor:
    """Zeros, with `rows` at their distinct indices."""
    return rows.new_zeros(shape).index_copy(0, indices, rows)


def summed(place: Place, rows: Tensor, indices: Tensor, count: int) -> Any:
    """The same where indices repeat."""
    return primitives.reduce_by_id(place, indices, rows, count, "sum", place.type_of(rows), False)


@gradient_of("take", lambda inputs: (1,))
def take(
    place: Place,
    gradient: Tensor,
    wanted: Any,
    shape: Any,
    indices: Tensor,
    distinct: bool,
    *rest: Any,
) -> tuple[Any, ...]:
    width, indices = math.prod(shape[1:]), indices.reshape(-1)
    rows = gradient.reshape(indices.shape[0], width)
    if distinct:
        return (scattered(rows, indices, (shape[0], width)).reshape(shape),)
    return (summed(place, rows, indices, shape[0]).reshape(shape),)


@gradient_of("top", lambda inputs: (4,))
@gradient_of("sort_with_indices", lambda inputs: (3,))
def ordered(place: Place, gradient: Tensor, wanted: Any, shape: Any, *rest: Any) -> tuple[Any, ...]:
    return (gradient.new_zeros(shape).scatter(-1, rest[-1], gradient),)


@gradient_of("nth", lambda inputs: (3,))
def nth(place: Place, gradient: Tensor, wanted: Any, shape: Any, *rest: Any) -> tuple[Any, ...]:
    indices = rest[-1] + place.library.arange(shape[0])[:, None] * shape[1]
    total = summed(place, gradient.reshape(-1, 1), indices.reshape(-1), math.prod(shape))
    return (total.reshape(shape),)
