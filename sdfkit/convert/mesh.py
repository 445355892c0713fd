"""`Mesh`, and what goes into each kind of mesh file."""

from functools import cached_property, partial
from pathlib import Path
from typing import Any, BinaryIO, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ..fields.analysis.normals import normal_at
from ..fields.field import Field, at_points, color_at
from ..fields.nodes.booleans import DEFAULT_FINISH
from ..formula import Formula
from ..lang.aliases import FloatArray
from ..lang.inputs import Settings
from ..support.files import PathLike, replacing
from ..support.read_only import GuardedAttributes, read_only
from .writers.creases import FACES_AT_ONCE, face_normal, split_at_creases
from .writers.glb import write_glb
from .writers.mesh_data import MeshData, Shading
from .writers.obj_and_ply import write_obj, write_ply
from .writers.three_mf import UNITS, Units, write_3mf

Up = Literal["y", "z"]

FORMATS = ("stl", "3mf", "obj", "ply", "glb")

STL_HEADER = 80  # bytes, before the number of faces
STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])


def format_of(path: PathLike, formats: tuple[str, ...]) -> str:
    """Which of these mesh formats a file's suffix names."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in formats:
        endings = f".{', .'.join(formats[:-1])} or .{formats[-1]}"
        raise ValueError(f"{path} is not the name of a mesh: it must end in {endings}")
    return format


def writable_format(path: PathLike, up: Up, units: Units | None) -> str:
    """Checks the arguments of `Mesh.save`, and gives the format."""
    format = format_of(path, FORMATS)
    if not isinstance(up, str) or up not in get_args(Up):
        raise ValueError(f"save: up must be 'y' or 'z', got {up!r}")
    if units is not None and (not isinstance(units, str) or units not in UNITS):
        raise ValueError(f"save: units must be one of {', '.join(map(repr, UNITS))}, got {units!r}")
    if format == "glb" and up != "y":
        raise ValueError("save: a .glb always has y up, and a program with z up turns it by itself")
    return format


class Mesh(GuardedAttributes):
    """A closed manifold of triangles, as `Shape.mesh` gives it.

    `vertices` has shape (n, 3), and `faces` holds three indices into it for each triangle. Seen
    from outside, they run counter-clockwise. `save` writes them as they are then.
    """

    _WRITABLE = "vertices", "faces"

    def __init__(
        self, vertices: FloatArray, faces: NDArray[np.int32], field: Field, settings: Settings
    ) -> None:
        self.vertices, self.faces = vertices, faces
        self._field, self._settings = field, settings

    @cached_property
    def normals(self) -> FloatArray:
        """The shape's unit normal at each vertex."""
        return read_only(self._field.query(normal_at)(self.vertices, params=self._settings))

    @cached_property
    def colors(self) -> FloatArray:
        """The shape's colour at each vertex, in sRGB from 0 to 1."""
        colors = self._field.query(color_at)(self.vertices, params=self._settings)
        return read_only(colors.clip(0, 1))

    def save(self, path: PathLike, up: Up = "y", units: Units | None = None) -> None:
        """Writes an .stl, .3mf, .obj, .ply or .glb file. All but the first keep any colours.

        With `up="z"`, as slicers expect, the shape's y becomes the file's z. `units` is the length
        of one of the shape's units. A .3mf records it, a .glb is converted to metres, and the
        others to millimetres. Without it the numbers stay as they are, and a .3mf says millimetres.
        """
        format = writable_format(path, up, units)
        vertices, unit = _turned(self.vertices, up), UNITS[units or "mm"]
        if units and format != "3mf":
            vertices = vertices * (unit.millimeters / (1000 if format == "glb" else 1))
        with replacing(path) as draft, draft.open("wb") as file:
            if format == "stl":
                _write_stl(file, vertices, self.faces)
                return
            colors = self.colors if self._field.root.has_color else None
            data = MeshData(vertices, self.faces, colors, self._shading(up))
            if format == "3mf":
                write_3mf(file, data, unit)
            else:
                {"obj": write_obj, "ply": write_ply, "glb": write_glb}[format](file, data)

    def _shading(self, up: Up) -> Shading:
        root = self._field.root

        def sample(make: Any, points: FloatArray) -> Any:
            return self._field.query(make)(points, params=self._settings)

        split = split_at_creases(self.vertices, self.faces, partial(sample, normal_at))
        colors = sample(color_at, split.points).clip(0, 1) if root.has_color else None
        finishes: FloatArray = np.broadcast_to(DEFAULT_FINISH, split.points.shape)
        if root.has_finish:
            finishes = sample(_material_at, split.points).finish
        return Shading(split.sources, split.faces, _turned(split.normals, up), colors, finishes)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices):,} vertices and {len(self.faces):,} faces>"


def _material_at(field: Field) -> Formula[..., Any]:
    return at_points(field, field.material)


def _turned(vectors: FloatArray, up: Up) -> FloatArray:
    """A quarter turn about x takes y to z, and the front from +z to -y."""
    return vectors if up == "y" else vectors[:, [0, 2, 1]] * (1, -1, 1)


def _write_stl(file: BinaryIO, vertices: FloatArray, faces: NDArray[np.int32]) -> None:
    """Writes in chunks. trimesh would take 400 bytes a face, and ten times as long."""
    file.write(b"sdfkit".ljust(STL_HEADER) + len(faces).to_bytes(4, "little"))
    for start in range(0, len(faces), FACES_AT_ONCE):
        corners = vertices.take(faces[start : start + FACES_AT_ONCE], axis=0)
        records = np.zeros(len(corners), STL_FACE)
        records["corners"], records["normal"] = corners, face_normal(*corners.swapaxes(0, 1))
        file.write(records.data)
