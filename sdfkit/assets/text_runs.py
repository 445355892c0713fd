"""Cuts a line of text into runs of one script and one direction, which a shaper takes singly."""

import unicodedata
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from ..support.files import extra

Direction = Literal["ltr", "rtl"]

# The bidi classes that can turn anything around. "" is a character newer than Python's tables.
_RIGHT_TO_LEFT_CLASSES = {"R", "AL", "AN", "RLE", "RLO", "RLI", ""}
_COMMON, _INHERITED, _UNKNOWN = "Zyyy", "Zinh", "Zzzz"
_SAME_SCRIPTS = {"Hira": "Kana"}  # OpenType has one tag for both, and fonts kern between them


class TextRun(NamedTuple):
    start: int
    stop: int
    script: str  # a code of ISO 15924
    direction: Direction


def runs_of(line: str, direction: Direction | None) -> Iterator[TextRun]:
    """The runs from left to right. With no direction, the line's first letter gives it."""
    scripts = _scripts(line)
    for start, stop, is_reversed in _bidi_runs(line, direction):
        runs = []
        for script, same in groupby(scripts[start:stop]):
            end = start + len(list(same))
            runs.append(TextRun(start, end, script, "rtl" if is_reversed else "ltr"))
            start = end
        yield from reversed(runs) if is_reversed else runs


def _bidi_runs(line: str, direction: Direction | None) -> list[tuple[int, int, bool]]:
    """The start, stop and direction of each run of Unicode's bidi algorithm, from left to right."""
    classes = map(unicodedata.bidirectional, line)
    if not line or (direction != "rtl" and _RIGHT_TO_LEFT_CLASSES.isdisjoint(classes)):
        return [(0, len(line), False)]
    # It is slow to load, and most text has no need of it.
    icu = extra("icu", advice="Right-to-left text needs it: pip install pyicu-wheels")
    bidi, units = icu.Bidi(), icu.UnicodeString(line)
    bidi.setPara(units, {"ltr": 0, "rtl": 1, None: icu.Bidi.DEFAULT_LTR}[direction])
    # ICU counts in units of UTF-16.
    offsets = accumulate((1 + (letter > "\uffff") for letter in line), initial=0)
    index = {offset: k for k, offset in enumerate(offsets)}
    return [
        (index[start], index[start + length], is_reversed == icu.UBiDiDirection.RTL)
        for start, length, is_reversed in map(bidi.getVisualRun, range(bidi.countRuns()))
    ]


def _scripts(line: str) -> list[str]:
    """Each character's script. Marks, digits and punctuation take that of the text before them."""
    if line.isascii():
        return ["Latn" if any(map(str.isalpha, line)) else _COMMON] * len(line)
    from fontTools.unicodedata import script

    own = {}
    for letter in set(line):
        if (code := script(letter)) not in (_COMMON, _INHERITED, _UNKNOWN):
            own[letter] = _SAME_SCRIPTS.get(code, code)
    current = next((own[letter] for letter in line if letter in own), _COMMON)
    scripts, brackets = [], []
    for letter in line:
        category, current = unicodedata.category(letter), own.get(letter, current)
        if category == "Ps":
            brackets.append(current)
        elif category == "Pe" and brackets:  # so that the two of a pair look alike
            current = brackets.pop()
        scripts.append(current)
    return scripts
