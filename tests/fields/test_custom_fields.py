"""Intervals, users' own fields, and the operators that depend on a shape's extent."""

import math
import pickle

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk

TABLE = sk.Table([3.0, -1.0, 2.0])


@pytest.mark.parametrize(
    "formula",
    [
        lambda p: p.x * p.y - p.x**2 / (p.y + 0.3) + abs(p.y),
        lambda p: sk.sin(3 * p.x) * sk.cos(p.y * p.x) + sk.tan(p.y),
        lambda p: sk.exp(p.x) + sk.log(p.y) + sk.exp2(p.y) - sk.log2(p.x) + sk.pow(p.x + 3, p.y),
        lambda p: sk.atan2(p.y, p.x) + sk.acos(p.x) + sk.sqrt(p.y),
        lambda p: sk.where((p.x > 0) & ~(p.y <= 0.5) | (p.x == p.y), sk.fract(p.x), -sk.round(p.y)),
        lambda p: sk.loop(6, lambda i, x: x * 0.7 + p.y * i, p.x, until=lambda x: x > 1),
        lambda p: sk.branch(p.x > p.y, lambda: p.x * 5, -7) + TABLE[sk.to_int(p.y + 1)],
        lambda p: sk.value_noise(p) + sk.gradient_noise(p * 2) + sk.to_float((p.x > 0) ^ (p.y > 0)),
        lambda p: sk.sd_star(p, 1, 0.4, 5) + sk.sd_rectangle(p, (1, 0.5)),
    ],
)
def test_intervals_hold_every_value_and_shrink(formula, backend):
    def body(p: sk.Vec2):
        return formula(p)

    lo = uniform(-2, 2, 200, 1, 2)
    size = uniform(0, 1, 200, 1, 2, seed=1) ** 4 * 3
    values = sk.function(body)(lo + size * uniform(0, 1, 50, 2, seed=2))
    least, most = sk.interval(body)(lo, lo + size, backend=backend)
    slack = (1e-3 if backend == "gl" else 1e-9) * (1 + abs(values))
    assert ((least - slack <= values) & (values <= most + slack)).all()
    least, most = sk.interval(body)(lo, lo + 1e-9)
    assert np.median(most - least) < 1e-6


def test_a_true_distance_stays_as_it_is():
    shape = sk.field(lambda p: sk.length(p - (1, 2, 3)) - 0.5)
    assert_close(shape([(1, 2, 3), (1, 2, 103)]), [-0.5, 99.5])
    assert_close(shape.bounds, [(0.5, 1.5, 2.5), (1.5, 2.5, 3.5)], 0.01)
    assert shape.quality == "estimate"


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
@pytest.mark.parametrize("power", [2, 8])
def test_a_polynomial_gets_bounds_and_never_overstates(size, power):
    shape = sk.field(lambda p: sk.dot(p, p) ** (power // 2) - size**power)
    assert_close(np.array(shape.bounds) / size, [[-1] * 3, [1] * 3], 0.01)
    points = uniform(-1, 1, 2000, 3) * np.geomspace(0.5, 100, 2000)[:, None] * size
    assert (abs(shape(points)) <= abs(np.linalg.norm(points, axis=1) - size) * 1.05).all()


@pytest.mark.parametrize("dim", [2, 3])
def test_a_thin_slanted_bar_has_finite_bounds(dim):
    def bar(p):
        along = p.x - 0.3 * p.y
        return sk.max(sk.max(abs(3 * along + p.y), abs(along)), abs(p[-1]) * (dim - 2)) - 0.1

    lo, hi = sk.field(bar, dim=dim).bounds
    excess = np.subtract([-lo, hi], (0.04, 0.4, 0.1)[:dim])
    assert 0 <= excess.min() <= excess.max() < (0.01 if dim == 2 else np.inf)


def test_infinite_and_empty_fields():
    lo, hi = sk.field(lambda p: p.y - 0.1 * sk.sin(4 * sk.length(p.xz))).bounds
    assert np.isinf([*lo, hi[0], hi[2]]).all()
    assert 0.1 <= hi[1] < 0.11
    lo, hi = sk.field(lambda p: sk.dot(p, p) + 1, dim=2).bounds
    assert (lo > hi).all()


@pytest.mark.parametrize(
    ("formula", "distance"),
    [
        (lambda p: 1000 * (sk.length(p) - 1), 4),
        (lambda p: (sk.dot(p, p) - 1) ** 3, 4),
        (lambda p: 1 - 1 / sk.dot(p, p), 4),
        (
            lambda p: sk.length(p) - 1 - 9 * sk.exp(-((sk.length(p) - 3) ** 2) * 1e10),
            2,
        ),  # too thin to sample
    ],
)
def test_rays_do_not_step_over_anything(backend, formula, distance):
    assert_close(
        sk.raycast(sk.field(formula), (3, 4, 0), (-3, -4, 0), backend=backend).distance,
        distance,
        1e-4,
    )


def test_a_field_follows_its_params_and_pickles():
    radius = sk.Param("radius", 1)
    shape = pickle.loads(pickle.dumps(sk.field(lambda p: sk.dot(p, p) - radius**2, dim=2)))
    assert_close(shape.bounds_at(params={"radius": 50})[1], 50, 0.01)
    assert_close(sk.raycast(shape, (99, 0), (-1, 0), params={"radius": 50}).distance, 49, 1e-6)


def test_displacement_by_noise_is_traced_without_holes():
    gain = sk.Param("gain", 0)
    shape, params = sk.sphere(1).displace(lambda p: gain * sk.fbm(p * 3)), {"gain": 0.6}
    directions = sk.normalize(uniform(-1, 1, 100, 3))
    rays = sk.raycast(shape, directions * 3, -directions, params=params)
    radii = np.linspace(2, 0, 4001)
    points = directions[:, None] * radii[:, None]
    first = (radii - 1 + 0.6 * sk.fbm(points * 3) < 0).argmax(axis=1)
    assert_close(3 - rays.distance, radii[first], 1e-3)


def test_operators_follow_a_shape_that_changes_size(backend):
    size = sk.Param("size", 0.1)
    points = uniform(-3, 3, 200, 3)
    for operate in (
        lambda s: s.twist(2),
        lambda s: s.repeat(1, count=3),
        lambda s: s.translate((1, 0, 0)).repeat_polar(9),
    ):
        moving = pickle.loads(pickle.dumps(operate(sk.box(size))))
        assert_close(
            moving(points, params={"size": 1.2}, backend=backend),
            operate(sk.box(1.2))(points),
            1e-4,
        )


@pytest.mark.parametrize(
    ("shape", "point", "answer"),
    [
        (sk.polygon([(0, 0), (1, 0), (1, 0), (1, 1), (0, 1)]), (0.5, 0.5), -0.5),
        (sk.polygon([(0, 1), (1, 1), (1, 0), (0, 0), (0, 1)]), (0.5, 0.5), -0.5),
        (sk.polygon([(0, 0), (1, 1), (1, -1)]), (-1, 0), 1),
        (sk.polygon([(0, 0), (1, 1), sk.Param("tip", (1, -1))]), (2, 0), 1),
        (sk.triangle((0, 0), (1, 1), (1, -1)), (-1, 0), 1),
        (sk.ellipsoid((1, 2, 3)), (0, 0, 0), -1),
        (sk.ellipse((2, 1)), (1, 0), -math.sqrt(2 / 3)),
        (sk.ellipse((2, 0)), (1, 0.5), 0.5),
        (sk.quadratic_bezier((0, 0), (2, 0), (0, 0)), (2, 0), 1),
        (sk.sphere(0.1).translate((0.35, 0, 0)).repeat(1), (0.55, 0, 0), 0.1),
        (sk.circle(0.1).translate((7.3, 0)).repeat((1, 0), count=2), (0, 0), 6.7),
    ],
    ids=lambda each: repr(each)[:40],
)
def test_known_distances(backend, shape, point, answer):
    assert_close(shape(point, backend=backend), answer, 1e-5 if backend == "gl" else 1e-9)


def test_materials_blend_and_survive_repetition():
    red = sk.circle(1).color("red").translate((-1, 0))
    blue = sk.circle(1).color("blue").translate((1, 0))
    color = sk.union(red, blue, k=0.5).repeat((10, 0)).field.color
    assert_close(color([(8, 0), (10, 1), (12, 0)]), [(1, 0, 0), (0.5, 0, 0.5), (0, 0, 1)])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sk.plane().twist(1), "bounded around the y axis"),
        (lambda: sk.circle(1).twist(1), "needs a 3D shape"),
        (lambda: sk.sphere(1).extrude(1), "needs a 2D shape"),
        (lambda: sk.plane().repeat(1), "infinite along x"),
        (lambda: sk.sphere(1).repeat(0.01), "copies overlap"),
        (lambda: sk.sphere(1).repeat(3, count=0), "count must be"),
        (lambda: sk.star(1, 0.5, 2), "points must be 3 or more"),
        (lambda: sk.polygon([(0, 0, 0)] * 3), r"vertices must have shape \(n, 2\)"),
        (lambda: sk.field(lambda p: p), "must give a float"),
        (lambda: sk.field(lambda p: p.x, lipschitz=0), "lipschitz must be above 0"),
        (lambda: sk.union(sk.circle(1), sk.circle(2), join="round"), "join must be"),
    ],
)
def test_errors(make, message):
    with pytest.raises(ValueError, match=message):
        make()
