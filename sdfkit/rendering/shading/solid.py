"""Shades a 3D scene: lights, shadows, the sky, the ground, fog and one reflection."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...fields.analysis.coarse_grid import for_rays
from ...fields.arguments import symbolic
from ...fields.box import FAR
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec2, Vec3, Vec4
from ...math.color import srgb_to_linear
from ...math.construct import vec3, vec4
from ...math.elementary import exp2, maximum, saturate, to_float, where
from ...math.interpolation import lerp, smoothstep
from ...math.vectors import cross, dot, length, max_component, normalize
from ..scene import Light, Scene
from . import brdf
from .premultiplied import ink_at
from .ray_queries import ray_queries_for
from .uniforms import CENTER, GROUND_HEIGHT, RADIUS, RIGHT, camera_ray, pixel_width
from .visibility import ShadowRay

_UP = (0, 1, 0)
_AMBIENT = 0.66  # the sky's share of the light, where there are lights too


class _Surface(NamedTuple):
    point: Vec3
    normal: Vec3
    slope: Float
    color: Vec3  # linear
    finish: Vec3


def _beside_camera(right: float, up: float, toward: float) -> Vec3:
    return RIGHT * right + vec3(0, up, 0) + cross(RIGHT, _UP) * toward


def _studio_lights() -> list[Light]:
    """A warm key and a cool rim. They follow the camera, so every side of a model is well lit."""
    return [
        Light(_beside_camera(-0.6, 0.85, 0.45), color="#fff6ea", intensity=0.85, softness=0.16),
        Light(
            _beside_camera(0.9, 0.25, -0.45),
            color="#cfe0ff",
            intensity=0.22,
            softness=0.4,
            shadows=False,
        ),
    ]


class SolidShading:
    """Its methods run while a picture's formula is traced."""

    def __init__(self, scene: Scene, transparent: bool) -> None:
        assert scene.solid is not None
        self.scene, self.field, self.transparent = scene, for_rays(scene.solid.field), transparent
        self.lights: Sequence[Light] = _studio_lights() if scene.lights is None else scene.lights
        self.has_floor = not (scene.ground is None or isinstance(scene.ground, bool))
        self.reflects = self.field.root.has_finish

    def shade(self, screen: Vec2, background: Vec3 | None) -> Vec4:
        eye, gaze = camera_ray(screen)
        if background is None:
            background = (
                brdf.studio_backdrop(screen) if self.scene.sky is None else self.sky(gaze, 0)
            )

        def bounce(
            i: Int,
            origin: Vec3,
            direction: Vec3,
            travelled: Float,
            share: Vec3,
            light: Vec3,
            cover: Vec2,
        ) -> tuple[Any, ...]:
            """`cover` is how much of the background is hidden, and how much light it gets."""
            along, on_shape, on_ground = self.trace(origin, direction, travelled)
            pixel = pixel_width(travelled + along)
            surface = self.surface(origin + direction * along, on_shape, pixel)
            own, mirrored, lit = branch(
                on_shape | on_ground,
                lambda: self.light(surface, -direction, pixel),
                vec3(0),
                vec3(0),
                1,
            )
            solidity = where(on_shape, 1, where(on_ground, self.floor_solidity(surface.point), 0))
            if self.scene.fog is not None:
                clarity = exp2(-along / maximum(symbolic(self.scene.fog), 1e-9))
                solidity, lit = solidity * clarity, lerp(1, lit, clarity)
            shaded = where(on_ground & (not self.has_floor), lit, 1)
            beyond = (
                self.sky(direction, 0)
                if self.scene.sky is not None
                else where(on_ground, background * 0.7, self.sky(direction, 0))
            )
            seen = own * solidity + beyond * (shaded * (1 - solidity) * to_float(i > 0))
            return (
                surface.point + surface.normal * pixel,
                direction - 2 * dot(direction, surface.normal) * surface.normal,
                travelled + along,
                share * mirrored * solidity,
                light + share * seen,
                where(i == 0, (solidity, shaded), cover),
            )

        *_, light, (solidity, shaded) = loop(
            2 if self.reflects else 1,
            bounce,
            *(eye, gaze, 0, vec3(1), vec3(0), (0, 1)),
            until=lambda *state: max_component(state[3]) < 0.01,
        )
        surfaces = brdf.tone_map(light / maximum(solidity, 1e-4)) * solidity
        if self.transparent:
            return vec4(surfaces, 1 - (1 - solidity) * shaded)
        return vec4(surfaces + background * (1 - solidity) * shaded, 1)

    def trace(self, origin: Vec3, direction: Vec3, travelled: Float) -> tuple[Float, Bool, Bool]:
        ray = ray_queries_for(self.field).first_hit(origin, direction, travelled)
        sees_ground = (direction.y < 0) & (origin.y > GROUND_HEIGHT) & (GROUND_HEIGHT > -FAR / 2)
        to_ground = where(sees_ground, (GROUND_HEIGHT - origin.y) / direction.y, FAR)
        on_shape = ray.hit & (ray.along <= to_ground)
        along = where(on_shape, ray.along, where(sees_ground, to_ground, 0))
        return along, on_shape, sees_ground & ~on_shape

    def floor_solidity(self, point: Vec3) -> Float:
        """A coloured floor fades out, so that it has no hard horizon."""
        return smoothstep(40 * RADIUS, 3 * RADIUS, length(point - CENTER)) if self.has_floor else 0

    def surface(self, point: Vec3, on_shape: Bool, pixel: Float) -> _Surface:
        def of_shape() -> tuple[Any, ...]:
            normal, slope = ray_queries_for(self.field).surface_normal(point, pixel)
            color, finish = self.field.material(point)
            return normal, slope, srgb_to_linear(saturate(color)), finish

        floor = ink_at(self.scene.ground, point).rgb if self.has_floor else vec3(1)
        return _Surface(point, *branch(on_shape, of_shape, _UP, 1, floor, (0.9, 0, 0)))

    def sky(self, direction: Vec3, blur: Float) -> Vec3:
        if self.scene.sky is None:
            return brdf.studio(direction, normalize(_beside_camera(-0.6, 0.85, 0.45)), blur)
        sharp, wide = (
            ink_at(self.scene.sky, d).rgb
            for d in (direction, normalize(direction + vec3(0, 1.2, 0)))
        )
        return lerp(sharp, (sharp + wide) * 0.4, blur)

    def light(self, surface: _Surface, to_eye: Vec3, pixel: Float) -> tuple[Vec3, Vec3, Float]:
        """The light that leaves, the share that a reflection adds, and how much is not shaded."""
        point, normal, slope, color, finish = surface
        roughness, metal, emission = saturate(finish.x), saturate(finish.y), maximum(finish.z, 0)
        head_on = lerp(0.04, color, metal)
        openness = ray_queries_for(self.field).ambient_occlusion(point, normal, slope)
        unshaded = self.sky(normal, 1) * _AMBIENT
        diffuse, specular = unshaded * openness, vec3(0)
        for light in self.lights:
            to_light, reach, strength = _arriving(light, point)
            facing = saturate(dot(normal, to_light))
            softness = maximum(symbolic(light.softness), 1e-3)
            arriving = strength * facing
            unshaded += arriving
            if light.shadows:
                arriving *= self.shadow(
                    point + normal * pixel, to_light, where(facing > 0, reach, 0), softness, slope
                )
            diffuse += arriving
            specular += arriving * brdf.highlight(normal, to_eye, to_light, roughness, softness)
        reflectance = brdf.fresnel(head_on, dot(normal, to_eye), roughness)
        gloss = smoothstep(0.4, 0.05, roughness) if self.reflects else 0
        mirror = 2 * dot(normal, to_eye) * normal - to_eye
        own = color * (diffuse * (1 - metal) + emission) + specular * head_on
        own += reflectance * self.sky(mirror, roughness) * (openness * (1 - gloss))
        return (
            own,
            reflectance * gloss,
            dot(diffuse, vec3(1)) / maximum(dot(unshaded, vec3(1)), 1e-6),
        )

    def shadow(self, *ray: Any) -> Float:
        return ray_queries_for(self.field).soft_shadow(ShadowRay(*ray))


def _arriving(light: Light, point: Vec3) -> tuple[Vec3, Float, Vec3]:
    """The direction to a light, the distance to it, and its strength here."""
    strength = ink_at(light.color, point).rgb * symbolic(light.intensity)
    if light.position is None:
        return normalize(symbolic(light.direction)), FAR, strength
    offset = symbolic(light.position) - point
    return normalize(offset), length(offset), strength / maximum(dot(offset, offset), 1e-12)
