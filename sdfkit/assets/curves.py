"""Flattens the curves of fonts and drawings."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..kernels import Array


def flattened(controls: ArrayLike, tolerance: float) -> Array:
    """A polyline within `tolerance` of a Bezier curve, without its first point.

    Wang's formula gives the number of segments.
    """
    points = np.asarray(controls, float)
    degree = len(points) - 1
    bend = np.linalg.norm(np.diff(points, 2, axis=0), axis=1).max(initial=0)
    count = min(max(math.ceil((degree * (degree - 1) * bend / (8 * tolerance)) ** 0.5), 1), 1024)
    t, k = np.arange(1, count + 1)[:, None] / count, np.arange(degree + 1)
    return [math.comb(degree, each) for each in k] * t**k * (1 - t) ** (degree - k) @ points
