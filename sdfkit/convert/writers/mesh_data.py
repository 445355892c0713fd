"""What a mesh file is written from."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...lang.aliases import FloatArray
from .creases import FACES_AT_ONCE

_FAR = 2**7  # sizes from the origin, at which float32 keeps only 16 bits of a part's own shape


class Shading(NamedTuple):
    """The vertices split at creases; see `SplitVertices`."""

    sources: NDArray[np.intp]
    faces: NDArray[np.int32]
    normals: FloatArray
    colors: FloatArray | None  # in sRGB
    finishes: FloatArray  # roughness, metal and emission


class MeshData(NamedTuple):
    """A mesh in a file's axes and units."""

    vertices: FloatArray
    faces: NDArray[np.int32]
    colors: FloatArray | None  # of the vertices, in sRGB
    shading: Shading

    @property
    def far_center(self) -> FloatArray | None:
        """Its centre, if that is too far from the origin for float32."""
        lo, hi = self.vertices.min(axis=0), self.vertices.max(axis=0)
        return (lo + hi) / 2 if abs(lo + hi).max() / 2 > _FAR * (hi - lo).max() else None


def color_bytes(colors: FloatArray) -> NDArray[np.uint8]:
    return np.rint(colors * 255).astype(np.uint8)


def write_rows(file: Any, pattern: str, rows: NDArray[Any]) -> None:
    """Writes each row of numbers as text, by a pattern for the % operator."""
    for start in range(0, len(rows), FACES_AT_ONCE):
        chunk = rows[start : start + FACES_AT_ONCE]
        file.write((pattern * len(chunk) % tuple(chunk.ravel().tolist())).encode())
