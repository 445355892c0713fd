"""An element's name, what it refers to, and the numbers in its attributes."""

import re
from xml.etree.ElementTree import Element

_LINK = re.compile(r"url\(#([^)]+)\)")
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def name_of(element: Element) -> str:
    """An element's tag without its namespace."""
    return element.tag.rpartition("}")[2]


def addresses(element: Element) -> dict[str, str]:
    """An element's `href` attributes, in any namespace."""
    return {key: value.strip() for key, value in element.items() if key.endswith("href")}


def links_in(value: str) -> list[str]:
    """The ids that a plain value names."""
    return _LINK.findall(value)


def numbers_in(text: str) -> list[float]:
    """The numbers in an attribute."""
    return [float(each) for each in NUMBER.findall(text)]
