"""Satisfies the constraints with no time passing.

Each iteration projects every constraint once, x ← x - M⁻¹ ∇Cᵀ C / w, and keeps no velocity.
Springs, position motors and grabs are goals. First they pull as if they were rigid. Then they are
switched off, so that the truly rigid constraints have the last word.
"""

from functools import partial

import numpy as np

from ...kernels import Array, as_floats
from ..storage.records import BodyType, SolveMode
from ..storage.state import SimulationState
from .constraint_solver import ConstraintSolver
from .integrate import predict_particles
from .joint_projection import project_joints
from .mechanisms import Mechanisms
from .motion import move_bodies
from .pseudo_velocities import pseudo_velocities

_MAX_ITERATIONS = 20_000  # a long rope of sticks needs about the square of their number
_STALL_CHECK_INTERVAL = 16  # iterations
_PERTURBATION = 1e-3  # as a share of a stick's length or a body's extent


def satisfy_constraints(
    state: SimulationState,
    solver: ConstraintSolver,
    mechanisms: Mechanisms,
    tolerance: float,
    *,
    seek_goals: bool,
) -> float:
    """Moves things until the constraints hold. Gives the largest error left in a rigid one."""
    state.bodies.wake(slice(None))
    iterate = partial(_iterate, state, solver, mechanisms, tolerance)
    try:
        with pseudo_velocities(state):
            if seek_goals and iterate(SolveMode.SEEK_GOALS) > tolerance:
                _perturb(state, solver)
                iterate(SolveMode.SEEK_GOALS)
            return iterate(SolveMode.RIGID_ONLY)
    finally:
        solver.set_mode(SolveMode.DYNAMICS)
        solver.constraints.joints["force"] = 0


def measure_residual(
    state: SimulationState, solver: ConstraintSolver, mechanisms: Mechanisms
) -> float:
    """The largest error of a rigid constraint. Measuring it moves things, so give it a copy."""
    solver.set_mode(SolveMode.RIGID_ONLY)
    with pseudo_velocities(state):
        residual = solver.project(state.particles.positions, tolerance=0.0)
        return max(residual, project_joints(state.view, mechanisms))


def _iterate(
    state: SimulationState,
    solver: ConstraintSolver,
    mechanisms: Mechanisms,
    tolerance: float,
    mode: SolveMode,
) -> float:
    """Projects until the error is within the tolerance, or progress stalls. Gives the error."""
    particles, bodies, residual, before = state.particles, state.bodies.table, 0.0, None
    held = np.union1d(solver.anchored_bodies, solver.constraints.joined_bodies)
    solver.set_mode(mode)
    for iteration in range(_MAX_ITERATIONS):
        view = state.view
        predict_particles(view, particles.predicted)
        residual = solver.project(particles.predicted, tolerance)
        residual = max(residual, project_joints(view, mechanisms))
        if mode == SolveMode.SEEK_GOALS:
            residual = max(residual, solver.grab_distance)
        particles.accept_predicted()
        as_floats(particles.velocities)[:] = 0
        if len(held):
            move_bodies(view, held, float(state.context["h"][0]))
            bodies["velocity"][held] = bodies["angular_velocity"][held] = 0
        if residual <= tolerance:
            break
        if iteration % _STALL_CHECK_INTERVAL == 0:
            now = _configuration(state)
            if before is not None and abs(now - before).max() < tolerance:
                break
            before = now
    return residual


def _configuration(state: SimulationState) -> Array:
    bodies = state.bodies.table
    parts = as_floats(state.particles.positions), bodies["position"], bodies["rotation"]
    return np.concatenate([each.ravel() for each in parts])


def _perturb(state: SimulationState, solver: ConstraintSolver) -> None:
    """Adds noise to escape a singular pose, such as a straight arm that is pushed along itself."""
    particles, bodies, sticks = state.particles, state.bodies.table, solver.sticks.rows
    random, dim = np.random.default_rng(0), state.dim
    held = np.union1d(sticks["a"], sticks["b"])
    held = held[particles.inverse_masses[held] > 0]
    size = np.median(sticks["low"]) if len(sticks) else 0
    shifts = random.normal(0, _PERTURBATION * size, (len(held), dim))
    particles.coordinates(particles.positions)[held] += shifts
    joined = np.unique(solver.constraints.joined_bodies)
    joined = joined[bodies["type"][joined] == BodyType.DYNAMIC]
    shifts = (
        random.normal(0, _PERTURBATION, (len(joined), dim)) * bodies["max_extent"][joined, None]
    )
    bodies["position"][joined, :dim] += shifts
