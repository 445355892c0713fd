"""Leaves that read their field from tables: samples on a grid, and outlines of many edges.

Each table is made once, through `derived`, so that all of a shape's formulas share it.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.control import branch
from ...lang.hints import Float, Vec, Vec2
from ...lang.inputs import Table
from ...lang.value import Value, as_value
from ...math.construct import vec2
from ...math.elementary import (
    clamp,
    floor,
    maximum,
    safe_divide,
    sqrt,
    to_float,
    to_int,
    where,
)
from ...math.interpolation import lerp
from ...math.vectors import cross_2d, distance, dot, max_component
from ..arguments import is_fixed
from ..box import Box
from ..edge_search import EdgeGrids, EdgeTree, EveryEdge, project_on_edge
from ..lattice import Lattice, flat_index
from ..node import Node, Sample
from ..sampler import Sampler
from .deform import extrapolate

# Exported source tries every edge, up to so many in a shape of each dimension. That is far shorter
# than a tree, and a 2D picture samples its field once for a pixel, but a ray at each step.
_MAX_LISTED_EDGES = {2: 2048, 3: 64}
_SUPPORT_CELLS = 16  # a side; between its directions, a ball then reaches 0.4% too far


class _Sampled(Node):
    is_convex = False

    @property
    def structure_key(self) -> object:
        return self


class Voxels(_Sampled):
    """Trilinear (in 2D, bilinear) interpolation of samples on a lattice.

    The interpolant can be steeper than the field that was sampled, up to `lipschitz`, so rays take
    shorter steps near the surface. Samples of true distances are continued as such, through the
    large cells of the margin and beyond them.
    """

    name = "voxels"
    quality = "estimate"
    is_lipschitz = False
    has_safe_step = has_rough_box = True

    def __init__(self, values: FloatArray, lattice: Lattice) -> None:
        self.dim, self.values, self.lattice = values.ndim, np.asarray(values, np.float32), lattice
        super().__init__(())
        core = tuple(slice(lattice.rim, lattice.rim + count + 1) for count in lattice.cells)
        axis_slopes = [
            abs(np.diff(self.values[core], axis=k)).max() / step
            for k, step in enumerate(lattice.step)
        ]
        self.lipschitz = max(float(np.linalg.norm(axis_slopes)), 1.0)
        self.is_distance = max(axis_slopes) < 1.2  # the samples look like true distances

    def _value_table(self) -> Value:
        return Table(self.values.ravel())

    def sample_with(self, sampler: Sampler, p: Vec, *arguments: Any) -> Sample:
        lattice, table, shape = self.lattice, self.derived(Voxels._value_table), self.values.shape
        lo, hi = np.array([axis[[0, -1]] for axis in lattice.axes]).T
        clamped, is_continued = clamp(p, lo, hi), self.derived(Voxels._is_distance_outside)
        if is_continued:  # on the way to the middle, the nearest point of the shape changes less
            middle = (lo + hi) / 2
            excess = max_component(abs(p - middle) / (hi - middle))
            clamped = where(excess > 1, middle + (p - middle) / excess, p)
        cell = clamp(floor(lattice.index_of(clamped)), 0, np.subtract(shape, 2.0))
        start, end = lattice.point_at(cell), lattice.point_at(cell + 1)
        weights = (clamped - start) / (end - start)
        first = flat_index(to_int(cell), shape)
        corners = [
            table[first + flat_index(corner, shape)] for corner in product((0, 1), repeat=self.dim)
        ]
        value = extrapolate(_interpolated(corners, weights), distance(p, clamped))
        if is_continued:
            core_lo, core_hi = lattice.lo, lattice.lo + lattice.step * lattice.cells
            in_margin = as_value(
                [to_float((c < a) | (c > b)) for c, a, b in zip(p, core_lo, core_hi, strict=True)]
            )
            sags = (clamped - start) * (end - clamped)
            value = branch(
                max_component(in_margin) > 0,
                lambda: self._beyond(_interpolated(corners, weights, sags, in_margin), clamped, p),
                value,
            )
        value = maximum(value, max_component(maximum(lo - p, p - hi)))
        if not sampler.safe_steps:
            return Sample(value)
        is_far = self.is_distance & (value > 4 * float(lattice.step.max()))
        return Sample(value * where(is_far, 0.9, 1 / self.lipschitz))

    def _is_distance_outside(self) -> bool:
        """Whether the outermost samples are about as far as the shape's box, as distances are."""
        box, lattice = self.bounds(0), self.lattice
        if not lattice.rim or box.is_empty:
            return False
        ends = np.array([axis[[0, len(axis) // 2, -1]] for axis in lattice.axes])
        gaps = np.maximum(np.maximum(box.lo[:, None] - ends, ends - box.hi[:, None]), 0)
        outermost = self.values[np.ix_(*([0, count // 2, -1] for count in lattice.shape))]
        least = np.sqrt(sum(np.ix_(*gaps**2)))
        excess = (outermost - least)[least > 0]
        return bool(((excess > -lattice.step.max()) & (excess < 2 * box.radius)).all())

    def _support_table(self) -> Value:
        """How far the shape reaches from `lattice.lo`, for directions on a grid from -1 to 1."""
        directions = np.linspace(-1, 1, _SUPPORT_CELLS + 1)
        *axes, last = (
            axis - lo for axis, lo in zip(self.lattice.axes, self.lattice.lo, strict=True)
        )
        # The shape lies in the cells around these samples, of which each row's two ends suffice.
        is_in = self.values <= 0
        ends = last[[is_in.argmax(axis=-1), -1 - is_in[..., ::-1].argmax(axis=-1)]]
        reach = np.multiply.outer(ends, directions).max(axis=0)
        reach[~is_in.any(axis=-1)] = -np.inf
        for k in reversed(range(len(axes))):
            rows = np.moveaxis(reach, k, -1)
            reach = np.stack([(rows + u * axes[k]).max(axis=-1) for u in directions], axis=k)
        cell = sum(np.ix_(*(abs(directions) * step for step in self.lattice.step)))
        return Table((reach + cell).ravel())

    def _beyond(self, value: Float, clamped: Vec, p: Vec) -> Float:
        """A lower bound on the distance at p, from its value at a point c of the lattice.

        For each point q of the shape, with v = p - c, |p - q|^2 = |c - q|^2 + |v|^2 + 2 (c - q).v.
        The support function gives the most that q.v can be. It is convex, so interpolating it errs
        on the safe side.
        """
        away, shape = p - clamped, (_SUPPORT_CELLS + 1,) * self.dim
        scale, table = max_component(abs(away)), self.derived(Voxels._support_table)
        index = (safe_divide(away, scale) + 1) * (_SUPPORT_CELLS / 2)
        cell = clamp(floor(index), 0, _SUPPORT_CELLS - 1)
        first = flat_index(to_int(cell), shape)
        corners = [table[first + flat_index(c, shape)] for c in product((0, 1), repeat=self.dim)]
        gap = dot(clamped - self.lattice.lo, away) - scale * _interpolated(corners, index - cell)
        return sqrt(value * value + dot(away, away) + 2 * maximum(gap, 0))

    def array_length(self) -> tuple[int, int, str]:
        return self.values.size, 2**12, "samples"

    def bounds(self, level: float) -> Box:
        if not is_fixed(level):  # a shader would have to search the samples
            return Box.everything(self.dim)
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


def _interpolated(
    corners: list[Float], weights: Vec, sags: Vec | None = None, is_coarse: Vec | None = None
) -> Float:
    """Multilinear interpolation, or along the coarse axes that of distances outside a shape.

    A squared distance less |p|^2 is concave. So interpolating the square, less the sag of |p|^2
    below its chord, never overstates. It is exact while the nearest point stays the same.
    """
    for k in reversed(range(len(weights))):
        pairs = list(zip(corners[::2], corners[1::2], strict=True))
        corners = [lerp(a, b, weights[k]) for a, b in pairs]
        if sags is not None and is_coarse is not None:
            curved = [sqrt(lerp(a * a, b * b, weights[k]) - sags[k]) for a, b in pairs]
            corners = [where(is_coarse[k] > 0, *each) for each in zip(curved, corners, strict=True)]
    return corners[0]


class Contours(_Sampled):
    """The exact distance to directed edges that have the inside on their left.

    `search` finds the nearest, and may place several copies of an edge. `pseudonormals` holds the
    outward direction at both ends of each edge, which gives the sign where a vertex is nearest.
    If `search` has grids, `make_tree` gives what exported source has instead.
    """

    name, quality, dim = "contours", "exact", 2

    def __init__(
        self,
        edges: FloatArray,
        pseudonormals: FloatArray,
        search: EdgeGrids | EdgeTree,
        box: Box,
        make_tree: Callable[[FloatArray], EdgeTree] | None = None,
    ) -> None:
        self.edges, self.pseudonormals, self.search, self.box = edges, pseudonormals, search, box
        self._make_tree = make_tree
        super().__init__(())

    def _search_for(self, sampler: Sampler) -> EdgeGrids | EdgeTree | EveryEdge:
        if sampler.prune or self._make_tree is None:
            return self.search
        if len(self.edges) <= _MAX_LISTED_EDGES[sampler.dim]:
            return EveryEdge()
        return self.derived(Contours._tree)

    def _tree(self) -> EdgeTree:
        assert self._make_tree
        return self._make_tree(self.edges)

    def _edge_table(self) -> Value:
        return Table(self.edges)

    def _pseudonormal_table(self) -> Value:
        return Table(self.pseudonormals)

    def sample_with(self, sampler: Sampler, p: Vec2, *arguments: Any) -> Sample:
        edges = self.derived(Contours._edge_table)
        nearest, p = self._search_for(sampler).nearest(p, edges)
        edge = edges[nearest]
        t, offset = project_on_edge(p, edge)
        unsigned = sqrt(dot(offset, offset))
        direction = edge.zw - edge.xy
        pseudonormals = self.derived(Contours._pseudonormal_table)[nearest]
        # Unlike the square root above, this has a gradient on the edge itself.
        line_distance = cross_2d(p - edge.xy, direction) / distance(direction, vec2(0))
        outward = where(t < 0.5, pseudonormals.xy, pseudonormals.zw)
        vertex_distance = where(dot(offset, outward) < 0, -unsigned, unsigned)
        return Sample(where((t > 0) & (t < 1), line_distance, vertex_distance))

    def bounds(self, level: float) -> Box:
        return self.box.padded(level)

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        return f"contours(<{len(self.edges):,} edges>)"
