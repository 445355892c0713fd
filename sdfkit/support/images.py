"""Decodes pictures with Pillow: upright, and with their transparency as an alpha channel."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

MAX_PIXELS = 2**28  # the largest cameras in phones have 200 million

_KEYED_MODES = ("1", "L", "I;16", "RGB")  # those in which a PNG can have a colour key
_PACKED_MAXIMA = {"1": 1, "L;2": 3, "L;4": 15}  # grey of so few bits is widened to 8
_limit_lock = threading.Lock()


def read_image(
    file: BinaryIO, *, is_grey_enough: bool = False, obeys_exif: bool = True
) -> Image.Image:
    """The picture in a file, turned as its EXIF says. It raises ValueError or OSError.

    One that has transparency comes as LA or RGBA, and any other in the file's own mode.
    `is_grey_enough` lets a JPEG skip its colours, which saves 3/4 of the memory.
    """
    with _pixel_limit():
        try:
            opened = Image.open(file)
        except UnidentifiedImageError:
            raise ValueError("it is in no format that Pillow knows") from None
        if is_grey_enough:
            opened.draft("L", None)
        is_keyed = opened.mode in _KEYED_MODES and "transparency" in opened.info
        image = _with_key_as_alpha(opened, file) if is_keyed and opened.format == "PNG" else opened
        image.load()
        if obeys_exif:
            ImageOps.exif_transpose(image, in_place=True)
    if image.has_transparency_data and image.mode not in ("LA", "RGBA"):
        return image.convert("RGBA")
    return image


def to_rgba8(image: Image.Image) -> Image.Image:
    """A picture from `read_image`, with four channels of 8 bits."""
    return _to_8_bits(image).convert("RGBA")


def _to_8_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion would clip 16-bit grey instead of scaling it."""
    if not image.mode.startswith("I"):
        return image
    scaled = np.rint(np.arange(2**16) / 257).astype(np.uint8)
    return Image.fromarray(scaled[np.asarray(image).clip(0, np.uint16(2**16 - 1))])


@contextmanager
def _pixel_limit() -> Iterator[None]:
    """Puts our limit in the place of Pillow's, a global that phones' photographs exceed."""
    bombs = Image.DecompressionBombWarning, Image.DecompressionBombError
    with _limit_lock, warnings.catch_warnings(action="error", category=bombs[0]):
        previous, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_PIXELS
        try:
            yield
        except bombs:
            raise ValueError(f"it has more than {MAX_PIXELS:,} pixels") from None
        finally:
            Image.MAX_IMAGE_PIXELS = previous


def _with_key_as_alpha(image: ImageFile.ImageFile, file: BinaryIO) -> Image.Image:
    """Clears the pixels of a PNG that equal its key. Pillow compares 8 bits, whatever the depth."""
    tile, key = image.tile[0], np.array(image.info.pop("transparency"), ndmin=1)
    packing, *interlacing = tile.args if isinstance(tile.args, tuple) else (tile.args,)
    if packing in _PACKED_MAXIMA and key[0] <= _PACKED_MAXIMA[packing]:  # Pillow may have done it
        key *= 255 // _PACKED_MAXIMA[packing]
    layers = [(image.convert("L") if image.mode == "1" else image, key)]
    if packing == "RGB;16B":  # Pillow keeps the high bytes, and so the low ones of little-endian
        low_bytes = Image.open(file)
        low_bytes.tile = [tile._replace(args=("RGB;16L", *interlacing))]
        layers = [(image, key >> 8), (low_bytes, key & 255)]
    is_opaque = np.zeros(image.size[::-1], bool)
    for layer, levels in layers:
        bands = np.atleast_3d(np.asarray(layer)).transpose(2, 0, 1)
        for band, level in zip(bands, levels, strict=True):
            is_opaque |= band != int(level)
    result = _to_8_bits(image).convert("RGBA" if image.mode == "RGB" else "LA")
    result.putalpha(Image.fromarray(is_opaque))
    result.info = image.info
    return result
