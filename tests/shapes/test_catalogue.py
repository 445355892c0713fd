"""One suite for every shape and operator. The truth is each one's outline, found by bisection."""

import pickle
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
from helpers import assert_close, differences, uniform
from numpy.linalg import norm
from scipy.spatial import KDTree
from solids import CASES

import sdfkit as sk
from sdfkit.fields.node import Node
from sdfkit.fields.nodes.invoked import Invoked
from sdfkit.fields.nodes.primitive import KINDS
from sdfkit.fields.nodes.redistanced import Redistanced
from sdfkit.fields.nodes.stand_in import StandIn
from sdfkit.fields.nodes.triangles import Triangles
from sdfkit.fields.portable import Flattened
from sdfkit.fields.pruning.like_terms import Term
from sdfkit.lang.hints import Family
from sdfkit.rendering.worlds.instance_bvh import InstanceBVH

REACH = 2.6
ESTIMATES = {"voxels_2d", "voxels_3d", "mandelbulb", "field"}

for _name in sk.__all__:  # loads every module, and so registers every shape
    getattr(sk, _name)


class Case(NamedTuple):
    name: str
    shape: sk.Shape
    inside: object
    points: np.ndarray


@cache
def build(name, seed):
    shape, inside = CASES[name](np.random.default_rng([seed, *name.encode()]))
    return Case(
        name,
        shape,
        inside,
        np.r_[uniform(-1.2, 1.2, 300, shape.dim), uniform(-2, 2, 100, shape.dim, seed=1)],
    )


@pytest.fixture(params=CASES)
def case(request):
    return build(request.param, 0)


def surface(case):
    """Points on the boundary, one on each edge of a grid that it crosses."""
    dim = case.shape.dim
    count = 150 if dim == 2 else 44
    lo, hi = np.clip(case.shape.bounds, -REACH, REACH) + np.array([[-0.1013], [0.1171]])
    grid = np.stack(np.meshgrid(*np.linspace(lo, hi, count).T, indexing="ij"), axis=-1)
    held = case.inside(grid.reshape(-1, dim)).reshape(grid.shape[:-1])
    pairs = []
    for axis in range(dim):
        here, marks = np.moveaxis(grid, axis, 0), np.moveaxis(held, axis, 0)
        pairs += [(here[:-1][m], here[1:][m]) for m in [marks[:-1] & ~marks[1:]]]
        pairs += [(here[1:][m], here[:-1][m]) for m in [marks[1:] & ~marks[:-1]]]
    inner, outer = map(np.concatenate, zip(*pairs, strict=True))
    for _ in range(26):
        middle = (inner + outer) / 2
        is_in = case.inside(middle)[:, None]
        inner, outer = np.where(is_in, middle, inner), np.where(is_in, outer, middle)
    return inner


def test_every_shape_and_operator_has_a_case():
    def leaves(cls):
        own = {cls} if "name" in vars(cls) or not cls.__subclasses__() else set()
        return own.union(*map(leaves, cls.__subclasses__()))

    nodes = [node for name in CASES for node in build(name, 0).shape.field.nodes]
    assert {kind.name for kind in KINDS.values()} <= {node.name for node in nodes}
    # These serve queries, exact offsets, meshes and exports, and are tested with those.
    internal = {Node, Flattened, InstanceBVH, Invoked, Redistanced, StandIn, Term, Triangles}
    public = {cls for cls in leaves(Node) - internal if not cls.__name__.startswith("_")}
    assert public <= {type(node) for node in nodes}
    dims = [kind.dim for kind in KINDS.values()]
    assert dims.count(2) >= 40
    assert dims.count(3) >= 30


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", CASES)
def test_against_the_outline(name, seed):
    _, shape, inside, points = case = build(name, seed)
    boundary, distances = surface(case), shape(points)
    assert len(boundary) > 50
    np.testing.assert_array_equal(distances < 0, inside(points))
    assert (shape.quality == "estimate") == (name in ESTIMATES)
    lo, hi = shape.bounds
    assert ((lo - 1e-7 <= boundary) & (boundary <= hi + 1e-7)).all()
    if shape.quality == "estimate":
        return
    assert_close(shape(boundary), 0, 1e-7)
    brute_force = KDTree(boundary).query(points)[0]
    assert (abs(distances) <= brute_force + 1e-7).all()
    if shape.quality == "exact":
        # Nothing is nearer, and the boundary really passes through the point that it leads to. A
        # small ball is sampled there, since the grid misses the tips of sharp corners.
        nearest = points - distances[:, None] * shape.gradient(points)
        around = nearest[:, None] + uniform(-1e-3, 1e-3, 400, shape.dim)
        held = inside(around.reshape(-1, shape.dim)).reshape(len(points), -1)
        is_on_boundary = held.any(axis=1) & ~held.all(axis=1)
        assert_close(norm(nearest - points, axis=1), abs(distances), 1e-7)
        assert (is_on_boundary | (brute_force - abs(distances) < 0.15) & (name == "sparkle")).all()


def test_bounds_hold_every_level(case):
    points = uniform(-4, 4, 20_000, case.shape.dim) * uniform(0, 1, 20_000, 1, seed=1)
    distances = case.shape(points)
    for level in (-0.05, 0.1, 0.7):
        lo, hi = case.shape.offset(level, exact=False).bounds
        below = points[distances <= level]
        assert ((lo - 1e-9 <= below) & (below <= hi + 1e-9)).all()


def test_the_slope_is_at_most_one(case):
    if case.shape.quality != "estimate":
        points = np.r_[case.points, case.points * 20]
        others = points + uniform(-0.2, 0.2, *points.shape, seed=2)
        assert (
            abs(case.shape(points) - case.shape(others)) <= norm(points - others, axis=1) + 1e-9
        ).all()


def test_back_ends_agree(case, backend):
    shape, points = case.shape, case.points
    reference = shape(points, backend="numpy")
    if backend is None:
        assert_close([shape(point) for point in points[:20].tolist()], reference[:20], 1e-11)
    elif backend == "numpy":
        assert_close(shape(points.astype(np.float32), backend=backend), reference, 2e-5)
    else:
        assert_close(shape(points, backend=backend), reference, 2e-4 if backend == "gl" else 1e-11)


def test_gradients_match_differences(case):
    assert_close(case.shape.gradient(case.points), differences(case.shape, case.points, 1e-7), 1e-5)


def awkward_points(dim):
    return np.array(list(product([0, 1e-9, 0.5, -0.5, 1, -1, 1e9], repeat=dim)))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_finite_on_axes_at_centres_and_far_away(case, dtype):
    points = awkward_points(case.shape.dim).astype(dtype)
    assert np.isfinite(case.shape(points)).all()
    assert np.isfinite(case.shape.gradient(points)).all()
    assert_close(norm(case.shape.normal(points), axis=1), 1, 1e-5)


def test_normals_point_outward_on_the_surface_itself(case):
    if case.shape.quality == "exact":
        outside = case.points[case.shape(case.points) > 0]
        on_surface = case.shape.closest_point(outside)
        is_smooth = (
            case.shape.normal(on_surface - 1e-6 * (outside - on_surface))
            * case.shape.normal(outside)
        ).sum(axis=1) > 1 - 1e-9
        assert_close(
            case.shape.normal(on_surface)[is_smooth], case.shape.normal(outside)[is_smooth], 1e-3
        )


def test_pickle_repr_and_glsl(case):
    copy = pickle.loads(pickle.dumps(case.shape))
    np.testing.assert_array_equal(*(s(case.points, backend="numpy") for s in (copy, case.shape)))
    assert repr(copy) == repr(case.shape)
    assert case.shape.node.name in repr(copy) or case.shape.node.name in ("union", "xor")


def test_exports_are_valid(validate_glsl):
    for dim in (2, 3):
        validate_glsl(sk.to_glsl(*(s for name in CASES if (s := build(name, 0).shape).dim == dim)))


def degenerate(parameter, random):
    hint = parameter.hint
    shape = (4, *hint.type.shape) if hint.family == Family.ROWS else hint.type.shape
    if hint.type.kind == "int":
        return hint.minimum + int(random.choice([0, 1, 50]))
    choices = [0, 0, 0, 1, 1, 0.5, 1e-9, 1e9, np.pi] + [-1, -1e9] * (hint.minimum != 0)
    return random.choice(choices, shape)


@pytest.mark.parametrize("kind", KINDS.values(), ids=lambda kind: kind.name)
def test_degenerate_parameters(kind):
    """No NaN, and still the distance to something that lies within its bounds."""
    random, points = np.random.default_rng(0), awkward_points(kind.dim)
    for _ in range(25):
        keywords = {each.name: degenerate(each, random) for each in kind.parameters}
        shape = getattr(sk, kind.name)(**keywords)
        for dtype in (np.float32, np.float64):
            values = kind.formula(points.astype(dtype), **keywords, backend="numpy")
            assert np.isfinite(values).all(), keywords
            assert np.isfinite(shape.gradient(points.astype(dtype), backend="numpy")).all(), (
                keywords
            )
        lo, hi = shape.bounds
        if (
            shape.quality == "exact"
            and max(abs(np.asarray(v)).max() for v in keywords.values()) < 1e9
        ):
            beyond = norm(points - points.clip(lo, hi), axis=1)
            assert ((beyond == 0) | (values >= beyond * (1 - 1e-6) - 1e-6)).all(), keywords
