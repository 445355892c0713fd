"""Colour spaces and blending. Colours are sRGB from 0 to 1, unless a name says otherwise."""

from ..formula import function
from ..lang.hints import Floats
from ..lang.value import raw
from .elementary import where


@function
def srgb_to_linear(color: Floats) -> Floats:
    """The light that an sRGB colour stands for. Below 0 it goes on in a straight line."""
    return where(color <= 0.04045, color / 12.92, raw("pow", (color + 0.055) / 1.055, 2.4))


@function
def linear_to_srgb(color: Floats) -> Floats:
    """Linear light as sRGB. Below 0 it goes on in a straight line."""
    return where(color <= 0.0031308, color * 12.92, 1.055 * raw("pow", color, 1 / 2.4) - 0.055)
