"""`Implicit`: a leaf that holds a user's own formula, which need not be a distance."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.derivative import value_and_gradient
from ...lang.hints import Bool, Float, Vec
from ...lang.inputs import Settings
from ...lang.interval import value_range
from ...lang.scope import untraced
from ...lang.types import FLOAT
from ...math.calculus import detach
from ...math.elementary import clamp, maximum, minimum, where
from ...math.vectors import distance, length, max_component
from ..arguments import PointFormula, is_fixed, precomputed, trace_point_formula
from ..box import FAR, Box
from ..formula_bounds import (
    FormulaAnalysis,
    clear_radius,
    finite_region,
    is_outside_or_shallow,
    rounded_up,
)
from ..formula_kind import formula_kind
from ..node import Node, Sample
from ..sampler import Sampler
from ..slope_laws import SLOPE_GROWS, SlopeLaw, without_law
from .deform import extrapolate


class Implicit(Node):
    """The shape where a formula f is negative. Its field is f over f's Lipschitz bound.

    A box from the user crops the shape. If the slope keeps growing with distance, as a polynomial's
    does, the formula is evaluated only in a region around the shape, and extrapolated outside it.

    The arguments are the Lipschitz bound, the two corners of that region if `is_clamped`, and the
    formula's Params.
    """

    has_cuts = True
    divides_locally = False  # see `for_export`
    _is_portable = False

    def __init__(self, formula: PointFormula, dim: int, lipschitz: Any, box: Box | None) -> None:
        routine, params = trace_point_formula("field", formula, dim)
        if (result := routine.graph.results[0].type) != FLOAT:
            raise ValueError(f"field: the formula must give a float, not a {result}")
        self.analysis = FormulaAnalysis(routine, box)
        self.dim, self.box, self.is_convex = dim, box, False
        self.quality = "estimate" if lipschitz is None else "bound"
        self.is_lipschitz = lipschitz is not None
        self.has_safe_step = lipschitz is None and self.analysis.has_tight_ranges
        self.is_large = bool(self.analysis.like_terms or self.analysis.pruned)
        self.param_names = [each.node.input.name for each in params]
        inputs = [each.node.input for each in params]
        region: list[Any] = []
        if lipschitz is None:
            measure = partial(_estimated_lipschitz, self.analysis)
            with untraced():
                self._law = SlopeLaw(measure, inputs, measure({}))
                ends = ("lo", "hi") if _slope_grows(self.analysis, {}) else ()
            lipschitz = precomputed("slope", measure, inputs, self._law.expression)
            self.is_measured, movers = bool(inputs), () if box else inputs
            region = [
                precomputed(end, partial(_region_corner, self.analysis, end), movers, SLOPE_GROWS)
                for end in ends
            ]
        self.is_clamped = bool(region)
        self.has_thin_parts, self.is_very_shallow = formula_kind(self.analysis, lipschitz)
        super().__init__((), lipschitz, *region, *params)

    @property
    def structure_key(self) -> object:
        return self

    @property
    def _region_moves(self) -> bool:
        return self.is_clamped and not is_fixed(self.arguments[1])

    def portable(self) -> tuple[Node, Any]:
        measured, *rest = self.arguments
        slope = without_law(measured) if self._region_moves else self._law.argument()
        self.arguments, self._is_portable = (slope, *rest), True
        return self, None if self._region_moves else maximum(measured / slope, 1)

    def for_export(self) -> "Implicit":
        """Where a region would have to follow Params, the field is divided by its own slope."""
        if not self._region_moves or self._is_portable:
            return self
        other = self.with_children(())
        other.arguments = (self.arguments[0], *self.arguments[3:])
        other.is_clamped, other.divides_locally = False, True
        return other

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
        elif self.divides_locally:
            raw, gradient = value_and_gradient(formula, p)
            value = raw / maximum(lipschitz, detach(length(gradient)))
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

        def is_clear(radius: Float) -> Bool:
            low, high = value_range(self.analysis, p - radius, p + radius)
            return (low > 0) | (high < 0)

        radius = clear_radius(guess, is_clear)
        return where(value < 0, -radius, radius)

    def bounds(self, level: float, lipschitz: float, *rest: Any) -> Box:
        if self.box is not None:
            return self.box.padded(level)
        if not all(map(is_fixed, (level, lipschitz, *rest))):  # a shader cannot search for it
            return Box.everything(self.dim)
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
    return rounded_up(slopes[is_outside_or_shallow(values)].max(initial=0))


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
