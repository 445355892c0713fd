"""The camera and the scene's measures, as a shader computes them from its size and the Params.

The camera stays where it is, as in a film, or else a Param that moves the subject would seem to do
nothing. The bounds follow the Params and the time. The ground follows the Params alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...fields.arguments import Expressions
from ...fields.bounds import symbolic_bounds
from ...fields.box import FAR, Box
from ...fields.node import Node, bottom_up
from ...fields.nodes.booleans import Union
from ...fields.symbolic_box import finite
from ...lang.inputs import Input, Param, Settings
from ...lang.substitution import Substitution, as_routine, in_params
from ...lang.value import Value, is_symbolic
from ...math.elementary import clamp, maximum, minimum
from ...math.vectors import distance
from ...query.sphere_tracing import corners
from ...shape import Shape
from ..camera import Camera
from ..drawable import Size
from ..picture import Picture
from ..shading import uniforms
from .inputs import Hoisted

_EXTREME_ASPECT = 10**6  # at which only one side of the picture limits the framing
_MARGIN = 0.01  # of the subject's size, around its bounds, so that rounding cannot lose a hit
_SMALLEST_SCALE = 1e-3  # of a subject that a Param shrinks to nothing


def view_inputs(picture: Picture, size: Size, settings: Settings) -> dict[str, Any]:
    """An array or an expression for each input of the view but its size, by name.

    At this size and these settings, they are what `render` uses.
    """
    framing = picture.framing(None, size, settings)
    values = picture.values(framing, size, picture.default_samples, settings)
    found = {name: value for name, value in values.items() if uniforms.is_uniform(name)}
    del found[uniforms.SIZE.name]
    found[uniforms.OFFSET.name] = np.zeros(2)
    following = {uniforms.HALF_HEIGHT: _half_height(picture, size, settings, framing.camera)}
    if (solid := picture.scene.solid) and solid.field.params:
        following |= _following_the_solid(solid, found, settings)
    return found | {param.name: value for param, value in following.items()}


def _half_height(picture: Picture, size: Size, settings: Settings, framed: Camera) -> Any:
    """A camera that frames the scene by itself zooms, to keep it in a picture of any aspect."""
    camera = picture.scene.camera or Camera()
    if camera.eye is not None or camera.height is not None:
        return framed.half_height
    flat = replace(camera, orthographic=True)
    wide, tall = (
        picture.framing(flat, each, settings).camera.half_height
        for each in ((_EXTREME_ASPECT, 1), (1, _EXTREME_ASPECT))
    )
    half_sizes = np.array([tall / _EXTREME_ASPECT, wide])
    half_sizes *= framed.half_height / max(half_sizes * (size[1] / size[0], 1))
    half_width, half_height = half_sizes.astype(np.float32)
    return maximum(half_width * uniforms.SIZE.y / uniforms.SIZE.x, half_height)


def _following_the_solid(
    solid: Shape, found: dict[str, Any], settings: Settings
) -> dict[Param, Any]:
    """Python measures the solid itself. A shader moves and scales those measures with its box."""
    box = solid.node.derived(symbolic_bounds)
    if not is_symbolic(box.lo):
        ends = corners(box, _MARGIN * found[uniforms.RADIUS.name])
        return {uniforms.BOUNDS_MIN: ends[0], uniforms.BOUNDS_MAX: ends[1]}
    lo, hi = _hoisted_corners(box, "bounds", Substitution(lambda _: None))
    margin = _MARGIN * uniforms.RADIUS
    following = {uniforms.BOUNDS_MIN: lo - margin, uniforms.BOUNDS_MAX: hi + margin}
    at_start = Substitution(_without_time)
    has_blends = any(map(_is_blend, bottom_up(solid.node)))
    if "time" in solid.field.params or has_blends or not box.is_finite:
        box = symbolic_bounds(solid.node, finite_parts=True, arguments_of=_without_blend)
        if not (is_symbolic(box.lo) and box.is_finite and solid.field.params.keys() - {"time"}):
            return following
        lo, hi = _hoisted_corners(box, "first_bounds", at_start)
    ball_radius = _substituted(at_start, finite(box.ball_radius))
    center, radius, bottom = (lo + hi) / 2, minimum(distance(lo, hi) / 2, ball_radius), lo.y
    known = Expressions([center, radius, bottom]).compute(settings)
    if not known[radius.node] > 0:
        return following
    following[uniforms.RADIUS] = found[uniforms.RADIUS.name] * maximum(
        radius / known[radius.node], _SMALLEST_SCALE
    )
    scale = uniforms.RADIUS / found[uniforms.RADIUS.name]
    following[uniforms.CENTER] = center + (found[uniforms.CENTER.name] - known[center.node]) * scale
    if (ground := found[uniforms.GROUND_HEIGHT.name]) > -FAR:
        following[uniforms.GROUND_HEIGHT] = bottom + (ground - known[bottom.node]) * scale
    return following


def _is_blend(node: Node) -> bool:
    return isinstance(node, Union) and not node.is_hard


def _without_blend(node: Node) -> Sequence[Any]:
    """A box allows for a blend on every side, but the solid grows only between its parts."""
    return [0.0] if _is_blend(node) else node.arguments


def _hoisted_corners(box: Box, name: str, substitute: Substitution) -> list[Value]:
    ends = {f"{name}_lo": box.lo, f"{name}_hi": box.hi}
    return [
        Hoisted(name, _substituted(substitute, clamp(finite(end), -FAR, FAR))).read()
        for name, end in ends.items()
    ]


def _substituted(substitute: Substitution, expression: Value) -> Value:
    return Value(substitute(as_routine(expression)).graph.results[0])


def _without_time(spec: Input) -> Any:
    if not any(each.name == "time" for each in spec.params):
        return None
    return 0.0 if spec in spec.params else in_params(spec)
