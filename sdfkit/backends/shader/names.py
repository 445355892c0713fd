"""Makes Python's names and users' text safe to write into a shader.

No name made here ends with an underscore. Such names are reserved for the shader code that wraps a
formula, so the two never clash.
"""

import re
import unicodedata


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def identifier(text: str) -> str:
    """Letters, digits and single underscores that read like `text`. It may still be reserved."""
    return "_".join(re.findall("[A-Za-z0-9]+", _ascii(text)))[:200] or "value"


def comment(text: str) -> list[str]:
    """`text` as comment lines.

    GLSL takes only ASCII, and a trailing backslash, or its trigraph, would continue the line.
    """
    lines = (re.sub(r"[^ -~]", " ", line) for line in _ascii(text).splitlines())
    # moderngl and three.js expand #include even inside a comment.
    safe = (re.sub(r"#+(?=\s*include)|\?+(?=\?/)", "", line) for line in lines)
    return [f"// {line}".rstrip("\\ ") for line in safe]
