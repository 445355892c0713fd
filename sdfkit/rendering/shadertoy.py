"""A whole scene as one shader, to paste into Shadertoy."""

from dataclasses import replace
from typing import Any

from ..backends.glsl.expressions import literal
from ..backends.glsl.module import Module
from ..fields.field import Field
from ..lang.inputs import Input, Params, Settings
from ..shape import Shape
from . import uniforms
from .image import DEFAULT_SIZE
from .picture import Picture
from .scene import Layer, as_scene

_LIVE = {"time": "iTime", uniforms.SIZE.name: "iResolution.xy"}


class _Constants(Module):
    """Shadertoy has no uniforms of one's own, so each Param is fixed at its value."""

    def __init__(self, values: Settings) -> None:
        super().__init__()
        self.values = values
        self.assignments: list[str] = []

    def declare_input(self, spec: Input, name: str) -> str:
        if spec.type.rows:
            return super().declare_input(spec, name)
        if spec.name in _LIVE and spec in spec.params:
            self.assignments.append(f"    {name} = {_LIVE[spec.name]};\n")
            return f"{spec.type} {name};"
        value = literal(spec.type, spec.value(self.values).ravel().tolist())
        return f"const {spec.type} {name} = {value.text};"


def _written_out(item: Any) -> Any:
    """With every part as code that can be edited, and no tables of cells."""
    if isinstance(item, Layer):
        return replace(item, shape=_written_out(item.shape))
    if isinstance(item, Shape):
        item = Shape(item.node)
        item.field = Field(item.node, many_parts=None)
    return item


def to_shadertoy(scene: Any, *, params: Params | None = None) -> str:
    """A complete Image pass that draws the scene as `render` does."""
    given = as_scene(scene)
    subject = _written_out(given.solid) if given.solid else [*map(_written_out, given.subject)]
    picture = Picture(
        replace(given, subject=subject, overlays=[*map(_written_out, given.overlays)]),
        "shaded",
        False,
    )
    settings = picture.settings(params, 0)
    stage = picture.stage(None, DEFAULT_SIZE, settings)
    module = _Constants(picture.values(stage, DEFAULT_SIZE, picture.default_samples, settings))
    name = module.function(picture.routine, is_root=True)
    main = "".join(module.assignments) + f"    color = {name}(pixel);"
    return f"{module.source()}\nvoid mainImage(out vec4 color, in vec2 pixel) {{\n{main}\n}}\n"
