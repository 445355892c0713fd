"""Splits a mesh's faces until the colours of its vertices, blended, give the shape's paint.

The faces stay where they are, so they still do not cross. Each is bisected at its longest edge,
after any longer one of the face beyond.
"""

from math import sqrt

import numpy as np

from ...kernels import (
    Int32,
    Int64,
    Rows,
    Vec,
    all_less_equal,
    call_formula,
    cross,
    dot,
    helper,
    kernel,
    maximum,
    resized,
    splat,
    stack_vecs,
    subroutine,
)
from .editable_mesh import HalfEdges, SurfaceVertex, after, before, pair
from .field_calls import Calls, FieldCalls

MAX_PAINTED_FACES = 2**24
BORDER_SHIFT = 2  # in tolerances: how far a colour may lie from its place

_COLOR_SLACK = 0.02  # in sRGB, about the least step that shows
_PROBES = 256  # along the shape's longest side: a spot that is smaller may be missed
_BATCH = 32


def painted(
    owner: str, mesh: HalfEdges, calls: FieldCalls, size: float, tolerance: float
) -> HalfEdges:
    """The mesh with colours at its vertices, and with more of those where the paint needs them."""
    counts = np.array([len(mesh.vertices), len(mesh.corners) // 3, 0])
    with calls.timed() as addresses:
        _color_vertices(mesh, addresses)
    while counts[2] < counts[1]:
        if counts[1] > MAX_PAINTED_FACES:
            raise ValueError(
                f"{owner}: the paint is too fine for this tolerance: it would take over "
                f"{MAX_PAINTED_FACES:,} faces. Give a larger tolerance, or a resolution"
            )
        room = 2 * counts[1]
        sizes = counts[0] + counts[1] // 2, 3 * room, 3 * room
        mesh = HalfEdges(*map(resized, map(np.asarray, mesh), sizes))
        with calls.timed() as addresses:
            _refine(mesh, addresses, counts, size / _PROBES, BORDER_SHIFT * tolerance)
    return HalfEdges(mesh.vertices[: counts[0]], *(each[: 3 * counts[1]] for each in mesh[1:]))


@helper
def shows(
    a: SurfaceVertex, b: SurfaceVertex, c: SurfaceVertex, at: Vec, color: Vec, shift: float
) -> bool:
    """Whether the blend over a face has this colour at the point, or within `shift` of it."""
    ab, ac = b.point - a.point, c.point - a.point
    normal = cross(ab, ac)
    toward_b, toward_c = (cross(ac, normal), cross(normal, ab))
    toward_b, toward_c = toward_b / dot(normal, normal), toward_c / dot(normal, normal)
    to_b, to_c = b.color - a.color, c.color - a.color
    blend = a.color + to_b * dot(at - a.point, toward_b) + to_c * dot(at - a.point, toward_c)
    excess = maximum(abs(blend - color) - splat(_COLOR_SLACK), splat(0))
    squared_rates = (
        to_b * to_b * dot(toward_b, toward_b)
        + to_b * to_c * (2 * dot(toward_b, toward_c))
        + to_c * to_c * dot(toward_c, toward_c)
    )
    return bool(all_less_equal(excess * excess, abs(squared_rates) * shift**2))


@subroutine
def _color_vertex(calls: Calls, vertex: SurfaceVertex) -> None:
    point, color = stack_vecs(1), stack_vecs(1)
    point[0] = vertex.point
    call_formula(calls.colors, 1, (point, color))
    vertex.color = color[0]


@kernel
def _color_vertices(mesh: HalfEdges, calls: Calls) -> None:
    for index in range(len(mesh.vertices)):
        _color_vertex(calls, mesh.vertices[index])


@helper
def _squared_length(mesh: HalfEdges, edge: int) -> float:
    along = mesh.vertices[mesh.corners[edge]].point - mesh.vertices[mesh.corners[after(edge)]].point
    return float(dot(along, along))


@subroutine
def _longest(mesh: HalfEdges, edge: int) -> int:
    """The longest edge of this one's face. In a tie it is this one."""
    best = edge
    for other in (after(edge), before(edge)):
        if _squared_length(mesh, other) > _squared_length(mesh, best):
            best = other
    return best


@helper
def _is_true(mesh: HalfEdges, calls: Calls, edge: int, spacing: float, shift: float) -> bool:
    """Compares a face with the paint on a triangular grid. `edge` is its longest."""
    a, b = mesh.vertices[mesh.corners[edge]], mesh.vertices[mesh.corners[after(edge)]]
    c, side = mesh.vertices[mesh.corners[before(edge)]], sqrt(_squared_length(mesh, edge))
    if side < shift:
        return True
    points, colors, steps = stack_vecs(_BATCH), stack_vecs(_BATCH), int(side / spacing) + 2
    count = 0
    for i in range(steps):
        for j in range(steps - i):
            along_b, along_c = (i + 1 / 3) / steps, (j + 1 / 3) / steps
            points[count] = a.point + (b.point - a.point) * along_b + (c.point - a.point) * along_c
            count += 1
            if count == _BATCH or i == steps - 1:
                call_formula(calls.colors, count, (points, colors))
                for n in range(count):
                    if not shows(a, b, c, points[n], colors[n], shift):
                        return False
                count = 0
    return True


@kernel
def _refine(mesh: HalfEdges, calls: Calls, counts: Rows[int], spacing: float, shift: float) -> None:
    """Works until it is done or out of room. `counts` are of vertices, faces, and faces checked.

    A face that has been checked stays true when a neighbour splits it, as its samples lie closer.
    """
    while counts[2] < counts[1] and 3 * counts[1] + 6 <= len(mesh.corners):
        edge = _longest(mesh, 3 * counts[2])
        if _is_true(mesh, calls, edge, spacing, shift):
            counts[2] += 1
            continue
        while _longest(mesh, Int64(mesh.twins[edge])) != mesh.twins[edge]:
            edge = _longest(mesh, Int64(mesh.twins[edge]))
        a, b = mesh.vertices[mesh.corners[edge]], mesh.vertices[mesh.corners[after(edge)]]
        middle = mesh.vertices[counts[0]]
        middle.point, middle.normal = (a.point + b.point) / 2, (a.normal + b.normal) / 2
        middle.slope, middle.rank = min(a.slope, b.slope), min(a.rank, b.rank)
        _color_vertex(calls, middle)
        twin, new = Int64(mesh.twins[edge]), 3 * counts[1]
        _split_face(mesh, edge, counts[0], new)
        _split_face(mesh, twin, counts[0], new + 3)
        pair(mesh, edge, new + 3)
        pair(mesh, twin, new)
        counts[0], counts[1] = counts[0] + 1, counts[1] + 2


@helper
def _split_face(mesh: HalfEdges, edge: int, middle: int, new: int) -> None:
    """The half-edge now ends at `middle`, and a face that starts with `new` continues it."""
    corners: Rows[Int32] = mesh.corners
    corners[new], corners[new + 1] = middle, corners[after(edge)]
    corners[new + 2], corners[after(edge)] = corners[before(edge)], middle
    pair(mesh, new + 1, mesh.twins[after(edge)])
    pair(mesh, new + 2, after(edge))
