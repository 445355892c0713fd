"""`load_svg`: the silhouette of an SVG drawing, which svgelements parses."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ..convert.regions import FillPath, filled, stroked
from ..convert.surface_search import EmptyShapeError
from ..fields.nodes.sampled import Contours
from ..kernels import Array
from ..shape import Shape, intersection, union
from ..support.files import PathLike, extra, reading
from .curves import flattened

MAX_ELEMENTS = 200_000  # counting each use
_TOLERANCE = 1.5e-4  # of an element's size
_NEVER_DRAWN = ("mask", "marker", "metadata", "foreignObject")


def load_svg(path: PathLike, *, width: float | None = None) -> Shape:
    """The 2D shape of all that a drawing fills or strokes, whatever the colour.

    It is in the drawing's own units with y turned up. With `width`, the shape is scaled to that
    and centred. Strokes get round ends and corners.
    """
    if width is not None and not 0 < width < np.inf:
        raise ValueError(f"load_svg: width must be above 0, got {width}")
    library = extra("svgelements")
    with reading(path, "an SVG drawing") as file:
        root = library.SVG.parse(_checked(file), reify=False, on_error="raise")
        shape = _Drawing(library, root).shape()
    lo, hi = shape.bounds
    return shape if width is None else shape.translate(-(lo + hi) / 2).scale(width / (hi - lo)[0])


def _checked(file: io.BytesIO) -> io.BytesIO:
    """Validates the XML, and takes out the elements that are never drawn directly.

    svgelements would read a broken file in part, and would expand `use` without end.
    """
    root = ElementTree.parse(file).getroot()
    if root.tag.rpartition("}")[2] != "svg":
        raise ValueError(f"its root is <{root.tag}>, not <svg>")
    by_id = {f"#{each.get('id')}": each for each in root.iter()}

    @cache
    def size(element: ElementTree.Element) -> int:
        links = (by_id.get(value) for name, value in element.items() if name.endswith("href"))
        return 1 + sum(map(size, [*element, *(each for each in links if each is not None)]))

    if size(root) > MAX_ELEMENTS:
        raise ValueError(f"it has more than {MAX_ELEMENTS:,} elements, counting each use")
    for parent in list(root.iter()):
        parent[:] = [each for each in parent if each.tag.rpartition("}")[2] not in _NEVER_DRAWN]
        for symbol in parent.findall("{*}symbol"):  # drawn only by `use`
            parent.remove(symbol)
            ElementTree.SubElement(root, "defs").append(symbol)
    return io.BytesIO(ElementTree.tostring(root))


class _Drawing:
    """A parsed drawing. `library` is the svgelements module, which is an optional dependency."""

    def __init__(self, library: Any, root: Any) -> None:
        self.library, self.root = library, root
        self.to_user_units = ~library.Matrix(root.viewbox_transform) * library.Matrix.scale(1, -1)

    def shape(self) -> Shape:
        fills, strokes = defaultdict[Any, list[FillPath]](list), defaultdict[Any, list[Array]](list)
        for element, clips in self._walk(self.root, ()):
            matrix = element.transform * self.to_user_units
            lines = self._polylines(element, matrix)
            if _is_visible(element, element.fill) and (
                loops := [each for each in lines if len(each) > 2]
            ):
                fills[clips].append(FillPath(loops, element.values.get("fill-rule") == "evenodd"))
            if _is_visible(element, element.stroke) and element.stroke_width and lines:
                strokes[clips, element.stroke_width * abs(matrix.determinant) ** 0.5] += lines
        parts = [
            self._clipped(Shape(node), clips)
            for clips, paths in fills.items()
            if (node := _fill(paths))
        ]
        for (clips, thickness), lines in strokes.items():
            parts.append(
                self._clipped(Shape(stroked("load_svg", lines)).offset(thickness / 2), clips)
            )
        if not parts:
            raise ValueError("it fills and strokes nothing")
        return union(*parts)

    def _walk(self, element: Any, clips: tuple[Any, ...]) -> Iterator[tuple[Any, tuple[Any, ...]]]:
        """Each drawn element, with the (address, transform) of every clip path that applies."""
        values = element.values
        if values.get("mask", "none") != "none" or (
            isinstance(element, self.library.Text) and element.text
        ):
            raise ValueError("it has text or a mask. Convert those to paths first")
        if values.get("clip-path", "none") != "none":
            clips = (*clips, (values["clip-path"], values.get("transform", "")))
        if isinstance(element, self.library.Shape):
            yield element, clips
        for child in element if isinstance(element, list) else ():
            yield from self._walk(child, clips)

    def _polylines(self, element: Any, matrix: Any) -> list[Array]:
        """An element's subpaths, flattened and then transformed."""
        library, lines = self.library, list[list[Any]]()
        segments = element.segments(transformed=False)  # svgelements cannot skew an arc
        controls = [tuple(point) for each in segments for point in each if point is not None]
        if not np.isfinite(controls).all():
            raise ValueError("a coordinate is not finite")
        tolerance = _TOLERANCE * (np.ptp(controls or [(0, 0)], axis=0).max() or 1)
        for segment in segments:
            if isinstance(segment, library.Move):
                lines.append([tuple(segment.end)])
            elif isinstance(segment, library.Arc):
                count = math.ceil(abs(segment.sweep) / (16 * _TOLERANCE) ** 0.5) + 1
                lines[-1] += [*segment.npoint(np.arange(1, count) / count), tuple(segment.end)]
            else:
                lines[-1].extend(flattened([tuple(point) for point in segment], tolerance))
        linear, shift = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]]), (matrix.e, matrix.f)
        return [np.array(line) @ linear + shift for line in lines if len(line) > 1]

    def _clipped(self, shape: Shape, clips: tuple[Any, ...]) -> Shape:
        matrix_of = self.library.Matrix
        for address, transform in clips:
            if (clip := self.root.get_element_by_url(address)) is None:
                continue
            # A clip path lies in the space of the element that it clips, wherever it was defined.
            onto = (
                ~matrix_of(self.root.viewbox_transform) * matrix_of(transform) * self.to_user_units
            )
            paths = [
                FillPath(
                    self._polylines(each, each.transform * onto),
                    each.values.get("clip-rule") == "evenodd",
                )
                for each, _ in self._walk(clip, ())
            ]
            shape = intersection(shape, Shape(filled("a clip path", paths)))
        return shape


def _is_visible(element: Any, paint: Any) -> bool:
    is_hidden = (
        element.values.get("visibility") in ("hidden", "collapse")
        or float(element.values.get("opacity", "1").rstrip("%")) == 0
    )
    return paint is not None and paint.value is not None and paint.alpha > 0 and not is_hidden


def _fill(paths: list[FillPath]) -> Contours | None:
    """The filled paths, or None if they have no area, as with a straight line."""
    try:
        return filled("load_svg", paths)
    except EmptyShapeError:
        return None
