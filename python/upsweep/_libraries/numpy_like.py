"""NumPy, CuPy and JAX."""

import sys
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .base import TYPES, Library, Shape

NUMPY_TYPES = {name: np.dtype(name) for name in TYPES if name != "bfloat16"}


class NumPy(Library):
    xp, dtypes = np, NUMPY_TYPES

    def __init__(self, device: Any) -> None:
        self.export = lambda array: array
        super().__init__(device)

    def __str__(self) -> str:
        return "a NumPy array"

    @staticmethod
    def device_of(array: Any) -> Hashable:
        return None

    def dense(self, array: Any, name: str | None = None) -> Any:
        array = np.asarray(array, self.dtypes[name or self.name_of(array.dtype)], order="C")
        return array if array.flags.aligned else array.copy()

    def from_host(self, array: NDArray[Any]) -> Any:
        return array

    def is_dense(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative)

    def will_write(self, out: Any) -> None:
        if not out.flags.writeable:
            raise ValueError("out is read-only")


class CuPy(Library):
    dtypes = NUMPY_TYPES

    def __init__(self, device: Any) -> None:
        self.xp = sys.modules["cupy"]
        self.gpu = device
        self.export = lambda array: array.__dlpack__(stream=-1)  # there is no other stream to order
        super().__init__(device)

    def __str__(self) -> str:
        return f"a CuPy array on device {self.device}"

    @staticmethod
    def device_of(array: Any) -> Hashable:
        device: int = array.device.id
        if device != sys.modules["cupy"].cuda.runtime.getDevice():
            raise ValueError(f"this CuPy array is on device {device}, which is not the current one")
        return device

    def stream(self) -> tuple[int, object]:
        stream = self.xp.cuda.get_current_stream(self.gpu)
        return stream.ptr, stream

    def is_capturing(self) -> bool:
        return bool(self.xp.cuda.get_current_stream(self.gpu).is_capturing())

    def empty(self, shape: Shape, name: str) -> Any:
        with self.xp.cuda.Device(self.gpu):
            return super().empty(shape, name)

    def will_write(self, out: Any) -> None:
        """CuPy has neither read-only arrays nor versions."""


class Jax(Library):
    """JAX keeps its streams to itself, so each side waits for the other."""

    is_ordered = is_mutable = False

    def __init__(self, device: Any) -> None:
        self.xp = sys.modules["jax"].numpy
        self.dtypes = {name: self.xp.dtype(name) for name in TYPES}
        self.gpu = None if device.platform == "cpu" else device.local_hardware_id
        self.export = lambda array: array.block_until_ready().__dlpack__()
        super().__init__(device)

    def __str__(self) -> str:
        return f"a JAX array on {self.device}"

    @staticmethod
    def device_of(array: Any) -> Any:
        return array.device

    def empty(self, shape: Shape, name: str) -> Any:
        return self.xp.zeros(shape, self.dtypes[name], device=self.device)

    def dense(self, array: Any, name: str | None = None) -> Any:
        return array.astype(self.dtypes[name]) if name else array

    def is_dense(self, array: Any) -> bool:
        return True

    def will_write(self, out: Any) -> None:
        raise TypeError("a JAX array cannot be written to, so it cannot be out")
