"""What a body's shape is made of: its volume and inertia, and a skin of balls."""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...fields.analysis.closest_point import nearest
from ...fields.field import Field
from ...formula import Formula
from ...kernels import Array, allocate, padded
from ...lang.control import loop
from ...lang.hints import Float, Int, Vec
from ...lang.inputs import Settings
from ...math.elementary import where
from ..collision.sdf_pair import MOST_BALLS, Ball
from ..collision.sdf_queries import inscribed
from .geometry import Core
from .records import BALL, BOX

_MOST_CELLS = 2**18
_SAMPLES = 3000


class Bulk(NamedTuple):
    volume: float
    center: Array
    spread: Array  # the mean of x xT about the centre
    thickness: float
    deepest: Array


class Skin(NamedTuple):
    balls: Array
    error: float  # how far the surface lies from them at most
    finest: float  # the radius to which contacts see its corners rounded


class _Cells(NamedTuple):
    centers: Array
    halves: Array
    filled: Array  # the share of each that is inside
    surface: Array  # points on it


def _cached(core: Core, make: Any, settings: Settings) -> Any:
    if make not in core.kept or core.node.is_live:
        core.kept[make] = make(core, settings)
    return core.kept[make]


def bulk_of(core: Core, settings: Settings) -> Bulk:
    return _cached(core, _bulk, settings)


def skin_of(core: Core, settings: Settings) -> Skin:
    return _cached(core, _skin, settings)


def _cells(core: Core, settings: Settings) -> _Cells:
    """Whole ones inside, and the finest that are allowed along the surface."""
    field, own = core.field, core.settings(settings)
    center, half = core.box(settings)
    cells, signs = center[np.newaxis], np.array(list(product((-1, 1), repeat=core.dim)))
    inner: list[tuple[Array, Array]] = []
    for _ in range(24):
        if not 0 < len(cells) * len(signs) <= _MOST_CELLS:
            break
        half = half / 2
        cells = (cells[:, np.newaxis] + signs * half).reshape(-1, core.dim)
        depths = field.distance(cells, params=own, backend="native") / (np.linalg.norm(half) or 1)
        inner.append((cells[depths < -1], np.tile(half, ((depths < -1).sum(), 1))))
        cells = cells[abs(depths) <= 1]
    distance, point, normal = field.derived(nearest)(cells, np.inf, params=own, backend="native")
    filled = np.clip(0.5 - distance / np.maximum(2 * abs(normal) @ half, 1e-300), 0, 1)
    centers, halves = map(
        np.concatenate, zip(*inner, (cells, np.tile(half, (len(cells), 1))), strict=True)
    )
    return _Cells(
        centers, halves, np.concatenate([np.ones(len(centers) - len(cells)), filled]), point
    )


def _bulk(core: Core, settings: Settings) -> Bulk:
    dim, (center, half) = core.dim, core.box(settings)
    if core.form == BALL:
        volume = math.pi * half[0] ** dim * (1 if dim == 2 else 4 / 3)
        return Bulk(volume, center, np.diag(half**2) / (dim + 2), half[0], center)
    if core.form == BOX:
        return Bulk(np.prod(2 * half), center, np.diag(half**2) / 3, half.min(), center)
    cells = _cached(core, _cells, settings)
    volumes = np.prod(2 * cells.halves, axis=1) * cells.filled
    if not (cells.filled > 0.5).any() or not volumes.any():
        return Bulk(0, center, np.zeros((dim, dim)), 0, center)
    shares = volumes / volumes.sum()
    offsets = cells.centers - (middle := shares @ cells.centers)
    spread = (offsets.T * shares) @ offsets + np.diag(shares @ cells.halves**2) / 3
    _, centers, radii = _cached(core, _medial_balls, settings)
    return Bulk(volumes.sum(), middle, spread, radii.max(), centers[radii.argmax()])


def _largest_ball(field: Field) -> Formula[..., Any]:
    def largest_ball(point: Vec, inward: Vec, most: Float) -> tuple[Vec, Float]:
        def halve(i: Int, low: Float, high: Float) -> tuple[Float, Float]:
            radius = (low + high) / 2
            depth = -field.derived(nearest)(point + inward * radius, math.inf).distance
            fits = depth > 0.99 * radius
            return where(fits, radius, low), where(fits, high, radius)

        # A little less, since a ball on the medial axis has no side to roll along.
        radius = 0.96 * loop(16, halve, 0, most)[0]
        return point + inward * radius, radius

    return field.formula(largest_ball)


def _medial_balls(core: Core, settings: Settings) -> tuple[Array, Array, Array]:
    """Points of the surface, and the largest ball that touches each from inside."""
    field, options = core.field, {"params": core.settings(settings), "backend": "native"}
    points = _cached(core, _cells, settings).surface
    directions = np.array(list(product((-1, 0, 1), repeat=core.dim)))
    tips = points[(points @ directions.T).argmax(axis=0)]
    points = np.vstack([tips, np.random.default_rng(0).permutation(points)[:_SAMPLES]])
    normals = field.derived(nearest)(points, np.inf, **options).normal
    most = core.box(settings)[1].min()
    centers, radii = field.derived(_largest_ball)(points, -normals, most, **options)
    return points, centers, radii


def _fitted(field: Field) -> Formula[..., Any]:
    def fitted(center: Vec, radius: Float) -> tuple[Vec, Float]:
        return inscribed(field, center, radius)

    return field.formula(fitted)


def _skin(core: Core, settings: Settings) -> Skin:
    """Each ball in turn serves the point of the surface that is farthest from those so far."""
    if core.form == BALL:
        return Skin(_balls(np.zeros((1, core.dim)), core.node.arguments[0]), 0.0, 0.0)
    points, centers, radii = _cached(core, _medial_balls, settings)
    smallest = 0.06 * np.median(radii) + 0.002 * radii.max()
    centers, radii = core.field.derived(_fitted)(
        centers, np.maximum(radii, smallest), params=core.settings(settings), backend="native"
    )
    is_sound = radii > smallest / 2
    points, centers, radii = points[is_sound], centers[is_sound], radii[is_sound]
    errors, chosen = np.full(len(points), np.inf), list[Any]()
    while len(chosen) < MOST_BALLS and errors.max() > 0.15 * radii.max():
        chosen.append(best := errors.argmax())
        errors = np.minimum(errors, np.linalg.norm(points - centers[best], axis=1) - radii[best])
        errors[best] = 0
    return Skin(_balls(centers[chosen], radii[chosen]), errors.max() + smallest, smallest)


def _balls(centers: Array, radii: Array) -> Array:
    balls = allocate(Ball, len(centers))
    balls["center"], balls["radius"] = padded(centers), radii
    return balls
