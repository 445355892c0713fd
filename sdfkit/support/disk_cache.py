"""A cache of bytes on disk, which processes may share and which can only ever save time.

An entry is one file, named after a hash of its key. It holds a checksum of the key and the value,
and then the value. So a file that is cut short, damaged, or moved to another entry's name reads as
missing, and the next write mends it. Files are replaced atomically, so no lock is needed.

Measuring a folder of thousands of entries costs far more than a write, and processes share no
running total. So a write trims the folder only by chance, in proportion to its size.
"""

import hashlib
import os
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

_MAX_BYTES = 2**28
_TRIM_INTERVAL = 1 / 128  # the share of the limit that is written between two trims, on average
_HEADROOM = 8 * _TRIM_INTERVAL  # what a trim leaves free; one interval in 3,000 is longer than this
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_OWN_FILE = re.compile(r"[0-9a-f]{64}\.(entry|[0-9a-f]+\.draft)")  # no other file is ever deleted

_chance = secrets.SystemRandom()  # which leaves the user's seeded generator alone


class DiskCache:
    """Entries go to the first of `folders` that takes them, and are looked for in all.

    When a folder's entries near `max_bytes`, the least recently used are deleted.
    """

    def __init__(self, folders: Sequence[Path], max_bytes: int = _MAX_BYTES) -> None:
        self.folders, self.max_bytes = folders, max_bytes

    def __contains__(self, key: bytes) -> bool:
        """Whether the key has a file, which `get` may yet find to be damaged."""
        return any(os.path.exists(folder / _file_name(key)) for folder in self.folders)

    def get(self, key: bytes) -> bytes | None:
        """The value that was stored under this key, or None."""
        for folder in self.folders:
            path = folder / _file_name(key)
            try:
                content = path.read_bytes()
            except OSError:
                continue
            checksum, value = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == _checksum(key, value):
                with suppress(OSError):
                    os.utime(path)  # marks it as recently used
                return value
        return None

    def put(self, key: bytes, value: bytes) -> bool:
        """Stores the value if it can, and says whether it could."""
        content = _checksum(key, value) + value
        for folder in self.folders:
            with suppress(OSError):
                folder.mkdir(0o700, parents=True, exist_ok=True)
                _write_atomically(folder / _file_name(key), content)
                if _chance.random() * _TRIM_INTERVAL * self.max_bytes < len(content):
                    self._trim(folder)
                return True
        return False

    def _trim(self, folder: Path) -> None:
        files = []
        for file in os.scandir(folder):
            if _OWN_FILE.fullmatch(file.name):
                with suppress(OSError):  # another process may have deleted it
                    files.append((file.stat().st_mtime_ns, file.stat().st_size, file.path))
        total = 0
        for _, size, path in sorted(files, reverse=True):
            total += size
            if total > (1 - _HEADROOM) * self.max_bytes:
                with suppress(OSError):
                    os.unlink(path)


def user_cache() -> DiskCache:
    """The cache for compiled code, in the folder that the environment names or else the user's."""
    if folder := os.environ.get("SDFKIT_CACHE_DIR"):
        return DiskCache([Path(os.path.expanduser(folder)).absolute()])
    if folder := os.environ.get("NUMBA_CACHE_DIR"):
        return DiskCache([Path(folder, "sdfkit").absolute()])
    folders = [Path(__file__).parents[1] / "__pycache__"]  # for an account that has no home
    with suppress(RuntimeError):  # which platformdirs raises if it finds no home
        folders.insert(0, platformdirs.user_cache_path("sdfkit", appauthor=False))
    return DiskCache([folder for folder in folders if folder.is_absolute()])


def _file_name(key: bytes) -> str:
    return f"{hashlib.sha256(key).hexdigest()}.entry"


def _checksum(key: bytes, value: bytes) -> bytes:
    return hashlib.sha256(hashlib.sha256(key).digest() + value).digest()


def _write_atomically(path: Path, content: bytes) -> None:
    """Unlike `files.replacing`, it follows no link, and keeps no permissions of the old file."""
    draft = path.with_suffix(f".{secrets.token_hex(6)}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
