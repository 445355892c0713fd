"""A shape's volume and area, and even samples of its surface. In 2D these come from its outline.

A mesh's chords cut into curved surfaces, by an amount that goes with the square of their length.
So each face is split at the middles of its edges, which are moved onto the surface. That leaves a
quarter of the error, and Richardson's extrapolation removes the rest.
"""

from typing import Any, NamedTuple

import numpy as np

from ..fields.analysis.grid import BoundsLike
from ..fields.field import Field
from ..kernels import Array
from ..lang.aliases import FloatArray
from ..lang.inputs import Settings
from .adaptive.editable_mesh import closed_twins
from .adaptive.fitting import FittedMesh, Fitting
from .adaptive.probes import tangent_plane
from .baking import edges_of
from .cropping import cropped
from .exporting import fitted_outlines
from .slivers import area_vectors
from .surface_search import EmptyShapeError, projection

MAX_SAMPLES = 2**28

_SHARP_COSINE = 0.9  # two faces whose normals differ by more may meet at a crease
_BESIDE = 8  # in tolerances: how far from a crease its two faces are sampled
# If subdividing adds this share to the area, as on a wire, the chords are too long to extrapolate.
_CURVED, _REFINEMENT = 0.005, 16
_DRAWS = 8  # for a sample that does not land on the surface


class SurfacePoints(NamedTuple):
    """Points on a shape's surface, and the outward unit normals there. Each has a row a point."""

    points: FloatArray
    normals: FloatArray


class _Boundary(NamedTuple):
    """Triangles or segments, as arrays of their corners."""

    field: Field
    coarse: Array
    fine: Array  # those that each coarse one is split into
    tolerance: float
    growth: float = 0  # by which the field is larger than the solid


def content_of(owner: str, field: Field, settings: Settings, bounds: BoundsLike | None) -> float:
    """The volume, or in 2D the area."""
    try:
        found = _boundary(owner, field, settings, bounds, with_thin_parts=False)
    except EmptyShapeError:
        return 0.0
    _, coarse, fine, _, growth = found
    origin = coarse[0, 0]
    sums = [np.vecdot(each[:, 0] - origin, _area_vectors(each)).sum() for each in (coarse, fine)]
    excess = growth * np.linalg.norm(_area_vectors(fine), axis=1).sum()
    return float(_extrapolated(*sums) / field.dim - excess)


def boundary_of(owner: str, field: Field, settings: Settings, bounds: BoundsLike | None) -> float:
    """The area of the surface, or in 2D the perimeter."""
    try:
        field, coarse, fine, *_ = _boundary(owner, field, settings, bounds, with_thin_parts=True)
    except EmptyShapeError:
        return 0.0
    return _extrapolated(*(_true_areas(field, settings, each).sum() for each in (coarse, fine)))


def samples_of(
    field: Field, settings: Settings, bounds: BoundsLike | None, count: int, seed: int
) -> SurfacePoints:
    for name, value, most in (("count", count, MAX_SAMPLES), ("seed", seed, 2**64)):
        if not isinstance(value, int | np.integer) or not 0 <= value <= most:
            raise ValueError(f"sample: {name} must be an integer from 0 to {most:,}, got {value!r}")
    meshed, _, pieces, tolerance, growth = _boundary(
        "sample", field, settings, bounds, with_thin_parts=True
    )
    field = cropped("sample", field, bounds)
    options: dict[str, Any] = {"params": settings, "backend": "native"}
    totals, random = np.cumsum(_true_areas(meshed, settings, pieces)), np.random.default_rng(seed)
    samples = SurfacePoints(np.empty((count, field.dim)), np.empty((count, field.dim)))
    wanted = np.arange(count)
    # One sample falls in each equal share of the area, and the shares come in a random order.
    places = (random.permutation(count) + random.random(count)) / max(count, 1)
    for _ in range(_DRAWS):
        chosen = pieces[np.searchsorted(totals[:-1], places * totals[-1])]
        starts = np.einsum("nk,nkd->nd", random.dirichlet(np.ones(field.dim), len(chosen)), chosen)
        points, normals, _ = meshed.query(projection)(starts, tolerance, **options)
        samples.points[wanted], samples.normals[wanted] = points, normals
        # A chord across the rim of a flush cut lies in its skin, which has nothing behind it.
        is_off = meshed.distances(points - normals * (tolerance / 256), **options) >= 0
        wanted, places = wanted[is_off], random.random(is_off.sum())
        if not len(wanted):
            break
    if field.root.has_thin_parts or growth:
        samples.points[:] = field.query(projection)(samples.points, tolerance, **options)[0]
    return samples


def _boundary(
    owner: str, field: Field, settings: Settings, bounds: BoundsLike | None, with_thin_parts: bool
) -> _Boundary:
    field = cropped(owner, field, bounds)
    if field.dim == 2:
        field, loops, tolerance = fitted_outlines(owner, field, settings, with_thin_parts)
        coarse = edges_of(loops)
        middles = _projected(field, settings, coarse.mean(axis=1), tolerance)
        points, halves = np.hstack([coarse, middles[:, None]]), [(0, 2), (2, 1)]
        return _Boundary(field, coarse, points[:, halves].reshape(-1, 2, 2), tolerance)
    mesh = Fitting(owner, field, settings, with_thin_parts).for_measuring()
    found = _subdivided(mesh, settings)
    coarse, fine = (_true_areas(mesh.field, settings, each).sum() for each in found[1:3])
    if abs(fine - coarse) < _CURVED * fine or mesh.field.root.has_thin_parts:
        return found
    finer = Fitting(owner, field, settings, with_thin_parts, mesh.tolerance / _REFINEMENT)
    return _subdivided(finer.for_measuring(), settings)


def _subdivided(mesh: FittedMesh, settings: Settings) -> _Boundary:
    field, vertices, faces, tolerance, growth = mesh
    coarse = vertices[faces]
    twins = closed_twins(faces, len(vertices))
    middles = _edge_middles(field, settings, coarse, twins, tolerance)
    points, quarters = np.hstack([coarse, middles]), [(0, 3, 5), (1, 4, 3), (2, 5, 4), (3, 4, 5)]
    return _Boundary(field, coarse, points[:, quarters].reshape(-1, 3, 3), tolerance, growth)


def _projected(field: Field, settings: Settings, points: Array, tolerance: float) -> Array:
    found: Array = field.query(projection)(points, tolerance, params=settings, backend="native")[0]
    return found


def _edge_middles(
    field: Field, settings: Settings, triangles: Array, twins: Array, tolerance: float
) -> Array:
    """The middle of each half-edge, moved onto the surface, or onto the crease that it follows."""
    planes = field.query(tangent_plane)
    normals = np.repeat(_unit(_area_vectors(triangles)), 3, axis=0)
    middles = ((triangles + np.roll(triangles, -1, axis=1)) / 2).reshape(-1, 3)
    edges = np.flatnonzero(np.arange(len(twins)) < twins)
    moved = _projected(field, settings, middles[edges], tolerance)

    sharp = np.flatnonzero(np.vecdot(normals[edges], normals[twins[edges]]) < _SHARP_COSINE)
    sides = np.array([edges[sharp], twins[edges[sharp]]])
    along = _unit(np.roll(triangles, -1, axis=1) - triangles).reshape(-1, 3)[sides]
    inward = np.cross(normals[sides], along)
    widths = np.vecdot(
        np.roll(triangles, -2, axis=1).reshape(-1, 3)[sides] - middles[sides], inward
    )
    beside = middles[sides] + inward * np.minimum(widths / 2, _BESIDE * tolerance)[..., None]
    heights, (n, m), _ = planes(beside, params=settings, backend="native")
    # The crease is the nearest point to the middle that lies on both tangent planes.
    a, b = np.vecdot(beside - middles[sides], np.array([n, m])) - heights
    cosine = np.vecdot(n, m)[:, None]
    steps = (n - cosine * m) * a[:, None] + (m - cosine * n) * b[:, None]
    steps /= np.maximum(1 - cosine**2, 1e-6)
    creases, reach = middles[sides[0]] + steps, np.linalg.norm(steps, axis=1)
    misses = abs(planes(creases, params=settings, backend="native")[0])
    is_crease = (misses <= reach / 4) & (reach < 2 * tolerance)
    moved[sharp[is_crease]] = creases[is_crease]

    middles[edges] = middles[twins[edges]] = moved
    return middles.reshape(-1, 3, 3)


def _area_vectors(pieces: Array) -> Array:
    """Each piece's outward normal, times its area or length."""
    first = pieces[:, 1] - pieces[:, 0]
    if pieces.shape[1] == 2:
        return first[:, ::-1] * (1, -1)
    return area_vectors(pieces) / 2


def _true_areas(field: Field, settings: Settings, pieces: Array) -> Array:
    """The pieces' areas, as seen along the surface's normal, since a sliver can stand askew."""
    vectors = _area_vectors(pieces)
    normals = field.query(tangent_plane)(pieces.mean(axis=1), params=settings, backend="native")[1]
    areas, seen = np.linalg.norm(vectors, axis=1), np.vecdot(vectors, normals)
    return np.where(seen > _SHARP_COSINE * areas, seen, areas)  # else the normal is another face's


def _unit(vectors: Array) -> Array:
    lengths: Array = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def _extrapolated(coarse: float, fine: float) -> float:
    return float(fine + (fine - coarse) / 3)
