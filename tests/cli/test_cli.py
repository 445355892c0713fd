"""The commands, run as users run them."""

import sys

import pytest
from helpers import WITHOUT_GL, sdfkit
from PIL import Image

from sdfkit.support.files import replacing

TINTED = """import sdfkit as sk
tint = sk.Param("tint", "red")
scene = lambda p: tint * sk.Param("gain", 1)
"""


def test_render_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "Scène.PY").write_text(TINTED, encoding="utf-8-sig", newline="\r\n")
    options = ["--size", "8 X 6", "--set", "tint = 0, 1, 0.5", "--set", "gain=0.4"]
    result = sdfkit("render", "Scène.PY", "-o", "OUT.PNG", *options, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert Image.open(tmp_path / "OUT.PNG").getcolors() == [(48, (0, 102, 51))]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("x = 1", [], "must define `scene`"),
        ("\nscene = (", [], "scene.py, line 2: '(' was never closed"),
        (
            "import sdfkit as sk\nscene = sk.sphere(-1)",
            [],
            "scene.py, line 2: ValueError: sphere: radius",
        ),
        ("\n\nscene = lambda p: p.z", [], "scene.py, line 3: a vec2 has no .z"),
        (TINTED, ["--size", "big"], "--size must be like"),
        (TINTED, ["--set", "tnt=1"], "no Param named 'tnt'"),
        (TINTED, ["--set", "gain"], "NAME=VALUE"),
    ],
)
def test_a_failed_render_says_why_and_keeps_the_old_file(tmp_path, source, options, message):
    (tmp_path / "scene.py").write_text(source)
    (tmp_path / "out.png").write_text("old")
    result = sdfkit("render", "scene.py", "-o", "out.png", *options, cwd=tmp_path)
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert (tmp_path / "out.png").read_text() == "old"


def test_an_interrupted_write_leaves_the_old_file_whole(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a.txt") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_unknown_piece_gets_a_suggestion():
    assert "Did you mean health-bar?" in sdfkit("glsl", "helth-bar").stderr


@pytest.mark.parametrize("name", ["health-bar", "Blend_Cut_Mask"])
def test_glsl(validate_glsl, name):
    source = sdfkit("glsl", name).stdout
    assert " scene(" in source
    validate_glsl(source)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack GL and a display")
def test_info_and_view_without_gl_or_a_display():
    info = sdfkit("info", env=WITHOUT_GL)
    assert info.returncode == 0
    assert "no OpenGL" in info.stdout
    view = sdfkit("view", "health-bar", env=WITHOUT_GL)
    [line] = view.stderr.splitlines()
    assert view.returncode == 1
    assert "no display" in line
