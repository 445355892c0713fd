"""`Simulation`: a world's whole state, the edits that affect several parts of it, and its step."""

import copy
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..kernels import Array, charge_handles, padded
from ..lang.inputs import Input, Settings, check_settings, params_by_name
from .collision.detector import CollisionDetector
from .constraints.constraint_set import ConstraintSet
from .precompiling import expect_kernels, stepping_clock
from .solver import integrate, particle_contacts
from .solver.batch import Phase
from .solver.body_solver import BodySolver
from .solver.constraint_solver import ConstraintSolver, SolverMethod
from .solver.contact_law import ContactPass
from .solver.depenetration import depenetrate
from .solver.inverse_kinematics import measure_residual, satisfy_constraints
from .solver.mechanisms import find_mechanisms
from .solver.motion import move_bodies
from .storage.bodies import BodyDefinition, Fields, Placement
from .storage.records import BodyType, StateView
from .storage.state import SimulationState

_TICKS = 24  # in a step, unless `substeps` is given
_JOINT_TOLERANCE = 1e-6  # the joint error that may be left after a teleport

_BIASED, _RELAXING = ContactPass.BIASED.value, ContactPass.RELAXING.value
_LOAD, _KICK, _SOLVE, _DRIFT, _RELAX, _STORE, _ = (each.value for each in Phase)


class SimulationOptions(NamedTuple):
    """The solver's options, which `World`'s docstring explains."""

    dt: float
    substeps: int | None
    iterations: int
    tolerance: float | None
    solver: SolverMethod
    tethers: bool
    sleep: bool


class Simulation:
    """A world's state, without the user's callbacks and handles. A deep copy saves all of it."""

    def __init__(self, dim: int, options: SimulationOptions, gravity: Array) -> None:
        self.options, self.gravity = options, gravity
        self.time = 0.0
        self.accumulator = 0.0  # real time that has passed, but is too short for a step
        self.params: dict[str, Any] = {}
        self.state = SimulationState(dim)
        self.particles, self.bodies = self.state.particles, self.state.bodies
        self.constraints = ConstraintSet()
        self.collision = CollisionDetector(self.state, options.dt)
        self.substeps = self._ticks = options.substeps or _TICKS  # the most in the last step
        self._h = options.dt / self._ticks
        self._body_solver = BodySolver(self.state)
        self._prepared_for: object = None  # the versions of what the solvers were set up for
        self._may_overlap = True  # something was placed, so particles may start inside something
        self._has_displaced_joint = False  # a body with a joint was teleported

    def step(self) -> None:
        start, bodies, has_particles = time.perf_counter(), self.bodies, len(self.particles) > 0
        settings = self.settings(self.time + self.options.dt)
        self._prepare(settings)
        if self._has_displaced_joint:
            self._mend_joints()
        if bodies.animated:
            self._begin_kinematic_moves(settings)
        if has_particles:
            self._begin_particles(settings)
        self.state.contact_log.count, ticks_left = 0, self._ticks
        while ticks_left:
            ticks_left -= self._round(ticks_left, has_particles, settings)
        if has_particles:
            self.particles.end_step()
        bodies.end_step()
        self.time += self.options.dt
        stepping_clock.note_step()
        if bodies.queries.handles or self.constraints.formula_groups:
            self._charge_formulas(time.perf_counter() - start)

    def _charge_formulas(self, seconds: float) -> None:
        """Lets the formulas that the kernels call move up to faster tiers."""
        of_constraints = (each.handle for each in self.constraints.formula_groups.values())
        of_bodies = self.bodies.queries.handles.values()
        charge_handles([*of_bodies, *filter(None, of_constraints)], seconds)

    def _round(self, ticks_left: int, has_particles: bool, settings: Settings) -> int:
        """Goes on for as long as the contacts between bodies hold. Gives that time, in ticks."""
        state, bodies, solver, view = self.state, self.bodies, self._body_solver, self.state.view
        ticks, is_coupled = ticks_left, False
        if bodies.info:
            self.collision.update_bodies(view, ticks_left, settings)
        if bodies.dynamic_count:
            anchored = self._constraint_solver.anchored_bodies
            ticks = solver.plan(view, self._mechanisms, anchored, ticks_left)
            if solver.solve_round(view):
                self.collision.stop_tunnelling(solver.other_bodies, settings)
            is_coupled = solver.is_coupled
            if ticks_left == self._ticks:
                self.substeps = max(solver.substeps, self._ticks * has_particles) or self.substeps
        if is_coupled:
            solver.run_coupled(view, _LOAD)
        if bodies.has_placed:
            bodies.clear_placed()
        if is_coupled or has_particles:
            for _ in range(ticks):
                view = self._tick(view, is_coupled, settings)
        elif len(moving := bodies.kinematic_ids):
            move_bodies(view, moving, ticks * self._h)
        if is_coupled:
            solver.run_coupled(view, _STORE)
        if ticks < ticks_left:
            state.contact_log.add_bodies(state.contacts, solver.manifolds, bodies.table)
        return ticks

    def _tick(self, view: StateView, is_coupled: bool, settings: Settings) -> StateView:
        """One substep of the particles, and of the bodies that are coupled to them.

        It gives a new `StateView`, since the particles' arrays are swapped. Idle stages are skipped
        here, since in a small world the calls cost more than the work.
        """
        collision, options, particles = self.collision, self.options, self.particles
        solver, has_particles, pools = self._body_solver, len(particles) > 0, collision.active_pools
        for pool in pools if self._has_restitution else ():
            particle_contacts.prepare_restitution(pool.batch, view)
        if is_coupled:
            solver.run_coupled(view, _KICK)
        if has_particles:
            integrate.integrate_particle_velocities(
                view, particles.drag_factors, particles.forces, particles.predicted
            )
        if self._constraint_solver.is_active:
            self._constraint_solver.solve(view, options.iterations, options.tolerance)
        # Warm starting comes after the constraints. If it came first, the constraints would spread
        # the impulse of a past impact to places where no contact can take it back.
        for pool in pools:
            particle_contacts.warm_start(pool.batch, view)
        if is_coupled:
            solver.run_coupled(view, _SOLVE)
        particle_contacts.solve_contacts(pools, view, _BIASED, self._contact_iterations)
        if has_particles and self.bodies.info:
            collision.update_particle_pairs(view)
        if is_coupled and solver.run_coupled(view, _DRIFT):
            collision.stop_tunnelling(solver.coupled_bodies, settings)
        if len(moving := self.bodies.kinematic_ids):
            move_bodies(view, moving, self._h)
        if has_particles:
            previous, view = particles.positions, self._move_particles(view)
            collision.update_particle_contacts(view, previous, self._h, self._h)
            particle_contacts.solve_contacts(collision.active_pools, view, _RELAXING, 1)
            if collision.particle_body.pool.pack_count:
                self.state.contact_log.add_particles(collision.particle_body.pool, view)
        if is_coupled:
            solver.run_coupled(view, _RELAX)
        return view

    def _move_particles(self, view: StateView) -> StateView:
        integrate.predict_particles(view, self.particles.predicted)
        self.particles.accept_predicted()
        return self.state.view

    # What comes before the first round.

    def _prepare(self, settings: Settings) -> None:
        """Sets the solvers up again, if particles, pins, constraints or gravity have changed."""
        particles, bodies, constraints = self.particles, self.bodies, self.constraints
        versions = particles.version, constraints.version, bodies.dynamic_count > 0
        versions_and_flags = versions, bodies.has_restitution, bodies.has_conveyors
        if versions_and_flags != self._prepared_for:
            options, sticks, corners = (
                self.options,
                constraints.sticks,
                constraints.colliding_corners,
            )
            expect_kernels(bodies.dynamic_count > 0, len(particles) > 0)
            self._set_context()
            particles.prepare(self._h)
            self._constraint_solver = ConstraintSolver(
                constraints, self.state, options.solver, options.tethers
            )
            bodies.expect_jolt(self._constraint_solver.anchored_bodies)
            self._mechanisms = find_mechanisms(constraints.joints, bodies.table)
            self.collision.particle_particle.register(particles, sticks.ends, sticks.low)
            thick_corners = corners[particles.radii[corners].all(axis=1)]
            self.collision.particle_body.register(len(particles), thick_corners)
            self.collision.broad_phase.exclude(constraints.excluded_pairs)
            self._prepared_for, self._may_overlap = versions_and_flags, True
        if constraints.formula_groups or self.options.solver == "vbd":
            self._constraint_solver.bind(settings)

    def _set_context(self) -> None:
        context, options, bodies = self.state.context, self.options, self.bodies
        bias, context["mass_scale"] = particle_contacts.particle_softness(bodies.dynamic_count > 0)
        context["dim"], context["gravity"] = self.state.dim, padded(self.gravity)
        context["dt"], context["h"], context["ticks"] = options.dt, self._h, self._ticks
        context["bias_rate"], context["has_sleep"] = bias / self._h, options.sleep
        context["has_fixed_substeps"] = options.substeps is not None
        self._contact_iterations = options.iterations if options.tolerance is None else 1
        self._has_restitution = self.particles.has_restitution or bodies.has_restitution
        context["iterations"], context["has_conveyors"] = (
            self._contact_iterations,
            bodies.has_conveyors,
        )
        context["has_restitution"] = self._has_restitution

    def _mend_joints(self) -> None:
        """What is joined to a teleported body follows it, and gains no speed from that."""
        self._has_displaced_joint = False
        self._satisfy(_JOINT_TOLERANCE, seek_goals=False)

    def _satisfy(self, tolerance: float, *, seek_goals: bool) -> float:
        solvers = self._constraint_solver, self._mechanisms
        return satisfy_constraints(self.state, *solvers, tolerance, seek_goals=seek_goals)

    def _begin_kinematic_moves(self, settings: Settings) -> None:
        """Gives moved colliders the velocities that take them to their targets."""
        self.bodies.place_new_colliders(self.settings(self.time))
        if self.bodies.begin_moves(self.options.dt, settings):
            self.collision.invalidate_body_contacts()
            self.bodies.restart_sleep_timer(slice(None))
            self._may_overlap = True

    def _begin_particles(self, settings: Settings) -> None:
        """Starts the moves of pins, and takes particles a step out of what they were put into."""
        self._may_overlap |= self.particles.begin_step(self.options.dt)
        if self.bodies.info:
            self.collision.bind_particle_queries(settings)
        if not self._may_overlap:
            return
        if self.bodies.info:
            self.collision.update_bodies(self.state.view, self._ticks, settings)
        self._collide_particles_in_place()
        self.particles.clear_placed()
        pools, solver = self.collision.active_pools, self._constraint_solver
        self._may_overlap = depenetrate(self.state, pools, solver, self.options.dt, self._push)
        if self._may_overlap:
            self._collide_particles_in_place()

    def _push(self, bodies: Array) -> None:
        if len(bodies):
            move_bodies(self.state.view, bodies, self._h)
        self._move_particles(self.state.view)

    def _collide_particles_in_place(self) -> None:
        """Finds the particles' contacts at the present positions, with no test for tunnelling."""
        self.bodies.forget_motion()
        self.collision.update_particle_contacts(
            self.state.view, self.particles.positions, self._h, 0.0
        )

    # Edits that concern more than one part of the state.

    def set_gravity(self, gravity: Array) -> None:
        self.gravity, self._prepared_for = gravity, None
        self.bodies.restart_sleep_timer(slice(None))

    def move_particles(self, ids: Array, positions: Array, toss: bool) -> None:
        free = self.particles.move(ids, positions, self.options.dt if toss else None)
        if len(free):
            self.collision.forget_particles(free)
            self._may_overlap = True

    def set_particle_velocities(self, ids: Array, velocities: Array) -> None:
        self.particles.coordinates(self.particles.velocities)[ids] = velocities
        self._may_overlap = True  # the contacts were found for the old velocities

    def add_bodies(self, definition: BodyDefinition, placement: Placement, visible: bool) -> range:
        settings = self.settings(self.time) if definition.shape.follows_params else {}
        self._may_overlap = True
        return self.bodies.add(definition, placement, visible, settings)

    def teleport_body(self, id: int, placement: Placement) -> None:
        self.bodies.place(id, placement, is_jump=True)
        self._forget_contacts(id)
        if self.constraints.formula_groups or len(self.constraints.grabs):
            self.bodies.expect_jolt(id)
        self._has_displaced_joint |= id in self.constraints.joined_bodies

    def redefine_body(self, id: int, definition: BodyDefinition) -> None:
        before = self.bodies.geometry_pose(id)
        self.bodies.redefine(id, definition, self.settings(self.time))
        self.constraints.move_anchors(id, self.bodies.geometry_pose(id).inverse().compose(before))
        self._forget_contacts(id)
        self._wake_joined(id)

    def make_kinematic(self, id: int) -> None:
        self.bodies.set_type(id, BodyType.KINEMATIC)
        self._forget_contacts(id)
        self._wake_joined(id)

    def _wake_joined(self, id: int) -> None:
        """The mass of a body has changed, and with it its mechanism."""
        pairs = self.constraints.joined_bodies
        if len(own := pairs[(pairs == id).any(axis=1)]):
            self.bodies.restart_sleep_timer(own.ravel())
            self._prepared_for = None

    def set_body_fields(self, id: int, fields: Fields, *, is_filter: bool) -> None:
        """Changes its material, or its collision filter."""
        row = self.bodies.table[id]
        if any(row[name] != value for name, value in fields.items()):
            for name, value in fields.items():
                row[name] = value
            self.bodies.has_restitution |= bool(row["restitution"])
            if is_filter:
                self._forget_contacts(id)
            else:
                self.collision.change_material(id)

    def remove_body(self, id: int) -> None:
        self._forget_contacts(id, is_removed=True)
        self.bodies.restart_sleep_timer(self.constraints.remove_body(id))
        self.bodies.remove(id)

    def _forget_contacts(self, id: int, *, is_removed: bool = False) -> None:
        self.collision.forget_body(id, is_removed=is_removed)
        self.bodies.wake(id)
        self.bodies.mark_placed(id)
        self._may_overlap = True

    def rewound_to(self, saved: "Simulation") -> "Simulation":
        """A copy of an earlier state, in which no later handle can come to mean something else."""
        restored = copy.deepcopy(saved)
        restored.bodies.last_serial = self.bodies.last_serial
        restored.constraints.last_key = self.constraints.last_key
        self.params.clear()  # the user may hold this dict
        self.params.update(restored.params)
        restored.params = self.params
        return restored

    def solve_positions(self, tolerance: float) -> float:
        """Inverse kinematics. Gives the largest error of a rigid constraint that is left."""
        self._prepare(self.settings(self.time))
        residual = self._satisfy(tolerance, seek_goals=True)
        self.particles.forget_motion()
        self.particles.mark_placed(slice(None))
        self.bodies.mark_placed(slice(None))
        self.collision.forget_all()
        self._may_overlap = True
        return residual

    # Queries.

    def residual(self) -> float:
        other = copy.deepcopy(self)
        other._prepare(other.settings(other.time))
        return measure_residual(other.state, other._constraint_solver, other._mechanisms)

    @property
    def blend(self) -> float:
        return self.accumulator / self.options.dt

    @property
    def known_params(self) -> dict[str, Input]:
        """The Params of its shapes and of its formula constraints."""
        shapes = [self.bodies.info[id].shape.shape for id in self.bodies.animated]
        functions = [each.function for each in self.constraints.formula_groups.values()]
        inputs = [each for shape in shapes for each in shape.field.params.values()]
        inputs += [each for function in functions for each in function.routine.graph.inputs]
        return params_by_name(inputs)

    def settings(self, time: float, overrides: Mapping[str, Any] | None = None) -> Settings:
        """The checked values of the Params, with `sk.time` set to `time`."""
        if not (self.params or overrides):
            return {"time": np.array(time)}
        known, given = self.known_params, {**self.params, **(overrides or {})}
        for name in (self.bodies.param_names | self.constraints.param_names) - known.keys():
            given.pop(name, None)  # what had this Param has been removed, so it is no misspelling
        return check_settings(known, given, time)
