"""Numbers from the caller, with errors that name the argument."""

import operator
from typing import Any, SupportsFloat


def is_symbolic(value: Any) -> bool:
    """Whether it is a number that torch.compile leaves open, which converting it would fix."""
    return type(value).__name__ in ("SymInt", "SymFloat")


def integer(name: str, value: Any) -> int:
    try:
        return value if type(value).__name__ == "SymInt" else operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def count(name: str, value: Any) -> int:
    number = integer(name, value)
    if number < 0 or (not is_symbolic(number) and number >= 2**62):
        raise ValueError(f"{name} is {number}, which is not a count")
    return number


def real(name: str, value: Any) -> float:
    """A Python number, from one of any library. An integer of up to 64 bits stays exact."""
    if getattr(value, "requires_grad", False):
        raise TypeError(f"{name} must be a plain number: it gets no gradient")
    value = value.item() if hasattr(value, "item") else value
    if not isinstance(value, SupportsFloat) or isinstance(value, complex):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    if isinstance(value, int) and -(2**63) <= value < 2**64:
        return int(value)
    return float(value)


def axis_or_dim(axis: Any, dim: Any, default: int | None) -> Any:
    """`dim` is PyTorch's name for `axis`."""
    if dim is not None and axis != default:
        raise TypeError("give axis or dim, not both")
    return axis if dim is None else dim
