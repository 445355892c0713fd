"""`BodySolver`: plans each round, and has the cores solve its batches."""

from typing import Any

import numpy as np

from ...kernels import WIDTH, Array, UInt32, allocate
from ...support.threads import share, thread_count
from ..storage.manifolds import MAX_MANIFOLD_POINTS
from ..storage.records import StateView
from ..storage.state import SimulationState
from .batch import BatchStatus, Phase, run_batches
from .effort import Load, Structure
from .islands import Island, Scratch
from .manifold_packs import RUN_LENGTH, GoalPack, ManifoldPack, PackVelocities, PointPack, Workspace
from .mechanisms import Mechanisms
from .motion import BodyMotion
from .planning import COUPLED, Batch, PlanCount, RoundPlan, plan_round

# Bodies, manifolds and joints, outside the largest batch. A thread wakes in about their time.
_SIZE_FOR_THREADS = 512
_ALL, _NEEDS_SWEEP, _NEEDS_ROOM = (
    Phase.ALL.value,
    BatchStatus.NEEDS_SWEEP.value,
    BatchStatus.NEEDS_ROOM.value,
)
_BATCHES, _BODIES, _MANIFOLDS, _COUPLED_BODIES, _LARGEST, _SUBSTEPS = (
    each.value for each in PlanCount
)


def _workspace(size: int, packs: int) -> Workspace:
    """For a batch of this many bodies and manifolds."""
    points = MAX_MANIFOLD_POINTS * packs
    return Workspace(
        allocate(BodyMotion, size + 1),
        allocate(ManifoldPack, packs),
        allocate(PointPack, points),
        allocate(GoalPack, points),
        allocate(PackVelocities, RUN_LENGTH),
        allocate(int, size + 1),
        allocate(UInt32, WIDTH * (packs + 5)),
    )


class BodySolver:
    """It holds only work space, which a copy makes anew."""

    def __init__(self, state: SimulationState) -> None:
        self._state, self._room = state, (-1, -1)
        self._spare: list[Workspace] = []
        self._counts = [0] * len(PlanCount)

    def __reduce__(self) -> tuple[Any, ...]:
        return BodySolver, (self._state,)

    def plan(self, view: StateView, joints: Mechanisms, anchored: Array, ticks_left: int) -> int:
        """Gives the ticks that the round lasts."""
        contacts = self._state.contacts
        if len(view.bodies) > self._room[0] or len(contacts.manifolds) > self._room[1]:
            self._make_room(len(view.bodies) * 5 // 4, len(contacts.manifolds))
        self._joints, plan = joints, self._plan
        ticks: int = plan_round(view, contacts, joints, anchored, ticks_left, self._scratch, plan)
        self._counts = self._count_array.tolist()
        return ticks

    def _make_room(self, bodies: int, manifolds: int) -> None:
        def numbers(count: int) -> Array:
            return np.empty(count, np.int64)

        self._room, self._count_array = (bodies, manifolds), numbers(len(PlanCount))
        self._bodies, self._manifolds = numbers(bodies), numbers(manifolds)
        lists = self._bodies, self._manifolds, numbers(bodies)
        self._plan = RoundPlan(allocate(Batch, bodies + 1), *lists, self._count_array)
        self._scratch = Scratch(
            numbers(bodies),
            numbers(bodies),
            allocate(Island, bodies),
            allocate(Load, bodies),
            allocate(Structure, bodies),
            numbers(bodies),
            numbers(bodies),
            numbers(manifolds + 1),
            numbers(manifolds),
        )

    @property
    def substeps(self) -> int:
        """The most that an island of this round would take in a whole step."""
        return self._counts[_SUBSTEPS]

    @property
    def is_coupled(self) -> bool:
        return self._counts[_COUPLED_BODIES] > 0

    @property
    def coupled_bodies(self) -> Array:
        return self._bodies[: self._counts[_COUPLED_BODIES]]

    @property
    def other_bodies(self) -> Array:
        return self._bodies[self._counts[_COUPLED_BODIES] : self._counts[_BODIES]]

    @property
    def manifolds(self) -> Array:
        """Those that this round solves."""
        return self._manifolds[: self._counts[_MANIFOLDS]]

    def solve_round(self, view: StateView) -> bool:
        """Solves all batches but the coupled one. Gives whether a body has to be swept."""
        end, bodies, manifolds, _, largest, _ = self._counts
        first, size = COUPLED + 1, bodies + manifolds + len(self._joints.links)
        if end - first < 2 or size - largest < _SIZE_FOR_THREADS:
            return first < end and self._run(view, first, end, _ALL)
        step, sweeps = -((first - end) // (2 * thread_count())), list[bool]()
        share(
            lambda at: sweeps.append(self._run(view, at, min(at + step, end), _ALL)),
            range(first, end, step),
        )
        return any(sweeps)

    def run_coupled(self, view: StateView, phases: int) -> bool:
        """Its workspace is the last to be put back, and so the first to be taken again."""
        return self._run(view, COUPLED, COUPLED + 1, phases)

    def _run(self, view: StateView, first: int, end: int, phases: int) -> bool:
        size, needs_sweep = self._counts[_LARGEST], False
        try:
            work = self._spare.pop()
        except IndexError:
            work = _workspace(0, 1)
        if len(work.motions) <= size:
            work = _workspace(size * 5 // 4, size // WIDTH + 16)
        while first < end:
            outcome, first = run_batches(
                view, self._state.contacts, self._joints, self._plan, work, first, end, phases
            )
            needs_sweep |= outcome & _NEEDS_SWEEP != 0
            if outcome & _NEEDS_ROOM:
                work = _workspace(len(work.motions), 2 * len(work.packs))
        self._spare.append(work)
        return needs_sweep
