"""Sorts the faces of any mesh into closed, consistently wound parts, and open sheets."""

from typing import NamedTuple

import numpy as np

from ...kernels import Array, Int32, Rows, Vec, cross, dot, kernel, length
from ...kernels.hash_table import unordered_pair_keys
from ...kernels.triangle_tree import Face, as_faces, corners_of
from ...kernels.union_find import connected_components
from ..half_edges import BRANCHING, FREE, ends_of, is_collapsed, patches_of, points_of, twins_of
from .holes import caps, with_cracks_closed

# A part is a solid if its holes have less than this share of its area. A cube that lacks a side
# has 1/5, a hemisphere has 1/2, and a flat sheet 1.
_MAX_HOLE_SHARE = 1 / 3
_NO_THICKNESS = 2.0**-40  # as a share of a part's size


class RepairedMesh(NamedTuple):
    """A part is one of the closed ones, or SHEET. The largest has a positive volume."""

    vertices: Array
    faces: Array
    parts: Array  # of each face
    is_cap: Array  # whether a face closes a hole or a crack
    sizes: Array  # of each part: the square root of its area
    volumes: Array
    is_regular: bool  # whether each edge is known to have just two faces

    def in_order(self, order: Array) -> "RepairedMesh":
        faces, parts, is_cap = (
            a.take(order, axis=0) for a in (self.faces, self.parts, self.is_cap)
        )
        return self._replace(faces=faces, parts=parts, is_cap=is_cap)

    def twins(self) -> Array:
        return twins_of(self.faces, len(self.vertices))


SHEET = -1


def repair(vertices: Array, faces: Array) -> RepairedMesh:
    """Takes what `welded` gives."""
    collapsed, one_sided = is_collapsed(faces), len(vertices)
    faces = faces[~collapsed] if collapsed.any() else faces
    if not len(faces):
        raise ValueError("its faces have no area")
    twins = twins_of(faces, len(vertices))
    is_regular = bool(twins.min(initial=0) >= 0)
    if not is_regular and (twins == BRANCHING).any():
        vertices, faces = _without_duplicates(vertices, faces, twins)
        twins = twins_of(faces, len(vertices))
    given, is_given = faces, np.ones(len(faces), bool)
    if not is_regular and (twins == FREE).any():
        faces = with_cracks_closed(vertices, faces, twins)
        is_whole = ~is_collapsed(faces)
        faces, is_given = faces[is_whole], is_whole[: len(given)]
        twins = twins_of(faces, len(vertices))
    given_count = np.count_nonzero(is_given)

    parts, is_flipped, count, is_orientable = patches_of(faces, twins)
    areas, volumes = _measured(vertices, faces, parts, count)
    has_rims = not (is_regular and is_orientable)
    if is_flipped.any():  # each patch is wound as most of its area is
        against = _measured(vertices, faces[is_flipped], parts[is_flipped], count)[0]
        is_flipped ^= (2 * against > areas)[parts]
        faces = np.where(is_flipped[:, None], faces[:, ::-1], faces)
        twins = twins_of(faces, len(vertices)) if has_rims else twins
    is_solid = np.ones(count, bool)
    if has_rims:
        parts = _joined_at_branches(faces, twins, parts, areas)[parts]
        areas = _measured(vertices, faces, parts, count)[0]
        faces, parts, is_solid = _capped(vertices, faces, twins, parts, areas)
    if has_rims or is_flipped.any():
        volumes = _measured(vertices, faces, parts, count)[1]
    is_solid &= abs(volumes) > _NO_THICKNESS * areas**1.5
    volumes *= is_solid

    outward = -1 if volumes[abs(volumes).argmax()] < 0 else 1
    is_inverted = np.full(count, outward < 0)
    if len(vertices) > one_sided:  # a double-sided part has no inside out, and so is no cavity
        two_sided = np.unique(parts[faces[:, 0] >= one_sided])
        is_inverted[two_sided] = volumes[two_sided] < 0
    if is_inverted.any():
        faces = np.where(is_inverted[parts, None], faces[:, ::-1], faces)
        volumes = np.where(is_inverted, -volumes, volumes)
    is_cap = np.arange(len(faces)) >= given_count
    if not is_solid.all():  # a sheet stays as it was given
        sheets, kept = given[is_given][~is_solid[parts[:given_count]]], is_solid[parts]
        faces = np.concatenate([faces[kept], sheets])
        parts = np.pad(parts[kept], (0, len(sheets)), constant_values=SHEET)
        is_cap = np.pad(is_cap[kept], (0, len(sheets)))
    return RepairedMesh(vertices, faces, parts, is_cap, np.sqrt(areas), volumes, not has_rims)


def _without_duplicates(vertices: Array, faces: Array, twins: Array) -> tuple[Array, Array]:
    """Keeps one of each set of faces with the same corners.

    Faces that lie back to back are a double-sided surface, or a wall between solids. That gets
    vertices of its own, so that it does not branch off what is around it.
    """
    suspects = np.flatnonzero((twins.reshape(-1, 3) == BRANCHING).any(axis=1))
    corners = np.sort(faces[suspects])
    order = np.lexsort(corners.T)
    starts = np.flatnonzero(np.diff(corners[order], axis=0, prepend=-1).any(axis=1))
    alike = faces[suspects[order]]
    turns = np.sign(alike - np.roll(alike, 1, axis=1)).sum(axis=1)
    net = np.add.reduceat(turns, starts)
    single = np.where((net * turns[starts] < 0)[:, None], alike[starts, ::-1], alike[starts])
    if (net == 0).any():
        single[net == 0] += len(vertices)
        vertices = np.concatenate([vertices, vertices])
    return vertices, np.concatenate([np.delete(faces, suspects, axis=0), single])


def _unmatched(faces: Array, half_edges: Array, owners: Array) -> tuple[Array, Array]:
    """The ends and the owners of the half-edges that none of the same owner runs against."""
    ends, owner = ends_of(faces, half_edges), owners[half_edges // 3]
    keys = unordered_pair_keys(ends)
    order = np.lexsort((keys, owner))
    ends, owner = ends[order], owner[order]
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1) | np.diff(owner, prepend=-1))
    net = np.add.reduceat(np.sign(ends[:, 1] - ends[:, 0]), starts) if len(starts) else starts
    rising = np.sort(ends[starts])
    directed = np.where(net[:, None] > 0, rising, rising[:, ::-1])
    counts = abs(net).astype(int)
    return directed.repeat(counts, axis=0), owner[starts].repeat(counts)


def _joined_at_branches(faces: Array, twins: Array, patches: Array, areas: Array) -> Array:
    """The part of each patch, where patches that end at one edge from opposite sides continue.

    Those without free edges pair first, and then the larger. So a fin or a partition is left over.
    """
    ends, patch = _unmatched(faces, np.flatnonzero(twins == BRANCHING), patches)
    is_open = np.bincount(patches[np.flatnonzero(twins == FREE) // 3], minlength=len(areas)) > 0
    keys, rises = unordered_pair_keys(ends), ends[:, 0] < ends[:, 1]
    order = np.lexsort((-areas[patch], is_open[patch], rises, keys))
    keys, rises, patch = keys[order], rises[order], patch[order]
    first = np.searchsorted(keys, keys)
    falling = np.bincount(first, ~rises, len(keys)).astype(int)[first]
    partner = np.arange(len(keys)) - falling
    pairs = np.column_stack([patch, patch[partner]])[rises & (partner < first + falling)]
    return connected_components(len(areas), pairs).astype(np.int32)


def _capped(
    vertices: Array, faces: Array, twins: Array, parts: Array, areas: Array
) -> tuple[Array, Array, Array]:
    """The faces and their parts with caps added, and whether each part is a solid."""
    corners, points = faces.ravel(), points_of(vertices)
    rim, owner = _unmatched(faces, np.flatnonzero((twins < 0) | (corners == corners[twins])), parts)
    # No caps have less area than the rim encloses in any view, which rules out most sheets.
    start, end = points[rim.T] - points[rim[np.searchsorted(owner, owner), 0]]
    seen = [np.bincount(owner, each, len(areas)) for each in np.cross(start, end).T / 2]
    is_solid = np.linalg.norm(seen, axis=0) < _MAX_HOLE_SHARE * areas
    rim, owner = rim[is_solid[owner]], owner[is_solid[owner]]
    holed, starts = np.unique(owner, return_index=True)
    added = [caps(points, edges) for edges in np.split(rim, starts[1:])]
    owners = holed.repeat([len(each) for each in added[: len(holed)]])
    is_solid &= (
        _measured(vertices, np.vstack(added), owners, len(areas))[0] < _MAX_HOLE_SHARE * areas
    )
    return np.vstack([faces, *added]), np.concatenate([parts, owners]), is_solid


def _measured(vertices: Array, faces: Array, parts: Array, count: int) -> tuple[Array, Array]:
    """The area and the signed volume of each part."""
    (areas, volumes), apexes = np.zeros((2, count)), np.full(count, -1, np.int32)
    _measure(vertices, as_faces(faces), np.asarray(parts, np.int32), apexes, areas, volumes)
    return areas / 2, volumes / 6


@kernel
def _measure(
    vertices: Rows[Vec],
    faces: Rows[Face],
    parts: Rows[Int32],
    apexes: Rows[Int32],
    areas: Rows[float],
    volumes: Rows[float],
) -> None:
    """Sums cones from a vertex of the part, since those from a far origin would lose digits."""
    for k in range(len(faces)):
        (a, b, c), part = corners_of(vertices, faces[k]), parts[k]
        if apexes[part] < 0:
            apexes[part] = faces[k].a
        normal = cross(b - a, c - a)
        areas[part] += length(normal)
        volumes[part] += dot(normal, a - vertices[apexes[part]])
