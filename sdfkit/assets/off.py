"""Reads Geomview's OFF, with a vertex or a polygon to a line."""

import re
from typing import BinaryIO

import numpy as np

from ..kernels import Array
from .mesh_text import decoded, numbers_in, points_in, word_counts
from .polygons import triangulated

# ST, C and N add numbers after each vertex. The keyword may be left out, or touch the counts.
_KEYWORD = re.compile(
    r"\s*(?:(?i:ST)?[CNc]{0,2}(?P<dimension>4?n?)(?i:OFF)\s*(?P<binary>(?i:BINARY))?)?"
)


def read_off(file: BinaryIO) -> tuple[Array, Array]:
    text = re.sub(r"#.*", "", decoded(file.read()))
    keyword = _KEYWORD.match(text)
    assert keyword, "all of it is optional"
    if keyword["dimension"] or keyword["binary"]:
        raise ValueError(f"the variant {keyword[0].strip()!r} is not supported")
    first, *lines = [each for each in text[keyword.end() :].split("\n") if each.strip()] or [""]
    if not (counts := re.fullmatch(r"\s*(\d+)\s+(\d+)(\s+\S+)?\s*", first)):
        raise ValueError("it does not start with 'OFF' and the numbers of vertices and faces")
    vertex_count, face_count = int(counts[1]), int(counts[2])
    if len(lines) < vertex_count + face_count:
        raise ValueError(
            f"it is cut short: its header promises a line for each of {vertex_count:,} vertices "
            f"and {face_count:,} faces"
        )
    vertices, polygons = points_in(lines[:vertex_count]), lines[vertex_count:][:face_count]
    # A polygon is its size, its corners, and perhaps a colour.
    numbers, lengths = numbers_in(polygons), word_counts(polygons)
    starts = np.cumsum(lengths) - lengths
    sizes = numbers[starts]
    if not ((sizes >= 0) & (sizes < lengths) & (sizes % 1 == 0)).all():
        raise ValueError("it is cut short or malformed: a face has fewer corners than it says")
    places = np.arange(len(numbers)) - np.repeat(starts, lengths)
    corners = numbers[(places > 0) & (places <= np.repeat(sizes, lengths))]
    return vertices, triangulated(vertices, corners, sizes.astype(np.int64))
