"""The probe finds the formula that paints a pixel, and the point that it is given."""

import pickle

import numpy as np
import pytest

import sdfkit as sk
from sdfkit.window.probe import PixelProbe

GAIN = sk.Param("gain", 2.0)


def stripes(p):
    level, width = p.x * GAIN, sk.fwidth(p.x)
    return sk.vec3(level, width, 0)


def grey(p):
    radius = sk.length(p)
    return radius / 2


def read(scene, x, y, orthographic=True):
    """At this point of the plane z = 0, in a picture whose pixels are 0.04 wide there."""
    camera = sk.Camera((0, 0, 10), (0, 0, 0), fov=2 * np.arctan(0.4), orthographic=orthographic)
    probe = PixelProbe(sk.Scene(scene), {"gain": GAIN.node.input})
    return probe.read((200 + x / 0.04, 100 - y / 0.04), (400, 200), camera, {"gain": np.array(3.0)})


@pytest.mark.parametrize("ball", [sk.circle, sk.sphere])
def test_each_part_shows_its_own_formula_in_its_own_space(ball):
    def moved(shape, x):
        return shape.translate((x, 0, 0)[: shape.dim])

    striped = ball(0.5).color(stripes).scale(2)
    parts = moved(striped, 1.9), moved(striped, 3.8), ball(1).color("red")
    shape = sk.union(*parts, moved(ball(1).color(grey), -1.9), k=0.8)
    for x, local in (2.1, 0.1), (2.75, 0.425), (2.95, -0.425):  # the last two are in a blend
        values = read(shape, x, 0.2)["stripes"]
        assert list(values) == ["p", "level", "width", "return"]
        assert list(values["p"][:2]) == pytest.approx([local, 0.1], abs=1e-3)
        assert [values["level"], values["width"]] == pytest.approx([3 * local, 0.02], abs=1e-3)
    radius = 1 if shape.dim == 3 else 0.3
    assert read(shape, -2.2, 0)["grey"]["radius"] == pytest.approx(radius, abs=1e-3)
    assert len(read(shape, 0, 0)) == len(read(shape, 2, 3)) == 1


def test_a_pixel_grows_with_depth_and_slant():
    wall = sk.box((9, 9, 1)).color(stripes).translate((0, 0, -1)).rotate(np.pi / 3, (0, 1, 0))
    assert read(wall, 0, 0)["stripes"]["width"] == pytest.approx(0.08, rel=1e-2)
    far = sk.box((9, 9, 1)).translate((0, 0, -11)).color(stripes)
    assert read(far, 1, 0, orthographic=False)["stripes"]["width"] == pytest.approx(0.08, rel=1e-2)


def test_repeated_and_pruned_parts():
    bead = sk.circle(0.04).color(stripes)
    row = sk.union(*(bead.translate((k / 10, 0)) for k in range(70)))
    for shape in row, bead.repeat((0.1, 0)):
        local = read(shape, 3.12, 0.01)["stripes"]["p"]
        assert list(local) == pytest.approx([0.02, 0.01], abs=1e-4)


def test_a_formula_that_is_lost_or_has_changed_shows_the_true_colour():
    level = 0.25
    shape = sk.circle(1).color(lambda p: level)
    assert read(shape, 0, 0)["formula"]["return"] == 0.25
    level = 0.75
    for each in shape, pickle.loads(pickle.dumps(shape)):
        assert list(read(each, 0, 0)["paint"]["return"]) == [0.25] * 3
