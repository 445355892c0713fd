"""`render`: a scene as a Pillow image."""

from operator import index
from pathlib import Path
from typing import Any, Literal

from PIL import Image

from ..files import PathLike, replacing
from ..gl.context import GLError
from ..lang.inputs import Params, Settings
from .camera import Camera
from .painters import paint, tiles
from .picture import Picture, Size
from .scene import as_scene
from .views import View

Backend = Literal["gl", "native"]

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
) -> Image.Image:
    """Draw a shape, a formula from a Vec2 to a colour, or a `Scene`.

    The image is RGB, or RGBA if `transparent`. `samples` is the number of rays for each pixel.
    It is drawn on GL where that can do it, and otherwise natively.
    """
    size = checked_size(size)
    picture = Picture.of(as_scene(scene), view, transparent)
    settings = picture.settings(params, time)
    stage = picture.stage(camera, size, settings)
    return draw(
        picture,
        picture.values(stage, size, checked_samples(samples, picture), settings),
        size,
        backend,
    )


def draw(picture: Picture, values: Settings, size: Size, backend: Backend | None) -> Image.Image:
    if backend not in ("gl", "native", None):
        raise ValueError(f"backend must be 'gl', 'native' or None, got {backend!r}")
    image = Image.new("RGBA" if picture.transparent else "RGB", size, None)
    chosen = backend or "gl"
    for tile in tiles(size):
        try:
            pixels = paint(picture, chosen, tile, values)
        except GLError:
            if backend:
                raise
            chosen = "native"
            pixels = paint(picture, chosen, tile, values)
        image.paste(Image.fromarray(pixels), tile[:2])
    return image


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


def checked_samples(samples: int | None, picture: Picture) -> int:
    if samples is not None and samples not in range(1, MAX_SAMPLES + 1):
        raise ValueError(f"samples must be an integer from 1 to {MAX_SAMPLES}, got {samples!r}")
    return samples or picture.default_samples


def image_format(path: PathLike) -> str:
    """Pillow's name for the format that a path's ending asks for."""
    format = Image.registered_extensions().get(Path(path).suffix.lower())
    if format not in Image.SAVE:
        raise ValueError(f"cannot write {path}: its name must end in .png, .jpg, .webp or the like")
    return format


def save_image(image: Image.Image, path: PathLike) -> None:
    with replacing(path) as draft:
        image.save(draft, image_format(path))
