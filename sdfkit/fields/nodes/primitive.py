"""`Primitive`: a leaf whose field is a closed-form formula."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...formula import Formula
from ...lang.function import Parameter
from ...lang.hints import Family, Vec
from ..arguments import is_fixed
from ..box import Box
from ..node import Node, Quality, Sample


class PrimitiveKind(NamedTuple):
    """A primitive's distance formula, and what is known about it."""

    formula: Formula[..., Any]
    bounds: Callable[..., Box]  # of {distance <= level}, from (level, *arguments)
    quality: Quality
    is_convex: bool
    has_quality: Callable[..., bool] | None  # of the arguments; where false, it is only a bound
    widths: Callable[..., Sequence[Any]] | None = None  # of the arguments; see `Node.widths`

    @property
    def name(self) -> str:
        return self.formula.__name__.removeprefix("sd_")

    @property
    def parameters(self) -> list[Parameter]:
        """The formula's parameters after the point."""
        return self.formula.evaluator.function.parameters[1:]

    @property
    def dim(self) -> int:
        return self.formula.evaluator.function.parameters[0].hint.type.size

    def __reduce__(self) -> tuple[Any, ...]:
        if self.formula in KINDS:  # its functions may be lambdas, which cannot be pickled
            return _kind_of, (self.formula,)
        return PrimitiveKind, tuple(self)


KINDS: dict[Any, PrimitiveKind] = {}  # the catalogue of shapes, keyed by formula


def _kind_of(formula: Any) -> PrimitiveKind:
    return KINDS[formula]


class Primitive(Node):
    def __init__(self, kind: PrimitiveKind, *arguments: Any) -> None:
        self.kind, self.name = kind, kind.name
        super().__init__((), *arguments)
        self.dim, self.quality, self.is_convex = kind.dim, kind.quality, kind.is_convex
        if kind.has_quality and not (
            all(map(is_fixed, arguments)) and kind.has_quality(*arguments)
        ):
            self.quality = "bound"
        self.is_lipschitz = self.quality != "estimate"
        self.table_arguments = [
            i for i, each in enumerate(kind.parameters) if each.hint.family is Family.ROWS
        ]

    @property
    def widths(self) -> Sequence[Any]:
        return self.kind.widths(*self.arguments) if self.kind.widths else ()

    @property
    def structure_key(self) -> object:
        return self.name

    def sample(self, p: Vec, *arguments: Any) -> Sample:
        distance = self.kind.formula.evaluator.function.call([p, *arguments])
        distance.node.name = self.name
        return Sample(distance)

    def bounds(self, level: float, *arguments: Any) -> Box:
        return self.kind.bounds(level, *arguments)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        shown = [
            f"{parameter.name}={text}" if parameter.is_keyword else text
            for parameter, text, value in zip(
                self.kind.parameters, arguments, self.arguments, strict=True
            )
            if not (isinstance(value, np.ndarray) and np.array_equal(value, parameter.default))
        ]
        return f"{self.name}({', '.join(shown)})"
