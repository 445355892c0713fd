"""Lattices and fractals."""

import math

from ..fields.box import Box
from ..formula import function
from ..lang.control import loop
from ..lang.hints import Count, Float, Int, Size, Vec3
from ..math.construct import vec3
from ..math.elementary import clamp, cos, log, maximum, minimum, power, rint, sin
from ..math.vectors import clamp_length, dot, from_spherical, length, min_component, to_spherical
from .entry import entry, width_at
from .polyhedra import sd_box

_MOST_LEVELS, _MOST_ITERATIONS = 12, 20  # beyond these, float32 shows nothing new
_ESCAPE = 2.0  # the bailout radius: an orbit beyond it diverges, for any exponent from 2 up


@function
def sd_gyroid(p: Vec3, period: Size, thickness: Size) -> Float:
    """An endless wall along the gyroid, at least this thick. With period 0 it fills all space."""
    per_radian = maximum(period, 1e-9) / math.tau
    q = p / per_radian
    return abs(dot(sin(q), cos(q.yzx))) * per_radian / 3**0.5 - thickness / 2


gyroid = entry(sd_gyroid, lambda *_: Box.everything(3), width_at(1), "bound")


@function
def sd_menger_sponge(p: Vec3, half_size: Size, *, levels: Count = 3) -> Float:
    """A cube with square tunnels, for at most 12 levels. With half_size 0 it is a point."""

    def drill(i: Int, distance: Float, cell: Float) -> tuple[Float, Float]:
        q = abs(p - cell * rint(p / cell))
        tunnels = min_component(maximum(q, q.yzx)) - cell / 6
        return maximum(distance, -tunnels), cell / 3

    cube = sd_box(p, vec3(half_size))
    return loop(minimum(levels, _MOST_LEVELS), drill, cube, maximum(2 * half_size, 1e-9))[0]


menger_sponge = entry(
    sd_menger_sponge, lambda level, size, _: Box.centered([size + level] * 3), width_at(0), "bound"
)


@function
def mandelbulb_radius(exponent: Float) -> Float:
    """The radius beyond which every point escapes, and which therefore bounds the Mandelbulb."""
    return power(2, 1 / (clamp(exponent, 2, 16) - 1))


@function
def sd_mandelbulb(p: Vec3, *, exponent: Float = 8, iterations: Count = 8) -> Float:
    """White and Nylander's fractal.

    The exponent is clamped from 2 to 16, and the iterations to 20.
    """
    n, start = clamp(exponent, 2, 16), clamp_length(p, _ESCAPE)

    def iterate(i: Int, z: Vec3, growth: Float) -> tuple[Vec3, Float]:
        radius, polar, azimuth = to_spherical(z)
        stretch = power(radius, n - 1)
        following = from_spherical(vec3(stretch * radius, polar * n, azimuth * n)) + start
        return following, minimum(n * stretch * growth + 1, 1e9)

    passes = minimum(iterations, _MOST_ITERATIONS)
    z, growth = loop(passes, iterate, start, 1, until=lambda z, _: length(z) > _ESCAPE + 0.01)
    size = maximum(length(z), 0.3)  # nearer to 0, size * log(size) would rise again
    return maximum(0.5 * size * log(size) / growth, length(p) - mandelbulb_radius(n))


def _mandelbulb_box(level: float, exponent: float, _: object) -> Box:
    return Box.ball(mandelbulb_radius(exponent) + level, 3)


mandelbulb = entry(sd_mandelbulb, _mandelbulb_box, width_at(), "estimate")
