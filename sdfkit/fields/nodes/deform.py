"""Nodes that twist, bend and taper space.

Each stretches space more the farther out it reaches. So it acts only within a cylinder around the
shape, where that stretch has a limit to divide by, and the distance to the cylinder does the rest.
"""

from typing import Any

import numpy as np

from ...formula import function
from ...lang.hints import Float, Vec, Vec2, Vec3
from ...math.construct import vec2, vec3
from ...math.elementary import clamp, maximum, minimum, sqrt
from ...math.rotations import rotate_2d
from ...math.vectors import clamp_length, distance, length
from ..arguments import default_of
from ..bounds import corners_of
from ..box import FAR, Box, Vector
from ..node import Bounding, Node, Sampling

_MARGIN = 1.02  # keeps the surface off the cylinder's wall
_THINNEST = 1e-3  # a taper stops short of a point


@function
def continued(at_wall: Float, beyond: Float) -> Float:
    """A field's value some way beyond a convex region, from that at the nearest point within."""
    return length(vec2(maximum(at_wall, 0), beyond)) + minimum(at_wall, 0)


class _Deformation(Node):
    at_best = "bound"
    shows = 1
    axis = 1  # of the cylinder

    def __init__(self, child: Node, rate: Any) -> None:
        lo, hi = corners_of(child)
        self.across = [each for each in range(child.dim) if each != self.axis]
        if self.radius(default_of(lo), default_of(hi)) >= FAR:
            name = "xyz"[self.axis]
            raise ValueError(
                f"{self.name}: the shape must be bounded around the {name} axis. "
                "Intersect it with a box first"
            )
        super().__init__([child], rate, lo, hi)

    def radial(self, v: Any) -> Any:
        return vec2(*[v[each] for each in self.across], *[0] * (2 - len(self.across)))

    def radius(self, lo: Any, hi: Any) -> Any:
        return length(self.radial(maximum(abs(lo), abs(hi)))) * _MARGIN

    def reach(self, inner: Box, radius: float, level: float) -> Box:
        """The child's box along the axis, and this radius around it."""
        is_across = np.isin(range(self.dim), self.across)
        side = radius + max(level, 0)
        return (
            inner
            if inner.is_empty
            else Box(np.where(is_across, -side, inner.lo), np.where(is_across, side, inner.hi))
        )


def _shear_stretch(shear: Any) -> Any:
    return (shear + sqrt(shear * shear + 4)) / 2


class Twist(_Deformation):
    name = "twist"

    def sample(self, p: Vec3, rate: Float, lo: Vec3, hi: Vec3) -> Sampling:
        radius = self.radius(lo, hi)
        held = clamp_length(p.xz, radius)
        turned = rotate_2d(held, rate * p.y)
        inner = yield self.child, vec3(turned.x, p.y, turned.y)
        return inner.at(
            continued(inner.distance / _shear_stretch(abs(rate) * radius), distance(p.xz, held))
        )

    def bounds(self, level: float, rate: float, lo: Vector, hi: Vector) -> Bounding:
        radius = self.radius(lo, hi)
        return self.reach(
            (yield self.child, level * _shear_stretch(abs(rate) * radius)), radius, level
        )


class Bend(_Deformation):
    name = "bend"
    axis = 2

    def sample(self, p: Vec, rate: Float, lo: Vec, hi: Vec) -> Sampling:
        radius = self.radius(lo, hi)
        held = clamp_length(p.xy, radius)
        turned = rotate_2d(held, -rate * held.x)
        inner = yield self.child, turned if self.dim == 2 else vec3(turned, p.z)
        return inner.at(continued(inner.distance / (1 + abs(rate) * radius), distance(p.xy, held)))

    def bounds(self, level: float, rate: float, lo: Vector, hi: Vector) -> Bounding:
        radius = self.radius(lo, hi)
        return self.reach((yield self.child, level * (1 + abs(rate) * radius)), radius, level)


class Taper(_Deformation):
    name = "taper"

    def __init__(self, child: Node, rate: Any) -> None:
        super().__init__(child, rate)
        if max(abs(default_of(corner)[1]) for corner in self.arguments[1:]) >= FAR:
            raise ValueError(
                "taper: the shape must be bounded along y. Intersect it with a box first"
            )

    def _limits(self, rate: Any, lo: Any, hi: Any) -> tuple[Any, Any]:
        """The largest scale of a slice, and the steepest slope of the scaled field."""
        radius = self.radius(lo, hi)
        widest = maximum(1 + maximum(rate * lo[1], rate * hi[1]), _THINNEST)
        return widest, maximum(widest, 1) + abs(rate) * (
            radius + length(vec2(2 * radius, hi[1] - lo[1]))
        )

    def sample(self, p: Vec, rate: Float, lo: Vec, hi: Vec) -> Sampling:
        radius, (widest, slope) = self.radius(lo, hi), self._limits(rate, lo, hi)
        scale = maximum(1 + rate * clamp(p.y, lo.y, hi.y), _THINNEST)
        unscaled: Vec2 = self.radial(p) / scale
        held = clamp_length(unscaled, radius)
        inner = yield self.child, vec3(held.x, p.y, held.y)[: self.dim]
        tapered = continued(inner.distance, distance(unscaled, held)) * scale / slope
        around = maximum(length(self.radial(p)) - radius * widest, maximum(lo.y - p.y, p.y - hi.y))
        return inner.at(maximum(tapered, around))

    def bounds(self, level: float, rate: float, lo: Vector, hi: Vector) -> Box:
        side = self.radius(lo, hi) * self._limits(rate, lo, hi)[0]
        return self.reach(Box(lo, hi), side, 0).padded(level)
