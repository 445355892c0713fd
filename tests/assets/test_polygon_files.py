"""STL, OBJ, PLY and OFF, written here, and judged by the distances to a concave prism."""

import struct

import numpy as np
import pytest
import trimesh
from helpers import assert_close, uniform

import sdfkit as sk
from sdfkit.assets.meshes import read_mesh

POINTS = uniform(-1, 4, 300, 3)
DART = [(3, 0), (1, 1), (0, 3), (0, 0)]
CUP = [(0, 0), (1, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
TRIANGLE = "0 0 0\n1 0 0\n0 1 0\n"
PLY_VERTICES = "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"


def prism(outline):
    n = len(outline)
    sides = [[k, (k + 1) % n, (k + 1) % n + n, k + n] for k in range(n)]
    caps = [[*range(n)][::-1], [*range(n, 2 * n)]]
    return [(x, y, z) for z in (-0.5, 0.5) for x, y in outline], sides + caps


def lines(rows, before="", after=""):
    return "".join(f"{before}{' '.join(map(str, row))}{after}\n" for row in rows)


def obj(vertices, polygons):
    corners = [[f"{k + 1}/1/1" for k in each] for each in polygons]
    return "# from C:\\\n" + lines(vertices, "v ") + "vt 0 0\nvn 0 0 1\n" + lines(corners, "f ")


def relative_obj(vertices, polygons):
    return "".join(
        lines([vertices[k] for k in each], "v ", " 1 0 0 # red")
        + lines([range(-len(each), 0)], "f \\\n")
        for each in polygons
    )


def off(vertices, polygons, keyword="OFF\n", more=""):
    counted = [[len(each), *each] for each in polygons]
    header = f"# a prism\n{keyword}{len(vertices)} {len(polygons)} 0\n\n"
    return header + lines(vertices, after=more) + "# faces\n" + lines(counted, after=more)


def ply_header(format, vertices, polygons):
    return (
        f"ply\nformat {format} 1.0\ncomment end_header\n{PLY_VERTICES.format(len(vertices))}"
        f"element face {len(polygons)}\nproperty list uchar int vertex_indices\n"
        "property short flags\nend_header\n"
    )


def ply(vertices, polygons):
    counted = [[len(each), *each, 7] for each in polygons]
    return ply_header("ascii", vertices, polygons) + lines(vertices) + lines(counted)


def stl(vertices, polygons):
    loops = (lines([vertices[k] for k in each], "vertex ") for each in polygons)
    facets = (f"facet normal 0 0 0\nouter loop\n{each}endloop\nendfacet\n" for each in loops)
    return f"solid vertex loop\n{''.join(facets)}endsolid vertex loop\n"


WRITERS = {
    "a.obj": obj,
    "relative.obj": relative_obj,
    "a.ply": ply,
    "a.stl": stl,
    "a.off": off,
    "colored.off": lambda *mesh: off(*mesh, "COFF ", " 255 0 0 255"),
    "normals.off": lambda *mesh: off(*mesh, "NOFF\n", " 0 0 1"),
    "joined.off": lambda *mesh: off(*mesh, "OFF"),
    "bare.off": lambda *mesh: off(*mesh, ""),
}


def assert_is_prism(path, outline):
    assert_close(sk.load_mesh(path)(POINTS), sk.polygon(outline).extrude(0.5)(POINTS), 1e-6)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8", "\r"), ("utf-16", "\r\n"), ("utf-16-be", "\r")],
)
def test_text_however_it_is_saved(tmp_path, name, encoding, newline):
    (tmp_path / name).write_text(WRITERS[name](*prism(CUP)), encoding, newline=newline)
    assert_is_prism(tmp_path / name, CUP)


@pytest.mark.parametrize(("outline", "area", "perimeter"), [(DART, 3, 6 + 20**0.5), (CUP, 7, 16)])
def test_a_concave_polygon_from_any_corner_at_any_angle(tmp_path, outline, area, perimeter):
    for start in range(len(outline)):
        vertices, polygons = prism(outline[start:] + outline[:start])
        turn = trimesh.transformations.rotation_matrix(start, (1, 2, 3))[:3, :3]
        (tmp_path / "a.off").write_text(off(vertices @ turn + 100, polygons))
        mesh = trimesh.Trimesh(*read_mesh(tmp_path / "a.off"), process=False)
        assert_close([mesh.volume, mesh.area], [area, 2 * area + perimeter], 1e-6)


@pytest.mark.parametrize(("order", "name"), [("<", "little"), (">", "big")])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("outline", [DART, CUP])
def test_binary_ply(tmp_path, order, name, newline, outline):
    vertices, polygons = prism(outline)
    header = ply_header(f"binary_{name}_endian", vertices, polygons).replace("\n", newline)
    rows = [struct.pack(f"{order}B{len(each)}ih", len(each), *each, 7) for each in polygons]
    parts = [header.encode(), np.array(vertices, f"{order}f4").tobytes(), *rows]
    (tmp_path / "a.ply").write_bytes(b"".join(parts))
    assert_is_prism(tmp_path / "a.ply", outline)


def test_ply_strips(tmp_path):
    strips = "element tristrips 1\nproperty list int int vertex_indices\n"
    header = f"ply\nformat ascii 1.0\n{PLY_VERTICES.format(4)}{strips}end_header\n"
    (tmp_path / "a.ply").write_text(f"{header}{TRIANGLE}0 0 1\n9 0 2 1 3 -1 2 0 3 1\n")
    assert_close(trimesh.Trimesh(*read_mesh(tmp_path / "a.ply")).volume, 1 / 6)


BOX = trimesh.creation.box((1, 2, 3)).export(file_type="stl")


@pytest.mark.parametrize("header", [b"", b"solid box\n", b"solid".ljust(80)])
@pytest.mark.parametrize("tail", [b"\n", bytes(100), b"endsolid box".ljust(50), b"\xff" * 999])
def test_binary_stl_with_trailing_bytes(tmp_path, header, tail):
    (tmp_path / "a.stl").write_bytes(header.ljust(80, b"\0") + BOX[80:] + tail)
    assert_close(trimesh.Trimesh(*read_mesh(tmp_path / "a.stl")).volume, 6)


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("stl", BOX[:80] + b"\5" + BOX[81:], "counts 5 faces, and more follow"),
        ("stl", b"solid" + BOX[5:-1], "cut short"),
        ("obj", "v 0 0 0\nsurf 0 1 0 1 1 1 1 1", "free-form surface"),
        ("obj", "v 0 0 0\nv 1 0 0\nf -1 -2 -3\nv 0 1 0", "vertex that is not there"),
        ("obj", "v 0,5 0 0\nf 1 1 1", "'0,5'"),
        ("off", "4OFF\n1 0 0\n0 0 0 1", "'4OFF'"),
        ("off", "OFF BINARY\n\0\0\0\3", "'OFF BINARY'"),
        ("off", f"OFF\n3 2 0\n{TRIANGLE}3 0 1 2", "cut short"),
        ("off", f"OFF\n3 1 0\n{TRIANGLE}4 0 1 2", "fewer corners"),
        ("off", f"OFF\n3 1 0\n{TRIANGLE}3 1 2 3", "vertex that is not there"),
        ("ply", ply(*prism(DART)) + "3 0 1 2 7", "more data than its header"),
        ("fbx", "a", r"must end in .*\.off, \.gltf or \.glb"),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) == 3 else "",
)
def test_what_cannot_be_read_is_named(tmp_path, suffix, content, message):
    path = tmp_path / f"a.{suffix}"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(ValueError, match=message):
        sk.load_mesh(path)
