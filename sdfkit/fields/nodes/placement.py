"""Nodes that translate, rotate, mirror, scale and elongate a shape."""

from typing import Any

import numpy as np

from ...lang.aliases import FloatArray
from ...lang.hints import Float, Mat, Vec
from ...math.elementary import clamp, maximum, where
from ...math.rotations import rotation_2d, rotation_3d
from ...math.vectors import max_component, min_component, reflect
from ..arguments import is_fixed
from ..box import Box, surely
from ..node import VERY_SHALLOW, Bounding, Node, Sampling

_SMALLEST_SCALE = 1e-9  # for a Param that passes through 0


def _homogeneous(linear: FloatArray, shift: FloatArray | float = 0) -> FloatArray:
    matrix = np.zeros((len(linear) + 1,) * 2)
    matrix[:-1, :-1], matrix[:-1, -1], matrix[-1, -1] = linear, shift, 1
    return matrix


class AffineNode(Node):
    """A transform with one argument, which can be folded into a matrix."""

    preserves_convexity = is_flattenable = True

    def affine(self, argument: FloatArray, /) -> tuple[FloatArray, float]:
        """The homogeneous matrix into the child's space, and the factor on its distances."""
        raise NotImplementedError


class Translate(AffineNode):
    name = "translate"

    def sample(self, p: Vec, offset: Vec) -> Sampling:
        return (yield self.child, p - offset)

    def bounds(self, level: float, offset: FloatArray) -> Bounding:
        return (yield self.child, level).shifted(offset)

    def affine(self, offset: FloatArray) -> tuple[FloatArray, float]:
        return _homogeneous(np.eye(self.dim), -offset), 1


class Rotate(AffineNode):
    name = "rotate"

    def __init__(self, child: Node, angle: Any, *axis: Any) -> None:
        matrix = rotation_3d(*axis, angle) if axis else rotation_2d(angle)
        if is_fixed(matrix):  # so that a quarter turn of an infinite shape keeps its finite axes
            matrix[abs(matrix) < 1e-15] = 0
        super().__init__([child], matrix)
        self._angle_and_axis = (angle, *axis)

    @property
    def user_arguments(self) -> tuple[Any, ...]:
        return self._angle_and_axis

    def sample(self, p: Vec, matrix: Mat) -> Sampling:
        return (yield self.child, p @ matrix)

    def bounds(self, level: float, matrix: FloatArray) -> Bounding:
        return (yield self.child, level).transformed(matrix)

    def affine(self, matrix: FloatArray) -> tuple[FloatArray, float]:
        return _homogeneous(matrix.T), 1


class Flip(AffineNode):
    name = "flip"

    def sample(self, p: Vec, normal: Vec) -> Sampling:
        return (yield self.child, reflect(p, normal))

    def bounds(self, level: float, normal: FloatArray) -> Bounding:
        return (yield self.child, level).transformed(
            [reflect(axis, normal) for axis in np.eye(self.dim)]
        )

    def affine(self, normal: FloatArray) -> tuple[FloatArray, float]:
        return _homogeneous(reflect(np.eye(self.dim), normal)), 1


class Elongate(Node):
    name = "elongate"
    keeps_slope = True
    best_quality = "bound"  # the field is constant across the stretched core

    def sample(self, p: Vec, half_size: Vec) -> Sampling:
        return (yield self.child, p - clamp(p, -abs(half_size), abs(half_size)))

    def bounds(self, level: float, half_size: FloatArray) -> Bounding:
        inner = yield self.child, level
        return Box(inner.lo - abs(half_size), inner.hi + abs(half_size))


class Scale(AffineNode):
    """Distances shrink by the smallest factor, so a stretched field never overstates."""

    name = "scale"

    def __init__(self, child: Node, factor: Any) -> None:
        is_uniform = np.ptp(abs(factor)) == 0 if is_fixed(factor) else not factor.type.shape
        self.best_quality = "exact" if is_uniform else "bound"
        self.is_very_shallow = not is_uniform and (
            not is_fixed(factor) or bool(abs(factor).max() > VERY_SHALLOW * abs(factor).min())
        )
        super().__init__([child], factor)

    def sample(self, p: Vec, factor: Float) -> Sampling:
        size = abs(factor)
        if not is_fixed(self.arguments[0]):
            size = maximum(size, _SMALLEST_SCALE)
            factor = where(factor < 0, -size, size)
        inner = yield self.child, p / factor
        return inner.with_distance(
            inner.distance * (min_component(size) if size.type.shape else size)
        )

    def _factors(self, factor: FloatArray) -> FloatArray:
        if not is_fixed(self.arguments[0]):
            size = maximum(abs(factor), _SMALLEST_SCALE)
            factor = where(factor < 0, -size, size)
        return factor * np.ones(self.dim)

    def bounds(self, level: float, factor: FloatArray) -> Bounding:
        factors = self._factors(factor)
        is_known, sizes = is_fixed(factors), abs(factors)
        least, most = (min, max) if is_known else (min_component, max_component)
        inner = yield self.child, level if surely(level == 0) else level / least(sizes)
        return inner.transformed([factors * axis for axis in np.eye(self.dim)], most(sizes))

    def affine(self, factor: FloatArray) -> tuple[FloatArray, float]:
        factors = self._factors(factor)
        return _homogeneous(np.diag(1 / factors)), abs(factors).min()
