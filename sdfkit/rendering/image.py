"""`render`: a scene as a Pillow image."""

import io
from concurrent.futures import Executor
from operator import index
from typing import TypeAlias

from PIL import Image

from ..lang.inputs import Params
from .camera import Camera
from .drawable import Drawable, RenderBackend, Size, View
from .picture import Picture
from .scene import Scene, Subject, as_scene
from .shadertoy.shader import Shader, ShaderDrawable

Renderable: TypeAlias = "Subject | Scene | Shader"

DEFAULT_SIZE = (960, 540)
MAX_SIDE, MAX_PIXELS, MAX_SAMPLES = 2**16, 2**30, 1024


def render(
    scene: Renderable,
    *,
    size: Size = DEFAULT_SIZE,
    camera: Camera | None = None,
    time: float = 0,
    samples: int | None = None,
    view: View = "shaded",
    transparent: bool = False,
    backend: RenderBackend | None = None,
    params: Params | None = None,
    executor: Executor | None = None,
) -> Image.Image:
    """Draw a shape, a formula from a Vec2 to a colour, a `World`, a `Scene` or a `Shader`.

    The image is RGB, or RGBA if `transparent`. `samples` is the number of rays for each pixel.
    Without a `backend` it is drawn natively, and on a GPU once the pixels repay compiling a shader.
    A world is drawn as it will be after `time` seconds, and is then put back as it was. With an
    `executor`, the tiles are drawn there.
    """
    size = checked_size(size)
    drawable = as_drawable(scene, view, transparent)
    settings, samples = drawable.settings(params, time, size), checked_samples(samples, drawable)
    try:
        framing = drawable.framing(camera, size, settings)
        still, settings = drawable.at_time(settings)
    finally:
        drawable.restore()
    values = still.values(framing, size, samples, settings)
    return still.render_image(values, size, backend, executor)


def as_drawable(scene: Renderable, view: View = "shaded", transparent: bool = False) -> Drawable:
    if not isinstance(scene, Shader):
        scene = as_scene(scene)
        if scene.world is None:
            return Picture.of(scene, view, transparent)
        from .worlds.playback import Playback  # only now, since it loads Numba

        return Playback(scene, view, transparent)
    if view != "shaded":
        raise ValueError(f"view must be 'shaded' for a GLSL file, got {view!r}")
    return scene.derived(ShaderDrawable, transparent)


def preview(scene: Renderable) -> bytes:
    """A PNG for a notebook."""
    file = io.BytesIO()
    render(scene, size=(640, 400)).save(file, "PNG")
    return file.getvalue()


def checked_size(size: Size) -> Size:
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


def checked_samples(samples: int | None, drawable: Drawable) -> int:
    if samples is not None and samples not in range(1, MAX_SAMPLES + 1):
        raise ValueError(f"samples must be an integer from 1 to {MAX_SAMPLES}, got {samples!r}")
    return samples or drawable.default_samples
