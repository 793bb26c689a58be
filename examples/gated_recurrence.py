"""A small recurrent model, compiled, that trains to the same loss as its plain PyTorch twin."""

import copy
from collections.abc import Callable

import torch

import upsweep

Recurrence = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
device = "cuda" if torch.cuda.is_available() else "cpu"


def with_upsweep(gates: torch.Tensor, inputs: torch.Tensor) -> torch.Tensor:
    return upsweep.recurrence(gates, inputs, dim=1)


def with_a_loop(gates: torch.Tensor, inputs: torch.Tensor) -> torch.Tensor:
    states = [inputs[:, 0]]
    for step in range(1, inputs.shape[1]):
        states.append(gates[:, step] * states[-1] + inputs[:, step])
    return torch.stack(states, 1)


def train(layers: torch.nn.ModuleList, recur: Recurrence, compiles: bool) -> tuple[float, float]:
    """The task is to remember the latest value that was marked. Gives the first and last losses."""
    generator = torch.Generator().manual_seed(0)
    values = torch.randn(32, 48, 1, generator=generator)
    marks = (torch.rand(values.shape, generator=generator) < 0.1).float()
    wanted = with_a_loop(1 - marks, marks * values).to(device)
    features = torch.cat([values, marks], -1).to(device)

    def loss_of(features: torch.Tensor) -> torch.Tensor:
        gates, candidates = layers[0](features).chunk(2, -1)
        keep = gates.sigmoid()
        return (layers[1](recur(keep, (1 - keep) * candidates)) - wanted).square().mean()

    step = torch.compile(loss_of, fullgraph=True) if compiles else loss_of
    optimiser, losses = torch.optim.Adam(layers.parameters(), 0.03), []
    for _ in range(100):
        optimiser.zero_grad()
        loss = step(features)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses[0], losses[-1]


torch.manual_seed(0)
model = torch.nn.ModuleList([torch.nn.Linear(2, 32), torch.nn.Linear(16, 1)]).to(device)
first, plain = train(copy.deepcopy(model), with_a_loop, compiles=False)
_, ours = train(model, with_upsweep, compiles=True)
print(f"the loss fell from {first:.4f} to {ours:.4f}; with a plain loop, to {plain:.4f}")
assert ours < first / 5 and abs(ours - plain) < 0.01 * plain
