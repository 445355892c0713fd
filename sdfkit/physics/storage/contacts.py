"""The contacts of particles, as rows for collision detection, and as SIMD packs for the solver.

A pack holds `WIDTH` contacts of one colour, so no two of them move the same particle or body.
"""

import math
from enum import IntEnum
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
    any_perpendicular,
    cross,
    dot,
    helper,
    kernel,
    lanes_at,
    resized,
    splat,
    stack_ints,
)
from .coloring import COLORS_PER_ROUND, NO_MEMBER, claim_color, empty_masks
from .records import BodyRow, ParticleProperties, StateView, inverse_effective_mass

SAME_SURFACE = 0.98  # two normals whose cosine is above this belong to the same surface
BOUNCE_UNKNOWN = -1.0

_CONTACTS_PER_ROUND = COLORS_PER_ROUND * WIDTH


class ContactKind(IntEnum):
    """Says what a contact's `a` and `b` are."""

    PARTICLE_PARTICLE = 0
    BODY_PARTICLE = 1  # b may also be the first corner of a stick or a face


class ContactRow(Record):
    normal: Vec  # from a to b
    impulse: Vec  # on b, accumulated over one substep
    a: UInt32
    b: UInt32
    separation: float  # negative while they overlap
    normal_mass: float  # the effective mass along the normal; 0 switches the contact off
    bounce_speed: float  # the target normal speed from restitution, or BOUNCE_UNKNOWN
    initial_penetration: float  # an overlap that came from placement, and gives no speed
    friction: Float32
    static_friction: Float32


class ContactAnchors(Record):
    """The lever arms and friction data of a contact that involves a body."""

    arm_a: Vec  # from the centre of mass to the contact point
    barycentric: Vec  # of the contact point, in the corners b, second and third
    surface_velocity: Vec  # tangential, of b relative to a
    tangent_coupling: Vec  # the sliding velocity that a unit impulse along the normal causes
    tangent_mass: float
    second: Int32  # the other corners of a stick or a face; for a lone particle, both are b
    third: Int32


class ContactPack(Record):
    """`ContactRow`s, one in each lane. Spare lanes repeat another, which is harmless."""

    a: Lanes
    b: Lanes
    normal: WideVec
    impulse: WideVec
    separation: Wide
    initial_penetration: Wide
    normal_mass: Wide
    friction: Wide
    static_friction: Wide
    bounce_speed: Wide


class AnchorPack(Record):
    """The `ContactAnchors` of a pack."""

    arm_a: WideVec
    tangent_coupling: WideVec
    tangent_mass: Wide
    surface_velocity: WideVec
    barycentric: WideVec
    second: Lanes
    third: Lanes


class ContactList(NamedTuple):
    contacts: Rows[ContactRow]
    anchors: Rows[ContactAnchors]
    indices: Rows[UInt32]  # which of the contacts to work on
    kind: int


class ContactBatch(NamedTuple):
    packs: Rows[ContactPack]
    anchors: Rows[AnchorPack]
    kind: int


class ContactPool:
    """The contacts of one kind.

    Collision detection writes `contacts` and `anchors`, lists the active ones through `rows`, and
    calls `pack`. The solver then works on `batch`, until `unpack` copies its results back.
    """

    def __init__(self, kind: ContactKind) -> None:
        self.kind, self._has_anchors = int(kind), kind != ContactKind.PARTICLE_PARTICLE
        self.contacts, self.anchors = allocate(ContactRow, 0), allocate(ContactAnchors, 0)
        self.active = np.zeros(0, UInt32)  # room for the indices of the active contacts
        self._packs, self._anchor_packs = allocate(ContactPack, 0), allocate(AnchorPack, 0)
        self._lanes = np.zeros(0, UInt32)  # the contact in each lane of each pack
        self._refresh_lists()
        self._set_pack_count(0)

    def _refresh_lists(self) -> None:
        self.rows = ContactList(self.contacts, self.anchors, self.active, self.kind)
        self._rows_by_lane = ContactList(self.contacts, self.anchors, self._lanes, self.kind)

    def _set_pack_count(self, count: int) -> None:
        self.pack_count, self.packs = count, self._packs[:count]
        self.batch = ContactBatch(self.packs, self._anchor_packs, self.kind)

    def __getstate__(self) -> dict[str, Any]:
        """A copy of a view would no longer be one."""
        return {**vars(self), "packs": None, "batch": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._set_pack_count(self.pack_count)

    @property
    def lanes(self) -> Array:
        """The index of the contact in each lane of each pack."""
        return self._lanes[: self.pack_count * WIDTH]

    def reserve(self, count: int) -> None:
        if count > len(self.contacts):
            count = max(count, len(self.contacts) * 9 // 8)
            self.contacts, self.active = resized(self.contacts, count), np.zeros(count, UInt32)
            if self._has_anchors:
                self.anchors = resized(self.anchors, count)
            self._refresh_lists()

    def pack(self, count: int, view: StateView, *, append: bool = False) -> None:
        """Packs the first `count` contacts of `active`, in place of the old packs or after them."""
        first = self.pack_count if append else 0
        if not count:
            if not append:
                self.clear()
            return
        members = len(view.positions) + len(view.bodies)
        while (
            added := _assign_lanes(self.rows, count, self._lanes, view, empty_masks(members))
        ) < 0:
            self._lanes = np.zeros(max(2 * len(self._lanes), count + 64 * WIDTH), UInt32)
            self._refresh_lists()
        if (total := first + added) > len(self._packs):
            self._packs = resized(self._packs[:first], total * 9 // 8)
            self._anchor_packs = allocate(AnchorPack, len(self._packs) * self._has_anchors)
        if total != self.pack_count:
            self._set_pack_count(total)
        batch = self.batch._replace(packs=self.packs[first:]) if first else self.batch
        _pack(self._rows_by_lane, batch)

    def unpack(self) -> None:
        """Copies what the solver has changed back to the contacts."""
        if self.pack_count:
            _unpack(self._rows_by_lane, self.batch)

    def clear(self) -> None:
        """Drops the packs."""
        if self.pack_count:
            self._set_pack_count(0)

    def clear_and_grow(self) -> None:
        """Drops the packs. A nearly full buffer is enlarged now, while nothing needs copying."""
        count = self.pack_count
        if count > 0.9 * len(self._packs):
            self._packs = allocate(ContactPack, 0)
            self._set_pack_count(0)  # frees the old packs before the new ones are made
            self._packs = allocate(ContactPack, count * 6 // 5)
        self.clear()


@helper
def init_contact(
    contact: ContactRow, a: BodyRow | ParticleProperties, b: BodyRow | ParticleProperties
) -> None:
    """Clears the contact, and mixes the friction and the restitution of its two surfaces."""
    contact.impulse, contact.initial_penetration = splat(0), 0
    contact.bounce_speed = BOUNCE_UNKNOWN if max(a.restitution, b.restitution) > 0 else 0
    contact.friction = math.sqrt(a.friction * b.friction)
    contact.static_friction = math.sqrt(a.static_friction * b.static_friction)


@helper
def prepare_contact(
    contact: ContactRow, anchors: ContactAnchors, body: BodyRow, inverse_mass: float
) -> None:
    """Computes a contact's effective masses, tangent coupling and surface velocity.

    `inverse_mass` is the particle's. Friction uses the smaller mass along two tangents.
    """
    normal, arm = contact.normal, anchors.arm_a
    along_normal, along_tangent, coupling = inverse_mass, inverse_mass, splat(0)
    if body.inverse_mass > 0:
        along_normal += inverse_effective_mass(body, arm, normal)
        u = any_perpendicular(normal)
        v = cross(normal, u)
        along_tangent += max(
            inverse_effective_mass(body, arm, u), inverse_effective_mass(body, arm, v)
        )
        coupling = tangential(cross(body.inverse_inertia @ cross(arm, normal), arm), normal)
    contact.normal_mass = 1 / along_normal if along_normal > 0 else 0.0
    anchors.tangent_mass = 1 / along_tangent if along_normal > 0 else 0.0
    anchors.tangent_coupling = coupling
    anchors.surface_velocity = tangential(-(body.rotation @ body.surface_velocity), normal)


@helper
def tangential(v: Vec, normal: Vec) -> Vec:
    """The part of v across a unit normal."""
    return v - normal * dot(v, normal)


@kernel
def _assign_lanes(
    rows: ContactList, count: int, lanes: Rows[UInt32], view: StateView, masks: Rows[int]
) -> int:
    """Colours `count` contacts, with one pack for each colour. Gives the number of packs.

    It gives -1 if `lanes` is too short. In `masks`, bodies are numbered after the particles.
    """
    colored, sizes = stack_ints(_CONTACTS_PER_ROUND), stack_ints(COLORS_PER_ROUND)
    members, first_body = stack_ints(4), len(view.inverse_masses)
    done = filled = round = 0
    while done < count and filled + _CONTACTS_PER_ROUND <= len(lanes):
        round, full = round + 1, 0
        for color in range(COLORS_PER_ROUND):
            sizes[color] = 0
        while done < count:
            index, arity = rows.indices[done], 2
            a, b = rows.contacts[index].a, rows.contacts[index].b
            members[0], members[1] = a, b
            if rows.kind == ContactKind.BODY_PARTICLE:
                members[0] = first_body + a if view.bodies[a].inverse_mass > 0 else NO_MEMBER
                anchors = rows.anchors[index]
                members[2], members[3], arity = anchors.second, anchors.third, 4
            color = claim_color(masks, members[:arity], round, full)
            if color < 0:
                break
            colored[color * WIDTH + sizes[color]], done = index, done + 1
            sizes[color] += 1
            full |= (sizes[color] == WIDTH) << color
        for color in range(COLORS_PER_ROUND):
            for lane in range(WIDTH if sizes[color] else 0):
                lanes[filled] = colored[color * WIDTH + min(lane, sizes[color] - 1)]
                filled += 1
    return filled // WIDTH if done == count else -1


@kernel
def _pack(rows: ContactList, batch: ContactBatch) -> None:
    for k in range(len(batch.packs)):
        lanes, pack = lanes_at(rows.indices, k * WIDTH), batch.packs[k]
        contacts = rows.contacts[lanes]
        pack.a, pack.b = contacts.a, contacts.b
        pack.normal, pack.impulse = contacts.normal, contacts.impulse
        pack.separation = contacts.separation
        pack.initial_penetration = contacts.initial_penetration
        pack.normal_mass, pack.bounce_speed = contacts.normal_mass, contacts.bounce_speed
        pack.friction, pack.static_friction = contacts.friction, contacts.static_friction
        if rows.kind == ContactKind.PARTICLE_PARTICLE:
            continue
        anchors, packed = rows.anchors[lanes], batch.anchors[k]
        packed.arm_a, packed.surface_velocity = anchors.arm_a, anchors.surface_velocity
        packed.tangent_coupling = anchors.tangent_coupling
        packed.tangent_mass = anchors.tangent_mass
        packed.barycentric = anchors.barycentric
        packed.second, packed.third = anchors.second, anchors.third


@kernel
def _unpack(rows: ContactList, batch: ContactBatch) -> None:
    for k in range(len(batch.packs)):
        contacts, pack = rows.contacts[lanes_at(rows.indices, k * WIDTH)], batch.packs[k]
        contacts.impulse = pack.impulse
        contacts.separation = pack.separation
        contacts.initial_penetration = pack.initial_penetration
        contacts.bounce_speed = pack.bounce_speed
