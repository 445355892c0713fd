"""Finds the scene that a command names: a gallery piece, or a Python file that defines `scene`."""

import runpy
import sys
import traceback
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from .files import shipped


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


def load(path: Path) -> Any:
    """Run the file, with its folder on the import path as for a script, and take its `scene`."""
    if path.suffix.lower() != ".py":
        raise SceneError(f"{path} is not a scene: its name must end in .py")
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    try:
        names = runpy.run_path(str(path), run_name="__scene__")
    except Exception as error:
        raise SceneError(explain(error)) from error
    if "scene" not in names:
        raise SceneError(f"{path} must define `scene`, as in: scene = sk.sphere(1)")
    return names["scene"]


def explain(error: BaseException) -> str:
    """One message for an error, which starts with the user's file and line if there is one."""
    if isinstance(error, SyntaxError):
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
    installed = (Path(__file__).parent, Path(traceback.__file__).parent)
    is_library = "site-packages" in path.parts or any(map(path.is_relative_to, installed))
    return path.suffix.lower() == ".py" and not is_library
