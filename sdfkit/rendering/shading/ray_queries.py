"""What shading asks of a field: where a ray ends, and the normal, shadow and occlusion there."""

from collections.abc import Callable
from typing import Any

from ...fields.analysis.coarse_grid import CoarseGrid, is_worthwhile
from ...fields.field import Field
from ...formula import Formula
from ...lang.control import branch, loop
from ...lang.hints import Float, Int, Vec3
from ...math.construct import vec3
from ...math.elementary import clamp, exp2, maximum, minimum, saturate, to_float, where
from ...math.interpolation import lerp, smoothstep
from ...math.vectors import length, max_component, normalize_or
from ...query.sphere_tracing import March, box_span, tracer
from .uniforms import CENTER, FLOOR, HI, LO, RADIUS, pixel_width

MARCH_STEPS = 400
_SHADOW_STEPS = 128
_OCCLUSION_STEPS = 5
_TOLERANCE = 0.2  # of a pixel: four samples then leave no gap for a wire to slip through
_HORIZON = 300  # radii beyond which an infinite shape is not followed


def of(field: Field, probe: Callable[[Field], Any]) -> Any:
    """One of the probes below. A root that has a method of that name knows a quicker way."""
    return getattr(field.root, probe.__name__, None) or field.derived(probe)


def precision_of_ray(origin: Vec3, travelled: Float) -> tuple[Float, Float, Float]:
    """The gap that counts as a hit, its growth along the ray, and how far the ray is followed."""
    tolerance = pixel_width(travelled) * _TOLERANCE
    spread = pixel_width(travelled + RADIUS) * _TOLERANCE - tolerance
    return tolerance, spread / RADIUS, length(origin - CENTER) + _HORIZON * RADIUS


def normal_of(distance: Callable[[Vec3], Float], p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
    reach = maximum(pixel * 0.2, max_component(abs(p)) * 2e-5)

    def probe(i: Int, gradient: Vec3) -> Vec3:
        corner = to_float(vec3((i == 0) | (i == 3), i >= 2, (i & 1) == 1)) * 2 - 1
        return gradient + corner * distance(p + corner * reach)

    gradient = loop(4, probe, vec3(0)) / (4 * reach)  # from the corners of a tetrahedron
    return normalize_or(gradient, (0, 1, 0)), clamp(length(gradient), 0.05, 1)


def _roughly(field: Field, p: Vec3) -> Float:
    return (
        field.derived(CoarseGrid).estimate(p) if field.derived(is_worthwhile) else field.distance(p)
    )


def first_hit(field: Field) -> Formula[..., March]:
    def scene_hit(origin: Vec3, direction: Vec3, travelled: Float) -> March:
        """Where a ray that has come this far from the eye meets the shape, to within its pixel."""
        tolerance, spread, limit = precision_of_ray(origin, travelled)
        near, far = box_span(origin, direction, LO, HI)
        ray = field.derived(tracer, field.derived(is_worthwhile))(
            origin, direction, near, minimum(far, limit), tolerance, spread, MARCH_STEPS
        )
        # A ray that creeps along a surface until its steps run out would otherwise leave a hole.
        return ray._replace(hit=ray.hit | ray.gave_up)

    return field.formula(scene_hit)


def surface_normal(field: Field) -> Formula[..., tuple[Any, Any]]:
    def scene_normal(p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
        """The normal, averaged over a pixel, and the field's slope."""
        return normal_of(field.distance, p, pixel)

    return field.formula(scene_normal)


def soft_shadow(field: Field) -> Formula[..., Any]:
    def scene_shadow(
        origin: Vec3, direction: Vec3, reach: Float, softness: Float, slope: Float
    ) -> Float:
        """How much of a light is seen, from how narrowly the ray toward it misses the shape."""
        margin = minimum(4 * softness, 0.55) * RADIUS
        near, far = box_span(origin, direction, LO - margin, HI + margin)
        limit = minimum(minimum(far, reach), 12 * RADIUS)

        def advance(i: Int, along: Float, clearance: Float) -> tuple[Float, Float]:
            gap = _roughly(field, origin + direction * along)
            width = along * softness
            # Within the penumbra, long strides would pass over the narrowest place and leave bands.
            room = abs(gap) * lerp(0.3, 1, smoothstep(width, 3 * width, gap))
            stride = maximum(clamp(room, 0.15 * width, 0.25 * RADIUS + width), 2e-3 * RADIUS)
            # Inside, a thin wall never gets deep, yet it blocks the light all the same.
            seen = where(gap < 0, 8, 1) * gap / (slope * width)
            return along + stride, minimum(clearance, seen)

        start = maximum(near, 4e-3 * RADIUS)
        _, clearance = loop(
            _SHADOW_STEPS, advance, start, 1, until=lambda t, c: (t > limit) | (c < 0)
        )
        return smoothstep(0, 1, clearance)

    return field.formula(scene_shadow)


def ambient_occlusion(field: Field) -> Formula[..., Any]:
    def scene_openness(p: Vec3, normal: Vec3, slope: Float) -> Float:
        """How much of the sky is seen, from how soon the shape or the ground closes in."""

        def probe(i: Int, blocked: Float) -> Float:
            reach = 0.03 * RADIUS * exp2(to_float(i))
            point = p + normal * reach
            is_near = length(point - clamp(point, LO, HI)) < reach
            gap = branch(is_near, lambda: _roughly(field, point) / slope, reach)
            room = minimum(gap, abs(point.y - FLOOR))
            return blocked + saturate(1 - room / reach)

        openness = 1 - loop(_OCCLUSION_STEPS, probe, 0) / _OCCLUSION_STEPS
        return openness * (0.35 + 0.65 * openness)

    return field.formula(scene_openness)
