"""Axes. Scans take an axis where it lies; sorts need it last."""

import math
from typing import Any

from numpy.exceptions import AxisError

from ._arguments import integer
from ._libraries import Shape
from ._places import Place


def size_of(array: Any) -> int:
    return math.prod(array.shape)


def flat(place: Place, array: Any) -> Any:
    array = place.dense(array)
    return array if array.ndim == 1 else array.ravel()


def checked_axis(axis: Any, dimensions: int) -> int:
    """Counted from the front."""
    if type(axis) is not int:
        axis = int(integer("axis", axis))
    if not -dimensions <= axis < dimensions:
        raise AxisError(axis, dimensions)
    return int(axis % dimensions)


def along(place: Place, array: Any, axis: int | None) -> tuple[Any, int]:
    """An array of at least one dimension, flattened for None, and its axis."""
    if axis is None:
        return array if array.ndim == 1 else flat(place, array), 0
    if array.ndim == 0:
        array = flat(place, array)
    return array, checked_axis(axis, array.ndim)


def around(shape: Shape, axis: int) -> tuple[int, int, int]:
    """The shape as three dimensions, with the axis in the middle."""
    return math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])


def with_length(shape: Shape, axis: int, *lengths: int) -> Shape:
    return (*shape[:axis], *lengths, *shape[axis + 1 :])


def swap(array: Any, axis: int) -> Any:
    """A view with `axis` last. Doing it again restores the order."""
    return array if axis == array.ndim - 1 else array.swapaxes(axis, -1)
