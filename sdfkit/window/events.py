"""`InputEvent`: one thing that the user did to a window."""

from enum import Enum, IntEnum, IntFlag, auto
from typing import NamedTuple


class EventKind(Enum):
    MOUSE_MOVE = auto()
    MOUSE_DOWN = auto()
    MOUSE_UP = auto()
    SCROLL = auto()
    KEY_DOWN = auto()  # also when a held key repeats
    KEY_UP = auto()
    TEXT = auto()
    EXPOSE = auto()  # the window must be painted again


class MouseButton(IntEnum):
    """As glfw and Dear ImGui number them. A mouse may have more."""

    LEFT = 0
    RIGHT = 1
    MIDDLE = 2


class Modifiers(IntFlag):
    """As glfw's bits."""

    NONE = 0
    SHIFT = 1
    CONTROL = 2
    ALT = 4
    SUPER = 8  # Cmd on a Mac


class InputEvent(NamedTuple):
    kind: EventKind
    cursor: tuple[float, float]  # in framebuffer pixels from the top left
    modifiers: Modifiers
    button: int = -1  # for MOUSE_DOWN and MOUSE_UP
    notches: float = 0  # for SCROLL: how far the wheel turned away from the user
    key: int = -1  # for KEY_DOWN and KEY_UP: one of glfw's KEY_ constants
    codepoint: int = 0  # for TEXT
