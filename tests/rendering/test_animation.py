"""Films: their frames, their speed, and what a failure leaves."""

import multiprocessing
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from helpers import sdfkit
from PIL import Image, ImageSequence

import sdfkit as sk


@sk.function
def clock(p: sk.Vec2) -> sk.Vec3:
    return sk.vec3(sk.time / 2)


@pytest.mark.parametrize("fps", [24, 30, 60])
@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.APNG", "a.webp"])
def test_each_frame_shows_at_its_true_time(tmp_path, name, fps):
    sk.animate(clock, tmp_path / name, seconds=2, fps=fps, size=(5, 3))
    elapsed = 0
    with Image.open(tmp_path / name) as film:
        for frame in ImageSequence.Iterator(film):
            assert frame.convert("RGB").getpixel((2, 1))[0] / 255 * 2000 == pytest.approx(
                elapsed, abs=25
            )
            assert frame.info["duration"] >= (20 if name == "a.gif" else 16)
            elapsed += frame.info["duration"]
    assert elapsed == pytest.approx(2000)


@pytest.mark.parametrize("pattern", ["f_%03d.png", "f_{:03}.png", "f_###.png"])
def test_numbered_frames(tmp_path, pattern):
    sk.animate(clock, tmp_path / "new" / pattern, seconds=1, fps=2, time=1, size=(1, 1))
    shown = {
        path.name: Image.open(path).getpixel((0, 0))[0] for path in (tmp_path / "new").iterdir()
    }
    assert shown == pytest.approx({"f_000.png": 127.5, "f_001.png": 191}, abs=0.5)


def test_mp4_of_an_odd_size_from_the_command(tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    result = sdfkit(
        "render",
        "health-bar",
        "-o",
        "./-a b.mp4",
        "--size",
        "33x21",
        "--seconds",
        "1.5",
        "--fps",
        "20",
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stderr
    decode = ["ffmpeg", "-i", tmp_path / "-a b.mp4", "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    film = subprocess.run(decode, capture_output=True, check=True)
    assert b" 34x22" in film.stderr and b"Duration: 00:00:01.50" in film.stderr
    assert len(film.stdout) == 30 * 34 * 22


def test_the_camera_stays_and_an_executor_draws_the_same(tmp_path):
    shape = sk.circle(1).translate((sk.time, 0))
    options = {"seconds": 1, "fps": 3, "size": (60, 30), "transparent": True}
    sk.animate(shape, tmp_path / "here.png", **options)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        sk.animate(shape, tmp_path / "there.png", executor=pool, **options)
    assert (tmp_path / "here.png").read_bytes() == (tmp_path / "there.png").read_bytes()
    frames = ImageSequence.all_frames(Image.open(tmp_path / "here.png"))
    lefts = [np.nonzero(np.asarray(frame)[15, :, 3])[0][0] for frame in frames]
    assert lefts[0] + 3 < lefts[1] < lefts[2] - 3


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a_%d.png"])
def test_an_interrupted_film_leaves_what_was_there(tmp_path, monkeypatch, name):
    if name == "a.mp4" and not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    old = tmp_path / name.replace("%d", "0")
    old.write_text("old")
    frames = iter([Image.new("RGB", (8, 8))] * 3)

    def interrupted(*_):
        for frame in frames:
            return frame
        raise KeyboardInterrupt

    monkeypatch.setattr("sdfkit.rendering.animation._render_frame", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sk.animate(clock, tmp_path / name, size=(8, 8))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.avi", {}, "a film is a .gif"),
        ("a.gif", {"fps": 0}, "above 0"),
        ("a.gif", {"seconds": 9000}, "at most"),
        ("a.mp4", {"transparent": True}, "transparent"),
    ],
)
def test_refusals(tmp_path, name, options, message):
    with pytest.raises(ValueError, match=message):
        sk.animate(clock, tmp_path / name, **options)
