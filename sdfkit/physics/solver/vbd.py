"""Vertex Block Descent (Chen and others, 2024): each particle in turn takes a Newton step.

With y the position to which inertia alone would lead, a substep minimizes

    Σ m |x - y|² / 2  +  Σ C(x)² / (2 alpha_tilde)

over one particle at a time: Δx = H⁻¹ f, where f = m (y - x) - Σ ∇C C / alpha_tilde, and H is m I
plus a positive definite estimate of the constraints' Hessian. Particles of one colour share no
constraint, so their steps are independent.

Its convergence does not depend on mass ratios. It has no rigid constraints, so stiff springs stand
in for those.
"""

import math
from collections.abc import Sequence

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
    LARGE_CORRECTION,
    FormulaConstraints,
    FormulaView,
    change_in_substep,
    damp_violation,
    evaluate,
    gradient_at,
    present_size,
)
from ..constraints.xpbd import alpha_tilde, damping_gamma, violation
from ..storage.coloring import greedy_colors
from ..storage.records import StateView

_RIGID_STIFFNESS = 10.0  # of a rigid constraint's spring, in units of its effective mass over h²


class VertexBlock(Record):
    force: Vec
    hessian: Mat
    color: int  # -1 for a pinned particle


class VertexBlockDescent:
    """The VBD solver for a set of constraints, whose ends must all be particles."""

    def __init__(self, groups: Sequence[FormulaConstraints], inverse_masses: Array) -> None:
        count = len(inverse_masses)
        self.groups, self._blocks = groups, allocate(VertexBlock, count)
        self._inertial = as_vecs(np.full((count, 3), np.nan))  # y
        self._blocks["color"] = colors = np.where(inverse_masses > 0, _colors(groups, count), -1)
        palette = range(colors.max() + 1)
        self._particles = [np.flatnonzero(colors == k).astype(UInt32) for k in palette]
        self._rows = [
            [np.flatnonzero((colors[each.ends] == k).any(axis=1)).astype(UInt32) for each in groups]
            for k in palette
        ]

    def iterate(self, view: StateView, predicted: Array, is_first: bool) -> float:
        """One sweep over all colours. Gives the longest move of any particle."""
        blocks, inertial, longest = self._blocks, self._inertial, 0.0
        if is_first:
            _initialize(blocks, inertial, view, predicted)
        for color, (particles, rows) in enumerate(zip(self._particles, self._rows, strict=True)):
            for group, chosen in zip(self.groups, rows, strict=True):
                _accumulate(group.view, chosen, view, predicted, blocks, inertial, color)
            longest = max(longest, _newton_step(blocks, inertial, particles, view, predicted))
        return longest


def _colors(groups: Sequence[FormulaConstraints], particle_count: int) -> Array:
    """A colour for each particle, such that no constraint has two of one colour."""
    ends = np.concatenate([each.ends.ravel() for each in groups])
    arities = np.concatenate([np.full(len(each.ends), each.ends.shape[1]) for each in groups])
    constraints = np.repeat(np.arange(len(arities)), arities)
    starts = np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=particle_count))])
    return greedy_colors(starts, constraints[np.argsort(ends, kind="stable")])


@kernel
def _initialize(
    blocks: Rows[VertexBlock], inertial: Rows[Vec], view: StateView, predicted: Rows[Vec]
) -> None:
    """Adaptive initialization: the first guess has as much gravity as acted in the last substep."""
    fall = view.context[0].gravity * view.context[0].h ** 2
    for k, block in enumerate(blocks):
        held = dot(inertial[k] - view.positions[k], fall) / (dot(fall, fall) + 1e-300)
        inertial[k] = predicted[k]
        predicted[k] -= fall * (clamp(held, 0.0, 1.0) if block.color >= 0 else 0.0)


@kernel
def _accumulate(
    group: FormulaView,
    chosen: Rows[UInt32],
    view: StateView,
    predicted: Rows[Vec],
    blocks: Rows[VertexBlock],
    inertial: Rows[Vec],
    color: int,
) -> None:
    """Adds the forces and Hessians of the chosen rows to the particles of one colour."""
    context, arity = view.context[0], group.arity
    for start in range(0, len(chosen), CHUNK):
        chunk = chosen[start : start + CHUNK]
        evaluate(group, chunk, view, predicted, True)
        for k, index in enumerate(chunk):
            row, ends = group.rows[index], group.ends[index * arity : index * arity + arity]
            w = max_gradient = 0.0
            for end in range(arity):
                gradient = gradient_at(group, k, end)
                w += view.inverse_masses[ends[end]] * dot(gradient, gradient)
                max_gradient = max(max_gradient, length(gradient))
            if_rigid = w / _RIGID_STIFFNESS * (row.compliance == 0)
            alpha = max(alpha_tilde(row.compliance, w, context), if_rigid)
            gamma = damping_gamma(row.compliance, row.damping, context)
            change = change_in_substep(group, k, index, view) if gamma else 0.0
            error = violation(group.values[k], change, row.low, row.high, 0.0, gamma)
            force = -error / alpha
            if not (w > 0 and math.isfinite(force) and math.isfinite(w)):
                continue
            large_error = LARGE_CORRECTION * row.size * max_gradient * (1 + alpha / w)
            if arity > 2 and abs(error) > large_error:
                damp_violation(ends, view, inertial)
                force *= min(3 * large_error / abs(error), 1.0)
            for end in range(arity):
                block, gradient = blocks[ends[end]], gradient_at(group, k, end)
                if block.color == color and (error != 0 or row.low == row.high):
                    block.force += gradient * force
                    # The geometric stiffness, force ∇²C, is estimated as a multiple of I.
                    size, square = present_size(group, k), dot(gradient, gradient)
                    geometric = abs(force) * length(gradient) / size if size > 0 else 0.0
                    if arity > 2:  # an angle is a cone about 0, and curves sharply near its tip
                        from_tip = max(abs(group.values[k]), abs(error), 1e-300)
                        geometric = max(geometric, abs(force) * square / from_tip)
                    elastic = max((1 + gamma) / alpha - geometric / (square + 1e-300), 0.0)
                    hessian = add_outer_product(block.hessian, gradient, elastic)
                    block.hessian = _add_to_diagonal(hessian, geometric)


@helper
def _add_to_diagonal(m: Mat, value: float) -> Mat:
    return mat(m[0] + axis(0) * value, m[1] + axis(1) * value, m[2] + axis(2) * value)


@kernel
def _newton_step(
    blocks: Rows[VertexBlock],
    inertial: Rows[Vec],
    particles: Rows[UInt32],
    view: StateView,
    predicted: Rows[Vec],
) -> float:
    longest, zero = 0.0, splat(0)
    for i in particles:
        block, mass = blocks[i], 1 / view.inverse_masses[i]
        force = block.force + (inertial[i] - predicted[i]) * mass
        hessian = _add_to_diagonal(block.hessian, mass)
        cofactors = cofactor_matrix(hessian)
        step = force @ cofactors / dot(hessian[0], cofactors[0])
        if math.isfinite(length(step)):
            predicted[i] += step
            longest = max(longest, length(step))
        block.force, block.hessian = zero, mat(zero, zero, zero)
    return longest
