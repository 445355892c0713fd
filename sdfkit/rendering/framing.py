"""Places the camera so that it shows a scene, and measures the scene's size and lowest point."""

from dataclasses import replace

import numpy as np

from ..fields.analysis.coarse_grid import for_rays
from ..fields.analysis.tight_bounds import hull_points, lowest_point
from ..fields.box import Box
from ..lang.aliases import FloatArray
from ..lang.inputs import Settings, fingerprint
from ..support.memo import Latest
from .camera import Camera
from .drawable import Framing, Size
from .lighting_scale import BoundingBall, ball_of_parts
from .scene import Scene

_UNIT_SQUARE = np.array([(-1, -1, 0), (1, 1, 0)])


def frame_scene(scene: Scene, camera: Camera | None, size: Size, settings: Settings) -> Framing:
    camera, aspect = camera or scene.camera or Camera(), size[0] / size[1]
    if scene.solid is None:
        camera = _facing_xy_plane(camera)
    if scene.has_pixel_formula or not scene.shapes:  # a pixel formula's scale holds for all layers
        return Framing(camera.framing(_UNIT_SQUARE, aspect, fill=1), Box.around(*_UNIT_SQUARE))
    points, extent = _measured(scene, settings)
    return Framing(camera.framing(points, aspect), extent, _lit_ball(scene, settings))


def extent_of(scene: Scene, settings: Settings) -> Box:
    """A box around the finite parts of a scene's shapes, which rests on the ground."""
    return _measured(scene, settings)[1]


def _measured(scene: Scene, settings: Settings, slot: str = "") -> tuple[FloatArray, Box]:
    params = (each for shape in scene.shapes for each in shape.field.params.values())
    latest = scene.derived(_latest_measurement, slot)
    return latest.get(fingerprint(params, settings), lambda: _measure(scene, settings))


def _lit_ball(scene: Scene, settings: Settings) -> BoundingBall | None:
    """None at the defaults, and for a solid whose box a shader cannot compute."""
    if scene.solid is None:
        return None
    field = scene.solid.field
    params, defaults = field.params.values(), {n: x for n, x in settings.items() if n == "time"}
    if fingerprint(params, settings) == fingerprint(params, defaults):
        return None
    before, after = ball_of_parts(field, defaults), ball_of_parts(field, settings)
    if not (before and after):
        return None
    return BoundingBall.around(_measured(scene, defaults, "defaults")[1]).following(before, after)


def frame_points(scene: Scene, points: FloatArray, camera: Camera | None, size: Size) -> Framing:
    """Frame these 3D points, for a subject whose field cannot be measured."""
    camera = camera or Camera()
    if scene.solid is None:
        camera = _facing_xy_plane(camera)
    return Framing(camera.framing(points, size[0] / size[1]), _bounding_box(points))


def _latest_measurement(scene: Scene, slot: str) -> Latest[tuple[FloatArray, Box]]:
    return Latest()


def _bounding_box(points: FloatArray) -> Box:
    lo, hi = points.min(axis=0), points.max(axis=0)
    return Box(lo, hi, float(np.linalg.norm(points - (lo + hi) / 2, axis=1).max()))


def _facing_xy_plane(camera: Camera) -> Camera:
    """The orthographic camera that looks straight at the xy plane, at the same scale."""
    if camera.eye is not None:
        x, y, _ = camera.target
        camera = replace(camera, eye=np.array([x, y, camera.distance]), target=np.array([x, y, 0]))
    return replace(camera, direction=np.array([0, 0, 1]), orthographic=True)


def _measure(scene: Scene, settings: Settings) -> tuple[FloatArray, Box]:
    """3D points whose hull holds the scene's finite parts, and a box that rests on the ground."""
    fields = [for_rays(shape.field) for shape in scene.shapes]
    finite = [field for field in fields if field.bounds(settings, finite_parts=True).is_finite]
    points = np.vstack([hull_points(field, field.own(settings)) for field in finite or fields[:1]])
    points = np.pad(points, [(0, 0), (0, 3 - points.shape[1])])
    extent = _bounding_box(points)
    if scene.solid is not None:
        extent.lo[1] = lowest_point(fields[0], points, fields[0].own(settings))
    return points, extent
