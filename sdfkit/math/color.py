"""Colour spaces and blending. Colours are sRGB from 0 to 1, unless a name says otherwise."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..formula import Formula, function
from ..lang.control import loop
from ..lang.hints import Float, Floats, Int, Rows4, Vec3, Vec4
from ..lang.inputs import Table
from ..lang.opcodes import Op
from ..lang.value import raw
from ..support.colors import parse_color
from ..support.pyglm import as_array
from .construct import vec3, vec4
from .elementary import cos, fract, power, safe_divide, saturate, sign, where
from .interpolation import inverse_lerp_clamped, lerp, lerp_clamped
from .vectors import dot, max_component, min_component

# The matrices that define Bjorn Ottosson's OKLab: linear sRGB to cone responses (LMS), and the
# cube roots of those to Lab.
_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


@function
def srgb_to_linear(color: Floats) -> Floats:
    """Decodes an sRGB colour to linear light. Below 0 the curve continues as a straight line."""
    return where(color <= 0.04045, color / 12.92, raw(Op.POW, (color + 0.055) / 1.055, 2.4))


@function
def linear_to_srgb(color: Floats) -> Floats:
    """Encodes linear light as sRGB. Below 0 the curve continues as a straight line."""
    return where(color <= 0.0031308, color * 12.92, 1.055 * raw(Op.POW, color, 1 / 2.4) - 0.055)


@function
def luminance(color: Vec3) -> Float:
    """The relative luminance of an sRGB colour, from 0 to 1."""
    return dot(srgb_to_linear(color), (0.2126, 0.7152, 0.0722))


@function
def rgb_to_hsv(color: Vec3) -> Vec3:
    """Hue in turns, saturation and value. Grey has hue 0, and black saturation 0."""
    r, g, b = color
    value = max_component(color)
    chroma = value - min_component(color)
    sixths = where(value == r, g - b, where(value == g, b - r + 2 * chroma, r - g + 4 * chroma))
    return vec3(fract(safe_divide(sixths, 6 * chroma)), safe_divide(chroma, value), value)


@function
def hsv_to_rgb(hsv: Vec3) -> Vec3:
    """The colour with this hue in turns, saturation and value. The hue wraps around."""
    turns_away = abs(fract(hsv.x - vec3(0, 1 / 3, 2 / 3) + 0.5) - 0.5)
    return hsv.z * (1 - hsv.y * saturate(6 * turns_away - 1))


@function
def rgb_to_oklab(color: Vec3) -> Vec3:
    """An sRGB colour in OKLab, a perceptually uniform space: lightness and two colour axes."""
    cones = _TO_CONES @ srgb_to_linear(color)
    return _TO_LAB @ (sign(cones) * power(abs(cones), 1 / 3))


@function
def oklab_to_rgb(lab: Vec3) -> Vec3:
    """An OKLab colour in sRGB. A colour out of gamut has channels outside 0 to 1."""
    roots = np.linalg.inv(_TO_LAB) @ lab
    return linear_to_srgb(np.linalg.inv(_TO_CONES) @ roots**3)


@function
def lerp_oklab(a: Vec3, b: Vec3, t: Float) -> Vec3:
    """Blends two sRGB colours in OKLab. t and the result are clamped from 0 to 1."""
    return saturate(oklab_to_rgb(lerp_clamped(rgb_to_oklab(a), rgb_to_oklab(b), t)))


@function
def cosine_palette(
    t: Float,
    *,
    middle: Vec3 = (0.5, 0.5, 0.5),
    swing: Vec3 = (0.5, 0.5, 0.5),
    frequency: Vec3 = (1, 1, 1),
    phase: Vec3 = (0, 2 / 3, 1 / 3),
) -> Vec3:
    """A colour with a cosine wave in each channel.

    Frequency and phase are in turns, and the defaults give a rainbow.
    """
    return middle + swing * cos(math.tau * (frequency * t + phase))


@function
def alpha_blend(top: Vec4, bottom: Vec4) -> Vec4:
    """top composited over bottom, with straight alpha. Where both are clear the result is zero."""
    showing = bottom.a * (1 - top.a)
    alpha = top.a + showing
    return vec4(safe_divide(top.rgb * top.a + bottom.rgb * showing, alpha), alpha)


@function
def sample_gradient(stops: Rows4, t: Float) -> Vec3:
    """The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.

    Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
    """

    def pass_stop(i: Int, color: Vec3) -> Vec3:
        start, end = stops[i], stops[i + 1]
        return lerp(color, end.rgb, where(t >= end.w, 1, inverse_lerp_clamped(start.w, end.w, t)))

    return loop(len(stops) - 1, pass_stop, stops[0].rgb)


def color_gradient(
    *colors: str | ArrayLike, positions: ArrayLike | None = None
) -> Formula[..., Any]:
    """A formula from t to a colour, which blends `colors` at rising `positions`.

    By default the positions spread evenly from 0 to 1.
    """
    places = np.linspace(0, 1, len(colors)) if positions is None else as_array(positions)
    if not colors or places.shape != (len(colors),) or not (np.diff(places) >= 0).all():
        raise ValueError("color_gradient: give at least one colour, and rising positions, one each")
    stops = Table(np.column_stack([[parse_color(each) for each in colors], places]))

    def gradient(t: Float) -> Vec3:
        return sample_gradient(stops, t)

    return function(gradient)
