"""A solid's bounds, its ground and the scale of its shadows, as a shader computes them.

The ground lies at the solid's lowest point, which mostly keeps its place in the box of the parts.
Python tries that at settings spread over the sliders. Where it fails, as for a torus that a Param
turns, the shader finds the lowest point from the field, or from the convex hulls of its parts.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ...fields.arguments import Expressions, substituted, values_of
from ...fields.bounds import symbolic_bounds
from ...fields.box import FAR, Box
from ...fields.symbolic_box import finite
from ...lang.aliases import FloatArray
from ...lang.inputs import Input, Param, Settings, params_by_name
from ...lang.substitution import Substitution, as_routine, in_params
from ...lang.value import Value, as_value, is_symbolic
from ...math.construct import vec3
from ...math.elementary import clamp
from ...query.sphere_tracing import corners
from ...shape import Shape
from ..framing import extent_of
from ..lighting_scale import BoundingBall, ball_of_parts, box_of_parts, is_blend
from ..scene import Scene
from ..shading import uniforms
from .convex_hulls import lowest_on_hulls
from .extent_search import height_from_afar, lowest_height, rough_box
from .inputs import Hoisted

_MARGIN = 0.01  # of the subject's size, around its bounds, so that rounding cannot lose a hit
_TRIALS = 8
_GROUND_TOLERANCE = 2e-3  # of the radius: about half a pixel, where the solid fills the picture
_RADIUS_TOLERANCE = 0.03  # occlusion changes by less than a colour's last bit


class SolidMeasures:
    """`found` has the view's inputs under `settings`. See `view_inputs` for the rest."""

    def __init__(
        self,
        scene: Scene,
        exported: Shape,
        found: dict[str, Any],
        settings: Settings,
        constants: Collection[str],
    ) -> None:
        assert scene.solid is not None
        self._scene, self._field, self._distance = scene, scene.solid.field, exported.field.distance
        self._settings = settings
        self._ball = BoundingBall(found[uniforms.CENTER.name], found[uniforms.RADIUS.name])
        self._ground = found[uniforms.GROUND_HEIGHT.name]
        used = params_by_name(as_routine(self._distance(as_value(vec3(0)))).graph.inputs)
        self._movers = [
            each for each in used.values() if each.is_control and each.name not in constants
        ]
        self._at_start = Substitution(_without_time)

    def inputs(self) -> dict[Param, Any]:
        """The expressions for the inputs of the view that follow the solid."""
        bounds = self._field.root.derived(symbolic_bounds)
        if is_symbolic(bounds.lo):
            bounds, margin = _hoisted("bounds", bounds), _MARGIN * uniforms.RADIUS
            lo, hi = bounds.lo - margin, bounds.hi + margin
        else:
            lo, hi = corners(bounds, _MARGIN * self._ball.radius)
        following = {uniforms.BOUNDS_MIN: lo, uniforms.BOUNDS_MAX: hi}
        if not self._movers:
            return following
        before = ball_of_parts(self._field, self._settings)
        box = self._parts(bounds) if before else self._searched_box()
        ball = self._ball
        if is_symbolic(box.lo):
            after = BoundingBall.around(box)
            ball = ball.following(before or BoundingBall(*values_of(after, self._settings)), after)
            following[uniforms.CENTER], following[uniforms.RADIUS] = ball
        if self._ground > -FAR:
            around = box if before else self._range
            following[uniforms.GROUND_HEIGHT] = self._ground_height(box, ball, around)
        return following

    def _parts(self, bounds: Box) -> Box:
        """The box of the parts, at the start of time. It is mostly the same as the bounds."""
        box = self._field.root.derived(box_of_parts)
        if not is_symbolic(box.lo):
            return box
        radius: Any = substituted(self._at_start, finite(box.ball_radius))
        is_same = bounds.is_finite and not (
            "time" in self._field.params or any(map(is_blend, self._field.nodes))
        )
        box = bounds if is_same else _hoisted("first_bounds", box, self._at_start)
        return Box(box.lo, box.hi, radius)

    def _searched_box(self) -> Box:
        """For a solid whose box only Python can find, such as a `field` with Params."""
        radii = np.array([extent.radius for _, extent in self._trials])
        if abs(radii / self._ball.radius - 1).max() < _RADIUS_TOLERANCE:
            return self._trials[0][1]
        return _hoisted("first_bounds", rough_box(self._distance, self._range), self._at_start)

    def _ground_height(self, box: Box, ball: BoundingBall, around: Box) -> Any:
        tried = []
        for height in self._ground_candidates(box, ball, around):
            errors = self._ground_errors(height)
            if errors.max() < _GROUND_TOLERANCE:
                return height
            tried.append((errors.sum(), height))
        return min(tried, key=lambda each: each[0])[1]

    def _ground_candidates(self, box: Box, ball: BoundingBall, around: Box) -> Iterator[Any]:
        """Expressions for the ground's height. Each costs a shader more than the one before."""
        bottom = box.lo[1]
        gap = self._ground - values_of([bottom], self._settings)[0]
        yield bottom + gap * ball.radius / self._ball.radius
        yield substituted(self._at_start, height_from_afar(self._distance, around))
        try:
            height = lowest_on_hulls(self._field.root)
        except ValueError:
            height = lowest_height(self._distance, around)
        yield substituted(self._at_start, height)

    def _ground_errors(self, height: Any) -> FloatArray:
        """In each trial, as a share of the radius."""
        expressions = Expressions([height := as_value(height)])
        return np.array(
            [
                abs(expressions.compute(settings)[height.node] - extent.lo[1]) / extent.radius
                for settings, extent in self._trials
            ]
        )

    @cached_property
    def _trials(self) -> list[tuple[Settings, Box]]:
        """Python's measures, at the export's own settings and at others."""
        rng = np.random.default_rng(0)
        spreads = {each.name: _spread(each, rng) for each in self._movers}
        trials = [(self._settings, extent_of(self._scene, self._settings))]
        for index in range(_TRIALS):
            settings = {**self._settings, **{name: x[index, ...] for name, x in spreads.items()}}
            with suppress(ValueError):  # the shape does not exist there
                extent = extent_of(self._scene, settings)
                if self._field.bounds(settings, finite_parts=True).is_finite and extent.radius > 0:
                    trials.append((settings, extent))
        return trials

    @cached_property
    def _range(self) -> Box:
        return Box.hull([extent for _, extent in self._trials])


def _spread(param: Input, rng: np.random.Generator) -> Any:
    """A value for each trial: one from each stretch of the slider, in a random order."""
    shape = (_TRIALS, *param.type.shape)
    shares = (rng.random(shape).argsort(axis=0) + rng.random(shape)) / _TRIALS
    low, high = param.slider_range
    return shares > 0.5 if param.type.kind == "bool" else low + (high - low) * shares


def _hoisted(name: str, box: Box, substitute: Substitution | None = None) -> Box:
    def corner(end: str) -> Any:
        value = clamp(finite(getattr(box, end)), -FAR, FAR)
        return Hoisted(
            f"{name}_{end}", substituted(substitute, value) if substitute else value
        ).read()

    return Box(corner("lo"), corner("hi"))


def _without_time(spec: Input) -> Any:
    if not any(each.name == "time" for each in spec.params):
        return None
    if isinstance(spec, Hoisted):
        return Value(spec.routine.graph.results[0])
    return 0.0 if spec in spec.params else in_params(spec)
