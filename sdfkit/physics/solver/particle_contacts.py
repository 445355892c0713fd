"""Solves the contacts of particles, with each other and with bodies, by `contact_law.py`.

The relaxing pass also applies restitution, as a target speed.
"""

import math
from collections.abc import Sequence

from ...kernels import (
    Lanes,
    Wide,
    WideVec,
    bitmask,
    broadcast,
    cross,
    dot,
    helper,
    kernel,
    sqrt,
    where,
)
from ..storage.contacts import ContactBatch, ContactKind, ContactPool
from ..storage.manifolds import CONTACT_FREQUENCY
from ..storage.records import BodyRow, StateView, velocity_at
from .contact_law import ContactPass, Softness, soft_target, softness, with_friction

_MAX_PUSH_SPEED = 4.0  # units a second. A particle may have no size to measure its overlap by
_RESTITUTION_THRESHOLD = 1.5  # times the speed that gravity gives in one step, along the normal


def particle_softness(has_dynamic_bodies: bool) -> Softness:
    """Particles cannot turn, and so bear a quarter of a cycle in a substep without jitter."""
    return softness(CONTACT_FREQUENCY if has_dynamic_bodies else math.tau / 4)


def solve_contacts(
    pools: Sequence[ContactPool], view: StateView, contact_pass: int, iterations: int
) -> None:
    for _ in range(iterations):
        for pool in pools:
            solve_packs(pool.batch, view, contact_pass)


@helper
def _relative_velocity(batch: ContactBatch, k: int, view: StateView) -> WideVec:
    """The velocity of b's surface relative to a's, at each contact point of pack k."""
    pack, velocities = batch.packs[k], view.velocities
    if batch.kind == ContactKind.PARTICLE_PARTICLE:
        return velocities[pack.b] - velocities[pack.a]
    anchors = batch.anchors[k]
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
        turn = moment * bodies.inverse_moment if is_2d else bodies.inverse_inertia @ moment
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
def solve_packs(batch: ContactBatch, view: StateView, contact_pass: int) -> None:
    context = view.context[0]
    inverse_h, bias_rate, mass_scale = 1 / context.h, context.bias_rate, context.mass_scale
    for k, pack in enumerate(batch.packs):
        velocity = _relative_velocity(batch, k, view)
        normal, old, mass = pack.normal, pack.impulse, pack.normal_mass
        gap = pack.separation + pack.initial_penetration
        old_normal, speed = dot(old, normal), dot(velocity, normal)
        push = min(-gap * bias_rate, _MAX_PUSH_SPEED)
        target, scale = soft_target(contact_pass, gap, push, inverse_h, mass_scale)
        if contact_pass == ContactPass.RELAXING and context.has_restitution:
            bounce = pack.bounce_speed
            target = where(bounce > 0, bounce, target)
            # A bouncy contact with no impulse yet keeps its approach speed, to bounce with.
            target = where(old_normal > 0, target, where(bounce * bounce > 0, speed, target))
        new_normal = max(old_normal + mass * (target - speed), 0.0) * scale
        sliding = velocity - normal * speed
        if batch.kind != ContactKind.PARTICLE_PARTICLE:
            anchors = batch.anchors[k]
            sliding = sliding + anchors.tangent_coupling * (new_normal - old_normal)
            mass = anchors.tangent_mass
        sticking = old - normal * old_normal - sliding * mass
        impulse = with_friction(normal, new_normal, sticking, pack.friction, pack.static_friction)
        _apply_impulse(batch, k, view, impulse - old)
        pack.impulse = impulse


@kernel
def advance_contacts(batch: ContactBatch, view: StateView) -> None:
    """Changes the separations by one substep of motion, in place of collision detection."""
    h = view.context[0].h
    for k, pack in enumerate(batch.packs):
        pack.separation += dot(_relative_velocity(batch, k, view), pack.normal) * h


@helper
def _restitution_and_fall(view: StateView, ids: Lanes, are_bodies: bool) -> tuple[Wide, Wide]:
    """The restitution of these bodies or particles, and 1 where gravity acts on them, else 0."""
    if are_bodies:
        return view.bodies[ids].restitution, where(view.bodies[ids].inverse_mass > 0, 1.0, 0.0)
    return view.properties[ids].restitution, where(view.inverse_masses[ids] > 0, 1.0, 0.0)


@kernel
def prepare_restitution(batch: ContactBatch, view: StateView) -> None:
    """The bounce speed is restitution * sqrt(approach² + 2 pull gap): that at the true impact.

    `pull` is the part of gravity that closes the gap. Half a substep of it is added on each side,
    since a velocity here is that of the middle of a substep.
    """
    context = view.context[0]
    for k, pack in enumerate(batch.packs):
        of_a, a_falls = _restitution_and_fall(
            view, pack.a, batch.kind != ContactKind.PARTICLE_PARTICLE
        )
        of_b, b_falls = _restitution_and_fall(view, pack.b, False)
        restitution, along = max(of_a, of_b), dot(broadcast(context.gravity), pack.normal)
        pull, threshold = (
            along * (a_falls - b_falls),
            abs(along) * (_RESTITUTION_THRESHOLD * context.dt),
        )
        approach = pull * (context.h / 2) - dot(_relative_velocity(batch, k, view), pack.normal)
        impact = sqrt(max(approach * approach + 2 * pull * max(pack.separation, 0.0), 0.0))
        bounces = (approach > threshold) & (restitution > 0)
        pack.bounce_speed = where(bounces, restitution * impact + pull * (context.h / 2), 0.0)
