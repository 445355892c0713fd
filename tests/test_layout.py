"""One search finds one definition, and every package gets into the wheel."""

import ast
import tomllib
from collections import Counter

from tools import ROOT

SOURCES = sorted(ROOT.glob("sdfkit/**/*.py"))


def test_no_class_name_stands_twice():
    nodes = (node for path in SOURCES for node in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert "World" in names
    assert [name for name, count in names.items() if count > 1] == []


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {".".join(path.relative_to(ROOT).parent.parts) for path in SOURCES}
    assert set(listed["packages"]) == found | set(listed["package-dir"])
