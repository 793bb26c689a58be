"""Neighbour lists."""

from collections.abc import Sequence
from typing import Any

from . import _primitives as primitives
from ._arguments import real
from ._entry import public
from ._flock_model import is_several
from ._libraries import Array
from ._places import Place, locate
from ._segments import Segments, one_way, segment_numbers


def coordinates(place: Place, name: str, array: Any, allowed: Sequence[int]) -> Any:
    if array.ndim != 2 or array.shape[1] not in allowed:
        wanted = " or ".join(f"(N, {each})" for each in allowed)
        raise ValueError(f"{name} has the shape {tuple(array.shape)}, but must have {wanted}")
    return place.dense(array, "float32")


def periods(box: Any, dimensions: int) -> list[float]:
    sides = list(box) if is_several(box) else [box] * dimensions
    if len(sides) != dimensions:
        raise ValueError(
            f"box has {len(sides)} sides, but the points have {dimensions} coordinates"
        )
    return [0.0 if side is None else float(real("box", side)) for side in [*sides, None][:3]]


def likely_room(place: Place, points: Any, radius: float, box: list[float]) -> int:
    """From a sample, or 0. On the CPU, an eighth more room saves a count of all the lists."""
    spacing, longest_mean = 61, 256
    if place.library.gpu is not None or len(points) < 10_000 or not place.is_plain(points):
        return 0
    sample = place.dense(points[::spacing])
    if not place.xp.isfinite(sample).all():
        return 0  # so that the fault names a point, and not a query
    offsets = primitives.neighbours(place, points, sample, None, None, radius, box, 0, False)[0]
    room = int(offsets[-1]) * spacing * 9 // 8
    return room if room <= longest_mean * len(points) else 0


@public(False)
def neighbours(
    points: Array,
    radius: float,
    *,
    queries: Any = None,
    box: float | Sequence[float | None] | None = None,
    clouds: Any = None,
    query_clouds: Any = None,
    displacements: bool = False,
) -> tuple[Array, ...]:
    """`offsets, indices`: indices[offsets[q] : offsets[q + 1]] are the points strictly within
    `radius` of query q. Without queries, each point finds the others. It waits for the GPU.

    Coordinates are taken as float32. `box` is the period along every axis or along each, with 0 or
    None where space is open. `clouds` and `query_clouds` are the offsets of separate clouds. With
    `displacements`, a third result has each neighbour minus its query, by the nearest image.
    """
    place, items, _ = locate(points)
    items = coordinates(place, "points", items, (2, 3))
    if queries is not None:
        queries = coordinates(place, "queries", place.operand("queries", queries), items.shape[1:])
    clouds, query_clouds = (
        None if each is None else one_way(place, {"offsets": each}).marks
        for each in (clouds, query_clouds)
    )
    space: tuple[float, list[float]] = float(real("radius", radius)), periods(box, items.shape[1])
    search = items, queries, clouds, query_clouds, *space
    if queries is not None and len(queries) == 0:  # which the library would take for none given
        search = items[:0], None, None, None, *space
    is_one_set = queries is None and clouds is None and query_clouds is None
    guess = likely_room(place, items, *space) if is_one_set else 0
    offsets, indices, moves = primitives.neighbours(place, *search, guess, bool(displacements))
    if (room := int(offsets[-1])) > guess:
        del indices, moves
        offsets, indices, moves = primitives.neighbours(place, *search, room, bool(displacements))
    elif guess:
        indices, moves = place.first(indices, room), place.first(moves, room)
    if not displacements:
        return offsets, indices
    if not place.is_plain(items, queries):
        owners = segment_numbers(place, Segments("offsets", offsets, 0, 1), room)
        ends = (items, indices), (items if queries is None else queries, owners)
        there, here = (primitives.take(place, *end, False, False) for end in ends)
        moves = moves + ((there - here) - (there - here).detach())  # zeros that have the gradient
    return offsets, indices, moves
