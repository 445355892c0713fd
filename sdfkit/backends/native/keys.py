"""The keys under which this package's machine code is kept."""

import hashlib
import secrets
import sys
from functools import cache

from ...support.sources import source_digest


def code_key(*parts: object, writer: str = __package__) -> bytes:
    """A key for IR that the module `writer` makes from `parts`, which hold only plain values."""
    return hashlib.sha256(_writer_digest(writer) + repr(parts).encode()).digest()


@cache
def _writer_digest(module: str) -> bytes:
    """Stands for the source that writes IR. If that is in doubt, no other process can match it."""
    return source_digest(sys.modules[module], check_again=True) or secrets.token_bytes(32)
