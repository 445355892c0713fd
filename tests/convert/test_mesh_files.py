"""Mesh files, read back by trimesh or by their specifications, and 3MF files that others wrote."""

import io
import json
import struct
import sys
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest
import trimesh
from helpers import assert_close, sdfkit

import sdfkit as sk
from sdfkit.assets.three_mf import read_3mf

CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
BRICK = sk.box((1, 2, 3)).translate((1, 2, 3))


def model_of(path):
    with ZipFile(path) as package:
        assert "[Content_Types].xml" in package.namelist()
        target = ElementTree.fromstring(package.read("_rels/.rels"))[0].get("Target")
        return ElementTree.fromstring(package.read(target.removeprefix("/")))


def columns(model, tag, *names):
    return np.array([[float(row.get(n)) for n in names] for row in model.findall(f".//{{*}}{tag}")])


def read_back(path):
    if path.suffix != ".3mf":
        found = trimesh.load_mesh(path)
        return trimesh.Trimesh(found.vertices, found.faces)
    model = model_of(path)
    faces = columns(model, "triangle", "v1", "v2", "v3")
    return trimesh.Trimesh(columns(model, "vertex", *"xyz"), faces, process=False)


def primitives_of(path):
    """The material, the attributes and the faces of each primitive in a GLB."""
    content = path.read_bytes()
    magic, _, size, text_size = struct.unpack_from("<4sIII", content)
    assert (magic, size, text_size % 4) == (b"glTF", len(content), 0)
    document = json.loads(content[20 : 20 + text_size])

    def rows(index):
        accessor = document["accessors"][index]
        view = document["bufferViews"][accessor["bufferView"]]
        data = content[28 + text_size + view["byteOffset"] :][: view["byteLength"]]
        return np.frombuffer(data, {5126: "<f4", 5125: "<u4"}[accessor["componentType"]]).reshape(
            -1, 3
        )

    return [
        (
            document["materials"][each["material"]]["pbrMetallicRoughness"],
            {name: rows(index) for name, index in each["attributes"].items()},
            rows(each["indices"]),
        )
        for each in document["meshes"][0]["primitives"]
    ]


@pytest.mark.parametrize(
    ("name", "options", "corner"),
    [
        *((f"a.{each}", {}, (2, 4, 6)) for each in ("stl", "3mf", "obj", "ply", "glb")),
        *(
            (f"a.{each}", {"up": "z", "units": "cm"}, (20, -60, 40))
            for each in ("stl", "obj", "ply")
        ),
        ("a.3mf", {"up": "z", "units": "in"}, (2, -6, 4)),
        ("a.glb", {"units": "mm"}, (0.002, 0.004, 0.006)),
    ],
)
def test_axes_and_units(tmp_path, name, options, corner):
    BRICK.mesh(resolution=12).save(tmp_path / name, **options)
    found = read_back(tmp_path / name)
    assert found.is_volume
    assert_close(found.bounds.sum(axis=0) / corner, 1, 1e-4)
    assert_close(found.volume / abs(np.prod(corner)), 1, 1e-4)
    if name == "a.3mf":
        assert model_of(tmp_path / name).get("unit") == ("inch" if options else "millimeter")


@pytest.mark.parametrize("name", ["a.3mf", "a.obj", "a.ply", "a.glb"])
def test_a_small_part_far_away_keeps_its_shape(tmp_path, name):
    mesh = sk.sphere(0.01).mesh(resolution=12)
    mesh.vertices = mesh.vertices + 1e4
    mesh.save(tmp_path / name)
    assert_close(
        read_back(tmp_path / name).bounds - mesh.vertices.min(axis=0),
        [[0] * 3, np.ptp(mesh.vertices, axis=0)],
        1e-7,
    )


@pytest.mark.parametrize(("is_round", "sides"), [(False, 4), (False, 24), (True, 24)])
def test_large_faces_are_shaded_flat_only_where_the_shape_is(tmp_path, is_round, sides):
    angles, heights = np.meshgrid(np.arange(sides) * 2 * np.pi / sides, (-1, 1))
    hull = trimesh.convex.convex_hull(
        sk.vec3(np.sin(angles), heights, np.cos(angles)).reshape(-1, 3)
    )
    shape = sk.cylinder(1, 1) if is_round else sk.prism(1, 1, sides)
    sk.Mesh(np.array(hull.vertices), np.int32(hull.faces), shape.field, {}).save(tmp_path / "a.glb")
    [(_, attributes, faces)] = primitives_of(tmp_path / "a.glb")
    flat = hull.face_normals[:, None]
    is_curved = is_round & (abs(flat[..., 1:2]) < 0.5)
    expected = np.where(is_curved, attributes["POSITION"][faces] * (1, 0, 1), flat)
    assert abs(attributes["NORMAL"][faces] - expected).max() < 0.01


def test_each_side_of_a_crease_has_its_own_normal(tmp_path):
    mesh = (sk.prism(1, 0.5, 4) - sk.cylinder(0.4, 0.5)).mesh(resolution=40)
    mesh.save(tmp_path / "a.glb")
    [(_, attributes, faces)] = primitives_of(tmp_path / "a.glb")
    corners, normals = attributes["POSITION"][faces], attributes["NORMAL"][faces]
    flat = trimesh.Trimesh(attributes["POSITION"], faces, process=False)
    radii = np.hypot(corners[..., 0], corners[..., 2])
    is_bore = (radii < 0.41).all(axis=1) & (abs(flat.face_normals[:, 1]) < 0.5)
    inward = corners * (-1, 0, -1) / radii[..., None]
    expected = np.where(is_bore[:, None, None], inward, flat.face_normals[:, None])
    is_wrong = (np.sum(normals * expected, axis=-1) < np.cos(0.05)).any(axis=1)
    assert flat.area_faces[is_wrong].sum() < 0.002 * flat.area

    mesh.save(tmp_path / "a.obj", up="z")
    lines = [
        line.replace("//", " ").split() for line in (tmp_path / "a.obj").read_text().splitlines()
    ]
    indices = np.array([line[1:] for line in lines if line[0] == "f"], int) - 1
    listed = np.array([line[1:] for line in lines if line[0] == "vn"], float)
    assert (indices[:, ::2] == mesh.faces).all()
    assert_close(listed[indices[:, 1::2]], normals[..., [0, 2, 1]] * (1, -1, 1), 1e-5)


def test_a_ply_has_normals_unless_they_would_open_it(tmp_path):
    for shape, has_normals in ((sk.sphere(1), True), (BRICK, False)):
        shape.mesh(resolution=24).save(tmp_path / "a.ply")
        assert (b"property float nx" in (tmp_path / "a.ply").read_bytes()) == has_normals
        assert trimesh.load_mesh(tmp_path / "a.ply", process=False).is_volume


def test_colours_and_finishes(tmp_path):
    ball = sk.sphere(1).translate((3, 0, 0)).material("#ffd700", metal=1, roughness=0.2)
    mesh = (sk.box(1).color("#010305") | ball).mesh(resolution=24)
    mesh.save(tmp_path / "a.glb")
    gold, dark = primitives_of(tmp_path / "a.glb")
    assert gold[0] == {"metallicFactor": 1, "roughnessFactor": 0.2}
    assert dark[0] == {"metallicFactor": 0, "roughnessFactor": 0.4}
    assert_close(dark[1]["COLOR_0"] * 12.92 * 255 / (1, 3, 5), 1, 1e-5)

    mesh.save(tmp_path / "a.3mf")
    model = model_of(tmp_path / "a.3mf")
    palette = np.array([each.get("color") for each in model.find(".//{*}colorgroup")])
    painted = palette[columns(model, "triangle", "p1", "p2", "p3").astype(int)]
    assert (painted == np.where(mesh.vertices[mesh.faces, 0] > 1.5, "#FFD700", "#010305")).all()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.stl", {"up": "x"}, "up must be 'y' or 'z', got 'x'"),
        ("a.3mf", {"units": '"/><a'}, "units must be one of 'um', 'mm'"),
        ("a.3mf", {"units": 25.4}, "units must be one of"),
        ("a.glb", {"up": "z"}, "always has y up"),
    ],
)
def test_a_refused_save_keeps_the_old_file(tmp_path, name, options, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=message):
        BRICK.mesh(resolution=8).save(tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_command(tmp_path):
    (tmp_path / "s.py").write_text("import sdfkit as sk\nscene = sk.box((1, 2, 3))")
    name = "'a' & b.3mf" if sys.platform == "win32" else "<a> & b.3mf"  # Windows forbids < and >
    options = ["--resolution", "8", "--up", "z", "--units", "cm"]
    result = sdfkit("mesh", "s.py", "-o", name, *options, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert_close(read_back(tmp_path / name).extents, (2, 6, 4), 1e-4)
    with (tmp_path / name).open("rb") as file:
        assert_close(read_3mf(file)[0].max(axis=0), (10, 30, 20), 1e-3)
    assert "for meshes" in sdfkit("mesh", "s.py", "-o", "a.png", *options, cwd=tmp_path).stderr


TETRAHEDRON = """<object id="1"><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
<vertex x="0" y="1" z="0"/><vertex x="0" y="0" z="1"/></vertices><triangles>
<triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/><triangle v1="1" v2="2" v3="3"/>
<triangle v1="0" v2="3" v3="2"/></triangles></mesh></object>"""


def package(resources, build='<item objectid="1"/>', unit="millimeter", prologue=""):
    def model(resources, build, unit):
        return f"""<model xmlns="{CORE}" unit="{unit}"
            xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06">
            <resources>{resources}</resources><build>{build}</build></model>"""

    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
        archive.writestr("_rels/.rels", f'<a><b Type="{kind}" Target="/3D/My%20part.model"/></a>')
        archive.writestr("3D/my part.model", prologue + model(resources, build, unit))
        archive.writestr("3D/other.model", model(TETRAHEDRON, "", unit))
    return file


def test_reading_follows_components_transforms_and_units():
    assembly = """<object id="1"><components><component p:path="/3D/other.model" objectid="1"
        transform="0 2 0 -1 0 0 0 0 1 5 0 0"/></components></object>"""
    build = '<item objectid="1"/><item objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 7"/>'
    found = trimesh.Trimesh(*read_3mf(package(assembly, build, "centimeter")))
    assert_close(found.bounds, [(-50, 0, 0), (50, 20, 80)])
    assert_close(found.volume, 2 * 2 / 6 * 10**3)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (package(TETRAHEDRON, build=""), "no faces"),
        (package(TETRAHEDRON, build='<item objectid="7"/>'), "object 7"),
        (package(TETRAHEDRON, build='<item objectid="1" p:path="/a"/>'), "no part 'a'"),
        (package(TETRAHEDRON, build='<item objectid="1" transform="1"/>'), "not 12"),
        (package(TETRAHEDRON, unit="furlong"), "furlong"),
        (package(TETRAHEDRON.replace('v3="1"', 'v3="4"')), "vertex that is not there"),
        (package(TETRAHEDRON.replace(' z="1"', "")), "<vertex> has no 'z'"),
        (package(TETRAHEDRON, prologue='<!DOCTYPE a [<!ENTITY b "c">]>'), "document type"),
        (package('<object id="1"><component objectid="1"/></object>'), "holds itself"),
    ],
)
def test_a_broken_3mf_is_refused_with_the_reason(file, message):
    with pytest.raises(ValueError, match=message):
        read_3mf(file)
