"""Tells the name of a sequence of frames, such as `frame_%04d.png`, from an ordinary file name.

`#`, `%` and braces are common in ordinary names, so only a few forms stand for a frame number.
Folders are never searched for them.
"""

import re
from pathlib import Path
from typing import NamedTuple, Self

# The forms that nobody writes by accident: %04d, {:04}, {:04d} and ####.
_EXPLICIT = re.compile(r"%0(?P<printf>\d+)d|\{:0(?P<format>\d+)d?\}|#{4,}")
# %d, ## and ###, unless they run into a word or a number, as in `100%done` and `##1`, or a space
# sets them apart, as in `## notes` and `logo ##`.
_AMBIGUOUS = re.compile(r"(?<![\s#])(?:%d|#{2,3})(?![^\W_]|[\s#])")


class FramePattern(NamedTuple):
    """A path whose name has a placeholder for the frame number between `prefix` and `suffix`."""

    path: Path
    prefix: str
    digits: int
    suffix: str
    is_ambiguous: bool  # the placeholder could also be part of an ordinary name

    @classmethod
    def parse(cls, path: Path) -> Self | None:
        """The pattern in a path's last part, or None if that is an ordinary name."""
        name = path.name
        if match := _EXPLICIT.search(name):
            digits = int(match["printf"] or match["format"] or len(match[0]))
        elif path.suffix.lower() == ".png" and (match := _AMBIGUOUS.search(name)):
            digits = match[0].count("#")
        else:
            return None
        return cls(path, name[: match.start()], digits, name[match.end() :], match.re is _AMBIGUOUS)

    def frame_path(self, frame: int) -> Path:
        return self.path.with_name(f"{self.prefix}{str(frame).zfill(self.digits)}{self.suffix}")

    def check_overwrites(self, frame_count: int) -> None:
        """Refuse to let an ambiguous pattern replace anything but the frames of an earlier film.

        Those are numbered from 0 without a gap.
        """
        if not self.is_ambiguous:
            return
        existing = (frame for frame in range(frame_count) if self.frame_path(frame).exists())
        for expected, frame in enumerate(existing):
            if frame != expected:
                raise FileExistsError(
                    f"{self.path} names numbered frames, and one would replace "
                    f"{self.frame_path(frame)}, which is not from an earlier film. Choose another "
                    f"name, or write {self.prefix}%0{max(self.digits, 1)}d{self.suffix} to allow it"
                )
