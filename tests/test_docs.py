"""The manual's examples run, its links lead somewhere, and editors know its names."""

import ast
import re
import runpy
from pathlib import Path

import pytest
from helpers import python

import sdfkit as sk
from sdfkit.signatures import STUB, generate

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


def test_the_catalogue_is_not_stale():
    page = runpy.run_path(str(ROOT / "docs/make_catalogue.py"))["page"]()
    assert PAGES["catalogue.md"].read_text("utf-8") == page, "run: python docs/make_catalogue.py"


def test_editors_see_every_name_with_its_real_signature():
    text = STUB.read_text("utf-8")
    assert text == generate(), "run: python -m sdfkit.signatures"
    nodes = ast.parse(text).body
    imported = {node.names[0].asname for node in nodes if isinstance(node, ast.ImportFrom)}
    defined = {node.name: node.args for node in nodes if isinstance(node, ast.FunctionDef)}
    assert set(dir(sk)) <= imported | set(defined)
    assert ast.unparse(defined["box"]) == "half_size: Size3, *, corner_radius: Size=0"
    assert [each.arg for each in defined["ease_in_quad"].args] == ["t"]
    assert [each.arg for each in defined["lerp"].kwonlyargs] == ["backend", "params", "time"]
