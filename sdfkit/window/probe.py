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

Readings = dict[str, dict[str, Any]]  # by the title of a formula or a shape, its named values

_MOST_LAYERS = 8  # of one stack, from the top


class PixelProbe:
    def __init__(self, scene: Scene, params: Mapping[str, Input]) -> None:
        self._scene = scene
        self._params = {
            **params_by_name(each.node.input for each in (time, resolution, mouse)),
            **params,
        }
        self._debugger = cache(partial(pixel_debugger, accepted=list(self._params.values())))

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
            *(
                [("hit", _hit(scene.solid, camera, in_scene, params))]
                if scene.solid is not None
                else []
            ),
            *self._layers([scene.background], on_overlay, 2 / min(size), params),
        ]
        readings: Readings = {}
        for title, values in parts:
            titles = chain([title], (f"{title} {k}" for k in count(2)))
            readings[next(filterfalse(readings.__contains__, titles))] = values
        return readings

    def _layers(
        self, layers: Any, point: Any, width: float, params: Settings
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        p = np.asarray(point, np.float32)  # as the picture computes, so that it overflows alike
        for layer in layers[::-1][:_MOST_LAYERS]:
            if isinstance(layer, Layer):
                distance = layer.shape(p, params=_own(layer.shape, params))
                yield "shape", {"p": p, "distance": distance}
            formula = layer.fill if isinstance(layer, Layer) else layer
            if callable(formula):
                values = self._debugger(formula)(p, width, params=params, backend="native")
                yield as_formula(formula).evaluator.function.name, values


def _own(shape: Shape, params: Settings) -> Settings:
    return {name: params[name] for name in shape.field.params if name in params}


def _hit(solid: Shape, camera: Camera, in_view: Any, params: Settings) -> dict[str, Any]:
    """`in_view` is the ray's point on the plane through the camera's target."""
    back, own = camera.axes[2], _own(solid, params)
    origin = camera.eye
    if camera.orthographic:  # it sees what lies behind its eye too
        box = solid.field.bounds(own)
        origin = in_view + back * (camera.distance + (4 * box.radius if box.is_finite else 0))
    found = raycast(solid, origin, in_view - origin, params=own)
    return {"position": found.position, "normal": found.normal} if found.hit else {}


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
