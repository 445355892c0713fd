"""Whether there is solid where a field comes near to 0, found by Newton's method.

A small value does not prove that a surface is near. It may belong to a skin, to the valley that
a cutter leaves when it barely overshoots, or to a field that is far below the distance. Only a
negative value proves it, and only if rounding cannot have caused it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ...lang.control import loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.value import as_value
from ...math.elementary import maximum, minimum, safe_divide, saturate, to_float, where
from ...math.interpolation import lerp
from ...math.vectors import clamp_length, distance, dot, length, max_component
from ..field import Field
from ..node import Node
from ..search.surface import is_double
from .solid import thin_distance

_SINGLE_ROUNDING = 2.0**-22  # a few roundings in float32
_DOUBLE_ROUNDING = 2.0**-40  # in float64 there is room for operands far larger than the shape

_NEWTON_STEPS = 6  # enough to close in on a wire a millionth as thick as it is far
OVERSHOOT = 1.5  # the first step goes well into a thick part, and well through a skin
STENCIL = 1 / 32  # of the distance: a difference then gives the normal to about a degree
OPPOSED = 0.9  # minus the cosine between the normals on the two sides of a valley, at least
_SHALLOW_THIN_PARTS = 16  # how much lower a shallow field must fall to touch a thin part


def needs_proof(node: Node) -> bool:
    """Whether a ray's step can be near 0 where no surface is near."""
    return node.has_cuts or node.is_shallow or node.has_safe_step


def relative_rounding(number: Float) -> Float:
    """A few roundings in the precision in which the formula runs, told from any varying number."""
    return where(is_double(abs(number) + 1), _DOUBLE_ROUNDING, _SINGLE_ROUNDING)


def resolution_at(p: Vec, extent: Float) -> Float:
    """How thick rounding can make a skin at p, if it was computed from lengths up to `extent`."""
    return (max_component(abs(p)) + extent) * relative_rounding(extent)


class Search(NamedTuple):
    """The state of a search for the solid, and so its result."""

    is_found: Bool
    opposition: Float  # of the normals across a valley, as minus a cosine; 1 at a 0 or a plateau
    surface: Vec  # a point of the surface if it is found, and otherwise the next one to try
    point: Vec  # the last one tried, and the field's value, normal and slope there
    gap: Float
    normal: Vec
    slope: Float
    longest: Float  # step that it may take
    first_height: Float  # the start's distance to the surface, to first order, and its normal
    first_normal: Vec

    @property
    def met_skin(self) -> Bool:
        return self.opposition > OPPOSED


class Solid(NamedTuple):
    """What a search knows of a shape. Its methods take and give symbolic values."""

    distance: Callable[[Vec], Float]
    thin_distance: Callable[[Vec], Float] | None = None  # to what is touched without proof
    safe_step: Callable[[Vec], Float] | None = None  # for a field that may overstate
    has_cuts: bool = True
    needs_proof: bool = True
    is_shallow: bool = False
    is_very_shallow: bool = False

    @classmethod
    def of(cls, field: Field) -> "Solid":
        root = field.root
        if not needs_proof(root):
            return cls(field.distance, field.distance, has_cuts=False, needs_proof=False)
        thin = partial(_thin_gap, field) if root.has_thin_parts else None
        traits = root.has_cuts, True, root.is_shallow, root.is_very_shallow
        return cls(field.distance, thin, field.safe_step, *traits)

    def is_inside(self, gap: Float, resolution: Float) -> Bool:
        """Whether this value of the field is proof by itself."""
        return gap < (-resolution if self.has_cuts else 0)

    def touches_thin_part(self, p: Vec, tolerance: Float) -> Bool:
        return self.thin_distance(p) <= tolerance if self.thin_distance else as_value(False)

    def search(self, start: Vec, reach: Float, tolerance: Float, resolution: Float) -> Search:
        """Looks within `reach` for a point that is inside, or within `tolerance` of a thin part.

        Each step aims just behind the surface, so it finds any wall that is a few times as thick as
        the `resolution`.
        """

        def newton_step(i: Int, *values: Any) -> Search:
            last = Search(*values)
            p = last.surface
            gap, gradient, is_found = self._linearize(p, last.slope, reach, resolution)
            if self.thin_distance:
                is_found |= self.touches_thin_part(p, tolerance)
            slope = length(gradient)
            normal, height = safe_divide(gradient, slope), safe_divide(gap, slope)
            stride = height * where((i == 0) & (gap > 0), OVERSHOOT, 1) + 2 * resolution
            # Once it has leapt over a valley or a wall, it keeps between the two sides.
            opposition = -dot(normal, last.normal)
            leap = maximum(distance(p, last.point), 4 * resolution)
            longest = where(opposition > OPPOSED, leap / 2, last.longest)
            following = start + clamp_length(p - normal * minimum(stride, longest) - start, reach)
            opposition = where(abs(height) <= 4 * resolution, 1, opposition)
            crossing = lerp(p, last.point, saturate(safe_divide(gap, gap - last.gap)))
            return Search(
                is_found,
                maximum(last.opposition, where(is_found, 0, opposition)),
                where(is_found, where(gap < 0, crossing, p), following),
                p,
                gap,
                normal,
                slope,
                longest,
                where(i == 0, height, last.first_height),
                where(i == 0, normal, last.first_normal),
            )

        first = Search(False, 0, start, start, 0, start * 0, 1, 2 * reach, 0, start * 0)
        return Search(
            *loop(_NEWTON_STEPS, newton_step, *first, until=lambda is_found, *_: is_found)
        )

    def _linearize(
        self, p: Vec, slope: Float, reach: Float, resolution: Float
    ) -> tuple[Float, Vec, Bool]:
        """The value, the gradient by forward differences, and whether p is proven to be inside.

        A flat field stays near 0 far below its surface. There the proof is that all the samples
        are negative, since they span more than a skin's thickness in every direction.
        """

        def spacing(gap: Float) -> Float:
            return maximum(minimum(safe_divide(abs(gap), slope), reach) * STENCIL, resolution)

        def sample(i: Int, gap: Float, rises: Vec, highest: Float) -> tuple[Float, Vec, Float]:
            axis = _axis(i - 1, len(p))
            value = self.distance(p + axis * spacing(gap))
            gap = where(i == 0, value, gap)
            return gap, rises + axis * (value - gap), where(i == 0, value, maximum(highest, value))

        gap, rises, highest = loop(
            len(p) + 1,
            sample,
            *(0, p * 0, 0),
            until=lambda gap, rises, highest: self.is_inside(gap, resolution),
        )
        return gap, rises / spacing(gap), self.is_inside(gap, resolution) | (highest < 0)


def _axis(index: Int, dim: int) -> Vec:
    """The unit vector along an axis, or zero if there is no such axis."""
    return as_value([to_float(index == each) for each in range(dim)])


def _thin_gap(field: Field, p: Vec) -> Float:
    return thin_distance(field, p) * (_SHALLOW_THIN_PARTS if field.root.is_shallow else 1)
