"""Leaves that read their field from tables: samples on a grid, and outlines of many edges."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...lang.control import loop
from ...lang.hints import Float, Int, Vec, Vec2
from ...lang.inputs import Table
from ...lang.value import Value
from ...math.construct import vec2
from ...math.elementary import ceil, clamp, floor, log2, maximum, saturate, sqrt, to_int, where
from ...math.interpolation import lerp
from ...math.vectors import cross_2d, distance, dot, max_component, projection_factor
from ..box import Box, Vector
from ..lattice import Lattice, flat_index
from ..node import Node, Sample
from ..sampler import Sampler
from .deform import continued

MOST_EXPORTED = 2**12  # drivers take minutes over a longer constant array
RING = 8  # cells by which each grid of `Rings` reaches past the box


class _Sampled(Node):
    is_convex = False

    @property
    def recipe(self) -> Any:
        return self

    def table(self, name: str) -> Value:
        """Made once, so that all formulas share one copy."""
        return self.derived(_Sampled._make_table, name)

    def _make_table(self, name: str) -> Value:
        return Table(getattr(self, name))


class Voxels(_Sampled):
    """Linear between the samples, which can be steeper than they are: up to `slope`."""

    name, quality, is_lipschitz, has_guard = "voxels", "estimate", False, True

    def __init__(self, values: Vector, lattice: Lattice) -> None:
        self.dim, self.values, self.lattice = values.ndim, np.asarray(values, np.float32), lattice
        super().__init__(())
        core = tuple(slice(lattice.rim, lattice.rim + count + 1) for count in lattice.cells)
        rises = [
            abs(np.diff(self.values[core], axis=k)).max() / step
            for k, step in enumerate(lattice.step)
        ]
        self.slope, self.is_distance = max(float(np.linalg.norm(rises)), 1.0), max(rises) < 1.2

    @property
    def flat(self) -> Any:
        return self.values.ravel()

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        if not sampler.prune and self.values.size > MOST_EXPORTED:
            raise ValueError(
                f"{self.values.size:,} samples are too many for GLSL source. Use save_texture"
            )
        lattice, table, shape = self.lattice, self.table("flat"), self.values.shape
        lo, hi = np.array([axis[[0, -1]] for axis in lattice.axes]).T
        held = clamp(p, lo, hi)
        cell = clamp(floor(lattice.place_of(held)), 0, np.subtract(shape, 2.0))
        start = lattice.point_at(cell)
        shares = (held - start) / (lattice.point_at(cell + 1) - start)
        first = flat_index(to_int(cell), shape)
        corners = [
            table[first + flat_index(corner, shape)] for corner in product((0, 1), repeat=self.dim)
        ]
        for share in reversed(list(shares)):
            corners = [lerp(a, b, share) for a, b in zip(corners[::2], corners[1::2], strict=True)]
        value = maximum(
            continued(corners[0], distance(p, held)), max_component(maximum(lo - p, p - hi))
        )
        if not sampler.guarded:
            return Sample(value)
        is_far = self.is_distance & (value > 4 * float(lattice.step.max()))
        return Sample(value * where(is_far, 0.9, 1 / self.slope))

    def bounds(self, level: float) -> Box:
        is_in, ends = self.values <= level, []
        if not is_in.any():
            return Box.nothing(self.dim)
        for k, axis in enumerate(self.lattice.axes):
            found = np.flatnonzero(is_in.any(axis=tuple(j for j in range(self.dim) if j != k)))
            wider = np.concatenate([[axis[0] - max(level, 0)], axis, [axis[-1] + max(level, 0)]])
            ends.append(wider[[found[0], found[-1] + 2]])
        return Box(*np.transpose(ends))

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"voxels(<{' x '.join(map(str, self.values.shape))}>)"


class Rings(NamedTuple):
    """Grids around a box, each with cells twice as large as the last, and reaching twice as far."""

    lo: Vector
    hi: Vector
    cell: float
    levels: int

    @property
    def grids(self) -> Vector:
        """For each its corner, the size of a cell, and its cells along x and y."""
        cells = self.cell * 2.0 ** np.arange(self.levels)[:, None]
        counts = np.ceil((self.hi - self.lo) / cells) + 2 * RING + 1
        return np.hstack([self.lo - RING * cells, cells, counts])

    def cell_of(self, p: Vec2) -> Int:
        """Counted through all grids. From beyond the last, it looks toward the middle."""
        grids, middle = self.grids, (self.lo + self.hi) / 2
        firsts = np.cumsum([0, *grids[:-1, 3:].prod(axis=1)])
        beyond = max_component(maximum(self.lo - p, p - self.hi)) / (RING * self.cell)
        level = to_int(clamp(ceil(log2(maximum(beyond, 1))), 0, self.levels - 1))
        held = middle + (p - middle) / maximum(beyond / 2.0 ** (self.levels - 1), 1)
        grid = Table(grids[:, :3])[level]
        sizes = Table(np.column_stack([grids[:, 3:], firsts]))[level]
        x, y = clamp(floor((held - grid.xy) / grid.z), 0, sizes.xy - 1)
        return to_int(sizes.z + x * sizes.y + y)


class Contours(_Sampled):
    """The true distance to edges that have the inside on their left.

    Each cell of its rings lists the edges that can be nearest in it. `corners` has the outward
    directions at the two ends of each. Without them the edges are lines, with no inside.
    """

    name, quality, dim = "contours", "exact", 2

    def __init__(self, edges: Vector, corners: Vector | None, rings: Rings, lists: Any) -> None:
        self.edges, self.corners, self.rings, self.lists = edges, corners, rings, lists
        super().__init__(())

    def sample_with(self, sampler: Sampler, p: Vec2, *arguments: Any) -> Sample:
        edges, count = self.table("edges"), to_int(len(self.edges))
        if sampler.prune:  # written out for export, it looks at every edge
            lists, cell = self.table("lists"), self.rings.cell_of(p)
            first, count = lists[cell], lists[cell + 1] - lists[cell]

        def away_from(edge: Vec) -> tuple[Float, Vec2]:
            along = saturate(projection_factor(p - edge.xy, edge.zw - edge.xy))
            return along, p - lerp(edge.xy, edge.zw, along)

        def look(i: Int, least: Float, nearest: Int) -> tuple[Float, Int]:
            index = lists[first + i] if sampler.prune else i
            square = dot(*[away_from(edges[index])[1]] * 2)
            return where(square < least, square, least), where(square < least, index, nearest)

        _, nearest = loop(count, look, float("inf"), to_int(0))
        edge = edges[nearest]
        along, offset = away_from(edge)
        gap = sqrt(dot(offset, offset))
        if self.corners is None:
            return Sample(gap)
        way, corners = edge.zw - edge.xy, self.table("corners")[nearest]
        # Unlike the gap, this keeps its slope on the edge.
        beside = cross_2d(p - edge.xy, way) / distance(way, vec2(0))
        at_corner = where(dot(offset, where(along < 0.5, corners.xy, corners.zw)) < 0, -gap, gap)
        return Sample(where((along > 0) & (along < 1), beside, at_corner))

    def bounds(self, level: float) -> Box:
        points = self.edges.reshape(-1, 2)
        return Box(points.min(axis=0), points.max(axis=0)).padded(level)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"contours(<{len(self.edges):,} edges>)"
