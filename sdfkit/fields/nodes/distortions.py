"""`Displace` and `Warp`: nodes that distort their child by a user's formula.

Each has a *raw* field, which gives the solid, and divides that by its steepest slope. Nothing is
clipped: interval arithmetic finds how far the solid reaches, which may be without end. If the slope
keeps growing with distance, the raw field is read only in a region around the solid, and
extrapolated outside it. If the formula is steep only in one small box, such as around a spike, the
field is divided by less away from there.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.hints import Bool, Float, Vec
from ...lang.inputs import Settings, fingerprint, params_by_name
from ...lang.interval import range_over_all_space
from ...lang.scope import untraced
from ...lang.types import FLOAT, Type, vector
from ...lang.value import as_value
from ...math.calculus import detach
from ...math.elementary import clamp, maximum, where
from ...math.vectors import distance, length
from ...support.memo import Latest
from ..arguments import PointFormula, default_of, is_fixed, trace_point_formula
from ..box import FAR, Box, surely
from ..field import Field
from ..formula_bounds import (
    INFINITE,
    Corners,
    clear_radius,
    enclose,
    enclose_by_slabs,
    finite_region,
    random_points,
    rounded_up,
)
from ..node import Bounding, Node, Sample, Sampling
from ..point_maps import PointMap
from ..precomputation import Precomputation
from ..sampler import Sampler
from ..slope_laws import SLOPE_GROWS, SlopeLaw, without_law
from .deform import extrapolate
from .level_sets import Offset

_STEEP = 8  # from this slope on, steps that intervals prove are quicker than the field's own
_MAX_SLOPE = 1024  # a steeper one counts as a jump, or else the field would be near 0 everywhere
_FAR_RADII = 10  # how far from the shape the slope is sampled again, to see whether it grows
_GROWTH = 1.5  # a slope that is this many times steeper there grows. Less is luck of the samples
_PROGRESS = 0.9  # a displacement's depth is refined for as long as it falls below this share
_LOOSE_DEPTH = 0.5  # of the child's radius. Up to it, a search would gain little on the padded box


class Measures(NamedTuple):
    """All but the last are the arguments of a node, before its Params. FAR stands for infinity."""

    slope: Any  # the formula's steepest
    gentle_slope: Any  # its steepest outside the steep box
    steep_lo: Any
    steep_hi: Any
    lo: Any  # the corners of the region in which the raw field is read
    hi: Any
    needs_proof: bool = False  # whether rays should take only steps that intervals prove clear

    @classmethod
    def everywhere(cls, slope: Any, dim: int) -> "Measures":
        """One slope for all of space."""
        slope, far = np.array(slope) if is_fixed(slope) else slope, np.full(dim, FAR)
        return cls(slope, slope, far, -far, -far, far)

    @property
    def has_region(self) -> bool:
        return bool(abs(np.array([self.lo, self.hi])).min() < FAR)

    @property
    def has_steep_box(self) -> bool:
        return not _box(self.steep_lo, self.steep_hi).is_empty


_MEASURES = Measures._fields[:-1]


def _box(lo: FloatArray, hi: FloatArray) -> Box:
    lo, hi = (np.where(abs(end) < FAR, end, np.copysign(np.inf, end)) for end in (lo, hi))
    return Box(lo, hi)


class _Distortion(Node):
    user_arguments = (...,)
    has_rough_box = True
    base_slope: int  # what the raw field's slope has beyond the formula's
    divides_locally = False  # see `for_export`

    def __init__(self, child: Node, formula: PointFormula, result: Type, lipschitz: Any) -> None:
        routine, _ = trace_point_formula(self.name, formula, child.dim)
        if (given := routine.graph.results[0].type) != result:
            raise ValueError(f"{self.name}: the formula must give a {result}, not a {given}")
        self.formula, self.inner, self.dim = PointMap(routine), Field(child), child.dim
        self.params = params_by_name([*self.inner.params.values(), *self.formula.params.values()])
        self._latest_searches = {True: Latest[Box](), False: Latest[Box]()}
        self.best_quality = "estimate" if lipschitz is None else "bound"
        params, measures = self.params.values(), Measures.everywhere(lipschitz, child.dim)
        arguments = list(measures[:-1])
        if lipschitz is None:
            source = Precomputation(self._measure, params, self._written_measures)
            measures, arguments = source.computed({}), [*map(source.argument, _MEASURES)]
            self._law = SlopeLaw(self._slope, self.formula.params.values(), measures.slope)
        self._at_defaults = measures
        self.is_measured = self._is_remeasured = lipschitz is None and bool(params)
        self.is_clamped = self._is_remeasured or measures.has_region
        self.has_steep_box = self._is_remeasured or measures.has_steep_box
        self.proves_steps = measures.needs_proof
        super().__init__([child], *arguments, *(each.read() for each in params))
        self.has_safe_step |= self.proves_steps

    @property
    def structure_key(self) -> object:
        return self

    def for_export(self) -> Node:
        """It needs no region. If the slope grows, the field is divided by the local one."""
        if not self._is_remeasured:
            return self
        other = self.with_children(self.children)
        other._divide_by(self._law.expression())
        other.divides_locally = self._at_reference.has_region
        return other

    def portable(self) -> tuple[Node, Any]:
        if not self._is_remeasured:
            return self, None
        measured, self._is_remeasured = self.arguments[0], False
        if any(m.has_region or m.has_steep_box for m in (self._at_defaults, self._at_reference)):
            self.arguments = (without_law(measured), *self.arguments[1:])
            return self, None
        self._divide_by(slope := self._law.argument())
        return self, maximum((measured + self.base_slope) / (slope + self.base_slope), 1)

    def _divide_by(self, slope: Any) -> None:
        """Changes a copy, so that it has one slope for all of space."""
        measures = Measures.everywhere(slope, self.dim)
        self.arguments = (*measures[:-1], *self.arguments[len(_MEASURES) :])
        self.is_clamped = self.has_steep_box = False

    def _slope(self, settings: Settings) -> Any:
        return self._measure(settings).slope

    @cached_property
    @untraced()
    def _at_reference(self) -> Measures:
        law = self._law
        return self._measure(law.reference) if law.has_other_reference else self._at_defaults

    def _written_measures(self) -> Measures | str:
        if self._at_reference.has_region:
            return SLOPE_GROWS
        return Measures.everywhere(self._law.expression(), self.dim)

    def raw(self, sampler: Sampler, p: Vec) -> Sampling:
        raise NotImplementedError

    def change(self, p: Vec, radius: Float, is_inside: Bool) -> Float:
        """How far the raw field can move toward 0 within this radius of p."""
        raise NotImplementedError

    def raw_ranges(self, settings: Settings, cells: Corners, ranges: Corners) -> Corners:
        """The range of the raw field in cells, from that of the formula."""
        raise NotImplementedError

    def enclosure(self, child: Node, level: float, settings: Settings) -> Bounding:
        """A box around the points where the raw field is at most `level`."""
        raise NotImplementedError

    def written_enclosure(self, level: Any) -> Bounding:
        """`enclosure` for a shader, which cannot search."""
        yield from ()
        return Box.everything(self.dim)

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sampling:
        slope, gentle_slope, steep_lo, steep_hi, lo, hi = arguments[: len(_MEASURES)]
        at = clamp(p, lo, hi) if self.is_clamped else p
        raw = yield from self.raw(sampler, at)
        if self.divides_locally:
            slope = maximum(slope, detach(self.formula.symbolic_slope(at)))
        value = raw.distance / (slope + self.base_slope)
        if self.has_steep_box:  # as far as that box, the gentle slope holds
            limit = maximum(abs(value), length(maximum(maximum(steep_lo - at, at - steep_hi), 0)))
            value = clamp(raw.distance / (gentle_slope + self.base_slope), -limit, limit)
        if sampler.safe_steps and self.proves_steps:
            size, is_inside = abs(raw.distance), raw.distance < 0
            guess = maximum(size / 2, abs(value))
            radius = clear_radius(guess, lambda r: self.change(at, r, is_inside) <= size)
            value = where(is_inside, -radius, radius)
        return raw.with_distance(extrapolate(value, distance(p, at)) if self.is_clamped else value)

    def bounds(self, level: float, *arguments: Any) -> Bounding:
        slope, gentle_slope, steep_lo, steep_hi, lo, hi = arguments[: len(_MEASURES)]
        if not all(map(is_fixed, (level, *arguments))):
            is_zero = surely(level == 0)
            return (
                yield from self.written_enclosure(
                    0.0 if is_zero else level * (slope + self.base_slope)
                )
            )
        settings = dict(zip(self.params, arguments[len(_MEASURES) :], strict=True))
        levels = level * (np.array([gentle_slope, slope]) + self.base_slope)
        box = yield from self.enclosure(self.child, levels[0], settings)
        if levels[1] > levels[0]:
            widest = yield from self.enclosure(self.child, levels[1], settings)
            box = Box.hull([box, Box.overlap([widest, _box(steep_lo, steep_hi).padded(level)])])
        if level > 0 and abs(np.array([lo, hi])).min() < FAR:
            return Box.overlap([box, _box(lo, hi)]).padded(level)
        return box

    def finite_bounds(self, level: float, *arguments: Any) -> Bounding:
        box = yield from self.bounds(level, *arguments)
        return box if box.is_finite else (yield self.child, level)

    def child_ranges(self, lows: FloatArray, highs: FloatArray, settings: Settings) -> Corners:
        """The range of the child's field in boxes, since its slope is at most 1."""
        lows, highs = np.clip([lows, highs], -FAR, FAR)
        middles = self.inner.distances((lows + highs) / 2, params=self.inner.own(settings))
        radii = np.linalg.norm(highs - lows, axis=-1) / 2
        return middles - radii, middles + radii

    def searched(
        self, level: float, settings: Settings, start: Box, search: Callable[[], Box]
    ) -> Box:
        """A slow search's result, which is kept: one for level 0, and one for any other."""
        key = (
            level,
            start.lo.tolist(),
            start.hi.tolist(),
            fingerprint(self.params.values(), settings),
        )
        return self._latest_searches[bool(level == 0)].get(key, search)

    def may_reach(self, level: float, settings: Settings, lows: Any, highs: Any) -> Any:
        """Whether the raw field may be at most `level` in each cell."""
        ranges = self.formula.ranges(lows, highs, settings)
        return ~(self.raw_ranges(settings, (lows, highs), ranges)[0] > level)

    @untraced()
    def _solid_bounds(self, settings: Settings) -> Box:
        """`enclosure`, outside a walk of the tree."""
        steps, box = self.enclosure(self.inner.root, 0.0, settings), None
        try:
            while True:
                child, level = steps.send(box)  # type: ignore[arg-type]
                box = Field(Offset(child, np.array(level))).bounds(self.inner.own(settings))
        except StopIteration as finished:
            return finished.value

    def _measure(self, settings: Settings) -> Measures:
        raw_ranges = partial(self.raw_ranges, settings)
        solid = self._solid_bounds(settings)
        own = finite_region(self.inner.bounds(self.inner.own(settings), finite_parts=True))
        near = finite_region(solid) if np.isfinite([solid.lo, solid.hi]).any() else own
        if np.isnan(self.formula.values_and_slopes(random_points(near)[:64], settings)[0]).all():
            raise ValueError(f"{self.name}: the formula gives NaN all around the shape")
        found = self.formula.searched(near, settings, raw_ranges)
        around = self.formula.sampled(near.padded(_FAR_RADII * near.radius), settings, raw_ranges)
        steep, is_endless = found.steep_box(near), not (solid.is_finite or solid.is_empty)
        slopes = np.array([found.slopes.max(), found.slope_outside(steep)])
        grows = around.slope_outside(steep) > _GROWTH * slopes[1]
        if not grows or (is_endless and not found.suits_intervals):
            slopes = np.maximum(slopes, around.slope_outside(steep))
        lo, hi = (
            np.where(grows & (np.isfinite(end) | solid.is_empty), corner, far)
            for end, corner, far in ((solid.lo, near.lo, -FAR), (solid.hi, near.hi, FAR))
        )
        # The code is made once, so it must allow for what other values of the Params may bring.
        may_change = bool(self.formula.params) and self.formula.may_jump
        is_unsafe = found.has_jumps or slopes[0] > _STEEP or may_change
        if is_endless and found.suits_intervals:  # anything may lie beyond what was searched
            proven = self.formula.proven_slope(solid, settings)
            if proven <= _GROWTH * slopes[1]:
                slopes = np.maximum(slopes, proven)
            else:
                is_unsafe = True
        slope, gentle_slope = (
            np.array(rounded_up(each) or 1.0 - self.base_slope)
            for each in slopes.clip(0, _MAX_SLOPE)
        )
        steep_lo, steep_hi = np.clip([steep.lo, steep.hi], -FAR, FAR)
        needs_proof = bool(found.suits_intervals and is_unsafe)
        return Measures(slope, gentle_slope, steep_lo, steep_hi, lo, hi, needs_proof)


class Displace(_Distortion):
    """The raw field is child(p) + formula(p)."""

    name = "displace"
    base_slope = 1

    def __init__(self, child: Node, formula: PointFormula, lipschitz: Any) -> None:
        super().__init__(child, formula, FLOAT, lipschitz)
        self.has_safe_step = self.proves_steps

    def raw(self, sampler: Sampler, p: Vec) -> Sampling:
        inner: Sample
        if sampler.safe_steps and self.child.has_safe_step:  # the sum needs the value, not a step
            inner = Sample(sampler.distance(self.child, p))
        else:
            inner = yield self.child, p
        return inner.with_distance(inner.distance + self.formula(p))

    def change(self, p: Vec, radius: Float, is_inside: Bool) -> Float:
        [(low, high)], value = self.formula.symbolic_ranges(p - radius, p + radius), self.formula(p)
        return radius + where(is_inside, high - value, value - low)

    def raw_ranges(self, settings: Settings, cells: Corners, ranges: Corners) -> Corners:
        low, high = self.child_ranges(*cells, settings)
        return low + ranges[0][..., 0], high + ranges[1][..., 0]

    def enclosure(self, child: Node, level: float, settings: Settings) -> Bounding:
        """Within a box where the formula is at least -depth, the child is at most level + depth.

        That gives a smaller box, in which the depth may be less again.
        """
        box, depth = Box.everything(self.dim), INFINITE
        while not box.is_empty:
            lo, hi = np.clip([box.lo, box.hi], -INFINITE, INFINITE)
            lesser = -self.formula.ranges(lo, hi, settings)[0].item()
            if not lesser < depth - (1 - _PROGRESS) * abs(depth):
                break
            depth = max(lesser, -INFINITE)
            box = yield child, level + depth
        if box.is_empty or depth <= _LOOSE_DEPTH * self.inner.size(self.inner.own(settings)):
            return box
        test = partial(self.may_reach, level, settings)
        return self.searched(level, settings, box, partial(enclose, test, box, is_thorough=True))

    def written_enclosure(self, level: Any) -> Bounding:
        lowest = range_over_all_space(self.formula, vector(self.dim))[0]
        if not default_of(lowest) > -INFINITE:
            return Box.everything(self.dim)
        return (yield self.child, level - lowest)


class Warp(_Distortion):
    """The raw field is child(formula(p))."""

    name = "warp"
    base_slope = 0

    def __init__(self, child: Node, formula: PointFormula, lipschitz: Any) -> None:
        super().__init__(child, formula, vector(child.dim), lipschitz)

    def raw(self, sampler: Sampler, p: Vec) -> Sampling:
        return (yield self.child, self.formula(p))

    def change(self, p: Vec, radius: Float, is_inside: Bool) -> Float:
        ranges, image = self.formula.symbolic_ranges(p - radius, p + radius), self.formula(p)
        low, high = map(as_value, zip(*ranges, strict=True))
        return length(maximum(image - low, high - image))

    def raw_ranges(self, settings: Settings, cells: Corners, ranges: Corners) -> Corners:
        return self.child_ranges(*ranges, settings)

    def enclosure(self, child: Node, level: float, settings: Settings) -> Bounding:
        target = yield child, level

        def may_hold(lows: FloatArray, highs: FloatArray) -> Any:
            low, high = self.formula.ranges(lows, highs, settings)
            return ((low <= target.hi) & (high >= target.lo)).all(axis=-1)

        def search() -> Box:
            box = enclose_by_slabs(may_hold, Box.everything(self.dim))
            return box if box.is_finite else enclose(may_hold, box, is_thorough=True)

        return target if target.is_empty else self.searched(level, settings, target, search)
