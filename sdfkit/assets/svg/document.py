"""Reads a drawing's XML, and refuses what usvg would misread or could not finish."""

import gzip
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

SVG = "{http://www.w3.org/2000/svg}"
MAX_ELEMENTS = 500_000  # counting each use
MAX_DEPTH = 128  # usvg recurses, on a stack that may be as small as 512 kB
MAX_UNZIPPED_BYTES = 2**28
_CHARACTERS_PER_ELEMENT = 100  # path data counts too, as one long path may be used many times
_DECLARATION = re.compile(r"([\w-]+)\s*:([^;{}]*)")
_LINK = re.compile(r"""url\(\s*['"]?#([^'")]+?)['"]?\s*\)""")
_INHERITED = ("fill", "stroke", "marker")
# Browsers honour these. usvg or PDF would drop them without a word.
_UNSUPPORTED = {
    "stroke-linejoin": "miter-clip",
    "transform-box": "fill-box|stroke-box",
    "clip-path": r"(circle|ellipse|inset|polygon|path|rect|xywh)\(",
    "stroke": r"var\(",
    "stroke-width": r"(var|calc)\(",
    "d": r"path\(",
}

Links = frozenset[tuple[str, Element]]  # each a property, and the element that it names


def name_of(element: Element) -> str:
    """An element's tag without its namespace."""
    return element.tag.rpartition("}")[2]


def addresses(element: Element) -> dict[str, str]:
    """An element's `href` attributes, in any namespace."""
    return {key: value.strip() for key, value in element.items() if key.endswith("href")}


def add_style(element: Element, declarations: str) -> None:
    """Appends to an element's style. usvg reads no further than an empty declaration."""
    own = element.get("style", "").strip().rstrip(";")
    element.set("style", f"{own};{declarations}".lstrip(";"))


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
    _Expansion(root).measure(root, frozenset(), 1)
    return root


class _Expansion:
    """Bounds what a drawing grows to when each use, marker, pattern, clip and mask is drawn."""

    def __init__(self, root: Element) -> None:
        self.by_id = defaultdict[str | None, list[Element]](list)
        for element in root.iter():
            self.by_id[element.get("id")].append(element)
        self.rules = defaultdict[str, Links](frozenset)
        for sheet in root.iterfind(".//{*}style"):
            self._read_rules("".join(sheet.itertext()))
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
                is_at_each_vertex = key in ("marker", "marker-mid")
                copies = max(len(re.findall(r"\d+", data)), 8) if is_at_each_vertex else 1
                yield target, self.inherited[target], copies

    def _passed_on(self, element: Element, inherited: Links) -> Links:
        return frozenset(
            [link for link in inherited if link[0] not in element.attrib]
            + [link for link in self.own[element] if link[0].startswith(_INHERITED)]
        )

    def _read_rules(self, sheet: str) -> None:
        """Files each rule's links under one name that an element needs in order to match it."""
        for rule in re.sub(r"(?s)/\*.*?(\*/|$)", "", sheet).split("}"):
            selectors, _, body = rule.partition("{")
            if links := self._links(_DECLARATION.findall(body)):
                for selector in selectors.split(","):
                    subject = re.search(r"(?<![^\s>+])[.#]?[\w-]+$", selector.strip())
                    self.rules[subject[0] if subject else "*"] |= links

    def _own_links(self, element: Element) -> Links:
        links = self._links([*element.items(), *_DECLARATION.findall(element.get("style", ""))])
        classes = [f".{each}" for each in element.get("class", "").split()]
        names = ["*", name_of(element), f"#{element.get('id')}", *classes]
        return links.union(*(self.rules[each] for each in names if each in self.rules))

    def _links(self, properties: list[tuple[str, str]]) -> Links:
        for key, value in properties:
            if key in _UNSUPPORTED and re.match(_UNSUPPORTED[key], value.strip()):
                raise ValueError(f"it has '{key}: {value.strip()}', which is not supported")
        return frozenset(
            (key, target)
            for key, value in properties
            if key != "style" and "url(" in value
            for name in _LINK.findall(value)
            for target in self.by_id.get(name, ())
            if name_of(target) in ("clipPath", "marker", "mask", "pattern")
        )
