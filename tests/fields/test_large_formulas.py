"""Fields of thousands of operations: their bounds, and that pruning changes no bit."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import numpy as np
import pytest
from helpers import assert_close, uniform
from scipy.spatial import KDTree

import sdfkit as sk
from sdfkit.backends.native.lowering import lane_count
from sdfkit.backends.native.vm.machine import MachineWriter
from sdfkit.backends.native.vm.modes import GRADIENT_WRITERS
from sdfkit.backends.program import Program
from sdfkit.fields.large_formulas import pruned
from sdfkit.fields.large_formulas.bytecode import ClosureTable, FormulaBytecode
from sdfkit.fields.large_formulas.cells import FIRST_CHILD, LENGTH
from sdfkit.fields.large_formulas.shorten import shortened
from sdfkit.fields.pruning.pruned import PrunedTree
from sdfkit.jit.llvm import host
from sdfkit.lang import interval
from sdfkit.lang.function import FormulaTracer
from sdfkit.lang.types import vector

DRIFT = sk.Param("drift", 0.0)
TABLE = sk.Table([0.3, -0.1, 0.2, 0.05])


def lettering(p, minimum=sk.min, maximum=sk.max, sqrt=sk.sqrt, shift=0, count=200):
    """Thousands of operations, and no distance: strokes and bowls, cut by lines of any slope."""
    random, page = np.random.default_rng(0), 1
    for x, y in random.uniform(-1, 1, (count, 2)):
        u, v, slant = p[0] - x - shift, p[1] - y, random.normal()
        stem = maximum(
            maximum(u * 7 - slant * v - 0.1, -0.1 - u * 7 + slant * v), abs(v) * 3 - 0.15
        )
        radius = sqrt((u - 0.03) ** 2 + v**2)
        page = minimum(page, minimum(stem, -2 * minimum(0.03 - radius, radius - 0.02)))
    return page * (2 + p[0] ** 2)


def whole_function(formula):
    def body(p: sk.Vec):
        return formula(p)

    return sk.function(body)


def tree_of(shape, dtype, **params):
    settings = {name: np.array(value) for name, value in params.items()}
    return shape.node.analysis.pruned.refinement(settings, np.dtype(dtype)).stage.tree


def mean_lengths(tree):
    """The mean number of instructions in the cells of each size, the finest first."""
    return [tree.nodes[tree.sides == side, LENGTH].mean() for side in np.unique(tree.sides)]


@pytest.fixture(scope="module")
def page():
    return sk.field(lambda p: lettering(p, shift=DRIFT), dim=2, lipschitz=1)


def test_a_large_nest_of_min_and_max_is_pruned_by_intervals(page, backend):
    points, params = uniform(-1.2, 1.2, 20_000, 2), {"drift": 0.25}
    page.grid((-1, 1), 400, params=params, dtype=float)
    truth = lettering(points.T, np.minimum, np.maximum, np.sqrt, 0.25)
    tolerance = 1e-4 if backend == "gl" else 0
    assert_close(page(points, params=params, backend=backend), truth, tolerance)
    assert mean_lengths(tree_of(page, float, drift=0.25))[0] < page.node.analysis._program.size / 30
    lo, hi = page.bounds_at(params=params)
    assert (lo <= points[truth < 0].min(axis=0)).all()
    assert (abs(np.subtract((lo, hi), ((-0.8, -1.05), (1.3, 1.05)))) < 0.1).all()


def test_cells_follow_params_on_any_thread_and_after_pickling(page):
    shape, points = pickle.loads(pickle.dumps(page)), uniform(-1.2, 1.2, 30_000, 2)
    shifts = [0.0, -0.5, 0.0, 3.0]
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda shift: shape(points, params={"drift": shift}), shifts)
    for shift, values in zip(shifts, results, strict=True):
        assert_close(values, lettering(points.T, np.minimum, np.maximum, np.sqrt, shift), 0)


@pytest.fixture
def eager(monkeypatch):
    """Every call is followed by the splits that its counts ask for."""
    monkeypatch.setattr(pruned, "_CHECK_SECONDS", 0)
    monkeypatch.setattr(pruned, "_WORTHWHILE_ROWS", 1)


def odd_term(draw, p):
    """A term with operations that round unevenly, jump, or give infinity and NaN."""
    center = [draw.uniform(-1, 1) for _ in p]
    q, size = p - center, draw.uniform(0.02, 0.1)
    wobble = draw.choice(
        [
            lambda: sk.sin(9 * q.x) * sk.cos(5 * q.y),
            lambda: sk.exp(-abs(q.x)) + sk.log(abs(q.y) + 0.5) + abs(q.x) ** 1.5,
            lambda: sk.atan2(q.y, q.x) + sk.fract(3 * q.x),
            lambda: sk.where(q.x > q.y, 1, sk.where(q.x > -0.2, q.y, -1)),
            lambda: TABLE[sk.to_int(q.x * 4 + 2)] + sk.to_float(sk.to_int(q.y * 9) >> 1 & 3),
            lambda: q.x / (q.y * q.y + 0.3),
            lambda: sk.clamp(sk.floor(16 * q.x) / sk.length(sk.floor(16 * q)), -1, 1),
        ]
    )
    return sk.length(q) - size + 0.01 * wobble()


def odd_field(seed, dim, scale=1.0, offset=0.0):
    def formula(p):
        draw, p = random.Random(seed), (p - offset) / scale
        terms = [odd_term(draw, p) for _ in range(72)]
        groups = [sk.max(sk.min(a, b), -c) for a, b, c in zip(*[iter(terms)] * 3, strict=True)]
        return sk.max(reduce(sk.min, groups), sk.length(p) - 1.5) * scale

    return sk.field(formula, dim=dim, lipschitz=1), formula


@pytest.mark.parametrize(
    ("seed", "dim", "dtype", "scale", "offset"),
    [
        (1, 2, np.float32, 1, 0),
        (3, 3, np.float32, 1e-3, 0),
        (5, 2, float, 1e3, 1e4),
        (7, 2, np.float32, 1, 1e4),
    ],
)
def test_refining_changes_no_bit_of_a_value_or_a_gradient(
    eager, monkeypatch, seed, dim, dtype, scale, offset
):
    # Compiled code would end the refinement, at a moment that depends on timing.
    monkeypatch.setattr(pruned._WholeFormula, "compiled", lambda _: None)
    shape, formula = odd_field(seed, dim, scale, offset)
    points = (uniform(-1.3, 1.3, 10_000, dim) * scale + offset).astype(dtype)
    points[:3, 0] = np.nan, np.inf, 1e30
    points[3:1000] = np.round(points[3:1000] * 8) / 8
    whole = shape.node.analysis._bytecode.linked({}, np.dtype(dtype))
    table = ClosureTable(GRADIENT_WRITERS[dim], np.dtype(dtype), [whole.code.ctypes.data])
    gradients = table.run(0, points.T, 1 + dim)[1:].T
    values = whole_function(formula)(points, backend="native")
    is_usual = np.isfinite(values) & np.isfinite(points).all(axis=1)
    for order in (slice(None), np.lexsort(points.T), slice(None)):
        np.testing.assert_array_equal(shape(points[order]), values[order])
        ours = shape.gradient(points[order])
        np.testing.assert_array_equal(ours[is_usual[order]], gradients[order][is_usual[order]])
    # The far points may just have made it start over, with a wider root. A vector that holds one
    # point in all lanes gains from small cells, however wide it is.
    for _ in range(4):
        shape(points[3:].repeat(16, axis=0))
    # How deep it has got depends on timing, and only the hardest cells reach the last level.
    assert min(mean_lengths(tree_of(shape, dtype))) < len(whole.code) / 3


def bytecode_of(formula, dim=2):
    return FormulaBytecode(Program(FormulaTracer(formula).trace((vector(dim),))))


@pytest.mark.parametrize("dim", [2, 3])
def test_the_machine_differentiates_and_bounds_as_the_transforms_do(dim, monkeypatch):
    def formula(p):
        draw = random.Random(dim)
        return sum(odd_term(draw, p) for _ in range(20)) + sk.value_noise(p)

    bytecode, lo = bytecode_of(formula, dim), uniform(-1, 1, 300, dim)
    body = whole_function(formula)
    values, slopes = bytecode.values_and_slopes(lo, {})
    is_finite = np.isfinite(values)
    assert_close(slopes[is_finite], sk.length(sk.gradient(body)(lo))[is_finite], 1e-9)
    ours, (theirs, _) = bytecode.lower_bounds(lo, lo + 0.01, {}), sk.interval(body)(lo, lo + 0.01)
    assert (ours <= theirs + 1e-9).all()
    # The transform also knows the range of a remainder and of a table. Without that they agree.
    monkeypatch.setattr(interval, "_known_range", lambda *_: None)
    theirs, _ = sk.interval(whole_function(formula))(lo, lo + 0.01)
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


@pytest.mark.parametrize(
    "formula",
    [
        lambda p: sk.min(p.y - 9, sk.clamp(sk.floor(p.x) / sk.floor(p.x), 0, 1) * p.x / p.x),
        lambda p: sk.min(p.y - 9, sk.where(p.x > 0, np.nan, p.y)),
        lambda p: sk.min(p.y - 9, sk.floor(abs(p.x) / 9) * np.inf),
        lambda p: sk.where(abs(p.x / p.x) >= 0, p.y, 7),
        lambda p: sk.min(abs(p.x) - 1, -1) + sk.max(0, sk.min(p.x, 0)),
    ],
)
def test_neither_nan_nor_a_tie_decides_a_choice(formula):
    double, points = np.dtype(float), np.array([[0.0, 0.5, -0.5], [0.0, 0.1, 0.2]])
    code = bytecode_of(formula).linked({}, double).code
    [short] = shortened([code], np.full((1, 1, 2), -1.0), np.full((1, 1, 2), 1.0), double)
    for mode in (MachineWriter, GRADIENT_WRITERS[2]):
        table = ClosureTable(mode, double, [code.ctypes.data, short.ctypes.data])
        np.testing.assert_array_equal(*(table.run(row, points, mode.parts) for row in (0, 1)))


def test_cells_grow_where_the_points_are(eager):
    """The floor makes the shape infinite, so its region says nothing of where the letters are."""
    shape = sk.field(lambda p: sk.min(lettering(p / 100, count=60), p.y + 200), dim=2, lipschitz=1)
    # Scattered points gain less from small cells the more lanes a vector has.
    dtype = np.float32 if lane_count(host(), np.dtype(np.float32)) <= 8 else np.float64
    points = uniform(60, 100, 2**16, 2).astype(dtype)
    first = shape(points)
    for _ in range(12):
        np.testing.assert_array_equal(shape(points), first)
    tree = tree_of(shape, dtype)
    lo, hi = tree.boxes(tree.corners, tree.sides)
    is_used = (tree.nodes[:, FIRST_CHILD] == 0) & (lo < 100).all(axis=1) & (hi > 60).all(axis=1)
    assert is_used.sum() > 16
    assert tree.nodes[is_used, LENGTH].mean() < 100


def test_scattered_points_move_to_compiled_code(eager):
    shape = sk.field(lambda p: lettering(p, count=40), dim=2, lipschitz=1)
    points = uniform(-1, 1, 2**18 + 2**15, 2).astype(np.float32)
    first, bytecode = shape(points), shape.node.analysis._bytecode
    bytecode.native_code(points.dtype).compile()
    for _ in range(2):
        np.testing.assert_array_equal(shape(points), first)
    assert shape.node.analysis.pruned.refinement({}, points.dtype).stage._compiled


def test_a_tree_stops_growing_at_its_limit(monkeypatch):
    monkeypatch.setattr(pruned, "_MAX_BYTES", 2**20)
    shape = sk.field(lambda p: lettering(p, count=60), dim=2, lipschitz=1)
    shape.grid((-1, 1), 700)
    tree = tree_of(shape, np.float32)
    assert 2**19 < tree.size < 2**20 + 16 * tree.codes[0].nbytes


@pytest.mark.parametrize(
    "formula",
    [
        lambda p: sk.loop(2, lambda i, d: d - 0.01, lettering(p, count=40)),
        lambda p: 9 - sum(1 / (sk.length(p - tuple(c)) + 0.1) ** 4 for c in uniform(-1, 1, 99, 2)),
    ],
    ids=["loop", "sum"],
)
def test_what_cannot_be_pruned_is_evaluated_whole(formula):
    shape, points = sk.field(formula, dim=2), uniform(-1, 1, 2000, 2)
    truth = whole_function(formula)(points, backend="numpy")
    assert not shape.node.is_large
    assert_close(shape(points) * shape.node.arguments[0], truth)
    assert (shape.bounds[0] <= points[truth < 0].min(axis=0)).all()


def test_a_large_field_takes_part_in_queries():
    centers = uniform(-1, 1, 100, 3)
    shape = sk.field(lambda p: reduce(sk.min, (3 * sk.length(p - tuple(c)) - 0.3 for c in centers)))
    balls = sk.sphere(0.1).copies(centers)
    assert shape.node.is_large
    assert_close(shape.bounds, balls.bounds, 0.02)
    ours, theirs = (
        sk.raycast(each.rotate(1, (1, 2, 3)) | sk.sphere(0.2), (0, 0, 5), centers - (0, 0, 5))
        for each in (shape, balls)
    )
    np.testing.assert_array_equal(ours.hit, theirs.hit)
    assert_close(ours.normal[ours.hit], theirs.normal[ours.hit], 0.01)


@pytest.mark.parametrize("dim", [2, 3])
def test_like_terms_go_on_a_tape(backend, dim):
    centers, points = uniform(-1, 1, 90, dim), uniform(-1.2, 1.2, 40_000, dim, seed=1)

    def blobs(p):
        return 3 * reduce(sk.min, [sk.dot(p - c, p - c) - 0.01 - DRIFT for c in centers])

    shape, params = sk.field(blobs, dim=dim, lipschitz=1), {"drift": 0.02}
    truth = 3 * (KDTree(centers).query(points)[0] ** 2 - 0.03)
    assert_close(shape.field.distance(points, params=params), truth)
    tables = PrunedTree.of(shape.node.analysis.like_terms._root).tables
    octree = tables.computed({"drift": np.array(0.02)}).snapshot.octree
    assert octree.tapes[octree.cells.word[octree.cells.word >= 0]].mean() < 30
    ours = shape(points[:500], params=params, backend=backend)
    assert_close(ours, truth[:500], 1e-4 if backend == "gl" else 1e-12)
