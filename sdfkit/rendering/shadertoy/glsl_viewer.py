"""glslViewer's passes: one file that is compiled several times, each time with another define."""

import re
import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ...gl.dialect import Blend
from ...gl.preprocessor import Preprocessed, preprocess
from ...gl.source import ShaderError, SourceLine, read_lines
from .passes import MAX_PASSES, Channel, PassOutput, Sampling, ShaderPass
from .toy_passes import is_for_shadertoy, make_pass

_PLATFORM = {"darwin": "OSX", "win32": "WIN"}.get(sys.platform, "LINUX")
VIEWER_DEFINES = {
    "GLSLVIEWER": "320", f"PLATFORM_{_PLATFORM}": "1", "MODEL_VERTEX_TEXCOORD": "v_texcoord",
    "HW_PERFORMANCE": "1",
}  # fmt: skip

# The samplers of the passes that `#if defined(BUFFER_0)` and so on select, in the order of drawing.
# Older versions had longer names for pyramids.
_SAMPLERS = {
    "BUFFER": "u_buffer", "DOUBLE_BUFFER": "u_doubleBuffer", "PYRAMID": "u_pyramid",
    "CONVOLUTION_PYRAMID": "u_pyramid",
}  # fmt: skip
_PASS_DEFINE = re.compile(rf"({'|'.join(_SAMPLERS)})_(\d+)")
_BUFFER_SIZE = re.compile(r"uniform\s+sampler2D\s+(\w+)\s*;\s*//+\s*(?:(\d+)x(\d+)|(\d*\.?\d+)\b)")
_OF_A_MODEL = re.compile(
    r"u_scene(?:Depth|Normal|Position|Buffer\d+)?|u_light(?:ShadowMap|Matrix)|u_normalMatrix"
    r"|v_(?:normal|color|tangent|tangentToWorld|lightCoord)"
)
_REPEATING = Sampling(repeats=True)


def viewer_passes(
    name: str,
    lines: list[SourceLine],
    source: Preprocessed,
    channels: dict[str, Channel],
    cube_passes: Collection[str],
) -> list[ShaderPass]:
    """The passes of a file that has a `main`, in order. The last one has this name."""
    tested = source.tested - source.defined
    buffers = sorted(
        (list(_SAMPLERS).index(match[1]), int(match[2]), _SAMPLERS[match[1]] + match[2], match[0])
        for match in map(_PASS_DEFINE.fullmatch, tested)
        if match
    )
    if len(buffers) >= MAX_PASSES:
        raise ShaderError(f"{name}: a shader has at most {MAX_PASSES} passes")
    has_post = "POSTPROCESSING" in tested
    samplers = [sampler for _, _, sampler, _ in buffers] + ["u_scene"] * has_post
    channels = {s: Channel(PassOutput(f"{name}: {s}"), _REPEATING) for s in samplers} | channels

    def variant(label: str, define: str | None, blend: Blend | None) -> ShaderPass:
        own = preprocess(lines, {**VIEWER_DEFINES, define: "1"}) if define else source
        made = make_pass(label, own, channels, "main", cube_passes=cube_passes, blend=blend)
        return replace(made, is_cleared=bool(samplers))

    passes = []
    for _, _, sampler, define in buffers:
        passes.append(each := variant(f"{name}: {sampler}", define, None))
        each.size = _buffer_size(source, sampler)
        if sampler.startswith("u_pyramid"):
            algorithm = define.rpartition("_")[0] + "_ALGORITHM"
            label = f"{each.name}'s levels"
            each.pyramid = (
                variant(label, algorithm, "float") if algorithm in tested else _fill(label)
            )
    if has_post:
        passes.append(variant(f"{name}: u_scene", None, "clamped"))
    is_opaque = not passes and is_for_shadertoy(source)  # whose players ignore alpha
    last = variant(name, "POSTPROCESSING" if has_post else None, None if is_opaque else "clamped")
    return [*passes, last]


def current_name(uniform: str) -> str:
    """What glslViewer calls a uniform today."""
    return uniform.replace("u_convolutionPyramid", "u_pyramid")


def unsupported(name: str) -> str:
    """Why one of glslViewer's inputs cannot be had, or "" if this is no such input."""
    if _OF_A_MODEL.fullmatch(name.partition("[")[0]):
        return f"{name} needs a 3D model, which glslViewer takes from a second file"
    if name.partition("[")[0] == "u_SH":
        return "u_SH needs glslViewer's spherical harmonics of a cube map"
    return f"{name} needs glslViewer's jump flooding" if re.fullmatch(r"u_flood\d+", name) else ""


def _buffer_size(source: Preprocessed, sampler: str) -> float | tuple[int, int]:
    """A comment after the sampler may give it, as in `// 512x512` or `// 0.5`."""
    for line in source.lines:
        if (match := _BUFFER_SIZE.search(line.written)) and match[1] == sampler:
            return float(match[4]) if match[4] else (int(match[2]), int(match[3]))
    return 1


def _fill(name: str) -> ShaderPass:
    lines = read_lines(Path(__file__).with_name("poisson_fill.glsl"))
    return make_pass(name, preprocess(lines, {}), {}, "main")
