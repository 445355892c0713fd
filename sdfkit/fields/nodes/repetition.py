"""Domain repetition, on a grid and around an axis.

Folding space into one cell is wrong wherever a neighbouring copy is the nearer one. So these nodes
sample every copy whose box comes within half a period of the point. The nearest is among them.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.hints import Float, Int, Vec, Vec2
from ...lang.scope import untraced
from ...math.construct import vec2, vec3
from ...math.elementary import (
    atan2,
    ceil,
    clamp,
    floor,
    maximum,
    minimum,
    safe_divide,
    to_int,
    where,
)
from ...math.rotations import rotate_2d
from ...math.vectors import length, max_component, signed_angle
from ..arguments import default_of
from ..bounds import corners_of
from ..box import FAR, Box
from ..node import Bounding, Node, Sample
from ..sampler import Sampler
from .booleans import Union

MAX_COPIES_AT_A_POINT = 4096


class _Repetition(Node):
    best_quality = "bound"
    keeps_slope = reads_box = True

    def __init__(self, child: Node, *arguments: Any) -> None:
        # If the child is only a bound, a copy that is not sampled may have the lowest value. The
        # field then jumps a little where the sampled copies change, but it never overstates.
        self.is_lipschitz = child.quality == "exact"
        self.margin = 0.5 if self.is_lipschitz else 1.0  # periods around each copy's box
        self.union = Union([child], np.array(0.0))
        super().__init__([child], *arguments, *corners_of(child))

    @property
    def structure_key(self) -> object:
        return type(self), self.margin


class Repeat(_Repetition):
    """Copies on a grid. A count of 0 is endless, and a period of 0 leaves its axis alone."""

    name = "repeat"

    @untraced()
    def __init__(self, child: Node, period: Any, count: Any) -> None:
        super().__init__(child, period, count)
        step, _, lo, hi = map(default_of, self.arguments)
        repeats = (step > 0) & (count != 1)
        if endless := [
            name for name, bad in zip("xyz", repeats & (hi - lo >= FAR), strict=False) if bad
        ]:
            raise ValueError(
                f"repeat: the shape is infinite along {endless[0]}, so its period there must be 0"
            )
        overlapping = np.minimum(
            safe_divide(hi - lo, step) + 2 * self.margin + 1, np.where(count > 0, count, np.inf)
        )
        if np.prod(overlapping[repeats]) > MAX_COPIES_AT_A_POINT:
            raise ValueError(
                f"repeat: period is so small that more than {MAX_COPIES_AT_A_POINT} copies overlap"
            )

    @property
    def user_arguments(self) -> tuple[Any, ...]:
        return self.arguments[: 2 if self.arguments[1].any() else 1]

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"{children[0]}.repeat({', count='.join(arguments)})"

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Vec) -> Sample:
        period, count, lo, hi = arguments
        step, last_index = maximum(period, 0), maximum(count - 1, 0)
        index = safe_divide(p - (lo + hi) / 2, step) + last_index / 2
        reach = where(step > 0, (hi - lo) / 2 / step + self.margin, 0)
        first, last = (
            where(step > 0, where(count > 0, clamp(end, 0, last_index), end), 0)
            for end in (ceil(index - reach), floor(index + reach))
        )
        counts = maximum(last - first, 0) + 1

        def add_copy(i: Int, total: Sample, cell: Vec) -> tuple[Sample, Vec]:
            copy = sampler(self.child, p - (first + cell - last_index / 2) * step)
            digits, carry = [], 1
            for digit, limit in zip(cell, counts, strict=True):  # count like an odometer
                digits.append(where(digit + carry < limit, digit + carry, 0))
                carry = where(digit + carry < limit, 0, 1)
            return self.union.join(total, copy, 0), digits

        copies = minimum(math.prod(counts), MAX_COPIES_AT_A_POINT)
        return sampler.fold(self, to_int(copies), add_copy, (0,) * self.dim)

    def bounds(self, level: float, period: FloatArray, count: FloatArray, *_: Any) -> Bounding:
        inner = yield self.child, level
        spread = where(period > 0, where(count > 0, period * (count - 1) / 2, np.inf), 0)
        return inner if inner.is_empty else Box(inner.lo - spread, inner.hi + spread)

    def finite_bounds(self, level: float, *arguments: Any) -> Bounding:
        period, count, *_ = arguments
        return self.bounds(level, period, np.where(count > 0, count, 3))


class RepeatPolar(_Repetition):
    name = "repeat_polar"
    user_argument_count = 1

    def _in_plane(self, v: Any) -> Any:
        """The components across the axis, in the order that makes angles counter-clockwise."""
        return v if self.dim == 2 else vec2(v[2], v[0])

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        count, lo, hi = arguments
        low, high = self._in_plane(lo), self._in_plane(hi)
        middle: Vec2 = (low + high) / 2
        corners = [vec2(x, y) for x, y in product((low.x, high.x), (low.y, high.y))]
        half_angle = max_component([abs(signed_angle(middle, corner)) for corner in corners])
        contains_axis = max_component(maximum(low, -high)) <= 0
        step: Float = math.tau / count
        reach = where(contains_axis, math.pi, half_angle) / step + self.margin
        index = (atan2(*self._in_plane(p).yx) - atan2(*middle.yx)) / step
        first = ceil(index - reach)

        def add_copy(i: Int, total: Sample) -> tuple[Sample]:
            rotated = rotate_2d(self._in_plane(p), -step * (first + i))
            point = rotated if self.dim == 2 else vec3(rotated.y, p.y, rotated.x)
            return (self.union.join(total, sampler(self.child, point), 0),)

        return sampler.fold(
            self, to_int(clamp(floor(index + reach) - first + 1, 1, count)), add_copy
        )

    def bounds(self, level: float, *_: Any) -> Bounding:
        inner = yield self.child, level
        if inner.is_empty:
            return inner
        radius = length(self._in_plane(maximum(abs(inner.lo), abs(inner.hi))))
        if self.dim == 2:
            return Box.ball(radius, 2)
        return Box((-radius, inner.lo[1], -radius), (radius, inner.hi[1], radius))
