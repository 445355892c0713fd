"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from helpers import python

import sdfkit as sk

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def examples(name):
    return re.findall(r"```python\n(.*?)```", PAGES[name].read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", [name for name in PAGES if examples(name)])
def test_examples(name, tmp_path, request):
    needs = {"window.md": "display", "shader-files.md": "gl"}.get(name)
    provided = needs and request.getfixturevalue(needs)
    environment = provided if needs == "display" else None
    result = python("-c", "\n".join(examples(name)), cwd=tmp_path, env=environment)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", PAGES)
def test_links_and_names(name):
    text = PAGES[name].read_text("utf-8")
    for target in re.findall(r"\]\(([^)#]+)", text):
        assert (PAGES[name].parent / target).exists(), target
    assert set(re.findall(r"\bsk\.(\w+)", text)) - {"NAME", "sd_NAME"} <= set(dir(sk))
