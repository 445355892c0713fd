"""Sparse Cholesky factorization, A = L Lᵀ, in blocks of 3 x 3.

The matrix is kept by columns. Each starts with its diagonal block, and goes on with those below it,
in the order of their rows. Once factored, a diagonal block holds the inverse of its Lᵀ.
"""

import heapq
from typing import NamedTuple

from ...kernels import Int32, Mat, Record, Rows, Vec, helper, mat, subroutine, transpose, vec

_LEAST_PIVOT = 1e-15  # of its diagonal entry: less is only rounding


class Block(Record):
    value: Mat


class BlockMatrix(NamedTuple):
    starts: Rows[Int32]  # of each column's blocks, and then their end
    rows: Rows[Int32]
    blocks: Rows[Block]


def minimum_degree(neighbors: dict[int, set[int]]) -> dict[int, set[int]]:
    """The nodes of a graph in an order of elimination, each with the later ones that it reaches.

    It takes the node with the fewest neighbours each time, so a tree gets no fill. It uses up the
    graph.
    """
    queue, eliminated = sorted((len(others), node) for node, others in neighbors.items()), {}
    while queue:
        degree, node = heapq.heappop(queue)
        if node not in eliminated and degree == len(neighbors[node]):
            eliminated[node] = others = neighbors[node]
            for other in others:
                neighbors[other] |= others
                neighbors[other] -= {other, node}
                heapq.heappush(queue, (len(neighbors[other]), other))
    return eliminated


@helper
def block_at(matrix: BlockMatrix, row: int, column: int) -> Block:
    index = matrix.starts[column]
    while matrix.rows[index] != row:
        index += 1
    return matrix.blocks[index]


@helper
def _inverse_root(m: Mat) -> Mat:
    """The upper triangular G for which G Gᵀ is the inverse of m."""
    a = 1 / m[0][0] ** 0.5
    ab, ac = m[0][1] * a, m[0][2] * a
    b = 1 / max(m[1][1] - ab * ab, _LEAST_PIVOT * abs(m[1][1])) ** 0.5
    bc = (m[1][2] - ab * ac) * b
    c = 1 / max(m[2][2] - ac * ac - bc * bc, _LEAST_PIVOT * abs(m[2][2])) ** 0.5
    first = vec(a, 0, 0)
    second = (vec(0, 1, 0) - first * ab) * b
    return mat(first, second, (vec(0, 0, 1) - first * ac - second * bc) * c)


@subroutine
def factor(matrix: BlockMatrix, first: int, end: int) -> None:
    """Factors a range of columns that no others are coupled to."""
    starts, rows, blocks = matrix
    for column in range(first, end):
        diagonal, stop = starts[column], starts[column + 1]
        blocks[diagonal].value = root = _inverse_root(blocks[diagonal].value)
        for index in range(diagonal + 1, stop):
            blocks[index].value = blocks[index].value @ root
        for index in range(diagonal + 1, stop):
            across, target = transpose(blocks[index].value), starts[rows[index]]
            for lower in range(index, stop):
                while rows[target] != rows[lower]:
                    target += 1
                old, less = blocks[target].value, blocks[lower].value @ across
                blocks[target].value = mat(old[0] - less[0], old[1] - less[1], old[2] - less[2])


@subroutine
def solve(matrix: BlockMatrix, first: int, end: int, vector: Rows[Vec]) -> None:
    """Replaces b by the x for which A x = b."""
    starts, rows, blocks = matrix
    for column in range(first, end):
        vector[column] = own = vector[column] @ blocks[starts[column]].value
        for index in range(starts[column] + 1, starts[column + 1]):
            vector[rows[index]] -= blocks[index].value @ own
    for column in range(end - 1, first - 1, -1):
        own = vector[column]
        for index in range(starts[column] + 1, starts[column + 1]):
            own -= vector[rows[index]] @ blocks[index].value
        vector[column] = blocks[starts[column]].value @ own
