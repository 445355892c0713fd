"""The keyboard as shaders see it: a texture with a column for each of JavaScript's key codes."""

import string

import numpy as np

# The rows. Shadertoy's texture has the first three, and that of `#iKeyboard` all four.
DOWN, PRESSED, TOGGLED, RELEASED = range(4)
KEY_COUNT = 256

# For each code: the name that `#iKeyboard` gives it, and the names of its keys in glfw.
KEYS: dict[int, tuple[str, ...]] = {
    8: ("Backspace", "BACKSPACE"), 9: ("Tab", "TAB"), 13: ("Enter", "ENTER", "KP_ENTER"),
    16: ("Shift", "LEFT_SHIFT", "RIGHT_SHIFT"), 17: ("Ctrl", "LEFT_CONTROL", "RIGHT_CONTROL"),
    18: ("Alt", "LEFT_ALT", "RIGHT_ALT"), 19: ("Pause", "PAUSE"), 20: ("Caps", "CAPS_LOCK"),
    27: ("Escape", "ESCAPE"), 32: ("Space", "SPACE"), 33: ("PageUp", "PAGE_UP"),
    34: ("PageDown", "PAGE_DOWN"), 35: ("End", "END"), 36: ("Home", "HOME"),
    37: ("LeftArrow", "LEFT"), 38: ("UpArrow", "UP"), 39: ("RightArrow", "RIGHT"),
    40: ("DownArrow", "DOWN"), 45: ("Insert", "INSERT"), 46: ("Delete", "DELETE"),
    **{ord(symbol): (symbol, symbol) for symbol in string.digits + string.ascii_uppercase},
    91: ("LeftWindow", "LEFT_SUPER"), 92: ("RightWindows", "RIGHT_SUPER"), 93: ("Select", "MENU"),
    **{96 + digit: (f"Numpad{digit}", f"KP_{digit}") for digit in range(10)},
    106: ("NumpadMultiply", "KP_MULTIPLY"), 107: ("NumpadAdd", "KP_ADD"),
    109: ("NumpadSubtract", "KP_SUBTRACT"), 110: ("NumpadPeriod", "KP_DECIMAL"),
    111: ("NumpadDivide", "KP_DIVIDE"),
    **{111 + number: (f"F{number}", f"F{number}") for number in range(1, 13)},
    144: ("NumLock", "NUM_LOCK"), 145: ("ScrollLock", "SCROLL_LOCK"),
    186: ("SemiColon", "SEMICOLON"), 187: ("Equal", "EQUAL"), 188: ("Comma", "COMMA"),
    189: ("Dash", "MINUS"), 190: ("Period", "PERIOD"), 191: ("ForwardSlash", "SLASH"),
    192: ("GraveAccent", "GRAVE_ACCENT"), 219: ("OpenBracket", "LEFT_BRACKET"),
    220: ("BackSlash", "BACKSLASH"), 221: ("CloseBraket", "RIGHT_BRACKET"),  # so spelt there
    222: ("SingleQuote", "APOSTROPHE"),
}  # fmt: skip


def keyboard_glsl() -> list[str]:
    """What `#iKeyboard` declares."""
    rows = {"Down": DOWN, "Pressed": PRESSED, "Toggled": TOGGLED, "Released": RELEASED}
    return [
        "uniform sampler2D iKeyboard;",
        *(f"const int Key_{names[0]} = {code};" for code, names in KEYS.items()),
        *(
            f"bool isKey{name}(int k) {{ return texelFetch(iKeyboard, ivec2(k, {row}), 0).r > 0; }}"
            for name, row in rows.items()
        ),
    ]


class Keyboard:
    def __init__(self) -> None:
        self.states = np.zeros((4, KEY_COUNT), bool)

    def begin_frame(self) -> None:
        self.states[[PRESSED, RELEASED]] = False

    def set(self, code: int, is_down: bool) -> None:
        """A held key's repeats change nothing."""
        if self.states[DOWN, code] != is_down:
            self.states[DOWN, code] = is_down
            self.states[PRESSED if is_down else RELEASED, code] = True
            self.states[TOGGLED, code] ^= is_down
