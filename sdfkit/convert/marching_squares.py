"""Outlines of a 2D field or of samples, by marching squares.

Marching squares alone cuts corners off. As in extended marching cubes (Kobbelt and others, 2001), a
corner is put back where the tangents at two successive crossings meet on the surface.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from ..fields.field import Field
from ..fields.lattice import Lattice
from ..kernels import Array
from ..lang.inputs import Settings
from .surface_search import EmptyShapeError, cells_near, crossing

CELL_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.int32)
_KEY = np.array([2**32, 1], np.int64)  # makes one number of a pair
_LOOPS_AT_ONCE = 1024  # bounds the memory that simplifying takes
_SHARP_COSINE = 0.95  # two normals that differ by more have a corner between them
_COLLINEAR_ANGLE = 1e-7  # radians; a point where the outline turns less is dropped


def outlines_of(field: Field, settings: Settings, lattice: Lattice) -> list[Array]:
    """Closed loops, with the inside on their left."""
    cell_size = lattice.step[0]
    options: dict[str, Any] = {"params": settings, "backend": "native"}
    cells = cells_near(field, settings, lattice.lo, cell_size, lattice.cells)
    while True:
        corners = cells[:, None] + CELL_CORNERS
        inside = (field.distances(lattice.lo + corners * cell_size, **options) < 0) & (
            (corners > 0) & (corners < lattice.cells)
        ).all(axis=2)
        rows, first, starts, ends = _segments(cells, inside)
        if not (is_open := ~np.isin(ends @ _KEY, starts @ _KEY)).any():
            break
        # An outline runs into cells that were culled because the field overstated. Add them.
        beyond = ends[is_open] - cells[rows[is_open]] - 1
        cells = np.unique(np.vstack([cells, beyond]), axis=0)
    if not len(rows):
        raise EmptyShapeError("outlines")
    inner = lattice.lo + corners[rows, first] * cell_size
    edge = (corners[rows, (first + 1) % 4] - corners[rows, first]) * cell_size
    fraction, normals = field.query(crossing)(inner, edge, **options)
    points, successors = inner + edge * fraction[:, None], _successors(starts, ends)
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
        for each in _cycles(successors.data)
    )
    return [loop for loop in loops if len(loop) > 2]


def outlines_of_samples(
    cells: Array,
    inside: Array,
    value_at: Callable[[Array], Array],
    tolerance: float,
    max_points: int,
) -> list[Array] | None:
    """The same for values at whole coordinates, or None if that takes more than `max_points`.

    `cells` are all that the outline crosses, and `inside` tells which of their corners are. The
    loops leave out the points that they pass within `tolerance`.
    """
    points, successors = _interpolated(cells, inside, value_at)
    cycles, loops, count = _cycles(successors.data), [], 0
    while batch := list(islice(cycles, _LOOPS_AT_ONCE)):
        if tolerance:
            found = _simplified(points, batch, tolerance)
        else:
            found = [_without_collinear(points[each], 1) for each in batch]
        found = [loop for loop in found if len(loop) > 2]
        if (count := count + sum(map(len, found))) > max_points:
            return None
        loops += found
    return loops


def _interpolated(
    cells: Array, inside: Array, value_at: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """The points where the values cross 0 between two corners, and the successor of each."""
    rows, first, starts, ends = _segments(cells, inside)
    inner = cells[rows] + CELL_CORNERS[first]
    outer = starts - inner
    below, above = value_at(inner), value_at(outer)
    fractions = (below / (below - above)).clip(0, 1)
    return inner + (outer - inner) * fractions[:, None], _successors(starts, ends)


def _simplified(points: Array, cycles: list[list[int]], tolerance: float) -> list[Array]:
    closed = points[list(chain.from_iterable([*each, each[0]] for each in cycles))]
    stops = np.cumsum([len(each) + 1 for each in cycles])
    is_kept = _douglas_peucker(closed @ (1, 1j), stops, tolerance)
    is_kept[stops - 1] = False
    return np.split(closed[is_kept], np.cumsum(is_kept)[stops[:-1] - 1])


def _segments(cells: Array, inside: Array) -> tuple[Array, Array, Array, Array]:
    """Each piece of outline: its cell's row, the side where it enters, and its start and end.

    Side k runs from corner k to the next, and the outline enters where that leads outside. A start
    or an end is the sum of its side's corners, which the cells that share the side agree on.
    """
    following, sums = np.roll(inside, -1, axis=1), CELL_CORNERS + np.roll(CELL_CORNERS, -1, axis=0)
    rows, first = np.nonzero(inside & ~following)
    exits = ~inside & following
    turns = np.array([exits[rows, (first + k) % 4] for k in (1, 2, 3)]).argmax(axis=0)
    doubled = 2 * cells[rows]
    return rows, first, doubled + sums[first], doubled + sums[(first + 1 + turns) % 4]


def _successors(starts: Array, ends: Array) -> Array:
    """For each piece, the one that starts at its end."""
    successors = np.empty(len(ends), np.int64)
    successors[np.argsort(ends @ _KEY)] = np.argsort(starts @ _KEY)
    return successors


def _douglas_peucker(points: Array, stops: Array, tolerance: float) -> Array:
    """Which complex points to keep, of many polylines that lie end to end up to their `stops`."""
    is_kept = np.zeros(len(points), bool)
    firsts, lasts = np.append(0, stops[:-1]), stops - 1
    is_kept[firsts] = is_kept[lasts] = True
    while (has_inner := lasts - firsts > 1).any():
        firsts, lasts = firsts[has_inner], lasts[has_inner]
        counts = lasts - firsts - 1
        offsets = np.cumsum(counts) - counts
        inner = np.arange(counts.sum()) + np.repeat(firsts + 1 - offsets, counts)
        away = points[inner] - np.repeat(points[firsts], counts)
        chords = np.repeat(points[lasts] - points[firsts], counts)
        gaps = abs(away - chords * (away / np.where(chords, chords, 1)).real.clip(0, 1))
        widest = np.maximum.reduceat(gaps, offsets)
        # Of equal gaps, as a staircase has, the middle one keeps the number of rounds small. Only
        # the first of a run counts, since the others lie on a straight line.
        is_widest = gaps >= np.repeat(widest - 1e-6 * tolerance, counts)
        is_in_run = np.roll(is_widest, 1)
        is_in_run[offsets] = False
        ties = np.flatnonzero(is_widest & ~is_in_run)
        bounds = np.searchsorted(ties, np.append(offsets, len(gaps)))
        strays = widest > tolerance
        middles = inner[ties[(bounds[:-1] + bounds[1:]) // 2]][strays]
        is_kept[middles] = True
        firsts, lasts = np.append(firsts[strays], middles), np.append(middles, lasts[strays])
    return is_kept


def _sharp_corners(points: Array, normals: Array, successors: Array, cell_size: float) -> Array:
    """Where the tangents of each point and the next meet, or NaN."""
    tangents, others = normals[:, ::-1] * (-1, 1), normals[successors]
    rates = (tangents * others).sum(axis=1)
    is_sharp = ((normals * others).sum(axis=1) < _SHARP_COSINE) & (abs(rates) > 1e-6)
    along = ((points[successors] - points) * others).sum(axis=1) / np.where(is_sharp, rates, np.nan)
    return (
        points + tangents * np.where((along > 0) & (along < 8 * cell_size), along, np.nan)[:, None]
    )


def _cycles(successors: memoryview) -> Iterator[list[int]]:
    """The cycles of a permutation, which is overwritten."""
    for at in range(len(successors)):
        cycle = []
        while successors[at] >= 0:
            cycle.append(at)
            successors[at], at = -1, successors[at]
        if cycle:
            yield cycle


def _without_collinear(loop: Array, cell_size: float) -> Array:
    loop = loop[~np.isnan(loop[:, 0])]
    loop = loop[abs(loop - np.roll(loop, 1, axis=0)).max(axis=1) > 1e-6 * cell_size]
    directions = (loop - np.roll(loop, 1, axis=0)) @ (1, 1j)
    return loop[abs(np.angle(np.roll(directions, -1) / directions)) > _COLLINEAR_ANGLE]
