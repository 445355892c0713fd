"""How contacts are stored: one by one while they are found, and in packs for the solver."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...kernels import (
    WIDTH,
    Array,
    Float32,
    Int32,
    Lanes,
    Record,
    Rows,
    UInt32,
    Vec,
    Wide,
    WideVec,
    allocate,
    axis,
    cross,
    dot,
    helper,
    kernel,
    lanes_at,
    lowest_bit,
    resized,
    splat,
    stack_ints,
    unit_or_up,
)
from ..storage.records import Movers, Solid, weight_along

PAIR, TOUCH, MANIFOLD = range(3)  # two particles; a solid and particles; two solids


class Contact(Record):
    normal: Vec  # from a to b
    impulse: Vec  # on b
    a: UInt32
    b: UInt32
    gap: float
    mass: float
    bounce: float  # the speed at which it is to part, if it presses; -1 until that is planned
    allowance: float  # the overlap that it was born with
    friction: Float32
    static_friction: Float32


class Lever(Record):
    """What a contact needs besides, if it has a solid."""

    arm_a: Vec
    arm_b: Vec  # for a touch, the shares of the corners
    belt: Vec
    skid: Vec  # the sliding that a unit of pressure causes
    sliding_mass: float
    rolling: Float32
    second: Int32  # with b, the corners of a stick or a face; else b again
    third: Int32
    link: Int32  # the next of its list
    anchor: Vec  # in the solid's space: the plane's normal, or the centre of b's ball
    level: float  # the plane's offset, or that ball's radius


class Pack(Record):
    """Contacts of which no two move the same thing.

    A lane may repeat another, which is harmless.
    """

    a: Lanes
    b: Lanes
    normal: WideVec
    impulse: WideVec
    gap: Wide
    allowance: Wide
    mass: Wide
    friction: Wide
    static_friction: Wide
    bounce: Wide


class LeverPack(Record):
    arm_a: WideVec
    arm_b: WideVec  # for a touch, the shares of the corners
    skid: WideVec
    sliding_mass: Wide
    belt: WideVec
    rolling: Wide
    second: Lanes
    third: Lanes


class Found(NamedTuple):
    contacts: Rows[Contact]
    levers: Rows[Lever]
    order: Rows[UInt32]  # the active ones
    kind: int


class Batch(NamedTuple):
    packs: Rows[Pack]
    levers: Rows[LeverPack]
    kind: int


class Pool:
    """The contacts of one kind. `active` counts packs."""

    def __init__(self, kind: int) -> None:
        self.kind, self.active = kind, 0
        self.contacts, self.levers = allocate(Contact, 0), allocate(Lever, 0)
        self.packs, self.lever_packs = allocate(Pack, 0), allocate(LeverPack, 0)
        self.listed, self.packed = np.zeros((2, 0), UInt32)  # the contacts in the order of each

    def reserve(self, count: int) -> None:
        if count > len(self.contacts):
            count = max(count, len(self.contacts) * 9 // 8)
            self.contacts, self.listed = resized(self.contacts, count), np.zeros(count, UInt32)
            if self.kind != PAIR:
                self.levers = resized(self.levers, count)

    def pack(self, count: int, movers: Any, *, keep: bool = False) -> None:
        """Makes the first that are `listed` the active ones, or with `keep` adds them."""
        first = self.active = self.active * keep
        if not count:
            return
        found = (self.contacts, self.levers, self.listed[:count], self.kind)
        things = len(movers[0]) + len(movers[4]) + 1
        while (filled := _schedule(found, self.packed, movers, np.zeros(things, np.int64))) < 0:
            self.packed = np.zeros(max(2 * len(self.packed), count + 64 * WIDTH), UInt32)
        self.active += filled // WIDTH
        if self.active > len(self.packs):
            self.packs = resized(self.packs[:first], self.active * 9 // 8)
            self.lever_packs = allocate(LeverPack, len(self.packs) * (self.kind != PAIR))
        _pack(
            self._in_packs(filled),
            (self.packs[first:], self.lever_packs, self.kind),
            np.arange(filled // WIDTH),
        )

    def clear(self) -> None:
        """If it is nearly full, it grows now, while there is nothing to copy."""
        count, self.active = self.active, 0
        if count > 0.9 * len(self.packs):
            self.packs = allocate(Pack, 0)
            self.packs = allocate(Pack, count * 6 // 5)

    def unpack(self, chosen: Array | None = None) -> None:
        """Hands what the solver has changed back to the contacts, from these packs or from all."""
        if self.active:
            chosen = np.arange(self.active) if chosen is None else chosen
            _unpack(self._in_packs(self.active * WIDTH), self.batch, chosen)

    def repack(self, chosen: Array) -> None:
        """For packs whose contacts have changed, though not which they are."""
        _pack(self._in_packs(self.active * WIDTH), self.batch, chosen)

    def _in_packs(self, count: int) -> Any:
        return self.contacts, self.levers, self.packed[:count], self.kind

    @property
    def found(self) -> Any:
        return self.contacts, self.levers, self.listed, self.kind

    @property
    def batch(self) -> Any:
        return self.packs[: self.active], self.lever_packs, self.kind


@helper
def begin(contact: Contact, a: Any, b: Any) -> None:
    """For two surfaces, which may be traits or solids."""
    contact.impulse, contact.allowance = splat(0), 0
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
        across = unit_or_up(cross(normal, axis(2) if abs(normal[2]) < 0.9 else axis(0)))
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


@kernel
def _schedule(found: Found, packed: Rows[UInt32], movers: Movers, busy: Rows[int]) -> int:
    """Deals contacts into packs, 32 packs at a time. Gives -1 if they do not fit.

    `busy` holds, for each particle and then each solid, its last round and its packs in that.
    """
    groups, sizes, ends = stack_ints(256), stack_ints(32), stack_ints(4)
    listed, filled = found.order, 0
    done, particles, nobody = 0, len(movers.weights), len(busy) - 1
    while done < len(listed) and filled + 32 * WIDTH <= len(packed):
        round, full = filled + 1 << 32, 0
        for group in range(32):
            sizes[group] = 0
        while done < len(listed):
            index, count = listed[done], 2
            a, b = found.contacts[index].a, found.contacts[index].b
            ends[0], ends[1] = a, b
            if found.kind != PAIR:
                ends[0] = particles + a if movers.solids[a].weight > 0 else nobody
            if found.kind == MANIFOLD:
                ends[1] = particles + b if movers.solids[b].weight > 0 else nobody
            elif found.kind == TOUCH:
                ends[2], ends[3], count = found.levers[index].second, found.levers[index].third, 4
            taken, busy[nobody] = full, 0
            for end in ends[:count]:
                taken |= max(busy[end] - round, 0)
            group = lowest_bit(~taken)
            if group >= 32:
                break
            for end in ends[:count]:
                busy[end] = max(busy[end], round) | 1 << group
            groups[group * WIDTH + sizes[group]], done = index, done + 1
            sizes[group] += 1
            full |= (sizes[group] == WIDTH) << group
        for group in range(32):
            for lane in range(WIDTH if sizes[group] else 0):
                packed[filled] = groups[group * WIDTH + min(lane, sizes[group] - 1)]
                filled += 1
    return filled if done == len(listed) else -1


@kernel
def _pack(found: Found, batch: Batch, chosen: Rows[int]) -> None:
    for k in chosen:
        lanes, pack = lanes_at(found.order, k * WIDTH), batch.packs[k]
        some = found.contacts[lanes]
        pack.a, pack.b, pack.normal, pack.impulse = some.a, some.b, some.normal, some.impulse
        pack.gap = some.gap
        pack.allowance = some.allowance
        pack.mass = some.mass
        pack.bounce = some.bounce
        pack.friction, pack.static_friction = some.friction, some.static_friction
        if found.kind != PAIR:
            levers, own = found.levers[lanes], batch.levers[k]
            own.arm_a = levers.arm_a
            own.arm_b = levers.arm_b
            own.skid = levers.skid
            own.belt = levers.belt
            own.sliding_mass, own.rolling = levers.sliding_mass, levers.rolling
            own.second, own.third = levers.second, levers.third


@kernel
def _unpack(found: Found, batch: Batch, chosen: Rows[int]) -> None:
    for k in chosen:
        some, pack = found.contacts[lanes_at(found.order, k * WIDTH)], batch.packs[k]
        some.impulse = pack.impulse
        some.gap = pack.gap
        some.allowance = pack.allowance
        some.bounce = pack.bounce
