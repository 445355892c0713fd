"""Finds the faces of a mesh, and the pieces of faces, that do not lie inside its solid."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ...kernels import Array
from ...kernels.triangle_queries import LINES, are_inside
from ...kernels.triangle_tree import TriangleTree, build_tree, spatial_order
from ..half_edges import BRANCHING, FREE, ends_of, patches_of, points_of
from .crossings import Faces, find_crossings, pieces_of
from .parts import SHEET, RepairedMesh

_ROUNDING = 2.0**-42  # of the mesh's radius: what is lost on the way to a height above a plane
_PROBE = 64  # so many roundings from a face, a point is surely on one side of it
_CONTACT = 2.0**-18  # of a part's size: a gap that the numbers in a file may open where parts abut
_SAMPLE_STRIDE = 256  # of the faces that must agree, in a patch that nothing crosses
_ENCLOSED_SHARE = 0.95  # of the faces of a cavity; the rest may stick out


class Trimmed(NamedTuple):
    """Faces and pieces are wound outward."""

    faces: Array
    is_kept: Array  # whether a face is surface as a whole
    pieces: Array  # the corners of those that are surface, of the other faces
    is_thin: Array  # for each face, and then each piece
    wild: Array  # the vertices around which the faces are not simply the boundary of the solid


class _Verdict(IntEnum):
    OUTWARD = 0
    INWARD = auto()  # the solid lies in front of it
    THIN = auto()  # the solid lies on neither side
    DROPPED = auto()
    UNCLEAR = auto()  # it is too narrow to tell, and to matter


class Trimming:
    """`mesh` is in the order of `tree`. `solid` is the tree without the sheets.

    An array by part ends with an entry for the sheets.
    """

    def __init__(self, mesh: RepairedMesh, radius: float) -> None:
        self._radius, self._rounding = radius, _ROUNDING * radius
        self._points = points_of(mesh.vertices)
        mesh = self._with_cavities_only(mesh)
        self.mesh = mesh = mesh.in_order(spatial_order(mesh.vertices, mesh.faces))
        self._is_sheet = mesh.parts == SHEET
        self.tree = self.solid = build_tree(mesh.vertices, mesh.faces)
        if self._is_sheet.any():
            self.solid = _tree_of(mesh.vertices, mesh.faces[~self._is_sheet])
        self._has_one_part = np.count_nonzero(mesh.volumes) == 1 and self.solid is self.tree

        contact = _CONTACT * np.append(mesh.sizes, mesh.sizes.max())
        self._is_thin = np.append(2 * abs(mesh.volumes) < contact[:-1] * mesh.sizes**2, True)
        # A part may abut itself if it has been capped, or welded together from several.
        is_joined = np.zeros(len(contact), bool)
        if not mesh.is_regular:
            is_joined[mesh.parts[np.flatnonzero(mesh.twins() == BRANCHING) // 3]] = True
            is_joined[mesh.parts[mesh.is_cap]] = True
        within = np.maximum(contact * is_joined, self._rounding)
        between = within if self._has_one_part else np.maximum(contact, self._rounding)
        known = Faces(mesh.parts, mesh.is_cap, between, within, self._rounding)
        self._crossings = found = find_crossings(self.tree, mesh.faces, known)

        # The widest gap beside a part's faces that counts as closed.
        self._gaps = np.where(self._is_thin | is_joined, contact, np.inf)
        one, other = mesh.parts[found["face"]], mesh.parts[found["other"]]
        np.minimum.at(self._gaps, one[one != other], found["tolerance"][one != other])
        self._gaps[self._gaps == np.inf] = 0

    def _with_cavities_only(self, mesh: RepairedMesh) -> RepairedMesh:
        """A part that is inside out is a cavity if the others enclose it, and else is turned."""
        if (mesh.volumes >= 0).all():
            return mesh
        is_inverted = np.append(mesh.volumes < 0, False)[mesh.parts]
        others = _tree_of(mesh.vertices, mesh.faces[~is_inverted & (mesh.parts != SHEET)])
        centers, normals, _ = _described(self._points[mesh.faces[is_inverted]])
        is_covered = are_inside(others, centers + normals * _PROBE * self._rounding, self._radius)
        parts, faces = mesh.parts[is_inverted], mesh.faces.copy()
        is_solid = np.bincount(parts, is_covered) < _ENCLOSED_SHARE * np.bincount(parts)
        turned = np.flatnonzero(is_inverted)[is_solid[parts]]
        faces[turned] = faces[turned, ::-1]
        return mesh._replace(faces=faces)

    def trimmed(self) -> Trimmed:
        mesh, is_thin = self.mesh, self._is_thin.take(self.mesh.parts)
        if self._has_one_part and mesh.is_regular and not len(self._crossings):
            nothing = np.empty((0, 3, 3))
            return Trimmed(mesh.faces, np.ones(len(is_thin), bool), nothing, is_thin, np.arange(0))
        verdicts, faces = self._verdicts_by_patch(), mesh.faces
        if (is_inward := verdicts == _Verdict.INWARD).any():
            faces = np.where(is_inward[:, None], faces[:, ::-1], faces)
        is_unclear = verdicts == _Verdict.UNCLEAR
        pieces, is_thin_piece = self._surface_pieces(np.flatnonzero(is_unclear))
        wild = faces[is_unclear | self._is_sheet | mesh.is_cap].ravel()
        if not mesh.is_regular:
            wild = np.append(wild, ends_of(mesh.faces, np.flatnonzero(mesh.twins() < 0)))
        is_kept = verdicts < _Verdict.DROPPED
        return Trimmed(faces, is_kept, pieces, np.append(is_thin & is_kept, is_thin_piece), wild)

    def _verdicts_by_patch(self) -> Array:
        """Each face's verdict, which is UNCLEAR if the face has to be judged alone.

        Faces that nothing crosses or touches are all surface, or none, as far as they hang
        together. So a few speak for the rest.
        """
        mesh, crossed = self.mesh, np.unique(self._crossings["face"])
        patches, count = mesh.parts, len(mesh.sizes)
        if len(crossed) or not mesh.is_regular or self._is_sheet.any():
            twins, cut = mesh.twins(), (3 * crossed[:, None] + np.arange(3)).ravel()
            twins[np.append(cut, twins[cut][twins[cut] >= 0])] = FREE
            patches, _, count, _ = patches_of(mesh.faces, twins)
        members = np.zeros(count, int)
        members[patches] = np.arange(len(patches))
        samples = np.setdiff1d(
            np.append(members, np.arange(0, len(patches), _SAMPLE_STRIDE)), crossed
        )
        verdicts = self._verdicts(self._points[mesh.faces[samples]], samples)
        verdicts[(verdicts == _Verdict.THIN) & self._is_sheet[samples]] = _Verdict.OUTWARD
        is_heard = np.zeros((count, len(_Verdict)), bool)
        is_heard[patches[samples], verdicts] = True
        is_heard[:, _Verdict.UNCLEAR] = False
        is_clear = (is_heard.sum(axis=1) == 1) & ~is_heard[:, _Verdict.THIN]
        return np.where(is_clear, is_heard.argmax(axis=1), _Verdict.UNCLEAR).astype(np.int8)[
            patches
        ]

    def _surface_pieces(self, chosen: Array) -> tuple[Array, Array]:
        """The pieces of these faces that are surface, and whether each is thin."""
        owners = np.searchsorted(chosen, self._crossings["face"])
        whole = self._points[self.mesh.faces[chosen]]
        pieces, sources = pieces_of(whole, self._crossings, owners, self._rounding)
        verdicts = self._verdicts(pieces, chosen[sources])
        pieces[verdicts == _Verdict.INWARD] = pieces[verdicts == _Verdict.INWARD, ::-1]
        is_thin = (verdicts == _Verdict.THIN) | self._is_thin[self.mesh.parts[chosen[sources]]]
        return pieces[verdicts < _Verdict.DROPPED], is_thin[verdicts < _Verdict.DROPPED]

    def _verdicts(self, triangles: Array, sources: Array) -> Array:
        """What each triangle is, by the points on either side of it. It lies in face `sources`."""
        (centers, normals, widths), probe = _described(triangles), _PROBE * self._rounding

        def sides(distances: Array | float, aside: Array | float = 0) -> Array:
            steps = np.stack([aside + normals, aside - normals]) * np.reshape(distances, (-1, 1))
            found = are_inside(self.solid, (centers + steps).reshape(-1, 3), self._radius)
            return found.reshape(2, -1)

        near, gaps = sides(probe), self._gaps[self.mesh.parts[sources]]
        # Straight ahead, a point could lie in a gap that meets the face squarely.
        beyond = sides(gaps + probe, np.array(LINES[0]) / 2) if gaps.any() else near
        is_sheet, is_loose_cap = self._is_sheet[sources], self.mesh.is_cap[sources] & ~beyond.any(0)
        cases = {
            _Verdict.UNCLEAR: (widths < probe) & ~is_sheet,
            _Verdict.DROPPED: np.where(is_sheet, near.any(0), beyond.all(0) | is_loose_cap),
            _Verdict.THIN: ~(near.any(0) | beyond.any(0) & ~is_sheet),
            _Verdict.INWARD: np.where(beyond.any(0), beyond[0], near[0] & ~near[1]),
        }
        return np.select(list(cases.values()), list(cases), _Verdict.OUTWARD)


def _tree_of(vertices: Array, faces: Array) -> TriangleTree:
    return build_tree(vertices, faces.take(spatial_order(vertices, faces), axis=0))


def _described(triangles: Array) -> tuple[Array, Array, Array]:
    """The centre, the unit normal and the least width of each triangle."""
    edges, tiny = triangles[:, [1, 2, 0]] - triangles, np.finfo(float).tiny
    normals = np.cross(edges[:, 0], edges[:, 1])
    areas, longest = np.linalg.norm(normals, axis=1), np.linalg.norm(edges, axis=2).max(axis=1)
    return triangles.mean(axis=1), normals / (areas[:, None] + tiny), areas / (longest + tiny)
