"""Simplified tapes are short and give the full tape's bits, near and far, and as parts move."""

from functools import partial

import numpy as np
import pytest
from helpers import uniform
from random_trees import DRIFT, tree
from solids import CASES

import sdfkit as sk
from sdfkit.fields.analysis.coarse_grid import CoarseGrid
from sdfkit.fields.field import Field
from sdfkit.fields.pruning.affine import Cube, leaf_form
from sdfkit.fields.pruning.cells import TapeTables
from sdfkit.fields.pruning.interpreter import Instruction
from sdfkit.fields.pruning.octree import find_tape
from sdfkit.fields.pruning.operands import Channels
from sdfkit.fields.pruning.pruned import PrunedTree
from sdfkit.fields.sampler import Sampler
from sdfkit.lang.derivative import value_and_gradient


def tape_lengths(shape, points, **options):
    pruned = PrunedTree.of(shape.node)

    def length(p: sk.Vec) -> sk.Int:
        return find_tape(pruned._octree, (p - pruned._cube[:-1]) * pruned._cube[-1])[1]

    return shape.field.formula(length)(points, backend="native", **options)


def assert_same_bits(shape, points, work=2**18, **options):
    """Compares the distance, gradient and colour of simplified tapes with those of the full one."""
    pruned = PrunedTree.of(shape.node)
    pruned.tables.computed(shape.field.settings(options.get("params"), None)).octree(work)
    for each in shape.field.derived(differences)(points, backend="native", **options):
        assert not each.any()


def differences(field):
    pruned = PrunedTree.of(field.root)
    count = len(pruned.tape.is_first)
    codes = sk.Table(np.int32(np.arange(count) * 2 + pruned.tape.is_first))
    fetch = partial(pruned.interpreter.fetch, codes, pruned._geometry, 0, count)

    def both(sampler, p):
        channels = Channels.of(sampler, field.root)
        full = pruned.interpreter.sample(sampler, channels, p, fetch, count, pruned._material)
        return pruned.sample(sampler, p), channels.as_sample(full, p)

    def gradient(p, side):
        return value_and_gradient(lambda q: both(Sampler(with_gradient=True), q)[side].distance, p)

    def compare(p: sk.Vec):
        ours, full = both(Sampler(with_materials=True), p)
        color = sk.vec3(0) if full.color is None else ours.color - full.color
        return ours.distance - full.distance, gradient(p, 0)[1] - gradient(p, 1)[1], color

    return field.formula(compare)


def form_at(field):
    pruned = PrunedTree.of(field.root)

    def form(center: sk.Vec, half: sk.Float):
        first = Instruction(pruned.interpreter, sk.to_int(1), pruned._geometry, is_uniform=False)
        return leaf_form(first, Sampler(), Cube(center, half, 1e-5 * (sk.length(center) + 1)))

    return field.formula(form)


def test_every_exact_shape_lies_within_its_affine_forms():
    random = np.random.default_rng(0)
    shapes = [make(random)[0] for make in CASES.values()]
    exact = [each for each in shapes if each.node.quality == "exact" and each.node.parts == 1]
    assert len(exact) > 50
    for shape in exact:
        reach = 10 ** random.uniform(-0.3, 1.5, (300, 1))
        center = random.uniform(-1, 1, (300, shape.dim)) * reach
        half = reach * 10 ** random.uniform(-2.5, -0.3, (300, 1))
        form = form_at((shape | shape).field)
        slope, remainder = form(np.float32(center), np.float32(half[:, 0]), backend="numpy")
        v = random.uniform(-1.5, 1.5, (8, 300, shape.dim)).clip(-1, 1)
        rest = shape(center + v * half, backend="numpy") - (v * slope).sum(axis=-1)
        assert ((remainder[:, 0] <= rest) & (rest <= remainder[:, 1])).all(), shape


def scattered(count, dim, seed=0):
    random = np.random.default_rng(seed)
    size = 0.4 / count ** (1 / dim)
    kinds = (
        [sk.circle(size), sk.rectangle((size, size / 2)), sk.star(size, size / 2, 5)]
        if dim == 2
        else [sk.sphere(size), sk.box((size, size / 2, size)), sk.torus(size, size / 3)]
    )
    return [
        kinds[index % 3]
        .rotate(random.normal(), *random.normal(size=(dim - 2, 3)))
        .translate(random.uniform(-1, 1, dim))
        for index in range(count)
    ]


def string_of_beads(step, order=slice(None)):
    """Beads along an arc, with a blend of width 0.01. Each lies `step` widths beyond the last."""
    angles = np.arange(600)[order] * step * 0.01 / 4
    colors = np.random.default_rng(0).random((600, 3))
    return sk.circle(0.012).copies(4 * sk.from_polar(sk.vec2(1, angles)), colors=colors, k=0.01)


@pytest.mark.parametrize("step", [0.1, 0.5, 0.9])  # at a half, a blend forgets most slowly
def test_strings_of_beads_give_the_same_bits(step):
    shape = string_of_beads(step)
    near = shape.node.positions.repeat(10, axis=0) + uniform(-0.03, 0.03, 6000, 2)
    for dtype in (np.float32, float):
        assert_same_bits(shape, np.r_[near, uniform(-6, 6, 6000, 2)].astype(dtype))


def test_a_sparse_string_keeps_few_more_beads_in_order_than_shuffled():
    shapes = string_of_beads(3), string_of_beads(3, np.random.default_rng(0).permutation(600))
    near = shapes[0].node.positions.repeat(800, axis=0) + uniform(-0.02, 0.02, 480_000, 2)
    ordered, shuffled = (tape_lengths(each, near).mean() for each in shapes)
    assert ordered < shuffled + 4 < 10


@pytest.mark.parametrize(("dim", "scale", "shift"), [(2, 1e3, 1e5), (3, 1e-3, 0)])
def test_far_points_have_short_tapes_and_the_same_bits(dim, scale, shift):
    parts = [each.scale(scale).translate([shift] * dim) for each in scattered(200, dim, seed=dim)]
    shape = sk.union(*parts, k=0.03 * scale)
    sizes = 10 ** uniform(0, 5, 4000, 1)
    assert_same_bits(shape, uniform(-1, 1, 4000, dim) * sizes * scale + shift, work=2**21)
    assert tape_lengths(shape, uniform(-1.5, 1.5, 4000, dim) * scale + shift).mean() < 5
    assert tape_lengths(shape, uniform(-6, 6, 4000, dim) * scale + shift).mean() < 8


def test_a_random_tree_gives_the_same_bits_as_parts_move():
    random, dim = np.random.default_rng(20), 2
    moving = tree(random, 12, dim).translate([DRIFT] * dim)
    # Too large to share a template, so that its Param is in its code and in no row.
    opaque = (tree(random, 8, dim).offset(DRIFT / 9) ^ tree(random, 1, dim)).scale(0.4)
    shape = sk.union(tree(random, 70, dim), moving, opaque, k=0.05)
    for drift in (0, 0.01, 0.02, 0.5, -3):
        assert_same_bits(shape, uniform(-2, 2, 10_000, dim), params={"drift": drift})


def with_movers(count, dim):
    """Among still parts, one slides, one circles the origin, and one spins."""
    parts, axis, along = scattered(count, dim), [(1, 2, 3)] * (dim - 2), np.eye(dim)[0]
    parts[0] = parts[0].translate(-DRIFT * along)
    parts[count // 2] = parts[count // 2].rotate(DRIFT, *axis)
    rod = sk.rectangle((0.2, 0.01)) if dim == 2 else sk.box((0.2, 0.01, 0.01))
    parts[-1] = rod.rotate(DRIFT, *axis).scale(1.5).translate(along / 2)
    return sk.union(*parts, k=0.02)


@pytest.mark.parametrize(("count", "dim"), [(600, 3), (200, 2)])
def test_frames_keep_their_cells_or_repair_those_near_what_moved(monkeypatch, count, dim):
    shape, points, cells = with_movers(count, dim), uniform(-1.3, 1.3, 2**19, dim), [0]
    simplify = TapeTables._simplify

    def counted(tables, rows, margins, center, *rest):
        cells[-1] += len(center)
        return simplify(tables, rows, margins, center, *rest)

    monkeypatch.setattr(TapeTables, "_simplify", counted)
    first = tape_lengths(shape, points).mean()
    for frame in range(1, 17):
        cells.append(0)
        assert tape_lengths(shape, points, params={"drift": frame / 150}).mean() < 1.2 * first
    assert 2 <= np.count_nonzero(cells[1:]) <= 4
    assert max(cells[1:]) < cells[0] / 3
    assert len(PrunedTree.of(shape.node).snapshot.octree.cells.word) < 1.5 * cells[0]


def test_parts_that_move_within_their_envelopes_give_the_same_bits():
    shape, points = with_movers(60, 2), uniform(-1.5, 1.5, 20_000, 2)
    for frame in range(15):
        assert_same_bits(shape, points, params={"drift": np.sin(frame / 5) / 5})


@pytest.mark.parametrize("dim", [2, 3])
def test_the_coarse_grid_samples_what_moved_and_forgets_the_past(monkeypatch, dim):
    shape = with_movers(300, dim)
    field, sampled = Field(shape.node), []
    grid, query = CoarseGrid(field), field.distances

    def counted(points, **options):
        sampled.append(len(points))
        return query(points, **options)

    monkeypatch.setattr(field, "distances", counted)
    for drift in (0, 0.01, 0.02, 5, 5.01, 0.2):
        settings = field.settings({"drift": drift}, None)
        np.testing.assert_array_equal(
            grid._sample(settings), CoarseGrid(Field(shape.node))._sample(settings)
        )
    assert max(sampled[:2]) < grid._sample(settings).size / 4
