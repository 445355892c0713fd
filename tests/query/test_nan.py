"""A NaN in a point gives NaN and no hit: never a distance, least of all a negative one."""

import numpy as np
import pytest
from helpers import run, uniform
from random_trees import tree
from solids import CASES

import sdfkit as sk

NAN = float("nan")


def spoiled(dim):
    """Points near the origin. The first `dim + 1` hold a NaN: in each axis, and then in all."""
    points = uniform(-0.3, 0.3, 40, dim)
    points[np.diag_indices(dim)] = points[dim] = NAN
    return points, np.isnan(points).any(axis=1)


def assert_nan_only_there(evaluate, dim):
    points, is_bad = spoiled(dim)
    values = evaluate(points).reshape(len(points), -1)
    assert np.isnan(values[is_bad]).all()
    assert np.array_equal(values[~is_bad].ravel(), evaluate(points[~is_bad]).ravel())


@pytest.mark.parametrize("name", CASES)
def test_every_shape_and_operator(name, use_tier):
    use_tier("interpreted")
    shape, _ = CASES[name](np.random.default_rng(0))
    for backend in ("numpy", "native"):
        assert_nan_only_there(lambda p, on=backend: shape(p, backend=on), shape.dim)
    assert np.isnan(shape([NAN, *[0] * (shape.dim - 1)]))


def test_every_distance_formula_is_strict():
    formulas = [getattr(sk, name) for name in dir(sk) if name.startswith("sd_")]
    assert formulas and all(each.evaluator.function.is_strict for each in formulas)


def test_every_route_and_a_users_own_formula(route):
    box, floor = sk.box(1), sk.plane()

    @sk.function
    def doubled(p: sk.Vec3):
        return 2 * sk.sd_box(p, 1)

    @sk.function
    def summed(p: sk.Vec3):
        return sk.loop(2, lambda i, total: total + box(p), 0)

    for formula in (box, floor, doubled, summed):
        assert_nan_only_there(lambda p, f=formula: run(route, f, p), 3)
    assert np.isnan(run(route, sk.sd_box, [(0, 0, 0)], [(1, NAN, 1)])).all()


def test_one_value_once_it_is_compiled():
    for arguments in (((NAN, 0, 0), 1), ((NAN, 0, 0), (1, 1, 1))):
        sk.sd_box(*arguments)
        sk.sd_box.router.compile_now()
        assert np.isnan(sk.sd_box(*arguments))


def test_large_trees_with_an_octree(tier):
    shape = tree(np.random.default_rng(1), 100, 3)
    shape(uniform(-1, 1, 5000, 3))
    assert_nan_only_there(shape, 3)
    assert all(np.isnan(shape((0, NAN, 0))) for _ in range(6))


@pytest.mark.parametrize("shape", [sk.box(1), sk.box(1) - sk.sphere(0.2)], ids=["exact", "bound"])
def test_queries(shape, use_tier):
    use_tier("interpreted")
    (points, is_bad), away = spoiled(3), (3, 0, 0)
    for method in (shape.gradient, shape.normal, shape.closest_point):
        assert_nan_only_there(method, 3)
    assert_nan_only_there(lambda p: sk.push_out(shape, p, 0.1), 3)
    assert_nan_only_there(lambda p: sk.deepest_point(shape, away, p).distance, 3)
    for found in (
        sk.raycast(shape, points, away),
        sk.raycast(shape, (0.5, 0, 0), points),
        sk.collide(shape, points, 0.3),
        sk.sweep(shape, points, away, 0.3),
        sk.sweep(shape, away, points, 0.3),
    ):
        assert np.array_equal(found.hit, ~is_bad)
        assert np.array_equal(np.isnan(found[1]), is_bad)


def test_infinity_is_not_inside_a_bounded_shape(route):
    far = np.diag([np.inf, -np.inf, np.inf])
    assert (run(route, sk.box(1), far) == np.inf).all()
    turned = sk.box(1).rotate(1, (1, 2, 3)).repeat_polar(3)
    assert not (run(route, turned, far) < np.inf).any()
