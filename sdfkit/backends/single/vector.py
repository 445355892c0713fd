"""`Vector`: the array in which a single vector is returned."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

VECTOR_SHAPES = frozenset({(2,), (3,), (4,)})


class Vector(np.ndarray[Any, Any]):
    """An ndarray of 2 to 4 numbers, with swizzles such as `.x`, `.xz` and `.rgb`.

    A swizzle gives a Python number or a new vector, and can be assigned to. Arithmetic gives a
    `Vector` for as long as the result has the shape of one.
    """

    __slots__ = ()

    def __array_wrap__(
        self, array: NDArray[Any], context: object = None, return_scalar: bool = False
    ) -> Any:
        if array.shape in VECTOR_SHAPES:
            return array if type(array) is Vector else array.view(Vector)
        return array[()] if return_scalar else array

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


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
