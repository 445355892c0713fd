"""What lies under the pointer."""

import numpy as np

from ...kernels import Array
from ...physics.api.handles import Grab
from ...physics.storage.records import DYNAMIC
from ...physics.world import World
from ...query.rays import raycast
from ..camera import Camera


def grab_at(world: World, camera: Camera, screen: tuple[float, float], slack: float) -> Grab | None:
    """The particle or body in front at a place in the picture. A particle may be `slack` away."""
    dim, (right, up, back) = world.dim, camera.axes
    across = (right * screen[0] + up * screen[1]) * camera.half_height
    origin, way = (
        (camera.eye + across, -back)
        if camera.orthographic
        else (camera.eye, across / camera.distance - back)
    )
    way = way / np.linalg.norm(way)

    def passing(points: Array) -> tuple[Array, Array]:
        """How far along the ray each is, and how far off."""
        offsets = np.pad(points, [(0, 0), (0, 3 - dim)]) - origin
        return offsets @ way, np.linalg.norm(np.cross(offsets, way), axis=1)

    along, off = passing(world.positions)
    margin = slack * camera.half_height * (1 if camera.orthographic else along / camera.distance)
    ranks = np.where((off <= world.radii + margin) & (along > 0), along + 3 * off, np.inf)
    best, chosen = ranks.min(initial=np.inf), None
    if dim == 2 and best < np.inf:
        best = -np.inf  # particles lie on top
    table = world.engine.solids.table
    is_near = (passing(table["position"][:, :dim])[1] <= table["reach"]) & (
        table["kind"] == DYNAMIC
    )
    for body in (each for each in world.bodies if is_near[each.id]):
        frame, params = body.frame, body.shape.field.own(world.params)
        start = frame.inverse_transform_point(origin[:dim])
        heading = frame.inverse_transform_direction(way[:dim])  # zero in 2D: a test of the point
        depth = raycast(body.shape, start, heading, params=params, time=world.time).distance
        if depth < best:
            best, chosen = depth, body
    if chosen is not None:
        return world.grab(chosen, (origin + way * best)[:dim])
    return None if best == np.inf else world.grab(int(ranks.argmin()))
