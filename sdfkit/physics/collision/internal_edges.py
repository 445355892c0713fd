"""Hides the contacts with the edges between colliders that lie side by side, as tiles do.

A convex body that one collider keeps above a plane cannot reach another that lies wholly under that
plane. A contact with that other one counts only if it has the same normal. Of a concave body, this
is taken to hold for the part within its own thickness, and its move, of the first contact.
"""

from ...kernels import Rows, Vec, dot, helper, length, subroutine
from ..geometry.collision_geometry import ShapeType
from ..storage.manifolds import ContactPoint, ManifoldView, points_of
from ..storage.records import BodyRow, to_world
from .support import core_of, reach

_SAME_NORMAL = 1 - 1e-9  # a cosine
_LEVEL = 0.004  # of the body's inner radius: a collider that stands out by less is level
_HOLDS = 0.25  # of that radius: a plane that the body has sunk into by more keeps it from nothing


@helper
def _top(collider: BodyRow, direction: Vec) -> float:
    if collider.shape_type == ShapeType.SDF or collider.shape_type == ShapeType.PLANE:
        center = to_world(collider, collider.bounds_center)
        return dot(direction, center) + dot(
            abs(direction @ collider.rotation), collider.bounds_half
        )
    core = core_of(collider)
    return dot(direction, core.center) + reach(core, direction)


@helper
def _facing(
    contacts: ManifoldView, index: int, id: int, point: ContactPoint
) -> tuple[int, Vec, Vec]:
    """The collider of one of body `id`'s contacts, its arm, and the normal toward the body."""
    manifold = contacts.manifolds[index]
    if manifold.b == id:
        return int(manifold.a), point.arm_a, point.normal
    return int(manifold.b), point.arm_b, -point.normal


@helper
def _is_hidden(
    contacts: ManifoldView,
    bodies: Rows[BodyRow],
    id: int,
    index: int,
    point: ContactPoint,
    other: int,
) -> bool:
    """Whether the plane of manifold `other` keeps body `id` from a point of manifold `index`."""
    body, plane = bodies[id], points_of(contacts, other)[0]
    own, own_arm, own_normal = _facing(contacts, index, id, point)
    cover, arm, normal = _facing(contacts, other, id, plane)
    on_own, on_cover = bodies[own].position + own_arm, bodies[cover].position + arm
    size = body.inner_radius
    holds = plane.weight != 0 and plane.separation > -_HOLDS * size
    is_near = length(on_own - on_cover) < 2 * (size + length(body.velocity) * body.horizon)
    if not (holds and (body.is_convex or is_near) and dot(normal, own_normal) < _SAME_NORMAL):
        return False
    above = _top(bodies[own], normal) - dot(normal, on_cover)
    # If each is under the other's plane, the flatter stays.
    return (
        above <= _LEVEL * size and _top(bodies[cover], own_normal) - dot(own_normal, on_own) > above
    )


@subroutine
def hide_internal_edges(
    contacts: ManifoldView, bodies: Rows[BodyRow], id: int, head: int, following: Rows[int]
) -> None:
    """`head` starts the linked list of the manifolds that body `id` has with colliders."""
    index = head
    while index >= 0:
        for point in points_of(contacts, index):
            other, point.weight = head, 1
            while other >= 0 and point.weight:
                if other != index and _is_hidden(contacts, bodies, id, index, point, other):
                    point.weight = 0
                other = following[other]
        index = following[index]
