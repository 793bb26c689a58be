"""NumPy's rules for the type of a scan or reduction, put in terms of what the library computes."""

from functools import cache
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ._libraries import HALVES, SIGNED, UNSIGNED
from ._native import Op
from ._places import Place

OpName: TypeAlias = Literal["sum", "product", "min", "max"]

WIDE_INTEGER = dict.fromkeys(("bool", *SIGNED), "int64") | dict.fromkeys(UNSIGNED, "uint64")
WIDE_SUM = WIDE_INTEGER | dict.fromkeys(HALVES, "float32") | {"float32": "float64"}


class Plan(NamedTuple):
    op: Op
    conversions: tuple[str, ...]  # the types through which the input goes, to the one that is read
    written: str
    result: str

    def prepare(self, place: Place, array: Any) -> Any:
        array = place.canonical(array)
        for name in self.conversions:
            array = place.dense(array, name)
        return array

    def finish(self, place: Place, array: Any) -> Any:
        return array if self.written == self.result else place.dense(array, self.result)


def result_type(op: str, given: str, out: str | None) -> str:
    if out is None:
        return WIDE_INTEGER.get(given, given) if op in ("sum", "product") else given
    if given == out:
        return out
    return np.result_type(
        *("float32" if name == "bfloat16" else name for name in (given, out))
    ).name


@cache
def make_plan(name: str, given: str, wanted: str | None, out: str | None) -> Plan:
    if name not in Op.__members__:
        raise ValueError(f"op is {name!r}, but must be one of {', '.join(Op.__members__)}")
    op, result = Op[name], wanted or result_type(name, given, out)
    if result == "bool":
        logical = Op.max if op in (Op.sum, Op.max) else Op.min
        return Plan(logical, ("bool", "uint8"), "uint8", result)
    if result in HALVES and op is not Op.sum:
        return Plan(op, (result, "float32"), "float32", result)
    widens = op is Op.sum and WIDE_SUM.get(given) == result
    return Plan(op, (given if widens else result,), result, result)


def plan_for(place: Place, op: OpName, given: str, dtype: Any, out: Any = None) -> Plan:
    wanted = None if dtype is None else place.library.name_of(dtype)
    return make_plan(op, given, wanted, None if out is None else place.type_of(out))
