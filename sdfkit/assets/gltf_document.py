"""A glTF 2.0 file below its scene: the JSON, the buffers, and the arrays that accessors define."""

import base64
import json
import posixpath
import re
import struct
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote, unquote_to_bytes, urlsplit

import numpy as np

from ..convert.repair.surface import MAX_FACES
from ..kernels import Array
from ..support.files import extra, note_use
from .polygons import checked_indices

Json = dict[str, Any]

DRACO = "KHR_draco_mesh_compression"
INSTANCING = "EXT_mesh_gpu_instancing"
VISIBILITY = "KHR_node_visibility"

_HONORED = (DRACO, INSTANCING, VISIBILITY, "KHR_mesh_quantization")
_HARMLESS = re.compile(  # these move no vertex of a scene at rest
    r"[A-Z0-9]+_(materials(?!_displacement)|texture|lights|techniques?|animation|audio|xmp)(_.*)?"
    r"|KHR_node_(hoverability|selectability)"
)
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class GltfDocument:
    """A .gltf or .glb. It reads other files only from `folder` and below, and only when needed."""

    def __init__(self, content: bytes, folder: Path) -> None:
        text, self._chunk = _chunks(content) if content.startswith(b"glTF") else (content, None)
        try:
            self.root: Json = json.loads(text.decode(json.detect_encoding(text), "replace"))
        except json.JSONDecodeError as error:
            raise ValueError(f"it is neither a GLB nor whole JSON ({error})") from None
        _check_support(self.root)
        self._folder = folder
        self._buffers: dict[int, memoryview] = {}
        self._arrays: dict[int, Array] = {}

    def item(self, kind: str, index: int) -> Json:
        """An entry of one of the lists at the top, such as `nodes`."""
        if not 0 <= index < len(self.root.get(kind, ())):
            raise ValueError(f"it refers to {kind}[{index}], which is not there")
        return self.root[kind][index]

    def array(self, index: int, type: str) -> Array:
        """An accessor's values, with a row for each. Normalized integers come as fractions."""
        accessor = self.item("accessors", index)
        if accessor["type"] != type:
            raise ValueError(f"accessors[{index}] is {accessor['type']}, and must be {type}")
        if index not in self._arrays:
            self._arrays[index] = self._completed(accessor, self._stored(accessor))
        return self._arrays[index]

    def decompress(self, primitive: Json) -> Array | None:
        """The faces of a primitive that only Draco holds. Its accessors then give their values."""
        draco, attributes = primitive.get("extensions", {}).get(DRACO), primitive["attributes"]
        if not draco or "bufferView" in self.item("accessors", attributes["POSITION"]):
            return None
        library, content = extra("DracoPy"), bytes(self._view(draco["bufferView"]))
        mesh = library.decode(content)
        for name, unique_id in draco["attributes"].items():
            values = mesh.get_attribute_by_unique_id(unique_id)["data"]
            accessor = self.item("accessors", attributes[name])
            self._arrays[attributes[name]] = self._completed(accessor, values)
        return np.reshape(mesh.faces, (-1, 3))

    def _stored(self, accessor: Json) -> Array:
        shape, dtype = (accessor["count"], _WIDTHS[accessor["type"]]), _dtype(accessor)
        if shape[0] > 3 * MAX_FACES:
            raise ValueError(f"an accessor has more than {3 * MAX_FACES:,} elements")
        if "bufferView" in accessor:
            return self._elements(accessor, shape, dtype)
        return np.zeros(shape, dtype)

    def _completed(self, accessor: Json, values: Array) -> Array:
        """With its sparse values put in, and then normalized."""
        if sparse := accessor.get("sparse"):
            count, values = sparse["count"], values.copy()
            rows = self._elements(sparse["indices"], (count, 1), _dtype(sparse["indices"]))
            changes = self._elements(sparse["values"], (count, values.shape[1]), values.dtype)
            values[checked_indices(rows[:, 0], len(values))] = changes
        if accessor.get("normalized") and _dtype(accessor).kind != "f":
            return np.maximum(values / np.iinfo(_dtype(accessor)).max, -1)
        return values

    def _elements(self, source: Json, shape: tuple[int, int], dtype: np.dtype[Any]) -> Array:
        data, offset = self._view(source["bufferView"]), source.get("byteOffset", 0)
        size = shape[1] * dtype.itemsize
        stride = self.item("bufferViews", source["bufferView"]).get("byteStride") or size
        if offset < 0 or stride < size or offset + (shape[0] - 1) * stride + size > len(data):
            raise ValueError(f"an accessor does not fit in bufferViews[{source['bufferView']}]")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        number, start = view["buffer"], view.get("byteOffset", 0)
        if number not in self._buffers:
            self._buffers[number] = self._read_buffer(number)
        if not 0 <= start <= start + view["byteLength"] <= len(self._buffers[number]):
            name = self.item("buffers", number).get("uri", "")[:100] or number
            raise ValueError(f"its buffer {name!r} is cut short: bufferViews[{index}] is not in it")
        return self._buffers[number][start : start + view["byteLength"]]

    def _read_buffer(self, index: int) -> memoryview:
        uri = self.item("buffers", index).get("uri")
        if uri is None:
            if index or self._chunk is None:
                raise ValueError(f"buffers[{index}] has no data")
            return self._chunk
        if uri[:5].lower() != "data:":
            return memoryview(_file_in(self._folder, uri).read_bytes())
        kind, _, payload = uri.partition(",")
        data = unquote_to_bytes(payload)
        return memoryview(base64.b64decode(data + b"==") if kind.endswith(";base64") else data)


def _file_in(folder: Path, uri: str) -> Path:
    """The file that a URI names. It is judged as text first, since a look-up may use a network."""
    name = posixpath.normpath(unquote(uri).replace("\\", "/"))
    if (
        urlsplit(uri).scheme
        or PureWindowsPath(name).anchor
        or name.split("/")[0] == ".."
        or not Path(folder, name).resolve().is_relative_to(folder.resolve())
    ):
        raise ValueError(f"its buffer {uri!r} is outside its folder, and is not read")
    note_use(folder / name)
    if not (folder / name).is_file():
        raise ValueError(f"its buffer {name!r} is missing from {folder}")
    return folder / name


def _chunks(content: bytes) -> tuple[bytes, memoryview | None]:
    """The JSON of a GLB, and its buffer."""
    version, length = struct.unpack_from("<4xII", content.ljust(12, b"\xff"))
    if version == 1:
        raise ValueError("it is glTF 1.0, and only 2.0 is supported")
    if len(content) < length:
        raise ValueError("it is cut short")
    chunks, offset = dict[bytes, memoryview](), 12
    while offset + 8 <= length:
        size, kind = struct.unpack_from("<I4s", content, offset)
        chunks.setdefault(kind, memoryview(content)[offset + 8 : offset + 8 + size])
        offset += 8 + size
    return bytes(chunks.get(b"JSON", b"")).rstrip(b"\0"), chunks.get(b"BIN\0")


def _check_support(root: Json) -> None:
    asset = root.get("asset", {})
    version = str(asset.get("minVersion") or asset.get("version", "1.0"))  # 1.0 need not say
    if version.split(".")[0] != "2" or asset.get("minVersion", "2.0") != "2.0":
        raise ValueError(f"it is glTF {version}, and only 2.0 is supported")
    required = root.get("extensionsRequired", ())
    if names := [
        each for each in required if each not in _HONORED and not _HARMLESS.fullmatch(each)
    ]:
        raise ValueError(f"it requires {' and '.join(names)}. Export it without that")


def _dtype(source: Json) -> np.dtype[Any]:
    if source["componentType"] not in _COMPONENTS:
        raise ValueError(f"the componentType {source['componentType']} is not one of glTF 2.0")
    return np.dtype(_COMPONENTS[source["componentType"]])
