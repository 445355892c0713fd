"""Writes OBJ and PLY. trimesh cannot give an OBJ's corners their own normals."""

from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from .mesh_data import MeshData, color_bytes, write_rows


def write_obj(file: BinaryIO, mesh: MeshData) -> None:
    """Normals have indices of their own, so the faces share their vertices at creases too."""
    if mesh.colors is None:
        write_rows(file, "v %.15g %.15g %.15g\n", mesh.vertices)
    else:
        rows = np.hstack([mesh.vertices, mesh.colors])
        write_rows(file, "v %.15g %.15g %.15g %.4f %.4f %.4f\n", rows)
    write_rows(file, "vn %.6f %.6f %.6f\n", mesh.shading.normals)
    corners = np.stack([mesh.faces, mesh.shading.faces], axis=-1) + 1
    write_rows(file, "f %d//%d %d//%d %d//%d\n", corners)


def write_ply(file: BinaryIO, mesh: MeshData) -> None:
    """A vertex has only one normal here, so a mesh with creases gets none, and stays closed."""
    position = ("float", "<f4") if mesh.far_center is None else ("double", "<f8")
    groups: list[tuple[str, str, str, NDArray[Any]]] = [("x y z", *position, mesh.vertices)]
    if len(mesh.shading.normals) == len(mesh.vertices):
        groups.append(("nx ny nz", "float", "<f4", mesh.shading.normals))
    if mesh.colors is not None:
        groups.append(("red green blue", "uchar", "u1", color_bytes(mesh.colors)))
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(mesh.vertices)}",
        *(f"property {type} {name}" for names, type, *_ in groups for name in names.split()),
        f"element face {len(mesh.faces)}",
        "property list uchar int vertex_indices",
        "end_header\n",
    ]
    vertices = np.empty(len(mesh.vertices), [(names, dtype, 3) for names, _, dtype, _ in groups])
    for names, *_, values in groups:
        vertices[names] = values
    faces = np.empty(len(mesh.faces), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, mesh.faces
    file.writelines(["\n".join(header).encode(), vertices.data, faces.data])
