"""The library works along the last axis of a contiguous array. This brings any axis there."""

import math
from typing import Any

from numpy.exceptions import AxisError

from ._arguments import integer
from ._places import Place


def size_of(array: Any) -> int:
    return math.prod(array.shape)


def flat(place: Place, array: Any) -> Any:
    array = place.dense(array)
    return array if array.ndim == 1 else array.ravel()


def along(place: Place, array: Any, axis: int | None) -> tuple[Any, int]:
    """An array of at least one dimension, flattened for None, and its axis counted from the end."""
    if axis is None:
        return array if array.ndim == 1 else flat(place, array), -1
    if array.ndim == 0:
        array = flat(place, array)
    axis, dimensions = integer("axis", axis), array.ndim
    if not -dimensions <= axis < dimensions:
        raise AxisError(axis, dimensions)
    return array, axis % dimensions - dimensions


def swap(array: Any, axis: int) -> Any:
    """A view with `axis` last. Doing it again restores the order."""
    return array if axis == -1 or array is None else array.swapaxes(axis, -1)


def restore(place: Place, result: Any, axis: int, out: Any = None) -> Any:
    """A result that was computed with `axis` last, as the caller gets it."""
    result = swap(result, axis)
    return place.dense(result) if out is None else place.deliver(result, out)
