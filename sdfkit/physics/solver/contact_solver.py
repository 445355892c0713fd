"""The one contact model: soft impulses that carry over from substep to substep.

The accumulated impulse is clamped to a round friction cone. A pass with a bias pushes overlaps
apart, and after the move a pass without one takes back the speed that this added (Catto, 2024).
"""

import math

import numpy as np

from ...kernels import (
    Lanes,
    Rows,
    Wide,
    WideVec,
    bitmask,
    broadcast,
    cross,
    dot,
    helper,
    kernel,
    length,
    sqrt,
    where,
)
from ..storage.records import Movers, Solid, velocity_at
from .contact_pool import MANIFOLD, PAIR, Batch

SOFT, RELAXED, RIGID = range(3)  # the passes
ALL = np.zeros(0, np.int64)

_HARD_LANDING = 40.0  # times the slowest bounce
_FASTEST_PUSH = 4.0  # units a second


def softness(h: float, has_bodies: bool) -> tuple[float, float, float]:
    """The rate, firmness and frequency of the stiffest spring that settles at this substep."""
    frequency, damping = 2 * math.pi * (0.2 if has_bodies else 0.25) / h, 10.0
    spring = 2 * damping + frequency * h
    return frequency / spring, 1 - 1 / (1 + frequency * h * spring), frequency


@helper
def _parting(batch: Batch, k: int, movers: Movers) -> WideVec:
    """The velocity of b's surface, seen from a's."""
    pack, velocities = batch.packs[k], movers.velocities
    if batch.kind == PAIR:
        return velocities[pack.b] - velocities[pack.a]
    lever = batch.levers[k]
    if batch.kind == MANIFOLD:
        of_b = velocity_at(movers.solids[pack.b], lever.arm_b)
    else:
        of_b, shares = velocities[pack.b], lever.arm_b
        if bitmask(shares[0] < 1):
            of_b = (
                of_b * shares[0]
                + velocities[lever.second] * shares[1]
                + velocities[lever.third] * shares[2]
            )
    return of_b + lever.belt - velocity_at(movers.solids[pack.a], lever.arm_a)


@helper
def _strike(solids: Solid, arm: WideVec, impulse: WideVec, is_flat: bool) -> None:
    weight, twist = solids.weight, cross(arm, impulse)
    if bitmask(weight > 0):
        turn = twist * solids.inverse_moment if is_flat else solids.inverse_inertia @ twist
        solids.velocity, solids.spin = solids.velocity + impulse * weight, solids.spin + turn


@helper
def _kick(movers: Movers, particles: Lanes, impulse: WideVec) -> None:
    movers.velocities[particles] += impulse * movers.weights[particles]


@helper
def _apply(batch: Batch, k: int, movers: Movers, impulse: WideVec) -> None:
    pack, lever, is_flat = batch.packs[k], batch.levers[k], movers.paces[0].dim == 2
    if batch.kind == PAIR:
        _kick(movers, pack.a, -impulse)
        _kick(movers, pack.b, impulse)
        return
    _strike(movers.solids[pack.a], lever.arm_a, -impulse, is_flat)
    if batch.kind == MANIFOLD:
        _strike(movers.solids[pack.b], lever.arm_b, impulse, is_flat)
        return
    shares = lever.arm_b
    _kick(movers, pack.b, impulse * shares[0])
    if bitmask(shares[0] < 1):
        _kick(movers, lever.second, impulse * shares[1])
        _kick(movers, lever.third, impulse * shares[2])


@kernel
def warm_start(batch: Batch, movers: Movers) -> None:
    for k, pack in enumerate(batch.packs):
        _apply(batch, k, movers, pack.impulse)


@kernel
def press(batch: Batch, movers: Movers, mode: int, chosen: Rows[int]) -> None:
    """One pass over the chosen packs, or over all if none is."""
    pace = movers.paces[0]
    per_h, rate, firmness = 1 / pace.h, pace.rate, pace.firmness
    for place in range(len(chosen) or len(batch.packs)):
        k = chosen[place] if len(chosen) else place
        pack = batch.packs[k]
        parting = _parting(batch, k, movers)
        normal, old, mass, gap = pack.normal, pack.impulse, pack.mass, pack.gap + pack.allowance
        pressed, speed, wanted = dot(old, normal), dot(parting, normal), -gap * per_h
        if mode == SOFT:
            wanted = where(gap < 0, min(-gap * rate, _FASTEST_PUSH), wanted)
        elif mode == RELAXED:
            wanted = min(wanted, 0.0)
            if pace.is_bouncy:  # one that has yet to land needs its speed for that
                bounce = pack.bounce
                wanted = where(bounce > 0, bounce, wanted)
                wanted = where(pressed > 0, wanted, where(bounce * bounce > 0, speed, wanted))
        pressure = max(pressed + mass * (wanted - speed), 0.0)
        if mode == SOFT:
            pressure *= where(gap < 0, firmness, 1.0)
        sliding = parting - normal * speed
        if batch.kind != PAIR:
            lever = batch.levers[k]
            sliding, mass = sliding + lever.skid * (pressure - pressed), lever.sliding_mass
        grip = old - normal * pressed - sliding * mass
        needed = length(grip) + 1e-150
        slips = needed > pack.static_friction * pressure
        impulse = normal * pressure + grip * where(slips, pack.friction * pressure / needed, 1.0)
        _apply(batch, k, movers, impulse - old)
        pack.impulse = impulse


@kernel
def drift(batch: Batch, movers: Movers) -> None:
    """Changes the contacts by one substep of motion."""
    h = movers.paces[0].h
    for k, pack in enumerate(batch.packs):
        pack.gap += dot(_parting(batch, k, movers), pack.normal) * h
        if batch.kind == MANIFOLD:  # or b would creep off a turntable
            a, b = movers.solids[pack.a], movers.solids[pack.b]
            swerve = cross(a.spin, b.velocity - a.velocity) * h
            batch.levers[k].belt -= swerve - pack.normal * dot(swerve, pack.normal)


@helper
def _bounciness(movers: Movers, ends: Lanes, are_solids: bool) -> tuple[Wide, Wide]:
    """Their restitution, and 1 for those that fall."""
    if are_solids:
        return movers.solids[ends].restitution, where(movers.solids[ends].weight > 0, 1.0, 0.0)
    return movers.traits[ends].restitution, where(movers.weights[ends] > 0, 1.0, 0.0)


@kernel
def plan_bounces(batch: Batch, movers: Movers, landing: Rows[int]) -> int:
    """With gravity on the way in and out. Lists the packs that are about to bounce or land hard."""
    pace, count = movers.paces[0], 0
    for k, pack in enumerate(batch.packs):
        of_a, a_falls = _bounciness(movers, pack.a, batch.kind != PAIR)
        of_b, b_falls = _bounciness(movers, pack.b, batch.kind == MANIFOLD)
        pull = dot(broadcast(pace.gravity), pack.normal) * (a_falls - b_falls)
        approach = pull * (pace.h / 2) - dot(_parting(batch, k, movers), pack.normal)
        impact = sqrt(max(approach * approach + 2 * pull * max(pack.gap, 0.0), 0.0))
        bounces = (approach > pace.least_bounce) & (max(of_a, of_b) > 0)
        pack.bounce = where(bounces, max(of_a, of_b) * impact + pull * (pace.h / 2), 0.0)
        is_hard = bounces | (approach > _HARD_LANDING * pace.least_bounce)
        if bitmask(is_hard & (pack.gap < approach * (2 * pace.h))):
            landing[count], count = k, count + 1
    return count


@kernel
def resist_rolling(batch: Batch, movers: Movers) -> None:
    for k, pack in enumerate(batch.packs):
        a, b = movers.solids[pack.a], movers.solids[pack.b]
        spin = b.spin - a.spin
        way = spin * (1 / (length(spin) + 1e-150))
        of_a, of_b = a.inverse_inertia @ way, b.inverse_inertia @ way
        limit = batch.levers[k].rolling * max(dot(pack.impulse, pack.normal), 0.0)
        roll = min(length(spin) / (dot(way, of_a + of_b) + 1e-150), limit)
        a.spin += of_a * roll
        b.spin -= of_b * roll
