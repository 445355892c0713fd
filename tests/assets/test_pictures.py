"""Shapes from pictures that are large, grainy or partly transparent."""

import numpy as np
import pytest
from helpers import assert_close, uniform
from PIL import ExifTags, Image

import sdfkit as sk
from sdfkit.assets import pictures


def disc(size, center, radius):
    """Its coverage from 0 to 255. The centre is from the picture's, with y up."""
    x, y = (np.arange(n, dtype=np.float32) - (n - 1) / 2 for n in size)
    gaps = np.hypot(x - center[0], y[::-1, None] - center[1]) - radius
    return np.rint(255 * (0.5 - gaps).clip(0, 1)).astype(np.uint8)


def around(center, radius):
    angles = np.linspace(0, 2 * np.pi, 2000)
    return center + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def test_a_large_logo_keeps_its_accuracy_and_its_smallest_dot(tmp_path):
    levels = disc((6400, 4800), (700.3, -200.6), 2000)
    levels[10:12, 10:12] = 255
    Image.fromarray(levels).save(tmp_path / "a.png", compress_level=1)
    shape = sk.load_image(tmp_path / "a.png")
    assert abs(shape(around((700.3, -200.6), 2000))).max() < 0.1
    assert_close(shape((11 - 3200, 2400 - 11)), -1, 0.01)


def test_a_large_grainy_photograph_loads_upright(tmp_path):
    """A dark disc, and a band of middle grey whose grain alone is millions of edges."""
    random, exif = np.random.default_rng(0), Image.Exif()
    levels = 180 - disc((4800, 6400), (300, 900), 1500) // 255 * 180
    levels[-1500:-200, 200:-200] = 90
    levels += random.integers(60, size=levels.shape, dtype=np.uint8)
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(levels)).save(tmp_path / "a.jpg", exif=exif, quality=90)
    with pytest.warns(UserWarning, match=r"a\.jpg has more than 1,048,576 edges, so it is traced"):
        shape = sk.load_image(tmp_path / "a.jpg", width=48)
    assert abs(shape(around((3, 9), 15))).max() < 0.02
    assert_close(shape((3, 9)), -15, 0.02)


@pytest.mark.parametrize("is_smooth", [False, True])
def test_a_long_outline_is_simplified_within_its_tolerance(tmp_path, monkeypatch, is_smooth):
    coarse = np.random.default_rng(0).integers(256, size=(12, 16), dtype=np.uint8)
    image = Image.fromarray(coarse).resize((400, 300))
    (image if is_smooth else image.point(lambda v: 255 * (v > 127))).save(tmp_path / "a.png")
    whole = sk.load_image(tmp_path / "a.png")
    monkeypatch.setattr(pictures, "_QUICK_EDGES", 100)
    simple, points = sk.load_image(tmp_path / "a.png"), uniform(-200, 200, 20_000, 2)
    assert len(simple.node.edges) < len(whole.node.edges) * (0.5 if is_smooth else 1.01)
    assert abs(simple(points) - whole(points)).max() <= 1 / 16


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_colour_key_is_transparency(tmp_path, dtype):
    levels = np.full((8, 8), 200, dtype)
    levels[2:6, 2:4], levels[2:6, 4:6] = 0, 201
    Image.fromarray(levels).save(tmp_path / "a.png", transparency=200)
    assert_close(sk.load_image(tmp_path / "a.png").bounds, [(-2, -2), (2, 2)], 1e-3)


@pytest.mark.parametrize(("inside", "x"), [("dark", -1), ("light", 1)])
def test_what_is_transparent_is_neither_dark_nor_light(tmp_path, inside, x):
    pixels = np.zeros((8, 8, 2), np.uint8)
    pixels[:, 4:, 0] = pixels[2:6, 2:6, 1] = 255
    Image.fromarray(pixels).save(tmp_path / "a.png")
    bounds = sk.load_image(tmp_path / "a.png", inside=inside).bounds
    assert_close(bounds, [(x - 1, -2), (x + 1, 2)], 1e-3)


@pytest.mark.parametrize("color", [(0, 0, 0, 255), (255, 255, 255, 255), (9, 9, 9, 0)])
def test_a_blank_picture_is_refused(tmp_path, color):
    Image.new("RGBA", (5, 4), color).save(tmp_path / "a.png")
    with pytest.raises(ValueError, match="blank"):
        sk.load_image(tmp_path / "a.png")
