"""Where a gradient is black. Its opacity is a grey gradient too, in a mask."""

import math
from itertools import pairwise

import numpy as np
from manifold3d import CrossSection

from ...kernels import Array
from .areas import TOLERANCE, box, merged
from .pdf import PdfObject

_CIRCLE_SEGMENTS = math.ceil(math.pi / (4 * TOLERANCE) ** 0.5)
_AXIAL = 2
_FAR = 1e3  # times an area's size; a cone is cut off there
_HARD_STOP = 1e-3  # the PDF parts stops that coincide by 1e-4, which is no real ramp


def black_spans(shading: PdfObject) -> list[tuple[float, float]]:
    """The ranges of offsets over which a gradient stays black."""
    function = shading["/Function"]
    ramps = function.get("/Functions", [function])
    offsets = [-math.inf, 0, *function.get("/Bounds", []), 1, math.inf]
    colors = [ramps[0]["/C0"], *(each["/C0"] + each["/C1"] for each in ramps), ramps[-1]["/C1"]]
    spans: list[tuple[float, float]] = []
    for (start, stop), color in zip(pairwise(offsets), colors, strict=True):
        if not any(color):
            is_joined = spans and start - spans[-1][1] < _HARD_STOP
            spans.append((spans.pop()[0] if is_joined else start, stop))
    return spans


def under_cone(shading: PdfObject, area: CrossSection, matrix: Array) -> CrossSection:
    """The part of an area that a gradient reaches: with its focus outside, that is only a cone."""
    start, stop = np.reshape(shading["/Coords"], (2, -1))
    step = stop - start
    if shading["/ShadingType"] == _AXIAL or abs(step[2]) > math.hypot(*step[:2]) or area.is_empty():
        return area
    if step[2] <= 0:
        raise ValueError("a radial gradient's focus is outside its circle, and no smaller")
    corners = np.reshape(area.transform(np.linalg.inv(matrix)[:2]).bounds(), (2, 2))
    x, y, radius = start + step * _FAR * abs(corners - start[:2]).max() / step[2]
    (rim,) = CrossSection.circle(radius, 32 * _CIRCLE_SEGMENTS).translate((x, y)).to_polygons()
    apex = (start - step * start[2] / step[2])[:2]
    return area ^ CrossSection.hull_points(np.vstack([rim, apex])).transform(matrix[:2])


def black_part(shading: PdfObject, area: CrossSection) -> CrossSection:
    """An area that holds all of `area` where the gradient is black, in the gradient's space."""
    spans, coordinates = black_spans(shading), shading["/Coords"]
    if not spans or area.is_empty():
        return CrossSection()
    start, stop = np.reshape(coordinates, (2, -1))
    step = stop - start
    reach = 2 * np.linalg.norm(abs(np.reshape(area.bounds(), (2, 2)) - start[:2]).max(axis=0))
    if shading["/ShadingType"] == _AXIAL:
        far = reach / np.linalg.norm(step)
        bands = [(max(lo, -far), min(hi, far)) for lo, hi in spans]
        frame = np.column_stack([step, (-step[1], step[0]), start])
        return merged(box(lo, -far, hi, far) for lo, hi in bands if lo < hi).transform(frame)
    if (growth := step[2] - math.hypot(*step[:2])) <= 0:
        raise ValueError("a radial gradient that fades out has its focus outside its circle")

    def disc(offset: float) -> CrossSection:
        x, y, radius = start + step * min(max(offset, -start[2] / step[2]), reach / growth)
        return CrossSection.circle(radius, _CIRCLE_SEGMENTS).translate((x, y))

    return merged(disc(hi) - disc(lo) for lo, hi in spans)
