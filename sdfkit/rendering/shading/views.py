"""The views of a scene: each gives the premultiplied colour at one place in the picture.

The shaded view gives linear light, and the others give sRGB.
"""

from typing import Literal, get_args

from ...fields.field import Field
from ...lang.derivative import value_and_gradient
from ...lang.hints import Vec2, Vec4
from ...math.construct import rgb, vec3, vec4
from ...math.elementary import minimum, saturate, sqrt, to_float, where
from ...math.interpolation import lerp, remap_clamped
from ...math.vectors import dot, normalize
from ...shape import union
from ..scene import Scene
from . import brdf
from .flat import coverage, distance_bands, draw_stack
from .premultiplied import ink_at, over
from .ray_queries import ray_queries_for
from .solid import SolidShading
from .uniforms import BACK, CENTER, DISTANCE, RADIUS, SIZE, camera_ray, pixel_width, point_in_view

View = Literal["shaded", "distance", "normals", "depth", "steps", "debug"]
VIEWS: tuple[View, ...] = get_args(View)[:-1]  # the last is for worlds

_BANDS_PER_RADIUS = 10


def views_of(scene: Scene) -> tuple[View, ...]:
    if scene.solid is not None:
        return VIEWS
    return VIEWS[:3] if scene.shapes else VIEWS[:1]


def sample(scene: Scene, view: View, transparent: bool, screen: Vec2) -> Vec4:
    """`screen` runs from -1 at the bottom of the picture to 1 at the top."""
    if view != "shaded":
        data = _data(union(*scene.shapes).field, view, screen)
        return data if transparent else vec4(data.rgb, 1)
    to_square = SIZE.y / minimum(SIZE.x, SIZE.y)
    background = (
        None if scene.background is None else ink_at(scene.background, screen * to_square).rgb
    )
    if scene.solid is not None:
        picture = SolidShading(scene, transparent).shade(screen, background)
    else:
        picture = draw_stack(scene.subject, point_in_view(screen).xy, pixel_width(DISTANCE))
    if scene.overlays:
        picture = over(
            draw_stack(scene.overlays, screen * to_square, 2 * to_square / SIZE.y), picture
        )
    if background is None:
        background = brdf.studio_backdrop(screen) if scene.shapes else vec3(0)
    return picture if transparent else over(picture, vec4(background, 1))


def _data(field: Field, view: View, screen: Vec2) -> Vec4:
    point, pixel = point_in_view(screen)[: field.dim], pixel_width(DISTANCE)
    if view == "distance":  # in 3D, on the plane through the camera's target
        return vec4(distance_bands(field.distance(point), RADIUS / _BANDS_PER_RADIUS, pixel), 1)
    if field.dim == 2:
        distance, gradient = value_and_gradient(field.distance, point)
        outline = coverage(abs(distance) - pixel, pixel)
        return vec4(lerp(vec3(normalize(gradient), 0) * 0.5 + 0.5, 1, outline), 1)
    origin, direction = camera_ray(screen)
    ray = ray_queries_for(field).first_hit(origin, direction, 0)
    end = origin + direction * ray.along
    if view == "normals":
        normal, _ = ray_queries_for(field).surface_normal(end, pixel_width(ray.along))
        return where(ray.hit, vec4(normal * 0.5 + 0.5, 1), 0)
    if view == "depth":
        nearness = remap_clamped(-RADIUS, RADIUS, 0.1, 1, dot(end - CENTER, BACK))
        return where(ray.hit, vec4(vec3(nearness), 1), 0)
    heat = 3 * sqrt(to_float(ray.steps) / 128)
    warm = lerp(rgb("#3b0f70") * saturate(heat), rgb("#de4968"), saturate(heat - 1))
    return vec4(lerp(warm, rgb("#fcfdbf"), saturate(heat - 2)), 1)
