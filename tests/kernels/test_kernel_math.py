"""The math of kernels, against SciPy and brute force, and at its degenerate cases."""

from itertools import pairwise

import numpy as np
import pytest
from helpers import assert_close, uniform
from scipy.spatial.transform import Rotation

from sdfkit import kernels as k
from sdfkit.kernels import Mat, Record, Rows, Vec, kernel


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
