"""`Loft`: blends two 2D fields along z, each read at the point that corresponds.

A point p at the height t, from 0 to 1, lies on a ruling from x on the first profile to y on the
second. With the shift u = y - x, the field is

    (1 - t) a(p - t u) + t b(p + (1 - t) u)

On the surface both fields are read at their outlines, and so never at the ridges inside them, which
would show as creases. The ends are the profiles whatever u is, and an error in u moves the surface
only to second order.

The shifts are known along a *cage*: closed loops of matched points. Mean value coordinates
(Floater, 2003; Hormann and Floater, 2006) spread them over the plane.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...formula import define
from ...lang.aliases import FloatArray
from ...lang.control import loop
from ...lang.hints import Float, Int, Vec2, Vec3, Vec4
from ...lang.inputs import Settings, Table
from ...lang.value import Value
from ...math.construct import vec2
from ...math.elementary import clamp, maximum, safe_divide, saturate, to_int, where
from ...math.vectors import cross_2d, distance, dot, length, max_component
from ..arguments import default_of
from ..bounds import corners_of
from ..box import FAR, Box, surely
from ..field import Field
from ..matrix_norms import spectral_norms
from ..node import Node, Sampling
from ..precomputation import Precomputation
from .booleans import Union, mix_samples
from .deform import extrapolate
from .dimensions import with_depth

# It gives two rows (x, u) for each edge of a cage, with the inside on the edge's left.
CageFinder = Callable[[Field, Field, Settings], FloatArray]

_ON_EDGE = 1e-6  # a sine or a relative length that float32 cannot tell from 0
_SHIFT_MARGIN = 0.25  # of the range of the cage's shifts: keeps their clamp away from the surface
_HEIGHTS = np.array([1e-3, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 0.999])  # where slopes are measured
_GRID = 20  # samples along each axis, at each of those heights
_SLOPE_MARGIN = 1.15  # for what lies between the samples


class Rulings(NamedTuple):
    """What follows from two profiles. All but the cage are arguments of the node."""

    cage: FloatArray
    edge_count: FloatArray
    shift_range: FloatArray  # the lowest shift, then the highest
    slopes: FloatArray  # the blend's steepest, across z and by t


class Loft(Node):
    name = "loft"
    width_arguments = (0,)
    best_quality = "bound"
    user_argument_count = 1

    def __init__(self, ends: Sequence[Node], half_height: Any, find_cage: CageFinder) -> None:
        both = Field(Union(ends, np.array(0.0)))
        lo, hi = corners_of(both.root)
        if abs(np.array([default_of(lo), default_of(hi)])).max() >= FAR:
            raise ValueError(
                "loft: both shapes must be bounded. Intersect them with a rectangle first"
            )
        rulings = Precomputation(
            partial(_rulings, find_cage, both, Field(ends[0]), Field(ends[1])),
            both.params.values(),
            "Python matches the outlines of a loft for each value. Use a number in the profiles",
        )
        self.cage = rulings.table("cage")
        super().__init__(ends, half_height, lo, hi, *map(rulings.argument, Rulings._fields[1:]))
        self.dim = 3

    @property
    def structure_key(self) -> object:
        return self

    def sample(
        self,
        p: Vec3,
        half_height: Float,
        lo: Vec2,
        hi: Vec2,
        edge_count: Float,
        shift_range: Vec4,
        slopes: Vec2,
    ) -> Sampling:
        height, clamped = maximum(2 * half_height, 1e-9), clamp(p.xy, *_padded(lo, hi))
        t = saturate(p.z / height + 0.5)
        shift = _shift(self.cage, edge_count, shift_range, clamped, t)
        first = yield self.children[0], clamped - t * shift
        second = yield self.children[1], clamped + (1 - t) * shift
        blend = mix_samples(first, second, t)
        slope = length(vec2(slopes.x, slopes.y / height))
        across = extrapolate(blend.distance / slope, distance(p.xy, clamped))
        box = maximum(max_component(maximum(lo - p.xy, p.xy - hi)) / slope, abs(p.z) - half_height)
        return blend.with_distance(maximum(across, box))

    def bounds(
        self, level: float, half_height: float, lo: FloatArray, hi: FloatArray, *_: Any
    ) -> Box:
        flat = Box(lo, hi) if surely(level <= 0) else Box(*_padded(lo, hi)).padded(level)
        return with_depth(flat, half_height + level)


def _padded(lo: Any, hi: Any) -> tuple[Any, Any]:
    """The region in which the fields are blended. Beyond it the blend is extrapolated."""
    return lo - 0.02 * (hi - lo), hi + 0.02 * (hi - lo)


def _shift(cage: Value, edge_count: Float, shift_range: Vec4, p: Vec2, t: Float) -> Vec2:
    """The cage's shifts at the height t, interpolated at p.

    An edge that subtends the angle a gives its end at the distance r the weight tan(a / 2) / r.
    """

    def add_edge(i: Int, total: Vec2, weights: Float) -> tuple[Vec2, Float]:
        start, end = cage[2 * i], cage[2 * i + 1]
        to_start, to_end = start.xy - p + t * start.zw, end.xy - p + t * end.zw
        nearest = _ON_EDGE * distance(to_start, to_end)
        r0, r1 = maximum(length(to_start), nearest), maximum(length(to_end), nearest)
        sine, cosine, one = cross_2d(to_start, to_end), dot(to_start, to_end), r0 * r1
        off_edge = where(sine < 0, -1, 1) * maximum(abs(sine), _ON_EDGE * one)
        is_acute = cosine > 0  # each form of the tangent cancels digits where the other does not
        tangent = where(is_acute, sine, one - cosine) / where(is_acute, one + cosine, off_edge)
        w0, w1 = where(one > 0, tangent / vec2(r0, r1), 0)
        return total + w0 * start.zw + w1 * end.zw, weights + w0 + w1

    total, weights = loop(to_int(edge_count), add_edge, vec2(0), 0)
    return clamp(safe_divide(total, weights), shift_range.xy, shift_range.zw)


def _rulings(find_cage: CageFinder, both: Field, a: Field, b: Field, settings: Settings) -> Rulings:
    cage = find_cage(a, b, settings)
    shifts = cage[:, 2:]
    margin = _SHIFT_MARGIN * np.ptp(shifts, axis=0).max()
    shift_range = np.concatenate([shifts.min(axis=0) - margin, shifts.max(axis=0) + margin])
    box = both.bounds(settings)
    region = Box(*_padded(box.lo, box.hi)) if box.is_finite and box.radius else Box.ball(1, 2)
    slopes = _slopes(cage, shift_range, region, a, b, settings)
    return Rulings(cage, np.array(len(cage) / 2), shift_range, slopes)


def _slopes(
    cage: FloatArray, shift_range: FloatArray, region: Box, a: Field, b: Field, settings: Settings
) -> FloatArray:
    """The blend's steepest slopes, for any two fields whose own are at most 1.

    They follow from how fast x and y move with p and with t. That is measured on a grid, and on a
    small ring around each vertex of the cage, where it is fastest.
    """
    table, t = Table(cage), _HEIGHTS[:, None, None]

    def shift(p: Vec2, height: Float) -> Vec2:
        return _shift(table, len(cage) / 2, table_range, p, height)

    table_range = Table([shift_range])[0]
    grid = np.stack(np.meshgrid(*np.linspace(region.lo, region.hi, _GRID).T), -1).reshape(-1, 2)
    ring = np.exp(1j * (np.arange(5) + 0.3) * np.pi * 0.4).view(float).reshape(-1, 1, 1, 2)
    vertices = cage[::2, :2] + t * cage[::2, 2:]
    near = vertices + ring * 1e-3 * region.radius * np.minimum(t, 1 - t)
    points = np.concatenate([grid + 0 * t, *near], axis=1)
    step = 1e-8 * np.array([region.radius, region.radius, 1])  # small beside the smallest ring
    nudges = np.vstack([np.zeros(3), np.diag(step)])[:, None, None]
    u, *nudged = define(shift)(points + nudges[..., :2], t[..., 0] + nudges[..., 2])
    by_p = np.stack([(nudged[k] - u) / step[k] for k in (0, 1)], axis=-1)
    by_t = (nudged[2] - u) / step[2]
    across, along = 0, 0
    for weight, share in ((1 - t, -t), (t, 1 - t)):
        stretch = spectral_norms(np.eye(2) + share[..., None] * by_p)
        across += weight[..., 0] * stretch
        along += weight[..., 0] * np.linalg.norm(share * by_t - u, axis=-1)
    first = a.distances(points - t * u, params=a.own(settings))
    second = b.distances(points + (1 - t) * u, params=b.own(settings))
    gaps = abs(second - first)
    # A difference of two fields has a slope of up to 2, so it may rise this much between samples.
    between = 2 * region.radius / (_GRID - 1) if gaps.max() > _ON_EDGE * region.radius else 0
    return np.array([1 + (np.max(across) - 1) * _SLOPE_MARGIN, (along + gaps).max() + between])
