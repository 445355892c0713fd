"""Reads the triangles that a 3MF file builds, in millimetres.

It follows components, also into the other parts that slicers write by the production extension.
"""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np

from ..convert.writers.three_mf import CORE, MODEL_RELATIONSHIP, RELATIONSHIPS_PART, UNITS
from ..kernels import Array

MAX_BYTES = 2**31  # of XML, once unpacked
MAX_FACES = 2**24  # counting each use of an object
MAX_PLACEMENTS = 2**17  # uses of objects

_PATH = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06 path"
_MILLIMETERS = dict(UNITS.values())
_IDENTITY = "1 0 0 0 1 0 0 0 1 0 0 0"
_NOT_PARTS = ("support", "solidsupport", "other")  # types of object

Attributes = dict[str, str]


class _Use(NamedTuple):
    part: str
    id: int
    transform: Array  # 4 x 4, for rows of points in millimetres


@dataclass
class _Object:
    is_part: bool
    scale: float
    coordinates: "array[float]" = field(default_factory=lambda: array("d"))
    indices: "array[int]" = field(default_factory=lambda: array("q"))
    components: list[_Use] = field(default_factory=list)


class _Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._bytes_left = archive, MAX_BYTES
        self._entries = {_part_name(each.filename): each for each in archive.infolist()}
        self._objects: dict[str, dict[int, _Object]] = {}

    def elements(self, part: str) -> Iterator[tuple[str, Attributes]]:
        """Each start tag of a part, as its namespace and name with a space between them."""
        if part not in self._entries:
            raise ValueError(f"it has no part {part!r}")
        self._bytes_left -= self._entries[part].file_size
        if self._bytes_left < 0:
            raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB")
        found: list[tuple[str, Attributes]] = []
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = lambda *element: found.append(element)
        parser.StartDoctypeDeclHandler = _refuse_doctype
        with self._archive.open(self._entries[part]) as stream:
            while chunk := stream.read(2**20):
                parser.Parse(chunk)
                yield from found
                found.clear()
        parser.Parse(b"", True)
        yield from found

    def read_model(self, part: str) -> list[_Use]:
        """Notes a part's objects, and gives the items of its build."""
        objects = self._objects[part] = {}
        items, scale, current = [], 1.0, _Object(False, 1)
        for tag, given in self.elements(part):
            try:
                match tag.removeprefix(f"{CORE} "):
                    case "vertex":
                        current.coordinates.extend([float(given[each]) for each in "xyz"])
                    case "triangle":
                        current.indices.extend([int(given[each]) for each in ("v1", "v2", "v3")])
                    case "model":
                        scale = _millimeters(given.get("unit", "millimeter"))
                    case "object":
                        current = _Object(given.get("type") not in _NOT_PARTS, scale)
                        objects[int(given["id"])] = current
                    case "component":
                        current.components.append(_use(part, given, scale))
                    case "item":
                        items.append(_use(part, given, scale))
            except KeyError as error:
                raise ValueError(f"a <{tag.split()[-1]}> has no {error}") from None
        return items

    def find(self, use: _Use) -> _Object:
        if use.part not in self._objects:
            self.read_model(use.part)
        if use.id not in self._objects[use.part]:
            raise ValueError(f"it uses the object {use.id}, which is not there")
        return self._objects[use.part][use.id]


def read_3mf(file: BinaryIO) -> tuple[Array, Array]:
    """The vertices and faces of all the items of its build."""
    with ZipFile(file) as archive:
        package = _Package(archive)
        relationships = [given for _, given in package.elements(RELATIONSHIPS_PART)]
        roots = [each for each in relationships if each.get("Type") == MODEL_RELATIONSHIP]
        if not roots:
            raise ValueError("it names no model")
        placed = _placed(package, package.read_model(_part_name(roots[0].get("Target", ""))))
    if not placed:
        raise ValueError("it holds no faces")
    vertices, faces, count = [], [], 0
    for each, transform in placed:
        points, corners = np.reshape(each.coordinates, (-1, 3)), np.reshape(each.indices, (-1, 3))
        if not 0 <= corners.min() <= corners.max() < len(points):
            raise ValueError("a face names a vertex that is not there")
        vertices.append(points * each.scale @ transform[:3, :3] + transform[3, :3])
        faces.append(count + (corners[:, ::-1] if np.linalg.det(transform) < 0 else corners))
        count += len(points)
    return np.concatenate(vertices), np.concatenate(faces)


def _placed(package: _Package, pending: list[_Use]) -> list[tuple[_Object, Array]]:
    """Each use of an object that has faces, with its whole transform."""
    placed, uses, size = [], len(pending), 0
    while pending:
        use = pending.pop()
        found = package.find(use)
        if not found.is_part:
            continue
        uses += len(found.components)
        size += max(len(found.indices), len(found.coordinates)) // 3
        if uses > MAX_PLACEMENTS:
            raise ValueError(
                f"an object holds itself, or objects are used over {MAX_PLACEMENTS:,} times"
            )
        if size > MAX_FACES:
            raise ValueError(f"it builds more than {MAX_FACES:,} faces")
        if found.indices:
            placed.append((found, use.transform))
        pending += [c._replace(transform=c.transform @ use.transform) for c in found.components]
    return placed[::-1]


def _use(part: str, given: Attributes, scale: float) -> _Use:
    numbers = np.array(given.get("transform", _IDENTITY).split(), float)
    if len(numbers) != 12:
        raise ValueError(f"a transform has {len(numbers)} numbers, not 12")
    transform = np.eye(4)
    transform[:, :3] = numbers.reshape(4, 3)
    transform[3, :3] *= scale
    target = _part_name(given[_PATH]) if _PATH in given else part
    return _Use(target, int(given["objectid"]), transform)


def _millimeters(unit: str) -> float:
    if unit not in _MILLIMETERS:
        raise ValueError(f"its unit {unit!r} is not one of {', '.join(_MILLIMETERS)}")
    return _MILLIMETERS[unit]


def _part_name(path: str) -> str:
    """Names of parts are URIs, and do not differ by case."""
    return unquote(path).lstrip("/").lower()


def _refuse_doctype(*_: object) -> None:
    raise ValueError("it declares a document type, which 3MF forbids")
