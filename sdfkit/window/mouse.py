"""`MouseController`: the mouse moves the camera, Params and bodies, and feeds `iMouse`."""

import math
from dataclasses import dataclass

import numpy as np

from ..lang.inputs import Input
from ..rendering.camera import ScreenPosition
from ..rendering.drawable import DragHandle, Drawable, Size
from .events import EventKind, InputEvent, Modifiers, MouseButton
from .state import WindowState

_ORBIT_PER_HEIGHT = 4.0  # radians for a drag from the bottom of the window to its top
_ZOOM_PER_NOTCH = 1.15
_NOTCHES_PER_RANGE = 40  # of a Param that follows the wheel
_GRAB_PIXELS = 14  # how far from a handle a press may be, on a screen of scale 1


@dataclass
class ShadertoyMouse:
    """Shadertoy's `iMouse`, in pixels from the bottom left.

    (x, y) is where the left button was last held, and (|z|, |w|) where it was pressed. z is
    positive while the button is down, and w only on the frame of the press.
    """

    x: float = 0
    y: float = 0
    z: float = 0
    w: float = 0

    def as_tuple(self) -> tuple[float, float, float, float]:
        return self.x, self.y, self.z, self.w


class MouseController:
    def __init__(self, state: WindowState) -> None:
        self._state = state
        self.cursor = (0.0, 0.0)  # in pixels from the bottom left
        self._screen: ScreenPosition | None = None  # of the cursor, once it has come in
        self.pixel: tuple[int, int] | None = None  # under it, counted from the top left
        self.shadertoy = ShadertoyMouse()
        self._press: InputEvent | None = None  # of the held button, with the latest cursor
        self._dragged_param: Input | None = None
        self._drag_handle: DragHandle | None = None  # on a particle or a body
        self._pressed_this_frame = False

    @property
    def is_dragging(self) -> bool:
        return self._press is not None

    def point(self, drawable: Drawable, size: Size) -> tuple[float, ...] | None:
        """The value of `sk.mouse`: in the scene's units in 2D, and in an overlay's in 3D."""
        camera, screen = self._state.camera, self._screen
        if camera is None or screen is None:
            return None
        if drawable.is_3d:
            return tuple(each * size[1] / min(size) for each in screen)
        return tuple(camera.unproject(screen, camera.target)[:2])

    def release_body(self) -> None:
        if self._drag_handle:
            self._drag_handle.release()
        self._drag_handle = None

    def param_handles(
        self, drawable: Drawable, size: Size
    ) -> list[tuple[Input, tuple[float, float]]]:
        """The Params that can be dragged, and where they are in pixels from the top left."""
        camera, (width, height), handles = self._state.camera, size, []
        for param in drawable.params.values() if camera else ():
            is_2d_point = param.type.shape == (2,) and not drawable.is_3d
            has_handle = is_2d_point if param.drag is None else param.drag
            if has_handle and (screen := camera.project(self._state.value(param))) is not None:
                x, y = screen
                handles.append((param, ((width + x * height) / 2, (1 - y) * height / 2)))
        return handles

    def end_of_events(self) -> None:
        """Called after each frame's events, to update the signs in `iMouse`."""
        if not self._pressed_this_frame:
            self.shadertoy.w = -abs(self.shadertoy.w)
            if not self.is_dragging:
                self.shadertoy.z = -abs(self.shadertoy.z)
        self._pressed_this_frame = False

    def handle(self, event: InputEvent, drawable: Drawable, size: Size, scale: float) -> None:
        """`size` is the window's in pixels, and `scale` is the screen's HiDPI factor."""
        (x, y), (width, height) = event.cursor, size
        self.cursor = (math.floor(x), math.floor(height - y))
        self.pixel = (math.floor(x), math.floor(y))
        screen = self._screen = ((2 * x - width) / height, 1 - 2 * y / height)
        match event.kind:
            case EventKind.MOUSE_DOWN:
                self._press, self._dragged_param = event, None
                self.release_body()
                if event.button == MouseButton.LEFT:
                    self._grab(event, screen, drawable, size, _GRAB_PIXELS * scale)
                    self.shadertoy = ShadertoyMouse(*self.cursor, *self.cursor)
                    self._pressed_this_frame = True
            case EventKind.MOUSE_UP:
                self._press = None
                self.release_body()
            case EventKind.MOUSE_MOVE if self._press:
                if self._press.button == MouseButton.LEFT:
                    self.shadertoy.x, self.shadertoy.y = self.cursor
                right, down = np.subtract(event.cursor, self._press.cursor) / height
                self._drag(self._press, right, down, screen, drawable)
                self._press = self._press._replace(cursor=event.cursor)
            case EventKind.SCROLL:
                self._scroll(event, screen, drawable)

    def _grab(
        self,
        press: InputEvent,
        screen: ScreenPosition,
        drawable: Drawable,
        size: Size,
        radius: float,
    ) -> None:
        """Take the nearest Param's handle within `radius` pixels, or else a particle or a body."""
        handles = self.param_handles(drawable, size)
        gaps = {param: math.dist(position, press.cursor) for param, position in handles}
        if min(gaps.values(), default=math.inf) < radius:
            self._dragged_param = min(gaps, key=gaps.__getitem__)
        elif self._state.camera and not press.modifiers:
            self._drag_handle = drawable.grab(self._state.camera, screen, radius / size[1])

    def _drag(
        self,
        press: InputEvent,
        right: float,
        down: float,
        screen: ScreenPosition,
        drawable: Drawable,
    ) -> None:
        """The cursor has moved to `screen`, by `right` and `down` times the window's height."""
        state, camera = self._state, self._state.camera
        if camera is None:
            return
        orbits = press.button == MouseButton.LEFT and Modifiers.SHIFT not in press.modifiers
        if self._drag_handle:
            target = self._drag_handle.target
            self._drag_handle.move_to(camera.unproject(screen, target)[: len(target)])
        elif self._dragged_param:
            point = state.value(self._dragged_param)
            state.changed[self._dragged_param.name] = camera.unproject(screen, point)[: len(point)]
        elif drawable.is_3d and orbits:
            state.camera = camera.orbited(-right * _ORBIT_PER_HEIGHT, down * _ORBIT_PER_HEIGHT)
        else:
            state.camera = camera.panned(-2 * right, 2 * down)

    def _scroll(self, event: InputEvent, screen: ScreenPosition, drawable: Drawable) -> None:
        state = self._state
        param = next((each for each in drawable.params.values() if each.wheel), None)
        if param and Modifiers.CONTROL not in event.modifiers:
            low, high = param.slider_range
            value = state.value(param) + event.notches * (high - low) / _NOTCHES_PER_RANGE
            state.changed[param.name] = float(np.clip(value, low, high))
        elif state.camera:
            toward = (0, 0) if drawable.is_3d else screen
            state.camera = state.camera.zoomed(_ZOOM_PER_NOTCH**event.notches, toward)
