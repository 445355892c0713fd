"""Vertex Block Descent (Chen and others, 2024): each particle in turn takes a Newton step.

Its convergence does not depend on the ratios of masses. It has no rigid constraints, so stiff
springs stand in for those.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...kernels import (
    Array,
    Mat,
    Record,
    Rows,
    UInt32,
    Vec,
    add_outer_product,
    allocate,
    as_vecs,
    axis,
    clamp,
    cofactor_matrix,
    dot,
    helper,
    kernel,
    length,
    mat,
    splat,
)
from ..constraints.formula import (
    CHUNK,
    TORN,
    Equations,
    Group,
    calm,
    change_of,
    evaluate,
    gradient,
    width_of,
)
from ..storage.records import Movers
from .xpbd import colors_of, drag_of, give_of, strain

_STIFFEST = 10.0  # a rigid constraint, as a multiple of its particles' inertia in a substep


class Block(Record):
    force: Vec
    stiffness: Mat
    color: int


class Descent:
    def __init__(self, groups: Sequence[Equations], weights: Array) -> None:
        self.groups, self.blocks = groups, allocate(Block, len(weights))
        firsts = np.cumsum([0, *(len(each.ends) for each in groups)])
        ends = np.concatenate([each.ends.ravel() for each in groups])
        owners = np.concatenate(
            [
                np.repeat(first + np.arange(len(each.ends)), each.ends.shape[1])
                for first, each in zip(firsts, groups, strict=False)
            ]
        )
        starts = np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=len(weights)))])
        colors = colors_of(starts, owners[np.argsort(ends, kind="stable")])
        self.goals = as_vecs(np.full((len(weights), 3), np.nan))  # where inertia alone would lead
        self.blocks["color"] = colors = np.where(weights > 0, colors, -1)
        self.particles = [
            np.flatnonzero(colors == k).astype(UInt32) for k in range(colors.max() + 1)
        ]
        self.rows = [
            [np.flatnonzero((colors[each.ends] == k).any(axis=1)).astype(UInt32) for each in groups]
            for k in range(colors.max() + 1)
        ]

    def iterate(self, movers: Any, ahead: Array, is_first: bool) -> float:
        """Gives the longest step that it took."""
        if is_first:
            _begin(self.blocks, self.goals, movers, ahead)
        longest = 0.0
        for color, (particles, chosen) in enumerate(zip(self.particles, self.rows, strict=True)):
            for each, order in zip(self.groups, chosen, strict=True):
                _gather(each.group, order, movers, ahead, self.blocks, self.goals, color)
            longest = max(longest, _descend(self.blocks, self.goals, particles, movers, ahead))
        return longest


@kernel
def _begin(blocks: Rows[Block], goals: Rows[Vec], movers: Movers, ahead: Rows[Vec]) -> None:
    """What was held up against gravity in the last substep starts out held up in this one."""
    fall = movers.paces[0].gravity * movers.paces[0].h ** 2
    for k, block in enumerate(blocks):
        held = dot(goals[k] - movers.positions[k], fall) / (dot(fall, fall) + 1e-300)
        goals[k] = ahead[k]
        ahead[k] -= fall * (clamp(held, 0.0, 1.0) if block.color >= 0 else 0.0)


@kernel
def _gather(
    group: Group,
    order: Rows[UInt32],
    movers: Movers,
    ahead: Rows[Vec],
    blocks: Rows[Block],
    goals: Rows[Vec],
    color: int,
) -> None:
    """Adds up the forces on the particles of one colour."""
    pace, arity = movers.paces[0], group.arity
    for start in range(0, len(order), CHUNK):
        chunk = order[start : start + CHUNK]
        evaluate(group, chunk, movers, ahead, True)
        for k, row in enumerate(chunk):
            equation, weight, steepest = group.equations[row], 0.0, 0.0
            for end in range(arity):
                push = gradient(group, k, end)
                weight += movers.weights[group.ends[row * arity + end]] * dot(push, push)
                steepest = max(steepest, length(push))
            give = max(
                give_of(equation.compliance, weight, pace),
                weight / _STIFFEST * (equation.compliance == 0),
            )
            drag = drag_of(equation.compliance, equation.damping, pace)
            change = change_of(group, k, row, movers) if drag else 0.0
            excess = strain(group.floats[k], change, equation.low, equation.high, 0.0, drag)
            force = -excess / give
            if not (weight > 0 and math.isfinite(force) and math.isfinite(weight)):
                continue
            ends = group.ends[row * arity : row * arity + arity]
            torn = TORN * equation.width * steepest * (1 + give / weight)
            if arity > 2 and abs(excess) > torn:
                calm(ends, movers, goals)
                force *= min(3 * torn / abs(excess), 1.0)
            for end in range(arity):
                block, push = blocks[group.ends[row * arity + end]], gradient(group, k, end)
                if block.color == color and (excess != 0 or equation.low == equation.high):
                    block.force += push * force
                    width = width_of(group, k)
                    curving = abs(force) * length(push) / width if width > 0 else 0.0
                    if arity > 2:  # an angle is a cone about 0, and curves sharply near its tip
                        bluntness = max(abs(group.floats[k]), abs(excess), 1e-300)
                        curving = max(curving, abs(force) * dot(push, push) / bluntness)
                    along = max((1 + drag) / give - curving / (dot(push, push) + 1e-300), 0.0)
                    block.stiffness = _plus_diagonal(
                        add_outer_product(block.stiffness, push, along), curving
                    )


@helper
def _plus_diagonal(m: Mat, value: float) -> Mat:
    return mat(m[0] + axis(0) * value, m[1] + axis(1) * value, m[2] + axis(2) * value)


@kernel
def _descend(
    blocks: Rows[Block], goals: Rows[Vec], particles: Rows[UInt32], movers: Movers, ahead: Rows[Vec]
) -> float:
    longest, zero = 0.0, splat(0)
    for i in particles:
        block, mass = blocks[i], 1 / movers.weights[i]
        force = block.force + (goals[i] - ahead[i]) * mass
        m = _plus_diagonal(block.stiffness, mass)
        cofactors = cofactor_matrix(m)
        step = force @ cofactors / dot(m[0], cofactors[0])
        if math.isfinite(length(step)):
            ahead[i] += step
            longest = max(longest, length(step))
        block.force, block.stiffness = zero, mat(zero, zero, zero)
    return longest
