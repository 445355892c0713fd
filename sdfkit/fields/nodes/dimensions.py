"""Nodes that make a 3D shape of 2D ones, or a 2D shape of a 3D one."""

from collections.abc import Sequence
from typing import Any

from ...lang.hints import Float, Vec2, Vec3
from ...math.construct import vec2, vec3
from ...math.vectors import corner_distance, length
from ..arguments import is_fixed
from ..bounds import corners_of
from ..box import Box, surely
from ..node import Bounding, Node, Sampling


def with_depth(flat: Box, half_depth: float) -> Box:
    return Box((*flat.lo, -half_depth), (*flat.hi, half_depth))


class Extrude(Node):
    name = "extrude"
    width_arguments = (0,)
    preserves_convexity = True

    def __init__(self, child: Node, half_height: Any) -> None:
        super().__init__([child], half_height)
        self.dim = 3

    def sample(self, p: Vec3, half_height: Float) -> Sampling:
        inner = yield self.child, p.xy
        return inner.with_distance(corner_distance(vec2(inner.distance, abs(p.z) - half_height)))

    def bounds(self, level: float, half_height: float) -> Bounding:
        return with_depth((yield self.child, level), half_height + level)


class Revolve(Node):
    """A solid of revolution about y.

    The profile left of the axis is not part of the solid, but still lowers the field. So the field
    is exact only if the profile lies wholly to the right.
    """

    name = "revolve"
    keeps_slope = True

    def __init__(self, child: Node) -> None:
        lo, _ = corners_of(child)
        self.best_quality = "exact" if is_fixed(lo) and lo[0] > 0 else "bound"
        super().__init__([child])
        self.dim = 3

    def sample(self, p: Vec3) -> Sampling:
        return (yield self.child, vec2(length(p.xz), p.y))

    def bounds(self, level: float) -> Bounding:
        flat = yield self.child, level
        radius = flat.hi[0]
        return Box((-radius, flat.lo[1], -radius), (radius, flat.hi[1], radius))


class Slice(Node):
    name = "slice"
    has_cuts = True
    best_quality = "bound"

    def __init__(self, child: Node, offset: Any, axis: str) -> None:
        super().__init__([child], offset)
        self.dim, self.axis = 2, axis
        self.plane = {"x": [2, 1], "y": [0, 2], "z": [0, 1]}[axis]

    @property
    def structure_key(self) -> object:
        return Slice, self.axis

    def sample(self, p: Vec2, offset: Float) -> Sampling:
        parts = dict(zip(self.plane, p, strict=True))
        return (yield self.child, vec3(*(parts.get(each, offset) for each in range(3))))

    def bounds(self, level: float, offset: float) -> Bounding:
        solid, index = (yield self.child, level), "xyz".index(self.axis)
        if surely(solid.lo[index] > offset) or surely(solid.hi[index] < offset):
            return Box.nothing(2)
        lo, hi = ([end[axis] for axis in self.plane] for end in (solid.lo, solid.hi))
        return Box(lo, hi)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"{children[0]}.slice({arguments[0]}, axis={self.axis!r})"
