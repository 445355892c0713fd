"""The formula from a pixel to its colour.

A pixel is the mean of its samples, which lie on a Fibonacci lattice: evenly spaced in x, and a
golden ratio apart in y. That spreads any number of them evenly.
"""

from ...lang.control import loop
from ...lang.function import FormulaTracer
from ...lang.graph import Routine
from ...lang.hints import Int, Vec2, Vec4
from ...lang.pixels import as_pixel_formula
from ...lang.types import vector
from ...math.color import linear_to_srgb
from ...math.construct import vec2, vec4
from ...math.elementary import fract, safe_divide, saturate, to_int
from ..drawable import View
from ..scene import Scene
from . import uniforms
from .views import sample_view

_GOLDEN_RATIO_CONJUGATE = (5**0.5 - 1) / 2


def trace_pixel(
    scene: Scene, view: View, transparent: bool, *, has_sample_loop: bool = True
) -> Routine:
    def picture(pixel: Vec2) -> Vec4:
        """The sRGB colour and alpha of the pixel with this centre."""

        def add_sample(i: Int, total: Vec4) -> Vec4:
            rank = i - (uniforms.SAMPLES - 1) / 2
            subpixel = vec2(
                rank / uniforms.SAMPLES, fract(0.5 + rank * _GOLDEN_RATIO_CONJUGATE) - 0.5
            )
            screen = (2 * (uniforms.OFFSET + pixel + subpixel) - uniforms.SIZE) / uniforms.SIZE.y
            return total + sample_view(scene, view, transparent, screen)

        if has_sample_loop:
            total = loop(to_int(uniforms.SAMPLES), add_sample, vec4(0))
        else:
            total = add_sample(0, vec4(0))
        mean = safe_divide(total.rgb, total.a)
        color = linear_to_srgb(mean) if view == "shaded" else mean
        return saturate(vec4(color, total.a / uniforms.SAMPLES))

    return as_pixel_formula(FormulaTracer(picture).trace((vector(2),)), pixel=1)
