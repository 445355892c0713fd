"""Soft shadows and ambient occlusion, estimated from distances as Inigo Quilez describes.

Shadow: a ray toward a light of angular radius s is the axis of a cone of width w = s t at distance
t. Where the field's value is d, the share d / w of that cone is free, and the smallest share along
the ray stands for the visible part of the light.

Occlusion: above an open, flat surface, the field's value at height h is h. Each probe along the
normal counts as blocked by 1 - d / h.

A field that is not a true distance is divided by its `slope`, the length of its gradient at the
shaded point.
"""

from collections.abc import Callable
from typing import NamedTuple

from ...lang.control import loop
from ...lang.hints import Float, Int, Vec3
from ...math.elementary import minimum, saturate
from ...math.interpolation import lerp, smoothstep
from .uniforms import RADIUS

MAX_SHADOW_LENGTH = 12  # in radii of the scene


class ShadowRay(NamedTuple):
    origin: Vec3
    direction: Vec3  # of unit length, toward the light
    light_distance: Float
    softness: Float  # the light's angular radius
    slope: Float

    @property
    def length(self) -> Float:
        """How far occluders are looked for."""
        return minimum(self.light_distance, MAX_SHADOW_LENGTH * RADIUS)


class ShadowSampling(NamedTuple):
    """How finely a shadow ray is sampled.

    Inside the penumbra a step is only `penumbra_step` times the distance, since a full one could
    pass over the narrowest place and leave bands. `clamp_step(step, cone_width)` then limits it.
    """

    max_steps: int
    penumbra_step: float
    clamp_step: Callable[[Float, Float], Float]


class OcclusionSampling(NamedTuple):
    """Where occlusion is probed: probe i lies `height(i)` above the surface."""

    probes: int
    height: Callable[[Int], Float]
    black_at: float  # this many fully blocked probes would leave no ambient light


def march_shadow(
    distance: Callable[[Vec3], Float],
    ray: ShadowRay,
    near: Float,
    far: Float,
    sampling: ShadowSampling,
    *,
    clearance: Float = 1.0,
    max_penumbra: Float | None = None,
) -> Float:
    """The smallest free share of the light's cone from `near` to `far`, and at most `clearance`.

    It is 0 or less where the ray is blocked. The cone stops widening at `max_penumbra`.
    """

    def advance(i: Int, t: Float, clearance: Float) -> tuple[Float, Float]:
        gap = distance(ray.origin + ray.direction * t)
        width = t * ray.softness
        if max_penumbra is not None:
            width = minimum(width, max_penumbra)
        step = gap * lerp(sampling.penumbra_step, 1, smoothstep(width, 3 * width, gap))
        return t + sampling.clamp_step(step, width), minimum(clearance, gap / (ray.slope * width))

    _, clearance = loop(
        sampling.max_steps, advance, near, clearance, until=lambda t, free: (t > far) | (free <= 0)
    )
    return clearance


def light_visibility(clearance: Float) -> Float:
    """The visible share of a light, from the result of `march_shadow`."""
    return smoothstep(0, 1, clearance)


def sky_visibility(
    free_share: Callable[[Vec3, Float], Float], p: Vec3, normal: Vec3, sampling: OcclusionSampling
) -> Float:
    """The share of the ambient light that reaches p.

    `free_share(point, height)` is the distance from a probe to the scene, divided by its height.
    """

    def add_probe(i: Int, blocked: Float) -> Float:
        height = sampling.height(i)
        return blocked + saturate(1 - free_share(p + normal * height, height))

    openness = 1 - loop(sampling.probes, add_probe, 0) / sampling.black_at
    return openness * (0.35 + 0.65 * openness)  # deepens the creases
