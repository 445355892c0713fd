"""Nodes that move, turn, mirror and stretch a shape."""

from typing import Any

import numpy as np

from ..lang.hints import Float, Mat, Vec
from ..math.elementary import clamp, maximum, where
from ..math.rotations import rotation_2d, rotation_3d
from ..math.vectors import min_component, reflect
from .box import Box, Vector
from .node import Bounding, Node, Sampling
from .values import is_fixed

_SMALLEST_SCALE = 1e-9  # for a Param that passes through 0


class Translate(Node):
    name = "translate"
    keeps_convex = True

    def sample(self, p: Vec, offset: Vec) -> Sampling:
        return (yield self.child, p - offset)

    def bounds(self, level: float, offset: Vector) -> Bounding:
        return (yield self.child, level).shifted(offset)


class Rotate(Node):
    name = "rotate"
    keeps_convex = True

    def __init__(self, child: Node, angle: Any, *axis: Any) -> None:
        matrix = rotation_3d(*axis, angle) if axis else rotation_2d(angle)
        if is_fixed(matrix):  # so that a quarter turn of an infinite shape keeps its finite axes
            matrix[abs(matrix) < 1e-15] = 0
        super().__init__([child], matrix)
        self.given = (angle, *axis)

    @property
    def shown(self) -> tuple[Any, ...]:
        return self.given

    def sample(self, p: Vec, matrix: Mat) -> Sampling:
        return (yield self.child, p @ matrix)

    def bounds(self, level: float, matrix: Vector) -> Bounding:
        return (yield self.child, level).transformed(matrix)


class Flip(Node):
    name = "flip"
    keeps_convex = True

    def sample(self, p: Vec, normal: Vec) -> Sampling:
        return (yield self.child, reflect(p, normal))

    def bounds(self, level: float, normal: Vector) -> Bounding:
        return (yield self.child, level).transformed(reflect(np.eye(self.dim), normal))


class Elongate(Node):
    name = "elongate"
    at_best = "bound"  # its core is flat

    def sample(self, p: Vec, half_size: Vec) -> Sampling:
        return (yield self.child, p - clamp(p, -abs(half_size), abs(half_size)))

    def bounds(self, level: float, half_size: Vector) -> Bounding:
        inner = yield self.child, level
        return Box(inner.lo - abs(half_size), inner.hi + abs(half_size))


class Scale(Node):
    """Distances shrink by the smallest factor, so a stretched field never overstates."""

    name = "scale"
    keeps_convex = True

    def __init__(self, child: Node, factor: Any) -> None:
        is_uniform = np.ptp(abs(factor)) == 0 if is_fixed(factor) else not factor.type.shape
        self.at_best = "exact" if is_uniform else "bound"
        super().__init__([child], factor)

    def sample(self, p: Vec, factor: Float) -> Sampling:
        size = abs(factor)
        if not is_fixed(self.arguments[0]):
            size = maximum(size, _SMALLEST_SCALE)
            factor = where(factor < 0, -size, size)
        inner = yield self.child, p / factor
        return inner.at(inner.distance * (min_component(size) if size.type.shape else size))

    def bounds(self, level: float, factor: Vector) -> Bounding:
        size = (
            abs(factor) if is_fixed(self.arguments[0]) else np.maximum(abs(factor), _SMALLEST_SCALE)
        )
        inner = yield self.child, level / size.min()
        return inner.transformed(np.eye(self.dim) * np.where(factor < 0, -size, size), size.max())
