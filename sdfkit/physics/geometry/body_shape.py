"""`BodyShape`: a user's shape, split into collision geometry, a local pose and a material."""

from typing import Any

import numpy as np

from ...fields.arguments import is_fixed
from ...fields.field import Field
from ...fields.node import Node
from ...fields.nodes.placement import Rotate, Translate
from ...fields.nodes.primitive import Primitive
from ...fields.nodes.surface import Color, Finish
from ...kernels import Array, padded
from ...lang.inputs import Settings
from ...shape import Shape
from ...shapes.polygons import sd_rectangle
from .collision_geometry import CAPSULES, PLANES, CollisionGeometry
from .pose import IDENTITY, Pose, rotation_in_3d


class BodyShape:
    """The outermost translations, rotations and constant paints are taken off the shape's tree.

    With `may_animate`, so are translations and rotations that follow Params. A collider then
    moves rigidly with them, and carries what lies on it.
    """

    def __init__(self, shape: Shape, may_animate: bool) -> None:
        self.shape, self._may_animate = shape, may_animate
        self.color: Array | None = None
        self.finish: Array | None = None
        self._placements: list[Node] = []  # the outermost first
        node = shape.node
        while isinstance(node, Translate | Rotate | Color | Finish):
            value, is_placement = node.arguments[0], isinstance(node, Translate | Rotate)
            if not (is_fixed(value) or (is_placement and may_animate)):
                break
            if is_placement:
                self._placements.append(node)
            elif isinstance(node, Color) and self.color is None:
                self.color = value
            elif isinstance(node, Finish) and self.finish is None:
                self.finish = value
            node = node.child
        if isinstance(node, Primitive) and not node.depends_on_params:
            node, placements = _in_standard_pose(node)
            self._placements += placements
        self.geometry = CollisionGeometry.of(node)
        self.is_animated = not all(is_fixed(each.arguments[0]) for each in self._placements)
        self.follows_params = self.is_animated or node.depends_on_params  # or the time
        self._fixed_pose = None if self._placements else IDENTITY
        if self._placements and not self.follows_params:
            self._fixed_pose = self._pose_for({})

    @staticmethod
    def of(shape: Shape, may_animate: bool) -> "BodyShape":
        return shape.field.derived(_split, shape, may_animate)

    def __reduce__(self) -> tuple[Any, ...]:
        return BodyShape.of, (self.shape, self._may_animate)

    def __deepcopy__(self, _: object) -> "BodyShape":
        return self

    def geometry_pose(self, settings: Settings) -> Pose:
        """The pose of the geometry in the space of the shape."""
        return self._fixed_pose or self._pose_for(settings)

    def _pose_for(self, settings: Settings) -> Pose:
        field = self.shape.field
        pose, value_of = IDENTITY, field.numbers(field.own(settings))
        for node in self._placements:
            value = value_of(node.arguments[0])
            if isinstance(node, Translate):
                pose = pose.compose(Pose(np.eye(3), padded(value)[:3]))
            else:
                pose = pose.compose(Pose(rotation_in_3d(value), np.zeros(3)))
        return pose


def _split(field: Field, shape: Shape, may_animate: bool) -> BodyShape:
    return BodyShape(shape, may_animate)


def _in_standard_pose(node: Primitive) -> tuple[Primitive, list[Node]]:
    """Moves the pose in the arguments of a rectangle, a capsule or a plane into placements."""
    if node.kind.formula is sd_rectangle:
        half_size, center, angle, corner_radius = node.arguments
        node = Primitive(node.kind, half_size, np.zeros(2), np.array(0.0), corner_radius)
        return node, [Translate([node], center), Rotate(node, angle)]
    if node.kind.formula in CAPSULES:
        (a, b, width), up = node.arguments, np.eye(node.dim)[1]
        half = np.linalg.norm(b - a) / 2
        node = Primitive(node.kind, up * -half, up * half, width)
        return node, [Translate([node], (a + b) / 2), _rotate_up_to(node, b - a if half else up)]
    if node.kind.formula in PLANES:
        (normal, offset), up = node.arguments, np.eye(node.dim)[1]
        normal = normal / size if (size := np.linalg.norm(normal)) else up
        node = Primitive(node.kind, up, np.array(0.0))
        return node, [Translate([node], normal * offset), _rotate_up_to(node, normal)]
    return node, []


def _rotate_up_to(node: Node, normal: Array) -> Rotate:
    if node.dim == 2:
        return Rotate(node, np.arctan2(-normal[0], normal[1]))
    axis = np.array([normal[2], 0, -normal[0]])
    angle = np.arctan2(np.linalg.norm(axis), normal[1])
    return Rotate(node, angle, axis if axis.any() else np.array([1.0, 0, 0]))
