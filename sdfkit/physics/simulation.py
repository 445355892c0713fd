"""`Simulation`: a world's whole state, the edits that affect several parts of it, and its step."""

import copy
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..kernels import Array, charge_handles, padded
from ..lang.inputs import Input, Settings, check_settings, params_by_name
from .collision.ccd import max_recollide_rate
from .collision.detector import CollisionDetector
from .constraints.constraint_set import ConstraintSet
from .precompiling import expect_kernels, stepping_clock
from .solver import contact_solver, integrate
from .solver.constraint_solver import ConstraintSolver, SolverMethod
from .solver.contact_solver import ContactPass
from .solver.depenetration import depenetrate
from .solver.inverse_kinematics import measure_residual, satisfy_constraints
from .solver.islands import update_sleep
from .storage.bodies import BodyDefinition, Placement
from .storage.contacts import ContactPool
from .storage.records import StateView
from .storage.state import SimulationState

_SUBSTEPS, _SUBSTEPS_OF_LOOSE_BODIES = 24, 8
_RESTITUTION_THRESHOLD = 1.5  # times the speed that gravity gives in one step
_JOINT_TOLERANCE = 1e-6  # the joint error that may be left after a teleport

# CCD thresholds on h * `recollide_rate`: the share of a manifold's life that one substep uses up.
_SWEEP_FROM = 0.1  # above this, fast bodies are swept against the colliders
_IMPACTS_FROM = 0.25  # above this, hard impacts get extra solver passes

_NO_IMPACTS = np.zeros(0, np.int64)
_BIASED, _RELAXING = int(ContactPass.BIASED), int(ContactPass.RELAXING)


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
        self._constraint_solver = self._new_constraint_solver()
        self._prepared_for: object = None  # the versions of what the solvers were set up for
        self._h = options.dt  # the length of a substep
        self._has_restitution = False
        self._may_overlap = True  # something was placed, so there may be initial penetration
        self._has_displaced_joint = False  # a body with a joint was teleported
        self._has_cold_contacts = False  # a body is new, so its contacts have no warm start
        self._recollide_rate = 0.0  # how often a second the fastest body outruns its contacts

    def step(self) -> None:
        start = time.perf_counter()
        settings = self.settings(self.time + self.options.dt)
        self._prepare(settings)
        self._mend_joints()
        self._begin_kinematic_moves(settings)
        self._collide_bodies(settings, self.options.dt)
        self._depenetrate()
        view, manifold_age = self.state.view, 0.0
        for _ in range(self.substeps):
            if manifold_age and (manifold_age + self._h) * self._recollide_rate > 1:
                self._collide_bodies(settings, 0.0)
                manifold_age = 0.0
            view = self._substep(view, settings)
            manifold_age += self._h
        self._end_step()
        stepping_clock.note_step()
        self._charge_formulas(time.perf_counter() - start)

    def _charge_formulas(self, seconds: float) -> None:
        """Lets the formulas that the kernels call move up to faster tiers."""
        of_constraints = (each.handle for each in self.constraints.formula_groups.values())
        charge_handles([*self.bodies.query_handles, *filter(None, of_constraints)], seconds)

    def _substep(self, view: StateView, settings: Settings) -> StateView:
        """Runs one substep. Gives a new `StateView`, since the particles' arrays are swapped.

        Idle stages are skipped here, since in a small world the calls cost more than the work.
        """
        collision, options, h = self.collision, self.options, self._h
        has_particles, pools = len(view.positions) > 0, collision.active_pools
        impacts = self._find_impacts(pools, view) if pools else _NO_IMPACTS
        self._integrate_velocities(view)
        if self._constraint_solver.is_active:
            self._constraint_solver.solve(view, options.iterations, options.tolerance)
        if pools:
            self._solve_contacts(pools, view, impacts)
        if has_particles and self.bodies.info:
            collision.update_particle_pairs(view)
        view, previous_positions = self._integrate_positions(view)
        if self._recollide_rate * h > _SWEEP_FROM:
            collision.stop_tunnelling(settings)
        if has_particles:
            collision.update_particle_contacts(view, previous_positions, h, h)
            pools = collision.active_pools
        if pools:
            self._relax_contacts(pools, view, impacts)
        self._has_cold_contacts = False
        return view

    # The stages, in their order.

    def _prepare(self, settings: Settings) -> None:
        """Sets the solvers up again, if particles, pins, constraints or gravity have changed."""
        particles, constraints = self.particles, self.constraints
        versions = particles.version, constraints.version, self.bodies.dynamic_count > 0
        if versions != self._prepared_for:
            expect_kernels(self.bodies.dynamic_count > 0, len(particles) > 0)
            self._h = self.options.dt / self.substeps
            self._set_context()
            particles.prepare(self._h)
            self._constraint_solver = self._new_constraint_solver()
            sticks, corners = constraints.sticks, constraints.colliding_corners
            self.collision.particle_particle.register(particles, sticks.ends, sticks.low)
            thick_corners = corners[particles.radii[corners].all(axis=1)]
            self.collision.particle_body.register(len(particles), thick_corners)
            self.collision.broad_phase.exclude(constraints.excluded_pairs)
            self._prepared_for, self._may_overlap = versions, True
        self._has_restitution = particles.has_restitution or self.bodies.has_restitution
        self.state.context["has_restitution"] = self._has_restitution
        self._constraint_solver.bind(settings)

    def _set_context(self) -> None:
        context, gravity = self.state.context, float(np.linalg.norm(self.gravity))
        softness = contact_solver.contact_softness(self._h, self.bodies.dynamic_count > 0)
        context["dim"], context["gravity"] = self.state.dim, padded(self.gravity)
        context["h"], context["horizon"] = self._h, self.options.dt
        context["bias_rate"], context["mass_scale"] = softness.bias_rate, softness.mass_scale
        context["rest_penetration"] = gravity / softness.angular_frequency**2
        context["restitution_threshold"] = _RESTITUTION_THRESHOLD * gravity * self.options.dt

    def _new_constraint_solver(self) -> ConstraintSolver:
        return ConstraintSolver(
            self.constraints, self.state, self.options.solver, self.options.tethers
        )

    def _mend_joints(self) -> None:
        """What is joined to a teleported body follows it, and gains no speed from that."""
        if self._has_displaced_joint:
            self._has_displaced_joint = False
            satisfy_constraints(
                self.state, self._constraint_solver, _JOINT_TOLERANCE, seek_goals=False
            )

    def _begin_kinematic_moves(self, settings: Settings) -> None:
        """Gives moved pins and colliders the velocities that take them to their targets."""
        self._may_overlap |= self.particles.begin_step(self.options.dt)
        self._recollide_rate = 0.0
        if not self.bodies.info:
            return
        if self.bodies.animated:
            self.bodies.place_new_colliders(self.settings(self.time))
        if self.bodies.begin_step(self.options.dt, settings):
            self.collision.invalidate_body_contacts()
            self.bodies.restart_sleep_timer(slice(None))
            self._may_overlap = True
        self.collision.bind_particle_queries(settings)
        self._recollide_rate = max_recollide_rate(self.bodies.table)

    def _collide_bodies(self, settings: Settings, elapsed: float) -> None:
        """The broad phase, the narrow phase between bodies, and sleep."""
        if not self.bodies.info:
            return
        view, horizon = self.state.view, 1 / (self._recollide_rate + 1e-9)
        self.state.context["horizon"] = min(max(horizon, self._h), self.options.dt)
        self.collision.update_pairs(view)
        if self.bodies.dynamic_count:
            self.collision.update_manifolds(view, settings)
            if self.options.sleep:
                self._update_sleep(view, elapsed)
            self.collision.narrow_phase.pack_awake(view)

    def _update_sleep(self, view: StateView, elapsed: float) -> None:
        narrow_phase, joined = self.collision.narrow_phase, self.constraints.joined_bodies.ravel()
        self.bodies.restart_sleep_timer(self.constraints.sleepless_bodies)
        parents = np.empty(len(self.bodies.table), np.int64)
        update_sleep(view, narrow_phase.manifolds, narrow_phase.used, joined, parents, elapsed)

    def _depenetrate(self) -> None:
        if not self._may_overlap:
            return
        self._collide_particles_in_place()
        self.particles.clear_placed()
        self._has_cold_contacts = self.bodies.clear_placed()
        self._may_overlap = depenetrate(
            self.state,
            self.collision.active_pools,
            self._constraint_solver,
            self.options.dt,
            lambda: self._integrate_positions(self.state.view),
        )
        if self._may_overlap:
            self._collide_particles_in_place()

    def _collide_particles_in_place(self) -> None:
        """Finds the particles' contacts at the present positions, with no test for tunnelling."""
        self.bodies.forget_motion()
        self.collision.update_particle_contacts(
            self.state.view, self.particles.positions, self._h, 0.0
        )

    def _find_impacts(self, pools: list[ContactPool], view: StateView) -> Array:
        """Prepares restitution. Gives the packs of body-body contacts that need more passes."""
        impacts = _NO_IMPACTS
        if self._has_restitution or self._recollide_rate * self._h > _IMPACTS_FROM:
            impacts = contact_solver.prepare_restitution(pools, view)
        if self._has_cold_contacts:
            impacts = np.arange(self.collision.narrow_phase.pool.pack_count)
        return impacts

    def _integrate_velocities(self, view: StateView) -> None:
        particles = self.particles
        if len(view.positions):
            integrate.integrate_particle_velocities(
                view, particles.drag_factors, particles.forces, particles.predicted
            )
        if self.bodies.info:
            integrate.integrate_body_velocities(view)

    def _solve_contacts(self, pools: list[ContactPool], view: StateView, impacts: Array) -> None:
        between_bodies = self.collision.narrow_phase.pool
        # Warm starting comes after the constraints. If it came first, the constraints would spread
        # the impulse of a past impact to places where no contact can take it back.
        for pool in pools:
            contact_solver.warm_start(pool.batch, view)
        iterations = self.options.iterations if self.options.tolerance is None else 1
        contact_solver.solve_contacts(pools, view, _BIASED, iterations)
        if between_bodies.pack_count:
            contact_solver.solve_impacts(between_bodies, view, _BIASED, impacts)
            contact_solver.advance_contacts(between_bodies.batch, view)

    def _integrate_positions(self, view: StateView) -> tuple[StateView, Array]:
        """Moves everything by v h. Gives a new `StateView`, and the particles' old positions."""
        previous = self.particles.positions
        if self.bodies.info:
            self._recollide_rate = integrate.integrate_body_positions(view)
        if len(previous):
            integrate.predict_particles(view, self.particles.predicted)
            self.particles.accept_predicted()
            view = self.state.view
        return view, previous

    def _relax_contacts(self, pools: list[ContactPool], view: StateView, impacts: Array) -> None:
        between_bodies = self.collision.narrow_phase.pool
        contact_solver.solve_contacts(pools, view, _RELAXING, 1)
        if between_bodies.pack_count:
            contact_solver.solve_impacts(between_bodies, view, _RELAXING, impacts)
            if self.bodies.has_rolling_resistance:
                contact_solver.apply_rolling_resistance(between_bodies.batch, view)

    def _end_step(self) -> None:
        self.particles.end_step()
        if self.bodies.info:
            self.bodies.end_step()
        self.time += self.options.dt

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

    def add_body(self, definition: BodyDefinition) -> int:
        id = self.bodies.add(definition, self.settings(self.time))
        self.collision.broad_phase.invalidate()
        self._may_overlap = True
        return id

    def teleport_body(self, id: int, placement: Placement) -> None:
        self.bodies.place(id, placement)
        self._forget_contacts(id)
        self._has_displaced_joint |= id in self.constraints.joined_bodies

    def remove_body(self, id: int) -> None:
        self.bodies.wake(id)
        self._forget_contacts(id)
        self.bodies.restart_sleep_timer(self.constraints.remove_body(id))
        self.bodies.remove(id)

    def _forget_contacts(self, id: int) -> None:
        self.bodies.restart_sleep_timer(np.append(self.collision.forget_body(id), id))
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
        residual = satisfy_constraints(
            self.state, self._constraint_solver, tolerance, seek_goals=True
        )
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
        return measure_residual(other.state, other._constraint_solver)

    @property
    def substeps(self) -> int:
        if self.options.substeps:
            return self.options.substeps
        constraints = self.constraints
        is_tied = len(self.particles) or len(constraints.joints) or constraints.formula_groups
        return _SUBSTEPS_OF_LOOSE_BODIES if self.bodies.dynamic_count and not is_tied else _SUBSTEPS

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
