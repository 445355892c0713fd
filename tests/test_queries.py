"""Raycasts and contacts, against closed forms."""

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
def test_rays_against_a_ball(backend, dim, size):
    origin = np.array([0.3, 3, 0.2][:dim])
    directions = (uniform(-1.5, 1.5, 300, dim) - origin) * 7
    unit = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    middle = -unit @ origin
    inside = middle**2 - origin @ origin + 1
    shape = sk.circle(size) if dim == 2 else sk.sphere(size)
    rays = sk.raycast(shape, origin * size, directions, backend=backend)
    np.testing.assert_array_equal(rays.hit, inside > 0)
    hit, tolerance = rays.hit, 1e-4 if backend == "gl" else 1e-8
    distance = middle[hit] - np.sqrt(inside[hit])
    assert_close(rays.distance[hit] / size, distance, tolerance)
    assert_close(rays.position[hit] / size, origin + unit[hit] * distance[:, None], tolerance)
    assert_close(rays.normal[hit], rays.position[hit] / size, 1e-4)
    assert np.isinf(rays.distance[~hit]).all()
    assert not rays.normal[~hit].any()
    assert rays.steps[hit].min() >= 1


@pytest.mark.parametrize(
    ("shape", "origin", "direction", "options", "distance"),
    [
        (sk.sphere(1), (0.5, 0, 0), (1, 0, 0), {}, 0),
        (sk.sphere(1), (0.5, 0, 0), (0, 0, 0), {}, 0),
        (sk.sphere(1), (0.9, 0.9, 0), (0, 0, 0), {}, np.inf),
        (sk.sphere(1), (5, 0, 0), (-1, 0, 0), {"max_distance": 3.9}, np.inf),
        (sk.sphere(1), (5, 0, 0), (-1, 0, 0), {"max_distance": 4.1}, 4),
        (sk.sphere(1), (1e6, 0, 0), (-1, 0, 0), {}, 1e6 - 1),
        (sk.plane(), (0, 1, 0), (1, 0, 0), {}, np.inf),
        (sk.plane(normal=(3, 4, 0)), (0, 1.25, 0), (79.4, -60.8, 0), {}, 10001**0.5),
        (sk.box((1, 1, 0)), (0, 0, 2), (0, 0, -1), {}, 2),
        (sk.sphere(1) & sk.sphere(1).translate((5, 0, 0)), (0, 0, 2), (0, 0, -1), {}, np.inf),
        (sk.sphere(1).scale((0.1, 1, 1)), (0, 5, 0), (0, -1, 0), {}, 4),
        (sk.sphere(1).translate((sk.time, 0, 0)), (9, 0, 0), (-1, 0, 0), {"time": 5}, 3),
    ],
)
def test_awkward_rays(backend, shape, origin, direction, options, distance):
    ray = sk.raycast(shape, origin, direction, backend=backend, **options)
    assert ray.hit is bool(distance < np.inf)
    assert_close(ray.distance, distance, 1e-4)
    assert np.isfinite([ray.position, ray.normal]).all()


def test_raycast_inside_a_formula(backend):
    shape = sk.sphere(sk.Param("r", 1))
    depth = sk.function(lambda x: sk.raycast(shape, (x, 0, 0), (-1, 0, 0)).distance)
    assert_close(depth([5, 9], params={"r": 3}, backend=backend), [2, 6], 1e-5)


def test_collide(backend):
    centers = [(0, 1.25, 0), (0, 0, 0.9), (3, 0, 0), (0, 0, 0)]
    contact = sk.collide(sk.sphere(1), centers, [0.5, 0, 1, 0.5], backend=backend)
    assert contact.hit.tolist() == [True, True, False, True]
    assert_close(contact.depth, [0.25, 0.1, 0, 1.5], 1e-6)
    assert_close(contact.normal, [(0, 1, 0), (0, 0, 1), (1, 0, 0), (0, 1, 0)], 1e-6)
    assert_close(contact.point, contact.normal, 1e-6)


def test_a_field_that_is_only_a_bound_gives_no_false_contact(backend):
    contact = sk.collide(sk.circle(1).scale((0.25, 1)), (0, 1.3), [0.2, 0.4], backend=backend)
    assert contact.hit.tolist() == [False, True]
    assert_close(contact.depth, [0, 0.1], 1e-5)


def test_errors_name_the_argument():
    with pytest.raises(ValueError, match="directions must have 3 components"):
        sk.raycast(sk.sphere(1), (0, 0, 5), (0, 1))
    with pytest.raises(ValueError, match="radius must be 0 or more"):
        sk.collide(sk.sphere(1), (0, 0, 5), -1)
    with pytest.raises(TypeError, match="shape must be a Shape"):
        sk.collide(sk.sd_sphere, (0, 0, 5), 1)
