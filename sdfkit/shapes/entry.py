"""Makes a shape's constructor from its formula."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, cast

from ..fields.arguments import checked
from ..fields.box import Box
from ..fields.node import Quality
from ..fields.nodes.primitive import KINDS, Primitive, PrimitiveKind
from ..formula import as_formula
from ..shape import Shape

P = ParamSpec("P")


def exact(
    formula: Callable[Concatenate[Any, P], Any],
    box: Callable[..., Box],
    *,
    convex: bool = False,
    when: Callable[..., bool] | None = None,
) -> Callable[P, Shape]:
    """The constructor for a true distance. `box(*arguments)` holds the shape.

    Unless `when(*arguments)`, it is true only outside, and a bound inside.
    """
    return entry(formula, lambda level, *sizes: box(*sizes).padded(level), "exact", convex, when)


def entry(
    formula: Callable[Concatenate[Any, P], Any],
    bounds: Callable[..., Box],
    quality: Quality,
    convex: bool = False,
    when: Callable[..., bool] | None = None,
) -> Callable[P, Shape]:
    """The constructor for any field. `bounds(level, *arguments)` holds {field <= level}."""
    kind = KINDS[formula] = PrimitiveKind(as_formula(formula), bounds, quality, convex, when)
    return cast("Callable[P, Shape]", _ShapeConstructor(kind))


class _ShapeConstructor:
    """An object, so that the signature is only worked out when somebody asks for it."""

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
    def __signature__(self) -> Any:
        signature = self.kind.formula.evaluator.function.signature
        return signature.replace(
            parameters=list(signature.parameters.values())[1:], return_annotation=Shape
        )

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<function {self.__name__}{self.__signature__}>"
