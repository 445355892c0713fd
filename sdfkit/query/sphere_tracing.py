"""Sphere tracing (Hart, 1996), which `raycast` and the renderer share.

A field that never overstates the distance proves a ball around each point to be empty, so a ray can
step forward by the field's value.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..fields.analysis.coarse_grid import CoarseGrid
from ..fields.analysis.solid_search import Solid
from ..fields.box import FAR, Box
from ..fields.field import Field
from ..fields.nodes.stand_in import StandIn
from ..formula import Formula, function
from ..lang.aliases import FloatArray
from ..lang.control import branch, loop
from ..lang.hints import Bool, Float, Int, Vec
from ..lang.value import as_value
from ..math.elementary import maximum, minimum, to_int, where
from ..math.vectors import max_component, min_component
from .ray_marching import RayMarcher, RaySegment, Stop

SAFE_STEPS = 512  # of sphere tracing, at least, before a ray takes steps that are not proven safe


class Span(NamedTuple):
    near: Float
    far: Float


class March(NamedTuple):
    hit: Bool
    distance: Float  # along the ray, at which it stopped
    steps: Int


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
    ray: RaySegment,
    max_steps: Int,
    *,
    safe_step: Callable[[Vec], Float] | None = None,
    coarse: CoarseGrid | None = None,
) -> Stop:
    """Steps along a ray until the safe step, which is usually the distance, is within tolerance.

    `safe_step` is for fields that may overstate. A `coarse` grid takes the ray through empty
    space, and those skips do not count as steps.
    """
    origin, direction, near, far = ray[:4]
    margin = ray.tolerance_at(near)

    def advance(i: Int, t: Float, touches: Bool, steps: Int, gap: Float, previous: Float) -> Stop:
        point = ray.at(t)
        gap = stride = distance(point)
        if safe_step:
            stride = where(gap > 0, safe_step(point), gap)
        following = t + stride
        touches = (stride <= ray.tolerance_at(t)) | (following <= t)
        if coarse:
            following = coarse.skip(origin, direction, following, where(touches, -1, far), margin)
        return Stop(where(touches, t, following), touches, i + 1, gap, where(touches, previous, t))

    start = coarse.skip(origin, direction, near, far, margin) if coarse else near
    first = Stop(start, False, to_int(0), 0, start)
    return Stop(
        *loop(max_steps, advance, *first, until=lambda t, touches, *_: touches | ~(t <= far))
    )


def trace_solid(
    solid: Solid, ray: RaySegment, max_steps: Int, trace: Callable[[Int], Stop], size: Float
) -> March:
    """`trace(steps)`, which is sphere tracing, and then marching if that leaves the answer open.

    So the ray goes on through skins, and along whatever it skims. `size` is that of the shape.
    """
    # Most steps are kept for marching, whose steps grow only slowly.
    stop = trace(maximum(max_steps >> 2, minimum(max_steps, SAFE_STEPS)))
    marcher, hit, t = RayMarcher(solid, ray, size), stop.touches, stop.t
    if solid.needs_proof:
        if solid.thin_distance:
            hit = branch(
                hit, lambda: solid.touches_thin_part(ray.at(t), ray.tolerance_at(t)), False
            )
        else:
            hit = as_value(False)
        hit, t = branch(stop.touches & ~hit, partial(marcher.enters, stop), hit, t)
    is_open = ~hit & (stop.t <= ray.far)
    return March(*branch(is_open, partial(marcher.resume, stop, max_steps), hit, t, stop.steps))


def tracer(field: Field, skips: bool, marches: bool) -> Formula[..., March]:
    """The formula that traces a ray to a field. With `skips` it uses the field's coarse grid.

    Without `marches` it is plain sphere tracing, and a ray that runs out of steps misses.
    """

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
        ray = RaySegment(origin, direction, near, far, tolerance, spread)
        trace = partial(_trace_field, field, skips, ray)
        if marches:
            return trace_solid(Solid.of(field), ray, max_steps, trace, field.symbolic_size())
        stop = trace(max_steps)
        return March(stop.touches, stop.t, stop.steps)

    return field.formula(march)


def _trace_field(field: Field, skips: bool, ray: RaySegment, max_steps: Int) -> Stop:
    if skips and isinstance(field.root, StandIn):  # the grid is the shape's own
        floats = [*ray.origin, *ray.direction, *ray[2:], max_steps]
        t, touches, steps, *rest = field.root.call(_trace_by_floats, floats, len(Stop._fields))
        return Stop(t, touches > 0, to_int(steps), *rest)
    coarse = field.derived(CoarseGrid) if skips else None
    distance = coarse.gap if coarse else field.distance
    return sphere_trace(distance, ray, max_steps, safe_step=field.safe_step, coarse=coarse)


def _trace_by_floats(field: Field, *floats: Float) -> Stop:
    origin, direction = as_value(floats[: field.dim]), as_value(floats[field.dim : 2 * field.dim])
    *limits, max_steps = floats[2 * field.dim :]
    steps = to_int(minimum(max_steps, 2**30))  # float32 rounds the largest int up, out of range
    return _trace_field(field, True, RaySegment(origin, direction, *limits), steps)
