"""Inscribed spheres that stand in for a body's surface in the first pass of the narrow phase."""

from typing import Any, NamedTuple

import numpy as np

from ...fields.field import Field
from ...formula import Formula
from ...kernels import Array, Record, Vec, allocate, padded
from ...lang.hints import Float, Vec as Point
from ...lang.inputs import Settings
from .collision_geometry import CollisionGeometry, ShapeType
from .interior import medial_spheres
from .sdf_queries import inscribe_sphere

MAX_PROXY_SPHERES = 192

_WANTED_ERROR = 0.15  # as a share of the largest sphere's radius


class Sphere(Record):
    center: Vec
    radius: float


class ProxySpheres(NamedTuple):
    spheres: Array
    error: float  # no point of the surface is farther than this from them
    min_radius: float  # contacts see the body's corners rounded to this radius


def proxy_spheres(geometry: CollisionGeometry, settings: Settings) -> ProxySpheres:
    """Farthest-point sampling: it keeps adding the sphere of the worst covered surface point."""
    if geometry.shape_type == ShapeType.SPHERE:
        [radius] = geometry.node.arguments
        return ProxySpheres(_records(np.zeros((1, geometry.dim)), radius), 0.0, 0.0)
    points, centers, radii = geometry.cached(medial_spheres, settings)
    min_radius = 0.06 * np.median(radii) + 0.002 * radii.max()
    centers, radii = geometry.field.query(_inscribed)(
        centers, np.maximum(radii, min_radius), params=geometry.settings(settings)
    )
    fits = radii > min_radius / 2
    points, centers, radii = points[fits], centers[fits], radii[fits]
    errors, chosen = np.full(len(points), np.inf), list[np.intp]()
    while len(chosen) < MAX_PROXY_SPHERES and errors.max() > _WANTED_ERROR * radii.max():
        chosen.append(best := errors.argmax())
        errors = np.minimum(errors, np.linalg.norm(points - centers[best], axis=1) - radii[best])
        errors[best] = 0
    spheres = _records(centers[chosen], radii[chosen])
    return ProxySpheres(spheres, errors.max() + min_radius, min_radius)


def _inscribed(field: Field) -> Formula[..., Any]:
    def inscribed(center: Point, radius: Float) -> tuple[Point, Float]:
        return inscribe_sphere(field, center, radius)

    return field.formula(inscribed)


def _records(centers: Array, radii: Array) -> Array:
    spheres = allocate(Sphere, len(centers))
    spheres["center"], spheres["radius"] = padded(centers), radii
    return spheres
