"""Constraints low <= C(points) <= high, where each point is a particle or an anchor on a body.

C and its gradients are native vector code, which the kernels here call a chunk at a time. With g
the gradient at a point, and r an anchor's arm from its body's centre of mass,

    w = Σ particles |g|² / m  +  Σ bodies (|Σ g|² / m + (Σ cross(r, g))ᵀ I⁻¹ (Σ cross(r, g)))

`xpbd.py` has the update.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...kernels import (
    Array,
    FormulaHandle,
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
from ...lang.inputs import Settings
from ..storage.coloring import order_by_color
from ..storage.records import SolveMode, StateView, to_world
from .function import ConstraintFunction
from .xpbd import MAX_COUNTED_SOFTNESS, alpha_tilde, apply_correction, damping_gamma, violation

MAX_POINTS = 16
CHUNK = 128  # constraints in one call of the formula
LARGE_CORRECTION = 0.01  # as a share of a constraint's size: beyond it, `damp_violation` acts


class FormulaRow(Record):
    low: float
    high: float
    compliance: float
    damping: float
    multiplier: float
    size: float  # the distance from its first point to its farthest, when it was made


class BodyAnchor(Record):
    local_point: Vec
    body: int


class FormulaView(NamedTuple):
    """`FormulaConstraints`, for kernels."""

    rows: Rows[FormulaRow]
    ends: Rows[Int32]  # `arity` for each row
    anchors: Rows[BodyAnchor]
    arguments: Rows[float]
    arity: int
    points: Rows[Vec]  # work space, with one chunk for each point
    numbers: Rows[float]  # work space, with one chunk for each argument
    values: Rows[float]  # one chunk
    gradients: Rows[Vec]  # one chunk for each point
    streams: Rows[int]  # the addresses of all those chunks
    handle: int


class FormulaConstraints:
    """Constraints that share one function. An end is a particle's id, or ~i for anchor i."""

    def __init__(
        self,
        function: ConstraintFunction,
        ends: Array,
        anchors: Array,
        arguments: Array,
        is_visible: bool = False,
    ) -> None:
        self.function, self.anchors, self.rows = function, anchors, allocate(FormulaRow, len(ends))
        self.ends = np.array(ends, np.int32, order="C")
        self.arguments = np.array(arguments, float, order="C")
        self.is_visible = is_visible  # as a line between its two points
        self._bound: tuple[FormulaView, FormulaHandle] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out the addresses that `bind` stored. A copy binds its own."""
        return {**vars(self), "_bound": None}

    @property
    def view(self) -> FormulaView:
        assert self._bound, "bind comes first"
        return self._bound[0]

    @property
    def handle(self) -> FormulaHandle | None:
        return self._bound[1] if self._bound else None

    def bind(self, settings: Settings) -> None:
        """Makes `view` call the formula with these values of its Params."""
        compiled, arity = self.function.compiled, self.function.arity
        if self._bound and not compiled.program.inputs:
            return
        handle = FormulaHandle(compiled, settings, 1000 * len(self.ends))
        points, gradients = allocate(Vec, arity * CHUNK), allocate(Vec, arity * CHUNK)
        numbers, values = np.zeros(self.arguments.shape[1] * CHUNK), np.zeros(CHUNK)
        work = points, numbers, values, gradients
        streams = np.array(
            [each[k:].ctypes.data for each in work for k in range(0, len(each), CHUNK)]
        )
        data = self.rows, self.ends.ravel(), self.anchors, self.arguments.ravel()
        self._bound = FormulaView(*data, arity, *work, streams, handle.address), handle

    def members(self, particle_count: int) -> Array:
        """What each end moves: its particle, or its body, numbered after the particles."""
        bodies = np.append(self.anchors["body"], 0)[np.maximum(~self.ends, -1)]
        return np.where(self.ends >= 0, self.ends, particle_count + bodies)

    def values(self, state: StateView) -> Array:
        """C for each row, as things stand."""
        values = np.empty(len(self.ends))
        _read_values(self.view, np.arange(len(values), dtype=UInt32), state, values)
        return values


class FormulaSolver:
    """Projects rows in graph-colour order, so that a whole chunk can be evaluated at once."""

    def __init__(self, constraints: FormulaConstraints, particle_count: int) -> None:
        self.constraints = constraints
        self._order, self._color_starts = order_by_color(constraints.members(particle_count))

    def project(
        self,
        view: StateView,
        split_inverse_masses: Array,
        source: Array,
        predicted: Array,
        is_first: bool,
    ) -> float:
        """One iteration. Gives the largest error, as a distance."""
        rows = self.constraints.view, self._order, self._color_starts
        return _project(*rows, view, split_inverse_masses, source, predicted, is_first)


@helper
def _position(
    group: FormulaView, end: int, view: StateView, particles: Rows[Vec], is_predicted: bool
) -> Vec:
    if end >= 0:
        return particles[end]
    anchor = group.anchors[~end]
    body = view.bodies[anchor.body]
    if is_predicted:
        arm = anchor.local_point - body.local_center
        return body.predicted_position + body.predicted_rotation @ arm
    return to_world(body, anchor.local_point)


@helper
def evaluate(
    group: FormulaView,
    chunk: Rows[UInt32],
    view: StateView,
    particles: Rows[Vec],
    is_predicted: bool,
) -> None:
    """Fills `values` and `gradients`. The helpers below then take k, a row's place in the chunk."""
    arity, argument_count = group.arity, len(group.numbers) // CHUNK
    for k, row in enumerate(chunk):
        for end in range(arity):
            index = group.ends[row * arity + end]
            group.points[end * CHUNK + k] = _position(group, index, view, particles, is_predicted)
        for argument in range(argument_count):
            group.numbers[argument * CHUNK + k] = group.arguments[row * argument_count + argument]
    call_formula(group.handle, len(chunk), group.streams)


@helper
def gradient_at(group: FormulaView, k: int, end: int) -> Vec:
    return group.gradients[end * CHUNK + k]


@helper
def change_in_substep(group: FormulaView, k: int, row: int, view: StateView) -> float:
    """ΔC, to first order."""
    total = 0.0
    for end in range(group.arity):
        now = _position(group, group.ends[row * group.arity + end], view, view.positions, False)
        total += dot(gradient_at(group, k, end), group.points[end * CHUNK + k] - now)
    return total


@helper
def present_size(group: FormulaView, k: int) -> float:
    """The distance from the row's first point to its farthest."""
    size = 0.0
    for end in range(1, group.arity):
        size = max(size, length(group.points[end * CHUNK + k] - group.points[k]))
    return size


@helper
def damp_violation(ends: Rows[Int32], view: StateView, predicted: Rows[Vec]) -> None:
    """Damps the relative motion of a badly violated row, to which corrections would add energy."""
    momentum, total_mass = splat(0), 0.0
    for index in ends:
        if index >= 0:
            mass = 1 / (view.inverse_masses[index] + 1e-30)
            momentum += (predicted[index] - view.positions[index]) * mass
            total_mass += mass
    for index in ends:
        if index >= 0 and view.inverse_masses[index] > 0:
            predicted[index] += (
                momentum / total_mass - predicted[index] + view.positions[index]
            ) * 0.3


@kernel
def _read_values(
    group: FormulaView, order: Rows[UInt32], view: StateView, values: Rows[float]
) -> None:
    for start in range(0, len(order), CHUNK):
        evaluate(group, order[start : start + CHUNK], view, view.positions, False)
        for k, row in enumerate(order[start : start + CHUNK]):
            values[row] = group.values[k]


class _Response(NamedTuple):
    """How far a row's points move for a given Δλ, and the trust region for that move."""

    inverse_mass: float  # w
    max_move: float  # the farthest that a unit multiplier moves any point
    max_gradient: float
    trusted_move: float  # the distance over which the gradients can be trusted


@kernel
def _project(
    group: FormulaView,
    order: Rows[UInt32],
    color_starts: Rows[int],
    view: StateView,
    inverse_masses: Rows[float],
    source: Rows[Vec],
    predicted: Rows[Vec],
    is_first: bool,
) -> float:
    residual, context, arity = 0.0, view.context[0], group.arity
    moments = stack_vecs(MAX_POINTS)
    for color in range(len(color_starts) - 1):
        for start in range(color_starts[color], color_starts[color + 1], CHUNK):
            chunk = order[start : min(start + CHUNK, color_starts[color + 1])]
            evaluate(group, chunk, view, source, True)
            for k, index in enumerate(chunk):
                row, ends = group.rows[index], group.ends[index * arity : index * arity + arity]
                w, max_move, max_gradient, trusted_move = _response(
                    group, k, ends, view, inverse_masses, moments
                )
                row.multiplier = old = 0.0 if is_first else row.multiplier
                gamma = damping_gamma(row.compliance, row.damping, context)
                change = change_in_substep(group, k, index, view) if gamma else 0.0
                error = violation(group.values[k], change, row.low, row.high, old * w, gamma)
                denominator = alpha_tilde(row.compliance, w, context) + w * (1 + gamma)
                step = -error / denominator - old
                if not (w > 0 and math.isfinite(step) and math.isfinite(w)):
                    continue
                if denominator < MAX_COUNTED_SOFTNESS * w:
                    residual = max(residual, abs(step) * denominator / max_gradient)
                if arity > 2:
                    is_large = abs(step) * max_move > LARGE_CORRECTION * row.size
                    if is_large and context.mode == SolveMode.DYNAMICS:
                        damp_violation(ends, view, predicted)
                    # A gradient holds only nearby, and a flat one would send the points anywhere.
                    trusted_move = min(trusted_move, 3 * LARGE_CORRECTION * row.size)
                step = clamp(step, -trusted_move / max_move, trusted_move / max_move)
                row.multiplier += step
                for end, member in enumerate(ends):
                    linear = gradient_at(group, k, end) * step
                    if member >= 0:
                        predicted[member] += linear * view.inverse_masses[member]
                    else:
                        body = view.bodies[group.anchors[~member].body]
                        apply_correction(body, linear, moments[end] * step, context.h)
    return residual


@helper
def _response(
    group: FormulaView,
    k: int,
    ends: Rows[Int32],
    view: StateView,
    inverse_masses: Rows[float],
    moments: Rows[Vec],
) -> _Response:
    """Computes a row's `_Response`, and writes cross(r, g) into `moments` for each anchor."""
    w = max_move = max_gradient = 0.0
    trusted_move = max(present_size(group, k), 1.0)
    for end, member in enumerate(ends):
        gradient = gradient_at(group, k, end)
        max_gradient = max(max_gradient, length(gradient))
        if member >= 0:
            w += inverse_masses[member] * dot(gradient, gradient)
            max_move = max(max_move, view.inverse_masses[member] * length(gradient))
            continue
        id = group.anchors[~member].body
        body = view.bodies[id]
        moments[end] = cross(group.points[end * CHUNK + k] - body.predicted_position, gradient)
        turn = body.predicted_inverse_inertia @ moments[end]
        w += body.inverse_mass * dot(gradient, gradient) + dot(moments[end], turn)
        for other in range(end):  # the cross terms of two anchors on one body
            if ends[other] < 0 and group.anchors[~ends[other]].body == id:
                linear = body.inverse_mass * dot(gradient, gradient_at(group, k, other))
                w += 2 * (linear + dot(moments[other], turn))
        if body.inverse_mass > 0:
            move = body.inverse_mass * length(gradient) + length(turn) * body.max_extent
            max_move, trusted_move = max(max_move, move), min(trusted_move, body.max_extent / 2)
    return _Response(w, max_move, max_gradient, trusted_move)
