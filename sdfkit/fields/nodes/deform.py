"""Domain deformations: twist, bend and taper.

Each stretches space more the farther it is from its axis, so it has no global Lipschitz bound. It
therefore acts only within a cylinder around the shape, and the field is divided by the largest
stretch there. Outside the cylinder, the field is extrapolated from its wall.
"""

from typing import Any

from ...formula import function
from ...lang.aliases import FloatArray
from ...lang.hints import Float, Vec, Vec2, Vec3
from ...lang.scope import untraced
from ...math.construct import vec2, vec3
from ...math.elementary import clamp, maximum, minimum, sqrt
from ...math.rotations import rotate_2d
from ...math.vectors import clamp_length, distance, length
from ..arguments import default_of, is_fixed
from ..bounds import corners_of
from ..box import FAR, Box
from ..node import VERY_SHALLOW, Bounding, Node, Sampling

_MARGIN = 1.02  # keeps the surface off the cylinder's wall
_MIN_TAPER_SCALE = 1e-3  # a taper stops short of a point


@function
def extrapolate(at_boundary: Float, beyond: Float) -> Float:
    """A field's value beyond a convex region, from its value at the region's nearest point."""
    return length(vec2(maximum(at_boundary, 0), beyond)) + minimum(at_boundary, 0)


class _Deformation(Node):
    best_quality = "bound"
    user_argument_count = 1
    reads_box = True
    axis = 1  # of the cylinder

    @untraced()
    def __init__(self, child: Node, rate: Any) -> None:
        lo, hi = corners_of(child)
        self.radial_axes = [each for each in range(child.dim) if each != self.axis]
        if self.radius(default_of(lo), default_of(hi)) >= FAR:
            name = "xyz"[self.axis]
            raise ValueError(
                f"{self.name}: the shape must be bounded around the {name} axis. "
                "Intersect it with a box first"
            )
        super().__init__([child], rate, lo, hi)

    def radial(self, v: Any) -> Any:
        """The components of a vector across the cylinder's axis, as a vec2."""
        return vec2(*[v[each] for each in self.radial_axes], *[0] * (2 - len(self.radial_axes)))

    def radius(self, lo: Any, hi: Any) -> Any:
        """The radius of a cylinder around the box from lo to hi."""
        return length(self.radial(maximum(abs(lo), abs(hi)))) * _MARGIN

    def cylinder_bounds(self, inner: Box, radius: float, level: float) -> Box:
        """A box with the child's extent along the axis, and this radius across it."""
        if inner.is_empty:
            return inner
        side, axes = radius + maximum(level, 0), range(self.dim)
        return Box(
            [inner.lo[k] if k == self.axis else -side for k in axes],
            [inner.hi[k] if k == self.axis else side for k in axes],
        )


def shear_stretch(shear: Any) -> Any:
    """The largest singular value of the matrix [[1, shear], [0, 1]]."""
    return (shear + sqrt(shear * shear + 4)) / 2


class Twist(_Deformation):
    name = "twist"

    def sample(self, p: Vec3, rate: Float, lo: Vec3, hi: Vec3) -> Sampling:
        radius = self.radius(lo, hi)
        clamped = clamp_length(p.xz, radius)
        rotated = rotate_2d(clamped, rate * p.y)
        inner = yield self.child, vec3(rotated.x, p.y, rotated.y)
        return inner.with_distance(
            extrapolate(inner.distance / shear_stretch(abs(rate) * radius), distance(p.xz, clamped))
        )

    def bounds(self, level: float, rate: float, lo: FloatArray, hi: FloatArray) -> Bounding:
        radius = self.radius(lo, hi)
        return self.cylinder_bounds(
            (yield self.child, level * shear_stretch(abs(rate) * radius)), radius, level
        )


class Bend(_Deformation):
    name = "bend"
    axis = 2

    def sample(self, p: Vec, rate: Float, lo: Vec, hi: Vec) -> Sampling:
        radius = self.radius(lo, hi)
        clamped = clamp_length(p.xy, radius)
        rotated = rotate_2d(clamped, -rate * clamped.x)
        inner = yield self.child, rotated if self.dim == 2 else vec3(rotated, p.z)
        return inner.with_distance(
            extrapolate(inner.distance / (1 + abs(rate) * radius), distance(p.xy, clamped))
        )

    def bounds(self, level: float, rate: float, lo: FloatArray, hi: FloatArray) -> Bounding:
        radius = self.radius(lo, hi)
        return self.cylinder_bounds(
            (yield self.child, level * (1 + abs(rate) * radius)), radius, level
        )


class Taper(_Deformation):
    name = "taper"

    @untraced()
    def __init__(self, child: Node, rate: Any) -> None:
        super().__init__(child, rate)
        if max(abs(default_of(corner)[1]) for corner in self.arguments[1:]) >= FAR:
            raise ValueError(
                "taper: the shape must be bounded along y. Intersect it with a box first"
            )
        _, slope = self._max_scale_and_slope(*map(default_of, self.arguments))
        self.is_very_shallow |= bool(is_fixed(slope) and slope > VERY_SHALLOW)

    def _max_scale_and_slope(self, rate: Any, lo: Any, hi: Any) -> tuple[Any, Any]:
        """The largest scale of a slice, and the steepest slope of the scaled field."""
        radius = self.radius(lo, hi)
        max_scale = maximum(1 + maximum(rate * lo[1], rate * hi[1]), _MIN_TAPER_SCALE)
        return max_scale, maximum(max_scale, 1) + abs(rate) * (
            radius + length(vec2(2 * radius, hi[1] - lo[1]))
        )

    def sample(self, p: Vec, rate: Float, lo: Vec, hi: Vec) -> Sampling:
        radius, (max_scale, slope) = self.radius(lo, hi), self._max_scale_and_slope(rate, lo, hi)
        scale = maximum(1 + rate * clamp(p.y, lo.y, hi.y), _MIN_TAPER_SCALE)
        unscaled: Vec2 = self.radial(p) / scale
        clamped = clamp_length(unscaled, radius)
        inner = yield self.child, vec3(clamped.x, p.y, clamped.y)[: self.dim]
        tapered = extrapolate(inner.distance, distance(unscaled, clamped)) * scale / slope
        around = maximum(
            length(self.radial(p)) - radius * max_scale, maximum(lo.y - p.y, p.y - hi.y)
        )
        return inner.with_distance(maximum(tapered, around))

    def bounds(self, level: float, rate: float, lo: FloatArray, hi: FloatArray) -> Box:
        side = self.radius(lo, hi) * self._max_scale_and_slope(rate, lo, hi)[0]
        return self.cylinder_bounds(Box(lo, hi), side, 0).padded(level)
