"""`Shader`: somebody's GLSL file, with its passes and textures."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from PIL import Image, ImageOps

from ...gl.context import with_context
from ...gl.dialect import Channel, Pass, read_pass
from ...gl.source import ShaderError
from ...lang.inputs import Input, Settings
from ...support.files import PathLike, note_use
from ..camera import Camera
from ..drawable import Framing, Size, StillDrawable, Tile
from ..shading.uniforms import SIZE
from .player import DELTA, FRAME, MOUSE, Player

if TYPE_CHECKING:
    import moderngl

SUFFIXES = (".glsl", ".frag", ".fs", ".fsh", ".shader")
MAX_PASSES = 32
_FRAME_RATE = 60  # at which a still picture's feedback is run from time 0


class Shader:
    """A fragment shader for Shadertoy (`mainImage`) or glslViewer (`main`). It needs OpenGL."""

    def __init__(self, path: Path, textures: Mapping[str, Path]) -> None:
        self.path, self.textures = path, textures
        self.passes: list[Pass] = []  # each after those that it reads, where they form no cycle
        self.images: dict[Path, Image.Image] = {}
        self._read(path, set())

    @classmethod
    def load(cls, path: PathLike, *, textures: Mapping[str, PathLike] | None = None) -> "Shader":
        """`textures` gives the image or shader file for samplers such as `u_tex0`."""
        return cls(
            Path(path).resolve(),
            {name: Path(file).resolve() for name, file in (textures or {}).items()},
        )

    def _read(self, path: Path, seen: set[Path]) -> None:
        seen.add(path)
        if len(seen) > MAX_PASSES:
            raise ShaderError(f"{path}: a shader has at most {MAX_PASSES} passes")
        found = read_pass(path)
        if path == self.path:
            found.channels.update({name: Channel(file) for name, file in self.textures.items()})
        for name, channel in found.channels.items():
            note_use(channel.path)
            try:
                if channel.path.suffix.lower() not in SUFFIXES:
                    with Image.open(channel.path) as image:
                        self.images[channel.path] = _eight_bit(ImageOps.exif_transpose(image))
                elif channel.path not in seen:
                    self._read(channel.path, seen)
            except (OSError, Image.DecompressionBombError) as error:
                cause = getattr(error, "strerror", None) or error
                problem = f"cannot read the texture {channel.path} for {name}: {cause}"
                raise (
                    channel.origin.error(problem) if channel.origin else ShaderError(problem)
                ) from None
        self.passes.append(found)

    @cached_property
    def drawings(self) -> dict[bool, "ShaderDrawing"]:
        """Opaque and transparent."""
        return {transparent: ShaderDrawing(self, transparent) for transparent in (False, True)}

    def __reduce__(self) -> tuple[Any, ...]:
        return Shader, (self.path, self.textures)

    def __repr__(self) -> str:
        return f"Shader.load({str(self.path)!r})"

    def _repr_png_(self) -> bytes:
        from ..image import preview

        return preview(self)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow's own conversion would clip 16-bit grey instead of scaling it."""
    return (
        image.point(lambda level: level / 257) if image.mode.startswith("I;16") else image
    ).convert("RGBA")


class ShaderDrawing(StillDrawable):
    def __init__(self, shader: Shader, transparent: bool) -> None:
        super().__init__()
        self.shader, self.transparent = shader, transparent
        self.has_buffers = len(shader.passes) > 1 or any(
            c.path == shader.path for c in shader.passes[0].channels.values()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return ShaderDrawing, (self.shader, self.transparent)

    @cached_property
    def _player(self) -> Player:
        return cast("Player", with_context(self.offscreen))

    @property
    def params(self) -> Mapping[str, Input]:
        return self._player.controls

    @property
    def is_animated(self) -> bool:
        return self._player.is_animated

    def painter(self, context: "moderngl.Context") -> Player:
        return Player(context, self.shader.passes, self.shader.images)

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        return Framing(None, None)

    def values(self, stage: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        frame = np.rint(max(settings.get("time", 0), 0) * _FRAME_RATE)
        defaults = {FRAME: frame, DELTA: np.array(1 / _FRAME_RATE), MOUSE: np.zeros(4)}
        return {**defaults, **settings, SIZE.name: np.array(size)}

    def paint_natively(self, tile: Tile, values: Settings) -> Any:
        raise ValueError("a GLSL file can only be drawn by the 'gl' back end")
