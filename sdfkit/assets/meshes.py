"""Reads the triangles of a mesh file, in the format that its name says."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ..convert.mesh import format_of
from ..kernels import Array
from ..support.files import PathLike, reading
from .gltf import read_gltf
from .obj import read_obj
from .off import read_off
from .ply import read_ply
from .stl import read_stl
from .three_mf import read_3mf


def read_mesh(path: PathLike) -> tuple[Array, Array]:
    """A file's vertices and faces, with the transforms of its scene graph applied."""
    read_scene = partial(read_gltf, folder=Path(path).absolute().parent)
    readers: dict[str, Callable[[BinaryIO], tuple[Array, Array]]] = {
        "stl": read_stl,
        "3mf": read_3mf,
        "obj": read_obj,
        "ply": read_ply,
        "off": read_off,
        "gltf": read_scene,
        "glb": read_scene,
    }
    format = format_of(path, tuple(readers))
    with reading(path, format.upper()) as file:
        vertices, faces = readers[format](file)
        if not len(faces):
            raise ValueError("it holds no faces, and points and lines make no shape")
        return vertices, faces
