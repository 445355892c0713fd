"""A field sampled on a coarse grid, for empty-space skipping and for distant shadows.

Pruning helps least where many parts are about equally far. Rays and shadows spend most of their
steps there, and need no exact value.
"""

from itertools import product
from operator import getitem
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...lang.aliases import FloatArray
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.inputs import DerivedInput, Settings
from ...lang.tables import column, table_type
from ...lang.types import vector
from ...math.elementary import clamp, floor, maximum, minimum, rint, to_int, where
from ...math.interpolation import inverse_lerp_clamped, lerp
from ...math.vectors import distance, dot
from ..bounds import TreeBounds
from ..box import Box
from ..field import Field
from ..node import Node
from ..nodes.booleans import Boolean, Union
from ..nodes.stand_in import StandIn
from ..nodes.surface import Paint
from ..pruning.cells import BuiltOctree
from ..pruning.pruned import PrunedTree
from .grid import sample_grid

_MANY_PARTS_FOR_RAYS = 20  # leaves from which a boolean is pruned for coherent rays

_GRID_POINTS = 2**18
_MARGIN = 0.3  # of the shape's radius
_MAX_SKIPS = 64
_BOX_STEPS = (
    8  # in a radius; a moving shape's box snaps to these, so that the grid mostly stays put
)
_BLOCK = 2  # nodes along the side of a block, which is sampled again as a whole


def is_worthwhile(field: Field) -> bool:
    """Whether a coarse grid pays: the field is costly, never overstates, and may use tables."""
    if isinstance(field.root, StandIn):
        return field.root.traits.has_coarse_grid
    has_many = any(node.parts >= _MANY_PARTS_FOR_RAYS for node in field.nodes)
    return bool(field.many_parts) and field.root.quality != "estimate" and has_many


def for_rays(field: Field) -> Field:
    """The field with smaller booleans pruned too, which pays since nearby rays share tapes."""
    return field.derived(_pruned_sooner) if field.many_parts and field.root.is_large else field


def _pruned_sooner(field: Field) -> Field:
    return Field(field.root, many_parts=_MANY_PARTS_FOR_RAYS)


class _SampleTable(DerivedInput):
    is_heavy = True


class _Samples(NamedTuple):
    axes: list[FloatArray]
    values: FloatArray
    snapshot: BuiltOctree  # of the field's octree, for the same values of the Params


class CoarseGrid:
    """The samples around a field's finite parts.

    When a Param changes, they are taken again where the field's octree shows a difference. The
    others would come out the same to the bit, so the grid never depends on earlier values.
    """

    def __init__(self, field: Field) -> None:
        self.field, dim = field, field.dim
        self._unbounded = _unbounded_parts(field)
        self._earlier: _Samples | None = None

        params, row = field.params.values(), vector(dim + 1)
        self._origin = DerivedInput("coarse_origin", row, self._corner_and_spacing, params).read()
        self._last = DerivedInput(
            "coarse_last", row, self._last_index_and_is_bounded, params
        ).read()
        self._values = _SampleTable("coarse", table_type(1), self._sample, params).read()

    def _box(self, settings: Settings) -> Box:
        box = self.field.bounds(settings, finite_parts=True)
        if not (box.is_finite and box.radius):
            return Box.ball(1, self.field.dim)
        padded = box.padded(_MARGIN * box.radius)
        if not self.field.params:
            return padded
        step = 2 ** np.floor(np.log2(box.radius)) / _BOX_STEPS
        return Box(np.rint(padded.lo / step) * step, np.rint(padded.hi / step) * step)

    def _corner_and_spacing(self, settings: Settings) -> FloatArray:
        box = self._box(settings)
        return np.append(box.lo, (np.prod(box.hi - box.lo) / _GRID_POINTS) ** (1 / self.field.dim))

    def _last_index_and_is_bounded(self, settings: Settings) -> FloatArray:
        box, spacing = self._box(settings), self._corner_and_spacing(settings)[-1]
        return np.append(
            np.ceil((box.hi - box.lo) / spacing), self.field.bounds(settings).is_finite
        )

    def _sample(self, settings: Settings) -> FloatArray:
        *corner, spacing = self._corner_and_spacing(settings)
        lasts = self._last_index_and_is_bounded(settings)[:-1]
        axes = [
            (start + np.arange(last + 1) * spacing).astype(np.float32)
            for start, last in zip(corner, lasts, strict=True)
        ]
        earlier, snapshot = self._earlier, self._snapshot(settings)
        if earlier and snapshot and all(map(np.array_equal, axes, earlier.axes)):
            values, stale = earlier.values.copy(), _stale_nodes(axes, earlier.snapshot, snapshot)
            points = np.stack([*map(np.take, axes, stale)], axis=-1)
            values[stale] = self.field.distances(points, params=settings, backend="native")
        else:
            values = sample_grid(self.field, axes, settings, "native")
        self._earlier = snapshot and _Samples(axes, values, snapshot)
        return values.ravel()

    def _snapshot(self, settings: Settings) -> BuiltOctree | None:
        """The octree of a large boolean in which Params can move a few parts and not the rest."""
        root = _unpainted(self.field.root)
        if not (isinstance(root, Boolean) and root.parts >= _MANY_PARTS_FOR_RAYS):
            return None
        if not (root.depends_on_params and PrunedTree.of(root).is_mostly_still):
            return None
        tables = PrunedTree.of(root).tables.computed(settings)
        tables.octree(_GRID_POINTS)
        return tables.snapshot

    def _locate(self, p: Vec) -> tuple[Vec, Vec]:
        """p in units of the spacing, and the nearest such point on the grid."""
        local = (p - self._origin[:-1]) / self._origin[-1]
        return local, clamp(local, 0, self._last[:-1])

    def _at(self, node: Vec) -> Float:
        sides = self._last[:-1] + 1
        strides = (sides.y, 1) if len(node) == 2 else (sides.y * sides.z, sides.z, 1)
        index = clamp(to_int(dot(node, strides)), 0, to_int(dot(self._last[:-1], strides)))
        return column(self._values, index, 0)

    def skip(self, origin: Vec, direction: Vec, along: Float, far: Float, margin: Float) -> Float:
        """Advances `along` a ray while the grid proves that it clears the shape by `margin`."""
        spacing = self._origin[-1]

        def advance(i: Int, along: Float, is_near: Bool) -> tuple[Float, Bool]:
            local, clamped = self._locate(origin + direction * along)
            clearance = self._at(rint(clamped)) - distance(local, rint(clamped)) * spacing - margin
            return along + maximum(clearance - 0.05 * spacing, 0), clearance < 0.4 * spacing

        return loop(
            _MAX_SKIPS, advance, along, False, until=lambda t, is_near: is_near | (t > far)
        )[0]

    def gap(self, p: Vec) -> Float:
        """A lower bound on the distance. Outside the grid, only unbounded parts are evaluated."""
        if self._unbounded is None:
            return self.field.distance(p)
        local, clamped = self._locate(p)
        outside = distance(local, clamped)
        around = minimum(self._unbounded.distance(p), (outside + 1) * self._origin[-1])
        return branch(outside == 0, lambda: self.field.distance(p), around)

    def estimate(self, p: Vec) -> Float:
        """The distance: exact near the surface, and interpolated away from it."""
        local, clamped = self._locate(p)
        corner = clamp(floor(clamped), 0, self._last[:-1] - 1)

        def blend(offset: tuple[int, ...]) -> Float:
            if len(offset) == len(p):
                return self._at(corner + offset)
            return lerp(blend((*offset, 0)), blend((*offset, 1)), (clamped - corner)[len(offset)])

        spacing, outside = self._origin[-1], distance(local, clamped)
        interpolated = distance((maximum(blend(()), 0), 0), (0, outside * spacing))
        weight = inverse_lerp_clamped(spacing, 1.5 * spacing, interpolated)
        if self._unbounded:
            beside = minimum(self._unbounded.distance(p), interpolated)
            interpolated, weight = (
                where(outside > 0, beside, interpolated),
                where(outside > 0, 1, weight),
            )
        else:
            weight = where((outside > 0) & (self._last[-1] == 0), 0, weight)
        return lerp(branch(weight < 1, lambda: self.field.distance(p), 0), interpolated, weight)


def _stale_nodes(
    axes: list[FloatArray], old: BuiltOctree, new: BuiltOctree
) -> tuple[NDArray[np.intp], ...]:
    """The indices of the nodes in each block that meets a difference, or leaves the first root."""
    *middle, scale = new.cube
    local = [(axis - at) * scale for axis, at in zip(axes, middle, strict=True)]
    center, half = new.octree.differences(old.octree, (local[0][1] - local[0][0]) * _BLOCK / 2)
    spans = [
        (
            np.searchsorted(axis, at - half) // _BLOCK,
            (np.searchsorted(axis, at + half, "right") + _BLOCK - 1) // _BLOCK,
        )
        for axis, at in zip(local, center.T, strict=True)
    ]
    # Each cell marks the corners of its range of blocks, and running sums fill the range.
    marks = np.zeros([len(axis) // _BLOCK + 2 for axis in axes], int)
    for corner in product((0, 1), repeat=len(axes)):
        np.add.at(marks, tuple(map(getitem, spans, corner)), (-1) ** sum(corner))
    for index in range(len(axes)):
        marks = marks.cumsum(index)
    is_stale = marks > 0
    for index, axis in enumerate(local):
        is_stale = is_stale.take(np.arange(len(axis)) // _BLOCK, index)
        is_stale.swapaxes(0, index)[abs(axis) >= 1] = True
    return is_stale.nonzero()


def _unpainted(node: Node) -> Node:
    while isinstance(node, Paint):
        node = node.child
    return node


def _unbounded_parts(field: Field) -> Field | None:
    """The unbounded operands, such as a floor, of a hard union that has bounded ones too."""
    root = _unpainted(field.root)
    if field.bounds({}).is_finite or not (type(root) is Union and root.is_hard):
        return None
    boxes = [(each, TreeBounds(each)) for each in root.operands]
    unbounded = [
        each for each, tree in boxes if not (tree.bounds({}).is_finite or tree.bounds({}).is_empty)
    ]
    if not 0 < len(unbounded) < len(boxes):
        return None
    return Field(Union(unbounded, np.array(0.0)), is_native=field.is_native)
