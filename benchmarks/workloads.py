"""The scenes, as plain data, as sdfkit shapes, and written by hand for any array library."""

from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

import sdfkit as sk

# name: (count, size, k)
BLENDS = {"blend30": (30, 1.0, 0.1), "blend300": (300, 0.4, 0.04), "blend10k": (10_000, 0.1, 0.01)}


class Part(NamedTuple):
    kind: str
    sizes: list
    position: list
    axis: list
    angle: float
    matrix: list


def parts(name, seed=0):
    count, scale, _ = BLENDS[name]
    random = np.random.default_rng(seed)
    turns = Rotation.random(count, random)
    rows = zip(
        random.choice(["sphere", "box", "torus"], count).tolist(),
        (random.uniform(0.12, 0.24, (count, 3)) * scale).tolist(),
        random.uniform(-1, 1, (count, 3)).tolist(),
        turns.as_rotvec().tolist(),
        turns.magnitude().tolist(),
        turns.as_matrix().tolist(),
        strict=True,
    )
    return [Part(*row) for row in rows]


def points(count, seed=0):
    return np.random.default_rng(seed).random((count, 3), np.float32) * 3 - 1.5


def shape(name, seed=0):
    if name == "csg":
        bore = sk.cylinder(0.5, 2)
        return (
            (sk.sphere(1) & sk.box(0.75))
            - bore
            - bore.rotate(np.pi / 2, (1, 0, 0))
            - bore.rotate(np.pi / 2, (0, 0, 1))
        )
    return reduce(partial(sk.union, k=BLENDS[name][2]), placed(name, seed))


def placed(name, seed=0):
    for kind, (a, b, c), position, axis, angle, _ in parts(name, seed):
        part = (
            sk.sphere(a)
            if kind == "sphere"
            else sk.box((a, b, c))
            if kind == "box"
            else sk.torus(a, b / 3)
        )
        yield part.rotate(angle, axis).translate(position)


def by_hand(name, xp, seed=0):
    """The distance from x, y and z arrays. `xp` has NumPy's sqrt, abs, minimum and maximum."""

    def corner(*q):
        outside = [xp.maximum(each, 0.0) for each in q]
        deepest = (
            xp.maximum(q[0], q[1]) if len(q) == 2 else xp.maximum(xp.maximum(q[0], q[1]), q[2])
        )
        return norm(*outside) + xp.minimum(deepest, 0.0)

    def norm(a, b, c=None):
        return xp.sqrt(a * a + b * b if c is None else a * a + b * b + c * c)

    def csg(x, y, z):
        total = xp.maximum(
            norm(x, y, z) - 1.0, corner(xp.abs(x) - 0.75, xp.abs(y) - 0.75, xp.abs(z) - 0.75)
        )
        for u, v, along in ((x, z, y), (x, y, z), (y, z, x)):
            total = xp.maximum(total, -corner(norm(u, v) - 0.5, xp.abs(along) - 2.0))
        return total

    if name == "csg":
        return csg
    listed, k = parts(name, seed), BLENDS[name][2]

    def blend(x, y, z):
        total = None
        for kind, (a, b, c), (px, py, pz), _, _, m in listed:
            dx, dy, dz = x - px, y - py, z - pz
            u, v, w = (dx * m[0][i] + dy * m[1][i] + dz * m[2][i] for i in range(3))
            if kind == "sphere":
                part = norm(u, v, w) - a
            elif kind == "box":
                part = corner(xp.abs(u) - a, xp.abs(v) - b, xp.abs(w) - c)
            else:
                part = norm(norm(u, w) - a, v) - b / 3
            if total is not None:
                h = xp.maximum(k - xp.abs(total - part), 0.0) * (1 / k)
                part = xp.minimum(total, part) - h * h * (k / 4)
            total = part
        return total

    return blend
