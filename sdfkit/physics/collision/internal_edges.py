"""Hides the contacts with the edges between colliders that lie side by side, as tiles do.

A convex body that one collider keeps above a plane cannot reach another that lies wholly under that
plane. A contact with that other one counts only if it has the same normal.
"""

from ...kernels import Rows, Vec, dot, helper, subroutine
from ..geometry.collision_geometry import ShapeType
from ..storage.manifolds import ManifoldView, points_of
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


@subroutine
def hide_internal_edges(
    contacts: ManifoldView, bodies: Rows[BodyRow], id: int, head: int, following: Rows[int]
) -> None:
    """`head` starts the linked list of the manifolds that body `id` has with colliders."""
    size, index = bodies[id].inner_radius, head
    while index >= 0:
        manifold = contacts.manifolds[index]
        collider, facing = (manifold.a, 1.0) if manifold.b == id else (manifold.b, -1.0)
        for point in points_of(contacts, index):
            other, point.weight = head, 1
            while other >= 0 and point.weight:
                cover, plane = contacts.manifolds[other], points_of(contacts, other)[0]
                normal = plane.normal * (1.0 if cover.b == id else -1.0)
                if other != index and dot(normal, point.normal) * facing < _SAME_NORMAL:
                    owner, arm = (cover.a, plane.arm_a) if cover.b == id else (cover.b, plane.arm_b)
                    level = dot(normal, bodies[owner].position + arm) + _LEVEL * size
                    if plane.weight and plane.separation > -_HOLDS * size:
                        point.weight = _top(bodies[collider], normal) > level
                other = following[other]
        index = following[index]
