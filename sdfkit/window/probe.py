"""`PixelProbe`: what a scene's formulas and shapes compute at one pixel."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import chain, count, filterfalse
from typing import Any

import numpy as np

from ..debugging import pixel_debugger
from ..formula import as_formula
from ..lang.inputs import Input, Settings, mouse, params_by_name, resolution, time
from ..query.rays import raycast
from ..rendering.camera import Camera
from ..rendering.drawable import Size
from ..rendering.scene import Layer, Scene
from ..shape import Shape
from .paint_probe import PaintProbe

Readings = dict[str, dict[str, Any]]  # by the title of a formula or a shape, its named values
Sections = Iterator[tuple[str, dict[str, Any]]]

_MOST_LAYERS = 8  # of one stack, from the top


class PixelProbe:
    def __init__(self, scene: Scene, params: Mapping[str, Input]) -> None:
        self._scene = scene
        self._params = {
            **params_by_name(each.node.input for each in (time, resolution, mouse)),
            **params,
        }
        accepted = list(self._params.values())
        self._debugger = cache(partial(pixel_debugger, accepted=accepted))
        self._paint_probe = cache(partial(PaintProbe, accepted=accepted))

    def read(
        self, pixel: tuple[float, float], size: Size, camera: Camera, settings: Settings
    ) -> Readings:
        """`pixel` is a place in pixels from the top left. The topmost part comes first."""
        (x, y), (width, height), scene = pixel, size, self._scene
        screen = (2 * x - width) / height, 1 - 2 * y / height
        params = {name: settings[name] for name in self._params if name in settings}
        on_overlay, in_scene = (
            np.multiply(screen, height / min(size)),
            camera.unproject(screen, camera.target),
        )
        parts = [
            *self._layers(scene.overlays, on_overlay, 2 / min(size), params),
            *self._layers(scene.layers, in_scene[:2], 2 * camera.half_height / height, params),
            *self._solid(camera, in_scene, height, params),
            *self._layers([scene.background], on_overlay, 2 / min(size), params),
        ]
        readings: Readings = {}
        for title, values in parts:
            titles = chain([title], (f"{title} {k}" for k in count(2)))
            readings[next(filterfalse(readings.__contains__, titles))] = values
        return readings

    def _layers(self, layers: Any, point: Any, width: float, params: Settings) -> Sections:
        p = np.asarray(point, np.float32)  # as the picture computes, so that it overflows alike
        steps = np.eye(2, dtype=np.float32) * np.float32(width)
        for layer in layers[::-1][:_MOST_LAYERS]:
            if isinstance(layer, Layer):
                distance = layer.shape(p, params=_own(layer.shape, params))
                yield "shape", {"p": p, "distance": distance}
                if layer.fill is True and distance < width:
                    yield from self._paint(layer.shape, p, steps, params)
            formula = layer.fill if isinstance(layer, Layer) else layer
            if callable(formula):
                values = self._debugger(formula)(p, *steps, params=params, backend="native")
                yield as_formula(formula).evaluator.function.name, values

    def _solid(self, camera: Camera, in_view: Any, height: int, params: Settings) -> Sections:
        """`in_view` is the ray's point on the plane through the camera's target."""
        if (solid := self._scene.solid) is None:
            return
        back, own = camera.axes[2], _own(solid, params)
        origin = camera.eye
        if camera.orthographic:  # it sees what lies behind its eye too
            box = solid.field.bounds(own)
            origin = in_view + back * (camera.distance + (4 * box.radius if box.is_finite else 0))
        found = raycast(solid, origin, ray := in_view - origin, params=own)
        yield "hit", {"position": found.position, "normal": found.normal} if found.hit else {}
        if found.hit:
            p, normal = np.asarray(found.position), np.asarray(found.normal)
            # As in the picture, the neighbouring pixels' rays meet the tangent plane.
            corner = camera.unproject((0, 0), p)
            steps = [camera.unproject(each, p) - corner for each in np.eye(2) * 2 / height]
            slid = [step - ray * (step @ normal / (ray @ normal or 1)) for step in steps]
            yield from self._paint(solid, p, slid, params)

    def _paint(self, shape: Shape, p: Any, steps: Any, params: Settings) -> Sections:
        if shape.node.has_pattern:
            footprint = np.array([p, *steps], np.float32)
            yield from self._paint_probe(shape.field).read(footprint, params)


def _own(shape: Shape, params: Settings) -> Settings:
    return {name: params[name] for name in shape.field.params if name in params}


def as_rows(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Names and texts to show. Each field of a record gets a row."""
    for name, value in values.items():
        if isinstance(value, dict) or hasattr(value, "_asdict"):
            parts = value if isinstance(value, dict) else value._asdict()
            yield from as_rows(parts, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", _text(value)


def _text(value: Any) -> str:
    if isinstance(value, tuple | list) or np.ndim(value):
        shown = [*map(_text, value[:4]), *["..."] * (len(value) > 4)]
        return f"({', '.join(shown)})"
    return f"{value:.5g}" if isinstance(value, float | np.floating) else str(value)
