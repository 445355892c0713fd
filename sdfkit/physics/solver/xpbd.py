"""The update that all constraints share (Macklin, Müller and Chentanez, 2016).

A multiplier is a force times the square of the substep, and `give` a compliance over that square.
"""

import numpy as np

from ...kernels import Array, Rows, UInt32, Vec, clamp, helper, kernel, rotation_matrix
from ..storage.records import Pace, Solid
from .integrate import inverse_inertia_at


@helper
def give_of(compliance: float, weight: float, pace: Pace) -> float:
    if pace.slackness > 0:
        return weight * pace.slackness if compliance > 0 else 0.0
    return compliance / pace.h**2


@helper
def drag_of(compliance: float, damping: float, pace: Pace) -> float:
    return 0.0 if pace.slackness > 0 else compliance * damping / pace.h


@helper
def strain(value: float, change: float, low: float, high: float, own: float, drag: float) -> float:
    """What the new multiplier must undo. `own` is what the old one has added to the value.

    The multiplier is minus this, over `give + weight * (1 + drag)`.
    """
    free = value - own
    excess = free - clamp(free, low, high)
    return excess + drag * (change - own) if excess != 0 or low == high else 0.0


@helper
def nudge(solid: Solid, push: Vec, twist: Vec, h: float) -> None:
    """Moves where it is expected, by a multiplier times a gradient."""
    if solid.weight > 0:
        shift, turn = push * solid.weight, solid.ahead_inverse_inertia @ twist
        solid.ahead_position += shift
        solid.ahead_axes = rotation_matrix(turn) @ solid.ahead_axes
        solid.ahead_inverse_inertia = inverse_inertia_at(solid, solid.ahead_axes)
        solid.velocity += shift / h
        # Through its own axes, or a swing would leak into the spin of a thin rod about itself.
        solid.spin += solid.axes @ (turn @ solid.ahead_axes) / h


def colors_of(starts: Array, members: Array) -> Array:
    """A colour for each list of members, so that lists of one colour share none.

    -1 is no member.
    """
    colors = np.full(len(starts) - 1, -1)
    masks = np.zeros(members.max(initial=0) + 1, np.int64)
    if len(colors):
        _color(
            np.ascontiguousarray(starts, np.int64),
            np.ascontiguousarray(members, np.int64),
            masks,
            colors,
        )
    return colors


def by_color(colors: Array) -> tuple[Array, Array]:
    """An order, and where in it each colour starts."""
    starts = np.concatenate([[0], np.cumsum(np.bincount(colors))])
    return np.argsort(colors, kind="stable").astype(UInt32), starts


@kernel
def _color(starts: Rows[int], members: Rows[int], masks: Rows[int], colors: Rows[int]) -> None:
    first, left = 0, len(colors)
    while left:
        for k in range(len(masks)):
            masks[k] = 0
        for item in range(len(colors)):
            taken, color = 0, 0
            for member in members[starts[item] : starts[item + 1]]:
                taken |= masks[member] if member >= 0 else 0
            while color < 62 and taken >> color & 1:
                color += 1
            if colors[item] < 0 and color < 62:
                colors[item], left = first + color, left - 1
                for member in members[starts[item] : starts[item + 1]]:
                    if member >= 0:
                        masks[member] |= 1 << color
        first += 62
