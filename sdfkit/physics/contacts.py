"""The one contact model: soft impulses that carry over from substep to substep.

The accumulated impulse is clamped to a round friction cone. A pass with a bias pushes overlaps
apart, and after the move a pass without one takes back the speed that this added (Catto, 2024).
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..kernels.compiling import helper, kernel
from ..kernels.records import Index, Record, Rows, Single, Small, resized, rows
from ..kernels.vector import Vec, axis, cross, dot, length, splat
from .state import Movers, Pace, Solid, unit, velocity_at, weight_along

PAIR, TOUCH, MANIFOLD = range(3)  # two particles; a solid and particles; two solids
SOFT, RELAXED, RIGID = range(3)  # the passes

_FASTEST_PUSH = 4.0  # units a second, or that many times its size for a large thing


class Contact(Record):
    normal: Vec  # from a to b
    impulse: Vec  # on b
    a: Index
    b: Index
    gap: float
    mass: float
    bounce: float  # the speed at which it is to part, if it presses; -1 until that is planned
    allowance: Single  # the overlap that it was born with
    friction: Single
    static_friction: Single
    size: Single  # of the smaller one


class Lever(Record):
    """What a contact needs besides, if it has a solid."""

    arm_a: Vec
    arm_b: Vec
    belt: Vec
    skid: Vec  # the sliding that a unit of pressure causes
    sliding_mass: float
    rolling: float
    second: Small  # with b, the corners of a stick or a face; else -1
    third: Small
    link: Small  # the next of its list
    shares: Vec  # of those corners
    anchor: Vec  # in the solid's space: the plane's normal, or the centre of b's ball
    level: float  # the plane's offset, or that ball's radius


class Batch(NamedTuple):
    contacts: Rows[Contact]
    levers: Rows[Lever]
    order: Rows[Index]  # the active ones, such that neighbours seldom wait for each other
    kind: int


class Pool:
    """The contacts of one kind."""

    def __init__(self, kind: int) -> None:
        self.kind, self.active = kind, 0
        self.contacts, self.levers = rows(Contact, 0), rows(Lever, 0)
        self.order = np.zeros(0, np.uint32)

    def reserve(self, count: int) -> None:
        if count > len(self.contacts):
            count = max(count, len(self.contacts) * 5 // 4)
            self.contacts, self.order = resized(self.contacts, count), resized(self.order, count)
            if self.kind != PAIR:
                self.levers = resized(self.levers, count)

    @property
    def whole(self) -> Any:
        """With all of `order`, for the kernel that fills it."""
        return self.contacts, self.levers, self.order, self.kind

    @property
    def batch(self) -> Any:
        return self.contacts, self.levers, self.order[: self.active], self.kind


def softness(h: float) -> tuple[float, float, float]:
    """The rate and firmness of the stiffest spring that is stable at this substep; its frequency."""
    frequency, damping = 2 * math.pi * 0.2 / h, 10.0
    spring = 2 * damping + frequency * h
    return frequency / spring, 1 - 1 / (1 + frequency * h * spring), frequency


@helper
def begin(contact: Contact, a: Any, b: Any, size: float) -> None:
    """For two surfaces, which may be traits or solids."""
    contact.impulse, contact.allowance, contact.size = splat(0), 0, size
    contact.bounce = -1 if max(a.restitution, b.restitution) > 0 else 0
    contact.friction = math.sqrt(a.friction * b.friction)
    contact.static_friction = math.sqrt(a.static_friction * b.static_friction)


@helper
def weigh(contact: Contact, lever: Lever, a: Solid, b: Solid, extra: float) -> None:
    """`extra` is the weight of the particles, where b is the unmoving ground."""
    normal = contact.normal
    weight = extra + weight_along(a, lever.arm_a, normal) + weight_along(b, lever.arm_b, normal)
    sliding = weight
    if a.weight + b.weight > 0:
        across = unit(cross(normal, axis(2) if abs(normal[2]) < 0.9 else axis(0)))
        other = cross(normal, across)
        sliding = extra + max(
            weight_along(a, lever.arm_a, across) + weight_along(b, lever.arm_b, across),
            weight_along(a, lever.arm_a, other) + weight_along(b, lever.arm_b, other),
        )
    contact.mass = 1 / weight if weight > 0 else 0.0
    lever.sliding_mass = 1 / sliding if weight > 0 else 0.0
    skid = cross(a.inverse_inertia @ cross(lever.arm_a, normal), lever.arm_a)
    skid += cross(b.inverse_inertia @ cross(lever.arm_b, normal), lever.arm_b)
    lever.skid = skid - normal * dot(skid, normal)
    belt = b.axes @ b.belt - a.axes @ a.belt
    lever.belt = belt - normal * dot(belt, normal)


@helper
def blend(values: Rows[Vec], first: int, second: int, third: int, shares: Vec) -> Vec:
    if second < 0:
        return values[first]
    return values[first] * shares[0] + values[second] * shares[1] + values[third] * shares[2]


@helper
def spread(
    values: Rows[Vec], weights: Rows[float], first: int, second: int, third: int, shares: Vec, by: Vec
) -> None:
    values[first] += by * (weights[first] * shares[0])
    if second >= 0:
        values[second] += by * (weights[second] * shares[1])
        values[third] += by * (weights[third] * shares[2])


@helper
def _parting(batch: Batch, index: int, movers: Movers) -> Vec:
    """The velocity of b's surface, seen from a's."""
    contact = batch.contacts[index]
    if batch.kind == PAIR:
        return movers.velocities[contact.b] - movers.velocities[contact.a]
    lever = batch.levers[index]
    if batch.kind == MANIFOLD:
        of_b = velocity_at(movers.solids[contact.b], lever.arm_b)
    else:
        of_b = blend(movers.velocities, contact.b, lever.second, lever.third, lever.shares)
    return of_b + lever.belt - velocity_at(movers.solids[contact.a], lever.arm_a)


@helper
def _strike(solid: Solid, arm: Vec, impulse: Vec) -> None:
    if solid.weight > 0:  # else all who touch the floor would wait for each other
        solid.velocity += impulse * solid.weight
        solid.spin += solid.inverse_inertia @ cross(arm, impulse)


@helper
def _apply(batch: Batch, index: int, movers: Movers, impulse: Vec) -> None:
    contact, velocities, weights = batch.contacts[index], movers.velocities, movers.weights
    if batch.kind == PAIR:
        velocities[contact.a] -= impulse * weights[contact.a]
        velocities[contact.b] += impulse * weights[contact.b]
        return
    lever = batch.levers[index]
    _strike(movers.solids[contact.a], lever.arm_a, -impulse)
    if batch.kind == MANIFOLD:
        _strike(movers.solids[contact.b], lever.arm_b, impulse)
    else:
        spread(velocities, weights, contact.b, lever.second, lever.third, lever.shares, impulse)


@helper
def _impulse(contact: Contact, parting: Vec, sliding_mass: float, skid: Vec, pace: Pace, mode: int) -> Vec:
    """The new accumulated impulse."""
    normal, gap = contact.normal, contact.gap + contact.allowance
    pressed, speed = dot(contact.impulse, normal), dot(parting, normal)
    wanted, firmness = -gap * (1 / pace.h), 1.0
    if mode == RELAXED:
        wanted = contact.bounce if contact.bounce > 0 else min(wanted, 0.0)
    elif mode == SOFT:
        push = min(-gap * pace.rate, _FASTEST_PUSH * max(contact.size, 1.0))
        wanted, firmness = (push, pace.firmness) if gap < 0 else (wanted, 1.0)
    pressure = max((pressed + contact.mass * (wanted - speed)) * firmness, 0.0)
    sliding = parting - normal * speed + skid * (pressure - pressed)
    grip = contact.impulse - normal * pressed - sliding * sliding_mass
    needed = length(grip) + 1e-300
    slips = needed > contact.static_friction * pressure
    return normal * pressure + grip * (contact.friction * pressure / needed if slips else 1.0)


@kernel
def warm_start(batch: Batch, movers: Movers) -> None:
    for index in batch.order:
        _apply(batch, index, movers, batch.contacts[index].impulse)


@kernel
def press(batch: Batch, movers: Movers, mode: int) -> None:
    pace = movers.paces[0]
    for index in batch.order:
        contact = batch.contacts[index]
        if mode == RELAXED and contact.bounce and not dot(contact.impulse, contact.normal) > 0:
            continue  # it has yet to land, and needs its speed for that
        mass, skid = contact.mass, splat(0)
        if batch.kind != PAIR:
            mass, skid = batch.levers[index].sliding_mass, batch.levers[index].skid
        impulse = _impulse(contact, _parting(batch, index, movers), mass, skid, pace, mode)
        change, contact.impulse = impulse - contact.impulse, impulse
        _apply(batch, index, movers, change)


@kernel
def drift(batch: Batch, movers: Movers) -> None:
    """Changes the gaps by one substep of motion."""
    for index in batch.order:
        contact = batch.contacts[index]
        contact.gap += dot(_parting(batch, index, movers), contact.normal) * movers.paces[0].h


@kernel
def plan_bounces(batch: Batch, movers: Movers, landing: Rows[Index]) -> int:
    """Lists those that are about to. It allows for gravity on the way in and on the way out."""
    count = 0
    pace, traits, solids = movers.paces[0], movers.traits, movers.solids
    for index in batch.order:
        contact = batch.contacts[index]
        if batch.kind == PAIR:
            of_a, a_falls = traits[contact.a].restitution, movers.weights[contact.a] > 0
        else:
            of_a, a_falls = solids[contact.a].restitution, solids[contact.a].weight > 0
        if batch.kind == MANIFOLD:
            of_b, b_falls = solids[contact.b].restitution, solids[contact.b].weight > 0
        else:
            of_b, b_falls = traits[contact.b].restitution, movers.weights[contact.b] > 0
        pull = dot(pace.gravity, contact.normal) * (int(a_falls) - int(b_falls))
        approach = pull * pace.h / 2 - dot(_parting(batch, index, movers), contact.normal)
        impact = math.sqrt(max(approach**2 + 2 * pull * max(contact.gap, 0.0), 0.0))
        bounces = approach > pace.least_bounce and max(of_a, of_b) > 0
        contact.bounce = max(of_a, of_b) * impact + pull * pace.h / 2 if bounces else 0.0
        landing[count] = index
        count += bounces and contact.gap < 2 * approach * pace.h
    return count


@kernel
def resist_rolling(batch: Batch, movers: Movers) -> None:
    for index in batch.order:
        contact, lever = batch.contacts[index], batch.levers[index]
        a, b = movers.solids[contact.a], movers.solids[contact.b]
        way = unit(b.spin - a.spin)
        weight = dot(way, a.inverse_inertia @ way + b.inverse_inertia @ way)
        if lever.rolling > 0 and weight > 0:
            limit = lever.rolling * max(dot(contact.impulse, contact.normal), 0.0)
            roll = way * min(length(b.spin - a.spin) / weight, limit)
            a.spin += a.inverse_inertia @ roll
            b.spin -= b.inverse_inertia @ roll
