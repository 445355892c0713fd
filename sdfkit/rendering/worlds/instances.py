"""Turns a world's snapshot into the items of an `InstanceBVH`."""

from typing import NamedTuple

import numpy as np

from ...fields.analysis.subdivide import corner_signs
from ...fields.nodes.booleans import DEFAULT_FINISH
from ...fields.nodes.primitive import Primitive
from ...kernels import Array
from ...physics.snapshot import ShapeSnapshot, Snapshot
from ...shape import Shape
from ...support.colors import parse_color
from .instanced_shapes import InstancedShape
from .item_layout import GeometryColumns, ItemKind, MaterialColumns
from .item_list import ItemList, blank_rows

UNBOUNDED = 1e5  # a body with this half size counts as infinite

_BODY_COLORS = ("#ef8a4c", "#f2c14e", "#58b09c", "#5b8fd9", "#d95d7a", "#9a7fd1")
_COLLIDER_COLOR, _SPRING_COLOR = "#c3c8d2", "#5a6273"
_THINNEST = 0.004  # the least radius to draw a line with, as a share of the picture's radius
_MAX_ARGUMENTS = GeometryColumns.ARGUMENTS.stop - GeometryColumns.ARGUMENTS.start


class ShapeSet(NamedTuple):
    """The key of a world's GL shader: worlds with equal sets share it."""

    shapes: tuple[InstancedShape, ...]
    has_finish: bool


def _visible_shapes(snapshot: Snapshot) -> dict[int, ShapeSnapshot]:
    indices = dict.fromkeys(snapshot.shape_indices[snapshot.is_visible].tolist())
    return {index: snapshot.shapes[index] for index in indices}


def _instanced(shape: ShapeSnapshot) -> InstancedShape:
    """A primitive is drawn by its formula, so that those of all sizes share their code."""
    fits = 0 < sum(each.size for each in shape.arguments) <= _MAX_ARGUMENTS
    if fits and isinstance(shape.node, Primitive):
        return shape.node.kind.formula
    return shape.node.derived(Shape)


def shape_set(snapshot: Snapshot) -> ShapeSet:
    visible = _visible_shapes(snapshot).values()
    shapes = tuple(dict.fromkeys(map(_instanced, visible)))
    return ShapeSet(shapes, any(each.has_finish for each in visible))


class BodyBoxes(NamedTuple):
    """The oriented bounding box of each body in a snapshot."""

    half_sizes: Array
    corners: Array  # eight for each, in the world


def body_boxes(snapshot: Snapshot) -> BodyBoxes:
    boxes = np.reshape([(each.center, each.half_size) for each in snapshot.shapes], (-1, 2, 3))
    centers, halves = boxes[snapshot.shape_indices].swapaxes(0, 1)
    local = centers[:, None] + corner_signs(3) * halves[:, None]
    corners = snapshot.origins[:, None] + np.einsum("nij,nkj->nki", snapshot.rotations, local)
    return BodyBoxes(halves, corners)


class WorldItems:
    """What is visible in a snapshot. It holds only arrays, so it is cheap to send to a worker."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._dim, self._springs = snapshot.dim, snapshot.springs
        self._positions, self._radii, self._colors = (
            snapshot.positions,
            snapshot.radii,
            snapshot.colors,
        )
        self._sticks, self._faces = snapshot.sticks, snapshot.faces
        self._is_ball = np.ones(len(snapshot.positions), bool)
        if len(snapshot.faces):  # the particles of cloth, and those inside a soft body, are hidden
            self._is_ball[snapshot.faces] = self._is_ball[snapshot.hidden_sticks] = False
        visible = snapshot.is_visible
        self._half_sizes, self._corners = (each[visible] for each in body_boxes(snapshot))
        self._origins, self._ups = snapshot.origins[visible], snapshot.rotations[visible, :, 1]
        self._geometry, self._materials = _body_rows(snapshot)

    @property
    def hull_points(self) -> Array:
        """Points for the camera to frame: those of finite things, and the nearest of each plane."""
        is_axis = np.arange(3) < self._dim
        is_finite = self._half_sizes.max(axis=1, initial=0) < UNBOUNDED
        pad = self._radii.max(initial=0) * is_axis
        points = np.vstack(
            [
                self._positions - pad,
                self._positions + pad,
                *self._corners[is_finite],
                *self._springs,
            ]
        )
        if not len(points):
            return corner_signs(3) * is_axis
        is_plane = self._half_sizes.min(axis=1, initial=np.inf, where=is_axis) >= UNBOUNDED
        middle, normals = points.mean(axis=0), self._ups[is_plane]
        heights = ((middle - self._origins[is_plane]) * normals).sum(axis=1, keepdims=True)
        points = np.vstack([points, middle - normals * heights])
        is_one_point = np.ptp(points, axis=0).max() <= 1e-9
        return points[0] + corner_signs(3) * is_axis if is_one_point else points

    def item_list(self, scale: float) -> ItemList:
        """The items to draw. `scale` is the picture's radius, which sets the thinnest lines."""
        items, thinnest = ItemList(), _THINNEST * scale
        positions, radii, colors = self._positions, self._radii, self._colors
        geometry = self._geometry.copy()
        sizes = np.minimum(np.linalg.norm(self._half_sizes, axis=1), scale)
        geometry[:, GeometryColumns.MAX_PENUMBRA] = 0.35 * sizes * (self._dim == 3)
        items.add(geometry, self._materials, self._corners)
        if len(faces := self._faces):
            thickness = np.maximum(radii[faces].min(axis=1), thinnest / 2)
            normals = _vertex_normals(positions, faces)[faces]
            items.add_triangles(positions[faces], thickness, colors[faces], normals)
        items.add_capsules(self._springs, thinnest, parse_color(_SPRING_COLOR))
        sticks, balls = self._sticks, self._is_ball
        thickness = np.maximum(0.6 * radii[sticks].min(axis=1), thinnest)
        items.add_capsules(positions[sticks], thickness, colors[sticks].mean(axis=1) * 0.9)
        thickness = np.where(radii > 0, radii, 2 * thinnest)[balls]
        items.add_capsules(positions[balls, None], thickness, colors[balls])
        return items


def _body_rows(snapshot: Snapshot) -> tuple[Array, Array]:
    """The rows of the visible bodies, in the geometry table and in the material table."""
    instanced, visible = shape_set(snapshot).shapes, snapshot.is_visible
    geometry, materials = blank_rows(len(snapshot.shapes))
    for index, shape in _visible_shapes(snapshot).items():
        drawn = _instanced(shape)
        geometry[index, GeometryColumns.KIND] = ItemKind.FIRST_SHAPE + instanced.index(drawn)
        if not isinstance(drawn, Shape):
            arguments = np.hstack(shape.arguments)
            geometry[index, GeometryColumns.ARGUMENTS][: len(arguments)] = arguments
        if shape.color is not None:
            geometry[index, GeometryColumns.IS_PAINTED] = 1
            materials[index, MaterialColumns.COLORS[0]] = shape.color
        finish = DEFAULT_FINISH if shape.finish is None else shape.finish
        materials[index, MaterialColumns.FINISH] = finish
    geometry, materials = (each[snapshot.shape_indices[visible]] for each in (geometry, materials))
    rotations, origins = snapshot.rotations[visible], snapshot.origins[visible]
    offsets = -np.einsum("ni,nij->nj", origins, rotations)
    to_local = np.concatenate([rotations, offsets[:, None]], axis=1).swapaxes(1, 2)
    geometry[:, GeometryColumns.TO_LOCAL] = to_local.reshape(-1, 12)
    palette = np.array([parse_color(each) for each in (*_BODY_COLORS, _COLLIDER_COLOR)])
    usual = palette[np.where(snapshot.is_dynamic, snapshot.ids % len(_BODY_COLORS), -1)[visible]]
    is_plain = geometry[:, GeometryColumns.IS_PAINTED] == 0
    materials[is_plain, MaterialColumns.COLORS[0]] = usual[is_plain]
    return geometry, materials


def _vertex_normals(positions: Array, faces: Array) -> Array:
    """The mean of the normals of the faces around each vertex, weighted by area."""
    corners, normals = positions[faces], np.zeros_like(positions)
    across = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    for k in range(3):
        normals[:, k] = np.bincount(faces.ravel(), across[:, k].repeat(3), len(normals))
    return normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
