"""Known answers for shapes and their methods."""

import inspect
import math
import pickle

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk

QUARTER = math.pi / 2
BALL = sk.sphere(1)

KNOWN = [
    (sk.rectangle((2, 1)), [(5, 5), (1.5, 0), (0, 0)], [5, -0.5, -1]),
    (sk.rectangle((2, 1), angle=QUARTER), (0, 3), 1),
    (sk.rectangle((2, 1), center=(1, 1), corner_radius=9), [(4, 1), (1, 3), (5, 5)], [1, 1, 4]),
    (sk.oriented_rectangle((0, 0), (4, 0), 2), (2, 3), 2),
    (sk.oriented_rectangle((0, 0), (0, 0), 2), (3, 0), 3),
    (sk.box((1, 2, 3), corner_radius=5), [(2, 0, 0), (0, 0, 4)], [1, 1]),
    (sk.capsule((0, 0, 0), (0, 0, 0), 1), (2, 0, 0), 1),
    (sk.plane(normal=(0, 0, 2), offset=1), (5, 5, 3), 2),
    (sk.union(BALL.translate((1, 0, 0)), BALL.translate((-1, 0, 0)), k=0), (0, 1, 0), 2**0.5 - 1),
    (sk.union(BALL, BALL, k=0.4), (2, 0, 0), 0.9),
    (sk.intersection(BALL, BALL, k=0.4), (2, 0, 0), 1.1),
    (sk.sphere(2) - BALL, [(0, 0, 0), (1.25, 0, 0)], [1, -0.25]),
    (sk.sphere(2) & BALL.translate((2, 0, 0)), (0, 0, 0), 1),
    (BALL.scale((0.5, 1, 1)), (2, 0, 0), 1.5),
    (BALL.translate((1, 0, 0)).scale(-2), (-5, 0, 0), 1),
    (BALL.translate((2, 0, 0)).rotate(QUARTER, (0, 0, 1)), (0, 2, 0), -1),
    (sk.circle(1).translate((2, 0)).rotate(QUARTER), (0, 2), -1),
    (BALL.offset(0.5).shell(0.2), [(0, 0, 0), (1.5, 0, 0)], [1.4, -0.1]),
]


@pytest.mark.parametrize(("shape", "points", "answer"), KNOWN, ids=lambda x: repr(x)[:50])
def test_known_distances(backend, shape, points, answer):
    assert_close(shape(points, backend=backend), answer, backend or "scalar")


@pytest.mark.parametrize(
    ("shape", "point", "normal"),
    [
        (sk.box((1, 2, 3)), (0.1, -1.5, 0), (0, -1, 0)),
        (sk.box((1, 2, 3)), (1, 0.5, 0.5), (1, 0, 0)),
        (sk.box((3, 2, 1)), (0, 0, 0), (0, 0, 1)),
        (BALL, (0, 0, 0), (0, 1, 0)),
        (BALL.translate((3, 4, 5)), (3, 4, 5), (0, 1, 0)),
        (sk.cylinder(1, 5), (0, 1, 0), (1, 0, 0)),
        (sk.capsule((0, -2, 0), (0, 2, 0), 1), (0, 1, 0), (1, 0, 0)),
        (
            sk.union(BALL.translate((1, 0, 0)), BALL.translate((-1, 0, 0)), k=0.5),
            (0, 0, 1),
            (0, 0, 1),
        ),
    ],
)
def test_normals_where_the_gradient_is_awkward(backend, shape, point, normal):
    assert_close(shape.normal(point, backend=backend), normal, 1e-6)


def test_closest_point(backend):
    assert_close(
        sk.box(1).closest_point([(3, 4, 0), (0, 0.5, 0)], backend=backend),
        [(1, 1, 0), (0, 1, 0)],
        1e-6,
    )
    squashed = BALL.scale((0.2, 1, 1))
    found = squashed.closest_point(uniform(-2, 2, 100, 3), backend=backend)
    assert_close(np.linalg.norm(found / (0.2, 1, 1), axis=1), 1, 1e-4)


def test_bounds():
    assert_close(BALL.scale((10, 1, 1)).bounds, [(-10, -1, -1), (10, 1, 1)])
    assert_close(BALL.scale((10, 1, 1)).offset(0.5).bounds[1], (10.5, 1.5, 1.5))
    assert_close(BALL.scale((10, 1, 1)).offset(0.5, exact=False).bounds[1], (15, 1.5, 1.5))
    lo, hi = (BALL & BALL.translate((5, 0, 0))).rotate(1, (1, 1, 0)).bounds
    assert (lo > hi).all()
    assert sk.plane(offset=2).rotate(QUARTER, (0, 0, 1)).bounds[0].tolist() == [
        -2,
        -math.inf,
        -math.inf,
    ]


def test_bounds_do_not_grow_with_each_rotation():
    shape = sk.box(1)
    for _ in range(50):
        shape = shape.rotate(0.7, (1, 2, 3))
    assert shape.bounds[1].max() <= 3**0.5 + 1e-9


def test_params_and_time_reach_every_method(backend):
    shape = sk.sphere(sk.Param("r", 1)).translate((sk.time, 0, 0)).color(sk.Param("tint", "red"))
    options = {"params": {"r": 2, "tint": "blue"}, "time": 3}
    assert_close(shape.bounds_at(**options), [(1, -2, -2), (5, 2, 2)])
    assert_close(shape.bounds, [(-1, -1, -1), (1, 1, 1)])
    assert shape((3, 5, 0), backend=backend, **options) == 3
    assert_close(shape.gradient((3, 5, 0), backend=backend, **options), (0, 1, 0), 1e-6)
    assert shape.grid((3, 3), 1, backend=backend, **options) == pytest.approx(18**0.5 - 2)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_grid(backend, dtype):
    values = BALL.translate((0.5, 0, 0)).grid(
        ((-1, -2, -3), (1, 2, 4)), (30, 50, 70), dtype=dtype, backend=backend
    )
    x, y, z = np.ix_(np.linspace(-1, 1, 30), np.linspace(-2, 2, 50), np.linspace(-3, 4, 70))
    assert values.dtype == dtype
    assert_close(values, np.sqrt((x - 0.5) ** 2 + y**2 + z**2) - 1, 1e-6)
    assert sk.circle(1).grid((-1, 1), 3, backend=backend)[1].tolist() == [0, -1, 0]


def test_quality():
    assert BALL.translate((1, 2, 3)).scale(2).offset(1).color("red").quality == "exact"
    assert {s.quality for s in (BALL | BALL, BALL.scale((1, 2, 1)), sk.box(1).offset(-0.1))} == {
        "bound"
    }


def test_arguments_are_copied():
    offset = np.zeros(3)
    shape = BALL.translate(offset)
    offset += 1
    shape.bounds[0][:] = 7
    assert shape((0, 0, 0)) == -1
    assert shape.bounds[0].tolist() == [-1, -1, -1]


def test_deep_and_wide_trees_evaluate_and_pickle():
    deep, wide = BALL, BALL
    for index in range(3000):
        deep = deep.translate((0.001, 0, 0)).offset(0.001)
        wide = wide | BALL.translate((index, 0, 0))
    deep, wide = pickle.loads(pickle.dumps((deep, wide)))
    assert deep((3, 0, 0)) == pytest.approx(-4)
    assert wide((2999, 3, 0)) == 2
    assert_close(wide.bounds[1], (3000, 1, 1))
    assert repr(deep) == "<3D offset of 6,001 nodes>"


def test_a_long_chain_of_placements(backend):
    shape = BALL.translate((1, 0, 0))
    for _ in range(1001):
        shape = shape.rotate(QUARTER, (0, 0, 1)).scale(2).flip((0, 0, 1)).scale(0.5)
    assert_close(shape.scale(3)((0, 9, 0), backend=backend), 3, 1e-6)


def test_a_tree_that_doubles_meets_a_limit():
    shape = BALL
    with pytest.raises(ValueError, match="at most 2,000,000 nodes"):
        for _ in range(40):
            shape = shape | shape


def test_repr_and_signature_read_like_the_source():
    text = "(box((1, 2, 3), corner_radius=1).rotate(1, (0, 1, 0)) - sphere(Param('r', 1.0)))"
    assert repr(eval(text, {name: getattr(sk, name) for name in sk.__all__})) == text
    assert list(inspect.signature(sk.box).parameters) == ["half_size", "corner_radius"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: BALL([(1, 2)]), r"3D shape: points must have 3 components.*\(1, 2\)"),
        (lambda: sk.sphere(-1), "sphere: radius must be 0 or more, got -1"),
        (lambda: sk.sphere(math.nan), "radius must be finite"),
        (lambda: sk.sphere([1, 2]), "radius must be one number"),
        (lambda: sk.box((1, -2, 3)), "half_size must be 0 or more"),
        (lambda: sk.box((1, 2)), "half_size must have 3 components"),
        (lambda: sk.circle(1) | BALL, r"first is 2D and shapes\[1\] is 3D"),
        (lambda: sk.union(), "at least one shape"),
        (lambda: sk.union(BALL, BALL, k=-1), "k must be 0 or more"),
        (lambda: BALL.translate((1, 2)), "v must have 3 components"),
        (lambda: BALL.rotate(1), "takes an axis"),
        (lambda: BALL.scale((1, 0, 1)), "factor must not be 0"),
        (lambda: BALL.shell(-1), "thickness must be 0 or more"),
        (lambda: BALL.color("reddish"), "CSS name"),
        (lambda: BALL.color((255, 0, 0)), "from 0 to 1"),
        (lambda: BALL.grid(sk.plane().bounds, 8), "bounds must be finite"),
        (lambda: BALL.grid((-1, 1), 10**5), "resolution 100000 gives more than"),
    ],
)
def test_errors_name_the_argument(make, message):
    with pytest.raises(ValueError, match=message):
        make()
