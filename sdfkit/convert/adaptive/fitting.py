"""Fits a lean mesh to a field: checks the tolerance, refines, paints and simplifies.

Where two parts touch along a line, as a cylinder that lies on a plate does, the solid has no
manifold boundary, and its mesh comes out ragged. The parts are then fused, within the tolerance.
Where detail has no end, it is covered.
"""

from concurrent.futures import Executor
from contextlib import suppress
from numbers import Real
from typing import NamedTuple

import numpy as np

from ...fields.field import Field
from ...kernels import Array, bvh, compile_together, union_find
from ...lang.inputs import Settings
from .. import crossing_faces
from ..surface_search import sample_surface
from ..thickening import thickened, thin_shape_size
from . import collapses, patches, refining, tetrahedra
from .field_calls import FieldCalls
from .mending import GROWTH, fused, fusing_stages, plugged
from .paint import painted
from .refining import EndlessDetailError, RaggedError, cube_around, surface_of
from .simplifying import simplified
from .specks import without_specks
from .survey import Precision

DEFAULT_TOLERANCE = 5e-4  # of the shape's longest side, as are the next three
MIN_TOLERANCE = 1e-6
_MAX_TOLERANCE = 1 / 32  # a larger one would save no faces worth the name
_LEAST_DEPTH = 2.0**-22  # a few roundings of float32, in which files hold their vertices
_DEPTHS_PER_TOLERANCE = 2048  # at least, which leaves room to refine far below the tolerance
_ROUNDINGS_PER_DEPTH = 8  # of float64

_SHEET_GROWTH = 0.45  # in tolerances, on each side. The mesh then gets half the tolerance
_RAGGED_FACES = 64  # tiny ones: a speck that stays has a few dozen, and a line of contact more
_SEEDS = 4  # a few broken faces are bad luck, which other tetrahedra are unlikely to have

# Those that are needed last come first, so that the worker and the caller meet in the middle.
_KERNEL_MODULES = (
    collapses,
    crossing_faces,
    bvh,
    union_find,
    patches,
    tetrahedra,
    refining,
)


class FittedMesh(NamedTuple):
    field: Field  # that was meshed, with any thin parts thickened
    vertices: Array
    faces: Array
    tolerance: float
    growth: float = 0  # by which the field is larger than the solid


class _Attempt(NamedTuple):
    mesh: FittedMesh
    tiny_faces: int
    broken_faces: int


class Fitting:
    """Thin parts get nearly the tolerance as their thickness, or are left out."""

    def __init__(
        self,
        owner: str,
        field: Field,
        settings: Settings,
        with_thin_parts: bool,
        tolerance: float | None = None,
        executor: Executor | None = None,
    ) -> None:
        compile_together(*_KERNEL_MODULES)
        if size := with_thin_parts and thin_shape_size(owner, field, settings):
            tolerance = _checked_tolerance(owner, tolerance, size)
            field, tolerance = thickened(field, _SHEET_GROWTH * tolerance), tolerance / 2
        surface = sample_surface(owner, field, settings)
        if tolerance is None or not size:
            tolerance = _checked_tolerance(owner, tolerance, surface.size)
        least = min(_LEAST_DEPTH * surface.size, tolerance / _DEPTHS_PER_TOLERANCE)
        if least < _ROUNDINGS_PER_DEPTH * np.spacing(abs(surface.box.center).max()):
            raise ValueError(
                f"{owner}: the shape is too far from the origin for a tolerance of {tolerance:.3g}"
            )
        self._owner, self._field, self._settings, self._executor = owner, field, settings, executor
        self._surface, self._precision = surface, Precision(tolerance, least)

    def for_measuring(self) -> FittedMesh:
        """It has no paint, and may have flaws. Its field is the grown one, if that was meshed."""
        with suppress(RaggedError):
            return self._attempt(self._field, may_be_ragged=not fusing_stages(self._field)).mesh
        grown = fused(self._field, self._precision.tolerance, 1)
        mesh = self._attempt(grown, may_be_ragged=True).mesh
        return mesh._replace(field=grown, growth=GROWTH * mesh.tolerance)

    def for_export(self) -> FittedMesh:
        """A mesh in which no faces cross or touch."""
        try:
            return self._best(self._field, reports_spots=True)
        except EndlessDetailError as error:
            spots = error.args[0]
        return self._best(plugged(self._field, spots, self._precision.tolerance), False)

    def _best(self, solid: Field, reports_spots: bool) -> FittedMesh:
        last, ragged = fusing_stages(solid), list[_Attempt]()
        for stage in range(last + 1):
            field = fused(solid, self._precision.tolerance, stage) if stage else solid
            options = solid.root.has_color, reports_spots and not stage
            with suppress(RaggedError):
                for seed in range(_SEEDS):
                    attempt = self._attempt(field, stage == last and not ragged, seed, *options)
                    is_ragged = attempt.tiny_faces > _RAGGED_FACES
                    if not attempt.broken_faces:
                        if not is_ragged:
                            return attempt.mesh
                        ragged.append(attempt)
                    if is_ragged and (ragged or stage < last):
                        break
        if not ragged:
            raise ValueError(
                f"{self._owner}: the shape's parts touch or grow thin in a way that leaves faces "
                f"crossing, at a tolerance of {self._precision.tolerance:.3g}. Let the parts "
                "overlap, or give another tolerance or a resolution"
            )
        return min(ragged, key=lambda each: each.tiny_faces).mesh

    def _attempt(
        self,
        field: Field,
        may_be_ragged: bool,
        seed: int = 0,
        has_paint: bool = False,
        reports_spots: bool = False,
    ) -> _Attempt:
        owner, settings, surface = self._owner, self._settings, self._surface
        tolerance, least = self._precision
        precision = Precision(tolerance * (1 if field is self._field else 1 - GROWTH), least)
        calls, cube = FieldCalls(field, settings, has_paint), cube_around(surface.box, seed)
        mesh = surface_of(
            owner, field, settings, cube, precision, self._executor, may_be_ragged, reports_spots
        )
        if has_paint:
            mesh = painted(owner, mesh, calls, surface.size, precision.tolerance)
        vertices, faces, *flaws = without_specks(*simplified(mesh, calls, precision), precision)
        return _Attempt(FittedMesh(self._field, vertices, faces, tolerance), *flaws)


def _checked_tolerance(owner: str, tolerance: object, size: float) -> float:
    if tolerance is None:
        return DEFAULT_TOLERANCE * size
    if not isinstance(tolerance, Real) or not MIN_TOLERANCE * size <= float(tolerance) < np.inf:
        raise ValueError(
            f"{owner}: tolerance must be a distance of at least {MIN_TOLERANCE * size:.3g}, "
            f"a millionth of the shape's longest side, got {tolerance!r}"
        )
    return min(float(tolerance), _MAX_TOLERANCE * size)
