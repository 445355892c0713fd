"""The directives of VS Code's Shader Toy, which bind a shader's inputs within its file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...gl.preprocessor import Preprocessed
from ...gl.source import SourceLine, resolve_relative
from .passes import Channel, CubeFiles, ImageFile, KeyStates, PassOutput, Sampling, Source

GLSL_SUFFIXES = (".glsl", ".frag", ".fs", ".fsh", ".shader")

_CHANNEL = re.compile(r"""(?:::\s*(\w+))?\s*["']?(.+?)["']?""")
_NAMED_TEXTURE = re.compile(
    r"\s*uniform\s+sampler(?:2D|Cube)\s+(\w+)\s*;\s*//\s*(\S.*\.(?:png|jpe?g|gif|bmp|webp|tga|tiff?|psd))\s*",
    re.IGNORECASE,
)
_FILTERS = ("nearest", "linear")
_SETTINGS = {
    "minfilter": (*_FILTERS, *(f"{a}mipmap{b}" for a in _FILTERS for b in _FILTERS)),
    "magfilter": _FILTERS,
    "wrapmode": ("repeat", "clamp"),
    "type": ("texture2d", "cubemap"),
}
_FACE_NAMES = [
    names.split()
    for names in (
        "px nx py ny pz nz", "posx negx posy negy posz negz",
        "e w u d n s", "east west up down north south",
    )
]  # fmt: skip
_UNPLAYED = {
    "sound": (".mp3", ".wav", ".ogg", ".flac", ".m4a"),
    "video": (".mp4", ".webm", ".mov", ".mkv", ".ogv", ".avi"),
}


@dataclass
class Binding:
    """What a shader file says of one sampler."""

    target: Path | None = None  # None for the keyboard
    origin: SourceLine | None = None
    settings: dict[str, str] = field(default_factory=dict)

    def channel(self, *, is_for_viewer: bool = False) -> Channel:
        """By default only an image repeats and has mipmaps. glslViewer gives a flat one none."""
        source = self._source()
        is_image = has_mipmaps = isinstance(source, ImageFile | CubeFiles)
        if is_for_viewer and isinstance(source, ImageFile):
            source, has_mipmaps = source._replace(obeys_exif=False), False
        smooth = "nearest" if isinstance(source, KeyStates) else "linear"
        sampling = Sampling(
            self.settings.get("minfilter", "linearmipmaplinear" if has_mipmaps else smooth),
            self.settings.get("magfilter", smooth),
            self.settings.get("wrapmode", "repeat" if is_image else "clamp") == "repeat",
        )
        channel = Channel(source, sampling, self.origin)
        for kind, suffixes in _UNPLAYED.items():
            if self.target and self.target.suffix.lower() in suffixes:
                raise channel.error(f"{self.target.name}: there is no {kind} input")
        if self.settings.get("type") == "cubemap" and isinstance(source, ImageFile):
            raise channel.error("a cube map is six files: write {} in the name for px, nx, py...")
        return channel

    def _source(self) -> Source:
        if not (path := self.target):
            return KeyStates(3)
        if path.suffix.lower() in GLSL_SUFFIXES:
            return PassOutput(str(path))
        if "{}" not in str(path) or path.is_file():
            return ImageFile(path)
        sets = [[Path(str(path).replace("{}", name)) for name in names] for names in _FACE_NAMES]
        faces = max(sets, key=lambda files: sum(map(Path.is_file, files)))
        return CubeFiles(tuple(ImageFile(face, is_flipped=False) for face in faces))


def read_bindings(source: Preprocessed, path: Path) -> dict[str, Binding]:
    """What the pass in this file binds, by sampler."""
    bindings: dict[str, Binding] = {}
    for line in source.lines:
        if "sampler" in line.code and (match := _NAMED_TEXTURE.fullmatch(line.written)):
            file = resolve_relative(line.file, match[2])
            if file.is_file() or " " not in match[2]:  # else it is a remark that ends in a name
                bindings[match[1]] = Binding(file, line)
    settings: list[tuple[str, str, str, SourceLine]] = []
    for name, rest, line in source.directives:
        if re.fullmatch(r"iChannel\d", name):
            if not (match := _CHANNEL.fullmatch(rest)):
                raise line.error(f'write #{name} "file://picture.png"')
            if match[1]:
                settings.append((name, match[1], match[2], line))
            else:
                bindings[name] = Binding(_target(line, match[2], path), line)
        elif name not in ("iKeyboard", "StrictCompatibility"):
            raise line.error(f"#{name} is not supported")
    for name, setting, value, line in settings:
        if name not in bindings:
            raise line.error(f'write #{name} "file://picture.png" too')
        if value.lower() not in _SETTINGS.get(setting.lower(), ()):
            raise line.error(f"{setting} {value!r} is not supported")
        bindings[name].settings[setting.lower()] = value.lower()
    return bindings


def _target(line: SourceLine, text: str, own_path: Path) -> Path | None:
    name = text.removeprefix("file://")
    if "://" in name:
        raise line.error(f"{text} is not fetched: save it, and name the file")
    if name.lower() == "keyboard":
        return None
    return own_path if name.lower() == "self" else resolve_relative(line.file, name)
