"""What a wall of true thickness costs, beside the plain distances of the same shape."""

from functools import partial

import numpy as np

import sdfkit as sk

from . import workloads
from .timing import compare, side_by_side

COUNT = 10**6
THICKNESS = 0.02  # of the longest side

SHAPES = {
    "a box": lambda: sk.box((10, 20, 6)),
    "a twisted box": lambda: sk.box((10, 20, 6)).twist(0.05),
    "a stretched ball": lambda: sk.sphere(10).scale((2, 1, 0.6)),
    "a user's field": lambda: sk.field(lambda p: p.x**4 + p.y**4 + p.z**4 - 1),
    "csg": partial(workloads.shape, "csg"),
    "blend30": partial(workloads.shape, "blend30"),
}


def run():
    for name, make in SHAPES.items():
        shape = make()
        lo, hi = shape.bounds
        around = np.random.default_rng(0).uniform(-0.25, 1.25, (COUNT, 3))
        points, wall = (lo + around * (hi - lo)).astype(np.float32), THICKNESS * (hi - lo).max()
        works = partial(shape.shell(wall), points), partial(shape, points)
        ours, plain = side_by_side(*works, rounds=3)
        compare(f"the shell of {name}", ours, "its plain distances", plain, 1 / 5)
