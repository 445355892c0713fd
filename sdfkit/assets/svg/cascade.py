"""Turns all of a drawing's CSS into plain attributes, as usvg knows only a part of CSS."""

import re
from collections import ChainMap
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

import tinycss2

from .doubts import Doubt
from .elements import addresses, name_of
from .properties import GEOMETRY, PROPERTIES
from .values import TRANSFORM_PROPERTIES, Token, color_in, font_size_in, plain_value, significant

MAX_SUBSTITUTED_CHARACTERS = 100_000
_LONGHANDS = {
    "marker": ("marker-start", "marker-mid", "marker-end"),
    **dict.fromkeys(("mask-image", "-webkit-mask", "-webkit-mask-image"), ("mask",)),
    "-webkit-clip-path": ("clip-path",),
    "-webkit-transform": ("transform",),
    "-webkit-transform-origin": ("transform-origin",),
}
_ONLY_CSS = (
    *TRANSFORM_PROPERTIES,
    *"all d mask-mode mix-blend-mode offset offset-path".split(),
)
# Declarations that paint or hide an element's box. Only the root has a border and a background.
_LINE = r".*\b(auto|solid|dashed|dotted|double|groove|ridge|inset|outset)\b"
_OF_ANY_BOX = re.compile(rf"outline(-style)?:{_LINE}|content-visibility:hidden")
_OF_THE_ROOT_BOX = re.compile(
    rf"border[\w-]*:{_LINE}|(border[\w-]*-radius|box-shadow):.*[1-9]|background(-image)?:(?!none$)"
)
_TRANSFORM_ATTRIBUTES = {
    "linearGradient": "gradientTransform",
    "radialGradient": "gradientTransform",
    "pattern": "patternTransform",
}

Variables = ChainMap[str, str | None]


class _Declaration(NamedTuple):
    key: str
    text: str
    is_important: bool = False
    condition: str = ""  # the name of what it depends on, if that cannot be decided


def resolve_styles(root: Element) -> list[Doubt]:
    """Rewrites a drawing, and gives what could not be rewritten."""
    sheets = root.findall(".//{*}style")
    rules = {}
    if sheets:
        from .selectors import matching_rules

        rules = matching_rules(root)
    for sheet in sheets:
        sheet.clear()
    declared = {}
    for element in root.iter():
        blocks = [*rules.get(element, ()), (element.attrib.pop("style", ""), "")]
        found = [each for block in blocks for each in _declarations(*block)]
        declared[element] = sorted(found, key=lambda each: each.is_important)
    cascade = _Cascade(root, declared)
    cascade.resolve(root, ChainMap(), False)
    return cascade.doubts


@lru_cache(maxsize=1024)
def _declarations(block: str, condition: str) -> list[_Declaration]:
    found = []
    for node in tinycss2.parse_blocks_contents(block, skip_comments=True):
        if node.type == "declaration":
            key = node.name if node.name.startswith("--") else node.lower_name
            text = tinycss2.serialize(node.value).strip()
            if key == "font":
                key, text = "font-size", font_size_in(text)
            elif key == "background" and (color := color_in(text)):
                key, text = "background-color", color
            if any(box.match(f"{key}:{text.lower()}") for box in (_OF_ANY_BOX, _OF_THE_ROOT_BOX)):
                found.append(_Declaration(key, text, node.important, "a CSS box"))
            for each in _LONGHANDS.get(key, (key,)):
                if (
                    each in PROPERTIES
                    or each.startswith("--")
                    or each in (*_ONLY_CSS, "color-scheme")
                ):
                    found.append(_Declaration(each, text, node.important, condition))
        elif node.type in ("qualified-rule", "at-rule"):
            found.append(_Declaration("all", "", True, "a nested rule"))
    return found


class _Cascade:
    """Picks the strongest valid declaration of each property."""

    def __init__(self, root: Element, declared: dict[Element, list[_Declaration]]) -> None:
        self.root, self.declared = root, declared
        self.doubts: list[Doubt] = []
        self.used = {
            address[1:]
            for each in root.iterfind(".//{*}use")
            for address in addresses(each).values()
        }
        # What is used inherits from each use, so only the root's variables are known there.
        self.local = {
            each.key for element in root.iter() if element is not root for each in declared[element]
        }

    def resolve(self, element: Element, variables: Variables, is_used: bool) -> None:
        """Rewrites an element and all that it holds."""
        is_used = is_used or element.get("id") in self.used
        if own := {
            each.key: None if each.condition else each.text
            for each in self.declared[element]
            if each.key.startswith("--") or each.key == "color-scheme"
        }:
            variables = self._with(variables, own)
        scheme = variables.get("color-scheme") or ""
        is_dark = "dark" in scheme and "light" not in scheme
        values: dict[str, str] = {}
        for key, text, _, condition in reversed(self._candidates(element)):
            if key in values:
                continue
            try:
                if condition:
                    raise NotImplementedError(condition)
                if "var(" in text.lower():
                    tokens = tinycss2.parse_component_value_list(text)
                    whole = _substituted(tokens, variables, self.local if is_used else set())
                    values[key] = plain_value(key, whole or "", is_dark) or ""
                elif (value := plain_value(key, text, is_dark)) is not None:
                    values[key] = value
            except NotImplementedError as error:
                values[key] = ""
                self.doubts.append(_doubt(element, key, str(error)))
        self._write(element, values)
        for child in element:
            self.resolve(child, variables, is_used)

    def _with(self, inherited: Variables, own: dict[str, str | None]) -> Variables:
        """Adds an element's variables. They refer to each other there, not where they are used."""
        variables = inherited.new_child(own)
        for key, text in own.items():
            if text and "var(" in text.lower():
                try:
                    tokens = tinycss2.parse_component_value_list(text)
                    own[key] = _substituted(tokens, variables, {key}) or "initial"
                except NotImplementedError:
                    own[key] = None
        return variables

    def _candidates(self, element: Element) -> list[_Declaration]:
        """An element's declarations, the weakest first. This takes them from its attributes."""
        name = name_of(element)
        is_page = element is self.root
        keys = [
            key for key in element.attrib if key in PROPERTIES and not (is_page and key in GEOMETRY)
        ]
        candidates = [_Declaration(key, element.attrib.pop(key).strip()) for key in keys]
        for each in self.declared[element]:
            if each.key in GEOMETRY and name == "svg":  # only the page takes its size from CSS
                applies = is_page and "viewBox" not in element.attrib
            elif each.key in GEOMETRY:
                applies = name in GEOMETRY[each.key]
            elif each.key.startswith(("border", "box-", "background")):
                applies = is_page
            elif each.key == "d":
                applies = name == "path"
            else:
                applies = not each.key.startswith(("--", "color-scheme", "x1", "x2", "y1", "y2"))
            if applies and name == "use" and each.key in ("width", "height"):
                candidates.append(each._replace(condition="CSS on a use"))  # browsers disagree
            elif applies:
                candidates.append(each)
        return candidates

    def _write(self, element: Element, values: dict[str, str]) -> None:
        if values.keys() & TRANSFORM_PROPERTIES:
            key = _TRANSFORM_ATTRIBUTES.get(name_of(element), "transform")
            if element is self.root and any(map(values.get, TRANSFORM_PROPERTIES)):
                self.doubts.append(Doubt("a CSS transform of the root", element))
            values.setdefault("transform", element.get(key, ""))
            values[key] = " ".join([values.pop(each, "") for each in TRANSFORM_PROPERTIES]).strip()
        if values.get("display") == "contents":  # the element goes, and leaves only its children
            if name_of(element) in ("g", "use", "svg"):
                self.doubts.append(Doubt("display: contents", element))
            else:
                values["display"] = "none"
        if mode := values.pop("mix-blend-mode", ""):  # usvg takes it from no attribute
            values["style"] = f"mix-blend-mode:{mode}"
        for key, value in values.items():
            if value:
                element.set(key, value)
            else:
                element.attrib.pop(key, None)


def _doubt(element: Element, key: str, feature: str) -> Doubt:
    feature = f"{feature} in '{key}'"
    if key == "transform-box":  # like the origin, it matters unless the transform only translates
        return Doubt(feature, element, "transform-origin", "0 0", "8 8")
    if key.startswith("outline"):  # which shows even if the element has no paint
        return Doubt(feature, element, "style", "display:none", "fill:white")
    if key == "d":
        return Doubt(feature, element, key, "", "M0 0H1V1Z")
    if key in PROPERTIES and PROPERTIES[key].kind != "link" and key != "stroke-linejoin":
        return Doubt(feature, element, key, *PROPERTIES[key].probes)
    return Doubt(feature, element)


def _substituted(tokens: list[Token], variables: Variables, unknown: set[str]) -> str | None:
    """A value with each `var()` replaced, or None if a variable is missing."""
    result = ""
    for token in tokens:
        if token.type != "function":
            part = token.serialize()
        elif token.lower_name != "var":
            inner = _substituted(token.arguments, variables, unknown)
            part = None if inner is None else f"{token.name}({inner})"
        else:
            name = "".join(each.serialize() for each in significant(token.arguments)[:1])
            if name in unknown or (text := variables.get(name, "initial")) is None:
                raise NotImplementedError(f"a var({name}) that has no one value")
            if text != "initial":
                value = tinycss2.parse_component_value_list(text)
                part = _substituted(value, variables, unknown | {name})
            elif "," in token.arguments:
                fallback = token.arguments[token.arguments.index(",") + 1 :]
                part = _substituted(fallback, variables, unknown)
            else:
                part = None
        if part is None:
            return None
        result += part
        if len(result) > MAX_SUBSTITUTED_CHARACTERS:
            raise ValueError(f"a var() grows past {MAX_SUBSTITUTED_CHARACTERS:,} characters")
    return result.strip()
