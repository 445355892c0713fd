"""Islands and sleep: dynamic bodies that touch or are joined fall asleep, and wake, together.

A body is at rest while it stays near the pose at which its timer started, and moves slowly. An
island sleeps once all of its bodies have been at rest for `_TIME_TO_SLEEP`.
"""

from ...kernels import Rows, helper, kernel, length, splat
from ...kernels.union_find import find_root, unite
from ..collision.narrow_phase import Manifold
from ..storage.records import BodyRow, BodyType, StateView

_TIME_TO_SLEEP = 0.5  # seconds
_MAX_REST_DRIFT = 0.01  # in radians, and in extents of the body
_MAX_REST_SPEED = 0.2  # in extents of the body a second


@helper
def _is_at_rest(body: BodyRow, has_gravity: bool) -> bool:
    rim_speed = length(body.angular_velocity) * body.max_extent
    speed = length(body.velocity) + rim_speed + length(body.surface_velocity)
    if body.type != BodyType.DYNAMIC:
        return speed == 0
    if body.is_near_particles:
        return False
    if not has_gravity:
        return speed == 0
    turned = max(
        length(body.rotation[0] - body.rest_rotation[0]),
        length(body.rotation[1] - body.rest_rotation[1]),
    )
    drift = length(body.position - body.rest_position) / body.max_extent + turned
    return drift < _MAX_REST_DRIFT and speed < _MAX_REST_SPEED * body.max_extent


@helper
def _link(bodies: Rows[BodyRow], parents: Rows[int], a: int, b: int) -> None:
    """A collider joins no island, but one that moves keeps the bodies on it awake."""
    if bodies[a].type == bodies[b].type == BodyType.DYNAMIC:
        unite(parents, a, b)
    else:
        body, collider = (a, b) if bodies[a].type == BodyType.DYNAMIC else (b, a)
        if bodies[collider].sleep_time == 0:
            bodies[body].sleep_time = 0


@kernel
def update_sleep(
    view: StateView,
    manifolds: Rows[Manifold],
    used: Rows[int],
    joined: Rows[int],
    parents: Rows[int],
    elapsed: float,
) -> None:
    """Advances the sleep timers, builds the islands, and sets each body's `is_awake`.

    `joined` has the two bodies of each joint in turn. `parents` is work space for union-find.
    """
    bodies, has_gravity = view.bodies, length(view.context[0].gravity) > 0
    for index, body in enumerate(bodies):
        parents[index] = index
        if _is_at_rest(body, has_gravity):
            body.sleep_time += elapsed
        else:
            body.sleep_time, body.rest_position, body.rest_rotation = (
                0,
                body.position,
                body.rotation,
            )
    for index in used:
        if manifolds[index].count:
            _link(bodies, parents, int(manifolds[index].a), int(manifolds[index].b))
    for k in range(0, len(joined), 2):
        _link(bodies, parents, joined[k], joined[k + 1])
    for body in bodies:
        body.is_awake = body.type != BodyType.DYNAMIC
    for index, body in enumerate(bodies):
        if body.sleep_time < _TIME_TO_SLEEP:
            bodies[find_root(parents, index)].is_awake = 1
    for index, body in enumerate(bodies):
        body.is_awake = bodies[find_root(parents, index)].is_awake
        if not body.is_awake:
            body.velocity = body.angular_velocity = splat(0)
