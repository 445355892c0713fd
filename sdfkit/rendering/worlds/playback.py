"""`Playback`: the `Drawable` of a world, which runs it to the time that is asked for."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...lang.inputs import Input, Settings
from ...physics.api.handles import Grab
from ...physics.world import SavedState, World
from ...shape import Shape
from ..camera import Camera
from ..drawable import Drawable, Framing, Size, View
from ..framing import frame_points
from ..picture import Picture
from ..scene import Layer, Scene
from .debug_draw import DebugLines
from .instance_bvh import InstanceBVH
from .instances import ShapeSet, WorldItems, shape_set
from .picking import grab_at

_ITEMS, _DEBUG_LINES = "view.items", "view.debug_lines"  # their keys in the settings


class Timeline:
    """Steps a world forward for drawing, and restores its saved state to go back in time."""

    def __init__(self, world: World) -> None:
        self.world, self._steps = world, 0
        self._start: SavedState | None = None

    def seek(self, seconds: float, params: Settings) -> float:
        """Steps up to that time or just past it. Gives how far through the last step it lies."""
        world = self.world
        if seconds < 0:
            raise ValueError(f"a world cannot be drawn before its present, got time {seconds}")
        wanted = int(np.ceil(seconds / world.dt - 1e-6))
        if wanted < self._steps:
            self.rewind()
        if wanted > self._steps:
            self._start = self._start or world.save_state()
            world.params.update(params)
        while self._steps < wanted:
            self._steps += 1
            world.step()
        return min(seconds / world.dt - wanted + 1, 1)

    def rewind(self) -> None:
        if self._start:
            self.world.restore_state(self._start)
        self._start, self._steps = None, 0


class _WorldPicture(Picture):
    """Draws the `WorldItems`, and any `DebugLines`, that its settings hold."""

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        items: Any = settings[_ITEMS]
        return frame_points(self.scene, items.hull_points, camera, size)

    def values(self, framing: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        given: Mapping[str, Any] = settings
        camera, scale = framing.camera, framing.extent.radius
        items = given[_ITEMS].item_list(min(scale, 2 * camera.half_height))
        pixel = 2 * camera.half_height / size[1]
        tables = {_ITEMS: items.tables(-camera.axes[2], max(0.04 * scale, 2 * pixel), pixel)}
        if _DEBUG_LINES in given:
            pixel = 2 / min(size)  # an overlay's shorter side spans -1 to 1
            lines = given[_DEBUG_LINES].item_list(camera, size[1] / min(size), pixel)
            tables[_DEBUG_LINES] = lines.tables(np.ones(3), 2 * pixel, pixel / 9)
        return super().values(framing, size, samples, {**settings, **tables})


class Playback(Drawable):
    max_time_step = 1 / 20

    def __init__(self, scene: Scene, view: View, transparent: bool) -> None:
        self.scene, self.transparent, self._view = scene, transparent, view
        self.world, self._timeline = scene.world, Timeline(scene.world)
        self.is_3d, self._shapes = self.world.dim == 3, shape_set(self.world.snapshot())
        self.views = (*self._picture("shaded").views, "debug")
        if view not in self.views:
            raise ValueError(
                f"view must be one of {', '.join(self.views)} for this scene, got {view!r}"
            )
        self.default_samples = self._picture(view).default_samples

    def _picture(self, view: View) -> _WorldPicture:
        """The scene with an `InstanceBVH` in the place of the world."""
        shape, is_debug = _bvh_shape(self.world.dim, self._shapes, _ITEMS), view == "debug"
        if self.scene.is_plain:  # all such scenes look alike, so they share their compiled code
            scene = shape.field.derived(_plain_scene, shape, is_debug)
        else:
            scene = self.scene.derived(_with_world_replaced, shape, is_debug)
        return _WorldPicture.of(scene, "shaded" if is_debug else view, self.transparent)

    @cached_property
    def params(self) -> Mapping[str, Input]:
        return {**self._picture("shaded").params, **self.world.known_params}

    @property
    def is_animated(self) -> bool:
        return True

    @property
    def version(self) -> object:
        return self.world.time, self.world.particle_count, self.world.body_count

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        picture, settings = self.at_time(settings)
        return picture.framing(camera or self.scene.camera, size, settings)

    def at_time(self, settings: Settings) -> tuple[_WorldPicture, Settings]:
        known = self.world.known_params
        params = {
            name: value for name, value in settings.items() if name in known and name != "time"
        }
        blend = self._timeline.seek(float(settings.get("time", 0)), params)
        snapshot = self.world.snapshot(blend=blend, params=params)
        self._shapes = shape_set(snapshot)
        drawn: dict[str, Any] = {_ITEMS: WorldItems(snapshot)}
        if self._view == "debug":
            drawn[_DEBUG_LINES] = DebugLines(self.world)
        return self._picture(self._view), {**settings, **snapshot.settings, **drawn}

    def take_over(self, earlier: Drawable) -> bool:
        if not (isinstance(earlier, Playback) and earlier.world is self.world):
            return False
        self._timeline = earlier._timeline
        return True

    def grab(self, camera: Camera, screen: tuple[float, float], slack: float) -> Grab | None:
        return grab_at(self.world, camera, screen, slack)

    def restore(self) -> None:
        self._timeline.rewind()


def _bvh_shape(dim: int, shapes: ShapeSet, key: str) -> Shape:
    instanced: tuple[Any, ...] = shapes.shapes
    return InstanceBVH.shape(dim, instanced, key, shapes.has_finish)


def _debug_overlays(is_debug: bool) -> list[Layer]:
    return [Layer(_bvh_shape(2, ShapeSet((), False), _DEBUG_LINES))] if is_debug else []


def _plain_scene(owner: object, shape: Shape, is_debug: bool) -> Scene:
    return Scene(shape, overlays=_debug_overlays(is_debug))


def _with_world_replaced(scene: Scene, shape: Shape, is_debug: bool) -> Scene:
    layers = [shape if each is scene.world else each for each in scene.layers]
    overlays = [*_debug_overlays(is_debug), *scene.overlays]
    return replace(
        scene, subject=shape if shape.dim == 3 else layers, overlays=overlays, camera=None
    )
