"""`PathExtrusion`: a profile swept along a polyline, as the union of one prism for each segment.

Between its two mitre planes, a prism's field is the profile's. Beyond them it is positive, and the
next prism takes over with the same value, so the joints leave no seam. A tree of larger prisms
finds the few that can be nearest.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.control import branch, loop
from ...lang.hints import Float, Int, Vec2, Vec3, Vec4
from ...lang.inputs import Settings, Table
from ...lang.value import Value, as_value
from ...math.calculus import detach
from ...math.construct import vec2
from ...math.elementary import (
    maximum,
    minimum,
    safe_divide,
    saturate,
    sqrt,
    to_float,
    to_int,
    where,
)
from ...math.rotations import rotate_2d
from ...math.vectors import cross, dot, length
from ..arguments import default_of, is_fixed
from ..bounds import TreeBounds, corners_of, symbolic_bounds
from ..box import FAR, Box
from ..node import Bounding, Node, Sample
from ..paths import FramedPath, prism_tree
from ..sampler import NOWHERE, Sampler
from .deform import shear_stretch

_TWIST_RADII = 2  # how far from the path a twist acts in full. Beyond that it fades
_ROUNDING = 1e-4  # of a prism's half length: so that rounding never culls the prism that holds p
_SHORTEST_SPAN = (
    0.25  # of a segment. Where its mitres are nearer than that, the twist lags a little
)


class _Tables(NamedTuple):
    points: Value  # and the length of the path up to there
    normals: Value  # and the sine of the angle between the mitre plane and a cross section
    centers: Value  # the rest are the `PrismTree`
    axes: Value
    sides: Value
    sizes: Value
    splits: Value


class PathExtrusion(Node):
    """Its arguments are the corners of the profile's box, its radius, and the twist's stretch."""

    name = "extrude_along"
    best_quality = "bound"
    user_argument_count = 0
    reads_box = has_rough_box = True

    def __init__(self, profile: Node, path: FramedPath) -> None:
        lo, hi = corners_of(profile)
        if abs(np.array([default_of(lo), default_of(hi)])).max() >= FAR:
            raise ValueError(
                "extrude_along: the profile must be bounded. Intersect it with a rectangle first"
            )
        tree = TreeBounds(profile)
        radius = tree.argument("radius", partial(_radius, tree), partial(_written_radius, tree))
        written = partial(_written_stretch, path, tree)
        stretch = tree.argument("stretch", partial(_stretch, path, tree), written)
        self.path, self.length = path, float(path.lengths.sum())
        # With any other profile, the tree's bounds can exceed a prism's, and the field take a step.
        self.is_lipschitz = profile.quality == "exact"
        super().__init__([profile], lo, hi, radius, stretch)
        self.dim = 3

    @property
    def structure_key(self) -> object:
        return self

    def _tables(self) -> _Tables:
        path = self.path
        tangents = np.vstack([path.tangents, path.tangents[-1]])
        sines = np.linalg.norm(np.cross(path.normals, tangents), axis=1)
        points = np.column_stack([path.points, np.append(0, np.cumsum(path.lengths))])
        normals = np.column_stack([path.normals, sines])
        return _Tables(*map(Table, [points, normals, *prism_tree(path)]))

    def sample_with(self, sampler: Sampler, p: Vec3, *arguments: Any) -> Sample:
        lo, hi, radius, stretch = arguments
        tables = self.derived(PathExtrusion._tables)
        at = detach(p)  # the search needs no derivative: only the prism that wins is sampled at p

        def visit(i: Int, node: Int, pending: Int, lowest: Float, best: Int) -> tuple[Any, ...]:
            """Depth first, and the nearer child first.

            `pending` has a bit for each depth, which is set if a sibling waits there.
            """
            inner, gap = self._prism(sampler, tables, node, at, radius)
            center, split = tables.centers[node], tables.splits[node]
            is_near, is_leaf = gap <= maximum(lowest, 0), center.w >= 0
            cut = partial(self._cut, tables, node, at, inner.distance, gap, lo, hi, radius)
            value = branch(is_near & is_leaf, cut, NOWHERE)
            descends = is_near & ~is_leaf
            child = 2 * node + to_int(dot(at - center.xyz, split.xyz) > split.w)
            rise = 1 / to_float(maximum(pending & -pending, 1))  # to the deepest sibling that waits
            sibling, rest = (to_int(to_float(each) * rise) ^ 1 for each in (node, pending))
            return (
                where(descends, child, where(pending > 0, sibling, 0)),
                where(descends, 2 * pending + 1, rest),
                minimum(value, lowest),
                where(value < lowest, node, best),
            )

        start = to_int(1), to_int(0), NOWHERE, to_int(1)
        *_, best = loop(
            2 * len(self.path.tangents), visit, *start, until=lambda node, *_: node == 0
        )
        inner, gap = self._prism(sampler, tables, best, p, radius)
        value = self._cut(tables, best, p, inner.distance, gap, lo, hi, radius)
        return inner.with_distance(value / stretch)

    def _prism(
        self, sampler: Sampler, tables: _Tables, node: Int, p: Vec3, radius: Float
    ) -> tuple[Sample, Float]:
        """The profile's sample in a node's frame, and the distance to its prism, or 0 within it."""
        center, axis, side = tables.centers[node], tables.axes[node], tables.sides[node]
        local = _across(p - center.xyz, axis.xyz, side.xyz)
        if self.path.twists.any():
            behind, ahead = (
                -height / dot(normal.xyz, axis.xyz) for height, normal in _mitres(tables, node, p)
            )
            share = saturate(behind / maximum(behind + ahead, _SHORTEST_SPAN * axis.w))
            fade = saturate(safe_divide(_TWIST_RADII * radius, length(local)))
            local = rotate_2d(local, where(center.w < 0, 0, -share * fade * side.w))
        inner, sizes = sampler(self.child, local), tables.sizes[node]
        beyond = vec2(abs(dot(p - center.xyz, axis.xyz)), inner.distance) - sizes.xy
        return inner, length(maximum(beyond - sizes.zw * radius - _ROUNDING * sizes.x, 0))

    def _cut(
        self, tables: _Tables, leaf: Int, p: Vec3, across: Float, gap: Float, *profile: Any
    ) -> Float:
        """A leaf's field, from the profile's: cut at the mitre planes and at the path's ends."""
        value = across
        for height, normal in _mitres(tables, leaf, p):
            # The plane is not square to the prism, so their distances do not add as at a corner.
            corner = length(maximum(vec2(across, height), 0)) / sqrt(1 + normal.w)
            value = where(height > 0, maximum(value, maximum(corner, height)), value)
        if not self.path.is_closed:
            value = maximum(
                value, -self._depth(tables, to_int(tables.centers[leaf].w), p, *profile)
            )
        return where((value > 0) & (gap > value), gap, value)

    def _depth(
        self, tables: _Tables, segment: Int, p: Vec3, lo: Vec2, hi: Vec2, radius: Float
    ) -> Float:
        """How far p is from the flat ends of an open path.

        Only a segment near an end along the path counts it, so an end that is buried in another
        part of the path leaves no skin there.
        """
        path, depths = self.path, []
        ways = tables.points[segment].w, self.length - tables.points[segment + 1].w
        for end, sign, way in zip((0, -1), (1, -1), ways, strict=True):
            offset, tangent = p - path.points[end], as_value(path.tangents[end])
            height, local = sign * dot(offset, tangent), _across(offset, tangent, path.sides[end])
            aside = length(maximum(maximum(lo - local, local - hi), 0))
            to_box = where(way < 2 * radius, length(vec2(height, aside)), NOWHERE)
            depths.append(where(segment == end % len(path.tangents), height, to_box))
        return minimum(*depths)

    def bounds(self, level: float, lo: Any, hi: Any, radius: float, stretch: float) -> Bounding:
        flat = yield self.child, level * stretch
        if flat.is_empty:
            return Box.nothing(3)
        path = self.path
        if not (is_fixed(flat.lo) and is_fixed(level * stretch)):  # a ball at each joint
            cosine = np.vecdot([path.normals[:-1], path.normals[1:]], path.tangents).min()
            reach = (_reach(flat) + maximum(level * stretch, 0)) / cosine
            return Box.around(*path.points).padded(reach)
        ups = np.cross(path.tangents, path.sides)
        if path.twists.any() or not flat.is_finite:
            flat = Box.centered([_reach(flat)] * 2)
        boxes = []
        for ends in (slice(None, -1), slice(1, None)):
            # The profile's axes, slid along the segment into its mitre plane.
            normals = path.normals[ends]
            slopes = normals / np.vecdot(normals, path.tangents)[:, None]
            axes = np.stack(
                [
                    each - path.tangents * np.vecdot(each, slopes)[:, None]
                    for each in (path.sides, ups)
                ],
                axis=-1,
            )
            centers, halves = (
                path.points[ends] + axes @ flat.center,
                abs(axes) @ (flat.hi - flat.center),
            )
            # A point may lie `level` beyond the plane, which is farther along the segment.
            halves += (
                abs(path.tangents)
                * max(level * stretch, 0)
                / np.vecdot(normals, path.tangents)[:, None]
            )
            boxes.append(Box((centers - halves).min(axis=0), (centers + halves).max(axis=0)))
        return Box.hull(boxes)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        closed = ", closed=True" if self.path.is_closed else ""
        count = len(self.path.points) - self.path.is_closed
        return f"{children[0]}.extrude_along(<{count:,} points>{closed})"


def _across(offset: Vec3, axis: Vec3, side: Vec3) -> Vec2:
    """An offset from a prism's axis, in the profile's coordinates."""
    return vec2(dot(offset, side), dot(offset, cross(axis, side)))


def _mitres(tables: _Tables, leaf: Int, p: Vec3) -> list[tuple[Float, Vec4]]:
    """How far p is beyond each of a leaf's mitre planes, with the plane's row of `normals`.

    Both prisms at a joint compute the same number for it, so no point falls between them.
    """
    segment = to_int(tables.centers[leaf].w)
    return [
        (sign * dot(p - tables.points[joint].xyz, tables.normals[joint].xyz), tables.normals[joint])
        for joint, sign in ((segment, -1), (segment + 1, 1))
    ]


def _reach(box: Box) -> float:
    """The radius of a circle about the origin that holds the box."""
    if not box.is_finite:
        return FAR
    return minimum(length(maximum(abs(box.lo), abs(box.hi))), length(box.center) + box.radius)


def _radius(profile: TreeBounds, settings: Settings) -> FloatArray:
    box = profile.bounds(settings)
    return np.array(0.0 if box.is_empty else _reach(box))


def _written_radius(profile: TreeBounds) -> Any:
    from ..symbolic_box import finite

    box = profile.root.derived(symbolic_bounds)
    return 0.0 if box.is_empty else finite(_reach(box))


def _written_stretch(path: FramedPath, profile: TreeBounds) -> Any:
    """`_stretch` for a segment that has the worst of every segment."""
    if not path.twists.any():
        return 1.0
    reach, slants = _TWIST_RADII * _written_radius(profile), path.slants
    span = maximum(1 - reach * (slants.sum(axis=0) / path.lengths).max(), _SHORTEST_SPAN)
    shear = (abs(path.twists) / path.lengths).max() * reach / span
    return shear_stretch(shear + abs(path.twists).max()) + shear * slants.max()


def _stretch(path: FramedPath, profile: TreeBounds, settings: Settings) -> FloatArray:
    """The most by which the path's twist steepens the profile's field."""
    reach, slants = _TWIST_RADII * _radius(profile, settings), path.slants
    spans = np.maximum(path.lengths - reach * slants.sum(axis=0), _SHORTEST_SPAN * path.lengths)
    shears, slant = abs(path.twists) * reach / spans, slants.max(axis=0)
    return np.array((shear_stretch(shears + abs(path.twists)) + shears * slant).max())
