"""`SimulationState`: what every stage of a step reads and writes."""

from ...kernels import allocate
from .bodies import Bodies
from .contact_log import ContactLog
from .manifolds import empty_manifolds
from .particles import Particles
from .records import StateView, StepContext


class SimulationState:
    def __init__(self, dim: int) -> None:
        self.dim, self.particles, self.bodies = dim, Particles(dim), Bodies(dim)
        self.contacts, self.contact_log = empty_manifolds(), ContactLog()
        self.context = allocate(StepContext, 1)

    @property
    def view(self) -> StateView:
        """The arrays for kernels. A view is stale once particles move or anything is added."""
        particles = self.particles
        return StateView(
            particles.positions,
            particles.velocities,
            particles.inverse_masses,
            particles.radii,
            particles.properties,
            self.bodies.table,
            self.context,
        )
