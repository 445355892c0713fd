"""Soft shadows and ambient occlusion, estimated from distances as Inigo Quilez describes.

Shadow: a ray toward a light of angular radius s is the axis of a cone of width w = s t at distance
t. Where the field's value is d, the share d / w of that cone is free, and the smallest share along
the ray stands for the visible part of the light.

Occlusion: above an open, flat surface, the field's value at height h is h. Each probe along the
normal counts as blocked by 1 - d / h.

A field that is not a true distance is divided by its `slope`, the length of its gradient at the
shaded point. One with cuts may measure a skin, and a very shallow one is far too low. Their values
are checked by a search for the solid.
"""

from collections.abc import Callable
from typing import NamedTuple

from ...fields.analysis.solid_search import Solid, resolution_at
from ...fields.analysis.true_gap import true_gap
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec3
from ...math.elementary import minimum, saturate, to_int, where
from ...math.interpolation import lerp, smoothstep
from .uniforms import RADIUS

MAX_SHADOW_LENGTH = 12  # in radii of the scene
_FAINT = 0.9  # a free share above this darkens too little to be worth a proof
_VISIBLE = 0.02  # the least error in a free share that is worth another march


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
    solid: Solid | None = None,
) -> Float:
    """The smallest free share of the light's cone from `near` to `far`, and at most `clearance`.

    It is 0 or less where the ray is blocked. The cone stops widening at `max_penumbra`.

    With a `solid`, values are not trusted. Those of a very shallow field are all checked.
    Otherwise the darkest is, and only if that measured a skin does the ray start again.
    """
    slope = trusted_slope(solid, ray.slope)

    def march(start: Float, steps: Int, is_checked: bool) -> tuple[Float, Float]:
        """The clearance, and the t of the darkest sample."""

        def advance(i: Int, t: Float, least: Float, darkest: Float) -> tuple[Float, ...]:
            point, width = ray.origin + ray.direction * t, t * ray.softness
            if max_penumbra is not None:
                width = minimum(width, max_penumbra)
            gap = distance(point)
            if solid and is_checked:
                gap = checked_gap(solid, point, gap, width, slope)
            step = gap * lerp(sampling.penumbra_step, 1, smoothstep(width, 3 * width, gap))
            free = gap / (slope * width)
            darkest = where(free < least, t, darkest)
            return t + sampling.clamp_step(step, width), minimum(least, free), darkest

        _, least, darkest = loop(
            steps,
            advance,
            start,
            clearance,
            start,
            until=lambda t, free, _: (t > far) | (free <= 0),
        )
        return least, darkest

    if solid is None or solid.is_very_shallow:
        return march(near, sampling.max_steps, True)[0]

    def next_pass(i: Int, least: Float, darkest: Float, _: Bool) -> tuple[Float, Float, Bool]:
        """The darkest sample checked, and then the whole ray.

        They share a loop, since a driver inlines the field at each place that reads it.
        """
        is_trial = i == 0
        steps = where(is_trial, to_int(1), sampling.max_steps)
        free, darkest = march(where(is_trial, darkest, near), steps, True)
        return free, darkest, free < least + _VISIBLE

    # This march has a loop of its own, since a software driver runs the code of a check at every
    # step, whether or not a pixel needs it.
    least, darkest = march(near, sampling.max_steps, False)
    is_faint = least >= _FAINT * clearance
    return loop(2, next_pass, least, darkest, is_faint, until=lambda *state: state[-1])[0]


def trusted_slope(solid: Solid | None, slope: Float) -> Float:
    """What to divide values by. Those of a very shallow field are distances once checked."""
    return 1 if solid and solid.is_very_shallow else slope


def checked_gap(solid: Solid, p: Vec3, gap: Float, reach: Float, slope: Float) -> Float:
    """The field's value `gap` at p, or `true_gap` if it tells of a surface within `reach`."""
    resolution = resolution_at(p, 4 * RADIUS)  # as for the rays of a camera that frames the scene
    is_doubtful = (gap < _FAINT * reach * slope) & ~solid.is_inside(gap, resolution)
    return branch(is_doubtful, lambda: true_gap(solid, p, gap, reach, resolution), gap)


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
