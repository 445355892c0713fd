"""Reads the polygons and strips of a PLY.

The numbers of a text file are first put in an array, which then reads as a binary file of doubles.
"""

import re
import struct
from typing import BinaryIO, NamedTuple

import numpy as np

from ..kernels import Array
from .mesh_text import decoded, numbers_in
from .polygons import checked_indices, strip, triangulated

_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = """char uchar short ushort int uint float double
    int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64"""
_CODES = dict(zip(_TYPES.split(), "bBhHiIfd" + "bBhHiIqQefd", strict=True))  # of struct and NumPy
# Binary data may start with a byte that is a line end, so this takes only the header's own kind.
_HEADER_END = re.compile(rb"\n[ \t]*end_header[ \t]*\r?\n|\r[ \t]*end_header[ \t]*\r", re.I)


class _PlyProperty(NamedTuple):
    name: str
    code: str
    size_code: str | None  # of a list


class _PlyElement(NamedTuple):
    name: str
    rows: int
    properties: list[_PlyProperty]


class _PlyColumn(NamedTuple):
    values: Array  # of all rows, one after another
    sizes: Array  # how many each row has


def read_ply(file: BinaryIO) -> tuple[Array, Array]:
    tables = _tables(file.read())
    if not {"x", "y", "z"} <= tables.get("vertex", {}).keys():
        raise ValueError("it has no vertices with x, y and z")
    vertices = np.stack([tables["vertex"][each].values for each in "xyz"], axis=1, dtype=float)
    faces = [np.empty((0, 3), np.int64)]
    if polygons := _corners(tables, "face"):
        faces.append(triangulated(vertices, *polygons))
    if strips := _corners(tables, "tristrips"):
        corners = np.insert(strips.values.astype(np.int64), np.cumsum(strips.sizes), -1)
        for run in np.split(corners, np.flatnonzero(corners == -1) + 1):  # -1 ends a strip
            faces.append(strip(checked_indices(run[:-1], len(vertices))))
    return vertices, np.concatenate(faces)


def _corners(tables: dict[str, dict[str, _PlyColumn]], element: str) -> _PlyColumn | None:
    if not (table := tables.get(element)):
        return None
    if not (corners := table.get("vertex_indices") or table.get("vertex_index")):
        raise ValueError(f"its element {element!r} has no property 'vertex_indices'")
    return corners


def _tables(content: bytes) -> dict[str, dict[str, _PlyColumn]]:
    """Each element's properties, by name."""
    end = _HEADER_END.search(content)
    is_binary = end and re.search(rb"(?i)format\s+binary", content[: end.end()])
    start = end.end() if end and is_binary else len(content)
    text = decoded(content[:start]).lower().lstrip()
    if not text.startswith("ply"):
        raise ValueError("it does not start with 'ply'")
    header, *body = re.split(r"\n[ \t]*end_header\b", text, maxsplit=1)
    if not body:
        raise ValueError("it is cut short: its header has no 'end_header'")
    order, elements = _parse_header(header, bool(is_binary))
    data = memoryview(content)[start:] if is_binary else numbers_in(body[0].split("\n")).data
    data, tables = data.cast("B"), {}
    for element in elements:
        try:
            tables[element.name], size = _read_element(element, order, data)
        except struct.error:
            raise ValueError(
                f"it is cut short: its header promises {element.rows:,} of {element.name}"
            ) from None
        data = data[size:]
    if bytes(data).strip(b"\0 \r\n"):
        raise ValueError("it holds more data than its header describes")
    return tables


def _parse_header(header: str, is_binary: bool) -> tuple[str, list[_PlyElement]]:
    """The byte order, and the elements."""
    codes = _CODES if is_binary else dict.fromkeys(_CODES, "d")
    order, elements = "=", list[_PlyElement]()
    for line in header.split("\n"):
        match line.split():
            case ["format", name, *_] if name in _ORDERS and (name != "ascii") == is_binary:
                order = _ORDERS[name]
            case ["element", name, count] if count.isdigit():
                elements.append(_PlyElement(name, int(count), []))
            case ["property", "list", size, kind, name] if elements and {size, kind} <= {*codes}:
                elements[-1].properties.append(_PlyProperty(name, codes[kind], codes[size]))
            case ["property", kind, name] if elements and kind in codes:
                elements[-1].properties.append(_PlyProperty(name, codes[kind], None))
            case ["format" | "element" | "property", *_]:
                raise ValueError(f"its header has the malformed line {line.strip()!r}")
    return order, elements


def _read_element(
    element: _PlyElement, order: str, data: memoryview
) -> tuple[dict[str, _PlyColumn], int]:
    """Its columns, and their length in bytes. If all rows are like the first, it is one array."""
    if not (element.rows and element.properties):
        return {}, 0
    first, row_size = _read_rows(element._replace(rows=1), order, data)
    if row_size * element.rows > len(data):
        return _read_rows(element, order, data)
    columns, offset = {}, 0

    def take(code: str, count: int) -> Array:
        nonlocal offset
        dtype = np.dtype(order + code)
        found: Array = np.ndarray(
            (element.rows, count), dtype, data, offset, (row_size, dtype.itemsize)
        )
        offset += count * dtype.itemsize
        return found

    for (name, code, size_code), (_, (size,)) in zip(
        element.properties, first.values(), strict=True
    ):
        if size_code and (take(size_code, 1) != size).any():
            return _read_rows(element, order, data)
        columns[name] = _PlyColumn(take(code, size).ravel(), np.broadcast_to(size, element.rows))
    return columns, row_size * element.rows


def _read_rows(
    element: _PlyElement, order: str, data: memoryview
) -> tuple[dict[str, _PlyColumn], int]:
    """The same, a row at a time."""
    found = [(each, list[float](), list[int]()) for each in element.properties]
    widths, offset = {code: struct.calcsize(order + code) for code in _CODES.values()}, 0
    for _ in range(element.rows):
        for (_, code, size_code), values, sizes in found:
            size = 1
            if size_code:
                size = int(struct.unpack_from(order + size_code, data, offset)[0])
                offset += widths[size_code]
            values += struct.unpack_from(f"{order}{size}{code}", data, offset)
            sizes.append(size)
            offset += size * widths[code]
    columns = {each.name: _PlyColumn(np.array(a), np.array(b)) for each, a, b in found}
    return columns, offset
