"""Builds and solves symmetric 3 x 3 systems."""

from .compiling import helper
from .vector import Mat, Vec, cross, mat


@helper
def plus_outer(m: Mat, v: Vec, factor: float) -> Mat:
    return mat(m[0] + v * (v[0] * factor), m[1] + v * (v[1] * factor), m[2] + v * (v[2] * factor))


@helper
def cofactors_of(m: Mat) -> Mat:
    """Its inverse, times its determinant."""
    return mat(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))
