"""All of a world's constraints, and one round of solving them."""

from typing import Any, NamedTuple

import numpy as np

from ...kernels import Array, Vec, allocate, as_floats
from ...lang.inputs import Settings
from ...lang.types import vector
from ..solver.integrate import aim_particles, predict_solids
from ..solver.vbd import Descent
from . import distance, formula, joint
from .builtin import separation
from .formula import Anchor, Equations, Law
from .joint import Grab, Joint


class Links(NamedTuple):
    """The sticks of one call."""

    ends: Array
    limits: Array
    materials: Array  # compliance and damping
    collide: bool
    visible: bool


class Constraints:
    def __init__(self, dim: int) -> None:
        self.dim, self.serial = dim, 0
        self.links: dict[int, Links] = {}
        self.equations: dict[int, Equations] = {}
        self.faces: dict[int, tuple[Array, bool]] = {}  # and whether they collide
        self.joints, self.grabs = allocate(Joint, 0), allocate(Grab, 0)
        self.sticks = (allocate(distance.Stick, 0), allocate(distance.Spring, 0))
        self.tethers, self.crowded = allocate(distance.Tether, 0), np.zeros(0)
        self.projected: list[Equations] = []
        self.descent: Descent | None = None
        self.farthest_grab = 0.0
        self.is_jacobi = self.is_damped = self.moves_solids = self.moves_particles = False

    def next_key(self) -> int:
        self.serial += 1
        return self.serial

    def all_links(self) -> tuple[Array, Array, Array]:
        empty = Links(np.zeros((0, 2), np.int64), np.zeros((0, 2)), np.zeros((0, 2)), False, False)
        ends, limits, materials, *_ = zip(empty, *self.links.values(), strict=True)
        return np.concatenate(ends), np.concatenate(limits), np.concatenate(materials)

    def corners(self) -> Array:
        """Of the sticks and faces that collide."""
        parts = [each.ends[:, [0, 1, 0]] for each in self.links.values() if each.collide]
        parts += [faces for faces, collide in self.faces.values() if collide]
        return np.concatenate([np.zeros((0, 3), np.int64), *parts])

    def arrange(self, weights: Array, solver: str, has_tethers: bool) -> None:
        ends, limits, materials = self.all_links()
        self.sticks, self._starts = distance.arranged(ends, limits, materials)
        groups = [*self.equations.values()]
        self.tethers = (
            distance.tethers_of(*self.sticks, weights) if has_tethers else self.tethers[:0]
        )
        self.is_jacobi, self.is_damped = solver == "jacobi", bool(materials.prod(axis=1).any())
        self.projected, self.descent, self.crowded = groups, None, weights
        if solver == "vbd":
            law = Law.of(separation.evaluator.function.trace((vector(self.dim),) * 2), 2)
            as_rows = Equations(law, ends, allocate(Anchor, 0), np.zeros((len(ends), 0)))
            fields = as_rows.equations
            fields["low"], fields["high"] = limits.T
            fields["compliance"], fields["damping"] = materials.T
            own = [each for each in (as_rows, *groups) if len(each.ends) and not len(each.anchors)]
            self.descent = Descent(own, weights) if own else None
        elif self.is_jacobi:  # each gets an equal part of a particle's mass, which keeps momentum
            every = np.concatenate([ends.ravel(), *(each.ends.ravel() for each in groups)])
            self.crowded = weights * np.bincount(every[every >= 0], minlength=len(weights))
        for each in self.groups:
            each.arrange(len(weights))
        self.moves_particles = bool(len(ends) or groups or (self.grabs["index"] >= 0).any())
        self.moves_solids = bool(len(self.joints) or len(self.grabs) or len(self.anchored))

    @property
    def groups(self) -> list[Equations]:
        return [*dict.fromkeys([*self.projected, *(self.descent.groups if self.descent else ())])]

    @property
    def anchored(self) -> Array:
        """The solids that equations and grabs hold."""
        held = -self.grabs["index"][self.grabs["index"] < 0]
        return np.concatenate([held, *(each.anchors["solid"] for each in self.projected)])

    @property
    def restless(self) -> Array:
        """The solids that must not sleep: those, and the ones whose motor has work to do."""
        if not len(self.joints):
            return self.anchored
        own = self.joints
        left = own["goal"] - np.where(own["drive"] == joint.SLIDE, own["slide"], own["turn"])
        is_seeking = (
            (own["motor"] == joint.POSITION) & (own["compliance"] == 0) & (abs(left) > 1e-4)
        )
        runs = is_seeking | ((own["motor"] == joint.SPEED) & (own["speed"] != 0))
        return np.concatenate([self.anchored, own["child"][runs], own["base"][runs]])

    def bind(self, settings: Settings) -> None:
        for each in self.groups:
            if each.group is None or each.law.callee.program.inputs:
                each.bind(settings)

    def tune(self, movers: Any) -> None:
        """After a change of the pace."""
        if len(self.sticks[0]):
            distance.tune(self.sticks, movers, self.crowded)
            self._packs = distance.packed(self.sticks[0], self._starts, movers[2])

    def solve(
        self,
        movers: Any,
        ahead: Array,
        iterations: int,
        tolerance: float | None,
        descends: bool = True,
    ) -> float:
        """Corrects `ahead` and the velocities. Gives the largest error of the last iteration."""
        if self.moves_solids:
            predict_solids(movers)
        descent, residual = self.descent if descends else None, 0.0
        is_plain = iterations == 1 and tolerance is None and not (self.is_jacobi or self.is_damped)
        for iteration in range(iterations):
            is_first, source, residual = iteration == 0, ahead, 0.0
            if self.is_jacobi:
                source = allocate(Vec, len(ahead))
                as_floats(source)[:] = as_floats(ahead)
            if descent:
                residual = descent.iterate(movers, ahead, is_first)
            elif len(self.sticks[0]) and is_plain:
                distance.project_once(self._packs, ahead)
            elif len(self.sticks[0]):
                residual = distance.project(self.sticks, movers, source, ahead, is_first)
            for each in self.projected:
                if not descent or len(each.anchors):
                    where = (
                        each.group,
                        each.order,
                        each.starts,
                        movers,
                        self.crowded,
                        source,
                        ahead,
                    )
                    residual = max(residual, formula.project(*where, is_first))
            if len(self.tethers):
                distance.pull_tethers(self.tethers, ahead)
            if len(self.joints):
                residual = max(residual, joint.project(self.joints, movers, is_first))
            if len(self.grabs):
                self.farthest_grab = joint.pull(self.grabs, movers, ahead, is_first)
            if tolerance is not None and residual <= tolerance:
                break
        if self.moves_particles:
            aim_particles(movers, ahead)
        return residual
