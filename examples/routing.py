"""The routing layer of a mixture of experts, in one compiled graph that never waits for the GPU."""

import torch

import upsweep

TOKENS, FEATURES, EXPERTS, CHOICES = 512, 16, 8, 2
device = "cuda" if torch.cuda.is_available() else "cpu"


def route(tokens: torch.Tensor, router: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
    scores, experts = upsweep.topk(tokens @ router, CHOICES)
    order, _ = upsweep.group(experts, EXPERTS)  # the offsets say where each expert's rows begin
    owners = order // CHOICES
    rows = upsweep.take(tokens, owners, dim=0)

    # A real model has a grouped matrix product here. These experts only scale their rows.
    rows = rows * upsweep.take(scales, upsweep.take(experts, order), dim=0)
    weights = upsweep.take(scores.softmax(-1), order)
    return upsweep.reduce_by_id(owners, rows * weights[:, None], groups=tokens.shape[0])


def route_plainly(tokens: torch.Tensor, router: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
    scores, experts = (tokens @ router).topk(CHOICES)
    return (tokens[:, None] * scales[experts] * scores.softmax(-1)[..., None]).sum(1)


torch.manual_seed(0)
shapes = (TOKENS, FEATURES), (FEATURES, EXPERTS), (EXPERTS, FEATURES)
inputs = [torch.randn(shape, device=device, requires_grad=True) for shape in shapes]
results = [layer(*inputs) for layer in (torch.compile(route, fullgraph=True), route_plainly)]
gradients = [torch.autograd.grad(result.square().mean(), inputs) for result in results]
torch.testing.assert_close(*results)
torch.testing.assert_close(*gradients)
print("the results and the gradients agree with plain PyTorch")
