"""Moving toward a target, and stepping through time."""

from typing import NamedTuple

from ..formula import function
from ..lang.hints import Factor, Float, Floats, Vec
from .elementary import clamp, exp, exp2, maximum, minimum, where
from .interpolation import lerp, lerp_angle
from .vectors import distance


class Motion(NamedTuple):
    position: Floats
    velocity: Floats


@function
def damp_factor(half_life: Floats, dt: Floats) -> Floats:
    """The fraction of a gap that closes in dt, if it halves every half_life.

    With half_life 0 the result is 1.
    """
    return where(half_life > 0, 1 - exp2(-maximum(dt, 0) / half_life), 1)


@function
def damp(current: Floats, target: Floats, half_life: Factor, dt: Factor) -> Floats:
    """Moves current toward target, halving the gap every half_life at any frame rate.

    With half_life 0 the result is target.
    """
    return lerp(current, target, damp_factor(half_life, dt))


@function
def damp_angle(current: Floats, target: Floats, half_life: Factor, dt: Factor) -> Floats:
    """`damp` for angles, which turns the short way round."""
    return lerp_angle(current, target, damp_factor(half_life, dt))


@function
def smooth_damp(
    position: Floats, velocity: Floats, target: Floats, smooth_time: Factor, dt: Factor
) -> Motion:
    """An exact step of a critically damped spring. With smooth_time 0 it rests at target."""
    rate = 2 / maximum(smooth_time, 1e-9)
    elapsed = minimum(rate * maximum(dt, 0), 80)
    gap = position - target
    drift = (velocity / rate + gap) * elapsed
    decay = where(smooth_time > 0, exp(-elapsed), 0)
    return Motion(target + (gap + drift) * decay, (velocity - rate * drift) * decay)


@function
def move_towards(current: Floats, target: Floats, max_step: Factor) -> Floats:
    """Moves each component of current toward target by at most max_step.

    It lands on target exactly, and a negative step counts as 0.
    """
    reach = maximum(max_step, 0)
    return clamp(target, current - reach, current + reach)


@function
def move_point_towards(current: Vec, target: Vec, max_distance: Float) -> Vec:
    """Moves current straight toward target by at most max_distance.

    It lands on target exactly, and a negative distance counts as 0.
    """
    reach, gap = maximum(max_distance, 0), distance(current, target)
    return where(gap <= reach, target, current + (target - current) * (reach / gap))


@function
def euler_step(position: Floats, velocity: Floats, acceleration: Floats, dt: Factor) -> Motion:
    """One step of explicit Euler, which moves with the old velocity. It gains energy."""
    return Motion(position + velocity * dt, velocity + acceleration * dt)


@function
def semi_implicit_euler_step(
    position: Floats, velocity: Floats, acceleration: Floats, dt: Factor
) -> Motion:
    """One step of semi-implicit Euler, which moves with the new velocity.

    That keeps orbits and springs bounded.
    """
    following = velocity + acceleration * dt
    return Motion(position + following * dt, following)


@function
def verlet_step(position: Floats, previous: Floats, acceleration: Floats, dt: Factor) -> Floats:
    """One step of Verlet integration: the next position, from the last two.

    dt must stay the same from step to step.
    """
    return position + (position - previous) + acceleration * (dt * dt)
