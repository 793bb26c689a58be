"""What differs between the libraries of arrays. An instance stands for one device of one library.

None but NumPy is imported here: whoever holds one of their arrays has imported it. Element types go
by their NumPy names.
"""

import sys
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .base import FLOATS, HALVES, SCALARS, SIGNED, UNSIGNED, Library, Shape
from .numpy_like import CuPy, Jax, NumPy
from .pytorch import PyTorch

if TYPE_CHECKING:
    import cupy
    import jax
    import torch

__all__ = [
    "FLOATS",
    "HALVES",
    "SCALARS",
    "SIGNED",
    "UNSIGNED",
    "Array",
    "Library",
    "NumPy",
    "PyTorch",
    "Shape",
]

# Where a library has no annotations its entry matches anything, so NumPy's must come last.
Array = TypeVar("Array", "cupy.ndarray", "jax.Array", "torch.Tensor", NDArray[Any])

DLPACK_GPUS = (2, 13)  # device memory, and managed memory


def is_on_gpu(array: Any) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in DLPACK_GPUS


def library_of(array: object) -> type[Library] | None:
    """None for lists, other libraries' arrays and the like."""
    kind: type = type(array)
    library = library_of_class(kind)
    return None if library is Jax and not is_on_gpu(array) else library


@cache
def library_of_class(kind: type) -> type[Library] | None:
    def is_a(module: str, name: str) -> bool:
        return issubclass(kind, getattr(sys.modules.get(module), name, ()))

    if issubclass(kind, np.ma.MaskedArray):
        raise TypeError("Upsweep does not take masked arrays: pass array.filled() or .compressed()")
    if is_a("jax.core", "Tracer"):
        raise TypeError(
            "jax.jit, jax.grad and jax.vmap are not supported: call Upsweep outside them"
        )
    known = (
        ("numpy", "ndarray", NumPy),
        ("torch", "Tensor", PyTorch),
        ("cupy", "ndarray", CuPy),
        ("jax", "Array", Jax),
    )
    return next((library for module, name, library in known if is_a(module, name)), None)
