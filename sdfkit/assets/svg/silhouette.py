"""From a drawing's XML to the outline of what it paints."""

from collections import defaultdict
from functools import lru_cache
from itertools import compress
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from manifold3d import CrossSection, JoinType

from ...convert.regions import FillPath, filled, is_near_a_pinch
from ...fields.nodes.sampled import Contours
from ...kernels import Array
from .areas import ROUNDING, box
from .document import SVG, add_style
from .dots import keep_dot
from .elements import addresses, name_of, numbers_in
from .painting import Painter
from .pdf import PdfObject, operations, page_of

_REFUSED = {
    "text": "text elements. Convert those to paths first",
    "flowRoot": "text elements. Convert those to paths first",
    "image": "an image, which has no outline. Remove it, or trace it with load_image",
    "foreignObject": "a foreignObject, which holds no SVG. Remove it",
    "use": "a <use> of another file, which is never opened",
}
_PAGE = ("width", "height", "viewBox", "preserveAspectRatio", "font-size")
_MITER_LIMIT = 1000  # so that corners of a tenth of a degree stay sharp


def silhouette(root: Element, crop: bool) -> Contours:
    """The signed distance to what is painted. This edits `root`."""
    size, window = _viewport(**{key: value for key, value in root.items() if key in _PAGE})
    view_box = numbers_in(root.get("viewBox", ""))
    left, top = view_box[:2] if len(view_box) >= 4 and min(view_box[2:4]) > 0 else (0, 0)
    # At a scale of 1, coordinates come through with no further rounding.
    root.attrib.update(width=str(size[0]), height=str(size[1]))
    spreads = {element.attrib.pop("spreadMethod", "pad") for element in root.iter()}
    for element in root.iter():
        keep_dot(element)
    area = Painter(spreads != {"pad"}).lit_area(_vector_page(root, size)).translate((left, -top))
    if area.is_empty():
        is_animated = any(name_of(each).startswith(("animate", "set")) for each in root.iter())
        raise ValueError("it paints nothing" + " without its animation" * is_animated)
    if crop and window is not None and not (box(*area.bounds()) - window).is_empty():
        area ^= window
    if not (loops := _without_slivers(area, (left, top))):
        raise ValueError("it paints nothing on its page. With crop=False, the rest is kept")
    return filled("load_svg", [FillPath(loops)])


@lru_cache  # the icons of a set share their page
def _viewport(**attributes: str) -> tuple[tuple[float, float], CrossSection | None]:
    """The size that percentages refer to, and the page if one is stated, both in user units.

    usvg works them out, for a drawing with the same page that holds one full-size rectangle.
    """
    probe = Element(SVG + "svg", attributes)
    SubElement(probe, SVG + "path", d="M0 0H1V1Z")
    SubElement(probe, SVG + "rect", width="100%", height="100%")
    steps = list(operations(page_of(probe, 1, 1)["stream"]))
    width, height = [operands for operator, operands in steps if operator == "l"][-2]
    sides = attributes.get("width", "%") + attributes.get("height", "%")
    if "viewBox" not in attributes and "%" in sides:
        return (width, height), None
    a, _, _, d, e, f = [operands for operator, operands in steps if operator == "cm"][-1]
    return (width, height), box(-e / a, (1 + f) / d, (1 - e) / a, f / d)


def _vector_page(root: Element, size: tuple[float, float]) -> PdfObject:
    """The drawing as a PDF, unless it shows something that is no outline.

    Such an element may be hidden, unused or passed over by a switch. To tell, it becomes an empty
    path, and then a triangle: it shows if that changes the PDF. So Typst never sees an address.
    """
    stand_ins = defaultdict[str, list[Element]](list)
    for element in list(root.iter()):
        name = name_of(element)
        if name == "filter":  # any that applies is refused, so it may as well be quick to draw
            element[:] = [Element(SVG + "feFlood")]
            element.attrib.update(filterUnits="userSpaceOnUse", x="0", y="0", width="1", height="1")
        is_external = any(each[:1] not in "#" for each in addresses(element).values())
        if name in _REFUSED or name == "feImage":
            if name == "use" and not is_external:
                continue
            is_blank = name in ("text", "flowRoot") and not "".join(element.itertext()).strip()
            if name in _REFUSED and not is_blank:
                stand_ins[name].append(element)
            element.tag, element[:] = SVG + "path", []
            element.set("d", "")
    page = page_of(root, *size)
    for name, elements in stand_ins.items():
        for element in elements:
            element.set("d", "M0 0H1V1Z")
            add_style(element, "fill:white;fill-opacity:1")
        if page_of(root, *size) != page:
            raise ValueError(f"it has {_REFUSED[name]}")
    return page


def _without_slivers(area: CrossSection, origin: tuple[float, float]) -> list[Array]:
    """Closes the cracks that rounding leaves between parts that abut, and drops what it leaves
    of a part that only touches its clip. Either would put a false outline into the field."""
    if area.is_empty():
        return []
    gap, loops = ROUNDING * np.abs([*area.bounds(), *origin]).max(), area.to_polygons()
    is_suspect = is_near_a_pinch(loops, 2 * gap)  # offsets are slow, so the rest is spared them
    if not is_suspect.all():
        area = CrossSection.non_zero(list(compress(loops, is_suspect)))
    for step in gap, -2 * gap, gap:
        area = area.offset(step, JoinType.Miter, _MITER_LIMIT)
    return [*compress(loops, ~is_suspect), *area.to_polygons()]
