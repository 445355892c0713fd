"""`Shader`: a GLSL file, with its passes and textures."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from PIL import Image, ImageOps

from ...fields.box import Box
from ...gl.context import with_context
from ...gl.dialect import Channel, ShaderPass, read_pass
from ...gl.source import ShaderError
from ...lang.inputs import Input, Settings
from ...support.files import PathLike, note_use
from ...support.memo import Memoizing
from ...support.read_only import GuardedAttributes, ReadOnlyDict
from ..camera import Camera
from ..drawable import Framing, Size, StillDrawable
from ..shading.uniforms import SIZE
from ..tiles import Pixels, Viewport
from .inputs import FRAME, FRAME_TIME, MOUSE
from .player import ShaderPlayer

if TYPE_CHECKING:
    import moderngl

SUFFIXES = (".glsl", ".frag", ".fs", ".fsh", ".shader")
MAX_PASSES = 32
_STILL_FPS = 60  # at which a still picture's feedback is run from time 0


class Shader(Memoizing, GuardedAttributes):
    """A fragment shader for Shadertoy (`mainImage`) or glslViewer (`main`). It needs OpenGL."""

    path: Path
    textures: Mapping[str, Path]
    passes: list[ShaderPass]  # each comes after those that it reads, unless they form a cycle
    images: dict[Path, Image.Image]

    def __init__(self, path: Path, textures: Mapping[str, Path]) -> None:
        vars(self).update(path=path, textures=ReadOnlyDict(textures), passes=[], images={})
        self._read_pass(path, set())

    @classmethod
    def load(cls, path: PathLike, *, textures: Mapping[str, PathLike] | None = None) -> "Shader":
        """Read a shader file. `textures` gives image or shader files for samplers, by name."""
        return cls(
            Path(path).resolve(),
            {name: Path(file).resolve() for name, file in (textures or {}).items()},
        )

    def _read_pass(self, path: Path, seen: set[Path]) -> None:
        """Add a pass, after the images and the passes that it samples."""
        seen.add(path)
        if len(seen) > MAX_PASSES:
            raise ShaderError(f"{path}: a shader has at most {MAX_PASSES} passes")
        shader_pass = read_pass(path)
        if path == self.path:
            shader_pass.channels.update(
                {name: Channel(file) for name, file in self.textures.items()}
            )
        for name, channel in shader_pass.channels.items():
            note_use(channel.path)
            try:
                if channel.path.suffix.lower() not in SUFFIXES:
                    with Image.open(channel.path) as image:
                        self.images[channel.path] = _to_rgba8(ImageOps.exif_transpose(image))
                elif channel.path not in seen:
                    self._read_pass(channel.path, seen)
            except (OSError, Image.DecompressionBombError) as error:
                cause = getattr(error, "strerror", None) or error
                problem = f"cannot read the texture {channel.path} for {name}: {cause}"
                raise (
                    channel.origin.error(problem) if channel.origin else ShaderError(problem)
                ) from None
        self.passes.append(shader_pass)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shader, (self.path, self.textures)

    def __repr__(self) -> str:
        return f"Shader.load({str(self.path)!r})"

    def _repr_png_(self) -> bytes:
        from ..image import preview

        return preview(self)


def _to_rgba8(image: Image.Image) -> Image.Image:
    """Pillow's own conversion would clip 16-bit grey instead of scaling it."""
    return (
        image.point(lambda level: level / 257) if image.mode.startswith("I;16") else image
    ).convert("RGBA")


class ShaderDrawable(StillDrawable):
    has_camera = False

    def __init__(self, shader: Shader, transparent: bool) -> None:
        super().__init__()
        self.shader, self.transparent = shader, transparent
        self.has_buffers = len(shader.passes) > 1 or any(
            c.path == shader.path for c in shader.passes[0].channels.values()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return ShaderDrawable, (self.shader, self.transparent)

    @cached_property
    def _player(self) -> ShaderPlayer:
        return cast("ShaderPlayer", with_context(self.offscreen_renderer))

    @property
    def params(self) -> Mapping[str, Input]:
        return self._player.params

    @property
    def is_animated(self) -> bool:
        return self._player.is_animated

    def gl_renderer(self, context: "moderngl.Context") -> ShaderPlayer:
        return ShaderPlayer(context, self.shader.passes, self.shader.images)

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        return Framing(Camera((0, 0, 1)), Box.ball(1, 3))  # a dummy: shader files have no camera

    def values(self, framing: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        frame = np.rint(max(settings.get("time", 0), 0) * _STILL_FPS)
        defaults = {FRAME: frame, FRAME_TIME: np.array(1 / _STILL_FPS), MOUSE: np.zeros(4)}
        return {**defaults, **settings, SIZE.name: np.array(size)}

    def render_natively(self, tile: Viewport, values: Settings) -> Pixels:
        raise ValueError("a GLSL file can only be drawn by the 'gl' back end")
