"""Numbers from the caller, with errors that name the argument."""

import operator
from typing import Any, SupportsFloat


def integer(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def real(name: str, value: Any) -> float:
    """A Python number, from one of any library. An integer of up to 64 bits stays exact."""
    value = value.item() if hasattr(value, "item") else value
    if not isinstance(value, SupportsFloat) or isinstance(value, complex):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    if isinstance(value, int) and -(2**63) <= value < 2**64:
        return int(value)
    return float(value)
