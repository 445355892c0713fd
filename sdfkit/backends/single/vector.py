"""`Vector` and `Matrix`: the arrays in which a single vector or matrix is returned."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

VECTOR_SHAPES = frozenset({(2,), (3,), (4,)})
_MATRIX_SHAPES = frozenset({(2, 2), (3, 3), (4, 4)})


class Vector(np.ndarray[Any, Any]):
    """An ndarray of 2 to 4 numbers, with swizzles such as `.x`, `.xz` and `.rgb`.

    A swizzle gives a Python number or a new vector, and can be assigned to. Arithmetic gives a
    `Vector` for as long as the result has the shape of one.
    """

    __slots__ = ()

    def __array_wrap__(
        self, array: NDArray[Any], context: Any = None, return_scalar: bool = False
    ) -> Any:
        if array.shape in VECTOR_SHAPES:
            return array if type(array) is Vector else array.view(Vector)
        _refuse_product(context)
        return array[()] if return_scalar else array

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


class Matrix(np.ndarray[Any, Any]):
    """A square ndarray that refuses `*` with a `Vector` or a `Matrix`, as a formula does.

    Only its class tells it from a batch of two to four vectors, for which `*` is right.
    """

    __slots__ = ()
    __array_priority__ = -1.0  # so that another array among the operands decides a result's class

    def __array_wrap__(
        self, array: NDArray[Any], context: Any = None, return_scalar: bool = False
    ) -> Any:
        _refuse_product(context)
        operands = context[1] if context else ()
        if array.shape in _MATRIX_SHAPES and all(
            isinstance(each, _KEEP_A_MATRIX) for each in operands
        ):
            return array if type(array) is Matrix else array.view(Matrix)
        return array[()] if return_scalar else array.view(np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


_KEEP_A_MATRIX = Matrix, float, int, np.number


def _refuse_product(context: Any) -> None:
    """`context` is NumPy's: the ufunc that has made a result, and its operands."""
    if context and context[0] is np.multiply:
        a, b = map(_type_name, context[1][:2])
        if a and b and "mat" in a + b:
            raise ValueError(  # NumPy would swallow a TypeError
                f"cannot apply multiply to a {a} and a {b}. For a matrix product "
                "write a @ b, and for one by elements np.asarray(a) * np.asarray(b)"
            )


def _type_name(operand: object) -> str:
    if isinstance(operand, Matrix) and operand.shape in _MATRIX_SHAPES:
        return f"mat{len(operand)}"
    is_vector = isinstance(operand, Vector | tuple) and np.shape(operand) in VECTOR_SHAPES
    return f"vec{np.size(operand)}" if is_vector else ""  # type: ignore[arg-type]


def as_single(array: NDArray[Any]) -> NDArray[Any]:
    """One value, which is no batch, as a `Vector` or a `Matrix` if it has the shape of one."""
    return array.view(Matrix) if array.shape in _MATRIX_SHAPES else with_swizzles(array)


def with_swizzles(array: NDArray[Any]) -> NDArray[Any]:
    """The array as a `Vector` if it has the shape of one, and otherwise as it is."""
    return array.view(Vector) if array.shape in VECTOR_SHAPES else array


def _swizzle(name: str, indices: list[int]) -> property:
    first, last, is_component = indices[0], max(indices), len(indices) == 1

    def missing(vector: Vector) -> AttributeError:
        return AttributeError(f"an array of shape {vector.shape} has no .{name}")

    def read(vector: Vector) -> Any:
        if vector.ndim != 1 or len(vector) <= last:
            raise missing(vector)
        return vector.item(first) if is_component else vector.take(indices)

    def write(vector: Vector, value: ArrayLike) -> None:
        if vector.ndim != 1 or len(vector) <= last:
            raise missing(vector)
        if len(set(indices)) < len(indices):
            raise AttributeError(f".{name} repeats a component, so it cannot be assigned to")
        vector[first if is_component else indices] = np.array(value)  # the copy allows v.yx = v

    return property(read, write)


# These are properties, because a `__getattr__` would slow down every other attribute.
for _letters, _length in product(("xyzw", "rgba"), range(1, 5)):
    for _name in map("".join, product(_letters, repeat=_length)):
        setattr(Vector, _name, _swizzle(_name, list(map(_letters.index, _name))))
