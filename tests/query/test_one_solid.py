"""Rays, contacts, closest points and the mesh agree on a solid whose inside is known otherwise."""

import numpy as np
import pytest
from mesh_checks import crossing_pairs, distances_to, points_on
from solid_trees import random_solid

import sdfkit as sk

SCENES = [(1, (0, 0, 0)), (1e-3, (0, 0, 0)), (1e3, (0, 0, 0)), (1, (1e4, -3e3, 0))]


def test_closest_points_inside_a_stretched_shape_with_grooves():
    shape = sk.box(1) - sk.box((2, 0.3, 0.3)).rotate(0.8, (1, 0, 0)).translate((0, -0.6, 1))
    stretched = shape.scale((1, 2, 1))
    points = np.random.default_rng(0).uniform(*stretched.bounds, (20_000, 3))
    truth = abs(distances_to(stretched.mesh(), points))
    assert abs(sk.distance(stretched.closest_point(points), points) - truth).max() < 4e-3


@pytest.mark.parametrize("seed", range(8))
def test_every_route_finds_the_same_solid(seed):
    random, (scale, place) = np.random.default_rng(seed), SCENES[seed % 4]
    shape, holds = random_solid(random, 4, scale, place)
    mesh = shape.mesh()
    size = np.ptp(mesh.vertices, axis=0).max()
    tolerance = 5e-4 * size
    assert crossing_pairs(mesh) == 0

    near = points_on(mesh, 300) + random.normal(size=(300, 3)) * 0.02 * size
    points = np.vstack([near, random.uniform(*shape.bounds, (300, 3))])
    truth = distances_to(mesh, points)
    is_clear = abs(truth) > tolerance
    np.testing.assert_array_equal((truth < 0)[is_clear], holds(points)[is_clear])
    assert abs(sk.from_mesh(mesh.vertices, mesh.faces)(points) - truth).max() < 1e-9 * size

    closest = shape.closest_point(points)
    assert abs(distances_to(mesh, closest)).max() < tolerance
    assert abs(sk.distance(closest, points) - abs(truth)).max() < 1e-3 * size + tolerance

    radius = 0.05 * size
    depths = sk.collide(shape, points, radius).depth
    assert abs(depths - np.maximum(radius - truth, 0)).max() < 1e-3 * size + tolerance

    origins = place + sk.normalize(random.normal(size=(100, 3))) * 3 * scale
    directions = sk.normalize(points[-100:] - origins)
    rays = sk.raycast(shape, origins, directions)
    assert abs(distances_to(mesh, rays.position[rays.hit])).max() < tolerance
    passed = np.outer(np.linspace(0, 0.9999, 3000), np.minimum(rays.distance, 6 * scale))
    assert not holds(origins + directions * passed[..., None]).any()

    ends = origins + directions * 6 * scale
    swept = sk.sweep(shape, origins, ends, radius)
    stops = sk.lerp(origins, ends, swept.fraction[:, None])[swept.hit]
    assert swept.hit[rays.hit].all()
    assert abs(distances_to(mesh, stops) - radius).max() < 1e-3 * size + tolerance


CRESCENT = sk.sphere(1) & sk.box(0.8) - sk.sphere(1).translate((0.3, 0, 0))


@pytest.mark.parametrize("seed", [55, 70, 92, 93, None])
def test_closest_points_at_needles_and_knife_edges_from_near_and_far(seed):
    random = np.random.default_rng(seed or 0)
    shape = random_solid(random, 5).shape if seed else CRESCENT
    mesh = shape.mesh()
    size = np.ptp(mesh.vertices, axis=0).max()
    near = points_on(mesh, 3000) + random.normal(size=(3000, 3)) * 0.02 * size
    far = random.normal(size=(500, 3)) * size * 10 ** random.uniform(0, 2, (500, 1))
    points = np.vstack([random.uniform(*shape.bounds, (3000, 3)), near, far])
    errors = sk.distance(shape.closest_point(points), points) - abs(distances_to(mesh, points))
    assert abs(errors).max() < (1e-3 + 5e-4) * size  # the mesh has a tolerance of its own
