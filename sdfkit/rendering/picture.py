"""`Picture`: one view of a scene, as a formula from a pixel to its colour."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..fields.box import FAR, Box
from ..formula import function
from ..lang.control import loop
from ..lang.graph import Routine
from ..lang.hints import Int, Vec2, Vec4
from ..lang.inputs import Input, Params, Settings, check_settings, params_by_name
from ..lang.types import vector
from ..math.color import linear_to_srgb
from ..math.construct import vec2, vec4
from ..math.elementary import fract, safe_divide, saturate, to_int
from ..query.march import corners
from ..shape import Shape
from . import uniforms
from .camera import Camera
from .outline import lowest_point, outline
from .scene import Layer, Scene
from .views import VIEWS, View, sample, views_of

Size = tuple[int, int]

_GOLDEN = (5**0.5 - 1) / 2


class Stage(NamedTuple):
    """What is fixed once for a film or a window, so that it does not jump from frame to frame."""

    camera: Camera
    extent: Box  # of the subject's finite parts, in 3D


class Picture:
    def __init__(self, scene: Scene, view: View, transparent: bool) -> None:
        if view not in views_of(scene):
            kind = (
                ""
                if view not in VIEWS
                else " for a 2D scene"
                if scene.shapes
                else " for a pixel formula"
            )
            raise ValueError(
                f"view must be one of {', '.join(views_of(scene))}{kind}, got {view!r}"
            )
        self.scene, self.view, self.transparent = scene, view, transparent
        self.painters: dict[str, Any] = {}

        def picture(pixel: Vec2) -> Vec4:
            """The sRGB colour and alpha of the pixel at this place in the tile."""

            def add_sample(i: Int, total: Vec4) -> Vec4:
                rank = i - (uniforms.SAMPLES - 1) / 2
                within = vec2(rank / uniforms.SAMPLES, fract(0.5 + rank * _GOLDEN) - 0.5)
                place = 2 * (uniforms.CORNER + pixel + within) - uniforms.SIZE
                return total + sample(scene, view, transparent, place * (1, -1) / uniforms.SIZE.y)

            total = loop(to_int(uniforms.SAMPLES), add_sample, vec4(0))
            return saturate(
                vec4(linear_to_srgb(safe_divide(total.rgb, total.a)), total.a / uniforms.SAMPLES)
            )

        self.formula = function(picture)

    @classmethod
    def of(cls, scene: Scene, view: View, transparent: bool) -> "Picture":
        if (view, transparent) not in scene.pictures:
            scene.pictures[view, transparent] = cls(scene, view, transparent)
        picture: Picture = scene.pictures[view, transparent]
        return picture

    @property
    def routine(self) -> Routine:
        return self.formula.evaluator.function.trace((vector(2),))

    @cached_property
    def params(self) -> Mapping[str, Input]:
        """The scene's Params, whether or not this view shows them."""
        shaded = Picture.of(self.scene, "shaded", self.transparent).routine.graph.inputs
        of_shapes = [each for shape in self.scene.shapes for each in shape.field.params.values()]
        return params_by_name(
            each for each in (*of_shapes, *shaded) if not uniforms.is_uniform(each.name)
        )

    @property
    def default_samples(self) -> int:
        """Edges of 2D shapes are smooth as they are, and averaged data would be wrong."""
        scene = self.scene
        has_jags = scene.solid is not None or not all(
            isinstance(each, Layer) for each in scene.subject
        )
        return 4 if has_jags and self.view == "shaded" else 1

    def settings(self, params: Params | None, time: float) -> Settings:
        return check_settings(self.params, params, time)

    def stage(self, camera: Camera | None, size: Size, settings: Settings) -> Stage:
        scene, aspect = self.scene, size[0] / size[1]
        camera = camera or scene.camera or Camera()
        if scene.solid is None:
            eye = None if camera.eye is None else np.append(camera.target[:2], camera.distance)
            target = camera.target if eye is None else eye * (1, 1, 0)
            camera = replace(camera, eye=eye, target=target, direction=(0, 0, 1), orthographic=True)
        if (
            scene.solid is None and not all(isinstance(each, Layer) for each in scene.subject)
        ) or not scene.shapes:
            square = np.array([(-1, -1, 0), (1, 1, 0)])  # a pixel formula sets the scale
            return Stage(camera.framing(square, aspect, fill=1), Box.around(*square))
        finite = [
            shape for shape in scene.shapes if _bounds(shape, settings, finite_parts=True).is_finite
        ]
        points = np.vstack(
            [outline(s.field, s.field.own(settings)) for s in finite or scene.shapes[:1]]
        )
        points = np.pad(points, [(0, 0), (0, 3 - points.shape[1])])
        extent = Box(points.min(axis=0), points.max(axis=0))
        extent.reach = float(np.linalg.norm(points - extent.center, axis=1).max())
        if scene.solid is not None:
            extent.lo[1] = lowest_point(scene.solid.field, points, scene.solid.field.own(settings))
        return Stage(camera.framing(points, aspect), extent)

    def values(self, stage: Stage, size: Size, samples: int, settings: Settings) -> Settings:
        """The settings, with those of the camera and the image."""
        camera, extent = stage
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
            box, ground = _bounds(self.scene.solid, settings), self.scene.ground
            values[uniforms.LO], values[uniforms.HI] = corners(box, extent.radius * 0.01)
            has_ground = (
                box.is_finite and not self.transparent if ground is None else ground is not False
            )
            values[uniforms.FLOOR] = extent.lo[1] if has_ground else -FAR
            if camera.orthographic:  # it sees what is behind its eye too, unless that is endless
                values[uniforms.EYE] = camera.eye + back * (
                    4 * extent.radius if box.is_finite else 0
                )
        return {**settings, **{param.name: np.asarray(value) for param, value in values.items()}}


def _bounds(shape: Shape, settings: Settings, *, finite_parts: bool = False) -> Box:
    return shape.field.bounds(settings, finite_parts=finite_parts)
