"""What a formula's arguments are annotated with.

A type checker sees each name as `Any`, since callers pass and get arrays and numbers where the
body works on symbolic values. Tracing checks the real types.
"""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NoReturn, TypeAlias

from .errors import formula_error
from .types import BOOL, FLOAT, INT, UINT, Type, vector


class Hint(NamedTuple):
    """`type` is what the argument must be. In any family but "fixed" the caller's value decides:

    floats   a float or a vector; all of one call take the widest shape among them
    factor   like floats, but it may stay a float when those are vectors
    vector   a vector of any size, the same for all of one call
    matrix   a matrix of any size
    rows     a table of any length
    any      whatever is given
    """

    name: str
    type: Type = FLOAT
    family: Literal["fixed", "floats", "factor", "vector", "matrix", "rows", "any"] = "fixed"
    least: int | None = None  # smaller numbers are refused, and a table needs this many rows

    def __repr__(self) -> str:
        return self.name

    def __or__(self, other: Any) -> Any:
        """Lets a plain helper be annotated with `Vec3 | None`."""
        return Any

    def __call__(self, *parts: Any) -> NoReturn:
        maker = self.type if self.type.shape else f"to_{self.type}"
        raise formula_error(f"sk.{self.name} is for annotations. To make one write sk.{maker}(...)")


UNANNOTATED = Hint("Any", family="any")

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
    Size = Hint("Size", FLOAT, least=0)
    Size2, Size3, Size4 = (Hint(f"Size{n}", vector(n), least=0) for n in (2, 3, 4))
    Floats, Factor = Hint("Floats", family="floats"), Hint("Factor", family="factor")
    Vec, Mat = Hint("Vec", family="vector"), Hint("Mat", family="matrix")
    Points2, Rows4 = Hint("Points2", vector(2), "rows", 2), Hint("Rows4", vector(4), "rows", 1)
    Count, Sides = Hint("Count", INT, least=1), Hint("Sides", INT, least=3)


def as_hint(annotation: Any) -> Hint:
    """The hint that an annotation stands for. Python's own scalar types count too."""
    if isinstance(annotation, Hint):
        return annotation
    if annotation in (float, int, bool):
        return Hint(annotation.__name__, Type(annotation.__name__))
    return UNANNOTATED
