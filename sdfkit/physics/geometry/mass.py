"""Mass properties: in closed form for spheres and boxes, and else summed over octree cells.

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


class MassProperties(NamedTuple):
    """A dynamic body's mass, centre of mass and inertia, in the space of its geometry."""

    mass: float
    center: Array
    inertia: Array  # a matrix in 3D, and one number in 2D


def volume_properties(geometry: CollisionGeometry, settings: Settings) -> VolumeProperties:
    dim, (center, half) = geometry.dim, geometry.bounds(settings)
    if geometry.shape_type == ShapeType.SPHERE:
        volume = math.pi * half[0] ** dim * (1 if dim == 2 else 4 / 3)
        return VolumeProperties(volume, center, np.diag(half**2) / (dim + 2), half[0], center)
    if geometry.shape_type == ShapeType.BOX:
        return VolumeProperties(np.prod(2 * half), center, np.diag(half**2) / 3, half.min(), center)
    cells = geometry.cached(filled_cells, settings)
    volumes = np.prod(2 * cells.half_sizes, axis=1) * cells.filled
    if not (cells.filled > 0.5).any() or not volumes.any():
        return VolumeProperties(0, center, np.zeros((dim, dim)), 0, center)
    shares = volumes / volumes.sum()
    centroid = shares @ cells.centers
    offsets = cells.centers - centroid
    covariance = (offsets.T * shares) @ offsets + np.diag(shares @ cells.half_sizes**2) / 3
    _, centers, radii = geometry.cached(medial_spheres, settings)
    return VolumeProperties(
        volumes.sum(), centroid, covariance, radii.max(), centers[radii.argmax()]
    )
