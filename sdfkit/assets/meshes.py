"""Reads mesh files with trimesh, and refuses those that it would read only in part."""

import io
import re
from typing import Any

import numpy as np

from ..convert.mesh import STL_FACE, STL_HEADER, format_of
from ..kernels import Array
from ..support.files import PathLike, extra, reading
from .three_mf import read_3mf


def read_mesh(path: PathLike) -> tuple[Array, Array]:
    """A file's vertices and faces, with the transforms of its scene graph applied."""
    if (format := format_of(path)) == "3mf":
        with reading(path, "3MF") as file:
            return read_3mf(file)
    trimesh = extra("trimesh")
    with reading(path, format.upper()) as file:
        content = _checked(file.getvalue(), format)
        options = {"process": False, "skip_materials": True, "resolver": {}}
        try:
            scene = trimesh.load_scene(io.BytesIO(content), format, **options)
        except (ValueError, LookupError, NameError) as error:  # these name only trimesh's internals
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
    """Raises if a PLY file has fewer elements than its header says, which trimesh allows."""
    for name, element in elements.items():
        data, promised = element.get("data", ()), element["length"]
        if len(next(iter(data.values()), ()) if isinstance(data, dict) else data) < promised:
            raise ValueError(f"it is cut short: its header promises {promised:,} of {name}")


def _checked(content: bytes, format: str) -> bytes:
    """Refuses what trimesh would read only in part, and normalizes text that it would misread."""
    if format == "glb" and not content.startswith(b"glTF"):
        raise ValueError("it does not start with 'glTF'")
    if format == "glb" and len(content) < int.from_bytes(content[8:12], "little"):
        raise ValueError("it is cut short")
    count = int.from_bytes(content[STL_HEADER : STL_HEADER + 4], "little")
    if format == "glb" or (
        format == "stl" and len(content) == STL_HEADER + 4 + STL_FACE.itemsize * count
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
