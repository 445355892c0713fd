"""Writes binary glTF 2.0, with a primitive and a material for each finish.

trimesh would keep only 8 bits of each colour.
"""

import json
import struct
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...math.color import srgb_to_linear
from .mesh_data import MeshData

_FLOAT, _UNSIGNED_INT = 5126, 5125
_ARRAY_BUFFER, _ELEMENT_ARRAY_BUFFER = 34962, 34963
_FINISH_STEPS = 20  # from 0 to 1, so that a blend of two finishes makes only a few materials
_MAX_BYTES = 2**32 - 1


class _Buffer:
    """The binary chunk, with a view and an accessor for each array."""

    def __init__(self) -> None:
        self.arrays: list[NDArray[Any]] = []
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []
        self.size = 0

    def add(self, values: NDArray[Any]) -> int:
        """Takes rows of three floats, or flat indices, and gives the accessor's index."""
        is_indices = values.ndim == 1
        array = np.ascontiguousarray(values, "<u4" if is_indices else "<f4")
        target = _ELEMENT_ARRAY_BUFFER if is_indices else _ARRAY_BUFFER
        accessor: dict[str, Any] = {"bufferView": len(self.views), "count": len(array)}
        if is_indices:
            accessor |= {"componentType": _UNSIGNED_INT, "type": "SCALAR"}
        else:
            accessor |= {"componentType": _FLOAT, "type": "VEC3"}
            accessor |= {"min": array.min(axis=0).tolist(), "max": array.max(axis=0).tolist()}
        self.views.append(
            {"buffer": 0, "byteOffset": self.size, "byteLength": array.nbytes, "target": target}
        )
        self.arrays.append(array)
        self.accessors.append(accessor)
        self.size += array.nbytes
        return len(self.accessors) - 1


def write_glb(file: BinaryIO, mesh: MeshData) -> None:
    shading, center, buffer = mesh.shading, mesh.far_center, _Buffer()
    positions = mesh.vertices if center is None else mesh.vertices - center
    attributes = {"POSITION": positions[shading.sources], "NORMAL": shading.normals}
    if shading.colors is not None:  # as floats, since 8 linear bits would merge the dark tones
        attributes["COLOR_0"] = srgb_to_linear(shading.colors).clip(0, 1)
    # The median is the finish of a face's own side, where one corner lies on a border.
    levels = np.rint(shading.finishes[:, :2].clip(0, 1) * _FINISH_STEPS).astype(np.uint8)
    roughness, metal = np.sort(levels[shading.faces], axis=1)[:, 1].T.astype(int)
    kinds = roughness * (_FINISH_STEPS + 1) + metal
    primitives: list[dict[str, Any]] = []
    materials: list[dict[str, Any]] = []
    for kind in np.unique(kinds).tolist():
        used, indices = np.unique(shading.faces[kinds == kind].ravel(), return_inverse=True)
        accessors = {name: buffer.add(values[used]) for name, values in attributes.items()}
        primitives.append(
            {"attributes": accessors, "indices": buffer.add(indices), "material": len(materials)}
        )
        factors = (each / _FINISH_STEPS for each in divmod(kind, _FINISH_STEPS + 1))
        finish = dict(zip(("roughnessFactor", "metallicFactor"), factors, strict=True))
        materials.append({"pbrMetallicRoughness": finish})
    document = {
        "asset": {"version": "2.0", "generator": "sdfkit"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0} | ({} if center is None else {"translation": center.tolist()})],
        "meshes": [{"primitives": primitives}],
        "materials": materials,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.size}],
    }
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    size = 12 + 8 + len(text) + 8 + buffer.size  # the header, and two chunks with theirs
    if size > _MAX_BYTES:
        raise ValueError(f"a .glb holds at most 4 GB, and this mesh needs {size / 2**30:.1f}")
    file.write(struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text)
    file.write(struct.pack("<I4s", buffer.size, b"BIN\0"))
    file.writelines(array.data for array in buffer.arrays)
