"""The methods of a world that tie particles to each other, or to bodies."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...formula import as_formula
from ...lang.hints import Family
from ...lang.types import FLOAT, vector
from ...shape import Shape
from ..constraints import builtin
from ..constraints.constraint_set import FaceGroup, StickGroup
from ..constraints.distance import Sticks
from ..constraints.formula import MAX_POINTS, FormulaConstraints
from ..constraints.function import ConstraintFunction
from .base import WorldBase
from .body import Body, BodyPoint
from .ends import EndsLike, FixedPoint, read_ends
from .handles import Constraint
from .validation import Validator

_Named = tuple[str, ArrayLike | None]  # an argument, with its name for errors


class _FormulaLimits(NamedTuple):
    """What a formula is held at and how firmly, as `add_equations` takes it."""

    equals: _Named
    at_least: ArrayLike | None
    at_most: ArrayLike | None
    compliance: ArrayLike
    damping: ArrayLike


class ConstraintMethods(WorldBase):
    """`compliance` is the inverse of a stiffness, so 0 is rigid.

    `damping` is a force for each unit of speed, and acts where there is compliance. These and the
    value to hold may be given once, or for each row. A value of None means the present one.
    """

    __slots__ = ()

    def add_sticks(
        self,
        pairs: EndsLike,
        *,
        rest_length: ArrayLike | None = None,
        compliance: ArrayLike = 0,
        damping: ArrayLike = 0,
        collide: bool = True,
        visible: bool = True,
    ) -> Constraint:
        """Keeps pairs of particles, or of `Body.point`s, at a distance: left out, the present one.

        With `collide`, a stick meets bodies along its length, as thick as its thinner particle.
        """
        check, length = self._validator("add_sticks"), ("rest_length", rest_length)
        return self._add_distances(
            check, pairs, length, length, compliance, damping, collide, visible
        )

    def add_ranges(
        self,
        pairs: EndsLike,
        *,
        min_length: ArrayLike | None = 0,
        max_length: ArrayLike | None = None,
        compliance: ArrayLike = 0,
        damping: ArrayLike = 0,
        collide: bool = True,
        visible: bool = True,
    ) -> Constraint:
        """Like sticks, but slack between two lengths. By default, each pair is tied by a rope."""
        check = self._validator("add_ranges")
        low, high = ("min_length", min_length), ("max_length", max_length)
        return self._add_distances(check, pairs, low, high, compliance, damping, collide, visible)

    def add_spring(
        self,
        a: ArrayLike | Body | BodyPoint,
        b: ArrayLike | Body | BodyPoint,
        *,
        stiffness: float,
        damping: float = 0,
        rest_length: float | None = None,
    ) -> Constraint:
        """Adds a spring between particles, `Body.point`s, bodies' centres or fixed places."""
        check, length = self._validator("add_spring"), ("rest_length", rest_length)
        compliance = 1 / check.real("stiffness", stiffness, positive=True)
        ends = [
            end
            if isinstance(end, Body | BodyPoint) or not np.ndim(end)
            else FixedPoint(check.vector("an end", end))
            for end in (a, b)
        ]
        return self._add_distances(check, [ends], length, length, compliance, damping, False, True)

    def add_angles(
        self,
        triples: EndsLike,
        *,
        angle: ArrayLike | None = None,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        compliance: ArrayLike = 0,
        damping: ArrayLike = 0,
    ) -> Constraint:
        """Keeps the angle by which each path a-b-c turns at b: 0 is straight."""
        limits = _FormulaLimits(("angle", angle), at_least, at_most, compliance, damping)
        return self._add_formulas("add_angles", builtin.turning_angle, triples, (), limits)

    def add_bending(
        self,
        quads: EndsLike,
        *,
        angle: ArrayLike | None = None,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        compliance: ArrayLike = 0,
        damping: ArrayLike = 0,
    ) -> Constraint:
        """Keeps the angle between the triangles a-b-c and b-a-d, in 3D: 0 is flat."""
        limits = _FormulaLimits(("angle", angle), at_least, at_most, compliance, damping)
        return self._add_formulas("add_bending", builtin.dihedral_angle, quads, (), limits)

    def add_areas(
        self,
        triangles: EndsLike,
        *,
        area: ArrayLike | None = None,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        compliance: ArrayLike = 0,
        damping: ArrayLike = 0,
    ) -> Constraint:
        """Keeps the area of each triangle."""
        limits = _FormulaLimits(("area", area), at_least, at_most, compliance, damping)
        return self._add_formulas("add_areas", builtin.area, triangles, (), limits)

    def add_volumes(
        self,
        tetrahedra: EndsLike,
        *,
        volume: ArrayLike | None = None,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        compliance: ArrayLike = 0,
        damping: ArrayLike = 0,
    ) -> Constraint:
        """Keeps the volume of each tetrahedron, in 3D."""
        limits = _FormulaLimits(("volume", volume), at_least, at_most, compliance, damping)
        return self._add_formulas("add_volumes", builtin.volume, tetrahedra, (), limits)

    def keep_on_surface(
        self,
        ids: EndsLike,
        shape: Shape,
        *,
        equals: ArrayLike | None = 0,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        compliance: ArrayLike = 0,
        damping: ArrayLike = 0,
    ) -> Constraint:
        """Lets particles slide on a shape, and never leave it. It holds their signed distance."""
        distance = self._validator("keep_on_surface").shape(shape).field.distance
        limits = _FormulaLimits(("equals", equals), at_least, at_most, compliance, damping)
        return self._add_formulas("keep_on_surface", distance, ids, (), limits)

    def add_equations(
        self,
        formula: Callable[..., Any],
        ids: EndsLike,
        *arguments: ArrayLike,
        equals: ArrayLike | None = 0,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        compliance: ArrayLike = 0,
        damping: ArrayLike = 0,
    ) -> Constraint:
        """Holds `formula(*points, *arguments)` at a value, for each row of particles or points.

        With `equals=None` that is its present value. `at_least` and `at_most` make it a range.
        Each argument is a number, or one for each row. The formula is differentiated for you.
        """
        limits = _FormulaLimits(("equals", equals), at_least, at_most, compliance, damping)
        return self._add_formulas("add_equations", formula, ids, arguments, limits)

    def add_faces(self, triangles: ArrayLike, *, collide: bool = True) -> Constraint:
        """Adds triangles of particles that are drawn, and that meet bodies over their whole area.

        They do not hold their particles together.
        """
        simulation = self._simulation
        ids = self._validator("add_faces").ids("triangles", triangles, len(simulation.particles), 3)
        return Constraint(self, simulation.constraints.add_faces(FaceGroup(ids, collide)))

    def _add_distances(
        self,
        check: Validator,
        pairs: EndsLike | Sequence[object],
        low: _Named,
        high: _Named,
        compliance: ArrayLike,
        damping: ArrayLike,
        collide: bool,
        visible: bool,
    ) -> Constraint:
        """Between particles these are sticks. If any end is on a body, they are a formula."""
        ends, anchors, positions = read_ends(self, check, pairs, 2)
        now = np.linalg.norm(positions[:, 1] - positions[:, 0], axis=1)
        lowest, highest = (
            now
            if given is None
            else check.reals(name, given, now.shape, minimum=0, allow_infinite=name == "max_length")
            for name, given in (low, high)
        )
        if (lowest > highest).any():
            raise check.fail("min_length must not be above max_length")
        if len(anchors):
            if any((row < 0).all() and np.ptp(anchors["body"][~row]) == 0 for row in ends):
                raise check.fail("both ends are on one body")
            limits = _FormulaLimits(("equals", None), lowest, highest, compliance, damping)
            return self._add_formulas(
                check.caller, builtin.distance_between, pairs, (), limits, visible
            )
        compliance = check.reals("compliance", compliance, now.shape, minimum=0)
        damping = check.reals("damping", damping, now.shape, minimum=0)
        group = StickGroup(Sticks(ends, lowest, highest, compliance, damping), collide, visible)
        return Constraint(self, self._simulation.constraints.add_sticks(group))

    def _add_formulas(
        self,
        caller: str,
        formula: Callable[..., Any],
        ids: EndsLike | Sequence[object],
        arguments: Sequence[ArrayLike],
        limits: _FormulaLimits,
        visible: bool = False,
    ) -> Constraint:
        check, simulation = self._validator(caller), self._simulation
        function = _constraint_function(check, formula, len(arguments))
        ends, anchors, positions = read_ends(self, check, ids, function.arity)
        count = (len(ends),)
        numbers = np.reshape(
            [check.reals("an argument", each, count) for each in arguments],
            (len(arguments), *count),
        )
        group = FormulaConstraints(function, ends, anchors, numbers.T, visible)
        rows, sizes = group.rows, np.linalg.norm(positions - positions[:, :1], axis=2).max(axis=1)
        rows["size"] = np.where(sizes > 0, sizes, 1)
        rows["compliance"] = check.reals("compliance", limits.compliance, count, minimum=0)
        rows["damping"] = check.reals("damping", limits.damping, count, minimum=0)
        if limits.at_least is not None or limits.at_most is not None:
            low = -math.inf if limits.at_least is None else limits.at_least
            high = math.inf if limits.at_most is None else limits.at_most
            rows["low"] = check.reals("at_least", low, count, allow_infinite=True)
            rows["high"] = check.reals("at_most", high, count, allow_infinite=True)
            if (rows["low"] > rows["high"]).any():
                raise check.fail("at_least must not be above at_most")
        else:
            name, value = limits.equals
            if value is None:
                group.bind(simulation.settings(simulation.time))
                value = group.values(simulation.state.view)
            rows["low"] = rows["high"] = check.reals(name, value, count)
        return Constraint(self, simulation.constraints.add_formulas(group))


def _constraint_function(
    check: Validator, formula: Callable[..., Any], argument_count: int
) -> ConstraintFunction:
    function = as_formula(formula).evaluator.function
    arity = len(function.parameters) - argument_count
    hints = (each.hint for each in function.parameters[:arity])
    shapes = {each.type.shape for each in hints if each.family == Family.FIXED}
    if not 0 < arity <= MAX_POINTS or shapes - {(check.dim,)}:
        raise check.fail(
            f"{function.name} must take 1 to {MAX_POINTS} points in {check.dim}D, "
            f"and then the {argument_count} arguments that were given"
        )
    routine = function.trace_exactly((vector(check.dim),) * arity + (FLOAT,) * argument_count)
    if routine.record or routine.graph.results[0].type != FLOAT:
        raise check.fail(f"{function.name} must give one number")
    return ConstraintFunction.of(routine, arity)
