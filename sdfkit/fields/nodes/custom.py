"""Nodes that hold a user's own formula, which need not be a distance."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.control import loop
from ...lang.derivative import value_and_gradient
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.inputs import Settings
from ...lang.interval import value_range
from ...lang.types import FLOAT
from ...lang.value import Value
from ...math.elementary import clamp, maximum, minimum, where
from ...math.vectors import distance, length, max_component
from ..arguments import PointFormula, is_fixed, precomputed, trace_point_formula
from ..box import FAR, Box
from ..field import Field
from ..formula_bounds import FormulaAnalysis, finite_region, rounded_up
from ..formula_kind import formula_kind
from ..node import Bounding, Node, Sample, Sampling
from ..sampler import Sampler
from .deform import extrapolate

_MAX_HALVINGS = 20
_DEPTH_MARGIN = 1.5  # a safety factor on the lowest value that was sampled


def _analyzed(
    owner: str, formula: PointFormula, dim: int, box: Box | None = None
) -> tuple[FormulaAnalysis, list[Value]]:
    routine, params = trace_point_formula(owner, formula, dim)
    if routine.graph.results[0].type != FLOAT:
        raise ValueError(
            f"{owner}: the formula must give a float, not a {routine.graph.results[0].type}"
        )
    return FormulaAnalysis(routine, box), params


class Implicit(Node):
    """The shape where a formula f is negative. Its field is f over f's Lipschitz bound.

    A box from the user crops the shape. If the slope keeps growing with distance, as a polynomial's
    does, the formula is evaluated only in a region around the shape, and extrapolated outside it.

    The arguments are the Lipschitz bound, the two corners of that region if `is_clamped`, and the
    formula's Params.
    """

    has_cuts = True

    def __init__(self, formula: PointFormula, dim: int, lipschitz: Any, box: Box | None) -> None:
        self.analysis, params = _analyzed("field", formula, dim, box)
        self.dim, self.box, self.is_convex = dim, box, False
        self.quality = "estimate" if lipschitz is None else "bound"
        self.is_lipschitz = lipschitz is not None
        self.has_safe_step = lipschitz is None and self.analysis.has_tight_ranges
        self.is_large = bool(self.analysis.like_terms or self.analysis.pruned)
        self.param_names = [each.node.input.name for each in params]
        inputs = [each.node.input for each in params]
        region: list[Any] = []
        if lipschitz is None:
            lipschitz = precomputed("slope", partial(_estimated_lipschitz, self.analysis), inputs)
            if precomputed("grows", partial(_slope_grows, self.analysis), ()):
                region = [
                    precomputed(end, partial(_region_corner, self.analysis, end), inputs)
                    for end in ("lo", "hi")
                ]
        self.is_clamped = bool(region)
        self.has_thin_parts, self.is_very_shallow = formula_kind(self.analysis, lipschitz)
        super().__init__((), lipschitz, *region, *params)

    @property
    def structure_key(self) -> object:
        return self

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        formula: PointFormula = self.analysis
        if sampler.prune and self.analysis.like_terms:
            formula = partial(self.analysis.like_terms.value, sampler)
        elif sampler.is_native and self.analysis.pruned:
            formula = partial(self.analysis.pruned.value, has_gradient=sampler.with_gradient)
        lipschitz = arguments[0]
        if sampler.safe_steps and self.has_safe_step:
            value = self._clear_radius(p)
        elif self.is_clamped:
            clamped = clamp(p, *arguments[1:3])
            value = extrapolate(formula(clamped) / lipschitz, distance(p, clamped))
        else:
            value = formula(p) / lipschitz
        if self.box is None:
            return Sample(value)
        lo, hi = np.clip([self.box.lo, self.box.hi], -FAR, FAR)
        return Sample(maximum(value, max_component(maximum(lo - p, p - hi))))

    def _clear_radius(self, p: Vec) -> Float:
        """A safe step: |f| / |grad f|, halved until intervals prove that f keeps its sign."""
        value, gradient = value_and_gradient(self.analysis, p)
        guess = minimum(abs(value) / maximum(length(gradient), 1e-30), max_component(abs(p)) + 1)

        def halve(i: Int, radius: Float, is_clear: Bool) -> tuple[Float, Bool]:
            low, high = value_range(self.analysis, p - radius / 2, p + radius / 2)
            return radius / 2, (low > 0) | (high < 0)

        radius, _ = loop(_MAX_HALVINGS, halve, 2 * guess, False, until=lambda _, is_clear: is_clear)
        return where(value < 0, -radius, radius)

    def bounds(self, level: float, lipschitz: float, *rest: Any) -> Box:
        if self.box is not None:
            return self.box.padded(level)
        settings = dict(zip(self.param_names, rest[2 * self.is_clamped :], strict=True))
        box = self.analysis.enclosure(level * lipschitz, settings)
        if self.is_clamped and level > 0:
            return Box.overlap([box, Box(*rest[:2])]).padded(level)
        return box

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"field(..., dim={self.dim})"


def _max_slope(analysis: FormulaAnalysis, region: Box, settings: Settings) -> float:
    """The steepest sampled slope, outside the shape or just inside it.

    Deep inside does not count: metaballs have poles there, and no ray goes there.
    """
    values, slopes = analysis.samples(region, settings)
    is_near = values >= np.quantile(values[values < 0], 0.75) if (values < 0).any() else values >= 0
    return rounded_up(slopes[is_near].max(initial=0))


def _estimated_lipschitz(analysis: FormulaAnalysis, settings: Settings) -> FloatArray:
    return np.array(_max_slope(analysis, analysis.region(settings), settings) or 1.0)


def _slope_grows(analysis: FormulaAnalysis, settings: Settings) -> bool:
    """Whether the formula is clearly steeper far from the shape than near it."""
    near = analysis.region(settings)
    far = near.padded(10 * near.radius)
    return 1.1 * _max_slope(analysis, near, settings) < _max_slope(analysis, far, settings)


def _region_corner(analysis: FormulaAnalysis, end: str, settings: Settings) -> FloatArray:
    """The corner "lo" or "hi" of the region in which the formula is evaluated."""
    tight = analysis.box or analysis.enclosure(0, settings)
    is_infinite = np.isinf(getattr(tight, end)) & (not tight.is_empty)
    return np.where(is_infinite, FAR if end == "hi" else -FAR, getattr(finite_region(tight), end))


class Displace(Node):
    """Adds a formula to its child's field, and divides by the sum of their slopes.

    The formula is clamped from below at a measured depth, so that the shape's bounds always hold.
    """

    name = "displace"
    user_arguments = (...,)

    def __init__(self, child: Node, formula: PointFormula, lipschitz: Any) -> None:
        self.analysis, params = _analyzed("displace", formula, child.dim)
        self.best_quality = "estimate" if lipschitz is None else "bound"
        field = Field(child)
        inputs = [*field.params.values(), *(each.node.input for each in params)]
        own = {each.node.input.name for each in params}
        limits = precomputed("limits", partial(_depth_and_slope, self.analysis, field, own), inputs)
        if lipschitz is None:
            lipschitz = np.array(limits[1]) if is_fixed(limits) else limits.y
        super().__init__([child], lipschitz, limits)

    @property
    def structure_key(self) -> object:
        return self

    def sample(self, p: Vec, slope: Float, limits: Vec) -> Sampling:
        inner, depth = (yield self.child, p), limits.x
        return inner.with_distance(
            (inner.distance + maximum(self.analysis(p), -depth)) / (1 + slope)
        )

    def bounds(self, level: float, slope: float, limits: FloatArray) -> Bounding:
        depth, _ = limits
        return (yield self.child, level * (1 + slope) + depth)


def _depth_and_slope(
    analysis: FormulaAnalysis, field: Field, own: set[str], settings: Settings
) -> FloatArray:
    """How far below 0 the formula goes around the shape, and its steepest slope there."""
    ours = {name: value for name, value in settings.items() if name in own}
    region, depth = finite_region(field.bounds(settings)), 0.0
    for _ in range(3):  # the displaced surface reaches farther, where the formula may go deeper
        values, slopes = analysis.samples(region.padded(depth), ours)
        depth = max(-values.min(initial=0) * _DEPTH_MARGIN, depth)
    proven = -analysis.lower_bound(ours)
    return np.array([proven if proven <= 2 * depth else depth, rounded_up(slopes.max(initial=0))])
