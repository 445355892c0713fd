"""Keeps dots: paths of no length, whose round or square caps are drawn."""

import re
from xml.etree.ElementTree import Element

from .areas import ROUNDING
from .document import add_style
from .elements import NUMBER, name_of, numbers_in


def keep_dot(element: Element) -> None:
    """Lengthens a path that is one point by a rounding error, or the PDF would lose its caps."""
    name, data = name_of(element), element.get("d", "")
    if name == "line":
        ends = [element.get(key, "0") for key in ("x1", "y1", "x2", "y2")]
        numbers = numbers_in(" ".join(ends))
        if len(numbers) == 4 and numbers[:2] == numbers[2:]:
            element.set("x2", NUMBER.sub(str(numbers[2] + _nudge(numbers)), ends[2]))
    elif name in ("polyline", "polygon"):
        numbers = numbers_in(element.get("points", ""))
        if len(numbers) >= 4 and numbers[2:] == numbers[:-2]:
            nudged = [*numbers[:-2], numbers[0] + _nudge(numbers), numbers[1]]
            element.set("points", " ".join(map(str, nudged)))
    elif name == "path" and len({*(numbers := numbers_in(data)), 0}) <= 3 and numbers[1:]:
        x, y = numbers[:2]
        steps = [
            (key, numbers_in(rest)) for key, rest in re.findall(r"(?i)([a-df-z])([^a-df-z]*)", data)
        ]
        steps = [("L" if steps[0][0] == "M" else "l", steps[0][1][2:]), *steps[1:]] if steps else []
        draws = any(values or key in "Zz" for key, values in steps if key not in "Mm")
        if draws and all(
            value == (0 if key.islower() else x if key == "H" else y if key == "V" or k % 2 else x)
            for key, values in steps
            for k, value in enumerate(values)
        ):
            element.set("d", f"{data} h{_nudge(numbers)}")
            if len(numbers) <= 4:  # it had only its two ends
                add_style(element, "marker-mid:none")


def _nudge(coordinates: list[float]) -> float:
    return ROUNDING * (max(map(abs, coordinates)) or ROUNDING)
