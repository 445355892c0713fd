"""`text`: lines of shaped glyphs, as one outline."""

import reprlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..convert.regions import FillPath, filled_copies
from ..shape import Shape
from ..support.files import PathLike, note_use, reading
from .fonts import Font, FontFile
from .shaping import Shaper, described

MAX_CHARACTERS = 10_000
_FONTS_KEPT = 4
_ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}


def text(
    string: str,
    *,
    font: PathLike | None = None,
    size: float = 1,
    align: Literal["left", "center", "right"] = "left",
    line_height: float = 1.2,
    spacing: float = 0,
    face: int | str = 0,
    axes: Mapping[str, float] | None = None,
    features: Mapping[str, int] | None = None,
    language: str | None = None,
    direction: Literal["ltr", "rtl"] | None = None,
) -> Shape:
    """A 2D shape of text in any script, whose first baseline is y = 0 and whose em is `size`.

    `font` is a TrueType, OpenType, WOFF or WOFF2 file, or a collection. `align` says what lies at
    x = 0. `line_height`, and the `spacing` that is added between letters, are in ems.

    `face` is the index or name of a face in a collection, or a variable font's named instance, such
    as "Bold". `axes` sets a variable font's axes, as in `{"wght": 650}`, and `features` switches
    OpenType features, as in `{"smcp": True}`. `language` is a tag such as "tr", which chooses local
    forms of letters. `direction` is that of each line. Left out, it is that of its first letter.
    """
    if not isinstance(string, str) or len(string) > MAX_CHARACTERS:
        raise ValueError(f"text takes a string of up to {MAX_CHARACTERS:,} characters")
    if align not in _ALIGNMENTS:
        raise ValueError(f"text: align must be 'left', 'center' or 'right', got {align!r}")
    if not (size > 0 and np.isfinite([size, line_height, spacing]).all()):
        raise ValueError("text: size must be above 0, and it, line_height and spacing finite")
    if direction not in ("ltr", "rtl", None):
        raise ValueError(f"text: direction must be 'ltr' or 'rtl', got {direction!r}")
    for name, option in (("axes", axes), ("features", features)):
        if not isinstance(option, Mapping | None):
            raise ValueError(f"text: {name} must be a dict of values by tag, got {option!r}")
    chosen = Font(_default_file() if font is None else _file(font), face, axes or {})
    shaper = Shaper(chosen, spacing, features or {}, language, direction)
    glyphs, offsets, letters = [], [], {}
    for row, line in enumerate(string.removeprefix("\ufeff").expandtabs(4).splitlines()):
        placed, width = shaper.set_line(line)
        for glyph, x, y, letter in placed:
            glyphs.append(glyph)
            offsets.append((x - width * _ALIGNMENTS[align], y - row * line_height))
            letters[glyph] = letter
    distinct, copies = np.unique(np.array(glyphs, int), return_inverse=True)
    outlines = chosen.outlines(distinct.tolist(), size)
    for glyph, loops in zip(distinct.tolist(), outlines, strict=True):
        if not loops and (format := chosen.colour_format(glyph)):
            raise ValueError(
                f"text: the font {chosen.name} has {described(letters[glyph])} only as {format}, "
                "with no outline"
            )
    if not any(outlines):
        raise ValueError(f"text: {reprlib.repr(string)} has nothing to draw, and would be empty")
    paths = [FillPath(loops) for loops in outlines]
    return Shape(filled_copies("text", paths, copies, np.array(offsets) * size))


@cache
def _default_file() -> FontFile:
    """The font Aileron, which comes with Pillow."""
    from PIL import ImageFont

    builtin: Any = ImageFont.load_default(10)
    return FontFile(builtin.font_bytes)


def _file(path: PathLike) -> FontFile:
    """A font file, which is read again only if it has changed."""
    whole = Path(path).absolute()
    note_use(whole)
    status = whole.stat()
    return _read(whole, status.st_ino, status.st_size, status.st_mtime_ns)


@lru_cache(_FONTS_KEPT)
def _read(path: Path, *version: int) -> FontFile:
    with reading(path, "a font") as file:
        return FontFile(file.getvalue())
