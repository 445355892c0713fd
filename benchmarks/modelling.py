"""Lofts, long paths, threads and distortions: the time to make each, and to evaluate it."""

from functools import partial

import numpy as np

import sdfkit as sk

from .timing import duration, row, side_by_side

COUNT = 10**6


def spring(points):
    angles = np.linspace(0, 20 * np.pi, points)
    path = np.c_[np.sin(angles), angles / 20, np.cos(angles)]
    return sk.rectangle((0.1, 0.05)).extrude_along(path, up=(0, 1, 0))


SHAPES = {
    "a loft from a rounded rectangle to a circle": lambda: sk.rectangle(
        (2, 1), corner_radius=0.3
    ).loft(sk.circle(0.7), 1),
    "a spring of 1,000 points": partial(spring, 1000),
    "a spring of 100,000 points": partial(spring, 100_000),
    "an M8 thread": lambda: sk.thread(8, 1.25, 30),
    "a displaced ball": lambda: sk.sphere(1).displace(lambda p: 0.1 * sk.sin(5 * p.x)),
    "a warped ball": lambda: sk.sphere(1).warp(lambda p: p + 0.1 * sk.sin(5 * p.yzx)),
}


def run():
    for name, make in SHAPES.items():
        shape = make()
        points = np.random.default_rng(0).uniform(*shape.bounds, (COUNT, 3)).astype(np.float32)
        first, steady = side_by_side(
            lambda m=make: m()((0, 0, 0)), partial(shape, points), rounds=3
        )
        row(f"{name}: made and asked once", duration(first))
        row(f"{name}: a million distances", duration(steady))
