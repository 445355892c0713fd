"""Finds the particle or body under the pointer, and grabs it."""

import numpy as np

from ...kernels import Array
from ...physics.api.handles import Grab
from ...physics.world import World
from ...query.rays import raycast
from ..camera import Camera
from .instances import body_boxes


def grab_at(world: World, camera: Camera, screen: tuple[float, float], slack: float) -> Grab | None:
    """Grabs the nearest dynamic body or particle at `screen`, where y runs from -1 to 1.

    A particle may be missed by `slack`, in the same units.
    """
    dim, snapshot, (right, up, back) = world.dim, world.snapshot(), camera.axes
    across = (right * screen[0] + up * screen[1]) * camera.half_height
    origin, direction = (
        (camera.eye + across, -back)
        if camera.orthographic
        else (camera.eye, across / camera.distance - back)
    )
    direction = direction / np.linalg.norm(direction)

    def distance_to_ray(points: Array) -> Array:
        return np.linalg.norm(np.cross(points - origin, direction), axis=1)

    along, off = (snapshot.positions - origin) @ direction, distance_to_ray(snapshot.positions)
    margin = slack * camera.half_height * (1 if camera.orthographic else along / camera.distance)
    ranks = np.where((off <= snapshot.radii + margin) & (along > 0), along + 3 * off, np.inf)
    best, chosen = ranks.min(initial=np.inf), None
    if dim == 2 and best < np.inf:
        best = -np.inf  # particles are drawn on top
    boxes = body_boxes(snapshot)
    is_near = distance_to_ray(boxes.corners.mean(axis=1)) <= np.linalg.norm(
        boxes.half_sizes, axis=1
    )
    for body, may_hit in zip(world.bodies, is_near & snapshot.is_dynamic, strict=True):
        if may_hit:
            frame, params = body.frame, body.shape.field.own(world.params)
            start = frame.inverse_transform_point(origin[:dim])
            # In 2D this is zero, so the ray tests whether its start is inside.
            heading = frame.inverse_transform_direction(direction[:dim])
            depth = raycast(body.shape, start, heading, params=params, time=world.time).distance
            if depth < best:
                best, chosen = depth, body
    if chosen is not None:
        return world.grab(chosen, (origin + direction * best)[:dim])
    return None if best == np.inf else world.grab(int(ranks.argmin()))
