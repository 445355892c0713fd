"""A whole scene as one shader, for Shadertoy, an engine or a web page."""

import copy
from collections.abc import Container
from dataclasses import replace
from typing import Any, Literal

from ...backends.glsl.expressions import literal
from ...backends.glsl.module import Module
from ...fields.arguments import Expressions, is_fixed
from ...fields.field import Field
from ...fields.node import Node
from ...fields.nodes.placement import Rotate, Translate
from ...fields.nodes.sampled import Voxels
from ...lang.graph import Graph, Routine
from ...lang.inputs import Derived, Input, Params, Settings, params_by_name
from ...lang.types import vector
from ...lang.value import Value
from ...shape import Shape
from ..drawable import Framing
from ..image import DEFAULT_SIZE
from ..picture import Picture
from ..scene import Layer, Scene, as_scene
from ..shading import uniforms

_LONG_TABLE = 256  # rows
_START = """\
precision highp float;
precision highp int;
uniform float iTime;
uniform vec2 iResolution;
out vec4 color_;
"""
_END = "void main() { mainImage(color_, gl_FragCoord.xy); }\n"
_LIVE = {"time": "iTime", uniforms.SIZE.name: "iResolution.xy"}


class _Placement(Derived):
    """A moving part's offset or rotation, worked out once and not at every step of a ray."""

    def __init__(self, value: Value) -> None:
        expressions = Expressions([value])
        params = params_by_name(expressions.inputs).values()
        super().__init__(
            "placement", value.type, lambda s: expressions.compute(s)[value.node], params
        )
        self.routine = Routine("place", "", Graph([], [value.node]), (), None, False)


def _with_placements_once(shape: Shape) -> Node:
    twins: dict[Node, Node] = {}
    for node in (each for each in shape.field.nodes if each.is_live):
        twin = twins[node] = copy.copy(node)
        twin.children = tuple(twins.get(child, child) for child in node.children)
        if isinstance(node, Rotate | Translate):
            [value] = node.arguments
            if not is_fixed(value) and value.node.op != "input":
                twin.arguments = (_Placement(value).read(),)
    return twins.get(shape.node, shape.node)


class _Constants(Module):
    """Each Param is fixed at its value, unless it is one of the `sliders`."""

    def __init__(self, values: Settings, sliders: Container[str] = (), is_es: bool = True) -> None:
        super().__init__()
        self.values, self.sliders, self.is_es = values, sliders, is_es
        self.controls: dict[str, Input] = {}  # by the name of the uniform
        self.assignments: list[str] = []

    def declare_input(self, spec: Input, name: str) -> str:
        if spec.type.rows:
            return super().declare_input(spec, name)
        if spec.name in _LIVE and spec in spec.params:
            self.assignments.append(f"    {name} = {_LIVE[spec.name]};\n")
            return f"{spec.type} {name};"
        if isinstance(spec, _Placement):
            self.assignments.append(f"    {name} = {self.function(spec.routine)}();\n")
            return f"{spec.type} {name};"
        if spec.name in self.sliders and spec in spec.params:
            self.controls[name] = spec
            return (
                f"uniform {spec.type} {name};" if self.is_es else super().declare_input(spec, name)
            )
        value = literal(spec.type, spec.value(self.values).ravel().tolist())
        return f"const {spec.type} {name} = {value.text};"


def _written_out(item: Any) -> Any:
    """With every part as code that can be edited, and no tables of cells."""
    if isinstance(item, Layer):
        return replace(item, shape=_written_out(item.shape))
    if isinstance(item, Shape):
        item = Shape(_with_placements_once(item))
        item.field = Field(item.node, many_parts=None)
    return item


def _picture(scene: Scene, transparent: bool = False) -> Picture:
    if scene.world:
        raise ValueError("a physics world is more than a shader, and cannot be written as one")
    subject = _written_out(scene.solid) if scene.solid else [*map(_written_out, scene.subject)]
    plain = replace(scene, subject=subject, overlays=[*map(_written_out, scene.overlays)])
    picture = Picture(plain, "shaded", transparent)
    picture.has_one_sample = picture.default_samples == 1
    return picture


def _values(picture: Picture, params: Params | None, stage: Framing | None = None) -> Settings:
    settings = picture.settings(params, 0)
    stage = stage or picture.framing(None, DEFAULT_SIZE, settings)
    return picture.values(stage, DEFAULT_SIZE, picture.default_samples, settings)


def _image_pass(picture: Picture, module: _Constants) -> str:
    name = module.function(picture.routine, is_root=True)
    main = "".join(module.assignments) + f"    color = {name}(pixel);"
    return f"{module.source()}\nvoid mainImage(out vec4 color, in vec2 pixel) {{\n{main}\n}}\n"


def to_shadertoy(scene: Any, *, params: Params | None = None) -> str:
    """A complete Image pass that draws the scene as `render` does."""
    picture = _picture(as_scene(scene))
    return _image_pass(picture, _Constants(_values(picture, params)))


def has_long_tables(shape: Shape) -> bool:
    if any(isinstance(node, Voxels) for node in shape.field.nodes):
        return True
    routine = _written_out(shape).field.distance.evaluator.function.trace((vector(shape.dim),))
    return any(each.type.rows > _LONG_TABLE for each in routine.graph.inputs)


def _fragment(scene: Scene, version: str, transparent: bool) -> tuple[str, _Constants, Picture]:
    picture = _picture(scene, transparent)
    # What Python works out from a Param could not follow a uniform.
    inputs = [each for each in picture.routine.graph.inputs if not isinstance(each, _Placement)]
    fixed = {param.name for each in inputs for param in each.params if param is not each}
    stage = picture.framing(None, DEFAULT_SIZE, picture.settings(None, 0))
    values = dict(_values(picture, None, stage))
    if scene.solid:  # room for where time and the Params may take it
        values[uniforms.BOUNDS_MIN.name] = (
            values[uniforms.BOUNDS_MIN.name] - stage.extent.radius / 2
        )
        values[uniforms.BOUNDS_MAX.name] = (
            values[uniforms.BOUNDS_MAX.name] + stage.extent.radius / 2
        )
    module = _Constants(values, picture.params.keys() - fixed - {"time"}, version.endswith("es"))
    return f"#version {version}\n{_START}{_image_pass(picture, module)}{_END}", module, picture


def to_fragment_shader(
    scene: Any, *, version: Literal["330 core", "300 es"] = "330 core", transparent: bool = False
) -> str:
    """A complete shader that draws the scene as `render` does, for an engine of your own.

    Its uniforms are `iTime`, `iResolution` as a vec2, and the Params. In GLSL ES they start at 0.
    """
    if version not in ("330 core", "300 es"):
        raise ValueError(f"version must be '330 core' or '300 es', got {version!r}")
    return _fragment(as_scene(scene), version, transparent)[0]


def for_a_page(scene: Scene) -> dict[str, Any] | None:
    """What a page needs to run a scene with its sliders, unless it is more than a shader."""
    if scene.world or any(has_long_tables(each) for each in scene.parts if isinstance(each, Shape)):
        return None
    source, module, picture = _fragment(scene, "300 es", False)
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
