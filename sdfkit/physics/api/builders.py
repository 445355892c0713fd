"""The methods of a world that make ropes, cloth, soft bodies, clusters and heaps."""

from collections.abc import Callable
from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from ...kernels import Array
from ...query.contacts import collide
from ...shape import Shape, field_of
from ..storage.particles import MAX_PARTICLES
from .constraints import Linking
from .validation import Checker

_FULL_CLUSTER = 16  # up to this many particles, every pair gets a stick


class Building(Linking):
    """Each gives the ids of its particles, and passes further options to `add_particles`."""

    add_particles: Callable[..., Array]

    def _add_own(self, positions: Array, self_collision: bool, options: dict[str, Any]) -> Array:
        group = 0 if self_collision else -1 - len(self.engine.particles)
        return self.add_particles(positions, **{"group": group, **options})

    def add_rope(
        self,
        start: Any,
        end: Any,
        links: int,
        *,
        length: float | None = None,
        compliance: float = 0,
        bending: float | None = None,
        self_collision: bool = False,
        **options: Any,
    ) -> Array:
        """A chain of sticks. One that is longer than its span starts as a V, in gravity's way.

        `bending` is the compliance of its angles. Left out, it bends freely.
        """
        check = Checker("add_rope", self.dim)
        a, b = check.vector("start", start), check.vector("end", end)
        count, span = check.whole("links", links, 1, MAX_PARTICLES), float(np.linalg.norm(b - a))
        total = span if length is None else check.real("length", length, least=span * (1 - 1e-9))
        _check_compliances(check, compliance=compliance, bending=bending)
        t = np.linspace(0, 1, count + 1)[:, None]
        depth = np.sqrt(max(total**2 - span**2, 0)) * np.minimum(t, 1 - t)
        ids = self._add_own(
            a + (b - a) * t + _sideways(b - a, self.engine.gravity) * depth, self_collision, options
        )
        self.add_sticks(
            np.column_stack([ids[:-1], ids[1:]]), rest_length=total / count, compliance=compliance
        )
        if bending is not None:
            self.add_angles(
                np.column_stack([ids[:-2], ids[1:-1], ids[2:]]), angle=0, compliance=bending
            )
        return ids

    def add_cloth(
        self,
        corner: Any,
        across: Any,
        along: Any,
        resolution: Any,
        *,
        thickness: float | None = None,
        compliance: float = 0,
        bending: float | None = None,
        self_collision: bool = False,
        **options: Any,
    ) -> Array:
        """A sheet with two sides from a corner, and a grid of this many particles along each.

        The ids come as that grid. It keeps `thickness` away from solids: left out, a third of
        its spacing. `bending` is the compliance of its folds. Left out, it folds freely.
        """
        check = Checker("add_cloth", self.dim)
        origin, u, v = (
            check.vector(*pair)
            for pair in (("corner", corner), ("across", across), ("along", along))
        )
        sides = resolution if np.shape(resolution) == (2,) else [resolution] * 2
        counts = [check.whole("resolution", each, 2, 2**12) for each in sides]
        _check_compliances(check, compliance=compliance, bending=bending)
        if bending is not None and self.dim == 2:
            raise check.fail("a sheet cannot fold in 2D, so it takes no bending")
        spacing = min(
            float(np.linalg.norm(side)) / (n - 1) for side, n in zip((u, v), counts, strict=True)
        )
        radius = spacing / 3 if thickness is None else check.real("thickness", thickness, least=0)
        s, t = np.meshgrid(*(np.linspace(0, 1, n) for n in counts), indexing="ij")
        places = origin + s[..., None] * u + t[..., None] * v
        ids = self._add_own(places, self_collision, {"radius": radius, **options}).reshape(counts)
        quads = np.stack([ids[:-1, :-1], ids[1:, :-1], ids[1:, 1:], ids[:-1, 1:]], axis=-1)
        # Diagonals alternate, so that it does not lean.
        is_odd = np.indices(quads.shape[:2]).sum(axis=0) % 2 == 1
        quads[is_odd] = np.roll(quads[is_odd], 1, axis=-1)
        faces = quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        self.add_sticks(_edges(faces), compliance=compliance, collide=False, visible=False)
        self.add_faces(faces)
        if bending is not None:
            self.add_bending(_hinges(faces), compliance=bending)
        return ids

    def add_soft_body(
        self,
        shape: Shape,
        spacing: float,
        *,
        compliance: float = 1e-4,
        damping: float = 0,
        **options: Any,
    ) -> Array:
        """A lattice of springs that all but keeps its volume, with its rim on the surface."""
        check, dim = Checker("add_soft_body", self.dim), self.dim
        _check_compliances(check, compliance=compliance, damping=damping)
        points = _lattice(check, shape, spacing := check.real("spacing", spacing, positive=True), 1)
        grid = np.arange(points.size // dim).reshape(points.shape[:-1])
        points, firsts = points.reshape(-1, dim), np.argwhere(np.ones(np.subtract(grid.shape, 1)))
        paths = np.array(
            [
                np.vstack([[0] * dim, np.cumsum(np.eye(dim, dtype=int)[list(order)], axis=0)])
                for order in permutations(range(dim))
            ]
        )
        # Each cube is cut along a diagonal, and mirrors its neighbours so that they fit.
        corners = firsts[:, None, None] + (paths ^ firsts[:, None, None] % 2)
        cells = grid[tuple(np.moveaxis(corners, -1, 0))].reshape(-1, dim + 1)
        cells = cells[collide(shape, points[cells].mean(axis=1), 0).hit]
        if not len(cells):
            raise check.fail("no cell of this spacing lies in the shape")
        used, cells = np.unique(cells, return_inverse=True)
        points, cells = points[used], cells.reshape(-1, dim + 1)
        is_inverted = _sizes(points[cells]) < 0
        cells[is_inverted, :2] = cells[is_inverted, 1::-1]
        rim = _boundary(cells)
        points = _fitted(shape, points, cells, np.unique(rim), spacing)
        ids = self._add_own(points, False, {"radius": spacing / 8, **options})
        self.add_sticks(
            ids[_edges(cells)], compliance=compliance, damping=damping, collide=False, visible=False
        )
        # Far stiffer than the springs. Rigid, it could never come out of a tangle.
        squeeze = compliance * spacing ** (2 * dim - 2) / 300
        if dim == 3:
            self.add_volumes(ids[cells], compliance=squeeze)
            self.add_faces(ids[rim])
        else:
            self.add_areas(ids[cells], compliance=squeeze)
            self.add_faces(ids[cells])
        return ids

    def add_cluster(self, positions: Any, **options: Any) -> Array:
        """Particles that sticks hold rigidly together."""
        points = Checker("add_cluster", self.dim).points("positions", positions)
        ids, hubs = self._add_own(points, False, options), list(range(len(points)))
        if len(points) > _FULL_CLUSTER:
            directions = np.array(list(product((-1, 1), repeat=self.dim)))
            hubs = np.unique(
                (points @ np.vstack([directions, np.eye(self.dim), -np.eye(self.dim)]).T).argmax(
                    axis=0
                )
            ).tolist()
        rest = np.setdiff1d(np.arange(len(points)), hubs)
        self.add_sticks(ids[np.array(list(combinations(hubs, 2)), int)])
        self.add_sticks(ids[np.array(list(product(rest, hubs)), int)], collide=False, visible=False)
        return ids

    def fill(self, shape: Shape, radius: float, **options: Any) -> Array:
        """As many loose particles as fit in a shape, on a slightly shaken grid."""
        check = Checker("fill", self.dim)
        radius = check.real("radius", radius, positive=True)
        points = _lattice(check, shape, 2.1 * radius, 0).reshape(-1, self.dim)
        points += (
            np.random.default_rng(len(self.engine.particles)).uniform(-0.05, 0.05, points.shape)
            * radius
        )
        points = points[shape(points) < 0]
        return self.add_particles(
            points[collide(shape, points, 0).depth >= 0.95 * radius], radius=radius, **options
        )


def _check_compliances(check: Checker, **given: Any) -> None:
    """Before any particle is added."""
    for name, value in given.items():
        check.real(name, value or 0, least=0)


def _sideways(way: Array, down: Array) -> Array:
    """A unit vector across `way`, as near to `down` as can be."""
    along = way / (np.linalg.norm(way) or 1)
    across = [each - along * (each @ along) for each in (down, *np.eye(len(way)))]
    first = next(each for each in across if np.linalg.norm(each) > 1e-6)
    return first / np.linalg.norm(first)


def _lattice(check: Checker, shape: Shape, spacing: float, extra: int) -> Array:
    """A grid of points over a shape's box."""
    if field_of(check.owner, shape).dim != check.dim:
        raise check.fail(f"shape must be {check.dim}D as the world is, got a {shape.dim}D one")
    lo, hi = shape.bounds
    if not np.isfinite(hi - lo).all():
        raise check.fail("the shape must be bounded, and not empty")
    counts = (
        np.ceil((hi - lo) / spacing - 1e-9) + 1 if extra else np.floor((hi - lo) / spacing + 0.05)
    )
    if counts.prod() > MAX_PARTICLES:
        raise check.fail(f"that takes a grid of more than {MAX_PARTICLES:,} points")
    axes = [
        (np.arange(n) - (n - 1) / 2) * spacing + middle
        for n, middle in zip(counts, (lo + hi) / 2, strict=True)
    ]
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)


def _sizes(corners: Array) -> Array:
    return np.linalg.det(corners[:, 1:] - corners[:, :1])


def _edges(cells: Array) -> Array:
    pairs = np.sort(cells[:, list(combinations(range(cells.shape[1]), 2))].reshape(-1, 2))
    keys = np.unique(pairs[:, 0] << 32 | pairs[:, 1])
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def _hinges(faces: Array) -> Array:
    """For each edge with two faces, its ends and the corners opposite."""
    sides = faces[:, [0, 1, 2, 1, 2, 0, 2, 0, 1]].reshape(-1, 3)
    keys = sides[:, :2].min(axis=1) << 32 | sides[:, :2].max(axis=1)
    order = np.argsort(keys, kind="stable")
    first = np.flatnonzero(np.diff(keys[order]) == 0)
    return np.column_stack([sides[order[first]], sides[order[first + 1], 2]])


def _boundary(cells: Array) -> Array:
    """The sides that only one cell has, facing outward."""
    order = (
        [[0, 1], [1, 2], [2, 0]]
        if cells.shape[1] == 3
        else [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]
    )
    sides = cells[:, order].reshape(-1, cells.shape[1] - 1)
    _, first, counts = np.unique(np.sort(sides), axis=0, return_index=True, return_counts=True)
    return sides[first[counts == 1]]


def _fitted(shape: Shape, points: Array, cells: Array, rim: Array, spacing: float) -> Array:
    """Draws the rim to the surface and evens out the rest, as far as that flattens no cell."""
    edges, dim = _edges(cells), points.shape[1]
    sources, targets = np.concatenate([edges, edges[:, ::-1]]).T
    for _ in range(12):
        sums = np.column_stack([np.bincount(sources, each[targets]) for each in points.T])
        goals = sums / np.bincount(sources)[:, None]
        goals[rim] = shape.closest_point(points[rim])
        shifts = (goals - points) / 2
        while (is_flat := _sizes((points + shifts)[cells]) < 0.01 * spacing**dim).any():
            shifts[cells[is_flat]] = 0
        points = points + shifts
    return points
