"""`FramedPath`: a polyline with a frame on each segment, and a tree of prisms around them.

The frames minimize rotation (Bishop, 1975): each follows from the last by the least turn that takes
one direction to the next. So the prisms of two segments meet exactly in their mitre plane.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..backends.arguments import read_argument
from ..lang.aliases import FloatArray
from ..lang.hints import Vec3
from ..lang.value import is_symbolic
from .arguments import checked, is_fixed

MAX_PATH_POINTS = 2**18

_ROUNDING = 1e-9  # a relative length, or an angle, that counts as 0
_SHARPEST_MITRE = 0.01  # the cosine of half a turn; its mitre is a hundred times the profile's size


class FramedPath(NamedTuple):
    """A closed path lists its first point again at the end."""

    points: FloatArray
    normals: FloatArray  # of the mitre plane at each point, along the path
    tangents: FloatArray  # of each segment
    sides: FloatArray  # the profile's x axis at the start of each segment
    twists: FloatArray  # the angle by which the profile turns along each segment
    is_closed: bool

    @property
    def lengths(self) -> FloatArray:
        return _norms(np.diff(self.points, axis=0))

    @property
    def slants(self) -> FloatArray:
        """The tangent of the angle between each segment and its two mitre planes' normals."""
        ends = np.stack([self.normals[:-1], self.normals[1:]])
        return _norms(np.cross(ends, self.tangents)) / np.vecdot(ends, self.tangents)


class PrismTree(NamedTuple):
    """A bounding volume hierarchy as a binary heap: node i has the children 2 i and 2 i + 1.

    Each node is a straight prism of the profile, grown until it holds a run of segments. For any
    profile within a radius R of the path, its half length and its growth are each a + b R. So a
    Param changes no table.
    """

    centers: FloatArray  # and a leaf's segment, or else -1
    axes: FloatArray  # and a leaf's length
    sides: FloatArray  # and a leaf's twist
    sizes: FloatArray  # the half length's a, the growth's a, and then both b
    splits: FloatArray  # a plane, about the centre, on whose positive side the second child lies


def _norms(vectors: FloatArray) -> FloatArray:
    return np.linalg.norm(vectors, axis=-1)


def _units(vectors: FloatArray) -> FloatArray:
    return vectors / _norms(vectors)[..., None]


def framed(path: Any, closed: Any, up: Any) -> FramedPath:
    """Checks the arguments of `extrude_along`, and frames its path."""
    if not isinstance(closed, bool | np.bool_):
        raise TypeError(f"extrude_along: closed must be True or False, got {closed!r}")
    points, is_closed = _distinct(_checked_points(path), bool(closed))
    tangents = _units(np.diff(points, axis=0))
    # Each point has a tangent before it and one after it. At an open end they are the same.
    around = np.vstack(
        [tangents[-1 if is_closed else 0], tangents, tangents[0 if is_closed else -1]]
    )
    halfway = (around[:-1] + around[1:]) / 2
    if _norms(halfway).min() < _SHARPEST_MITRE:
        corner = points[_norms(halfway).argmin()].tolist()
        raise ValueError(f"extrude_along: the path turns back on itself at {corner}")
    normals = _units(halfway)
    sides, gap = _untwisted_sides(normals, tangents)
    if up is None:
        ways = np.append(0, np.cumsum(_norms(np.diff(points, axis=0))))
        rolls = -gap * is_closed * ways / ways[-1]
    else:
        rolls = _upright_rolls(up, points, sides, tangents, gap if is_closed else None)
    twists = np.diff(rolls) * (np.ptp(rolls) > _ROUNDING * len(rolls))
    sides = _turned(sides, tangents, rolls[:-1])
    return FramedPath(points, normals, tangents, sides, twists, is_closed)


def _checked_points(path: Any) -> FloatArray:
    if is_symbolic(path) or (isinstance(path, list | tuple) and any(map(is_symbolic, path))):
        raise TypeError(
            "extrude_along: the path must be plain numbers. Only the profile takes Params"
        )
    points = np.array(read_argument("extrude_along", "path", Vec3, path)[0], float)
    if points.ndim != 2 or not 2 <= len(points) <= MAX_PATH_POINTS:
        needs = f"shape (n, 3), n from 2 to {MAX_PATH_POINTS:,}"
        raise ValueError(f"extrude_along: path must have {needs}, got {points.shape}")
    if not np.isfinite(points).all():
        raise ValueError("extrude_along: path must be finite")
    return points


def _distinct(points: FloatArray, is_closed: bool) -> tuple[FloatArray, bool]:
    """The points without repeats or those within a straight run, and whether they close."""
    tolerance = _ROUNDING * np.ptp(points, axis=0).max()
    points = points[np.append(True, _norms(np.diff(points, axis=0)) > tolerance)]
    if len(points) < 2:
        raise ValueError("extrude_along: the path needs two points that differ")
    if math.dist(points[0], points[-1]) <= tolerance:
        points, is_closed = points[:-1], True
    if is_closed:
        points = np.vstack([points, points[0]])
    turns = _norms(np.diff(_units(np.diff(points, axis=0)), axis=0))
    return points[np.concatenate([[True], turns > _ROUNDING, [True]])], is_closed


def _untwisted_sides(normals: FloatArray, tangents: FloatArray) -> tuple[FloatArray, float]:
    """Each segment's x axis, and the angle by which the first is off when it has come full circle.

    Each segment gets any frame. The mirror image of its x axis in the next mitre plane tells by
    what angle the next one is off, and those angles add up along the path.
    """
    xs = _units(np.cross(np.eye(3)[abs(tangents).argmin(axis=1)], tangents))
    is_upright = math.hypot(*tangents[0, ::2]) < _ROUNDING
    xs[0] = _units(np.cross((0, 0, -1) if is_upright else (0, 1, 0), tangents[0]))
    carried = xs - 2 * np.vecdot(xs, normals[1:])[:, None] * normals[1:]
    steps = _angles(carried, np.roll(xs, -1, axis=0), np.roll(tangents, -1, axis=0))
    return _turned(xs, tangents, np.cumsum(steps) - steps), math.remainder(steps.sum(), math.tau)


def _upright_rolls(
    up: Any, points: FloatArray, sides: FloatArray, tangents: FloatArray, gap: float | None
) -> FloatArray:
    """The angle at each point that turns the profile's y axis toward `up`. `gap` is a loop's."""
    if not is_fixed(up := checked("extrude_along", "up", Vec3, up)):
        raise TypeError("extrude_along: up must be plain numbers. Only the profile takes Params")
    level = np.cross(up, tangents)
    if _norms(level).min() <= _ROUNDING * _norms(up):
        raise ValueError(
            f"extrude_along: up must point across the path, but {up.tolist()} does not at "
            f"{points[_norms(level).argmin()].tolist()}"
        )
    rolls = _angles(level, sides, tangents)
    before, after = rolls[[0, -1]] if gap is None else rolls[[-1, 0]] + (gap, -gap)
    rolls = np.unwrap([before, *rolls, after])
    return (rolls[:-1] + rolls[1:]) / 2


def _angles(vectors: FloatArray, sides: FloatArray, tangents: FloatArray) -> FloatArray:
    """From each frame's x axis to a vector, about its tangent."""
    return np.arctan2(np.vecdot(vectors, np.cross(tangents, sides)), np.vecdot(vectors, sides))


def _turned(sides: FloatArray, tangents: FloatArray, angles: FloatArray) -> FloatArray:
    return sides * np.cos(angles)[:, None] + np.cross(tangents, sides) * np.sin(angles)[:, None]


def prism_tree(path: FramedPath) -> PrismTree:
    """Halves the path over and over, with all the nodes of one depth at once."""
    points, count, slants = path.points, len(path.tangents), path.slants.max(axis=0)
    sums = np.cumsum(np.vstack([np.zeros(3), points[:-1] + points[1:] - 2 * points[0]]), axis=0) / 2
    tree = PrismTree(*np.zeros((5, 2 ** ((count - 1).bit_length() + 1), 4)))
    nodes, starts, ends = np.array([[1], [0], [count]])
    while len(nodes):
        counts, middles = ends - starts, (starts + ends) // 2
        is_leaf, centers = counts == 1, (points[starts] + points[ends]) / 2
        chords = points[ends] - points[starts]
        # A run that bends far has no useful chord, and any frame will do for it.
        is_straight = np.vecdot(chords, path.tangents[middles]) > _norms(chords) / 2
        axes = _units(np.where(is_straight[:, None], chords, path.tangents[middles]))
        sides = _units(np.cross(np.cross(axes, path.sides[middles]), axes))
        firsts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(nodes)), counts)
        segments = np.arange(counts.sum()) - firsts[owners] + starts[owners]
        offsets, axis = points[[segments, segments + 1]] - centers[owners], axes[owners]
        tangents, slant = path.tangents[segments], slants[segments]
        cosines, sines = abs(np.vecdot(tangents, axis)), _norms(np.cross(tangents, axis))
        # How far a point of the profile, at radius 1, lies from its place in the node's prism.
        ours = np.stack([path.sides[segments], np.cross(tangents, path.sides[segments])])
        theirs = np.stack([sides[owners], np.cross(axis, sides[owners])])
        errors = np.vecdot(ours[:, None], theirs) - np.eye(2)[..., None]
        mismatch = np.minimum(np.linalg.norm(errors, axis=(0, 1)), 2)
        sizes = [
            abs(np.vecdot(offsets, axis)).max(axis=0),
            _norms(np.cross(offsets, axis)).max(axis=0),
            sines + slant * cosines,
            mismatch + slant * sines + abs(path.twists[segments]) * ~is_leaf[owners],
        ]
        tree.centers[nodes] = np.column_stack([centers, np.where(is_leaf, starts, -1)])
        tree.axes[nodes] = np.column_stack([axes, _norms(chords)])
        tree.sides[nodes] = np.column_stack([sides, path.twists[starts] * is_leaf])
        tree.sizes[nodes] = np.maximum.reduceat(np.stack(sizes, axis=1), firsts)
        nodes, starts, middles, ends = (each[~is_leaf] for each in (nodes, starts, middles, ends))
        first, second = (
            (sums[b] - sums[a]) / (b - a)[:, None] + points[0] - centers[~is_leaf]
            for a, b in ((starts, middles), (middles, ends))
        )
        offset = np.vecdot(second - first, first + second) / 2
        tree.splits[nodes] = np.column_stack([second - first, offset])
        nodes = np.concatenate([2 * nodes, 2 * nodes + 1])
        starts, ends = np.concatenate([starts, middles]), np.concatenate([middles, ends])
    return tree
