"""Bounding boxes that may be empty or infinite."""

import math
from collections.abc import Callable, Sequence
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

    @staticmethod
    def hull(boxes: Sequence["Box"]) -> "Box":
        kind, lows, highs = _corners(boxes)
        return kind(reduce(kind._lower, lows), reduce(kind._higher, highs))

    @staticmethod
    def overlap(boxes: Sequence["Box"]) -> "Box":
        kind, lows, highs = _corners(boxes)
        return kind(reduce(kind._higher, lows), reduce(kind._lower, highs))

    @property
    def is_finite(self) -> bool:
        return math.isfinite(sum(self.hi.tolist()) - sum(self.lo.tolist()))

    @property
    def center(self) -> FloatArray:
        return (self.lo + self.hi) / 2

    @property
    def radius(self) -> float:
        """The radius of a bounding sphere about the centre."""
        around = self._diagonal() / 2
        return self._least(self.ball_radius, around) if self._is_cut else around

    @property
    def _is_cut(self) -> bool:
        return not (isinstance(self.ball_radius, float) and self.ball_radius == math.inf)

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
        if type(self) is Box and type(matrix) is not np.ndarray and is_symbolic(matrix):
            return _symbolic()(self.lo, self.hi, self.ball_radius).transformed(matrix, stretch)
        rising, falling = self._by_sign(matrix)
        times, radius = self._product(), self.radius * stretch
        lo = times(rising, self.lo) + times(falling, self.hi)
        hi = times(rising, self.hi) + times(falling, self.lo)
        if self._is_cut:
            # Rounding moves an endless box's centre, so there the ball is twice as large.
            middle, reach = (lo + hi) * 0.5, radius - self._least(FAR - radius, 0)
            lo, hi = self._higher(lo, middle - reach), self._lower(hi, middle + reach)
        return type(self)(lo, hi, radius)

    # The arithmetic, which `SymbolicBox` replaces. These forms are the quickest on a few numbers.
    _lower: Any = staticmethod(np.minimum)
    _higher: Any = staticmethod(np.maximum)
    _least: Any = staticmethod(min)

    def _diagonal(self) -> Any:
        return math.dist(self.lo.tolist(), self.hi.tolist())

    def _by_sign(self, matrix: Any) -> tuple[Any, Any]:
        """A matrix with only the positive entries, and one with only the negative ones."""
        rising = np.maximum(matrix := np.asarray(matrix), 0.0)
        return rising, matrix - rising

    def _product(self) -> Callable[[Any, Any], Any]:
        """How to multiply a matrix with one of its corners."""
        return np.ndarray.dot if self.is_finite else _endless_product


def _endless_product(matrix: FloatArray, corner: FloatArray) -> FloatArray:
    """The product in which 0 times infinity is 0."""
    return (matrix * np.where(matrix == 0, 0, corner)).sum(axis=1)


def _corners(boxes: Sequence[Box]) -> tuple[type[Box], list[Any], list[Any]]:
    """The kind of box that joins these, and their corners. Numbers come first, so they fold."""
    kind = Box
    if {*map(type, boxes)} != {Box}:
        kind, boxes = _symbolic(), sorted(boxes, key=lambda each: type(each) is not Box)
    return kind, [each.lo for each in boxes], [each.hi for each in boxes]


def _symbolic() -> type[Box]:
    from .symbolic_box import SymbolicBox  # only exported shaders need it

    return SymbolicBox


def surely(condition: Any) -> bool:
    """Whether a condition is known to hold. A symbolic one is not."""
    return not is_symbolic(condition) and bool(condition)
