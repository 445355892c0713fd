"""Reads a drawing's XML, and refuses what usvg would misread or could not finish."""

import gzip
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...support.files import extra
from .doubts import Doubt, doubts_in, refuse_if_drawn
from .elements import addresses, links_in, name_of
from .properties import is_plain

INSTALL_ADVICE = "SVG needs it: pip install typst skia-pathops manifold3d cssselect2"

SVG = "{http://www.w3.org/2000/svg}"
MAX_ELEMENTS = 500_000  # counting each use
MAX_DEPTH = 128  # usvg recurses, on a stack that may be as small as 512 kB
MAX_UNZIPPED_BYTES = 2**28
_CHARACTERS_PER_ELEMENT = 100  # path data counts too, as one long path may be used many times
_INHERITED = ("fill", "stroke", "marker")

Links = frozenset[tuple[str, Element]]  # each a property, and the element that it names


def add_style(element: Element, declarations: str) -> None:
    """Appends to an element's style, which overrides its attributes."""
    element.set("style", f"{element.get('style', '')};{declarations}".lstrip(";"))


def parsed(file: io.BytesIO) -> Element:
    """The root of a drawing, with its entities expanded. Expat opens no external ones."""
    if file.getvalue().startswith(b"\x1f\x8b"):
        file = io.BytesIO(gzip.GzipFile(fileobj=file).read(MAX_UNZIPPED_BYTES + 1))
        if len(file.getvalue()) > MAX_UNZIPPED_BYTES:
            raise ValueError(f"it unzips to more than {MAX_UNZIPPED_BYTES:,} bytes")
    root = ElementTree.parse(file).getroot()
    if root.tag not in ("svg", SVG + "svg"):
        raise ValueError(f"its root is <{root.tag}>, not <svg>")
    for element in root.iter():
        if not element.tag.startswith("{"):
            element.tag = SVG + element.tag
    doubts = list(_resolved(root))
    _Expansion(root).measure(root, frozenset(), 1)
    refuse_if_drawn(root, doubts)
    return root


def _resolved(root: Element) -> Iterator[Doubt]:
    """Leaves a drawing with only plain attributes, and gives the features that have none."""
    if not all(map(is_plain, root.iter())):
        extra("cssselect2", advice=INSTALL_ADVICE)  # plain drawings are spared the CSS libraries
        from .cascade import resolve_styles

        level = [root]
        for _ in range(MAX_DEPTH):
            level = [child for element in level for child in element]
        if level:
            raise ValueError(f"it nests more than {MAX_DEPTH} deep")
        try:
            yield from resolve_styles(root)
        except RecursionError:
            raise ValueError("its CSS nests too deep") from None
    yield from doubts_in(root)


class _Expansion:
    """Bounds what a drawing grows to when each use, marker, pattern, clip and mask is drawn."""

    def __init__(self, root: Element) -> None:
        self.by_id = defaultdict[str | None, list[Element]](list)
        for element in root.iter():
            self.by_id[element.get("id")].append(element)
        self.own = {element: self._own_links(element) for element in root.iter()}
        self.inherited = {root: Links()}
        for parent in root.iter():
            self.inherited |= dict.fromkeys(parent, self._passed_on(parent, self.inherited[parent]))
        self.measured: dict[tuple[Element, Links], tuple[int, int]] = {}

    def measure(self, element: Element, inherited: Links, depth: int) -> tuple[int, int]:
        """The number of elements that this one expands to, and how deep they nest."""
        count, height = self.measured.get((element, inherited), (0, 1))
        if depth + height - 1 > MAX_DEPTH:
            raise ValueError(f"it refers to itself, or nests more than {MAX_DEPTH} deep")
        if not count:
            data = element.get("d", "") + element.get("points", "")
            count = 1 + len(data) // _CHARACTERS_PER_ELEMENT
            for part, links, copies in self._parts(element, inherited, data):
                part_count, part_height = self.measure(part, links, depth + 1)
                count, height = count + copies * part_count, max(height, part_height + 1)
                if count > MAX_ELEMENTS:
                    raise ValueError(
                        f"it has more than {MAX_ELEMENTS:,} elements, counting each use"
                    )
            self.measured[element, inherited] = count, height
        return count, height

    def _parts(
        self, element: Element, inherited: Links, data: str
    ) -> Iterator[tuple[Element, Links, int]]:
        """What is drawn for an element, with the links that it inherits, and how many times."""
        passed_on = self._passed_on(element, inherited)
        for child in element:
            yield child, passed_on, 1
        for address in addresses(element).values() if name_of(element) != "a" else ():
            for target in self.by_id.get(address[1:], ()) if address.startswith("#") else ():
                yield target, passed_on, 1
        is_shape = name_of(element) in "path line polyline polygon rect circle ellipse".split()
        for key, target in self.own[element] | passed_on:
            if is_shape or not key.startswith(_INHERITED):
                is_at_each_vertex = key == "marker-mid"
                copies = max(len(re.findall(r"\d+", data)), 8) if is_at_each_vertex else 1
                yield target, self.inherited[target], copies

    def _passed_on(self, element: Element, inherited: Links) -> Links:
        return frozenset(
            [link for link in inherited if link[0] not in element.attrib]
            + [link for link in self.own[element] if link[0].startswith(_INHERITED)]
        )

    def _own_links(self, element: Element) -> Links:
        return frozenset(
            (key, target)
            for key, value in element.items()
            if "url(" in value
            for name in links_in(value)
            for target in self.by_id.get(name, ())
            if name_of(target) in ("clipPath", "marker", "mask", "pattern")
        )
