"""What a picture's formula knows of the camera and the image.

They are Params, so nothing recompiles.
"""

from typing import Any

from ...formula import function
from ...lang.hints import Float, Vec2, Vec3
from ...lang.inputs import Param
from ...math.elementary import where
from ...math.vectors import normalize


def _uniform(name: str, default: Any) -> Param:
    return Param(f"view.{name}", default)


SIZE = _uniform("size", (1, 1))  # of the whole image, in pixels
OFFSET = _uniform("offset", (0, 0))  # of the tile being drawn, in pixels from the bottom left
SAMPLES = _uniform("samples", 1)
EYE, TARGET, RIGHT, UP, BACK = (
    _uniform(name, (0, 0, 0)) for name in ("eye", "target", "right", "up", "back")
)
HALF_HEIGHT = _uniform("half_height", 1)  # of the view at the target
DISTANCE = _uniform("distance", 1)  # from the eye to the target
ORTHOGRAPHIC = _uniform("orthographic", False)
CENTER, BOUNDS_MIN, BOUNDS_MAX = (
    _uniform(name, (0, 0, 0)) for name in ("center", "lo", "hi")
)  # of the subject
RADIUS = _uniform("radius", 1)  # of the subject's finite parts: the scale of shadows and occlusion
GROUND_HEIGHT = _uniform("floor", 0)  # the height of the ground


def is_uniform(name: str) -> bool:
    return name.startswith("view.")


@function
def point_in_view(screen: Vec2) -> Vec3:
    """The point in the target's plane, for a place in a picture whose height spans -1 to 1."""
    return TARGET + (RIGHT * screen.x + UP * screen.y) * HALF_HEIGHT


@function
def camera_ray(screen: Vec2) -> tuple[Vec3, Vec3]:
    """The origin and the unit direction of the ray through a place in the picture."""
    across = (RIGHT * screen.x + UP * screen.y) * HALF_HEIGHT
    direction = normalize(where(ORTHOGRAPHIC, 0, across / DISTANCE) - BACK)
    return EYE + where(ORTHOGRAPHIC, across, 0), direction


@function
def pixel_width(along: Float) -> Float:
    """The size of a pixel at this distance from the eye."""
    return 2 * HALF_HEIGHT / SIZE.y * where(ORTHOGRAPHIC, 1, along / DISTANCE)
