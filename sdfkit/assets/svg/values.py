"""Rewrites CSS values as the plain ones that usvg reads.

A value that browsers drop as invalid gives None. One that has no plain form raises
NotImplementedError with the feature's name.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2.color5 import parse_color

from .properties import PROPERTIES

Token = Any  # tinycss2 has a class for each type of token, and no annotations

_PIXELS = {
    "px": 1,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "q": 24 / 25.4,
    "pt": 4 / 3,
    "pc": 16,
}
_DEGREES = {"deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
_SYSTEM_COLOR = re.compile("accent|button|canvas|field|highlight|mark|selected|window|.+text")
_UNSUPPORTED_KEYWORDS = {
    "stroke-linejoin": ("miter-clip",),
    "transform-box": ("fill-box", "stroke-box", "content-box", "border-box"),
    "clip-path": ("fill-box", "stroke-box", "view-box"),
}
# Each CSS transform function: its units, its least and most arguments, and its SVG form.
_TRANSFORMS: dict[str, tuple[dict[str, float] | None, int, int, str]] = {
    "matrix": (None, 6, 6, "matrix({all})"),
    "translate": (_PIXELS, 1, 2, "translate({all})"),
    "translatex": (_PIXELS, 1, 1, "translate({0})"),
    "translatey": (_PIXELS, 1, 1, "translate(0 {0})"),
    "translatez": (_PIXELS, 1, 1, "translate(0)"),
    "translate3d": (_PIXELS, 3, 3, "translate({0} {1})"),
    "scale": (None, 1, 2, "scale({all})"),
    "scalex": (None, 1, 1, "scale({0} 1)"),
    "scaley": (None, 1, 1, "scale(1 {0})"),
    "scale3d": (None, 3, 3, "scale({0} {1})"),
    "rotate": (_DEGREES, 1, 1, "rotate({0})"),
    "rotatez": (_DEGREES, 1, 1, "rotate({0})"),
    "skewx": (_DEGREES, 1, 1, "skewX({0})"),
    "skewy": (_DEGREES, 1, 1, "skewY({0})"),
    "skew": (_DEGREES, 1, 2, ""),
}
TRANSFORM_PROPERTIES = ("translate", "rotate", "scale", "transform")  # in the order that they apply


def significant(tokens: Sequence[Token]) -> list[Token]:
    """The tokens without white space, comments and commas."""
    return [each for each in tokens if each.type not in ("whitespace", "comment") and each != ","]


@lru_cache(maxsize=1024)
def plain_value(key: str, text: str, is_dark: bool) -> str | None:
    """A property's value in a form that usvg reads. An empty one leaves the property unset."""
    rule = PROPERTIES.get(key)
    if rule and text != "inherit" and rule.plain.fullmatch(text):
        return text
    if not (tokens := significant(tinycss2.parse_component_value_list(text))):
        return None
    word = tokens[0].lower_value if len(tokens) == 1 and tokens[0].type == "ident" else ""
    if key == "all":
        raise NotImplementedError(text)
    if word == "initial":
        return (rule and rule.initial) or ""
    if word in ("unset", "revert", "revert-layer") or (word == "inherit" and rule and rule.initial):
        return ""
    if word in _UNSUPPORTED_KEYWORDS.get(key, ()):
        raise NotImplementedError(word)
    if word == "inherit":
        if not rule or rule.kind == "length":
            raise NotImplementedError(word)
        return word
    if not rule:
        return _other(key, tokens, word)
    if word == "currentcolor" and rule.kind == "color":
        return "" if key == "color" else "currentColor"
    if word == "auto" and key in ("width", "height", "rx", "ry"):
        return ""
    if word == "clip" and key == "overflow":
        return "hidden"
    if rule.plain.fullmatch(word) or (key, word) == ("display", "contents"):
        return word
    if rule.kind in ("color", "link") and (link := _link(tokens[0])):
        if rule.kind == "link" and tokens[1:]:
            raise NotImplementedError(tinycss2.serialize(tokens[1:]))
        fallback = tinycss2.serialize(tokens[1:])
        return f"{link} {plain_value(key, fallback, is_dark) or ''}".strip()
    if rule.kind == "color":
        return _color(tokens, is_dark)
    if rule.kind == "number" and tokens[0].type == "dimension":
        return None
    if key == "transform-origin":
        tokens = tokens[:2]  # depth changes nothing without perspective
    text = " ".join(map(_plain_token, tokens))
    return text if rule.plain.fullmatch(text) else None


def font_size_in(font: str) -> str:
    """The size that the shorthand `font` sets."""
    tokens = tinycss2.parse_component_value_list(font)
    sizes = (each.serialize() for each in tokens if each.type in ("dimension", "percentage"))
    return next(sizes, "unset")


def color_in(background: str) -> str | None:
    """The colour that the shorthand `background` sets, or None if it sets more."""
    tokens = significant(tinycss2.parse_component_value_list(background))
    words = [each.serialize() for each in tokens if each.serialize().lower() != "none"]
    is_image = any(map(_link, tokens)) or "gradient(" in background.lower()
    return None if is_image or words[1:] else "".join(words) or "transparent"


def _other(key: str, tokens: list[Token], word: str) -> str | None:
    if key == "mix-blend-mode":  # usvg reads it
        return word or None
    if word in ("none", "normal", "auto"):
        return ""
    if key == "transform":
        is_valid = all(each.type == "function" and _has_commas(each) for each in tokens)
        steps = [_transform(each.lower_name, each.arguments) for each in tokens if is_valid]
        return " ".join(map(str, steps)) if is_valid and all(steps) else None
    if key in TRANSFORM_PROPERTIES:
        if len(tokens) > (1 if key == "rotate" else 2):
            raise NotImplementedError("a third dimension")
        return _transform(key, tokens)
    if key == "d":
        is_path = tokens[0].type == "function" and tokens[0].lower_name == "path"
        return _string_in(tokens[0]) if is_path else None
    raise NotImplementedError(" ".join(each.serialize() for each in tokens))


def _has_commas(function: Token) -> bool:
    """CSS needs them between arguments, where SVG's attributes do not."""
    return function.arguments.count(",") == len(significant(function.arguments)) - 1


def _string_in(function: Token) -> str | None:
    return next((each.value for each in function.arguments if each.type == "string"), None)


def _link(token: Token) -> str | None:
    if token.type == "function" and token.lower_name == "url":
        return f"url({_string_in(token)})"
    return f"url({token.value})" if token.type == "url" else None


def _plain_token(token: Token) -> str:
    if token.type == "function":
        raise NotImplementedError(f"{token.lower_name}()")
    if token.type == "dimension" and token.lower_unit not in ("em", "ex"):
        return str(_quantity(token, _PIXELS))
    return token.serialize().lower()


def _color(tokens: list[Token], is_dark: bool) -> str | None:
    """Black or white, with the colour's alpha. A mask lets through all but black."""
    token, *rest = tokens
    if any(each.type != "function" or not each.lower_name.startswith("icc-") for each in rest):
        return None
    if token.type == "function" and not significant(token.arguments):
        return None
    color = parse_color(token, ["dark" if is_dark else "light"])
    if color is None:
        if token.type == "function":
            raise NotImplementedError(f"this form of {token.lower_name}()")
        if token.type == "ident" and _SYSTEM_COLOR.match(token.lower_value):
            raise NotImplementedError(f"the system colour {token.value}")
        return None
    if isinstance(color, str):
        return "currentColor"
    if color.space == "device-cmyk" or color.space.startswith("--"):
        raise NotImplementedError(f"the colour space {color.space}")
    channels = (color.to("srgb") if color.space in ("hsl", "hwb") else color).coordinates
    if color.space.endswith(("lab", "lch")):
        channels = channels[:1]
    is_lit = any((each or 0) > 0 for each in channels)
    return f"#{'ffffff' if is_lit else '000000'}{math.ceil(255 * color.alpha):02x}"


def _quantity(token: Token, units: dict[str, float] | None) -> float | None:
    """A length in pixels, an angle in degrees, or else a factor."""
    if token.type == "function":
        raise NotImplementedError(f"{token.lower_name}()")
    if token.type == "percentage":
        if units is _PIXELS:
            raise NotImplementedError("a percentage")
        return None if units else token.value / 100
    if token.type == "dimension" and units:
        if token.lower_unit not in units:
            raise NotImplementedError(f"the unit {token.lower_unit}")
        return token.value * units[token.lower_unit]
    return token.value if token.type == "number" and not (units and token.value) else None


def _transform(name: str, arguments: list[Token]) -> str | None:
    if name not in _TRANSFORMS:
        raise NotImplementedError(f"{name}()")
    units, least, most, form = _TRANSFORMS[name]
    quantities = [_quantity(each, units) for each in significant(arguments)]
    numbers = [each for each in quantities if each is not None]
    if not least <= len(numbers) == len(quantities) <= most:
        return None
    if name == "skew":
        x, y, *_ = (math.tan(math.radians(each)) for each in [*numbers, 0])
        return f"matrix(1 {y} {x} 1 0 0)"
    return form.format(*numbers, all=" ".join(map(str, numbers)))
