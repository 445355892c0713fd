"""Decoding pictures. The PNGs are written here byte by byte, as their specification says."""

import io
import struct
import warnings
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from sdfkit.support.images import MAX_PIXELS, read_image, to_rgba8

GREY, RGB, PALETTE = 0, 2, 3  # PNG's colour types


def png(samples, depth, color_type, size=None, is_interlaced=False, **chunks):
    bits = samples.reshape(len(samples), -1, 1) >> np.arange(depth)[::-1] & 1
    rows = np.packbits(bits.reshape(len(samples), -1), axis=1)
    header = struct.pack(
        ">IIBB2xB", *(size or samples.shape[1::-1]), depth, color_type, is_interlaced
    )
    pixels = zlib.compress(np.pad(rows, ((0, 0), (1, 0))).tobytes())
    content = b"\x89PNG\r\n\x1a\n"
    for name, data in {"IHDR": header, **chunks, "IDAT": pixels, "IEND": b""}.items():
        body = name.encode() + data
        content += struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    return io.BytesIO(content)


def rgba(file):
    return np.asarray(to_rgba8(read_image(file)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("color_type", "depth"), [*((GREY, d) for d in (1, 2, 4, 8, 16)), (RGB, 8), (RGB, 16)]
)
def test_a_colour_key_clears_just_the_pixels_that_equal_it(color_type, depth, seed):
    random, channels, top = np.random.default_rng(seed), 1 + color_type, 2**depth - 1
    key = [
        np.zeros(channels, int),
        np.full(channels, top),
        *random.integers(top, size=(2, channels)),
    ]
    one_bit = 1 << random.integers(depth, size=(9, 11, channels))
    samples = key[seed] ^ one_bit * (random.random(one_bit.shape) < 0.4)
    found = rgba(png(samples, depth, color_type, tRNS=key[seed].astype(">u2").tobytes()))
    assert (found[..., 3] == 255 * (samples != key[seed]).any(axis=2)).all()
    assert abs(found[..., :3] - samples * 255 / top).max() < 1


@pytest.mark.parametrize(("color_type", "depth"), [(GREY, 4), (RGB, 16)])
@pytest.mark.parametrize(("level", "alpha"), [(5, 0), (6, 255)])
def test_a_key_in_an_interlaced_picture(color_type, depth, level, alpha):
    """A single pixel is the whole of the first pass."""
    pixel, key = np.full((1, 1, 1 + color_type), level), b"\0\5" * (1 + color_type)
    assert rgba(png(pixel, depth, color_type, is_interlaced=True, tRNS=key))[0, 0, 3] == alpha


@pytest.mark.parametrize("depth", [1, 2, 4, 8])
@pytest.mark.parametrize("alphas", [[0], [255, 0], [90, 200]])
def test_a_palette_has_an_alpha_for_each_entry(depth, alphas):
    indices = np.arange(256).reshape(16, 16) % 2**depth
    found = rgba(png(indices, depth, PALETTE, PLTE=bytes(3 * 2**depth), tRNS=bytes(alphas)))
    assert (found[..., 3] == np.array(alphas + [255] * 256)[indices]).all()


@pytest.mark.parametrize("format", ["PNG", "TIFF", "PPM"])
def test_16_bits_of_grey_are_scaled(format):
    levels, file = np.array([[0, 200, 257, 30000, 65535]], np.uint16), io.BytesIO()
    Image.fromarray(levels).save(file, format)
    assert rgba(file).tolist() == [[[each] * 3 + [255] for each in (0, 1, 1, 117, 255)]]


@pytest.mark.parametrize("depth", [4, 16])
def test_a_picture_with_a_key_is_turned_upright(depth):
    samples, exif = np.array([[0, 1, 1], [1, 1, 1]]), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # its first row is on the right
    file = png(samples, depth, GREY, tRNS=bytes(2), eXIf=exif.tobytes().removeprefix(b"Exif\0\0"))
    assert (rgba(file)[..., 3] == 255 * np.rot90(samples, -1)).all()


def test_the_limit_is_ours_and_pillow_keeps_its_own(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert read_image(png(np.ones((9, 9), int), 1, GREY)).size == (9, 9)
        for size in ((2**14, 2**14 + 1), (2**20, 2**20)):
            with pytest.raises(ValueError, match=f"more than {MAX_PIXELS:,} pixels"):
                read_image(png(np.ones((1, 1), int), 1, GREY, size))
    assert not caught and Image.MAX_IMAGE_PIXELS == 10
