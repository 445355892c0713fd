"""A whole scene as one shader that fills the viewport, for Shadertoy, a program or a web page."""

import math
from collections.abc import Callable
from typing import Any, Literal

from ...backends.program import Program
from ...backends.shader.module import LONGEST_CONSTANT
from ...backends.shader.names import comment
from ...backends.shader.source import ShaderSource
from ...fields.nodes.sampled import Voxels
from ...fields.nodes.triangles import Triangles
from ...fields.standalone import standalone_field
from ...lang.inputs import Input, Params, TextureInput
from ...lang.pixels import without_samplers
from ...lang.types import FLOAT, vector
from ...math.elementary import where
from ...math.vectors import dot
from ...shape import Shape
from ..image import DEFAULT_SIZE
from ..materials.inputs import HostValue, NamedConstant
from ..materials.module import SceneModule, indented
from ..materials.standalone import StandaloneScene
from ..scene import Scene, Subject
from ..shading import uniforms

_MAX_DEMO_OPERATIONS = 8000  # once inlined; a software WebGL driver takes minutes over more
_CHANNELS = 4
_RESERVED = """mainImage iResolution iTime iGlobalTime iTimeDelta iFrameRate iFrame iMouse iDate
    iSampleRate iChannelTime iChannelResolution iChannel0 iChannel1 iChannel2 iChannel3"""
_PROLOGUE = """\
precision highp float;
precision highp int;
uniform float iTime;
uniform vec2 iResolution;
out vec4 color_;
"""
_EPILOGUE = "void main() { mainImage(color_, gl_FragCoord.xy); }\n"

_HOST_VALUES = {
    "time": HostValue("time", FLOAT, "iTime").read(),
    uniforms.SIZE.name: HostValue("size", vector(2), "iResolution.xy").read(),
}


def _image_pass(
    scene: StandaloneScene, module: SceneModule, supply: Callable[[Input], Any], before: str = ""
) -> ShaderSource:
    """`supply` gives the value of a Param or of the mouse, or None for a uniform."""

    def value_of(spec: Input) -> Any:
        return _HOST_VALUES[spec.name] if spec.name in _HOST_VALUES else supply(spec)

    color = module.call(scene.bound(scene.traced, value_of), "pixel_")
    body = indented([*module.setup, f"color_ = {color};"])
    after = f"\nvoid mainImage(out vec4 color_, in vec2 pixel_) {{\n{body}}}\n"
    return module.source(before, after + (_EPILOGUE if before else ""))


def _module(is_es: bool = True) -> SceneModule:
    return SceneModule("glsl-es" if is_es else "glsl", longest_array=math.inf, reserved=_RESERVED)


def to_shadertoy(scene: "Subject | Scene", *, params: Params | None = None) -> ShaderSource:
    """A complete Image pass for Shadertoy, which draws the scene as `render` does.

    Shadertoy has no uniforms of one's own, so each Param is a named constant, which can be edited.
    Textures are read from the channels, in order.
    """
    standalone, module = StandaloneScene(scene, params=params), _module()
    standalone.constants = standalone.unfollowable()
    named: dict[str, Any] = {}

    def supply(spec: Input) -> Any:
        if not spec.is_from_viewer:
            constant = NamedConstant(spec.name, spec.type, spec.default)
            return named.setdefault(spec.name, constant.read())
        cursor = HostValue("cursor", vector(2), "iMouse.xy").read()
        at_cursor = uniforms.mouse_at(cursor, standalone.picture.is_3d)
        return where(dot(cursor, cursor) > 0, at_cursor, spec.value(standalone.settings))

    source = _image_pass(standalone, module, supply)
    textures = [name for spec, name in module.uniforms.items() if isinstance(spec, TextureInput)]
    if len(textures) > _CHANNELS:
        raise ValueError(
            f"Shadertoy has {_CHANNELS} channels, and the scene {len(textures)} textures"
        )
    text = str(source)
    for channel, name in enumerate(textures):
        declaration = module.dialect.resource(module.dialect.texture_types[0], name)
        text = text.replace(declaration, f"#define {name} iChannel{channel}")
    if standalone.constants:
        fixed = ", ".join(sorted(standalone.constants))
        text = "\n".join([*comment(f"Python has built these Params in: {fixed}"), text])
    return ShaderSource(text, source.params, source.tables, source.images)


def has_long_tables(shape: Shape) -> bool:
    """Whether a shape's GLSL would be mostly numbers, as for voxels, a mesh or a long outline."""
    if any(isinstance(node, Voxels | Triangles) for node in shape.field.nodes):
        return True
    routine = standalone_field(shape.node).distance.evaluator.function.trace((vector(shape.dim),))
    return any(each.type.rows > LONGEST_CONSTANT for each in routine.graph.inputs)


def to_fragment_shader(
    scene: "Subject | Scene",
    *,
    version: Literal["330 core", "300 es"] = "330 core",
    transparent: bool = False,
) -> ShaderSource:
    """A complete shader that fills the viewport with what `render` draws.

    Its uniforms are `iTime`, `iResolution` as a vec2, and the Params. In GLSL ES they start at 0.
    """
    if version not in ("330 core", "300 es"):
        raise ValueError(f"version must be '330 core' or '300 es', got {version!r}")
    standalone, module = (
        StandaloneScene(scene, transparent=transparent),
        _module(version == "300 es"),
    )
    return _image_pass(standalone, module, lambda _: None, f"#version {version}\n{_PROLOGUE}")


def web_demo(scene: Scene) -> dict[str, Any] | None:
    """The shader and the sliders for a web page, as JSON data.

    It is None for a world, for long tables and textures, and for a shader that could freeze the
    page.
    """
    if scene.world or any(has_long_tables(each) for each in scene.parts if isinstance(each, Shape)):
        return None
    standalone, module = StandaloneScene(scene), _module()
    if Program(without_samplers(standalone.traced)).size > _MAX_DEMO_OPERATIONS:
        return None
    standalone.constants = standalone.unfollowable()
    source = _image_pass(standalone, module, lambda _: None, f"#version 300 es\n{_PROLOGUE}")
    if source.images:
        return None
    controls = [
        {
            "uniform": uniform,
            "name": spec.name,
            "value": spec.default.ravel().astype(float).tolist(),
            "step": 1 if spec.type.kind == "bool" else "any",
            **dict(zip(("min", "max"), spec.slider_range, strict=True)),
        }
        for spec, uniform in module.uniforms.items()
        if spec.is_control
    ]
    return {
        "source": str(source),
        "controls": controls,
        "size": DEFAULT_SIZE,
        "isAnimated": standalone.picture.is_animated,
    }
