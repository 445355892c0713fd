"""Distances between particles: sticks, and the tethers that keep them from stretching."""

from typing import NamedTuple

import numpy as np

from ..kernels.compiling import kernel
from ..kernels.records import Array, Index, Record, Rows, rows
from ..kernels.vector import Vec, dot, length
from .state import Movers, unit
from .xpbd import by_color, colors_of, drag_of, give_of, strain


class Stick(Record):
    a: Index
    b: Index
    low: float
    high: float
    share: float  # of the strain that a multiplier undoes


class Spring(Record):
    """What only damping and further iterations need of a stick."""

    multiplier: float
    weight: float
    drag: float
    compliance: float
    damping: float


class Tether(Record):
    particle: Index
    pin: Index
    length: float


class Sticks(NamedTuple):
    sticks: Rows[Stick]
    springs: Rows[Spring]


def arranged(ends: Array, limits: Array, materials: Array) -> tuple[Array, Array]:
    """Colour by colour, which has no direction and lets the processor overlap them."""
    order, _ = by_color(colors_of(np.arange(len(ends) + 1) * 2, ends.ravel()))
    sticks, springs = rows(Stick, len(ends)), rows(Spring, len(ends))
    sticks["a"], sticks["b"] = ends[order].T
    sticks["low"], sticks["high"] = limits[order].T
    springs["compliance"], springs["damping"] = materials[order].T
    return sticks, springs


@kernel
def tune(group: Sticks, movers: Movers, crowded: Rows[float]) -> None:
    """`crowded` has the weights, each times the number of constraints that act on it at once."""
    pace = movers.paces[0]
    for k, stick in enumerate(group.sticks):
        spring = group.springs[k]
        spring.weight = weight = crowded[stick.a] + crowded[stick.b]
        spring.drag = drag_of(spring.compliance, spring.damping, pace)
        give = give_of(spring.compliance, weight, pace)
        stick.share = 1 / (give + weight * (1 + spring.drag)) if weight > 0 else 0.0


@kernel
def project_once(sticks: Rows[Stick], weights: Rows[float], ahead: Rows[Vec]) -> None:
    """`project` for a single iteration without damping, which is most worlds' whole work."""
    for stick in sticks:
        a, b = ahead[stick.a], ahead[stick.b]
        size = length(b - a)
        pull = strain(size, 0.0, stick.low, stick.high, 0.0, 0.0) * stick.share
        push = (b - a) * (pull / size) if size > 1e-150 else unit(b - a) * pull
        ahead[stick.a], ahead[stick.b] = a + push * weights[stick.a], b - push * weights[stick.b]


@kernel
def project(
    group: Sticks, movers: Movers, source: Rows[Vec], ahead: Rows[Vec], is_first: bool
) -> float:
    """Gives the largest error that it met. For Gauss-Seidel, `source` is `ahead`."""
    residual, positions, weights = 0.0, movers.positions, movers.weights
    for k, stick in enumerate(group.sticks):
        spring, offset = group.springs[k], source[stick.b] - source[stick.a]
        old, size, way = 0.0 if is_first else spring.multiplier, length(offset), unit(offset)
        change = size - length(positions[stick.b] - positions[stick.a]) if spring.drag else 0.0
        excess = strain(size, change, stick.low, stick.high, old * spring.weight, spring.drag)
        spring.multiplier = -excess * stick.share
        ahead[stick.a] -= way * ((spring.multiplier - old) * weights[stick.a])
        ahead[stick.b] += way * ((spring.multiplier - old) * weights[stick.b])
        if stick.share > 1e-20 * spring.weight:
            residual = max(residual, abs(spring.multiplier - old) / stick.share)
    return residual


def tethers_of(sticks: Array, springs: Array, weights: Array) -> Array:
    """From each particle to the nearest pin, along sticks that cannot stretch (Kim and others, 2012)."""
    hard = sticks[(springs["compliance"] == 0) & np.isfinite(sticks["high"])]
    if not len(hard) or weights.all():
        return rows(Tether, 0)
    sources = np.concatenate([hard["a"], hard["b"]])
    order, count = np.argsort(sources, kind="stable"), len(weights)
    starts = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=count))])
    targets, lengths = np.concatenate([hard["b"], hard["a"]])[order], np.tile(hard["high"], 2)[order]
    pins, reach = np.where(weights == 0, np.arange(count), -1), np.where(weights == 0, 0, np.inf)
    _spread(starts, targets, lengths, pins, reach, np.zeros(count + 1, np.int64), weights == 0)
    held = np.flatnonzero((pins >= 0) & (weights > 0))
    tethers = rows(Tether, len(held))
    tethers["particle"], tethers["pin"], tethers["length"] = held, pins[held], reach[held]
    return tethers


@kernel
def _spread(
    starts: Rows[int],
    targets: Rows[Index],
    lengths: Rows[float],
    pins: Rows[int],
    reach: Rows[float],
    queue: Rows[int],
    is_queued: Rows[bool],
) -> None:
    head = tail = 0
    for particle in range(len(pins)):
        queue[tail] = particle
        tail += is_queued[particle]
    while head != tail:
        particle, head = queue[head], (head + 1) % len(queue)
        is_queued[particle] = False
        for k in range(starts[particle], starts[particle + 1]):
            other = targets[k]
            if (reach[particle] + lengths[k]) * (1 + 1e-12) < reach[other]:
                reach[other], pins[other] = reach[particle] + lengths[k], pins[particle]
                if not is_queued[other]:
                    queue[tail], tail, is_queued[other] = other, (tail + 1) % len(queue), True


@kernel
def pull_tethers(tethers: Rows[Tether], ahead: Rows[Vec]) -> None:
    for tether in tethers:
        offset = ahead[tether.particle] - ahead[tether.pin]
        if dot(offset, offset) > tether.length**2:
            ahead[tether.particle] = ahead[tether.pin] + offset * (tether.length / length(offset))
