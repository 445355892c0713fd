"""`ItemList`: collects the items to draw, and builds the tables that an `InstanceBVH` reads."""

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, as_vecs
from ...kernels.bvh import build_bvh
from .instance_bvh import BVHTables
from .item_layout import GeometryColumns, ItemKind, MaterialColumns, NodeColumns


def blank_rows(count: int) -> tuple[Array, Array]:
    """Rows of the geometry table, and of the material table."""
    return (
        np.zeros((count, GeometryColumns.WIDTH), np.float32),
        np.zeros((count, MaterialColumns.WIDTH), np.float32),
    )


class ItemList:
    """The items of one frame. In 2D, later items are drawn over earlier ones."""

    def __init__(self) -> None:
        self._parts = [(*blank_rows(0), *np.zeros((2, 0, 3), np.float32))]

    def add(self, geometry: Array, materials: Array, corners: Array) -> None:
        """Adds rows. Each item's AABB is that of its `corners`, plus its radius and penumbra."""
        margin = geometry[:, GeometryColumns.RADIUS] + geometry[:, GeometryColumns.MAX_PENUMBRA]
        lo, hi = corners.min(axis=1) - margin[:, None], corners.max(axis=1) + margin[:, None]
        self._parts.append((geometry, materials, lo, hi))

    def add_capsules(self, ends: Array, radii: ArrayLike, colors: Array) -> None:
        """Adds capsules. `ends` has two points for each, or one for a ball."""
        geometry, materials = _simplex_rows(ItemKind.CAPSULE, ends, radii)
        materials[:, MaterialColumns.COLORS[0]] = colors
        self.add(geometry, materials, ends)

    def add_triangles(self, corners: Array, radii: Array, colors: Array, normals: Array) -> None:
        """Adds triangles, thickened by `radii`. Colours and normals are given for each corner."""
        geometry, materials = _simplex_rows(ItemKind.TRIANGLE, corners, radii)
        for k in range(3):
            materials[:, MaterialColumns.COLORS[k]] = colors[:, k]
            materials[:, MaterialColumns.NORMALS[k]] = normals[:, k]
        self.add(geometry, materials, corners)

    def tables(self, view_direction: Array, cutoff: float, pixel_width: float) -> BVHTables:
        """The BVH is ordered front to back along the view. The field is cut off at `cutoff`."""
        geometry, materials, lo, hi = map(np.concatenate, zip(*self._parts, strict=True))
        bvh = build_bvh(as_vecs(lo), as_vecs(hi), tuple(view_direction))
        nodes = np.zeros((max(len(bvh), 1), NodeColumns.WIDTH), np.float32)  # no table is empty
        filled = nodes[: len(bvh)]
        filled[:, NodeColumns.LO], filled[:, NodeColumns.HI] = bvh["lo"][:, :3], bvh["hi"][:, :3]
        filled[:, NodeColumns.SKIP], filled[:, NodeColumns.ITEM] = bvh["after"], bvh["item"]
        if not len(geometry):
            geometry, materials = blank_rows(1)
        return BVHTables(nodes, geometry, materials, np.array([len(bvh), cutoff, pixel_width]))


def _simplex_rows(kind: ItemKind, corners: Array, radii: ArrayLike) -> tuple[Array, Array]:
    geometry, materials = blank_rows(len(corners))
    for k, columns in enumerate(GeometryColumns.CORNERS):
        geometry[:, columns] = corners[:, min(k, corners.shape[1] - 1)]
    geometry[:, GeometryColumns.KIND], geometry[:, GeometryColumns.RADIUS] = kind, radii
    geometry[:, GeometryColumns.MAX_PENUMBRA] = np.multiply(radii, 0.5)
    return geometry, materials
