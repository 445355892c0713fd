"""Traces the outlines of a 2D field: marching squares, with the corners put back."""

import numpy as np

from ..fields.field import Field
from ..fields.lattice import Lattice
from ..kernels import Array
from ..lang.inputs import Settings
from .surface_search import EmptyShapeError, cells_near, crossing

_AROUND = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_SHARP = 0.95  # the cosine of two normals between which a corner is looked for
_STRAIGHT = 1e-7  # a turn in radians


def outlines_of(
    field: Field, settings: Settings, grid: Lattice, cells: Array | None = None
) -> list[Array]:
    """Closed loops, with the inside on their left. `cells` are those that they cross, if known."""
    cell = grid.step[0]
    options = {"params": settings, "backend": "native"}
    height = grid.cells[1] + 3
    if cells is None:
        cells = cells_near(field, settings, grid.lo, cell, grid.cells)
    while True:
        corners = cells[:, None] + _AROUND
        inside = (field.distance(grid.lo + corners * cell, **options) < 0) & (
            (corners > 0) & (corners < grid.cells)
        ).all(axis=2)
        # Side k runs from corner k to the next. The outline enters where that leads outside.
        following, sides = np.roll(inside, -1, axis=1), corners + np.roll(corners, -1, axis=1)
        entries, exits = inside & ~following, ~inside & following
        rows, first = np.nonzero(entries)
        last = (
            first + 1 + np.array([exits[rows, (first + k) % 4] for k in (1, 2, 3)]).argmax(axis=0)
        ) % 4
        starts, ends = (sides[rows, each] @ (2 * height, 1) for each in (first, last))
        if not (is_open := ~np.isin(ends, starts)).any():
            break
        # The field overstated, and hid some cells.
        beyond = sides[rows, last][is_open] - cells[rows[is_open]] - 1
        cells = np.unique(np.vstack([cells, beyond]), axis=0)
    if not len(rows):
        raise EmptyShapeError("outlines")
    inner = grid.lo + corners[rows, first] * cell
    way = (corners[rows, (first + 1) % 4] - corners[rows, first]) * cell
    share, normals = field.derived(crossing)(inner, way, **options)
    order = np.argsort(starts)
    points, after = inner + way * share[:, None], order[np.searchsorted(starts[order], ends)]
    tips = _tips(points, normals, after, cell)
    is_tip = ~np.isnan(tips[:, 0])
    tips[np.flatnonzero(is_tip)[abs(field.distance(tips[is_tip], **options)) > 0.05 * cell]] = (
        np.nan
    )
    both = np.stack([points, tips], axis=1)
    loops = (
        _without_straights(both[each].reshape(-1, 2), cell) for each in _cycles(after.tolist())
    )
    return [loop for loop in loops if len(loop) > 2]


def _tips(points: Array, normals: Array, after: Array, cell: float) -> Array:
    """Where the tangents of each point and the next meet, or NaN."""
    tangents, others = normals[:, ::-1] * (-1, 1), normals[after]
    rates = (tangents * others).sum(axis=1)
    is_sharp = ((normals * others).sum(axis=1) < _SHARP) & (abs(rates) > 1e-6)
    along = ((points[after] - points) * others).sum(axis=1) / np.where(is_sharp, rates, np.nan)
    return points + tangents * np.where((along > 0) & (along < 8 * cell), along, np.nan)[:, None]


def _cycles(after: list[int]) -> list[list[int]]:
    cycles = []
    for at in range(len(after)):
        cycle = []
        while after[at] >= 0:
            cycle.append(at)
            after[at], at = -1, after[at]
        cycles += [cycle] if cycle else []
    return cycles


def _without_straights(loop: Array, cell: float) -> Array:
    loop = loop[~np.isnan(loop[:, 0])]
    loop = loop[abs(loop - np.roll(loop, 1, axis=0)).max(axis=1) > 1e-6 * cell]
    ways = (loop - np.roll(loop, 1, axis=0)) @ (1, 1j)
    return loop[abs(np.angle(np.roll(ways, -1) / ways)) > _STRAIGHT]
