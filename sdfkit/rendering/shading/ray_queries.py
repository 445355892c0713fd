"""`RayQueries`: what shading asks of 3D geometry, and the answers for an ordinary field."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

from ...fields.analysis.coarse_grid import CoarseGrid, is_worthwhile
from ...fields.analysis.solid_search import Solid, needs_proof
from ...fields.field import Field
from ...fields.nodes.stand_in import StandIn
from ...formula import Formula
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec3
from ...math.construct import vec3
from ...math.elementary import clamp, exp2, maximum, minimum, to_float
from ...math.vectors import dot, length, normalize
from ...query.sphere_tracing import SAFE_STEPS, March, box_span, tracer
from .normals import estimate_normal, shallow_normal
from .uniforms import BOUNDS_MAX, BOUNDS_MIN, CENTER, GROUND_HEIGHT, RADIUS, pixel_width
from .visibility import (
    OcclusionSampling,
    ShadowRay,
    ShadowSampling,
    checked_gap,
    light_visibility,
    march_shadow,
    sky_visibility,
    trusted_slope,
)

# Steps grow in marching, so these take a ray along a surface for tens of thousands of pixels.
MAX_MARCH_STEPS = 4 * SAFE_STEPS
MAX_SPHERE_STEPS = 2**14  # these do not grow, and take it at least 3,000 pixels
_HIT_TOLERANCE = 0.2  # of a pixel: four samples then leave no gap for a wire to slip through
_ONE_FACE = 0.95  # the least slope of a distance field whose samples all measure one face
_HORIZON = 300  # radii of the scene beyond which an infinite shape is not followed

_SHADOW_START = 4e-3  # radii of the scene, to get clear of the shaded surface
_SHADOW = ShadowSampling(
    max_steps=128,
    penumbra_step=0.3,
    clamp_step=lambda step, width: maximum(
        clamp(step, 0.15 * width, 0.25 * RADIUS + width), 2e-3 * RADIUS
    ),
)
_OCCLUSION = OcclusionSampling(
    probes=5, height=lambda i: 0.03 * RADIUS * exp2(to_float(i)), black_at=5
)


class RayQueries(ABC):
    """The methods take and give symbolic values, while a picture's formula is traced.

    A node with an acceleration structure implements this interface itself; see `ray_queries_for`.
    """

    has_skins = True  # whether the field may be 0 where no surface is
    is_shallow = True  # whether its slope on a face may be below 1

    @abstractmethod
    def first_hit(self, origin: Vec3, direction: Vec3, traveled: Float) -> March:
        """Where a ray meets the surface, to within a pixel. It starts `traveled` from the eye."""

    @abstractmethod
    def surface_normal(self, p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
        """The normal, averaged over a pixel of this width, and the length of the gradient."""

    def normal_at_hit(self, p: Vec3, direction: Vec3, pixel: Float) -> tuple[Vec3, Float]:
        """`surface_normal` just before a ray's hit, so that no sample lies behind a thin wall."""
        before = p - direction * (_HIT_TOLERANCE * pixel)
        if not self.has_skins:
            return self.surface_normal(before, pixel)

        def attempt(i: Int, normal: Vec3, slope: Float) -> tuple[Vec3, Float]:
            across = normalize(normal - direction * dot(normal, direction))
            return self.surface_normal(before + across * pixel, pixel)

        def is_sound(normal: Vec3, slope: Float) -> Bool:
            return (dot(normal, direction) < 0) & (slope > (0 if self.is_shallow else _ONE_FACE))

        # At the rim of a flush cut, the underside of the skin may be as near as the wall. A pixel
        # farther from it, the wall is nearer.
        normal, slope = loop(2, attempt, vec3(0), 0, until=is_sound)
        return normal, slope

    @abstractmethod
    def soft_shadow(self, ray: ShadowRay) -> Float:
        """The visible share of a light, from 0 to 1."""

    @abstractmethod
    def ambient_occlusion(self, p: Vec3, normal: Vec3, slope: Float) -> Float:
        """The share of the ambient light that reaches p, from 0 to 1."""


def ray_queries_for(field: Field) -> RayQueries:
    return field.root if isinstance(field.root, RayQueries) else field.derived(_FieldRayQueries)


class RayPrecision(NamedTuple):
    """At distance t along a ray, a surface within `tolerance + spread * t` counts as hit."""

    tolerance: Float
    spread: Float
    max_distance: Float


def ray_precision(origin: Vec3, traveled: Float) -> RayPrecision:
    """The precision that suits the pixel of a ray which starts `traveled` from the eye."""
    tolerance = pixel_width(traveled) * _HIT_TOLERANCE
    growth = pixel_width(traveled + RADIUS) * _HIT_TOLERANCE - tolerance
    return RayPrecision(tolerance, growth / RADIUS, length(origin - CENTER) + _HORIZON * RADIUS)


def _estimate(field: Field, *coordinates: Float) -> list[Float]:
    return [field.derived(CoarseGrid).estimate(vec3(*coordinates))]


class _FieldRayQueries(RayQueries):
    """Each query is one formula, so that a shader holds it once however often it is called."""

    def __init__(self, field: Field) -> None:
        self._field, root = field, field.root
        self.has_skins, self.is_shallow = root.has_cuts, root.is_shallow
        self._doubted = Solid.of(field) if root.has_cuts or root.is_very_shallow else None

    def first_hit(self, origin: Vec3, direction: Vec3, traveled: Float) -> March:
        return self._hit(origin, direction, traveled)

    def surface_normal(self, p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
        return self._normal(p, pixel)

    def soft_shadow(self, ray: ShadowRay) -> Float:
        return self._shadow(*ray)

    def ambient_occlusion(self, p: Vec3, normal: Vec3, slope: Float) -> Float:
        return self._occlusion(p, normal, slope)

    def _approximate_distance(self, p: Vec3) -> Float:
        field = self._field
        if not field.derived(is_worthwhile):
            return field.distance(p)
        if isinstance(field.root, StandIn):  # the grid is the shape's own
            return field.root.call(_estimate, [*p], 1)[0]
        return _estimate(field, *p)[0]

    @cached_property
    def _hit(self) -> Formula[..., March]:
        marches = needs_proof(self._field.root)
        march = self._field.derived(tracer, self._field.derived(is_worthwhile), marches)
        max_steps = MAX_MARCH_STEPS if marches else MAX_SPHERE_STEPS

        def scene_hit(origin: Vec3, direction: Vec3, traveled: Float) -> March:
            """Where a ray that has come this far from the eye meets the shape."""
            tolerance, spread, max_distance = ray_precision(origin, traveled)
            near, far = box_span(origin, direction, BOUNDS_MIN, BOUNDS_MAX)
            far = minimum(far, max_distance)
            return march(origin, direction, near, far, tolerance, spread, max_steps)

        return self._field.formula(scene_hit)

    @cached_property
    def _normal(self) -> Formula[..., tuple[Vec3, Float]]:
        def scene_normal(p: Vec3, pixel: Float) -> tuple[Vec3, Float]:
            """The normal, averaged over a pixel, and the length of the field's gradient."""
            estimate = shallow_normal if self._field.root.is_very_shallow else estimate_normal
            return estimate(self._field.distance, p, pixel)

        return self._field.formula(scene_normal)

    @cached_property
    def _shadow(self) -> Formula[..., Float]:
        def scene_shadow(
            origin: Vec3, direction: Vec3, light_distance: Float, softness: Float, slope: Float
        ) -> Float:
            """The visible share of a light, from how narrowly the ray to it misses the shape."""
            ray = ShadowRay(origin, direction, light_distance, softness, slope)
            penumbra = minimum(4 * softness, 0.55) * RADIUS
            near, far = box_span(origin, direction, BOUNDS_MIN - penumbra, BOUNDS_MAX + penumbra)
            near, far = maximum(near, _SHADOW_START * RADIUS), minimum(far, ray.length)
            clearance = march_shadow(
                self._approximate_distance, ray, near, far, _SHADOW, solid=self._doubted
            )
            return light_visibility(clearance)

        return self._field.formula(scene_shadow)

    @cached_property
    def _occlusion(self) -> Formula[..., Float]:
        def scene_occlusion(p: Vec3, normal: Vec3, slope: Float) -> Float:
            """The share of the ambient light that the shape and the ground let through."""

            slope = trusted_slope(self._doubted, slope)

            def free_share(point: Vec3, height: Float) -> Float:
                to_bounds = length(point - clamp(point, BOUNDS_MIN, BOUNDS_MAX))

                def near_shape() -> Float:
                    gap = self._approximate_distance(point)
                    if self._doubted:
                        gap = checked_gap(self._doubted, point, gap, height, slope)
                    # Else a shallow field would show where it stops being read.
                    return maximum(gap, to_bounds * slope)

                gap = branch(to_bounds < height, near_shape, height * slope)
                return minimum(gap / slope, abs(point.y - GROUND_HEIGHT)) / height

            return sky_visibility(free_share, p, normal, _OCCLUSION)

        return self._field.formula(scene_occlusion)
