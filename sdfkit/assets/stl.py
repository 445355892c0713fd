"""Reads STL, binary or as text."""

from typing import BinaryIO

import numpy as np

from ..convert.mesh import STL_FACE, STL_HEADER
from ..kernels import Array
from .mesh_text import decoded, numbers_in, text_of
from .polygons import triangulated

_FIRST_FACE = STL_HEADER + 4
_OPENING = 1024  # bytes that tell text from binary, whose header may start with "solid" too


def read_stl(file: BinaryIO) -> tuple[Array, Array]:
    content = file.read()
    count = int.from_bytes(content[STL_HEADER:_FIRST_FACE], "little")
    end, opening = _FIRST_FACE + STL_FACE.itemsize * count, decoded(content[:_OPENING])
    if len(content) != end and "\0" not in opening and opening.lstrip()[:5].lower() == "solid":
        return _read_text(text_of(content).lower())
    if len(content) < end:
        raise ValueError(
            f"it is cut short, or of another kind: it is neither text that starts with 'solid', "
            f"nor binary with the {count:,} faces that its header counts"
        )
    if len(content) >= end + STL_FACE.itemsize and _is_face(content, end):
        raise ValueError(f"its header counts {count:,} faces, and more follow them")
    corners = np.frombuffer(content, STL_FACE, count, _FIRST_FACE)["corners"]
    return corners.astype(float).reshape(-1, 3), np.arange(3 * count).reshape(-1, 3)


def _is_face(content: bytes, offset: int) -> bool:
    """Tells a face from padding or text by its normal, which has a length of 1 or 0."""
    face = np.frombuffer(content, STL_FACE, 1, offset)[0]
    length = sum(each * each for each in face["normal"].tolist()) ** 0.5
    return bool((abs(length - 1) < 0.01 or length == 0) and any(face["corners"].ravel().tolist()))


def _read_text(text: str) -> tuple[Array, Array]:
    *facets, rest = text.split("endloop")
    if "endsolid" not in rest or "endfacet" in rest.partition("endsolid")[2]:
        raise ValueError("it is cut short: it must run from 'solid' to 'endsolid'")
    loops = [each[each.rfind("loop") + 4 :] for each in facets]
    sizes = np.array([each.count("vertex") for each in loops], np.int64)
    numbers = numbers_in(each.replace("vertex", "") for each in loops)
    if len(numbers) != 3 * sizes.sum():
        raise ValueError("a vertex is not three numbers")
    vertices = numbers.reshape(-1, 3)
    return vertices, triangulated(vertices, np.arange(len(vertices)), sizes)
