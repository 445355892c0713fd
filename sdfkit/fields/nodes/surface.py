"""Nodes that paint a shape's surface."""

from collections.abc import Sequence
from typing import Any

from ...lang.function import call
from ...lang.hints import Vec, Vec3
from ...math.construct import vec3
from ..arguments import PointFormula, is_fixed, trace_point_formula
from ..node import Bounding, Node, Sampling


class Paint(Node):
    """Overrides one part of the material. A sampler that wants only distances skips it."""

    preserves_convexity = True

    def bounds(self, level: float, *arguments: Any) -> Bounding:
        return (yield self.child, level)


class Color(Paint):
    name = "color"
    has_color = is_flattenable = True

    def sample(self, p: Vec, color: Vec3) -> Sampling:
        return (yield self.child, p)._replace(color=color)


class Pattern(Paint):
    """A colour that a formula gives for each point, in the shape's own space."""

    name = "color"
    has_color = has_pattern = True
    user_arguments = (...,)

    def __init__(self, child: Node, formula: PointFormula) -> None:
        self.routine, params = trace_point_formula("color", formula, child.dim, is_paint=True)
        self.reads_pixel = self.routine.graph.reads_pixel
        if self.routine.graph.results[0].type.shape not in ((), (3,)):
            raise ValueError(
                "color: the formula must give a Vec3 or a grey level. Of a Vec4, take .rgb"
            )
        self.formula: PointFormula | None = formula  # for the window's probe
        super().__init__([child], *params)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "formula": None}  # a lambda cannot be pickled

    @property
    def structure_key(self) -> object:
        return self

    def sample(self, p: Vec, *params: Any) -> Sampling:
        return (yield self.child, p)._replace(color=vec3(call(self.routine, [p.node])))


class Finish(Paint):
    has_finish = is_flattenable = True

    def sample(self, p: Vec, finish: Vec3) -> Sampling:
        return (yield self.child, p)._replace(finish=finish)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        if not is_fixed(self.arguments[0]):
            return f"{children[0]}.material(...)"
        return "{}.material(roughness={:g}, metal={:g}, emission={:g})".format(
            children[0], *self.arguments[0]
        )
