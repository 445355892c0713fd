"""The gallery's command, and its page in a real browser."""

import base64
import io

import numpy as np
import pytest
from desktop import eventually
from helpers import WITHOUT_GL, sdfkit
from PIL import Image

import sdfkit as sk
from sdfkit.cli import commands
from sdfkit.rendering import scene_files


def difference(browser, name, **params):
    """Between the page's canvas, once it is at rest, and the piece as Python draws it."""
    [canvas] = eventually(lambda: browser.find_elements("css selector", "[aria-busy=false]"), 120)
    data = browser.execute_script("return arguments[0].toDataURL()", canvas).partition(",")[2]
    image, scene = (
        Image.open(io.BytesIO(base64.b64decode(data))),
        scene_files.load(scene_files.locate(name)),
    )
    expected = sk.render(scene, size=image.size, params=params, backend="native")
    return abs(np.asarray(image.convert("RGB"), float) - expected).mean()


def test_the_gallery_without_gl_and_its_page(tmp_path, browser):
    result = sdfkit("gallery", cwd=tmp_path, env=WITHOUT_GL)
    assert result.returncode == 0, result.stderr
    folder = tmp_path / "sdfkit-gallery"
    page = (folder / "index.html").as_uri()
    browser.get(page)
    widths = browser.execute_script(
        "return [...document.querySelectorAll('.card img')].map(i => i.naturalWidth)"
    )
    assert widths == [640] * len(scene_files.pieces())
    live = 0
    for name in scene_files.pieces():
        browser.get(f"{page}#{name}")
        article, picture = browser.find_element("id", name), Image.open(folder / f"{name}.png")
        assert picture.size == (960, 540)
        assert all(
            text in article.text for text in (f"sdfkit view {name}", "import sdfkit", "GLSL")
        )
        if article.find_elements("tag name", "script"):
            assert difference(browser, name) < 2, name
            live += 1
    assert live >= 12

    browser.get(f"{page}#health-bar")
    assert difference(browser, "health-bar", health=0) > 2
    browser.find_element("css selector", "input[name=health]").send_keys("\ue011")  # Home
    assert difference(browser, "health-bar", health=0) < 0.1
    assert [each for each in browser.get_log("browser") if each["level"] == "SEVERE"] == []


def test_a_failing_piece_does_not_stop_the_rest(tmp_path, monkeypatch):
    (tmp_path / "bad.py").write_text("1 / 0")
    (tmp_path / "good.py").write_text(
        '"""A <b> tag."""\ndef scene(p):\n    "</script>"\n    return p.x'
    )
    monkeypatch.setattr(
        scene_files, "pieces", lambda: {n: tmp_path / f"{n}.py" for n in ("bad", "good")}
    )
    monkeypatch.setattr("sys.argv", ["sdfkit", "gallery", "-o", str(tmp_path)])
    with pytest.raises(SystemExit, match=r"bad\.py, line 1: ZeroDivisionError"):
        commands.main()
    page = (tmp_path / "index.html").read_text()
    assert "A &lt;b&gt; tag." in page
    assert page.count("</script>") == 2
