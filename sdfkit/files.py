"""Where the shipped folders lie, how files are written safely, and which have been read."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

PathLike = str | os.PathLike[str]


def shipped(folder: str) -> Path:
    """`gallery` or `shaders`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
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
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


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
    if (used := _used.get()) is not None:
        used.add(path)
