"""Volumes, areas and samples, against closed forms."""

import math

import numpy as np
import pytest
from helpers import assert_close

import sdfkit as sk

PI = math.pi


@pytest.mark.parametrize(
    ("shape", "volume", "area"),
    [
        (sk.sphere(1), 4 / 3 * PI, 4 * PI),
        (sk.torus(3e3, 1e3).translate((1e6, 0, 0)), 6e9 * PI**2, 12e6 * PI**2),
        (sk.box((1e-3, 2e-3, 3e-3)).rotate(1, (1, 2, 3)), 48e-9, 88e-6),
        (sk.box(1) - sk.cylinder(0.5, 1), 8 - PI / 2, 24 + 1.5 * PI),
        (sk.box(1) | sk.box(1).translate((2, 0, 0)), 16, 40),
        (sk.sphere(1).shell(0.02), 4 / 3 * PI * (1.01**3 - 0.99**3), 8 * PI * 1.0001),
        (sk.field(lambda p: sk.dot(p, p) - 4, dim=3), 32 / 3 * PI, 16 * PI),
    ],
)
def test_volume_and_area(shape, volume, area):
    assert_close([shape.volume() / volume, shape.area() / area], 1, 1e-4)


def test_in_2d():
    washer = sk.rectangle((2, 1)) - sk.circle(0.5)
    assert_close(
        [washer.area(), washer.volume(), washer.perimeter()], [8 - PI / 4] * 2 + [12 + PI], 1e-5
    )


def test_params_bounds_and_nothing():
    assert_close(sk.box(sk.Param("half", 1)).volume(params={"half": 2}), 64, 1e-6)
    assert_close(sk.plane().volume(bounds=(-1, 1)), 4, 1e-6)
    assert (sk.sphere(1) - sk.sphere(2)).volume() == (sk.circle(1) - sk.circle(2)).area() == 0


def test_samples_are_even_and_on_the_surface():
    pipe = sk.box(1) - sk.cylinder(0.5, 1)
    points, normals = pipe.sample(20_000)
    in_bore = np.hypot(points[:, 0], points[:, 2]) < 0.5 + 1e-6
    assert_close(in_bore.mean(), 2 * PI / (24 + 1.5 * PI), 3e-3)
    assert_close(abs(points[~in_bore]).max(axis=1), 1, 1e-6)
    assert_close(normals[in_bore], points[in_bore] * (-2, 0, -2), 1e-4)


def test_a_seed_repeats_its_samples():
    first, again, other = (sk.circle(2).sample(50, seed) for seed in (1, 1, 2))
    assert_close(first.points, 2 * first.normals, 1e-6)
    np.testing.assert_array_equal(first.points, again.points)
    assert not np.allclose(first.points, other.points)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sk.plane().volume(), "volume: the shape is unbounded"),
        (lambda: sk.sphere(1).perimeter(), "2D"),
        (lambda: sk.sphere(1).sample(-1), "count must be"),
        (lambda: (sk.sphere(1) - sk.sphere(2)).sample(1), "empty"),
    ],
)
def test_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_volume_of_a_long_wire():
    assert abs(sk.cylinder(0.875, 150).volume() / (math.pi * 0.875**2 * 300) - 1) < 2e-4
