"""`PointMap`: a user's formula from a point to a number or a point, and the search for its slope.

Random samples miss a narrow spike, but intervals do not: the range of a cell that hides one is wide
for the cell's size. So the search keeps halving the cells where that ratio is highest, and samples
the slope in those.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from itertools import product
from operator import add
from typing import Any, NamedTuple

import numpy as np

from ..formula import Formula, define
from ..lang.aliases import FloatArray
from ..lang.derivative import value_and_gradient
from ..lang.flatten import flatten
from ..lang.function import call
from ..lang.graph import ExprNode, Routine
from ..lang.hints import Float, Vec
from ..lang.inputs import Settings, params_by_name
from ..lang.interval import value_range
from ..lang.opcodes import Op
from ..math.elementary import sqrt
from ..math.vectors import dot
from .analysis.subdivide import corner_signs
from .box import FAR, Box
from .formula_bounds import INFINITE, Corners, is_outside_or_shallow, random_points
from .matrix_norms import spectral_norms

_FIRST_CELLS = 2**12
_BEAM = 128  # cells that are halved in each round
_FINEST = 2.0**-20  # of a first cell: about a ten-millionth of the region, as float32 resolves
_ROUNDS = 32  # enough to get there, with some wrong turns
_PATIENCE, _RISE = 3, 2  # a hidden spike's ratio doubles each round, so stop if 3 rounds do not
_OVERESTIMATE = 2  # how much wider than the true range an interval tends to be
_JUMP_RATIO = 64  # a last cell whose range is this much wider than any slope explains has a jump
_STEEP_RATIO = 4  # steep places are set apart if that gains this much on the slope elsewhere,
_STEEP_SHARE = 0.05  # and if they take up no more than this share of the region

# The range of a shape's field in cells, from their corners and the formula's range in them.
RawRanges = Callable[[Corners, Corners], Corners]


class _RatedCells(NamedTuple):
    centers: FloatArray
    scales: FloatArray  # relative to the first cells
    ratios: FloatArray  # of the formula's range to the diagonal, or 0 where there is no surface


class Steepness(NamedTuple):
    """Slopes at points. For a cell that was not searched, it is an estimate from the range."""

    points: FloatArray
    slopes: FloatArray
    has_jumps: bool = False
    suits_intervals: bool = False  # whether they are tight in small cells

    def steep_box(self, region: Box) -> Box:
        """A small box around the steepest places, outside which the slope is much less.

        It is empty if there is none, and endless where it reaches the edge of the region.
        """
        size, best = region.hi - region.lo, Box.nothing(len(region.lo))
        margin = size / _FIRST_CELLS ** (1 / len(size)) / 2
        limit = self.slopes.max() / _STEEP_RATIO
        while limit > 1:
            steep = self.points[self.slopes > limit]
            box = Box(steep.min(axis=0) - margin, steep.max(axis=0) + margin)
            if np.prod((box.hi - box.lo) / size) > _STEEP_SHARE:
                break
            best, limit = box, limit / 2
        lo = np.where(best.lo < region.lo, -np.inf, best.lo)
        return Box(lo, np.where(best.hi > region.hi, np.inf, best.hi))

    def slope_outside(self, box: Box) -> float:
        is_outside = ((self.points < box.lo) | (self.points > box.hi)).any(axis=1)
        return float(self.slopes[is_outside].max(initial=0))


class PointMap:
    """Its numeric methods give a last axis of components, which for a number has length 1."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.dim = routine.graph.arguments[0].type.size
        self.params = params_by_name(routine.graph.inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        return PointMap, (self.routine,)

    def __call__(self, p: Vec) -> Any:
        return call(self.routine, [p.node])

    @property
    def _components(self) -> list[Callable[[Vec], Float]]:
        if not self.routine.graph.results[0].type.shape:
            return [self]
        return [lambda p, axis=axis: self(p)[axis] for axis in range(self.dim)]  # type: ignore[misc]

    def symbolic_ranges(self, lo: Vec, hi: Vec) -> list[tuple[Float, Float]]:
        """The lowest and the highest value of each component in a box."""
        return [value_range(each, lo, hi) for each in self._components]

    def symbolic_slope(self, p: Vec) -> Float:
        """A bound on the slope at p: the Frobenius norm of the Jacobian."""
        gradients = [value_and_gradient(each, p)[1] for each in self._components]
        return sqrt(reduce(add, [dot(each, each) for each in gradients]))

    @cached_property
    def _nodes(self) -> Sequence[ExprNode]:
        return flatten(self.routine.graph).nodes

    @property
    def may_jump(self) -> bool:
        """Whether it has an operation that is not continuous."""
        return any(node.op in (Op.FLOOR, Op.ROUND, Op.SELECT, Op.CONVERT) for node in self._nodes)

    @property
    def _has_wide_ranges(self) -> bool:
        """Loops, hashes and the cut of an angle keep intervals wide, however small the cell."""
        return any(n.op in (Op.LOOP, Op.ATAN2) or n.type.kind == "uint" for n in self._nodes)

    @cached_property
    def _ranges(self) -> Formula[..., Any]:
        def ranges(lo: Vec, hi: Vec) -> tuple[Float, ...]:
            return sum(self.symbolic_ranges(lo, hi), ())

        return define(ranges, dim=self.dim)

    @cached_property
    def _linearization(self) -> Formula[..., Any]:
        def linearization(p: Vec) -> tuple[Any, ...]:
            return sum((value_and_gradient(each, p) for each in self._components), ())

        return define(linearization, dim=self.dim)

    def _own(self, settings: Settings) -> Settings:
        return {name: value for name, value in settings.items() if name in self.params}

    def ranges(self, lows: FloatArray, highs: FloatArray, settings: Settings) -> Corners:
        """The lowest and the highest values in cells. What intervals cannot tell is infinite."""
        ends = np.stack(self._ranges(lows, highs, params=self._own(settings)), axis=-1)
        low, high = ends[..., 0::2], ends[..., 1::2]
        return np.where(np.isnan(low), -np.inf, low), np.where(np.isnan(high), np.inf, high)

    def values_and_slopes(self, points: FloatArray, settings: Settings) -> Corners:
        """A slope is the norm of the Jacobian, or 0 where that is not finite."""
        parts = self._linearization(points, params=self._own(settings))
        jacobians = np.nan_to_num(np.stack(parts[1::2], axis=-2), posinf=0, neginf=0)
        return np.stack(parts[0::2], axis=-1), spectral_norms(jacobians.clip(-FAR, FAR))

    @cached_property
    def _derivative_ranges(self) -> Formula[..., Any]:
        def derivative(component: Callable[[Vec], Float], axis: int, p: Vec) -> Float:
            return value_and_gradient(component, p)[1][axis]

        def ranges(lo: Vec, hi: Vec) -> tuple[Float, ...]:
            entries = product(self._components, range(self.dim))
            return sum((value_range(partial(derivative, *each), lo, hi) for each in entries), ())

        return define(ranges, dim=self.dim)

    def proven_slope(self, box: Box, settings: Settings) -> float:
        """A bound on the slope in a box. Either may be infinite."""
        if self.may_jump:
            return np.inf
        lo, hi = np.clip([box.lo, box.hi], -INFINITE, INFINITE)
        ends = self._derivative_ranges(lo, hi, params=self._own(settings))
        largest = abs(np.reshape(ends, (-1, self.dim, 2))).max(axis=-1)
        return float(np.linalg.norm(largest, 2)) if np.isfinite(largest).all() else np.inf

    def sampled(self, region: Box, settings: Settings, raw_ranges: RawRanges) -> Steepness:
        """Deep inside does not count: metaballs have poles there, and no ray goes there."""
        points = random_points(region)
        values, slopes = self.values_and_slopes(points, settings)
        is_near = is_outside_or_shallow(raw_ranges((points, points), (values, values))[0])
        return Steepness(points, np.where(is_near, slopes, 0))

    def searched(self, region: Box, settings: Settings, raw_ranges: RawRanges) -> Steepness:
        """It follows spikes only where the surface may, since a pole may lie anywhere else."""
        sampled = self.sampled(region, settings, raw_ranges)
        if self._has_wide_ranges:
            return sampled
        if self.proven_slope(region, settings) <= _OVERESTIMATE * sampled.slopes.max():
            return sampled._replace(suits_intervals=True)  # there is no spike to find
        count, signs = round(_FIRST_CELLS ** (1 / self.dim)), corner_signs(self.dim)
        first_half = (region.hi - region.lo) / (2 * count)

        def rated(centers: FloatArray, scales: FloatArray) -> _RatedCells:
            halves = scales[:, None] * first_half
            cells = centers - halves, centers + halves
            ranges = self.ranges(*cells, settings)
            low, high = raw_ranges(cells, ranges)
            widths = np.where((low > 0) | (high < 0), 0, (ranges[1] - ranges[0]).max(axis=-1))
            return _RatedCells(centers, scales, widths / np.linalg.norm(2 * halves, axis=-1))

        indices = np.indices([count] * self.dim).reshape(self.dim, -1).T
        cells = rated(region.lo + (2 * indices + 1) * first_half, np.ones(len(indices)))
        found, peaks = [sampled[:2]], []
        for _ in range(_ROUNDS):
            priorities = np.where(cells.scales > _FINEST, cells.ratios, 0)
            order, taken = np.argsort(-priorities), min(_BEAM, np.count_nonzero(priorities))
            peaks.append(priorities.max())
            is_level = len(peaks) > _PATIENCE and peaks[-1] < _RISE * peaks[-1 - _PATIENCE]
            if not taken or (is_level and peaks[-1] < _OVERESTIMATE * sampled.slopes.max()):
                break
            scales = cells.scales[order[:taken], None] / 2
            centers = cells.centers[order[:taken], None] + signs * scales[..., None] * first_half
            halves = rated(centers.reshape(-1, self.dim), scales.repeat(len(signs)))
            crossed = halves.centers[halves.ratios > 0]
            values, slopes = self.values_and_slopes(crossed, settings)
            is_outside = raw_ranges((crossed, crossed), (values, values))[0] >= 0
            found.append((crossed[is_outside], slopes[is_outside]))
            pairs = zip(cells, halves, strict=True)
            cells = _RatedCells(*(np.concatenate([old[order[taken:]], new]) for old, new in pairs))
        steepest = max(slopes.max(initial=0) for _, slopes in found)
        is_wide = (cells.scales <= _FINEST) & (cells.ratios > _JUMP_RATIO * steepest)
        if has_jumps := bool(is_wide.any()):
            corners = cells.centers[is_wide, None] + signs * 2 * _FINEST * first_half
            spreads = np.ptp(self.values_and_slopes(corners, settings)[0], axis=1).max(axis=-1)
            # Intervals also see a jump where there is none, as at the corners of a triangle wave.
            if not (spreads > _JUMP_RATIO * steepest * _FINEST * np.linalg.norm(first_half)).any():
                return sampled
        found.append((cells.centers, np.minimum(cells.ratios / _OVERESTIMATE, steepest)))
        points, slopes = map(np.concatenate, zip(*found, strict=True))
        return Steepness(points, slopes, has_jumps, suits_intervals=True)
