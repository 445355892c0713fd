"""Distance constraints between particles: low <= |b - a| <= high. The public name is a stick.

With n the direction from a to b, the gradient is -n at a and n at b, so w is the sum of the two
inverse masses. `xpbd.py` has the update.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...kernels import (
    WIDTH,
    Array,
    Lanes,
    Record,
    Rows,
    UInt32,
    Vec,
    Wide,
    allocate,
    broadcast,
    kernel,
    length,
    unit_or_up,
    vec,
)
from ..storage.coloring import order_by_color
from ..storage.records import StateView
from .xpbd import MAX_COUNTED_SOFTNESS, alpha_tilde, damping_gamma, violation


class Sticks(NamedTuple):
    """Distance constraints as they were given, with a row in each array for each."""

    ends: Array  # the two particles
    low: Array
    high: Array
    compliance: Array
    damping: Array


class StickRow(Record):
    a: UInt32
    b: UInt32
    low: float
    high: float
    effective_mass: float  # 1 / ((1 + gamma) w + alpha_tilde)
    multiplier: float
    inverse_mass: float  # w
    gamma: float
    compliance: float
    damping: float


class StickPack(Record):
    """Sticks of one colour, with only what a single iteration without damping needs."""

    a: Lanes
    b: Lanes
    low: Wide
    high: Wide
    share_a: Wide  # of the violation, by which this end moves
    share_b: Wide


class StickSolver:
    """Projects sticks in graph-colour order, which favours no direction along a rope or cloth."""

    def __init__(self, sticks: Sticks) -> None:
        order, self._color_starts = order_by_color(sticks.ends)
        self.rows = rows = allocate(StickRow, len(order))
        rows["a"], rows["b"] = sticks.ends[order].T
        rows["low"], rows["high"] = sticks.low[order], sticks.high[order]
        rows["compliance"], rows["damping"] = sticks.compliance[order], sticks.damping[order]
        self.is_damped = bool((sticks.compliance * sticks.damping).any())
        self._packs = allocate(StickPack, 0)

    def prepare(self, view: StateView, split_inverse_masses: Array) -> None:
        """Computes the effective masses, which depend on the substep and the solve mode."""
        if len(self.rows):
            _prepare(self.rows, view, split_inverse_masses)
            self._packs = _packed(self.rows, self._color_starts, np.asarray(view.inverse_masses))

    def project_once(self, predicted: Array) -> None:
        """`project` as SIMD, for a single iteration without damping: the usual case."""
        if len(self._packs):
            _project_packs(self._packs, predicted)

    def project(self, view: StateView, source: Array, predicted: Array, is_first: bool) -> float:
        """One iteration. Gives the largest error. For Gauss-Seidel, `source` is `predicted`."""
        return _project(self.rows, view, source, predicted, is_first) if len(self.rows) else 0.0


@kernel
def _prepare(sticks: Rows[StickRow], view: StateView, inverse_masses: Rows[float]) -> None:
    context = view.context[0]
    for stick in sticks:
        stick.inverse_mass = w = inverse_masses[stick.a] + inverse_masses[stick.b]
        stick.gamma = damping_gamma(stick.compliance, stick.damping, context)
        alpha = alpha_tilde(stick.compliance, w, context)
        stick.effective_mass = 1 / (alpha + w * (1 + stick.gamma)) if w > 0 else 0.0


def _packed(sticks: Array, color_starts: Array, inverse_masses: Array) -> Array:
    """The sticks as `StickPack`s. The last pack of each colour is filled up with repeats."""
    firsts = [np.arange(*pair, WIDTH) for pair in pairwise(color_starts)]
    lasts = np.repeat(color_starts[1:] - 1, list(map(len, firsts)))
    lanes = np.minimum(np.concatenate(firsts)[:, None] + np.arange(WIDTH), lasts[:, None])
    packs, masses = allocate(StickPack, len(lanes)), sticks["effective_mass"][lanes]
    for name in ("a", "b", "low", "high"):
        packs[name] = sticks[name][lanes]
    packs["share_a"], packs["share_b"] = (masses * inverse_masses[packs[end]] for end in "ab")
    return packs


@kernel
def _project_packs(packs: Rows[StickPack], predicted: Rows[Vec]) -> None:
    for pack in packs:
        i, j = pack.a, pack.b
        a, b = predicted[i], predicted[j]
        offset = b - a + broadcast(vec(0, 1e-100, 0))  # gives coincident ends a direction
        distance = length(offset)
        excess = offset * (1 - min(max(distance, pack.low), pack.high) / distance)
        predicted[i], predicted[j] = a + excess * pack.share_a, b - excess * pack.share_b


@kernel
def _project(
    sticks: Rows[StickRow], view: StateView, source: Rows[Vec], predicted: Rows[Vec], is_first: bool
) -> float:
    residual, positions, inverse_masses = 0.0, view.positions, view.inverse_masses
    for stick in sticks:
        offset, old = source[stick.b] - source[stick.a], 0.0 if is_first else stick.multiplier
        distance, direction = length(offset), unit_or_up(offset)
        change = distance - length(positions[stick.b] - positions[stick.a]) if stick.gamma else 0.0
        applied = old * stick.inverse_mass
        error = violation(distance, change, stick.low, stick.high, applied, stick.gamma)
        stick.multiplier = multiplier = -error * stick.effective_mass
        step = multiplier - old
        predicted[stick.a] -= direction * (step * inverse_masses[stick.a])
        predicted[stick.b] += direction * (step * inverse_masses[stick.b])
        if stick.effective_mass > (1 / MAX_COUNTED_SOFTNESS) * stick.inverse_mass:
            residual = max(residual, abs(step) / stick.effective_mass)
    return residual
