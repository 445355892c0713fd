"""Passes in Shadertoy's manner: `mainImage` or `mainCubemap`, with uniforms that need no line."""

from collections.abc import Collection

from ...gl.dialect import Blend, to_core
from ...gl.preprocessor import Preprocessed, preprocess
from ...gl.source import SourceLine
from .keyboard import keyboard_glsl
from .passes import Channel, CubeFiles, KeyStates, PassOutput, Sampling, ShaderPass

_WEBGL_DEFINES = {
    "__VERSION__": "300", "GL_ES": "1", "GL_FRAGMENT_PRECISION_HIGH": "1", "HW_PERFORMANCE": "1",
}  # fmt: skip
CHANNEL_COUNT = 10  # Shadertoy has 4, and VS Code's Shader Toy this many

_UNIFORMS = {
    "iResolution": "vec3", "iTime": "float", "iGlobalTime": "float", "iTimeDelta": "float",
    "iFrameRate": "float", "iFrame": "int", "iMouse": "vec4", "iDate": "vec4",
    "iSampleRate": "float", "iViewMatrix": "mat4",
    "iChannelTime": f"float[{CHANNEL_COUNT}]",
    "iChannelResolution": f"vec3[{CHANNEL_COUNT}]",
    **{f"iChannel{index}": "sampler2D" for index in range(CHANNEL_COUNT)},
}  # fmt: skip
_ENTRIES = {
    "mainImage": "mainImage(sk_color_, gl_FragCoord.xy + sk_offset_);",
    "mainCubemap": (
        "mainCubemap(sk_color_, gl_FragCoord.xy, vec3(0), "
        "normalize(sk_face_ * vec3(gl_FragCoord.xy / sk_size_ * 2.0 - 1.0, 1)));"
    ),
}


def preprocess_toy(lines: list[SourceLine]) -> Preprocessed:
    """A `mainImage` that is only a macro, as in code golf, gets a function around it."""
    source = preprocess(lines, _WEBGL_DEFINES)
    if "mainImage" in source.defined and "mainImage" not in source.words:
        wrapper = "void sk_image_(out vec4 sk_c_, vec2 sk_p_) { mainImage(sk_c_, sk_p_); }"
        source = preprocess([*lines, lines[-1]._replace(code=wrapper)], _WEBGL_DEFINES)
        last = source.lines[-1]
        source.lines[-1] = last._replace(code=last.code.replace("sk_image_", "mainImage"))
    return source


def is_for_shadertoy(source: Preprocessed) -> bool:
    """Whether a shader uses Shadertoy's names, or the directives of VS Code's Shader Toy."""
    return bool(source.directives or source.words & {*_UNIFORMS, *_ENTRIES})


def make_pass(
    name: str,
    source: Preprocessed,
    channels: dict[str, Channel],
    entry: str,
    *,
    cube_passes: Collection[str] = (),
    blend: Blend | None = None,
) -> ShaderPass:
    """`entry` is the function that draws. A shader with `main` may use Shadertoy's uniforms too."""
    types = dict(_UNIFORMS)
    for sampler, channel in channels.items():
        is_cube_pass = isinstance(channel.source, PassOutput) and channel.source.name in cube_passes
        if sampler in types and (is_cube_pass or isinstance(channel.source, CubeFiles)):
            types[sampler] = "samplerCube"
    header = []
    if entry == "mainCubemap":
        header += ["uniform mat3 sk_face_;", "uniform vec2 sk_size_;"]
    if any(directive == "iKeyboard" for directive, _, _ in source.directives):
        header += keyboard_glsl()
        channels = {**channels, "iKeyboard": Channel(KeyStates(4), Sampling("nearest", "nearest"))}
    code = to_core(source, types, header, _ENTRIES.get(entry), blend=blend)
    is_cube = entry == "mainCubemap"  # its faces share one target, which must be cleared
    return ShaderPass(name, code, channels, source.ranges, source.colors, is_cube, is_cube)
