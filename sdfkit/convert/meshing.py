"""Meshes a field block by block, only where its surface is, and stitches the blocks together."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..fields.field import Field
from ..fields.lattice import Lattice
from ..jobs import in_order, on_all_cores, with_progress
from ..kernels.records import Array, numbers, rows, vectors
from ..kernels.vector import Vec
from ..lang.hints import Bool, Float, Vec3
from ..lang.inputs import Settings
from . import dual
from .dual import POINTS, SIDE, SLOTS
from .sites import EmptyShapeError, cells_near, crossing, settled, steepness

MAX_FACES = 2**28

_BRICK = 4  # points a side, which are evaluated together or not at all
_BRICKS = SIDE // _BRICK + 2
_APART = 1e-3  # of the way to its home: keeps vertices distinct in a file, and faces from being flat
_BLOCKS_IN_A_JOB = 16


class Piece(NamedTuple):
    """A face's corner below 0 is that place from the end of `borrowed`."""

    vertices: Array
    faces: Array
    lent: Array  # those of its vertices that other blocks may use
    lent_keys: Array
    borrowed: Array  # the keys of vertices of other blocks
    neighbours: Array  # the blocks into which its surface goes on


def mesh_of(field: Field, settings: Settings, grid: Lattice, executor: Executor | None) -> tuple[Array, Array]:
    counts = -(-grid.cells // SIDE)
    blocks = {*map(tuple, cells_near(field, settings, grid.lo, grid.step[0] * SIDE, counts).tolist())}
    pieces: dict[Any, Piece] = {}
    while wanted := sorted(blocks - pieces.keys()):
        made, total = _pieces(field, settings, grid, wanted, executor), 0
        for block, piece in zip(wanted, with_progress(made, "Meshing", len(wanted)), strict=True):
            pieces[block], total = piece, total + len(piece.faces)
            # A field that overstates may have hidden some of them, which would leave holes.
            blocks.update(map(tuple, piece.neighbours.tolist()))
            if total > MAX_FACES:
                raise ValueError(f"mesh: it would have over {MAX_FACES:,} faces. Lower the resolution")
    ordered = [pieces.pop(block) for block in sorted(pieces)]
    if not any(len(piece.faces) for piece in ordered):
        raise EmptyShapeError("mesh")
    return _stitched(ordered)


def _pieces(field: Field, settings: Settings, grid: Lattice, blocks: list[Any], executor: Executor | None) -> Iterator[Piece]:
    jobs = (blocks[k : k + _BLOCKS_IN_A_JOB] for k in range(0, len(blocks), _BLOCKS_IN_A_JOB))
    for pieces in in_order(executor, partial(_job, field, settings, grid), jobs):
        yield from pieces


def _job(field: Field, settings: Settings, grid: Lattice, blocks: list[Any]) -> list[Piece]:
    return on_all_cores(partial(_piece, field, settings, grid), blocks)


def _signs(field: Field, settings: Settings, grid: Lattice, first: Array) -> Array:
    """Of the block's points. Bricks are the same for all blocks, so those agree on every sign."""
    cell, options = grid.step[0], {"params": settings, "backend": "native"}
    corners = first + 1 + (_BRICK_PLACES - 1) * _BRICK
    gaps = field.distance(grid.lo + (corners + (_BRICK - 1) / 2) * cell, **options)
    near = np.flatnonzero(abs(gaps) <= steepness(field) * cell * 3**0.5 * (_BRICK - 1) * 0.5001)
    inside = np.repeat(gaps < 0, _BRICK**3).reshape(len(gaps), -1)
    inside[near] = field.derived(_in_brick)(corners[near, None], _POINT_PLACES, grid.lo, cell, **options)
    words = inside.view(np.uint32).reshape((_BRICKS,) * 3 + (_BRICK,) * 2).transpose(0, 3, 1, 4, 2)
    kept = slice(_BRICK - 1, _BRICK - 1 + POINTS)
    inside = np.ascontiguousarray(words).view(np.uint8).reshape((_BRICKS * _BRICK,) * 3)[kept, kept, kept].copy()
    for k, place in enumerate(first):  # the outermost points close the mesh, whatever the field says
        is_outer = (place + np.arange(POINTS) <= 0) | (place + np.arange(POINTS) >= grid.cells[k])
        inside[(slice(None),) * k + (is_outer,)] = 0
    return inside.ravel()


def _in_brick(field: Field) -> Any:
    def is_inside(corner: Vec3, offset: Vec3, lo: Vec3, cell: Float) -> Bool:
        return field.distance(lo + (corner + offset) * cell) < 0

    return field.formula(is_inside)


_BRICK_PLACES, _POINT_PLACES = (np.indices((n,) * 3, float).reshape(3, -1).T.copy() for n in (_BRICKS, _BRICK))


def _piece(field: Field, settings: Settings, grid: Lattice, block: Any) -> Piece:
    first, cell, options = np.multiply(block, SIDE) - 1, grid.step[0], {"params": settings, "backend": "native"}
    origin, inside = grid.lo + first * cell, _signs(field, settings, grid, first)
    crossed, edges = np.empty(3 * len(inside), np.int32), np.empty(3 * len(inside), np.int64)
    edges = edges[: dual.find_edges(inside, crossed, edges)]
    starts, ways = rows(Vec, len(edges)), rows(Vec, len(edges))
    dual.span_edges(inside, edges, starts, ways)
    start, way = numbers(starts)[:, :3], numbers(ways)[:, :3]
    share, normals = field.derived(crossing)(origin + start * cell, way * cell, **options)
    start += way * share[:, None]
    whole = (inside, crossed, np.full(len(inside), -1, np.int32), dual.SHEETS, starts, vectors(normals))

    room = 9 * len(edges)  # far more than it needs, but what is not touched costs nothing
    places, homes, keys = np.empty(room, starts.dtype), np.empty(room, starts.dtype), np.empty(room, np.int64)
    in_cells, points = dual.place_vertices(whole, edges, (places, homes, keys)), numbers(places)[:, :3]
    centers = origin + (_cells(keys[:in_cells]) + 0.5) * cell
    points[:in_cells] = (field.derived(settled)(origin + points[:in_cells] * cell, centers, cell, **options) - origin) / cell
    faces = np.empty(24 * len(edges), np.int32)
    count, filled = dual.join_vertices(whole, edges, (places, homes, keys), in_cells, faces)
    points = origin + (points[:count] * (1 - _APART) + numbers(homes)[:count, :3] * _APART) * cell
    return _shared_out(points, keys[:count], in_cells, faces[:filled], first, grid)


def _cells(keys: Array) -> Array:
    return np.column_stack(np.unravel_index(keys // SLOTS, (POINTS,) * 3))


def _shared_out(points: Array, keys: Array, in_cells: int, faces: Array, first: Array, grid: Lattice) -> Piece:
    """Tells the block's own vertices from those of its neighbours."""
    _, distinct, same = np.unique(keys[in_cells:], return_index=True, return_inverse=True)
    renamed = np.concatenate([np.arange(in_cells), in_cells + same])
    kept = np.concatenate([np.arange(in_cells), in_cells + distinct])
    points, keys, cells = points.take(kept, 0), keys[kept], _cells(keys[kept])
    (x, y, z), side = cells.T, int(grid.cells.max()) + 2 * SIDE
    lowest, highest = np.minimum(np.minimum(x, y), z), np.maximum(np.maximum(x, y), z)
    is_own, is_shared = (lowest > 0) & (highest <= SIDE), (lowest == 1) | (highest == SIDE)
    keys = (((x + first[0]) * side + y + first[1]) * side + z + first[2]) * SLOTS + keys % SLOTS
    numbers = np.where(is_own, np.cumsum(is_own) - 1, np.cumsum(~is_own) - 1 - (~is_own).sum()).astype(np.int32)
    reached = [[(each == end).any() for each in (x, y, z)] for end in (0, SIDE)]
    steps = np.vstack([-np.eye(3, dtype=int), np.eye(3, dtype=int)])[np.concatenate(reached)]
    neighbours = (first + 1) // SIDE + steps
    lent = is_own & is_shared
    return Piece(points[is_own], numbers[renamed][faces].reshape(-1, 3), numbers[lent], keys[lent], keys[~is_own], neighbours)


def _stitched(pieces: list[Piece]) -> tuple[Array, Array]:
    """Empties the list as it goes, so that the mesh is never held twice."""
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces)])
    keys = np.concatenate([piece.lent_keys for piece in pieces])
    order = np.argsort(keys)
    keys, lent = keys[order], np.concatenate([p.lent + s for p, s in zip(pieces, starts, strict=False)])[order]
    end = sum(len(piece.faces) for piece in pieces)
    vertices, faces = np.empty((starts[-1], 3)), np.empty((end, 3), np.int32)
    while pieces:
        piece, start = pieces.pop(), starts[len(pieces)]
        places = np.searchsorted(keys, piece.borrowed)
        numbers = np.concatenate([start + np.arange(len(piece.vertices)), lent[places]])
        vertices[start : start + len(piece.vertices)] = piece.vertices
        faces[end - len(piece.faces) : end], end = numbers[piece.faces], end - len(piece.faces)
    return vertices, faces
