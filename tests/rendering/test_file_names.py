"""Names with `#`, `%`, braces and the like are only names, except for the frame patterns."""

import os
import shutil

import pytest
from helpers import python, sdfkit
from PIL import Image

import sdfkit as sk
from sdfkit.cli.commands import app


def allowed(*names):
    """Windows has no file with a colon or a quotation mark in its name."""
    return [name for name in names if os.name != "nt" or not set(name) & set(':"')]


FOLDER = allowed("-take #1 ## %04d {:04} [red] a:b", "-take #1 ## %04d {04} [red]")[0]
ORDINARY = allowed(
    *("logo #2", "C#", "#1", "#", "##1", "a##b", "50%", "100%done", "my%20design", "a%20d", "%s"),
    *("## notes", "logo ##", "logo ###", "50%d off"),
    *("a{0}", "a{}", "{12}", "{d}", '{"a": 1}', "[bold]", "a:b", "-a"),
)
TWO_FRAMES = {"seconds": 1, "fps": 2, "size": (4, 4)}


@sk.function
def clock(p: sk.Vec2) -> sk.Vec3:
    return sk.vec3(sk.time / 2)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An oddly named working folder, with nothing in it."""
    (tmp_path / FOLDER).mkdir()
    monkeypatch.chdir(tmp_path / FOLDER)
    return tmp_path / FOLDER


def render_command(output, *options):
    scene = f"../scene {FOLDER}.py"
    with open(scene, "w") as file:
        file.write("scene = lambda p: 0.5")
    tokens = ["render", scene, f"--output={output}", "--size", "4x4", "--fps", "0.5", *options]
    app(tokens, result_action="return_value")


@pytest.mark.parametrize("stem", ORDINARY)
def test_an_ordinary_name_is_one_picture_or_one_film(folder, stem):
    render_command(f"{stem}.png")
    assert os.listdir() == [f"{stem}.png"]
    assert Image.open(f"{stem}.png").n_frames == 1
    sk.animate(clock, f"{stem}.png", **TWO_FRAMES)
    assert os.listdir() == [f"{stem}.png"]
    assert Image.open(f"{stem}.png").n_frames == 2


@pytest.mark.parametrize("name", ["logo #2.jpg", "a ##.jpg", "a %d.webp"])
def test_other_stills_are_never_numbered(folder, name):
    render_command(name)
    assert os.listdir() == [name]
    assert getattr(Image.open(name), "n_frames", 1) == 1


@pytest.mark.parametrize(
    "name", allowed("50%.gif", "a_%04d.gif", "take #2.mp4", "a%d.mp4", "-a.mp4", "concat:a.mp4")
)
def test_other_films_are_never_numbered(folder, name):
    if name.endswith(".mp4") and not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    sk.animate(clock, name, **TWO_FRAMES)
    assert os.listdir() == [name]
    assert (folder / name).read_bytes().startswith((b"GIF89a", b"\0\0\0 ftyp"))


@pytest.mark.parametrize(
    ("pattern", "frames"),
    [
        ("frame_%04d.png", "frame_000{}.png"),
        ("frame_{:04}.png", "frame_000{}.png"),
        ("frame_####.png", "frame_000{}.png"),
        ("{:02d}left.PNG", "0{}left.PNG"),
        ("a.##_left.png", "a.0{}_left.png"),
        ("a%d.png", "a{}.png"),
        ("take #2 at 50% %03d.png", "take #2 at 50% 00{}.png"),
        ("C## ####.png", "C## 000{}.png"),
    ],
)
def test_a_pattern_numbers_frames_and_replaces_its_earlier_film(folder, pattern, frames):
    expected = [frames.format(frame) for frame in range(2)]
    render_command(pattern)
    assert sorted(os.listdir()) == expected
    sk.animate(clock, pattern, **TWO_FRAMES)
    assert sorted(os.listdir()) == expected
    assert Image.open(expected[0]).getpixel((0, 0)) == (0, 0, 0)


@pytest.mark.parametrize(("name", "other"), [("a_##.png", "a_01.png"), ("a_%d.png", "a_1.png")])
def test_an_ambiguous_pattern_replaces_no_other_file(folder, name, other):
    (folder / other).write_text("mine")
    with pytest.raises(FileExistsError, match=f"would replace {other}"):
        render_command(name)
    with pytest.raises(FileExistsError, match=f"would replace {other}"):
        sk.animate(clock, name, **TWO_FRAMES)
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]


def test_frames_in_another_format_are_refused(folder):
    with pytest.raises(ValueError, match=r"named like frame_%04d\.png"):
        render_command("frame_%04d.jpg")
    assert os.listdir() == []


@pytest.mark.parametrize("suffix", [".svg", ".png", ".npy"])
def test_the_mesh_command_takes_names_as_they_are(folder, suffix):
    (folder / "#%d{}.py").write_text("import sdfkit as sk\nscene = sk.circle(1)")
    tokens = ["mesh", "#%d{}.py", "-o", f"a_%04d{suffix}", "--resolution", "8"]
    app(tokens, result_action="return_value")
    assert sorted(os.listdir()) == ["#%d{}.py", f"a_%04d{suffix}"]


@pytest.mark.parametrize(("extra", "status"), [([], 1), (["[/b] {0} %s.png"], 2)])
def test_messages_quote_names_as_they_are(extra, status):
    result = sdfkit("render", "[/b] {0} %s.py", "-o", "a.png", *extra)
    assert result.returncode == status
    assert "[/b] {0} %s.p" in result.stderr


def test_the_window_takes_names_as_they_are(display, folder):
    (folder / "#%s{}.py").write_text("scene = lambda p: 0.5")
    code = """
import sdfkit as sk
with sk.Window("#%s{}.py", size=(40, 30)) as window:
    window.state.error = window.state.notice = "a name like %s%s%s%s%s%s%s%s.py"
    window.frame()
    window.screenshot("shot_%04d #2.png")
"""
    result = python("-c", code, env=display, cwd=folder)
    assert result.returncode == 0, result.stderr
    assert sorted(os.listdir()) == ["#%s{}.py", "shot_%04d #2.png"]
