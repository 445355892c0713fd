"""The CSS properties that decide what is covered, and the plain values of each."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element


class StyleProperty(NamedTuple):
    """How a property is read."""

    kind: str
    plain: re.Pattern[str]  # values that usvg reads as a browser does
    probes: tuple[str, str]  # two values that draw differently wherever the property matters
    initial: str | None = None  # only an inherited property has to state it


def _keywords(words: str, initial: str | None = None) -> StyleProperty:
    first, second, *_ = words.split("|")
    return StyleProperty("keyword", re.compile(words), (first, second), initial)


def _length(initial: str | None = None, words: str = "inherit") -> StyleProperty:
    return StyleProperty("length", re.compile(f"{_LENGTH}|{words}"), ("1", "2"), initial)


def _size(initial: str | None = None, words: str = "inherit") -> StyleProperty:
    """A length that is invalid if negative."""
    length = _length(initial, words)
    return length._replace(plain=re.compile(f"(?!.*{_NEGATIVE})({length.plain.pattern})"))


def _color(initial: str | None = None, words: str = "inherit") -> StyleProperty:
    return StyleProperty("color", re.compile(f"{_COLOR}|{words}"), ("#0000", "white"), initial)


def _number(initial: str | None = None) -> StyleProperty:
    return StyleProperty("number", re.compile(f"{_NUMBER}%?"), ("0", "1"), initial)


def _link(initial: str | None = None) -> StyleProperty:
    return StyleProperty("link", re.compile(f"none|{_LINK}"), ("", ""), initial)


_NUMBER = r"[-+]?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?"
_NEGATIVE = r"(?<!\w)-[.0]*[1-9]"
_LENGTH = rf"{_NUMBER}(px|em|ex|in|cm|mm|pt|pc|%)?"
_COLOR = r"#([\da-fA-F]{3}){1,2}|black|white|red|green|blue|rgb\(\d+, ?\d+, ?\d+\)"
_LINK = r"url\(#[^'\"()\s]+\)"
_PAINT = f"none|currentColor|context-fill|context-stroke|{_LINK}"
_SIDE = f"({_LENGTH}|left|center|right|top|bottom)"
_FONT_SIZES = "(xx?-)?(small|large)|medium|smaller|larger"

# The elements on which CSS can set each of these attributes.
GEOMETRY = {
    **dict.fromkeys(("x", "y", "width", "height"), ("rect", "svg", "use")),
    **dict.fromkeys(("cx", "cy"), ("circle", "ellipse")),
    **dict.fromkeys(("rx", "ry"), ("rect", "ellipse")),
    "r": ("circle",),
}
PROPERTIES = {
    **dict.fromkeys(("x", "y", "cx", "cy", "x1", "y1", "x2", "y2"), _length()),
    **dict.fromkeys(("width", "height", "r", "rx", "ry"), _size()),
    **dict.fromkeys(("marker-start", "marker-mid", "marker-end"), _link("none")),
    **dict.fromkeys(("clip-path", "mask", "filter"), _link()),
    **dict.fromkeys(("fill-rule", "clip-rule"), _keywords("nonzero|evenodd", "nonzero")),
    **dict.fromkeys(("fill-opacity", "stroke-opacity"), _number("1")),
    **dict.fromkeys(("opacity", "stop-opacity"), _number()),
    "fill": _color("black", _PAINT),
    "stroke": _color("none", _PAINT),
    "color": _color("black"),
    "stop-color": _color(None, "currentColor"),
    "background-color": _color(),
    "stroke-width": _size("1"),
    "stroke-dashoffset": _length("0"),
    "stroke-dasharray": _size("none", f"none|{_LENGTH}([ ,]+{_LENGTH})+"),
    "stroke-miterlimit": _number("4")._replace(probes=("1", "99")),
    "stroke-linecap": _keywords("butt|round|square", "butt"),
    "stroke-linejoin": _keywords("miter|round|bevel", "miter"),
    "font-size": _length("medium", _FONT_SIZES),
    "transform-origin": _length(None, f"{_SIDE}( {_SIDE})?"),
    "transform-box": _keywords("view-box|view-box"),
    "display": _keywords(r"none|inline|(inline-)?(block|flex|grid|table)|list-item"),
    "visibility": _keywords("hidden|visible|collapse", "visible"),
    "overflow": _keywords("hidden|visible|scroll|auto"),
    "vector-effect": _keywords("none|non-scaling-stroke"),
    "mask-type": _keywords("luminance|alpha"),
}


def is_plain(element: Element) -> bool:
    """Whether an element has no CSS, and no value that usvg might misread."""
    return not element.tag.endswith("}style") and all(
        PROPERTIES[key].plain.fullmatch(value) if key in PROPERTIES else key != "style"
        for key, value in element.items()
    )
