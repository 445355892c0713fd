"""Follows a PDF's operators, and keeps the area that each one paints."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np
from manifold3d import CrossSection

from ...kernels import Array
from .areas import StrokeStyle, Subpath, box, check_edges, fill_area, merged, stroke_area
from .gradients import black_part, black_spans, under_cone
from .pdf import PdfObject, operations

_PEN_FIELDS = {"w": "width", "J": "cap", "j": "join", "M": "miter_limit"}


class Mark(NamedTuple):
    """An area of paint. Only in a luminance mask can it erase, by being opaque and black."""

    area: CrossSection
    is_lit: bool
    is_opaque: bool
    clip: CrossSection | None


@dataclass
class _GraphicsState:
    matrix: Array = field(default_factory=lambda: np.eye(3))
    clip: CrossSection | None = None
    pen: StrokeStyle = field(default_factory=StrokeStyle)
    fill: tuple[Any, ...] = (0,)  # a colour's components, or a pattern's name
    stroke: tuple[Any, ...] = (0,)
    fill_alpha: float = 1
    stroke_alpha: float = 1
    is_masked: bool = False

    def restrict(self, area: CrossSection) -> None:
        self.clip = area if self.clip is None else self.clip ^ area


class Painter:
    """Paints one page. `has_repeats` says that some gradient had a spread other than padding."""

    def __init__(self, has_repeats: bool = False) -> None:
        self.has_repeats, self.edge_count = has_repeats, 0
        self.viewport: CrossSection | None = None

    def lit_area(self, content: PdfObject, by_luminance: bool = False) -> CrossSection:
        """Where a page or a form has any opacity, or else any luminance."""
        return _lit(list(self._marks(content, by_luminance)))

    def _marks(self, content: PdfObject, by_luminance: bool) -> Iterator[Mark]:
        resources, state = content["/Resources"], _GraphicsState()
        saved, path = list[_GraphicsState](), list[Subpath]()
        for operator, operands in operations(content["stream"]):
            match operator:
                case "m":
                    path.append([operands])
                case "l" | "c" | "h":
                    path[-1].append(operands)
                case "q":
                    saved.append(replace(state))
                case "Q":
                    state = saved.pop()
                case "cm":
                    state.matrix = state.matrix @ _matrix(operands)
                case "w" | "J" | "j" | "M":
                    state.pen = state.pen._replace(**{_PEN_FIELDS[operator]: operands[0]})
                case "d":
                    dashes, offset = tuple(operands[:-1]), operands[-1]
                    state.pen = state.pen._replace(dashes=dashes, dash_offset=offset)
                case "scn" | "g" | "rg":
                    state.fill = tuple(operands)
                case "SCN" | "G" | "RG":
                    state.stroke = tuple(operands)
                case "gs":
                    self._set(state, resources["/ExtGState"][operands[0]], by_luminance)
                case "W" | "W*":
                    area = self._placed(fill_area(path, "*" in operator), state.matrix)
                    if self.viewport is None:  # the page's first clip
                        self.viewport = area
                    else:
                        state.restrict(area)
                case "f" | "f*" | "B" | "B*" | "S" | "n":
                    if path and operator[0] in "fB" and state.fill_alpha:
                        area = self._placed(fill_area(path, "*" in operator), state.matrix)
                        marks = self._inked(area, state.fill, resources, by_luminance)
                        yield from _under(state, state.fill_alpha, marks)
                    if path and operator[0] in "SB" and state.stroke_alpha:
                        area = self._placed(stroke_area(path, state.pen), state.matrix)
                        marks = self._inked(area, state.stroke, resources, by_luminance)
                        yield from _under(state, state.stroke_alpha, marks)
                    path = []
                case "sh":  # the opacity of a gradient, all over its mask
                    shading = resources["/Shading"][operands[0]]
                    area = box(*content["/BBox"])
                    area += area.offset(max(np.ptp(np.reshape(area.bounds(), (2, 2)), axis=0)))
                    yield Mark(area - self._black(shading, area, state.matrix), True, False, None)
                case "Do":
                    form = resources["/XObject"][operands[0]]
                    if form["/Subtype"] == "/Image":  # which is how a filter's result is written
                        raise ValueError("it has a filter, which has no outline. Remove it")
                    if state.fill_alpha:
                        marks = self._group(form, state.matrix, by_luminance)
                        yield from _under(state, state.fill_alpha, marks)
                case "cs" | "CS":
                    pass
                case _:
                    raise ValueError(f"Typst wrote the unknown PDF operator '{operator}'")

    def _placed(self, area: CrossSection, matrix: Array) -> CrossSection:
        self.edge_count += area.num_vert()
        check_edges(self.edge_count)
        return area.transform(matrix[:2])

    def _set(self, state: _GraphicsState, settings: PdfObject, by_luminance: bool) -> None:
        state.fill_alpha = settings.get("/ca", state.fill_alpha)
        state.stroke_alpha = settings.get("/CA", state.stroke_alpha)
        if by_luminance and settings.get("/BM", "/Normal") != "/Normal":
            raise ValueError("it has a mix-blend-mode inside a mask")
        if mask := settings.get("/SMask"):
            area = self.lit_area(mask["/G"], mask["/S"] == "/Luminosity")
            state.restrict(area.transform(state.matrix[:2]))
            state.is_masked = True

    def _group(self, form: PdfObject, matrix: Array, by_luminance: bool) -> list[Mark]:
        """A group, painted apart: it hides what is under its opaque parts, and adds its own."""
        marks = list(self._marks(form, by_luminance))
        parts = [Mark(_lit(marks), True, False, None)]
        if not all(each.is_lit for each in marks):
            hidden = _lit([each._replace(is_lit=True) for each in marks if each.is_opaque])
            faded = [each for each in marks if not (each.is_lit or each.is_opaque)]
            dimmed = _lit([each._replace(is_lit=True) for each in faded])
            parts[:0] = Mark(hidden, False, True, None), Mark(dimmed, False, False, None)
        return [each._replace(area=each.area.transform(matrix[:2])) for each in parts]

    def _inked(
        self, area: CrossSection, ink: tuple[Any, ...], resources: PdfObject, by_luminance: bool
    ) -> list[Mark]:
        if not isinstance(ink[0], str):
            return [Mark(area, any(ink) or not by_luminance, True, None)]
        pattern = resources["/Pattern"][ink[0]]
        matrix = _matrix(pattern.get("/Matrix", (1, 0, 0, 1, 0, 0)))
        if "/Shading" not in pattern:
            return [
                each._replace(area=self._tiled(each.area, pattern, matrix, area))
                for each in self._group(pattern, np.eye(3), by_luminance)
            ]
        area = under_cone(pattern["/Shading"], area, matrix)
        marks = [Mark(area, True, True, None)]
        if by_luminance and black_spans(pattern["/Shading"]):
            black = area ^ self._black(pattern["/Shading"], area, matrix)
            marks = [Mark(area - black, True, True, None), Mark(black, False, True, None)]
        return marks

    def _black(self, shading: PdfObject, area: CrossSection, matrix: Array) -> CrossSection:
        if self.has_repeats and black_spans(shading):
            raise ValueError("it has a gradient that fades out, and a spreadMethod")
        return black_part(shading, area.transform(np.linalg.inv(matrix)[:2])).transform(matrix[:2])

    def _tiled(
        self, tile: CrossSection, pattern: PdfObject, matrix: Array, area: CrossSection
    ) -> CrossSection:
        tile, step = tile ^ box(*pattern["/BBox"]), np.array([pattern["/XStep"], pattern["/YStep"]])
        if tile.is_empty() or area.is_empty():
            return CrossSection()
        lo, hi = np.reshape(area.transform(np.linalg.inv(matrix)[:2]).bounds(), (2, 2)) / step
        check_edges(self.edge_count + tile.num_vert() * (hi - lo + 2).prod())
        cells = product(*map(range, map(math.floor, lo), map(math.ceil, hi)))
        tiles = merged(tile.translate(tuple(cell * step)) for cell in cells)
        return self._placed(tiles, matrix) ^ area


def _matrix(numbers: Any) -> Array:
    a, b, c, d, e, f = numbers
    return np.array([[a, c, e], [b, d, f], [0, 0, 1]], float)


def _under(state: _GraphicsState, alpha: float, marks: list[Mark]) -> Iterator[Mark]:
    """The marks, with the state's clip and opacity."""
    for mark in marks:
        is_opaque = mark.is_opaque and alpha == 1 and not state.is_masked
        if mark.is_lit or alpha == 1:
            yield Mark(mark.area, mark.is_lit, is_opaque, state.clip)


def _lit(marks: list[Mark]) -> CrossSection:
    """What is left lit by these marks in order. A run that shares a clip is clipped once."""
    lit: list[CrossSection] = []
    for _, group in groupby(
        marks, lambda each: (each.is_lit, each.is_lit or each.is_opaque, id(each.clip))
    ):
        run = list(group)
        area = merged(each.area for each in run)
        if run[0].clip is not None:
            area ^= run[0].clip
        if run[0].is_lit:
            lit.append(area)
        elif run[0].is_opaque:
            lit = [merged(lit) - area]
        elif not (merged(lit) ^ area).is_empty():
            raise ValueError("a mask has black paint over white that is itself masked or faded")
    return merged(lit)
