"""A whole scene as one shader, for Shadertoy, an engine or a web page."""

import copy
import math
from collections.abc import Container
from dataclasses import replace
from typing import Any, Literal

from ...backends.program import Program
from ...backends.shader.expressions import ShaderExpr
from ...backends.shader.module import ShaderModule
from ...fields.arguments import Expressions, is_fixed
from ...fields.node import Node
from ...fields.nodes.placement import Rotate, Translate
from ...fields.nodes.sampled import Voxels
from ...fields.nodes.triangles import Triangles
from ...lang.graph import Graph, Routine
from ...lang.inputs import DerivedInput, Input, Params, Settings, params_by_name
from ...lang.opcodes import Op
from ...lang.types import vector
from ...lang.value import Value
from ...shape import Shape
from ..drawable import Framing
from ..image import DEFAULT_SIZE
from ..picture import Picture
from ..scene import Layer, Scene, Subject, as_scene
from ..shading import uniforms

_MAX_DEMO_OPERATIONS = 8000  # once inlined; a software WebGL driver takes minutes over more
_MAX_TABLE_ROWS = 256  # a web page leaves out shapes with longer tables
_PROLOGUE = """\
precision highp float;
precision highp int;
uniform float iTime;
uniform vec2 iResolution;
out vec4 color_;
"""
_EPILOGUE = "void main() { mainImage(color_, gl_FragCoord.xy); }\n"
_HOST_UNIFORMS = {"time": "iTime", uniforms.SIZE.name: "iResolution.xy"}


class _HoistedTransform(DerivedInput):
    """A moving part's offset or rotation, computed once for a pixel and not at each ray step."""

    def __init__(self, value: Value) -> None:
        expressions = Expressions([value])
        params = params_by_name(expressions.inputs).values()
        super().__init__(
            "placement", value.type, lambda s: expressions.compute(s)[value.node], params
        )
        self.routine = Routine("place", "", Graph([], [value.node]), (), None, False)


def _hoist_transforms(shape: Shape) -> Node:
    """A copy of the shape's tree in which computed offsets and rotations are hoisted."""
    copies: dict[Node, Node] = {}
    for node in (each for each in shape.field.nodes if each.depends_on_params):
        duplicate = copies[node] = copy.copy(node)
        duplicate.children = tuple(copies.get(child, child) for child in node.children)
        if isinstance(node, Rotate | Translate):
            [value] = node.arguments
            if not is_fixed(value) and value.node.op != Op.INPUT:
                duplicate.arguments = (_HoistedTransform(value).read(),)
    return copies.get(shape.node, shape.node)


class _StandaloneModule(ShaderModule):
    """GLSL that needs no Python: each input becomes a constant, with its value from `values`.

    The exceptions are the time, the resolution, and the `sliders`, which stay uniforms.
    """

    def __init__(self, values: Settings, sliders: Container[str] = (), is_es: bool = True) -> None:
        super().__init__("glsl-es" if is_es else "glsl", longest_array=math.inf)
        self.values, self.sliders = values, sliders
        self.controls: dict[str, Input] = {}  # by the name of the uniform
        self.assignments: list[str] = []  # to globals, at the start of mainImage

    def declare_input(self, spec: Input) -> ShaderExpr:
        if spec.type.rows:
            return super().declare_input(spec)
        is_param = spec in spec.params
        if is_param and spec.name in self.sliders:
            code = super().declare_input(spec)
            self.controls[code.text] = spec
            return code
        name = self.claim(spec.name)
        if isinstance(spec, _HoistedTransform):
            value = f"{self.function(spec.routine)}()"
        elif is_param and spec.name in _HOST_UNIFORMS:
            value = _HOST_UNIFORMS[spec.name]
        else:
            value = self.dialect.global_literal(spec.type, spec.value(self.values).ravel().tolist())
            self.declarations.append(self.dialect.global_constant(spec.type, name, value))
            return ShaderExpr(name)
        self.assignments.append(f"    {name} = {value};\n")
        self.declarations.append(f"{spec.type} {name};")
        return ShaderExpr(name)


def _unpruned(item: Any) -> Any:
    """A shape or layer with every part written as editable code, and no pruning tables."""
    if isinstance(item, Layer):
        return replace(item, shape=_unpruned(item.shape))
    if isinstance(item, Shape):
        return Shape(_hoist_transforms(item), is_pruned=False)
    return item


def _exportable_picture(scene: Scene, transparent: bool = False) -> Picture:
    if scene.world:
        raise ValueError("a physics world is more than a shader, and cannot be written as one")
    subject = _unpruned(scene.solid) if scene.solid else [*map(_unpruned, scene.layers)]
    plain = replace(scene, subject=subject, overlays=[*map(_unpruned, scene.overlays)])
    return Picture(plain, "shaded", transparent, fixed_samples=True)


def _input_values(
    picture: Picture, params: Params | None, framing: Framing | None = None
) -> Settings:
    settings = picture.settings(params, 0)
    framing = framing or picture.framing(None, DEFAULT_SIZE, settings)
    return picture.values(framing, DEFAULT_SIZE, picture.default_samples, settings)


def _image_pass(picture: Picture, module: _StandaloneModule) -> str:
    name = module.function(picture.routine, is_root=True)
    main = "".join(module.assignments) + f"    color = {name}(pixel);"
    return f"{module.text()}\nvoid mainImage(out vec4 color, in vec2 pixel) {{\n{main}\n}}\n"


def to_shadertoy(scene: "Subject | Scene", *, params: Params | None = None) -> str:
    """A complete Image pass for Shadertoy, which draws the scene as `render` does."""
    picture = _exportable_picture(as_scene(scene))
    return _image_pass(picture, _StandaloneModule(_input_values(picture, params)))


def has_long_tables(shape: Shape) -> bool:
    """Whether a shape's GLSL would be mostly numbers, as for voxels, a mesh or a long outline."""
    if any(isinstance(node, Voxels | Triangles) for node in shape.field.nodes):
        return True
    routine = _unpruned(shape).field.distance.evaluator.function.trace((vector(shape.dim),))
    return any(each.type.rows > _MAX_TABLE_ROWS for each in routine.graph.inputs)


def _fragment_shader(
    scene: Scene, version: str, transparent: bool
) -> tuple[str, _StandaloneModule, Picture]:
    """The shader's source, with the module and the picture that it was written from."""
    picture = _exportable_picture(scene, transparent)
    # A Param from which Python derives another input cannot be a uniform: it becomes a constant.
    inputs = [
        each for each in picture.routine.graph.inputs if not isinstance(each, _HoistedTransform)
    ]
    fixed = {param.name for each in inputs for param in each.params if param is not each}
    framing = picture.framing(None, DEFAULT_SIZE, picture.settings(None, 0))
    values = dict(_input_values(picture, None, framing))
    if scene.solid:  # wider bounds, since time and the Params may move the shape
        margin, lo, hi = framing.extent.radius / 2, uniforms.BOUNDS_MIN, uniforms.BOUNDS_MAX
        values |= {lo.name: values[lo.name] - margin, hi.name: values[hi.name] + margin}
    sliders = picture.params.keys() - fixed - {"time"}
    module = _StandaloneModule(values, sliders, is_es=version.endswith("es"))
    source = f"#version {version}\n{_PROLOGUE}{_image_pass(picture, module)}{_EPILOGUE}"
    return source, module, picture


def to_fragment_shader(
    scene: "Subject | Scene",
    *,
    version: Literal["330 core", "300 es"] = "330 core",
    transparent: bool = False,
) -> str:
    """A complete shader that draws the scene as `render` does, for an engine of your own.

    Its uniforms are `iTime`, `iResolution` as a vec2, and the Params. In GLSL ES they start at 0.
    """
    if version not in ("330 core", "300 es"):
        raise ValueError(f"version must be '330 core' or '300 es', got {version!r}")
    return _fragment_shader(as_scene(scene), version, transparent)[0]


def web_demo(scene: Scene) -> dict[str, Any] | None:
    """The shader and the sliders for a web page, as JSON data.

    It is None for a world, for long tables, and for a shader that could freeze the page.
    """
    if scene.world or any(has_long_tables(each) for each in scene.parts if isinstance(each, Shape)):
        return None
    source, module, picture = _fragment_shader(scene, "300 es", False)
    if Program(picture.routine).size > _MAX_DEMO_OPERATIONS:
        return None
    controls = [
        {
            "uniform": uniform,
            "name": spec.name,
            "value": spec.default.ravel().astype(float).tolist(),
            "step": 1 if spec.type.kind == "bool" else "any",
            **dict(zip(("min", "max"), spec.slider_range, strict=True)),
        }
        for uniform, spec in module.controls.items()
    ]
    return {
        "source": source,
        "controls": controls,
        "size": DEFAULT_SIZE,
        "isAnimated": picture.is_animated,
    }
