"""Nodes that hold a user's own formula, which need not be a distance."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...lang.control import loop
from ...lang.derivative import value_and_gradient
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.inputs import Settings
from ...lang.interval import value_range
from ...lang.types import FLOAT
from ...math.elementary import clamp, maximum, minimum, where
from ...math.vectors import distance, length, max_component
from ..arguments import is_fixed, measured, traced
from ..box import FAR, Box, Vector
from ..field import Field
from ..formula_bounds import Survey, finite_region, rounded_up
from ..node import Bounding, Node, Sample, Sampling
from ..sampler import Sampler
from .deform import continued

_HALVINGS = 20
_DEPTH_MARGIN = 1.5  # over the deepest value that was sampled


def _survey(owner: str, formula: Any, dim: int, box: Box | None = None) -> tuple[Survey, list[Any]]:
    routine, params = traced(owner, formula, dim)
    if routine.graph.results[0].type != FLOAT:
        raise ValueError(
            f"{owner}: the formula must give a float, not a {routine.graph.results[0].type}"
        )
    return Survey(routine, box), params


class Implicit(Node):
    """The shape where a formula is negative. Its field is the formula over its steepest slope.

    With a box from the user it is cut to that box. If its slope keeps growing with the distance,
    as a polynomial's does, it is followed only near the shape.
    """

    def __init__(self, formula: Any, dim: int, lipschitz: Any, box: Box | None) -> None:
        self.survey, params = _survey("field", formula, dim, box)
        self.dim, self.box, self.is_convex = dim, box, False
        self.quality = "estimate" if lipschitz is None else "bound"
        self.is_lipschitz = lipschitz is not None
        self.has_guard = lipschitz is None and self.survey.has_tight_ranges
        self.names = [each.node.attr.name for each in params]
        specs = [each.node.attr for each in params]
        region: list[Any] = []
        if lipschitz is None:
            lipschitz = measured("slope", partial(_slope, self.survey), specs)
            if measured("grows", partial(_grows, self.survey), ()):
                region = [
                    measured(end, partial(_roomy_end, self.survey, end), specs)
                    for end in ("lo", "hi")
                ]
        self.is_confined = bool(region)
        super().__init__((), lipschitz, *region, *params)

    @property
    def recipe(self) -> Any:
        return self

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        formula = self.survey.pruned if sampler.prune else self.survey
        if sampler.guarded and self.has_guard:
            value = self._clear_radius(p)
        elif self.is_confined:
            held = clamp(p, *arguments[1:3])
            value = continued(formula(held) / arguments[0], distance(p, held))
        else:
            value = formula(p) / arguments[0]
        if self.box is None:
            return Sample(value)
        lo, hi = np.clip([self.box.lo, self.box.hi], -FAR, FAR)
        return Sample(maximum(value, max_component(maximum(lo - p, p - hi))))

    def _clear_radius(self, p: Vec) -> Float:
        """Newton's guess at the distance, halved until intervals prove it clear."""
        value, gradient = value_and_gradient(self.survey, p)
        guess = minimum(abs(value) / maximum(length(gradient), 1e-30), max_component(abs(p)) + 1)

        def halve(i: Int, radius: Float, is_clear: Bool) -> tuple[Float, Bool]:
            least, most = value_range(self.survey, p - radius / 2, p + radius / 2)
            return radius / 2, (least > 0) | (most < 0)

        radius, _ = loop(_HALVINGS, halve, 2 * guess, False, until=lambda _, is_clear: is_clear)
        return where(value < 0, -radius, radius)

    def bounds(self, level: float, slope: float, *rest: Any) -> Box:
        if self.box is not None:
            return self.box.padded(level)
        settings = dict(zip(self.names, rest[2 * self.is_confined :], strict=True))
        box = self.survey.enclosure(level * slope, settings)
        if self.is_confined and level > 0:
            return Box.overlap([box, Box(*rest[:2])]).padded(level)
        return box

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"field(..., dim={self.dim})"


def _steepest(survey: Survey, region: Box, settings: Settings) -> float:
    """Deep inside does not count: metaballs have poles there, and no ray goes there."""
    values, slopes = survey.samples(region, settings)
    is_near = values >= np.quantile(values[values < 0], 0.75) if (values < 0).any() else values >= 0
    return rounded_up(slopes[is_near].max(initial=0))


def _slope(survey: Survey, settings: Settings) -> Vector:
    return np.array(_steepest(survey, survey.region(settings), settings) or 1.0)


def _grows(survey: Survey, settings: Settings) -> bool:
    near = survey.region(settings)
    far = near.padded(10 * near.radius)
    return _steepest(survey, far, settings) > 1.1 * _steepest(survey, near, settings)


def _roomy_end(survey: Survey, end: str, settings: Settings) -> Vector:
    tight = survey.box or survey.enclosure(0, settings)
    is_open = np.isinf(getattr(tight, end)) & (not tight.is_empty)
    return np.where(is_open, FAR if end == "hi" else -FAR, getattr(finite_region(tight), end))


class Displace(Node):
    """Adds a formula to the field. How far that can move the surface out is kept within a depth."""

    name = "displace"
    shown = (...,)

    def __init__(self, child: Node, formula: Any, lipschitz: Any) -> None:
        self.survey, params = _survey("displace", formula, child.dim)
        self.at_best = "estimate" if lipschitz is None else "bound"
        field = Field(child)
        specs = [*field.params.values(), *(each.node.attr for each in params)]
        own = {each.node.attr.name for each in params}
        limits = measured("limits", partial(_limits, self.survey, field, own), specs)
        if lipschitz is None:
            lipschitz = np.array(limits[1]) if is_fixed(limits) else limits.y
        super().__init__([child], lipschitz, limits)

    @property
    def recipe(self) -> Any:
        return self

    def sample(self, p: Vec, slope: Float, limits: Vec) -> Sampling:
        inner = yield self.child, p
        return inner.at((inner.distance + maximum(self.survey(p), -limits.x)) / (1 + slope))

    def bounds(self, level: float, slope: float, limits: Vector) -> Bounding:
        return (yield self.child, level * (1 + slope) + limits[0])


def _limits(survey: Survey, field: Field, own: set[str], settings: Settings) -> Vector:
    """How far below 0 the formula goes around the shape, and its steepest slope there."""
    ours = {name: value for name, value in settings.items() if name in own}
    region, depth = finite_region(field.bounds(settings)), 0.0
    for _ in range(3):  # the displaced surface reaches farther, where the formula may go deeper
        values, slopes = survey.samples(region.padded(depth), ours)
        depth = max(-values.min(initial=0) * _DEPTH_MARGIN, depth)
    proven = -survey.least(ours)
    return np.array([proven if proven <= 2 * depth else depth, rounded_up(slopes.max(initial=0))])
