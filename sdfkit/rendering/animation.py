"""`animate`: a scene as a film."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from ..lang.inputs import Params, Settings
from ..support.files import PathLike
from ..support.jobs import Parcel, in_order, with_progress
from .camera import Camera
from .drawable import Framing, RenderBackend, Size, StillDrawable, View
from .image import DEFAULT_SIZE, Renderable, as_drawable, checked_samples, checked_size
from .shadertoy.inputs import FRAME, FRAME_TIME
from .writers import film_writer

MAX_FRAMES = 1_000_000
MAX_FPS = 1000
_MAX_GIF_FPS = 50  # players slow down any frame that is shorter than 20 ms


def animate(
    scene: Renderable,
    path: PathLike,
    *,
    seconds: float = 4,
    fps: float = 30,
    executor: Executor | None = None,
    size: Size = DEFAULT_SIZE,
    camera: Camera | None = None,
    time: float = 0,
    samples: int | None = None,
    view: View = "shaded",
    transparent: bool = False,
    backend: RenderBackend | None = None,
    params: Params | None = None,
) -> None:
    """Write a .gif, an animated .png or .webp, an .mp4, or PNGs numbered as in `frame_%04d.png`.

    The film starts at `time`, and the camera stays where it frames the scene at that time. With an
    `executor`, the frames are drawn there. The other options are those of `render`.
    """
    path, size = Path(path), checked_size(size)
    if not (seconds > 0 and 0 < fps <= MAX_FPS and seconds * fps <= MAX_FRAMES):
        raise ValueError(
            f"seconds and fps must be above 0, with at most {MAX_FPS} fps and {MAX_FRAMES:,} frames"
        )
    fps = min(fps, _MAX_GIF_FPS) if path.suffix.lower() == ".gif" else fps
    count = max(round(seconds * fps), 1)
    write = film_writer(path, count, size, fps, transparent)
    drawable = as_drawable(scene, view, transparent)
    settings, samples = drawable.settings(params, time, size), checked_samples(samples, drawable)

    def frame_job(frame: int) -> tuple[Parcel[StillDrawable], Settings]:
        still, frame_settings = drawable.at_time({**settings, **_clock(time + frame / fps, fps)})
        return Parcel.of(still), frame_settings

    try:
        framing = drawable.framing(camera, size, settings)
        render_frame = partial(_render_frame, framing, size, samples, backend)
        frames = in_order(executor, render_frame, (frame_job(k) for k in range(count)))
        write(with_progress(frames, path.name, count))
    finally:
        drawable.restore()


def _clock(time: float, fps: float) -> Settings:
    frame = np.rint(max(time, 0) * fps)
    return {"time": np.array(time), FRAME: frame, FRAME_TIME: np.array(1 / fps)}


def _render_frame(
    framing: Framing,
    size: Size,
    samples: int,
    backend: RenderBackend | None,
    job: tuple[Parcel[StillDrawable], Settings],
) -> Image.Image:
    parcel, settings = job
    still = parcel.content
    return still.render_image(still.values(framing, size, samples, settings), size, backend)
