"""Gradients, tracing, torch.compile and CUDA graphs."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest

import upsweep as up
from inputs import only

torch = pytest.importorskip("torch")
pytestmark = [only("torch_cpu", "torch_cuda"), pytest.mark.filterwarnings("ignore")]


def along_axis_0(x):
    """Ids, keys and offsets for any length."""
    steps = torch.arange(x.shape[0], device=x.device)
    return (
        steps * 5 % 4 - 1,
        steps // 2,
        torch.cat([steps[:1], steps[2:3], steps[2:3], steps[-1:] + 1]),
    )


def ids(x):
    return along_axis_0(x)[0]


def keys(x):
    return along_axis_0(x)[1]


def offsets(x):
    return along_axis_0(x)[2]


def for_each_op(name, call):
    return {f"{name} {op}": partial(call, op=op) for op in ("sum", "product", "min", "max")}


# Each takes a table of at least 4 x 3, with an even count of rows.
KNOWN_SHAPES = {
    "cumsum": lambda x: up.cumsum(x, dim=0, exclusive=True),
    "cumprod": lambda x: up.cumprod(x, 1, reverse=True),
    "cummin": lambda x: up.cummin(x),
    "cummax": lambda x: up.cummax(x, 0, reverse=True, exclusive=True)[:-1],
    **for_each_op(
        "scan by keys", lambda x, op: up.segmented_scan(x, op, keys=keys(x), axis=0, initial=0.5)
    ),
    **for_each_op(
        "exclusive scan by offsets",
        lambda x, op: up.segmented_scan(
            x.T, op, offsets=offsets(x), axis=1, exclusive=True, reverse=True, initial=0.25
        ),
    ),
    **for_each_op(
        "reduce", lambda x, op: up.segmented_reduce(x, op, offsets=offsets(x), axis=0)[::2]
    ),
    **for_each_op("by id", lambda x, op: up.reduce_by_id(ids(x), x, op, groups=3)),
    "mean by id": lambda x: up.reduce_by_id(ids(x), x, "mean", groups=3),
    "reduce by rows": lambda x: up.segmented_reduce(x, "product", rows=2),
    "recurrence": lambda x: up.recurrence(x.sin(), x),
    "recurrence down": lambda x: up.recurrence(x.sin(), x, 0, initial=x[0], reverse=True),
    "recurrence by offsets": lambda x: up.recurrence(
        x.cos(), x, 0, initial=x[:3], offsets=offsets(x)
    ),
    "one factor": lambda x: up.recurrence(x[0, 0], x, 0, keys=keys(x)),
    "factor per record": lambda x: up.recurrence(
        x[:, :1], x, 0, initial=x[:1], rows=2, reverse=True
    ),
    "factor per column": lambda x: up.recurrence(x[0], x, 0, initial=1.5),
    "sort": lambda x: up.sort(x, 0, descending=True),
    "argsort": lambda x: x * up.argsort(x),
    "sort_with_indices": lambda x: up.sort_with_indices(x).values,
    "topk": lambda x: up.topk(x, 2, dim=0, sorted=False).values,
    "sort_pairs": lambda x: up.sort_pairs(x[:, 0], x)[1],
    "merge": lambda x: up.merge(up.sort(x[0]), up.sort(x[1])),
    "segmented_sort": lambda x: up.segmented_sort(x[:, 0], offsets=offsets(x)),
    "segmented_topk": lambda x: up.segmented_topk(x[:, 0], 3, offsets=offsets(x)).values.clamp(-9),
    "median": lambda x: up.median(x, 0),
    "quantile": lambda x: up.quantile(x, [0.3, 0.3, 1], dim=1),
    "nearest": lambda x: up.quantile(x, 0.6, method="nearest"),
    "searchsorted": lambda x: x * up.searchsorted(up.sort(x[0]) + 0.01, x),
    "take": lambda x: up.take(x, ids(x), 1),
    "group": lambda x: up.take(x, up.group(ids(x), 3)[0], 0),
    "offsets_from_keys": lambda x: x[0, 0] * up.offsets_from_keys(keys(x), 4),
    "padded compress": lambda x: up.compress(ids(x) > 0, x, 0, size=4, fill_value=7),
    "padded extract": lambda x: up.extract(x > 0.01, x, size=30),
    "padded flatnonzero": lambda x: x[0, 0] * up.flatnonzero(x > 0.01, size=3, fill_value=-1),
}
WAITING = {
    "compress": lambda x: up.compress([1, 0, 1], x, 1),
    "extract": lambda x: up.extract(x > 0.01, x),
    "unique": lambda x: up.unique(x),
    "reduce_by_key": lambda x: up.reduce_by_key(keys(x), x[:, 0], "max")[1],
    "reduce by heads": lambda x: up.segmented_reduce(x, heads=ids(x) == 0, axis=0),
    "uncounted ids": lambda x: up.reduce_by_id(ids(x), x),
    "bincount": lambda x: up.bincount(keys(x), x[:, 0]),
    "run_lengths": lambda x: x[0, 0] * up.run_lengths(keys(x))[1],
}
CALLS = KNOWN_SHAPES | WAITING


def table(kind, rows=6, columns=3, seed=0):
    """Distinct values, one of them zero."""
    count = rows * columns
    values = (np.random.default_rng(seed).permutation(count) - count // 2) * 4 / count
    return kind.make(values.reshape(rows, columns)).requires_grad_()


def results_and_gradient(call, x):
    results = call(x)
    return results, torch.autograd.grad(sum(each.sin().sum() for each in results), x)


def all_known_shapes(x):
    return [call(x) for call in KNOWN_SHAPES.values()]


@pytest.mark.parametrize("name", CALLS)
def test_first_and_second_derivatives(kind, name):
    call, x = CALLS[name], table(kind)
    with torch.no_grad():
        plain = call(x)
    torch.testing.assert_close(call(x), plain)
    assert torch.autograd.gradcheck(call, x)
    assert torch.autograd.gradgradcheck(call, x, fast_mode=True)


def test_a_product_with_two_zeros(kind):
    x = kind.make([2.0, 0, 3, 0, 5]).requires_grad_()
    for call in up.cumprod, lambda x: up.segmented_reduce(x, "product", rows=5):
        assert torch.autograd.gradcheck(call, x)


def test_gradients_repeat_to_the_bit(kind):
    x = kind.make(np.random.default_rng(0).random((50, 8), "float32")).requires_grad_()
    picks = kind.make(np.random.default_rng(1).integers(50, size=100_000))
    first, *others = (
        results_and_gradient(lambda x: [up.take(x, picks, 0) * picks[:, None]], x)[1][0]
        for _ in range(4)
    )
    assert all(torch.equal(first, other) for other in others)


def test_every_operator_passes_opcheck(kind):
    from torch.utils._python_dispatch import TorchDispatchMode

    from upsweep._torch.gradients import formulas
    from upsweep._torch.operators import operators

    seen = {}

    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            if function.namespace == "upsweep":
                seen.setdefault(function, args)
            return function(*args, **(kwargs or {}))

    with Recorder():
        all_known_shapes(table(kind).detach())
        x = table(kind)
        torch.autograd.grad(up.recurrence(x, x).sum(), x)
        up.neighbours(table(kind, 9, 3).detach(), 1.0)
    assert set(seen) == set(operators.values())
    for operator, arguments in seen.items():
        learns = operator._opname in formulas
        arguments = [
            each.clone().requires_grad_(learns and each.is_floating_point())
            if torch.is_tensor(each)
            else each
            for each in arguments
        ]
        torch.library.opcheck(operator, arguments)


def test_one_graph_serves_every_shape(kind):
    torch.compiler.reset()
    compiled = torch.compile(all_known_shapes, fullgraph=True, dynamic=True, backend="aot_eager")
    for rows, columns, stance in (8, 5, "default"), (12, 7, "fail_on_recompile"):
        x = table(kind, rows, columns)
        with torch.compiler.set_stance(stance):
            got = results_and_gradient(compiled, x)
        torch.testing.assert_close(got, results_and_gradient(all_known_shapes, x))


def test_calls_that_wait_break_the_graph(kind):
    def waiting(x):
        return [call(x) for call in WAITING.values()]

    x, compiled = table(kind), torch.compile(waiting, backend="aot_eager")
    torch.testing.assert_close(results_and_gradient(compiled, x), results_and_gradient(waiting, x))


COLD_START = """
import sys, upsweep as up, torch
def layer(x):
    top = up.topk(up.recurrence(0.5, x), 2)
    return up.reduce_by_id(top.indices, top.values, groups=x.shape[1]) + up.median(x, 0)
compiled = torch.compile(layer, fullgraph=True, mode="reduce-overhead")
for turn in range(4):
    x = torch.randn(5000, 9, device=sys.argv[1], requires_grad=True)
    results = [each(x).square().sum() for each in (compiled, layer)]
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(each, x) for each in results))
assert sys.argv[1] == "cpu" or not torch._dynamo.utils.counters["inductor"]["cudagraph_skips"]
"""


def test_compiling_from_a_cold_start(kind):
    subprocess.run([sys.executable, "-c", COLD_START, kind.device], check=True)


@pytest.mark.parametrize("name", CALLS)
def test_transforms_work_or_raise(kind, name):
    from torch.fx.experimental.proxy_tensor import make_fx

    call, x, y = CALLS[name], table(kind).detach(), table(kind, seed=1).detach()
    attempts = {
        "make_fx": (lambda: make_fx(lambda x: call(x))(x)(y), lambda: call(y)),
        "vmap": (lambda: torch.vmap(call)(torch.stack([x, y]))[1], lambda: call(y)),
        "grad": (
            lambda: (torch.func.grad(lambda x: call(x).sin().sum())(x),),
            lambda: results_and_gradient(lambda x: [call(x)], x.clone().requires_grad_())[1],
        ),
        "jvp": (
            lambda: torch.func.jvp(call, (x,), (y,))[1],
            lambda: torch.autograd.functional.jvp(call, x, y)[1],
        ),
    }
    for transform, (attempt, wanted) in attempts.items():
        try:
            got = attempt()
        except (RuntimeError, NotImplementedError):
            assert transform != "make_fx" or name in WAITING
        else:
            torch.testing.assert_close(got, wanted(), msg=transform)


def test_forward_mode_is_refused(kind):
    x, forward_ad = table(kind).detach(), torch.autograd.forward_ad
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="forward-mode"):
        up.cumsum(forward_ad.make_dual(x, x))


def test_a_compiled_call_does_not_check(kind):
    x, bad = table(kind), kind.make([0, 1, 2, 3, 4, 99])

    def total(x):
        return up.reduce_by_id(bad, x, groups=5)

    torch.testing.assert_close(torch.compile(total, backend="aot_eager")(x), x[:5])
    with pytest.raises(ValueError, match="an id is not less"):
        total(x)


def test_graphs_capture_every_call_with_no_warm_up(kind):
    if not kind.on_gpu:
        return pytest.skip("graphs are CUDA's")
    x, graph = table(kind, 3000, 7), torch.cuda.CUDAGraph()
    with torch.cuda.stream(torch.cuda.Stream()):
        x.sin().sum().backward()  # autograd's own first use cannot be captured
    up.release_scratch()
    x = x.detach().requires_grad_()
    with torch.cuda.graph(graph):
        got = results_and_gradient(all_known_shapes, x)
    up.release_scratch()
    y = table(kind, 3000, 7, seed=1)
    x.detach().copy_(y)
    graph.replay()
    return torch.testing.assert_close(
        got, results_and_gradient(all_known_shapes, y), equal_nan=True
    )


def test_an_exported_take_leaves_the_batch_unbounded(kind):
    class Columns(torch.nn.Module):
        def forward(self, x, indices):
            return up.take(x, indices, 1, check=False)

    x, indices = kind.make(np.arange(35.0).reshape(7, 5)), kind.make(np.array([2, 0, 2]))
    shapes = {0: torch.export.Dim("batch")}, None
    exported = torch.export.export(Columns(), (x[:4], indices), dynamic_shapes=shapes)
    assert torch.equal(exported.module()(x, indices), x[:, indices])
