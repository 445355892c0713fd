"""`animate`: a scene as a film."""

import math
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..lang.inputs import Params, Settings
from ..support.files import PathLike, replacing
from ..support.jobs import Parcel, in_order, with_progress
from .camera import Camera
from .drawable import Backend, Framing, Size, StillDrawable
from .frame_patterns import FramePattern
from .image import DEFAULT_SIZE, checked_samples, checked_size, show_of
from .shadertoy.player import DELTA, FRAME
from .shading.views import View

MAX_FRAMES = 1_000_000
MAX_PIXELS_IN_MEMORY = 2**30  # Pillow holds a whole GIF, APNG or WebP before it writes

_PILLOW_FORMATS = {".gif": "GIF", ".png": "PNG", ".apng": "PNG", ".webp": "WEBP"}
_FASTEST_GIF = 50  # players slow down any frame that is shorter than 20 ms

Frames = Iterable[Image.Image]


def is_film(path: PathLike) -> bool:
    """Whether a path can only mean a film."""
    path = Path(path)
    return path.suffix.lower() in (".gif", ".apng", ".mp4") or FramePattern.parse(path) is not None


def animate(
    scene: Any,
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
    backend: Backend | None = None,
    params: Params | None = None,
) -> None:
    """Write a .gif, an animated .png or .webp, an .mp4, or PNGs numbered as in `frame_%04d.png`.

    It starts at `time`, and the camera frames the scene then. The other options are those of
    `render`. With an `executor`, the frames are drawn there.
    """
    path, size = Path(path), checked_size(size)
    if not (seconds > 0 and 0 < fps <= 1000 and seconds * fps <= MAX_FRAMES):
        raise ValueError(
            f"seconds and fps must be above 0, with at most 1000 fps and {MAX_FRAMES:,} frames"
        )
    fps = min(fps, _FASTEST_GIF) if path.suffix.lower() == ".gif" else fps
    count = max(round(seconds * fps), 1)
    write = _writer(path, count, size, fps, transparent)
    show = show_of(scene, view, transparent)
    settings, samples = show.settings(params, time), checked_samples(samples, show)
    try:
        stage = show.framing(camera, size, settings)
        moments = (show.at_time({**settings, **_clock(time + k / fps, fps)}) for k in range(count))
        jobs = ((Parcel.of(drawing), values) for drawing, values in moments)
        frames = in_order(executor, partial(_frame, stage, size, samples, backend), jobs)
        write(with_progress(frames, path.name, count))
    finally:
        show.restore()


def _clock(time: float, fps: float) -> Settings:
    return {"time": np.array(time), FRAME: np.rint(max(time, 0) * fps), DELTA: np.array(1 / fps)}


def _frame(
    stage: Framing,
    size: Size,
    samples: int,
    backend: Backend | None,
    job: tuple[Parcel[StillDrawable], Settings],
) -> Image.Image:
    drawing, settings = job[0].content, job[1]
    return drawing.image(drawing.values(stage, size, samples, settings), size, backend)


def _writer(
    path: Path, count: int, size: Size, fps: float, transparent: bool
) -> Callable[[Frames], None]:
    """Whatever can be refused is refused here, before any frame is drawn."""
    suffix = path.suffix.lower()
    if suffix == ".png" and (pattern := FramePattern.parse(path)):
        pattern.check_overwrites(count)
        return partial(_write_numbered, pattern)
    if suffix == ".mp4":
        if transparent:
            raise ValueError("an .mp4 cannot be transparent: write .webp, .apng or numbered PNGs")
        if not shutil.which("ffmpeg"):
            raise FileNotFoundError(
                "an .mp4 needs ffmpeg on PATH: install it, or write a .gif or .webp"
            )
        return partial(_write_mp4, path, size, fps)
    if suffix not in _PILLOW_FORMATS:
        raise ValueError(
            f"cannot write {path}: a film is a .gif, .png, .apng, .webp or .mp4, "
            "or is named like frame_%04d.png"
        )
    if count * math.prod(size) > MAX_PIXELS_IN_MEMORY:
        raise ValueError(
            f"a {suffix} film has at most {MAX_PIXELS_IN_MEMORY:,} pixels: "
            "write an .mp4 or numbered PNGs"
        )
    return partial(_write_with_pillow, path, count, fps)


def _write_with_pillow(path: Path, count: int, fps: float, frames: Frames) -> None:
    format = _PILLOW_FORMATS[path.suffix.lower()]
    # Each frame ends at the nearest tick to its true time, so that rounding never adds up.
    tick = 10 if format == "GIF" else 1
    durations = np.diff(
        np.rint(np.arange(count + 1) * 1000 / fps / tick).astype(int) * tick
    ).tolist()
    with replacing(path) as draft:
        first, *rest = map(_for_gif, frames) if format == "GIF" else frames
        options: dict[str, Any] = {"GIF": {"disposal": 2}, "WEBP": {"quality": 92}}.get(format, {})
        first.save(
            draft,
            format,
            save_all=True,
            append_images=rest,
            duration=durations if rest else durations[0],
            loop=0,
            **options,
        )


def _for_gif(frame: Image.Image) -> Image.Image:
    """Dithered to its own palette, which hides bands in smooth shading."""
    if frame.mode == "RGBA":
        return frame
    return frame.quantize(palette=frame.quantize(method=Image.Quantize.MAXCOVERAGE))


def _write_numbered(pattern: FramePattern, frames: Frames) -> None:
    """The frames replace existing files only once all of them have been drawn."""
    folder = pattern.path.parent
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as drafts:
        for index, frame in enumerate(frames):
            frame.save(Path(drafts, pattern.frame_path(index).name), "PNG")
        for draft in sorted(Path(drafts).iterdir()):
            draft.replace(folder / draft.name)


def _write_mp4(path: Path, size: Size, fps: float, frames: Frames) -> None:
    width, height = (side + side % 2 for side in size)  # H.264 needs even sides
    reading = f"-v error -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -"
    color = "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709"
    writing = f"{color} -color_trc iec61966-2-1 -pix_fmt yuv420p -crf 17 -movflags +faststart"
    with replacing(path) as draft, tempfile.TemporaryFile() as log:
        # With the format and the protocol given, ffmpeg reads nothing into the path.
        command = ["ffmpeg", *reading.split(), *writing.split(), "-f", "mp4", f"file:{draft}"]
        with (
            suppress(BrokenPipeError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log) as ffmpeg,
        ):
            assert ffmpeg.stdin
            for frame in frames:
                edges = [(0, height - size[1]), (0, width - size[0]), (0, 0)]
                ffmpeg.stdin.write(np.pad(np.asarray(frame), edges, "edge").tobytes())
        if ffmpeg.wait():
            log.seek(0)
            raise RuntimeError(
                f"ffmpeg could not write {path}: {log.read().decode(errors='replace').strip()}"
            )
