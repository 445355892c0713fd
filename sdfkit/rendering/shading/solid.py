"""Shades a 3D scene by ray marching: lights, shadows, the sky, the ground, fog and one reflection.

A surface gets Lambertian and GGX light from each `Light`, and ambient light from the sky, scaled
by the ambient occlusion. A smooth one also shows one traced mirror reflection. The default ground
is a shadow catcher: it is invisible, and darkens the background by the light that it misses.

Paint gets its screen derivatives from ray differentials (Igehy, 1999): the rays of neighbouring
pixels are met with the tangent plane at the hit, and a mirror counts as flat.
"""

from functools import partial
from typing import Any, NamedTuple

from ...fields.analysis.coarse_grid import for_rays
from ...fields.arguments import symbolic
from ...fields.box import FAR
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec2, Vec3, Vec4
from ...lang.pixels import reads_pixel
from ...lang.types import vector
from ...math.calculus import detach
from ...math.color import srgb_to_linear
from ...math.construct import vec3, vec4
from ...math.elementary import exp2, maximum, saturate, to_float, where
from ...math.interpolation import lerp, smoothstep
from ...math.vectors import dot, length, max_component, normalize
from ..scene import Light, Scene
from .brdf import DIELECTRIC_F0, fresnel, ggx_specular
from .premultiplied import sample_color
from .ray_queries import ray_queries_for
from .studio import key_direction, studio_backdrop, studio_environment, studio_lights
from .tone_mapping import tone_map
from .uniforms import CENTER, GROUND_HEIGHT, RADIUS, camera_ray, pixel_width
from .visibility import ShadowRay

_AMBIENT = 0.66  # scales the diffuse light from the sky
_GROUND_FINISH = (0.9, 0, 0)  # rough, not metal, and not emissive
_MIN_FACING = 1e-4  # the cosine of a ray with a normal; at 0 a pixel would cover the whole plane
_MIN_THROUGHPUT = 0.01  # a fainter reflection is not traced


class _SurfacePoint(NamedTuple):
    point: Vec3
    normal: Vec3
    slope: Float  # the length of the field's gradient
    color: Vec3  # linear
    finish: Vec3


class SolidShader:
    """Its methods take and give symbolic values, while a picture's formula is traced."""

    def __init__(self, scene: Scene, transparent: bool) -> None:
        assert scene.solid is not None
        self._scene, self._transparent = scene, transparent
        self._field = for_rays(scene.solid.field)
        self._queries = ray_queries_for(self._field)
        self._lights = studio_lights() if scene.lights is None else scene.lights
        self._ground_color = None if isinstance(scene.ground, bool) else scene.ground
        self._reflects = self._field.root.has_finish
        colors = [scene.sky, scene.ground, *(light.color for light in self._lights)]
        self._reads_pixel = self._field.root.reads_pixel or any(
            callable(each) and reads_pixel(partial(sample_color, each), vector(3))
            for each in colors
        )

    def shade(self, screen: Vec2, background: Vec3 | None) -> Vec4:
        """The premultiplied colour at a screen position, in tone-mapped linear light."""
        eye, view_direction = camera_ray(screen)
        has_sky = self._scene.sky is not None
        if background is None:
            background = self._sky(view_direction, 0) if has_sky else studio_backdrop(screen)

        def bounce(
            i: Int,
            origin: Vec3,
            direction: Vec3,
            traveled: Float,
            throughput: Vec3,
            radiance: Vec3,
            primary: Vec2,
        ) -> tuple[Any, ...]:
            """`primary` is the first hit's opacity, and the share of light that the ground gets."""
            t, on_shape, on_ground = self._trace(origin, direction, traveled)
            t = detach(t) if self._reads_pixel else t
            pixel = pixel_width(traveled + t)
            surface = self._surface(origin, direction, t, on_shape, pixel)
            outgoing, reflectance, lit_share = branch(
                on_shape | on_ground,
                lambda: self._illuminate(surface, -direction, pixel),
                vec3(0),
                vec3(0),
                1,
            )
            opacity = where(on_shape, 1, where(on_ground, self._ground_opacity(surface.point), 0))
            if self._scene.fog is not None:
                transmittance = exp2(-t / maximum(symbolic(self._scene.fog), 1e-9))
                opacity, lit_share = opacity * transmittance, lerp(1, lit_share, transmittance)
            ground_light = where(on_ground & (self._ground_color is None), lit_share, 1)
            # What a reflected ray sees behind its hit. The camera's ray sees the background.
            behind = self._sky(direction, 0)
            if not has_sky:
                behind = where(on_ground, background * 0.7, behind)
            seen = outgoing * opacity + behind * (ground_light * (1 - opacity) * to_float(i > 0))
            return (
                surface.point + surface.normal * pixel,
                direction - 2 * dot(direction, surface.normal) * surface.normal,
                traveled + t,
                throughput * reflectance * opacity,
                radiance + throughput * seen,
                where(i == 0, (opacity, ground_light), primary),
            )

        def is_faint(origin: Vec3, direction: Vec3, _: Float, throughput: Vec3, *rest: Any) -> Bool:
            return max_component(throughput) < _MIN_THROUGHPUT

        *_, radiance, (opacity, ground_light) = loop(
            2 if self._reflects else 1,
            bounce,
            *(eye, view_direction, 0, vec3(1), vec3(0), (0, 1)),
            until=is_faint,
        )
        foreground = tone_map(radiance / maximum(opacity, 1e-4)) * opacity
        if self._transparent:
            return vec4(foreground, 1 - (1 - opacity) * ground_light)
        return vec4(foreground + background * (1 - opacity) * ground_light, 1)

    def _trace(self, origin: Vec3, direction: Vec3, traveled: Float) -> tuple[Float, Bool, Bool]:
        """The distance to a ray's hit, whether that is on the shape, and whether on the ground."""
        ray = self._queries.first_hit(origin, direction, traveled)
        sees_ground = (direction.y < 0) & (origin.y > GROUND_HEIGHT) & (GROUND_HEIGHT > -FAR / 2)
        to_ground = where(sees_ground, (GROUND_HEIGHT - origin.y) / direction.y, FAR)
        on_shape = ray.hit & (ray.distance <= to_ground)
        t = where(on_shape, ray.distance, where(sees_ground, to_ground, 0))
        return t, on_shape, sees_ground & ~on_shape

    def _ground_opacity(self, point: Vec3) -> Float:
        """A coloured ground fades out with distance, so that it has no hard horizon."""
        if self._ground_color is None:
            return 0
        return smoothstep(40 * RADIUS, 3 * RADIUS, length(point - CENTER))

    def _surface(
        self, origin: Vec3, direction: Vec3, t: Float, on_shape: Bool, pixel: Float
    ) -> _SurfacePoint:
        """The shape's surface where a ray meets it, or else the ground's."""
        hit = origin + direction * t

        def on_plane(normal: Vec3) -> Vec3:
            """The hit, which from pixel to pixel slides along the plane with this normal."""
            if not self._reads_pixel:
                return hit
            facing = dot(direction, normal)
            facing = where(abs(facing) < _MIN_FACING, -_MIN_FACING, facing)
            return hit - direction * (dot(hit - detach(hit), normal) / facing)

        def of_shape() -> tuple[Any, ...]:
            normal, slope = self._queries.normal_at_hit(hit, direction, pixel)
            normal = detach(normal) if self._reads_pixel else normal
            color, finish = self._field.material(on_plane(normal))
            return normal, slope, srgb_to_linear(saturate(color)), finish

        ground, up = self._ground_color, vec3(0, 1, 0)
        color = vec3(1) if ground is None else sample_color(ground, on_plane(up)).rgb
        normal, *rest = branch(on_shape, of_shape, up, 1, color, _GROUND_FINISH)
        return _SurfacePoint(on_plane(normal), normal, *rest)

    def _sky(self, direction: Vec3, blur: Float) -> Vec3:
        """The light from a direction. `blur` runs from 0 for a mirror to 1 for diffuse light."""
        if self._scene.sky is None:
            return studio_environment(direction, normalize(key_direction()), blur)
        # A second sample, nearer the zenith, stands in for a blur of the user's formula.
        sharp, raised = (
            sample_color(self._scene.sky, each).rgb
            for each in (direction, normalize(direction + vec3(0, 1.2, 0)))
        )
        return lerp(sharp, (sharp + raised) * 0.4, blur)

    def _illuminate(
        self, surface: _SurfacePoint, to_eye: Vec3, pixel: Float
    ) -> tuple[Vec3, Vec3, Float]:
        """The light that leaves toward the eye, and the weight of a traced reflection.

        The third result is the share of the diffuse light that shadows and occlusion let through.
        """
        point, normal, slope, color, finish = surface
        roughness, metal, emission = saturate(finish.x), saturate(finish.y), maximum(finish.z, 0)
        f0 = lerp(DIELECTRIC_F0, color, metal)
        sky_share = self._queries.ambient_occlusion(point, normal, slope)
        # A normal has no screen derivatives. It borrows the ray's, since a sky may divide by them.
        upward = normal + (to_eye - detach(to_eye)) if self._reads_pixel else normal
        unshadowed = self._sky(upward, 1) * _AMBIENT
        diffuse, specular = unshadowed * sky_share, vec3(0)
        for light in self._lights:
            to_light, light_distance, intensity = _sample_light(light, point)
            cosine = saturate(dot(normal, to_light))
            softness = maximum(symbolic(light.softness), 1e-3)
            irradiance = intensity * cosine
            unshadowed += irradiance
            if light.shadows:
                ray_length = where(cosine > 0, light_distance, 0)  # a back face needs no ray
                irradiance *= self._queries.soft_shadow(
                    ShadowRay(point + normal * pixel, to_light, ray_length, softness, slope)
                )
            diffuse += irradiance
            specular += irradiance * ggx_specular(normal, to_eye, to_light, roughness, softness)
        reflectance = fresnel(f0, dot(normal, to_eye), roughness)
        # A smooth surface reflects by a traced ray, and a rough one shows the blurred sky.
        traced_share = smoothstep(0.4, 0.05, roughness) if self._reflects else 0
        mirrored = 2 * dot(normal, to_eye) * normal - to_eye
        outgoing = color * (diffuse * (1 - metal) + emission) + specular * f0
        outgoing += reflectance * self._sky(mirrored, roughness) * (sky_share * (1 - traced_share))
        lit_share = dot(diffuse, vec3(1)) / maximum(dot(unshadowed, vec3(1)), 1e-6)
        return outgoing, reflectance * traced_share, lit_share


def _sample_light(light: Light, point: Vec3) -> tuple[Vec3, Float, Vec3]:
    """The direction to a light, the distance to it, and its intensity at a point."""
    intensity = sample_color(light.color, point).rgb * symbolic(light.intensity)
    if light.position is None:
        return normalize(symbolic(light.direction)), FAR, intensity
    offset = symbolic(light.position) - point
    return normalize(offset), length(offset), intensity / maximum(dot(offset, offset), 1e-12)
