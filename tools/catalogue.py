"""Generates `docs/catalogue.md` and its pictures."""

import inspect
import math
from collections.abc import Iterator
from pathlib import Path

from PIL.Image import Image

import sdfkit as sk
from sdfkit.fields.nodes.primitive import KINDS, PrimitiveKind
from sdfkit.shapes.threads import THREAD

from . import ROOT

DOCS = ROOT / "docs"
NAMES = {name: getattr(sk, name) for name in dir(sk)} | {"pi": math.pi}

SHAPE_KINDS = [*KINDS.values(), THREAD]  # once NAMES has loaded every module

# What each picture shows. A shape that takes only a radius needs no line here.
SHAPES = """
ellipse((1, 0.55))
ring(0.8, 0.35)
uneven_capsule((-0.6, -0.2), (0.7, 0.3), 0.5, 0.2)
ring_sector(0.8, 2.2, 0.35)
pie(1, 2.2)
arc(0.8, 2.2, thickness=0.3)
cut_disk(1, -0.4)
vesica(1, 0.55)
moon(1, 0.85, 0.5)
egg(0.7, 0.2)
tunnel(0.7, 0.8)
horseshoe(0.6, 0.7, 0.3)
flower(1, 6)
rectangle((1, 0.55), angle=0.3, corner_radius=0.15)
oriented_rectangle((-0.8, -0.5), (0.8, 0.5), 0.5)
rounded_rectangle((1, 0.7), (0.6, 0.1, 0.35, 0))
chamfered_rectangle((1, 0.7), 0.3)
rhombus((1, 0.6))
trapezoid(1, 0.5, 0.6)
isosceles_triangle(0.6, 0.9)
parallelogram((0.7, 0.5), 0.3)
triangle((-1, -0.5), (0.9, -0.7), (-0.2, 0.8))
plus(1, 0.6)
arrow((-0.9, -0.4), (0.9, 0.4), 0.3, 0.8)
stairs((0.4, 0.3), 4)
polygon([(-1, -0.7), (0.1, -0.3), (0.9, -0.8), (0.6, 0.8), (-0.1, 0.2), (-0.7, 0.7)])
polygon([(-1, -0.8), (1, -0.8), (0, 1)], holes=[[(-0.3, -0.5), (0.3, -0.5), (0, 0.2)]])
half_plane(normal=(0.3, 1))
star(1, 0.55, 7)
regular_polygon(1, 7)
gear(1, 0.25, 10)
segment((-0.8, -0.4), (0.8, 0.4), thickness=0.4)
polyline([(-1, -0.5), (-0.4, 0.5), (0.3, -0.4), (1, 0.6)], thickness=0.25)
saltire(0.7, thickness=0.4)
quadratic_bezier((-1, -0.6), (0.6, 1.6), (0.9, -0.6), thickness=0.2)
parabola(0.9, 1.4)
capsule((-0.6, 0, 0), (0.6, 0.6, 0), 0.4)
cylinder(0.7, 0.7)
torus(0.8, 0.3)
ellipsoid((1, 0.5, 0.7))
round_cone((0, 0, 0), (0, 1, 0), 0.6, 0.25)
rounded_cylinder(0.9, 0.4, 0.2)
oriented_cylinder((-0.6, 0, -0.3), (0.6, 0.6, 0.3), 0.4)
infinite_cylinder(0.5)
tube(0.7, 0.5, 0.2)
cone(0.7, 0.7)
capped_cone(0.8, 0.4, 0.5)
capped_torus(0.8, 0.22, 2.3)
link(0.45, 0.18, 0.35)
spherical_sector(1, 0.7)
cut_sphere(1, 0.1)
bowl(1, 1.3, 0.1)
cratered_sphere(1, 0.7, 1.1)
spindle(1, 0.55)
ovoid(0.7, 0.2)
box((1, 0.6, 0.7), corner_radius=0.1)
plane() | sphere(0.5).color("white").translate((0, 0.5, 0))
box_frame((1, 0.7, 0.7), 0.15)
prism(0.9, 0.4, 5)
triangular_prism(0.9, 0.4)
hexagonal_prism(0.9, 0.4)
wedge((1, 0.5, 0.6))
facet((-1, 0, 0), (1, 0, -0.4), (0, 1.2, -0.3), thickness=0.15)
pyramid(0.8, 0.6)
gyroid(1, 0.06) & sphere(1)
menger_sponge(1)
mandelbulb()
thread(8, 1.25, 10, chamfer=0.9)
"""
OPERATORS = """
box(0.6) | sphere(0.75)
box(0.6) & sphere(0.75)
box(0.6) - sphere(0.75)
circle(0.7).translate((0.5, 0)) ^ rectangle(0.55)
union(box((1, 0.2, 1)), cylinder(0.35, 1).color("teal"), k=0.4)
union(box((1, 0.2, 1)), cylinder(0.35, 1), k=0.3, join="chamfer")
union(box((1, 0.2, 1)), cylinder(0.35, 1), k=0.45, join="stairs")
box(0.7).morph(torus(0.8, 0.3), 0.6)
box(0.6).offset(0.25)
sphere(1).shell(0.15) & plane(offset=0.4)
torus(0.4, 0.15).elongate((0.4, 0.1, 0))
arrow((0.2, -0.5), (1, 0.6), 0.2, 0.5).mirror((1, 0))
icosahedron(1).scale((1.5, 0.6, 1))
box((0.5, 1, 0.25)).twist(1.6)
box((1, 0.1, 0.4)).bend(0.7)
box((0.5, 0.8, 0.5)).taper(-0.6)
sphere(1).displace(lambda p: 0.3 * fbm(p * 2))
sphere(0.4).repeat(1, count=(3, 2, 3))
cone(0.3, 0.4).translate((1, 0, 0)).repeat_polar(8)
gear(1, 0.25, 10).extrude(0.2)
star(0.4, 0.2, 5).translate((0.8, 0)).revolve()
circle(0.4).loft(pentagram(1), 0.6)
menger_sponge(1, levels=2).slice(0.5)
field(lambda p: dot(p**2, p**2 - 5) + 11.8)
sphere(1).color(lambda p: cosine_palette(p.y / 2))
box((0.4, 1, 0.4), corner_radius=0.1).warp(lambda p: p + vec3(0.2 * sin(5 * p.y), 0, 0))
star(0.3, 0.18, 5).extrude_along([(-1, 0, 1), (-1, 0, 0), (0.6, 0, 0), (0.6, 1, 0)])
"""


def examples() -> dict[str, str]:
    """The Python expression that each shape's picture shows, by the shape's name."""
    found = {kind.name: f"{kind.name}(1)" for kind in SHAPE_KINDS}
    for source in SHAPES.strip().splitlines():
        found["outline" if "holes" in source else source.partition("(")[0]] = source
    return found


def operators() -> dict[str, str]:
    """The Python expression that each operator's picture shows, by the picture's name."""
    return {f"operator_{i:02}": line for i, line in enumerate(OPERATORS.strip().splitlines())}


def _code(text: str) -> str:
    """`text` as inline code in a Markdown table, where a bare | would end the cell."""
    return "`" + text.replace("|", "\\|") + "`"


def _shape_row(kind: PrimitiveKind) -> str:
    signature = inspect.signature(getattr(sk, kind.name))
    plain = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    summary = " ".join((inspect.getdoc(kind.formula) or "").split())
    quality = "exact outside" if kind.has_quality else kind.quality
    call = _code(f"{kind.name}{inspect.Signature(plain)}")
    return f"| ![{kind.name}](catalogue/{kind.name}.webp) | {call}<br>{summary} | {quality} |"


def page() -> str:
    head = ["", "| Picture | Call | Quality |", "| --- | --- | --- |"]
    lines = [
        "# Catalogue",
        "",
        "Generated by `python -m tools.generate`.",
        "Each `sk.NAME(...)` has a formula `sk.sd_NAME(p, ...)`.",
        'A shape that is "exact outside" reports `"bound"` when it may overlap itself.',
        "[Shapes](shapes.md) explains the qualities.",
    ]
    for dim in (2, 3):
        kinds = sorted(
            (kind for kind in SHAPE_KINDS if kind.dim == dim), key=lambda kind: kind.name
        )
        lines += ["", f"## {len(kinds)} shapes in {dim}D", *head, *map(_shape_row, kinds)]
    lines += ["", "## Operators", *head]
    for name, source in operators().items():
        lines.append(
            f"| ![](catalogue/{name}.webp) | {_code(source)} | {eval(source, NAMES).quality} |"
        )
    return "\n".join(lines) + "\n"


def texts() -> dict[Path, str]:
    return {DOCS / "catalogue.md": page()}


def pictures() -> Iterator[tuple[Path, Image]]:
    for name, source in (examples() | operators()).items():
        shape = eval(source, NAMES)
        picture = sk.render(shape, size=(400, 300), view="distance" if shape.dim == 2 else "shaded")
        yield DOCS / "catalogue" / f"{name}.webp", picture.reduce(2)
