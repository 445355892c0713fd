"""The law of a contact: soft, warm-started sequential impulses, as in Box2D v3 (Catto, 2024).

For a contact with the normal n, let C be its gap, v the velocity of b relative to a, and λ its
impulse over this substep. Each pass sets

    λn ← scale max(λn + normal_mass (target - dot(v, n)), 0)
    λt ← λt - tangent_mass vt

where vt is the sliding velocity after the change in λn. If |λt| is then above static_friction λn,
it is scaled down to friction λn: an isotropic Coulomb cone.

The target speed is -C / h while C > 0, which closes a speculative gap and no more. For C < 0 the
biased pass acts as a damped spring, with the target -bias C / h and the scale `mass_scale`. After
the positions have moved, the relaxing pass has the target 0, which takes back what the bias added.
"""

from enum import IntEnum
from typing import NamedTuple

from ...kernels import Wide, WideVec, bitmask, dot, helper, length, sqrt, where

# It is far above 1, since a load of k times a body's mass divides it by the root of k.
_DAMPING_RATIO = 10.0
_NO_ZERO = 1e-150  # keeps a length from being 0, and its square from underflowing


class ContactPass(IntEnum):
    BIASED = 0
    RELAXING = 1
    RIGID = 2  # the target is -C / h for any C, or between bodies is given


class Softness(NamedTuple):
    bias: float  # ω h / (2 ζ + ω h), where ζ is the damping ratio
    mass_scale: float  # s / (1 + s), where s = ω h (2 ζ + ω h)


def softness(frequency: float) -> Softness:
    """Implicit Euler for a spring whose angular frequency times the substep, ω h, is this."""
    spring = 2 * _DAMPING_RATIO + frequency
    return Softness(frequency / spring, 1 - 1 / (1 + frequency * spring))


@helper
def soft_target(
    contact_pass: int, gap: Wide, push: Wide, inverse_h: float, mass_scale: float
) -> tuple[Wide, Wide]:
    """The target speed and the scale. `push` is the biased pass's target for an overlap."""
    target = -gap * inverse_h
    if contact_pass == ContactPass.BIASED:
        return where(gap < 0, push, target), where(gap < 0, mass_scale, 1.0)
    is_relaxing = contact_pass == ContactPass.RELAXING
    return min(target, 0.0) if is_relaxing else target, where(gap < 0, 1.0, 1.0)


@helper
def with_friction(
    normal: WideVec, along_normal: Wide, sticking: WideVec, friction: Wide, static_friction: Wide
) -> WideVec:
    """The whole impulse. `sticking` is the tangential one that would stop all sliding."""
    grip, needed = static_friction * along_normal, dot(sticking, sticking)
    slides, share = (needed > grip * grip) & (grip > 0), where(grip > 0, 1.0, 0.0)
    if bitmask(slides):  # at rest this is rare, and the root would take longer than all else
        share = where(slides, friction * along_normal / sqrt(needed), share)
    return normal * along_normal + sticking * share


@helper
def limited(impulse: WideVec, limit: Wide) -> WideVec:
    return impulse * min(limit / (length(impulse) + _NO_ZERO), 1.0)
