"""Bounding boxes that may be empty or infinite."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..lang.aliases import FloatArray

FAR = 1e10  # stands for infinity in formulas, and its square still fits in float32


class Box:
    """An axis-aligned box from `lo` to `hi`, cut to a ball of `ball_radius` about its centre.

    The ball keeps the box from growing at every rotation. An empty box runs from inf to -inf.
    """

    __slots__ = ("ball_radius", "hi", "lo")

    def __init__(self, lo: ArrayLike, hi: ArrayLike, ball_radius: float = np.inf) -> None:
        self.lo: FloatArray = np.asarray(lo, float)
        self.hi: FloatArray = np.asarray(hi, float)
        self.ball_radius = ball_radius
        if self.is_empty:
            self.lo, self.hi = np.full_like(self.lo, np.inf), np.full_like(self.lo, -np.inf)

    @classmethod
    def centered(cls, half_size: ArrayLike, ball_radius: float = np.inf) -> "Box":
        half = np.asarray(half_size, float)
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
        return cls(np.min(points, axis=0), np.max(points, axis=0))

    @classmethod
    def hull(cls, boxes: Sequence["Box"]) -> "Box":
        return cls(np.min([b.lo for b in boxes], axis=0), np.max([b.hi for b in boxes], axis=0))

    @classmethod
    def overlap(cls, boxes: Sequence["Box"]) -> "Box":
        return cls(np.max([b.lo for b in boxes], axis=0), np.min([b.hi for b in boxes], axis=0))

    @property
    def is_empty(self) -> bool:
        return bool((self.lo > self.hi).any())

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.hi - self.lo).all())

    @property
    def center(self) -> FloatArray:
        return (self.lo + self.hi) / 2

    @property
    def radius(self) -> float:
        """The radius of a bounding sphere about the centre."""
        return min(self.ball_radius, float(np.linalg.norm(self.hi - self.lo)) / 2)

    def padded(self, margin: float) -> "Box":
        return Box(self.lo - margin, self.hi + margin, self.ball_radius + margin)

    def shifted(self, offset: FloatArray) -> "Box":
        return Box(self.lo + offset, self.hi + offset, self.ball_radius)

    def transformed(self, matrix: FloatArray, stretch: float = 1.0) -> "Box":
        """A box around this one's image under a matrix whose norm is at most `stretch`."""
        if self.is_empty:
            return self
        with np.errstate(invalid="ignore"):
            ends = np.where(matrix == 0, 0, [matrix * self.lo, matrix * self.hi])
        image = Box(ends.min(axis=0).sum(axis=1), ends.max(axis=0).sum(axis=1))
        if not self.is_finite:
            return image
        ball_radius, middle = self.radius * stretch, image.center
        return Box(
            np.maximum(image.lo, middle - ball_radius),
            np.minimum(image.hi, middle + ball_radius),
            ball_radius,
        )
