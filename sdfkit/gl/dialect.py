"""Turns a fragment shader as people write them, for Shadertoy or glslViewer, into core GLSL."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .source import ShaderError, SourceLine, read_source, resolve_relative

_SHADERTOY_UNIFORMS = {
    "iResolution": "vec3", "iTime": "float", "iGlobalTime": "float", "iTimeDelta": "float",
    "iFrameRate": "float", "iFrame": "int", "iMouse": "vec4", "iDate": "vec4",
    "iSampleRate": "float", "iChannelTime": "float[4]", "iChannelResolution": "vec3[4]",
    **{f"iChannel{index}": "sampler2D" for index in range(4)},
}  # fmt: skip

# (pattern, replacement) for names that the core profile has dropped or has since reserved.
# gl_FragCoord is offset because a picture is drawn in tiles.
_REWRITES = [
    (r"\bgl_FragCoord\b", "(gl_FragCoord + vec4(sk_offset_, 0, 0))"),
    (r"\bgl_FragColor\b|\bgl_FragData\s*\[\s*0\s*\]", "sk_color_"),
    (r"\btexture\b(?!\s*\()", "sk_texture_"),
    (r"\btexture(?:2D|Cube)(Lod|Grad|Proj|)(?:EXT)?\b(?=\s*\()", r"texture\1"),
    (r"\bvarying\b", "in"),
    (r"\bnoise([1-4])\b", r"sk_noise\1_"),
]
_DIRECTIVE = re.compile(r"\s*#\s*(version|extension|line|iChannel\d|iUniform)(.*)")
_CONTROL = re.compile(
    r"\s*(\w+)\s+(\w+)\s*(?:=\s*(.+?))?\s*(?:\bin\s*\{(.+),(.+)\})?\s*(?:step\b.*)?;?\s*"
)
_NAMED_TEXTURE = re.compile(
    r"\s*uniform\s+sampler2D\s+(\w+)\s*;\s*//\s*(\S.*\.(?:png|jpe?g|gif|bmp|webp))\s*",
    re.IGNORECASE,
)
_DEFINITION = re.compile(
    r"^\s*(?:#\s*define|struct|(?:const\s+)?(?!return|else)\w+)\s+(\w+)", re.MULTILINE
)


@dataclass
class Channel:
    """What a sampler reads: an image file, or the output of the pass in a shader file."""

    path: Path
    origin: SourceLine | None = None  # the line that declared it, for error messages
    settings: dict[str, str] = field(default_factory=dict)  # from `#iChannel0::Name "value"`


@dataclass
class ShaderPass:
    """One fragment shader as core GLSL, with what its directives declare."""

    path: Path
    lines: list[SourceLine] = field(default_factory=list)
    version: int = 330
    channels: dict[str, Channel] = field(default_factory=dict)  # by sampler name
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # of uniforms' sliders
    colors: set[str] = field(default_factory=set)  # the uniforms declared as `color3`


def read_pass(path: Path) -> ShaderPass:
    """Reads and translates a shader. One without `main` is taken to be a Shadertoy pass."""
    found, written = ShaderPass(path), read_source(path)
    is_shadertoy = not re.search(r"\bvoid\s+main\s*\(", _text(written))
    if is_shadertoy:
        written = [*_common_tab(path, written), *written]
        if not re.search(r"\bmainImage\b", _text(written)):
            raise ShaderError(f"{path}: a shader must define mainImage or main")
    extensions = [
        line
        for line in written
        if re.match(r"\s*#\s*extension\s+(?!GL_OES|GL_EXT_shader_texture_lod)", line.code)
    ]
    body = [line._replace(code=_translate(found, line)) for line in written]
    code = _text(body)

    def added(*texts: str, at: SourceLine = body[0]) -> Iterator[SourceLine]:
        return (at._replace(code=text, file=path) for text in texts)

    declared = " ".join(re.findall(r"\buniform\b[^;]*", code))
    missing = [
        f"uniform {t} {name};"
        for name, t in _SHADERTOY_UNIFORMS.items()
        if not re.search(rf"\b{name}\b", declared)
    ]
    output = ["out vec4 sk_color_;"] * (is_shadertoy or "sk_color_" in code)
    found.lines = [
        *added("#version"),
        *extensions,
        *added("#define HW_PERFORMANCE 1", "uniform vec2 sk_offset_;", *output, *missing),
        *body,
    ]
    if is_shadertoy:
        call = "vec4 c = vec4(0); mainImage(c, gl_FragCoord.xy + sk_offset_); sk_color_ = c;"
        found.lines += added(f"void main() {{ {call} }}", at=body[-1])
    return found


def _text(lines: list[SourceLine]) -> str:
    return "\n".join(line.code for line in lines)


def _common_tab(path: Path, lines: list[SourceLine]) -> list[SourceLine]:
    """The lines of a common.glsl beside the pass, which stands for Shadertoy's Common tab.

    They are returned only if the pass uses a name that only that file defines.
    """
    for file in path.parent.glob("[Cc][Oo][Mm][Mm][Oo][Nn].[Gg][Ll][Ss][Ll]"):
        if all(line.file != file for line in lines):
            common, code = read_source(file), _text(lines)
            offered = set(_DEFINITION.findall(re.sub(r"(?m)^[ \t]+[^#\s].*", "", _text(common))))
            if offered & set(re.findall(r"\w+", code)) - set(_DEFINITION.findall(code)):
                return common
    return []


def _translate(found: ShaderPass, line: SourceLine) -> str:
    """One line as core GLSL. Its directives are recorded in `found`, and removed."""
    code = line.code
    if match := _NAMED_TEXTURE.fullmatch(line.written):
        found.channels[match[1]] = Channel(resolve_relative(line.file, match[2]), line)
    if match := _DIRECTIVE.fullmatch(code):
        word, rest, code = match[1], match[2].strip(), ""
        if word == "version" and (number := re.match(r"4\d0", rest)):
            found.version = int(number[0])
        elif word == "iUniform":
            code = _parse_uniform(found, line, rest)
        elif word.startswith("iChannel"):
            _parse_channel(found, line, word, rest)
    for pattern, replacement in _REWRITES:
        code = re.sub(pattern, replacement, code)
    return code


def _parse_uniform(found: ShaderPass, line: SourceLine, text: str) -> str:
    """The declaration for an `#iUniform` directive. Its range goes into `found`."""
    match = _CONTROL.fullmatch(text)
    try:
        if match and match[4]:
            found.ranges[match[2]] = float(match[4]), float(match[5])
    except ValueError:
        match = None
    if not match:
        raise line.error("write #iUniform float gain = 1.0 in { 0.0, 5.0 }")
    if match[1] == "color3":
        found.colors.add(match[2])
    value = f" = {match[1]}({match[3]})" if match[3] else ""
    return re.sub(r"\bcolor3\b", "vec3", f"uniform {match[1]} {match[2]}{value};")


def _parse_channel(found: ShaderPass, line: SourceLine, name: str, text: str) -> None:
    """Records an `#iChannelN` directive in `found`: a file, or one of its sampler's settings."""
    match = re.fullmatch(r"""(?:::(\w+))?\s*["']?(.+?)["']?""", text)
    if not match or (match[1] and name not in found.channels):
        raise line.error(f'write #{name} "file://picture.png" first')
    setting, value = match[1], match[2]
    if setting:
        found.channels[name].settings[setting.lower()] = value.lower()
    elif "://" in value.removeprefix("file://"):
        raise line.error(f"{value} is not fetched: save it, and name the file")
    else:
        target = (
            found.path
            if value.lower() == "self"
            else resolve_relative(line.file, value.removeprefix("file://"))
        )
        found.channels[name] = Channel(target, line)
