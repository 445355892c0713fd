"""A field sampled on a coarse grid, which stands in for it away from the surface.

Pruning helps least where many parts are about equally far. Rays and shadows spend most of their
steps there, and need no exact value.
"""

from typing import Any

import numpy as np

from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.inputs import Derived, Settings
from ...lang.tables import column, table_type
from ...lang.types import vector
from ...lang.value import Value
from ...math.elementary import clamp, floor, maximum, minimum, rint, to_int, where
from ...math.interpolation import inverse_lerp_clamped, lerp
from ...math.vectors import distance, dot
from ..bounds import TreeBounds
from ..box import Box, Vector
from ..field import Field
from ..nodes.booleans import Union
from ..nodes.surface import Paint
from .grid import on_axes

_MANY_PARTS_FOR_RAYS = 20

_NODES = 2**18
_MARGIN = 0.3  # of the shape's radius
_MOST_SKIPS = 64


def is_worthwhile(field: Field) -> bool:
    """It takes a costly field that never overstates. One written out for export has no tables."""
    has_many = field.root.parts >= _MANY_PARTS_FOR_RAYS or any(
        n.parts >= _MANY_PARTS_FOR_RAYS for n in field.nodes
    )
    return bool(field.many_parts) and field.root.quality != "estimate" and has_many


def for_rays(field: Field) -> Field:
    """Neighbouring rays keep together, so for many of them pruning pays sooner."""
    return field.derived(_pruned_sooner) if field.many_parts else field


def _pruned_sooner(field: Field) -> Field:
    return Field(field.root, many_parts=_MANY_PARTS_FOR_RAYS)


class CoarseGrid:
    def __init__(self, field: Field) -> None:
        self.field, dim = field, field.dim
        self._endless = _endless_parts(field)

        def supplied(name: str, type: Any, compute: Any) -> Value:
            return Derived(name, type, compute, field.params.values()).read()

        self._origin = supplied("coarse_origin", vector(dim + 1), self._corner_and_spacing)
        self._last = supplied("coarse_last", vector(dim + 1), self._last_node_and_closedness)
        self._values = supplied("coarse", table_type(1), self._sample)
        self._values.node.attr.is_heavy = True

    def _box(self, settings: Settings) -> Box:
        box = self.field.bounds(settings, finite_parts=True)
        return (
            box.padded(_MARGIN * box.radius)
            if box.is_finite and box.radius
            else Box.ball(1, self.field.dim)
        )

    def _corner_and_spacing(self, settings: Settings) -> Vector:
        box = self._box(settings)
        return np.append(box.lo, (np.prod(box.hi - box.lo) / _NODES) ** (1 / self.field.dim))

    def _last_node_and_closedness(self, settings: Settings) -> Vector:
        box, spacing = self._box(settings), self._corner_and_spacing(settings)[-1]
        return np.append(
            np.ceil((box.hi - box.lo) / spacing), self.field.bounds(settings).is_finite
        )

    def _sample(self, settings: Settings) -> Vector:
        *corner, spacing = self._corner_and_spacing(settings)
        lasts = self._last_node_and_closedness(settings)[:-1]
        axes = [
            np.float32(start + np.arange(last + 1) * spacing)
            for start, last in zip(corner, lasts, strict=True)
        ]
        nodes = np.meshgrid(*axes, indexing="ij", sparse=True)
        return self.field.derived(on_axes)(*nodes, params=settings, backend="native").ravel()

    def _locate(self, p: Vec) -> tuple[Vec, Vec]:
        """p in units of the spacing, and the nearest such point on the grid."""
        place = (p - self._origin[:-1]) / self._origin[-1]
        return place, clamp(place, 0, self._last[:-1])

    def _at(self, node: Vec) -> Float:
        sides = self._last[:-1] + 1
        strides = (sides.y, 1) if len(node) == 2 else (sides.y * sides.z, sides.z, 1)
        index = clamp(to_int(dot(node, strides)), 0, to_int(dot(self._last[:-1], strides)))
        return column(self._values, index, 0)

    def skip(self, origin: Vec, direction: Vec, along: Float, far: Float, berth: Float) -> Float:
        """Goes on along a ray for as long as the grid proves that it clears all by `berth`."""
        spacing = self._origin[-1]

        def advance(i: Int, along: Float, is_near: Bool) -> tuple[Float, Bool]:
            place, held = self._locate(origin + direction * along)
            clear = self._at(rint(held)) - distance(place, rint(held)) * spacing - berth
            return along + maximum(clear - 0.05 * spacing, 0), clear < 0.4 * spacing

        return loop(
            _MOST_SKIPS, advance, along, False, until=lambda t, is_near: is_near | (t > far)
        )[0]

    def gap(self, p: Vec) -> Float:
        """The distance; but beside the grid, the finite parts count as filling their box."""
        if self._endless is None:
            return self.field.distance(p)
        place, held = self._locate(p)
        outside = distance(place, held)
        around = minimum(self._endless.distance(p), (outside + 1) * self._origin[-1])
        return branch(outside == 0, lambda: self.field.distance(p), around)

    def estimate(self, p: Vec) -> Float:
        """The distance: exact near the surface, and interpolated away from it."""
        place, held = self._locate(p)
        corner = clamp(floor(held), 0, self._last[:-1] - 1)

        def blend(offset: tuple[int, ...]) -> Float:
            if len(offset) == len(p):
                return self._at(corner + offset)
            return lerp(blend((*offset, 0)), blend((*offset, 1)), (held - corner)[len(offset)])

        spacing, outside = self._origin[-1], distance(place, held)
        rough = distance((maximum(blend(()), 0), 0), (0, outside * spacing))
        trust = inverse_lerp_clamped(spacing, 1.5 * spacing, rough)
        if self._endless:
            beside = minimum(self._endless.distance(p), rough)
            rough, trust = where(outside > 0, beside, rough), where(outside > 0, 1, trust)
        else:
            trust = where((outside > 0) & (self._last[-1] == 0), 0, trust)
        return lerp(branch(trust < 1, lambda: self.field.distance(p), 0), rough, trust)


def _endless_parts(field: Field) -> Field | None:
    """The likes of a floor, where they are plainly joined to the rest."""
    root = field.root
    while isinstance(root, Paint):
        root = root.child
    if field.bounds({}).is_finite or not (type(root) is Union and root.is_hard):
        return None
    boxes = [(each, TreeBounds(each)) for each in root.operands]
    endless = [
        each
        for each, extent in boxes
        if not (extent.bounds({}).is_finite or extent.bounds({}).is_empty)
    ]
    return Field(Union(endless, np.array(0.0))) if 0 < len(endless) < len(boxes) else None
