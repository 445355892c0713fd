"""`collide` and `push_out`: balls against a shape."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..backends.runner import Backend
from ..fields.analysis.closest_point import nearest
from ..fields.analysis.normals import linearization
from ..fields.box import FAR
from ..fields.field import Field
from ..fields.search.planes import Plane, project_onto_planes
from ..fields.search.surface import rounding
from ..formula import Formula, strict
from ..lang.aliases import FloatLike, VectorLike
from ..lang.control import loop
from ..lang.hints import Bool, Float, Int, Size, Vec
from ..lang.inputs import Params
from ..lang.value import Value
from ..math.elementary import maximum, minimum, where
from ..math.vectors import dot
from ..shape import Shape, field_of

_LARGE_BATCH = 2**16  # coordinates; from this many on, a first pass culls the free balls
_MAX_PUSHES = 32


class Contact(NamedTuple):
    """Moving a ball by `normal * depth` frees it. `point` lies on the shape."""

    hit: Bool
    depth: Float
    point: Vec
    normal: Vec


def collide(
    shape: Shape,
    centers: VectorLike,
    radius: FloatLike | ArrayLike,
    *,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> Contact:
    """How each ball, or disc in 2D, overlaps the shape.

    Without an overlap, `depth` is 0, and `point` and `normal` come from the field's gradient.
    """
    field = field_of("collide", shape)
    if (
        not isinstance(centers, np.ndarray)
        or centers.size < _LARGE_BATCH
        or shape.quality == "exact"
    ):
        return field.query(scene_collide)(
            centers, radius, backend=backend, params=params, time=time
        )
    options: dict[str, Any] = {"backend": backend, "params": params, "time": time}
    # A SIMD vector waits for its slowest lane, so the balls that need a search are gathered,
    # and those of like difficulty are put side by side.
    contact = field.query(_overlap_candidates)(centers, radius, **options)
    batch_shape, near = contact.hit.shape, np.flatnonzero(contact.hit)
    near = near[np.argsort(contact.depth.ravel().take(near).astype(np.float16), kind="stable")]
    chosen = np.broadcast_to(centers, contact.point.shape).reshape(-1, field.dim).take(near, 0)
    if not isinstance(radius, Value) and (radii := np.asarray(radius)).ndim:
        radius = np.broadcast_to(radii, batch_shape).ravel().take(near)
    chosen = chosen.astype(contact.point.dtype, copy=False)
    found = field.query(scene_collide)(chosen, radius, **options)
    for whole, part in zip(contact, found, strict=True):
        whole.reshape(-1, *part.shape[1:])[near] = part
    return contact


def _overlap_candidates(field: Field) -> Formula[..., Contact]:
    """Contacts from the field's value and gradient alone.

    `hit` marks those that may be real, and their `depth` tells how far the field may understate.
    """

    def collide(centers: Vec, radius: Size) -> Contact:
        distance, normal, slope = field.derived(linearization)(centers)
        size = field.symbolic_size()
        may_hit = distance <= radius + rounding(centers, size)  # the field is 0 on a seam
        doubt = where(may_hit, abs(distance) * maximum(1 - slope, 0) / size, 0)
        return Contact(may_hit, doubt, centers - normal * distance, normal)

    return strict(field.formula(collide))


def scene_collide(field: Field) -> Formula[..., Contact]:
    def collide(centers: Vec, radius: Size) -> Contact:
        """How a ball overlaps the shape."""
        distance, point, normal = field.derived(nearest)(centers, radius)
        return Contact(distance < radius, maximum(radius - distance, 0), point, normal)

    return strict(field.formula(collide))


def push_out(
    shape: Shape,
    centers: VectorLike,
    radius: FloatLike | ArrayLike = 0,
    *,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> Any:
    """The centres, each moved just far enough to free its ball, from all sides of a corner too.

    A free ball stays exactly where it is. One that fits nowhere near ends where it overlapped
    least.
    """
    formula = field_of("push_out", shape).query(scene_push_out)
    return formula(centers, radius, backend=backend, params=params, time=time)


def scene_push_out(field: Field) -> Formula[..., Any]:
    """Each push adds the contact's plane, and goes to the nearest point that clears them."""

    def push_out(centers: Vec, radius: Size) -> Vec:
        """The nearest centre at which a ball is free."""
        tolerance = 1e-6 * radius + rounding(centers, 0) / 4

        def push(i: Int, moved: Vec, best: Vec, min_depth: Float, *planes: Any) -> tuple[Any, ...]:
            _, depth, _, normal = field.derived(scene_collide)(centers + moved, radius)
            new = Plane(normal, dot(normal, moved) + depth)
            next_moved, kept = project_onto_planes(new, Plane(*planes[:2]), Plane(*planes[2:]))
            best = where(
                depth <= tolerance, moved + normal * depth, where(depth < min_depth, moved, best)
            )
            return next_moved, best, minimum(depth, min_depth), *new, *kept

        zero = centers * 0
        _, best, *_ = loop(
            _MAX_PUSHES,
            push,
            *(zero, zero, FAR, zero, 0, zero, 0),
            until=lambda moved, best, min_depth, *planes: min_depth <= tolerance,
        )
        return centers + best

    return strict(field.formula(push_out))
