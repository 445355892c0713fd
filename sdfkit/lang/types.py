"""The types that values in a formula can have."""

from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np

# The values are GLSL's own names for the scalar types.
ScalarKind = Literal["float", "int", "uint", "bool"]

_FIXED_DTYPES = {"int": np.dtype(np.int32), "uint": np.dtype(np.uint32), "bool": np.dtype(bool)}
_VECTOR_PREFIXES = {"float": "", "int": "i", "uint": "u", "bool": "b"}


class Type(NamedTuple):
    """A scalar, a vector or a square matrix, or a table of `rows` of them."""

    kind: ScalarKind
    shape: tuple[int, ...] = ()
    rows: int = 0  # 0 for anything but a table
    is_computed: bool = False  # a table whose rows are symbolic, and so are not in memory

    @property
    def size(self) -> int:
        """The number of scalars in the value, or in one row of a table."""
        return prod(self.shape)

    @property
    def is_vector(self) -> bool:
        return len(self.shape) == 1 and not self.rows

    @property
    def is_matrix(self) -> bool:
        return len(self.shape) == 2 and not self.rows

    @property
    def scalar(self) -> "Type":
        """The type of one component."""
        return SCALARS[self.kind]

    @property
    def row(self) -> "Type":
        """The type of one row of a table."""
        return Type(self.kind, self.shape)

    def dtype(self, precision: np.dtype[Any]) -> np.dtype[Any]:
        """The NumPy dtype of its components, when floats have the given precision."""
        return _FIXED_DTYPES.get(self.kind, precision)

    def __str__(self) -> str:
        """The type's name in GLSL."""
        if self.rows:
            return f"{self.row}[{self.rows}]"
        if self.is_matrix:
            return f"mat{self.shape[0]}"
        return f"{_VECTOR_PREFIXES[self.kind]}vec{self.size}" if self.shape else self.kind


FLOAT, INT, UINT, BOOL = Type("float"), Type("int"), Type("uint"), Type("bool")
SCALARS = {type.kind: type for type in (FLOAT, INT, UINT, BOOL)}
INTEGER_RANGES: dict[ScalarKind, tuple[int, int]] = {
    "int": (-(2**31), 2**31 - 1),
    "uint": (0, 2**32 - 1),
}
SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


def vector(size: int, kind: ScalarKind = "float") -> Type:
    """The vector with `size` components; one component is a scalar."""
    return Type(kind, (size,) if size > 1 else ())


def integer_range(kind: ScalarKind) -> str:
    """The range of an integer kind, in words for an error message."""
    low, high = INTEGER_RANGES[kind]
    return f"{'an' if low else 'a'} {kind} has 32 bits, and runs from {low:,} to {high:,}"


def cast_number(number: float, kind: ScalarKind) -> float:
    """A Python number converted to `kind`. Integers wrap around at 32 bits."""
    if kind == "float":
        return float(number)
    if kind == "bool":
        return bool(number)
    bias = 2**31 if kind == "int" else 0
    return (int(number) + bias) % 2**32 - bias
