"""The methods of a world that make ropes, cloth, soft bodies, clusters and heaps."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
from numpy.typing import ArrayLike

from ...fields.analysis.subdivide import corner_signs
from ...kernels import Array
from ...lang.aliases import IntArray
from ...query.contacts import collide
from ...shape import Shape
from ..storage.particles import MAX_PARTICLES
from .constraints import ConstraintMethods
from .particles import PARTICLE_COLOR, ParticleMethods, ParticleOptions
from .simplex_mesh import (
    boundary_of,
    edges_of,
    fitted_to_surface,
    hinges_of,
    lattice_simplices,
    signed_volumes,
    triangulate_grid,
)
from .validation import Validator

_FULL_CLUSTER = 16  # up to this many particles, every pair gets a stick


class BuilderMethods(ParticleMethods, ConstraintMethods):
    """Each builder gives the ids of its particles, and also takes the options of `add_particles`.

    Without `self_collision` or a `group`, the particles of one object pass through each other.
    """

    __slots__ = ()

    def _group(self, group: int | None, self_collision: bool) -> int:
        """A new object's collision group: the given one, 0 with `self_collision`, or a new one."""
        if group is not None:
            return group
        return 0 if self_collision else -1 - self.particle_count

    def add_rope(
        self,
        start: ArrayLike,
        end: ArrayLike,
        links: int,
        *,
        length: float | None = None,
        compliance: float = 0,
        bending: float | None = None,
        self_collision: bool = False,
        velocities: ArrayLike = 0,
        mass: ArrayLike = 1,
        radius: ArrayLike = 0,
        drag: ArrayLike = 0,
        friction: ArrayLike = 0.5,
        static_friction: ArrayLike | None = None,
        restitution: ArrayLike = 0,
        color: ArrayLike = PARTICLE_COLOR,
        group: int | None = None,
        layer: int = 1,
        mask: int = -1,
    ) -> IntArray:
        """Adds a chain of sticks. One that is longer than its span starts as a hanging V.

        `bending` is the compliance of its angles. Left out, it bends freely.
        """
        check, group = self._validator("add_rope"), self._group(group, self_collision)
        a, b = check.vector("start", start), check.vector("end", end)
        count, span = check.integer("links", links, 1, MAX_PARTICLES), float(np.linalg.norm(b - a))
        total = span if length is None else check.real("length", length, minimum=span * (1 - 1e-9))
        _check_compliances(check, compliance=compliance, bending=bending)
        t = np.linspace(0, 1, count + 1)[:, None]
        depth = np.sqrt(max(total**2 - span**2, 0)) * np.minimum(t, 1 - t)
        points = a + (b - a) * t + _sag_direction(b - a, self._simulation.gravity) * depth
        options = ParticleOptions(
            velocities,
            mass,
            radius,
            drag,
            friction,
            static_friction,
            restitution,
            color,
            group,
            layer,
            mask,
        )
        ids = self._add_particles(check, points, options)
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
        corner: ArrayLike,
        across: ArrayLike,
        along: ArrayLike,
        resolution: int | Sequence[int],
        *,
        thickness: float | None = None,
        compliance: float = 0,
        bending: float | None = None,
        self_collision: bool = False,
        velocities: ArrayLike = 0,
        mass: ArrayLike = 1,
        radius: ArrayLike | None = None,
        drag: ArrayLike = 0,
        friction: ArrayLike = 0.5,
        static_friction: ArrayLike | None = None,
        restitution: ArrayLike = 0,
        color: ArrayLike = PARTICLE_COLOR,
        group: int | None = None,
        layer: int = 1,
        mask: int = -1,
    ) -> IntArray:
        """Adds a sheet whose sides run `across` and `along` from a corner.

        `resolution` is the number of particles along each side, and the ids come as that grid.
        It keeps `thickness` away from bodies: left out, a third of its spacing. `bending` is the
        compliance of its folds. Left out, it folds freely.
        """
        check, group = self._validator("add_cloth"), self._group(group, self_collision)
        origin = check.vector("corner", corner)
        u, v = check.vector("across", across), check.vector("along", along)
        sides = np.ravel(resolution).tolist() if np.shape(resolution) == (2,) else [resolution] * 2
        counts = [check.integer("resolution", each, 2, 2**12) for each in sides]
        _check_compliances(check, compliance=compliance, bending=bending)
        if bending is not None and self.dim == 2:
            raise check.fail("a sheet cannot fold in 2D, so it takes no bending")
        spacing = min(
            float(np.linalg.norm(side)) / (n - 1) for side, n in zip((u, v), counts, strict=True)
        )
        thickness = (
            spacing / 3 if thickness is None else check.real("thickness", thickness, minimum=0)
        )
        radius = thickness if radius is None else radius
        s, t = np.meshgrid(*(np.linspace(0, 1, n) for n in counts), indexing="ij")
        points = origin + s[..., None] * u + t[..., None] * v
        options = ParticleOptions(
            velocities,
            mass,
            radius,
            drag,
            friction,
            static_friction,
            restitution,
            color,
            group,
            layer,
            mask,
        )
        ids = self._add_particles(check, points, options).reshape(counts)
        faces = triangulate_grid(ids)
        self.add_sticks(edges_of(faces), compliance=compliance, collide=False, visible=False)
        self.add_faces(faces)
        if bending is not None:
            self.add_bending(hinges_of(faces), compliance=bending)
        return ids

    def add_soft_body(
        self,
        shape: Shape,
        spacing: float,
        *,
        compliance: float = 1e-4,
        damping: float = 0,
        velocities: ArrayLike = 0,
        mass: ArrayLike = 1,
        radius: ArrayLike | None = None,
        drag: ArrayLike = 0,
        friction: ArrayLike = 0.5,
        static_friction: ArrayLike | None = None,
        restitution: ArrayLike = 0,
        color: ArrayLike = PARTICLE_COLOR,
        group: int | None = None,
        layer: int = 1,
        mask: int = -1,
    ) -> IntArray:
        """Fills a shape with a lattice of springs that nearly keeps its volume.

        The outer particles lie on the surface. Left out, their radius is an eighth of the spacing.
        """
        check, group, dim = self._validator("add_soft_body"), self._group(group, False), self.dim
        _check_compliances(check, compliance=compliance, damping=damping)
        spacing = check.real("spacing", spacing, positive=True)
        radius = spacing / 8 if radius is None else radius
        points, cells, rim = _mesh_interior(check, shape, spacing)
        options = ParticleOptions(
            velocities,
            mass,
            radius,
            drag,
            friction,
            static_friction,
            restitution,
            color,
            group,
            layer,
            mask,
        )
        ids = self._add_particles(check, points, options)
        self.add_sticks(
            ids[edges_of(cells)],
            compliance=compliance,
            damping=damping,
            collide=False,
            visible=False,
        )
        # Far stiffer than the springs, but not rigid, or it could never come out of a tangle.
        volume_compliance = compliance * spacing ** (2 * dim - 2) / 300
        if dim == 3:
            self.add_volumes(ids[cells], compliance=volume_compliance)
            self.add_faces(ids[rim])
        else:
            self.add_areas(ids[cells], compliance=volume_compliance)
            self.add_faces(ids[cells])
        return ids

    def add_cluster(
        self,
        positions: ArrayLike,
        *,
        velocities: ArrayLike = 0,
        mass: ArrayLike = 1,
        radius: ArrayLike = 0,
        drag: ArrayLike = 0,
        friction: ArrayLike = 0.5,
        static_friction: ArrayLike | None = None,
        restitution: ArrayLike = 0,
        color: ArrayLike = PARTICLE_COLOR,
        group: int | None = None,
        layer: int = 1,
        mask: int = -1,
    ) -> IntArray:
        """Adds particles that sticks hold rigidly together."""
        check, group = self._validator("add_cluster"), self._group(group, False)
        points = check.points("positions", positions)
        options = ParticleOptions(
            velocities,
            mass,
            radius,
            drag,
            friction,
            static_friction,
            restitution,
            color,
            group,
            layer,
            mask,
        )
        ids, hubs = self._add_particles(check, points, options), list(range(len(points)))
        if len(points) > _FULL_CLUSTER:  # the others are then tied only to the outermost ones
            directions = np.vstack([corner_signs(self.dim), np.eye(self.dim), -np.eye(self.dim)])
            hubs = np.unique((points @ directions.T).argmax(axis=0)).tolist()
        rest = np.setdiff1d(np.arange(len(points)), hubs)
        self.add_sticks(ids[np.array(list(combinations(hubs, 2)), int)])
        self.add_sticks(ids[np.array(list(product(rest, hubs)), int)], collide=False, visible=False)
        return ids

    def fill(
        self,
        shape: Shape,
        radius: float,
        *,
        velocities: ArrayLike = 0,
        mass: ArrayLike = 1,
        drag: ArrayLike = 0,
        friction: ArrayLike = 0.5,
        static_friction: ArrayLike | None = None,
        restitution: ArrayLike = 0,
        color: ArrayLike = PARTICLE_COLOR,
        group: int = 0,
        layer: int = 1,
        mask: int = -1,
    ) -> IntArray:
        """Adds as many loose particles as fit in a shape, on a slightly jittered grid."""
        check = self._validator("fill")
        radius = check.real("radius", radius, positive=True)
        points = _lattice(check, shape, 2.1 * radius, covers=False).reshape(-1, self.dim)
        points += (
            np.random.default_rng(self.particle_count).uniform(-0.05, 0.05, points.shape) * radius
        )
        points = points[shape(points) < 0]
        points = points[collide(shape, points, 0).depth >= 0.95 * radius]
        options = ParticleOptions(
            velocities,
            mass,
            radius,
            drag,
            friction,
            static_friction,
            restitution,
            color,
            group,
            layer,
            mask,
        )
        return self._add_particles(check, points, options)


def _check_compliances(check: Validator, **given: float | None) -> None:
    """Validates these values before any particle is added, so that an error changes nothing."""
    for name, value in given.items():
        check.real(name, value or 0, minimum=0)


def _sag_direction(span: Array, down: Array) -> Array:
    """A unit vector across the span, as near to `down` as can be."""
    along = span / (np.linalg.norm(span) or 1)
    across = [each - along * (each @ along) for each in (down, *np.eye(len(span)))]
    first = next(each for each in across if np.linalg.norm(each) > 1e-6)
    return first / np.linalg.norm(first)


def _lattice(check: Validator, shape: Shape, spacing: float, covers: bool) -> Array:
    """A grid of points, centred on a shape's box. It `covers` the box, or else fits inside it."""
    lo, hi = check.shape(shape).bounds
    if not np.isfinite(hi - lo).all():
        raise check.fail("the shape must be bounded, and not empty")
    cells = (hi - lo) / spacing
    counts = np.ceil(cells - 1e-9) + 1 if covers else np.floor(cells + 0.05)
    if counts.prod() > MAX_PARTICLES:
        raise check.fail(f"that takes a grid of more than {MAX_PARTICLES:,} points")
    axes = [
        (np.arange(n) - (n - 1) / 2) * spacing + middle
        for n, middle in zip(counts, (lo + hi) / 2, strict=True)
    ]
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)


def _mesh_interior(check: Validator, shape: Shape, spacing: float) -> tuple[Array, Array, Array]:
    """Points, the triangles or tetrahedra among them that fill the shape, and their boundary."""
    lattice, dim = _lattice(check, shape, spacing, covers=True), check.dim
    points, cells = lattice.reshape(-1, dim), lattice_simplices(lattice.shape[:-1])
    cells = cells[collide(shape, points[cells].mean(axis=1), 0).hit]
    if not len(cells):
        raise check.fail("no cell of this spacing lies in the shape")
    used, cells = np.unique(cells, return_inverse=True)
    points, cells = points[used], cells.reshape(-1, dim + 1)
    is_inverted = signed_volumes(points[cells]) < 0
    cells[is_inverted, :2] = cells[is_inverted, 1::-1]
    rim = boundary_of(cells)
    return fitted_to_surface(shape, points, cells, np.unique(rim), spacing), cells, rim
