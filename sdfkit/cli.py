"""The `sdfkit` command."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

import sdfkit as sk

from . import scenes
from .rendering.image import image_format, save_image
from .rendering.scene import as_scene
from .rendering.views import View

app = App(
    name="sdfkit",
    help="Draw signed distance fields and shader-style formulas.",
    help_epilogue="SCENE is a gallery piece's name, or a Python file that defines `scene`.",
    default_parameter=Parameter(negative=()),
)

Output = Annotated[Path, Parameter(name=["--output", "-o"])]
Assignments = Annotated[tuple[str, ...], Parameter(name="--set", help="NAME=VALUE for a Param.")]
SizeText = Annotated[str, Parameter(help="WIDTHxHEIGHT, in pixels.")]


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*[xX\u00d7,]\s*(\d+)\s*", text)
    if not match:
        raise ValueError(f"--size must be like 960x540, got {text!r}")
    return int(match[1]), int(match[2])


def _params(assignments: tuple[str, ...]) -> dict[str, Any]:
    pairs = [text.rpartition("=") for text in assignments]
    if not all(name.strip() and value.strip() for name, _, value in pairs):
        raise ValueError(f"--set takes NAME=VALUE, got {' '.join(assignments)!r}")
    return {name.strip(): _value(value.strip()) for name, _, value in pairs}


def _value(text: str) -> Any:
    """A flag, a number or numbers with commas. Anything else may be a colour."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        numbers = [float(part) for part in text.strip("()[]").split(",")]
    except ValueError:
        return text
    return numbers if len(numbers) > 1 else numbers[0]


@app.command
def gallery(*, output: Output = Path("sdfkit-gallery")) -> None:
    """Draw every gallery piece into a folder, with an index.html."""
    from rich.progress import track

    from .showcase import write_gallery

    failures = write_gallery(output, track(scenes.pieces(), "Drawing", transient=True))
    if failures:
        raise RuntimeError("\n".join(f"{name}: {cause}" for name, cause in failures.items()))
    print(f"wrote {len(scenes.pieces())} pictures and {output / 'index.html'}")


@app.command
def render(
    scene: str,
    /,
    *,
    output: Output,
    size: SizeText = "960x540",
    time: float = 0,
    assignments: Assignments = (),
    view: View = "shaded",
    samples: int | None = None,
    transparent: bool = False,
    backend: Literal["gl", "native"] | None = None,
) -> None:
    """Draw a scene into an image file."""
    image_format(output)  # refuse a bad name before the work
    image = sk.render(
        scenes.load(scenes.locate(scene)),
        size=_size(size),
        time=time,
        params=_params(assignments),
        view=view,
        samples=samples,
        transparent=transparent,
        backend=backend,
    )
    save_image(image, output)


@app.command
def view(scene: str, /, *, size: SizeText = "960x540", assignments: Assignments = ()) -> None:
    """Open a scene in a live window."""
    path = scenes.locate(scene)
    sk.show(
        scenes.load(path), size=_size(size), params=_params(assignments), title=f"sdfkit: {scene}"
    )


@app.command
def glsl(scene: str, /, *, prefix: str = "") -> None:
    """Print a scene's shapes and formulas as GLSL."""
    print(sk.to_glsl(*as_scene(scenes.load(scenes.locate(scene))).parts, prefix=prefix), end="")


@app.command
def info() -> None:
    """Show the versions, the processor and the OpenGL driver in use."""
    from .info import facts

    for name, fact in facts().items():
        print(f"{name:8}{fact}")


def main() -> None:
    try:
        app()
    except Exception as error:  # most come from the user's own scene, of any type
        sys.exit(f"sdfkit: {scenes.explain(error)}")
