"""Learns about a user's formula: where it can be low, by intervals, and how steep it is."""

from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from ..formula import Formula, define
from ..lang.derivative import value_and_gradient
from ..lang.flatten import flatten
from ..lang.function import call
from ..lang.graph import Routine
from ..lang.hints import Float, Vec
from ..lang.inputs import Settings, fingerprint, params_by_name
from ..lang.interval import value_range
from ..math.vectors import length
from .box import Box, Vector
from .pruning.user_formula import Nest

_ENDLESS = 1e9  # what reaches this far counts as infinite
_CELLS = {2: 64, 3: 28}  # along each axis, in one round
_ROUNDS = 16
_SAMPLES = 2**14


class Survey:
    """`box` is what the user has cut the shape to, if anything."""

    def __init__(self, routine: Routine, box: Box | None = None) -> None:
        self.routine, self.box = routine, box
        self.dim = routine.graph.arguments[0].type.size
        self._latest: tuple[Any, Box] = None, Box.nothing(self.dim)

    def __reduce__(self) -> tuple[Any, ...]:
        return Survey, (self.routine, self.box)

    @cached_property
    def _nest(self) -> Nest | None:
        return Nest.find(self.routine, cache(lambda: self.region({})))

    def __call__(self, p: Vec) -> Float:
        return call(self.routine, [p.node])

    def pruned(self, p: Vec) -> Float:
        """The same value, at a cost that follows the terms that are near."""
        return self._nest.value(p, everywhere=False) if self._nest else self(p)

    @cached_property
    def has_tight_ranges(self) -> bool:
        """Hashes and loops give intervals that are too wide to step by, and nests too slow."""
        nodes = () if self._nest else flatten(self.routine.graph).nodes
        is_rough = any(node.op == "loop" or node.type.kind in ("int", "uint") for node in nodes)
        return not (is_rough or self._nest)

    def region(self, settings: Settings) -> Box:
        """A finite box around the shape."""
        return finite_region(self.box or self.enclosure(0, settings))

    @cached_property
    def _least(self) -> Formula[..., Any]:
        def least(lo: Vec, hi: Vec) -> Float:
            return (self._nest.range(lo, hi) if self._nest else value_range(self, lo, hi))[0]

        return define(least, dim=self.dim)

    @cached_property
    def _measure(self) -> Formula[..., Any]:
        def measure(p: Vec) -> tuple[Float, Float]:
            value, gradient = value_and_gradient(
                partial(self._nest.value, everywhere=True) if self._nest else self, p
            )
            return value, length(gradient)

        return define(measure, dim=self.dim)

    def least(self, settings: Settings) -> float:
        """A value that it never goes below. It may be -inf or NaN."""
        return self._least([-_ENDLESS] * self.dim, [_ENDLESS] * self.dim, params=settings)

    def enclosure(self, level: float, settings: Settings) -> Box:
        """A box around {formula <= level}: cells that cannot hold any of it are cut away."""
        key = level, fingerprint(params_by_name(self.routine.graph.inputs).values(), settings)
        latest = self._latest
        if latest[0] != key:
            latest = self._latest = key, self._enclose(level, settings)
        return latest[1]

    def _enclose(self, level: float, settings: Settings) -> Box:
        lo, hi = np.full(self.dim, -_ENDLESS), np.full(self.dim, _ENDLESS)
        for _ in range(_ROUNDS):
            cuts = [_cuts(*ends, _CELLS[self.dim]) for ends in zip(lo, hi, strict=True)]
            lows, highs = (
                np.stack(np.meshgrid(*(c[part] for c in cuts)), axis=-1)
                for part in (slice(-1), slice(1, None))
            )
            may_hold = ~(self._least(lows, highs, params=settings) > level)
            if not may_hold.any():
                return Box.nothing(self.dim)
            before, lo, hi = (lo, hi), lows[may_hold].min(axis=0), highs[may_hold].max(axis=0)
            if np.array_equal(before, (lo, hi)):
                break
        return Box(np.where(lo > -_ENDLESS, lo, -np.inf), np.where(hi < _ENDLESS, hi, np.inf))

    def samples(self, region: Box, settings: Settings) -> tuple[Vector, Vector]:
        """Its values and slopes at the same random places of a finite box every time."""
        shares = np.random.default_rng(0).random((_SAMPLES, self.dim))
        values, slopes = self._measure(
            region.lo + shares * (region.hi - region.lo), params=settings
        )
        is_finite = np.isfinite(values + slopes)
        return values[is_finite], slopes[is_finite]


def _cuts(lo: float, hi: float, count: int) -> Vector:
    """Cells that are finest at the ends, or that grow toward an end at infinity."""
    if lo > -_ENDLESS and hi < _ENDLESS:
        inner = lo + (hi - lo) * (1 - np.cos(np.linspace(0, np.pi, count + 1)[1:-1])) / 2
    elif lo > -_ENDLESS or hi < _ENDLESS:
        start, way = (lo, 1) if lo > -_ENDLESS else (hi, -1)
        inner = start + way * np.geomspace(1e-3 * max(abs(start), 1e-3), 1e8, count - 1)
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
        np.where(np.isfinite(end), end, middle + way * span / 2)
        for end, way in ((box.lo, -1), (box.hi, 1))
    )
    return Box(lo, hi).padded(0.1 * (hi - lo).max())


def rounded_up(slope: float) -> float:
    """The next step of a ladder that has 1 on it. That leaves a margin, and hides small changes."""
    return float(2 ** (np.ceil(8 * np.log2(slope) - 1e-4) / 8)) if slope > 0 else 0.0
