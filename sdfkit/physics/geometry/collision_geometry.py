"""`CollisionGeometry`: a body's shape without its placement and paint.

Shapes that were built alike share one geometry, and so its mass properties and compiled queries.
"""

from collections.abc import Callable, Hashable, Sequence
from enum import IntEnum
from functools import cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from ...fields.arguments import type_of
from ...fields.field import Field
from ...fields.node import Node, Quality, bottom_up
from ...fields.nodes.primitive import KINDS, Primitive
from ...kernels import Array
from ...lang.inputs import Input, Settings, fingerprint
from ...lang.types import Type
from ...shapes.polygons import sd_half_plane, sd_rectangle
from ...shapes.polyhedra import sd_box, sd_plane
from ...shapes.round_2d import sd_circle
from ...shapes.round_3d import sd_capsule, sd_cylinder, sd_rounded_cylinder, sd_sphere
from ...shapes.strokes import sd_segment
from ...support.memo import Latest

T = TypeVar("T")

PLANES, CAPSULES = (sd_plane, sd_half_plane), (sd_capsule, sd_segment)
HUGE = 1e9  # the half size of the box that stands for an unbounded shape

_PLANE_HALF_SIZE = 1e6  # of the box under y = 0 that a renderer gets for a plane
_MAX_COMPARED_NODES = 256  # a larger tree is not compared with others, and so is never shared

_shared: WeakValueDictionary[Hashable, "CollisionGeometry"] = WeakValueDictionary()


class ShapeType(IntEnum):
    """All but SDF collide with each other in closed form. Each lies along its local y axis."""

    SDF = 0
    PLANE = 1
    BOX = 2
    CYLINDER = 3
    CAPSULE = 4
    SPHERE = 5


class CollisionGeometry:
    """`node` is the shape's tree, and `field` is what queries are compiled from.

    A primitive's `field` reads its sizes from inputs, whose values are in `arguments`. So all
    spheres share one compiled query, whatever their radii.
    """

    def __init__(self, node: Node) -> None:
        self.node, self.dim = node, node.dim
        self.shape_type, self.corner_radius = ShapeType.SDF, 0.0
        self.arguments: Settings = {}
        self._results: dict[Hashable, Latest[Any]] = {}
        if isinstance(node, Primitive) and _has_constant_arguments(node):
            formula: Any = node.kind.formula
            self.field = _generic_field(formula, node.quality, tuple(map(type_of, node.arguments)))
            self.arguments = {_input_name(k): each for k, each in enumerate(node.arguments)}
            self.shape_type, self.corner_radius = _type_and_rounding(node)
        else:
            self.field = Field(node)

    @staticmethod
    def of(node: Node) -> "CollisionGeometry":
        key = node.derived(_structure)
        geometry = _shared[key] = _shared.get(key) or CollisionGeometry(node)
        return geometry

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_nodes, (list(bottom_up(self.node)),)

    def __deepcopy__(self, _: object) -> "CollisionGeometry":
        return self

    def settings(self, world_settings: Settings) -> Settings:
        """The values of the inputs of `field`."""
        return self.arguments or self.field.own(world_settings)

    def fingerprint(self, settings: Settings) -> object:
        """A cache key: the values of the Params that the geometry depends on, or None."""
        return (
            fingerprint(self.field.params.values(), settings)
            if self.node.depends_on_params
            else None
        )

    def cached(
        self, compute: Callable[["CollisionGeometry", Settings], T], settings: Settings
    ) -> T:
        """`compute(self, settings)`, which runs again only when one of its Params has changed."""
        latest: Latest[T] = self._results.setdefault(compute, Latest())
        return latest.get(self.fingerprint(settings), lambda: compute(self, settings))

    def bounds(self, settings: Settings) -> tuple[Array, Array]:
        """The centre and the half size of its bounding box. Both are finite."""
        if self.shape_type == ShapeType.PLANE:
            return np.eye(self.dim)[1] * -_PLANE_HALF_SIZE, np.full(self.dim, _PLANE_HALF_SIZE)
        box = self.field.bounds(self.settings(settings))
        lo, hi = np.clip([box.lo, box.hi], -HUGE, HUGE) * (not box.is_empty)
        return (lo + hi) / 2, (hi - lo) / 2


def _type_and_rounding(node: Primitive) -> tuple[ShapeType, float]:
    formula, first, last = node.kind.formula, node.arguments[0], node.arguments[-1]
    if formula in PLANES:
        return ShapeType.PLANE, 0
    if formula in (sd_sphere, sd_circle):
        return ShapeType.SPHERE, float(first)
    if formula in CAPSULES:
        return ShapeType.CAPSULE, float(last if formula is sd_capsule else last / 2)
    if formula in (sd_box, sd_rectangle):
        return ShapeType.BOX, float(min(last, first.min()))
    if formula in (sd_cylinder, sd_rounded_cylinder):
        return ShapeType.CYLINDER, 0 if formula is sd_cylinder else float(min(node.arguments))
    return ShapeType.SDF, 0


def _from_nodes(nodes: Sequence[Node]) -> CollisionGeometry:
    return CollisionGeometry.of(nodes[-1])


def _has_constant_arguments(node: Primitive) -> bool:
    return (
        not node.depends_on_params
        and not node.table_arguments
        and all(a.dtype == float for a in node.arguments)
    )


def _input_name(index: int) -> str:
    return f"geometry.{index}"


@cache
def _generic_field(formula: Any, quality: Quality, types: tuple[Type, ...]) -> Field:
    inputs = (Input(_input_name(k), type, np.ones(type.shape)) for k, type in enumerate(types))
    node = Primitive(KINDS[formula], *(each.read() for each in inputs))
    node.quality = quality
    return Field(node)


def _structure(root: Node) -> Hashable:
    """A key that is equal for trees that were built in the same way."""
    if root.depends_on_params or root.size > _MAX_COMPARED_NODES:
        return id(root)
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return tuple(
        (
            id(node) if node.structure_key is node else node.structure_key,
            len(node.children),
            *(np.asarray(each).tobytes() for each in node.arguments),
        )
        for node in nodes
    )
