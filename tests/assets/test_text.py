"""Shapes from text."""

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from helpers import assert_close, uniform
from PIL import Image, ImageDraw, ImageFont

import sdfkit as sk


def font_of_squares(path, kerning):
    is_ttf, names = path.suffix == ".TTF", [".notdef", "A", "V"]
    builder, glyphs = FontBuilder(1000, isTTF=is_ttf), {}
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({65: "A", 86: "V"})
    for name in names:
        pen = TTGlyphPen(None) if is_ttf else T2CharStringPen(800, None)
        for left in (0, 200):  # two overlapping contours, as in a variable font
            pen.moveTo((left, 0))
            for point in [(left, 500), (left + 300, 500), (left + 300, 0)]:
                pen.lineTo(point)
            pen.closePath()
        glyphs[name] = pen.glyph() if is_ttf else pen.getCharString()
    builder.setupGlyf(glyphs) if is_ttf else builder.setupCFF("Squares", {}, glyphs, {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (800, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular"})
    builder.setupPost()
    builder.addOpenTypeFeatures(kerning)
    builder.save(path)
    return path


@pytest.mark.parametrize("name", ["a.TTF", "ü.otf"])
@pytest.mark.parametrize(
    "kerning",
    [
        "feature kern { pos A V -100; } kern;",
        "lookup k useExtension { pos [A] [V] -100; } k; feature kern { lookup k; } kern;",
    ],
)
def test_text_is_kerned_and_set_in_lines(tmp_path, name, kerning):
    shape = sk.text("AVA\r\nV", font=font_of_squares(tmp_path / name, kerning), size=2)
    truth = sk.union(
        *(
            sk.rectangle(0.5).translate((x, y))
            for x, y in [(0.5, 0.5), (1.9, 0.5), (3.5, 0.5), (0.5, -1.9)]
        )
    )
    points = uniform(-5, 8, 3000, 2)
    assert_close(shape(points), truth(points), 1e-9)


def test_the_default_font_looks_as_pillow_draws_it():
    image = Image.new("L", (300, 300))
    ImageDraw.Draw(image).text((0, 250), "@", 255, ImageFont.load_default(300), anchor="ls")
    ours = sk.text("@", size=300).grid(((0.5, -49.5), (299.5, 249.5)), 300).T[::-1] < 0
    assert (ours != (np.asarray(image) > 127)).sum() < 0.05 * ours.sum()
    with pytest.raises(ValueError, match="has no '猫'"):
        sk.text("猫")
