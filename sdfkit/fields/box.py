"""Bounding boxes that may be empty or infinite."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import gt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..lang.aliases import FloatArray
from ..lang.value import as_value, is_symbolic
from ..math.elementary import maximum, minimum

FAR = 1e10  # stands for infinity in formulas, and its square still fits in float32


class Box:
    """An axis-aligned box from `lo` to `hi`, cut to a ball of `ball_radius` about its centre.

    The ball keeps the box from growing at every rotation. An empty box runs from inf to -inf.

    Given symbolic values, its methods give a `SymbolicBox`. So the code that bounds a node serves
    an exported shader too, as long as it does not branch on its arguments or call NumPy on them.
    """

    __slots__ = ("ball_radius", "hi", "is_empty", "lo")

    def __new__(cls, lo: Any = None, hi: Any = None, ball_radius: Any = None) -> "Box":
        is_plain = type(lo) is type(hi) is np.ndarray or not (is_symbolic(lo) or is_symbolic(hi))
        return object.__new__(cls if is_plain else _symbolic())

    def __init__(self, lo: ArrayLike, hi: ArrayLike, ball_radius: float = np.inf) -> None:
        self.lo: FloatArray = np.asarray(lo, float)
        self.hi: FloatArray = np.asarray(hi, float)
        self.ball_radius = ball_radius
        # Plain Python is several times as quick as NumPy on so few numbers.
        self.is_empty = any(map(gt, self.lo.tolist(), self.hi.tolist()))
        if self.is_empty:
            self.lo, self.hi = np.full_like(self.lo, np.inf), np.full_like(self.lo, -np.inf)

    @classmethod
    def centered(cls, half_size: ArrayLike, ball_radius: float = np.inf) -> "Box":
        half: Any = as_value(half_size) if is_symbolic(half_size) else np.asarray(half_size, float)
        return cls(-half, half, ball_radius)

    @classmethod
    def ball(cls, radius: float, dim: int) -> "Box":
        return cls.centered([radius] * dim, radius)

    @classmethod
    def everything(cls, dim: int) -> "Box":
        return cls.ball(np.inf, dim)

    @classmethod
    def nothing(cls, dim: int) -> "Box":
        return cls.ball(-np.inf, dim)

    @classmethod
    def around(cls, *points: FloatArray) -> "Box":
        if any(map(is_symbolic, points)):
            return cls(reduce(minimum, points), reduce(maximum, points))
        return cls(np.min(points, axis=0), np.max(points, axis=0))

    @classmethod
    def hull(cls, boxes: Sequence["Box"]) -> "Box":
        if {*map(type, boxes)} != {Box}:
            return _symbolic().hull(boxes)
        return cls(
            reduce(np.minimum, [b.lo for b in boxes]), reduce(np.maximum, [b.hi for b in boxes])
        )

    @classmethod
    def overlap(cls, boxes: Sequence["Box"]) -> "Box":
        if {*map(type, boxes)} != {Box}:
            return _symbolic().overlap(boxes)
        return cls(
            reduce(np.maximum, [b.lo for b in boxes]), reduce(np.minimum, [b.hi for b in boxes])
        )

    @property
    def is_finite(self) -> bool:
        return math.isfinite(sum(self.hi.tolist()) - sum(self.lo.tolist()))

    @property
    def center(self) -> FloatArray:
        return (self.lo + self.hi) / 2

    @property
    def radius(self) -> float:
        """The radius of a bounding sphere about the centre."""
        return min(self.ball_radius, math.dist(self.lo.tolist(), self.hi.tolist()) / 2)

    def padded(self, margin: float) -> "Box":
        if self.is_empty:
            return self
        return Box(self.lo - margin, self.hi + margin, self.ball_radius + margin)

    def shifted(self, offset: FloatArray) -> "Box":
        if self.is_empty:
            return self
        return Box(self.lo + offset, self.hi + offset, self.ball_radius)

    def transformed(self, matrix: Any, stretch: float = 1.0) -> "Box":
        """A box around this one's image under a matrix whose norm is at most `stretch`."""
        if self.is_empty:
            return self
        if is_symbolic(matrix):
            return _symbolic()(self.lo, self.hi, self.ball_radius).transformed(matrix, stretch)
        matrix = np.asarray(matrix)
        if not self.is_finite:
            with np.errstate(invalid="ignore"):
                ends = np.where(matrix == 0, 0, [matrix * self.lo, matrix * self.hi])
            return Box(ends.min(axis=0).sum(axis=1), ends.max(axis=0).sum(axis=1))
        center, ball_radius = self.center, self.radius * stretch
        middle, half = matrix @ center, np.minimum(abs(matrix) @ (self.hi - center), ball_radius)
        return Box(middle - half, middle + half, ball_radius)


def _symbolic() -> type[Box]:
    from .symbolic_box import SymbolicBox  # only exported shaders need it

    return SymbolicBox


def surely(condition: Any) -> bool:
    """Whether a condition is known to hold. A symbolic one is not."""
    return not is_symbolic(condition) and bool(condition)
