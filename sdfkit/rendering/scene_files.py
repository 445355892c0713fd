"""Finds the scene that a command names: a gallery piece, a Python file or a GLSL file."""

import importlib
import linecache
import runpy
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..support.files import note_use, shipped
from .shadertoy.shader import SUFFIXES, Shader

loading: list[Path] = []  # the Python files that are being run just now
_imported: dict[Path, list[str]] = {}


class SceneError(ValueError):
    """A scene could not be found or loaded."""


def pieces() -> dict[str, Path]:
    """The gallery's files, by name."""
    files = sorted(shipped("gallery").glob("[!_]*.py"))
    return {path.stem.replace("_", "-"): path for path in files}


def locate(name: str) -> Path:
    if Path(name).is_file():
        return Path(name).absolute()
    known, wanted = pieces(), name.strip().lower().replace("_", "-")
    if wanted in known:
        return known[wanted]
    near = get_close_matches(wanted, known, 1)
    advice = f"Did you mean {near[0]}?" if near else f"The pieces are {', '.join(known)}."
    raise SceneError(f"there is no file or gallery piece named {name!r}. {advice}")


def load(path: Path, textures: Mapping[str, str] | None = None) -> Any:
    """A GLSL file's shader, or a Python file's `scene`."""
    if path.suffix.lower() in SUFFIXES:
        return Shader.load(path, textures=textures)
    if path.suffix.lower() != ".py":
        raise SceneError(f"{path} is not a scene: its name must end in .py, {', '.join(SUFFIXES)}")
    return names_in(path)["scene"]


def names_in(path: Path) -> dict[str, Any]:
    """All that a Python scene defines."""
    note_use(path)
    with _as_a_script(path):
        try:
            names = runpy.run_path(str(path), run_name="__scene__")
        except Exception as error:
            for file in _files_in(error):
                note_use(file)
            raise SceneError(explain(error)) from error
    if "scene" not in names:
        raise SceneError(f"{path} must define `scene`, as in: scene = sk.sphere(1)")
    return names


@contextmanager
def _as_a_script(path: Path) -> Iterator[None]:
    """With its folder on the import path, and the modules that it imported last time forgotten."""
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    for name in _imported.pop(path, ()):
        sys.modules.pop(name, None)
    importlib.invalidate_caches()
    linecache.checkcache()
    before, writes_no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # it is dated to the second, too coarse for two quick saves
    loading.append(path)
    try:
        yield
    finally:
        loading.pop()
        sys.dont_write_bytecode = writes_no_bytecode
        files = {
            name: getattr(sys.modules[name], "__file__", None) or ""
            for name in set(sys.modules) - before
        }
        _imported[path] = [name for name, file in files.items() if _is_users(file)]
        for name in _imported[path]:
            note_use(Path(files[name]))


def _files_in(error: BaseException) -> list[Path]:
    """The user's files that an error points at, or that would mend it by appearing."""
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    files.append(getattr(error, "filename", None) or "")
    if isinstance(error, ModuleNotFoundError) and error.name:
        files.append(str(loading[-1].parent.joinpath(*error.name.split("."))) + ".py")
    return [Path(file) for file in files if _is_users(str(file))]


def explain(error: BaseException) -> str:
    """One message for an error, which starts with the user's file and line if there is one."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _is_users(frame.f_code.co_filename)
    ]
    place = "{}, line {}: ".format(*frames[-1]) if frames else ""
    if not place or str(error).startswith(frames[-1][0]):
        return str(error) or type(error).__name__
    return f"{place}{type(error).__name__}: {error}"


def _is_users(file: str) -> bool:
    path = Path(file)
    installed = (Path(__file__).parents[1], Path(traceback.__file__).parent)
    is_library = "site-packages" in path.parts or any(map(path.is_relative_to, installed))
    return path.suffix.lower() == ".py" and not is_library
