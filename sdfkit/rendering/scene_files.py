"""Finds the scene that a command names: a gallery piece, a Python file or a shader file."""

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
from .image import Renderable
from .shadertoy.shader import SUFFIXES, Shader
from .user_errors import explain_error, is_user_file

_loading: list[Path] = []  # the Python files that are being run just now
_user_modules: dict[Path, list[str]] = {}  # by scene file, the modules that it last imported


class SceneError(ValueError):
    """A scene could not be found or loaded."""


def pieces() -> dict[str, Path]:
    """The gallery's files, by name."""
    files = sorted(shipped("gallery").glob("[!_]*.py"))
    return {path.stem.replace("_", "-"): path for path in files}


def locate(name: str) -> Path:
    """The file of this name, or else that of the gallery piece."""
    if Path(name).is_file():
        return Path(name).absolute()
    known, wanted = pieces(), name.strip().lower().replace("_", "-")
    if wanted in known:
        return known[wanted]
    similar = get_close_matches(wanted, known, 1)
    advice = f"Did you mean {similar[0]}?" if similar else f"The pieces are {', '.join(known)}."
    raise SceneError(f"there is no file or gallery piece named {name!r}. {advice}")


def load(path: Path, textures: Mapping[str, str] | None = None) -> Renderable:
    """A shader file's shader, or a Python file's `scene`."""
    if path.suffix.lower() in SUFFIXES:
        return Shader.load(path, textures=textures)
    if path.suffix.lower() != ".py":
        raise SceneError(f"{path} is not a scene: its name must end in .py, {', '.join(SUFFIXES)}")
    return names_in(path)["scene"]


def names_in(path: Path) -> dict[str, Any]:
    """Run a Python scene file, and return its global variables."""
    note_use(path)
    with _as_a_script(path):
        try:
            names = runpy.run_path(str(path), run_name="__scene__")
        except Exception as error:
            for file in _files_to_watch(error):
                note_use(file)
            raise SceneError(explain_error(error)) from error
    if "scene" not in names:
        raise SceneError(f"{path} must define `scene`, as in: scene = sk.sphere(1)")
    return names


def is_loading() -> bool:
    """Whether the caller is part of a scene file that is being run by `load`."""
    return bool(_loading)


@contextmanager
def _as_a_script(path: Path) -> Iterator[None]:
    """Lets a scene file import its neighbours, and reads those anew each time that it runs."""
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    for name in _user_modules.pop(path, ()):
        sys.modules.pop(name, None)
    importlib.invalidate_caches()
    linecache.checkcache()
    before, writes_no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # a .pyc is dated to the second, too coarse for quick saves
    _loading.append(path)
    try:
        yield
    finally:
        _loading.pop()
        sys.dont_write_bytecode = writes_no_bytecode
        files = {
            name: getattr(sys.modules[name], "__file__", None) or ""
            for name in set(sys.modules) - before
        }
        _user_modules[path] = [name for name, file in files.items() if is_user_file(file)]
        for name in _user_modules[path]:
            note_use(Path(files[name]))


def _files_to_watch(error: BaseException) -> list[Path]:
    """The user's files that an error points at, and a missing file that it asks for."""
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    files.append(getattr(error, "filename", None) or "")
    if isinstance(error, ModuleNotFoundError) and error.name:
        files.append(str(_loading[-1].parent.joinpath(*error.name.split("."))) + ".py")
    return [Path(file) for file in files if is_user_file(str(file))]
