"""Makes a `MeshSurface` of any triangles: it welds, repairs and trims them, and builds trees."""

import numpy as np

from ...fields.nodes.triangles import MeshSurface
from ...kernels import (
    Array,
    Float32,
    Rows,
    UInt32,
    Vec,
    allocate,
    as_floats,
    as_vecs,
    compile_together,
    dot,
    helper,
    kernel,
    maximum,
    minimum,
    splat,
    triangle_queries,
    triangle_tree,
)
from ...kernels.triangle_tree import (
    Face,
    as_faces,
    build_tree,
    corners_of,
    spatial_order,
    unit_normal,
)
from .. import half_edges
from ..half_edges import points_of, welded
from . import crossings
from .parts import repair
from .trimming import Trimmed, Trimming

MAX_FACES = 2**24

_FARTHEST = 1e18  # float32 holds the square of this
_COSINE_MARGIN = 0.05  # for the rounding of a normal, and of the way to a point
_NEVER = 2.0  # no cosine exceeds it
_FEW_CHANGES = 1 / 256  # if trimming changes no more of the faces, their order is still good

compile_together(half_edges, triangle_tree, crossings, triangle_queries)


def surface_of(points: Array, faces: Array) -> MeshSurface:
    """It raises a ValueError whose message speaks of the mesh as "it"."""
    if len(faces) > MAX_FACES:
        raise ValueError(f"it has {len(faces):,} faces, and the most is {MAX_FACES:,}")
    vertices, faces = welded(points, faces)
    lo, hi = (np.array([end(each) for each in points_of(vertices).T]) for end in (np.min, np.max))
    if not (abs(np.array([lo, hi])) < _FARTHEST).all() or not (hi > lo).any():
        raise ValueError("its vertices must be finite, and not all the same")
    origin, half_size = (lo + hi) / 2, (hi - lo) / 2
    as_floats(vertices)[:] -= np.append(origin, 0)
    trimming = Trimming(repair(vertices, faces), float(np.linalg.norm(half_size)))
    trimmed, vertices, tree = trimming.trimmed(), trimming.mesh.vertices, trimming.tree
    cosines, is_thin = _min_cosines(vertices, trimmed.faces, trimmed.wild), trimmed.is_thin
    if trimmed.faces is not trimming.mesh.faces or len(trimmed.pieces) or not trimmed.is_kept.all():
        corners = np.arange(3 * len(trimmed.pieces), dtype=np.int32).reshape(-1, 3) + len(vertices)
        vertices = np.concatenate([vertices, as_vecs(trimmed.pieces)])
        faces = np.concatenate([trimmed.faces, corners])
        order = _surface_order(vertices, faces, trimmed)
        tree = build_tree(vertices, faces.take(order, axis=0))
        cosines = np.pad(cosines, (0, len(corners)), constant_values=_NEVER).take(order)
        is_thin = is_thin.take(order)
    return MeshSurface(origin, half_size, tree, cosines, trimming.solid, is_thin)


def _surface_order(vertices: Array, faces: Array, trimmed: Trimmed) -> Array:
    """The kept faces and the pieces, in an order for their tree. A face may occur twice."""
    is_kept, places = trimmed.is_kept, np.arange(len(faces), dtype=np.int32)
    settled, moving = places[:0], places[len(is_kept) :]
    if len(faces) - np.count_nonzero(is_kept) <= _FEW_CHANGES * len(faces):
        # A kept face takes the place of each that is gone, and the pieces come last.
        settled = np.maximum.accumulate(np.where(is_kept, places[: len(is_kept)], is_kept.argmax()))
    else:
        moving = np.concatenate([np.flatnonzero(is_kept), moving])
    if not len(settled) + len(moving):
        raise ValueError("its faces have no area")
    return np.concatenate([settled, moving[spatial_order(vertices, faces.take(moving, axis=0))]])


def _min_cosines(vertices: Array, faces: Array, wild: Array) -> Array:
    """`MeshSurface.min_cosines`.

    Where a vertex or an edge is nearest, the way to the point is a positive sum of the normals
    around it, or the opposite of one. If those fit in a box of diagonal d, no two have a cosine
    below 1 - d^2 / 2. So a cosine that is further from 0 than that has the right sign.
    """
    bounds, cosines = allocate(Vec, 2 * len(vertices)), np.empty(len(faces), np.float32)
    _bound_cosines(vertices, as_faces(faces), wild.astype(int), bounds, cosines)
    return cosines


@kernel
def _bound_cosines(
    vertices: Rows[Vec], faces: Rows[Face], wild: Rows[int], bounds: Rows[Vec], out: Rows[Float32]
) -> None:
    for k in range(len(vertices)):
        bounds[2 * k], bounds[2 * k + 1] = splat(1), splat(-1)
    for k in wild:
        bounds[2 * k], bounds[2 * k + 1] = splat(-1), splat(1)
    for k in range(len(faces)):
        face = faces[k]
        a, b, c = corners_of(vertices, face)
        normal = unit_normal(a, b, c)
        lo, hi = (normal, normal) if dot(normal, normal) > 0 else (splat(-1), splat(1))
        _widen(bounds, face.a, lo, hi)
        _widen(bounds, face.b, lo, hi)
        _widen(bounds, face.c, lo, hi)
    for k in range(len(faces)):
        face = faces[k]
        widest = max(_spread(bounds, face.a), _spread(bounds, face.b), _spread(bounds, face.c))
        out[k] = widest / 2 - 1 + _COSINE_MARGIN


@helper
def _widen(bounds: Rows[Vec], vertex: int, lo: Vec, hi: Vec) -> None:
    at = UInt32(2 * vertex)
    bounds[at], bounds[at + 1] = minimum(bounds[at], lo), maximum(bounds[at + 1], hi)


@helper
def _spread(bounds: Rows[Vec], vertex: int) -> float:
    diagonal = bounds[2 * vertex + 1] - bounds[2 * vertex]
    return dot(diagonal, diagonal)
