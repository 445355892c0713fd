"""The live window, under Xvfb."""

import numpy as np
from desktop import eventually, viewing
from PIL import Image

import sdfkit as sk

SIZE = (400, 300)
HEADER = "import sdfkit as sk\n"


def test_orbit_pan_zoom_and_save(display, tmp_path):
    (tmp_path / "s.py").write_text(
        HEADER + "scene = sk.Scene(sk.box(1), camera=sk.Camera((0, 0, 8), (0, 0, 0)))"
    )
    with viewing(display, tmp_path, "s.py", "--size", "400x300") as desktop:

        def shows(eye, target):
            image = sk.render(sk.box(1), size=SIZE, camera=sk.Camera(eye, target))
            desktop.shows(image)
            return image

        shows((0, 0, 8), (0, 0, 0))
        desktop.drag((200, 250), (200, 280), button=3)
        rise = 0.2 * 8 * np.tan(np.radians(15))
        shows((0, rise, 8), (0, rise, 0))
        desktop.drag((275, 250), (200, 250))
        shows((8 * np.sin(1), rise, 8 * np.cos(1)), (0, rise, 0))
        desktop.do("click", 4)
        image = shows((8 / 1.15 * np.sin(1), rise, 8 / 1.15 * np.cos(1)), (0, rise, 0))
        desktop.do("key", "s")
        eventually((tmp_path / "sdfkit-001.png").exists)
        assert abs(np.asarray(Image.open(tmp_path / "sdfkit-001.png"), int) - image).mean() < 0.5


def test_resize(display, tmp_path):
    (tmp_path / "s.py").write_text(HEADER + "scene = lambda p: sk.vec3(p / 4 + 0.5, 1)")
    with viewing(display, tmp_path, "s.py", "--size", "400x300") as desktop:
        desktop.do("windowsize", desktop.window, 700, 350)
        desktop.shows(sk.render(lambda p: sk.vec3(p / 4 + 0.5, 1), size=(700, 350)))
