"""How torch.compile sees a public function: as one node, whose body a later stage traces."""

from typing import Any

import torch

from .._entry import ValuesAndIndices, bodies
from . import operators  # noqa: F401 (they must be registered before the graph is traced)

WITH_NAMED_RESULTS = ("topk", "sort_with_indices", "segmented_topk")


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def in_graph(name: str, *arguments: Any, **options: Any) -> Any:
    result = bodies[name](*arguments, **options)
    return tuple(result) if isinstance(result, tuple) else result


@torch.compiler.disable  # type: ignore[untyped-decorator]
def outside_graph(name: str, *arguments: Any, **options: Any) -> Any:
    return bodies[name](*arguments, **options)


def compile_call(name: str, whole: bool, arguments: Any, options: Any) -> Any:
    if not whole or not any(
        isinstance(each, torch.Tensor) for each in (*arguments, *options.values())
    ):
        return outside_graph(name, *arguments, **options)
    result = in_graph(name, *arguments, **options)
    return ValuesAndIndices(*result) if name in WITH_NAMED_RESULTS else result
