"""Outlines of a 2D field, by marching squares.

Marching squares alone cuts corners off. As in extended marching cubes (Kobbelt and others, 2001), a
corner is put back where the tangents at two successive crossings meet on the surface.
"""

from typing import Any

import numpy as np

from ..fields.field import Field
from ..fields.lattice import Lattice
from ..kernels import Array
from ..lang.inputs import Settings
from .surface_search import EmptyShapeError, cells_near, crossing

_CELL_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_SHARP_COSINE = 0.95  # two normals that differ by more have a corner between them
_COLLINEAR_ANGLE = 1e-7  # radians; a point where the outline turns less is dropped


def outlines_of(
    field: Field, settings: Settings, lattice: Lattice, cells: Array | None = None
) -> list[Array]:
    """Closed loops, with the inside on their left. `cells` are those that they cross, if known."""
    cell_size = lattice.step[0]
    options: dict[str, Any] = {"params": settings, "backend": "native"}
    height = lattice.cells[1] + 3
    if cells is None:
        cells = cells_near(field, settings, lattice.lo, cell_size, lattice.cells)
    while True:
        corners = cells[:, None] + _CELL_CORNERS
        inside = (field.distances(lattice.lo + corners * cell_size, **options) < 0) & (
            (corners > 0) & (corners < lattice.cells)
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
        # An outline runs into cells that were culled because the field overstated. Add them.
        beyond = sides[rows, last][is_open] - cells[rows[is_open]] - 1
        cells = np.unique(np.vstack([cells, beyond]), axis=0)
    if not len(rows):
        raise EmptyShapeError("outlines")
    inner = lattice.lo + corners[rows, first] * cell_size
    edge = (corners[rows, (first + 1) % 4] - corners[rows, first]) * cell_size
    fraction, normals = field.query(crossing)(inner, edge, **options)
    order = np.argsort(starts)
    points, successors = (
        inner + edge * fraction[:, None],
        order[np.searchsorted(starts[order], ends)],
    )
    sharp = _sharp_corners(points, normals, successors, cell_size)
    has_corner = ~np.isnan(sharp[:, 0])
    sharp[
        np.flatnonzero(has_corner)[
            abs(field.distances(sharp[has_corner], **options)) > 0.05 * cell_size
        ]
    ] = np.nan
    both = np.stack([points, sharp], axis=1)
    loops = (
        _without_collinear(both[each].reshape(-1, 2), cell_size)
        for each in _cycles(successors.tolist())
    )
    return [loop for loop in loops if len(loop) > 2]


def _sharp_corners(points: Array, normals: Array, successors: Array, cell_size: float) -> Array:
    """Where the tangents of each point and the next meet, or NaN."""
    tangents, others = normals[:, ::-1] * (-1, 1), normals[successors]
    rates = (tangents * others).sum(axis=1)
    is_sharp = ((normals * others).sum(axis=1) < _SHARP_COSINE) & (abs(rates) > 1e-6)
    along = ((points[successors] - points) * others).sum(axis=1) / np.where(is_sharp, rates, np.nan)
    return (
        points + tangents * np.where((along > 0) & (along < 8 * cell_size), along, np.nan)[:, None]
    )


def _cycles(successors: list[int]) -> list[list[int]]:
    """The cycles of a permutation. The list is overwritten."""
    cycles = []
    for at in range(len(successors)):
        cycle = []
        while successors[at] >= 0:
            cycle.append(at)
            successors[at], at = -1, successors[at]
        cycles += [cycle] if cycle else []
    return cycles


def _without_collinear(loop: Array, cell_size: float) -> Array:
    loop = loop[~np.isnan(loop[:, 0])]
    loop = loop[abs(loop - np.roll(loop, 1, axis=0)).max(axis=1) > 1e-6 * cell_size]
    directions = (loop - np.roll(loop, 1, axis=0)) @ (1, 1j)
    return loop[abs(np.angle(np.roll(directions, -1) / directions)) > _COLLINEAR_ANGLE]
