"""Dual marching cubes in one block (Nielson, 2004), with the vertices of dual contouring.

Each sheet of the surface in a cell gets a vertex, and each edge that it crosses a polygon. Where a
face is crossed twice, both crossings get a vertex on it, so that the mesh is always a manifold.

A corner of a cell is a number whose bit k is its side on axis k. Edge 4 k + u + 2 v runs along axis
k, at sides u and v of the next two axes.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..kernels import (
    Array,
    Int32,
    Rows,
    UInt8,
    Vec,
    add_outer_product,
    axis,
    cofactor_matrix,
    cross,
    dot,
    helper,
    kernel,
    mat,
    splat,
    stack_ints,
    vec,
)

SIDE = 64  # cells that a block owns
POINTS = SIDE + 2  # from -1 to SIDE, since its polygons reach into the blocks below
SLOTS = 19  # keys for each point: 4 for sheets of its cell, 12 beside its edges, and 3 on them

_STRIDES = (POINTS * POINTS, POINTS, 1)
_DAMPING = 0.05  # a direction in which the planes hold a vertex less firmly than this is left free


def _sheets() -> Array:
    """For each set of inside corners and each edge, the sheet that crosses it, or -1."""
    ends = [
        (u << (k + 1) % 3 | v << (k + 2) % 3, k) for k in range(3) for v in (0, 1) for u in (0, 1)
    ]
    edges = [(low, low | 1 << k) for low, k in ends]
    table = np.full((256, 12), -1, np.int32)
    for inside, row in enumerate(table):
        crossed = [e for e, (a, b) in enumerate(edges) if (inside >> a ^ inside >> b) & 1]
        row[crossed] = crossed
        for k, side in product(range(3), (0, 1)):
            on_face = [e for e in crossed if all(end >> k & 1 == side for end in edges[e])]
            outer = {e: min(edges[e], key=lambda end: inside >> end & 1) for e in on_face}
            for e, other in product(on_face, repeat=2):
                # A face that is crossed twice keeps its inside corners joined, and so thin walls
                # whole.
                if len(on_face) == 2 or outer[e] == outer[other]:
                    row[row == row[other]] = row[e]
        row[crossed] = np.unique(row[crossed], return_inverse=True)[1]
    return table.ravel()


SHEETS = _sheets()


class Block(NamedTuple):
    """Places are in cells from its first point."""

    inside: Rows[UInt8]
    numbers: Rows[Int32]  # for each point and axis, of the crossing on that edge
    firsts: Rows[Int32]  # for each cell, of its first vertex
    sheets: Rows[Int32]
    crossings: Rows[Vec]
    normals: Rows[Vec]


class Vertices(NamedTuple):
    places: Rows[Vec]
    homes: Rows[Vec]  # near them, and different for each
    keys: Rows[int]


@helper
def _place(point: int) -> Vec:
    return vec(point // _STRIDES[0], point // POINTS % POINTS, point % POINTS)


@kernel
def find_edges(inside: Rows[UInt8], numbers: Rows[Int32], edges: Rows[int]) -> int:
    """Lists the crossed ones, each as 3 times its first point plus its axis."""
    count = 0
    for x in range(POINTS):
        for y in range(POINTS):
            row = (x * POINTS + y) * POINTS
            steps = (_STRIDES[0] * (x < POINTS - 1), POINTS * (y < POINTS - 1))
            differs = 0
            for z in range(POINTS):
                here = inside[row + z]
                differs |= (
                    here ^ inside[row]
                    | here ^ inside[row + z + steps[0]]
                    | here ^ inside[row + z + steps[1]]
                )
            for z in range(POINTS if differs else 0):
                for k, step in enumerate((steps[0], steps[1], 1 * (z < POINTS - 1))):
                    if inside[row + z] != inside[row + z + step]:
                        edges[count] = 3 * (row + z) + k
                        numbers[3 * (row + z) + k] = count
                        count += 1
    return count


@kernel
def span_edges(inside: Rows[UInt8], edges: Rows[int], starts: Rows[Vec], ways: Rows[Vec]) -> None:
    """From the inside end of each to the outside one."""
    for n, edge in enumerate(edges):
        start, way = _place(edge // 3), axis(edge % 3)
        starts[n], ways[n] = (start, way) if inside[edge // 3] else (start + way, -way)


@helper
def _corners(inside: Rows[UInt8], cell: int) -> int:
    bits = 0
    for corner in range(8):
        bits |= (
            inside[cell + (corner & 1) * _STRIDES[0] + (corner >> 1 & 1) * POINTS + (corner >> 2)]
            << corner
        )
    return bits


@helper
def _edge_of(cell: int, edge: int) -> int:
    k = edge >> 2
    return (
        3 * (cell + (edge & 1) * _STRIDES[(k + 1) % 3] + (edge >> 1 & 1) * _STRIDES[(k + 2) % 3])
        + k
    )


@helper
def _middle(edge: int) -> Vec:
    return _place(edge // 3) + axis(edge % 3) * 0.5


@kernel
def place_vertices(block: Block, edges: Rows[int], vertices: Vertices) -> int:
    """Where the tangent planes of each sheet meet."""
    count = 0
    for edge in edges:
        k, at = edge % 3, _place(edge // 3)
        for around in range(4):
            low = at - axis((k + 1) % 3) * (around & 1) - axis((k + 2) % 3) * (around >> 1)
            if min(low[0], low[1], low[2]) < 0 or max(low[0], low[1], low[2]) > SIDE:
                continue
            cell = int(dot(low, vec(_STRIDES[0], POINTS, 1)))
            if block.firsts[cell] < 0:
                block.firsts[cell] = count
                count = _fill_cell(block, cell, vertices, count)
    return count


@helper
def _fill_cell(block: Block, cell: int, vertices: Vertices, count: int) -> int:
    sheets, low = block.sheets[12 * _corners(block.inside, cell) :], _place(cell)
    for sheet in range(4):
        m = mat(axis(0) * _DAMPING, axis(1) * _DAMPING, axis(2) * _DAMPING)
        pull, mean, home, planes = splat(0), splat(0), splat(0), 0
        for e in range(12):
            if sheets[e] == sheet:
                edge = _edge_of(cell, e)
                point = block.crossings[block.numbers[edge]] - low
                normal = block.normals[block.numbers[edge]]
                m, pull = add_outer_product(m, normal, 1.0), pull + normal * dot(normal, point)
                mean, home, planes = mean + point, home + _middle(edge), planes + 1
        if not planes:
            break
        cofactors = cofactor_matrix(m)
        place = mean / planes
        scale = 1 / dot(m[0], cofactors[0])
        for _ in range(4):
            place = cofactors @ (pull + place * _DAMPING) * scale
        vertices.places[count], vertices.homes[count] = low + place, home / planes
        vertices.keys[count], count = cell * SLOTS + sheet, count + 1
    return count


@kernel
def join_vertices(
    block: Block, edges: Rows[int], vertices: Vertices, count: int, faces: Rows[Int32]
) -> tuple[int, int]:
    """Makes the polygons of the edges that the block owns, and the further vertices that they need.

    A vertex on a face is made by each of its two edges, with the same key.
    """
    ring, filled = stack_ints(8), 0
    for edge in edges:
        point, k, at = edge // 3, edge % 3, _place(edge // 3)
        if min(at[0], at[1], at[2]) < 1 or max(at[0], at[1], at[2]) > SIDE:
            continue
        size, u, v = 0, _STRIDES[(k + 1) % 3], _STRIDES[(k + 2) % 3]
        for turn, around in enumerate((0, 1, 3, 2)):  # counter-clockwise about the axis
            cell = point - (around & 1) * u - (around >> 1) * v
            ring[size] = (
                block.firsts[cell]
                + block.sheets[12 * _corners(block.inside, cell) + 4 * k + around]
            )
            size += 1
            across, step = (k + 2 - turn % 2) % 3, (v, -u, -v, u)[turn]
            if _split_face(block, edge, across, step, vertices, count):
                ring[size], size, count = count, size + 1, count + 1
        if not block.inside[point]:
            for i in range(size // 2):
                ring[i], ring[size - 1 - i] = ring[size - 1 - i], ring[i]
        number = block.numbers[edge]
        if size == 4:
            apex = _best_diagonal(
                ring, vertices.places, block.crossings[number], block.normals[number]
            )
            for i in range(2):
                faces[filled], faces[filled + 1] = ring[apex], ring[(apex + 1 + i) % 4]
                faces[filled + 2], filled = ring[(apex + 2 + i) % 4], filled + 3
            continue
        vertices.places[count], vertices.homes[count] = block.crossings[number], _middle(edge)
        vertices.keys[count], count = point * SLOTS + 16 + k, count + 1
        for i in range(size):
            faces[filled] = count - 1
            faces[filled + 1] = ring[i]
            faces[filled + 2] = ring[(i + 1) % size]
            filled += 3
    return count, filled


@helper
def _split_face(
    block: Block, edge: int, across: int, step: int, vertices: Vertices, index: int
) -> bool:
    """Makes a vertex, if the face that lies a step to the side of the edge is crossed twice."""
    point, k, inside = edge // 3, edge % 3, block.inside
    along = _STRIDES[k]
    if inside[point + step] == inside[point] or inside[point + step + along] != inside[point]:
        return False
    outer = point + along * inside[point]
    other = 3 * min(outer, outer + step) + across
    vertices.places[index] = (
        block.crossings[block.numbers[edge]] + block.crossings[block.numbers[other]]
    ) / 2
    vertices.homes[index] = (_middle(edge) + _middle(other)) / 2
    # It belongs to the edge with the lower axis, and to one of the four faces about that.
    owner, side, is_behind = (edge, across, step < 0) if k < across else (other, k, outer != point)
    vertices.keys[index] = (
        owner // 3 * SLOTS + 4 + 4 * (owner % 3) + 2 * (side == (owner + 1) % 3) + is_behind
    )
    return True


@helper
def _best_diagonal(ring: Rows[int], places: Rows[Vec], point: Vec, normal: Vec) -> int:
    """The first corner of that which lies in the surface, as a sharp edge does, and folds least."""
    best, highest = 0, -np.inf
    for apex in range(2):
        a = places[ring[apex]]
        b = places[ring[apex + 1]]
        c = places[ring[apex + 2]]
        d = places[ring[(apex + 3) % 4]]
        area = min(dot(cross(b - a, c - a), normal), dot(cross(c - a, d - a), normal))
        score = (
            0.01 * min(area, 1.0)
            - abs(dot((a + c) / 2 - point, normal))
            - (0.1 if area < -0.01 else 0.0)
        )
        if score > highest:
            best, highest = apex, score
    return best
