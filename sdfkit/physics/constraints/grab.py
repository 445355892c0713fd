"""The grab, or mouse joint: it steers a point toward a target with a limited force.

At a distance d from the target, the point is asked to move at min(rate d, sqrt(a d), d / h), where
a is the acceleration that the force allows. So it can always stop in time. C is the distance from
the point's predicted position to where that speed leads, and λ is at most max_force h².
"""

import math

import numpy as np

from ...kernels import Int32, Record, Rows, Vec, cross, dot, kernel, length, unit_or_up
from ..storage.records import SolveMode, StateView, to_world
from .xpbd import alpha_tilde, apply_correction

NO_PARTICLE = -1

_APPROACH_RATE = 30.0  # per second
_MAX_BODY_MOVE = 0.2  # of a body in one iteration, as a share of its extent


class GrabRow(Record):
    local_point: Vec  # on the body
    target: Vec
    max_force: float
    acceleration: float  # max_force over the mass of all that hangs on the grab
    multiplier: float
    key: int
    particle: Int32  # or NO_PARTICLE
    body: Int32  # the ground, if it holds a particle


@kernel
def project_grabs(
    grabs: Rows[GrabRow], view: StateView, predicted: Rows[Vec], is_first: bool
) -> float:
    """One iteration. Gives the largest distance from a target, as it was before this substep."""
    context, farthest = view.context[0], 0.0
    is_dynamics = context.mode == SolveMode.DYNAMICS
    for grab in grabs:
        body, has_particle = view.bodies[grab.body], grab.particle != NO_PARTICLE
        arm = body.predicted_rotation @ (grab.local_point - body.local_center)
        if has_particle:
            now, soon = view.positions[grab.particle], predicted[grab.particle]
        else:
            now, soon = to_world(body, grab.local_point), body.predicted_position + arm
        distance = length(grab.target - now)
        speed = min(
            _APPROACH_RATE * distance, math.sqrt(grab.acceleration * distance), distance / context.h
        )
        goal = (
            now + unit_or_up(grab.target - now) * (speed * context.h)
            if is_dynamics
            else grab.target
        )
        error = goal - soon
        direction, farthest = unit_or_up(error), max(farthest, distance)
        moment = cross(arm, direction)
        w = body.inverse_mass + dot(moment, body.predicted_inverse_inertia @ moment)
        w = view.inverse_masses[grab.particle] if has_particle else w
        if w == 0:
            continue
        grab.multiplier = 0 if is_first else grab.multiplier
        correction = min(
            length(error), np.inf if has_particle else _MAX_BODY_MOVE * body.max_extent
        )
        if is_dynamics:
            step = min(correction / w, grab.max_force * context.h**2 - grab.multiplier)
        else:  # when no time passes, it is treated as any compliant constraint is
            step = correction / (w + alpha_tilde(1.0, w, context))
        grab.multiplier += step
        if has_particle:
            predicted[grab.particle] += direction * (step * w)
        else:
            apply_correction(body, direction * step, moment * step, context.h)
    return farthest
