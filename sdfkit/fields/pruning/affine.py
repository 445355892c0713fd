"""Bounds on a tape's values in a cube, in affine arithmetic.

Seen from afar, neighbouring parts have nearly the same gradient. Each distance varies across the
cube by its whole width, but their difference hardly varies. So a value is bounded as a linear
function plus an interval, and the linear functions cancel when two values are compared.

A leaf's linear function is fitted to its values at the cube's corners. Two facts bound the rest. A
convex function is largest at a corner, and f(c + v) + f(c - v) >= 2 f(c) bounds it from below. An
exact distance of at least d becomes concave once |v|^2 / 2d is subtracted, so the same holds for it
upside down. Any other leaf has only its Lipschitz bound, an interval of its own, or nothing.
"""

from collections.abc import Callable
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from ...lang.control import loop
from ...lang.hints import Bool, Float, Int, Vec, Vec2
from ...lang.value import as_value
from ...math.construct import vec2
from ...math.elementary import maximum, minimum, to_float, to_int, where
from ..node import Node
from ..sampler import NOWHERE, Sampler
from .culling import ROUNDING
from .interpreter import Instruction


class AffineForm(NamedTuple):
    """A value that lies in `slope . v + remainder`, where v runs from -1 to 1 across the cube."""

    slope: Vec
    remainder: Vec2  # an interval

    def minus(self, slope: Vec) -> Vec2:
        """An interval around the value minus this linear function."""
        return _widened(self.remainder, sum(abs(self.slope - slope)))


class Cube(NamedTuple):
    center: Vec
    half: Float
    slack: Float  # how far a distance in it may be off, by rounding or by a move


def _widened(interval: Vec2, margin: Float) -> Vec2:
    return interval + vec2(-margin, margin)


def joined_form(instruction: Instruction, a: AffineForm, b: AffineForm) -> AffineForm:
    """The form of a join, with the slope of the side that wins at the centre.

    A join is monotonic, and adding one function to both sides adds it to the result.
    """
    lead = instruction.polarity * (sum(a.remainder) - sum(b.remainder))
    slope = where(lead > 0, b.slope, a.slope)
    return AffineForm(slope, instruction.join(a.minus(slope), b.minus(slope)))


def leaf_form(instruction: Instruction, sampler: Sampler, cube: Cube) -> AffineForm:
    """The form of an instruction's leaf."""
    if any(template.node.has_interval for template in instruction.interpreter.templates):
        # These are all the terms of one formula, which no transform lies above.
        [ends] = instruction.leaf(lambda n: [n.interval(sampler, cube.center, cube.half)], vec2(0))
        return AffineForm(cube.center * 0, _widened(ends, ROUNDING * sum(abs(ends))))

    def leaf_is(test: Callable[[Node], bool]) -> Bool:
        matches = [
            instruction.opcode == opcode
            for opcode, template in enumerate(instruction.interpreter.templates)
            if test(template.node)
        ]
        return reduce(or_, matches, as_value(False))

    dim = len(cube.center)
    corners = list(product((-1, 1), repeat=dim))
    is_exact = leaf_is(lambda node: node.quality == "exact")
    last = where(is_exact, to_int(len(corners)), 0)

    def add_sample(i: Int, *samples: Float) -> list[Float]:
        """Samples the corners backwards and then the centre, and puts each result in front."""
        corner = last - 1 - i
        sides = as_value([to_float(corner >> bit & 1) for bit in reversed(range(dim))]) * 2 - 1
        p = instruction.local(cube.center + where(corner < 0, 0, cube.half) * sides)
        [distance] = instruction.leaf(lambda node: [sampler(node, p).distance], 0)
        return [distance * abs(instruction.scale), *samples[:-1]]

    middle, *outer = loop(last + 1, add_sample, *[0.0] * (len(corners) + 1))
    pairs = [(as_value(corner), value) for corner, value in zip(corners, outer, strict=True)]
    slope = sum(corner * (value - middle) for corner, value in pairs) / len(corners)
    residuals = [value - middle - sum(slope * corner) for corner, value in pairs]

    radius = cube.half * dim**0.5
    above = maximum(reduce(maximum, residuals), 0)
    # Within a quarter of the radius from the surface, the bend alone makes the fit useless.
    bend = radius * radius / (2 * maximum(middle - radius, radius / 4))
    below = maximum(bend - reduce(minimum, residuals), 0)
    is_convex = leaf_is(lambda node: node.quality == "exact" and node.is_convex)
    remainder = where(is_convex, vec2(-above, above), vec2(-below, below + bend))
    fits = is_exact & (remainder.y - remainder.x < 2 * radius)

    remainder = _widened(middle + where(fits, remainder, vec2(-radius, radius)), cube.slack)
    is_negated = instruction.scale < 0
    remainder = where(is_negated, -remainder.yx, remainder) - instruction.offset
    return AffineForm(
        where(fits, where(is_negated, -slope, slope), 0),
        where(leaf_is(lambda node: not node.is_lipschitz), vec2(-NOWHERE, NOWHERE), remainder),
    )
