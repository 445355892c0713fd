"""Draws the gallery's pieces, and writes the page that shows them."""

import ast
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from ..export import to_shader
from ..rendering import scene_files
from ..rendering.image import render
from ..rendering.scene import Scene, as_scene
from ..rendering.shadertoy.export import has_long_tables, web_demo
from ..rendering.user_errors import explain_error
from ..rendering.writers import save_image
from ..shape import Shape
from ..support.files import replacing

_THUMBNAIL_SIZE = (640, 360)
_SECTIONS = ("Shapes", "Physics", "Shaders")

_CARD = Template("""\
<a class="card" href="#$name"><img src="$name.small.webp" alt="" width="640" height="360">
<h3>$name$badge</h3><p>$sentence</p></a>""")

_ARTICLE = Template("""\
<article id="$name">
<header><a href="#">&larr; Gallery</a><h2>$name</h2><p>$sentence</p></header>
<div class="viewer"><a href="$name.png"><img src="$name.png" alt="$sentence" loading="lazy"></a>
<aside><p>Open it live:</p><code class="command">sdfkit view $name</code><form></form></aside></div>
<div class="sources"><section><h3>Python</h3>$python</section>
<section><h3>GLSL</h3>$glsl</section></div>
$script</article>""")


def write_gallery(folder: Path, pieces: Iterable[tuple[str, Path]]) -> dict[str, str]:
    """Write the site. A piece that fails is left out, and its error is returned by its name."""
    folder.mkdir(parents=True, exist_ok=True)
    cards: dict[str, list[str]] = {section: [] for section in _SECTIONS}
    articles, failures = [], {}
    for name, path in pieces:
        try:
            variables = scene_files.names_in(path)
            scene = as_scene(variables["scene"])
            image = render(scene, time=variables.get("moment", 0))
            save_image(image, folder / f"{name}.png")
            save_image(image.resize(_THUMBNAIL_SIZE), folder / f"{name}.small.webp")
            fields = _template_fields(name, path, scene)
        except Exception as error:
            failures[name] = explain_error(error)
            continue
        cards["Physics" if scene.world else "Shapes" if scene.solid else "Shaders"].append(
            _CARD.substitute(fields)
        )
        articles.append(_ARTICLE.substitute(fields))
    page_files = {
        name: (files(__package__) / f"page.{name}").read_text("utf-8")
        for name in ("html", "css", "js")
    }
    page = Template(page_files["html"]).substitute(
        style=page_files["css"] + HtmlFormatter(style="github-dark").get_style_defs(".highlight"),
        cards="\n".join(
            f'<h2>{title}</h2><div class="cards">{"".join(each)}</div>'
            for title, each in cards.items()
            if each
        ),
        articles="\n".join(articles),
        script=page_files["js"],
    )
    with replacing(folder / "index.html") as draft:
        draft.write_text(page, "utf-8")
    return failures


def _template_fields(name: str, path: Path, scene: Scene) -> dict[str, str]:
    source, demo = path.read_text("utf-8-sig"), web_demo(scene)
    data = json.dumps(demo).replace("<", "\\u003c")  # or </script> in a comment would end it
    return {
        "name": escape(name),
        "sentence": escape(ast.get_docstring(ast.parse(source)) or ""),
        "badge": " <small>runs here</small>" if demo else "",
        "python": _highlighted(source, "python"),
        "glsl": _highlighted(_glsl(scene), "glsl"),
        "script": f'<script type="application/json">{data}</script>' if demo else "",
    }


def _glsl(scene: Scene) -> str:
    parts = [p for p in scene.parts if not (isinstance(p, Shape) and has_long_tables(p))]
    if len(parts) < len(scene.parts):
        return "// Shapes that are mostly tables of numbers are left out here.\n" + to_shader(
            *parts
        )
    return to_shader(*parts)


def _highlighted(source: str, language: str) -> str:
    return highlight(source, get_lexer_by_name(language), HtmlFormatter())
