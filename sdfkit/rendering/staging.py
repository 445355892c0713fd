"""Sets the camera and the ground for a scene."""

from dataclasses import replace

import numpy as np

from ..fields.box import Box, Vector
from ..fields.coarse import for_rays
from ..fields.cover import lowest_point, outline
from ..lang.inputs import Settings, fingerprint
from .camera import Camera
from .drawing import Size, Stage
from .scene import Scene

_SQUARE = np.array([(-1, -1, 0), (1, 1, 0)])


def set_stage(scene: Scene, camera: Camera | None, size: Size, settings: Settings) -> Stage:
    camera, aspect = camera or scene.camera or Camera(), size[0] / size[1]
    if scene.solid is None:
        camera = _from_above(camera)
    if scene.has_pixel_formula or not scene.shapes:  # that sets the scale
        return Stage(camera.framing(_SQUARE, aspect, fill=1), Box.around(*_SQUARE))
    key = fingerprint(
        (each for shape in scene.shapes for each in shape.field.params.values()), settings
    )
    measured = scene.kept.get(Stage)
    if measured is None or measured[0] != key:
        measured = scene.kept[Stage] = key, *_measure(scene, settings)
    return Stage(camera.framing(measured[1], aspect), measured[2])


def stage_around(scene: Scene, points: Vector, camera: Camera | None, size: Size) -> Stage:
    """For a subject that has no field to measure."""
    camera = camera or Camera()
    return Stage(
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
    points = np.vstack([outline(field, field.own(settings)) for field in finite or fields[:1]])
    points = np.pad(points, [(0, 0), (0, 3 - points.shape[1])])
    extent = _extent(points)
    if scene.solid is not None:
        extent.lo[1] = lowest_point(fields[0], points, fields[0].own(settings))
    return points, extent
