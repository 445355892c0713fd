"""Proxies for the types and functions that kernels are written in, and `@helper`.

Importing Numba takes far longer than loading kernels from disk does. So a kernel's module imports
these, and Numba looks behind them only when it compiles.
"""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

WIDTH = 8  # the lanes of a `Wide`


class NumbaProxy:
    """Stands for an object that cannot be made without Numba."""

    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        self._name, self._make = name, make

    @cached_property
    def original(self) -> Any:
        return self._make()

    @cached_property
    def _numba_type_(self) -> Any:
        """Numba asks this of any global that it does not know."""
        from .compiling import type_of

        return type_of(self.original)

    def __call__(self, *_: Any, **__: Any) -> Any:
        raise TypeError(f"{self._name} exists only in kernels")

    def __repr__(self) -> str:
        return self._name


def helper(function: F) -> F:
    """A function that only kernels and other helpers can call. It is inlined into them."""
    return cast(F, generated_helper(function.__name__, lambda: function))


def subroutine(function: F) -> F:
    """A helper that is not inlined. It suits a large one, whose copies would slow the compile."""
    return cast(F, _lowered(function.__name__, lambda: function, is_inlined=False))


def generated_helper(name: str, generate: Callable[[], Callable[..., Any]]) -> Callable[..., Any]:
    """A helper whose Python function is made by `generate`, once a kernel's compile needs it."""
    return _lowered(name, generate, is_inlined=True)


def _lowered(name: str, generate: Callable[[], Callable[..., Any]], is_inlined: bool) -> NumbaProxy:
    def make() -> Any:
        from .pipeline import KernelDispatcher

        return KernelDispatcher(generate(), is_inlined)

    return NumbaProxy(name, make)


def _defined_in(module: str, names: str) -> list[Any]:
    def proxy(name: str) -> NumbaProxy:
        return NumbaProxy(name, lambda: getattr(import_module(f".{module}", __package__), name))

    return [proxy(name) for name in names.split()]


if TYPE_CHECKING:
    Vec: TypeAlias = Any
    Mat: TypeAlias = Any
    Wide: TypeAlias = Any
    WideVec: TypeAlias = Any
    WideMat: TypeAlias = Any
    Mask: TypeAlias = Any
    Lanes: TypeAlias = Any
else:
    Vec, Mat = _defined_in("vector", "Vec Mat")
    Wide, WideVec, WideMat, Mask, Lanes = _defined_in("lanes", "Wide WideVec WideMat Mask Lanes")

vec, mat, splat, axis, transpose = _defined_in("vector", "vec mat splat axis transpose")
minimum, maximum, floor = _defined_in("vector", "minimum maximum floor")
select, all_less_equal = _defined_in("vector", "select all_less_equal")
dot, cross, length = _defined_in("products", "dot cross length")
sqrt, where, broadcast, bitmask = _defined_in("lanes", "sqrt where broadcast bitmask")
lowest_bit, lane_range = _defined_in("lanes", "lowest_bit lane_range")
least_lane, only_lane = _defined_in("lanes", "least_lane only_lane")
[differing_lanes] = _defined_in("lanes", "differing_lanes")
[lanes_at] = _defined_in("gather", "lanes_at")
stack_vecs, stack_floats, stack_ints = _defined_in("stack", "stack_vecs stack_floats stack_ints")
[stack_wides] = _defined_in("stack", "stack_wides")
[call_formula] = _defined_in("calls", "call_formula")
