"""Compositing, which is done in linear light with premultiplied alpha."""

from collections.abc import Callable
from dataclasses import dataclass

from ...fields.arguments import symbolic
from ...formula import as_formula, function
from ...lang.errors import formula_error
from ...lang.hints import Float, Vec, Vec3, Vec4
from ...lang.value import as_value
from ...math.color import srgb_to_linear
from ...math.construct import vec3, vec4
from ...math.elementary import saturate
from ..scene import ColorSource


@function
def premultiply(color: Vec3, alpha: Float) -> Vec4:
    """An sRGB colour as premultiplied linear light."""
    return vec4(srgb_to_linear(saturate(color)), 1) * saturate(alpha)


@function
def over(top: Vec4, bottom: Vec4) -> Vec4:
    """Porter and Duff's operator: one premultiplied colour in front of another."""
    return top + bottom * (1 - top.a)


@dataclass(frozen=True)
class PremultipliedColor:
    """A colour formula whose result needs no conversion."""

    formula: Callable[[Vec], Vec4]

    def __call__(self, p: Vec) -> Vec4:
        return self.formula(p)


def sample_color(color: ColorSource, p: Vec) -> Vec4:
    """A checked colour, or a colour formula's result at p, as premultiplied linear light."""
    if isinstance(color, PremultipliedColor):
        return color(p)
    value = as_value(as_formula(color)(p)) if callable(color) else symbolic(color)
    if value.type.shape == (4,):
        return premultiply(value.rgb, value.a)
    if value.type.shape not in ((), (3,)):
        raise formula_error(f"a colour formula must give a Float, Vec3 or Vec4, not a {value.type}")
    return premultiply(vec3(value), 1)
