"""Nodes that move or paint a shape's surface."""

from collections.abc import Sequence
from typing import Any

from ...lang.function import call
from ...lang.hints import Float, Vec, Vec3
from ...math.construct import vec3
from ..arguments import is_fixed, traced
from ..box import Box
from ..node import Bounding, Node, Sampling


class Offset(Node):
    name = "offset"
    keeps_convex = passes_parts = True

    def __init__(self, child: Node, amount: Any) -> None:
        # Growing closes up notches and shrinking sharpens corners. Either moves the nearest point.
        stays_exact = child.is_convex and is_fixed(amount) and amount >= 0
        self.at_best = "exact" if stays_exact else "bound"
        super().__init__([child], amount)

    def sample(self, p: Vec, amount: Float) -> Sampling:
        inner = yield self.child, p
        return inner.at(inner.distance - amount)

    def bounds(self, level: float, amount: float) -> Bounding:
        return (yield self.child, level + amount)


class Shell(Node):
    name = "shell"
    at_best = "bound"

    def sample(self, p: Vec, thickness: Float) -> Sampling:
        inner = yield self.child, p
        return inner.at(abs(inner.distance) - thickness / 2)

    def bounds(self, level: float, thickness: float) -> Bounding:
        reach = level + thickness / 2
        return (yield self.child, reach) if reach >= 0 else Box.nothing(self.dim)


class Paint(Node):
    """Sets one part of the material, over whatever lies below. Distances skip these nodes."""

    keeps_convex = True

    def bounds(self, level: float, *arguments: Any) -> Bounding:
        return (yield self.child, level)


class Color(Paint):
    name = "color"
    has_color = passes_parts = True

    def sample(self, p: Vec, color: Vec3) -> Sampling:
        return (yield self.child, p)._replace(color=color)


class Pattern(Paint):
    """A colour that a formula gives for each point, in the shape's own space."""

    name = "color"
    has_color = True
    shown = (...,)

    def __init__(self, child: Node, formula: Any) -> None:
        self.routine, params = traced("color", formula, child.dim)
        if self.routine.graph.results[0].type.shape not in ((), (3,)):
            raise ValueError("color: the formula must give a Vec3 or a grey level")
        super().__init__([child], *params)

    @property
    def recipe(self) -> Any:
        return self

    def sample(self, p: Vec, *params: Any) -> Sampling:
        return (yield self.child, p)._replace(color=vec3(call(self.routine, [p.node])))


class Finish(Paint):
    has_finish = passes_parts = True

    def sample(self, p: Vec, finish: Vec3) -> Sampling:
        return (yield self.child, p)._replace(finish=finish)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        if not is_fixed(self.arguments[0]):
            return f"{children[0]}.material(...)"
        return "{}.material(roughness={:g}, metal={:g}, emission={:g})".format(
            children[0], *self.arguments[0]
        )
