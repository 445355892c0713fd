"""`Playback`: the drawing of a world, which runs it to the time that is asked for."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...lang.inputs import Input, Settings
from ...physics.api.handles import Grab
from ...physics.simulation import Engine
from ...physics.world import World
from ..camera import Camera
from ..drawable import Drawable, Framing, Size
from ..framing import frame_points
from ..picture import Picture
from ..scene import Layer, Scene
from ..shading.views import View
from .debug_draw import Marks
from .instance_bvh import InstanceBVH
from .instances import Census, kinds_of
from .picking import grab_at

_ITEMS, _MARKS = "view.items", "view.marks"


class Run:
    """A world's course since it was first drawn."""

    def __init__(self, world: World) -> None:
        self.world, self.steps = world, 0
        self._start: Engine | None = None

    def seek(self, seconds: float, params: Settings) -> float:
        """Gives how far through the last step that time lies."""
        world = self.world
        if seconds < 0:
            raise ValueError(f"a world cannot be drawn before its present, got time {seconds}")
        wanted = int(np.ceil(seconds / world.dt - 1e-6))
        if wanted < self.steps:
            self.rewind()
        if wanted > self.steps:
            self._start = self._start or copy.deepcopy(world.engine)
            world.params.update(params)
        while self.steps < wanted:
            self.steps += 1
            world.step()
        return min(seconds / world.dt - wanted + 1, 1)

    def rewind(self) -> None:
        self.world.engine, self._start, self.steps = self._start or self.world.engine, None, 0


class _Still(Picture):
    """Draws the census that its settings hold."""

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        census: Any = settings[_ITEMS]
        return frame_points(self.scene, census.outline, camera, size)

    def values(self, stage: Framing, size: Size, samples: int, settings: Settings) -> Settings:
        census: Any = settings[_ITEMS]
        camera, scale = stage.camera, stage.extent.radius
        items = census.items(min(scale, 2 * camera.half_height))
        pixel = 2 * camera.half_height / size[1]
        tables: dict[str, Any] = {
            _ITEMS: items.tables(-camera.axes[2], max(0.04 * scale, 2 * pixel), pixel)
        }
        if _MARKS in settings:
            marks: Any = settings[_MARKS]
            to_square, pixel = size[1] / min(size), 2 / min(size)
            tables[_MARKS] = marks.items(camera, to_square, pixel).tables(
                np.ones(3), 2 * pixel, pixel / 9
            )
        return super().values(stage, size, samples, {**settings, **tables})


def _stand_in_scenes(owner: object) -> dict[tuple[Any, bool], Scene]:
    return {}


class Playback(Drawable):
    longest_frame = 1 / 20

    def __init__(self, scene: Scene, view: View, transparent: bool) -> None:
        self.scene, self.run, self.transparent = scene, Run(scene.world), transparent
        self.is_solid, self._view = scene.world.dim == 3, view
        self.views = (*self._still("shaded").views, "debug")
        if view not in self.views:
            raise ValueError(
                f"view must be one of {', '.join(self.views)} for this scene, got {view!r}"
            )
        self.default_samples = self._still(view).default_samples

    def _still(self, view: View) -> _Still:
        world, scene = self.run.world, self.scene
        kinds, is_glossy = kinds_of(world.engine)
        shape = InstanceBVH.shape(world.dim, kinds, _ITEMS, is_glossy)
        owner = shape.field if scene.is_plain else scene
        scenes = owner.derived(_stand_in_scenes)
        if (shape, view == "debug") not in scenes:
            subject = (
                shape
                if world.dim == 3
                else [shape if each is world else each for each in scene.subject]
            )
            marks = [Layer(InstanceBVH.shape(2, (), _MARKS, False))] if view == "debug" else []
            inner = replace(scene, subject=subject, overlays=[*marks, *scene.overlays], camera=None)
            scenes[shape, view == "debug"] = inner
        return _Still.of(
            scenes[shape, view == "debug"], "shaded" if view == "debug" else view, self.transparent
        )

    @cached_property
    def params(self) -> Mapping[str, Input]:
        return {**self._still("shaded").params, **self.run.world.engine.known_params}

    @property
    def is_animated(self) -> bool:
        return True

    @property
    def version(self) -> Any:
        return (
            self.run.world.time,
            len(self.run.world.engine.particles),
            len(self.run.world.engine.solids.entries),
        )

    def framing(self, camera: Camera | None, size: Size, settings: Settings) -> Framing:
        still, settings = self.at_time(settings)
        return still.framing(camera or self.scene.camera, size, settings)

    def at_time(self, settings: Settings) -> tuple[_Still, Settings]:
        world, known = self.run.world, self.run.world.engine.known_params
        given = {
            name: value for name, value in settings.items() if name in known and name != "time"
        }
        blend = self.run.seek(float(settings.get("time", 0)), given)
        own = {**world.engine.settings(world.time - (1 - blend) * world.dt), **given}
        taken: dict[str, Any] = {_ITEMS: Census(world.engine, blend, own)}
        if self._view == "debug":
            taken[_MARKS] = Marks(world)
        return self._still(self._view), {**settings, **own, **taken}

    def take_over(self, earlier: Drawable) -> bool:
        if isinstance(earlier, Playback) and earlier.run.world is self.run.world:
            self.run = earlier.run
        return self.run is getattr(earlier, "run", None)

    def grab(self, camera: Camera, screen: tuple[float, float], slack: float) -> Grab | None:
        return grab_at(self.run.world, camera, screen, slack)

    def restore(self) -> None:
        self.run.rewind()
