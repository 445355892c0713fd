"""Shapes from text."""

import numpy as np
import pytest
from fontTools import varLib
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont, newTable
from helpers import TOLERANCES, assert_close, run, uniform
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


# Each glyph is a bar, 0.4 wide on an advance of 0.5, that is known by its height.
ALEF, BET, GIMEL, BEH, KA, SIGN_I, ACUTE, PHOENICIAN = (
    "\u05d0\u05d1\u05d2\u0628\u0915\u093f\u0301\U00010900"
)
LETTERS = "abfi12()-" + ALEF + BET + GIMEL + BEH + KA + SIGN_I + ACUTE + PHOENICIAN
NAMES = {letter: f"u{ord(letter):04X}" for letter in LETTERS}
BARS = [*LETTERS, "lig", "init", "medi", "fina", "alt", "local"]
HEIGHTS = {bar: 200 + 20 * k for k, bar in enumerate(BARS)}
FEATURES = """
languagesystem DFLT dflt; languagesystem latn dflt; languagesystem latn TRK;
languagesystem arab dflt; languagesystem dev2 dflt;
markClass u0301 <anchor 0 0> @TOP;
feature liga { sub u0066 u0069 by lig; } liga;
feature ss01 { sub u0061 by alt; } ss01;
feature locl { script latn; language TRK; sub u0069 by local; } locl;
feature init { script arab; sub u0628 by init; } init;
feature medi { script arab; sub u0628 by medi; } medi;
feature fina { script arab; sub u0628 by fina; } fina;
feature mark { pos base u0062 <anchor 50 700> mark @TOP; } mark;
"""


def font_of_bars(style="Regular", width=400, *, is_ttf=True):
    builder, glyphs = FontBuilder(1000, isTTF=is_ttf), {}
    heights = {".notdef": 900, "space": 0, **{NAMES.get(b, b): HEIGHTS[b] for b in BARS}}
    advances = {name: 0 if name == "u0301" else width + 100 for name in heights}
    builder.setupGlyphOrder(list(heights))
    characters = {" ": "space", "\xad": NAMES["-"], **NAMES}
    builder.setupCharacterMap({ord(letter): name for letter, name in characters.items()})
    for name, height in heights.items():
        pen = TTGlyphPen(None) if is_ttf else T2CharStringPen(advances[name], None)
        if height:
            pen.moveTo((0, 0))
            for point in [(0, height), (width, height), (width, 0)]:
                pen.lineTo(point)
            pen.closePath()
        glyphs[name] = pen.glyph() if is_ttf else pen.getCharString()
    builder.setupGlyf(glyphs) if is_ttf else builder.setupCFF("Bars", {}, glyphs, {})
    builder.setupHorizontalMetrics({name: (advance, 0) for name, advance in advances.items()})
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Bars", "styleName": style})
    builder.setupOS2()
    builder.setupPost()
    builder.addOpenTypeFeatures(FEATURES)
    return builder.font


def saved(font, path):
    font.save(path)
    return path


@pytest.fixture(scope="module")
def bars(tmp_path_factory):
    return saved(font_of_bars(), tmp_path_factory.mktemp("fonts") / "bars.ttf")


def assert_bars(shape, expected, lefts=None, bottoms=None, width=0.4):
    lefts = np.arange(len(expected)) * (width + 0.1) if lefts is None else lefts
    half = np.array([(width / 2, HEIGHTS.get(bar, np.nan) / 2000) for bar in expected])
    centers = np.column_stack([lefts, bottoms or np.zeros(len(expected))]) + half
    points = uniform(-0.2, 1.2, 2000, 2) * (max(lefts) + width, 1)
    q = abs(points[:, None] - centers) - half
    distances = np.linalg.norm(np.maximum(q, 0), axis=2) + np.minimum(q.max(axis=2), 0)
    assert_close(shape(points, backend="numpy"), np.nanmin(distances, axis=1), 1e-6)


@pytest.mark.parametrize(
    ("string", "options", "expected"),
    [
        ("afi", {}, ["a", "lig"]),
        ("f\u200ci", {}, "fi"),
        ("fi", {"features": {"liga": False}}, "fi"),
        ("ab", {"features": {"ss01": True}}, ["alt", "b"]),
        ("ai", {"language": "tr"}, ["a", "local"]),
        ("\ufeffa\xadb\u200d\u200ea\ufe0f\u2060\u200bb", {}, "abab"),
        (BEH * 3 + " " + BEH, {}, [BEH, " ", "fina", "medi", "init"]),
        (BEH + "\u200d", {}, ["init"]),
        ("fi" + BEH * 2 + KA + SIGN_I, {}, ["lig", "fina", "init", SIGN_I, KA]),
        (f"a {ALEF}{BET} 12 {GIMEL} b", {}, f"a {GIMEL} 12 {BET}{ALEF} b"),
        (f"{ALEF}({BET} ab)", {}, f"(ab {BET}){ALEF}"),
        (f"{ALEF} ab-", {}, f"-ab {ALEF}"),
        (f"{ALEF} ab-", {"direction": "ltr"}, f"{ALEF} ab-"),
        ("ab-", {"direction": "rtl"}, "-ab"),
        ("a\u202eb12\u202ca", {}, "a21ba"),
        (f"\u2067{ALEF}-\u2069 12", {}, f"-{ALEF} 12"),
        (f"a{PHOENICIAN}{ALEF}b", {}, f"a{ALEF}{PHOENICIAN}b"),
    ],
)
def test_glyphs_are_chosen_and_ordered(bars, string, options, expected):
    assert_bars(sk.text(string, font=bars, **options), expected)


def test_spacing_parts_ligatures_but_not_marks_or_joins(bars):
    shape = sk.text(f"fib{ACUTE}\xada", font=bars, spacing=0.25)
    assert_bars(shape, f"fib{ACUTE}a", [0, 0.75, 1.5, 1.55, 2.25], [0, 0, 0, 0.7, 0])
    shape = sk.text(f"{BEH}{BEH} {BEH}", font=bars, spacing=0.25)
    assert_bars(shape, [BEH, "fina", "init"], [0, 1.5, 2])


@pytest.mark.parametrize(
    ("string", "options", "message"),
    [
        ("abz", {}, r"Bars Regular has no 'z' \(U\+007A LATIN SMALL LETTER Z\)"),
        ("ab\u0323", {}, r"U\+0323 COMBINING DOT BELOW"),
        (ALEF * 9 + "a\u05ea", {}, r"U\+05EA HEBREW LETTER TAV"),
        ("a\0", {}, r"\(U\+0000\)"),
        ("a\ud800", {}, r"\(U\+D800\)"),
        ("\xad \n", {}, "nothing to draw"),
        ("", {}, "nothing to draw"),
        ("a" * 10_001, {}, "up to 10,000"),
        ("a", {"face": 1}, "face must be 0 to 0"),
        ("a", {"face": "Bold"}, "no face 'Bold'. It has 'Bars Regular'"),
        ("a", {"axes": {"wght": 1}}, "no axis 'wght'. It has none"),
        ("a", {"features": ["liga"]}, "features must be a dict"),
        ("a", {"features": {"ligatures": 0}}, "got 'ligatures'"),
        ("a", {"language": "Turkish"}, "language is a tag"),
        ("a", {"direction": "ttb"}, "direction must be"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_refusals_name_their_cause(bars, string, options, message):
    with pytest.raises(ValueError, match=message):
        sk.text(string, font=bars, **options)


@pytest.mark.parametrize("is_ttf", [True, False])
@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_web_fonts(tmp_path, flavor, is_ttf):
    font = font_of_bars(is_ttf=is_ttf)
    font.flavor = flavor
    path = saved(font, tmp_path / "a.font")
    assert_bars(sk.text("afi", font=path), ["a", "lig"])
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(sk.AssetError, match="cut short"):
        sk.text("a", font=path)


def test_a_face_of_a_collection(tmp_path):
    collection = TTCollection()
    collection.fonts = [font_of_bars(), font_of_bars("Wide", 700)]
    path = saved(collection, tmp_path / "a.ttc")
    for face, width in [(0, 0.4), (1, 0.7), ("bars wide", 0.7), ("Wide", 0.7)]:
        assert_bars(sk.text("ab", font=path, face=face), "ab", width=width)


@pytest.mark.parametrize("is_ttf", [True, False])
def test_a_variable_font(tmp_path, is_ttf):
    space = DesignSpaceDocument()
    space.addAxisDescriptor(tag="wght", name="weight", minimum=400, default=400, maximum=800)
    for width in (400, 800):
        master = TTFont(saved(font_of_bars(width=width, is_ttf=is_ttf), tmp_path / f"{width}"))
        space.addSourceDescriptor(font=master, location={"weight": width})
    space.addInstanceDescriptor(styleName="Bold", location={"weight": 700})
    path = saved(varLib.build(space)[0], tmp_path / "a.ttf")
    for options, width in [({}, 0.4), ({"axes": {"wght": 500}}, 0.5), ({"face": "Bold"}, 0.7)]:
        assert_bars(sk.text("ab", font=path, **options), "ab", width=width)
    with pytest.raises(ValueError, match="runs from 400 to 800, got 900"):
        sk.text("a", font=path, axes={"wght": 900})


def test_colour_gives_an_outline_or_is_refused(tmp_path):
    font = font_of_bars()
    font["glyf"][NAMES["b"]] = TTGlyphPen(None).glyph()
    builder = FontBuilder(font=font)
    builder.setupCOLR({NAMES[letter]: [("alt", 0)] for letter in "ab"})
    builder.setupCPAL([[(1, 0, 0, 1)]])
    path = saved(font, tmp_path / "a.ttf")
    assert_bars(sk.text("a", font=path), "a")
    with pytest.raises(ValueError, match=r"'b' .* only as colour layers"):
        sk.text("ab", font=path)
    font = TTFont(path, recalcBBoxes=False)
    del font["glyf"], font["loca"]
    font["sbix"] = newTable("sbix")
    with pytest.raises(sk.AssetError, match="only bitmaps"):
        sk.text("a", font=saved(font, tmp_path / "b.ttf"))


def test_a_font_that_changes_is_read_again(tmp_path):
    for style, width in [("Regular", 400), ("Much wider", 700)]:
        path = saved(font_of_bars(style, width), tmp_path / "a.ttf")
        assert_bars(sk.text("ab", font=path), "ab", width=width / 1000)


@pytest.mark.parametrize("route", TOLERANCES)
def test_the_longest_text_is_its_lines(route, request):
    if route == "gl":
        request.getfixturevalue("gl")
    page, line = sk.text("hello you\n" * 1000, spacing=-0.1), sk.text("hello you", spacing=-0.1)
    points = uniform(-1, 4, 20 if route == "scalar" else 500, 2) * (1, 4) - (0, 24)
    points[::5, 0] *= 50
    rows = points + np.arange(30)[:, None, None] * (0, 1.2)
    assert_close(run(route, page, points), line(rows).min(axis=0), max(TOLERANCES[route], 1e-9))


def test_the_longest_line_can_be_cut_and_meshed():
    line, word = sk.text("o " * 5000, align="right"), sk.text("o ", align="right")
    window = sk.rectangle((0.4, 1)).translate((-0.5, 0))
    ours, truth = ((each & window).extrude(0.1).mesh(resolution=48) for each in (line, word))
    volumes = [np.linalg.det(mesh.vertices[mesh.faces]).sum() / 6 for mesh in (ours, truth)]
    assert volumes[0] == pytest.approx(volumes[1], rel=0.01)
