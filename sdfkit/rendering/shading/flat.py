"""Draws 2D layers and distance bands. Edges are antialiased by their distance from a pixel."""

from collections.abc import Sequence

from ...fields.analysis.coarse_grid import for_rays
from ...fields.arguments import symbolic
from ...formula import function
from ...lang.hints import Float, Vec2, Vec3, Vec4
from ...math.construct import rgb, vec4
from ...math.elementary import clamp, exp, fract, maximum, saturate, where
from ...math.interpolation import lerp, smoothstep
from ..scene import ColorFormula, Layer
from .edges import edge_distance
from .premultiplied import over, premultiply, sample_color
from .uniforms import RADIUS

_SHADOW_OPACITY, _GLOW_OPACITY = 0.55, 0.8


@function
def coverage(distance: Float, pixel: Float) -> Float:
    """How much of a pixel of this width lies inside an edge at this distance."""
    return saturate(0.5 - distance / pixel)


@function
def distance_bands(distance: Float, spacing: Float, pixel: Float) -> Vec3:
    """Warm inside and cool outside, with a band for each spacing and a white line at 0."""
    near = where(distance > 0, rgb("#3fb8c9"), rgb("#ffc857"))
    far = where(distance > 0, rgb("#141a3c"), rgb("#d92b5a"))
    band, width = maximum(spacing, 1e-18), maximum(pixel, 1e-18)
    rings = abs(distance) / band
    tint = lerp(far, near, exp(-0.22 * rings))
    sharpness = saturate(band / (3 * width) - 1)  # bands finer than the pixels fade out
    ramp = fract(rings)
    shade = 1 - 0.2 * ramp * saturate((1 - ramp) * band / width)
    return lerp(
        tint * lerp(0.9, shade, sharpness), 1, coverage(abs(distance) - 1.25 * width, width)
    )


def draw_layers(layers: Sequence[Layer | ColorFormula], p: Vec2, pixel: Float) -> Vec4:
    """The premultiplied colour at p of layers that are given from the bottom up."""
    picture = vec4(0)
    for item in layers:
        picture = over(
            _draw_layer(item, p, pixel) if isinstance(item, Layer) else sample_color(item, p),
            picture,
        )
    return picture


def _draw_layer(layer: Layer, p: Vec2, pixel: Float) -> Vec4:
    field = for_rays(layer.shape.field)
    reach = pixel  # how far from an edge the layer shows it
    if layer.stroke is not None:
        reach += symbolic(layer.stroke_width) / 2
    if layer.glow is not None:
        reach = maximum(reach, 2 * symbolic(layer.glow_width))
    distance, slope = edge_distance(field, p, reach, pixel, RADIUS)
    footprint = pixel * slope  # the change across a pixel, so that a shallow field is not blurred
    picture = vec4(0)
    if layer.shadow is not None:
        blur = maximum(symbolic(layer.shadow_blur), pixel / 2)
        behind = p - symbolic(layer.shadow_offset)
        shadow_distance, _ = edge_distance(field, behind, blur, pixel, RADIUS)
        picture = (
            sample_color(layer.shadow, p)
            * smoothstep(blur, -blur, shadow_distance)
            * _SHADOW_OPACITY
        )
    if layer.glow is not None:
        glow_width = maximum(symbolic(layer.glow_width), pixel / 2)
        glow_distance = maximum(distance, 0) if layer.fill is not False else abs(distance)
        picture = over(
            sample_color(layer.glow, p) * exp(-3 * glow_distance / glow_width) * _GLOW_OPACITY,
            picture,
        )
    if layer.fill is not False and layer.fill is not None:
        fill = premultiply(field.color(p), 1) if layer.fill is True else sample_color(layer.fill, p)
        picture = over(fill * coverage(distance, footprint), picture)
    if layer.stroke is not None:
        half_width = symbolic(layer.stroke_width) / 2 * slope
        line = coverage(distance - half_width, footprint) - coverage(
            distance + half_width, footprint
        )
        picture = over(sample_color(layer.stroke, p) * line, picture)
    return picture * clamp(symbolic(layer.opacity), 0, 1)
