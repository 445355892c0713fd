"""Turns a line of text into placed glyphs, with HarfBuzz."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..support.files import extra
from .fonts import Font
from .text_runs import Direction, TextRun, runs_of

_NOT_FOUND = 0  # the glyph of a character that the font lacks
_CONTEXT = 5  # the characters that HarfBuzz reads on either side of a run, to see what joins it
_NO_OPTIONAL_LIGATURES = {"liga": 0, "clig": 0}
# The scripts whose letters join. CSS puts no spacing between those.
_CURSIVE_SCRIPTS = {"Adlm", "Arab", "Mand", "Mong", "Nkoo", "Phag", "Rohg", "Syrc"}


class PlacedGlyph(NamedTuple):
    glyph: int
    x: float
    y: float
    letter: str  # the first character that it stands for


class Shaper:
    """Sets lines in one font and style. Lengths are in ems."""

    def __init__(
        self,
        font: Font,
        spacing: float,
        features: Mapping[str, int],
        language: str | None,
        direction: Direction | None,
    ) -> None:
        for tag, value in features.items():
            if not (re.fullmatch(r"\w{4}", tag, re.ASCII) and value in range(2**16)):
                raise ValueError(
                    f"text: a feature is like 'smcp': True or 'salt': 2, got {tag!r}: {value!r}"
                )
        if language is not None and not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", language):
            raise ValueError(f"text: language is a tag such as 'tr' or 'zh-TW', got {language!r}")
        self._font, self._spacing, self._direction = font, spacing, direction
        self._features = {tag: int(value) for tag, value in features.items()}
        self._language = language or "und"  # left unset, it would follow the machine's locale

    def set_line(self, line: str) -> tuple[list[PlacedGlyph], float]:
        """The glyphs from left to right, and the width of the line."""
        glyphs, x, em = [], 0.0, self._font.em
        cluster, was_joining = None, False
        for run in runs_of(line, self._direction):
            for glyph, index, position in self._shape(line, run):
                if index != cluster:
                    # The joining stroke, tatweel, counts as a letter.
                    joins = run.script in _CURSIVE_SCRIPTS and line[index].isalpha()
                    x += 0 if cluster is None or (joins and was_joining) else self._spacing
                    cluster, was_joining = index, joins
                at = x + position.x_offset / em, position.y_offset / em
                glyphs.append(PlacedGlyph(glyph, *at, line[index]))
                x += position.x_advance / em
        return glyphs, x

    def _shape(self, line: str, run: TextRun) -> Iterator[tuple[int, int, Any]]:
        """Each glyph of a run, with the index in the line of its cluster, and its position."""
        first = max(run.start - _CONTEXT, 0)
        buffer = self._shaped_buffer(line, first, run, is_by_character=False)
        infos = buffer.glyph_infos
        if any(info.codepoint == _NOT_FOUND for info in infos):
            raise self._missing_character(line, first, run)
        for info, position in zip(infos, buffer.glyph_positions or (), strict=True):
            yield info.codepoint, first + info.cluster, position

    def _shaped_buffer(self, line: str, first: int, run: TextRun, *, is_by_character: bool) -> Any:
        hb = extra("uharfbuzz")
        buffer, codepoints = hb.Buffer(), list(map(ord, line[first : run.stop + _CONTEXT]))
        buffer.add_codepoints(codepoints, run.start - first, run.stop - run.start)
        buffer.script, buffer.direction, buffer.language = run.script, run.direction, self._language
        buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        if is_by_character:
            buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        is_spaced = self._spacing and run.script not in _CURSIVE_SCRIPTS
        features = (_NO_OPTIONAL_LIGATURES if is_spaced else {}) | self._features
        hb.shape(self._font.harfbuzz, buffer, features)
        return buffer

    def _missing_character(self, line: str, first: int, run: TextRun) -> ValueError:
        """The error for a run. It is shaped again, to tell a missing mark from its base."""
        infos = self._shaped_buffer(line, first, run, is_by_character=True).glyph_infos
        letter = line[first + min(each.cluster for each in infos if each.codepoint == _NOT_FOUND)]
        return ValueError(
            f"text: the font {self._font.name} has no {described(letter)}. "
            "Give text a font= that does"
        )


def described(letter: str) -> str:
    """A character as an error names it."""
    code = f"U+{ord(letter):04X} {unicodedata.name(letter, '')}"
    return f"{letter!r} ({code.strip()})"
