"""Sets the camera and the ground for a scene."""

from dataclasses import replace

import numpy as np

from ..fields.analysis.coarse_grid import for_rays
from ..fields.analysis.tight_bounds import hull_points, lowest_point
from ..fields.box import Box, Vector
from ..lang.inputs import Settings, fingerprint
from ..support.memo import Latest
from .camera import Camera
from .drawable import Framing, Size
from .scene import Scene

_SQUARE = np.array([(-1, -1, 0), (1, 1, 0)])


def frame_scene(scene: Scene, camera: Camera | None, size: Size, settings: Settings) -> Framing:
    camera, aspect = camera or scene.camera or Camera(), size[0] / size[1]
    if scene.solid is None:
        camera = _from_above(camera)
    if scene.has_pixel_formula or not scene.shapes:  # that sets the scale
        return Framing(camera.framing(_SQUARE, aspect, fill=1), Box.around(*_SQUARE))
    key = fingerprint(
        (each for shape in scene.shapes for each in shape.field.params.values()), settings
    )
    points, extent = scene.derived(_latest_measurement).get(key, lambda: _measure(scene, settings))
    return Framing(camera.framing(points, aspect), extent)


def _latest_measurement(scene: Scene) -> Latest[tuple[Vector, Box]]:
    return Latest()


def frame_points(scene: Scene, points: Vector, camera: Camera | None, size: Size) -> Framing:
    """For a subject that has no field to measure."""
    camera = camera or Camera()
    return Framing(
        (camera if scene.solid else _from_above(camera)).framing(points, size[0] / size[1]),
        _extent(points),
    )


def _extent(points: Vector) -> Box:
    extent = Box(points.min(axis=0), points.max(axis=0))
    extent.reach = float(np.linalg.norm(points - extent.center, axis=1).max())
    return extent


def _from_above(camera: Camera) -> Camera:
    """The camera that looks straight at the xy plane, and sees as much of it."""
    if camera.eye is not None:
        x, y, _ = camera.target
        camera = replace(camera, eye=(x, y, camera.distance), target=(x, y, 0))
    return replace(camera, direction=(0, 0, 1), orthographic=True)


def _measure(scene: Scene, settings: Settings) -> tuple[Vector, Box]:
    fields = [for_rays(shape.field) for shape in scene.shapes]
    finite = [field for field in fields if field.bounds(settings, finite_parts=True).is_finite]
    points = np.vstack([hull_points(field, field.own(settings)) for field in finite or fields[:1]])
    points = np.pad(points, [(0, 0), (0, 3 - points.shape[1])])
    extent = _extent(points)
    if scene.solid is not None:
        extent.lo[1] = lowest_point(fields[0], points, fields[0].own(settings))
    return points, extent
