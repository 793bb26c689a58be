"""Registers each primitive as torch.ops.upsweep.NAME."""

from functools import partial
from typing import Any

import torch

from .._libraries import PyTorch
from .._places import Place, locate
from .._primitives import Primitive, definitions
from .gradients import formulas

library = torch.library.Library("upsweep", "DEF")


class ShapesOnly(Place):
    """Where a primitive makes its results, and nothing runs."""

    def __init__(self, device: torch.device) -> None:
        super().__init__(PyTorch(device))
        self.export = lambda array: array

    def run(self, name: str, *arguments: Any, check: bool | None = None) -> None:
        pass


def for_real(body: Primitive, *arguments: Any) -> Any:
    place = locate(arguments[0])[0]
    return body(
        place,
        *(place.dense(each) if isinstance(each, torch.Tensor) else each for each in arguments),
    )


def for_shapes(body: Primitive, *arguments: Any) -> Any:
    return body(ShapesOnly(arguments[0].device), *arguments)


def save_all(ctx: Any, inputs: tuple[Any, ...], output: Any, *, keeps: tuple[int, ...]) -> None:
    """A formula gets the operator's arguments and then its results. Of the tensors among them it
    gets those that it `keeps`, and the shapes of the rest."""
    given = [*inputs, *(output if isinstance(output, tuple) else [output])]
    ctx.keeps = keeps
    ctx.save_for_backward(*(given[place] for place in keeps))
    ctx.given = [each.shape if isinstance(each, torch.Tensor) else each for each in given]
    ctx.input_count = len(inputs)


def backward(formula: Any, ctx: Any, gradient: torch.Tensor, *unused: Any) -> tuple[Any, ...]:
    given = list(ctx.given)
    for place, tensor in zip(ctx.keeps, ctx.saved_tensors, strict=True):
        given[place] = tensor
    gradients = formula(locate(gradient)[0], gradient.contiguous(), ctx.needs_input_grad, *given)
    return (*gradients, *[None] * (ctx.input_count - len(gradients)))


def register(name: str, schema: str, body: Primitive) -> Any:
    library.define(name + schema, tags=(torch.Tag.pt2_compliant_tag,))
    library.impl(name, partial(for_real, body), "CompositeExplicitAutograd")
    torch.library.register_fake(f"upsweep::{name}", partial(for_shapes, body), lib=library)
    if name in formulas:
        formula, choose_kept = formulas[name]

        def setup(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
            save_all(ctx, inputs, output, keeps=choose_kept(inputs))

        torch.library.register_autograd(
            f"upsweep::{name}", partial(backward, formula), setup_context=setup, lib=library
        )
    return getattr(torch.ops.upsweep, name).default


operators = {name: register(name, *definition) for name, definition in definitions.items()}


def call_operator(name: str, arguments: tuple[Any, ...]) -> Any:
    tensors = [each for each in arguments if isinstance(each, torch.Tensor)]
    forward_ad = torch.autograd.forward_ad
    # PyTorch would drop the tangents, or under torch.func give zeros, without a word.
    if forward_ad._current_level >= 0 and any(each.is_floating_point() for each in tensors):
        raise NotImplementedError("Upsweep has no forward-mode derivatives")
    if name not in formulas:
        arguments = tuple(
            each.detach() if isinstance(each, torch.Tensor) else each for each in arguments
        )
    is_traced = any(type(each) not in (torch.Tensor, torch.nn.Parameter) for each in tensors)
    if is_traced and "bool check)" in definitions[name][0]:
        arguments = (*arguments[:-1], False)
    return operators[name](*arguments)
