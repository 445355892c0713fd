"""Reads the triangles of a glTF 2.0 scene, posed as a viewer shows it before any animation."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..convert.repair.surface import MAX_FACES
from ..kernels import Array
from .gltf_document import INSTANCING, VISIBILITY, GltfDocument, Json
from .polygons import checked_indices, fan, strip

_TRIANGLES, _STRIP, _FAN = 4, 5, 6  # modes; those below are points and lines
_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def read_gltf(file: BinaryIO, folder: Path) -> tuple[Array, Array]:
    """The vertices and faces of its default scene. `folder` is where its buffers may lie."""
    try:
        with np.errstate(invalid="ignore", over="ignore"):  # `surface_of` refuses what results
            return _joined(_parts(GltfDocument(file.read(), folder)))
    except KeyError as error:
        raise ValueError(f"it lacks a property {error} that glTF requires") from None
    except (TypeError, AttributeError) as error:
        raise ValueError(f"a property is not of the type that glTF requires ({error})") from None


def _parts(document: GltfDocument) -> Iterator[tuple[Array, Array, Array]]:
    """The points and faces of each primitive, and a matrix for each place where it is shown."""
    world, uses = _world_matrices(document), defaultdict(list)
    for index in _shown_nodes(document):
        if "mesh" in (node := document.item("nodes", index)):
            weights = node.get("weights") or document.item("meshes", node["mesh"]).get(
                "weights", ()
            )
            uses[node["mesh"], tuple(weights), node.get("skin")].append(index)
    for (mesh, weights, skin), nodes in uses.items():
        places = np.concatenate([_places(document, each, world[each]) for each in nodes])
        places = places[places[:, :3, :3].any(axis=(1, 2))]  # a scale of 0 hides a node
        for primitive in document.item("meshes", mesh)["primitives"]:
            attributes = primitive["attributes"]
            if primitive.get("mode", _TRIANGLES) < _TRIANGLES or "POSITION" not in attributes:
                continue
            faces, rows = _faces(document, primitive)
            points = document.array(attributes["POSITION"], "VEC3")[rows].astype(float)
            for weight, target in zip(weights, primitive.get("targets", ()), strict=False):
                if weight and "POSITION" in target:
                    points += np.float64(weight) * document.array(target["POSITION"], "VEC3")[rows]
            if skin is None or "JOINTS_0" not in attributes:
                yield points, faces, places
                continue
            # Only its joints place a skinned mesh, and its own node does not.
            blends = _blends(document, attributes, rows, _joints(document, skin, world))
            points = np.einsum("ijk,ik->ij", blends[..., :3], points) + blends[..., 3]
            is_mirrored = np.linalg.det(blends[..., :3])[faces[:, :1]] < 0
            yield points, np.where(is_mirrored, faces[:, ::-1], faces), np.eye(4)[None]


def _joined(parts: Iterator[tuple[Array, Array, Array]]) -> tuple[Array, Array]:
    vertices, triangles, first, size = [np.empty((0, 3))], [np.empty((0, 3), np.int64)], 0, 0
    for points, faces, places in parts:
        if (size := size + len(faces) * len(places)) > MAX_FACES:
            raise ValueError(f"it shows more than {MAX_FACES:,} faces")
        linear, shifts = places[:, :3, :3], places[:, None, :3, 3]
        vertices.append((points @ linear.swapaxes(1, 2) + shifts).reshape(-1, 3))
        copies = np.where(np.linalg.det(linear)[:, None, None] < 0, faces[:, ::-1], faces)
        copies += first + len(points) * np.arange(len(places))[:, None, None]
        triangles.append(copies.reshape(-1, 3))
        first += len(vertices[-1])
    return np.concatenate(vertices), np.concatenate(triangles)


def _faces(document: GltfDocument, primitive: Json) -> tuple[Array, Array | slice]:
    """Its triangles, and the rows of its attributes that they index."""
    faces = document.decompress(primitive)
    size = len(document.array(primitive["attributes"]["POSITION"], "VEC3"))
    if faces is None:
        mode, indices = primitive.get("mode", _TRIANGLES), primitive.get("indices")
        corners = np.arange(size) if indices is None else document.array(indices, "SCALAR")[:, 0]
        if mode == _TRIANGLES:
            faces = corners[: len(corners) // 3 * 3].reshape(-1, 3)
        elif mode in (_STRIP, _FAN):
            faces = strip(corners) if mode == _STRIP else fan(corners)
        else:
            raise ValueError(f"the mode {mode} is not one of glTF 2.0")
    faces = checked_indices(faces, size)
    if size > faces.size:  # many primitives may share one long array
        return np.arange(faces.size).reshape(-1, 3), faces.ravel()
    return faces, slice(None)


def _joints(document: GltfDocument, index: int, world: Array) -> Array:
    """For each joint of a skin, the matrix from the mesh's coordinates to the scene's."""
    skin = document.item("skins", index)
    for each in skin["joints"]:
        document.item("nodes", each)  # raises if it is not there
    joints = world[skin["joints"]]
    if "inverseBindMatrices" not in skin:
        return joints
    inverses = document.array(skin["inverseBindMatrices"], "MAT4")[: len(joints)]
    return joints @ inverses.reshape(-1, 4, 4).swapaxes(1, 2)


def _blends(document: GltfDocument, attributes: Json, rows: Array | slice, joints: Array) -> Array:
    """Each vertex's weighted mean of its joints' matrices, 3 x 4."""
    sets = list(takewhile(lambda n: f"JOINTS_{n}" in attributes, count()))
    indices, weights = (
        np.hstack([document.array(attributes[f"{name}_{n}"], "VEC4")[rows] for n in sets])
        for name in ("JOINTS", "WEIGHTS")
    )
    indices, totals = np.where(weights, indices, 0), weights.sum(axis=1, dtype=float)
    if (indices >= len(joints)).any() or not totals.all():
        raise ValueError("a vertex of a skin has no joint, or one that is not there")
    blends = np.zeros((len(indices), 3, 4))
    for joint, share in zip(indices.T.astype(np.int64), weights.T / totals, strict=True):
        blends += share[:, None, None] * joints[joint, :3]
    return blends


def _roots(document: GltfDocument) -> list[int]:
    """The nodes that have no parent."""
    nodes = document.root.get("nodes", ())
    children = {child for node in nodes for child in node.get("children", ())}
    return [index for index in range(len(nodes)) if index not in children]


def _shown_nodes(document: GltfDocument) -> Iterator[int]:
    """The visible nodes of the default scene, or else of the first, or else of the whole file."""
    if document.root.get("scenes"):
        pending = list(document.item("scenes", document.root.get("scene", 0)).get("nodes", ()))
    else:
        pending = _roots(document)
    seen = set()
    for index in pending:
        node = document.item("nodes", index)
        if index not in seen and node.get("extensions", {}).get(VISIBILITY, {}).get(
            "visible", True
        ):
            seen.add(index)
            yield index
            pending += node.get("children", ())


def _world_matrices(document: GltfDocument) -> Array:
    """For each node, the matrix from its coordinates to the scene's."""
    nodes = document.root.get("nodes", ())
    if not nodes:
        return np.empty((0, 4, 4))
    matrices = _composed(
        *(np.array([node.get(name, rest) for node in nodes], float) for name, rest in _REST.items())
    )
    for matrix, node in zip(matrices, nodes, strict=True):
        if "matrix" in node:
            matrix[:] = np.reshape(node["matrix"], (4, 4)).T
    order = _roots(document)
    for parent in order:
        for child in document.item("nodes", parent).get("children", ()):
            document.item("nodes", child)  # raises if it is not there
            matrices[child] = matrices[parent] @ matrices[child]
            order.append(child)
        if len(order) > len(nodes):
            break
    if sorted(order) != list(range(len(nodes))):
        raise ValueError("a node has two parents, or holds itself")
    return matrices


def _places(document: GltfDocument, index: int, world: Array) -> Array:
    """A matrix for each instance of a node's mesh."""
    extensions = document.item("nodes", index).get("extensions", {})
    attributes = extensions.get(INSTANCING, {}).get("attributes", {})
    if not any(name.upper() in attributes for name in _REST):
        return world[None]
    columns = [
        document.array(attributes[name.upper()], f"VEC{len(rest)}")
        if name.upper() in attributes
        else np.array([rest])
        for name, rest in _REST.items()
    ]
    if max(map(len, columns)) > MAX_FACES:
        raise ValueError(f"it shows more than {MAX_FACES:,} faces")
    return world @ _composed(*(each.astype(float) for each in columns))


def _composed(translations: Array, rotations: Array, scales: Array) -> Array:
    """Matrices that scale, turn by quaternions (x, y, z, w), and then move."""
    lengths = np.linalg.norm(rotations, axis=1, keepdims=True)
    rotations = rotations / np.where(lengths, lengths, 1)
    axes, w, basis = rotations[:, None, :3], rotations[:, None, 3:], np.eye(3)
    turned = basis + 2 * np.cross(axes, np.cross(axes, basis) + w * basis)
    matrices = np.tile(np.eye(4), (max(len(translations), len(rotations), len(scales)), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = turned.swapaxes(1, 2) * scales[:, None], translations
    return matrices
