"""Dual marching cubes in one block (Nielson, 2004), with the vertices of dual contouring.

Each sheet of the surface in a cell gets a vertex, and each edge that the surface crosses gets a
polygon. As in Ju and others (2002), the vertex x minimizes the quadratic error function (QEF)

    sum of dot(n, x - p)**2, over the sheet's crossings p with their normals n

which puts it on a sharp edge or corner. Where a face is crossed twice, both crossings get a vertex
on that face, so that the mesh is always a manifold.

A cell's corner is a number whose bit k is its side on axis k. A cell's edge 4 k + u + 2 v runs
along axis k, at sides u and v of the next two axes. A block's edge is 3 times its first point plus
its axis.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from ...kernels import (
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
    length,
    lowest_bit,
    mat,
    splat,
    stack_ints,
    vec,
)

BLOCK_CELLS = 64  # along each side of a block
BLOCK_POINTS = BLOCK_CELLS + 2  # one extra layer, since polygons reach into the lower blocks
# A vertex's key is the same in every block that makes it. Each lattice point has 4 keys for the
# sheets of its cell, 12 for the faces around its three edges, and 3 for the edges themselves.
KEYS_PER_POINT = 19

_STRIDES = (BLOCK_POINTS * BLOCK_POINTS, BLOCK_POINTS, 1)
_ASKEW_COSINE = 0.9
_SLIVER_AREA = 0.004  # in cells, doubled: the pull toward the anchors can turn over a smaller face
_REGULARIZATION = 0.05  # the Tikhonov weight, which keeps an ill-posed QEF near the crossings' mean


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
                # An ambiguous face keeps its inside corners joined, so that thin walls stay whole.
                if len(on_face) == 2 or outer[e] == outer[other]:
                    row[row == row[other]] = row[e]
        row[crossed] = np.unique(row[crossed], return_inverse=True)[1]
    return table.ravel()


SHEETS = _sheets()


class HermiteBlock(NamedTuple):
    """A block's signs, crossings and normals. Positions are in cells from its first point."""

    inside: Rows[UInt8]  # for each point
    crossing_indices: Rows[Int32]  # for each edge, its index in `crossings` and `normals`
    first_vertices: Rows[Int32]  # for each cell, 256 times its first vertex plus its signs, or -1
    sheets: Rows[Int32]  # the table SHEETS
    crossings: Rows[Vec]
    normals: Rows[Vec]


class Vertices(NamedTuple):
    positions: Rows[Vec]
    anchors: Rows[Vec]  # the mean midpoint of each vertex's edges, which no two share
    keys: Rows[int]


@helper
def _coordinates(point: int) -> Vec:
    return vec(point // _STRIDES[0], point // BLOCK_POINTS % BLOCK_POINTS, point % BLOCK_POINTS)


@kernel
def find_edges(inside: Rows[UInt8], crossing_indices: Rows[Int32], edges: Rows[int]) -> int:
    """Lists the edges whose ends differ in sign, and gives their number."""
    count = 0
    for x in range(BLOCK_POINTS):
        for y in range(BLOCK_POINTS):
            row = (x * BLOCK_POINTS + y) * BLOCK_POINTS
            steps = (_STRIDES[0] * (x < BLOCK_POINTS - 1), BLOCK_POINTS * (y < BLOCK_POINTS - 1))
            differs = 0
            for z in range(BLOCK_POINTS):
                here = inside[row + z]
                differs |= (
                    here ^ inside[row]
                    | here ^ inside[row + z + steps[0]]
                    | here ^ inside[row + z + steps[1]]
                )
            for z in range(BLOCK_POINTS if differs else 0):
                for k, step in enumerate((steps[0], steps[1], 1 * (z < BLOCK_POINTS - 1))):
                    if inside[row + z] != inside[row + z + step]:
                        edges[count] = 3 * (row + z) + k
                        crossing_indices[3 * (row + z) + k] = count
                        count += 1
    return count


@kernel
def orient_edges(
    inside: Rows[UInt8], edges: Rows[int], starts: Rows[Vec], directions: Rows[Vec]
) -> None:
    """Gives each edge's inside end, and the direction from there to its outside end."""
    for n, edge in enumerate(edges):
        start, direction = _coordinates(edge // 3), axis(edge % 3)
        starts[n], directions[n] = (
            (start, direction) if inside[edge // 3] else (start + direction, -direction)
        )


@helper
def _corner_signs(inside: Rows[UInt8], cell: int) -> int:
    """A bit for each corner of a cell that is inside."""
    bits = 0
    for corner in range(8):
        bits |= (
            inside[
                cell + (corner & 1) * _STRIDES[0] + (corner >> 1 & 1) * BLOCK_POINTS + (corner >> 2)
            ]
            << corner
        )
    return bits


@helper
def _edge_of(cell: int, edge: int) -> int:
    """The block's number for one of a cell's twelve edges."""
    k = edge >> 2
    return (
        3 * (cell + (edge & 1) * _STRIDES[(k + 1) % 3] + (edge >> 1 & 1) * _STRIDES[(k + 2) % 3])
        + k
    )


@helper
def _midpoint(edge: int) -> Vec:
    return _coordinates(edge // 3) + axis(edge % 3) * 0.5


@kernel
def place_vertices(block: HermiteBlock, edges: Rows[int], vertices: Vertices) -> int:
    """Makes the vertices of every cell around the crossed edges, and gives their number."""
    count = 0
    for edge in edges:
        k, at = edge % 3, _coordinates(edge // 3)
        for around in range(4):
            low = at - axis((k + 1) % 3) * (around & 1) - axis((k + 2) % 3) * (around >> 1)
            if min(low[0], low[1], low[2]) < 0 or max(low[0], low[1], low[2]) > BLOCK_CELLS:
                continue
            cell = int(dot(low, vec(_STRIDES[0], BLOCK_POINTS, 1)))
            if block.first_vertices[cell] < 0:
                signs = _corner_signs(block.inside, cell)
                block.first_vertices[cell] = count << 8 | signs
                count = _place_cell_vertices(block, cell, signs, vertices, count)
    return count


@helper
def _place_cell_vertices(
    block: HermiteBlock, cell: int, signs: int, vertices: Vertices, count: int
) -> int:
    """Minimizes each sheet's QEF by iterated Tikhonov regularization, from the crossings' mean."""
    sheets, low = block.sheets[12 * signs :], _coordinates(cell)
    for sheet in range(4):
        normal_matrix = mat(
            axis(0) * _REGULARIZATION, axis(1) * _REGULARIZATION, axis(2) * _REGULARIZATION
        )
        rhs, mean, anchor, planes = splat(0), splat(0), splat(0), 0
        crossed = 0
        for e in range(12):
            crossed |= (sheets[e] == sheet) << e
        while crossed:
            e, crossed = lowest_bit(crossed), crossed & crossed - 1
            crossing, k = block.crossing_indices[_edge_of(cell, e)], e >> 2
            point, normal = block.crossings[crossing] - low, block.normals[crossing]
            normal_matrix = add_outer_product(normal_matrix, normal, 1.0)
            rhs, mean, planes = rhs + normal * dot(normal, point), mean + point, planes + 1
            anchor += axis(k) * 0.5 + axis((k + 1) % 3) * (e & 1) + axis((k + 2) % 3) * (e >> 1 & 1)
        if not planes:
            break
        cofactors = cofactor_matrix(normal_matrix)
        position = mean / planes
        scale = 1 / dot(normal_matrix[0], cofactors[0])
        for _ in range(4):
            position = cofactors @ (rhs + position * _REGULARIZATION) * scale
        vertices.positions[count], vertices.anchors[count] = low + position, low + anchor / planes
        vertices.keys[count], count = cell * KEYS_PER_POINT + sheet, count + 1
    return count


@kernel
def triangulate(
    block: HermiteBlock,
    edges: Rows[int],
    vertices: Vertices,
    count: int,
    faces: Rows[Int32],
    is_askew: Rows[bool],
) -> tuple[int, int]:
    """Triangulates the polygon of each crossed edge that the block owns.

    A quad is split along a diagonal, and a larger polygon is a fan around its crossing. A vertex on
    a face is made by each of its two edges, with the same key. This gives the new number of
    vertices, and the number of indices in `faces`. `is_askew` flags each face that does not lie in
    the tangent plane at its crossing.
    """
    polygon, filled = stack_ints(8), 0
    for edge in edges:
        point, k, at = edge // 3, edge % 3, _coordinates(edge // 3)
        if min(at[0], at[1], at[2]) < 1 or max(at[0], at[1], at[2]) > BLOCK_CELLS:
            continue
        size, u, v = 0, _STRIDES[(k + 1) % 3], _STRIDES[(k + 2) % 3]
        for turn, around in enumerate((0, 1, 3, 2)):  # counter-clockwise about the axis
            cell = point - (around & 1) * u - (around >> 1) * v
            first, signs = block.first_vertices[cell] >> 8, block.first_vertices[cell] & 255
            polygon[size] = first + block.sheets[12 * signs + 4 * k + around]
            size += 1
            across, step = (k + 2 - turn % 2) % 3, (v, -u, -v, u)[turn]
            if _split_face(block, edge, across, step, vertices, count):
                polygon[size], size, count = count, size + 1, count + 1
        if not block.inside[point]:
            for i in range(size // 2):
                polygon[i], polygon[size - 1 - i] = polygon[size - 1 - i], polygon[i]
        crossing = block.crossing_indices[edge]
        if size == 4:
            apex = _best_diagonal(
                polygon, vertices.positions, block.crossings[crossing], block.normals[crossing]
            )
            for i in range(2):
                faces[filled], faces[filled + 1] = polygon[apex], polygon[(apex + 1 + i) % 4]
                faces[filled + 2] = polygon[(apex + 2 + i) % 4]
                is_askew[filled // 3] = _is_askew(vertices, faces[filled:], block.normals[crossing])
                filled += 3
            continue
        vertices.positions[count], vertices.anchors[count] = (
            block.crossings[crossing],
            _midpoint(edge),
        )
        vertices.keys[count], count = point * KEYS_PER_POINT + 16 + k, count + 1
        for i in range(size):
            faces[filled] = count - 1
            faces[filled + 1] = polygon[i]
            faces[filled + 2] = polygon[(i + 1) % size]
            is_askew[filled // 3], filled = True, filled + 3
    return count, filled


@helper
def _is_askew(vertices: Vertices, face: Rows[Int32], normal: Vec) -> bool:
    a = vertices.positions[face[0]]
    area = cross(vertices.positions[face[1]] - a, vertices.positions[face[2]] - a)
    return bool(dot(area, normal) <= _ASKEW_COSINE * length(area) + _SLIVER_AREA)


@helper
def _split_face(
    block: HermiteBlock, edge: int, across: int, step: int, vertices: Vertices, index: int
) -> bool:
    """Makes a vertex on the face that lies `step` beside the edge, if it is crossed twice."""
    point, k, inside = edge // 3, edge % 3, block.inside
    along = _STRIDES[k]
    if inside[point + step] == inside[point] or inside[point + step + along] != inside[point]:
        return False
    outer = point + along * inside[point]
    other = 3 * min(outer, outer + step) + across
    vertices.positions[index] = (
        block.crossings[block.crossing_indices[edge]]
        + block.crossings[block.crossing_indices[other]]
    ) / 2
    vertices.anchors[index] = (_midpoint(edge) + _midpoint(other)) / 2
    # The key names the edge with the lower axis, and one of the four faces around that edge.
    owner, side, is_behind = (edge, across, step < 0) if k < across else (other, k, outer != point)
    vertices.keys[index] = (
        owner // 3 * KEYS_PER_POINT
        + 4
        + 4 * (owner % 3)
        + 2 * (side == (owner + 1) % 3)
        + is_behind
    )
    return True


@helper
def _best_diagonal(polygon: Rows[int], positions: Rows[Vec], point: Vec, normal: Vec) -> int:
    """The corner, 0 or 1, from which to split a quad.

    The better diagonal lies in the surface, as a sharp edge does, and folds neither triangle over.
    """
    best, highest = 0, -np.inf
    for apex in range(2):
        a = positions[polygon[apex]]
        b = positions[polygon[apex + 1]]
        c = positions[polygon[apex + 2]]
        d = positions[polygon[(apex + 3) % 4]]
        area = min(dot(cross(b - a, c - a), normal), dot(cross(c - a, d - a), normal))
        score = (
            0.01 * min(area, 1.0)
            - abs(dot((a + c) / 2 - point, normal))
            - (0.1 if area < -0.01 else 0.0)
        )
        if score > highest:
            best, highest = apex, score
    return best
