"""`collide` and `push_out`: balls against a shape."""

from typing import Any, NamedTuple

import numpy as np

from ..backends.runner import Backend
from ..fields.analysis.closest_point import Plane, nearest, onto_planes
from ..fields.analysis.normals import slope
from ..fields.box import FAR
from ..fields.field import Field
from ..formula import Formula
from ..lang.control import loop
from ..lang.hints import Bool, Float, Int, Size, Vec
from ..lang.inputs import Params
from ..math.elementary import maximum, minimum, where
from ..math.vectors import dot, max_component
from ..shape import Shape, field_of

_MANY_NUMBERS = 2**16
_PUSHES = 32


class Contact(NamedTuple):
    """Moving a ball by `normal * depth` frees it. `point` lies on the shape."""

    hit: Bool
    depth: Float
    point: Vec
    normal: Vec


def collide(
    shape: Shape,
    centers: Any,
    radius: Any,
    *,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> Contact:
    """How each ball, or disc in 2D, overlaps the shape.

    Without an overlap, `depth` is 0, and `point` and `normal` are those of the field's slope.
    """
    field = field_of("collide", shape)
    options: dict[str, Any] = {"backend": backend, "params": params, "time": time}
    is_many = isinstance(centers, np.ndarray) and centers.size >= _MANY_NUMBERS
    if not is_many or shape.quality == "exact":
        return field.derived(scene_collide)(centers, radius, **options)
    # A vector of balls waits for its slowest, so those that need a search are gathered first.
    contact = field.derived(_by_slope)(centers, radius, **options)
    shape_of_all, near = contact.hit.shape, np.flatnonzero(contact.hit)
    chosen = np.broadcast_to(centers, contact.point.shape).reshape(-1, field.dim).take(near, 0)
    if np.ndim(radius):
        radius = np.broadcast_to(radius, shape_of_all).ravel().take(near)
    chosen = chosen.astype(contact.point.dtype, copy=False)
    found = field.derived(scene_collide)(chosen, radius, **options)
    for whole, part in zip(contact, found, strict=True):
        whole.reshape(-1, *part.shape[1:])[near] = part
    return contact


def _by_slope(field: Field) -> Formula[..., Contact]:
    def collide(centers: Vec, radius: Size) -> Contact:
        distance, normal, _ = field.derived(slope)(centers)
        reach = radius + 1e-5 * max_component(abs(centers))  # the field is 0 on a seam
        return Contact(distance <= reach, 0, centers - normal * distance, normal)

    return field.formula(collide)


def scene_collide(field: Field) -> Formula[..., Contact]:
    def collide(centers: Vec, radius: Size) -> Contact:
        """How a ball overlaps the shape."""
        distance, point, normal = field.derived(nearest)(centers, radius)
        return Contact(distance < radius, maximum(radius - distance, 0), point, normal)

    return field.formula(collide)


def push_out(
    shape: Shape,
    centers: Any,
    radius: Any = 0,
    *,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> Any:
    """The centres, each moved just far enough to free its ball, from all sides of a corner too.

    A free ball stays exactly where it is. One that fits nowhere near ends where it overlapped
    least.
    """
    formula = field_of("push_out", shape).derived(scene_push_out)
    return formula(centers, radius, backend=backend, params=params, time=time)


def scene_push_out(field: Field) -> Formula[..., Any]:
    def push_out(centers: Vec, radius: Size) -> Vec:
        """The nearest centre at which a ball is free."""
        fine = 1e-6 * (radius + max_component(abs(centers)))

        def push(i: Int, moved: Vec, best: Vec, least: Float, *held: Any) -> tuple[Any, ...]:
            _, depth, _, normal = field.derived(scene_collide)(centers + moved, radius)
            new = Plane(normal, dot(normal, moved) + depth)
            following, kept = onto_planes(new, Plane(*held[:2]), Plane(*held[2:]))
            best = where(depth <= fine, moved + normal * depth, where(depth < least, moved, best))
            return following, best, minimum(depth, least), *new, *kept

        zero = centers * 0
        _, best, *_ = loop(
            _PUSHES,
            push,
            *(zero, zero, FAR, zero, 0, zero, 0),
            until=lambda moved, best, least, *held: least <= fine,
        )
        return centers + best

    return field.formula(push_out)
