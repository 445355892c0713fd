"""`CollisionDetector`: owns the broad phase and the three kinds of contact."""

import numpy as np

from ...kernels import Array
from ...lang.inputs import Settings
from ..geometry.sdf_queries import DEEPEST_POINT, SPHERE_CAST
from ..storage.contacts import ContactPool
from ..storage.records import StateView
from ..storage.state import SimulationState
from .broad_phase import BroadPhase
from .ccd import clamp_to_time_of_impact
from .narrow_phase import NarrowPhase
from .particle_body import ParticleBodyContacts
from .particle_particle import ParticleParticleContacts


class CollisionDetector:
    def __init__(self, state: SimulationState, dt: float) -> None:
        self._state, self._dt = state, dt
        self.broad_phase, self.narrow_phase = BroadPhase(), NarrowPhase()
        self.particle_particle = ParticleParticleContacts()
        self.particle_body = ParticleBodyContacts()

    @property
    def active_pools(self) -> list[ContactPool]:
        """The pools that have contacts, in solving order. Particle-body is last, so walls win."""
        active = []
        for pool in (self.particle_particle.pool, self.narrow_phase.pool, self.particle_body.pool):
            if pool.pack_count:
                active.append(pool)
        return active

    def bind_particle_queries(self, settings: Settings) -> None:
        """If there are particles, binds each body to the SDF queries that they collide through."""
        bodies = self._state.bodies
        if len(self._state.particles):
            ids = bodies.ids
            bodies.bind_query(SPHERE_CAST, ids, settings)
            if self.particle_body.has_sticks_or_faces:
                bodies.bind_query(DEEPEST_POINT, ids, settings)

    def update_pairs(self, view: StateView) -> None:
        """The broad phase, for bodies against bodies and against particles."""
        state = self._state
        if self.broad_phase.update(state):
            self.narrow_phase.set_pairs(self.broad_phase.pairs(state), state.bodies.table)
            self.particle_body.invalidate_candidates()
        if len(view.positions):
            self.update_particle_pairs(view)

    def update_particle_pairs(self, view: StateView) -> None:
        self.particle_body.update_candidates(view, self.broad_phase.bvh, self._dt)

    def update_manifolds(self, view: StateView, settings: Settings) -> None:
        """The narrow phase between bodies."""
        self.narrow_phase.bind_shapes(self._state.bodies, settings)
        self.narrow_phase.update(view, self._state.bodies.proxy_spheres)

    def update_particle_contacts(
        self, view: StateView, previous: Array, h: float, elapsed: float
    ) -> None:
        """The particles' narrow phase, after they have moved from `previous` for `elapsed`."""
        self.particle_body.update(view, previous, elapsed)
        self.particle_particle.update(self._state.particles, view, h, elapsed)

    def stop_tunnelling(self, settings: Settings) -> None:
        """Sweeps the last move of each fast body against the colliders."""
        bodies = self._state.bodies
        bodies.bind_query(SPHERE_CAST, bodies.collider_ids, settings)
        clamp_to_time_of_impact(bodies.table, self.broad_phase.bvh)

    def invalidate_body_contacts(self) -> None:
        """Has all contacts with bodies found anew, with their impulses kept."""
        self.narrow_phase.invalidate()
        self.particle_body.invalidate_planes()

    def forget_particles(self, ids: Array) -> None:
        """Drops the contacts of particles that were teleported."""
        is_moved = np.zeros(len(self._state.particles), bool)
        is_moved[ids] = True
        self.particle_particle.forget(is_moved)
        self.particle_body.forget_particles(is_moved)

    def forget_body(self, id: int) -> Array:
        """Drops the contacts of a body that was teleported or removed. Gives its neighbours."""
        self.broad_phase.invalidate()
        self.particle_body.forget_body(id)
        return self.narrow_phase.forget_body(id)

    def forget_all(self) -> None:
        self.forget_particles(np.arange(len(self._state.particles)))
        self.broad_phase.invalidate()
        self.narrow_phase = NarrowPhase()
