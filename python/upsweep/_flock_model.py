"""A flock's settings, between Python's values and the library's model."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._arguments import integer, real
from ._native import Boundary, Model, Steering

RULES = ("cohesion", "separation", "alignment", "predator")
CHOICES = {"boundary": Boundary, "steering": Steering}


class Settings(TypedDict, total=False):
    """Each rule is a radius and a weight."""

    cohesion: tuple[float, float]
    separation: tuple[float, float]
    alignment: tuple[float, float]
    max_speed: float
    time_step: float
    box: float
    boundary: Literal["teleport", "periodic"]
    dimensions: int
    steering: Literal["add", "match"]
    field_of_view: float
    min_speed: float
    noise: float | Sequence[float]
    predator: tuple[float, float]
    predator_position: Sequence[float]


NAMES = tuple(Settings.__annotations__)


def is_several(value: Any) -> bool:
    return isinstance(value, Sequence) or getattr(value, "ndim", 0) > 0


def for_library(name: str, value: Any) -> Any:
    if name in RULES:
        try:
            radius, weight = value
        except (TypeError, ValueError):
            message = f"{name} is {value!r}, but must be a pair: a radius and a weight"
            raise TypeError(message) from None
        return real(f"the radius of {name}", radius), real(f"the weight of {name}", weight)
    if name in CHOICES:
        known = CHOICES[name].__members__
        if value not in known:
            raise ValueError(f"{name} is {value!r}, but must be {' or '.join(known)}")
        return known[value]
    if name == "predator_position":
        if not is_several(value) or len(value) not in (2, 3):
            raise TypeError(f"{name} is {value!r}, but must have two or three coordinates")
        return [*(real(name, each) for each in value), 0][:3]
    if name == "dimensions":
        if integer(name, value) not in (2, 3):
            raise ValueError(f"dimensions is {value}, but must be 2 or 3")
        return int(value)
    return real(name, value)


def for_caller(value: Any) -> Any:
    """A float comes back as it was typed: 0.2, and not the float32 that is nearest to it."""
    if isinstance(value, list):
        return tuple(map(for_caller, value))
    if isinstance(value, float):
        return float(str(np.float32(value)))
    return getattr(value, "name", value)


def apply(model: Model, settings: Mapping[str, Any], flocks: int) -> NDArray[np.float32]:
    """Changes the model. The result has a noise for each flock if those are given, or else none."""
    noises: list[float] = []
    for name, value in settings.items():
        if name not in NAMES:
            raise TypeError(f"a flock has no setting {name!r}, only {', '.join(NAMES)}")
        if name == "noise" and is_several(value):
            noises = [real(name, each) for each in value]
            if len(noises) != flocks:
                raise ValueError(f"noise has {len(noises)} items, but there are {flocks} flocks")
        else:
            setattr(model, name, for_library(name, value))
    return np.array(noises, np.float32)
