"""Where the shipped folders lie, and how files are read and written safely."""

import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

PathLike = str | os.PathLike[str]


def shipped(folder: str) -> Path:
    """The path of `gallery` or `shaders`: in the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only once the writing has succeeded."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {target.parent}")
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")
    draft = target.with_name(f".{secrets.token_hex(6)}{target.suffix}")
    try:
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        put_in_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def put_in_place(draft: Path, target: Path) -> None:
    """Moves finished work to its name, or if that is refused, to a free one that the error gives.

    Windows does not replace a file that a viewer holds open.
    """
    try:
        draft.replace(target)
    except PermissionError as error:
        names = (target.with_stem(f"{target.stem} ({n})") for n in count(2))
        spare = next(name for name in names if not os.path.lexists(name))
        draft.replace(spare)
        raise PermissionError(
            f"cannot replace {target}, which may be open in another program: "
            f"the result is in {spare}"
        ) from error


class AssetError(ValueError):
    """A file does not hold what its name says."""


@contextmanager
def reading(path: PathLike, kind: str) -> Iterator[io.BytesIO]:
    """A file's bytes, without its name, so that no parser can look for others beside it.

    Parsers fail in every way on a broken file. Each failure becomes one error that names it.
    """
    note_use(Path(path).absolute())
    content = Path(path).read_bytes()
    try:
        if not content.strip():
            raise ValueError("the file is empty")
        yield io.BytesIO(content)
    except (ImportError, MemoryError):
        raise
    except Exception as error:
        raise AssetError(
            f"cannot read {path} as {kind}: {error or type(error).__name__}"
        ) from error


def extra(module: str, *, advice: str = "", error: type[Exception] = ModuleNotFoundError) -> Any:
    """Imports an optional dependency, or raises an error that says how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError:
        advice = advice or f"This needs it: pip install {module}"
        raise error(f"{module} is not installed. {advice}") from None


_used: ContextVar[set[Path] | None] = ContextVar("used", default=None)


@contextmanager
def files_used() -> Iterator[set[Path]]:
    """Collects the files that a scene is made from while it loads, so that they can be watched."""
    used: set[Path] = set()
    token = _used.set(used)
    try:
        yield used
    finally:
        _used.reset(token)


def note_use(path: Path) -> None:
    """Adds a file to those that `files_used` is collecting, if it is."""
    if (used := _used.get()) is not None:
        used.add(path)
