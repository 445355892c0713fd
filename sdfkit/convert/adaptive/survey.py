"""Finds a shape's small features, whatever the mesh has seen of them, and marks them by witnesses.

If the field is h at a height h above a point of the surface, the ball of radius h there is empty.
It hugs the surface: at a distance r to the side, it leaves a gap of r**2 / (2 h). So one probe on
each side of the surface clears a wide cell of anything that stands out by more than the tolerance.
An octree is refined where the probes fail: at edges, and at thin walls, wires, pits and lettering.
Where they still fail in its finest cells, it gives witnesses: points that are known to be inside or
outside, which the mesh must agree with.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...fields.analysis.subdivide import corner_signs
from ...fields.field import Field
from ...kernels import Array
from ...lang.inputs import Settings
from ...support.jobs import Parcel, in_order, with_progress
from ..surface_search import lipschitz_bound
from .probes import cell_probes, doubtful_octants, witnesses_near

# The side of the finest cells, in tolerances. A cell of side s is probed at s**2 over this length,
# where the gap at its corners is about a tolerance.
_FINEST_SIDE = 4
_CELLS_AT_ONCE = 2**15  # whose children are probed in one call; it bounds the memory
_LEVELS_IN_JOB = 6
_CELLS_PER_JOB = 256
_OCTANTS, _NONE = corner_signs(3) / 2, np.empty((0, 3))


class Witnesses(NamedTuple):
    inside: Array
    outside: Array


class Precision(NamedTuple):
    tolerance: float
    least: float  # a part or a gap that is nowhere deeper than this counts as none

    @property
    def margin(self) -> float:
        """Faces that pass through each other by less do so only by rounding in float64."""
        return self.least / 1024


def witnesses_in(
    field: Field,
    settings: Settings,
    center: Array,
    side: float,
    precision: Precision,
    executor: Executor | None,
) -> Iterator[Witnesses]:
    """The witnesses in a cube, in batches within which neighbours lie close together."""
    finest = _FINEST_SIDE * precision.tolerance
    levels = max(int(np.ceil(np.log2(side / finest))), 1)
    level = min(levels, _LEVELS_IN_JOB)
    cells = np.vstack([_NONE, *_descend(field, settings, precision, center[None], levels, level)])
    jobs = [cells[start : start + _CELLS_PER_JOB] for start in range(0, len(cells), _CELLS_PER_JOB)]
    job = partial(_survey_job, Parcel.of(field), settings, precision, level)
    return with_progress(in_order(executor, job, jobs), "Meshing", len(jobs))


def _survey_job(
    parcel: Parcel[Field], settings: Settings, precision: Precision, level: int, cells: Array
) -> Witnesses:
    field, inside, outside = parcel.content, [_NONE], [_NONE]
    options: dict[str, Any] = {"params": settings, "backend": "native"}
    for finest in _descend(field, settings, precision, cells, level, 0):
        fails_behind, fails_before, behind, before = field.query(cell_probes)(
            finest, *_probing(field, precision, 0), **options
        )
        starts = np.vstack([behind[fails_behind], before[fails_before]])
        below, is_below, above, is_above = field.query(witnesses_near)(
            starts, *precision, **options
        )
        inside.append(below[is_below])
        outside.append(above[is_above])
    return Witnesses(np.vstack(inside), np.vstack(outside))


def _descend(
    field: Field, settings: Settings, precision: Precision, cells: Array, level: int, last: int
) -> Iterator[Array]:
    """The doubtful cells of level `last` within these. Level 0 is the finest."""
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        some = cells[start : start + _CELLS_AT_ONCE]
        if level == last:
            yield some
            continue
        probing = _probing(field, precision, level - 1)
        bits = field.query(doubtful_octants)(some, *probing, params=settings, backend="native")
        found = np.flatnonzero(np.unpackbits(bits.astype(np.uint8), bitorder="little"))
        octants = some.take(found >> 3, axis=0) + (_OCTANTS * probing[0]).take(found & 7, axis=0)
        yield from _descend(field, settings, precision, octants, level - 1, last)


def _probing(field: Field, precision: Precision, level: int) -> tuple[float, float, float, float]:
    """The arguments of `cell_probes` for a level, after the cell's centre."""
    side = _FINEST_SIDE * precision.tolerance * 2**level
    return side, side * 2**level, precision.tolerance, lipschitz_bound(field)
