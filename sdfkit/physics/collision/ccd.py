"""Continuous collision detection for fast bodies.

Speculative contacts stop most of them, but hold only while a body turns and moves little. So the
contacts are found again within a step, as often as `recollide_rate` asks. As a last resort, the
largest sphere inside a body is swept against the colliders, and stopped at its time of impact.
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
from ..storage.records import BodyRow, BodyType, may_collide, to_local, to_previous_local, to_world
from .sphere_cast import FLOATS_PER_CAST, VECS_PER_CAST, run_casts, set_cast, sphere_casts

# Contacts hold until a body has turned this many radians, or moved this many inner radii.
_MAX_TURN, _MAX_MOVE = 0.25, 2.0


@helper
def recollide_rate(body: BodyRow) -> float:
    """How many times a second this body's contacts must be found anew."""
    is_round = body.shape_type == ShapeType.SPHERE
    turning = 0.0 if is_round else length(body.angular_velocity) / _MAX_TURN
    moving = length(body.velocity) / (_MAX_MOVE * body.inner_radius) if body.inverse_mass else 0.0
    return max(turning, moving)


@kernel
def max_recollide_rate(bodies: Rows[BodyRow]) -> float:
    rate = 0.0
    for body in bodies:
        rate = max(rate, recollide_rate(body))
    return rate


@kernel
def clamp_to_time_of_impact(bodies: Rows[BodyRow], bvh: Rows[BVHNode]) -> None:
    """Sweeps each body's inner sphere against the colliders, and moves it back to any impact."""
    casts = sphere_casts(stack_vecs(VECS_PER_CAST), stack_floats(FLOATS_PER_CAST))
    for body in bodies:
        arm = body.inner_center - body.local_center
        start = body.previous_position + body.previous_rotation @ arm
        end, radius = to_world(body, body.inner_center), 0.9 * body.inner_radius
        if body.type != BodyType.DYNAMIC or length(end - start) < radius / 4:
            continue
        lo, hi = minimum(start, end) - splat(radius), maximum(start, end) + splat(radius)
        node = next_leaf(bvh, 0, lo, hi)
        while node < len(bvh):
            collider, node = bodies[bvh[node].item], next_leaf(bvh, node + 1, lo, hi)
            if collider.type != BodyType.DYNAMIC and may_collide(collider, body):
                origin = to_previous_local(collider, start)
                move = to_local(collider, to_world(body, body.inner_center)) - origin
                set_cast(casts, 0, origin, move, radius, radius / 50, radius)
                run_casts(collider, casts, 1)
                if casts.hit_fractions[0] < 1:
                    stop = to_world(collider, origin + move * casts.hit_fractions[0])
                    body.position += stop - to_world(body, body.inner_center)
