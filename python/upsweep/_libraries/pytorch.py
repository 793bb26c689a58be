"""PyTorch."""

import sys
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from .base import SCALARS, TYPES, UNSIGNED, Library, Shape


class PyTorch(Library):
    def __init__(self, device: Any) -> None:
        if device.type not in ("cpu", "cuda"):
            raise TypeError(f"Upsweep runs on cpu and cuda, but this tensor is on {device}")
        self.xp = torch = sys.modules["torch"]
        self.gpu = device.index if device.type == "cuda" else None
        self.lends = self.gpu is not None
        self.dtypes = {name: getattr(torch, name) for name in TYPES}
        # Tensor.__dlpack__ wraps this in checks that take longer than a small scan.
        self.export = torch.utils.dlpack.to_dlpack
        self.real_types = torch.Tensor, torch.nn.Parameter
        super().__init__(device)

    def __str__(self) -> str:
        return f"a PyTorch tensor on {self.device}"

    @staticmethod
    def device_of(array: Any) -> Any:
        return array.device

    def stream(self) -> tuple[int, object]:
        # This is torch.cuda.current_stream().cuda_stream, without building a Stream for each call.
        # PyTorch never destroys the streams that it makes.
        return self.xp._C._cuda_getCurrentRawStream(self.gpu), None

    def is_capturing(self) -> bool:
        return self.gpu is not None and bool(self.xp.cuda.is_current_stream_capturing())

    def is_plain(self, *arguments: Any) -> bool:
        torch = self.xp
        for argument in arguments:
            kind = type(argument)
            if kind in SCALARS:
                continue
            if kind in self.real_types:
                if argument.requires_grad and torch.is_grad_enabled():
                    return False
            elif isinstance(argument, torch.Tensor):
                return False
        state = torch._C
        return not (
            state._len_torch_dispatch_stack()
            or state._is_torch_function_mode_enabled()
            or state._are_functorch_transforms_active()
            or state._is_tracing()
            or torch.autograd.forward_ad._current_level >= 0
        )

    def empty(self, shape: Shape, name: str) -> Any:
        # By keyword, PyTorch parses the size in half the time.
        return self.xp.empty(size=shape, dtype=self.dtypes[name], device=self.device)

    def full(self, shape: Shape, value: float, name: str) -> Any:
        return self.xp.full(shape, value, dtype=self.dtypes[name], device=self.device)

    def arange(self, count: int) -> Any:
        return self.xp.arange(count, device=self.device)

    def constants(self, values: Sequence[float], name: str) -> Any:
        """A few are filled in on the device, which a graph can capture and a compiler can vary."""
        if not 0 < len(values) <= 16:
            return self.xp.tensor(values, dtype=self.dtypes[name], device=self.device)
        return self.xp.cat([self.full((1,), value, name) for value in values])

    def dense(self, array: Any, name: str | None = None) -> Any:
        if name and array.dtype is not self.dtypes[name]:
            array = array.to(self.dtypes[name], memory_format=self.xp.contiguous_format)
        return array if self.is_dense(array) else self.copy(array)

    def where(self, condition: Any, chosen: Any, otherwise: Any) -> Any:
        name = self.names[chosen.dtype]
        if name not in UNSIGNED:
            return self.xp.where(condition, chosen, otherwise)
        signed = self.dtypes[name[1:]]  # on a GPU, PyTorch has none for wide unsigned types
        return self.xp.where(condition, chosen.view(signed), otherwise.view(signed)).view(
            chosen.dtype
        )

    def copy(self, array: Any) -> Any:
        return array.clone(memory_format=self.xp.contiguous_format)

    def from_host(self, array: NDArray[Any]) -> Any:
        return self.xp.tensor(array.astype(array.dtype.name, order="C"), device=self.device)

    def is_dense(self, array: Any) -> bool:
        # A tensor may hold the negatives of its values, which DLPack cannot say.
        return array.is_contiguous() and not array.is_neg()

    def will_write(self, out: Any) -> None:
        # So that autograd notices if it has saved the old values.
        if self.is_plain(out):
            self.xp.autograd.graph.increment_version(out)
