"""The views of a scene: each gives the premultiplied colour at one place in the picture.

The shaded view gives linear light, and the others give sRGB.
"""

from ...fields.field import Field
from ...lang.hints import Vec2, Vec4
from ...math.construct import rgb, vec3, vec4
from ...math.elementary import minimum, saturate, sqrt, to_float, where
from ...math.interpolation import lerp, remap_clamped
from ...math.vectors import dot, normalize
from ...shape import union
from ..drawable import View
from ..scene import Scene
from .flat import coverage, distance_bands, draw_layers
from .premultiplied import over, sample_color
from .ray_queries import ray_queries_for
from .solid import SolidShader
from .studio import studio_backdrop
from .uniforms import BACK, CENTER, DISTANCE, RADIUS, SIZE, camera_ray, pixel_width, point_in_view

_VIEWS_2D: tuple[View, ...] = ("shaded", "distance", "normals")
_VIEWS_3D: tuple[View, ...] = (*_VIEWS_2D, "depth", "steps")

_BANDS_PER_RADIUS = 10


def views_of(scene: Scene) -> tuple[View, ...]:
    if scene.solid is not None:
        return _VIEWS_3D
    return _VIEWS_2D if scene.shapes else ("shaded",)


def sample_view(scene: Scene, view: View, transparent: bool, screen: Vec2) -> Vec4:
    """The premultiplied colour of a view at a screen position."""
    if view != "shaded":
        data = _data_view(union(*scene.shapes).field, view, screen)
        return data if transparent else vec4(data.rgb, 1)
    to_overlay = SIZE.y / minimum(SIZE.x, SIZE.y)  # an overlay's shorter side spans -1 to 1
    background = (
        None
        if scene.background is None
        else sample_color(scene.background, screen * to_overlay).rgb
    )
    if scene.solid is not None:
        picture = SolidShader(scene, transparent).shade(screen, background)
    else:
        picture = draw_layers(scene.layers, point_in_view(screen).xy, pixel_width(DISTANCE))
    if scene.overlays:
        picture = over(
            draw_layers(scene.overlays, screen * to_overlay, 2 * to_overlay / SIZE.y), picture
        )
    if background is None:
        background = studio_backdrop(screen) if scene.shapes else vec3(0)
    return picture if transparent else over(picture, vec4(background, 1))


def _data_view(field: Field, view: View, screen: Vec2) -> Vec4:
    """Any view but the shaded one."""
    point, pixel = point_in_view(screen)[: field.dim], pixel_width(DISTANCE)
    if view == "distance":  # in 3D, on the plane through the camera's target
        return vec4(distance_bands(field.distance(point), RADIUS / _BANDS_PER_RADIUS, pixel), 1)
    if field.dim == 2:
        distance, gradient = field.value_and_gradient(point)
        outline = coverage(abs(distance) - pixel, pixel)
        return vec4(lerp(vec3(normalize(gradient), 0) * 0.5 + 0.5, 1, outline), 1)
    origin, direction = camera_ray(screen)
    ray = ray_queries_for(field).first_hit(origin, direction, 0)
    end = origin + direction * ray.distance
    if view == "normals":
        normal, _ = ray_queries_for(field).normal_at_hit(end, direction, pixel_width(ray.distance))
        return where(ray.hit, vec4(normal * 0.5 + 0.5, 1), 0)
    if view == "depth":
        nearness = remap_clamped(-RADIUS, RADIUS, 0.1, 1, dot(end - CENTER, BACK))
        return where(ray.hit, vec4(vec3(nearness), 1), 0)
    heat = 3 * sqrt(to_float(ray.steps) / 128)  # runs through three colours of the magma map
    warm = lerp(rgb("#3b0f70") * saturate(heat), rgb("#de4968"), saturate(heat - 1))
    return vec4(lerp(warm, rgb("#fcfdbf"), saturate(heat - 2)), 1)
