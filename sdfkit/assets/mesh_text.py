"""The text of a mesh file, and the numbers in it."""

import io
import json
from collections.abc import Iterable
from itertools import chain

import numpy as np

from ..kernels import Array


def decoded(content: bytes) -> str:
    """UTF-8, 16 or 32, with any line ends. Names and comments may be in any other encoding."""
    text = io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content), "replace").read()
    return text.rstrip("\0")  # some writers pad their files


def text_of(content: bytes) -> str:
    """Decodes a file that must be text."""
    if "\0" in (text := decoded(content)):
        raise ValueError("it is binary, and not text")
    return text


def numbers_in(lines: Iterable[str]) -> Array:
    """All the numbers, in one row."""
    return np.fromiter(map(float, chain.from_iterable(map(str.split, lines))), float)


def word_counts(lines: list[str]) -> Array:
    return np.fromiter(map(len, map(str.split, lines)), np.int64, len(lines))


def points_in(lines: list[str]) -> Array:
    """The first three numbers of each line."""
    try:
        return np.loadtxt(lines, usecols=(0, 1, 2), ndmin=2) if lines else np.empty((0, 3))
    except ValueError as error:
        raise ValueError(f"a vertex is not three numbers: {error}") from None
