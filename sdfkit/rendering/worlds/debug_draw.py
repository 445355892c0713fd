"""The "debug" view's overlay: bounding boxes, joints and contacts, as lines on the picture."""

import numpy as np

from ...fields.analysis.subdivide import corner_signs
from ...kernels import Array, padded
from ...physics.world import World
from ...support.colors import parse_color
from ..camera import Camera
from .instances import UNBOUNDED, body_boxes
from .item_list import ItemList

# The pairs of a box's corners that differ on one axis.
_BOX_EDGES = np.argwhere(np.triu((corner_signs(3)[:, None] != corner_signs(3)).sum(axis=2) == 1))
_AWAKE, _ASLEEP, _JOINT, _CONTACT = "#1fa85a", "#8890a0", "#7a2fe0", "#e8202a"
_NORMAL_PIXELS = 14


class DebugLines:
    def __init__(self, world: World) -> None:
        snapshot, contacts = world.snapshot(), world.contacts
        boxes = body_boxes(snapshot)
        is_finite = boxes.half_sizes.max(axis=1, initial=0) < UNBOUNDED
        self._edges = boxes.corners[is_finite][:, _BOX_EDGES]
        self._is_awake = snapshot.is_awake[is_finite]
        anchors = np.reshape([joint.anchor for joint in world.joints], (-1, world.dim))
        self._anchors, self._points, self._normals = (
            padded(each)[:, :3] for each in (anchors, contacts.point, contacts.normal)
        )

    def item_list(self, camera: Camera, half_height: float, pixel: float) -> ItemList:
        """The lines, projected to 2D. `half_height` and `pixel` are sizes in overlay units."""
        items = ItemList()
        tips = (
            self._points + self._normals * _NORMAL_PIXELS * pixel / half_height * camera.half_height
        )

        def add(ends: Array, pixels: float, color: str) -> None:
            local = (ends - camera.eye) @ camera.axes.T
            depth = (
                np.full_like(local[..., 2:], camera.distance)
                if camera.orthographic
                else -local[..., 2:]
            )
            local, depth = (each[(depth > 0).all(axis=(1, 2))] for each in (local, depth))
            projected = (
                local * (1, 1, 0) * (half_height * camera.distance / camera.half_height) / depth
            )
            items.add_capsules(projected, pixels * pixel / 2, parse_color(color))

        add(self._edges[~self._is_awake].reshape(-1, 2, 3), 1, _ASLEEP)
        add(self._edges[self._is_awake].reshape(-1, 2, 3), 1, _AWAKE)
        add(np.stack([self._points, tips], axis=1), 1.5, _CONTACT)
        add(self._points[:, None], 5, _CONTACT)
        add(self._anchors[:, None], 9, _JOINT)
        return items
