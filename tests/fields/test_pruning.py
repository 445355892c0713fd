"""Pruning changes no value: large trees against the same trees with every part written out."""

import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import assert_close, uniform
from random_trees import DRIFT, leaf, tree
from scipy.spatial import KDTree

import sdfkit as sk
from sdfkit.fields.field import Field
from sdfkit.fields.pruning.pruned import PrunedTree


def mean_tape_length(shape, settings={}):  # noqa: B006
    [pruned] = [PrunedTree.of(node) for node in shape.field.nodes if (PrunedTree,) in node._derived]
    octree = pruned.tables.computed(settings).snapshot.octree
    return octree.tapes[octree.cells.word[octree.cells.word >= 0]].mean()


@pytest.mark.parametrize("seed", range(12))
def test_random_trees(seed):
    random, dim = np.random.default_rng(seed), 2 + seed % 2
    shape = tree(random, 90, dim, live=True)
    plain = Field(shape.node, many_parts=None)
    points = np.r_[uniform(-1.6, 1.6, 30_000, dim), uniform(-9, 9, 100, dim)]
    for params in ({"drift": 0}, {"drift": 0.4}):
        shape.field.distance(uniform(-1, 1, 125_000, dim), params=params)  # work to refine for
        assert_close(
            shape.field.distance(points, params=params),
            plain.distance(points, params=params, backend="numpy"),
        )
        assert mean_tape_length(shape, {"drift": np.array(params["drift"])}) < 45
    if seed < 6:
        some = points[::10]
        for ours, theirs in zip(
            shape.field.material(some, params=params),
            plain.material(some, params=params, backend="numpy"),
            strict=True,
        ):
            assert_close(ours, theirs, 1e-9)


@pytest.mark.parametrize("order", [1, -1])
def test_a_ladder_of_blends_where_far_parts_still_count(order):
    planes = [sk.circle(9).translate((0, -9 - 0.045 * step)) for step in range(70)][::order]
    shape, points = sk.union(*planes, k=0.1), uniform(-2, 2, 400_000, 2)
    assert_close(
        shape.field.distance(points)[:5000],
        Field(shape.node, many_parts=None).distance(points[:5000], backend="numpy"),
    )


@pytest.fixture(scope="module")
def blend():
    random = np.random.default_rng(0)
    shape = sk.union(*(leaf(random, 3, False) for _ in range(80)), k=0.05)
    return shape, sk.Shape(shape.node, is_pruned=False)


def test_every_back_end_and_query(blend, backend):
    shape, plain = blend
    shape.field.distance(uniform(-1, 1, 2**18, 3))
    points, tolerance = uniform(-1.3, 1.3, 60, 3), 1e-4 if backend == "gl" else 1e-9
    assert_close(shape(points, backend=backend), plain(points, backend="numpy"), tolerance)
    assert_close(
        shape.gradient(points, backend=backend),
        plain.gradient(points, backend="numpy"),
        tolerance * 10,
    )
    rays = sk.raycast(shape, (0, 0, 4), points - (0, 0, 4), backend=backend)
    assert rays.hit.sum() > 10
    assert_close(plain(rays.position[rays.hit], backend="numpy"), 0, 1e-5)
    assert np.isfinite(shape(np.array([[1e9, 0, 0]]), backend=backend)).all()
    # Nor does it read out of range.
    assert shape(np.full((40, 3), np.nan), backend=backend).shape == (40,)


def test_pictures_match_the_unpruned_ones(blend, render_backend):
    shape, plain = blend
    options = {"size": (300, 200), "camera": sk.Camera((0, 1, 6), (0, 0, 0)), "view": "normals"}
    ours, theirs = (
        np.asarray(sk.render(s, backend=b, **options), int)
        for s, b in ((shape, render_backend), (plain, "native"))
    )
    assert abs(ours - theirs).mean() < 0.3


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("count", [5, 200])
def test_copies_are_a_union_of_placed_shapes(dim, count, backend):
    random = np.random.default_rng(1)
    part = (sk.rectangle((0.1, 0.03)) if dim == 2 else sk.box((0.1, 0.03, 0.06))).translate(
        [0.05] * dim
    )
    positions = random.uniform(-1, 1, (count, dim))
    scales = random.uniform(0.5, 2, count)
    colors = random.random((count, 3))
    angles, axes = random.normal(size=count), random.normal(size=(count, dim - 2, 3))
    rotations = angles if dim == 2 else sk.quat_from_axis_angle(axes[:, 0], angles)
    shape = part.copies(positions, rotations=rotations, scales=scales, colors=colors, k=0.05)
    placed = zip(scales, angles, axes, positions, colors, strict=True)
    truth = sk.union(
        *(part.scale(s).rotate(a, *axis).translate(p).color(c) for s, a, axis, p, c in placed),
        k=0.05,
    )
    plain, points = Field(truth.node, many_parts=None), uniform(-1.5, 1.5, 300, dim)
    shape.field.distance(uniform(-1, 1, 30**dim, dim))
    assert_close(shape(points, backend=backend), plain.distance(points, backend="numpy"), 1e-5)
    assert_close(
        shape.field.color(points, backend=backend), plain.color(points, backend="numpy"), 1e-3
    )
    assert (np.abs(np.subtract(shape.bounds, truth.bounds)) < 0.1).all()


def test_many_copies_against_a_kd_tree():
    centers, points = uniform(-1, 1, 50_000, 3), uniform(-1.1, 1.1, 200_000, 3, seed=1)
    shape = sk.sphere(0.005).copies(centers)
    assert_close(shape(points), KDTree(centers).query(points)[0] - 0.005)


def test_copies_of_a_large_shape_and_a_clustered_scene():
    inner, outer = uniform(-1, 1, 100, 2), uniform(-1000, 1000, 100, 2, seed=1)
    shape = sk.circle(0.01).copies(inner).copies(outer)
    centers = (inner + outer[:, None]).reshape(-1, 2)
    points = centers.repeat(10, axis=0) + uniform(-0.1, 0.1, 100_000, 2)
    assert_close(shape(points), KDTree(centers).query(points)[0] - 0.01, 1e-10)


@pytest.mark.parametrize(
    "grow",
    [
        lambda s, part: sk.union(part, s, k=0.01),
        lambda s, part: (s | part) - part.translate((0, 9)),
    ],
)
def test_ten_thousand_levels_evaluate_and_pickle(grow):
    shape = sk.circle(0.1)
    for step in range(1, 10_000):
        shape = grow(shape, sk.circle(0.1).translate((step, 0)))
    assert_close(
        pickle.loads(pickle.dumps(shape))([(0, 1), (5000, 0), (9999, 2)]), [0.9, -0.1, 1.9]
    )


def test_threads_may_ask_for_different_params_at_once():
    centers, points = uniform(-1, 1, 100, 2), uniform(-1, 1, 20_000, 2, seed=1)
    shape = sk.union(*(sk.circle(0.01).translate(center * DRIFT) for center in centers))
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda drift: shape(points, params={"drift": drift}), range(1, 9))
    for drift, result in enumerate(results, 1):
        assert_close(result, KDTree(centers * drift).query(points)[0] - 0.01)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_long_work():
    code = """
import numpy as np, sdfkit as sk
shape = sk.sphere(0.01).copies(np.random.rand(100_000, 3))
shape((9, 9, 9))
print(flush=True)
shape(np.full((10**7, 3), 9e9))  # outside the cells, where this would take minutes
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in process.communicate(timeout=20)[1]
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positions": [(1, 2)]}, "positions must have 3"),
        ({"scales": [1, 2]}, "scales once or 3 times"),
        ({"scales": 0}, "must not be 0"),
        ({"colors": (2, 0, 0)}, "from 0 to 1"),
        ({"positions": [(np.nan, 0, 0)]}, "positions must be finite"),
    ],
)
def test_bad_copies(options, message):
    with pytest.raises(ValueError, match=message):
        sk.sphere(1).copies(**{"positions": np.eye(3), **options})
