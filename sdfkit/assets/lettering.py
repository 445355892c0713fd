"""`text`: the outlines of a font, which fontTools reads."""

import io
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from PIL import ImageFont

from ..convert.regions import FillPath, filled
from ..kernels import Array
from ..shape import Shape
from ..support.files import PathLike, reading
from .curves import flattened

MAX_CHARACTERS = 10_000
_TOLERANCE = 2e-4  # of the em
_ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}
_PAIR_ADJUSTMENT, _EXTENSION = 2, 9  # kinds of lookup in the GPOS table


def text(
    string: str,
    *,
    font: PathLike | None = None,
    size: float = 1,
    align: Literal["left", "center", "right"] = "left",
    line_height: float = 1.2,
    spacing: float = 0,
) -> Shape:
    """A 2D shape of kerned letters, whose first baseline is y = 0 and whose em is `size`.

    `font` is a TrueType or OpenType file. `align` says what lies at x = 0. `line_height`, and the
    `spacing` that is added between letters, are in ems.
    """
    if not isinstance(string, str) or len(string) > MAX_CHARACTERS:
        raise ValueError(f"text takes a string of up to {MAX_CHARACTERS:,} characters")
    if align not in _ALIGNMENTS:
        raise ValueError(f"text: align must be 'left', 'center' or 'right', got {align!r}")
    if not (size > 0 and np.isfinite([size, line_height, spacing]).all()):
        raise ValueError("text: size must be above 0, and it, line_height and spacing finite")
    lines = unicodedata.normalize("NFC", string).removeprefix("\ufeff").expandtabs(4).splitlines()
    if font is None:
        rows = [_default_font().layout(line, spacing) for line in lines]
    else:
        with reading(font, "a font") as file:
            face = _Font(file)
            rows = [face.layout(line, spacing) for line in lines]
    paths = [
        FillPath(
            [
                (loop + np.array([x - width * _ALIGNMENTS[align], -row * line_height])) * size
                for loop in loops
            ]
        )
        for row, (glyphs, width) in enumerate(rows)
        for x, loops in glyphs
    ]
    if not any(path.loops for path in paths):
        raise ValueError(f"text: {string!r} has nothing to draw, and would be empty")
    return Shape(filled("text", paths))


@cache
def _default_font() -> "_Font":
    """The font Aileron, which comes with Pillow."""
    builtin: Any = ImageFont.load_default(10)
    return _Font(io.BytesIO(builtin.font_bytes))


class _Font:
    def __init__(self, file: io.BytesIO) -> None:
        self._font = font = TTFont(file, fontNumber=0)
        if (
            any(
                each.offset + each.length > len(file.getvalue())
                for each in font.reader.tables.values()
            )
            and not font.flavor
        ):
            raise ValueError("it is cut short")
        self._glyph_names = font.getBestCmap()
        self._glyphs = font.getGlyphSet()
        self._em = font["head"].unitsPerEm
        self._loops, self._kerning = cache(self._loops_of), cache(self._kerning_of)

    def layout(self, line: str, spacing: float) -> tuple[list[tuple[float, list[Array]]], float]:
        """Each glyph's x and outline loops, and the width of the line, all in ems."""
        for letter in line:
            if ord(letter) not in self._glyph_names:
                family = self._font["name"].getBestFamilyName()
                raise ValueError(
                    f"the font {family} has no {letter!r}. Give text a font= that does"
                )
        names, glyphs, x = [self._glyph_names[ord(letter)] for letter in line], [], 0.0
        for name, following in zip(names, [*names[1:], None], strict=False):
            glyphs.append((x, self._loops(name)))
            x += self._glyphs[name].width / self._em
            x += self._kerning(name, following) / self._em + spacing if following else 0
        return glyphs, x

    def _loops_of(self, name: str) -> list[Array]:
        loops: list[list[Any]] = []
        tolerance = _TOLERANCE * self._em

        class Pen(BasePen):  # type: ignore[misc]
            def _moveTo(self, point: Any) -> None:
                loops.append([point])

            def _lineTo(self, *points: Any) -> None:
                loops[-1].extend(flattened([loops[-1][-1], *points], tolerance))

            _curveToOne = _qCurveToOne = _lineTo

        self._glyphs[name].draw(Pen(self._glyphs))
        return [np.array(loop) / self._em for loop in loops if len(loop) > 2]

    def _kerning_of(self, first: str, second: str) -> float:
        """The kerning of two glyphs in font units, from the GPOS table or else from `kern`."""
        if lookups := list(self._pair_lookups()):
            return sum(_adjustment(tables, first, second) for tables in lookups)
        tables = self._font["kern"].kernTables if "kern" in self._font else []
        return sum(getattr(table, "kernTable", {}).get((first, second), 0) for table in tables)

    def _pair_lookups(self) -> Iterator[list[Any]]:
        """The pair-adjustment subtables of each GPOS lookup that the `kern` feature uses."""
        table = self._font["GPOS"].table if "GPOS" in self._font else None
        records = table.FeatureList.FeatureRecord if table and table.FeatureList else []
        for index in sorted(
            {k for r in records if r.FeatureTag == "kern" for k in r.Feature.LookupListIndex}
        ):
            lookup = table.LookupList.Lookup[index]  # type: ignore[union-attr]
            parts = [
                part.ExtSubTable if lookup.LookupType == _EXTENSION else part
                for part in lookup.SubTable
            ]
            yield [part for part in parts if part.LookupType == _PAIR_ADJUSTMENT]


def _adjustment(tables: list[Any], first: str, second: str) -> float:
    """The change of advance for two glyphs, from the first subtable that has the pair."""
    for table in (each for each in tables if first in each.Coverage.glyphs):
        if table.Format == 1:
            pairs = table.PairSet[table.Coverage.glyphs.index(first)].PairValueRecord
            record = next((pair for pair in pairs if pair.SecondGlyph == second), None)
        else:
            row = table.Class1Record[table.ClassDef1.classDefs.get(first, 0)]
            record = row.Class2Record[table.ClassDef2.classDefs.get(second, 0)]
        if record is not None:
            return getattr(record.Value1, "XAdvance", 0)
    return 0
