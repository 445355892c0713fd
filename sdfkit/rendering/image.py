"""`render`: a scene as a Pillow image."""

import io
from concurrent.futures import Executor
from operator import index
from pathlib import Path
from typing import Any

from PIL import Image

from ..lang.inputs import Params
from ..support.files import PathLike, replacing
from .camera import Camera
from .drawable import Backend, Drawable, Size
from .picture import Picture
from .scene import as_scene
from .shadertoy.shader import Shader
from .shading.views import View

DEFAULT_SIZE = (960, 540)
MAX_SIDE, MAX_PIXELS, MAX_SAMPLES = 2**16, 2**30, 1024


def render(
    scene: Any,
    *,
    size: Size = DEFAULT_SIZE,
    camera: Camera | None = None,
    time: float = 0,
    samples: int | None = None,
    view: View = "shaded",
    transparent: bool = False,
    backend: Backend | None = None,
    params: Params | None = None,
    executor: Executor | None = None,
) -> Image.Image:
    """Draw a shape, a formula from a Vec2 to a colour, a `World`, a `Scene` or a `Shader`.

    The image is RGB, or RGBA if `transparent`. `samples` is the number of rays for each pixel.
    It is drawn on GL where that can do it, and otherwise natively. A world is drawn as it will be
    after `time`, and is then put back as it was. With an `executor`, tiles are drawn there.
    """
    size = checked_size(size)
    show = show_of(scene, view, transparent)
    settings, samples = show.settings(params, time), checked_samples(samples, show)
    try:
        stage, (drawing, settings) = show.framing(camera, size, settings), show.at_time(settings)
    finally:
        show.restore()
    return drawing.image(drawing.values(stage, size, samples, settings), size, backend, executor)


def show_of(scene: Any, view: View, transparent: bool) -> Drawable:
    if not isinstance(scene, Shader):
        scene = as_scene(scene)
        if scene.world is None:
            return Picture.of(scene, view, transparent)
        from .worlds.playback import Playback  # which loads Numba

        return Playback(scene, view, transparent)
    if view != "shaded":
        raise ValueError(f"view must be 'shaded' for a GLSL file, got {view!r}")
    return scene.drawings[transparent]


def preview(scene: Any) -> bytes:
    """A PNG for a notebook."""
    file = io.BytesIO()
    render(scene, size=(640, 400)).save(file, "PNG")
    return file.getvalue()


def checked_size(size: Any) -> Size:
    try:
        width, height = map(index, size)
    except (TypeError, ValueError):
        raise ValueError(f"size must be two integers, (width, height), got {size!r}") from None
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE and width * height <= MAX_PIXELS):
        raise ValueError(
            f"size must be from 1 to {MAX_SIDE:,} pixels a side and at most {MAX_PIXELS:,} in all, "
            f"got {width} x {height}"
        )
    return width, height


def checked_samples(samples: int | None, show: Drawable) -> int:
    if samples is not None and samples not in range(1, MAX_SAMPLES + 1):
        raise ValueError(f"samples must be an integer from 1 to {MAX_SAMPLES}, got {samples!r}")
    return samples or show.default_samples


def image_format(path: PathLike) -> str:
    """Pillow's name for the format that a path's ending asks for."""
    format = Image.registered_extensions().get(Path(path).suffix.lower())
    if format not in Image.SAVE:
        raise ValueError(f"cannot write {path}: its name must end in .png, .jpg, .webp or the like")
    return format


def save_image(image: Image.Image, path: PathLike) -> None:
    with replacing(path) as draft:
        image.save(draft, image_format(path))
