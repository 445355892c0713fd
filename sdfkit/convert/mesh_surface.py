"""Finds the surface of a mesh: the faces, and pieces of faces, that are not inside its solid."""

from enum import IntEnum, auto

import numpy as np

from ..fields.nodes.triangles import MeshSurface
from ..kernels import (
    Array,
    Float32,
    Rows,
    Vec,
    allocate,
    as_floats,
    as_vecs,
    dot,
    kernel,
    maximum,
    minimum,
    splat,
)
from ..kernels.triangle_queries import are_inside
from ..kernels.triangle_tree import (
    Face,
    as_faces,
    build_tree,
    corners_of,
    spatial_order,
    unit_normal,
)
from .half_edges import FREE, ends_of, patches_of, points_of, twins_of, welded
from .mesh_crossings import Faces, find_crossings, pieces_of
from .mesh_repair import SHEET, RepairedMesh, repair

MAX_FACES = 2**24

_ROUNDING = 2.0**-42  # of the largest coordinate: what is lost on the way to a plane's height
_PROBE = 64  # so many roundings from a face, a point is surely on one side of it
_CONTACT = 2.0**-18  # of a part's size: a gap that the numbers in a file may open between parts
_SAMPLE_STRIDE = 64  # of the faces that must agree, in a patch that nothing crosses
_ENCLOSED_SHARE = 0.95  # of the faces of a cavity; the rest may lie flush with the outside
_COSINE_MARGIN = 0.05
_NEVER = 2.0  # no cosine exceeds it


def surface_of(points: Array, faces: Array) -> MeshSurface:
    """It raises a ValueError whose message speaks of the mesh as "it"."""
    if len(faces) > MAX_FACES:
        raise ValueError(f"it has {len(faces):,} faces, and the most is {MAX_FACES:,}")
    vertices, faces = welded(points, faces)
    lo, hi = (np.array([end(each) for each in points_of(vertices).T]) for end in (np.min, np.max))
    if not (abs(np.array([lo, hi])) < 1e18).all() or not (hi > lo).any():
        raise ValueError("its vertices must be finite, and not all the same")
    origin, reach = (lo + hi) / 2, float(np.linalg.norm(np.maximum(-lo, hi)))
    as_floats(vertices)[:] -= np.append(origin, 0)
    mesh = repair(vertices, faces)
    mesh = _with_cavities_only(_taken(mesh, spatial_order(mesh.vertices, mesh.faces)), reach)
    return _Trimming(mesh, reach).surface(origin, (hi - lo) / 2)


def _taken(mesh: RepairedMesh, chosen: Array) -> RepairedMesh:
    faces, parts, is_cap = (
        each.take(chosen, axis=0) for each in (mesh.faces, mesh.parts, mesh.is_cap)
    )
    return mesh._replace(faces=faces, parts=parts, is_cap=is_cap)


def _sorted(vertices: Array, faces: Array) -> Array:
    return faces.take(spatial_order(vertices, faces), axis=0)


def _with_cavities_only(mesh: RepairedMesh, reach: float) -> RepairedMesh:
    """A part that is inside out is a cavity if the others enclose it, and else is turned."""
    if (mesh.volumes >= 0).all():
        return mesh
    is_inverted = np.append(mesh.volumes < 0, False)[mesh.parts]
    others = _sorted(mesh.vertices, mesh.faces[~is_inverted & (mesh.parts != SHEET)])
    centers, normals, _ = _described(points_of(mesh.vertices)[mesh.faces[is_inverted]])
    within = centers + normals * _PROBE * _ROUNDING * reach
    is_covered = are_inside(build_tree(mesh.vertices, others), within, reach)
    parts = mesh.parts[is_inverted]
    is_solid = np.bincount(parts, is_covered) < _ENCLOSED_SHARE * np.bincount(parts)
    turned = np.flatnonzero(is_inverted)[is_solid[parts]]
    mesh.faces[turned] = mesh.faces[turned, ::-1]
    return mesh


def _described(triangles: Array) -> tuple[Array, Array, Array]:
    """The centre, the unit normal and the least width of each triangle."""
    edges = triangles[:, [1, 2, 0]] - triangles
    normals = np.cross(edges[:, 0], edges[:, 1])
    areas, longest = np.linalg.norm(normals, axis=1), np.linalg.norm(edges, axis=2).max(axis=1)
    tiny = np.finfo(float).tiny
    return triangles.mean(axis=1), normals / (areas[:, None] + tiny), areas / (longest + tiny)


class _Verdict(IntEnum):
    OUTWARD = 0
    INWARD = auto()  # the solid lies in front of it
    THIN = auto()  # the solid lies on neither side
    DROPPED = auto()
    UNCLEAR = auto()  # it is too narrow to tell, and to matter


class _Trimming:
    """A face is surface unless the solid lies on both of its sides."""

    def __init__(self, mesh: RepairedMesh, reach: float) -> None:
        self.mesh, self.reach, self.points = mesh, reach, points_of(mesh.vertices)
        self.probe, self.is_sheet = _PROBE * _ROUNDING * reach, mesh.parts == SHEET
        self.tree = build_tree(mesh.vertices, mesh.faces)
        self.solid_faces, self.solid = mesh.faces, self.tree
        if self.is_sheet.any():
            self.solid_faces = _sorted(mesh.vertices, mesh.faces[~self.is_sheet])
            self.solid = build_tree(mesh.vertices, self.solid_faces)
        self.has_one_part = np.count_nonzero(mesh.volumes) == 1 and self.solid is self.tree
        gaps = np.append(_CONTACT * mesh.sizes, _CONTACT * mesh.sizes.max())
        # Whether each part, and last the sheets, is too thin for rays to find an inside.
        self.is_thin = np.append(2 * abs(mesh.volumes) < gaps[:-1] * mesh.sizes**2, True)
        known = Faces(mesh.parts, mesh.is_cap, gaps * (not self.has_one_part), _ROUNDING * reach)
        self.crossings = find_crossings(self.tree, mesh.faces, known)

    def surface(self, origin: Array, half_size: Array) -> MeshSurface:
        mesh, vertices = self.mesh, self.mesh.vertices
        is_crossed = np.zeros(len(mesh.faces), bool)
        is_crossed[self.crossings["face"]] = True
        is_tame = ~(is_crossed | self.is_sheet | mesh.is_cap)
        faces, pieces = mesh.faces, np.empty((0, 3, 3))
        is_kept, is_thin_piece = np.ones(len(faces), bool), np.zeros(0, bool)
        twins = None if mesh.is_regular else twins_of(faces, len(vertices))
        if len(self.crossings) or not self.has_one_part:
            is_kept, is_inward, is_judged = self._judge_patches(is_crossed, twins)
            if is_inward.any():
                faces = np.where(is_inward[:, None], faces[:, ::-1], faces)
            is_tame &= is_judged
            if not is_judged.all():
                pieces, is_thin_piece = self._surface_pieces(np.flatnonzero(~is_judged))
        is_thin = self.is_thin.take(mesh.parts)
        wild = [faces[~is_tame].ravel()]
        if twins is not None:
            wild.append(ends_of(mesh.faces, np.flatnonzero(twins < 0)).ravel())
        cosines = _min_cosines(vertices, faces, np.concatenate(wild))
        tree = self.tree
        if len(pieces) or not is_kept.all() or faces is not mesh.faces:
            corners = np.arange(pieces.size // 3, dtype=np.int32).reshape(-1, 3) + len(vertices)
            vertices = np.concatenate([vertices, as_vecs(pieces)])
            faces = np.concatenate([faces[is_kept], corners])
            if not len(faces):
                raise ValueError("its faces have no area")
            order = spatial_order(vertices, faces)
            cosines = np.pad(cosines[is_kept], (0, len(pieces)), constant_values=_NEVER)[order]
            is_thin = np.concatenate([is_thin[is_kept], is_thin_piece])[order]
            faces = faces.take(order, axis=0)
            tree = build_tree(vertices, faces)
        return MeshSurface(origin, half_size, tree, cosines, self.solid, is_thin)

    def _judge_patches(self, is_crossed: Array, twins: Array | None) -> tuple[Array, Array, Array]:
        """Whether each face is kept, whether it faces inward, and whether its patch has told.

        Faces that nothing crosses or touches are all surface, or none, as far as they hang
        together. So a few speak for the rest.
        """
        faces, parts = self.mesh.faces, self.mesh.parts
        if not (len(self.crossings) or self.is_sheet.any()):
            patches, count = parts, len(self.mesh.sizes)
        else:
            twins = twins_of(faces, len(self.points)) if twins is None else twins
            is_cut = is_crossed.repeat(3) | is_crossed[twins // 3]
            patches, _, count, _ = patches_of(faces, np.where(is_cut, FREE, twins).astype(np.int32))
        members = np.zeros(count, int)
        members[patches] = np.arange(len(faces))
        samples = np.union1d(members, np.arange(0, len(faces), _SAMPLE_STRIDE))
        samples = samples[~is_crossed[samples]]
        verdicts = self._verdicts(self.points[faces[samples]], samples)
        is_heard = np.zeros((count, len(_Verdict)), bool)
        is_heard[patches[samples], verdicts] = True
        is_heard[:, _Verdict.UNCLEAR] = False
        is_judged, verdict = (is_heard.sum(axis=1) == 1)[patches], is_heard.argmax(axis=1)[patches]
        is_judged &= (verdict != _Verdict.THIN) | self.is_sheet
        return (
            is_judged & (verdict != _Verdict.DROPPED),
            is_judged & (verdict == _Verdict.INWARD),
            is_judged,
        )

    def _surface_pieces(self, chosen: Array) -> tuple[Array, Array]:
        """The pieces of these faces that are surface, wound outward, and whether each is thin."""
        owners = np.searchsorted(chosen, self.crossings["face"])
        pieces, sources = pieces_of(self.points[self.mesh.faces[chosen]], self.crossings, owners)
        verdicts = self._verdicts(pieces, chosen[sources])
        pieces[verdicts == _Verdict.INWARD] = pieces[verdicts == _Verdict.INWARD, ::-1]
        is_kept = (verdicts != _Verdict.DROPPED) & (verdicts != _Verdict.UNCLEAR)
        is_thin = (verdicts == _Verdict.THIN) | self.is_thin[self.mesh.parts[chosen[sources]]]
        return pieces[is_kept], is_thin[is_kept]

    def _verdicts(self, triangles: Array, sources: Array) -> Array:
        """What each triangle is, by the points on either side of it. It lies in face `sources`."""
        centers, normals, widths = _described(triangles)

        def sides(distances: Array | float) -> Array:
            steps = normals * np.reshape(distances, (-1, 1))
            points = np.concatenate([centers + steps, centers - steps])
            return are_inside(self.solid, points, self.reach).reshape(2, -1)

        # Parts that abut are one solid, so for those the points lie beyond any gap between them.
        parts, found = self.mesh.parts, self.crossings
        between = parts[found["face"]] != parts[found["other"]]
        gaps = np.full(len(self.is_thin), np.inf)
        np.minimum.at(gaps, parts[found["face"][between]], found["tolerance"][between])
        gaps = np.where(gaps < np.inf, gaps, 0)[parts[sources]] + self.probe
        front, back = sides(self.probe)
        is_buried = sides(gaps).all(axis=0) if between.any() else front & back
        is_sheet, is_loose = self.is_sheet[sources], ~(front | back)
        is_dropped = np.where(is_sheet, ~is_loose, is_buried | is_loose & self.mesh.is_cap[sources])
        cases = (widths < 8 * self.probe) & ~is_sheet, is_dropped, is_loose, front & ~back
        return np.select(
            cases,
            (_Verdict.UNCLEAR, _Verdict.DROPPED, _Verdict.THIN, _Verdict.INWARD),
            _Verdict.OUTWARD,
        )


def _min_cosines(vertices: Array, faces: Array, wild: Array) -> Array:
    """`MeshSurface.min_cosines`. The faces around a `wild` vertex are not simply a surface."""
    bounds, cosines = allocate(Vec, 2 * len(vertices)), np.empty(len(faces), np.float32)
    _bound_cosines(vertices, as_faces(faces), wild.astype(int), bounds, cosines)
    return cosines


@kernel
def _bound_cosines(
    vertices: Rows[Vec], faces: Rows[Face], wild: Rows[int], bounds: Rows[Vec], out: Rows[Float32]
) -> None:
    """A point that is nearest to a vertex or an edge lies, or lies against, a sum of the normals
    there. If those fit in a box of diagonal d < 2, no two have a cosine below 1 - d^2 / 2. So a
    cosine further from 0 than that has the right sign.
    """
    for k in range(len(vertices)):
        bounds[2 * k], bounds[2 * k + 1] = splat(1), splat(-1)
    for k in wild:
        bounds[2 * k], bounds[2 * k + 1] = splat(-1), splat(1)
    for k in range(len(faces)):
        a, b, c = corners_of(vertices, faces[k])
        normal = unit_normal(a, b, c)
        doubt = splat(1.0 if dot(normal, normal) == 0 else 0.0)
        for corner in (faces[k].a, faces[k].b, faces[k].c):
            bounds[2 * corner] = minimum(bounds[2 * corner], normal - doubt)
            bounds[2 * corner + 1] = maximum(bounds[2 * corner + 1], normal + doubt)
    for k in range(len(faces)):
        widest = 0.0
        for corner in (faces[k].a, faces[k].b, faces[k].c):
            diagonal = bounds[2 * corner + 1] - bounds[2 * corner]
            widest = max(widest, dot(diagonal, diagonal))
        out[k] = widest / 2 - 1 + _COSINE_MARGIN
