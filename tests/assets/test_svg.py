"""Shapes from SVG drawings."""

import codecs
import gzip
import io
import math

import numpy as np
import pytest
import resvg_py
from helpers import uniform
from PIL import Image

import sdfkit as sk

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10" width="50mm" height="50mm">%s</svg>'


def drawing(tmp_path, body):
    path = tmp_path / "zeichnung ä.SVG"
    path.write_bytes(codecs.BOM_UTF8 + (SVG % body.encode()).replace(b"><", b">\r\n<"))
    return sk.load_svg(path).scale((1, -1))


SQUARES = 'd="M1 1H9V9H1Z M3 3H7V7H3Z"'


def between(left, top, right, bottom):
    return sk.rectangle(
        ((right - left) / 2, (bottom - top) / 2), center=((left + right) / 2, (top + bottom) / 2)
    )


def square(half, x=5, y=5):
    return sk.rectangle(half, center=(x, y))


@pytest.mark.parametrize(
    ("body", "truth"),
    [
        (
            '<rect x="1" y="2" width="8" height="4" rx="1"/>',
            sk.rectangle((4, 2), center=(5, 4), corner_radius=1),
        ),
        ('<ellipse cx="4" cy="3" rx="3" ry="1"/>', sk.ellipse((3, 1)).translate((4, 3))),
        ('<polygon points="1,1 9,2 4,8"/>', sk.triangle((1, 1), (9, 2), (4, 8))),
        (f"<path {SQUARES}/>", square(4)),
        (f'<path style="fill-rule: evenodd" {SQUARES}/>', square(4) - square(2)),
        ('<path d="M1 1H9V9H1Z M3 3V7H7V3Z"/>', square(4) - square(2)),
        ('<path d="M2 5a3 3 0 0 0 6 0A3 3 0 0 0 2 5"/>', sk.circle(3).translate((5, 5))),
        ('<path d="M2 2H6V6H2Z"/><path d="M4 2H8V6H4Z"/><path d="M2 6H8V8H2Z"/>', square(3)),
        (
            '<g transform="translate(5 4) rotate(30)"><rect x="-1" y="-1" width="2" height="2" transform="scale(3 1)"/></g>',
            sk.rectangle((3, 1), center=(5, 4), angle=math.pi / 6),
        ),
        (
            '<circle r="1" transform="translate(5 5) skewX(45)"/>',
            sk.ellipse((1.618034, 0.618034)).rotate(0.553574).translate((5, 5)),
        ),
        (
            '<symbol id="s"><circle cx="2" cy="2" r="2"/></symbol><use href="#s" x="3" y="3"/><circle r="9" display="none"/>',
            sk.circle(2).translate((5, 5)),
        ),
        (
            '<path d="M1 1Q5 9 9 2" fill="none" stroke="red" stroke-width="0.6" stroke-linecap="round"/>',
            sk.quadratic_bezier((1, 1), (5, 9), (9, 2), thickness=0.6),
        ),
        (
            '<line x1="1" y1="1" x2="4" y2="2" stroke="red" stroke-linecap="round" transform="scale(2)"/>',
            sk.segment((2, 2), (8, 4), thickness=2),
        ),
        (
            '<g clip-path="url(#c)" transform="translate(1 0)"><rect x="1" y="1" width="8" height="9"/></g><defs><clipPath id="c"><rect width="4" height="9.5"/></clipPath></defs>',
            between(2, 1, 5, 9.5),
        ),
        (
            '<marker id="m" markerUnits="userSpaceOnUse" refY="1"><rect width="9" height="2"/></marker><path d="M1 5H5" stroke="red" stroke-width="2" marker-end="url(#m)"/>',
            between(1, 4, 8, 6),
        ),
        ('<svg width="2" height="3"><rect width="9" height="9"/></svg>', between(0, 0, 2, 3)),
        (
            '<style>g > rect {fill: red}</style><g fill="none"><rect width="9" height="8"/></g>',
            between(0, 0, 9, 8),
        ),
        (
            '<rect x="4" y="4" width="2" height="2" transform="scale(3)" transform-origin="5 5"/>',
            square(3),
        ),
        (
            '<symbol id="s" viewBox="0 0 1 1"><rect width="1" height="1"/></symbol><use href="#s" width="7" height="7"/>',
            between(0, 0, 7, 7),
        ),
        (
            '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width=".25" height="1"/></clipPath><rect width="8" height="6" clip-path="url(#c)"/>',
            between(0, 0, 2, 6),
        ),
        (
            '<path d="M1 5H2" stroke="red" stroke-linecap="square" transform="scale(3 1)"/>',
            between(1.5, 4.5, 7.5, 5.5),
        ),
        (
            '<path d="M1 5H9" stroke="red" stroke-dasharray="3 2"/>',
            between(1, 4.5, 4, 5.5) | between(6, 4.5, 9, 5.5),
        ),
        (
            '<rect x="2" y="2" width="6" height="6" fill="none" stroke="red" stroke-width="2"/>',
            square(4) - square(2),
        ),
        ('<rect width="2em" height="1em" font-size="3"/>', between(0, 0, 6, 3)),
        ('<path d="M1 2H9V8L"/>', sk.triangle((1, 2), (9, 2), (9, 8))),
        (
            '<rect x="-3" y="2" width="30" height="4"/><rect x="10" width="1" height="10"/>',
            between(0, 2, 10, 6),
        ),
        (
            '<mask id="m"><rect width="9" height="9" fill="#fff"/><rect x="3" y="3" width="4" height="4"/></mask><rect x="1" y="1" width="9" height="9" mask="url(#m)"/>',
            square(4) - square(2),
        ),
        (
            '<linearGradient id="g"><stop/><stop offset=".5" stop-opacity="0"/></linearGradient><rect width="8" height="3" fill="url(#g)"/>',
            between(0, 0, 4, 3),
        ),
        (
            '<radialGradient id="g"><stop/><stop offset="1" stop-opacity="0"/></radialGradient><rect width="8" height="8" fill="url(#g)"/>',
            sk.circle(4).translate((4, 4)),
        ),
        (
            '<pattern id="p" width=".5" height=".25"><rect width="1" height="9"/></pattern><rect width="8" height="8" fill="url(#p)"/>',
            between(0, 0, 1, 8) | between(4, 0, 5, 8),
        ),
        (
            '<g display="none"><text>Hi</text><image href="a.png"/></g><text/><rect width="1" height="2"/>',
            between(0, 0, 1, 2),
        ),
        *(
            (f'<{dot} stroke="red" stroke-linecap="square"/>', square(0.5, 5, 3))
            for dot in (
                'path d="M5 3h0"',
                'path d="M5 3Z"',
                'path d="M5,3 5,3"',
                'line x1="5" x2="5.0" y1="3" y2="3"',
                'polyline points="5 3 5 3"',
            )
        ),
    ],
)
def test_drawings(tmp_path, body, truth):
    points = uniform(-5, 15, 3000, 2)
    assert abs(drawing(tmp_path, body)(points) - truth(points)).max() < 2e-3


@pytest.mark.parametrize("rule", ["nonzero", "evenodd"])
@pytest.mark.parametrize("on_a_grid", [False, True])
def test_a_scribble_against_winding_numbers(tmp_path, backend, rule, on_a_grid):
    corners, points = uniform(0, 10, 40, 2), uniform(-1, 11, 3000, 2, seed=1)
    corners = corners.round() if on_a_grid else corners
    shape = drawing(
        tmp_path, f'<polygon fill-rule="{rule}" points="{" ".join(map(str, corners.ravel()))}"/>'
    )
    arms = (corners - points[:, None]) @ (1, 1j)
    windings = np.rint(np.angle(np.roll(arms, -1, axis=1) / arms).sum(axis=1) / math.tau)
    np.testing.assert_array_equal(
        shape(points, backend=backend) < 0,
        windings != 0 if rule == "nonzero" else windings % 2 == 1,
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<text>Hi</text>", "Convert those to paths"),
        ('<circle r="1" fill="none"/>', "nothing"),
        ('<path d="M5 3h0" stroke="red"/>', "nothing"),
        ('<circle r="1" cx="20"/>', "crop=False"),
        ('<clipPath id="c"><text>Hi</text></clipPath><circle r="9" clip-path="url(#c)"/>', "text"),
        ('<image href="a.png" width="1" height="1"/>', "an image"),
        ('<use href="other.svg#a"/>', "another file"),
        ('<g fill="none"><image style="opacity:1;" href="a.png"/></g>', "an image"),
        (
            '<filter id="f"><feOffset dx="1"/></filter><circle cx="5" cy="5" r="1" filter="url(#f)"/>',
            "a filter",
        ),
        ('<path d="M1 1H5V5" style="stroke-linejoin: miter-clip"/>', "miter-clip"),
        ('<path d="M0 1H9" stroke="red" stroke-dasharray="1e-6"/>', "edges"),
        pytest.param("<g>" * 50_000 + "</g>" * 50_000, "deep", id="nesting"),
        ("".join(f'<mask id="m{k}" mask="url(#m{(k + 1) % 3})"/>' for k in range(3)), "itself"),
        pytest.param(
            "".join(
                f'<style>.c{k} {{marker: url(#m{k + 1})}}</style><marker id="m{k}"><path class="c{k}" d="M0 0H1V1H2V2"/></marker>'
                for k in range(20)
            ),
            "elements",
            id="markers",
        ),
        (
            '<g id="a0"/>'
            + "".join(f'<g id="a{k + 1}">' + f'<use href="#a{k}"/>' * 9 + "</g>" for k in range(9)),
            "elements",
        ),
    ],
)
def test_drawings_that_are_refused(tmp_path, body, message):
    with pytest.raises(sk.AssetError, match=message):
        drawing(tmp_path, body)


ENTITIES = '<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]><svg xmlns="&ns;" viewBox="-4 -2 8 8" width="3in" height="3in"><rect x="-5" width="7" height="3" id="ä"/></svg>'


@pytest.mark.parametrize(
    "contents",
    [ENTITIES.encode("utf-16"), gzip.compress(ENTITIES.encode())],
    ids=["utf-16", "svgz"],
)
def test_saved_forms_and_cropping(tmp_path, contents):
    (path := tmp_path / "a.svg").write_bytes(contents)
    np.testing.assert_allclose(sk.load_svg(path).bounds, [(-4, -3), (2, 0)], atol=1e-5)
    np.testing.assert_allclose(sk.load_svg(path, crop=False).bounds, [(-5, -3), (2, 0)], atol=1e-5)


def test_parts_that_abut_leave_no_seam(tmp_path, backend):
    bricks = "".join(f'<rect x="{k * 0.1:.1f}" width="0.1" height="3"/>' for k in range(30))
    shape = drawing(tmp_path, f'<g transform="translate(5 1) rotate(30)">{bricks}</g>')
    truth, points = (
        between(0, 0, 3, 3).rotate(math.pi / 6).translate((5, 1)),
        uniform(0, 9, 3000, 2),
    )
    assert abs(shape(points, backend=backend) - truth(points)).max() < 1e-4


def test_a_seam_closes_in_an_island_and_other_parts_stay(tmp_path):
    frame = '<path fill-rule="evenodd" d="M1 1H7V7H1Z M2 2H6V6H2Z"/>'
    halves = '<path d="M3 3H4V5H3Z"/><path d="M4.000001 3H5V5H4.000001Z"/>'
    shape = drawing(tmp_path, f'{frame}{halves}<path d="M8 8H9V9H8Z"/>')
    truth = (square(3, 4, 4) - square(2, 4, 4)) | square(1, 4, 4) | square(0.5, 8.5, 8.5)
    points = uniform(0, 10, 3000, 2)
    assert abs(shape(points) - truth(points)).max() < 1e-5


def test_nesting_just_below_the_limit(tmp_path):
    body = '<g opacity=".9">' * 125 + '<rect width="2" height="3"/>' + "</g>" * 125
    np.testing.assert_allclose(drawing(tmp_path, body).bounds, [(0, 0), (2, 3)], atol=1e-5)


def test_a_small_part_keeps_its_accuracy(tmp_path):
    shape = drawing(tmp_path, '<circle cx="2e-4" cy="2e-4" r="1e-4"/><circle cx="6" cy="6" r="3"/>')
    points = uniform(0, 4e-4, 1000, 2)
    assert abs(shape(points) - (np.hypot(*(points - 2e-4).T) - 1e-4)).max() < 2e-4 * 1.6e-4


def generated(seed):
    """A drawing that mixes shapes, pens, markers, CSS, clips, masks and nested viewports."""
    rng = np.random.default_rng(seed)

    def numbers(count, lo=10, hi=90):
        return " ".join(f"{each:.2f}" for each in rng.uniform(lo, hi, count))

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def shape():
        outline = pick(
            f'path d="M{numbers(2)}C{numbers(6)}L{numbers(2)}"',
            f'polygon points="{numbers(10)}"',
            f'path d="M{numbers(2)}A{numbers(3)} 0 1 {numbers(2)}"',
            'rect x="20%" y="1em" width="3em" height="30%" rx="4" font-size="14"',
        )
        pen = f'stroke="red" stroke-width="{numbers(1, 3, 7)}" stroke-linecap="{pick("butt", "round", "square")}" stroke-linejoin="{pick("miter", "round", "bevel")}" stroke-dasharray="{pick("none", numbers(3, 5, 20))}"'
        return f'<{outline} {pick("", pen)} class="{pick("hollow", "odd", "marked", "plain")}"/>'

    def group(depth):
        inner = "".join(group(depth - 1) if depth else shape() for _ in range(2))
        name = f"s{rng.integers(2**31)}"
        return pick(
            f'<g transform="rotate({numbers(1)}) scale({numbers(2, 0.6, 1.3)})" transform-origin="50 50">{inner}</g>',
            f'<g clip-path="url(#{pick("disc", "half")})">{inner}</g>',
            f'<g mask="url(#mask)" opacity=".9999">{inner}</g>',
            f'<svg x="{numbers(1, 0, 20)}" width="80" height="70" viewBox="0 0 100 100" preserveAspectRatio="{pick("none", "xMinYMax slice", "xMidYMid")}">{inner}</svg>',
            f'<symbol id="{name}" viewBox="0 0 90 90">{inner}</symbol><use href="#{name}" y="9" width="80" height="80"/>',
            f'<switch><rect requiredExtensions="x" width="99" height="99"/><g>{inner}</g></switch>',
        )

    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<style>[stroke].hollow {{fill: none}} g > .odd {{fill-rule: evenodd}} .marked {{marker-end: url(#tip)}}</style>
<marker id="tip" orient="auto" refY="1.5"><path d="M0 0L3 1.5L0 3"/></marker>
<clipPath id="disc"><circle cx="50" cy="50" r="35"/></clipPath>
<clipPath id="half" clipPathUnits="objectBoundingBox" clip-path="url(#disc)"><rect width=".7" height="1"/></clipPath>
<mask id="mask"><rect width="90" height="90" fill="white"/><circle cx="40" cy="40" r="15"/></mask>
{group(1)}</svg>"""


@pytest.mark.parametrize("seed", range(20))
def test_generated_drawings_against_resvg(tmp_path, seed):
    (path := tmp_path / "a.svg").write_text(generated(seed))
    picture = resvg_py.svg_to_bytes(generated(seed), width=1000, skip_system_fonts=True)
    theirs = np.array(Image.open(io.BytesIO(picture)))[::3, ::3, 3].ravel() >= 128
    y, x = (np.mgrid[:1000:3, :1000:3].reshape(2, -1) + 0.5) / 10
    ours = sk.load_svg(path)(np.column_stack([x, -y])) < 0
    assert (ours & theirs).sum() >= 0.99 * (ours | theirs).sum() > 0
