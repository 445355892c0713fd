"""The generated files are up to date."""

import ast

import pytest

import sdfkit as sk
from tools import ROOT, catalogue, shader_library, type_stub


@pytest.mark.parametrize("generator", [catalogue, shader_library, type_stub])
def test_no_generated_file_is_stale(generator):
    for path, text in generator.texts().items():
        assert path.read_text("utf-8") == text, "run: python -m tools.generate"


def test_every_shader_file_is_generated():
    assert set(ROOT.glob("shaders/*.*sl")) == set(shader_library.texts())


def test_editors_see_every_name_with_its_real_signature():
    text = type_stub.STUB.read_text("utf-8")
    nodes = ast.parse(text).body
    imported = {node.names[0].asname for node in nodes if isinstance(node, ast.ImportFrom)}
    defined = {node.name: node.args for node in nodes if isinstance(node, ast.FunctionDef)}
    assert set(dir(sk)) <= imported | set(defined)
    assert ast.unparse(defined["box"]) == "half_size: Size3, *, corner_radius: Size=0"
    assert [each.arg for each in defined["ease_in_quad"].args] == ["t"]
    assert [each.arg for each in defined["lerp"].kwonlyargs] == ["backend", "params", "time"]
