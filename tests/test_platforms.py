"""What differs on Windows, macOS and Arm. Another system's behaviour is mocked where it must be."""

import errno
import io
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import python
from PIL import Image

import sdfkit as sk
from sdfkit.window.display import Display

FILM = {"seconds": 1, "fps": 3, "size": (8, 8)}


def output_of(code, **options):
    result = python("-c", f"import sdfkit as sk\n{code}", **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()


@pytest.fixture
def ffmpeg():
    return shutil.which("ffmpeg") or pytest.skip("needs ffmpeg")


@pytest.mark.parametrize(
    ("name", "held", "files"),
    [
        ("a.gif", "a.gif", ["a (2).gif", "a.gif"]),
        ("a_%03d.png", "a_000.png", ["a_000 (2).png", "a_000.png", "a_001.png", "a_002.png"]),
    ],
)
def test_a_film_is_kept_though_a_viewer_holds_the_old_one(tmp_path, monkeypatch, name, held, files):
    def replace_as_windows_does(draft, target):
        if target.name == held:
            raise PermissionError(13, "Access is denied")
        os.replace(draft, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    (tmp_path / held).write_text("old")
    with (tmp_path / held).open(), pytest.raises(PermissionError, match=re.escape(files[0])):
        sk.animate(sk.circle(1), tmp_path / name, **FILM)
    assert sorted(os.listdir(tmp_path)) == files
    assert (tmp_path / held).read_text() == "old"
    assert Image.open(tmp_path / files[0]).size == (8, 8)


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["posix", "windows"])
@pytest.mark.parametrize("side", [8, 300], ids=["on closing", "on writing"])
def test_a_dead_ffmpeg_has_its_say(tmp_path, monkeypatch, ffmpeg, code, side):
    start, dying = subprocess.Popen, [sys.executable, "-c", "raise SystemExit('no encoder')"]

    class DeadPipe(io.RawIOBase):
        def writable(self):
            return True

        def write(self, _):
            raise OSError(code, os.strerror(code))

    def start_dying(command, **options):
        if command[0] != "ffmpeg":
            return start(command, **options)
        process = start(dying, **options)
        process.stdin.close()
        process.stdin = io.BufferedWriter(DeadPipe())
        return process

    monkeypatch.setattr(subprocess, "Popen", start_dying)
    with pytest.raises(RuntimeError, match="no encoder"):
        sk.animate(sk.circle(1), tmp_path / "a.mp4", **{**FILM, "size": (side, side)})
    assert os.listdir(tmp_path) == []


def test_an_mp4_has_its_colour_tags(tmp_path, ffmpeg):
    sk.animate(sk.circle(1), tmp_path / "a.mp4", **FILM)
    report = subprocess.run([ffmpeg, "-i", tmp_path / "a.mp4"], capture_output=True).stderr
    assert b"yuv420p(tv, bt709/bt709/iec61966-2-1" in report


def test_piped_output_takes_any_name(tmp_path):
    (tmp_path / "s.py").write_text("import sdfkit as sk\nscene = sk.circle(1)")
    command = [sys.executable, "-m", "sdfkit", "mesh", "s.py", "-o", "円.npy", "--resolution", "8"]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert "円.npy".encode() in subprocess.check_output(command, cwd=tmp_path, env=environment)


def test_a_notebooks_formula_reaches_spawned_workers():
    code = """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
@sk.function
def ripple(p: sk.Vec2): return sk.vec3(sk.sin(5 * p.x))
with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
    for scene in (ripple, lambda p: ripple(p.yx), sk.sphere(1).color(lambda p: abs(p))):
        print(sk.render(scene, size=(16, 16), executor=pool) == sk.render(scene, size=(16, 16)))
"""
    assert output_of(code).split() == ["True"] * 3


def test_the_callers_moderngl_context_stays(gl):
    code = """
import moderngl
mine = moderngl._store.default_context = object()
sk.render(lambda p: 1, size=(1, 1), backend="gl")
print(moderngl.get_context() is mine)
"""
    assert output_of(code) == "True"


def test_a_thread_draws_after_the_main_one_has_ended(render_backend):
    code = f"""
import threading
def draw():
    threading.main_thread().join()
    print(sk.render(lambda p: 1, size=(300, 300), backend={render_backend!r}).getpixel((0, 0)))
threading.Thread(target=draw).start()
"""
    assert output_of(code) == "(255, 255, 255)"


def test_every_transform_reads_an_attribute(gl, monkeypatch):
    import moderngl

    make, counts = moderngl.Context.vertex_array, []
    monkeypatch.setattr(
        moderngl.Context,
        "vertex_array",
        lambda self, program, content: counts.append(len(content)) or make(self, program, content),
    )
    assert sk.sqrt(4.0, backend="gl") == pytest.approx(2)
    assert min(counts) > 0


def test_a_window_on_a_mac_needs_the_main_thread(monkeypatch):
    with ThreadPoolExecutor(1) as pool, pytest.raises(sk.GLError, match="needs the main thread"):
        monkeypatch.setattr(sys, "platform", "darwin")
        pool.submit(Display, (8, 8), "").result()


def test_without_moderngl_and_glfw_pictures_are_native():
    code = """
import sys
sys.modules.update(moderngl=None, glfw=None)
from sdfkit.cli.info import facts
assert sk.render(lambda p: 1, size=(2000, 1100)).getpixel((0, 0)) == (255, 255, 255)
print(facts()["gl"])
"""
    assert "moderngl is not installed" in output_of(code)


if sys.platform == "win32":

    def test_the_hidden_gl_window_answers_messages(gl):
        import ctypes
        import threading

        [thread] = (each for each in threading.enumerate() if each.name.startswith("sdfkit-gl"))
        user32, answers = ctypes.windll.user32, []

        @ctypes.WINFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p)
        def send(window, _):
            handle = ctypes.c_void_p(window)
            answers.append(user32.SendMessageTimeoutW(handle, 0, None, None, 0, 5000, None))
            return True

        user32.EnumThreadWindows(thread.native_id, send, None)
        assert answers and all(answers)
