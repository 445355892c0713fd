"""Makes `Contours` of paths that may cross and overlap, each with its own fill rule."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..fields.lattice import Lattice
from ..fields.sampled import Contours
from ..kernels.compiling import helper, kernel
from ..kernels.records import Array, Rows, Small, numbers, rows, vectors
from ..kernels.tree import Branch, build_tree, next_leaf
from ..kernels.vector import (
    Vec,
    cross,
    dot,
    least,
    length,
    most,
    spare_floats,
    spare_vecs,
    splat,
    vec,
)
from ..lang.inputs import MAX_TABLE_ROWS
from .baking import edges_of
from .distances import foot_on_edge
from .sites import EmptyShapeError

MAX_EDGES = 2**20
_HAIR = 1e-9  # of the size: nearer than this, things touch
_CELLS_FOR_AN_EDGE = 8


class Path(NamedTuple):
    loops: list[Array]
    is_even_odd: bool = False


def filled(owner: str, paths: Sequence[Path]) -> Contours:
    """The union of the paths. Edges that do not part inside from outside are left out."""
    paths = [path for path in paths if path.loops]
    if not paths:
        raise EmptyShapeError(owner)
    parts = [edges_of(path.loops) for path in paths]
    edges, owners = (
        _counted(owner, np.concatenate(parts)),
        np.repeat(np.arange(len(parts)), list(map(len, parts))),
    )
    points = edges.reshape(-1, 2)
    hair, ends = _HAIR * float(np.ptp(points, axis=0).max()), vectors(edges)
    tree, pieces = _tree(edges), rows(Vec, 0)
    while (count := _cut(ends, tree, hair, pieces)) > len(pieces):
        pieces = rows(Vec, len(_counted(owner, range(count // 2))) * 2)
    sides, rules = np.zeros(count // 2, np.int32), np.array([path.is_even_odd for path in paths])
    ray = np.argmin(np.ptp(points, axis=0))  # across a line of text, and not along it
    _find_sides(
        pieces, ends, tree, owners, rules, int(ray), hair, np.zeros(len(paths), np.int64), sides
    )
    edges = numbers(pieces)[:, :2].reshape(-1, 2, 2)
    edges = np.where((sides < 0)[:, None, None], edges[:, ::-1], edges)[sides != 0]
    if not len(edges):
        raise EmptyShapeError(owner)
    vertices = np.unique(
        np.rint(edges.reshape(-1, 2) / (16 * hair)) @ (1, 1j), return_inverse=True
    )[1].reshape(-1, 2)
    edges, vertices = (
        each[np.unique(vertices @ (2**32, 1), return_index=True)[1]] for each in (edges, vertices)
    )
    ways = (edges[:, 1] - edges[:, 0]) @ (1, 1j)
    outward = np.zeros(vertices.max() + 1, complex)
    np.add.at(outward, vertices, (ways / abs(ways) * -1j)[:, None])
    return _with_lists(owner, edges, outward[vertices].view(float))


def stroked(owner: str, lines: Sequence[Array]) -> Contours:
    """The distance to open lines."""
    edges = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    return _with_lists(owner, _counted(owner, edges), None)


def _counted(owner: str, edges: Any) -> Any:
    if len(edges) > MAX_EDGES:
        raise ValueError(f"{owner}: the outline has more than {MAX_EDGES:,} edges")
    return edges


def _tree(edges: Array) -> Array:
    return build_tree(vectors(edges.min(axis=1)), vectors(edges.max(axis=1)))


def _with_lists(owner: str, edges: Array, corners: Array | None) -> Contours:
    points = edges.reshape(-1, 2)
    lo, hi = points.min(axis=0), points.max(axis=0)
    hi = np.maximum(hi, lo + ((hi - lo).max() or 1) / 256)
    cells = min(max(_CELLS_FOR_AN_EDGE * len(edges), 2**12), 2**19)
    lattice = Lattice.around(
        lo, hi, int((cells * (hi - lo).max() / (hi - lo).min()) ** 0.5)
    )._replace(margin=16)
    far = 1e4 * (hi - lo).max()
    xs, ys = (np.concatenate([[axis[0] - far], axis, [axis[-1] + far]]) for axis in lattice.axes)
    lists, tree = np.zeros((len(xs) - 1) * (len(ys) - 1) * 6, np.int32), _tree(edges)
    while (count := _list_edges(vectors(edges), tree, xs, ys, lists)) > len(lists):
        if count > MAX_TABLE_ROWS:
            raise ValueError(f"{owner}: the outline is too intricate. Simplify it")
        lists = np.zeros(count, np.int32)
    return Contours(edges.reshape(-1, 4), corners, lattice, lists[:count].copy())


@kernel
def _cut(ends: Rows[Vec], tree: Rows[Branch], hair: float, pieces: Rows[Vec]) -> int:
    """Cuts each edge wherever another meets it. Gives how many ends that makes."""
    count = 0
    for index in range(0, len(ends), 2):
        a, b = ends[index], ends[index + 1]
        start, size = a, length(b - a)
        while length(b - start) > hair and count <= 2 * MAX_EDGES:
            stop, lo, hi = b, least(start, b) - splat(hair), most(start, b) + splat(hair)
            node = next_leaf(tree, 0, lo, hi)
            while node < len(tree):
                c, d = ends[2 * tree[node].item], ends[2 * tree[node].item + 1]
                off_c, off_d = cross(b - a, c - a)[2] / size, cross(b - a, d - a)[2] / size
                between = c + (d - c) * (off_c / (off_c - off_d)) if off_c * off_d < 0 else a
                for point in (
                    c if abs(off_c) <= hair else between,
                    d if abs(off_d) <= hair else between,
                ):
                    if (
                        hair * size
                        < dot(point - start, b - a)
                        < dot(stop - start, b - a) - hair * size
                    ):
                        stop, lo, hi = (
                            point,
                            least(start, point) - splat(hair),
                            most(start, point) + splat(hair),
                        )
                node = next_leaf(tree, node + 1, lo, hi)
            if count < len(pieces):
                pieces[count], pieces[count + 1] = start, stop
            start, count = stop, count + 2
    return count


@kernel
def _find_sides(
    pieces: Rows[Vec],
    ends: Rows[Vec],
    tree: Rows[Branch],
    owners: Rows[int],
    rules: Rows[bool],
    ray: int,
    hair: float,
    windings: Rows[int],
    sides: Rows[Small],
) -> None:
    """1 for a piece that has the inside only on its left, and -1 only on its right."""
    for index in range(len(sides)):
        a, b = pieces[2 * index], pieces[2 * index + 1]
        left = cross(vec(0, 0, 1), b - a) * (4 * hair / length(b - a))
        for side in (1, -1):
            p = a + (b - a) * 0.4817 + left * side
            far, is_inside = p + vec(1 - ray, ray, 0) * 1e300, False
            for clears in range(2):
                node = next_leaf(tree, 0, p, far)
                while node < len(tree):
                    path, c, d = (
                        owners[tree[node].item],
                        ends[2 * tree[node].item],
                        ends[2 * tree[node].item + 1],
                    )
                    if clears:
                        is_inside |= windings[path] & 1 != 0 if rules[path] else windings[path] != 0
                        windings[path] = 0
                    elif (c[1 - ray] > p[1 - ray]) != (d[1 - ray] > p[1 - ray]):
                        rises = d[1 - ray] > c[1 - ray]
                        if (cross(d - c, p - c)[2] > 0) == (rises != ray):
                            windings[path] += 1 if rises else -1
                    node = next_leaf(tree, node + 1, p, far)
            sides[index] += side * is_inside


@helper
def _gap(ends: Rows[Vec], index: int, p: Vec) -> float:
    return length(p - foot_on_edge(p, ends[2 * index], ends[2 * index + 1]))


@helper
def _box_gap(node: Branch, p: Vec) -> float:
    return length(most(most(node.lo - p, p - node.hi), splat(0)))


@helper
def _is_beaten(away: Vec, center: Vec, corners: Rows[Vec], gaps: Rows[float]) -> bool:
    """Whether something convex, `away` from the centre, is farther than `gaps` all over a cell."""
    distance, is_beaten = length(away), True
    for k in range(4):
        is_beaten &= distance * distance + dot(away, corners[k] - center) > gaps[k] * distance * (
            1 + 1e-12
        )
    return is_beaten


@kernel
def _list_edges(
    ends: Rows[Vec], tree: Rows[Branch], xs: Rows[float], ys: Rows[float], lists: Rows[Small]
) -> int:
    """Where each cell's list starts, and then the lists. Gives how long that is."""
    corners, gaps, height, best = spare_vecs(4), spare_floats(4), len(ys) - 1, 0
    count = (len(xs) - 1) * height + 1
    for cell in range(count - 1):
        x, y = divmod(cell, height)
        center = vec(xs[x] + xs[x + 1], ys[y] + ys[y + 1], 0) / 2
        least_gap, index = _gap(ends, best, center), 0
        while index < len(tree):
            node = tree[index]
            index = index + 1 if _box_gap(node, center) < least_gap else node.after
            if node.item >= 0 and _gap(ends, node.item, center) < least_gap:
                best, least_gap = node.item, _gap(ends, node.item, center)
        for k in range(4):
            corners[k] = vec(xs[x + k // 2], ys[y + k % 2], 0)
            gaps[k] = _gap(ends, best, corners[k])
        lists[cell], index = count, 0
        while index < len(tree) and count <= MAX_TABLE_ROWS:
            node = tree[index]
            foot = least(most(center, node.lo), node.hi)
            if node.item >= 0:
                foot = foot_on_edge(center, ends[2 * node.item], ends[2 * node.item + 1])
            matters = not _is_beaten(center - foot, center, corners, gaps)
            index = index + 1 if matters else node.after
            if node.item >= 0 and (matters or node.item == best):
                lists[min(count, len(lists) - 1)], count = node.item, count + 1
        lists[cell + 1] = count
    return count
