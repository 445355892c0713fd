"""What the mouse does: it moves the camera, Params and worlds, and feeds `iMouse`."""

import math
from typing import Any

import numpy as np

from ..lang.inputs import Input
from ..rendering.drawable import Drawable, Size
from .display import Event
from .state import State

_TURN_PER_HEIGHT = 4.0  # radians for a drag from the bottom of the window to its top
_ZOOM_PER_NOTCH = 1.15
_NOTCHES_PER_RANGE = 40
_GRAB_PIXELS = 14
_SHIFT, _CONTROL = 1, 2


class Pointer:
    def __init__(self, state: State) -> None:
        self.state = state
        self.cursor = (0.0, 0.0)  # in pixels from the bottom left
        self.shadertoy = [0.0, 0.0, 0.0, 0.0]
        self._held: Event | None = None
        self._grabbed: Input | None = None
        self._hand: Any = None  # on a particle or a body
        self._is_fresh_press = False

    def let_go(self) -> None:
        if self._hand:
            self._hand.release()
        self._hand = None

    @property
    def is_held(self) -> bool:
        return self._held is not None

    def handles(self, show: Drawable, size: Size) -> list[tuple[Input, tuple[float, float]]]:
        """The Params that can be dragged, and where they are in pixels from the top left."""
        camera, found = self.state.camera, []
        for spec in show.params.values() if camera else ():
            is_point = (
                spec.type.shape == (2,) and not show.is_solid if spec.drag is None else spec.drag
            )
            if is_point and (place := camera.project(self.state.value(spec))) is not None:
                found.append(
                    (spec, ((size[0] + place[0] * size[1]) / 2, (1 - place[1]) * size[1] / 2))
                )
        return found

    def next_frame(self) -> None:
        """Shadertoy's w is positive only on the frame of the press."""
        if not self._is_fresh_press:
            self.shadertoy[3] = -abs(self.shadertoy[3])
            if not self.is_held:
                self.shadertoy[2] = -abs(self.shadertoy[2])
        self._is_fresh_press = False

    def handle(self, event: Event, show: Drawable, size: Size, scale: float) -> None:
        x, y = event.cursor
        self.cursor = (math.floor(x), math.floor(size[1] - y))
        screen = ((2 * x - size[0]) / size[1], 1 - 2 * y / size[1])
        if event.kind == "press":
            self._held = event
            near = [(math.dist(at, event.cursor), spec) for spec, at in self.handles(show, size)]
            gap, spec = min(near, key=lambda pair: pair[0], default=(math.inf, None))
            self._grabbed = spec if event.value == 0 and gap < _GRAB_PIXELS * scale else None
            self.let_go()
            if event.value == 0 and self.state.camera and not (self._grabbed or event.modifiers):
                self._hand = show.grab(self.state.camera, screen, _GRAB_PIXELS * scale / size[1])
            if event.value == 0:
                self.shadertoy, self._is_fresh_press = [*self.cursor, *self.cursor], True
        elif event.kind == "release":
            self._held = None
            self.let_go()
        elif event.kind == "move" and self._held:
            if self._held.value == 0:
                self.shadertoy[:2] = self.cursor
            self._drag(
                self._held, np.subtract(event.cursor, self._held.cursor) / size[1], screen, show
            )
            self._held = self._held._replace(cursor=event.cursor)
        elif event.kind == "scroll":
            self._scroll(event, screen, show)

    def _drag(self, held: Event, moved: Any, screen: tuple[float, float], show: Drawable) -> None:
        state, (x, y) = self.state, moved
        if state.camera is None:
            return
        if self._hand:
            point = self._hand.target
            self._hand.move_to(state.camera.unproject(screen, point)[: len(point)])
        elif self._grabbed:
            point = state.value(self._grabbed)
            state.changed[self._grabbed.name] = state.camera.unproject(screen, point)[: len(point)]
        elif show.is_solid and held.value == 0 and not held.modifiers & _SHIFT:
            state.camera = state.camera.orbited(-x * _TURN_PER_HEIGHT, y * _TURN_PER_HEIGHT)
        else:
            state.camera = state.camera.panned(-2 * x, 2 * y)

    def _scroll(self, event: Event, screen: tuple[float, float], show: Drawable) -> None:
        state = self.state
        spec = next((each for each in show.params.values() if each.wheel), None)
        if spec and not event.modifiers & _CONTROL:
            low, high = spec.slider_range
            value = state.value(spec) + event.value * (high - low) / _NOTCHES_PER_RANGE
            state.changed[spec.name] = float(np.clip(value, low, high))
        elif state.camera:
            toward = (0, 0) if show.is_solid else screen
            state.camera = state.camera.zoomed(_ZOOM_PER_NOTCH**event.value, toward)
