"""The annotations for a formula's parameters and results, such as `sk.Float` and `sk.Vec3`.

A type checker sees each of them as `Any`, since callers pass and get arrays and numbers where the
body works on symbolic values. Tracing checks the real types.
"""

from enum import StrEnum, auto
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeAlias

from .errors import formula_error
from .types import BOOL, FLOAT, INT, UINT, Type, vector


class Family(StrEnum):
    """How the type of a formula's parameter follows from the argument that it is given."""

    FIXED = auto()  # it does not: the argument is converted to the hint's type
    FLOATS = auto()  # a float or a vector; all in one call take the widest shape among them
    FACTOR = auto()  # like FLOATS, but it may stay a float when those are vectors
    VECTOR = auto()  # a vector of any size, the same for all in one call
    MATRIX = auto()  # a matrix of any size
    ROWS = auto()  # a table of any length
    ANY = auto()  # the argument's own type


# Globals are much faster to look up than members, and each call of a formula tests these.
FIXED, FLOATS, FACTOR = Family.FIXED, Family.FLOATS, Family.FACTOR
VECTOR, MATRIX, ROWS = Family.VECTOR, Family.MATRIX, Family.ROWS


class Hint(NamedTuple):
    """An annotation such as `sk.Vec3`: a type, or a family of types, and a lower limit."""

    name: str
    type: Type = FLOAT
    family: Family = FIXED
    minimum: int | None = None  # the smallest number accepted; for a table, the fewest rows

    def __repr__(self) -> str:
        return self.name

    def __or__(self, other: object) -> Any:
        """Lets a plain helper be annotated with `Vec3 | None`."""
        return Any

    def __call__(self, *parts: object) -> NoReturn:
        maker = self.type if self.type.shape else f"to_{self.type}"
        raise formula_error(f"sk.{self.name} is for annotations. To make one write sk.{maker}(...)")


UNANNOTATED = Hint("Any", family=Family.ANY)

if TYPE_CHECKING:
    Float: TypeAlias = Any
    Int: TypeAlias = Float
    UInt: TypeAlias = Float
    Bool: TypeAlias = Float
    Vec2: TypeAlias = Float
    Vec3: TypeAlias = Float
    Vec4: TypeAlias = Float
    IVec2: TypeAlias = Float
    IVec3: TypeAlias = Float
    IVec4: TypeAlias = Float
    UVec2: TypeAlias = Float
    UVec3: TypeAlias = Float
    UVec4: TypeAlias = Float
    Mat2: TypeAlias = Float
    Mat3: TypeAlias = Float
    Mat4: TypeAlias = Float
    Size: TypeAlias = Float
    Size2: TypeAlias = Float
    Size3: TypeAlias = Float
    Size4: TypeAlias = Float
    Floats: TypeAlias = Float
    Factor: TypeAlias = Float
    Vec: TypeAlias = Float
    Mat: TypeAlias = Float
    Points2: TypeAlias = Float
    Rows4: TypeAlias = Float
    Count: TypeAlias = Float
    Sides: TypeAlias = Float
else:
    Float, Int = Hint("Float", FLOAT), Hint("Int", INT)
    UInt, Bool = Hint("UInt", UINT), Hint("Bool", BOOL)
    Vec2, Vec3, Vec4 = (Hint(f"Vec{n}", vector(n)) for n in (2, 3, 4))
    IVec2, IVec3, IVec4 = (Hint(f"IVec{n}", vector(n, "int")) for n in (2, 3, 4))
    UVec2, UVec3, UVec4 = (Hint(f"UVec{n}", vector(n, "uint")) for n in (2, 3, 4))
    Mat2, Mat3, Mat4 = (Hint(f"Mat{n}", Type("float", (n, n))) for n in (2, 3, 4))
    Size = Hint("Size", FLOAT, minimum=0)
    Size2, Size3, Size4 = (Hint(f"Size{n}", vector(n), minimum=0) for n in (2, 3, 4))
    Floats, Factor = Hint("Floats", family=FLOATS), Hint("Factor", family=FACTOR)
    Vec, Mat = Hint("Vec", family=VECTOR), Hint("Mat", family=MATRIX)
    Points2, Rows4 = Hint("Points2", vector(2), ROWS, 2), Hint("Rows4", vector(4), ROWS, 1)
    Count, Sides = Hint("Count", INT, minimum=1), Hint("Sides", INT, minimum=3)


def as_hint(annotation: object) -> Hint:
    """The hint that an annotation stands for. Python's own scalar types count too."""
    if isinstance(annotation, Hint):
        return annotation
    for python_type, type in ((float, FLOAT), (int, INT), (bool, BOOL)):
        if annotation is python_type:
            return Hint(type.kind, type)
    return UNANNOTATED
