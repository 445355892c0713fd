"""Sphere tracing (Hart, 1996), which `raycast` and the renderer share.

A field that never overstates the distance proves a ball around each point to be empty, so a ray can
step forward by the field's value.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..fields.analysis.coarse_grid import CoarseGrid
from ..fields.box import FAR, Box
from ..fields.field import Field
from ..fields.nodes.stand_in import StandIn
from ..formula import Formula, function
from ..lang.aliases import FloatArray
from ..lang.control import loop
from ..lang.hints import Bool, Float, Int, Vec
from ..math.elementary import maximum, minimum, to_int, where
from ..math.vectors import max_component, min_component


class Span(NamedTuple):
    near: Float
    far: Float


class March(NamedTuple):
    hit: Bool
    distance: Float  # along the ray, at which it stopped
    steps: Int
    gave_up: Bool  # it ran out of steps, which happens only close to a surface


def corners(box: Box, margin: float) -> tuple[FloatArray, FloatArray]:
    """A box for `box_span`: finite, and a little larger so that rounding cannot lose a hit."""
    lo, hi = np.clip([box.lo, box.hi], -FAR, FAR)
    return lo - margin - abs(lo) * 1e-6, hi + margin + abs(hi) * 1e-6


@function
def box_span(origin: Vec, direction: Vec, lo: Vec, hi: Vec) -> Span:
    """The part of a ray that lies in a box, by the slab test. On a miss, near > far."""
    rate = 1 / where(abs(direction) < 1e-18, 1e-18, direction)
    enters = (where(rate > 0, lo, hi) - origin) * rate
    leaves = (where(rate > 0, hi, lo) - origin) * rate
    return Span(maximum(max_component(enters), 0), minimum(min_component(leaves), FAR))


def sphere_trace(
    distance: Callable[[Vec], Float],
    origin: Vec,
    direction: Vec,
    near: Float,
    far: Float,
    tolerance: Float,
    spread: Float,
    max_steps: Int,
    *,
    safe_step: Callable[[Vec], Float] | None = None,
    coarse: CoarseGrid | None = None,
) -> March:
    """Steps along a unit direction until the distance is within tolerance + spread * t.

    `safe_step` is for fields that may overstate. A `coarse` grid takes the ray through empty
    space, and those skips do not count as steps.
    """
    margin = tolerance + spread * near

    def advance(i: Int, t: Float, hit: Bool, steps: Int) -> tuple[Float, Bool, Int]:
        point = origin + direction * t
        gap = stride = distance(point)
        if safe_step:
            stride = where(gap > 0, safe_step(point), gap)
            gap, stride = maximum(gap, stride), maximum(stride, tolerance)
        following = t + stride
        touches = (gap <= tolerance + spread * t) | (following <= t)
        if coarse:
            following = coarse.skip(origin, direction, following, where(touches, -1, far), margin)
        return where(touches, t, following), touches, i + 1

    start = coarse.skip(origin, direction, near, far, margin) if coarse else near
    t, hit, steps = loop(
        max_steps, advance, start, False, to_int(0), until=lambda t, hit, _: hit | ~(t <= far)
    )
    return March(hit, t, steps, ~hit & (t <= far))


def tracer(field: Field, skips: bool) -> Formula[..., March]:
    """`sphere_trace` for a field, as a formula. With `skips` it uses the field's coarse grid."""

    def march(
        origin: Vec,
        direction: Vec,
        near: Float,
        far: Float,
        tolerance: Float,
        spread: Float,
        max_steps: Int,
    ) -> March:
        """Steps along a unit direction until the shape is within tolerance + spread * t."""
        ray = origin, direction, near, far, tolerance, spread, max_steps
        if skips and isinstance(field.root, StandIn):  # the grid is the shape's own
            hit, t, steps, gave_up = field.root.call(
                _march_by_floats, [*origin, *direction, *ray[2:]], 4
            )
            return March(hit > 0, t, to_int(steps), gave_up > 0)
        coarse = field.derived(CoarseGrid) if skips else None
        distance = coarse.gap if coarse else field.distance
        return sphere_trace(distance, *ray, safe_step=field.safe_step, coarse=coarse)

    return field.formula(march)


def _march_by_floats(field: Field, *floats: Float) -> March:
    origin, direction = floats[: field.dim], floats[field.dim : 2 * field.dim]
    *limits, max_steps = floats[2 * field.dim :]
    steps = to_int(minimum(max_steps, 2**30))  # float32 rounds the largest int up, out of range
    return field.derived(tracer, True)(origin, direction, *limits, steps)
