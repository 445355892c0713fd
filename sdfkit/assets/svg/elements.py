"""An element's name, and what it refers to."""

import re
from xml.etree.ElementTree import Element

_LINK = re.compile(r"url\(#([^)]+)\)")


def name_of(element: Element) -> str:
    """An element's tag without its namespace."""
    return element.tag.rpartition("}")[2]


def addresses(element: Element) -> dict[str, str]:
    """An element's `href` attributes, in any namespace."""
    return {key: value.strip() for key, value in element.items() if key.endswith("href")}


def links_in(value: str) -> list[str]:
    """The ids that a plain value names."""
    return _LINK.findall(value)
