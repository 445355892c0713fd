"""Offsets and shells lie at the distance asked, whatever the field's slope."""

import pickle

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk
from sdfkit.fields.nodes.redistanced import Redistanced

PAIR = sk.box(1) | sk.box(1).translate((2, 0, 0))
LONG_BOX = sk.box((2, 1, 1)).translate((1, 0, 0))
TUBE = sk.rectangle((0.25, 1)).translate((0.75, 0)).revolve()
DRUM = sk.cylinder(1, 1)

# Each field is only a bound, or an estimate, of the exact shape beside it.
TWINS = {
    "twisted": (sk.cylinder(0.6, 1).twist(1.5), sk.cylinder(0.6, 1)),
    "stretched_box": (sk.box(0.4).scale((1, 1, 4)), sk.box((0.4, 0.4, 1.6))),
    "stretched_ball": (sk.sphere(0.5).scale((1, 3, 2)), sk.ellipsoid((0.5, 1.5, 1))),
    "stretched_disc": (sk.circle(1).scale((1.5, 0.3)), sk.ellipse((1.5, 0.3))),
    "elongated": (
        sk.sphere(0.1).elongate((0.9, 0.5, 0.3)),
        sk.box((1, 0.6, 0.4), corner_radius=0.1),
    ),
    "formula": (sk.field(lambda p: sk.dot(p, p) ** 2 - 1), sk.sphere(1)),
    "abutting": (PAIR, LONG_BOX),
    "overlapping": (sk.box(1) | sk.box((1.02, 1, 1)).translate((1.98, 0, 0)), LONG_BOX),
    "flush_cut": (DRUM - sk.cylinder(0.5, 1), TUBE),
    "barely_cut": (DRUM - sk.cylinder(0.5, 1.01), TUBE),
}


def near_surface(exact, reach, count=1500):
    lo, hi = exact.bounds
    points = lo - 0.3 + uniform(0, 1, count, exact.dim) * (hi - lo + 0.6)
    return exact.closest_point(points) + uniform(-1.5, 1.5, count, exact.dim, seed=1) * reach


def assert_same_solid(ours, truth, points, reach, **options):
    """The two agree on the side, and on the distance near their surface, within 2% of the reach."""
    found, expected = ours(points, **options), truth(points)
    is_near = abs(expected) < 0.2 * reach
    assert is_near.sum() > 20
    assert abs(found - expected)[is_near].max() < 0.02 * reach
    np.testing.assert_array_equal((found < 0)[~is_near], (expected < 0)[~is_near])
    assert (abs(found) < abs(expected) + 0.02 * reach).all()


@pytest.mark.parametrize("name", TWINS)
def test_a_wall_is_as_thick_as_asked(name):
    bound, exact = TWINS[name]
    wall = bound.shell(sk.Param("wall", 1.0))
    for thickness in (0.02, 0.3):
        points, truth = near_surface(exact, thickness / 2), exact.shell(thickness)
        assert_same_solid(wall, truth, points, thickness / 2, params={"wall": thickness})


@pytest.mark.parametrize("name", ["twisted", "abutting", "flush_cut", "stretched_disc"])
def test_an_offset_goes_as_far_as_asked_either_way(name):
    bound, exact = TWINS[name]
    grown, points = bound.offset(sk.Param("r", 0.0)), near_surface(exact, 0.1)
    for r in (0.1, -0.1):
        assert_same_solid(grown, exact.offset(r), points, 0.1, params={"r": r})
    assert_close(grown(points), bound(points))


@pytest.mark.parametrize(("side", "middle"), [("inside", -0.05), ("outside", 0.05)])
def test_a_wall_on_one_side(backend, side, middle):
    bound, exact = TWINS["stretched_box"]
    points = near_surface(exact, 0.1, 600)

    def truth(points):
        return abs(exact(points) - middle) - 0.05

    on_its_side = points[exact(points) * middle > 0]
    wall = bound.shell(0.1, side=side)
    assert_same_solid(wall, truth, on_its_side, 0.1, backend=backend)
    assert (wall(points)[exact(points) * middle < 0] > 0).all()
    assert_close(exact.shell(0.1, side=side)(points), truth(points))


@pytest.mark.parametrize(("scale", "place"), [(1e-3, 0), (1e3, 0), (1, 1e4)])
def test_walls_at_any_size_and_place(scale, place):
    def placed(shape):
        return shape.rotate(1, (1, 2, 3)).scale(scale).translate((place, 0, -place))

    for name in ("stretched_box", "abutting"):
        bound, exact = TWINS[name]
        turn = sk.rotation_3d((1, 2, 3), 1)
        points = near_surface(exact, 0.05) @ turn.T * scale + (place, 0, -place)
        ours, truth = (placed(each).shell(0.1 * scale) for each in (bound, exact))
        assert_same_solid(ours, truth, points, 0.05 * scale)


def test_a_seam_gets_no_wall_and_its_ends_no_gap():
    on_seam = uniform(-1, 1, 500, 3) * (0, 1, 1) + (1, 0, 0)
    np.testing.assert_array_equal(PAIR.shell(0.2)(on_seam) < 0, LONG_BOX(on_seam) > -0.1)
    step = sk.rectangle((2, 1)) | sk.rectangle(0.5).translate((0, 1.5))
    assert_close(step.shell(0.2)([(0.47, 0.96), (0.44, 0.92)]), [-0.05, 0], 1e-4)


def test_a_thread_keeps_its_clearance():
    def thread(p):
        from_crest = sk.abs(sk.fract(p.y + sk.atan2(p.z, p.x) / (2 * np.pi)) - 0.5)
        return sk.length(p.xz) - sk.clamp(4.1 - 1.7 * from_crest, 3.5, 4)

    bolt = sk.field(thread, bounds=(-5, 5))
    heights = uniform(-1, 1, 200)
    hits = sk.raycast(bolt.offset(0.1), sk.vec3(6, heights, 0), (-1, 0, 0)).position
    assert_close(np.linalg.norm(bolt.closest_point(hits) - hits, axis=1), 0.1, 2e-3)


def test_thin_parts_thicken_but_skins_do_not():
    sheet = sk.box((0.3, 0.3, 0)).scale((1, 2, 1)).translate((3, 0, 0))
    grown = (TWINS["flush_cut"][0] | sheet).offset(0.1)
    assert_close(grown([(3, 0.7, 0), (3, 0, 0.05)]), [0, -0.05], 1e-4)
    assert grown((0, 1, 0)) > 0


def test_offsets_within_offsets():
    lumps = sk.sphere(0.5).scale((1, 2, 1)) | sk.sphere(0.5).scale((1, 2, 1)).translate((1.1, 0, 0))
    hollow = lumps.offset(0.1).shell(0.2, side="inside")
    assert hollow((0.55, 0, 0)) > 0  # where the two have grown together
    assert_close(hollow([(0, 1.1, 0), (0, 0.9, 0), (-0.6, 0, 0), (-0.4, 0, 0)]), 0, 2e-3)
    for _ in range(2):
        hollow = hollow.scale((1, 1, 1.1)).shell(0.01)
    with pytest.raises(ValueError, match="at most 4 offsets and shells"):
        hollow.scale((1, 1, 2)).offset(0.1)


def test_a_run_of_offsets_is_one_search():
    egg = sk.sphere(1).scale((1, 3, 1))
    for _ in range(20):
        egg = egg.offset(0.01)
    assert_close(egg((0, 3.2, 0)), 0, 1e-3)


@pytest.mark.parametrize(
    "shape",
    [
        sk.box(1).shell(0.1),
        PAIR.offset(0.1).offset(0.2),
        PAIR.shell(0.1, side="outside"),
        (sk.box(1) - PAIR.translate((1, 1, 0))).offset(-0.1),
        (sk.circle(1) | sk.rectangle(0.9)).offset(0.1).extrude(1).offset(0.1),
        sk.torus(1, 0.2).copies(np.eye(3)).offset(0.1),
    ],
)
def test_what_is_exact_on_the_side_asked_pays_nothing(shape):
    assert not any(isinstance(node, Redistanced) for node in shape.field.nodes)


def test_the_shader_idiom_is_the_value_less_a_number():
    egg, points = sk.sphere(1).scale((1, 3, 1)), uniform(-2, 2, 100, 3)
    assert_close(egg.offset(0.2, exact=False)(points), egg(points) - 0.2)
    assert_close(egg.shell(0.2, exact=False)(points), abs(egg(points)) - 0.1)


def test_a_wall_has_the_normal_and_the_paint_of_its_shape(backend):
    bound, exact = TWINS["stretched_ball"]
    on_top = exact.closest_point(uniform(-2, 2, 200, 3))
    wall, normals = bound.color("red").shell(0.04), exact.normal(on_top)
    assert_close(wall.normal(on_top + 0.02 * normals, backend=backend), normals, 0.03)
    assert_close(wall.field.color(on_top, backend=backend), [(1, 0, 0)] * len(on_top))


def test_walls_in_a_large_union_and_in_a_pickle():
    bound, exact = TWINS["stretched_box"]
    places = np.indices((9, 1, 9)).reshape(3, -1).T * 4.0
    field = sk.union(*(bound.shell(0.1).translate(place) for place in places))
    points = near_surface(exact, 0.05) + places[np.arange(1500) % len(places)]
    truth = exact.shell(0.1).copies(places)
    assert_same_solid(pickle.loads(pickle.dumps(field)), truth, points, 0.05)


def test_options_show_in_the_repr_and_are_checked():
    egg = sk.sphere(1).scale((1, 3, 1))
    assert repr(egg.shell(0.5, side="inside")).endswith("1)).shell(0.5, side='inside')")
    assert repr(egg.offset(0.5, exact=False)).endswith("1)).offset(0.5, exact=False)")
    with pytest.raises(ValueError, match="side must be 'center', 'inside' or 'outside'"):
        egg.shell(0.1, side="centre")
    with pytest.raises(TypeError, match="exact must be True or False"):
        egg.offset(0.1, exact="no")
