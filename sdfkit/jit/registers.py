"""Adds types that live in SIMD registers to Numba, and functions that emit LLVM IR for them."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

# Takes an IR builder and the arguments' LLVM values, and gives the result's.
Emitter = Callable[..., Any]

Real = types.float64
FUSED = ("contract",)  # the flags that let LLVM fuse a multiply with an add

_layouts: dict[str, Any] = {}
_result_types: dict[Any, dict[tuple[Any, ...], Any]] = {}  # by function, then by argument types


class RegisterType(types.Type):  # type: ignore[misc]
    """A Numba type whose values are plain LLVM values. It holds only its name, so it pickles."""

    @staticmethod
    def of(name: str, layout: Any) -> "RegisterType":
        _layouts[name] = layout
        return RegisterType(name)


register_model(RegisterType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _layouts[kind.name])
)


def _family(kind: Any) -> Any:
    """All numbers match each other, and are cast to the type that the definition declares."""
    return types.Number if isinstance(kind, types.Number) else kind


def define(function: Any, result: Any, *arguments: Any) -> Callable[[Emitter], Emitter]:
    """A decorator that makes an emitter the meaning of `function` for 1 to 3 argument types."""
    if function not in _result_types:
        known = _result_types[function] = {}

        @type_callable(function)  # type: ignore[untyped-decorator]
        def _(context: Any) -> Any:
            def typer(a: Any, b: Any = None, c: Any = None) -> Any:
                given = [each for each in (a, b, c) if each is not None]
                return known.get(tuple(map(_family, given)))

            return typer

    _result_types[function][tuple(map(_family, arguments))] = result

    def register(emit: Emitter) -> Emitter:
        @lower_builtin(function, *map(_family, arguments))  # type: ignore[untyped-decorator]
        def _(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            # Without this attribute, LLVM splits 512-bit vectors in halves for some x86 cores.
            # llvmlite's own `add` refuses attributes that it does not know.
            set.add(builder.function.attributes, '"min-legal-vector-width"="512"')
            parts = zip(values, signature.args, arguments, strict=True)
            return emit(builder, *(context.cast(builder, *part) for part in parts))

        return emit

    return register


def kernel_only(name: str) -> Callable[..., Any]:
    """A function that has no meaning until `define` gives it one, and none outside kernels."""

    def function(*_: Any) -> Any:
        raise TypeError(f"{name} exists only in kernels")

    function.__name__ = function.__qualname__ = name
    return function


def new_function(result: Any, *arguments: Any) -> Callable[[Emitter], Callable[..., Any]]:
    """A decorator that turns an emitter into a function for kernels, with the emitter's name."""

    def decorate(emit: Emitter) -> Callable[..., Any]:
        function = kernel_only(emit.__name__)
        define(function, result, *arguments)(emit)
        return function

    return decorate


def call_intrinsic(builder: Any, name: str, value: Any) -> Any:
    """Emits a call to an LLVM intrinsic such as "sqrt", on a double or a vector of doubles."""
    lanes = f"v{value.type.count}" if isinstance(value.type, ir.VectorType) else ""
    signature = ir.FunctionType(value.type, [value.type])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{lanes}f64")
    return builder.call(function, [value])


def shuffle(builder: Any, a: Any, b: Any, order: Any) -> Any:
    """Emits a vector of the chosen lanes, where those of `b` are numbered after those of `a`."""
    order = list(order)
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(a, b, mask)


def choose_of_three(builder: Any, values: Any, index: Any) -> Any:
    """Emits `values[index]` as selects, since registers have no address. The index is a double."""
    first, second, third = values
    is_first, is_second = (builder.fcmp_ordered("==", index, index.type(n)) for n in (0, 1))
    return builder.select(is_first, first, builder.select(is_second, second, third))
