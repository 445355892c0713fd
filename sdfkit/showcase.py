"""Draws the gallery: a PNG for each piece, and a page that shows them."""

import ast
from collections.abc import Iterable
from html import escape
from pathlib import Path

from . import scenes
from .files import replacing
from .rendering.image import render, save_image

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>sdfkit gallery</title>
<style>
body {{ margin: 2rem; background: #12151d; color: #dde2ee; font: 16px/1.5 system-ui, sans-serif }}
main {{ display: grid; gap: 2rem; grid-template-columns: repeat(auto-fill, minmax(22rem, 1fr)) }}
figure {{ margin: 0 }} img {{ width: 100%; border-radius: 8px }} code {{ color: #ffc857 }}
</style>
<h1>sdfkit gallery</h1>
<main>
{figures}
</main>
"""
_FIGURE = """\
<figure><a href="{name}.png"><img src="{name}.png" alt="{name}"></a>
<figcaption>{sentence}<br><code>sdfkit view {name}</code></figcaption></figure>"""


def write_gallery(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Draw these pieces. One that fails does not stop the rest: the failures are returned."""
    folder.mkdir(parents=True, exist_ok=True)
    figures, failures = [], {}
    for name in names:
        path = scenes.pieces()[name]
        try:
            names = scenes.names_in(path)
            save_image(render(names["scene"], time=names.get("moment", 0)), folder / f"{name}.png")
        except Exception as error:
            failures[name] = scenes.explain(error)
            continue
        sentence = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        figures.append(_FIGURE.format(name=escape(name), sentence=escape(sentence)))
    with replacing(folder / "index.html") as draft:
        draft.write_text(_PAGE.format(figures="\n".join(figures)), "utf-8")
    return failures
