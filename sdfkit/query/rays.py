"""`raycast`: where rays first meet a shape, by sphere tracing."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..backends.runner import Backend
from ..fields.analysis.coarse_grid import for_rays, is_worthwhile
from ..fields.analysis.normals import linearization
from ..fields.box import Box
from ..fields.field import Field
from ..formula import Formula, strict
from ..lang.aliases import FloatLike, VectorLike
from ..lang.control import branch
from ..lang.hints import Bool, Float, Int, Size, Vec
from ..lang.inputs import Params, Settings
from ..lang.scope import is_tracing, scopes
from ..lang.value import as_value
from ..math.elementary import clamp, maximum, minimum, where
from ..math.vectors import dot, normalize
from ..shape import Shape, field_of
from .sphere_tracing import box_span, corners, tracer

_RELATIVE_TOLERANCE = 1e-6
_MANY_RAYS = 2**16  # enough to repay a coarse grid
_GRAZING = 0.01  # the least rate at which a ray is taken to near a surface


class RayHit(NamedTuple):
    """For a miss, `distance` is infinite, `position` is the ray's origin and `normal` is zero."""

    hit: Bool
    distance: Float
    position: Vec
    normal: Vec
    steps: Int


def raycast(
    shape: Shape,
    origins: VectorLike,
    directions: VectorLike,
    *,
    max_distance: FloatLike | ArrayLike = math.inf,
    tolerance: FloatLike | ArrayLike | None = None,
    max_steps: int = 10_000,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> RayHit:
    """Where each ray first meets the shape.

    Directions need not have length 1, and distances are true lengths. A ray that starts inside
    hits at distance 0. A ray that passes within `tolerance` hits; left out, that is a millionth
    of the shape's size.
    """
    field = field_of("raycast", shape)
    if not isinstance(max_steps, int) or not 0 < max_steps < 2**31:
        raise ValueError(f"raycast: max_steps must be a positive integer, got {max_steps!r}")
    if params is None and time is None and not scopes:
        default_tolerance, lo, hi = field.derived(_limits)
    else:
        default_tolerance, lo, hi = _limits(field, field.settings(params, time))
    skips = (_are_many(origins) or _are_many(directions)) and field.derived(is_worthwhile)
    return (for_rays(field) if skips else field).query(_formula, skips)(
        origins,
        directions,
        max_distance,
        default_tolerance if tolerance is None else tolerance,
        max_steps,
        lo,
        hi,
        backend=backend,
        params=params,
        time=time,
    )


def _limits(field: Field, settings: Settings | None = None) -> tuple[Any, ...]:
    """The default tolerance, and the corners of the box in which rays are followed."""
    settings = settings or {}
    # Inside a formula, the values that Params will have are not known.
    box = Box.everything(field.dim) if is_tracing() and field.params else field.bounds(settings)
    size = field.size(settings)
    return size * _RELATIVE_TOLERANCE, *(each.tolist() for each in corners(box, size * 1e-3))


def _are_many(vectors: VectorLike) -> bool:
    if not isinstance(vectors, np.ndarray) or vectors.size < _MANY_RAYS:
        return False
    return math.prod(vectors.shape[:-1]) >= _MANY_RAYS and not is_tracing()


def _formula(field: Field, skips: bool) -> Formula[..., RayHit]:
    def raycast(
        origins: Vec,
        directions: Vec,
        max_distance: Size,
        tolerance: Size,
        max_steps: Int,
        lo: Vec,
        hi: Vec,
    ) -> RayHit:
        direction = normalize(directions)
        near, far = box_span(origins, direction, lo - tolerance, hi + tolerance)
        limit = where(dot(direction, direction) > 0, minimum(far, max_distance), 0)
        trace = field.derived(tracer, skips, True)
        ray = trace(origins, direction, near, limit, tolerance, 0, max_steps)

        def refine() -> tuple[Float, Vec]:
            """One Newton step closes the gap that the tolerance left."""
            gap, normal, slope = field.derived(linearization)(origins + direction * ray.distance)
            approach = maximum(-dot(normal, direction) * slope, _GRAZING)
            step = gap / approach
            if field.safe_step:  # a field that jumps at its surface tells nothing of the gap
                step = where(abs(step) * _GRAZING > tolerance, 0, step)
            return clamp(ray.distance + step, 0, max_distance), normal

        distance, normal = branch(ray.hit, refine, 0, as_value((0,) * field.dim))
        position = origins + direction * distance
        return RayHit(ray.hit, where(ray.hit, distance, math.inf), position, normal, ray.steps)

    return strict(field.formula(raycast))
