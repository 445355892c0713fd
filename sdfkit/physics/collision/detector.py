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
        """The particles' pools that have contacts. That with bodies is last, so walls win."""
        pools = self.particle_particle.pool, self.particle_body.pool
        return [pool for pool in pools if pool.pack_count]

    def bind_particle_queries(self, settings: Settings) -> None:
        """If there are particles, binds each body to the SDF queries that they collide through."""
        bodies = self._state.bodies
        if len(self._state.particles):
            ids = bodies.ids
            bodies.bind_query(SPHERE_CAST, ids, settings)
            if self.particle_body.has_sticks_or_faces:
                bodies.bind_query(DEEPEST_POINT, ids, settings)

    def update_bodies(self, view: StateView, ticks_left: int, settings: Settings) -> None:
        """The broad phase, also against particles, and the narrow phase between bodies."""
        state = self._state
        if self.broad_phase.update(state, view, ticks_left):
            self.particle_body.invalidate_candidates()
        if len(view.positions):
            self.update_particle_pairs(view)
        if state.contacts.size[0]:
            self.narrow_phase.update(state, view, settings)

    def update_particle_pairs(self, view: StateView) -> None:
        self.particle_body.update_candidates(view, self.broad_phase.bvh, self._dt)

    def update_particle_contacts(
        self, view: StateView, previous: Array, h: float, elapsed: float
    ) -> None:
        """The particles' narrow phase, after they have moved from `previous` for `elapsed`."""
        self.particle_body.update(view, previous, elapsed)
        self.particle_particle.update(self._state.particles, view, h, elapsed)

    def stop_tunnelling(self, ids: Array, settings: Settings) -> None:
        """Sweeps the last move of these bodies against the colliders."""
        bodies = self._state.bodies
        bodies.bind_query(SPHERE_CAST, bodies.collider_ids, settings)
        clamp_to_time_of_impact(bodies.table, ids, self.broad_phase.bvh)

    def invalidate_body_contacts(self) -> None:
        """Has all contacts with bodies found anew, with their impulses kept."""
        np.asarray(self._state.contacts.manifolds)["travel_budget"] = -1
        self.particle_body.invalidate_planes()

    def forget_particles(self, ids: Array) -> None:
        """Drops the contacts of particles that were teleported."""
        is_moved = np.zeros(len(self._state.particles), bool)
        is_moved[ids] = True
        self.particle_particle.forget(is_moved)
        self.particle_body.forget_particles(is_moved)

    def forget_body(self, id: int, *, is_removed: bool = False) -> None:
        """Drops the contacts of a body that was teleported, changed or removed."""
        self.broad_phase.forget(id, is_removed=is_removed)
        if len(self._state.particles):
            self.particle_body.forget_body(id)

    def change_material(self, id: int) -> None:
        """Wakes a body and all that it touches. Particles' contacts hold the material, so go."""
        contacts = self._state.contacts
        pairs = np.asarray(contacts.manifolds)[: contacts.size[0]]
        pairs = pairs[((pairs["a"] == id) | (pairs["b"] == id)) & (pairs["count"] > 0)]
        self._state.bodies.restart_sleep_timer(np.concatenate([[id], pairs["a"], pairs["b"]]))
        if len(self._state.particles):
            self.particle_body.forget_body(id)

    def forget_all(self) -> None:
        self.forget_particles(np.arange(len(self._state.particles)))
        self.broad_phase.forget(slice(None))
