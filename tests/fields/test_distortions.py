"""`displace` and `warp` give the true solid, whatever the formula does."""

import pickle

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk

BALL = sk.sphere(1)
STEPS = sk.Table([0.0, -0.4, 0.1, -0.2])


def first_inside(is_inside, origins, directions, reach):
    """By brute force, the distance along each ray to the solid, or infinity."""
    along = np.linspace(0, reach, 4001)
    held = is_inside(origins[:, None] + directions[:, None] * along[:, None])
    return np.where(held.any(axis=1), along[held.argmax(axis=1)], np.inf)


@pytest.mark.parametrize(("size", "place"), [(1, 0), (1e-3, 0), (1e3, 0), (1, 1e4)])
@pytest.mark.parametrize("width", [1e-2, 1e-4])
def test_a_narrow_spike_is_whole(size, place, width):
    center = np.array([place, 0, 0])
    axis = center[::2] + np.array([0.123, -0.057]) * size

    def spike(p):
        return -2 * size * sk.exp(-((sk.distance(p.xz, axis) / (width * size)) ** 2))

    shape = sk.sphere(size).translate(center).displace(spike)
    tip = np.sqrt(9 - 0.123**2 - 0.057**2) * size
    assert tip <= shape.bounds[1][1] < 1.1 * tip
    down = sk.raycast(shape, (axis[0], 5 * size, axis[1]), (0, -1, 0))
    assert_close(down.position[1] / tip, 1, 1e-4)
    across = sk.raycast(shape, (axis[0] - size, 2 * size, axis[1]), (1, 0, 0))
    assert_close((size - across.distance) / (width * size), np.sqrt(np.log(2 / 1.0046)), 0.03)
    beside = np.array([axis[0] + 0.05 * size, 2 * size, axis[1]])
    assert 0 < shape(beside) < 0.05 * size
    assert (
        shape(center - (2 * size, 0, 0)) > 0.4 * size
    )  # and the rest of the field is not flattened


@pytest.mark.parametrize("rate", [0.3, 0.8])
def test_a_formula_that_grows_with_distance(rate):
    shape, tip = BALL.displace(lambda p: -rate * abs(p.y)), 1 / (1 - rate)
    assert tip <= shape.bounds[1][1] < 1.5 * tip
    assert_close(sk.raycast(shape, (0, 20, 0), (0, -1, 0)).position[1], tip, 1e-4)


def test_a_spike_among_ripples():
    def formula(p):
        spike = sk.exp(-((sk.distance(p.xz, (0.3, 0.4)) * 1e3) ** 2))
        return 0.05 * sk.sin(2 * np.pi * sk.length(p.xz)) - 0.3 * spike

    hit = sk.raycast(BALL.displace(formula), (-2, 1.05, 0.4), (1, 0, 0))
    assert_close(hit.position[0], 0.3, 2e-3)


def test_a_pole_inside_does_not_flatten_the_field():
    drop = BALL.displace(lambda p: -0.2 / sk.distance(p, (1.5, 0, 0)))
    tip = (2.5 + 1.05**0.5) / 2
    assert 0.02 < drop((tip + 0.1, 0, 0)) <= 0.1


def test_a_spike_far_out_on_a_plane():
    shape = sk.plane().displace(lambda p: -sk.exp(-((sk.distance(p.xz, (300, 0)) * 100) ** 2)))
    assert_close(sk.raycast(shape, (0, 0.5, 0), (1, 0, 0)).distance, 300 - 0.00833, 1e-6)


def test_an_unbounded_result_says_so():
    shape = BALL.displace(lambda p: -0.1 * p.y**2)
    assert np.isinf(shape.bounds[1][1])
    assert_close(sk.raycast(shape, (0, 2, 0), (0, 1, 0)).position[1], 5 + 15**0.5, 1e-4)
    with pytest.raises(ValueError, match="unbounded"):
        shape.mesh()


@pytest.mark.parametrize(
    "formula",
    [
        lambda p: 0.4 * sk.fbm(p * 2, octaves=2),
        lambda p: -0.4 * sk.fract(p.y * 2),
        lambda p: -sk.mod(p.x * 3, 0.4),
        lambda p: STEPS[sk.to_int(p.y * 2 + 2)],
        lambda p: 0.3 * abs(sk.fract(p.x * 2) - 0.5),
        lambda p: 0.1 * sk.sin(6 * sk.atan2(p.x, p.z)),
        lambda p: (p.x * p.y) ** 4 - 0.3,
    ],
    ids=["noise", "fract", "mod", "table", "triangle", "angle", "polynomial"],
)
def test_rays_meet_the_displaced_solid_within_tight_bounds(formula):
    def body(p: sk.Vec3):
        return sk.length(p) - 1 + formula(p)

    shape, raw = BALL.displace(formula), sk.function(body)
    assert abs(np.array(shape.bounds)).max() < 1.41
    origins = sk.normalize(uniform(-1, 1, 60, 3)) * 3
    directions = sk.normalize(uniform(-0.5, 0.5, 60, 3, seed=1) - origins)
    truth = first_inside(lambda p: raw(p) < 0, origins, directions, 4)
    assert_close(sk.raycast(shape, origins, directions).distance, truth, 1e-3)


def test_displacing_a_users_field():
    shape = sk.field(lambda p: sk.dot(p, p) - 1)
    hit = sk.raycast(shape.displace(lambda p: -0.1 + 0 * p.x), (5, 0, 0), (-1, 0, 0))
    assert_close(shape(hit.position), 0.1, 1e-4)


def test_warp_reads_the_shape_at_the_formulas_point(backend):
    moved = BALL.warp(lambda p: (p - (3, 0, 0)) / 2)
    assert_close(moved([(3, 0, 0), (3, 5, 0)], backend=backend), [-2, 3], 1e-5)
    assert_close(moved.bounds, [(1, -2, -2), (5, 2, 2)], 0.01)


def _twisted(p):
    turned = sk.rotate_2d(p.xz, 2 * p.y)
    return sk.vec3(turned.x, p.y, turned.y)


@pytest.mark.parametrize(
    ("shape", "formula", "reach"),
    [
        (sk.box((0.8, 1, 0.2)), _twisted, 1.1),
        (BALL, lambda p: p * p * p * 3, 0.7),
        (sk.circle(1), lambda p: p + 0.4 * sk.vec2(sk.value_noise(p * 3), 0), 1.41),
        (sk.circle(0.1).translate((0.35, 0)), lambda p: sk.mod(p + 0.5, 1) - 0.5, np.inf),
        (sk.rectangle((0.2, 2)), lambda p: sk.vec2(sk.length(p) - 1, sk.atan2(p.y, p.x)), 1.21),
    ],
    ids=["twist", "cubic", "noise", "tiles", "polar"],
)
def test_rays_meet_the_warped_solid_within_its_bounds(shape, formula, reach):
    def body(p: sk.Vec):
        return shape(formula(p))

    warped, raw = shape.warp(formula), sk.function(body)
    points, (lo, hi) = uniform(-2, 2, 20_000, shape.dim), warped.bounds
    inside = raw(points) < 0
    np.testing.assert_array_equal(warped(points) < 0, inside)
    assert ((lo <= points[inside]) & (points[inside] <= hi)).all()
    assert abs(np.array([lo, hi])).max() <= reach
    origins = sk.normalize(points[:60]) * 3
    directions = sk.normalize(points[inside][:60] - origins)
    truth = first_inside(lambda p: raw(p) < 0, origins, directions, 6)
    assert_close(sk.raycast(warped, origins, directions).distance, truth, 2e-3)


def test_a_warp_follows_its_params_and_keeps_paint(backend):
    gain, radius = sk.Param("gain", 0), sk.Param("radius", 1)
    shape = sk.circle(radius).color(lambda p: p.x / 4).warp(lambda p: p - (gain * p.y**2, 0))
    shape, params = pickle.loads(pickle.dumps(shape)), {"gain": 2, "radius": 2}
    assert 8.1 < shape.bounds_at(params=params)[1][0] < 10.1
    hit = sk.raycast(shape, (20, 1), (-1, 0), params=params, backend=backend)
    assert_close(hit.position[0], 2 + 3**0.5, 1e-4)
    assert_close(shape.field.color(hit.position, params=params), 3**0.5 / 4, 1e-4)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: BALL.displace(lambda p: p), "must give a float, not a vec3"),
        (lambda: BALL.warp(lambda p: p.xy), "must give a vec3, not a vec2"),
        (lambda: BALL.warp(lambda p: p, lipschitz=0), "lipschitz must be above 0"),
        (lambda: BALL.displace(lambda p: (p.x - p.x) / (p.y - p.y)), "NaN"),
    ],
)
def test_errors(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_formula_written_for_a_batch_is_told_to_use_swizzles():
    with pytest.raises(sk.FormulaError, match=r"write p\.x"):
        BALL.displace(lambda p: np.sin(p[:, 0]))
