"""Bounds a user's formula: its sublevel sets by interval arithmetic, and its slope by sampling.

To enclose {formula <= level}, a box is cut into cells, those whose interval lies above the level
are dropped, and the box shrinks to the rest. That repeats until the box stops shrinking.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..backends.program import Program
from ..formula import define
from ..lang.aliases import FloatArray
from ..lang.control import loop
from ..lang.derivative import value_and_gradient
from ..lang.flatten import flatten
from ..lang.function import call
from ..lang.graph import Routine
from ..lang.hints import Bool, Float, Int, Vec
from ..lang.inputs import Settings, fingerprint, params_by_name
from ..lang.interval import value_range
from ..lang.opcodes import Op
from ..math.vectors import length
from ..support.memo import Latest
from .box import Box
from .pruning.like_terms import MinMaxTree

if TYPE_CHECKING:
    from .large_formulas.bytecode import FormulaBytecode
    from .large_formulas.pruned import PrunedFormula

INFINITE = 1e9  # a shape that reaches this coordinate counts as unbounded
_CELLS = {2: 64, 3: 28}  # along each axis, in one round
_SLABS = 64
_MAX_ROUNDS = 16
_LAYERS = (1, 4, 12)  # of cells, tested in turn before all the rest
_HALVINGS = 3  # of far cells, before a shape counts as unbounded
_STEP_HALVINGS = 20  # of a ray's step: down to a millionth, which is a ray's tolerance
_SAMPLES = 2**14  # random points at which the slope is measured
# From so many operations on, transforming a graph takes longer than the work on it, and finding a
# point's cell takes less time than the whole formula.
_LARGE_SIZE = 600

Corners = tuple[FloatArray, FloatArray]
CellTest = Callable[[FloatArray, FloatArray], Any]


class FormulaAnalysis:
    """A traced formula of a point. `box` is the `bounds=` that the user gave, if any."""

    def __init__(self, routine: Routine, box: Box | None = None) -> None:
        self.routine, self.box = routine, box
        self.dim = routine.graph.arguments[0].type.size
        # The shape's own box is asked for often, so that of another level must not displace it.
        self._latest_enclosures = {True: Latest[Box](), False: Latest[Box]()}
        self._latest_samples = Latest[tuple[FloatArray, FloatArray]]()

    def __reduce__(self) -> tuple[Any, ...]:
        return FormulaAnalysis, (self.routine, self.box)

    def __call__(self, p: Vec) -> Float:
        return call(self.routine, [p.node])

    @cached_property
    def _program(self) -> Program | None:
        return None if self.routine.captures else Program(self.routine)

    @cached_property
    def _bytecode(self) -> "FormulaBytecode | None":
        """A large formula's bytecode, which is analysed without a transform of its graph."""
        if not self._program or self._program.size < _LARGE_SIZE:
            return None
        from .large_formulas.bytecode import FormulaBytecode  # only now, since it loads LLVM

        return FormulaBytecode.of(self._program)

    @cached_property
    def like_terms(self) -> MinMaxTree | None:
        if self._program is None:
            return None
        return MinMaxTree.find(self.routine, self._program.flat, cache(partial(self.region, {})))

    @cached_property
    def pruned(self) -> "PrunedFormula | None":
        """None unless the formula is large, and little of it matters at any one point."""
        if self.like_terms or not (self._bytecode and self._bytecode.is_prunable):
            return None
        from .large_formulas.pruned import PrunedFormula

        return PrunedFormula(self._bytecode, self.region)

    @cached_property
    def has_tight_ranges(self) -> bool:
        """Whether a ray can step by intervals.

        Integer hashes and loops make intervals too wide, and a large min or max makes them too
        slow.
        """
        if self.like_terms or self.pruned:
            return False
        nodes = (self._program.flat if self._program else flatten(self.routine.graph)).nodes
        return not any(node.op is Op.LOOP or node.type.kind in ("int", "uint") for node in nodes)

    def region(self, settings: Settings) -> Box:
        """A finite box around the shape."""
        return finite_region(self.box or self.enclosure(0, settings))

    @cached_property
    def _lower_bounds(self) -> Callable[..., Any]:
        def lower_bound(lo: Vec, hi: Vec) -> Float:
            return value_range(self, lo, hi)[0]

        return self._bytecode.lower_bounds if self._bytecode else define(lower_bound, dim=self.dim)

    @cached_property
    def _values_and_slopes(self) -> Callable[..., Any]:
        def value_and_slope(p: Vec) -> tuple[Float, Float]:
            value, gradient = value_and_gradient(self, p)
            return value, length(gradient)

        if self._bytecode:
            return self._bytecode.values_and_slopes
        return define(value_and_slope, dim=self.dim)

    def _fingerprint(self, settings: Settings) -> list[Any]:
        return fingerprint(params_by_name(self.routine.graph.inputs).values(), settings)

    def enclosure(self, level: float, settings: Settings) -> Box:
        """A box around {formula <= level}."""
        key, latest = (level, self._fingerprint(settings)), self._latest_enclosures[level == 0]
        return latest.get(key, partial(self._enclose, level, settings))

    def _enclose(self, level: float, settings: Settings) -> Box:
        def may_hold(lows: FloatArray, highs: FloatArray) -> Any:
            return ~(self._lower_bounds(lows, highs, params=settings) > level)

        return enclose(may_hold, Box.everything(self.dim))

    def samples(self, region: Box, settings: Settings) -> tuple[FloatArray, FloatArray]:
        """The formula's finite values and slopes at seeded random points of a finite box."""
        key = region.lo.tolist(), region.hi.tolist(), self._fingerprint(settings)
        return self._latest_samples.get(key, partial(self._sample, region, settings))

    def _sample(self, region: Box, settings: Settings) -> tuple[FloatArray, FloatArray]:
        values, slopes = self._values_and_slopes(random_points(region), params=settings)
        is_finite = np.isfinite(values + slopes)
        return values[is_finite], slopes[is_finite]


def clear_radius(guess: Float, is_clear: Callable[[Float], Bool]) -> Float:
    """A safe step: the guess, halved until `is_clear` proves that the field keeps its sign."""

    def halve(i: Int, radius: Float, is_proven: Bool) -> tuple[Float, Bool]:
        return radius / 2, is_clear(radius / 2)

    return loop(_STEP_HALVINGS, halve, 2 * guess, False, until=lambda _, is_proven: is_proven)[0]


def enclose(may_hold: CellTest, start: Box, *, is_thorough: bool = False) -> Box:
    """A box around the cells of `start` that pass a test.

    `is_thorough` is for a test that clears far cells only slowly, and searches longer.
    """
    rounds, halvings = (3 * _MAX_ROUNDS, 2 * _HALVINGS) if is_thorough else (_MAX_ROUNDS, _HALVINGS)

    def shrink(lo: FloatArray, hi: FloatArray) -> Corners:
        after = _shrunk(lo, hi, may_hold)
        is_stuck = np.array_equal(after, (lo, hi)) and np.abs(after).max() == INFINITE
        return _shrunk_by_finer_cells(lo, hi, may_hold, halvings) if is_stuck else after

    return _settled(shrink, start, rounds)


def enclose_by_slabs(may_hold: CellTest, start: Box) -> Box:
    """The same, for far fewer tests. It cuts along one axis at a time, so it may stop early."""

    def shrink(lo: FloatArray, hi: FloatArray) -> Corners:
        lows, highs = np.tile(lo, (len(lo), _SLABS, 1)), np.tile(hi, (len(lo), _SLABS, 1))
        for axis, ends in enumerate(zip(lo, hi, strict=True)):
            edges = _cell_edges(*ends, _SLABS - 1)
            edges = np.pad(edges, (0, _SLABS + 1 - len(edges)), "edge")
            lows[axis, :, axis], highs[axis, :, axis] = edges[:-1], edges[1:]
        each_axis = zip(lows, highs, may_hold(lows, highs), strict=True)
        box = Box.overlap([Box(*_hull(low[holds], high[holds])) for low, high, holds in each_axis])
        return box.lo, box.hi

    return _settled(shrink, start, _MAX_ROUNDS)


def _settled(shrink: Callable[[FloatArray, FloatArray], Corners], start: Box, rounds: int) -> Box:
    """Shrinks a box until that changes it no more."""
    lo, hi = np.clip([start.lo, start.hi], -INFINITE, INFINITE)
    for _ in range(rounds):
        if (lo > hi).any():
            break
        before = lo, hi
        lo, hi = shrink(lo, hi)
        if np.array_equal(before, (lo, hi)):
            break
    return Box(np.where(lo > -INFINITE, lo, -np.inf), np.where(hi < INFINITE, hi, np.inf))


def _cells(lo: FloatArray, hi: FloatArray) -> Corners:
    """The corners of a grid of cells in a box, with a last axis for the coordinates."""
    edges = [_cell_edges(*ends, _CELLS[len(lo)]) for ends in zip(lo, hi, strict=True)]
    lows, highs = (
        np.stack(np.meshgrid(*(c[part] for c in edges), indexing="ij"), axis=-1)
        for part in (slice(-1), slice(1, None))
    )
    return lows, highs


def _hull(lows: FloatArray, highs: FloatArray) -> Corners:
    return lows.min(axis=0, initial=np.inf), highs.max(axis=0, initial=-np.inf)


def _shrunk(lo: FloatArray, hi: FloatArray, may_hold: CellTest) -> Corners:
    """The hull of a box's cells that pass the test. It searches from each face inward."""
    lows, highs = _cells(lo, hi)
    is_tested, holds = np.zeros((2, *lows.shape[:-1]), bool)
    faces = [(axis, step) for axis in range(len(lo)) for step in (1, -1)]
    for depth in (*_LAYERS, None):
        is_wanted = np.zeros_like(holds)
        for axis, step in faces:
            is_wanted.swapaxes(0, axis)[::step][:depth] = True
        if (is_wanted := is_wanted & ~is_tested).any():
            holds[is_wanted] = may_hold(lows[is_wanted], highs[is_wanted])
            is_tested |= is_wanted
        faces = [(a, step) for a, step in faces if not holds.swapaxes(0, a)[::step][:depth].any()]
    return _hull(lows[holds], highs[holds])


def _shrunk_by_finer_cells(
    lo: FloatArray, hi: FloatArray, may_hold: CellTest, halvings: int
) -> Corners:
    """The same, but it halves the farthest cells that pass, and tests those again.

    Far cells are as wide as they are far. So where intervals overestimate by a share of a cell's
    size, as they do for a slanted bar, some of those cells pass at every distance.
    """
    dim = len(lo)
    is_upper = np.array([*np.ndindex((2,) * dim)], bool)[:, None]
    count = _CELLS[dim] ** dim // len(is_upper)
    cells = np.reshape(_cells(lo, hi), (2, -1, dim))
    cells = cells[:, may_hold(*cells)]
    for _ in range(halvings):
        cells = cells[:, np.argsort(-abs(cells).max(axis=(0, 2)))]
        (lows, highs), rest = cells[:, :count], cells[:, count:]
        middles = (lows + highs) / 2
        halves = [np.where(is_upper, middles, lows), np.where(is_upper, highs, middles)]
        cells = np.reshape(halves, (2, -1, dim))
        cells = np.concatenate([cells[:, may_hold(*cells)], rest], axis=1)
    return _hull(*cells)


def _cell_edges(lo: float, hi: float, count: int) -> FloatArray:
    """Cuts a range into cells that are finest at its finite ends, or around 0 if it has none."""
    if lo > -INFINITE and hi < INFINITE:
        inner = lo + (hi - lo) * (1 - np.cos(np.linspace(0, np.pi, count + 1)[1:-1])) / 2
    elif lo > -INFINITE or hi < INFINITE:
        start, sign = (lo, 1) if lo > -INFINITE else (hi, -1)
        inner = start + sign * np.geomspace(1e-3 * max(abs(start), 1e-3), 1e8, count - 1)
    else:
        inner = np.outer((-1, 1), np.geomspace(1e-3, 1e8, count // 2)).ravel()
    return np.sort([lo, *inner.clip(lo, hi), hi])


def random_points(region: Box) -> FloatArray:
    """Seeded points in a finite box, at which to measure a slope."""
    fractions = np.random.default_rng(0).random((_SAMPLES, len(region.lo)))
    return region.lo + fractions * (region.hi - region.lo)


def is_outside_or_shallow(values: FloatArray) -> Any:
    """Which samples of a field lie outside the shape, or among the shallowest quarter inside."""
    inside = values[values < 0]
    return values >= (np.quantile(inside, 0.75) if len(inside) else 0)


def finite_region(box: Box) -> Box:
    """A box to take samples in: this one with some room, and cut off where it is infinite."""
    if box.is_empty:
        return Box.ball(4, len(box.lo))
    sizes = box.hi - box.lo
    span = 8 * max(sizes[np.isfinite(sizes)].max(initial=0), 1 - box.is_finite)
    middle = np.where(np.isfinite(box.lo), box.lo, np.where(np.isfinite(box.hi), box.hi, 0))
    lo, hi = (
        np.where(np.isfinite(end), end, middle + sign * span / 2)
        for end, sign in ((box.lo, -1), (box.hi, 1))
    )
    return Box(lo, hi).padded(0.1 * (hi - lo).max())


def rounded_up(slope: float) -> float:
    """Rounds up to a power of 2**(1/8), which leaves a margin and hides small changes."""
    return float(2 ** (np.ceil(8 * np.log2(slope) - 1e-4) / 8)) if slope > 0 else 0.0
