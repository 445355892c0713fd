"""The areas that paths fill and that pens stroke, as Manifold's cross sections."""

import math
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pathops
from manifold3d import CrossSection, OpType

from ...convert.regions import MAX_EDGES
from ...kernels import Array
from ..curves import segment_counts, segment_ends

TOLERANCE = 1.5e-4  # of an element's size
_PEN_TOLERANCE = 1e-2  # of a stroke's width, down to a tenth of the above
ROUNDING = 2.0**-22  # of a coordinate: usvg's few operations in single precision lose this much
_SKIA_TOLERANCE = 0.25  # its stroker is this exact, in whatever units it is given
_DEGREES = {
    pathops.PathVerb.MOVE: 0,
    pathops.PathVerb.LINE: 1,
    pathops.PathVerb.QUAD: 2,
    pathops.PathVerb.CUBIC: 3,
}
# For each degree, the weights that make a cubic's controls of the last four points.
_AS_CUBIC = (
    np.array(
        [
            [[0, 0, 0, 3], [0, 0, 0, 3], [0, 0, 0, 3], [0, 0, 0, 3]],
            [[0, 0, 3, 0], [0, 0, 2, 1], [0, 0, 1, 2], [0, 0, 0, 3]],
            [[0, 3, 0, 0], [0, 1, 2, 0], [0, 0, 2, 1], [0, 0, 0, 3]],
            [[3, 0, 0, 0], [0, 3, 0, 0], [0, 0, 3, 0], [0, 0, 0, 3]],
        ]
    )
    / 3
)

# A subpath is a list of its start, and then of each segment's other control points. All are flat
# lists of coordinates, and an empty one closes the subpath.
Subpath = list[list[float]]


class StrokeStyle(NamedTuple):
    """How a path is stroked. The defaults and the codes of caps and joins are PDF's."""

    width: float = 1
    cap: float = 0
    join: float = 0
    miter_limit: float = 10
    dashes: tuple[float, ...] = ()
    dash_offset: float = 0


def check_edges(count: float) -> None:
    """Refuses a drawing as soon as it is known to be too intricate."""
    if not count <= MAX_EDGES:
        raise ValueError(f"its outlines have more than {MAX_EDGES:,} edges")


def merged(areas: Iterable[CrossSection]) -> CrossSection:
    """The union of any number of areas."""
    return CrossSection.batch_boolean(list(areas), OpType.Add)


def box(left: float, bottom: float, right: float, top: float) -> CrossSection:
    """The rectangle with these bounds."""
    return CrossSection.square((right - left, top - bottom)).translate((left, bottom))


def fill_area(path: list[Subpath], is_even_odd: bool) -> CrossSection:
    """What a path encloses."""
    points = _points(path)
    degrees = [len(each) // 2 if k else 0 for part in path for k, each in enumerate(part) if each]
    loops = _polygons(points, np.array(degrees), TOLERANCE * _extent(points)[1])
    return CrossSection.even_odd(loops) if is_even_odd else CrossSection.non_zero(loops)


def stroke_area(path: list[Subpath], pen: StrokeStyle) -> CrossSection:
    """What a pen covers along a path."""
    points = _points(path)
    center, size = _extent(points)
    if size <= 2 * ROUNDING * max(map(abs, [*center, pen.width])):  # a dot, which has only caps
        path = [[center, center]]
    if pen.dashes:
        length = np.hypot(*np.diff(points, axis=0).T).sum()
        check_edges(2 * len(pen.dashes) * length / sum(pen.dashes))
    coarsest = TOLERANCE * (size + pen.width)
    tolerance = min(max(_PEN_TOLERANCE * pen.width, coarsest / 10), coarsest)
    # Skia gets a quarter of the tolerance. A power of two scales without rounding.
    scale = 2.0 ** math.ceil(math.log2(4 * _SKIA_TOLERANCE / tolerance))
    outline = pathops.Path()
    draw = {0: outline.close, 2: outline.lineTo, 6: outline.cubicTo}
    for subpath in path:
        for index, segment in enumerate(subpath):
            scaled = [(value - center[k % 2]) * scale for k, value in enumerate(segment)]
            (draw[len(segment)] if index else outline.moveTo)(*scaled)
    outline.stroke(
        pen.width * scale,
        pathops.LineCap(int(pen.cap)),
        pathops.LineJoin(int(pen.join)),
        pen.miter_limit,
        [each * scale for each in pen.dashes] or None,
        pen.dash_offset * scale,
    )
    outline.convertConicsToQuads(_SKIA_TOLERANCE)
    degrees = np.array([_DEGREES[verb] for verb in outline.verbs if verb in _DEGREES], int)
    sides = np.fromiter(chain.from_iterable(outline.points), float).reshape(-1, 2)
    area = CrossSection.non_zero(_polygons(sides, degrees, 0.75 * tolerance * scale))
    return area.scale((1 / scale, 1 / scale)).translate((center[0], center[1]))


def _points(path: list[Subpath]) -> Array:
    return np.array([value for each in path for segment in each for value in segment]).reshape(
        -1, 2
    )


def _extent(points: Array) -> tuple[list[float], float]:
    """The centre and size of the points' box."""
    lo, hi = points.min(axis=0), points.max(axis=0)
    return ((lo + hi) / 2).tolist(), float((hi - lo).max())


def _polygons(points: Array, degrees: Array, tolerance: float) -> list[Array]:
    """Flattens Bezier curves that each go on from the last. One of degree 0 starts a loop."""
    if not (len(points) and tolerance):
        return []
    lasts = np.maximum(degrees, 1).cumsum() - 1
    # A lower degree is raised to a cubic, which is the same curve, so that one call does all.
    controls = _AS_CUBIC[degrees] @ points.take(lasts[:, None] + (-3, -2, -1, 0), 0, mode="clip")
    counts = segment_counts(controls, tolerance)
    stops = counts.cumsum()
    check_edges(stops[-1])
    ends, starts = segment_ends(controls, counts), (stops - counts)[degrees == 0].tolist()
    return [ends[i:j] for i, j in pairwise([*starts, len(ends)]) if j - i > 2]
