"""An edit to a scene traces no new picture, and shows."""

import numpy as np
import pytest
from helpers import python

import sdfkit as sk
from sdfkit.rendering import drawable, linking

SIZE = (60, 40)
TINT = sk.Param("tint", 0.5)


def solid(k):
    shape = sk.union(*(sk.sphere(0.3).translate((j / 2, j % k / 3, 0)) for j in range(2 + 4 * k)))
    light = sk.Light((k, 2, 1), color=(1, k / 4, TINT), intensity=k)
    return sk.Scene(shape.color("teal"), lights=[light], sky=lambda d: d * 0.1 * k + 0.5, fog=9 * k)


def flat(k):
    label = sk.Layer(sk.text("ab" * k), stroke=(k / 4, 0, 0), stroke_width=0.01 * k * TINT)
    return sk.Scene([label], background=lambda p: sk.sin(p.x * k) * TINT)


def world(k):
    made = sk.World()
    for j, shape in enumerate([sk.box(0.4), sk.torus(0.4, 0.1), sk.box(0.3) - sk.sphere(0.4)][:k]):
        made.add_collider(shape.material("red", metal=j / 2), position=(j, 0, 0))
    return made


@pytest.mark.parametrize("make", [solid, flat, world])
def test_scenes_of_one_form_share_their_picture(gl, make):
    sk.render(make(1), size=SIZE, backend="native")
    traced = linking._renderer.cache_info().misses
    for scene in map(make, (2, 3)):
        ours, theirs = (
            np.asarray(sk.render(scene, size=SIZE, backend=b), int) for b in ("native", "gl")
        )
        assert abs(ours - theirs).mean() < 0.3
    assert linking._renderer.cache_info().misses == traced


@pytest.mark.parametrize("is_software", [False, True])
def test_a_gpu_takes_over_once_the_pixels_repay_a_shader(gl, monkeypatch, is_software):
    monkeypatch.setattr(drawable, "is_software", lambda _: is_software)
    monkeypatch.setattr(drawable, "_PIXELS_TO_REPAY_A_SHADER", 2.5 * SIZE[0] * SIZE[1])
    on_gl, draw = [], drawable.StillDrawable._render_on_gl
    monkeypatch.setattr(
        drawable.StillDrawable, "_render_on_gl", lambda *a: (on_gl.append(1), draw(*a))[1]
    )
    shape, counts = sk.circle(1), []
    for _ in range(4):
        sk.render(shape, size=SIZE)
        counts.append(len(on_gl))
    assert counts == ([0, 0, 0, 0] if is_software else [0, 0, 1, 2])


def test_a_window_starts_natively_and_moves_to_a_gpu(display):
    code = """
import time, numpy as np, sdfkit as sk
from sdfkit.rendering import drawable
drawable.is_software = lambda _: False
with sk.Window(sk.box(1), size=(80, 60), panel=False) as window:
    window.frame()
    assert not window._renderer.is_on_gl
    before, deadline = np.asarray(window.screenshot(), int), time.time() + 100
    while not window._renderer.is_on_gl and time.time() < deadline:
        window.frame(idle=True)
    assert window._renderer.is_on_gl
    window._drawn_inputs = None
    assert abs(before - window.screenshot()).mean() < 0.3
"""
    result = python("-c", code, env=display)
    assert result.returncode == 0, result.stderr
