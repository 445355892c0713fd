"""Raycasts and contacts, against closed forms."""

import numpy as np
import pytest
from helpers import assert_close, uniform
from scipy.spatial import KDTree
from solids import CASES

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


FLOOR = sk.box((1, 0.5, 1)).translate((-1, -0.5, 0)) | sk.box((1, 0.5, 1)).translate((1, -0.5, 0))
CUBE = sk.intersection(*(sk.plane(normal=n, offset=1) for n in [*np.eye(3), *-np.eye(3)]))
ROOM = sk.box(2) - sk.box(1)


@pytest.mark.parametrize(
    ("bound", "exact"),
    [
        (sk.sphere(1).scale((0.3, 1, 2)), sk.ellipsoid((0.3, 1, 2))),
        (sk.circle(1).scale((2, 0.05)), sk.ellipse((2, 0.05))),
        (CUBE, sk.box(1)),
        (sk.box(1).scale((0.1, 1, 0.5)), sk.box((0.1, 1, 0.5))),
        (FLOOR, sk.box((2, 0.5, 1)).translate((0, -0.5, 0))),
    ],
)
def test_nearest_point_of_a_bound_is_that_of_the_exact_shape(backend, bound, exact):
    points = uniform(-2.5, 2.5, 1500, bound.dim)
    found = bound.closest_point(points, backend=backend)
    assert abs(exact(found)).max() < 1e-4
    error = np.linalg.norm(found - points, axis=1) - abs(exact(points))
    assert abs(error[exact(points) > 0]).max() < 2e-4
    # Inside, a second wall that is almost as near can pass for the nearest.
    assert abs(error).max() < 1e-3 * np.ptp(exact.bounds, axis=0).max()
    assert np.quantile(abs(error), 0.995) < 2e-4


@pytest.mark.parametrize("name", ["bend_2d", "taper_2d", "displace_2d", "join_stairs"])
def test_nearest_point_of_a_deformed_shape_is_that_of_its_outline(backend, name):
    shape, _ = CASES[name](np.random.default_rng([2, *name.encode()]))
    share = np.linspace(0, 1, 50)[:, None, None]
    loops = shape.outlines(resolution=1500, bounds=(-3, 3))
    rim = np.vstack([sk.lerp(each, np.roll(each, 1, 0), share).reshape(-1, 2) for each in loops])
    points = uniform(-1.5, 1.5, 600, 2)
    found, truth = shape.closest_point(points, backend=backend), KDTree(rim).query(points)[0]
    assert abs(shape(found)).max() < 1e-4
    assert (np.linalg.norm(found - points, axis=1) < truth + 1e-3 * np.ptp(rim, axis=0).max()).all()


@pytest.mark.parametrize("name", ["twist", "bend_3d", "taper_3d", "displace_3d", "join_chamfer"])
def test_nearest_point_lies_on_the_surface(name):
    shape, _ = CASES[name](np.random.default_rng([2, *name.encode()]))
    assert abs(shape(shape.closest_point(uniform(-2, 2, 50_000, shape.dim)))).max() < 1e-4


def test_a_ball_too_wide_for_its_gap_is_not_pushed_deeper(backend):
    shape = sk.rectangle(1) - sk.triangle((-0.5, 0.03), (-0.5, -0.03), (0.5, 0))
    centers = uniform(-1, 1, 200, 2) * (0.45, 0.1)
    before, after = (
        sk.collide(shape, each, 0.05).depth
        for each in (centers, sk.push_out(shape, centers, 0.05, backend=backend))
    )
    assert (after <= before + 1e-6).all()


@pytest.mark.parametrize("x", [0, 1e-7, -0.01, 0.05])
def test_a_seam_is_no_surface(backend, x):
    contact = sk.collide(FLOOR, [(x, -0.2, 0.1), (x, 0.05, 0)], [0, 0.1], backend=backend)
    assert_close(contact.depth, [0.2, 0.05], 1e-4)
    assert_close(contact.normal, [(0, 1, 0)] * 2, 1e-3)


def test_a_flat_field_hides_no_nearer_part():
    scene = sk.plane() | sk.sphere(0.1).scale((20, 1, 1)).translate((0, 0.1, 0))
    assert_close(sk.collide(scene, (2.5, 0.08, 0), 0.1).depth, 0.02, 1e-5)


def test_many_balls_get_the_same_contacts_as_few():
    shape, centers = sk.sphere(1).scale((0.5, 1, 1)), uniform(-2, 2, 200, 200, 3)
    radii = uniform(0, 0.3, 200)
    many, few = sk.collide(shape, centers, radii), sk.collide(shape, centers[7], radii)
    for a, b in zip(many, few, strict=True):
        assert_close(a[7], b)


def test_push_out_frees_a_ball_from_all_walls(backend):
    centers = uniform(-1.2, 1.2, 300, 3)
    pushed = sk.push_out(ROOM, centers, 0.25, backend=backend)
    assert_close(pushed, np.clip(centers, -0.75, 0.75), 1e-4)


def test_push_out_of_a_narrow_wedge():
    wedge = sk.half_plane(normal=(1, 0.1)) | sk.half_plane(normal=(-1, 0.1))
    assert_close(sk.push_out(wedge, (0, 0.5), 0.2), (0, 2 * 1.01**0.5), 1e-5)


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("is_exact", [True, False])
def test_sweep_against_a_ball(backend, dim, is_exact):
    ball = sk.circle(1) if dim == 2 else sk.sphere(1)
    shape = ball if is_exact else ball.scale((0.25, 1, 1)[:dim]).scale((4, 1, 1)[:dim])
    start, ends = np.array([0.3, 3, 0.2][:dim]), uniform(-2, 2, 200, dim)
    move = ends - start
    a, b, c = (move**2).sum(axis=1), move @ start, start @ start - 1.25**2
    first = (-b - np.sqrt(np.maximum(b * b - a * c, 0))) / a
    hit = (b * b > a * c) & (first < 1)
    found = sk.sweep(shape, start, ends, 0.25, backend=backend)
    np.testing.assert_array_equal(found.hit, hit)
    assert_close(found.fraction, np.where(hit, first, 1), 1e-4)
    normals = (start + move * first[:, None])[hit] / 1.25
    assert_close(found.point[hit], normals, 3e-3)
    assert_close(found.normal[hit], normals, 3e-3)


@pytest.mark.parametrize(
    ("shape", "start", "end", "radius", "fraction"),
    [
        (FLOOR, (-1.5, 0.1, 0), (1.5, 0.1, 0), 0.1, None),
        (FLOOR, (0, 0.1, 0), (0, 1, 0), 0.1, None),
        (FLOOR, (0, 0.1, 0), (0, -1, 0), 0.1, 0),
        (FLOOR, (0, 0.05, 0), (0, 1, 0), 0.1, 0),
        (FLOOR, (0, 1, 0), (0, 1, 0), 0.1, None),
        (FLOOR, (0, 1, 0), (0, -3, 0), 0, 0.25),
        (ROOM, (0, -0.9, 0), (9, -0.9, 0), 0.1, 0.1),
        (sk.box((0.005, 1, 1)), (-500, 0, 0), (500, 0, 0), 0.01, 0.499985),
    ],
)
def test_awkward_sweeps(shape, start, end, radius, fraction):
    found = sk.sweep(shape, start, end, radius)
    assert found.hit == (fraction is not None)
    assert_close(found.fraction, 1 if fraction is None else fraction, 1e-6)


def test_sweep_against_a_moving_shape():
    slides = sk.Frame(position=(-5, 1, 0)), sk.Frame(position=(5, 1, 0))
    found = sk.sweep(sk.sphere(0.5), (0, 1, 0), (0, 1, 0), 0.5, motion=slides)
    assert_close([found.fraction, *found.point], [0.4, -0.5, 1, 0], 1e-5)
    swings = sk.Frame(dim=2), sk.Frame(rotation=2.0)
    found = sk.sweep(sk.rectangle((3, 0)), (0, 2), (0, 2), 1, motion=swings)
    assert_close([found.fraction * 2, *found.normal], [np.pi / 3, -(0.75**0.5), 0.5], 1e-5)


def test_deepest_point_against_brute_force(backend):
    shape = sk.torus(0.8, 0.2)
    a, b, c = uniform(-1.2, 1.2, 3, 30, 3)
    t = np.linspace(0, 1, 201)[:, None, None]
    found = sk.deepest_point(shape, a, b, backend=backend)
    assert (found.distance <= shape(sk.lerp(a, b, t)).min(axis=0) + 1e-5).all()
    found = sk.deepest_point(shape, a, b, c, backend=backend)
    least = shape(sk.lerp(sk.lerp(a, b, t), c, t[:, None])).min(axis=(0, 1))
    assert (found.distance <= least + 2e-3).all()
    assert_close(found.distance, shape(found.point), 1e-5)
    assert_close(found.point, np.einsum("nk,knd->nd", found.weights, [a, b, c]), 1e-5)


def test_point_queries_exist_in_glsl(validate_glsl):
    use = "vec3 f(vec3 p) { return closest_point(p) + push_out(p, 1.0) + collide(p, 1.0).normal; }"
    validate_glsl(sk.to_glsl(ROOM, queries=True) + use)
