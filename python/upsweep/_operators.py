"""NumPy's rules for the type of a scan or reduction, put in terms of what the library computes."""

from functools import cache
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ._libraries import FLOATS, HALVES, SIGNED, UNSIGNED
from ._native import Op
from ._places import Place

OpName: TypeAlias = Literal["sum", "product", "min", "max"]

WIDE_INTEGER = dict.fromkeys(("bool", *SIGNED), "int64") | dict.fromkeys(UNSIGNED, "uint64")
WIDE_SUM = WIDE_INTEGER | dict.fromkeys(HALVES, "float32") | {"float32": "float64"}


class Plan(NamedTuple):
    op: str
    conversions: tuple[str, ...]  # the types through which the input goes, to the one that is read
    written: str
    result: str
    has_booleans: bool

    def prepare(self, place: Place, array: Any) -> Any:
        if self.has_booleans:
            array = place.canonical(array)
        for name in self.conversions:
            array = place.dense(array, name)
        return array

    def finish(self, place: Place, array: Any) -> Any:
        return array if self.written == self.result else place.dense(array, self.result)


def float_for(name: str) -> str:
    """The type of a mean."""
    return name if name in FLOATS else "float64"


@cache
def common_type(first: str, second: str) -> str:
    if first == second:
        return first
    names = ("float32" if name == "bfloat16" else name for name in (first, second))
    return np.result_type(*names).name


def result_type(op: str, given: str, out: str | None) -> str:
    if out is None:
        return WIDE_INTEGER.get(given, given) if op in ("sum", "product") else given
    return common_type(given, out)


@cache
def make_plan(op: str, given: str, wanted: str | None, out: str | None) -> Plan:
    if op not in Op.__members__:
        raise ValueError(f"op is {op!r}, but must be one of {', '.join(Op.__members__)}")
    result = wanted or result_type(op, given, out)
    booleans = given == "bool"
    if result == "bool":
        op = "max" if op in ("sum", "max") else "min"
        return Plan(op, ("bool", "uint8"), "uint8", result, booleans)
    if result in HALVES and op != "sum":
        return Plan(op, (result, "float32"), "float32", result, booleans)
    widens = op == "sum" and WIDE_SUM.get(given) == result
    return Plan(op, (given if widens else result,), result, result, booleans)


def plan_for(place: Place, op: str, given: str, dtype: Any, out: Any = None) -> Plan:
    wanted = None if dtype is None else place.library.name_of(dtype)
    return make_plan(op, given, wanted, None if out is None else place.type_of(out))
