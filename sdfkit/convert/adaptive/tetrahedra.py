"""A conforming mesh of tetrahedra that fills a cube, and is refined by splitting its edges.

An edge is split in all the tetrahedra around it at once, so the mesh never has a crack. To make a
tetrahedron smaller, its longest edge is bisected, after any longer edge of those around that one
(Rivara's longest-edge propagation). That keeps the tetrahedra well shaped.

A tetrahedron is a row of `ROW` integers: its corners, in positive order; the neighbour opposite
each corner, or -1; its six edges; and the longest of those.
"""

from enum import IntEnum
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from ...kernels import (
    Array,
    Float32,
    Int32,
    Int64,
    Record,
    Rows,
    UInt8,
    Vec,
    allocate,
    as_floats,
    cross,
    dot,
    helper,
    kernel,
    length,
    resized,
    subroutine,
)

NEIGHBORS, EDGES, LONGEST, ROW = 4, 8, 14, 16
NOTE = 15  # free for the user's notes on an unchanged tetrahedron. A split makes it positive
_TWIN = NOTE  # during a split, the tetrahedron that takes the other half
_MAX_PATH = 4096  # of edges that wait for a longer one, each of which is at least slightly longer
_MAX_WALK = 2**16  # steps; only rounding in a flat tetrahedron can make a walk this long
_GROWTH = 4
_CUTS = 8  # in a chain; it takes about as many to fit the corner of a thin-walled box
_FIRST_CAPACITY = 2**18


class Progress(IntEnum):
    """What is to be done about a tetrahedron."""

    SETTLED = 0
    UNCHECKED = 1
    TOO_COARSE = 2


class Tally(IntEnum):
    """The entries of `TetRows.counts`."""

    TETS = 0
    POINTS = 1
    EDGES = 2
    UNCHECKED = 3


class TetEdge(Record):
    start: Int32
    end: Int32
    length: Float32
    crossing: Int32  # the index of the place where it crosses the surface, or -1
    cut: Float32  # the fraction at which it waits to be split, or 0
    tet: Int32  # one that has it, or -1 once it has been split


class TetRows(NamedTuple):
    tets: Rows[Int32]
    progress: Rows[UInt8]
    unchecked: Rows[Int32]  # the tetrahedra whose progress is UNCHECKED
    edges: Rows[TetEdge]
    points: Rows[Vec]
    spokes: Rows[Int32]  # for each point, its newest edge
    generations: Rows[UInt8]  # for each point, the longest chain of cuts that led to it
    counts: Rows[int]


class Tetrahedra:
    """Owns the arrays, and enlarges them when a kernel runs out of room."""

    def __init__(self, lo: Array, side: float) -> None:
        corners = np.indices((2, 2, 2)).reshape(3, -1).T
        # Kuhn's six tetrahedra are the paths along the cube's edges between two opposite corners.
        tets = np.array([np.cumsum([0, *steps]) for steps in permutations((1, 2, 4))])
        is_mirrored = np.linalg.det(corners[tets[:, 1:]]) < 0
        tets[is_mirrored] = tets[is_mirrored][:, (0, 1, 3, 2)]
        pairs = np.sort(tets[:, list(combinations(range(4), 2))]).reshape(-1, 2)
        ends, edges = np.unique(pairs, axis=0, return_inverse=True)
        rows = np.full((6, ROW), -1, np.int32)
        rows[:, NOTE] = 1
        rows[:, :4], rows[:, EDGES:LONGEST] = tets, edges.reshape(6, 6)
        rows[:, LONGEST] = ends.tolist().index([0, 7])
        for one, other in permutations(range(6), 2):
            if (is_shared := np.isin(tets[one], tets[other])).sum() == 3:
                rows[one, NEIGHBORS + is_shared.argmin()] = other
        records, points = allocate(TetEdge, len(ends)), allocate(Vec, 8)
        records["start"], records["end"], records["crossing"] = *ends.T, -1
        records["length"] = np.linalg.norm(np.subtract(*corners[ends.T]), axis=1) * side
        records["tet"][edges.ravel()] = np.arange(36) // 6
        as_floats(points)[:, :3] = lo + corners * side
        self.rows = TetRows(
            rows.ravel(),
            np.full(6, Progress.UNCHECKED, np.uint8),
            np.arange(6, dtype=np.int32),
            records,
            points,
            np.full(8, -1, np.int32),
            np.zeros(8, np.uint8),
            np.array([6, 8, len(ends), 6]),
        )
        self._reserve(_FIRST_CAPACITY)

    def __len__(self) -> int:
        return int(self.rows.counts[Tally.TETS])

    @property
    def points(self) -> Array:
        return as_floats(np.asarray(self.rows.points))[: self.rows.counts[Tally.POINTS]]

    @property
    def edges(self) -> Array:
        return np.asarray(self.rows.edges)[: self.rows.counts[Tally.EDGES]]

    def take_unchecked(self) -> Array:
        """The tetrahedra that have changed since the last call. They now count as settled."""
        taken = np.sort(np.asarray(self.rows.unchecked)[: self.rows.counts[Tally.UNCHECKED]])
        self.rows.counts[Tally.UNCHECKED], self.rows.progress[taken] = 0, Progress.SETTLED
        return taken

    def bisect(self, tets: Array) -> None:
        """Splits each of these settled tetrahedra at least once."""
        self.rows.progress[tets] = Progress.TOO_COARSE
        path = np.empty(_MAX_PATH, np.int32)
        while len(tets := tets[_bisect(self.rows, tets, path, self._ring) :]):
            self._reserve(_GROWTH * len(self.rows.progress))

    def cut(self, edges: Array) -> None:
        """Splits each of these edges at its `cut`, the longest first.

        A cut makes new edges, which may need cutting in turn, and flatter tetrahedra each time. So
        an edge at the end of a long chain stays whole, and a tetrahedron at it is bisected.
        """
        records, generations = self.edges[edges], np.asarray(self.rows.generations)
        is_late = np.maximum(generations[records["start"]], generations[records["end"]]) >= _CUTS
        if is_late.all():
            self.bisect(np.unique(records["tet"]))
            return
        edges = edges[~is_late][np.argsort(-records["length"][~is_late], kind="stable")]
        while len(edges := edges[_cut(self.rows, edges, self._ring) :]):
            self._reserve(_GROWTH * len(self.rows.progress))

    def _reserve(self, count: int) -> None:
        """Makes room for this many tetrahedra. Pages that are never written cost no memory."""
        # A split makes one point, and two more edges than it makes tetrahedra.
        sizes = ROW * count, count, count, 2 * count, *[count // 2] * 3
        *arrays, counts = self.rows
        del self.rows  # so that each old array is freed before the next is copied
        for k, size in enumerate(sizes):
            arrays[k] = resized(np.asarray(arrays[k]), size)
        self.rows = TetRows(*arrays, counts)  # type: ignore[arg-type, call-arg]
        self._ring = np.empty(count, np.int32)


@helper
def edge_slot(i: int, j: int) -> int:
    """Where a row holds the edge between its corners i and j."""
    return EDGES + i + j - (i * j == 0)


@helper
def _slot_of(tets: Rows[Int32], start: int, value: int) -> int:
    """Which of the four entries from `start` on is this value."""
    return (
        (tets[start + 1] == value) + 2 * (tets[start + 2] == value) + 3 * (tets[start + 3] == value)
    )


@helper
def _other_slots(i: int, j: int) -> tuple[int, int]:
    first = 0 if i * j else 2 if i + j == 1 else 1
    return first, 6 - i - j - first


@subroutine
def _gather_ring(mesh: TetRows, edge: int, ring: Rows[Int32]) -> int:
    """Lists the tetrahedra around an edge. Gives their number, or 0 if a split has no room."""
    tets, record = mesh.tets, mesh.edges[edge]
    ring[0], size = record.tet, 1
    for direction in range(2):
        last, tet = -2, Int64(record.tet)
        while tet >= 0:
            row = ROW * tet
            k, m = _other_slots(_slot_of(tets, row, record.start), _slot_of(tets, row, record.end))
            turns = tets[row + NEIGHBORS + k] == last or (last == -2 and direction == 1)
            last, tet = tet, Int64(tets[row + NEIGHBORS + (m if turns else k)])
            if tet == record.tet:
                break
            if tet >= 0:
                ring[size], size = tet, size + 1
        if tet >= 0:
            break
    counts = mesh.counts
    has_room = (
        counts[Tally.TETS.value] + size <= len(mesh.progress)
        and counts[Tally.EDGES.value] + size + 3 <= len(mesh.edges)
        and counts[Tally.POINTS.value] < len(mesh.points)
    )
    return size if has_room else 0


@helper
def _add_edge(mesh: TetRows, start: int, end: int) -> int:
    edge = mesh.counts[Tally.EDGES.value]
    mesh.counts[Tally.EDGES.value] += 1
    record = mesh.edges[edge]
    record.start, record.end, record.crossing = start, end, -1
    record.length = length(mesh.points[end] - mesh.points[start])
    mesh.spokes[start] = edge
    return edge


@subroutine
def _split_edge(mesh: TetRows, edge: int, fraction: float, ring: Rows[Int32], size: int) -> None:
    """Each tetrahedron of the ring keeps the half at the edge's start, and a twin gets the rest."""
    tets, counts, record = mesh.tets, mesh.counts, mesh.edges[edge]
    start, end, middle = record.start, record.end, counts[Tally.POINTS.value]
    record.cut, record.tet = 0, -1
    mesh.points[middle] = mesh.points[start] + (mesh.points[end] - mesh.points[start]) * fraction
    first_edge = _add_edge(mesh, start, middle)
    _add_edge(mesh, end, middle)
    for n in range(size):
        tets[ROW * ring[n] + _TWIN] = counts[Tally.TETS.value] + n
    counts[Tally.TETS.value] += size
    counts[Tally.POINTS.value] += 1
    for n in range(size):
        tet = Int64(ring[n])
        twin = Int64(tets[ROW * tet + _TWIN])
        row, twin_row = ROW * tet, ROW * twin
        for k in range(ROW):
            tets[twin_row + k] = tets[row + k]
        i, j = _slot_of(tets, row, start), _slot_of(tets, row, end)
        tets[row + j] = tets[twin_row + i] = middle
        tets[row + edge_slot(i, j)], tets[twin_row + edge_slot(i, j)] = first_edge, first_edge + 1
        beyond = tets[row + NEIGHBORS + i]
        if beyond >= 0:
            links = ROW * beyond + NEIGHBORS
            tets[links + _slot_of(tets, links, tet)] = twin
        tets[row + NEIGHBORS + i], tets[twin_row + NEIGHBORS + j] = twin, tet
        for k in _other_slots(i, j):
            beside, corner = tets[row + NEIGHBORS + k], tets[row + k]
            if beside >= 0:
                tets[twin_row + NEIGHBORS + k] = tets[ROW * beside + _TWIN]
            if mesh.spokes[corner] < first_edge:
                _add_edge(mesh, corner, middle)
            tets[row + edge_slot(j, k)] = tets[twin_row + edge_slot(i, k)] = mesh.spokes[corner]
        for changed in (tet, twin):
            _renew(mesh, changed)


@helper
def _renew(mesh: TetRows, tet: int) -> None:
    """Finds a changed tetrahedron's longest edge, and lists it as unchecked."""
    row, longest = ROW * tet, mesh.tets[ROW * tet + EDGES]
    for slot in range(EDGES, LONGEST):
        edge = mesh.tets[row + slot]
        mesh.edges[edge].tet = tet
        if mesh.edges[edge].length > mesh.edges[longest].length:
            longest = edge
    mesh.tets[row + LONGEST] = longest
    if mesh.progress[tet] != Progress.UNCHECKED.value:
        mesh.progress[tet] = Progress.UNCHECKED.value
        mesh.unchecked[mesh.counts[Tally.UNCHECKED.value]] = tet
        mesh.counts[Tally.UNCHECKED.value] += 1


@kernel
def _bisect(mesh: TetRows, coarse: Rows[Int32], path: Rows[Int32], ring: Rows[Int32]) -> int:
    """Gives how many of the tetrahedra it had room for."""
    for done, tet in enumerate(coarse):
        path[0], depth = mesh.tets[ROW * tet + LONGEST], 0
        while mesh.progress[tet] == Progress.TOO_COARSE.value:
            edge = longest = path[depth]
            size = _gather_ring(mesh, edge, ring)
            if not size:
                return done
            for n in range(size):
                other = mesh.tets[ROW * ring[n] + LONGEST]
                if mesh.edges[other].length > mesh.edges[longest].length:
                    longest = other
            if longest != edge and depth + 1 < len(path):
                depth += 1
                path[depth] = longest
            else:
                _split_edge(mesh, edge, 0.5, ring, size)
                depth -= 1
    return len(coarse)


@kernel
def _cut(mesh: TetRows, edges: Rows[int], ring: Rows[Int32]) -> int:
    """Gives how many of the edges it had room for."""
    for done, edge in enumerate(edges):
        size = _gather_ring(mesh, edge, ring)
        if not size:
            return done
        record = mesh.edges[edge]
        before = max(mesh.generations[record.start], mesh.generations[record.end])
        mesh.generations[mesh.counts[Tally.POINTS.value]] = before + 1
        _split_edge(mesh, edge, np.float64(record.cut), ring, size)
    return len(edges)


@helper
def volume_of(a: Vec, b: Vec, c: Vec, d: Vec) -> float:
    """Six times the signed volume. It is positive if abc runs counter-clockwise, seen from d."""
    return float(dot(cross(b - a, c - a), d - a))


@helper
def locate(mesh: TetRows, point: Vec, tet: int) -> int:
    """Walks from a tetrahedron to the one that holds the point, or to -1 if none does.

    The faces are tried in a pseudo-random order, since a fixed one can lead round in a circle.
    """
    last, noise = -1, 1
    for _ in range(_MAX_WALK):
        row, following = ROW * tet, tet
        noise = noise * 48271 % 2147483647
        for turn in range(4):
            k = (turn + (noise >> 8)) & 3
            a, b = mesh.points[mesh.tets[row + (k ^ 1)]], mesh.points[mesh.tets[row + (k ^ 2)]]
            c, beyond = mesh.points[mesh.tets[row + (k ^ 3)]], mesh.tets[row + NEIGHBORS + k]
            if (beyond != last or beyond < 0) and volume_of(point, a, b, c) < 0:
                following = Int64(beyond)
                break
        if following == tet or following < 0:
            return following
        last, tet = tet, following
    return -1
