"""`loft`, against Minkowski interpolation in closed form."""

import pickle

import numpy as np
import pytest
from helpers import assert_close, uniform
from numpy.linalg import norm

import sdfkit as sk

ANGLES = np.linspace(0, 2 * np.pi, 720, endpoint=False) + 0.001
NORMALS = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)


def rounded(half, radius, center=(0, 0)):
    """A rounded rectangle, with its point for each of the normals."""
    shape = sk.rectangle(half, corner_radius=radius, center=center)
    return shape, center + np.sign(NORMALS) * np.subtract(half, radius) + NORMALS * radius


def oval(radii):
    return sk.circle(1).scale(radii), NORMALS * np.square(radii) / norm(NORMALS * radii, axis=1)[
        :, None
    ]


def at_height(points, t):
    return np.c_[points, np.full(len(points), 2 * t - 1)]


def assert_section(loft, t, points, tolerance, **options):
    """The surface passes through the points, which are those for `NORMALS`."""
    assert (loft(at_height(points + tolerance * NORMALS, t), **options) > 0).all()
    assert (loft(at_height(points - tolerance * NORMALS, t), **options) < 0).all()


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (rounded((2, 1), 0.3), rounded((1, 2), 0.3)),
        (rounded((2, 1.5), 0.05), rounded((1, 0.5), 0.4, (1, 0))),
        (rounded((1, 1), 0), rounded((0.5, 0.5), 0.5)),
        (rounded((1, 1), 1), rounded((0.3, 0.3), 0.3, (5, 2))),
        (rounded((1, 1), 1), rounded((0, 0), 0, (0.5, 0))),
        (oval((2, 0.5)), oval((0.6, 1))),
    ],
    ids=["crossed", "radii", "square to round", "apart", "cone", "inexact"],
)
def test_convex_sections_are_minkowski_interpolations(a, b):
    loft = a[0].loft(b[0], 1)
    for t in (0.1, 0.5, 0.8):
        assert_section(loft, t, (1 - t) * a[1] + t * b[1], 2e-3)


@pytest.mark.parametrize(("size", "place"), [(1e-3, 0), (1e3, 0), (1, 1e4)])
def test_any_size_and_place(size, place):
    a, b = (rounded(np.multiply(half, size), 0.3 * size, (place, 0)) for half in ((2, 1), (1, 2)))
    assert_section(a[0].loft(b[0], 1), 0.5, (a[1] + b[1]) / 2, 1e-3 * size)


def test_a_duct_keeps_its_wall():
    (a, outer_a), (b, outer_b) = rounded((2, 1), 0.3), rounded((0.7, 0.7), 0.7)
    duct = (a - a.offset(-0.1)).loft(b - b.offset(-0.1), 1)
    outer = (outer_a + outer_b) / 2
    for depth, sign in ((-0.002, 1), (0.002, -1), (0.098, -1), (0.102, 1), (0.4, 1)):
        assert (np.sign(duct(at_height(outer - depth * NORMALS, 0.5))) == sign).all()


def test_smooth_concave_profiles_give_no_crease():
    a, b = sk.arc(1, 1.9, thickness=0.8), sk.arc(0.7, 1, thickness=0.3)
    section = a.loft(b, 1).slice(0)
    [outline] = section.outlines(resolution=400)
    normals = section.normal(outline) @ (1, 1j)
    assert np.degrees(abs(np.angle(normals / np.roll(normals, 1)))).max() < 5


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (sk.circle(0.4), sk.pentagram(1)),
        (sk.circle(1), sk.circle(0.4).translate((0.8, 0)).mirror((1, 0))),
        (sk.ring(0.8, 0.3), sk.rectangle(0.7)),
        (sk.horseshoe(0.6, 0.7, 0.3), sk.horseshoe(0.6, 0.7, 0.3).rotate(3)),
        (sk.rectangle((1, 0.05), angle=0.7), sk.rectangle((1, 0.05), angle=-0.7)),
    ],
    ids=["star", "fork", "hole", "reversed", "bars"],
)
def test_any_profiles_are_the_ends_of_a_bound(a, b):
    loft, points = a.loft(b, 1), uniform(-1.3, 1.3, 20_000, 3)
    for t, end in ((1e-9, a), (1 - 1e-9, b)):
        np.testing.assert_array_equal(loft(at_height(points[:, :2], t)) < 0, end(points[:, :2]) < 0)
    assert (loft(at_height(points[:, :2], 0.5)) < 0).mean() > 0.02
    assert norm(loft.gradient(points), axis=1).max() <= 1 + 1e-9


def test_a_scaled_copy_of_text_keeps_its_form():
    word, points = sk.text("Ag"), uniform(-0.5, 1.5, 5000, 2)
    truth = word.scale(0.75)(points)
    section = word.loft(word.scale(0.5), 1)(at_height(points, 0.5))
    assert ((section < 0) == (truth < 0))[abs(truth) > 1e-3].all()


def test_params_and_paint(backend):
    a = sk.rectangle((sk.Param("width", 1), 1), corner_radius=0.3).color("red")
    loft = pickle.loads(pickle.dumps(a.loft(sk.circle(0.5).color("blue"), 1)))
    for width in (1, 3):
        points = (rounded((width, 1), 0.3)[1] + NORMALS / 2) / 2
        assert_section(loft, 0.5, points, 2e-3, params={"width": width}, backend=backend)
    assert_close(loft.field.color((0.5, 0.5, 0.5)), (0.25, 0, 0.75))


def test_glsl_with_params(validate_glsl):
    loft = sk.rectangle((sk.Param("width", 1), 1)).loft(sk.circle(0.5), 1)
    with pytest.raises(ValueError, match="cannot follow the Param 'width'"):
        sk.to_glsl(loft)
    validate_glsl(sk.to_glsl(sk.rectangle(1).loft(sk.circle(0.5), sk.Param("height", 1))))
    assert "mainImage" in sk.to_shadertoy(loft)


def test_an_unbounded_profile_is_refused():
    with pytest.raises(ValueError, match="must be bounded"):
        sk.half_plane().loft(sk.circle(1), 1)
