"""Rays hit where a field is negative or a shape is thin on purpose, and nowhere else."""

import numpy as np
import pytest
from helpers import assert_close

import sdfkit as sk

PIPE = sk.box(1) - sk.cylinder(0.5, 1)
SHEET = sk.facet((-3, 0, -3), (3, 0, -3), (0, 0, 3))

# Each takes how far its cutter overshoots, and a function that places a part.
CUTS = {
    "bore": lambda more, place: place(sk.box(1) - sk.cylinder(0.5, 1 + more)),
    "parts placed apart": lambda more, place: (
        place(sk.box((1, 0.7, 1)))
        - place(sk.cylinder(0.5, 0.3 + more).translate((0, 0.4 + more, 0)))
    ),
    "curved": lambda more, place: (
        place(sk.sphere(1)) - place(sk.sphere(1 + more) & sk.box(0.6).translate((0.5, 0.6, 0.5)))
    ),
    "touching": lambda more, place: (
        place(sk.box(0.7).translate((-0.6 - more, 0, 0)))
        & place(sk.box(0.7).translate((0.8, 0, 0)))
        | place(sk.sphere(0.3))
    ),
    "stretched": lambda more, place: place(
        (sk.box(1) - sk.cylinder(0.5, 1 + more)).scale((1, 0.1, 0.6))
    ),
}


def heart(p):
    return (p.x**2 + 2.25 * p.z**2 + p.y**2 - 1) ** 3 - (p.x**2 + 0.1125 * p.z**2) * p.y**3


def random_rays(count):
    random = np.random.default_rng(0)
    origins = 4 * sk.normalize(random.normal(size=(count, 3)))
    return origins, sk.normalize(random.uniform(-1, 1, (count, 3)) - origins)


def share_that_differs(found, expected, tolerance):
    return np.mean(~np.isclose(found, expected, rtol=0, atol=tolerance))


@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
@pytest.mark.parametrize(("size", "far"), [(1e-3, 0), (1e3, 0), (1, 1e4)])
def test_a_flush_cut_is_like_one_that_overshoots(cut, size, far):
    def place(part):
        return part.rotate(1.1, (1, 2, 3)).scale(size).translate((far, -far, 0))

    origins, directions = random_rays(1000)
    origins = origins * size + (far, -far, 0)
    expected = sk.raycast(cut(0.2, place), origins, directions).distance
    found = sk.raycast(cut(0, place), origins, directions).distance
    assert share_that_differs(found, expected, 1e-4 * size) == 0
    found = sk.raycast(cut(0, place), np.float32(origins), np.float32(directions)).distance
    assert share_that_differs(found, expected, 0.1 * size) < 0.003


@pytest.mark.parametrize(
    ("shape", "origin", "direction", "distance"),
    [
        (PIPE, (0, 3, 0), (0, -1, 0), np.inf),
        (PIPE, (0, 1, 0), (0, 1, 0), np.inf),
        (PIPE, (0, 1, 0), (0, 0, 0), np.inf),
        (PIPE, (0.7, 1, 0), (0, 1, 0), 0),
        (PIPE, (0, 1, 0), (1, 0, 0), 0.5),
        (PIPE | SHEET, (0, 3, 0), (0, -1, 0), 3),
        (PIPE | SHEET, (0, 3, 2), (0, -1, 0), 3),
        ((PIPE | SHEET) - sk.sphere(0.2), (0, 3, 0), (0, -1, 0), np.inf),
        (sk.box((1, sk.Param("h", 1), 1)) - sk.cylinder(0.5, 1), (0, 3, 0), (0, -1, 0), np.inf),
        (sk.box((1, sk.Param("h", 0), 1)) - sk.cylinder(0.5, 1), (0.7, 3, 0), (0, -1, 0), 3),
        (sk.box(1) ^ sk.box(1), (0, 3, 0), (0, -1, 0), np.inf),
        ((sk.box(1) | sk.box(1).translate((2, 0, 0))) - sk.sphere(0.1), (1, 3, 0), (0, -1, 0), 2),
        (sk.rectangle(1) - sk.rectangle(0.5, center=(0, 0.5)), (0, 3), (0, -1), 3),
        (sk.plane() | sk.box(1).translate((9, 0, 0)), (0, 1e-4, 0), (1, 0, 0), 8),
    ],
)
@pytest.mark.parametrize("route", [None, "gl"])
def test_skins_sheets_and_rays_that_skim(route, shape, origin, direction, distance):
    assert_close(sk.raycast(shape, origin, direction, backend=route).distance, distance, 2e-3)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_wall_far_thinner_than_the_tolerance_is_hit(dtype):
    origins, directions = (each.astype(dtype) for each in random_rays(2000))
    expected = sk.raycast(sk.tube(1, 0.6, 1e-4), origins, directions).distance
    cut = sk.cylinder(1 + 5e-5, 0.6) - sk.cylinder(1 - 5e-5, 0.6)
    found = sk.raycast(cut, origins, directions, tolerance=1e-3).distance
    assert share_that_differs(found, expected, 0.05) < 0.01


def test_a_plate_with_many_flush_holes():
    centers = np.stack(np.meshgrid(range(-4, 5), 0, range(-4, 5)), axis=-1).reshape(-1, 3)
    plate = sk.box((5, 0.2, 5)) - sk.cylinder(0.3, 0.2).copies(centers)
    origins = np.random.default_rng(0).uniform((-4.4, 1, -4.4), (4.4, 2, 4.4), (2**16, 3))
    beside = np.hypot(*(origins - np.rint(origins))[:, ::2].T) - 0.3
    hit = sk.raycast(plate, origins, (0, -1, 0)).hit
    assert (hit == (beside > 0))[abs(beside) > 1e-4].all()


@pytest.mark.parametrize(
    "formula",
    [
        heart,
        lambda p: sk.max(sk.dot(sk.sin(p * 6), sk.cos(p.yzx * 6)), sk.length(p) - 1),
        lambda p: sk.tanh(300 * (sk.length(p) - 1)),
        lambda p: sk.sd_torus(p, 1, 0.3) ** 5,
        lambda p: sk.max(sk.sd_box(p, 1), -sk.sd_cylinder(p, 0.5, 1)),
    ],
    ids=["zero gradient", "gyroid", "steep", "flat", "flush"],
)
def test_rays_stop_where_a_formula_first_turns_negative(formula):
    def on_points(p: sk.Vec3):
        return formula(p)

    (origins, directions), along = random_rays(300), np.linspace(2, 6, 2001)
    is_inside = (
        sk.function(on_points)(origins[:, None] + directions[:, None] * along[:, None]) < -1e-30
    )
    expected = np.where(is_inside.any(axis=1), along[is_inside.argmax(axis=1)], np.inf)
    found = sk.raycast(sk.field(formula), origins, directions).distance
    assert share_that_differs(found, expected, 0.003) < 0.01


def test_a_formula_that_is_never_negative_is_a_sheet():
    hollow = sk.field(lambda p: abs(sk.length(p) - 1))
    assert_close(sk.raycast(hollow, [(0, 3, 0), (0, 0, 0)], (0, -1, 0)).distance, [2, 1], 1e-5)
