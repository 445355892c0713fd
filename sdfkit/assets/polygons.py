"""Cuts the polygons and strips of mesh files into triangles."""

import numpy as np

from ..kernels import Array
from ..support.files import extra


def checked_indices(indices: Array, count: int) -> Array:
    """Indices into so many vertices, as integers."""
    if indices.size and not 0 <= indices.min() <= indices.max() < count:
        raise ValueError("a face names a vertex that is not there")
    return indices.astype(np.int64, copy=False)


def triangulated(vertices: Array, corners: Array, sizes: Array) -> Array:
    """Triangles for polygons with so many corners each, which follow each other in `corners`.

    A polygon of fewer than three corners has no area, and is left out.
    """
    corners = checked_indices(corners, len(vertices))
    if (sizes == 3).all():
        return corners.reshape(-1, 3)
    starts, faces = np.cumsum(sizes) - sizes, [np.empty((0, 3), np.int64)]
    for size in np.unique(sizes[sizes >= 3]):
        faces += _triangles_of(vertices, corners[starts[sizes == size, None] + np.arange(size)])
    return np.concatenate(faces)


def fan(corners: Array) -> Array:
    """The triangles around the first corner. The corners run along the last axis."""
    hub = np.broadcast_to(corners[..., :1], corners[..., 2:].shape)
    return np.stack([hub, corners[..., 1:-1], corners[..., 2:]], axis=-1).reshape(-1, 3)


def strip(corners: Array) -> Array:
    """The triangles of each three successive corners, all facing as the first does."""
    faces = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
    faces[1::2] = faces[1::2, ::-1]
    return faces


def _triangles_of(vertices: Array, polygons: Array) -> list[Array]:
    """For polygons of one size: fans, except where those would fold over, as concave ones can."""
    if polygons.shape[1] == 3:
        return [polygons]
    spokes = vertices[polygons[:, 1:]] - vertices[polygons[:, :1]]
    areas = np.cross(spokes[:, :-1], spokes[:, 1:])
    normals = areas.sum(axis=1)
    folds = (np.einsum("ijk,ik->ij", areas, normals) < 0).any(axis=1)
    fans, others = fan(polygons[~folds]), polygons[folds]
    if polygons.shape[1] == 4:  # the other diagonal lies inside
        return [fans, fan(np.roll(others, 1, axis=1))]
    return [fans, *_ears(vertices, others, normals[folds])] if len(others) else [fans]


def _ears(vertices: Array, polygons: Array, normals: Array) -> list[Array]:
    """Clips ears off each polygon, seen along the axis nearest to its normal."""
    earcut = extra("mapbox_earcut").triangulate_float64
    axes = abs(normals).argmax(axis=1)
    planes = (axes[:, None] + (1, 2)) % 3
    # earcut's triangles run counter-clockwise, so it is given each polygon that way round
    is_clockwise = normals[np.arange(len(axes)), axes] < 0
    planes[is_clockwise] = planes[is_clockwise, ::-1]
    outlines = np.ascontiguousarray(vertices[polygons[..., None], planes[:, None]], float)
    ends = np.array(polygons.shape[1:], np.uint32)
    return [
        polygon[earcut(outline, ends)].reshape(-1, 3)
        for polygon, outline in zip(polygons, outlines, strict=True)
    ]
