"""Searches a `TriangleTree` for one point at a time, with a node's children in the SIMD lanes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..jit.loading import kernel, procedure_kernel
from ..jit.records import Float32, Rows
from ..jit.vocabulary import (
    WIDTH,
    Mask,
    Vec,
    Wide,
    WideVec,
    all_less_equal,
    bitmask,
    broadcast,
    cross,
    dot,
    helper,
    least_lane,
    length,
    lowest_bit,
    only_lane,
    splat,
    stack_ints,
    stack_wides,
    subroutine,
    vec,
    where,
)
from ..lang.types import FLOAT
from ..math import triangles
from ..support.threads import share
from .arrays import Array, as_vecs
from .inlining import VEC3, inlined
from .math import closest_on_segment, closest_on_triangle
from .triangle_tree import (
    MAX_LEVELS,
    STACK_SIZE,
    TreeNode,
    TriangleTree,
    along_axes,
    corners_at,
    leaf_corners,
    unit_normal,
    unit_normals,
)

ROUNDING = 2.0**-49  # what a few operations lose, as a share of the largest coordinate
# Directions in no plane that a model is likely to have. The second is seldom needed.
LINES = ((0.8353, 0.4731, 0.2801), (-0.3217, 0.8719, 0.3691), (0.4111, -0.2903, 0.8641))

_TASK_POINTS = 2**10

_away_from_triangle = inlined(triangles.away_from_triangle, VEC3, VEC3, FLOAT)


class MeshTrees(NamedTuple):
    """`MeshSurface` explains these. `frame` holds the origin, and then the radius on each axis."""

    frame: Rows[Vec]
    surface: TriangleTree
    min_cosines: Rows[Float32]
    solid: TriangleTree


@procedure_kernel
def signed_distance(mesh: MeshTrees, point: Rows[float], results: Rows[float]) -> None:
    """The results are the distance and its gradient."""
    p = vec(point[0], point[1], point[2]) - mesh.frame[0]
    if not length(p) < np.inf:  # the search would enter boxes that are not there
        results[0], results[1], results[2], results[3] = length(p), 0, 0, 0
        return
    index = _nearest(mesh.surface, p)
    a, b, c = corners_at(mesh.surface, index)
    normal = unit_normal(a, b, c)
    offset = p - (closest_on_triangle(p, a, b, c) if dot(normal, normal) else _on_edges(p, a, b, c))
    distance, rounding = length(offset), ROUNDING * length(abs(p) + mesh.frame[1])
    away = _away_from_triangle(offset, normal, rounding)
    cosine = dot(away, normal)
    if not all_less_equal(abs(p), mesh.frame[1] + splat(rounding)):
        is_inside = False
    elif abs(cosine) > mesh.min_cosines[min(index, len(mesh.min_cosines) - 1)]:
        is_inside = cosine < 0
    else:
        probe = p + away * max(rounding - distance, 0)
        is_inside = _winding_number(mesh.solid, probe, distance / 2, rounding) != 0
    sign = -1.0 if is_inside else 1.0
    results[0] = sign * distance
    results[1], results[2], results[3] = sign * away[0], sign * away[1], sign * away[2]


def are_inside(tree: TriangleTree, points: Array, radius: float) -> Array:
    """Whether closed faces, which lie within `radius` of the origin, wind around each point."""
    return _at_each(partial(_find_windings, tree, ROUNDING * radius), points) != 0


def nearest_faces(tree: TriangleTree, points: Array) -> Array:
    return _at_each(partial(_find_nearest, tree), points)


def _at_each(find: Callable[[Array, Array], None], points: Array) -> Array:
    wide, found = as_vecs(points), np.zeros(len(points), int)
    share(
        lambda at: find(wide[at : at + _TASK_POINTS], found[at:]), range(0, len(wide), _TASK_POINTS)
    )
    return found


@kernel
def _find_windings(
    tree: TriangleTree, rounding: float, points: Rows[Vec], found: Rows[int]
) -> None:
    for k in range(len(points)):
        found[k] = _winding_number(tree, points[k], 0.0, rounding)


@kernel
def _find_nearest(tree: TriangleTree, points: Rows[Vec], found: Rows[int]) -> None:
    for k in range(len(points)):
        found[k] = _nearest(tree, points[k])


@helper
def _on_edges(p: Vec, a: Vec, b: Vec, c: Vec) -> Vec:
    """The nearest point of a triangle that has no area, and so is its longest edge."""
    if dot(b - c, b - c) > max(dot(b - a, b - a), dot(c - a, c - a)):
        return closest_on_segment(p, b, c)
    return closest_on_segment(p, a, b if dot(b - a, b - a) > dot(c - a, c - a) else c)


@helper
def _nearest(tree: TriangleTree, p: Vec) -> int:
    """The index of a face that none is nearer than.

    Each level keeps the squared distances of the children that it has yet to visit.
    """
    waiting, least, nearest = stack_wides(MAX_LEVELS), np.inf, 0
    level, node, squares = 0, 0, _to_boxes(tree.nodes[0], p)
    while True:
        square = least_lane(squares)
        if not square < least:
            if level == 0:
                return nearest
            level, node, squares = level - 1, node >> 3, waiting[level - 1]
            continue
        lane = lowest_bit(~bitmask(squares > square))
        child, squares = node * WIDTH + lane, where(only_lane(lane), np.inf, squares)
        if level + 1 < len(tree.starts):
            waiting[level], level, node = squares, level + 1, child
            squares = _to_boxes(tree.nodes[tree.starts[level] + node], p)
        else:
            faces = _to_faces(tree, child, broadcast(p))
            square = least_lane(faces)
            if square < least:
                least, nearest = square, child * WIDTH + lowest_bit(~bitmask(faces > square))


@helper
def _to_boxes(node: TreeNode, p: Vec) -> Wide:
    """Squared distances. Inside they are negative, so that the box which p is deeper in leads."""
    x, y, z = along_axes(node, p)
    x = abs(x - node.center[0]) - node.half_size[0]
    y = abs(y - node.center[1]) - node.half_size[1]
    z = abs(z - node.center[2]) - node.half_size[2]
    depth = min(max(max(x, y), z), 0.0)
    x, y, z = max(x, 0.0), max(y, 0.0), max(z, 0.0)
    return x * x + y * y + z * z + depth


@helper
def _to_faces(tree: TriangleTree, leaf: int, p: WideVec) -> Wide:
    a, b, c = leaf_corners(tree, leaf)
    normal = unit_normals(a, b, c)
    height = dot(p - a, normal)
    to_edges = min(min(_to_edge(p - a, b - a), _to_edge(p - b, c - b)), _to_edge(p - c, a - c))
    return where(_pierces(p, normal, a, b, c), height * height, to_edges)


@helper
def _to_edge(from_start: WideVec, edge: WideVec) -> Wide:
    # An edge of no length gives NaN, which `max` turns into 0.
    offset = from_start - edge * min(max(dot(from_start, edge) / dot(edge, edge), 0.0), 1.0)
    return dot(offset, offset)


@helper
def _pierces(p: WideVec, along: WideVec, a: WideVec, b: WideVec, c: WideVec) -> Mask:
    """Whether the line through p does. `along` must point to the side of the face's normal."""
    ab, bc = dot(cross(b - a, p - a), along), dot(cross(c - b, p - b), along)
    return min(min(ab, bc), dot(cross(a - c, p - c), along)) > 0


@subroutine
def _winding_number(tree: TriangleTree, p: Vec, clearance: float, rounding: float) -> int:
    """The signed count of the faces that a ray from p crosses after `clearance`.

    Along a whole line the count is 0, unless rounding has lost or doubled a crossing at an edge.
    Then another line is tried.
    """
    stack, ahead = stack_ints(STACK_SIZE), 0
    for x, y, z in LINES:
        direction, ahead, total = vec(x, y, z), 0, 0
        stack[0], top = 0, 0
        while top >= 0:
            node, level, top = stack[top] >> 4, stack[top] & 15, top - 1
            if level == len(tree.starts):
                a, b, c = leaf_corners(tree, node)
                normal = unit_normals(a, b, c)
                rate = dot(normal, broadcast(direction))
                side = where(rate > 0, 1.0, where(rate < 0, -1.0, 0.0))
                hits = bitmask(_pierces(broadcast(p), broadcast(direction) * side, a, b, c))
                beyond = dot(a - broadcast(p), normal) * side - clearance * abs(rate)
                while hits:
                    lane, hits = lowest_bit(hits), hits & hits - 1
                    total += int(side[lane])
                    ahead += int(side[lane]) * (beyond[lane] > 0)
                continue
            boxes = tree.nodes[tree.starts[level] + node]
            hits = bitmask(_meet_line(boxes, p, direction, rounding))
            while hits:
                top += 1
                stack[top], hits = (
                    (node * WIDTH + lowest_bit(hits)) << 4 | level + 1,
                    hits & hits - 1,
                )
        if total == 0:
            break
    return ahead


@helper
def _meet_line(node: TreeNode, p: Vec, direction: Vec, rounding: float) -> Mask:
    """By the separating axis theorem."""
    x, y, z = along_axes(node, p)
    x, y, z = x - node.center[0], y - node.center[1], z - node.center[2]
    (u, v, w), half = along_axes(node, direction), node.half_size
    return (
        (abs(y * w - z * v) < half[1] * abs(w) + half[2] * abs(v) + rounding)
        & (abs(z * u - x * w) < half[2] * abs(u) + half[0] * abs(w) + rounding)
        & (abs(x * v - y * u) < half[0] * abs(v) + half[1] * abs(u) + rounding)
    )
