"""Turns an exception from a user's scene into one message that points at the user's own line."""

import traceback
from pathlib import Path


def explain_error(error: BaseException) -> str:
    """One message for an error, which starts with the user's file and line if there is one."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_user_file(frame.f_code.co_filename)
    ]
    place = "{}, line {}: ".format(*frames[-1]) if frames else ""
    if not place or str(error).startswith(frames[-1][0]):
        return str(error) or type(error).__name__
    return f"{place}{type(error).__name__}: {error}"


def is_user_file(file: str) -> bool:
    """Whether this is Python source outside sdfkit, the standard library and site-packages."""
    path = Path(file)
    installed = (Path(__file__).parents[1], Path(traceback.__file__).parent)
    is_library = "site-packages" in path.parts or any(map(path.is_relative_to, installed))
    return path.suffix.lower() == ".py" and not is_library
