"""The way into a public function: past torch.compile, JAX's types and other libraries' arrays."""

import importlib
import sys
from collections.abc import Callable
from functools import wraps
from importlib.util import find_spec
from typing import Any, NamedTuple, ParamSpec, TypeVar

from ._libraries import SCALARS, is_on_gpu, library_of, library_of_class
from ._libraries.numpy_like import Jax

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Each function's own body, by name, for torch.compile.
bodies: dict[str, Callable[..., Any]] = {}


class ValuesAndIndices(NamedTuple):
    values: Any
    indices: Any

    def __repr__(self) -> str:
        return repr(tuple(self))


def each_of(result: Any, convert: Callable[[Any], Any]) -> Any:
    if not isinstance(result, tuple):
        return convert(result)
    converted = [convert(array) for array in result]
    return tuple(converted) if type(result) is tuple else type(result)(*converted)


def in_jax(body: Callable[..., Any], arguments: Any, options: Any, device: Any) -> Any:
    """The work is done with 64-bit types, and the results are narrowed if JAX is without them."""
    jax = sys.modules["jax"]
    with jax.enable_x64(True), jax.default_device(device):
        result = body(*arguments, **options)
    return each_of(result, lambda array: array.astype(jax.dtypes.canonicalize_dtype(array.dtype)))


def by_dlpack(function: Callable[..., Any], arguments: Any, options: Any, stranger: Any) -> Any:
    """An unknown library's GPU arrays are viewed as a known one's, and the results as its own."""
    kind = type(stranger)
    if hasattr(stranger, "__array_namespace__"):
        home = stranger.__array_namespace__()
    else:
        home = sys.modules[kind.__module__.partition(".")[0]]
    hosts = [name for name in ("cupy", "torch") if name in sys.modules or find_spec(name)]
    if not hosts or not hasattr(home, "from_dlpack"):
        raise TypeError(f"a {kind.__name__} needs a from_dlpack of its own, and CuPy or PyTorch")
    host = importlib.import_module(min(hosts, key=lambda name: name not in sys.modules))

    def view(argument: Any) -> Any:
        return host.from_dlpack(argument) if type(argument) is kind else argument

    result = function(*map(view, arguments), **{key: view(each) for key, each in options.items()})
    return each_of(result, home.from_dlpack)


def public(
    has_known_shape: Callable[[tuple[Any, ...], dict[str, Any]], bool] | bool = True,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """torch.compile takes a call whose result's shape is known whole, and breaks at any other."""

    def decorate(body: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        name = body.__name__
        bodies[name] = body

        @wraps(body)
        def function(*arguments: Any, **options: Any) -> Any:
            torch = sys.modules.get("torch")
            if torch is not None and torch.compiler.is_dynamo_compiling():
                from ._torch.compiling import compile_call

                known = has_known_shape
                whole = known if isinstance(known, bool) else known(arguments, options)
                return compile_call(name, whole, arguments, options)
            for argument in (*arguments, *options.values()) if options else arguments:
                kind: type = type(argument)
                if kind in SCALARS:
                    continue
                library = library_of_class(kind)
                if library is Jax and library_of(argument):
                    return in_jax(body, arguments, options, argument.device)
                if library is None and is_on_gpu(argument):
                    return by_dlpack(function, arguments, options, argument)
            return body(*arguments, **options)

        return function

    return decorate
