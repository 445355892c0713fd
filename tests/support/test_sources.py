"""The patterns that find imports, against Python's own parser."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import sdfkit
from sdfkit.support.sources import _read

ODD = """import a.b as c, d
from . import (  # a comment (with brackets)
    e,
    f as g,
)
from ..h import i, \\
    j
x = 1; import k
try: from .l import m
except ImportError: pass
if TYPE_CHECKING:
    import unused

    import unused
else:
    import n
def late():
    from o.p import q
"""


def parsed_imports(node, package):
    if isinstance(node, ast.Import):
        yield from (each.name for each in node.names)
    elif isinstance(node, ast.ImportFrom):
        origin = resolve_name("." * node.level + (node.module or ""), package)
        yield origin
        yield from (f"{origin}.{each.name}" for each in node.names if each.name != "*")
    is_skipped = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_skipped else ast.iter_child_nodes(node):
        yield from parsed_imports(child, package)


def test_every_import_in_the_package_is_found():
    root = Path(sdfkit.__file__).parent
    for path in root.rglob("*.py"):
        package = ".".join(path.parent.relative_to(root.parent).parts)
        expected = set(parsed_imports(ast.parse(path.read_bytes()), package))
        assert expected <= _read(path, package).imports, path


def test_every_way_to_write_an_import_is_found(tmp_path):
    (tmp_path / "odd.py").write_text(ODD)
    found = _read(tmp_path / "odd.py", "top.sub").imports
    assert {"a", *parsed_imports(ast.parse(ODD), "top.sub")} <= found
    assert "unused" not in found
