"""Shows in magenta where a colour formula gives NaN, which a picture would hide as black."""

from dataclasses import fields, replace
from functools import reduce
from operator import and_
from typing import Any

from ..fields.node import Sampling
from ..fields.nodes.surface import Paint
from ..formula import as_formula
from ..lang.hints import Vec
from ..lang.value import Value, as_value
from ..math.construct import vec3, vec4
from ..math.elementary import where
from ..rendering.image import Renderable
from ..rendering.scene import Layer, Scene, as_scene
from ..rendering.shadertoy.shader import Shader
from ..shape import Shape

_MAGENTA = 1, 0, 1


def with_nan_marks(scene: Renderable) -> Renderable:
    return scene if isinstance(scene, Shader) else as_scene(scene).derived(_marked)


def _marked(part: Any) -> Any:
    """A part of a scene with marks. One that has no colour formula stays the same object."""
    if isinstance(part, Shape):
        return Shape(_MarkedPaint([part.node])) if part.node.has_pattern else part
    if isinstance(part, tuple):
        parts = tuple(map(_marked, part))
        return part if all(a is b for a, b in zip(parts, part, strict=True)) else parts
    if isinstance(part, Scene | Layer):
        given = {each.name: getattr(part, each.name) for each in fields(part)}
        changes = {name: new for name, old in given.items() if (new := _marked(old)) is not old}
        return replace(part, **changes) if changes else part
    if not callable(part):
        return part
    formula = as_formula(part)
    return lambda p: _marked_color(as_value(formula(p)))


def _marked_color(color: Value) -> Any:
    if color.type.kind != "float" or color.type.shape not in ((), (3,), (4,)):
        return color
    # A GPU's compiler may take x == x for granted. Infinity is only very bright.
    is_number = (color < 1) | (color > 0)
    is_sound = reduce(and_, is_number) if color.type.shape else is_number
    return where(is_sound, color, vec4(*_MAGENTA, 1) if color.type.size == 4 else vec3(*_MAGENTA))


class _MarkedPaint(Paint):
    name = "color"

    def sample(self, p: Vec) -> Sampling:
        sample = yield self.child, p
        if sample.color is None:
            return sample
        return sample._replace(color=_marked_color(as_value(sample.color)))
