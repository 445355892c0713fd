"""Meshes, outlines and textures, judged by trimesh and by closed forms."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from helpers import assert_close, python, sdfkit, uniform
from mesh_checks import crossing_pairs, solid
from PIL import Image
from solids import CASES

import sdfkit as sk


def area(loop):
    return sk.cross_2d(loop, np.roll(loop, -1, axis=0)).sum() / 2


@pytest.mark.parametrize(
    ("shape", "volume", "euler"),
    [
        (sk.sphere(1), 4 / 3 * math.pi, 2),
        (sk.sphere(1e-3).translate((0.02, 0, 0)), 4e-9 / 3 * math.pi, 2),
        (sk.torus(3e4, 1e4), 6e12 * math.pi**2, 0),
        (sk.box((50, 50, 0.5)), 1e4, 2),
        (sk.box((50, 50, 0.5)).rotate(1, (1, 2, 3)), 1e4, 2),
        (sk.sphere(1).shell(0.02), 0.08 * math.pi, 4),
        (sk.box(0.5) | sk.box(0.5).translate((1, 0, 0)), 2, 2),
        (sk.sphere(1).scale((10, 1, 1)), 40 / 3 * math.pi, 2),
        (sk.field(lambda p: sk.dot(p, p) - 4), 32 / 3 * math.pi, 2),
    ],
)
def test_volumes_at_the_default_tolerance(shape, volume, euler):
    found = solid(shape.mesh())
    assert abs(found.volume / volume - 1) < 0.01
    assert found.euler_number == euler


def test_edges_and_corners_stay_sharp():
    turn = sk.quat_from_axis_angle((1, 2, 3), 1)
    shape = sk.box(1).rotate(1, (1, 2, 3))
    found = solid(shape.mesh(resolution=20))
    assert abs(shape(found.triangles_center)).max() < 5e-4
    assert abs(found.volume - 8) < 1e-3
    corners = sk.quat_rotate(turn, np.indices((2, 2, 2)).reshape(3, -1).T * 2.0 - 1)
    assert np.linalg.norm(found.vertices - corners[:, None], axis=2).min(axis=1).max() < 0.06


@pytest.mark.parametrize(
    "shape",
    [
        sk.triangle((0, 0), (18, 0), (7, 21)).extrude(0.6),
        sk.box((1, 0.6, 0.4)).rotate(0.6, (0.3, 0.5, 0.2)),
        sk.sphere(1) - sk.sphere(0.9).translate((0.5, 0.2, 0.1)),
        sk.gear(1, 0.25, 10).extrude(0.2).twist(2),
    ],
)
def test_no_faces_of_a_grid_cross_or_fold(shape):
    found = solid(shape.mesh(resolution=48))
    assert crossing_pairs(found) == 0
    assert np.degrees(found.face_adjacency_angles.max()) < 175


@pytest.mark.parametrize("seed", range(12))
def test_random_trees(seed):
    random = np.random.default_rng(seed)
    makers = [CASES[name] for name in ("box", "torus", "cylinder", "octahedron", "link", "cone")]
    shape = sk.sphere(0.6)
    for _ in range(6):
        part = random.choice(makers)(random)[0].rotate(random.uniform(0, 6), random.normal(size=3))
        join = random.choice([sk.union, sk.union, sk.difference])
        shape = join(shape, part.translate(random.uniform(-0.7, 0.7, 3)), k=random.choice([0, 0.1]))
    found = solid(shape.mesh(resolution=int(random.integers(60, 140))))
    lo, hi = shape.bounds
    assert (
        abs(found.volume / ((shape.grid((lo, hi), 200) < 0).sum() * np.prod((hi - lo) / 199)) - 1)
        < 0.02
    )


@pytest.mark.parametrize("dim", [2, 3])
def test_noise_finer_than_the_cells_still_closes(dim):
    """Every pattern of corners occurs, in a field that overstates wildly."""
    shape = sk.voxels(uniform(-1, 1, *[90] * dim), (-1, 1))
    if dim == 2:
        assert abs(sum(map(area, shape.outlines(resolution=70))) / 2 - 1) < 0.1
        return
    found = solid(shape.mesh(resolution=70))
    # About each vertex, the faces form one fan.
    corners = np.arange(found.faces.size).reshape(-1, 3)
    pairs, shared = found.face_adjacency, found.face_adjacency_edges
    links = [
        corners[pairs][found.faces[pairs] == shared[:, k, None, None]].reshape(-1, 2)
        for k in (0, 1)
    ]
    assert trimesh.graph.connected_component_labels(np.vstack(links)).max() + 1 == len(
        found.vertices
    )


def test_resolution_counts_cells_along_the_longest_side():
    mesh = sk.box((2, 1, 1)).mesh(resolution=40)
    assert len(np.unique(mesh.vertices[:, 0].round(2))) == 41


def test_bounds_cut_and_close_an_endless_shape():
    assert_close(solid(sk.plane().mesh(bounds=(-1, 1), resolution=16)).volume, 4, 1e-3)


def test_params():
    mesh = sk.sphere(sk.Param("r", 1) + sk.time).mesh(resolution=16, params={"r": 2}, time=1)
    assert_close(np.linalg.norm(mesh.vertices, axis=1), 3, 1e-3)
    assert_close(mesh.normals, mesh.vertices / 3, 1e-3)


@pytest.mark.parametrize("name", ["a.stl", "a.OBJ", "ü ß.ply", "a.glb"])
def test_files(tmp_path, name):
    shape = sk.box(1).color("red") | sk.sphere(1).translate((0, 1, 0)).color("blue")
    shape.mesh(resolution=24).save(tmp_path / name)
    found = trimesh.load_mesh(tmp_path / name)
    assert trimesh.Trimesh(found.vertices, found.faces).is_volume  # joined again at the creases
    assert abs(found.volume / (8 + 2 / 3 * math.pi) - 1) < 0.01
    if name not in ("a.stl", "a.glb"):  # test_mesh_files.py reads a GLB's colours, which are linear
        top, bottom = found.vertices[:, 1].argmax(), found.vertices[:, 1].argmin()
        assert found.visual.vertex_colors[[top, bottom], :3].tolist() == [[0, 0, 255], [255, 0, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sk.plane().mesh(), "unbounded. Give bounds"),
        (lambda: sk.half_plane().outlines(), "unbounded. Give bounds"),
        (lambda: (sk.sphere(1) - sk.sphere(2)).mesh(), "empty"),
        (lambda: (sk.sphere(1) & sk.sphere(1).translate((5, 0, 0))).mesh(), "empty"),
        (lambda: (sk.circle(1) - sk.circle(2)).outlines(), "empty"),
        (lambda: (sk.circle(1) - sk.circle(2)).save_texture("a.png"), "empty"),
        (lambda: (sk.circle(1) - sk.circle(2)).bake(), "empty"),
        (lambda: sk.circle(1).mesh(), "Extrude"),
        (lambda: sk.sphere(1).outlines(), "slice"),
        (lambda: sk.sphere(1).mesh(resolution=10**6), "resolution"),
        (lambda: sk.sphere(1).bake(resolution=2000), "samples"),
        (lambda: sk.sphere(1).mesh(resolution=8).save("a.fbx"), "must end in"),
    ],
)
def test_errors(call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=message):
        call()
    assert not list(tmp_path.iterdir())


def test_a_missing_library_is_named_with_its_command(tmp_path):
    (tmp_path / "a.off").write_text("OFF 5 1\n0 0 0\n2 0 0\n2 2 0\n1 0.5 0\n0 2 0\n5 0 1 2 3 4")
    program = "import sys, sdfkit; sys.modules['mapbox_earcut'] = None; sdfkit.load_mesh('a.off')"
    assert "pip install mapbox_earcut" in python("-c", program, cwd=tmp_path).stderr


def test_outlines_keep_corners_and_holes():
    outer, hole = sorted((sk.rectangle((2, 1)) - sk.circle(0.5)).outlines(), key=len)
    assert_close(sorted(outer.round(6).tolist()), [(-2, -1), (-2, 1), (2, -1), (2, 1)], 1e-6)
    assert_close([area(outer), area(hole)], [8, -math.pi / 4], 1e-4)
    [star] = sk.star(1, 0.4, 5).rotate(0.3).outlines()
    assert len(star) == 10


def test_svg_comes_back_as_it_went_out(tmp_path):
    shape = sk.star(2, 1, 5).translate((3, 1)) - sk.circle(0.5).translate((3, 1))
    points = uniform(0, 5, 500, 2)
    shape.save_svg(tmp_path / "a.svg")
    assert_close(sk.load_svg(tmp_path / "a.svg")(points), shape(points), 1e-3)


def test_textures(tmp_path):
    shape = sk.circle(1).translate((1, 0.5))
    lo, hi, spread = shape.save_texture(
        tmp_path / "a.PNG", resolution=8, bounds=((-1, -1), (3, 2)), spread=4
    )
    assert [lo.tolist(), hi.tolist(), spread] == [[-1, -1], [3, 2], 4]
    centers = sk.vec2(*np.meshgrid(np.arange(8) / 2 - 0.75, 1.75 - np.arange(6) / 2))
    assert_close(
        (0.5 - np.asarray(Image.open(tmp_path / "a.PNG")) / 65535) * 8, shape(centers), 1e-4
    )
    shape.save_texture(tmp_path / "a.npy", resolution=8, bounds=((-1, -1), (3, 2)))
    assert_close(np.load(tmp_path / "a.npy").T[::-1], shape(centers), 1e-6)
    sk.sphere(1).save_texture(tmp_path / "b.png", resolution=16)
    assert Image.open(tmp_path / "b.png").size == (16, 256)


def test_the_command(tmp_path):
    (tmp_path / "a.py").write_text("import sdfkit as sk\nscene = sk.box(sk.Param('half', 1))")
    (tmp_path / "b.py").write_text("import sdfkit as sk\nscene = sk.half_plane()")
    assert sdfkit("mesh", "a.py", "-o", "a.stl", "--set", "half=2", cwd=tmp_path).returncode == 0
    assert_close(trimesh.load_mesh(tmp_path / "a.stl").volume, 64, 1e-4)
    failed = sdfkit("mesh", "b.py", "-o", "b.svg", cwd=tmp_path)
    assert failed.returncode == 1
    assert "unbounded" in failed.stderr
    assert sdfkit("mesh", "b.py", "-o", "b.svg", "--bounds=-1,-1,1,1", cwd=tmp_path).returncode == 0
    assert_close(sk.load_svg(tmp_path / "b.svg").bounds, [(-1, -1), (1, 0)], 1e-6)


def test_a_cropped_mesh_keeps_its_normals_through_pickling():
    mesh = pickle.loads(pickle.dumps(sk.sphere(1).mesh(resolution=12, bounds=((-2, 0, -2), 2))))
    radii = np.linalg.norm(mesh.vertices, axis=1)
    on_cut, on_dome = radii < 0.8, mesh.vertices[:, 1] > 0.2
    assert on_cut.any() and on_dome.any()
    assert np.allclose(mesh.normals[on_cut], (0, -1, 0))
    assert np.allclose(mesh.normals[on_dome], (mesh.vertices / radii[:, None])[on_dome])


def test_numba_is_not_loaded_until_a_shape_is_converted():
    program = "import sys, sdfkit; sdfkit.sphere(1)((1, 2, 3)); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
