"""The part of a body's row that follows from its geometry alone, ready to be copied."""

from typing import NamedTuple

import numpy as np

from ...kernels import Array, allocate, padded
from ...lang.inputs import Settings
from ..geometry.collision_geometry import HUGE, CollisionGeometry, ShapeType
from ..geometry.mass import principal_moments, volume_properties
from ..geometry.pose import as_mat
from .records import BodyRow

_PLANE_WIDTH = 1e16  # beyond every coordinate that a world accepts


class BodyTemplate(NamedTuple):
    row: Array  # of one `BodyRow`, as bytes
    volume: float  # 0 for a collider, and for a shape that can have no mass


def blank_row() -> Array:
    row = allocate(BodyRow, 1)
    row["geometry_axes"] = row["principal_axes"] = as_mat(np.eye(3))
    row["is_awake"] = row["was_placed"] = row["is_in_flight"] = 1
    return row


def collider_template(geometry: CollisionGeometry, settings: Settings) -> BodyTemplate:
    row = _row_of(geometry, settings)
    if geometry.node.depends_on_params:  # a Param may give it any size
        row["bounds_center"], row["bounds_half"] = 0, padded([HUGE] * geometry.dim)
    return BodyTemplate(row.view(np.uint8), 0.0)


def dynamic_template(geometry: CollisionGeometry, settings: Settings) -> BodyTemplate:
    row, volume = _row_of(geometry, settings), geometry.cached(volume_properties, settings)
    row["local_center"], row["inner_center"] = padded(volume.centroid), padded(volume.inner_center)
    row["inner_radius"] = volume.inner_radius
    moments, axes = principal_moments(volume.inertia(1.0))
    row["gyration"], row["principal_axes"] = padded(moments), as_mat(axes)
    return BodyTemplate(
        row.view(np.uint8), float(volume.volume) if volume.inner_radius > 0 else 0.0
    )


def _row_of(geometry: CollisionGeometry, settings: Settings) -> Array:
    row, (center, half) = blank_row(), geometry.bounds(settings)
    if geometry.shape_type == ShapeType.PLANE:  # its depth is less, so that its top is not rounded
        center, half = np.array([0, -HUGE]), np.array([_PLANE_WIDTH, HUGE, _PLANE_WIDTH])
    row["bounds_center"], row["bounds_half"] = padded(center), padded(half[: geometry.dim])
    row["shape_type"], row["is_convex"] = geometry.shape_type, geometry.node.is_convex
    row["corner_radius"] = geometry.corner_radius
    return row
