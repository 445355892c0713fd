"""Samples the inside of a shape: as octree cells, and as spheres on its medial axis."""

from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...fields.analysis.closest_point import nearest
from ...fields.analysis.subdivide import subdivide
from ...fields.field import Field
from ...formula import Formula
from ...kernels import Array
from ...lang.control import loop
from ...lang.hints import Float, Int, Vec
from ...lang.inputs import Settings
from ...math.elementary import where
from .collision_geometry import CollisionGeometry

_MAX_CELLS, _MAX_LEVELS = 2**18, 24
_SURFACE_SAMPLES = 3000


class FilledCells(NamedTuple):
    """Large cells inside the shape, and the finest ones along its surface."""

    centers: Array
    half_sizes: Array
    filled: Array  # the share of each cell that is inside
    surface_points: Array  # one for each of the finest cells that the surface comes near


class MedialSpheres(NamedTuple):
    """Points of the surface, each with the largest sphere that touches it from inside."""

    surface_points: Array
    centers: Array
    radii: Array


def filled_cells(geometry: CollisionGeometry, settings: Settings) -> FilledCells:
    field, own = geometry.field, geometry.settings(settings)
    distance = partial(field.distances, params=own, backend="native")
    levels = list(
        subdivide(distance, *geometry.bounds(settings), levels=_MAX_LEVELS, max_cells=_MAX_CELLS)
    )
    half, cells, _ = levels[-1]
    reach = 2 * np.linalg.norm(half)  # a cell that is farther off is wholly full, or empty
    distances, points, normals = field.query(nearest, True)(cells, reach, reach, params=own)
    # The filled share of a cell is estimated as if the surface in it were a plane.
    filled = np.clip(0.5 - distances / np.maximum(2 * abs(normals) @ half, 1e-300), 0, 1)
    groups = [*((level.interior, level.half_size) for level in levels), (cells, half)]
    centers = np.concatenate([group for group, _ in groups])
    half_sizes = np.concatenate([np.tile(size, (len(group), 1)) for group, size in groups])
    filled = np.concatenate([np.ones(len(centers) - len(cells)), filled])
    return FilledCells(centers, half_sizes, filled, points[abs(distances) < reach])


def medial_spheres(geometry: CollisionGeometry, settings: Settings) -> MedialSpheres:
    """Inscribed spheres at the shape's extreme points, and at random points of its surface."""
    field, own = geometry.field, geometry.settings(settings)
    points = geometry.cached(filled_cells, settings).surface_points
    directions = np.array(list(product((-1, 0, 1), repeat=geometry.dim)))
    extremes = points[(points @ directions.T).argmax(axis=0)]
    points = np.vstack([extremes, np.random.default_rng(0).permutation(points)[:_SURFACE_SAMPLES]])
    normals = field.query(nearest, True)(points, np.inf, params=own).normal
    _, half_size = geometry.bounds(settings)
    centers, radii = field.query(_largest_sphere)(points, -normals, half_size.min(), params=own)
    return MedialSpheres(points, centers, radii)


def _largest_sphere(field: Field) -> Formula[..., Any]:
    def largest_sphere(point: Vec, inward: Vec, max_radius: Float) -> tuple[Vec, Float]:
        def bisect(i: Int, low: Float, high: Float) -> tuple[Float, Float]:
            radius = (low + high) / 2
            depth = -field.derived(nearest, True)(point + inward * radius, radius, radius).distance
            fits = depth > 0.99 * radius
            return where(fits, radius, low), where(fits, high, radius)

        # A little smaller, since on the medial axis itself the SDF has no gradient to follow.
        radius = 0.96 * loop(16, bisect, 0, max_radius)[0]
        return point + inward * radius, radius

    return field.formula(largest_sphere)
