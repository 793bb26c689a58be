"""The gated recurrence in Triton, with a fused backward pass: what a model's author would write."""

from typing import Any

import torch
import triton
import triton.language as tl


@triton.jit  # type: ignore[untyped-decorator]
def compose(
    factor: tl.tensor, term: tl.tensor, later_factor: tl.tensor, later_term: tl.tensor
) -> tl.tuple:
    return factor * later_factor, term * later_factor + later_term


@triton.jit  # type: ignore[untyped-decorator]
def walk(
    factors: tl.tensor,
    terms: tl.tensor,
    results: tl.tensor,
    outputs: tl.tensor,
    of_factors: tl.tensor,
    length: tl.constexpr,
    width: tl.constexpr,
    backward: tl.constexpr,
    steps: tl.constexpr,
    columns: tl.constexpr,
) -> None:
    """Backward, `terms` is the output's gradient, and `results` gets the terms'."""
    strips: tl.constexpr = width // columns
    row, strip = tl.program_id(0) // strips, tl.program_id(0) % strips
    start = row * length * width + strip * columns + tl.arange(0, columns)[None, :]
    carried = tl.zeros((1, columns), tl.float32)
    turns = tl.arange(0, steps)[:, None]
    for done in range(0, length, steps):
        time = (length - steps - done if backward else done) + turns
        at = start + time * width
        if backward:
            factor = tl.load(factors + at + width, time < length - 1, 0)
            earlier = tl.load(outputs + at - width, time > 0, 0)
        else:
            factor = tl.load(factors + at)
        maps = factor.to(tl.float32), tl.load(terms + at).to(tl.float32)
        gain, value = tl.associative_scan(maps, 0, compose, reverse=backward)
        value += gain * carried
        tl.store(results + at, value)
        if backward:
            tl.store(of_factors + at, value * earlier)
        carried = tl.sum(tl.where(turns == (0 if backward else steps - 1), value, 0), 0)[None, :]


def tuned(*tiles: tuple[int, int, int]) -> Any:
    configs = [triton.Config({"steps": a, "columns": b}, num_warps=warps) for a, b, warps in tiles]
    return triton.autotune(configs, ["length", "width", "backward"])(walk)


ALONG_ROWS = tuned((4096, 1, 8), (2048, 1, 4), (1024, 1, 4))
DOWN_COLUMNS = tuned((128, 32, 8), (256, 32, 16), (64, 64, 8), (256, 16, 8))


def launch(factors: Any, terms: Any, outputs: Any, axis: int) -> tuple[Any, Any]:
    length = terms.shape[axis]
    width = 1 if axis == terms.ndim - 1 else terms.shape[-1]
    results = torch.empty_like(terms)
    backward = outputs is not None
    of_factors = torch.empty_like(terms) if backward else None
    kernel = ALONG_ROWS if width == 1 else DOWN_COLUMNS
    kernel[lambda tile: (terms.numel() // length // tile["columns"],)](
        factors, terms, results, outputs, of_factors, length, width, backward
    )
    return results, of_factors


def results_and_gradients(factors: Any, terms: Any, gradient: Any, axis: int) -> tuple[Any, ...]:
    outputs, _ = launch(factors, terms, None, axis)
    of_terms, of_factors = launch(factors, gradient, outputs, axis)
    return outputs, of_factors, of_terms
