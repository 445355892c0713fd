"""Pieces of the shader files that tests write."""

import io

import numpy as np
from helpers import assert_close
from PIL import Image


def toy(body):
    return f"void mainImage(out vec4 c, in vec2 p) {{\n{body}\n}}\n"


def assert_color(image, color):
    """Every pixel has this colour."""
    assert_close(image, np.broadcast_to(color, image.shape), 1e-3)


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.uint8(pixels)).save(file, "PNG")
    return file.getvalue()
