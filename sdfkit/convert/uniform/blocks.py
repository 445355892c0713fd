"""Meshes a field block by block, only where its surface is, and stitches the blocks together.

Each vertex has a key that names its place in the lattice. A block that uses a neighbour's vertex
records only the key, so blocks can be meshed in any order and on any machine.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...fields.field import Field
from ...fields.lattice import Lattice
from ...formula import Formula
from ...kernels import Array, Rows, UInt8, Vec, allocate, as_floats, compile_together, kernel
from ...lang.hints import Float, Vec3, Vec4
from ...lang.inputs import Settings
from ...math.construct import vec4
from ...math.elementary import floor
from ...support.jobs import Parcel, in_order, on_all_cores, with_progress
from ..surface_search import (
    ROUNDING_MARGIN,
    EmptyShapeError,
    cells_near,
    crossing,
    lipschitz_bound,
    projected_vertex,
)
from . import dual_contouring, untangling
from .dual_contouring import BLOCK_CELLS, BLOCK_POINTS, KEYS_PER_POINT, Vertices
from .untangling import ANCHOR_STEPS, untangle

MAX_FACES = 2**28

_BRICK = 4  # a brick is a cube of this many points a side, which are culled together
_BRICKS = BLOCK_CELLS // _BRICK + 2
# A vertex moves this fraction of the way to its anchor, so that no two coincide in a file and no
# face has zero area.
_ANCHOR_WEIGHT = 1e-3
_BLOCKS_PER_JOB = 64
_FACE_NEIGHBORS = np.vstack([-np.eye(3, dtype=int), np.eye(3, dtype=int)])


BlockIndex = tuple[int, ...]


class Ownership(IntEnum):
    """Which block keeps a vertex that this one has made."""

    FOREIGN = 0  # a neighbour
    PRIVATE = 1  # this block, and no other uses it
    SHARED = 2  # this block, and a neighbour may use it


class BlockMesh(NamedTuple):
    """One block's part of the mesh."""

    vertices: Array
    to_anchors: Array  # the way from each vertex to its anchor, in `ANCHOR_STEPS`
    askew: Array  # the indices of the faces that do not lie in the surface
    faces: Array  # an index below 0 counts from the end of `foreign_keys`
    shared: Array  # the indices of the vertices that other blocks may use
    shared_keys: Array
    foreign_keys: Array  # of the vertices that it uses from other blocks
    neighbors: Array  # the blocks into which its surface continues


def mesh_of(
    field: Field, settings: Settings, lattice: Lattice, executor: Executor | None
) -> tuple[Array, Array]:
    """The vertices and faces of the field's surface."""
    compile_together(dual_contouring, untangling, sys.modules[__name__])
    counts = -(-lattice.cells // BLOCK_CELLS)
    blocks = {
        *map(
            tuple,
            cells_near(field, settings, lattice.lo, lattice.step[0] * BLOCK_CELLS, counts).tolist(),
        )
    }
    pieces: dict[BlockIndex, BlockMesh] = {}
    while wanted := sorted(blocks - pieces.keys()):
        made, total = _mesh_blocks(field, settings, lattice, wanted, executor), 0
        for block, piece in zip(wanted, with_progress(made, "Meshing", len(wanted)), strict=True):
            pieces[block], total = piece, total + len(piece.faces)
            # If the field overstates, a neighbour may have been culled, which would leave a hole.
            blocks.update(map(tuple, piece.neighbors.tolist()))
            if total > MAX_FACES:
                raise ValueError(
                    f"mesh: it would have over {MAX_FACES:,} faces. Lower the resolution"
                )
    ordered = [pieces.pop(block) for block in sorted(pieces)]
    if not any(len(piece.faces) for piece in ordered):
        raise EmptyShapeError("mesh")
    vertices, faces, to_anchors, askew = _stitched(ordered)
    untangle(vertices, faces, to_anchors, np.unique(faces[askew]), lattice.step[0])
    return vertices, faces


def _mesh_blocks(
    field: Field,
    settings: Settings,
    lattice: Lattice,
    blocks: list[BlockIndex],
    executor: Executor | None,
) -> Iterator[BlockMesh]:
    jobs = (blocks[k : k + _BLOCKS_PER_JOB] for k in range(0, len(blocks), _BLOCKS_PER_JOB))
    for pieces in in_order(executor, partial(_mesh_job, Parcel.of(field), settings, lattice), jobs):
        yield from pieces


def _mesh_job(
    field: Parcel[Field], settings: Settings, lattice: Lattice, blocks: list[BlockIndex]
) -> list[BlockMesh]:
    return on_all_cores(partial(_mesh_block, field.content, settings, lattice), blocks)


def _native(settings: Settings) -> dict[str, Any]:
    return {"params": settings, "backend": "native"}


def _signs(field: Field, settings: Settings, lattice: Lattice, first: Array) -> Array:
    """Whether each point of the block that starts at `first` is inside.

    Bricks are aligned to the whole lattice, so blocks agree on the sign of a point that they share.
    """
    cell_size, options = lattice.step[0], _native(settings)
    corners = first + 1 + (_BRICK_INDICES - 1) * _BRICK
    distances = field.distances(lattice.lo + (corners + (_BRICK - 1) / 2) * cell_size, **options)
    half_diagonal = cell_size * 3**0.5 * (_BRICK - 1) / 2
    near = np.flatnonzero(
        abs(distances) <= lipschitz_bound(field) * ROUNDING_MARGIN * half_diagonal
    )
    points = np.empty((len(near) * _BRICK**3, 3))
    _list_brick_points(corners.ravel(), near, lattice.lo, cell_size, points.ravel())
    inside = np.empty((BLOCK_POINTS,) * 3, np.uint8)
    _spread_signs(distances, near, field.distances(points, **options), inside.ravel())
    # The lattice's outermost points count as outside, so that the mesh is always closed.
    for k, start in enumerate(first):
        is_outer = (start + np.arange(BLOCK_POINTS) <= 0) | (
            start + np.arange(BLOCK_POINTS) >= lattice.cells[k]
        )
        inside[(slice(None),) * k + (is_outer,)] = 0
    return inside.ravel()


_BRICK_INDICES = np.indices((_BRICKS,) * 3, float).reshape(3, -1).T.copy()


@kernel
def _list_brick_points(
    corners: Rows[float], near: Rows[int], lo: Rows[float], cell_size: float, points: Rows[float]
) -> None:
    for n, brick in enumerate(near):
        x, y, z = corners[3 * brick], corners[3 * brick + 1], corners[3 * brick + 2]
        own = points[3 * _BRICK**3 * n :]
        for k in range(_BRICK**3):
            own[3 * k] = lo[0] + (x + k // _BRICK**2) * cell_size
            own[3 * k + 1] = lo[1] + (y + k // _BRICK % _BRICK) * cell_size
            own[3 * k + 2] = lo[2] + (z + k % _BRICK) * cell_size


@kernel
def _spread_signs(
    centers: Rows[float], near: Rows[int], values: Rows[float], inside: Rows[UInt8]
) -> None:
    """Gives each point its brick's sign, or its own in a near brick."""
    for x in range(BLOCK_POINTS):
        for y in range(BLOCK_POINTS):
            row = inside[(x * BLOCK_POINTS + y) * BLOCK_POINTS :]
            if y and (y + _BRICK - 1) % _BRICK:
                last = inside[(x * BLOCK_POINTS + y - 1) * BLOCK_POINTS :]
                for z in range(BLOCK_POINTS):
                    row[z] = last[z]
            else:
                bricks = (
                    (x + _BRICK - 1) // _BRICK * _BRICKS + (y + _BRICK - 1) // _BRICK
                ) * _BRICKS
                for z in range(BLOCK_POINTS):
                    row[z] = centers[bricks + (z + _BRICK - 1) // _BRICK] < 0
    for n, brick in enumerate(near):
        x0, y0 = (
            (brick // _BRICKS**2 - 1) * _BRICK + 1,
            (brick // _BRICKS % _BRICKS - 1) * _BRICK + 1,
        )
        z0 = (brick % _BRICKS - 1) * _BRICK + 1
        for x in range(max(x0, 0), min(x0 + _BRICK, BLOCK_POINTS)):
            for y in range(max(y0, 0), min(y0 + _BRICK, BLOCK_POINTS)):
                source = ((n * _BRICK + x - x0) * _BRICK + y - y0) * _BRICK - z0
                for z in range(max(z0, 0), min(z0 + _BRICK, BLOCK_POINTS)):
                    inside[(x * BLOCK_POINTS + y) * BLOCK_POINTS + z] = values[source + z] < 0


def _edge_crossings(field: Field) -> Formula[..., Any]:
    def on_edge(start: Vec4, direction: Vec4, origin: Vec3, cell_size: Float) -> tuple[Vec4, Vec4]:
        fraction, normal = field.derived(crossing)(
            origin + start.xyz * cell_size, direction.xyz * cell_size
        )
        return start + direction * fraction, vec4(normal, 0)

    return field.formula(on_edge)


def _cell_vertices(field: Field) -> Formula[..., Any]:
    def in_cell(position: Vec4, anchor: Vec4, origin: Vec3, cell_size: Float) -> Vec4:
        center = origin + (floor(anchor.xyz) + 0.5) * cell_size
        return vec4(
            (
                field.derived(projected_vertex)(
                    origin + position.xyz * cell_size, center, cell_size
                )
                - origin
            )
            / cell_size,
            0,
        )

    return field.formula(in_cell)


def _mesh_block(field: Field, settings: Settings, lattice: Lattice, block: BlockIndex) -> BlockMesh:
    """Dual contouring of one block: kernels find the topology, and formulas the geometry."""
    first, options = np.multiply(block, BLOCK_CELLS) - 1, _native(settings)
    frame = (lattice.lo + first * lattice.step, lattice.step[0])
    inside = _signs(field, settings, lattice, first)

    crossing_indices = np.empty(3 * len(inside), np.int32)
    edges = np.empty(3 * len(inside), np.int64)
    edges = edges[: dual_contouring.find_edges(inside, crossing_indices, edges)]
    starts, directions = allocate(Vec, len(edges)), allocate(Vec, len(edges))
    dual_contouring.orient_edges(inside, edges, starts, directions)
    found = field.query(_edge_crossings)(
        as_floats(starts), as_floats(directions), *frame, **options
    )
    crossings, normals = (each.reshape(-1).view(starts.dtype) for each in found)
    first_vertices = np.full(len(inside), -1, np.int32)
    hermite = (inside, crossing_indices, first_vertices, dual_contouring.SHEETS, crossings, normals)

    capacity = 9 * len(edges)  # generous, but untouched pages cost no memory
    keys = np.empty(capacity, np.int64)
    vectors = np.empty(capacity, starts.dtype), np.empty(capacity, starts.dtype)
    vertices, (positions, anchors) = (*vectors, keys), map(as_floats, vectors)
    cell_vertex_count = dual_contouring.place_vertices(hermite, edges, vertices)
    positions[:cell_vertex_count] = field.query(_cell_vertices)(
        positions[:cell_vertex_count], anchors[:cell_vertex_count], *frame, **options
    )

    faces, is_askew = np.empty(24 * len(edges), np.int32), np.empty(8 * len(edges), bool)
    count, filled = dual_contouring.triangulate(
        hermite, edges, vertices, cell_vertex_count, faces, is_askew
    )
    kept, *topology = _split_by_owner(
        keys[:count], cell_vertex_count, faces[:filled], first, lattice
    )
    points, to_anchors = np.empty((len(kept), 3)), np.empty((len(kept), 3), np.int8)
    _finish_vertices(vertices, kept, *frame, points.ravel(), to_anchors.ravel().view(np.uint8))
    return BlockMesh(points, to_anchors, np.flatnonzero(is_askew[: filled // 3]), *topology)


@kernel
def _finish_vertices(
    vertices: Vertices,
    kept: Rows[int],
    origin: Rows[float],
    cell_size: float,
    points: Rows[float],
    to_anchors: Rows[UInt8],
) -> None:
    for n, index in enumerate(kept):
        way = vertices.anchors[index] - vertices.positions[index]
        position = vertices.positions[index] + way * _ANCHOR_WEIGHT
        for k in range(3):
            points[3 * n + k] = origin[k] + position[k] * cell_size
            to_anchors[3 * n + k] = int(min(max(way[k] * ANCHOR_STEPS, -127), 127) + 256.5)


def _split_by_owner(
    keys: Array, cell_vertex_count: int, faces: Array, first: Array, lattice: Lattice
) -> tuple[Array, ...]:
    """Merges repeated vertices, and separates the block's own from those of its neighbours.

    This gives the indices of its own, and then the fields of `BlockMesh` from `faces` on.
    """
    _, distinct, same = np.unique(keys[cell_vertex_count:], return_index=True, return_inverse=True)
    kept = np.concatenate([np.arange(cell_vertex_count), cell_vertex_count + distinct])
    keys, ownership, reached = keys[kept], np.empty(len(kept), np.int64), np.zeros(6, bool)
    _classify_vertices(keys, first, int(lattice.cells.max()) + 2 * BLOCK_CELLS, ownership, reached)
    own = np.flatnonzero(ownership != Ownership.FOREIGN)
    foreign = np.flatnonzero(ownership == Ownership.FOREIGN)
    numbers = np.empty(len(kept), np.int32)
    numbers[own], numbers[foreign] = np.arange(len(own)), np.arange(-len(foreign), 0)
    faces = (
        np.concatenate([numbers[:cell_vertex_count], numbers[cell_vertex_count + same]])
        .take(faces)
        .reshape(-1, 3)
    )
    neighbors, shared = (
        (first + 1) // BLOCK_CELLS + _FACE_NEIGHBORS[reached],
        ownership == Ownership.SHARED,
    )
    return kept[own], faces, numbers[shared], keys[shared], keys[foreign], neighbors


@kernel
def _classify_vertices(
    keys: Rows[int], first: Rows[int], side: int, ownership: Rows[int], reached: Rows[bool]
) -> None:
    """Turns the block's keys into those of the whole lattice, and finds each one's `Ownership`.

    `reached` gets a flag for each of the block's six sides that has a vertex on it.
    """
    for index, key in enumerate(keys):
        point, global_point, lowest, highest = key // KEYS_PER_POINT, 0, BLOCK_CELLS, 0
        for k, index_k in enumerate(
            (point // BLOCK_POINTS**2, point // BLOCK_POINTS % BLOCK_POINTS, point % BLOCK_POINTS)
        ):
            global_point = global_point * side + first[k] + index_k
            lowest = min(lowest, index_k)
            highest = max(highest, index_k)
            reached[k] |= index_k == 0
            reached[3 + k] |= index_k == BLOCK_CELLS
        keys[index] = global_point * KEYS_PER_POINT + key % KEYS_PER_POINT
        if lowest == 0 or highest > BLOCK_CELLS:
            ownership[index] = Ownership.FOREIGN.value
        elif lowest == 1 or highest == BLOCK_CELLS:
            ownership[index] = Ownership.SHARED.value
        else:
            ownership[index] = Ownership.PRIVATE.value


def _stitched(pieces: list[BlockMesh]) -> tuple[Array, Array, Array, Array]:
    """Joins the blocks. It empties the list as it goes, so the mesh is never held twice."""
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces)])
    keys = np.concatenate([piece.shared_keys for piece in pieces])
    order = np.argsort(keys)
    keys = keys[order]
    shared = np.concatenate([p.shared + s for p, s in zip(pieces, starts, strict=False)])[order]
    end = sum(len(piece.faces) for piece in pieces)
    vertices, faces = np.empty((starts[-1], 3)), np.empty((end, 3), np.int32)
    to_anchors, askew = np.concatenate([piece.to_anchors for piece in pieces]), []
    while pieces:
        piece, start = pieces.pop(), starts[len(pieces)]
        matches = np.searchsorted(keys, piece.foreign_keys)
        numbers = np.concatenate([start + np.arange(len(piece.vertices)), shared[matches]])
        vertices[start : start + len(piece.vertices)] = piece.vertices
        faces[end - len(piece.faces) : end], end = numbers[piece.faces], end - len(piece.faces)
        askew.append(end + piece.askew)
    return vertices, faces, to_anchors, np.concatenate(askew)
