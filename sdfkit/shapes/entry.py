"""Makes a shape's constructor from its formula."""

from collections.abc import Callable, Sequence
from inspect import Signature
from typing import Any, Concatenate, ParamSpec, cast

from ..fields.arguments import checked
from ..fields.box import Box
from ..fields.node import Quality
from ..fields.nodes.primitive import KINDS, Primitive, PrimitiveKind
from ..formula import as_formula, strict
from ..shape import Shape

P = ParamSpec("P")
Widths = Callable[..., Sequence[Any]]


def width_at(*indices: int) -> Widths:
    """For a shape that has an inside as long as the arguments at these indices are above 0."""
    return lambda *arguments: [arguments[index] for index in indices]


def exact(
    formula: Callable[Concatenate[Any, P], Any],
    box: Callable[..., Box],
    widths: Widths,
    *,
    convex: bool = False,
    exact_if: Callable[..., bool] | None = None,
) -> Callable[P, Shape]:
    """The constructor for a formula that gives the true distance.

    `box(*arguments)` is the shape's bounding box, and `entry` explains `widths`. Where
    `exact_if(*arguments)` is false, the distance is only a bound inside the shape.
    """
    return entry(
        formula, lambda level, *sizes: box(*sizes).padded(level), widths, "exact", convex, exact_if
    )


def entry(
    formula: Callable[Concatenate[Any, P], Any],
    bounds: Callable[..., Box],
    widths: Widths,
    quality: Quality,
    convex: bool = False,
    has_quality: Callable[..., bool] | None = None,
) -> Callable[P, Shape]:
    """Registers a formula in the catalogue, and returns its shape's constructor.

    `bounds(level, *arguments)` is a box around all points where the field is at most `level`. Where
    `has_quality(*arguments)` is false, the quality drops to "bound". `widths(*arguments)` lists the
    sizes that must all be above 0 for the shape to have an inside. It may be given Params.
    """
    kind = KINDS[formula] = PrimitiveKind(
        strict(as_formula(formula)), bounds, quality, convex, has_quality, widths
    )
    return cast("Callable[P, Shape]", _ShapeConstructor(kind))


class _ShapeConstructor:
    """A function such as `sk.sphere`, which takes its formula's arguments except the point.

    It is an object so that its signature is computed only when asked for, and not on import.
    """

    def __init__(self, kind: PrimitiveKind) -> None:
        self.kind = kind
        self.__name__ = self.__qualname__ = kind.name
        self.__doc__, self.__module__ = kind.formula.__doc__, kind.formula.__module__

    def __call__(self, *args: Any, **keywords: Any) -> Shape:
        kind = self.kind
        try:
            _, *given = kind.formula.evaluator.function.bind((None, *args), keywords)
        except TypeError as error:
            raise TypeError(str(error).removeprefix("sd_")) from None
        pairs = zip(kind.parameters, given, strict=True)
        return Shape(
            Primitive(kind, *(checked(kind.name, p.name, p.hint, value) for p, value in pairs))
        )

    @property
    def __signature__(self) -> Signature:
        signature = self.kind.formula.evaluator.function.signature
        return signature.replace(
            parameters=list(signature.parameters.values())[1:], return_annotation=Shape
        )

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<function {self.__name__}{self.__signature__}>"
