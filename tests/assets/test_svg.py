"""Shapes from SVG drawings."""

import codecs
import math

import numpy as np
import pytest
from helpers import uniform

import sdfkit as sk

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10" width="50mm" height="50mm">%s</svg>'


def drawing(tmp_path, body):
    path = tmp_path / "zeichnung ä.SVG"
    path.write_bytes(codecs.BOM_UTF8 + (SVG % body.encode()).replace(b"><", b">\r\n<"))
    return sk.load_svg(path).scale((1, -1))


SQUARES = 'd="M1 1H9V9H1Z M3 3H7V7H3Z"'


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
            '<symbol id="s"><circle r="2"/></symbol><use href="#s" x="5" y="5"/><circle r="9" display="none"/>',
            sk.circle(2).translate((5, 5)),
        ),
        (
            '<path d="M1 1Q5 9 9 2" fill="none" stroke="red" stroke-width="0.6"/>',
            sk.quadratic_bezier((1, 1), (5, 9), (9, 2), thickness=0.6),
        ),
        (
            '<line x1="1" y1="1" x2="4" y2="2" stroke="red" transform="scale(2)"/>',
            sk.segment((2, 2), (8, 4), thickness=2),
        ),
        (
            '<g clip-path="url(#c)" transform="translate(1 0)"><circle cx="4" cy="5" r="4"/></g><defs><clipPath id="c"><rect width="4" height="9.5"/></clipPath></defs>',
            sk.circle(4).translate((5, 5)) & sk.rectangle((2, 4.75), center=(3, 4.75)),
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
