"""The debug overlay: boxes, joints and contacts, as lines on the picture."""

import numpy as np

from ...kernels import Array
from ...physics.world import World
from ...support.colors import parse_color
from ..camera import Camera
from .instance_bvh import CAPSULE
from .instances import SIGNS, Items

_EDGES = np.argwhere(np.triu((SIGNS[:, None] != SIGNS).sum(axis=2) == 1))
_AWAKE, _ASLEEP, _JOINT, _CONTACT = "#1fa85a", "#8890a0", "#7a2fe0", "#e8202a"
_NORMAL_PIXELS = 14


class Marks:
    def __init__(self, world: World) -> None:
        table, contacts = world.engine.solids.table, world.contacts
        table = table[(table["reach"] < 1e5) & (table["kind"] > 0)]
        local = (table["box_center"] - table["center"])[:, None, :3] + SIGNS * table["box_half"][
            :, None, :3
        ]
        self.edges = (table["position"][:, None, :3] + local @ table["axes"][..., :3])[:, _EDGES]
        self.is_awake = table["is_awake"] > 0
        self.anchors, self.points, self.normals = (
            np.pad(np.reshape(each, (-1, world.dim)), [(0, 0), (0, 3 - world.dim)])
            for each in ([joint.anchor for joint in world.joints], contacts.point, contacts.normal)
        )

    def items(self, camera: Camera, to_square: float, pixel: float) -> Items:
        """`to_square` leads from a height of 2 to the overlay's units, which `pixel` is in."""
        items = Items()
        tips = self.points + self.normals * _NORMAL_PIXELS * pixel / to_square * camera.half_height

        def add(ends: Array, width: float, color: str) -> None:
            local = (ends - camera.eye) @ camera.axes.T
            depth = (
                np.full_like(local[..., 2:], camera.distance)
                if camera.orthographic
                else -local[..., 2:]
            )
            local, depth = (each[(depth > 0).all(axis=(1, 2))] for each in (local, depth))
            places = local * (1, 1, 0) * (to_square * camera.distance / camera.half_height) / depth
            items.add_simplices(CAPSULE, places, width * pixel / 2, parse_color(color))

        add(self.edges[~self.is_awake].reshape(-1, 2, 3), 1, _ASLEEP)
        add(self.edges[self.is_awake].reshape(-1, 2, 3), 1, _AWAKE)
        add(np.stack([self.points, tips], axis=1), 1.5, _CONTACT)
        add(self.points[:, None], 5, _CONTACT)
        add(self.anchors[:, None], 9, _JOINT)
        return items
