"""`thread`, against the tables of ISO 724 and a dense sample of its surface."""

import numpy as np
import pytest
from helpers import assert_close, uniform
from scipy.spatial import KDTree

import sdfkit as sk


@pytest.mark.parametrize(
    ("diameter", "pitch", "pitch_diameter", "minor"),
    [(3, 0.5, 2.675, 2.459), (8, 1.25, 7.188, 6.647), (24, 3, 22.051, 20.752)],
)
def test_iso_diameters(diameter, pitch, pitch_diameter, minor):
    heights = np.array([0, 0.25, 0.5]) * pitch
    origins = np.c_[0 * heights, heights, 0 * heights + diameter]
    hits = sk.raycast(sk.thread(diameter, pitch, 20), origins, (0, 0, -1))
    np.testing.assert_allclose(
        2 * hits.position[:, 2], [diameter, pitch_diameter, minor], atol=1e-3
    )


@pytest.mark.parametrize(("left_handed", "starts"), [(False, 1), (True, 1), (False, 3)])
def test_it_screws_into_itself(left_handed, starts):
    rod = sk.thread(8, 1.25, 100, left_handed=left_handed, starts=starts)
    rise = (-1 if left_handed else 1) * starts * 1.25 / (2 * np.pi)
    points = uniform(-5, 5, 500, 3)
    assert_close(rod.rotate(1, (0, 1, 0)).translate((0, rise, 0))(points), rod(points), 1e-9)


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
def test_it_is_nearly_the_distance_and_never_more(size):
    phase, angle = np.meshgrid(np.linspace(-1.5, 1.5, 1201), np.linspace(-0.4, 0.4, 401))
    radius = 4 - np.interp(phase % 1, np.array([1, 6, 10, 15]) / 16, [0, 1, 1, 0]) * 0.6765823
    surface = [radius * np.sin(angle), (phase + angle / 2 / np.pi) * 1.25, radius * np.cos(angle)]
    points = uniform(-1, 1, 300, 3) * (0.2, 0.6, 1) + (0, 0, 3.7)
    truth = KDTree(np.reshape(surface, (3, -1)).T).query(points)[0]
    ours = abs(sk.thread(8 * size, 1.25 * size, 20 * size)(points * size)) / size
    assert (ours <= truth + 1e-6).all()
    assert (ours >= 0.997 * truth - 4e-3).all()


def test_a_nut_has_its_clearance(backend):
    rod = sk.thread(8, sk.Param("pitch", 1), 20)
    nut, options = (
        sk.cylinder(7, 3) - rod.offset(0.2),
        {"params": {"pitch": 1.25}, "backend": backend},
    )
    origins = np.c_[np.zeros(20), np.linspace(-1, 1, 20), np.full(20, 6)]
    on_rod = sk.raycast(rod, origins, (0, 0, -1), **options).position
    assert_close(nut(on_rod, **options), 0.2, 2e-3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sk.thread(8, 0, 10), "pitch must be above 0"),
        (lambda: sk.thread(-8, 1, 10), "diameter must be 0 or more"),
        (lambda: sk.thread(8, 30, 1.25), "cuts through a diameter of 8"),
        (lambda: sk.thread(8, 1, 10, starts=0), "starts must be 1 or more"),
        (lambda: sk.thread(8, 1, 10, left_handed="left"), "True or False"),
    ],
)
def test_errors(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()
