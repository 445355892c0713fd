"""CSS in SVG drawings gives what the same drawing gives in plain attributes, or is refused."""

import subprocess
import sys

import pytest
from helpers import uniform

import sdfkit as sk

CORNER = '<rect width="3" height="3" style="fill:red!important"/>'  # so that no drawing is empty
SVG = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{CORNER}%s</svg>'
BAR = '<rect x="30" y="20" width="40" height="10" %s/>'
LINE = '<path d="M20 80H80V50" fill="none" stroke-width="8" %s/>'
MASKED = '<mask id="m"><rect width="50" height="99" fill="%s"/></mask>' + BAR % 'mask="url(#m)"'
MESH = '<meshgradient id="m"/><hatch id="h"/>'
RED, SHOWN, HIDDEN = LINE % 'stroke="red"', BAR % "", ""
LIT = [
    "color(display-p3 1 0 0)",
    "light-dark(rgb(9, 9, 9), transparent)",
    "oklch(0.6 0.2 30)",
    "rgb(255 0 0 / 50%)",
    "hwb(90deg 10% 10%)",
    "RebeccaPurple",
    "#CD853F icc-color(p, 0.1, 0.4, 0.8, 0)",
    "url('#missing') lab(50 0 0)",
]
CLEAR = ["None", "TRANSPARENT", "rgb(255 0 0 / 0)", "oklch(0.6 0.2 30 / 0%)", "var(--f, none)"]
TRANSFORMS = {
    "transform:translate(10px,.5in)": "translate(10 48)",
    "transform:translateX(9px) translateY(12pt)": "translate(9 16)",
    "transform:translate3d(9px,8px,0)": "translate(9 8)",
    "transform:rotate(.125turn);transform-origin:50px 50px": "rotate(45 50 50)",
    "transform:rotate(45DEG);transform-origin:Center": "rotate(45 50 50)",
    "transform:scaleY(150%) skew(20deg)": "scale(1 1.5) skewX(20)",
    "transform:skew(0,20deg)": "skewY(20)",
    "transform:none": "scale(1)",
    "transform:translate(9,9)": "translate(5)",
    "transform:translate(9px 9px)": "translate(5)",
    "transform:matrix(1 0 0 1 9 9)": "translate(5)",
    "scale:.5 2;rotate:10deg;translate:20px": "translate(20) rotate(10) scale(.5 2) translate(5)",
    "transform:translate(7px);transform-box:fill-box": "translate(7)",
}
SHEETS = {
    "rect:not(.a){fill:none}": HIDDEN,
    "rect:not([x]){fill:none}": SHOWN,
    "svg>:nth-last-child(1){FILL:none}": HIDDEN,
    "style~:is(rect,path){fill:none}": HIDDEN,
    "rect:hover,rect::before{fill:none}": SHOWN,
    "rect{fill:none!important}svg rect{fill:red}": HIDDEN,
    "rect{fill:none;;fill:nonsense}": HIDDEN,
    "svg{fill:none}rect{fill:initial}": SHOWN,
    ":root{--a:none;--b:var(--a)}rect{--a:red;fill:var(--b)}": HIDDEN,
    "svg{fill:none}rect{fill:red;fill:var(--missing)}": HIDDEN,
    "svg{color-scheme:dark}rect{fill:light-dark(red,transparent)}": HIDDEN,
    "@media screen{rect{fill:none}}": HIDDEN,
    "@media (prefers-color-scheme: dark){rect{fill:none}}": SHOWN,
    "@media (min-width:9px){circle{fill:none}}": SHOWN,
    "@namespace s url(http://www.w3.org/2000/svg);s|rect{fill:none}": HIDDEN,
    "rect{stroke-width:calc(1px + 1px);font-size:1rem}": SHOWN,
}
SAME = [
    *((LINE % f'stroke="{each}"', RED) for each in [*LIT, "currentcolor"]),
    *((LINE % f'style="stroke:none;stroke:{each}"', RED) for each in LIT),
    *((BAR % f'fill="{each}"', HIDDEN) for each in CLEAR),
    *((MASKED % each, MASKED % "white") for each in LIT),
    *(
        (MASKED % each, HIDDEN)
        for each in ("oklch(0 0 0)", "color(rec2020 0 0 0)", "hsl(9 50% 0%)")
    ),
    *(
        (BAR % f'transform="translate(5)" style="{css}"', BAR % f'transform="{plain}"')
        for css, plain in TRANSFORMS.items()
    ),
    *((f"<style>{sheet}</style>{SHOWN}", plain) for sheet, plain in SHEETS.items()),
    ('<circle style="r:30px;cx:50%;cy:40px"/>', '<circle r="30" cx="50" cy="40"/>'),
    ('<rect width="5" style="x:30px;y:20px;width:40px;height:10PX"/>', SHOWN),
    ("<path style=\"d:path('M30 20h40v10H30z')\"/>", SHOWN),
    (LINE % 'stroke="red" stroke-linecap="Round"', LINE % 'stroke="red" stroke-linecap="round"'),
    (BAR % 'display="NONE"', HIDDEN),
    (BAR % 'opacity="0mm"', SHOWN),
    ("<style>svg{background:red}</style>", '<rect width="100" height="100"/>'),
    ("<style>svg{background:none;border:0;border-radius:0}*{outline:none}</style>" + SHOWN, SHOWN),
    (BAR % 'style="border:1px solid;background:url(a.png)" filter="var(--f,none)"', SHOWN),
    (LINE % 'stroke="red" vector-effect="non-scaling-stroke"', RED),
    (BAR % 'style="display:contents"', HIDDEN),
    (BAR % 'style="width:-5px;height:-.5em"', SHOWN),
    (LINE % 'style="stroke:red;stroke-width:-2;stroke-dasharray:3 -1"', RED),
    (LINE % 'style="stroke:red;stroke-width:80e-1"', RED),
    ('<g stroke="red">' + LINE % 'stroke="null"' + "</g>", RED),
    (LINE % 'stroke="red" pathLength="1"' + BAR % 'stroke-dasharray="2"', RED + SHOWN),
    (f'{MESH}<g fill="url(#m)">{RED}</g>', RED),
    ("<defs>" + BAR % 'style="clip-path:circle(5px)"' + "</defs>", HIDDEN),
]
REFUSED = [
    ('<g stroke-dasharray="3">' + LINE % 'stroke="red" pathLength="9"' + "</g>", "pathLength"),
    (MESH + BAR % 'style="fill:url(#m)"', "mesh gradient"),
    (MESH + LINE % 'stroke="url(#h)"', "hatch"),
    (BAR % 'fill="CanvasText"', "system colour CanvasText"),
    (MASKED.replace('url(#m)"', 'url(#m)" style="mask-mode:alpha"') % "white", "mask-mode"),
    (BAR % 'fill="color-mix(in srgb, red, blue)"', "color-mix"),
    ('<circle style="r:calc(5px + 5px);stroke-width:1rem"/>', r"calc\(\) in 'r'"),
    (LINE % 'style="stroke:red;stroke-width:1vw"', "vw"),
    (BAR % 'style="transform:translate(10%)"', "percentage"),
    (BAR % 'style="transform:rotateX(60deg)"', "rotatex"),
    (BAR % 'style="transform:rotate(9deg);transform-box:fill-box"', "fill-box"),
    (BAR % 'style="clip-path:circle(5px)"', "circle"),
    (BAR % 'style="--d:drop-shadow(9px 9px red)" filter="var(--d)"', "drop-shadow"),
    (BAR % 'style="filter:drop-shadow(9px 9px oklch(50% 0.1 20))"', "drop-shadow"),
    ("<style>svg{background:linear-gradient(red,blue)}</style>", "background"),
    ("<style>svg{border-radius:50%}</style>", "border-radius"),
    ("<style>svg{border:5px solid}</style>", "border"),
    (BAR % 'style="outline:5px SOLID red;fill:none"', "outline"),
    (BAR % 'style="all:unset"', "'all'"),
    ("<style>@property --o{initial-value:0}</style>" + BAR % 'style="opacity:var(--o)"', "--o"),
    (LINE % 'style="stroke:red;vector-effect:non-scaling-stroke" transform="scale(.5)"', "non-sc"),
    (f'<g style="display:contents">{SHOWN}</g>', "display: contents"),
    (
        f'<symbol id="s" viewBox="0 0 99 99">{SHOWN}</symbol><use href="#s" style="width:9px"/>',
        "use",
    ),
    (BAR % 'style="offset-path:ray(9deg)"', "offset-path"),
    ("<style>@media (min-width:9px){rect{fill:none}}</style>" + SHOWN, "@media"),
    ("<style>svg{rect{fill:none}}</style>" + SHOWN, "nested"),
    (BAR % 'id="a" style="fill:var(--f,none)"' + '<use href="#a" style="--f:red"/>', "--f"),
    (BAR % f'style="fill:{"f(" * 5000}"', "deep"),
]


def drawing(tmp_path, body):
    (path := tmp_path / "a.svg").write_text(SVG % body)
    return sk.load_svg(path).scale((1, -1))


@pytest.mark.parametrize(("styled", "plain"), SAME)
def test_styles_match_the_plain_drawing(tmp_path, styled, plain):
    points = uniform(0, 100, 500, 2)
    assert abs(drawing(tmp_path, styled)(points) - drawing(tmp_path, plain)(points)).max() < 1e-3


@pytest.mark.parametrize(("body", "message"), REFUSED, ids=[each for _, each in REFUSED])
def test_styles_that_are_refused(tmp_path, body, message):
    with pytest.raises(sk.AssetError, match=message):
        drawing(tmp_path, body)


def test_a_drawing_that_only_its_animation_shows(tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg><circle><animate attributeName="r" to="9"/></circle></svg>'
    )
    with pytest.raises(sk.AssetError, match="nothing without its animation"):
        sk.load_svg(tmp_path / "a.svg")


def test_a_plain_icon_imports_no_css_library(tmp_path):
    (path := tmp_path / "a.svg").write_text(f'<svg viewBox="0 0 99 99">{RED}</svg>')
    code = "import sys, sdfkit; sdfkit.load_svg(sys.argv[1]); assert 'tinycss2' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, path], check=True)
