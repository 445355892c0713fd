"""Formulas written with `if` and `while`, against their twins with `where` and `loop`."""

from functools import partial

import numpy as np

import sdfkit as sk

from .timing import compare, side_by_side

POINTS = {"numpy": 2**15, "native": 2**17, "gl": 2**17}


def bands(p: sk.Vec2):
    r = sk.length(p)
    if r < 0.5:
        return r * r
    if r < 1 and p.x > 0:
        return 1 - r
    return 0.25 * r if p.y > 0 else 0.0


def bands_twin(p: sk.Vec2):
    r = sk.length(p)
    return sk.where(
        r < 0.5, r * r, sk.where((r < 1) & (p.x > 0), 1 - r, sk.where(p.y > 0, 0.25 * r, 0))
    )


def clouds(p: sk.Vec2):
    if sk.length(p) < 1:
        return sk.fbm(p, octaves=3)
    return sk.gradient_noise(p)


def clouds_twin(p: sk.Vec2):
    return sk.where(sk.length(p) < 1, sk.fbm(p, octaves=3), sk.gradient_noise(p))


def squared(z, c):
    return sk.vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c


def escape(c: sk.Vec2):
    z, count = c, 0.0
    while sk.dot(z, z) <= 4 and count < 64:
        z, count = squared(z, c), count + 1
    return count


def escape_by_return(c: sk.Vec2):
    z = c
    for i in range(64):
        if sk.dot(z, z) > 4:
            return i
        z = squared(z, c)
    return 64.0


def escape_twin(c: sk.Vec2):
    def step(i, z, count):
        return squared(z, c), count + 1

    return sk.loop(64, step, c, 0, until=lambda z, count: sk.dot(z, z) > 4)[1]


def gap(p, t):
    return sk.sd_torus(sk.vec3(p, t - 3), 1, 0.4)


def march(p: sk.Vec2):
    t = 0.0
    for _ in range(48):
        d = gap(p, t)
        if d < 1e-3 or t > 6:
            break
        t += d
    return t


def march_twin(p: sk.Vec2):
    def step(i, t, d):
        return t + d, gap(p, t + d)

    return sk.loop(48, step, 0, gap(p, 0), until=lambda t, d: (d < 1e-3) | (t > 6))[0]


def halve(p: sk.Vec2):
    x = 1000 * abs(p.x)
    while x > 1:
        x *= 0.5
    return x


def halve_twin(p: sk.Vec2):
    return sk.loop(100, lambda i, x: x * 0.5, 1000 * abs(p.x), until=lambda x: x <= 1)


PAIRS = {
    "cheap arms": (bands, bands_twin),
    "costly arms": (clouds, clouds_twin),
    "a tight `while`": (halve, halve_twin),
    "Mandelbrot by `while`": (escape, escape_twin),
    "Mandelbrot by `return`": (escape_by_return, escape_twin),
    "a march with `break`": (march, march_twin),
}


def grid(count):
    x, y = np.meshgrid(np.linspace(-2, 2, 256), np.linspace(-1.5, 1.5, count // 256))
    return np.stack([x, y], axis=-1).astype(np.float32)


def run():
    for name, pair in PAIRS.items():
        for backend, count in POINTS.items():
            works = [partial(sk.function(each), grid(count), backend=backend) for each in pair]
            assert np.allclose(*(work() for work in works), atol=1e-3)
            ours, twin = side_by_side(*works, rounds=15, span=0.03, patience=0.2)
            compare(f"{name}, {backend}", ours, "its twin", twin, 1)
