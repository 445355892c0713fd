"""Bounds a user's formula: its sublevel sets by interval arithmetic, and its slope by sampling.

To enclose {formula <= level}, a box is cut into cells, those whose interval lies above the level
are dropped, and the box shrinks to the rest. That repeats until the box stops shrinking.
"""

from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from ..formula import Formula, define
from ..lang.aliases import FloatArray
from ..lang.derivative import value_and_gradient
from ..lang.flatten import flatten
from ..lang.function import call
from ..lang.graph import Routine
from ..lang.hints import Float, Vec
from ..lang.inputs import Settings, fingerprint, params_by_name
from ..lang.interval import value_range
from ..lang.opcodes import Op
from ..math.vectors import length
from ..support.memo import Latest
from .box import Box
from .pruning.user_formula import MinMaxTree

_INFINITE = 1e9  # a shape that reaches this coordinate counts as unbounded
_CELLS = {2: 64, 3: 28}  # along each axis, in one round
_MAX_ROUNDS = 16
_SAMPLES = 2**14  # random points at which the slope is measured


class FormulaAnalysis:
    """A traced formula of a point. `box` is the `bounds=` that the user gave, if any."""

    def __init__(self, routine: Routine, box: Box | None = None) -> None:
        self.routine, self.box = routine, box
        self.dim = routine.graph.arguments[0].type.size
        self._latest_enclosure = Latest[Box]()

    def __reduce__(self) -> tuple[Any, ...]:
        return FormulaAnalysis, (self.routine, self.box)

    @cached_property
    def _tree(self) -> MinMaxTree | None:
        return MinMaxTree.find(self.routine, cache(lambda: self.region({})))

    def __call__(self, p: Vec) -> Float:
        return call(self.routine, [p.node])

    def pruned(self, p: Vec) -> Float:
        """The formula's value, with far terms of a large min or max left unevaluated."""
        return self._tree.value(p, everywhere=False) if self._tree else self(p)

    @cached_property
    def has_tight_ranges(self) -> bool:
        """Whether a ray can step by intervals.

        Integer hashes and loops make intervals too wide, and a large min or max makes them too
        slow.
        """
        nodes = () if self._tree else flatten(self.routine.graph).nodes
        is_rough = any(node.op is Op.LOOP or node.type.kind in ("int", "uint") for node in nodes)
        return not (is_rough or self._tree)

    def region(self, settings: Settings) -> Box:
        """A finite box around the shape."""
        return finite_region(self.box or self.enclosure(0, settings))

    @cached_property
    def _interval_low(self) -> Formula[..., Any]:
        def lower_bound(lo: Vec, hi: Vec) -> Float:
            return (self._tree.interval(lo, hi) if self._tree else value_range(self, lo, hi))[0]

        return define(lower_bound, dim=self.dim)

    @cached_property
    def _value_and_slope(self) -> Formula[..., Any]:
        def value_and_slope(p: Vec) -> tuple[Float, Float]:
            value, gradient = value_and_gradient(
                partial(self._tree.value, everywhere=True) if self._tree else self, p
            )
            return value, length(gradient)

        return define(value_and_slope, dim=self.dim)

    def lower_bound(self, settings: Settings) -> float:
        """A bound on the formula from below, over all of space. It may be -inf or NaN."""
        return self._interval_low([-_INFINITE] * self.dim, [_INFINITE] * self.dim, params=settings)

    def enclosure(self, level: float, settings: Settings) -> Box:
        """A box around {formula <= level}."""
        key = level, fingerprint(params_by_name(self.routine.graph.inputs).values(), settings)
        return self._latest_enclosure.get(key, partial(self._enclose, level, settings))

    def _enclose(self, level: float, settings: Settings) -> Box:
        lo, hi = np.full(self.dim, -_INFINITE), np.full(self.dim, _INFINITE)
        for _ in range(_MAX_ROUNDS):
            edges = [_cell_edges(*ends, _CELLS[self.dim]) for ends in zip(lo, hi, strict=True)]
            lows, highs = (
                np.stack(np.meshgrid(*(c[part] for c in edges)), axis=-1)
                for part in (slice(-1), slice(1, None))
            )
            may_hold = ~(self._interval_low(lows, highs, params=settings) > level)
            if not may_hold.any():
                return Box.nothing(self.dim)
            before, lo, hi = (lo, hi), lows[may_hold].min(axis=0), highs[may_hold].max(axis=0)
            if np.array_equal(before, (lo, hi)):
                break
        return Box(np.where(lo > -_INFINITE, lo, -np.inf), np.where(hi < _INFINITE, hi, np.inf))

    def samples(self, region: Box, settings: Settings) -> tuple[FloatArray, FloatArray]:
        """The formula's finite values and slopes at seeded random points of a finite box."""
        fractions = np.random.default_rng(0).random((_SAMPLES, self.dim))
        values, slopes = self._value_and_slope(
            region.lo + fractions * (region.hi - region.lo), params=settings
        )
        is_finite = np.isfinite(values + slopes)
        return values[is_finite], slopes[is_finite]


def _cell_edges(lo: float, hi: float, count: int) -> FloatArray:
    """Cuts a range into cells that are finest at its finite ends, or around 0 if it has none."""
    if lo > -_INFINITE and hi < _INFINITE:
        inner = lo + (hi - lo) * (1 - np.cos(np.linspace(0, np.pi, count + 1)[1:-1])) / 2
    elif lo > -_INFINITE or hi < _INFINITE:
        start, sign = (lo, 1) if lo > -_INFINITE else (hi, -1)
        inner = start + sign * np.geomspace(1e-3 * max(abs(start), 1e-3), 1e8, count - 1)
    else:
        inner = np.outer((-1, 1), np.geomspace(1e-3, 1e8, count // 2)).ravel()
    return np.sort([lo, *inner.clip(lo, hi), hi])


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
