"""The default mesh: within its tolerance, lean, closed and free of crossings, with nothing lost."""

import math

import numpy as np
import pytest
from helpers import assert_close
from mesh_checks import crossing_pairs, distances_to, points_on, solid

import sdfkit as sk
from sdfkit.convert.adaptive import specks
from sdfkit.convert.crossing_faces import crossing_faces
from sdfkit.kernels import as_vecs

PART = sk.box(0.75, corner_radius=0.1) - sk.cylinder(0.5, 2)


def sound(shape, **options):
    found = solid(shape.mesh(**options))
    assert crossing_pairs(found) == 0
    return found


def test_a_turned_cube_is_twelve_triangles():
    found = sound(sk.box(1).rotate(1, (1, 2, 3)))
    assert len(found.faces) == 12
    assert_close(found.volume, 8, 1e-5)


@pytest.mark.parametrize(("scale", "place"), [(1, 0), (1e-3, 0), (1e3, 0), (1, 1e4)])
def test_a_part_is_lean_at_any_size_and_place(scale, place):
    mesh = PART.scale(scale).translate((place, 0, 0)).mesh()
    assert len(mesh.faces) < 3000
    assert crossing_pairs(mesh) == 0
    assert abs(PART((points_on(mesh) - (place, 0, 0)) / scale)).max() < 1.5 * 5e-4


@pytest.mark.parametrize("tolerance", [None, 0.02, 3e-4])
def test_the_mesh_and_the_surface_are_near_each_other(tolerance):
    torus, limit = sk.torus(1, 0.3), tolerance or 2.6 * 5e-4
    mesh = torus.mesh(tolerance=tolerance)
    around, along = np.random.default_rng(0).uniform(0, math.tau, (2, 3000))
    radii = 1 + 0.3 * np.cos(around)
    surface = sk.vec3(radii * np.cos(along), 0.3 * np.sin(around), radii * np.sin(along))
    assert limit / 3 < abs(distances_to(mesh, surface)).max() < limit
    assert abs(torus(points_on(mesh))).max() < limit


def test_a_wire_thinner_than_the_tolerance_stays_whole():
    tip = np.array([2, 2.5, 1.5])
    found = sound(sk.box(1) | sk.capsule((0, 0, 0), tip, 5e-4))
    assert found.euler_number == 2
    assert (distances_to(found, np.linspace(0.5, 0.999, 200)[:, None] * tip) < 0).all()


def test_a_thin_tray_keeps_its_volume():
    tray = sk.box((50, 10, 30)) - sk.box((49.97, 10, 29.97)).translate((0, 0.03, 0))
    assert_close(sound(tray).volume / (100 * 20 * 60 - 99.94 * 19.97 * 59.94), 1, 0.01)


@pytest.mark.parametrize("join", [sk.union, sk.difference])
def test_fine_lettering_on_a_large_plate(join):
    letters = sk.text("Bore 8", size=1.5)
    found = sound(join(sk.box((50, 30, 2)), letters.extrude(0.15).translate((0, 0, 2))))
    flat = np.random.default_rng(0).uniform(*letters.bounds, (3000, 2))
    flat, height = flat[abs(letters(flat)) > 0.05], 2.07 if join is sk.union else 1.93
    is_inside = distances_to(found, sk.vec3(flat, height)) < 0
    np.testing.assert_array_equal(is_inside, (letters(flat) < 0) == (join is sk.union))


def test_a_sheet_gets_a_thickness_within_the_tolerance():
    found = sound(sk.box((1, 1, 0)), tolerance=0.02)
    assert 0 < found.extents[2] < 0.02
    assert_close(found.area / 8, 1, 0.02)


def test_a_knife_edge_is_not_ragged():
    found = sound(sk.triangle((0, 0), (1, 0), (0, 0.15)).translate((0.5, 0)).revolve())
    assert found.euler_number == 0
    assert len(found.faces) < 3000


def test_knurling_has_no_faces_that_cross():
    grooves = sk.box((0.4, 9, 0.4)).rotate(math.pi / 4, (0, 1, 0)).translate((5, 0, 0))
    grooves = grooves.repeat_polar(12)
    assert sound(sk.cylinder(5, 3) - grooves.twist(0.12) - grooves.twist(-0.12)).volume < 470


@pytest.mark.parametrize(
    ("other", "volume"),
    [
        (sk.box(1).translate((2, 2, 0)), 16),
        (sk.cylinder(0.5, 0.5).translate((1.5, 0, 0)), 8 + math.pi / 4),
    ],
)
def test_parts_that_touch_along_a_line_are_fused(other, volume):
    found = sound(sk.box(1) | other)
    assert (found.body_count, found.euler_number) == (1, 2)
    assert_close(found.volume / volume, 1, 2e-3)
    assert_close((sk.box(1) | other).volume() / volume, 1, 2e-4)


def test_flutes_that_meet_on_an_axis():
    vase = sk.cylinder(1, 1).displace(lambda p: 0.05 * sk.sin(6 * sk.atan2(p.z, p.x)))
    found = sound(vase, tolerance=0.01)
    points = np.random.default_rng(0).uniform(-1.1, 1.1, (5000, 3))
    gaps = distances_to(found, points)
    is_clear = abs(gaps) > 0.01
    np.testing.assert_array_equal(gaps[is_clear] < 0, vase(points[is_clear]) < 0)


def test_the_shell_of_a_twisted_bar():
    bar = sk.box((1, 2, 0.6)).twist(0.5)
    found = sound(bar.shell(0.1, side="inside"), tolerance=0.008)
    assert found.euler_number == 4
    depths = distances_to(bar.mesh(), found.vertices)
    assert np.minimum(abs(depths), abs(depths + 0.1)).max() < 0.005


def test_a_formula_that_is_nearly_flat_at_its_surface():
    found = sound(sk.field(lambda p: (sk.dot(p, p) - 1) ** 3 + 1e-3 * (sk.dot(p, p) - 1), dim=3))
    assert abs(np.linalg.norm(points_on(found), axis=1) - 1).max() < 1e-3


def test_paint_keeps_its_border_on_a_flat_face():
    def paint(p):
        return sk.where(p.x + 0.3 * p.y > 0.2, (1, 0, 0), (0, 0, 1.0))

    mesh = sk.box(1).color(paint).mesh()
    found = solid(mesh)
    reds = mesh.colors[mesh.faces, 0].mean(axis=1)
    is_red = found.triangles_center @ (1, 0.3, 0) > 0.2
    assert abs(reds - is_red) @ found.area_faces < 8.2 * 2e-3  # the border, times two tolerances
    assert len(mesh.faces) < 4000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tolerance": 0}, "at least 2e-06"),
        ({"tolerance": math.nan}, "at least"),
        ({"tolerance": "fine"}, "got 'fine'"),
        ({"tolerance": 0.1, "resolution": 8}, "not both"),
    ],
)
def test_a_bad_tolerance_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        sk.box(1).mesh(**options)


@pytest.mark.parametrize(
    ("tip", "touches"), [((0.25, 0.25, 0), True), ((0.5, 0, 0), True), ((0.25, 0.25, 1e-9), False)]
)
def test_a_vertex_on_another_face_counts_as_crossing(tip, touches):
    points = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), tip, (0, 0, 1), (1, 0, 1)], float)
    faces = np.array([(0, 1, 2), (3, 4, 5)])
    assert crossing_faces(as_vecs(points), faces, np.ones(2, bool), 0, -1).all() == touches


def test_a_mesh_whose_faces_stay_crossed_is_refused(monkeypatch):
    monkeypatch.setattr(specks, "_is_broken", lambda points, faces, *_: np.ones(len(faces), bool))
    with pytest.raises(ValueError, match="leaves faces crossing"):
        sk.box(1).mesh(tolerance=0.05)


def test_a_bore_that_touches_the_sides_of_its_block():
    found = sound(sk.box(1) - sk.cylinder(1, 2), tolerance=0.01)
    assert_close(found.volume, 8 - 2 * math.pi, 0.05)
