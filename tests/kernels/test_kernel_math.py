"""The math of kernels, against SciPy and brute force, and at its degenerate cases."""

from itertools import pairwise

import numpy as np
import pytest
from helpers import assert_close, run, uniform
from scipy.spatial.transform import Rotation

import sdfkit as sk
from sdfkit import kernels as k
from sdfkit.kernels import Mat, Record, Rows, Vec, kernel
from sdfkit.kernels.inlining import VEC3, inlined
from sdfkit.lang.types import FLOAT
from sdfkit.math.rotation_vectors import rotation_from_vector
from sdfkit.math.triangles import project_on_triangle


class Case(Record):
    p: Vec
    a: Vec
    b: Vec
    c: Vec
    clamped: float
    unit: Vec
    rotation: Mat
    on_segment: Vec
    on_triangle: Vec
    cofactors: Mat
    with_outer: Mat


@kernel
def _evaluate(cases: Rows[Case]) -> None:
    for case in cases:
        p, a, b, c = case.p, case.a, case.b, case.c
        case.clamped = k.clamp(p[0], p[1], p[2])
        case.unit, case.rotation = k.unit_or_up(p), k.rotation_matrix(p)
        case.on_segment = k.closest_on_segment(p, a, b)
        case.on_triangle = k.closest_on_triangle(p, a, b, c)
        case.cofactors = k.cofactor_matrix(k.mat(a, b, c))
        case.with_outer = k.add_outer_product(k.mat(a, b, c), p, 3)


def evaluate(field, p, *corners):
    cases = k.allocate(Case, len(p))
    for name, points in zip("pabc", (p, *corners), strict=False):
        cases[name] = k.padded(points)
    _evaluate(cases)
    if field == "clamped":
        return cases[field]
    assert not cases[field][..., 3].any()
    return cases[field][..., :3]


def test_clamp():
    given = [(0.5, 0, 1), (-1, 0, 1), (np.inf, 0, 1), (np.nan, -2, 1), (0, 3, 2), (4, 0, np.inf)]
    assert evaluate("clamped", given).tolist() == [0.5, 0, 1, -2, 2, 4]


def test_unit_or_up():
    p = uniform(-1, 1, 60, 3)
    scales = np.logspace(-140, 140, 60)[:, None]
    assert_close(evaluate("unit", p * scales), p / np.linalg.norm(p, axis=1, keepdims=True))
    no_direction = [(0, 0, 0), (3e-162, 0, 0), (1e-200, 0, 0), (np.nan, 0, 0)]
    assert (evaluate("unit", no_direction) == (0, 1, 0)).all()


def test_rotation_matrix():
    turns = uniform(-1, 1, 400, 3) * np.logspace(-12, 1.5, 400)[:, None]
    expected = Rotation.from_rotvec(turns).as_matrix().transpose(0, 2, 1)
    assert_close(evaluate("rotation", turns), expected, 1e-14)
    still, tiny = evaluate("rotation", [(0, 0, 0), (0, 0, 1e-200)])
    assert (still == np.eye(3)).all()
    assert tiny[0].tolist() == [1, 1e-200, 0]


def nearest_of(candidates, p):
    return candidates[np.linalg.norm(candidates - p, axis=1).argmin()]


def nearest_by_least_squares(p, *corners):
    """The nearest point lies inside a corner, an edge or the face, so try the span of each."""
    candidates = list(corners)
    for origin, *others in (*pairwise((*corners, corners[0])), corners):
        sides = np.transpose(others - origin)
        weights = np.linalg.lstsq(sides, p - origin)[0]
        if weights.min() >= 0 and weights.sum() <= 1:
            candidates.append(origin + sides @ weights)
    return nearest_of(np.array(candidates), p)


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
@pytest.mark.parametrize("form", ["any", "obtuse", "in line", "doubled corner", "point"])
def test_closest_points(form, scale):
    p, a, b, c = uniform(-1, 1, 4, 150, 3)
    b, c = {
        "any": (b, c),
        "obtuse": (b, (a + b) / 2 + c / 50),
        "in line": (b, 2 * b - a),
        "doubled corner": (a, c),
        "point": (a, a),
    }[form]
    for field, points in (("on_segment", (p, a, b)), ("on_triangle", (p, a, b, c))):
        expected = list(map(nearest_by_least_squares, *points))
        assert_close(evaluate(field, *np.multiply(points, scale)) / scale, expected, 1e-9)


def test_matrices():
    p, *columns = uniform(-1, 1, 4, 20, 3)
    m = np.stack(columns, axis=-1)
    adjugates = np.linalg.inv(m) * np.linalg.det(m)[:, None, None]
    assert_close(evaluate("cofactors", p, *columns), adjugates)  # its columns are their rows
    expected = m + 3 * p[:, :, None] * p[:, None]
    assert_close(evaluate("with_outer", p, *columns), expected.transpose(0, 2, 1))


@sk.function
def _assorted(p: sk.Vec3, q: sk.Vec3, t: sk.Float) -> sk.Vec3:
    """Every kind of node that a kernel can inline."""
    halved = sk.loop(9, lambda i, v: v / 2 + i, p * 9, until=lambda v: v.x < 1)
    mixed = sk.lerp(p.zxy, sk.maximum(q, 0.2), t) + sk.vec3(p.x, p.z, t) / q - sk.vec3(t) + 1
    return halved + sk.where(t > 0, abs(mixed), t * sk.cross(-p, q)) * sk.sin(q) + (1, 2, 3)


_assorted_in_kernel = inlined(_assorted, VEC3, VEC3, FLOAT)


@kernel
def _run_assorted(cases: Rows[Case]) -> None:
    for case in cases:
        case.unit = _assorted_in_kernel(case.p, case.a, case.clamped)


def test_an_inlined_formula_gives_what_numpy_does():
    (p, q), t, cases = uniform(-1, 1, 2, 200, 3), uniform(-1, 1, 200, seed=1), k.allocate(Case, 200)
    cases["p"], cases["a"], cases["clamped"] = k.padded(p), k.padded(q), t
    _run_assorted(cases)
    assert_close(cases["unit"], k.padded(_assorted(p, q, t, backend="numpy")))


def test_a_formula_that_cannot_be_inlined_is_named():
    planar = inlined(sk.function(lambda p: sk.length(p.xy)), VEC3)

    @kernel
    def measure() -> float:
        return planar(k.splat(1))

    with pytest.raises(TypeError, match="cannot be inlined in a kernel: it uses vectors other"):
        measure()


def test_the_formulas_behind_the_helpers_run_on_every_back_end(route):
    p, a, b, c = uniform(-1, 1, 4, 50, 3)
    expected = list(map(nearest_by_least_squares, p, a, b, c))
    assert_close(run(route, project_on_triangle, p, a, b, c), expected, route)
    turns = p * np.logspace(-6, 0.5, 50)[:, None]
    assert_close(
        run(route, rotation_from_vector, turns), Rotation.from_rotvec(turns).as_matrix(), route
    )
