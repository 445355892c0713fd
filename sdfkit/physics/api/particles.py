"""The methods of a world that add, read and move particles."""

from typing import NamedTuple

from numpy.typing import ArrayLike

from ...kernels import Array
from ...lang.aliases import FloatArray, IntArray
from ...support.read_only import read_only
from ..storage.particles import MAX_PARTICLES
from .base import WorldBase
from .validation import Validator

PARTICLE_COLOR = "#3b8fd9"


class ParticleOptions(NamedTuple):
    """The options of `add_particles`, not yet validated."""

    velocities: ArrayLike
    mass: ArrayLike
    radius: ArrayLike
    drag: ArrayLike
    friction: ArrayLike
    static_friction: ArrayLike | None
    restitution: ArrayLike
    color: ArrayLike
    group: int
    layer: int
    mask: int


class ParticleMethods(WorldBase):
    __slots__ = ()

    def add_particles(
        self,
        positions: ArrayLike,
        *,
        velocities: ArrayLike = 0,
        mass: ArrayLike = 1,
        radius: ArrayLike = 0,
        drag: ArrayLike = 0,
        friction: ArrayLike = 0.5,
        static_friction: ArrayLike | None = None,
        restitution: ArrayLike = 0,
        color: ArrayLike = PARTICLE_COLOR,
        group: int = 0,
        layer: int = 1,
        mask: int = -1,
    ) -> IntArray:
        """Adds particles, and gives their ids.

        Each option before `group` is one value for all, or one for each particle. `drag` is the
        rate at which velocity decays, as exp(-drag t). Two things collide if each one's `mask` has
        a bit of the other's `layer`, unless they have the same `group` and that is not 0.
        """
        options = ParticleOptions(
            velocities,
            mass,
            radius,
            drag,
            friction,
            static_friction,
            restitution,
            color,
            group,
            layer,
            mask,
        )
        return self._add_particles(self._validator("add_particles"), positions, options)

    def _add_particles(
        self, check: Validator, positions: ArrayLike, given: ParticleOptions
    ) -> IntArray:
        particles, points = self._simulation.particles, check.points("positions", positions)
        count = len(points)
        if count + len(particles) > MAX_PARTICLES:
            raise check.fail(f"a world has at most {MAX_PARTICLES:,} particles")
        fields = check.surface(
            (count,),
            given.friction,
            given.static_friction,
            given.restitution,
            given.group,
            given.layer,
            given.mask,
        )
        fields["red"], fields["green"], fields["blue"] = check.colors(given.color, count).T
        fields["mass"] = check.reals("mass", given.mass, (count,), positive=True)
        fields["radius"] = check.reals("radius", given.radius, (count,), minimum=0)
        fields["drag"] = check.reals("drag", given.drag, (count,), minimum=0)
        return particles.add(points, check.vector("velocities", given.velocities, count), fields)

    @property
    def particle_count(self) -> int:
        return len(self._simulation.particles)

    @property
    def positions(self) -> FloatArray:
        """The particles' positions, as a read-only copy."""
        return self._read_only(self._simulation.particles.positions)

    @property
    def velocities(self) -> FloatArray:
        """The particles' velocities, as a read-only copy."""
        return self._read_only(self._simulation.particles.velocities)

    @property
    def masses(self) -> FloatArray:
        """A copy of the particles' masses."""
        return read_only(self._simulation.particles.properties["mass"].copy())

    @property
    def radii(self) -> FloatArray:
        """A copy of the particles' radii."""
        return read_only(self._simulation.particles.properties["radius"].copy())

    def pin(self, ids: ArrayLike) -> None:
        """Stops these particles. From now on only `move` and `set_velocities` move them."""
        self._simulation.particles.pin(self._particle_ids("pin", ids).ravel())

    def unpin(self, ids: ArrayLike) -> None:
        """Lets pinned particles move freely again."""
        self._simulation.particles.unpin(self._particle_ids("unpin", ids).ravel())

    def move(self, ids: ArrayLike, to: ArrayLike, *, toss: bool = False) -> None:
        """Teleports particles. With `toss` they get the velocity of such a move in one step.

        What hangs on a pin feels it travel there evenly during the next step.
        """
        self._simulation.move_particles(*self._ids_and_vectors("move", ids, "to", to), toss)

    def set_velocities(self, ids: ArrayLike, v: ArrayLike) -> None:
        """Sets the velocities of particles: one for all, or one for each."""
        self._simulation.set_particle_velocities(
            *self._ids_and_vectors("set_velocities", ids, "v", v)
        )

    def apply_forces(self, ids: ArrayLike, forces: ArrayLike) -> None:
        """Adds forces that act on particles throughout the next step."""
        chosen, vectors = self._ids_and_vectors("apply_forces", ids, "forces", forces)
        self._simulation.particles.apply_forces(chosen, vectors)

    def _read_only(self, vectors: Array) -> FloatArray:
        return read_only(self._simulation.particles.coordinates(vectors).copy())

    def _particle_ids(self, caller: str, ids: ArrayLike) -> Array:
        return self._validator(caller).ids("ids", ids, self.particle_count)

    def _ids_and_vectors(
        self, caller: str, ids: ArrayLike, name: str, given: ArrayLike
    ) -> tuple[Array, Array]:
        """The ids as a flat array, and the argument called `name` as one vector for each id."""
        chosen = self._particle_ids(caller, ids)
        vectors = self._validator(caller).vector(name, given, *chosen.shape or (1,))
        return chosen.ravel(), vectors.reshape(-1, self.dim)
