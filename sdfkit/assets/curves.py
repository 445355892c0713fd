"""Flattens the curves of fonts and drawings."""

import math
from typing import Any

import numpy as np

from ..kernels import Array


def flattened(controls: Any, tolerance: float) -> Array:
    """Points of a Bezier curve after its first, as many as Wang's bound on the chords asks for."""
    points = np.asarray(controls, float)
    degree = len(points) - 1
    bend = np.linalg.norm(np.diff(points, 2, axis=0), axis=1).max(initial=0)
    count = min(max(math.ceil((degree * (degree - 1) * bend / (8 * tolerance)) ** 0.5), 1), 1024)
    t, k = np.arange(1, count + 1)[:, None] / count, np.arange(degree + 1)
    return [math.comb(degree, each) for each in k] * t**k * (1 - t) ** (degree - k) @ points
