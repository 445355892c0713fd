"""Refuses a feature that usvg lacks, but only where it changes what is drawn."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element

from .elements import NUMBER, addresses, links_in, name_of, numbers_in

_PAINT_SERVERS = {
    "meshgradient": "a mesh gradient",
    "mesh": "a mesh gradient",
    "hatch": "a hatch",
    "solidcolor": "a solidcolor",
}


class Doubt(NamedTuple):
    """A feature, and an attribute whose two values draw differently if the feature matters."""

    feature: str
    element: Element
    key: str = "display"
    off: str = "none"
    on: str | None = None  # None leaves the attribute as it is


def doubts_in(root: Element) -> Iterator[Doubt]:
    """The features of SVG itself that usvg lacks, in a drawing that has no CSS left."""
    servers = {
        each.get("id"): feature
        for each in root.iter()
        if (feature := _PAINT_SERVERS.get(name_of(each).lower()))
    }
    has_dashes = any(each.get("stroke-dasharray", "none") != "none" for each in root.iter())
    unscaled = root.findall(".//*[@vector-effect='non-scaling-stroke']")
    if unscaled and _is_scaled(root):
        yield from (Doubt("a non-scaling stroke", each, "stroke") for each in unscaled)
    for element in root.iter():
        if has_dashes and "pathLength" in element.attrib:
            yield Doubt("dashes with a pathLength", element, "stroke-dasharray")
        for key in ("fill", "stroke") if servers else ():
            for name in servers.keys() & links_in(element.get(key, "")):
                yield Doubt(servers[name], element, key, "none", "white")


def _is_scaled(root: Element) -> bool:
    """Whether any part may be drawn in other units than the screen's pixels."""
    size = numbers_in(root.get("viewBox", ""))[2:]
    stated = [root.get(side, "100%").removesuffix("px") for side in ("width", "height")]
    return any(
        text != "100%" and not (NUMBER.fullmatch(text) and float(text) == length)
        for text, length in zip(stated, size, strict=False)
    ) or any(
        re.search("scale|matrix|skew", each.get("transform", ""))
        or (each is not root and "viewBox" in each.attrib)
        for each in root.iter()
    )


def refuse_if_drawn(root: Element, doubts: list[Doubt]) -> None:
    """Raises for a feature that matters. The others stay out of the drawing."""
    if not doubts:
        return
    features = list(dict.fromkeys(each.feature for each in doubts))
    page = _page(root, doubts, [])
    if _page(root, doubts, features) == page:
        return
    while len(features) > 1:
        first, rest = features[: len(features) // 2], features[len(features) // 2 :]
        features = first if _page(root, doubts, first) != page else rest
    raise ValueError(f"it has {features[0]}, which is not supported")


def _page(root: Element, doubts: list[Doubt], turned_off: list[str]) -> object:
    from .pdf import page_of  # not before load_svg has checked that Typst is installed

    probe, off = deepcopy(root), set(turned_off)
    copies = dict(zip(root.iter(), probe.iter(), strict=True))
    for doubt in sorted(doubts, key=lambda each: each.feature in off):
        if (value := doubt.off if doubt.feature in off else doubt.on) is not None:
            copies[doubt.element].set(doubt.key, value)
    for element in probe.iter():  # Typst is to draw no pixels, and open no address
        element.attrib.pop("filter", None)
        for key, address in addresses(element).items():
            if not address.startswith("#"):
                del element.attrib[key]
    return page_of(probe, 1, 1)
