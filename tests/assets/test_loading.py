"""Shapes from meshes, voxels, fonts, drawings and images. Each test makes its own files."""

import io
import json
import pickle
import socket

import numpy as np
import pytest
import trimesh
from helpers import assert_close, uniform
from PIL import Image, ImageFont

import sdfkit as sk

BOM = b"\xef\xbb\xbf"
POINTS = uniform(-2, 2, 4000, 3)


def ball(radius=1, at=(0, 0, 0)):
    return trimesh.creation.icosphere(3, radius).apply_translation(at)


def cube(at=(0, 0, 0)):
    return trimesh.creation.box((1, 1, 1)).apply_translation(at)


def inverted(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces[:, ::-1], process=False)


def encoded(mesh, format):
    options = {"encoding": "ascii"} if format == "ply_ascii" else {}
    content = mesh.export(file_type=format.replace("ply_ascii", "ply"), **options)
    return content.encode() if isinstance(content, str) else content


def assert_like(shape, truth, tolerance, points=POINTS):
    error = abs(shape(points) - truth(points))
    assert (error < tolerance + 0.03 * abs(truth(points))).all(), error.max()


def test_a_mesh_gives_true_distances_near_and_far():
    turn = trimesh.transformations.rotation_matrix(1, (1, 2, 3))
    mesh = trimesh.creation.box((2, 1, 0.6), turn)
    truth = sk.box((1, 0.5, 0.3)).rotate(1, (1, 2, 3))
    shape = sk.from_mesh(mesh.vertices, mesh.faces)
    assert_like(shape, truth, 0.01)
    assert np.quantile(abs(shape(POINTS / 3) - truth(POINTS / 3)), 0.95) < 2e-3
    assert 900 < shape((1000, 0, 0)) < 1000


def messy(kind):
    mesh, random = ball(), np.random.default_rng(0)
    faces = mesh.faces.copy()
    if kind == "holes":
        faces = faces[(mesh.triangles_center[:, 2] < 0.98) & (random.random(len(faces)) > 0.01)]
    elif kind == "some flipped":
        faces[::3] = faces[::3, ::-1]
    elif kind in ("repeated faces", "double-sided"):
        faces = np.vstack([faces, faces[::2] if kind == "repeated faces" else faces[:, ::-1]])
    elif kind == "soup":
        jitter = random.normal(0, 1e-5, (faces.size, 3))
        return trimesh.Trimesh(
            mesh.triangles.reshape(-1, 3) + jitter,
            np.arange(faces.size).reshape(-1, 3),
            process=False,
        )
    return trimesh.Trimesh(mesh.vertices, faces, process=False)


TWO = sk.box((0.8, 0.5, 0.5)).translate((0.3, 0, 0))


@pytest.mark.parametrize(
    ("mesh", "truth"),
    [
        *(
            (messy(k), sk.sphere(1))
            for k in ("holes", "some flipped", "repeated faces", "double-sided", "soup")
        ),
        (inverted(ball()), sk.sphere(1)),
        (cube() + cube((0.6, 0, 0)), TWO),
        (cube() + inverted(cube((0.6, 0, 0))), TWO),
        (cube() + cube((1, 0, 0)), sk.box((1, 0.5, 0.5)).translate((0.5, 0, 0))),
        (ball() + ball(0.5), sk.sphere(1)),
        (ball() + inverted(ball(0.5)), sk.sphere(0.75).shell(0.5)),
    ],
)
def test_imperfect_meshes(mesh, truth):
    assert_like(sk.from_mesh(mesh.vertices, mesh.faces, resolution=48), truth, 0.04)


@pytest.mark.parametrize(
    ("format", "change"),
    [(format, lambda b: b) for format in ("stl", "stl_ascii", "obj", "ply", "ply_ascii", "glb")]
    + [
        (format, lambda b: BOM + b.replace(b"\n", b"\r\n"))
        for format in ("stl_ascii", "obj", "ply_ascii")
    ]
    + [
        (format, lambda b: b"\n" + b.replace(b" ", b" \t ").replace(b"\n", b" \n  "))
        for format in ("stl_ascii", "obj")
    ]
    + [
        ("stl_ascii", bytes.upper),
        ("ply", lambda b: b.replace(b"comment", b"comment W\xfcrfel")),
        ("stl", lambda b: b"solid" + b[5:]),
        ("obj", lambda b: b"# W\xfcrfel\nmtllib x.mtl\n" + b),
    ],
)
def test_mesh_files_as_people_save_them(tmp_path, format, change):
    path = tmp_path / f"Würfel 1.{format[:3].upper()}"
    path.write_bytes(change(encoded(cube((0.2, 0, 0)), format)))
    assert_like(sk.load_mesh(path, resolution=24), sk.box(0.5).translate((0.2, 0, 0)), 0.04)


def test_a_scene_keeps_its_placements(tmp_path):
    scene = trimesh.Scene()
    for x in (-1, 1):
        scene.add_geometry(cube(), transform=trimesh.transformations.translation_matrix((x, 0, 0)))
    scene.export(tmp_path / "a.glb")
    assert_close(
        sk.load_mesh(tmp_path / "a.glb", resolution=32)([(1, 0, 0), (0, 0, 0)]), [-0.5, 0.5], 0.05
    )


def png():
    file = io.BytesIO()
    Image.effect_noise((64, 64), 50).save(file, "PNG")
    return file.getvalue()


SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10" width="50mm" height="50mm">%s</svg>'
WHOLE = {
    **{
        f"{format}.{format[:3]}": encoded(ball(), format)
        for format in ("stl", "stl_ascii", "ply", "ply_ascii", "glb", "obj", "off")
    },
    "a.svg": SVG % (b'<circle r="3"/>' * 9),
    "a.png": png(),
    "a.ttf": ImageFont.load_default(9).font_bytes,
}


def load(path):
    loaders = {".svg": sk.load_svg, ".png": sk.load_image, ".ttf": lambda p: sk.text("a", font=p)}
    return loaders.get(path.suffix, sk.load_mesh)(path)


@pytest.mark.parametrize("name", WHOLE)
@pytest.mark.parametrize("damage", ["empty", "cut", "cut late", "mislabelled"])
def test_a_broken_file_is_named(tmp_path, name, damage):
    whole, other = WHOLE[name], WHOLE["stl.stl" if name == "a.png" else "a.png"]
    late = (
        whole.rstrip().rpartition(b" ")[0] if name == "obj.obj" else whole[: len(whole) * 19 // 20]
    )
    contents = {
        "empty": b"",
        "cut": whole[: len(whole) // 3],
        "cut late": late,
        "mislabelled": other,
    }
    (tmp_path / name).write_bytes(contents[damage])
    with pytest.raises(sk.AssetError, match=rf"{name} as .*: \w"):
        load(tmp_path / name)


def test_no_address_is_fetched(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/x".encode()
        outside = b'<image href="%s"/><use href="%s#a"/>' % (address, address)
        (tmp_path / "a.obj").write_bytes(b"mtllib %s\n" % address + encoded(cube(), "obj"))
        (tmp_path / "a.svg").write_bytes(
            b'<!DOCTYPE svg SYSTEM "%s">' % address
            + SVG % (b'<defs>%s</defs><circle r="1"/>' % outside)
        )
        (tmp_path / "b.svg").write_bytes(SVG % (outside + b'<circle r="1"/>'))
        scene = json.loads(trimesh.exchange.gltf.export_gltf(cube())["model.gltf"])
        for buffer in scene["buffers"]:
            buffer["uri"] = address.decode()
        header = json.dumps(scene).encode()
        sizes = (2, 20 + len(header), len(header))
        (tmp_path / "a.glb").write_bytes(
            b"glTF" + np.array(sizes, "<u4").tobytes() + b"JSON" + header
        )
        assert load(tmp_path / "a.obj")((0, 0, 0)) < 0 and load(tmp_path / "a.svg")((0.1, -0.1)) < 0
        with pytest.raises(sk.AssetError, match=r"image|use"):
            load(tmp_path / "b.svg")
        with pytest.raises(sk.AssetError, match="outside its folder"):
            load(tmp_path / "a.glb")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("dim", [2, 3])
def test_voxels(backend, dim):
    truth = (sk.circle if dim == 2 else sk.sphere)(0.7).translate([0.2] + [0] * (dim - 1))
    points = POINTS[:, :dim] / 2
    values = truth.grid((-1, 1), (41, 31, 36)[:dim])
    assert_close(sk.voxels(values, (-1, 1))(points, backend=backend), truth(points), 0.03)
    assert_like(sk.voxels(values < 0, (-1, 1)), truth, 0.05, points)


@pytest.mark.parametrize("dim", [2, 3])
def test_baking_restores_true_distances(dim):
    radii = (1.5, 0.4, 0.8)[:dim]
    bound = (sk.circle if dim == 2 else sk.sphere)(1).scale(radii)
    truth = (sk.ellipse if dim == 2 else sk.ellipsoid)(radii)
    assert_like(bound.bake(resolution=64), bound, 0.02, POINTS[:, :dim])
    assert_like(bound.bake(resolution=64, redistance=True), truth, 0.02, POINTS[:, :dim])


@pytest.mark.parametrize("source", ["mesh", "text"])
def test_what_is_loaded_is_an_ordinary_shape(gl, source):
    shape = sk.from_mesh(cube().vertices, cube().faces, resolution=48)
    if source == "text":
        shape = (
            sk.text("I", size=40, align="center").translate((0, -9)) & sk.rectangle(0.5)
        ).extrude(0.5)
    shape = pickle.loads(pickle.dumps(shape))
    options = {"size": (64, 64), "camera": sk.Camera((2, 2, 3))}
    plain = np.asarray(sk.render(sk.box(0.5), **options), float)
    for backend in ("gl", "native"):
        assert abs(sk.render(shape, backend=backend, **options) - plain).mean() < 3
    assert_close(sk.raycast(shape, (0.1, 9, 0), (0, -1, 0)).distance, 8.5, 1e-3)
    assert_close(sk.collide(shape, (0.1, 0.55, 0), 0.1).depth, 0.05, 1e-3)
    assert_close(
        trimesh.Trimesh((m := (shape - sk.box(0.25)).mesh(resolution=40)).vertices, m.faces).volume,
        0.875,
        0.01,
    )
    world = sk.World()
    world.add_collider(shape)
    top = world.add_body(shape.scale(0.5), position=(0, 1, 0))
    world.step(60)
    assert_close(top.position[1], 0.75, 0.005)


@pytest.mark.parametrize("style", ["alpha", "dark", "light", "16 bits", "palette"])
def test_images_have_sub_pixel_edges(tmp_path, style):
    truth = sk.circle(9.3).translate((4.2, 2.6))
    cover = np.clip(0.5 - truth.grid(((-19.5, -14.5), (19.5, 14.5)), (40, 30)).T[::-1], 0, 1)
    level = np.rint(cover * 255).astype(np.uint8)
    layers = {
        "alpha": np.dstack([level * 0, level]),
        "dark": 255 - level,
        "16 bits": level.astype(np.uint16) * 257,
    }
    image = Image.fromarray(layers.get(style, level))
    (image.convert("P") if style == "palette" else image).save(tmp_path / "é.PNG")
    points = uniform(-40, 40, 2000, 2)
    assert abs(sk.load_image(tmp_path / "é.PNG")(points) - truth(points)).max() < 0.15
    assert_close(sk.load_image(tmp_path / "é.PNG", width=4)(points / 10), truth(points) / 10, 0.015)


def test_padding_and_names_in_shift_jis_change_no_mesh(tmp_path):
    (tmp_path / "a.obj").write_bytes(
        "g 表\n".encode("shift_jis") + encoded(cube(), "obj").partition(b"\n")[2]
    )
    (tmp_path / "a.stl").write_bytes(encoded(cube(), "stl_ascii") + b"\0\0\0")
    for name in ("a.obj", "a.stl"):
        assert_like(load(tmp_path / name), sk.box(0.5), 1e-6)


def test_a_faint_picture_has_a_shape(tmp_path):
    pixels = np.zeros((8, 8, 4), np.uint8)
    pixels[2:6, 2:6, 3] = 100
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert_close(load(tmp_path / "a.png")((3, 0)), 1, 0.01)
