"""What the package asks of a library of arrays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Shape: TypeAlias = tuple[int, ...]

SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
TYPES = ("bool", *SIGNED, *UNSIGNED, *FLOATS)
SCALARS = frozenset((bool, int, float, str, type(None)))  # a call passes these over unexamined


class Library(ABC):
    """The defaults suit a library with NumPy's functions."""

    xp: Any  # its module, for functions that all the libraries share, such as `where`
    dtypes: dict[str, Any]
    gpu: int | None = None
    lends = False  # whether each call borrows its scratch
    is_ordered = True  # whether its own work waits for ours, since both use one stream
    is_mutable = True

    # The array as the extension takes it.
    export: Callable[[Any], object]

    def __init__(self, device: Any) -> None:
        self.device = device
        self.names = {dtype: name for name, dtype in self.dtypes.items()}

    def name_of(self, dtype: Any) -> str:
        """The name of a dtype of this library, or of anything that NumPy takes as one."""
        name = self.names.get(dtype)
        if name is None:
            is_torch = type(dtype).__module__ == "torch" or str(dtype) == "bfloat16"
            name = str(dtype).removeprefix("torch.") if is_torch else np.dtype(dtype).name
            if name not in self.dtypes:
                raise TypeError(f"Upsweep does not take {name}, only {', '.join(self.dtypes)}")
        return name

    @staticmethod
    @abstractmethod
    def device_of(array: Any) -> Hashable:
        """Also refuses an array that Upsweep cannot work on."""

    def stream(self) -> tuple[int, object]:
        """The current CUDA stream, and an object that keeps it alive."""
        return 0, None

    def is_capturing(self) -> bool:
        return False

    def is_plain(self, *arguments: Any) -> bool:
        """Whether nothing records, traces or transforms what is done with these arguments."""
        return True

    def empty(self, shape: Shape, name: str) -> Any:
        return self.xp.empty(shape, self.dtypes[name])

    def full(self, shape: Shape, value: float, name: str) -> Any:
        return self.xp.full(shape, value, self.dtypes[name])

    def arange(self, count: int) -> Any:
        return self.xp.arange(count, dtype="int64")

    def constants(self, values: Sequence[float], name: str) -> Any:
        return self.from_host(np.array(values, name))

    def dense(self, array: Any, name: str | None = None) -> Any:
        """The array, contiguous and of the named type; itself if it is that already."""
        return array.astype(name or array.dtype, order="C", copy=False)

    def where(self, condition: Any, chosen: Any, otherwise: Any) -> Any:
        """For arrays of any one type."""
        return self.xp.where(condition, chosen, otherwise)

    def copy(self, array: Any) -> Any:
        return array.copy()

    def from_host(self, array: NDArray[Any]) -> Any:
        return self.xp.asarray(array.astype(array.dtype.name, order="C"))

    def is_dense(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous)

    @abstractmethod
    def will_write(self, out: Any) -> None:
        """Called before a caller's array is overwritten."""
