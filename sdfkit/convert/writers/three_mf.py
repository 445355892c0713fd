"""Writes 3MF: a zip file with one model, by the core specification and its materials extension."""

from typing import IO, BinaryIO, Literal, NamedTuple
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from .mesh_data import MeshData, color_bytes, write_rows

Units = Literal["um", "mm", "cm", "m", "in", "ft"]


class Unit(NamedTuple):
    name: str  # in 3MF
    millimeters: float


UNITS: dict[Units, Unit] = {
    "um": Unit("micron", 1e-3),
    "mm": Unit("millimeter", 1),
    "cm": Unit("centimeter", 10),
    "m": Unit("meter", 1000),
    "in": Unit("inch", 25.4),
    "ft": Unit("foot", 304.8),
}

CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
MODEL_RELATIONSHIP = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
RELATIONSHIPS_PART = "_rels/.rels"

_MATERIALS = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MODEL_PART = "3D/3dmodel.model"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_CONTENT_TYPES = f"""{_DECLARATION}<Types xmlns="{_PACKAGE}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>
"""
_RELATIONSHIPS = f"""{_DECLARATION}<Relationships xmlns="{_PACKAGE}/relationships">
<Relationship Id="rel0" Target="/{_MODEL_PART}" Type="{MODEL_RELATIONSHIP}"/>
</Relationships>
"""
_BYTES_FOR_A_FACE = 200  # at most, with its share of the vertices and the colours


def write_3mf(file: BinaryIO, mesh: MeshData, unit: Unit) -> None:
    # Not every reader knows Zip64, so only a model that may need it has it.
    is_huge = len(mesh.faces) * _BYTES_FOR_A_FACE > ZIP64_LIMIT
    with ZipFile(file, "w") as package:
        package.writestr(_part("[Content_Types].xml"), _CONTENT_TYPES)
        package.writestr(_part(RELATIONSHIPS_PART), _RELATIONSHIPS)
        with package.open(_part(_MODEL_PART), "w", force_zip64=is_huge) as model:
            _write_model(model, mesh, unit)


def _part(name: str) -> ZipInfo:
    """It has a fixed date, so that the same mesh gives the same file."""
    part = ZipInfo(name)
    part.compress_type = ZIP_DEFLATED
    return part


def _write_model(file: IO[bytes], mesh: MeshData, unit: Unit) -> None:
    colors, paint = mesh.shading.colors, ""
    extension = "" if colors is None else f' xmlns:m="{_MATERIALS}"'
    file.write(
        f'{_DECLARATION}<model unit="{unit.name}" xml:lang="en-US" xmlns="{CORE}"{extension}>\n'
        '<metadata name="Application">sdfkit</metadata>\n<resources>\n'.encode()
    )
    triangle, rows = '<triangle v1="%d" v2="%d" v3="%d"', mesh.faces
    if colors is not None:
        palette, indices = np.unique(color_bytes(colors) @ (2**16, 2**8, 1), return_inverse=True)
        file.write(b'<m:colorgroup id="2">\n')
        write_rows(file, '<m:color color="#%06X"/>\n', palette)
        file.write(b"</m:colorgroup>\n")
        paint = ' pid="2" pindex="0"'
        if len(palette) > 1:
            triangle += ' pid="2" p1="%d" p2="%d" p3="%d"'
            rows = np.hstack([rows, indices[mesh.shading.faces]])
    file.write(f'<object id="1" type="model"{paint}>\n<mesh>\n<vertices>\n'.encode())
    write_rows(file, '<vertex x="%.15g" y="%.15g" z="%.15g"/>\n', mesh.vertices)
    file.write(b"</vertices>\n<triangles>\n")
    write_rows(file, triangle + "/>\n", rows)
    file.write(b"</triangles>\n</mesh>\n</object>\n</resources>\n")
    file.write(b'<build>\n<item objectid="1"/>\n</build>\n</model>\n')
