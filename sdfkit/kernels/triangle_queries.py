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
    bitmask,
    dot,
    helper,
    least_lane,
    length,
    lowest_bit,
    only_lane,
    stack_ints,
    stack_wides,
    subroutine,
    vec,
    where,
)
from ..lang.types import FLOAT
from ..math import oriented_boxes, triangles
from ..support.threads import share
from .arrays import Array, as_vecs
from .inlining import VEC3, in_lanes, inlined
from .triangle_tree import (
    MAX_LEVELS,
    STACK_SIZE,
    TreeNode,
    TriangleTree,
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
_project = inlined(triangles.project_along_normal, *[VEC3] * 5)
_sign_by_face = inlined(triangles.sign_by_nearest_face, VEC3, VEC3, FLOAT, FLOAT, FLOAT)
_squares_to_faces = in_lanes(triangles.squared_distance_to_triangle, *[VEC3] * 5)
_line_crossings = in_lanes(triangles.line_crossing, VEC3, VEC3, FLOAT, *[VEC3] * 4)
_squares_to_boxes = in_lanes(oriented_boxes.squared_distance_to_box, *[VEC3] * 5)
_line_meets_boxes = in_lanes(oriented_boxes.line_meets_box, VEC3, VEC3, FLOAT, *[VEC3] * 4)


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
    offset = p - _project(p, a, b, c, normal)
    distance, rounding = length(offset), ROUNDING * length(abs(p) + mesh.frame[1])
    away = _away_from_triangle(offset, normal, rounding)
    min_cosine = mesh.min_cosines[min(index, len(mesh.min_cosines) - 1)]
    sign = _sign_by_face(p, mesh.frame[1], rounding, dot(away, normal), min_cosine)
    if sign == 0:
        probe = p + away * max(rounding - distance, 0)
        sign = -1.0 if _winding_number(mesh.solid, probe, distance / 2, rounding) else 1.0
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
            a, b, c = leaf_corners(tree, child)
            faces = _squares_to_faces(p, a, b, c, unit_normals(a, b, c))
            square = least_lane(faces)
            if square < least:
                least, nearest = square, child * WIDTH + lowest_bit(~bitmask(faces > square))


@helper
def _to_boxes(node: TreeNode, p: Vec) -> Wide:
    return _squares_to_boxes(p, node.first_axis, node.second_axis, node.center, node.half_size)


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
                whole, beyond = _line_crossings(p, direction, clearance, a, b, c, normal)
                hits = bitmask(abs(whole) > 0)
                while hits:
                    lane, hits = lowest_bit(hits), hits & hits - 1
                    total, ahead = total + int(whole[lane]), ahead + int(beyond[lane])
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
    first, second = node.first_axis, node.second_axis
    return _line_meets_boxes(p, direction, rounding, first, second, node.center, node.half_size)
