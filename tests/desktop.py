"""Drives `sdfkit view` on a real X server or Windows desktop, as a user would."""

import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab


def eventually(condition, seconds=90):  # on a cold cache, a first drag waits for its kernels
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.03)
    return result


class Desktop:
    def __init__(self, environment, process):
        self.environment, self.process = environment, process
        [self.window] = eventually(
            lambda: self.do("search", "--onlyvisible", "--name", "sdfkit").split()
        )
        self.move(5, 5)
        self.do("windowfocus", "--sync", self.window)

    def do(self, *words):
        if sys.platform == "win32":
            import win32_input

            return win32_input.run(words)
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=20
        ).stdout

    def move(self, x, y):
        self.do("mousemove", "--window", self.window, x, y)

    def drag(self, start, end, button=1):
        self.move(*start)
        self.do("sleep", 0.1, "mousedown", button, "sleep", 0.1)
        self.move(*end)
        self.do("sleep", 0.1, "mouseup", button)

    def screen(self):
        shell = self.do("getwindowgeometry", "--shell", self.window)
        _, x, y, width, height, _ = (int(line.partition("=")[2]) for line in shell.split())
        server = None if sys.platform == "win32" else self.environment["DISPLAY"]
        image = ImageGrab.grab((x, y, x + width, y + height), xdisplay=server)
        return np.asarray(image.convert("RGB")).astype(int)

    def shows(self, image):
        """Wait until the window has this picture."""
        expected = np.asarray(image)
        eventually(
            lambda: (
                (now := self.screen()).shape == expected.shape and abs(now - expected).mean() < 0.5
            )
        )


@contextmanager
def viewing(environment, folder, *arguments):
    command = [sys.executable, "-m", "sdfkit", "view", *arguments]
    with subprocess.Popen(command, env=environment, cwd=folder) as process:
        try:
            desktop = Desktop(environment, process)
            yield desktop
            desktop.do("key", "Escape")
            assert process.wait(20) == 0
        finally:
            process.kill()
