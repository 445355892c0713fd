"""Mass properties: in closed form for common primitives, and else summed over octree cells.

With C the covariance of the shape's points, a body of mass m has the inertia tensor
m (trace(C) I - C) in 3D, and the moment of inertia m trace(C) in 2D.
"""

import math
from typing import NamedTuple

import numpy as np

from ...kernels import Array
from ...lang.inputs import Settings
from .collision_geometry import CollisionGeometry, ShapeType
from .interior import filled_cells, medial_spheres


class VolumeProperties(NamedTuple):
    """A shape's volume and moments, in the space of its geometry. An empty one has volume 0."""

    volume: float
    centroid: Array
    covariance: Array  # the mean of x xᵀ, with x measured from the centroid
    inner_radius: float  # of the largest sphere inside
    inner_center: Array

    def inertia(self, mass: float) -> Array:
        polar = np.trace(self.covariance)
        return mass * (polar * np.eye(3) - self.covariance if len(self.centroid) == 3 else polar)


class MassDistribution(NamedTuple):
    """What a user has given for a shape's own centre and inertia, in the shape's space."""

    center: Array | None
    inertia: Array | None  # a matrix in 3D, and one number in 2D


UNIFORM = MassDistribution(None, None)


def principal_moments(inertia: Array) -> tuple[Array, Array]:
    """From the least up, and their axes as columns. In 2D only the last is not 0."""
    if not inertia.ndim:
        return np.array([0, 0, inertia]), np.eye(3)
    moments, axes = np.linalg.eigh(inertia)
    axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    return moments, axes


def volume_properties(geometry: CollisionGeometry, settings: Settings) -> VolumeProperties:
    dim, (center, half) = geometry.dim, geometry.bounds(settings)
    kind, radius = geometry.shape_type, half[0]
    if kind in (ShapeType.SPHERE, ShapeType.CAPSULE):
        return VolumeProperties(*_capsule(radius, half[1] - radius, center), radius, center)
    if kind == ShapeType.BOX and not geometry.corner_radius:
        return VolumeProperties(np.prod(2 * half), center, np.diag(half**2) / 3, half.min(), center)
    if kind == ShapeType.CYLINDER and not geometry.corner_radius:
        volume, covariance = 2 * math.pi * half.prod(), np.diag(half**2 / (4, 3, 4))
        return VolumeProperties(volume, center, covariance, half.min(), center)
    cells = geometry.cached(filled_cells, settings)
    volumes = np.prod(2 * cells.half_sizes, axis=1) * cells.filled
    if not (cells.filled > 0.5).any() or not volumes.any():
        return VolumeProperties(0, center, np.zeros((dim, dim)), 0, center)
    shares = volumes / volumes.sum()
    centroid = shares @ cells.centers
    offsets = cells.centers - centroid
    covariance = (offsets.T * shares) @ offsets + np.diag(shares @ cells.half_sizes**2) / 3
    if kind != ShapeType.SDF:
        return VolumeProperties(
            volumes.sum(), center, np.diag(covariance.diagonal()), half.min(), center
        )
    _, centers, radii = geometry.cached(medial_spheres, settings)
    return VolumeProperties(
        volumes.sum(), centroid, covariance, radii.max(), centers[radii.argmax()]
    )


def _capsule(radius: float, half_length: float, center: Array) -> tuple[float, Array, Array]:
    """The volume, centroid and covariance of a shaft along y with half a ball on each end."""
    dim = len(center)
    section = 2 * radius if dim == 2 else math.pi * radius**2
    shaft, ball = 2 * half_length * section, math.pi * radius**dim * (1 if dim == 2 else 4 / 3)
    moments = np.full(dim, radius**2 * (shaft / (dim + 1) + ball / (dim + 2)))
    cap_offset = 2 * section * radius**2 / (dim + 1)  # the integral of |y| over a ball
    moments[1] = ball * (radius**2 / (dim + 2) + half_length**2) + 2 * half_length * cap_offset
    moments[1] += shaft * half_length**2 / 3
    return shaft + ball, center, np.diag(moments) / (shaft + ball or 1)
