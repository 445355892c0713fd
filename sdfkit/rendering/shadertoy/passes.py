"""`ShaderPass`: one fragment shader of a shader file, and what its samplers read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ...gl.dialect import CoreShader
from ...gl.source import ShaderError, SourceLine

MAX_PASSES = 32


class ImageFile(NamedTuple):
    path: Path
    is_flipped: bool = True  # so that v is up
    is_red_only: bool = False  # as a texture of one channel is
    obeys_exif: bool = True


class CubeFiles(NamedTuple):
    faces: tuple[ImageFile, ...]  # +x, -x, +y, -y, +z, -z


class KeyStates(NamedTuple):
    rows: int  # see `keyboard.py`


class PassOutput(NamedTuple):
    name: str


Source: TypeAlias = ImageFile | CubeFiles | KeyStates | PassOutput


class Sampling(NamedTuple):
    """The filters have GL's names, in lower case and with no underscores."""

    min_filter: str = "linear"
    mag_filter: str = "linear"
    repeats: bool = False


@dataclass(frozen=True)
class Channel:
    source: Source
    sampling: Sampling
    origin: SourceLine | None = None  # the line that declared it

    def error(self, problem: str) -> ShaderError:
        return self.origin.error(problem) if self.origin else ShaderError(problem)


@dataclass
class ShaderPass:
    name: str
    code: CoreShader
    channels: dict[str, Channel] = field(default_factory=dict)  # by sampler name
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # of uniforms' sliders
    colors: set[str] = field(default_factory=set)  # the uniforms declared as `color3`
    is_cube: bool = False  # it draws the six faces of a cube map
    is_cleared: bool = False  # before each frame; else a discarded pixel keeps what it held
    size: float | tuple[int, int] = 1  # of its buffer: a share of the picture's, or in pixels
    pyramid: "ShaderPass | None" = None  # what filters each level, if its buffer is a pyramid
