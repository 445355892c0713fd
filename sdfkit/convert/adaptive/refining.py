"""Meshes a field to a tolerance, on tetrahedra that are small only where the surface needs that.

Three things refine the tetrahedra, each once those before it have nothing left to do:

1. A tetrahedron is bisected while its patch strays from the surface.
2. An edge that passes right through a wall, a gap or a sharp ridge is cut inside it. So a thin wall
   needs no tetrahedra as small as it is thin.
3. A tetrahedron is bisected while it puts a witness of the survey on the wrong side.
"""

from concurrent.futures import Executor
from typing import Any

import numpy as np

from ...fields.box import Box
from ...fields.field import Field
from ...kernels import (
    Array,
    Rows,
    Vec,
    allocate,
    as_floats,
    as_vecs,
    call_formula,
    dot,
    extended,
    kernel,
    length,
)
from ...kernels.hash_table import empty_table
from ...lang.inputs import Settings
from ...support.threads import share
from ..surface_search import EmptyShapeError
from . import patches
from .budget import SplitBudget
from .editable_mesh import HalfEdges, SurfaceVertex, closed_twins
from .field_calls import Calls, FieldCalls
from .patches import SMALLEST, Hermite
from .probes import FILM_DEPTH, edge_crossing, hidden_stretch, tangent_plane
from .survey import Precision, witnesses_in
from .tetrahedra import LONGEST, ROW, Tetrahedra, TetRows

MAX_TETRAHEDRA = 2**25

# The cube's side and its shift, in the shape's longest sides. No point of the mesh then falls on a
# flat face at a round coordinate.
_CUBE_SIDE, _CUBE_SHIFT = 1.1371, np.array([0.0131, 0.0173, 0.0219])
_COARSEST = 1 / 8  # of the cube's side: the longest edge of a tetrahedron near the surface
_PATCH_SHARE = 0.8  # of the tolerance. A patch is judged at a few points, which may miss the worst
# An exact corner takes a few thousand tetrahedra. A rough scan has corners all over, so past this
# count the rest are only kept within the tolerance.
_TETS_FOR_EXACT_CORNERS = 2**23
# Edges that are shorter than the least depth are rare, unless parts touch along a line.
_TINY_EDGES, _TINY_EDGES_PER_TET = 2**10, 2.0**-10
# Where the budget is spent. Fewer leave only specks, and more run along the edges of a thin wall.
_SPOTS_TO_REPORT = range(16, 1024)
_TETS_PER_TASK = 2**11


class TooDetailedError(ValueError):
    def __init__(self, owner: str, tolerance: float) -> None:
        super().__init__(
            f"{owner}: the shape has too much detail for a tolerance of {tolerance:.3g}, or a long "
            f"wire that is far thinner than that. It would take over {MAX_TETRAHEDRA:,} cells. "
            "Mesh it with a larger tolerance or with a resolution, or take a part of it with bounds"
        )


class RaggedError(Exception):
    """The refinement has run into a place where the solid's boundary is no manifold."""


class EndlessDetailError(Exception):
    """Its argument holds the places where the refinement has spent its budget."""


def cube_around(box: Box, seed: int) -> Box:
    """The cube for the tetrahedra to fill. Each seed gives other tetrahedra."""
    size = float((box.hi - box.lo).max())
    center = box.center + _CUBE_SHIFT * size * np.cos(seed * np.arange(1, 4))
    return Box(center - _CUBE_SIDE * size / 2, center + _CUBE_SIDE * size / 2)


def surface_of(
    owner: str,
    field: Field,
    settings: Settings,
    cube: Box,
    precision: Precision,
    executor: Executor | None,
    may_be_ragged: bool,
    reports_spots: bool,
) -> HalfEdges:
    """A closed manifold within the tolerance, in which no triangles cross. Many are slivers."""
    center, side = cube.center, float(cube.hi[0] - cube.lo[0])
    refiner = _Refiner(owner, field, settings, center, side, precision, may_be_ragged)
    refiner.settle()
    if reports_spots and refiner.budget.spent_count in _SPOTS_TO_REPORT:
        raise EndlessDetailError(refiner.budget.busy_cells())
    misplaced: list[list[Array]] = [[as_vecs(np.empty((0, 3)))] for _ in range(2)]
    for witnesses in witnesses_in(field, settings, center, side, precision, executor):
        for is_inside, points in zip((True, False), map(as_vecs, witnesses), strict=True):
            misplaced[is_inside].append(points[refiner.misplaced(points, is_inside) >= 0])
    refiner.agree_with(*map(np.concatenate, misplaced))
    vertices, corners = refiner.triangles()
    del refiner
    return HalfEdges(vertices, corners, closed_twins(corners, len(vertices)))


class _Refiner:
    """The tetrahedra, and what is known of the field at their points and on their edges."""

    def __init__(
        self,
        owner: str,
        field: Field,
        settings: Settings,
        center: Array,
        side: float,
        precision: Precision,
        may_be_ragged: bool,
    ) -> None:
        self._owner, self._field, self._precision = owner, field, precision
        self._options: dict[str, Any] = {"params": settings, "backend": "native"}
        self._center, self._side = center, side
        self._tolerance = _PATCH_SHARE * precision.tolerance
        self._calls, self._mesh = FieldCalls(field, settings), Tetrahedra(center - side / 2, side)
        self._normals = allocate(Vec, 0)  # at the points
        self._hermite = Hermite(np.empty(0), allocate(Vec, 0), allocate(Vec, 0), np.empty(0))
        self._known_edges = 0
        self._spare_tiny_edges = np.inf if may_be_ragged else _TINY_EDGES
        self._to_cut: list[Array] = []
        self.budget = SplitBudget(center, precision.tolerance / 2)

    def settle(self) -> None:
        """Refines until every patch is good, and no edge hides a part of the surface."""
        while True:
            if len(self._mesh) > MAX_TETRAHEDRA:
                raise TooDetailedError(self._owner, self._precision.tolerance)
            self._sample_points()
            self._search_edges()
            coarse = self._too_coarse(self._mesh.take_unchecked())
            if len(coarse := coarse[self._are_affordable(self._longest_edges(coarse))]):
                self._mesh.bisect(coarse)
                continue
            edges = np.concatenate(self._to_cut)
            edges = edges[self._mesh.edges["cut"][edges] > 0]
            is_affordable = self._are_affordable(edges)
            self._mesh.edges["cut"][edges[~is_affordable]] = 0
            self._to_cut = [edges := edges[is_affordable]]
            if not len(edges):
                return
            self._mesh.cut(edges)

    def misplaced(self, witnesses: Array, is_inside: bool, near: Array | None = None) -> Array:
        """The tetrahedron of each witness that is on the wrong side of the patches, and else -1."""
        homes = np.full(len(witnesses), -1, np.int32) if near is None else near.copy()
        with self._calls.timed() as calls:
            known = self._mesh.rows, self._hermite, calls
            share(
                lambda part: patches.find_misplaced(
                    *known, witnesses[part], is_inside, self._tolerance, homes[part]
                ),
                _tasks(len(witnesses)),
            )
        return homes

    def agree_with(self, outside: Array, inside: Array) -> None:
        witnesses = [outside, inside]
        homes = [np.full(len(each), -1, np.int32) for each in witnesses]
        while True:
            for k in range(2):
                found = self.misplaced(witnesses[k], bool(k), homes[k])
                witnesses[k], homes[k] = witnesses[k][found >= 0], found[found >= 0]
            coarse = np.unique(np.concatenate(homes))
            longest = self._longest_edges(coarse)
            is_large = self._mesh.edges["length"][longest] > self._precision.least
            coarse = coarse[is_large & self._are_affordable(longest)]
            if not len(coarse):
                return
            self._mesh.bisect(coarse)
            self.settle()

    def triangles(self) -> tuple[Array, Array]:
        """The vertices and the corners of the faces, with neighbours close together in both."""
        rows, hermite = self._mesh.rows, self._hermite
        keys = np.empty(len(self._mesh), np.int64)
        tets = np.sort(keys[: patches.list_crossed(rows, hermite, keys)]).astype(np.int32)
        if not len(tets):
            raise EmptyShapeError(self._owner)
        # There is room for a crease on every face, but pages that are never written cost no memory.
        vertices = allocate(SurfaceVertex, len(hermite.slopes) + 3 * len(tets))
        corners = np.empty(24 * len(tets), np.int32)
        numbers, creases = np.full(len(hermite.slopes), -1, np.int32), empty_table(2 * len(tets))
        with self._calls.timed() as calls:
            count, faces = patches.triangulate_patches(
                rows, hermite, calls, tets, self._tolerance, numbers, creases, vertices, corners
            )
        return vertices[:count], corners[: 3 * faces]

    def _longest_edges(self, tets: Array) -> Array:
        return np.asarray(self._mesh.rows.tets)[ROW * tets.astype(int) + LONGEST]

    def _are_affordable(self, edges: Array) -> Array:
        records = self._mesh.edges[edges]
        return self.budget.allows(self._mesh.points[records["start"], :3], records["length"])

    def _sample_points(self) -> None:
        known, points = len(self._normals), self._mesh.points
        self._normals = extended(self._normals, len(points) - known)
        heights = extended(np.asarray(self._hermite.heights), len(points) - known)
        self._hermite = self._hermite._replace(heights=heights)
        with self._calls.timed() as calls:
            new = self._mesh.rows.points[known : len(points)]
            _planes_at(calls, new, self._normals[known:], heights[known:])
        self._close_films(points[known:, :3], as_floats(self._normals)[known:, :3], heights[known:])
        # The cube's own faces count as outside, so that the mesh is always closed.
        is_outer = abs(points[known:, :3] - self._center).max(axis=1) > self._side * (0.5 - 1e-6)
        heights[known:] = np.where(
            is_outer | np.isnan(heights[known:]), self._side, heights[known:]
        )

    def _close_films(self, points: Array, normals: Array, heights: Array) -> None:
        """A point in a wall or a gap that counts as none takes the side of what surrounds it."""
        depth = FILM_DEPTH * self._precision.least
        if not len(shallow := np.flatnonzero(abs(heights) < depth)):
            return
        ends = points[shallow] + 3 * depth * normals[shallow] * [[[-1]], [[1]]]
        beyond, across, _ = self._field.query(tangent_plane)(ends, **self._options)
        is_film = (beyond[0] * beyond[1] > 0) & (np.vecdot(*across) < -0.99)
        heights[shallow[is_film]] = beyond[0, is_film]

    def _search_edges(self) -> None:
        """Finds where the new edges cross the surface, and where they hide more of it."""
        first, edges = self._known_edges, self._mesh.edges
        self._known_edges, count = len(edges), len(edges) - first
        rows, least = self._mesh.rows, self._precision.least
        self._spare_tiny_edges -= int((edges["length"][first:] < least).sum())
        if self._spare_tiny_edges < -len(self._mesh) * _TINY_EDGES_PER_TET:
            raise RaggedError
        starts, ends, guesses = allocate(Vec, count), allocate(Vec, count), np.empty(count)
        segments = as_floats(starts), as_floats(ends), guesses
        known = len(self._hermite.slopes)
        found = _list_crossed_edges(rows, self._hermite, first, count, known, starts, ends, guesses)
        results = self._field.query(edge_crossing)(
            *(each[:found] for each in segments), least, **self._options
        )
        grown = [extended(np.asarray(each), found) for each in self._hermite[1:]]
        as_floats(grown[0])[known:], as_floats(grown[1])[known:], grown[2][known:] = results
        self._hermite = Hermite(self._hermite.heights, *grown)

        doubts = np.empty(count, int), np.empty(count), np.empty(count), np.empty(count)
        found = _list_doubtful_edges(
            rows, self._hermite, self._normals, first, least, starts, ends, guesses, *doubts
        )
        doubtful, heights, origins, spans = (each[:found] for each in doubts)
        fractions = self._field.query(hidden_stretch)(
            *(segments[0][:found], segments[1][:found], heights, guesses[:found]),
            *(self._tolerance, least),
            **self._options,
        )
        is_cut = fractions > 0
        edges["cut"][doubtful[is_cut]] = (origins + spans * fractions)[is_cut].clip(1e-6, 1 - 1e-6)
        self._to_cut.append(doubtful[is_cut])

    def _too_coarse(self, tets: Array) -> Array:
        sharpest = self._tolerance * (SMALLEST if len(self._mesh) < _TETS_FOR_EXACT_CORNERS else 2)
        flags, limits = (
            np.zeros(len(tets), bool),
            (self._tolerance, sharpest, _COARSEST * self._side),
        )
        with self._calls.timed() as calls:
            known = self._mesh.rows, self._hermite, calls
            share(
                lambda part: patches.judge(*known, tets[part], *limits, flags[part]),
                _tasks(len(tets)),
            )
        return tets[flags]


def _tasks(count: int) -> list[slice]:
    return [slice(start, start + _TETS_PER_TASK) for start in range(0, count, _TETS_PER_TASK)]


@kernel
def _planes_at(calls: Calls, points: Rows[Vec], normals: Rows[Vec], heights: Rows[float]) -> None:
    call_formula(calls.planes, len(points), (points, normals, heights))


@kernel
def _list_crossed_edges(
    mesh: TetRows,
    hermite: Hermite,
    first: int,
    count: int,
    known: int,
    insides: Rows[Vec],
    outsides: Rows[Vec],
    guesses: Rows[float],
) -> int:
    """Numbers the crossings of the edges from `first` on, and gives how many there are."""
    found = 0
    for index in range(first, first + count):
        edge = mesh.edges[index]
        a, b = (edge.start, edge.end) if hermite.heights[edge.start] < 0 else (edge.end, edge.start)
        if hermite.heights[a] < 0 <= hermite.heights[b] and edge.tet >= 0:
            insides[found], outsides[found] = mesh.points[a], mesh.points[b]
            guesses[found] = hermite.heights[a] / (hermite.heights[a] - hermite.heights[b])
            edge.crossing, found = known + found, found + 1
    return found


@kernel
def _list_doubtful_edges(
    mesh: TetRows,
    hermite: Hermite,
    normals: Rows[Vec],
    first: int,
    least: float,
    starts: Rows[Vec],
    ends: Rows[Vec],
    guesses: Rows[float],
    doubtful: Rows[int],
    heights: Rows[float],
    origins: Rows[float],
    spans: Rows[float],
) -> int:
    """Lists the edges that meet the tangent plane of an end, before any known crossing.

    Each is to be searched from that end, which is the fraction `origins` along it, over the
    fraction `spans`. This gives how many there are.
    """
    found = 0
    for index in range(first, first + len(doubtful)):
        edge, best = mesh.edges[index], 1.0
        for origin in range(2 if edge.tet >= 0 else 0):
            near, far = (edge.end, edge.start) if origin else (edge.start, edge.end)
            start, end, span = mesh.points[near], mesh.points[far], 1.0
            if edge.crossing >= 0:
                span = (length(hermite.crossings[edge.crossing] - start) - 4 * least) / edge.length
                end = start + (end - start) * span
            guess = -hermite.heights[near] / dot(normals[near], end - start)
            if span > 0 and 0 < guess < best:
                starts[found], ends[found], guesses[found], best = start, end, guess, guess
                doubtful[found], heights[found] = index, hermite.heights[near]
                origins[found], spans[found] = origin, -span if origin else span
        found += best < 1
    return found
