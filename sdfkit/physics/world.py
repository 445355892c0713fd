"""`World`: particles and rigid bodies among colliders, in 2D or 3D."""

import copy
import math
from collections.abc import Callable
from typing import Any, Literal, get_args

from ..kernels import Array, as_floats, padded
from ..shape import Shape
from .api.body import Body, axial
from .api.body_creation import add_solid, form_of, weighed
from .api.builders import Building
from .api.contacts import Contacts, contacts_of
from .api.joints import Joining
from .api.validation import Checker
from .simulation import Engine
from .solver.depenetration import residual_of, satisfy
from .storage.particles import MAX_PARTICLES
from .storage.records import DYNAMIC, KINEMATIC, STATIC

Solver = Literal["xpbd", "jacobi", "vbd"]
MAX_SUBSTEPS = MAX_ITERATIONS = 100_000


class World(Building, Joining):
    """Each step of `dt` is cut into `substeps`, in each of which the constraints get `iterations`.

    Left out, substeps are 24, or 8 for bodies without joints or particles. With a `tolerance`,
    iterating stops once no constraint is off by more than that distance. `tethers` keep pinned
    ropes and cloth from stretching. With `sleep`, bodies at rest cost nothing.
    """

    def __init__(
        self,
        dim: int = 3,
        *,
        gravity: Any = None,
        dt: float = 1 / 60,
        substeps: int | None = None,
        iterations: int | None = None,
        tolerance: float | None = None,
        solver: Solver = "xpbd",
        tethers: bool = True,
        sleep: bool = True,
    ) -> None:
        check = Checker("World", dim)
        self.dim = check.whole("dim", dim, 2, 3)
        if solver not in get_args(Solver):
            raise check.fail(f"solver must be 'xpbd', 'jacobi' or 'vbd', got {solver!r}")
        self.engine = engine = Engine(self.dim)
        self.before_step: list[Callable[[World], Any]] = []
        self.gravity = (0, -9.81, 0)[:dim] if gravity is None else gravity
        engine.dt = check.real("dt", dt, positive=True)
        engine.substeps = (
            None if substeps is None else check.whole("substeps", substeps, 1, MAX_SUBSTEPS)
        )
        engine.tolerance = (
            None if tolerance is None else check.real("tolerance", tolerance, least=0)
        )
        usual = 1000 if tolerance is not None else {"xpbd": 1, "jacobi": 4, "vbd": 4}[solver]
        engine.iterations = check.whole(
            "iterations", usual if iterations is None else iterations, 1, MAX_ITERATIONS
        )
        engine.solver, engine.tethers, engine.sleep = solver, bool(tethers), bool(sleep)

    @property
    def gravity(self) -> Array:
        return self.engine.gravity.copy()

    @gravity.setter
    def gravity(self, given: Any) -> None:
        self.engine.gravity = Checker("World", self.dim).vector("gravity", given).copy()
        self.engine.solids.table["idle"], self.engine.is_rewired = 0, True

    @property
    def dt(self) -> float:
        return self.engine.dt

    @property
    def substeps(self) -> int:
        return self.engine.substep_count

    @property
    def iterations(self) -> int:
        return self.engine.iterations

    @property
    def time(self) -> float:
        """Seconds so far. It is `sk.time` for the world's shapes and equations."""
        return self.engine.time

    @property
    def params(self) -> dict[str, Any]:
        """Values for the Params of its shapes and equations. Change it in place."""
        return self.engine.params

    def add_particles(
        self,
        positions: Any,
        *,
        velocities: Any = 0,
        mass: Any = 1,
        radius: Any = 0,
        drag: Any = 0,
        friction: Any = 0.5,
        static_friction: Any = None,
        restitution: Any = 0,
        color: Any = "#3b8fd9",
        group: int = 0,
        layer: int = 1,
        mask: int = -1,
    ) -> Array:
        """Gives their ids. `drag` is the rate at which velocity decays, as exp(-drag t).

        Two things collide if each one's `mask` has a bit of the other's `layer`, unless they have
        the same `group` and that is not 0.
        """
        check, engine = Checker("add_particles", self.dim), self.engine
        places = check.points("positions", positions)
        count = (len(places),)
        if len(places) + len(engine.particles) > MAX_PARTICLES:
            raise check.fail(f"a world has at most {MAX_PARTICLES:,} particles")
        traits = check.surface(count, friction, static_friction, restitution, group, layer, mask)
        traits |= dict(zip(("red", "green", "blue"), check.colors(color, *count).T, strict=True))
        traits["mass"] = check.reals("mass", mass, count, positive=True)
        traits["radius"], traits["drag"] = (
            check.reals(*pair, count, least=0) for pair in (("radius", radius), ("drag", drag))
        )
        ids = engine.particles.add(places, check.vector("velocities", velocities, *count), traits)
        engine.is_bouncy |= bool(traits["restitution"].any())
        engine.is_rewired = True
        return ids

    def _read(self, name: str) -> Array:
        values = self.engine.particles.view(name).copy()
        values.flags.writeable = False
        return values

    @property
    def positions(self) -> Array:
        """The particles', as a read-only copy."""
        return self._read("positions")

    @property
    def velocities(self) -> Array:
        return self._read("velocities")

    @property
    def masses(self) -> Array:
        return self.engine.particles.traits["mass"].copy()

    @property
    def radii(self) -> Array:
        return self.engine.particles.traits["radius"].copy()

    def _ids(self, owner: str, ids: Any, name: str = "", given: Any = 0) -> tuple[Array, Array]:
        """With a vector for each."""
        check = Checker(owner, self.dim)
        found = check.ids("ids", ids, len(self.engine.particles))
        return found.ravel(), check.vector(name, given, *found.shape or (1,)).reshape(-1, self.dim)

    def pin(self, ids: Any) -> None:
        """Stops these particles. From now on only `move` and `set_velocities` move them."""
        chosen, particles = self._ids("pin", ids)[0], self.engine.particles
        particles.weights[chosen] = particles.view("velocities")[chosen] = 0
        self.engine.is_rewired = True

    def unpin(self, ids: Any) -> None:
        chosen, particles = self._ids("unpin", ids)[0], self.engine.particles
        particles.weights[chosen] = 1 / particles.traits["mass"][chosen]
        self.engine.is_rewired = True
        for each in chosen.tolist():
            particles.glides.pop(each, None)

    def move(self, ids: Any, to: Any, *, toss: bool = False) -> None:
        """Teleports particles. With `toss` they get the velocity of such a move in one step.

        What hangs on a pin feels it travel there evenly during the next step.
        """
        (chosen, places), particles = self._ids("move", ids, "to", to), self.engine.particles
        starts, is_free = particles.view("positions")[chosen], particles.weights[chosen] > 0
        for pin, start in zip(chosen[~is_free].tolist(), starts[~is_free], strict=True):
            particles.glides.setdefault(pin, start)
        if toss:
            particles.view("velocities")[chosen[is_free]] = (places - starts)[is_free] / self.dt
        particles.view("positions")[chosen] = particles.view("previous")[chosen] = places
        if is_free.any():
            self.engine.forget_particles(chosen[is_free])

    def set_velocities(self, ids: Any, v: Any) -> None:
        chosen, velocities = self._ids("set_velocities", ids, "v", v)
        self.engine.particles.view("velocities")[chosen] = velocities
        self.engine.is_disturbed = True

    def apply_forces(self, ids: Any, forces: Any) -> None:
        """Throughout the next step."""
        self.engine.particles.push(*self._ids("apply_forces", ids, "forces", forces))

    def add_collider(
        self,
        shape: Shape,
        *,
        position: Any = 0,
        rotation: Any = None,
        friction: float = 0.5,
        static_friction: float | None = None,
        restitution: float = 0,
        surface_velocity: Any = 0,
        group: int = 0,
        layer: int = 1,
        mask: int = -1,
        visible: bool = True,
    ) -> Body:
        """Something that nothing can push. It may be infinite, and follow Params and `sk.time`."""
        check = Checker("add_collider", self.dim)
        fields = check.surface((), friction, static_friction, restitution, group, layer, mask)
        form = form_of(check, self.engine, shape, False)
        body = add_solid(self, check, form, STATIC, fields, position, rotation, surface_velocity)
        self.engine.solids.entries[body.id].is_visible = visible
        return body

    def add_body(
        self,
        shape: Shape,
        *,
        position: Any = 0,
        rotation: Any = None,
        velocity: Any = 0,
        angular_velocity: Any = 0,
        density: float = 1,
        mass: float | None = None,
        center_of_mass: Any = None,
        inertia: Any = None,
        kinematic: bool = False,
        drag: float = 0,
        angular_drag: float = 0,
        friction: float = 0.5,
        static_friction: float | None = None,
        restitution: float = 0,
        rolling_resistance: float = 0,
        surface_velocity: Any = 0,
        group: int = 0,
        layer: int = 1,
        mask: int = -1,
    ) -> Body:
        """A rigid body of any bounded shape. A `kinematic` one keeps its velocity regardless.

        `mass`, `center_of_mass` and `inertia`, in the shape's space, replace those of the shape.
        `rolling_resistance` is the share of its weight that brakes a wheel.
        """
        check = Checker("add_body", self.dim)
        form = form_of(check, self.engine, shape, not kinematic)
        fields = check.surface((), friction, static_friction, restitution, group, layer, mask) | {
            "velocity": padded(check.vector("velocity", velocity)),
            "spin": padded(axial(check, "angular_velocity", angular_velocity)),
            "drag": check.real("drag", drag, least=0),
            "angular_drag": check.real("angular_drag", angular_drag, least=0),
            "rolling": check.real("rolling_resistance", rolling_resistance, least=0),
        }
        if not kinematic:
            fields |= weighed(check, self.engine, form, density, mass, center_of_mass, inertia)
        kind = KINEMATIC if kinematic else DYNAMIC
        return add_solid(self, check, form, kind, fields, position, rotation, surface_velocity)

    @property
    def bodies(self) -> list[Body]:
        """With the colliders, in the order in which they were added."""
        return [Body(self, id) for id in self.engine.solids.entries]

    @property
    def contacts(self) -> Contacts:
        """Of bodies and colliders with each other and with particles, after the last step."""
        return contacts_of(self.engine)

    def on_step(self, callback: Callable[["World"], Any]) -> Callable[["World"], Any]:
        """Has `callback(world)` run before each step. It can be used as a decorator."""
        self.before_step.append(callback)
        return callback

    def step(self, count: int = 1) -> None:
        """Goes on by `dt`, this many times."""
        for _ in range(Checker("step", self.dim).whole("count", count, 0, 2**31)):
            for callback in self.before_step:
                callback(self)
            self.engine.step()

    def advance(self, seconds: float, *, max_seconds: float = 0.25) -> int:
        """Takes the whole steps that fit into real time, keeps the rest, and gives their number.

        Time beyond `max_seconds` is dropped, so that a slow frame does not make the next slower.
        """
        check = Checker("advance", self.dim)
        limit = max(check.real("max_seconds", max_seconds, least=0, endless=True), self.dt)
        backlog = self.engine.backlog + min(check.real("seconds", seconds, least=0), limit)
        count = math.floor(backlog / self.dt + 1e-9)
        self.step(count)
        self.engine.backlog = max(backlog - count * self.dt, 0.0)
        return count

    @property
    def blend(self) -> float:
        """The share of a step that `advance` has left over."""
        return self.engine.backlog / self.dt

    @property
    def interpolated_positions(self) -> Array:
        """Where to draw the particles after `advance`: between those of the last two steps."""
        before = self._read("previous")
        return before + (self.positions - before) * self.blend

    def solve(self, *, tolerance: float = 1e-9) -> float:
        """Moves things until the constraints hold, with no time passing: inverse kinematics.

        Grabs, springs and position motors are goals, which give way to what is rigid. Contacts
        are ignored. It gives the distance by which a rigid constraint is still off.
        """
        engine = self.engine
        limit = Checker("solve", self.dim).real("tolerance", tolerance, positive=True)
        engine.prepare(engine.settings(self.time))
        engine.particles.glides.clear()
        residual = satisfy(engine, limit, seeks_goals=True)
        as_floats(engine.particles.previous)[:] = as_floats(engine.particles.positions)
        engine.forget_all()
        return residual

    @property
    def residual(self) -> float:
        """The distance by which the worst rigid constraint is off now."""
        return residual_of(self.engine)

    def copy(self) -> "World":
        """An independent world that goes on exactly as this one would. Callbacks are shared."""
        return copy.deepcopy(self)

    __copy__ = copy

    def __repr__(self) -> str:
        counts = f"{len(self.engine.particles):,} particles and {len(self.bodies):,} bodies"
        return f"<{self.dim}D World of {counts} at {self.time:.3g} s>"
