"""When a body is at rest. An island sleeps once all of its bodies are.

A body is at rest once it has stayed near one pose for a while, and is not moving steadily or
gaining speed, however slowly. Both limits follow the time in which it would fall by its own size.
"""

from ...kernels import helper, length
from ..storage.records import BodyRow, BodyType

_FALLS = 2.0  # the wait, in units of sqrt(extent / g)
_LEAST_WAIT = 0.5  # seconds, so that a small body does not fall asleep between two pushes
# In extents and in radians, over `_FALLS`. An acceleration of g / 4000 gets this far.
_MAX_DRIFT = 5e-4
_STEADY = 0.9  # of its path: a body that has come so far in one direction is not merely shaking
_ROUNDING = 0.01  # of the largest drift: less may be the solver's own error


@helper
def is_at_rest(body: BodyRow, gravity: float, elapsed: float) -> bool:
    """Also advances the body's timer. A collider's is 0 while it moves."""
    if (
        body.type == BodyType.DYNAMIC
        and body.sleep_time
        and not (body.is_awake or body.is_near_particles)
    ):
        return True
    speed = length(body.velocity) + length(body.angular_velocity) * body.max_extent
    natural = _FALLS * (body.max_extent / gravity) ** 0.5 if gravity else 0.0
    wait, is_disturbed = max(natural, _LEAST_WAIT), length(body.surface_velocity) > 0
    if body.type != BodyType.DYNAMIC or not gravity:
        is_disturbed |= speed > 0
        if body.type == BodyType.DYNAMIC and body.sleep_time:  # recovery from overlap has no speed
            is_disturbed |= body.travel > body.rest_travel
    elif body.sleep_time:
        turned = max(
            length(body.rotation[0] - body.rest_rotation[0]),
            length(body.rotation[1] - body.rest_rotation[1]),
        )
        drift = length(body.position - body.rest_position) + turned * body.max_extent
        limit = _MAX_DRIFT * body.max_extent * wait / natural
        is_disturbed |= drift > limit or speed * elapsed > limit
        if body.sleep_time + elapsed >= wait and drift > _ROUNDING * limit:
            path = body.travel - body.rest_travel
            is_disturbed |= min(drift / _STEADY**2, speed * body.sleep_time) > _STEADY * path
    if is_disturbed or (body.is_near_particles and body.type == BodyType.DYNAMIC):
        body.sleep_time = 0
        return False
    if not body.sleep_time:
        body.rest_position, body.rest_rotation = body.position, body.rotation
        body.rest_travel = body.travel
    body.sleep_time += elapsed
    return body.sleep_time >= wait
