"""Continuous collision detection for fast bodies.

Speculative contacts stop most, but hold only while a body turns, moves and speeds up little.
So the contacts are found again within a step, as often as `recollide_rate` asks. As a last resort,
the largest sphere inside a body is swept against the colliders, and stopped where it hits.
"""

from ...kernels import (
    Rows,
    helper,
    kernel,
    length,
    maximum,
    minimum,
    splat,
    stack_floats,
    stack_vecs,
)
from ...kernels.bvh import BVHNode, next_leaf
from ..geometry.collision_geometry import ShapeType
from ..storage.records import (
    BodyRow,
    BodyType,
    may_collide,
    rim_of,
    to_local,
    to_world,
    velocity_at,
)
from .sphere_cast import FLOATS_PER_CAST, VECS_PER_CAST, run_casts, set_cast, sphere_casts

# Contacts hold until a body has turned this many radians, or moved this many inner radii.
_MAX_TURN, _MAX_MOVE = 0.25, 2.0
_SAFE_MOVE = 0.5  # in inner radii, which leaves as much for a contact to have sunk in
_SWEEP_SLOP = 0.02  # of the swept sphere: well within the room that the next share leaves
_SWEPT_SHARE = 0.9  # of the inner sphere, so that a body at rest does not touch


@helper
def recollide_rate(body: BodyRow) -> float:
    """How many times a second this body's contacts must be found anew."""
    is_round = body.shape_type == ShapeType.SPHERE
    turning = 0.0 if is_round else length(body.angular_velocity) / _MAX_TURN
    moving = length(body.velocity) / (_MAX_MOVE * body.inner_radius) if body.inverse_mass else 0.0
    pushed = length(body.force) * body.inverse_mass + body.acceleration
    pushed += length(body.torque) * body.inverse_moment * rim_of(body)
    straying = (pushed / (2 * _SAFE_MOVE * body.inner_radius)) ** 0.5 if body.inverse_mass else 0.0
    return max(turning, moving, straying)


@helper
def may_have_tunnelled(body: BodyRow) -> bool:
    """Whether its last move could have taken its inner sphere's centre into a collider."""
    return length(body.position - body.previous_position) > _SAFE_MOVE * body.inner_radius


@kernel
def clamp_to_time_of_impact(bodies: Rows[BodyRow], ids: Rows[int], bvh: Rows[BVHNode]) -> None:
    """Sweeps the inner spheres of these bodies, and moves each back to any impact on a collider.

    The colliders have yet to make their own move. Static ones come last, so that walls win.
    """
    casts = sphere_casts(stack_vecs(VECS_PER_CAST), stack_floats(FLOATS_PER_CAST))
    for id in ids:
        body = bodies[id]
        arm, radius = body.inner_center - body.local_center, _SWEPT_SHARE * body.inner_radius
        start = body.previous_position + body.previous_rotation @ arm
        for kind in (BodyType.KINEMATIC, BodyType.STATIC):
            end = to_world(body, body.inner_center)
            lo, hi = minimum(start, end) - splat(radius), maximum(start, end) + splat(radius)
            node = next_leaf(bvh, 0, lo, hi) if may_have_tunnelled(body) else len(bvh)
            while node < len(bvh):
                collider, node = bodies[bvh[node].item], next_leaf(bvh, node + 1, lo, hi)
                if collider.type == kind and may_collide(collider, body):
                    carried = velocity_at(collider, start - collider.position) * body.move_time
                    move = to_world(body, body.inner_center) - start - carried
                    origin, local_move = to_local(collider, start), move @ collider.rotation
                    set_cast(casts, 0, origin, local_move, radius, _SWEEP_SLOP * radius, radius)
                    run_casts(collider, casts, 1)
                    if casts.hit_fractions[0] < 1:
                        body.position -= move * (1 - casts.hit_fractions[0])
