"""The inputs that describe the camera, the image and the scene's size to a picture's formula.

They are Params, so a change to any of them needs no recompile. A screen position is measured from
the picture's centre, with y running from -1 at the bottom to 1 at the top.
"""

from numpy.typing import ArrayLike

from ...formula import function
from ...lang.hints import Float, Vec2, Vec3
from ...lang.inputs import Param
from ...math.elementary import minimum, where
from ...math.vectors import normalize


def _uniform(name: str, default: ArrayLike) -> Param:
    return Param(f"view.{name}", default)


SIZE = _uniform("size", (1, 1))  # of the whole image, in pixels
OFFSET = _uniform("offset", (0, 0))  # of the tile being drawn, in pixels from the bottom left
SAMPLES = _uniform("samples", 1)  # for each pixel
EYE, TARGET, RIGHT, UP, BACK = (
    _uniform(name, (0, 0, 0)) for name in ("eye", "target", "right", "up", "back")
)
HALF_HEIGHT = _uniform("half_height", 1)  # of the view at the target
DISTANCE = _uniform("distance", 1)  # from the eye to the target
ORTHOGRAPHIC = _uniform("orthographic", False)
BOUNDS_MIN, BOUNDS_MAX = (_uniform(name, (0, 0, 0)) for name in ("lo", "hi"))  # of the subject
CENTER = _uniform("center", (0, 0, 0))  # of the subject's finite parts
RADIUS = _uniform("radius", 1)  # of the subject's finite parts: the scale of shadows and occlusion
GROUND_HEIGHT = _uniform("floor", 0)  # -FAR if there is no ground


def is_uniform(name: str) -> bool:
    """Whether a Param's name is that of one of the renderer's own inputs."""
    return name.startswith("view.")


@function
def point_in_view(screen: Vec2) -> Vec3:
    """The point at a screen position, on the plane through the camera's target."""
    return TARGET + (RIGHT * screen.x + UP * screen.y) * HALF_HEIGHT


@function
def camera_ray(screen: Vec2) -> tuple[Vec3, Vec3]:
    """The origin and the unit direction of the ray through a screen position."""
    sideways = (RIGHT * screen.x + UP * screen.y) * HALF_HEIGHT
    direction = normalize(where(ORTHOGRAPHIC, 0, sideways / DISTANCE) - BACK)
    return EYE + where(ORTHOGRAPHIC, sideways, 0), direction


@function
def pixel_width(depth: Float) -> Float:
    """The size of a pixel at this distance from the eye."""
    return 2 * HALF_HEIGHT / SIZE.y * where(ORTHOGRAPHIC, 1, depth / DISTANCE)


def mouse_at(pixel: Vec2, is_3d: bool) -> Vec2:
    """What `mouse` holds for a cursor at this pixel. In 3D it has the units of an overlay."""
    if is_3d:
        return (2 * pixel - SIZE) / minimum(SIZE.x, SIZE.y)
    return point_in_view((2 * pixel - SIZE) / SIZE.y).xy
