"""`Mesh`, and the writing of mesh files."""

from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..fields.analysis.normals import normal_at
from ..fields.field import Field, color_at
from ..formula import function
from ..lang.aliases import FloatArray
from ..lang.hints import Vec3
from ..lang.inputs import Settings
from ..math.color import srgb_to_linear
from ..math.vectors import cross, normalize
from ..support.files import PathLike, extra, replacing

FORMATS = ("stl", "obj", "ply", "glb")

STL_HEADER = 80  # bytes, before the number of faces
STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
_FACES_AT_ONCE = 2**16


def format_of(path: PathLike) -> str:
    """The mesh format that a file's suffix names."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise ValueError(
            f"{path} is not the name of a mesh: it must end in .stl, .obj, .ply or .glb"
        )
    return format


def writable_format(path: PathLike) -> str:
    """The same as `format_of`, but it also raises if writing needs a library that is missing."""
    if (format := format_of(path)) != "stl":
        extra("trimesh")
    return format


@function
def _face_normal(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    return normalize(cross(b - a, c - a))


class Mesh:
    """A closed manifold of triangles, as `Shape.mesh` gives it.

    `vertices` has shape (n, 3), and `faces` holds three indices into it for each triangle. Seen
    from outside, they run counter-clockwise.
    """

    def __init__(
        self, vertices: FloatArray, faces: NDArray[np.int32], field: Field, settings: Settings
    ) -> None:
        self.vertices, self.faces = vertices, faces
        self._field, self._settings = field, settings

    @cached_property
    def normals(self) -> FloatArray:
        """The shape's unit normal at each vertex."""
        return self._field.query(normal_at)(self.vertices, params=self._settings)

    @cached_property
    def colors(self) -> FloatArray:
        """The shape's colour at each vertex, in sRGB from 0 to 1."""
        return self._field.query(color_at)(self.vertices, params=self._settings).clip(0, 1)

    def save(self, path: PathLike) -> None:
        """Writes an .stl file, or an .obj, .ply or .glb file with normals and any colours."""
        format = writable_format(path)
        with replacing(path) as draft, draft.open("wb") as file:
            if format == "stl":
                self._write_stl(file)
            else:
                self._for_trimesh(format).export(file, format, **_WITH_NORMALS[format])

    def _write_stl(self, file: BinaryIO) -> None:
        """Writes in chunks. trimesh would take 400 bytes a face, and ten times as long."""
        file.write(b"sdfkit".ljust(STL_HEADER) + len(self.faces).to_bytes(4, "little"))
        for start in range(0, len(self.faces), _FACES_AT_ONCE):
            corners = self.vertices.take(self.faces[start : start + _FACES_AT_ONCE], axis=0)
            records = np.zeros(len(corners), STL_FACE)
            records["corners"], records["normal"] = corners, _face_normal(*corners.swapaxes(0, 1))
            file.write(records.data)

    def _for_trimesh(self, format: str) -> Any:
        colors = None
        if self._field.root.has_color:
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
