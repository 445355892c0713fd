"""Writes pictures and films to files. A write that fails leaves the old file whole."""

import math
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from ..support.files import PathLike, put_in_place, replacing
from .drawable import Size
from .frame_patterns import FramePattern

Frames: TypeAlias = Iterable[Image.Image]

MAX_PIXELS_IN_MEMORY = 2**30  # Pillow holds a whole GIF, APNG or WebP before it writes

_PILLOW_FORMATS = {".gif": "GIF", ".png": "PNG", ".apng": "PNG", ".webp": "WEBP"}


def image_format(path: PathLike) -> str:
    """Pillow's name for the format that a path's ending asks for."""
    format = Image.registered_extensions().get(Path(path).suffix.lower())
    if format not in Image.SAVE:
        raise ValueError(f"cannot write {path}: its name must end in .png, .jpg, .webp or the like")
    return format


def save_image(image: Image.Image, path: PathLike) -> None:
    with replacing(path) as draft:
        image.save(draft, image_format(path))


def is_film(path: PathLike) -> bool:
    """Whether a path can only mean a film."""
    path = Path(path)
    return path.suffix.lower() in (".gif", ".apng", ".mp4") or FramePattern.parse(path) is not None


def film_writer(
    path: Path, count: int, size: Size, fps: float, transparent: bool
) -> Callable[[Frames], None]:
    """The function that writes `count` frames. A bad name or option raises at once."""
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
    tick = 10 if format == "GIF" else 1  # milliseconds
    durations = np.diff(
        np.rint(np.arange(count + 1) * 1000 / fps / tick).astype(int) * tick
    ).tolist()
    with replacing(path) as draft:
        first, *rest = map(_quantize_for_gif, frames) if format == "GIF" else frames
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


def _quantize_for_gif(frame: Image.Image) -> Image.Image:
    """An opaque frame is dithered to its own palette, which hides bands in smooth shading."""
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
        refusals = []
        for draft in sorted(Path(drafts).iterdir()):
            try:
                put_in_place(draft, folder / draft.name)
            except PermissionError as error:  # the later frames must not be lost over it
                refusals.append(str(error))
    if refusals:
        raise PermissionError("\n".join(refusals))


def _write_mp4(path: Path, size: Size, fps: float, frames: Frames) -> None:
    width, height = (side + side % 2 for side in size)  # H.264 needs even sides
    input_options = f"-v error -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -"
    # The tags go on the frames, since newer versions of ffmpeg ignore those of the output.
    tags = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
    filters = f"scale=out_color_matrix=bt709,format=yuv420p,{tags}"
    output_options = f"-vf {filters} -crf 17 -movflags +faststart"
    with replacing(path) as draft, tempfile.TemporaryFile() as log:
        # With the format and the protocol given, ffmpeg reads nothing into the path.
        command = [
            "ffmpeg",
            *input_options.split(),
            *output_options.split(),
            "-f",
            "mp4",
            f"file:{draft}",
        ]
        ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log)
        assert ffmpeg.stdin
        try:
            for frame in frames:
                padding = [(0, height - size[1]), (0, width - size[0]), (0, 0)]
                try:
                    ffmpeg.stdin.write(np.pad(np.asarray(frame), padding, "edge").tobytes())
                except OSError:  # ffmpeg has ended: EPIPE, or on Windows EINVAL
                    break
        finally:
            with suppress(OSError):
                ffmpeg.stdin.close()
            ffmpeg.wait()
        if ffmpeg.returncode:
            log.seek(0)
            raise RuntimeError(
                f"ffmpeg could not write {path}: {log.read().decode(errors='replace').strip()}"
            )
