"""Does on Windows the few things that the tests ask of xdotool, by its names for them."""

import ctypes
import time
from ctypes import byref, wintypes
from inspect import signature

user32 = ctypes.windll.user32

_BUTTON_DOWN = {1: 0x2, 2: 0x20, 3: 0x8}  # the next bit is for the release
_WHEEL, _NOTCHES = 0x800, {4: 120, 5: -120}
_KEYS = {
    "Escape": 0x1B, "space": 0x20, "BackSpace": 0x08, "Return": 0x0D, "Tab": 0x09,
    "Left": 0x25, "Up": 0x26, "Right": 0x27, "Down": 0x28,
}  # fmt: skip
_EXTENDED, _KEY_UP = 0x1, 0x2


def run(words):
    """Like xdotool, it takes one command after another."""
    words, output = list(words), ""
    while words:
        command = globals()[words.pop(0)]
        output = command(*(words.pop(0) for _ in signature(command).parameters)) or ""
    return output


def _client_box(window):
    box, corner = wintypes.RECT(), wintypes.POINT()
    user32.GetClientRect(int(window), byref(box))
    user32.ClientToScreen(int(window), byref(corner))
    return corner.x, corner.y, box.right, box.bottom


def search(_onlyvisible, _name, text):
    window = user32.FindWindowW("GLFW30", None)
    is_found = window and user32.IsWindowVisible(window) and text in getwindowname(window)
    return str(window) if is_found else ""


def getwindowname(window):
    name = ctypes.create_unicode_buffer(1000)
    user32.GetWindowTextW(int(window), name, len(name))
    return name.value


def getwindowgeometry(_shell, window):
    return "WINDOW={} X={} Y={} WIDTH={} HEIGHT={} SCREEN=0".format(window, *_client_box(window))


def windowfocus(_sync, window):
    user32.SetForegroundWindow(int(window))


def windowsize(window, width, height):
    box, (_, _, old_width, old_height) = wintypes.RECT(), _client_box(window)
    user32.GetWindowRect(int(window), byref(box))
    size = box.right - box.left + width - old_width, box.bottom - box.top + height - old_height
    user32.MoveWindow(int(window), box.left, box.top, *size, True)


def mousemove(_option, window, x, y):
    left, top, _, _ = _client_box(window)
    user32.SetCursorPos(left + x, top + y)


def mousedown(button):
    user32.mouse_event(_BUTTON_DOWN[button], 0, 0, 0, 0)


def mouseup(button):
    user32.mouse_event(_BUTTON_DOWN[button] << 1, 0, 0, 0, 0)


def click(wheel_button):
    user32.mouse_event(_WHEEL, 0, 0, _NOTCHES[wheel_button], 0)


def _send_key(name, flags):
    code = _KEYS.get(name) or ord(name.upper())
    flags |= _EXTENDED * (name in ("Left", "Up", "Right", "Down"))
    user32.keybd_event(code, user32.MapVirtualKeyW(code, 0), flags, 0)


def keydown(name):
    _send_key(name, 0)


def keyup(name):
    _send_key(name, _KEY_UP)


def key(name):
    keydown(name)
    keyup(name)


def sleep(seconds):
    time.sleep(seconds)
