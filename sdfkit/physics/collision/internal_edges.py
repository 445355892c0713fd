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


@subroutine
def hide_internal_edges(
    contacts: ManifoldView, bodies: Rows[BodyRow], id: int, head: int, following: Rows[int]
) -> None:
    """`head` starts the linked list of the manifolds that body `id` has with colliders."""
    size, index = bodies[id].inner_radius, head
    nearby = 2 * (size + length(bodies[id].velocity) * bodies[id].horizon)
    while index >= 0:
        for point in points_of(contacts, index):
            own, own_arm, own_normal = _facing(contacts, index, id, point)
            other, point.weight = head, 1
            while other >= 0 and point.weight:
                plane = points_of(contacts, other)[0]
                cover, arm, normal = _facing(contacts, other, id, plane)
                holds = plane.weight != 0 and plane.separation > -_HOLDS * size
                level = dot(normal, bodies[cover].position + arm)
                apart = bodies[own].position + own_arm - bodies[cover].position - arm
                holds &= bodies[id].is_convex != 0 or length(apart) < nearby
                if other != index and holds and dot(normal, own_normal) < _SAME_NORMAL:
                    above = _top(bodies[own], normal) - level
                    if above <= _LEVEL * size:  # if each is under the other, the flatter stays
                        own_level = dot(own_normal, bodies[own].position + own_arm)
                        point.weight = _top(bodies[cover], own_normal) - own_level <= above
                other = following[other]
        index = following[index]
