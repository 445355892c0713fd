"""glTF scenes, written here by the specification, and judged by their corners and volumes."""

import base64
import json
import struct
from contextlib import suppress

import DracoPy
import numpy as np
import pytest
import trimesh
from helpers import assert_close
from scipy.spatial.transform import Rotation

import sdfkit as sk
from sdfkit.assets.meshes import read_mesh
from sdfkit.support.files import files_used

CUBE = trimesh.creation.box((2, 2, 2))
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TURN = Rotation.from_rotvec((0.3, -1, 2))


class Scene(dict):
    """One node, which shows the cube."""

    def __init__(self, *required, **more):
        super().__init__(asset={"version": "2.0"}, bufferViews=[], accessors=[])
        self.data, self.node = b"", {"mesh": 0}
        self.attributes = {"POSITION": self.accessor(CUBE.vertices)}
        indices = self.accessor(CUBE.faces.reshape(-1, 1), "u2")
        self.primitive = {"attributes": self.attributes, "indices": indices}
        self.update(nodes=[self.node], meshes=[{"primitives": [self.primitive]}])
        self.update({"scenes": [{"nodes": [0]}], "extensionsRequired": required} | more)

    def view(self, content, **more):
        place = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content)}
        self["bufferViews"].append(place | more)
        self.data += content + bytes(-len(content) % 4)
        return len(self["bufferViews"]) - 1

    def accessor(self, rows, code="f4", gap=0, **more):
        """Each row follows `gap` numbers that are not part of it."""
        padded = np.pad(np.array(rows, code), ((0, 0), (gap, 0)), constant_values=9)
        view = self.view(padded.tobytes(), **({"byteStride": padded[0].nbytes} if gap else {}))
        place = {"bufferView": view, "byteOffset": gap * padded.itemsize, "count": len(rows)}
        kind = {"componentType": COMPONENTS[code], "type": TYPES[len(rows[0])]}
        self["accessors"].append(place | kind | more)
        return len(self["accessors"]) - 1

    def save(self, folder, uri=None, encoding="utf-8"):
        uri = uri or "data:application/gltf-buffer;base64," + base64.b64encode(self.data).decode()
        text = json.dumps(self | {"buffers": [{"uri": uri, "byteLength": len(self.data)}]})
        (folder / "a.gltf").write_text(text, encoding)
        return folder / "a.gltf"


def assert_cubes(path, corners, volume=8):
    """The volume is signed, so it also tells that the faces look outward."""
    vertices, faces = read_mesh(path)
    gaps = np.linalg.norm(vertices[np.unique(faces), None] - np.reshape(corners, (-1, 3)), axis=2)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-3
    assert_close(np.linalg.det(vertices[faces]).sum() / 6, volume, 1e-2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_gltf_loads(tmp_path, encoding):
    path = Scene("KHR_materials_unlit", "EXT_texture_webp").save(tmp_path, encoding=encoding)
    assert_close(sk.load_mesh(path)([(0, 0, 0), (3, 0, 0)]), [-1, 2])


@pytest.mark.parametrize("code", ["i1", "u1", "i2", "u2"])
@pytest.mark.parametrize("normalized", [False, True])
def test_quantized_positions(tmp_path, code, normalized):
    scene, limits = Scene("KHR_mesh_quantization"), np.iinfo(code)
    rows = np.where(CUBE.vertices > 0, limits.max, limits.min)
    scene.attributes["POSITION"] = scene.accessor(rows, code, 1, normalized=normalized)
    lo, hi = (-1 if limits.min else 0, 1) if normalized else (limits.min, limits.max)
    scene.node |= {"scale": [2 / (hi - lo)] * 3, "translation": [(lo + hi) / (lo - hi)] * 3}
    assert_cubes(scene.save(tmp_path), CUBE.vertices)


@pytest.mark.parametrize("has_base", [False, True])
def test_a_sparse_accessor(tmp_path, has_base):
    scene, rows = Scene(), np.flatnonzero((CUBE.vertices[:, 0] > 0) | (not has_base))
    stretched = np.where(CUBE.vertices > 0, (3, 1, 1), -1)
    scene["accessors"][0]["sparse"] = {
        "count": len(rows),
        "indices": {"bufferView": scene.view(rows.astype("u1").tobytes()), "componentType": 5121},
        "values": {"bufferView": scene.view(stretched[rows].astype("f4").tobytes())},
    }
    if not has_base:
        del scene["accessors"][0]["bufferView"]
    assert_cubes(scene.save(tmp_path), stretched, 16)


@pytest.mark.parametrize(
    ("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])]
)
@pytest.mark.parametrize("is_indexed", [False, True])
def test_lists_strips_and_fans_beside_lines(tmp_path, mode, order, is_indexed):
    scene, square = Scene(), np.array([(0, 0, 0), (2, 0, 0), (2, 3, 0), (0, 3, 0)])
    scene.primitive["mode"] = 1
    primitive = {
        "attributes": {"POSITION": scene.accessor(square if is_indexed else square[order])}
    }
    if is_indexed:
        primitive["indices"] = scene.accessor(np.c_[order], "u1")
    scene["meshes"][0]["primitives"].append(primitive | {"mode": mode})
    mesh = trimesh.Trimesh(*read_mesh(scene.save(tmp_path)))
    assert_close(mesh.face_normals, [(0, 0, 1)] * 2)
    assert_close(mesh.centroid, (1, 1.5, 0))


def test_nested_and_mirrored_nodes_of_the_default_scene(tmp_path):
    scene, matrix = Scene(scene=1, scenes=[{"nodes": [2]}, {"nodes": [1]}]), np.eye(4)
    matrix[:3] = np.c_[TURN.inv().as_matrix(), (5, 6, 7)]
    scene.node |= {
        "scale": [-2, 1, 3],
        "rotation": TURN.as_quat().tolist(),
        "translation": [1, 0, 0],
    }
    scene["nodes"] += [{"matrix": matrix.T.ravel().tolist(), "children": [0]}, {"mesh": 0}]
    corners = CUBE.vertices * (2, 1, 3) + TURN.inv().apply((1, 0, 0)) + (5, 6, 7)
    assert_cubes(scene.save(tmp_path), corners, 48)


@pytest.mark.parametrize(
    "hider", [{"extensions": {"KHR_node_visibility": {"visible": False}}}, {"scale": [0, 0, 0]}]
)
def test_a_hidden_node_hides_its_children(tmp_path, hider):
    scene = Scene("KHR_node_visibility", scenes=[{"nodes": [0, 1]}])
    scene["nodes"] += [hider | {"children": [2]}, {"mesh": 0, "translation": [9, 0, 0]}]
    assert_cubes(scene.save(tmp_path), CUBE.vertices)


def test_instances(tmp_path):
    scene, shifts, scales = (
        Scene("EXT_mesh_gpu_instancing"),
        [(0, 0, 0), (9, 0, 0)],
        [(1, 2, -1)] * 2,
    )
    attributes = {
        "TRANSLATION": scene.accessor(shifts),
        "SCALE": scene.accessor(scales),
        "ROTATION": scene.accessor([np.rint(TURN.as_quat() * 32767)] * 2, "i2", normalized=True),
    }
    scene.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    scene.node["scale"] = [2, 1, 1]
    corners = [(TURN.apply(CUBE.vertices * scales[0]) + each) * (2, 1, 1) for each in shifts]
    assert_cubes(scene.save(tmp_path), corners, 64)


@pytest.mark.parametrize(("own", "size"), [({}, 1.5), ({"weights": [0, 2]}, 3)])
def test_default_morph_weights(tmp_path, own, size):
    scene = Scene()
    scene.primitive["targets"] = [{"POSITION": scene.accessor(CUBE.vertices * k)} for k in (2, 1)]
    scene["meshes"][0]["weights"] = [0.5, -0.5]
    scene.node |= own
    assert_cubes(scene.save(tmp_path), CUBE.vertices * size, 8 * size**3)


def test_a_skin_follows_its_joints_and_not_its_node(tmp_path):
    scene, unbind = Scene(scenes=[{"nodes": [0, 1]}]), np.eye(4)
    unbind[3, :3] = (0, -1, 0)  # by columns
    scene.node |= {"skin": 0, "translation": [50, 0, 0]}
    scene["nodes"] += [{"translation": [0, 1, 0], "children": [2]}, {"translation": [0, 5, 0]}]
    scene["skins"] = [
        {"joints": [1, 2], "inverseBindMatrices": scene.accessor([unbind.ravel()] * 2)}
    ]
    is_top = CUBE.vertices[:, 1:2] > 0
    for n, weights in enumerate([np.where(is_top, 153, 255), np.where(is_top, 102, 0)]):
        scene.attributes[f"JOINTS_{n}"] = scene.accessor([(n, 0, 0, 0)] * 8, "u1")
        scene.attributes[f"WEIGHTS_{n}"] = scene.accessor(
            weights * (1, 0, 0, 0), "u1", normalized=True
        )
    assert_cubes(scene.save(tmp_path), CUBE.vertices + is_top * (0, 2, 0), 16)


@pytest.mark.parametrize("is_quantized", [False, True])
def test_draco(tmp_path, is_quantized):
    scene, size = Scene("KHR_draco_mesh_compression"), 32767 if is_quantized else 1
    view = scene.view(DracoPy.encode(CUBE.vertices * size, CUBE.faces))
    scene.node["scale"] = [2, 2, 2]
    if is_quantized:
        scene["accessors"][0] |= {"componentType": COMPONENTS["i2"], "normalized": True}
    draco = {"bufferView": view, "attributes": {"POSITION": 0}}
    scene.primitive["extensions"] = {"KHR_draco_mesh_compression": draco}
    for each in scene["accessors"]:
        del each["bufferView"]
    assert_cubes(scene.save(tmp_path), CUBE.vertices * 2, 64)


@pytest.mark.parametrize(
    ("uri", "name"), [("W%C3%BCrfel%201.bin", "Würfel 1.bin"), ("./in/a b.bin", "in/a b.bin")]
)
def test_a_buffer_in_its_folder_is_watched_named_and_read(tmp_path, uri, name):
    scene, buffer = Scene(), tmp_path / name
    path = scene.save(tmp_path, uri)
    with files_used() as used, pytest.raises(sk.AssetError, match=f"'{name}' is missing"):
        read_mesh(path)
    assert used == {path, buffer}
    buffer.parent.mkdir(exist_ok=True)
    buffer.write_bytes(scene.data[:-8])
    with pytest.raises(sk.AssetError, match=r"\.bin' is cut short"):
        read_mesh(path)
    buffer.write_bytes(scene.data)
    assert_cubes(path, CUBE.vertices)


def test_no_buffer_outside_its_folder_is_read(tmp_path):
    scene, folder, outside = Scene(), tmp_path / "a", tmp_path / "a.bin"
    folder.mkdir()
    outside.write_bytes(scene.data)
    uris = [
        "../a.bin",
        "%2e%2e%2fa.bin",
        "..\\a.bin",
        "b/../../a.bin",
        str(outside),
        outside.as_uri(),
    ]
    with suppress(OSError):  # Windows lets few accounts make links
        (folder / "link.bin").symlink_to(outside)
        (folder / "up").symlink_to(tmp_path, target_is_directory=True)
    if (folder / "up").is_symlink():
        uris += ["link.bin", "up/a.bin"]
    for uri in uris:
        with pytest.raises(sk.AssetError, match="outside its folder"):
            read_mesh(scene.save(folder, uri))


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        (Scene("EXT_meshopt_compression"), "requires EXT_meshopt_compression"),
        (Scene("KHR_materials_displacement"), "requires KHR_materials_displacement"),
        (Scene(asset={"version": "1.0"}), "glTF 1.0"),
        (Scene(asset={"version": "2.3", "minVersion": "2.3"}), "glTF 2.3"),
        (Scene(nodes=[{"mesh": -1}]), r"meshes\[-1\]"),
        (Scene(nodes=[{"mesh": 0, "children": [0]}]), "holds itself"),
        (Scene(meshes=[{}]), "'primitives'"),
        (Scene(meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}]), "points"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, scene, message):
    with pytest.raises(sk.AssetError, match=message):
        read_mesh(scene.save(tmp_path))


def test_a_binary_gltf_1_is_named(tmp_path):
    (tmp_path / "a.glb").write_bytes(b"glTF" + struct.pack("<4I", 1, 22, 2, 0) + b"{}")
    with pytest.raises(sk.AssetError, match=r"glTF 1\.0"):
        read_mesh(tmp_path / "a.glb")


def test_too_many_faces_are_refused_before_they_are_made(tmp_path):
    scene = Scene()
    scene["meshes"][0]["primitives"][0]["indices"] = scene.accessor([[0]] * 3 * 5000, "u1")
    attributes = {"SCALE": scene.accessor([(1, 1, 1)] * 5000)}
    scene.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    with pytest.raises(sk.AssetError, match="more than 16,777,216 faces"):
        read_mesh(scene.save(tmp_path))
