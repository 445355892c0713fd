"""page: one `sk.field` of about 8,000 operations in 2D, beside Dr.Jit."""

import math
import time
from types import SimpleNamespace

import numpy as np

import sdfkit as sk

from .timing import compare, in_new_process, seconds, side_by_side

SEED = int(np.random.default_rng().integers(2**30))  # a page that nothing was tuned to
FORMS, RESOLUTION = 210, 1024
OURS = SimpleNamespace(minimum=sk.min, maximum=sk.max, sqrt=sk.sqrt, abs=abs)


def page(x, y, xp, seed, forms=FORMS):
    """Lines of letters. Each is a random nest of strokes, bowls and cuts, in its word's slant."""
    random = np.random.default_rng(seed)
    columns = math.ceil(math.sqrt(forms))
    size = 1 / columns

    def number(low, high):
        return float(random.uniform(low, high)) * size

    def stroke(u, v):
        match random.integers(4):
            case 0:
                return xp.maximum(xp.abs(u) - number(0.05, 0.3), xp.abs(v) - number(0.2, 0.7))
            case 1:
                du = u - number(-0.3, 0.3)
                return xp.abs(xp.sqrt(du * du + v * v) - number(0.2, 0.5)) - number(0.03, 0.1)
            case 2:
                bar = xp.abs(u * float(random.normal()) + v) - number(0.05, 0.15)
                return xp.maximum(bar, xp.abs(u) - number(0.2, 0.6))
        dv = v - number(-0.4, 0.4)
        return xp.sqrt(u * u * float(random.uniform(0.5, 3)) + dv * dv) - number(0.1, 0.4)

    def form(u, v, depth, known):
        if depth == 0 or (depth < 3 and random.random() < 0.35):
            if not known or random.random() < 0.75:
                known.append(stroke(u, v))
                return known[-1]
            return known[random.integers(len(known))] - number(0.02, 0.1)
        a, b = form(u, v, depth - 1, known), form(u, v, depth - 1, known)
        return xp.minimum(a, b) if random.random() < 0.7 else xp.maximum(a, -b)

    lines = []
    for first in range(0, forms, columns):
        v, letters = y - ((2 * first / columns + 1) * size - 1), []
        for column in range(min(columns, forms - first)):
            if column == 0 or random.random() < 0.25:
                slanted = x - v * float(random.uniform(-0.3, 0.3))
            u = slanted - ((2 * column + 1) * size - 1 + number(-0.2, 0.2))
            letters.append(form(u, v, 3, []))
        lines.append(joined(letters, xp))
    return joined(lines, xp)


def joined(parts, xp):
    total = parts[0]
    for part in parts[1:]:
        total = xp.minimum(total, part)
    return total


def shape_of(seed, forms):
    return sk.field(lambda p: page(p.x, p.y, OURS, seed, forms), dim=2)


def drjit_grid(seed, forms, resolution):
    import drjit as dr
    from drjit.llvm import Float

    axis = np.linspace(-1, 1, resolution, dtype=np.float32)
    columns = [Float(each.ravel()) for each in np.meshgrid(axis, axis, indexing="ij")]
    frozen = dr.freeze(lambda x, y: page(x, y, dr, seed, forms))

    def run():
        result = frozen(*columns)
        dr.sync_thread()
        return result

    return run


def first(work, seed, forms, resolution):
    """The time from nothing but the imports to the first result."""
    if work == "drjit":
        return seconds(drjit_grid(seed, forms, resolution))
    if work == "grid":
        return seconds(lambda: shape_of(seed, forms).grid((-1, 1), resolution))
    return seconds(lambda: sk.render(shape_of(seed, forms)))


def warm_caches(seed, forms, resolution):
    """Another page leaves on disk the code that all pages share."""
    for work in ("grid", "picture", "drjit") * 2:
        first(work, seed, forms, resolution)
        time.sleep(1)  # for the compiles in the background


def steady(seed, forms, resolution):
    shape, peer = shape_of(seed, forms), drjit_grid(seed, forms, resolution)
    ours, theirs = shape.grid((-1, 1), resolution).ravel(), np.asarray(peer())
    # A field is the formula over its measured slope.
    np.testing.assert_allclose(ours * (theirs.max() / ours.max()), theirs, atol=1e-5)
    return side_by_side(lambda: shape.grid((-1, 1), resolution), peer, rounds=5, span=0)


def run(forms=FORMS, resolution=RESOLUTION):
    in_new_process(warm_caches, SEED + 1, forms, resolution)
    theirs, grid, picture = (
        in_new_process(first, work, SEED, forms, resolution)
        for work in ("drjit", "grid", "picture")
    )
    compare("page, sk.field and its first grid", grid, "drjit", theirs, 2)
    compare("page, sk.field and its first picture", picture, "drjit's first grid", theirs, 1)
    ours, theirs = in_new_process(steady, SEED, forms, resolution)
    compare("page, the next grid", ours, "drjit", theirs, 10)
