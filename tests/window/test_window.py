"""The live window, under Xvfb."""

import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from desktop import eventually, viewing
from helpers import python
from PIL import Image

import sdfkit as sk

SIZE = (400, 300)
HEADER = "import sdfkit as sk\n"


def test_orbit_pan_zoom_and_save(display, tmp_path):
    (tmp_path / "s.py").write_text(
        HEADER + "scene = sk.Scene(sk.box(1), camera=sk.Camera((0, 0, 8), (0, 0, 0)))"
    )
    with viewing(display, tmp_path, "s.py", "--size", "400x300", "--no-panel") as desktop:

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
    with viewing(display, tmp_path, "s.py", "--size", "400x300", "--no-panel") as desktop:
        desktop.do("windowsize", desktop.window, 700, 350)
        desktop.shows(sk.render(lambda p: sk.vec3(p / 4 + 0.5, 1), size=(700, 350)))


def centre_becomes(desktop, color):
    eventually(lambda: abs(desktop.screen()[150, 300] - color).max() <= 1)


def save_by_rename(path, text):
    """Windows refuses for the instant in which any program reads the file's date."""
    draft = path.with_suffix(".tmp")
    draft.write_text(text)
    try:
        draft.replace(path)
    except PermissionError:
        time.sleep(0.01)
        draft.replace(path)


def save_slowly(path, text):
    with path.open("w") as file:
        time.sleep(0.2)
        file.write(text)


@pytest.mark.parametrize("language", ["python", "glsl"])
def test_saving_reloads_and_an_error_keeps_the_picture(display, tmp_path, language):
    if language == "python":
        main, part, text = "s.py", tmp_path / "part.py", "color = ({}, 0, 0)"
        (tmp_path / main).write_text("import part\nscene = lambda p: part.color")
    else:
        main, part, text = "s.glsl", tmp_path / "part.glsl", "#define COLOR vec4({}, 0, 0, 1)"
        (tmp_path / main).write_text('#include "part.glsl"\nvoid main() { gl_FragColor = COLOR; }')
    part.write_text(text.format(0.2))
    with viewing(display, tmp_path, main, "--size", "400x300") as desktop:
        centre_becomes(desktop, (51, 0, 0))
        for red, save in ((0.4, save_by_rename), (0.6, Path.write_text), (0.8, save_slowly)):
            save(part, text.format(red))
            centre_becomes(desktop, (red * 255, 0, 0))
        calm = desktop.screen()
        part.write_text(text.format(1) + "\n\nwrong wrong ?")
        eventually(lambda: f"{part.name}, line 3" in desktop.do("getwindowname", desktop.window))
        eventually(lambda: abs(desktop.screen() - calm)[-30:].mean() > 5)  # the message
        centre_becomes(desktop, (204, 0, 0))
        part.write_text(text.format(1))
        centre_becomes(desktop, (255, 0, 0))


def test_dragging_the_wheel_and_the_panel_set_params_which_outlive_a_reload(display, tmp_path):
    source = (
        HEADER
        + """
on, point = sk.Param("on", False), sk.Param("point", (0.8, -0.6))
gain = sk.Param("gain", 0.0, min=0, max=8, wheel=True)
scene = lambda p: sk.vec3(point.x, gain, on * {})
"""
    )
    (tmp_path / "s.py").write_text(source.format(1))
    with viewing(display, tmp_path, "s.py", "--size", "400x300") as desktop:
        centre_becomes(desktop, (204, 0, 0))
        desktop.drag((320, 240), (260, 200))
        centre_becomes(desktop, (102, 0, 0))
        desktop.do("click", 4)
        centre_becomes(desktop, (102, 51, 0))
        desktop.drag((25, 44), (25, 44))  # the checkbox
        centre_becomes(desktop, (102, 51, 255))
        (tmp_path / "s.py").write_text(source.format(0.2))
        centre_becomes(desktop, (102, 51, 51))


def test_imouse(display, tmp_path):
    body = """
        float signs = 0.4 * float(iMouse.z > 0.0) + 0.2 * float(iMouse.w < 0.0);
        c.rgb = p.x < 100.0 ? vec3(iMouse.xy / 255.0, 0) : vec3(abs(iMouse.zw) / 255.0, signs);
    """
    (tmp_path / "s.glsl").write_text(f"void mainImage(out vec4 c, vec2 p) {{ {body} }}")
    with viewing(display, tmp_path, "s.glsl", "--size", "400x300", "--no-panel") as desktop:
        desktop.move(50, 200)
        centre_becomes(desktop, (0, 0, 0))
        desktop.do("mousedown", 1)
        desktop.move(80, 100)
        centre_becomes(desktop, (50, 100, 153))
        desktop.do("mouseup", 1)
        desktop.move(9, 9)
        centre_becomes(desktop, (50, 100, 51))
        eventually(lambda: desktop.screen()[150, 50].tolist() == [80, 200, 0])


def test_a_still_or_paused_scene_idles(display, tmp_path):
    def busy_share(pid):
        return psutil.Process(pid).cpu_percent(interval=1) / 100

    with viewing(display, tmp_path, "rectangle-field", "--size", "400x300") as desktop:
        first = eventually(lambda: (now := desktop.screen()).any() and [now])[0]
        eventually(lambda: abs(desktop.screen() - first)[150:].mean() > 5)
        desktop.do("key", "space")
        eventually(lambda: busy_share(desktop.process.pid) < 0.05)


def test_a_program_drives_one_window_after_another(display):
    code = """
import sdfkit as sk
red = sk.Param("red", 0.0)
for size in ((160, 30), (200, 20)):  # Windows widens any that is too narrow for its buttons
    with sk.Window(lambda p: sk.vec3(red, sk.time, 0), size=size) as window:
        window.state.paused = True
        window.set(red=0.2, time=0.4)
        window.frame()
        other = sk.render(lambda p: 1, size=(1, 1), backend="gl")
        print(window.screenshot().getcolors(), window.params, other.getpixel((0, 0)))
"""
    result = python("-c", code, env=display)
    assert result.stdout.splitlines() == [
        f"[({count}, (51, 102, 0))] {{'red': 0.2}} (255, 255, 255)" for count in (4800, 4000)
    ], result.stderr


def test_cmd_click_types_a_value_on_a_mac(display):
    code = """
import sdfkit as sk
from sdfkit.window.events import EventKind as Kind, InputEvent, Modifiers
gain = sk.Param("gain", 0.25, min=0, max=8)
with sk.Window(lambda p: gain, size=(400, 300)) as window:
    window._imgui.io.config_mac_osx_behaviors = True
    def send(kind, modifiers=Modifiers.NONE, **details):
        window._handle_events([InputEvent(kind, (60, 44), modifiers, **details)])
        for _ in range(4): window.frame()
    window._display.events = lambda wait: []
    send(Kind.MOUSE_MOVE)
    send(Kind.MOUSE_DOWN, Modifiers.SUPER, button=0)
    send(Kind.MOUSE_UP, Modifiers.SUPER, button=0)
    send(Kind.TEXT, codepoint=ord("7"))
    send(Kind.KEY_DOWN, Modifiers.SUPER, key=window._display.glfw.KEY_A)
    send(Kind.KEY_UP, key=window._display.glfw.KEY_A)
    send(Kind.TEXT, codepoint=ord("3"))
    send(Kind.KEY_DOWN, key=window._display.glfw.KEY_ENTER)
    print(window.params)
"""
    result = python("-c", code, env=display)
    assert result.stdout.strip() == "{'gain': 3.0}", result.stderr


def test_a_shader_gets_the_keys_and_its_camera_orbits(display, tmp_path):
    (tmp_path / "s.frag").write_text("""#iKeyboard
        #iChannel0 "self"
        #iChannel1 "keyboard"
        uniform vec3 u_camera;
        void main() {
            float presses = texelFetch(iChannel0, ivec2(0), 0).r + 0.2 * float(isKeyPressed(Key_S));
            gl_FragColor = vec4(presses, texelFetch(iChannel1, ivec2(32, 2), 0).r, u_camera.x > 1.0, 1);
        }""")
    with viewing(display, tmp_path, "s.frag", "--size", "400x300", "--no-panel") as desktop:
        for presses in (1, 2):
            desktop.do("key", "s")
            centre_becomes(desktop, (51 * presses, 0, 0))
        desktop.do("key", "space")
        centre_becomes(desktop, (102, 255, 0))
        desktop.drag((275, 250), (200, 250))
        centre_becomes(desktop, (102, 255, 255))
    assert not list(tmp_path.glob("*.png"))
