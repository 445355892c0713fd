"""`ConstraintSolver`: iterates over all position constraints within one substep.

It corrects the predicted positions, and then sets the velocities that lead to them:
v = (predicted - x) / h. The methods differ in how they treat constraints between particles.

    "xpbd"     Gauss-Seidel: each constraint sees the corrections of those before it.
    "jacobi"   All see the same positions. A particle in n constraints lends each 1 / n of its
               mass (mass splitting; Tonge and others, 2012), which keeps momentum.
    "vbd"      Vertex Block Descent.

Grabs and constraints on bodies are always projected one after another.
"""

from typing import Literal

import numpy as np

from ...kernels import Array, Vec, allocate, as_floats
from ...lang.inputs import Settings
from ...lang.types import vector
from ..constraints.builtin import distance_between
from ..constraints.constraint_set import ConstraintSet
from ..constraints.distance import Sticks, StickSolver
from ..constraints.formula import BodyAnchor, FormulaConstraints, FormulaSolver
from ..constraints.function import ConstraintFunction
from ..constraints.grab import NO_PARTICLE, project_grabs
from ..constraints.tethers import Tether, find_tethers, project_tethers
from ..storage.records import SolveMode, StateView
from ..storage.state import SimulationState
from .integrate import derive_particle_velocities
from .motion import predict_bodies
from .vbd import VertexBlockDescent

SolverMethod = Literal["xpbd", "jacobi", "vbd"]


class ConstraintSolver:
    """Projects a `ConstraintSet`. It is rebuilt whenever constraints, particles or pins change."""

    def __init__(
        self,
        constraints: ConstraintSet,
        state: SimulationState,
        method: SolverMethod,
        has_tethers: bool,
    ) -> None:
        self.constraints, self._state, self._is_jacobi = constraints, state, method == "jacobi"
        sticks, groups = constraints.sticks, [*constraints.formula_groups.values()]
        inverse_masses = state.particles.inverse_masses
        self.sticks = StickSolver(sticks)
        self._formulas = [FormulaSolver(each, len(inverse_masses)) for each in groups]
        self._tethers = (
            find_tethers(self.sticks.rows, inverse_masses) if has_tethers else allocate(Tether, 0)
        )
        self._split_inverse_masses, self._descent = inverse_masses, None
        if method == "jacobi":
            ends = np.concatenate([sticks.ends.ravel(), *(each.ends.ravel() for each in groups)])
            counts = np.bincount(ends[ends >= 0], minlength=len(inverse_masses))
            self._split_inverse_masses = inverse_masses * counts
        elif method == "vbd":
            every = _as_formula_constraints(sticks, state.dim), *groups
            own = [each for each in every if len(each.ends) and not len(each.anchors)]
            self._descent = VertexBlockDescent(own, inverse_masses) if own else None
        self._groups = [*dict.fromkeys([*groups, *(self._descent.groups if self._descent else ())])]
        grabs_particle = (constraints.grabs["particle"] != NO_PARTICLE).any()
        self.moves_particles = bool(len(sticks.ends) or groups or grabs_particle)
        self.anchored_bodies = np.unique(constraints.anchored_bodies).astype(np.int64)
        self.moves_bodies = len(self.anchored_bodies) > 0
        self.is_active = self.moves_particles or self.moves_bodies
        self.grab_distance = 0.0  # the farthest that a grab was from its target, in the last solve
        self.set_mode(SolveMode.DYNAMICS)

    def set_mode(self, mode: SolveMode) -> None:
        self._state.context["mode"] = mode
        self.sticks.prepare(self._state.view, self._split_inverse_masses)

    def bind(self, settings: Settings) -> None:
        """Gives the formula constraints the values of their Params."""
        for each in self._groups:
            each.bind(settings)

    def solve(self, view: StateView, iterations: int, tolerance: float | None) -> None:
        """Runs one substep's iterations. With a tolerance, it stops once no error is above it."""
        self._solve(view, self._state.particles.predicted, iterations, tolerance, self._descent)

    def project(self, predicted: Array, tolerance: float | None = None) -> float:
        """One XPBD iteration, also in a VBD world, for depenetration and inverse kinematics.

        It gives the largest error. With `tolerance=None`, that may leave out the sticks.
        """
        return self._solve(self._state.view, predicted, 1, tolerance, None)

    def _solve(
        self,
        view: StateView,
        predicted: Array,
        iterations: int,
        tolerance: float | None,
        descent: VertexBlockDescent | None,
    ) -> float:
        grabs, residual = self.constraints.grabs, 0.0
        is_single_pass = iterations == 1 and tolerance is None
        if self.moves_bodies:
            predict_bodies(view, self.anchored_bodies)
        for iteration in range(iterations):
            is_first, source, residual = iteration == 0, predicted, 0.0
            if self._is_jacobi:
                source = allocate(Vec, len(predicted))
                as_floats(source)[:] = as_floats(predicted)
            if descent:
                residual = descent.iterate(view, predicted, is_first)
            elif is_single_pass and not (self._is_jacobi or self.sticks.is_damped):
                self.sticks.project_once(predicted)
            else:
                residual = self.sticks.project(view, source, predicted, is_first)
            for each in self._formulas:
                if not descent or len(each.constraints.anchors):
                    error = each.project(
                        view, self._split_inverse_masses, source, predicted, is_first
                    )
                    residual = max(residual, error)
            if len(self._tethers):
                project_tethers(self._tethers, predicted)
            if len(grabs):
                self.grab_distance = project_grabs(grabs, view, predicted, is_first)
            if tolerance is not None and residual <= tolerance:
                break
        if self.moves_particles:
            derive_particle_velocities(view, predicted)
        return residual


def _as_formula_constraints(sticks: Sticks, dim: int) -> FormulaConstraints:
    routine = distance_between.evaluator.function.trace((vector(dim),) * 2)
    no_anchors, no_arguments = allocate(BodyAnchor, 0), np.zeros((len(sticks.ends), 0))
    group = FormulaConstraints(
        ConstraintFunction.of(routine, 2), sticks.ends, no_anchors, no_arguments
    )
    group.rows["low"], group.rows["high"] = sticks.low, sticks.high
    group.rows["compliance"], group.rows["damping"] = sticks.compliance, sticks.damping
    return group
