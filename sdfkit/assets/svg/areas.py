"""The areas that paths fill and that pens stroke, as Manifold's cross sections."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pathops
from manifold3d import CrossSection, OpType

from ...convert.regions import MAX_EDGES
from ...kernels import Array
from ..curves import flattened

TOLERANCE = 1.5e-4  # of an element's size
_PEN_TOLERANCE = 1e-2  # of a stroke's width, down to a tenth of the above
ROUNDING = 2.0**-22  # of a coordinate: usvg's few operations in single precision lose this much
_SKIA_TOLERANCE = 0.25  # its stroker is this exact, in whatever units it is given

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
    loops = _polygons(path, TOLERANCE * _extent(path)[1])
    return CrossSection.even_odd(loops) if is_even_odd else CrossSection.non_zero(loops)


def stroke_area(path: list[Subpath], pen: StrokeStyle) -> CrossSection:
    """What a pen covers along a path."""
    center, size, length = _extent(path)
    if size <= 2 * ROUNDING * max(map(abs, [*center, pen.width])):  # a dot, which has only caps
        path = [[center, center]]
    if pen.dashes:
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
    sides: list[Subpath] = []
    for verb, points in outline:
        if verb == pathops.PathVerb.MOVE:
            sides.append([])
        sides[-1].append([value for point in points for value in point])
    area = CrossSection.non_zero(_polygons(sides, 0.75 * tolerance * scale))
    return area.scale((1 / scale, 1 / scale)).translate((center[0], center[1]))


def _extent(path: list[Subpath]) -> tuple[list[float], float, float]:
    """The centre, size and length of the control polygon."""
    points = np.array([value for each in path for segment in each for value in segment])
    points = points.reshape(-1, 2)
    lo, hi = points.min(axis=0), points.max(axis=0)
    length = np.hypot(*(points[1:] - points[:-1]).T).sum()
    return ((lo + hi) / 2).tolist(), float((hi - lo).max()), float(length)


def _polygons(path: list[Subpath], tolerance: float) -> list[Array]:
    loops = []
    for subpath in path:
        line: list[float] = []
        for segment in subpath:
            if len(segment) > 2 and tolerance:
                controls = np.array(line[-2:] + segment).reshape(-1, 2)
                line += flattened(controls, tolerance).ravel().tolist()[:-2]
            line += segment[-2:]
        loops.append(np.array(line).reshape(-1, 2))
    check_edges(sum(map(len, loops)))
    return [loop for loop in loops if len(loop) > 2]
