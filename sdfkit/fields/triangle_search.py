"""Searches the triangles of a mesh as a formula, for NumPy, GL and users' own formulas.

`kernels/triangle_queries.py` makes the same tests on a tree of eight children to a node. It has a
stack, which a formula lacks. So here the tree is binary and implicit. A subtree is a run of `size`
leaves from `start` on, where `size` is a power of two that divides `start`. Row `start + size / 2`
of a table holds the boxes of its two halves. Bit `size` of a *trail* says that the other half of
that size is still to be visited.
"""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from ..kernels import Array, as_floats
from ..kernels.triangle_queries import LINES
from ..kernels.triangle_tree import (
    BOX_VECS,
    TriangleTree,
    face_normals,
    faces_in,
    fit_boxes,
    missing_boxes,
    spatial_order,
)
from ..lang.control import branch, loop
from ..lang.hints import Bool, Float, Int, Vec3
from ..lang.inputs import Input
from ..lang.tables import column
from ..lang.types import Type
from ..lang.value import Value
from ..math.construct import vec3
from ..math.elementary import maximum, minimum, to_int, where
from ..math.oriented_boxes import line_meets_box, squared_distance_to_box
from ..math.triangles import line_crossing, squared_distance_to_triangle

_LEAF_SIZE = 4
_BOX_WIDTH = 3 * BOX_VECS
# A leaf costs about as much as this many steps, and lanes that reach one early wait for it.
_STEPS_PER_LEAF = 3
_UNTIL_DONE = 2**30
_NEARLY_INFINITE = 1e37  # a constant array in GLSL cannot hold infinity


class Triangle(NamedTuple):
    a: Vec3
    b: Vec3
    c: Vec3
    normal: Vec3


class _Place(NamedTuple):
    """Where a search stands. A size of 1 is a leaf, and one of 0 is the end."""

    start: Int
    size: Int
    trail: Int

    def popped(self) -> "_Place":
        size = self.trail & -self.trail
        return _Place((self.start & -size) ^ size, size, self.trail ^ size)

    def entered(self, is_second: Bool, has_other: Bool) -> "_Place":
        half = self.size >> 1
        return _Place(
            self.start + where(is_second, half, 0), half, self.trail | where(has_other, half, 0)
        )


def _either(condition: Bool, one: _Place, other: _Place) -> _Place:
    return _Place(*(where(condition, *pair) for pair in zip(one, other, strict=True)))


def _vectors(table: Value, row: Int, first: int) -> list[Vec3]:
    return [vec3(*(column(table, row, first + 3 * k + j) for j in range(3))) for k in range(4)]


def _table(name: str, rows: Array) -> Value:
    """Unlike a `Table`, it may have wide rows. It takes native code to read it in good time."""
    table = Input(name, Type("float", rows.shape[1:], len(rows)), rows)
    table.is_heavy = True
    return table.read()


class TriangleSearch:
    """Its triangle k is face `order[k]` of the tree that it is made from."""

    def __init__(self, tree: TriangleTree) -> None:
        vertices, faces = np.asarray(tree.vertices), faces_in(tree)
        self.order = spatial_order(vertices, faces, _LEAF_SIZE)
        faces = faces[self.order]
        self.depth = (len(faces) // _LEAF_SIZE - 1).bit_length()
        halves = missing_boxes(2 << self.depth).reshape(-1, 2 * _BOX_WIDTH)
        for size in (1 << level for level in range(self.depth)):
            boxes = fit_boxes(vertices, faces, size * _LEAF_SIZE)
            boxes = np.concatenate([boxes, missing_boxes(len(boxes) % 2)])
            halves[size :: 2 * size][: len(boxes) // 2] = boxes.reshape(-1, 2 * _BOX_WIDTH)
        corners = as_floats(vertices)[faces, :3].reshape(-1, 9)
        self.boxes = _table("boxes", halves.clip(-_NEARLY_INFINITE))
        self.triangles = _table("triangles", np.hstack([corners, face_normals(vertices, faces)]))

    def triangle(self, index: Int) -> Triangle:
        return Triangle(*_vectors(self.triangles, index, 0))

    def nearest(self, p: Vec3) -> Int:
        """The index of a triangle that none is nearer than."""

        def distances(place: _Place) -> list[Float]:
            return [squared_distance_to_box(p, *box) for box in self._halves(place)]

        def choose(place: _Place, least: Float, _: Int) -> tuple[Bool, Bool, Bool]:
            first, second = distances(place)
            return minimum(first, second) < least, second < first, maximum(first, second) < least

        def try_triangle(index: Int, least: Float, nearest: Int) -> tuple[Float, Int]:
            square = squared_distance_to_triangle(p, *self.triangle(index))
            return minimum(square, least), where(square < least, index, nearest)

        def descend(i: Int, start: Int, size: Int, *passed: Float) -> list[Any]:
            first, second = distances(place := _Place(start, size, to_int(0)))
            return [*place.entered(second < first, False)[:2], maximum(first, second), *passed[:-1]]

        # The first way down finds a triangle that is nearly right. That rules out most of the
        # halves that it has passed, so their distances are kept until then.
        start, _, *passed = loop(self.depth, descend, *self._root[:2], *[np.inf] * self.depth)
        least, nearest = self._in_leaf(start, try_triangle, np.inf, to_int(0))
        bits = (to_int(square < least) << level for level, square in enumerate(passed))
        place = _Place(start, to_int(1), reduce(or_, bits)).popped()
        return self._search(place, choose, try_triangle, least, nearest)[1]

    def winding_number(self, p: Vec3, clearance: Float, slack: Float) -> Float:
        """How many times the triangles, which must be closed, wrap around p.

        It is the signed count of those that a ray crosses after `clearance`. Along a whole line
        the count is 0, unless rounding has lost or doubled a crossing at an edge. Then another line
        is tried. `slack` must cover the rounding of a coordinate.
        """

        def try_line(attempt: Int, *_: Float) -> list[Float]:
            direction = where(attempt == 0, LINES[0], where(attempt == 1, LINES[1], LINES[2]))

            def choose(place: _Place, *_: Float) -> tuple[Bool, Bool, Bool]:
                first, second = (
                    line_meets_box(p, direction, slack, *box) for box in self._halves(place)
                )
                return first | second, ~first, first & second

            def count(index: Int, ahead: Float, total: Float) -> tuple[Float, Float]:
                whole, beyond = line_crossing(p, direction, clearance, *self.triangle(index))
                return ahead + beyond, total + whole

            return self._search(self._root, choose, count, 0.0, 0.0)

        return loop(len(LINES), try_line, 0.0, 1.0, until=lambda _, total: total == 0)[0]

    @property
    def _root(self) -> _Place:
        return _Place(to_int(0), to_int(1 << self.depth), to_int(0))

    def _halves(self, place: _Place) -> list[list[Vec3]]:
        row = place.start + (place.size >> 1)
        return [_vectors(self.boxes, row, first) for first in (0, _BOX_WIDTH)]

    def _in_leaf(self, leaf: Int, visit: Callable[..., Any], *state: Any) -> Any:
        return loop(_LEAF_SIZE, lambda i, *state: visit(leaf * _LEAF_SIZE + i, *state), *state)

    def _search(
        self,
        place: _Place,
        choose: Callable[..., tuple[Bool, Bool, Bool]],
        visit: Callable[..., Any],
        *state: Any,
    ) -> list[Any]:
        """Runs `state = visit(triangle, *state)` in each leaf that is reached.

        `choose(place, *state)` says whether to enter a half, whether the second comes first, and
        whether the other is wanted too.
        """

        def iteration(i: Int, start: Int, size: Int, trail: Int, *state: Any) -> list[Any]:
            place = _Place(start, size, trail)
            for _ in range(_STEPS_PER_LEAF):  # unrolled, since llvmpipe rations a loop's passes
                enters, is_second, has_other = choose(place, *state)
                following = _either(enters, place.entered(is_second, has_other), place.popped())
                place = _either(place.size > 1, following, place)
            is_leaf = place.size == 1
            state = branch(is_leaf, lambda: self._in_leaf(place.start, visit, *state), *state)
            return [*_either(is_leaf, place.popped(), place), *state]

        final = loop(_UNTIL_DONE, iteration, *place, *state, until=lambda _, size, *__: size == 0)
        return list(final[len(place) :])
