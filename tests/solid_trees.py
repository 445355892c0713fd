"""Random solids as makers build them, each with a test of its inside that uses no field."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

import sdfkit as sk


class Solid(NamedTuple):
    shape: sk.Shape
    holds: object  # a function of points


def _leaf(random):
    a, b, c = size = random.uniform(0.25, 0.7, 3)

    def radius(p):
        return np.hypot(p[..., 0], p[..., 2])

    return [
        Solid(sk.sphere(a), lambda p: np.linalg.norm(p, axis=-1) < a),
        Solid(sk.box(size), lambda p: (abs(p) < size).all(axis=-1)),
        Solid(sk.cylinder(a, b), lambda p: (radius(p) < a) & (abs(p[..., 1]) < b)),
        Solid(sk.torus(a, c / 3), lambda p: np.hypot(radius(p) - a, p[..., 1]) < c / 3),
        Solid(sk.sphere(1).scale(size), lambda p: np.linalg.norm(p / size, axis=-1) < 1),
        Solid(  # a flush bore
            sk.box((a, b, a)) - sk.cylinder(a / 2, b),
            lambda p: (abs(p) < (a, b, a)).all(axis=-1) & (radius(p) > a / 2),
        ),
        Solid(  # a seam
            sk.box(size).translate((a, 0, 0)) | sk.box(size).translate((-a, 0, 0)),
            lambda p: (abs(p) < (2 * a, b, c)).all(axis=-1),
        ),
    ][random.integers(7)]


def placed(solid, turn, scale, place):
    vector = turn.as_rotvec()
    shape = solid.shape.rotate(np.linalg.norm(vector), vector).scale(scale).translate(place)
    return Solid(shape, lambda p: solid.holds((p - place) @ turn.as_matrix() / scale))


def _joined(a, b, kind):
    return [
        Solid(a.shape | b.shape, lambda p: a.holds(p) | b.holds(p)),
        Solid(a.shape - b.shape, lambda p: a.holds(p) & ~b.holds(p)),
    ][kind]


def random_solid(random, parts=4, scale=1.0, place=(0, 0, 0)):
    """It lies within twice `scale` of `place`."""
    solid = _leaf(random)
    for k in range(parts - 1):
        away = sk.normalize(random.normal(size=3)) * random.uniform(0.4, 0.7)
        part = placed(_leaf(random), Rotation.random(rng=random), 0.8, np.array(away))
        solid = _joined(solid, part, k % 2)
    return placed(solid, Rotation.random(rng=random), scale, np.array(place, float))
