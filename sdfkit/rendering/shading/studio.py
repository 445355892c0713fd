"""The default surroundings of a scene: a photographer's studio."""

from ...formula import function
from ...lang.hints import Float, Vec2, Vec3
from ...math.construct import vec3
from ...math.elementary import exp, saturate
from ...math.interpolation import lerp, smoothstep
from ...math.vectors import cross, dot, length
from ..scene import Light
from .uniforms import RIGHT


def _beside_camera(right: float, up: float, toward_eye: float) -> Vec3:
    """A direction that turns with the camera around the vertical axis."""
    return RIGHT * right + vec3(0, up, 0) + cross(RIGHT, (0, 1, 0)) * toward_eye


def key_direction() -> Vec3:
    """Toward the key light. It is not of unit length."""
    return _beside_camera(-0.6, 0.85, 0.45)


def studio_lights() -> list[Light]:
    """A warm key and a cool rim. They follow the camera, so every side of a model is well lit."""
    rim_direction = _beside_camera(0.9, 0.25, -0.45)
    return [
        Light(key_direction(), color="#fff6ea", intensity=0.85, softness=0.16),
        Light(rim_direction, color="#cfe0ff", intensity=0.22, softness=0.4, shadows=False),
    ]


@function
def studio_environment(direction: Vec3, key: Vec3, blur: Float) -> Vec3:
    """The light from a direction: a dim floor, a pale sky, and a softbox toward `key`."""
    edge = 0.06 + blur
    floor = lerp(
        vec3(0.42, 0.40, 0.38),
        vec3(0.12, 0.12, 0.13),
        (1 - blur) * exp(5 * (direction.y - abs(direction.y)) / 2),
    )
    sky = lerp(vec3(0.50, 0.53, 0.60), vec3(0.66, 0.70, 0.78), saturate(direction.y))
    softbox = smoothstep(0.82 - edge, 0.82 + edge / 2, dot(direction, key))
    return lerp(floor, sky, smoothstep(-edge, edge, direction.y)) + softbox * lerp(1.6, 0.15, blur)


@function
def studio_backdrop(screen: Vec2) -> Vec3:
    """Pale paper, a little darker toward the corners."""
    return lerp(
        vec3(0.90, 0.91, 0.93),
        vec3(0.62, 0.65, 0.72),
        smoothstep(0, 2.8, length(screen - (0, 0.15))),
    )
