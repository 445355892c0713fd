"""A closed mesh of triangles that can be edited: its vertices, and its half-edges.

Half-edge 3 f + k runs from corner k of face f to the next corner. Its twin runs the other way.
"""

from typing import NamedTuple

from ...kernels import Array, Float32, Int32, Record, Rows, UInt8, Vec, helper
from ..half_edges import twins_of

SMOOTH, CREASE, CORNER = range(3)  # the ranks of vertices


class SurfaceVertex(Record):
    point: Vec
    normal: Vec  # on a crease, the mean of those on both sides
    color: Vec
    slope: Float32  # of the field, which turns its values nearby into distances
    allowance: Float32  # the tolerance here, which is less on a thin wall
    least_cost: Float32  # of the collapses that have not been tried since its faces changed
    outgoing: Int32  # one of its half-edges, or -1 once it is removed
    next_witness: Int32  # once it is removed, the next one that is listed at the same face
    home: Int32  # the face at which it is listed, or would be after the collapse being tried
    rank: UInt8
    sweep: UInt8  # in which its faces last changed


class HalfEdges(NamedTuple):
    vertices: Rows[SurfaceVertex]
    corners: Rows[Int32]  # the vertex at which each half-edge starts
    twins: Rows[Int32]


def closed_twins(faces: Array, vertex_count: int) -> Array:
    twins = twins_of(faces, vertex_count)
    if (twins < 0).any():
        raise RuntimeError("the mesh is not closed: does the field give one value for each point?")
    return twins


@helper
def after(edge: int) -> int:
    return edge - 2 if edge % 3 == 2 else edge + 1


@helper
def before(edge: int) -> int:
    return edge + 2 if edge % 3 == 0 else edge - 1


@helper
def pair(mesh: HalfEdges, edge: int, twin: int) -> None:
    mesh.twins[edge], mesh.twins[twin] = twin, edge
