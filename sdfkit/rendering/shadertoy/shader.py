"""`Shader`: a shader file, with its passes and textures."""

import logging
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from PIL import Image

from ...fields.box import Box
from ...gl.context import with_context
from ...lang.inputs import Input, Settings
from ...support.files import PathLike, note_use
from ...support.images import read_image, to_rgba8
from ...support.memo import Memoizing
from ...support.read_only import GuardedAttributes, ReadOnlyDict
from ..camera import Camera
from ..drawable import Framing, Size, StillDrawable
from ..shading.uniforms import SIZE
from ..tiles import Pixels, Viewport
from .directives import GLSL_SUFFIXES
from .glsl_files import read_glsl
from .inputs import (
    CAMERA_UNIFORMS,
    DATE,
    FRAME,
    FRAME_TIME,
    VIEWER_CAMERA,
    camera_uniforms,
    date_now,
)
from .json_export import read_export
from .passes import Channel, CubeFiles, ImageFile, KeyStates, PassOutput, ShaderPass
from .player import ShaderPlayer

if TYPE_CHECKING:
    import moderngl

SUFFIXES = (*GLSL_SUFFIXES, ".json")
_STILL_FPS = 60  # at which a still picture's feedback is run from time 0


class Shader(Memoizing, GuardedAttributes):
    """A fragment shader for Shadertoy (`mainImage`) or glslViewer (`main`). It needs OpenGL."""

    path: Path
    textures: Mapping[str, Path]
    name: str | None
    passes: list[ShaderPass]  # in the order of drawing
    images: dict[Path, Image.Image]

    def __init__(self, path: Path, textures: Mapping[str, Path], name: str | None = None) -> None:
        if path.suffix.lower() == ".json":
            passes = read_export(path, textures, name)
        elif name is None:
            passes = read_glsl(path, textures)
        else:
            raise ValueError(f"name chooses among the shaders of a .json file, and {path} is none")
        vars(self).update(
            path=path, textures=ReadOnlyDict(textures), name=name, passes=passes, images={}
        )
        for each in passes:
            for sampler, channel in each.channels.items():
                self._read_images(sampler, channel)

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        textures: Mapping[str, PathLike] | None = None,
        name: str | None = None,
    ) -> "Shader":
        """Read a GLSL file, or Shadertoy's JSON export.

        `textures` gives image or shader files for samplers, by name. If an export holds several
        shaders, `name` is the title or the id of one.
        """
        files = {sampler: Path(file).resolve() for sampler, file in (textures or {}).items()}
        return cls(Path(path).resolve(), files, name)

    def _read_images(self, sampler: str, channel: Channel) -> None:
        source = channel.source
        faces = source.faces if isinstance(source, CubeFiles) else ()
        for path, _, _, obeys_exif in [source] if isinstance(source, ImageFile) else faces:
            note_use(path)
            try:
                if path not in self.images:
                    with path.open("rb") as file:
                        self.images[path] = to_rgba8(read_image(file, obeys_exif=obeys_exif))
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or error
                problem = f"cannot read the texture {path} for {sampler}: {cause}"
                raise channel.error(problem) from None
        if len({side for face in faces for side in self.images[face.path].size}) > 1:
            raise channel.error(f"the faces of the cube map {sampler} must be equal squares")

    def __reduce__(self) -> tuple[Any, ...]:
        return Shader, (self.path, self.textures, self.name)

    def __repr__(self) -> str:
        return f"Shader.load({str(self.path)!r})"

    def _repr_png_(self) -> bytes:
        from ..image import preview

        return preview(self)


class ShaderDrawable(StillDrawable):
    reads_mouse = True

    def __init__(self, shader: Shader, transparent: bool) -> None:
        super().__init__()
        self.shader, self.transparent = shader, transparent
        sources = [channel.source for each in shader.passes for channel in each.channels.values()]
        self.has_buffers = any(isinstance(source, PassOutput) for source in sources)
        self.reads_keyboard = any(isinstance(source, KeyStates) for source in sources)
        self.has_camera = self.is_3d = any(CAMERA_UNIFORMS & p.code.words for p in shader.passes)

    def __reduce__(self) -> tuple[Any, ...]:
        return ShaderDrawable, (self.shader, self.transparent)

    @cached_property
    def _player(self) -> ShaderPlayer:
        player = cast("ShaderPlayer", with_context(self.offscreen_renderer))
        for notice in player.notices:
            logging.getLogger("sdfkit").warning(notice)
        return player

    @property
    def notice(self) -> str:
        return "\n".join(self._player.notices)

    @property
    def params(self) -> Mapping[str, Input]:
        return self._player.params

    @property
    def is_animated(self) -> bool:
        return self._player.is_animated

    def gl_renderer(self, context: "moderngl.Context") -> ShaderPlayer:
        return ShaderPlayer(context, self.shader.passes, self.shader.images, self.transparent)

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        extent = Box.ball(1, 3)  # a shader file has no bounds
        corners = np.array([extent.lo, extent.hi])
        return Framing((camera or VIEWER_CAMERA).framing(corners, size[0] / size[1]), extent)

    def values(self, framing: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        frame = np.rint(max(settings.get("time", 0), 0) * _STILL_FPS)
        clock = {FRAME: frame, FRAME_TIME: np.array(1 / _STILL_FPS), DATE: np.array(date_now())}
        camera = camera_uniforms(framing.camera, size) if self.has_camera else {}
        return {**clock, **camera, **settings, SIZE.name: np.array(size)}

    def render_natively(self, tile: Viewport, values: Settings) -> Pixels:
        raise ValueError("a GLSL file can only be drawn by the 'gl' back end")
