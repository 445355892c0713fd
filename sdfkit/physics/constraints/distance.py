"""Distances between particles: sticks, and the tethers that keep them from stretching."""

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
    dot,
    kernel,
    length,
    unit_or_up,
    vec,
)
from ..solver.xpbd import by_color, colors_of, drag_of, give_of, strain
from ..storage.records import Movers


class Stick(Record):
    a: UInt32
    b: UInt32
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


class Pack(Record):
    a: Lanes
    b: Lanes
    low: Wide
    high: Wide
    on_a: Wide
    on_b: Wide


class Tether(Record):
    particle: UInt32
    pin: UInt32
    length: float


class Sticks(NamedTuple):
    sticks: Rows[Stick]
    springs: Rows[Spring]


def arranged(ends: Array, limits: Array, materials: Array) -> tuple[tuple[Array, Array], Array]:
    """Colour by colour, an order that has no direction; and where each colour starts."""
    order, starts = by_color(colors_of(np.arange(len(ends) + 1) * 2, ends.ravel()))
    sticks, springs = allocate(Stick, len(ends)), allocate(Spring, len(ends))
    sticks["a"], sticks["b"] = ends[order].T
    sticks["low"], sticks["high"] = limits[order].T
    springs["compliance"], springs["damping"] = materials[order].T
    return (sticks, springs), starts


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


def packed(sticks: Array, starts: Array, weights: Array) -> Array:
    """In packs of one colour, each filled up with repeats."""
    firsts = [np.arange(*pair, WIDTH) for pair in pairwise(starts)]
    lasts = np.repeat(starts[1:] - 1, list(map(len, firsts)))
    chosen = np.minimum(np.concatenate(firsts)[:, None] + np.arange(WIDTH), lasts[:, None])
    packs, a, b = allocate(Pack, len(chosen)), sticks["a"][chosen], sticks["b"][chosen]
    packs["low"], packs["high"] = sticks["low"][chosen], sticks["high"][chosen]
    packs["on_a"], packs["on_b"] = (sticks["share"][chosen] * weights[end] for end in (a, b))
    packs["a"], packs["b"] = a, b
    return packs


@kernel
def project_once(packs: Rows[Pack], ahead: Rows[Vec]) -> None:
    """`project` for a single iteration without damping, which is most worlds' whole work."""
    for pack in packs:
        i, j = pack.a, pack.b
        a, b = ahead[i], ahead[j]
        offset = b - a + broadcast(vec(0, 1e-100, 0))  # gives coincident ends a direction
        size = length(offset)
        excess = offset * (1 - min(max(size, pack.low), pack.high) / size)
        ahead[i], ahead[j] = a + excess * pack.on_a, b - excess * pack.on_b


@kernel
def project(
    group: Sticks, movers: Movers, source: Rows[Vec], ahead: Rows[Vec], is_first: bool
) -> float:
    """Gives the largest error that it met. For Gauss-Seidel, `source` is `ahead`."""
    residual, positions, weights = 0.0, movers.positions, movers.weights
    for k, stick in enumerate(group.sticks):
        spring, offset = group.springs[k], source[stick.b] - source[stick.a]
        old, size, way = 0.0 if is_first else spring.multiplier, length(offset), unit_or_up(offset)
        change = size - length(positions[stick.b] - positions[stick.a]) if spring.drag else 0.0
        excess = strain(size, change, stick.low, stick.high, old * spring.weight, spring.drag)
        spring.multiplier = -excess * stick.share
        ahead[stick.a] -= way * ((spring.multiplier - old) * weights[stick.a])
        ahead[stick.b] += way * ((spring.multiplier - old) * weights[stick.b])
        if stick.share > 1e-20 * spring.weight:
            residual = max(residual, abs(spring.multiplier - old) / stick.share)
    return residual


def tethers_of(sticks: Array, springs: Array, weights: Array) -> Array:
    """From each particle to the nearest pin, along rigid sticks (Kim and others, 2012)."""
    hard = sticks[(springs["compliance"] == 0) & np.isfinite(sticks["high"])]
    if not len(hard) or weights.all():
        return allocate(Tether, 0)
    sources = np.concatenate([hard["a"], hard["b"]])
    order, count = np.argsort(sources, kind="stable"), len(weights)
    starts = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=count))])
    targets = np.concatenate([hard["b"], hard["a"]])[order]
    lengths = np.tile(hard["high"], 2)[order]
    pins, reach = np.where(weights == 0, np.arange(count), -1), np.where(weights == 0, 0, np.inf)
    _spread(starts, targets, lengths, pins, reach, np.zeros(count + 1, np.int64), weights == 0)
    held = np.flatnonzero((pins >= 0) & (weights > 0))
    tethers = allocate(Tether, len(held))
    tethers["particle"], tethers["pin"], tethers["length"] = held, pins[held], reach[held]
    return tethers


@kernel
def _spread(
    starts: Rows[int],
    targets: Rows[UInt32],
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
