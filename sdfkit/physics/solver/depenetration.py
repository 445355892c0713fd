"""Separates particles that were placed inside something, without giving them speed.

The contact solver ignores a contact's initial penetration p. Once a step, this solves rigid,
frictionless contacts for pseudo-velocities u, such that

    dot(u, n) h >= min(p, max_move)

Things then move by u h, p shrinks by as much, and the true velocities come back unchanged.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ...kernels import Array, as_floats, resized
from ..storage.contacts import ContactBatch, ContactKind, ContactPool
from ..storage.state import SimulationState
from .constraint_solver import ConstraintSolver
from .contact_law import ContactPass
from .integrate import predict_particles
from .particle_contacts import advance_contacts, solve_packs
from .pseudo_velocities import pseudo_velocities

_SPEED = 4.0  # the push-out speed, in radii of the smaller thing a second
_POINT_SIZE = 0.1  # stands in for the size of a particle that has no radius
_ITERATIONS = 24  # a push passes through about as many particles in one step
_SHARE = 0.1  # of a deep overlap, in one step, which ends it within a second
_GONE = 1e-7  # of the size: the rest is rounding


def depenetrate(
    state: SimulationState,
    pools: Sequence[ContactPool],
    solver: ConstraintSolver,
    dt: float,
    integrate_positions: Callable[[Array], object],
) -> bool:
    """Does one step's share of the separation. Gives whether there was anything to separate."""
    if not any(pool.packs["initial_penetration"].any() for pool in pools):
        return False
    particles, bodies, view = state.particles, state.bodies, state.view
    sizes = [_smaller_sizes(state, pool) for pool in pools]
    copies = [
        _rigid_copy(pool, _SPEED * dt * size, solver.is_active)
        for pool, size in zip(pools, sizes, strict=True)
    ]
    batches = [
        ContactBatch(packs, pool.batch.anchors, pool.kind)
        for pool, packs in zip(pools, copies, strict=True)
    ]
    with pseudo_velocities(state):
        for _ in range(_ITERATIONS):
            if solver.is_active:
                predict_particles(view, particles.predicted)
                solver.project(particles.predicted)
            for batch in batches:
                solve_packs(batch, view, ContactPass.RIGID)
        for pool, copy, batch, size in zip(pools, copies, batches, sizes, strict=True):
            copy["separation"] = 0
            advance_contacts(batch, view)
            # The contact solver sees separation + initial_penetration, which this move keeps.
            packs, parted = pool.packs, copy["separation"]
            packs["separation"] += parted
            left = np.minimum(packs["initial_penetration"] - parted, -packs["separation"])
            packs["initial_penetration"] = np.where(left > _GONE * size, left, 0)
        # What is pushed into something else now counts as placed there.
        pushed = np.flatnonzero(bodies.table["velocity"].any(axis=1))
        particles.mark_placed(np.flatnonzero(as_floats(particles.velocities).any(axis=1)))
        bodies.mark_placed(pushed)
        bodies.restart_sleep_timer(pushed)
        integrate_positions(pushed)
    return True


def _smaller_sizes(state: SimulationState, pool: ContactPool) -> Array:
    """For each lane, the radius of the smaller of the two things in contact."""
    radii, inner_radii = state.particles.radii, state.bodies.table["inner_radius"]
    of_a = radii if pool.kind == ContactKind.PARTICLE_PARTICLE else inner_radii
    of_b = np.where(radii > 0, radii, _POINT_SIZE)
    return np.minimum(of_a[pool.packs["a"]], of_b[pool.packs["b"]])


def _rigid_copy(pool: ContactPool, max_move: Array, has_constraints: bool) -> Array:
    """A copy of the packs with no friction or impulses, whose overlaps are the moves to make."""
    packs = resized(pool.packs, pool.pack_count)
    depth = np.minimum(packs["initial_penetration"], np.maximum(-packs["separation"], 0))
    if not has_constraints:  # constraints would turn the error of a long move into speed
        max_move = np.maximum(max_move, _SHARE * depth)
    packs["separation"] = np.where(
        depth > 0, -np.minimum(depth, max_move), np.maximum(packs["separation"], 0)
    )
    packs["impulse"] = packs["friction"] = packs["static_friction"] = 0
    packs["initial_penetration"] = 0
    return packs
