"""Opens a font for HarfBuzz, and reads the outlines of its glyphs."""

import io
import struct
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..kernels import Array
from ..support.files import extra
from .curves import segment_counts, segment_ends

_TOLERANCE = 2e-4  # of the em
# HarfBuzz rounds positions to whole numbers, and those of a variable font lie between its units.
_STEPS_PER_UNIT = 64
_GLYPHS_AT_ONCE = 256  # bounds the memory that flattening takes
_FAMILY, _STYLE, _FULL_NAME, _POSTSCRIPT_NAME, _TYPOGRAPHIC_FAMILY = 1, 2, 4, 6, 16  # name IDs
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}


class FontFile:
    """The faces of a TrueType, OpenType, WOFF or WOFF2 file, or of a collection."""

    def __init__(self, content: bytes) -> None:
        hb = extra("uharfbuzz")
        if content.startswith((b"wOFF", b"wOF2")):
            content = _unpacked(content)
        blob = hb.Blob(content)
        self.faces = [hb.Face(blob, index) for index in range(hb.Face(blob).count)]
        if not self.faces:
            raise ValueError("it is not TrueType, OpenType, WOFF or WOFF2, or it is cut short")
        for face in self.faces:
            if _end_of_tables(content, face.index) > len(content):
                raise ValueError("it is cut short")
            if not _OUTLINE_TABLES & set(face.table_tags):
                is_bitmap = {"CBDT", "EBDT", "sbix", "bdat"} & set(face.table_tags)
                raise ValueError("it has no outlines" + (", only bitmaps" if is_bitmap else ""))

    def choose(self, wanted: int | str) -> tuple[Any, int | None]:
        """The face at an index or of a name, with the index of the named instance if it is one."""
        if not isinstance(wanted, str):
            if wanted not in range(len(self.faces)):
                raise ValueError(f"text: face must be 0 to {len(self.faces) - 1}, got {wanted!r}")
            return self.faces[wanted], None
        choices: list[tuple[list[str], Any, int | None]] = []  # with names, the fullest first
        for face in self.faces:
            family = face.get_name(_TYPOGRAPHIC_FAMILY) or face.get_name(_FAMILY)
            for index, instance in enumerate(face.named_instances):
                style = face.get_name(instance.subfamily_name_id)
                choices.append(([f"{family} {style}", style], face, index))
            others = map(face.get_name, (_FULL_NAME, _POSTSCRIPT_NAME, _FAMILY, _STYLE))
            choices.append(([_name_of(face), *others], face, None))
        for names, face, instance in choices:
            if wanted.casefold() in (name.casefold() for name in names if name):
                return face, instance
        known = ", ".join(dict.fromkeys(repr(names[0]) for names, *_ in choices))
        raise ValueError(f"text: the font has no face {wanted!r}. It has {known}")


def _unpacked(content: bytes) -> bytes:
    """The plain font inside a WOFF or WOFF2 file, which HarfBuzz does not read."""
    from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

    if content[4:8] == b"ttcf":
        raise ValueError("it is a collection in WOFF2, which is not supported")
    if int.from_bytes(content[8:12]) > len(content):
        raise ValueError("it is cut short")
    reader, plain = SFNTReader(io.BytesIO(content)), io.BytesIO()
    writer = SFNTWriter(plain, len(reader.tables), reader.sfntVersion)
    for tag in reader.tables:
        writer[tag] = reader[tag]
    writer.close()
    return plain.getvalue()


def _end_of_tables(content: bytes, index: int) -> int:
    """How long the file must be for a face. HarfBuzz takes a table that is cut off as empty."""
    is_collection = content.startswith(b"ttcf")
    start = struct.unpack_from(">I", content, 12 + 4 * index)[0] if is_collection else 0
    (count,) = struct.unpack_from(">H", content, start + 4)
    records = content[start + 12 : start + 12 + 16 * count]
    return max(map(sum, struct.iter_unpack(">8xII", records)), default=0)


def _name_of(face: Any) -> str:
    parts = filter(None, map(face.get_name, (_FAMILY, _STYLE)))
    return face.get_name(_FULL_NAME) or " ".join(parts) or "without a name"


class Font:
    """One face of a file, with its axes set. `em` is in the units of `harfbuzz`."""

    def __init__(self, file: FontFile, wanted: int | str, axes: Mapping[str, float]) -> None:
        self._face, instance = file.choose(wanted)
        self.harfbuzz = extra("uharfbuzz").Font(self._face)
        self.em = self._face.upem * _STEPS_PER_UNIT
        self.harfbuzz.scale = self.em, self.em
        known = {axis.tag: axis for axis in self._face.axis_infos}
        for tag, value in axes.items():
            if tag not in known:
                raise ValueError(
                    f"text: the font {self.name} has no axis {tag!r}. "
                    f"It has {', '.join(map(repr, known)) or 'none'}"
                )
            if not known[tag].min_value <= np.float32(value) <= known[tag].max_value:
                raise ValueError(
                    f"text: the axis {tag!r} of the font {self.name} runs from "
                    f"{known[tag].min_value:g} to {known[tag].max_value:g}, got {value!r}"
                )
        named = () if instance is None else self._face.named_instances[instance].design_coords
        self.harfbuzz.set_variations({**dict(zip(known, named, strict=False)), **axes})

    @property
    def name(self) -> str:
        return _name_of(self._face)

    def colour_format(self, glyph: int) -> str | None:
        """What the glyph's picture in colour is made of, if it has one."""
        face = self._face
        if face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph):
            return "colour layers (COLR)"
        if face.has_color_svg and face.get_glyph_color_svg(glyph).data:
            return "an SVG picture"
        if face.has_color_png and self.harfbuzz.get_glyph_color_png(glyph).data:
            return "a bitmap"
        return None

    def outlines(self, glyphs: Sequence[int], size: float) -> list[list[Array]]:
        """The closed loops of each glyph, for an em of `size`."""
        return [
            loops
            for start in range(0, len(glyphs), _GLYPHS_AT_ONCE)
            for loops in self._flatten(glyphs[start : start + _GLYPHS_AT_ONCE], size)
        ]

    def _flatten(self, glyphs: Sequence[int], size: float) -> list[list[Array]]:
        steps: list[float] = []  # seven numbers each: the degree, two control points and the end
        add, pen = steps.extend, extra("uharfbuzz").DrawFuncs()
        pen.set_move_to_func(lambda x, y, _: add((0, x, y, x, y, x, y)))
        pen.set_line_to_func(lambda x, y, _: add((1, x, y, x, y, x, y)))
        pen.set_quadratic_to_func(lambda u, v, x, y, _: add((2, u, v, u, v, x, y)))
        pen.set_cubic_to_func(lambda s, t, u, v, x, y, _: add((3, s, t, u, v, x, y)))
        first_steps = [0]
        for glyph in glyphs:
            self.harfbuzz.draw_glyph(glyph, pen, None)
            first_steps.append(len(steps) // 7)
        rows = np.fromiter(steps, float, len(steps)).reshape(-1, 7)
        degrees, controls = rows[:, 0], rows[:, 1:].reshape(-1, 3, 2) / self.em
        cubics = np.concatenate([np.roll(controls[:, 2:], 1, axis=0), controls], axis=1)
        is_quadratic = degrees == 2
        cubics[is_quadratic, 1:3] = (2 * cubics[is_quadratic, 1:3] + cubics[is_quadratic, ::3]) / 3
        # HarfBuzz ends each loop at its start, so a move needs no point of its own.
        counts = np.where(degrees < 2, degrees, segment_counts(cubics, _TOLERANCE)).astype(int)
        points, moves = segment_ends(cubics, counts) * size, np.flatnonzero(degrees == 0)
        starts = [*np.cumsum(counts)[moves].tolist(), len(points)]
        loops = [points[start:stop] for start, stop in pairwise(starts)]
        return [
            [loop for loop in loops[start:stop] if len(loop) > 2]
            for start, stop in pairwise(np.searchsorted(moves, first_steps).tolist())
        ]
