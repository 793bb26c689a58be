"""Parts of models, forward and backward where there is one."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch

import triton_recurrence
import upsweep
from bench_cases import Call, Case, normal


def all_close(ours: Any, theirs: Any) -> bool:
    def is_close(a: Any, b: Any) -> bool:
        if not a.is_floating_point():
            return bool(torch.equal(a, b))
        tolerance = 0.03 if a.dtype == torch.bfloat16 else 1e-4
        return bool((a - b).abs().max() <= tolerance * b.abs().max())

    return all(is_close(a, b) for a, b in zip(ours, theirs, strict=True))


def with_gradients(function: Any, gradient: Any, *inputs: Any) -> tuple[Any, ...]:
    """Its results, of which the first has the gradient, and then its inputs' gradients."""
    leaves = [each.detach().requires_grad_() for each in inputs]
    results = function(*leaves)
    results = results if isinstance(results, tuple) else (results,)
    return (*results, *torch.autograd.grad(results[0], leaves, gradient))


def replayed(call: Call) -> Call:
    """As a CUDA graph, which leaves the host's time out of it."""
    call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = call()

    def replay() -> Any:
        graph.replay()
        return results

    return replay


def routing() -> Iterator[Case]:
    tokens, experts, choices = 32768, 256, 8

    def ours(scores: Any) -> Any:
        top = upsweep.topk(scores, choices)
        order, offsets = upsweep.group(top.indices, experts)
        return upsweep.take(top.values, order), order // choices, offsets

    def theirs(scores: Any) -> Any:
        top = scores.topk(choices)
        chosen, order = top.indices.flatten().to(torch.uint8).sort(stable=True)
        offsets = torch.searchsorted(chosen.int(), torch.arange(experts + 1, device="cuda"))
        return top.values.flatten()[order], order // choices, offsets

    scores = torch.rand(tokens, experts, device="cuda").argsort().float()  # with no ties
    gradient = normal(tokens * choices)
    layers = [torch.compile(each, fullgraph=True) for each in (ours, theirs)]
    forward, peer_forward = (partial(layer, scores) for layer in layers)
    both, peer_both = (replayed(partial(with_gradients, each, gradient, scores)) for each in layers)
    name = "route to 8 of 256 experts, compiled"
    yield Case(f"{name}, forward", (scores,), forward, peer_forward, all_close)
    yield Case(f"{name}, in a graph", (scores,), both, peer_both, all_close)


def recurrence(dtype: Any, axis: int) -> Iterator[Case]:
    from torch._higher_order_ops.associative_scan import associative_scan

    def compose(earlier: Any, later: Any) -> Any:
        return earlier[0] * later[0], earlier[1] * later[0] + later[1]

    def by_pytorch(factors: Any, terms: Any) -> Any:
        return associative_scan(compose, (factors.float(), terms.float()), axis)[1].to(dtype)

    shape = (8, 4096, 1024) if axis == 1 else (8, 1024, 4096)
    inputs = normal(*shape).sigmoid().to(dtype), normal(*shape).to(dtype)
    gradient = normal(*shape).to(dtype)
    recur = partial(upsweep.recurrence, axis=axis)
    name = f"recurrence, {str(dtype).removeprefix('torch.')}, time on axis {axis}"
    ours = replayed(partial(with_gradients, recur, gradient, *inputs))
    triton = replayed(partial(triton_recurrence.results_and_gradients, *inputs, gradient, axis))
    yield Case(f"{name}, against Triton", (*inputs, gradient), ours, triton, all_close)
    torch.compiler.reset()
    theirs = replayed(partial(torch.compile(by_pytorch), *inputs))
    forward = replayed(partial(recur, *inputs))
    yield Case(f"{name}, forward", inputs, forward, theirs, lambda a, b: all_close([a], [b]))


def neighbour_sums() -> Iterator[Case]:
    edges, features, nodes = 8_000_000, 64, 250_000
    messages, gradient = normal(edges, features), normal(nodes, features)
    targets = torch.randint(nodes, (edges,), device="cuda")

    def ours(rows: Any) -> Any:
        return upsweep.reduce_by_id(targets, rows, groups=nodes, check=False)

    def theirs(rows: Any, deterministic: bool) -> Any:
        torch.use_deterministic_algorithms(deterministic)
        sums = rows.new_zeros(nodes, features).index_add_(0, targets, rows)
        torch.use_deterministic_algorithms(False)
        return sums

    for deterministic in False, True:
        name = "sum over neighbours, against " + ("deterministic" if deterministic else "atomics")
        peer = partial(theirs, deterministic=deterministic)
        own, other = (partial(with_gradients, each, gradient, messages) for each in (ours, peer))
        yield Case(name, (messages, targets), own, other, all_close)


def sampling(rows: int) -> Case:
    logits = normal(rows, 131072).bfloat16()

    def sample(top: Any) -> Any:
        """The greatest of each chance over an exponential number is drawn with that chance."""
        chances = top.values.softmax(-1, torch.float32)
        winner = (chances / torch.empty_like(chances).exponential_()).argmax(-1, keepdim=True)
        return top.indices.gather(-1, winner), top.values

    def agrees(ours: Any, theirs: Any) -> bool:
        is_among = (logits.gather(-1, ours[0]) >= theirs[1][:, -1:]).all()
        return bool(is_among and torch.equal(ours[1], theirs[1]))

    calls = lambda: sample(upsweep.topk(logits, 50)), lambda: sample(logits.topk(50))
    return Case(f"sample from the top 50 of {rows} x 131,072 bf16", (logits,), *calls, agrees)


def models() -> Iterator[Case]:
    yield from routing()
    for dtype in torch.float32, torch.bfloat16:
        for axis in 2, 1:
            yield from recurrence(dtype, axis)
    yield from neighbour_sums()
    yield sampling(1)
    yield sampling(256)
