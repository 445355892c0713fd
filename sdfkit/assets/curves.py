"""Flattens the curves of fonts and drawings."""

import math

import numpy as np

from ..kernels import Array

_MAX_SEGMENTS = 1024  # of one curve


def segment_counts(controls: Array, tolerance: float) -> Array:
    """How many segments keep within `tolerance` of each Bezier curve, by Wang's formula."""
    degree = controls.shape[-2] - 1
    bends = np.linalg.norm(np.diff(controls, 2, axis=-2), axis=-1).max(axis=-1, initial=0)
    counts = np.ceil((degree * (degree - 1) * bends / (8 * tolerance)) ** 0.5)
    return np.fmin(np.fmax(counts, 1), _MAX_SEGMENTS).astype(int)


def segment_ends(controls: Array, counts: Array) -> Array:
    """The ends of `counts[k]` segments along each Bezier curve k, one curve after another."""
    curves = np.repeat(np.arange(len(counts)), counts)
    t = (np.arange(1, len(curves) + 1) - (np.cumsum(counts) - counts)[curves]) / counts[curves]
    weights = _bernstein(t, controls.shape[1] - 1)
    return (weights[:, None] @ controls.take(curves, axis=0))[:, 0]


def _bernstein(t: Array, degree: int) -> Array:
    """The weight of each control point at each t."""
    terms = [math.comb(degree, k) * t**k * (1 - t) ** (degree - k) for k in range(degree + 1)]
    return np.array(terms).T
