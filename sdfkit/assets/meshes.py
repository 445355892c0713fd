"""`Mesh`, and mesh files, which trimesh reads and writes."""

import io
import re
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..formula import function
from ..kernels import Array
from ..lang.hints import Vec3
from ..lang.inputs import Settings
from ..math.color import srgb_to_linear
from ..math.vectors import cross, normalize
from ..shape import Shape
from ..support.files import PathLike, extra, reading, replacing

FORMATS = ("stl", "obj", "ply", "glb")

_STL_HEADER = 80  # bytes, before the number of faces
_STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
_FACES_AT_ONCE = 2**16


def format_of(path: PathLike) -> str:
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise ValueError(
            f"{path} is not the name of a mesh: it must end in .stl, .obj, .ply or .glb"
        )
    return format


def writable_format(path: PathLike) -> str:
    if (format := format_of(path)) != "stl":
        extra("trimesh")
    return format


@function
def _face_normal(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    return normalize(cross(b - a, c - a))


class Mesh:
    """A closed manifold. Seen from outside, the corners of each face run counter-clockwise."""

    def __init__(self, vertices: Array, faces: Array, shape: Shape, settings: Settings) -> None:
        self.vertices, self.faces = vertices, faces
        self._shape, self._settings = shape, settings

    @cached_property
    def normals(self) -> Array:
        """The shape's, at each vertex."""
        return self._shape.normal(self.vertices, params=self._settings)

    @cached_property
    def colors(self) -> Array:
        """The shape's at each vertex, in sRGB from 0 to 1."""
        return self._shape.field.color(self.vertices, params=self._settings).clip(0, 1)

    def save(self, path: PathLike) -> None:
        """As .stl, or with normals and any colours as .obj, .ply or .glb."""
        format = writable_format(path)
        with replacing(path) as draft, draft.open("wb") as file:
            if format == "stl":
                self._write_stl(file)
            else:
                self._for_trimesh(format).export(file, format, **_WITH_NORMALS[format])

    def _write_stl(self, file: BinaryIO) -> None:
        """A few faces at a time. trimesh would take 400 bytes for each, and ten times as long."""
        file.write(b"sdfkit".ljust(_STL_HEADER) + len(self.faces).to_bytes(4, "little"))
        for start in range(0, len(self.faces), _FACES_AT_ONCE):
            corners = self.vertices.take(self.faces[start : start + _FACES_AT_ONCE], axis=0)
            records = np.zeros(len(corners), _STL_FACE)
            records["corners"], records["normal"] = corners, _face_normal(*corners.swapaxes(0, 1))
            file.write(records.data)

    def _for_trimesh(self, format: str) -> Any:
        colors = None
        if self._shape.node.has_color:
            colors = np.rint(
                (srgb_to_linear(self.colors) if format == "glb" else self.colors) * 255
            ).astype(np.uint8)
        return extra("trimesh").Trimesh(
            self.vertices,
            self.faces,
            vertex_normals=self.normals,
            vertex_colors=colors,
            process=False,
        )

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices):,} vertices and {len(self.faces):,} faces>"


_WITH_NORMALS: dict[str, dict[str, Any]] = {
    "obj": {"include_normals": True, "digits": 16, "header": None},
    "ply": {"vertex_normal": True},
    "glb": {"include_normals": True},
}


def read_mesh(path: PathLike) -> tuple[Array, Array]:
    """Vertices and faces, with the placements of a scene applied."""
    format, trimesh = format_of(path), extra("trimesh")
    with reading(path, format.upper()) as file:
        content = _checked(file.getvalue(), format)
        options = {"process": False, "skip_materials": True, "resolver": {}}
        try:
            scene = trimesh.load_scene(io.BytesIO(content), format, **options)
        except (ValueError, LookupError, NameError) as error:  # which name only its own workings
            raise ValueError(f"it is malformed or cut short ({error})") from error
        for each in scene.geometry.values():
            _check_counts(each.metadata.get("_ply_raw", {}))
        mesh = scene.to_mesh()
        if not len(mesh.faces):
            raise ValueError("it holds no faces")
        if not 0 <= mesh.faces.min() <= mesh.faces.max() < len(mesh.vertices):
            raise ValueError("a face names a vertex that is not there")
        return np.asarray(mesh.vertices), np.asarray(mesh.faces)


def _check_counts(elements: dict[str, Any]) -> None:
    """Of a PLY file, which trimesh would read in part."""
    for name, element in elements.items():
        data, promised = element.get("data", ()), element["length"]
        if len(next(iter(data.values()), ()) if isinstance(data, dict) else data) < promised:
            raise ValueError(f"it is cut short: its header promises {promised:,} of {name}")


def _checked(content: bytes, format: str) -> bytes:
    """Refuses what trimesh would read in part, and evens out text that it would misread."""
    if format == "glb" and not content.startswith(b"glTF"):
        raise ValueError("it does not start with 'glTF'")
    if format == "glb" and len(content) < int.from_bytes(content[8:12], "little"):
        raise ValueError("it is cut short")
    count = int.from_bytes(content[_STL_HEADER : _STL_HEADER + 4], "little")
    if format == "glb" or (
        format == "stl" and len(content) == _STL_HEADER + 4 + _STL_FACE.itemsize * count
    ):
        return content
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if format == "ply":
        if not content.lower().startswith(b"ply"):
            raise ValueError("it does not start with 'ply'")
        header, mark, data = content.partition(b"end_header")
        return header.decode("ascii", "ignore").encode() + mark + data  # comments may be anything
    if b"\0" in content:
        raise ValueError("it is neither text nor whole: it is cut short, or of another kind")
    text = re.sub(r"[ \t]+", " ", content.decode("ascii", "ignore").lower())
    if format == "stl" and not (
        text.startswith("solid") and text.rfind("endsolid") > text.rfind("facet ")
    ):
        raise ValueError(
            "it must run from 'solid' to 'endsolid': it is cut short, or of another kind"
        )
    lines = list(filter(None, map(str.strip, text.splitlines())))
    if format == "obj" and lines and re.fullmatch(r"[fv]( \S+){0,2}", lines[-1]):
        raise ValueError("it is cut short, in the middle of a line")
    return "\n".join(lines).encode()
