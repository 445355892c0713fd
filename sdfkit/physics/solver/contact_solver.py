"""The contact solver: soft, warm-started sequential impulses, as in Box2D v3 (Catto, 2024).

For a contact with the normal n, let C be its separation plus its initial penetration, v the
velocity of b relative to a, and λ its accumulated impulse. Each pass sets

    λn ← max(λn + normal_mass (target - dot(v, n)), 0)
    λt ← λt - tangent_mass vt

where vt is the sliding velocity after the change in λn. If |λt| is then above static_friction λn,
it is scaled down to friction λn: an isotropic Coulomb cone.

The target speed is -C / h while C > 0, which closes a speculative gap and no more. For C < 0 it
depends on the pass. The biased pass acts as a damped spring: its target is -bias_rate C, at most
`_MAX_PUSH_SPEED`, and it scales λn by mass_scale. After the positions have moved, the relaxing pass
has the target 0, which takes back the speed that the bias added. It also applies restitution.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...kernels import (
    Array,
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
from ..storage.contacts import ContactBatch, ContactKind, ContactPool, tangential
from ..storage.records import BodyRow, StateView, velocity_at

ALL_PACKS = np.zeros(0, np.int64)

_DAMPING_RATIO = 10.0
_CYCLES_WITH_BODIES, _CYCLES_OF_PARTICLES = 0.2, 0.25  # contact hertz times h
_MAX_PUSH_SPEED = 4.0  # units a second, at which the bias pushes an overlap apart
_HARD_IMPACT = 40.0  # the approach speed of a hard impact, in restitution thresholds
_IMPACT_PASSES = 16  # extra passes, so that the impulses of an impact's manifold converge


class ContactPass(IntEnum):
    BIASED = 0
    RELAXING = 1
    RIGID = 2  # the target is -C / h for any C. Depenetration uses it


class Softness(NamedTuple):
    angular_frequency: float  # ω
    bias_rate: float  # ω / (2 ζ + ω h), where ζ is the damping ratio
    mass_scale: float  # s / (1 + s), where s = ω h (2 ζ + ω h)


def contact_softness(h: float, has_bodies: bool) -> Softness:
    """The soft-contact coefficients for a substep of length h, as Box2D's b2MakeSoft."""
    omega = 2 * math.pi * (_CYCLES_WITH_BODIES if has_bodies else _CYCLES_OF_PARTICLES) / h
    spring = 2 * _DAMPING_RATIO + omega * h
    return Softness(omega, omega / spring, 1 - 1 / (1 + omega * h * spring))


def solve_contacts(
    pools: Sequence[ContactPool], view: StateView, contact_pass: int, iterations: int
) -> None:
    for _ in range(iterations):
        for pool in pools:
            solve_packs(pool.batch, view, contact_pass, ALL_PACKS)


def solve_impacts(pool: ContactPool, view: StateView, contact_pass: int, packs: Array) -> None:
    """Runs `_IMPACT_PASSES` extra passes over these packs."""
    for _ in range(_IMPACT_PASSES if len(packs) else 0):
        solve_packs(pool.batch, view, contact_pass, packs)


def prepare_restitution(pools: Sequence[ContactPool], view: StateView) -> Array:
    """Sets the bounce speeds. Gives the packs in which two bodies will bounce or hit hard."""
    impacts = np.zeros(0, np.int64)
    for pool in pools:
        packs = np.empty(pool.pack_count, np.int64)
        count = _prepare_restitution(pool.batch, view, packs)
        if pool.kind == ContactKind.BODY_BODY:
            impacts = packs[:count]
    return impacts


@helper
def _relative_velocity(batch: ContactBatch, k: int, view: StateView) -> WideVec:
    """The velocity of b's surface relative to a's, at each contact point of pack k."""
    pack, velocities = batch.packs[k], view.velocities
    if batch.kind == ContactKind.PARTICLE_PARTICLE:
        return velocities[pack.b] - velocities[pack.a]
    anchors = batch.anchors[k]
    if batch.kind == ContactKind.BODY_BODY:
        of_b = velocity_at(view.bodies[pack.b], anchors.arm_b)
    else:
        of_b, barycentric = velocities[pack.b], anchors.barycentric
        if bitmask(barycentric[0] < 1):
            of_b = (
                of_b * barycentric[0]
                + velocities[anchors.second] * barycentric[1]
                + velocities[anchors.third] * barycentric[2]
            )
    return of_b + anchors.surface_velocity - velocity_at(view.bodies[pack.a], anchors.arm_a)


@helper
def _apply_body_impulse(bodies: BodyRow, arm: WideVec, impulse: WideVec, is_2d: bool) -> None:
    """Applies an impulse at `arm` to eight bodies, one in each SIMD lane."""
    inverse_mass, moment = bodies.inverse_mass, cross(arm, impulse)
    if bitmask(inverse_mass > 0):
        turn = moment * bodies.inverse_moment_z if is_2d else bodies.inverse_inertia @ moment
        bodies.velocity, bodies.angular_velocity = (
            bodies.velocity + impulse * inverse_mass,
            bodies.angular_velocity + turn,
        )


@helper
def _apply_particle_impulse(view: StateView, particles: Lanes, impulse: WideVec) -> None:
    view.velocities[particles] += impulse * view.inverse_masses[particles]


@helper
def _apply_impulse(batch: ContactBatch, k: int, view: StateView, impulse: WideVec) -> None:
    """Applies the impulse to side b of pack k's contacts, and its opposite to side a."""
    pack, anchors, is_2d = batch.packs[k], batch.anchors[k], view.context[0].dim == 2
    if batch.kind == ContactKind.PARTICLE_PARTICLE:
        _apply_particle_impulse(view, pack.a, -impulse)
        _apply_particle_impulse(view, pack.b, impulse)
        return
    _apply_body_impulse(view.bodies[pack.a], anchors.arm_a, -impulse, is_2d)
    if batch.kind == ContactKind.BODY_BODY:
        _apply_body_impulse(view.bodies[pack.b], anchors.arm_b, impulse, is_2d)
        return
    barycentric = anchors.barycentric
    _apply_particle_impulse(view, pack.b, impulse * barycentric[0])
    if bitmask(barycentric[0] < 1):
        _apply_particle_impulse(view, anchors.second, impulse * barycentric[1])
        _apply_particle_impulse(view, anchors.third, impulse * barycentric[2])


@kernel
def warm_start(batch: ContactBatch, view: StateView) -> None:
    """Applies the impulses of the last substep again."""
    for k, pack in enumerate(batch.packs):
        _apply_impulse(batch, k, view, pack.impulse)


@kernel
def solve_packs(batch: ContactBatch, view: StateView, contact_pass: int, chosen: Rows[int]) -> None:
    """One pass over the chosen packs, or over all if `chosen` is `ALL_PACKS`."""
    context = view.context[0]
    inverse_h, bias_rate, mass_scale = 1 / context.h, context.bias_rate, context.mass_scale
    for place in range(len(chosen) or len(batch.packs)):
        k = chosen[place] if len(chosen) else place
        pack, velocity = batch.packs[k], _relative_velocity(batch, k, view)
        normal, old, mass = pack.normal, pack.impulse, pack.normal_mass
        gap = pack.separation + pack.initial_penetration
        old_normal, speed, target = dot(old, normal), dot(velocity, normal), -gap * inverse_h
        if contact_pass == ContactPass.BIASED:
            target = where(gap < 0, min(-gap * bias_rate, _MAX_PUSH_SPEED), target)
        elif contact_pass == ContactPass.RELAXING:
            target = min(target, 0.0)
            if context.has_restitution:
                bounce = pack.bounce_speed
                target = where(bounce > 0, bounce, target)
                # A bouncy contact with no impulse yet keeps its approach speed, to bounce with.
                target = where(old_normal > 0, target, where(bounce * bounce > 0, speed, target))
        new_normal = max(old_normal + mass * (target - speed), 0.0)
        if contact_pass == ContactPass.BIASED:
            new_normal *= where(gap < 0, mass_scale, 1.0)
        sliding = velocity - normal * speed
        if batch.kind != ContactKind.PARTICLE_PARTICLE:
            anchors = batch.anchors[k]
            sliding = sliding + anchors.tangent_coupling * (new_normal - old_normal)
            mass = anchors.tangent_mass
        friction = old - normal * old_normal - sliding * mass
        needed = length(friction) + 1e-150
        slips = needed > pack.static_friction * new_normal
        impulse = normal * new_normal + friction * where(
            slips, pack.friction * new_normal / needed, 1.0
        )
        _apply_impulse(batch, k, view, impulse - old)
        pack.impulse = impulse


@kernel
def advance_contacts(batch: ContactBatch, view: StateView) -> None:
    """Changes the separations by one substep of motion, in place of collision detection."""
    h = view.context[0].h
    for k, pack in enumerate(batch.packs):
        pack.separation += dot(_relative_velocity(batch, k, view), pack.normal) * h
        if batch.kind == ContactKind.BODY_BODY:
            # As b moves across a turning a, the surface under it has another velocity. Without
            # this, b would creep off a turntable.
            a, b = view.bodies[pack.a], view.bodies[pack.b]
            change = cross(a.angular_velocity, b.velocity - a.velocity) * h
            batch.anchors[k].surface_velocity -= tangential(change, pack.normal)


@helper
def _restitution_and_fall(view: StateView, ids: Lanes, are_bodies: bool) -> tuple[Wide, Wide]:
    """The restitution of these bodies or particles, and 1 where gravity acts on them, else 0."""
    if are_bodies:
        return view.bodies[ids].restitution, where(view.bodies[ids].inverse_mass > 0, 1.0, 0.0)
    return view.properties[ids].restitution, where(view.inverse_masses[ids] > 0, 1.0, 0.0)


@kernel
def _prepare_restitution(batch: ContactBatch, view: StateView, impacts: Rows[int]) -> int:
    """The bounce speed is restitution * sqrt(approach² + 2 pull gap): that at the true impact.

    `pull` is the part of gravity that closes the gap. Half a substep of it is added on each side,
    since a velocity here is that of the middle of a substep.
    """
    context, count = view.context[0], 0
    for k, pack in enumerate(batch.packs):
        of_a, a_falls = _restitution_and_fall(
            view, pack.a, batch.kind != ContactKind.PARTICLE_PARTICLE
        )
        of_b, b_falls = _restitution_and_fall(view, pack.b, batch.kind == ContactKind.BODY_BODY)
        restitution, threshold = max(of_a, of_b), context.restitution_threshold
        pull = dot(broadcast(context.gravity), pack.normal) * (a_falls - b_falls)
        approach = pull * (context.h / 2) - dot(_relative_velocity(batch, k, view), pack.normal)
        impact = sqrt(max(approach * approach + 2 * pull * max(pack.separation, 0.0), 0.0))
        bounces = (approach > threshold) & (restitution > 0)
        pack.bounce_speed = where(bounces, restitution * impact + pull * (context.h / 2), 0.0)
        is_hard = bounces | (approach > _HARD_IMPACT * threshold)
        if bitmask(is_hard & (pack.separation < approach * (2 * context.h))):
            impacts[count], count = k, count + 1
    return count


@kernel
def apply_rolling_resistance(batch: ContactBatch, view: StateView) -> None:
    """An angular impulse against the relative spin, of at most rolling_arm λn."""
    for k, pack in enumerate(batch.packs):
        a, b = view.bodies[pack.a], view.bodies[pack.b]
        spin = b.angular_velocity - a.angular_velocity
        axis = spin * (1 / (length(spin) + 1e-150))
        of_a, of_b = a.inverse_inertia @ axis, b.inverse_inertia @ axis
        limit = batch.anchors[k].rolling_arm * max(dot(pack.impulse, pack.normal), 0.0)
        impulse = min(length(spin) / (dot(axis, of_a + of_b) + 1e-150), limit)
        a.angular_velocity += of_a * impulse
        b.angular_velocity -= of_b * impulse
