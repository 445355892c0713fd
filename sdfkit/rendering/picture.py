"""`Picture`: one view of a scene, as a formula from a pixel to its colour."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..fields.box import FAR
from ..fields.nodes.redistanced import search_depth
from ..lang.graph import Routine
from ..lang.inputs import Input, Settings
from ..query.sphere_tracing import corners
from ..shape import Shape
from .camera import Camera
from .drawable import Framing, Size, StillDrawable, View
from .framing import frame_scene
from .lighting_scale import BoundingBall
from .linking import LinkedScene
from .scene import Scene
from .shading import uniforms
from .shading.pixel import trace_pixel
from .shading.views import views_of
from .targets import FragmentShader, GLRenderer
from .tiles import Pixels, Viewport

if TYPE_CHECKING:
    import moderngl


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

    def prefers_gl(self, context: "moderngl.Context") -> bool:
        """A search within a search is written out many times, and takes a driver minutes."""
        shapes = [each for each in self.scene.parts if isinstance(each, Shape)]
        return super().prefers_gl(context) and all(search_depth(each.node) < 2 for each in shapes)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (self.scene, self.view, self.transparent)

    @cached_property
    def routine(self) -> Routine:
        """The formula with all of the scene written into it, as GL needs."""
        return trace_pixel(
            self.scene, self.view, self.transparent, has_sample_loop=self._has_sample_loop
        )

    @cached_property
    def fragment_shader(self) -> FragmentShader:
        return FragmentShader(self.routine)

    @cached_property
    def _linked(self) -> LinkedScene:
        return LinkedScene(self.scene, self.view, self.transparent)

    @cached_property
    def params(self) -> Mapping[str, Input]:
        """The scene's Params, whether or not this view shows them."""
        return self.of(self.scene, "shaded", self.transparent)._linked.params

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        return frame_scene(self.scene, camera, size, settings)

    def values(self, framing: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        camera, extent, lit = framing
        center, radius = lit or BoundingBall.around(extent)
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
            uniforms.CENTER: center,
            uniforms.RADIUS: radius,
        }
        if self.scene.solid is not None:
            box, ground = self.scene.solid.field.bounds(settings), self.scene.ground
            values[uniforms.BOUNDS_MIN], values[uniforms.BOUNDS_MAX] = corners(box, radius * 0.01)
            if ground is None:
                ground = box.is_finite and not self.transparent
            values[uniforms.GROUND_HEIGHT] = -FAR if ground is False else extent.lo[1]
            if camera.orthographic and box.is_finite:  # so that nothing lies behind the eye
                values[uniforms.EYE] = camera.eye + back * 4 * extent.radius
        return {**settings, **{param.name: np.asarray(value) for param, value in values.items()}}

    def gl_renderer(self, context: "moderngl.Context") -> GLRenderer:
        return GLRenderer(context, self.fragment_shader)

    def render_natively(self, tile: Viewport, values: Settings) -> Pixels:
        return self._linked.render(tile, values)
