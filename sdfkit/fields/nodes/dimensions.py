"""Nodes that make a 3D shape of 2D ones, or a 2D shape of a 3D one."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.hints import Float, Vec2, Vec3
from ...lang.inputs import Settings
from ...math.construct import vec2, vec3
from ...math.elementary import clamp, maximum, saturate
from ...math.vectors import corner_distance, distance, length
from ..arguments import default_of, is_fixed, precomputed
from ..bounds import corners_of
from ..box import FAR, Box
from ..field import Field
from ..node import Bounding, Node, Sampling
from .booleans import Union, mix_samples
from .deform import extrapolate

_LOFT_SAMPLES = 96  # along each axis, to compare a loft's two fields


def _with_depth(flat: Box, half_depth: float) -> Box:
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
        return _with_depth((yield self.child, level), half_height + level)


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


class Loft(Node):
    """Interpolates two 2D fields along z.

    The slope along z is the difference of the fields over the height. Dividing by the steepest
    slope that this can give keeps the field a bound.
    """

    name = "loft"
    width_arguments = (0,)
    best_quality = "bound"
    user_argument_count = 1

    def __init__(self, ends: Sequence[Node], half_height: Any) -> None:
        both = Union(ends, np.array(0.0))
        lo, hi = corners_of(both)
        if abs(np.array([default_of(lo), default_of(hi)])).max() >= FAR:
            raise ValueError(
                "loft: both shapes must be bounded. Intersect them with a rectangle first"
            )
        hull, a, b = map(Field, (both, *ends))
        difference = precomputed("gap", partial(_max_difference, hull, a, b), hull.params.values())
        super().__init__(ends, half_height, difference, lo, hi)
        self.dim = 3

    def sample(
        self, p: Vec3, half_height: Float, difference: Float, lo: Vec2, hi: Vec2
    ) -> Sampling:
        height, clamped = maximum(2 * half_height, 1e-9), clamp(p.xy, *_padded(lo, hi))
        ends = (yield self.children[0], clamped), (yield self.children[1], clamped)
        blend = mix_samples(*ends, saturate(p.z / height + 0.5))
        across = extrapolate(
            blend.distance / length(vec2(1, difference / height)), distance(p.xy, clamped)
        )
        return blend.with_distance(maximum(across, abs(p.z) - half_height))

    def bounds(
        self, level: float, half_height: float, difference: float, lo: FloatArray, hi: FloatArray
    ) -> Box:
        flat = Box(*_padded(lo, hi)).padded(level) if level > 0 else Box(lo, hi)
        return _with_depth(flat, half_height + level)


def _padded(lo: Any, hi: Any) -> tuple[Any, Any]:
    return lo - 0.02 * (hi - lo), hi + 0.02 * (hi - lo)


def _max_difference(both: Field, a: Field, b: Field, settings: Settings) -> FloatArray:
    """A bound on |a - b| in their box: the largest sample, plus the most between samples."""
    box = both.bounds(settings)
    lo, hi = _padded(box.lo, box.hi) if box.is_finite else np.zeros((2, 2))
    points = vec2(*np.meshgrid(*np.linspace(lo, hi, _LOFT_SAMPLES).T))
    differences = a.distances(points, params=a.own(settings)) - b.distances(
        points, params=b.own(settings)
    )
    return np.array(abs(differences).max() + distance(lo, hi) / (_LOFT_SAMPLES - 1))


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
        is_cut = solid.lo[index] <= offset <= solid.hi[index]
        return Box(solid.lo[self.plane], solid.hi[self.plane]) if is_cut else Box.nothing(2)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"{children[0]}.slice({arguments[0]}, axis={self.axis!r})"
