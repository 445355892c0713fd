"""Finds how far a solid reaches, with so few samples that a shader can do it for each pixel.

A level plane rises toward the solid from below. In each round, a spiral of samples on that plane
looks for the lowest value of the field. The first spirals cover the whole box, and the later ones
close in on the best place as the gap closes. A secant gives the field's slope on the way up, so
a field that is only a bound leads to the same height.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...fields.analysis.tight_bounds import LEAST_SLOPE
from ...fields.box import Box
from ...lang.control import loop
from ...lang.hints import Float, Int, Vec2, Vec3
from ...lang.value import as_value
from ...math.construct import vec2, vec3
from ...math.elementary import clamp, cos, maximum, minimum, sin, sqrt, to_float, where

_MAX_ROUNDS, _SAMPLES = 32, 16
_FINE, _ROUGH = 6e-3, 0.1  # the last spiral, as a share of the first
_SPREAD = 2.0  # of a spiral, in gaps between the plane and the solid
_SAFE_SLOPE = 0.6  # a step trusts no lower one, or it could pass a thin part
_SHRINKING = 0.5  # of the spiral and of the gap, in each round
_CORNER = 1.3  # of the box's half size: the first spirals reach toward its corners
_DEPTH = 4  # of the first plane below the box, in its half sizes
_NEAR = 0.3  # of the spiral: the size of a second one, around the best sample
_AFAR = 1000  # radii, at which the errors of float32 and of perspective are both below 0.05%
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def height_from_afar(distance: Callable[[Vec3], Float], box: Box) -> Float:
    """The lowest y of a solid with an exact field: from far below, that point is the nearest."""
    below = as_value(box.center) - vec3(0, _AFAR * box.radius, 0)
    return below.y + distance(below)


def lowest_height(distance: Callable[[Vec3], Float], box: Box, precision: float = _FINE) -> Float:
    """The lowest y of a solid that lies within a box."""
    middle, half = as_value(box.center), as_value(box.hi - box.center)
    size, bottom = maximum(half.x, half.z), middle.y - half.y

    def rise(
        round: Int, share: Float, place: Vec2, height: Float, step: Float, last: Float, _: Float
    ) -> tuple[Any, ...]:
        """`share` is the spiral's size, and `last` the least value before the last `step`."""
        center, spread = where(share < 1, place, middle.xz), half.xz * (_CORNER * share)

        def sample(i: Int, best: Vec2, least: Float, first: Float) -> tuple[Any, ...]:
            """The first sample is above the last round's best.

            Below the box, half stay near the best, lest a lucky sample of a higher part replace it.
            """
            angle = to_float(round * _SAMPLES + i) * _GOLDEN_ANGLE
            offset = vec2(cos(angle), sin(angle)) * sqrt(to_float(i) / _SAMPLES)
            is_near = (i == 0) | ((i % 2 == 0) & (height < bottom))
            at = where(is_near, best + spread * offset * _NEAR, center + spread * offset)
            value = distance(vec3(at.x, height, at.y))
            is_best, first = (i == 0) | (value < least), where(i == 0, value, first)
            return where(is_best, at, best), where(is_best, value, least), first

        place, least, first = loop(_SAMPLES, sample, place, 0, 0)
        slope = where(step != 0, clamp((last - first) / step, LEAST_SLOPE, 1), 1)
        step, gap = least / maximum(slope, _SAFE_SLOPE) * (1 - _SHRINKING), least / slope
        share = clamp(_SPREAD * abs(gap) / size, _SHRINKING * share, minimum(2 * share, 1))
        return share, place, height + step, step, least, height + gap

    start = 1, middle.xz, bottom - _DEPTH * size, 0, 0, 0
    return loop(_MAX_ROUNDS, rise, *start, until=lambda share, *_: share < precision)[-1]


def rough_box(distance: Callable[[Vec3], Float], box: Box) -> Box:
    """The box of a solid that lies within a larger one, to a few percent."""

    def side(axis: int, sign: int) -> Float:
        turn = sign * np.roll(np.eye(3), 1 - axis, axis=0)  # it takes that axis to y
        return sign * lowest_height(lambda p: distance(p @ turn), box.transformed(turn), _ROUGH)

    lo, hi = ([side(axis, sign) for axis in range(3)] for sign in (1, -1))
    return Box(lo, hi)
