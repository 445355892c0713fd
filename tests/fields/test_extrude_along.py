"""`extrude_along`, against closed forms and brute force."""

import numpy as np
import pytest
from helpers import assert_close, uniform
from numpy.linalg import norm
from scipy.spatial import KDTree

import sdfkit as sk

PROFILE = sk.triangle((-0.2, -0.1), (0.3, -0.15), (0, 0.3))
ELBOW = [(0, 0, 0), (0, 0, 2), (2, 0, 2)]


def helix(count, turns, rise):
    angles = np.linspace(0, 2 * np.pi * turns, count)
    return np.c_[np.sin(angles), angles * rise / (2 * np.pi), np.cos(angles)]


def test_a_straight_path_is_an_extrusion(backend):
    path = [(0, 0, -1), (0, 0, -0.9), (0, 0, -0.9), (0, 0, 0.3), (0, 0, 1)]
    points = uniform(-1.5, 1.5, 500, 3) * (0.3, 0.3, 1)
    assert_close(
        PROFILE.extrude_along(path)(points, backend=backend), PROFILE.extrude(1)(points), 1e-5
    )


def test_a_path_along_y_lays_the_profile_on_the_ground():
    lo, hi = PROFILE.extrude_along([(0, 0, 0), (0, 1, 0)]).bounds
    assert_close([lo, hi], [(-0.2, 0, -0.3), (0.3, 1, 0.15)])


def test_a_closed_square_is_a_mitred_frame_without_seams():
    corners = [(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)]
    frame = sk.rectangle((0.2, 0.1)).extrude_along(corners, closed=True)
    points = uniform(-1.4, 1.4, 5000, 3) * (1, 0.15, 1)
    inside = (abs(abs(points[:, ::2]).max(axis=1) - 1) < 0.2) & (abs(points[:, 1]) < 0.1)
    np.testing.assert_array_equal(frame(points) < 0, inside)
    assert_close(frame(corners), -0.1)
    assert_close(frame.bounds, [(-1.2, -0.1, -1.2), (1.2, 0.1, 1.2)])
    assert_close(
        sk.rectangle((0.2, 0.1)).extrude_along([*corners, corners[0]])(points), frame(points)
    )


def test_a_circle_is_a_revolution():
    swept, points = PROFILE.extrude_along(helix(2000, 1, 0)), uniform(-1.5, 1.5, 2000, 3)
    assert_close(swept(points), PROFILE.flip((1, 0)).translate((1, 0)).revolve()(points), 1e-3)


@pytest.mark.parametrize(("size", "place"), [(1, 0), (1e-3, 0), (1e3, 0), (1, 1e4)])
def test_a_long_helix_is_a_wire(size, place):
    wire = sk.circle(0.1 * size).extrude_along(helix(20_000, 10, 0.3) * size + place)
    points = uniform(-1.5, 1.5, 2000, 3) * (1, 0.6, 1) + (0, 1.5, 0)
    truth = KDTree(helix(200_000, 10, 0.3)).query(points)[0] - 0.1
    assert_close(wire(points * size + place) / size, truth, 1e-3)


def test_the_profile_does_not_twist():
    """Against a frame that does not twist, a helix's own turns by its torsion."""
    rise = 2.0
    path, slope = helix(3001, 1, rise), rise / (2 * np.pi)
    swept = sk.circle(0.02).translate((0.2, 0)).extrude_along(path)
    outward, tangents = path * (1, 0, 1), sk.normalize(np.gradient(path, axis=0))
    lag = np.linspace(0, 2 * np.pi, len(path))[:, None] * slope / np.hypot(1, slope)
    sides = np.cos(lag) * outward - np.sin(lag) * np.cross(tangents, outward)
    assert_close(swept(path - 0.2 * sides)[200:-200], -0.02, 1e-3)


def test_with_up_a_spring_stays_level():
    path = helix(3001, 3, 2)
    spring = sk.circle(0.02).translate((0.2, 0)).extrude_along(path, up=(0, 1, 0))
    for radius in (0.78, 0.82):
        assert_close(spring(path * (radius, 1, radius))[200:-200], 0, 1e-4)


@pytest.mark.parametrize("up", [None, (0.1, 1, 0)])
@pytest.mark.parametrize("count", [24, 500])
def test_a_knot_closes_without_a_step(count, up):
    a = np.linspace(0, 2 * np.pi, count, endpoint=False) + 0.3
    path = np.c_[np.sin(a) + 2 * np.sin(2 * a), -np.sin(3 * a), np.cos(a) - 2 * np.cos(2 * a)]
    knot = PROFILE.extrude_along(path, closed=True, up=up)
    points = path[np.arange(20_000) % count * (np.arange(20_000) % 2)] + uniform(
        -0.4, 0.4, 20_000, 3
    )
    others = points + uniform(-0.02, 0.02, 20_000, 3, seed=1)
    assert (abs(knot(points) - knot(others)) <= norm(points - others, axis=1) * (1 + 1e-6)).all()
    assert (knot(path) < -0.05).all()


def test_a_buried_end_leaves_no_skin():
    loop = sk.circle(0.2).extrude_along([(0, 0, -2), (0, 0, 2), (2, 0, 2), (2, 0, 0), (0, 0, 0)])
    assert_close(loop((0, 0, 0)), -0.2)


def test_params_and_paint(backend):
    pipe = sk.ring(sk.Param("radius", 0.2), 0.1).color("teal").extrude_along(ELBOW)
    points, params = [(0, 0, 0.3), (1, 0.8, 2), (0, 0.8, 2)], {"radius": 0.8}
    assert_close(pipe(points, params=params, backend=backend), [0.75, -0.05, -0.05], 1e-6)
    assert_close(pipe.bounds_at(params=params)[1], (2, 0.85, 2.85))
    assert_close(pipe.field.color(points[1]), sk.rgb("teal"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sk.sphere(1).extrude_along(ELBOW), "needs a 2D shape"),
        (lambda: sk.half_plane().extrude_along(ELBOW), "profile must be bounded"),
        (lambda: PROFILE.extrude_along([(0, 0), (1, 1)]), "path must have 3 components"),
        (lambda: PROFILE.extrude_along([(0, 0, 0)]), r"path must have shape \(n, 3\)"),
        (lambda: PROFILE.extrude_along([(1, 2, 3)] * 3), "two points that differ"),
        (lambda: PROFILE.extrude_along([(0, 0, 0), (np.nan, 0, 0)]), "must be finite"),
        (lambda: PROFILE.extrude_along([(0, 0, 0), (2, 0, 0), (1, 0, 0)]), r"itself at \[2"),
        (lambda: PROFILE.extrude_along(ELBOW[:2], closed=True), "turns back"),
        (lambda: PROFILE.extrude_along(ELBOW, up=(1, 0, 0)), "up must point across"),
        (lambda: PROFILE.extrude_along([(0, 0, 0), (sk.time, 1, 0)]), "plain numbers"),
        (lambda: PROFILE.extrude_along(ELBOW, closed="yes"), "True or False"),
    ],
)
def test_errors(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()
