"""`Picture`: one view of a scene, as a formula from a pixel to its colour.

A pixel is the mean of its samples, which lie on a Fibonacci lattice: evenly spaced in x, and a
golden ratio apart in y. That spreads any number of them evenly.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..fields.box import FAR
from ..gl.context import is_software
from ..lang.control import loop
from ..lang.function import FormulaTracer
from ..lang.graph import Routine
from ..lang.hints import Int, Vec2, Vec4
from ..lang.inputs import Input, Settings, params_by_name
from ..lang.types import vector
from ..math.color import linear_to_srgb
from ..math.construct import vec2, vec4
from ..math.elementary import fract, safe_divide, saturate, to_int
from ..query.sphere_tracing import corners
from .camera import Camera
from .drawable import Framing, Size, StillDrawable, View
from .framing import frame_scene
from .scene import Scene
from .shading import uniforms
from .shading.views import sample_view, views_of
from .targets import GLRenderer, NativeRenderer
from .tiles import Pixels, Viewport

if TYPE_CHECKING:
    import moderngl

_GOLDEN_RATIO_CONJUGATE = (5**0.5 - 1) / 2


class Picture(StillDrawable):
    """With `fixed_samples`, the picture is only ever drawn with its default number of samples."""

    runs_natively = True

    def __init__(
        self, scene: Scene, view: View, transparent: bool, *, fixed_samples: bool = False
    ) -> None:
        super().__init__()
        self.views = views_of(scene)
        if view not in self.views:
            raise ValueError(
                f"view must be one of {', '.join(self.views)} for this scene, got {view!r}"
            )
        self.scene, self.view, self.transparent = scene, view, transparent
        self.is_3d = scene.solid is not None
        # 2D shapes are antialiased by their distance, and a mean of normals or depths is wrong.
        self.default_samples = (
            4 if view == "shaded" and (self.is_3d or scene.has_pixel_formula) else 1
        )
        # One fixed sample needs no loop, which can take a browser minutes to compile.
        self._has_sample_loop = not (fixed_samples and self.default_samples == 1)

    @classmethod
    def of(cls, scene: Scene, view: View, transparent: bool) -> Self:
        """The picture that the scene keeps for this view, with the code compiled for it."""
        return scene.derived(cls, view, transparent)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (self.scene, self.view, self.transparent)

    @cached_property
    def routine(self) -> Routine:
        def picture(pixel: Vec2) -> Vec4:
            """The sRGB colour and alpha of the pixel with this centre."""

            def add_sample(i: Int, total: Vec4) -> Vec4:
                rank = i - (uniforms.SAMPLES - 1) / 2
                subpixel = vec2(
                    rank / uniforms.SAMPLES, fract(0.5 + rank * _GOLDEN_RATIO_CONJUGATE) - 0.5
                )
                screen = (
                    2 * (uniforms.OFFSET + pixel + subpixel) - uniforms.SIZE
                ) / uniforms.SIZE.y
                return total + sample_view(self.scene, self.view, self.transparent, screen)

            if self._has_sample_loop:
                total = loop(to_int(uniforms.SAMPLES), add_sample, vec4(0))
            else:
                total = add_sample(0, vec4(0))
            mean = safe_divide(total.rgb, total.a)
            color = linear_to_srgb(mean) if self.view == "shaded" else mean
            return saturate(vec4(color, total.a / uniforms.SAMPLES))

        return FormulaTracer(picture).trace((vector(2),))

    @cached_property
    def params(self) -> Mapping[str, Input]:
        """The scene's Params, whether or not this view shows them."""
        scene = self.scene
        # A plain 3D scene has no Params outside its shape, so no other view need be traced.
        shaded = (
            self if self.is_3d and scene.is_plain else self.of(scene, "shaded", self.transparent)
        )
        of_shapes = [each for shape in scene.shapes for each in shape.field.params.values()]
        found = params_by_name((*of_shapes, *shaded.routine.graph.inputs))
        return {name: each for name, each in found.items() if not uniforms.is_uniform(name)}

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        return frame_scene(self.scene, camera, size, settings)

    def values(self, framing: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        camera, extent = framing
        right, up, back = camera.axes
        values = {
            uniforms.SIZE: size,
            uniforms.SAMPLES: samples,
            uniforms.EYE: camera.eye,
            uniforms.TARGET: camera.target,
            uniforms.RIGHT: right,
            uniforms.UP: up,
            uniforms.BACK: back,
            uniforms.HALF_HEIGHT: camera.half_height,
            uniforms.DISTANCE: camera.distance,
            uniforms.ORTHOGRAPHIC: camera.orthographic,
            uniforms.CENTER: extent.center,
            uniforms.RADIUS: extent.radius,
        }
        if self.scene.solid is not None:
            box, ground = self.scene.solid.field.bounds(settings), self.scene.ground
            values[uniforms.BOUNDS_MIN], values[uniforms.BOUNDS_MAX] = corners(
                box, extent.radius * 0.01
            )
            if ground is None:
                ground = box.is_finite and not self.transparent
            values[uniforms.GROUND_HEIGHT] = -FAR if ground is False else extent.lo[1]
            if camera.orthographic and box.is_finite:  # so that nothing lies behind the eye
                values[uniforms.EYE] = camera.eye + back * 4 * extent.radius
        return {**settings, **{param.name: np.asarray(value) for param, value in values.items()}}

    def prefers_gl(self, context: "moderngl.Context") -> bool:
        """A driver without a GPU reads the tables of a pruned scene several times more slowly."""
        return not (
            is_software(context) and any(each.is_heavy for each in self.routine.graph.inputs)
        )

    def gl_renderer(self, context: "moderngl.Context") -> GLRenderer:
        return GLRenderer(context, self.routine)

    @cached_property
    def _native_renderer(self) -> NativeRenderer:
        return NativeRenderer(self.routine)

    def render_natively(self, tile: Viewport, values: Settings) -> Pixels:
        return self._native_renderer.render(tile, values)
