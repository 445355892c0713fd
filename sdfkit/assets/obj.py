"""Reads the polygons of a Wavefront OBJ."""

import re
from typing import BinaryIO

import numpy as np

from ..kernels import Array
from .mesh_text import numbers_in, points_in, text_of, word_counts
from .polygons import triangulated

_REFUSED = {"surf": "a free-form surface", "call": "another file"}


def read_obj(file: BinaryIO) -> tuple[Array, Array]:
    text = re.sub(r"#.*", "", text_of(file.read()).lower())
    # Before a line of geometry, a backslash is the end of a name, as it often is in Shift JIS.
    text = "\n" + re.sub(r"\\[ \t]*\n(?![ \t]*[vf][ \t])", " ", text).rstrip()
    if found := re.search(rf"\n[ \t]*({'|'.join(_REFUSED)})[ \t]", text):
        raise ValueError(f"it holds {_REFUSED[found[1]]} ('{found[1]}'), which is not supported")
    if re.fullmatch(r"\s*[fv](\s+\S+){0,2}", text.rpartition("\n")[2]):
        raise ValueError("it is cut short, in the middle of a line")
    vertices, polygons = points_in(_arguments("v", text)), _arguments("f", text)
    sizes = word_counts(polygons)
    # A corner is vertex/texture/normal. It counts from 1, or back from the last vertex so far.
    corners = numbers_in(re.sub(r"/\S*", "", "\n".join(polygons)).split("\n"))
    if (corners < 0).any():
        is_vertex = np.array(re.findall(r"\n[ \t]*([vf])[ \t]+\S", text)) == "v"
        corners += (corners < 0) * np.repeat(np.cumsum(is_vertex)[~is_vertex] + 1, sizes)
    return vertices, triangulated(vertices, corners - 1, sizes)


def _arguments(keyword: str, text: str) -> list[str]:
    """The rest of each line that starts with the keyword."""
    return re.findall(rf"\n[ \t]*{keyword}[ \t]+(\S.*)", text)
