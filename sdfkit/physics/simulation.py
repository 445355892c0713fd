"""A world's whole state, and its step."""

from typing import Any

import numpy as np

from ..kernels import Array, allocate, as_floats, padded
from ..kernels.hash_table import table_of
from ..lang.inputs import Input, Settings, check_settings, params_by_name
from .collision.narrow_phase import Manifolds
from .collision.particle_body import Touches
from .collision.particle_particle import Pairs
from .constraints.constraint_set import Constraints
from .solver import contact_solver, integrate
from .solver.contact_pool import MANIFOLD, Pool
from .solver.depenetration import recover, satisfy
from .solver.islands import doze, guard, refit
from .storage.bodies import Solids
from .storage.particles import Particles
from .storage.records import BALL, DYNAMIC, GONE, Pace

_SUBSTEPS, _SUBSTEPS_OF_LOOSE_BODIES = 24, 8
_PASSES_FOR_A_SHOCK = 16


class Engine:
    """It holds no callbacks and no handles, so a deep copy of it is a snapshot."""

    def __init__(self, dim: int) -> None:
        self.dim, self.time, self.backlog = dim, 0.0, 0.0
        self.gravity, self.dt = np.zeros(dim), 1 / 60
        self.substeps: int | None = None
        self.iterations, self.solver, self.sleep, self.tethers = 1, "xpbd", True, True
        self.tolerance: float | None = None
        self.params: dict[str, Any] = {}
        self.particles = Particles(dim)
        self.solids = Solids(dim)
        self.constraints = Constraints(dim)
        self.pairs, self.touches, self.manifolds = Pairs(), Touches(), Manifolds()
        self.paces = allocate(Pace, 1)
        self.unjoined: dict[int, int] = {}  # by joint, the key of a pair that never collides
        self.is_rewired = True  # particles, pins, constraints or settings have changed
        self.is_disturbed = True  # something was added, moved or pushed
        self.is_torn = False  # a jointed body was moved
        self.is_bouncy = self.has_rolling = self.is_recovering = False
        self._is_cold = False  # there are new bodies, whose contacts have no impulses to start from
        self._hurry = 0.0  # how often a second the fastest body outruns its contacts

    @property
    def movers(self) -> Any:
        own = self.particles
        return (
            own.positions,
            own.velocities,
            own.weights,
            own.traits,
            self.solids.table,
            self.paces,
            own.radii,
        )

    @property
    def pools(self) -> tuple[Pool, ...]:
        """Walls come last, so that they have the last word."""
        return self.pairs.pool, self.manifolds.pool, self.touches.pool

    @property
    def has_bodies(self) -> bool:
        return self.solids.dynamic > 0

    @property
    def substep_count(self) -> int:
        are_loose = not (
            len(self.particles) or len(self.constraints.joints) or self.constraints.equations
        )
        return self.substeps or (
            _SUBSTEPS_OF_LOOSE_BODIES if are_loose and self.has_bodies else _SUBSTEPS
        )

    @property
    def known_params(self) -> dict[str, Input]:
        shapes = [self.solids.entries[index].form.shape for index in self.solids.moving]
        inputs = [each for shape in shapes for each in shape.field.params.values()]
        laws = [each.law for each in self.constraints.equations.values()]
        return params_by_name(
            [*inputs, *(each for law in laws for each in law.routine.graph.inputs)]
        )

    def settings(self, time: float) -> Settings:
        if not self.params:
            return {"time": np.array(time)}
        return check_settings(self.known_params, self.params, time)

    def prepare(self, settings: Settings) -> None:
        particles, constraints = self.particles, self.constraints
        if self.is_rewired:
            h = self.dt / self.substep_count
            rate, firmness, frequency = contact_solver.softness(h, self.has_bodies)
            pull = float(np.linalg.norm(self.gravity))
            self.paces[0] = (
                padded(self.gravity),
                h,
                self.dt,
                rate,
                firmness,
                pull / frequency**2,
                1.5 * pull * self.dt,
                0,
                self.dim,
                0,
            )
            particles.radii = particles.traits["radius"].copy()
            particles.keeps = np.exp(-particles.traits["drag"] * h)
            constraints.arrange(particles.weights, self.solver, self.tethers)
            constraints.tune(self.movers)
            self._enlist()
            self.is_rewired, self.is_disturbed = False, True
        self.paces["is_bouncy"] = self.is_bouncy
        constraints.bind(settings)

    def _enlist(self) -> None:
        """Says which particles can collide. Those that a stick holds too close never do."""
        traits, corners = self.particles.traits, self.constraints.corners()
        radii, members = traits["radius"], np.flatnonzero(traits["radius"])
        groups, (ends, limits, _) = traits["group"][members], self.constraints.all_links()
        if len(members) < 2 or (groups.all() and np.ptp(groups) == 0):
            members = members[:0]
        close = (
            np.sort(ends[limits[:, 0] < radii[ends].sum(axis=1) * 1.1])
            if len(members)
            else ends[:0]
        )
        self.pairs.enlist(members, table_of(close[:, 0] << 32 | close[:, 1]))
        self.touches.enlist(len(radii), corners[radii[corners].all(axis=1)])

    def step(self) -> None:
        particles = self.particles
        solids = self.solids
        settings = self.settings(self.time + self.dt)
        self.prepare(settings)
        if self.is_torn:
            self.is_torn = False
            satisfy(self, 1e-6, seeks_goals=False)
        h = float(self.paces["h"][0])
        self.is_disturbed |= bool(particles.glides)
        particles.start_step(self.dt)
        if solids.entries:
            solids.pose_new(self.settings(self.time))
            if solids.start_step(self.dt, settings):
                self.manifolds.manifolds["budget"] = self.touches.watches["budget"] = -1
                solids.table["idle"], self.is_disturbed = 0, True
            self._bind(settings)
            self._hurry = integrate.hurry(solids.table)
            self._collide(settings, self.dt)
        self._start_contacts()
        held = 0.0
        for _ in range(round(self.dt / h)):
            if held and (held + h) * self._hurry > 1:
                self._collide(settings, 0.0)
                held = 0.0
            self._substep(h, settings)
            held += h
        particles.end_step()
        if solids.entries:
            solids.end_step()
        self.time += self.dt

    def _bind(self, settings: Settings) -> None:
        """Compiles what particles need of each shape, the first time that they might."""
        if len(self.particles):
            alive = np.flatnonzero(self.solids.table["kind"] != GONE)
            self.solids.bind("probe", alive, settings)
            if len(self.touches.elements) > len(self.particles):
                self.solids.bind("lowest", alive, settings)

    def _collide(self, settings: Settings, elapsed: float) -> None:
        """Finds the contacts between solids, and who sleeps."""
        solids = self.solids
        manifolds = self.manifolds
        movers = self.movers
        table = self.solids.table
        self.paces["horizon"] = min(max(1 / (self._hurry + 1e-9), self.paces["h"][0]), self.dt)
        if refit(movers) or solids.is_tree_stale:
            solids.plant()
            manifolds.pair_up(table, solids.tree, np.fromiter(self.unjoined.values(), np.int64))
            self.touches.is_stale = True
        if len(self.particles):
            self.touches.survey(movers, solids.tree, self.dt)
        if not self.has_bodies:
            return
        if len(manifolds.fields):
            solids.give_skins(manifolds.probers, settings)
            solids.bind("probe", manifolds.fields, settings)
            solids.bind(
                "inscribe", manifolds.probers[table["form"][manifolds.probers] != BALL], settings
            )
        manifolds.update(movers, solids.skin)
        if self.sleep:
            joints = self.constraints.joints
            table["idle"][self.constraints.restless] = 0
            links = np.column_stack([joints["base"], joints["child"]]).astype(np.int64).ravel()
            doze(
                movers,
                manifolds.manifolds,
                manifolds.live,
                links,
                np.empty(len(table), np.int64),
                elapsed,
            )
        manifolds.activate(movers)

    def _start_contacts(self) -> None:
        if self.is_disturbed or self.is_recovering:
            self._find_contacts_here()
            self._is_cold = bool(self.solids.table["is_fresh"].any())
            self.particles.traits["is_fresh"] = self.solids.table["is_fresh"] = 0
            self.is_disturbed, self.is_recovering = False, recover(self)
            if self.is_recovering:
                self._find_contacts_here()

    def _find_contacts_here(self) -> None:
        table = self.solids.table
        as_floats(self.particles.ahead)[:] = as_floats(self.particles.positions)
        table["former_position"], table["former_axes"] = table["position"], table["axes"]
        self._follow_particles(0.0)

    def _follow_particles(self, elapsed: float) -> None:
        if len(self.touches.watches):
            self.touches.update(self.movers, self.particles.ahead, elapsed)
        else:
            self.touches.pool.active = 0
        if len(self.pairs.neighbours.members):
            self.pairs.update(self.movers, float(self.paces["h"][0]), elapsed)

    def _substep(self, h: float, settings: Settings) -> None:
        particles, constraints, movers = self.particles, self.constraints, self.movers
        has_particles, has_solids = len(particles) > 0, bool(self.solids.entries)
        shocked = self._plan_bounces() if self.is_bouncy or self._hurry * h > 0.25 else None
        if self._is_cold:
            shocked, self._is_cold = np.arange(self.manifolds.pool.active), False
        if has_particles:
            integrate.accelerate_particles(
                movers, particles.keeps, particles.forces, particles.ahead
            )
        if has_solids:
            integrate.accelerate_solids(movers)
        if constraints.moves_particles or constraints.moves_solids:
            constraints.solve(movers, particles.ahead, self.iterations, self.tolerance)
        # Only now: constraints would spread the echo of an impact where no contact can undo it.
        for pool in self.pools:
            if pool.active:
                contact_solver.warm_start(pool.batch, movers)
        self._press(contact_solver.SOFT, self.iterations if self.tolerance is None else 1, shocked)
        if self.manifolds.pool.active:
            contact_solver.drift(self.manifolds.pool.batch, movers)
        if has_particles and has_solids:
            self.touches.survey(movers, self.solids.tree, self.dt)
        self.move()
        if self._hurry * h > 0.1:
            colliders = np.flatnonzero(~np.isin(self.solids.table["kind"], (GONE, DYNAMIC)))
            self.solids.bind("probe", colliders, settings)
            guard(self.solids.table, self.solids.tree)
        if has_particles:
            self._follow_particles(h)
        self._press(contact_solver.RELAXED, 1, shocked)
        if self.has_rolling and self.manifolds.pool.active:
            contact_solver.resist_rolling(self.manifolds.pool.batch, self.movers)

    def _plan_bounces(self) -> Array | None:
        """Gives the packs in which bodies land."""
        shocked = None
        for pool in self.pools:
            if pool.active:
                landing = np.empty(pool.active, np.int64)
                count = contact_solver.plan_bounces(pool.batch, self.movers, landing)
                shocked = landing[:count] if pool.kind == MANIFOLD else shocked
        return shocked

    def _press(self, mode: int, passes: int, shocked: Array | None) -> None:
        """The points of a shocked body need further passes to agree."""
        movers = self.movers
        for pool in self.pools * passes:
            if pool.active:
                contact_solver.press(pool.batch, movers, mode, contact_solver.ALL)
        for _ in range(_PASSES_FOR_A_SHOCK if shocked is not None and len(shocked) else 0):
            contact_solver.press(self.manifolds.pool.batch, movers, mode, shocked)

    def move(self) -> None:
        """By one substep's worth of the velocities."""
        particles = self.particles
        if len(particles):
            integrate.advance_particles(self.movers, particles.ahead)
            particles.positions, particles.ahead = particles.ahead, particles.positions
        if self.solids.entries:
            self._hurry = integrate.advance_solids(self.movers)

    def forget_particles(self, ids: Array) -> None:
        """Their contacts, after they were put somewhere else."""
        is_moved = np.zeros(len(self.particles), bool)
        is_moved[ids] = self.particles.traits["is_fresh"][ids] = self.is_disturbed = True
        self.pairs.forget(is_moved)
        self.touches.forget(is_moved)

    def forget_solid(self, index: int) -> None:
        table = self.solids.table
        table["idle"][self.manifolds.forget(index)] = table["idle"][index] = 0
        table["is_fresh"][index] = self.is_disturbed = self.solids.is_tree_stale = True
        self.touches.forget(np.zeros(len(self.particles), bool), index)

    def forget_all(self) -> None:
        self.forget_particles(np.arange(len(self.particles)))
        self.manifolds = Manifolds()
        self.solids.table["is_fresh"] = 1
        self.solids.is_tree_stale = True
