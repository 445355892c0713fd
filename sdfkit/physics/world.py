"""`World`: particles and rigid bodies among colliders, in 2D or 3D."""

import copy
import math
from collections.abc import Callable, Mapping
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..lang.aliases import FloatArray
from ..lang.inputs import Input
from ..support.read_only import ReadOnlyDict, read_only
from .api.bodies import BodyMethods
from .api.builders import BuilderMethods
from .api.contacts import Contacts, read_contacts
from .api.joints import JointMethods
from .api.validation import Validator
from .simulation import Simulation, SimulationOptions
from .snapshot import Snapshot, take_snapshot
from .solver.constraint_solver import SolverMethod

MAX_SUBSTEPS = MAX_ITERATIONS = 100_000

_ITERATIONS = {"xpbd": 1, "jacobi": 4, "vbd": 4}
_ITERATIONS_WITH_TOLERANCE = 1000

StepCallback = Callable[["World"], object]


class SavedState:
    """What `World.save_state` gives. It is of use only to `restore_state` of the same world."""

    __slots__ = ("_simulation", "_world")

    def __init__(self, world: "World", simulation: Simulation) -> None:
        self._world, self._simulation = world, simulation


class World(BuilderMethods, BodyMethods, JointMethods):
    """Each step of `dt` is cut into `substeps`, in each of which the constraints get `iterations`.

    Left out, substeps are 24 for particles, and each island of bodies takes as many as it needs.
    With a `tolerance`, iterating stops once no constraint is off by more than that distance.
    `tethers` keep pinned ropes and cloth from stretching. With `sleep`, bodies at rest cost little.
    """

    __slots__ = ("__weakref__", "_callbacks")

    def __init__(
        self,
        dim: int = 3,
        *,
        gravity: ArrayLike | None = None,
        dt: float = 1 / 60,
        substeps: int | None = None,
        iterations: int | None = None,
        tolerance: float | None = None,
        solver: SolverMethod = "xpbd",
        tethers: bool = True,
        sleep: bool = True,
    ) -> None:
        self._dim = Validator("World", dim).integer("dim", dim, 2, 3)
        check = self._validator("World")
        if solver not in get_args(SolverMethod):
            raise check.fail(f"solver must be 'xpbd', 'jacobi' or 'vbd', got {solver!r}")
        gravity = check.vector("gravity", (0, -9.81, 0)[:dim] if gravity is None else gravity)
        dt = check.real("dt", dt, positive=True)
        if substeps is not None:
            substeps = check.integer("substeps", substeps, 1, MAX_SUBSTEPS)
        if tolerance is not None:
            tolerance = check.real("tolerance", tolerance, minimum=0)
        if iterations is None:
            iterations = _ITERATIONS[solver] if tolerance is None else _ITERATIONS_WITH_TOLERANCE
        iterations = check.integer("iterations", iterations, 1, MAX_ITERATIONS)
        options = SimulationOptions(
            dt, substeps, iterations, tolerance, solver, bool(tethers), bool(sleep)
        )
        self._simulation = Simulation(self.dim, options, gravity.copy())
        self._callbacks: list[StepCallback] = []

    @property
    def gravity(self) -> FloatArray:
        return read_only(self._simulation.gravity.copy())

    @gravity.setter
    def gravity(self, given: ArrayLike) -> None:
        self._simulation.set_gravity(self._validator("World").vector("gravity", given).copy())

    @property
    def dt(self) -> float:
        return self._simulation.options.dt

    @property
    def substeps(self) -> int:
        """As it was given, or else the most that anything took in the last step."""
        return self._simulation.substeps

    @property
    def iterations(self) -> int:
        return self._simulation.options.iterations

    @property
    def time(self) -> float:
        """The seconds simulated so far. It is `sk.time` for the world's shapes and equations."""
        return self._simulation.time

    @property
    def params(self) -> dict[str, Any]:
        """Values for the Params of its shapes and equations, by name. Change it in place."""
        return self._simulation.params

    @property
    def known_params(self) -> Mapping[str, Input]:
        """The Params that its shapes and equations have, by name."""
        return ReadOnlyDict(self._simulation.known_params)

    @property
    def contacts(self) -> Contacts:
        """The contacts of bodies with each other and with particles, during the last step."""
        return read_contacts(self._simulation)

    def on_step(self, callback: StepCallback) -> StepCallback:
        """Has `callback(world)` run before each step. It can be used as a decorator."""
        if not callable(callback):
            raise TypeError(f"on_step: callback must be a function, got {callback!r}")
        self._callbacks.append(callback)
        return callback

    def step(self, count: int | np.integer = 1) -> None:
        """Advances the world by `dt`, this many times."""
        for _ in range(self._validator("step").integer("count", count, 0, 2**31)):
            for callback in self._callbacks:
                callback(self)
            if self._simulation.bodies.animated:
                self._follow_params()
            self._simulation.step()

    def advance(self, seconds: float, *, max_seconds: float = 0.25) -> int:
        """Takes the whole steps that fit into real time, keeps the rest, and gives their number.

        Time beyond `max_seconds` is dropped, so that a slow frame does not make the next slower.
        """
        check = self._validator("advance")
        limit = max(check.real("max_seconds", max_seconds, minimum=0, allow_infinite=True), self.dt)
        due = self._simulation.accumulator + min(check.real("seconds", seconds, minimum=0), limit)
        count = math.floor(due / self.dt + 1e-9)
        self.step(count)
        self._simulation.accumulator = max(due - count * self.dt, 0.0)
        return count

    @property
    def blend(self) -> float:
        """The share of a step that `advance` has left over."""
        return self._simulation.blend

    @property
    def interpolated_positions(self) -> FloatArray:
        """Where to draw the particles after `advance`: between those of the last two steps."""
        before = self._read_only(self._simulation.particles.step_starts)
        return read_only(before + (self.positions - before) * self.blend)

    def solve(self, *, tolerance: float = 1e-9) -> float:
        """Moves things until the constraints hold, with no time passing: inverse kinematics.

        Grabs, springs and position motors are goals, which give way to what is rigid. Contacts
        are ignored. It gives the distance by which a rigid constraint is still off.
        """
        tolerance = self._validator("solve").real("tolerance", tolerance, positive=True)
        return self._simulation.solve_positions(tolerance)

    @property
    def residual(self) -> float:
        """The distance by which the worst rigid constraint is off now."""
        return self._simulation.residual()

    def snapshot(
        self, *, blend: float = 1, params: Mapping[str, ArrayLike] | None = None
    ) -> Snapshot:
        """Arrays of all that there is to draw, a share `blend` of the way through the last step.

        `params` are used for the shapes in place of those in `world.params`.
        """
        blend = float(self._validator("snapshot").reals("blend", blend, minimum=0, maximum=1))
        settings = self._simulation.settings(self.time - (1 - blend) * self.dt, params)
        return take_snapshot(self._simulation, blend, settings)

    def save_state(self) -> SavedState:
        """Saves all of the world but its callbacks, for `restore_state`."""
        return SavedState(self, copy.deepcopy(self._simulation))

    def restore_state(self, state: SavedState) -> None:
        """Goes back to a saved state, from which the world runs exactly as it did then.

        Handles from before the save stay valid, and later ones count as removed. A state
        can be restored any number of times.
        """
        if not isinstance(state, SavedState) or state._world is not self:
            raise ValueError("restore_state: state must come from save_state of this world")
        self._simulation = self._simulation.rewound_to(state._simulation)

    def copy(self) -> "World":
        """An independent world that goes on exactly as this one would. Callbacks are shared."""
        return copy.deepcopy(self)

    __copy__ = copy

    def __repr__(self) -> str:
        counts = f"{self.particle_count:,} particles and {self.body_count:,} bodies"
        return f"<{self.dim}D World of {counts} at {self.time:.3g} s>"
