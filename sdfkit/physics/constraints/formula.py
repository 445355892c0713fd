"""Constraints given by a formula of some points, each a particle or a point of a solid.

The formula and its gradients are native vector code, which the kernels here call in batches.
"""

import math
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...kernels import (
    Array,
    CompiledFormula,
    Int32,
    Record,
    Rows,
    UInt32,
    Vec,
    allocate,
    call_formula,
    clamp,
    cross,
    dot,
    helper,
    kernel,
    length,
    splat,
    stack_vecs,
)
from ...lang.derivative import value_and_gradient
from ...lang.function import call
from ...lang.graph import Graph, Routine, variable
from ...lang.inputs import Settings
from ...lang.types import FLOAT, vector
from ...lang.value import Value
from ..collision.sdf_queries import wide
from ..solver.xpbd import by_color, colors_of, drag_of, give_of, nudge, strain
from ..storage.records import Movers

MAX_POINTS = 16
CHUNK = 128
TORN = 0.01  # of a row's width: a correction from which on it is calmed


class Equation(Record):
    low: float
    high: float
    compliance: float
    damping: float
    multiplier: float
    width: float  # from its first point to its farthest, when it was made


class Anchor(Record):
    """A point of a solid."""

    point: Vec
    solid: int


class Group(NamedTuple):
    equations: Rows[Equation]
    ends: Rows[Int32]  # of each in turn: a particle, or -1 minus the place of an anchor
    anchors: Rows[Anchor]
    arguments: Rows[float]
    vectors: Rows[Vec]  # work space: a chunk for each point, then for each gradient
    floats: Rows[float]  # for the value, then for each argument
    streams: Rows[int]
    ticket: int
    arity: int


class Law:
    """A formula of `arity` points and then of numbers."""

    def __init__(self, routine: Routine, arity: int) -> None:
        self.routine, self.arity = routine, arity

    @staticmethod
    @lru_cache(maxsize=64)
    def of(routine: Routine, arity: int) -> "Law":
        return Law(routine, arity)

    def __reduce__(self) -> tuple[Any, ...]:
        return Law, (self.routine, self.arity)

    def __deepcopy__(self, _: Any) -> "Law":
        return self

    @cached_property
    def callee(self) -> CompiledFormula:
        """It gives the value, and the gradient by each point."""
        types = [node.type for node in self.routine.graph.arguments]
        given = [variable(vector(4) if type.shape else FLOAT) for type in types]
        operands = [
            Value(n)[: t.size] if t.shape else Value(n) for n, t in zip(given, types, strict=True)
        ]
        results = []
        for k in range(self.arity):

            def by_one(point: Any, k: int = k) -> Any:
                return call(
                    self.routine, [v.node for v in (*operands[:k], point, *operands[k + 1 :])]
                )

            value, slope = value_and_gradient(by_one, operands[k])
            results.append(wide(slope).node)
        graph = Graph(given, [value.node, *results])
        return CompiledFormula(Routine(self.routine.name, "", graph, (), tuple, False))


class Equations:
    """Rows of one law."""

    def __init__(self, law: Law, ends: Array, anchors: Array, arguments: Array) -> None:
        self.law, self.anchors, self.equations = law, anchors, allocate(Equation, len(ends))
        self.ends = np.array(ends, np.int32, order="C")
        self.arguments = np.array(arguments, float, order="C")
        self.group: Any = None
        self.is_visible = False  # as a line between its two points

    def bind(self, settings: Settings) -> None:
        """Makes `group`, which holds addresses."""
        arity, extra = self.ends.shape[1], self.arguments.shape[1]
        ticket, keep = self.law.callee.handle(settings, 1000 * len(self.ends))
        vectors, floats = allocate(Vec, 2 * arity * CHUNK), np.zeros((1 + extra) * CHUNK)
        chunks = [[a[k:].ctypes.data for k in range(0, len(a), CHUNK)] for a in (vectors, floats)]
        streams = np.array([*chunks[0][:arity], *chunks[1][1:], chunks[1][0], *chunks[0][arity:]])
        self._bound = ticket, keep
        self.group = (
            *(self.equations, self.ends.ravel(), self.anchors, self.arguments.ravel()),
            *(vectors, floats, streams, ticket.ctypes.data, arity),
        )

    def movers(self, particles: int) -> Array:
        """Its ends, with the solids numbered after the particles."""
        solids = np.append(self.anchors["solid"], 0)[np.maximum(-1 - self.ends, -1)]
        return np.where(self.ends >= 0, self.ends, particles + solids)

    def arrange(self, particles: int) -> None:
        """So that rows of one colour share no particle and no solid."""
        members = self.movers(particles)
        starts = np.arange(len(self.ends) + 1) * self.ends.shape[1]
        self.order, self.starts = by_color(colors_of(starts, members.ravel()))

    def values(self, movers: Any) -> Array:
        values = np.empty(len(self.ends))
        _read(self.group, np.arange(len(values), dtype=UInt32), movers, values)
        return values

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "group": None, "_bound": None}


@helper
def _place(group: Group, end: int, movers: Movers, particles: Rows[Vec], is_ahead: bool) -> Vec:
    if end >= 0:
        return particles[end]
    anchor = group.anchors[-1 - end]
    solid = movers.solids[anchor.solid]
    if is_ahead:
        return solid.ahead_position + solid.ahead_axes @ (anchor.point - solid.center)
    return solid.position + solid.axes @ (anchor.point - solid.center)


@helper
def evaluate(
    group: Group, chunk: Rows[UInt32], movers: Movers, source: Rows[Vec], is_ahead: bool
) -> None:
    arity, extra = group.arity, len(group.floats) // CHUNK - 1
    for k, row in enumerate(chunk):
        for end in range(arity):
            group.vectors[end * CHUNK + k] = _place(
                group, group.ends[row * arity + end], movers, source, is_ahead
            )
        for place in range(extra):
            group.floats[(1 + place) * CHUNK + k] = group.arguments[row * extra + place]
    call_formula(group.ticket, len(chunk), group.streams)


@helper
def gradient(group: Group, k: int, end: int) -> Vec:
    return group.vectors[(group.arity + end) * CHUNK + k]


@helper
def change_of(group: Group, k: int, row: int, movers: Movers) -> float:
    """Of the value over this substep."""
    total = 0.0
    for end in range(group.arity):
        now = _place(group, group.ends[row * group.arity + end], movers, movers.positions, False)
        total += dot(gradient(group, k, end), group.vectors[end * CHUNK + k] - now)
    return total


@helper
def width_of(group: Group, k: int) -> float:
    """From its first point to its farthest."""
    widest = 0.0
    for end in range(1, group.arity):
        widest = max(widest, length(group.vectors[end * CHUNK + k] - group.vectors[k]))
    return widest


@helper
def calm(ends: Rows[Int32], movers: Movers, ahead: Rows[Vec]) -> None:
    """Drains the motion within a row that is far off, which its corrections would feed."""
    total, mass = splat(0), 0.0
    for index in ends:
        if index >= 0:
            own = 1 / (movers.weights[index] + 1e-30)
            total, mass = total + (ahead[index] - movers.positions[index]) * own, mass + own
    for index in ends:
        if index >= 0 and movers.weights[index] > 0:
            ahead[index] += (total / mass - ahead[index] + movers.positions[index]) * 0.3


@kernel
def _read(group: Group, order: Rows[UInt32], movers: Movers, values: Rows[float]) -> None:
    for start in range(0, len(order), CHUNK):
        evaluate(group, order[start : start + CHUNK], movers, movers.positions, False)
        for k, row in enumerate(order[start : start + CHUNK]):
            values[row] = group.floats[k]


@kernel
def project(
    group: Group,
    order: Rows[UInt32],
    starts: Rows[int],
    movers: Movers,
    crowded: Rows[float],
    source: Rows[Vec],
    ahead: Rows[Vec],
    is_first: bool,
) -> float:
    """Gives the largest error that it met, as a distance."""
    residual, pace, arity = 0.0, movers.paces[0], group.arity
    twists = stack_vecs(MAX_POINTS)
    for color in range(len(starts) - 1):
        for start in range(starts[color], starts[color + 1], CHUNK):
            chunk = order[start : min(start + CHUNK, starts[color + 1])]
            evaluate(group, chunk, movers, source, True)
            for k, row in enumerate(chunk):
                equation, ends = group.equations[row], group.ends[row * arity : row * arity + arity]
                weight, agility, steepest, longest = _weigh(group, k, ends, movers, crowded, twists)
                old = 0.0 if is_first else equation.multiplier
                drag = drag_of(equation.compliance, equation.damping, pace)
                change = change_of(group, k, row, movers) if drag else 0.0
                excess = strain(
                    group.floats[k], change, equation.low, equation.high, old * weight, drag
                )
                resistance = give_of(equation.compliance, weight, pace) + weight * (1 + drag)
                step = -excess / resistance - old
                equation.multiplier = old
                if not (weight > 0 and math.isfinite(step) and math.isfinite(weight)):
                    continue
                if resistance < 1e20 * weight:
                    residual = max(residual, abs(step) * resistance / steepest)
                if abs(step) * agility > TORN * equation.width and arity > 2 and not pace.slackness:
                    calm(ends, movers, ahead)
                # A gradient holds only nearby, and a flat one would send the points anywhere.
                longest = min(longest, 3 * TORN * equation.width) if arity > 2 else longest
                step = clamp(step, -longest / agility, longest / agility)
                equation.multiplier += step
                for end, index in enumerate(ends):
                    push = gradient(group, k, end) * step
                    if index >= 0:
                        ahead[index] += push * movers.weights[index]
                    else:
                        nudge(
                            movers.solids[group.anchors[-1 - index].solid],
                            push,
                            twists[end] * step,
                            pace.h,
                        )
    return residual


@helper
def _weigh(
    group: Group, k: int, ends: Rows[Int32], movers: Movers, crowded: Rows[float], twists: Rows[Vec]
) -> tuple[float, float, float, float]:
    """The weight; the most that a unit multiplier moves a point; the slope; the longest step."""
    weight = agility = steepest = 0.0
    longest = max(width_of(group, k), 1.0)
    for end, index in enumerate(ends):
        push = gradient(group, k, end)
        steepest = max(steepest, length(push))
        if index >= 0:
            weight += crowded[index] * dot(push, push)
            agility = max(agility, movers.weights[index] * length(push))
            continue
        number = group.anchors[-1 - index].solid
        solid = movers.solids[number]
        twists[end] = cross(group.vectors[end * CHUNK + k] - solid.ahead_position, push)
        turn = solid.ahead_inverse_inertia @ twists[end]
        weight += solid.weight * dot(push, push) + dot(twists[end], turn)
        for other in range(end):
            if ends[other] < 0 and group.anchors[-1 - ends[other]].solid == number:
                weight += 2 * (
                    solid.weight * dot(push, gradient(group, k, other)) + dot(twists[other], turn)
                )
        if solid.weight > 0:
            agility = max(agility, solid.weight * length(push) + length(turn) * solid.reach)
            longest = min(longest, solid.reach / 2)
    return weight, agility, steepest, longest
