"""Finds the rules of a drawing's style sheets that apply to each element."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list

from .values import Token, significant

# A drawing is read as on a screen, with the preferences that a browser starts with.
_MEDIA = {
    **dict.fromkeys(("", "all", "screen", "onlyscreen", "(prefers-color-scheme:light)"), True),
    **dict.fromkeys(("print", "(prefers-color-scheme:dark)", "(forced-colors:active)"), False),
    "(prefers-reduced-motion:no-preference)": True,
    "(prefers-reduced-motion:reduce)": False,
    "(prefers-reduced-motion)": False,
}

Rule = tuple[str, str]  # its declarations, and the name of a condition that cannot be decided


def matching_rules(root: Element) -> dict[Element, list[Rule]]:
    """Each element's rules, the weakest first."""
    matcher = Matcher()
    for sheet in root.iterfind(".//{*}style"):
        if sheet.get("type", "").lower() in ("", "text/css"):
            text = "".join(sheet.itertext())
            if media := sheet.get("media"):
                text = f"@media {media} {{{text}}}"
            for selector, rule in _rules(tinycss2.parse_stylesheet(text), {}, ""):
                matcher.add_selector(selector, rule)
    return {
        each.etree_element: [rule for _, _, pseudo, rule in matcher.match(each) if not pseudo]
        for each in ElementWrapper.from_xml_root(root).iter_subtree()
    }


def _rules(
    nodes: list[Token], namespaces: dict[str | None, str], condition: str
) -> Iterator[tuple[Token, Rule]]:
    for node in nodes:
        name = node.lower_at_keyword if node.type == "at-rule" else None
        if node.type == "qualified-rule":
            try:
                selectors = compile_selector_list(node.prelude, namespaces)
            except SelectorError:
                continue  # as a browser drops the rule
            except NotImplementedError:
                raise ValueError(
                    f"it has the selector '{tinycss2.serialize(node.prelude).strip()}', "
                    "which is not supported"
                ) from None
            rule = tinycss2.serialize(node.content), condition
            yield from ((each, rule) for each in selectors)
        elif name == "namespace" and (tokens := significant(node.prelude)):
            address = significant(getattr(tokens[-1], "arguments", tokens))[-1:]
            prefix = tokens[0].serialize() if tokens[1:] else None
            namespaces[prefix] = "".join(str(getattr(each, "value", "")) for each in address)
        elif name == "property":  # it changes what a variable starts as, and how it is inherited
            rule = f"{tinycss2.serialize(node.prelude)}:0", "@property"
            yield from ((each, rule) for each in compile_selector_list("*"))
        elif name in ("media", "supports", "layer", "container", "scope") and node.content:
            holds = _media_holds(tinycss2.serialize(node.prelude)) if name == "media" else None
            if holds is not False:
                inner = tinycss2.parse_rule_list(node.content)
                yield from _rules(inner, namespaces, condition if holds else f"@{name}")


def _media_holds(queries: str) -> bool | None:
    """Whether a list of media queries holds, or None if that depends on the window."""
    answers = set()
    for query in queries.lower().split(","):
        terms = {_MEDIA.get("".join(each.split())) for each in query.split(" and ")}
        answers.add(False if False in terms else None if None in terms else True)
    return True if True in answers else None if None in answers else False
