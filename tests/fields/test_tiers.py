"""The tiers of a large boolean give the same bits, and an edit builds only what is new."""

import gc
import tracemalloc
import weakref
from functools import reduce

import numpy as np
import pytest
from helpers import assert_close, uniform
from random_trees import DRIFT, leaf, tree

import sdfkit as sk
from sdfkit.backends.native import NativeCode, fusion
from sdfkit.backends.program import Program
from sdfkit.backends.runner import Runner
from sdfkit.backends.single import builtin
from sdfkit.fields.analysis import grid_blocks
from sdfkit.fields.field import Field, color_at
from sdfkit.fields.linking import tapes
from sdfkit.fields.pruning import tape
from sdfkit.fields.pruning.tape import Tape
from sdfkit.jit import compilation
from sdfkit.lang import function


@pytest.fixture
def on_tier(monkeypatch):
    """Gives a twin of a shape, which stays on the tape machine or starts on the top tier."""

    def twin(shape, *, is_top):
        for node in shape.field.nodes:
            node.forget_derived()
        monkeypatch.setattr(tapes._Tiers, "_is_on_top", is_top)
        monkeypatch.setattr(tapes._Tiers, "_climb", lambda *_: False)
        return sk.Shape(shape.node)

    return twin


def samples(shape, points, **options):
    color = shape.field.query(color_at)(points, **options)
    return shape(points, **options), shape.gradient(points, **options), color


@pytest.mark.parametrize(("seed", "count"), list(enumerate([9, 14, 30, 45, 70, 90])))
def test_tiers_agree_on_random_trees(on_tier, seed, count):
    dim, dtype = 2 + seed % 2, np.float32 if seed % 3 == 1 else float
    shape = tree(np.random.default_rng(seed), count, dim, live=True)
    params = {"drift": 0.3} if shape.field.params else {}
    # Points that lie close together let the machine pass over most operands.
    clusters = uniform(-2, 2, 300, 1, dim) + uniform(-0.01, 0.01, 300, 32, dim)
    points = np.r_[clusters.reshape(-1, dim), uniform(-1.5, 1.5, 2000, dim)].astype(dtype)
    first = samples(on_tier(shape, is_top=False), points, params=params)
    top = samples(on_tier(shape, is_top=True), points, params=params)
    for ours, theirs in zip(first, top, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    plain, some = sk.Shape(shape.node, is_pruned=False), points[::20].astype(float)
    truth = samples(plain, some, params=params, backend="numpy")
    for ours, theirs in zip(
        samples(on_tier(shape, is_top=False), some, params=params), truth, strict=True
    ):
        assert_close(ours, theirs, 1e-8)


@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_far_groups_are_passed_over_without_a_trace(on_tier, scale):
    random = np.random.default_rng(0)

    def group():
        parts = [sk.box(0.1).translate(random.normal(size=3) / 9) for _ in range(3)]
        blend = random.choice([sk.union, sk.difference, sk.intersection])(*parts, k=0.05)
        grown = blend.offset(0.02, exact=False)
        return grown.scale(random.choice([-2, 1])).translate(random.uniform(-2, 2, 3))

    parts = [group() for _ in range(40)]
    for whole in (sk.union(*parts, k=0.1), sk.difference(sk.box(2), *parts)):
        shape = on_tier(whole.scale(scale), is_top=False)
        points = uniform(-2.5, 2.5, 200, 3) * scale
        truth = Field(shape.node, many_parts=None).distance(points, backend="numpy")
        assert_close(np.array([shape(each) for each in points]) / scale, truth / scale)


EDITS = [
    lambda shape, part: shape - part,
    lambda shape, part: shape | part,
    lambda shape, part: part | shape,
    lambda shape, part: sk.union(shape, part, k=0.1),
    lambda shape, part: shape & (part | part.offset(0.1, exact=False)).offset(2, exact=False),
    lambda shape, part: sk.union(shape, part, k=0.1 + DRIFT),
    lambda shape, part: (shape - part).translate((0.01, 0, 0)),
]


@pytest.mark.parametrize("seed", range(3))
def test_an_extended_tape_equals_one_that_is_made_at_once(seed):
    random, shape, points = np.random.default_rng(seed), sk.box(1), uniform(-1, 1, 50, 3)
    shape |= sk.sphere(DRIFT)
    for _ in range(40):
        edit = EDITS[random.choice(7, p=[0.18] * 5 + [0.05] * 2)]
        shape = edit(shape, leaf(random, 3, live=True))
        distances = shape(points, params={"drift": 0.2})
    extended, bounds = Tape.of(shape.node), shape.bounds
    for node in shape.field.nodes:
        node.forget_derived()
        node.last_bounds = None
    for ours, theirs in zip(extended.rows, Tape(shape.node).rows, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    np.testing.assert_array_equal(bounds, sk.Shape(shape.node).bounds)
    assert_close(distances, shape(points, params={"drift": 0.2}, backend="numpy"))


def crater(shape, k):
    return shape - sk.sphere(0.1 + k % 7 / 90).translate((np.sin(k), 0.2, np.cos(3 * k)))


def query(shape):
    ray = sk.raycast(shape, (0.1, 2, 0), (0, -1, 0))
    return ray, sk.collide(shape, (0, 0.2, 0), 0.1), sk.sweep(shape, (0, 1, 0), (1, 0, 0), 0.1)


def count_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: (calls.append(a), original(*a, **k))[1])
    return calls


def test_an_edit_traces_nothing_and_waits_for_no_compile(monkeypatch):
    shape = reduce(crater, range(20), sk.box((2, 0.2, 2)))
    query(shape)
    monkeypatch.setattr(tapes._Tiers, "_climb", lambda *_: False)
    counted = [
        count_calls(monkeypatch, *each)
        for each in [
            (function.FormulaTracer, "_trace"),
            (compilation, "compile_ir"),
            (tape._TapeCompiler, "_leaf"),
        ]
    ]
    for k in range(20, 50):
        query(shape := crater(shape, k))
    assert [*map(len, counted)] == [0, 0, 30]


def test_new_params_recompute_only_the_rows_that_they_move(monkeypatch):
    still = [sk.circle(0.1).translate((k, 0)) for k in range(50)]
    shape = sk.union(*still[:20], sk.circle(0.2).translate((0, 1 + DRIFT)), *still[20:])
    shape((0, 0))
    leaves = count_calls(monkeypatch, tape._TapeCompiler, "_leaf")
    assert_close(shape((0, 4), params={"drift": 2}), 0.8)
    assert len(leaves) == 1


def test_memory_grows_with_the_shape_and_not_with_its_history():
    shape, sizes = reduce(crater, range(10), sk.box((2, 0.2, 2))), []
    query(shape)
    tracemalloc.start()
    for k in range(400):
        query(shape := crater(shape, k))
        if k % 100 == 99:
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[3] - sizes[2] < 1.3 * (sizes[1] - sizes[0])


def test_a_replaced_collider_leaves_nothing_behind():
    shape, world = reduce(crater, range(10), sk.box((2, 0.2, 2))), sk.World()
    ball, fields = world.add_body(sk.sphere(0.3), position=(1.6, 0.5, 1.6)), weakref.WeakSet()
    for k in range(10, 40):
        collider = world.add_collider(shape := crater(shape, k))
        world.step()
        fields.add(world._simulation.bodies.info[collider.id].shape.geometry.field)
        collider.remove()
    gc.collect()
    assert len(fields) <= 2
    assert abs(ball.position[1] - 0.5) < 0.01


@pytest.mark.parametrize("count", [3, 12])
def test_queries_on_one_value_take_the_short_route_and_agree_with_a_batch(count, monkeypatch):
    shape, points = reduce(crater, range(count), sk.box((1, 0.2, 1))), uniform(-1, 1, 30, 3)
    queries = [
        lambda p: [shape(p), shape.normal(p), shape.closest_point(p)],
        lambda p: sk.raycast(shape, p, (0.1, -1, 0)),
        lambda p: sk.collide(shape, p, 0.2),
        lambda p: sk.sweep(shape, p, (0, 0, 0), 0.1),
    ]
    builtin.is_ready(wait=True)
    for ask in queries:
        singles = zip(*map(ask, points.tolist()), strict=True)
        for one_by_one, batch in zip(singles, ask(points), strict=True):
            np.testing.assert_array_equal(one_by_one, batch)
    with pytest.raises(ValueError, match="radius must be 0 or more"):
        sk.collide(shape, (0, 0, 0), -1.0)
    monkeypatch.delattr(Runner, "run")
    for ask in queries:
        ask((0.1, 0.5, 0.2))


@pytest.mark.parametrize("counts", [(4, 4, 4), (5, 7, 131), (66, 4, 9), (7, 70), (129, 5)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_grid_by_blocks_equals_its_points(monkeypatch, counts, dtype):
    monkeypatch.setattr(grid_blocks, "_MAX_RUNS", 16)  # so that it takes several slabs
    shape = sk.union(*(leaf(np.random.default_rng(k), len(counts), False) for k in range(9)))
    axes = [np.linspace(-1, 2, count).astype(dtype) for count in counts]
    points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    np.testing.assert_array_equal(shape.grid((-1, 2), counts, dtype=dtype), shape(points))


@pytest.mark.parametrize("seed", range(4))
def test_a_fused_query_gives_the_bits_of_one_that_invokes(monkeypatch, use_tier, seed):
    dim, dtype = 2 + seed % 2, np.float32 if seed < 2 else float
    shape = tree(np.random.default_rng(seed), 2, dim).translate([DRIFT] * dim)
    points, options = uniform(-1, 1, 500, dim).astype(dtype), {"params": {"drift": 0.1}}

    def answers():
        hits = sk.raycast(shape, points * 3, points[::-1] - points * 3, **options)
        return *hits, shape.normal(points, **options)

    use_tier("compiled")
    monkeypatch.setattr(NativeCode, "is_compiled", True)
    monkeypatch.setattr(NativeCode, "start_compiling", lambda _: None)
    monkeypatch.setattr(fusion, "_MAX_SIZE", 10**6)
    monkeypatch.setattr(fusion, "_SECONDS_PER_OPERATION", 0)
    inlinings = count_calls(monkeypatch, Program, "specialized")
    invoked = answers()  # the fused code is written at the end of these calls
    assert len(inlinings) == 2
    for ours, theirs in zip(answers(), invoked, strict=True):
        np.testing.assert_array_equal(ours, theirs)
