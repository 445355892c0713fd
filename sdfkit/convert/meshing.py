"""Meshes a field block by block, only where its surface is, and stitches the blocks together."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..fields.field import Field
from ..fields.lattice import Lattice
from ..formula import function
from ..kernels import Array, Rows, Vec, allocate, as_floats, kernel
from ..lang.hints import Bool, Float, Vec3, Vec4
from ..lang.inputs import Settings
from ..math.construct import vec4
from ..math.elementary import floor
from ..math.interpolation import lerp
from ..support.jobs import Parcel, in_order, on_all_cores, with_progress
from . import dual_contouring
from .dual_contouring import POINTS, SIDE, SLOTS
from .surface_search import EmptyShapeError, cells_near, crossing, settled, steepness

MAX_FACES = 2**28

_BRICK = 4  # points a side, which are evaluated together or not at all
_BRICKS = SIDE // _BRICK + 2
_APART = (
    1e-3  # of the way to its home: keeps vertices distinct in a file, and faces from being flat
)
_BLOCKS_IN_A_JOB = 64
_SIDEWAYS = np.vstack([-np.eye(3, dtype=int), np.eye(3, dtype=int)])


class Piece(NamedTuple):
    """A face's corner below 0 is that place from the end of `borrowed`."""

    vertices: Array
    faces: Array
    lent: Array  # those of its vertices that other blocks may use
    lent_keys: Array
    borrowed: Array  # the keys of vertices of other blocks
    neighbours: Array  # the blocks into which its surface goes on


def mesh_of(
    field: Field, settings: Settings, grid: Lattice, executor: Executor | None
) -> tuple[Array, Array]:
    counts = -(-grid.cells // SIDE)
    blocks = {
        *map(tuple, cells_near(field, settings, grid.lo, grid.step[0] * SIDE, counts).tolist())
    }
    pieces: dict[Any, Piece] = {}
    while wanted := sorted(blocks - pieces.keys()):
        made, total = _pieces(field, settings, grid, wanted, executor), 0
        for block, piece in zip(wanted, with_progress(made, "Meshing", len(wanted)), strict=True):
            pieces[block], total = piece, total + len(piece.faces)
            # A field that overstates may have hidden some of them, which would leave holes.
            blocks.update(map(tuple, piece.neighbours.tolist()))
            if total > MAX_FACES:
                raise ValueError(
                    f"mesh: it would have over {MAX_FACES:,} faces. Lower the resolution"
                )
    ordered = [pieces.pop(block) for block in sorted(pieces)]
    if not any(len(piece.faces) for piece in ordered):
        raise EmptyShapeError("mesh")
    return _stitched(ordered)


def _pieces(
    field: Field, settings: Settings, grid: Lattice, blocks: list[Any], executor: Executor | None
) -> Iterator[Piece]:
    jobs = (blocks[k : k + _BLOCKS_IN_A_JOB] for k in range(0, len(blocks), _BLOCKS_IN_A_JOB))
    for pieces in in_order(executor, partial(_job, Parcel.of(field), settings, grid), jobs):
        yield from pieces


def _job(field: Parcel[Field], settings: Settings, grid: Lattice, blocks: list[Any]) -> list[Piece]:
    return on_all_cores(partial(_piece, field.content, settings, grid), blocks)


def _signs(field: Field, settings: Settings, grid: Lattice, first: Array) -> Array:
    """Of the block's points. Bricks are the same for all blocks, so those agree on every sign."""
    cell, options = grid.step[0], {"params": settings, "backend": "native"}
    corners = first + 1 + (_BRICK_PLACES - 1) * _BRICK
    gaps = field.distance(grid.lo + (corners + (_BRICK - 1) / 2) * cell, **options)
    near = np.flatnonzero(abs(gaps) <= steepness(field) * cell * 3**0.5 * (_BRICK - 1) * 0.5001)
    inside = np.repeat(gaps < 0, _BRICK**3).reshape(len(gaps), -1)
    inside[near] = field.derived(_in_brick)(
        corners[near, None], _POINT_PLACES, grid.lo, cell, **options
    )
    words = inside.view(np.uint32).reshape((_BRICKS,) * 3 + (_BRICK,) * 2).transpose(0, 3, 1, 4, 2)
    kept = slice(_BRICK - 1, _BRICK - 1 + POINTS)
    inside = (
        np.ascontiguousarray(words)
        .view(np.uint8)
        .reshape((_BRICKS * _BRICK,) * 3)[kept, kept, kept]
        .copy()
    )
    for k, place in enumerate(
        first
    ):  # the outermost points close the mesh, whatever the field says
        is_outer = (place + np.arange(POINTS) <= 0) | (place + np.arange(POINTS) >= grid.cells[k])
        inside[(slice(None),) * k + (is_outer,)] = 0
    return inside.ravel()


def _in_brick(field: Field) -> Any:
    def is_inside(corner: Vec3, offset: Vec3, lo: Vec3, cell: Float) -> Bool:
        return field.distance(lo + (corner + offset) * cell) < 0

    return field.formula(is_inside)


_BRICK_PLACES, _POINT_PLACES = (
    np.indices((n,) * 3, float).reshape(3, -1).T.copy() for n in (_BRICKS, _BRICK)
)


def _on_edges(field: Field) -> Any:
    def on_edge(start: Vec4, way: Vec4, origin: Vec3, cell: Float) -> tuple[Vec4, Vec4]:
        share, normal = field.derived(crossing)(origin + start.xyz * cell, way.xyz * cell)
        return start + way * share, vec4(normal, 0)

    return field.formula(on_edge)


def _in_cells(field: Field) -> Any:
    def in_cell(place: Vec4, home: Vec4, origin: Vec3, cell: Float) -> Vec4:
        center = origin + (floor(home.xyz) + 0.5) * cell
        return vec4(
            (field.derived(settled)(origin + place.xyz * cell, center, cell) - origin) / cell, 0
        )

    return field.formula(in_cell)


@function
def _in_the_world(place: Vec4, home: Vec4, origin: Vec3, cell: Float) -> Vec3:
    return origin + lerp(place.xyz, home.xyz, _APART) * cell


def _piece(field: Field, settings: Settings, grid: Lattice, block: Any) -> Piece:
    first, options = np.multiply(block, SIDE) - 1, {"params": settings, "backend": "native"}
    frame = (grid.lo + first * grid.step, grid.step[0])
    inside = _signs(field, settings, grid, first)
    crossed, edges = np.empty(3 * len(inside), np.int32), np.empty(3 * len(inside), np.int64)
    edges = edges[: dual_contouring.find_edges(inside, crossed, edges)]
    starts, ways = allocate(Vec, len(edges)), allocate(Vec, len(edges))
    dual_contouring.span_edges(inside, edges, starts, ways)
    found = field.derived(_on_edges)(as_floats(starts), as_floats(ways), *frame, **options)
    whole = (
        inside,
        crossed,
        np.full(len(inside), -1, np.int32),
        dual_contouring.SHEETS,
        *(each.reshape(-1).view(starts.dtype) for each in found),
    )

    room = 9 * len(edges)  # far more than it needs, but what is not touched costs nothing
    vertices = np.empty(room, starts.dtype), np.empty(room, starts.dtype), np.empty(room, np.int64)
    in_cells = dual_contouring.place_vertices(whole, edges, vertices)
    places, homes = map(as_floats, vertices[:2])
    places[:in_cells] = field.derived(_in_cells)(
        places[:in_cells], homes[:in_cells], *frame, **options
    )
    faces = np.empty(24 * len(edges), np.int32)
    count, filled = dual_contouring.join_vertices(whole, edges, vertices, in_cells, faces)
    points = _in_the_world(places[:count], homes[:count], *frame, backend="native")
    return _shared_out(points, vertices[2][:count], in_cells, faces[:filled], first, grid)


def _shared_out(
    points: Array, keys: Array, in_cells: int, faces: Array, first: Array, grid: Lattice
) -> Piece:
    """Tells the block's own vertices from those of its neighbours."""
    _, distinct, same = np.unique(keys[in_cells:], return_index=True, return_inverse=True)
    kept = np.concatenate([np.arange(in_cells), in_cells + distinct])
    keys, roles, reached = keys[kept], np.empty(len(kept), np.int64), np.zeros(6, bool)
    _sort_out(keys, first, int(grid.cells.max()) + 2 * SIDE, roles, reached)
    own = np.flatnonzero(roles)
    borrowed = np.flatnonzero(roles == 0)
    numbers = np.empty(len(kept), np.int32)
    numbers[own], numbers[borrowed] = np.arange(len(own)), np.arange(-len(borrowed), 0)
    faces = (
        np.concatenate([numbers[:in_cells], numbers[in_cells + same]]).take(faces).reshape(-1, 3)
    )
    neighbours, lent = (first + 1) // SIDE + _SIDEWAYS[reached], roles == 2
    return Piece(
        points.take(kept[own], axis=0), faces, numbers[lent], keys[lent], keys[borrowed], neighbours
    )


@kernel
def _sort_out(
    keys: Rows[int], first: Rows[int], side: int, roles: Rows[int], reached: Rows[bool]
) -> None:
    """Makes the keys those of the whole grid. A role is 0 to borrow, 1 to keep and 2 to lend."""
    for index, key in enumerate(keys):
        point, whole, lowest, highest = key // SLOTS, 0, SIDE, 0
        for k, place in enumerate((point // POINTS**2, point // POINTS % POINTS, point % POINTS)):
            whole = whole * side + first[k] + place
            lowest = min(lowest, place)
            highest = max(highest, place)
            reached[k] |= place == 0
            reached[3 + k] |= place == SIDE
        keys[index] = whole * SLOTS + key % SLOTS
        roles[index] = (
            0 if lowest == 0 or highest > SIDE else 2 if lowest == 1 or highest == SIDE else 1
        )


def _stitched(pieces: list[Piece]) -> tuple[Array, Array]:
    """Empties the list as it goes, so that the mesh is never held twice."""
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces)])
    keys = np.concatenate([piece.lent_keys for piece in pieces])
    order = np.argsort(keys)
    keys = keys[order]
    lent = np.concatenate([p.lent + s for p, s in zip(pieces, starts, strict=False)])[order]
    end = sum(len(piece.faces) for piece in pieces)
    vertices, faces = np.empty((starts[-1], 3)), np.empty((end, 3), np.int32)
    while pieces:
        piece, start = pieces.pop(), starts[len(pieces)]
        places = np.searchsorted(keys, piece.borrowed)
        numbers = np.concatenate([start + np.arange(len(piece.vertices)), lent[places]])
        vertices[start : start + len(piece.vertices)] = piece.vertices
        faces[end - len(piece.faces) : end], end = numbers[piece.faces], end - len(piece.faces)
    return vertices, faces
