"""`Surface`: what a search may ask of a field, and `Neighborhood`: one search's view of it."""

from collections.abc import Callable
from typing import NamedTuple

from ...lang.hints import Bool, Float, Vec
from ...math.elementary import minimum, where
from ...math.vectors import length, max_component, normalize_or
from ..node import Node

# Relative to the coordinates. A few dozen roundings in float32, and thousands in float64.
_SINGLE_ROUNDING, _DOUBLE_ROUNDING = 4e-6, 1e-12


def is_double(positive: Float) -> Bool:
    """Whether the formula runs in float64, told from any number that is not a constant."""
    return positive * (1 + 2.0**-30) > positive  # float32 rounds this factor to 1


def rounding(p: Vec, size: Float) -> Float:
    """A length that rounding errors stay below, at p in the field of a shape of this size."""
    scale = max_component(abs(p)) + 0.1 * size
    return scale * where(is_double(scale), _DOUBLE_ROUNDING, _SINGLE_ROUNDING)


class Linearization(NamedTuple):
    """A field's value and gradient at a point."""

    distance: Float
    normal: Vec
    slope: Float  # the gradient's length


class Surface(NamedTuple):
    distance: Callable[[Vec], Float]
    value_and_gradient: Callable[[Vec], tuple[Float, Vec]]
    thin_distance: Callable[[Vec], Float] | None  # to the parts that have no inside, on purpose
    size: Float

    def scale(self, distance: Float) -> Float:
        """What relative tolerances are shares of: the distance, or from afar the shape's size."""
        return minimum(distance, self.size)

    def linearize(self, p: Vec) -> Linearization:
        """Where the gradient vanishes, the normal is +y."""
        value, gradient = self.value_and_gradient(p)
        return Linearization(value, normalize_or(gradient, (0, 1, 0)[: len(p)]), length(gradient))


class Effort(NamedTuple):
    """How hard to look for nearer parts than the one that the field leads to."""

    accuracy: Float  # a part that is nearer by less than this need not be found
    spacing: Float  # of the probes
    finest: Float  # their spacing where they cannot prove a cell clear; at most `spacing`
    growth: float  # from one sphere of probes to the next
    leeway: float = 0.008  # of Newton's step, whose error is about half its square
    ring: float = 5  # the largest radius, in finest spacings, for which a ring of probes will do
    cuts: int = 0  # of each face of the probes' cube map; each piece gives at most one seed
    trust: float = 1  # the share of the field's value that is sure to be clear


def trust_in(node: Node) -> float:
    """A field that gives rays a step of their own may overstate."""
    return 0.75 if node.has_safe_step else 1


class Neighborhood(NamedTuple):
    """The surface as seen from a query point p. Other points are given as offsets from p."""

    surface: Surface
    p: Vec
    side: Float  # 1 if p is outside the solid, and -1 if it is inside
    tolerance: Float

    def height(self, offset: Vec) -> Float:
        """The field's value, signed so that it is positive on p's side of the surface."""
        return self.side * self.surface.distance(self.p + offset)

    def linearize(self, offset: Vec) -> Linearization:
        """The same for `height`."""
        value, normal, slope = self.surface.linearize(self.p + offset)
        return Linearization(self.side * value, self.side * normal, slope)

    def is_on_thin_part(self, offset: Vec) -> Bool:
        assert self.surface.thin_distance
        return self.surface.thin_distance(self.p + offset) < 4 * self.tolerance
