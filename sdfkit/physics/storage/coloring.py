"""Greedy graph colouring. Items of one colour share no member, so they can be solved at once.

Each item takes the lowest colour that none of its members has yet. Colours are handed out in
rounds of `COLORS_PER_ROUND`. For each member, `masks` holds the stamp of the last round that used
it, and below that one bit for each of its colours in that round. So no round has to clear it.
"""

import numpy as np

from ...kernels import Array, Rows, UInt32, helper, kernel, lowest_bit

COLORS_PER_ROUND = 32
NO_MEMBER = -1  # never conflicts: it stands for a body that nothing can move


def empty_masks(member_count: int) -> Array:
    return np.zeros(member_count + 1, np.int64)  # the last is for NO_MEMBER


@helper
def claim_color(masks: Rows[int], members: Rows[int], round: int, unavailable: int) -> int:
    """Gives the members their lowest free colour of this round, or gives -1 if there is none.

    Rounds count up from 1. `unavailable` has a bit for each colour that must not be used.
    """
    stamp, masks[NO_MEMBER] = round << COLORS_PER_ROUND, 0
    for member in members:
        unavailable |= max(masks[member] - stamp, 0)
    color = lowest_bit(~unavailable)
    if color >= COLORS_PER_ROUND:
        return -1
    for member in members:
        masks[member] = max(masks[member], stamp) | 1 << color
    return color


def greedy_colors(starts: Array, members: Array) -> Array:
    """A colour for each item. The members of item i are `members[starts[i]:starts[i + 1]]`."""
    colors = np.empty(len(starts) - 1, np.int64)
    if len(colors):
        _color_all(
            np.ascontiguousarray(starts, np.int64),
            np.ascontiguousarray(members, np.int64),
            empty_masks(members.max(initial=0) + 1),
            np.arange(len(colors)),
            colors,
        )
    return colors


def order_by_color(members: Array) -> tuple[Array, Array]:
    """For items with a row of members each: their order by colour, and where each colour starts."""
    colors = greedy_colors(np.arange(len(members) + 1) * members.shape[1], members.ravel())
    starts = np.concatenate([[0], np.cumsum(np.bincount(colors))])
    return np.argsort(colors, kind="stable").astype(UInt32), starts


@kernel
def _color_all(
    starts: Rows[int], members: Rows[int], masks: Rows[int], pending: Rows[int], colors: Rows[int]
) -> None:
    round, count = 0, len(pending)
    while count:
        round, left = round + 1, 0
        for item in pending[:count]:
            color = claim_color(masks, members[starts[item] : starts[item + 1]], round, 0)
            if color < 0:
                pending[left], left = item, left + 1
            else:
                colors[item] = (round - 1) * COLORS_PER_ROUND + color
        count = left
