"""The window's pixel probe and its marks for NaN."""

import numpy as np
from desktop import eventually, viewing
from helpers import python

SCENE = """
import sdfkit as sk
gain = sk.Param("gain", 2.0)
image = sk.Texture([[0.25]])

def scene(p: sk.Vec2):
    width, texel, to_mouse = sk.fwidth(p.x), image(p).x, sk.mouse - p
    if p.x < 0:
        broken = (p.x - p.x) / (p.y - p.y)
        return 0, broken, 0
    level = p.x * gain / sk.resolution.y * sk.time
    return 0, 0, gain / 10
"""
PROGRAM = """
import numpy as np, pytest
from s import scene, sk

def nan_at_left(p):
    return sk.vec3(0, (p.x - p.x) / sk.max(p.x, 0), 0.2)

with sk.Window(scene, size=(200, 100)) as window:
    window.set(gain=100, time=1)
    values = window.probe(149, 49)["scene"]
    assert list(values) == ["p", "width", "texel", "to_mouse", "level", "return"]
    assert list(values["p"]) == pytest.approx([0.99, 0.01], abs=1e-6)
    numbers = [values[name] for name in ("width", "texel", "level")]
    assert numbers == pytest.approx([0.02, 0.25, 0.99])
    assert np.isnan(window.probe(10, 10)["scene"]["broken"])
    window.state.camera = window.state.camera.zoomed(2)
    assert window.probe(149, 49)["scene"]["width"] == pytest.approx(0.01)

with sk.Window(sk.circle(1), size=(200, 100)) as window:
    for scene in sk.circle(1).color(nan_at_left), sk.Layer(sk.circle(1), fill=nan_at_left):
        window.scene = scene
        left, right = np.asarray(window.screenshot())[50, [85, 115]].tolist()
        assert (left, right) == ([255, 0, 255], [0, 0, 51])
        assert window.probe(100, 50)["shape"]["distance"] == pytest.approx(-1, abs=0.03)

    window.scene = sk.Scene(sk.sphere(1).color(nan_at_left), camera=sk.Camera((0, 0, 5), (0, 0, 0)))
    red, green, blue = np.asarray(window.screenshot())[45, 85]
    assert min(red, blue) > 150 > green
    assert list(window.probe(100, 50)["hit"]["position"]) == pytest.approx([0, 0, 1], abs=0.02)
    assert window.probe(0, 0) == {"hit": {}}

    def endless(p):
        while p.x < 1:
            p.y += 1
        return p.y

    window.scene = endless
    window.frame()
    assert "has not ended" in window.state.error
"""


def test_from_a_program(display, tmp_path):
    (tmp_path / "s.py").write_text(SCENE)
    (tmp_path / "main.py").write_text(PROGRAM)
    result = python("main.py", cwd=tmp_path, env=display)
    assert result.returncode == 0, result.stderr


def test_the_key_shows_a_box_beside_the_cursor(display, tmp_path):
    (tmp_path / "s.py").write_text(SCENE)
    with viewing(display, tmp_path, "s.py", "--size", "400x300", "--no-panel") as desktop:
        calm = np.full((300, 400, 3), (0, 0, 51))
        calm[:, :200] = 255, 0, 255
        desktop.shows(calm)

        def change_in(rows):
            return abs(desktop.screen() - calm)[rows].mean()

        desktop.move(100, 20)
        desktop.do("key", "p")
        eventually(lambda: change_in(slice(30, 100)) > 5 and change_in(slice(200, 300)) < 1)
        desktop.move(100, 290)
        eventually(lambda: change_in(slice(200, 280)) > 5 and change_in(slice(0, 100)) < 1)
        desktop.do("key", "p")
        desktop.shows(calm)
