"""`source_digest`: a hash of a module's source, and of all the source that it imports.

Whatever a module's functions can reach, whether a constant, a class or a default, is defined in one
of those files. So code that was compiled from them is current for as long as the digest is equal.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from .source_text import is_modified

_PACKAGE, _PACKAGE_ROOT = __name__.partition(".")[0], Path(__file__).parents[2]
# It has no part in the library's code, and that of a user's formula is keyed by its graph.
_FOR_USERS_FORMULAS = f"{_PACKAGE}.lang.flow"

# Patterns find imports many times faster than parsing does. A false match only widens the digest.
_NAMES = r"(\((?:[^)#]|#.*)*\)|(?:.*\\\n)*.*)"
_IMPORT = re.compile(rf"[\n;:][ \t]*(?:from +(\.*)([\w.]*) +)?import\b *{_NAMES}")
_TYPE_CHECKING_BLOCK = re.compile(r"\nif TYPE_CHECKING:(?:\n[ \t].*|\n(?=\n))*")


class _SourceFile(NamedTuple):
    path: str
    digest: bytes
    imports: frozenset[str]
    was_modified: bool  # between the import of sdfkit and the reading


def source_digest(module: ModuleType, *, check_again: bool = False) -> bytes | None:
    """Covers the modules of sdfkit, and those beside `module` if that is not part of sdfkit.

    It depends on no path or date. It is None if the files may not be what this process runs: if
    one cannot be read, or had been changed since sdfkit was imported when it was first read.
    `check_again` looks for later changes too, which takes a system call for each file.
    """
    file = getattr(module, "__file__", None)
    if not file or not file.endswith(".py"):
        return None
    path, package = Path(file), module.__package__ or ""
    root = path.parents[package.count(".") + 1 if package else 0]
    own_root = None if package.partition(".")[0] == _PACKAGE else root
    try:
        sources = {module.__name__: _read(path, package)}
        pending, seen = set(sources[module.__name__].imports), {module.__name__}
        while pending:
            seen.add(name := pending.pop())
            if source := _find(name, own_root):
                sources[name] = source
                pending |= source.imports - seen
        for each in sources.values():
            if each.was_modified or (check_again and is_modified(each.path)):
                return None
    except OSError:
        return None
    parts = (name.encode() + sources[name].digest for name in sorted(sources))
    return hashlib.sha256(b"".join(parts)).digest()


@cache
def _find(name: str, own_root: Path | None) -> _SourceFile | None:
    """None for a name that is another library's, that is no module's, or that cannot matter."""
    root = _PACKAGE_ROOT if name.partition(".")[0] == _PACKAGE else own_root
    if root is None or name.startswith(_FOR_USERS_FORMULAS):
        return None
    stem = os.path.join(root, *name.split("."))
    for path, package in ((f"{stem}/__init__.py", name), (f"{stem}.py", name.rpartition(".")[0])):
        if os.path.isfile(path):
            return _read(Path(path), package)
    return None


@cache
def _read(path: Path, package: str) -> _SourceFile:
    content = path.read_bytes()
    text = "\n" + content.decode(errors="replace").replace("\r\n", "\n")
    imports = frozenset(_imported_names(_TYPE_CHECKING_BLOCK.sub("", text), package))
    digest = hashlib.sha256(content).digest()
    return _SourceFile(str(path), digest, imports, is_modified(str(path)))


def _imported_names(text: str, package: str) -> Iterator[str]:
    """The full names of all that the text imports, and of the packages that this binds."""
    for dots, origin, names in _IMPORT.findall(text):
        words = re.findall(r"\w[\w.]*", names)
        if dots or origin:
            parent = package.rsplit(".", len(dots) - 1)[0] if dots else ""
            origin = ".".join(filter(None, (parent, origin)))
            yield origin
            yield from (f"{origin}.{word}" for word in words)
        else:
            for parts in (word.split(".") for word in words):
                yield from (".".join(parts[: k + 1]) for k in range(len(parts)))
