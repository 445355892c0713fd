"""Exact distances to triangles: against libigl, closed forms, and every route of our own."""

import pickle
from itertools import product

import igl
import numpy as np
import pytest
import trimesh
from helpers import assert_close, differences, run, uniform
from trimesh.util import concatenate

import sdfkit as sk

TURN = trimesh.transformations.rotation_matrix(1, (1, 2, 3))[:3, :3]


def raw(vertices, faces):
    return trimesh.Trimesh(vertices, faces, process=False)


def block(size=(1, 1, 1), at=(0, 0, 0)):
    return trimesh.creation.box(size).apply_translation(at)


def inverted(mesh):
    return raw(mesh.vertices, mesh.faces[:, ::-1])


def only(mesh, chosen):
    return raw(mesh.vertices, mesh.faces[chosen])


def bumpy(level=3):
    ball = trimesh.creation.icosphere(level)
    return raw(
        ball.vertices * (1 + 0.3 * np.sin(7 * ball.vertices).prod(axis=1))[:, None], ball.faces
    )


def shape_of(*meshes, **options):
    mesh = concatenate(meshes)
    return sk.from_mesh(mesh.vertices, mesh.faces, **options)


def libigl(mesh, points):
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces, np.int64)
    is_inside = abs(igl.winding_number(vertices, faces, points)) > 0.5
    return (
        np.where(is_inside, -1, 1)
        * igl.point_mesh_squared_distance(points, vertices, faces)[0] ** 0.5
    )


def probes(mesh, count=300):
    """Points near the faces, around them, far away, and in line with corners and edges."""
    random, (lo, hi) = np.random.default_rng(0), mesh.bounds
    near = mesh.triangles[random.integers(len(mesh.faces), size=count)].mean(axis=1)
    return np.vstack(
        [
            near + random.normal(0, 0.01, (count, 3)),
            random.uniform(1.2 * lo - 0.2 * hi, 1.2 * hi - 0.2 * lo, (count, 3)),
            random.normal(0, 100, (count // 10, 3)),
            lo + (hi - lo) * random.integers(0, 13, (count, 3)) / 12,
        ]
    )


KNIFE = raw(
    [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0.3, 0.3, 0.01)],
    [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)],
)
SHEET = raw(
    [(0.2, -0.5, 0.1), (2, -0.5, 0.1), (2, 0.5, 0.1), (0.2, 0.5, 0.1)], [(0, 1, 2), (0, 2, 3)]
)
CLEAN = {
    "cube": block(),
    "bumpy": bumpy(),
    "knife": KNIFE,
    "slivers": trimesh.creation.cylinder(0.3, 4, sections=300),
    "torus": trimesh.creation.torus(1, 0.3),
    "hollow": concatenate([block(), inverted(block((0.998,) * 3))]),
}


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize(("scale", "place"), [(1, 0), (1e-3, 0), (1e3, 0), (1, 1e4)])
def test_libigl_agrees_to_rounding(name, scale, place):
    mesh, points = CLEAN[name], probes(CLEAN[name])
    if (scale, place) != (1, 0):
        mesh = raw(mesh.vertices @ TURN * scale + place, mesh.faces)
        points = points @ TURN * scale + place
    shape = shape_of(mesh)
    assert shape.quality == "exact" and not shape.node.has_thin_parts
    assert_close(shape(points) / scale, libigl(mesh, points) / scale, 1e-12 + 2e-15 * place)


def test_every_route_agrees(route):
    meshes = bumpy(2), block(at=(1, 0, 0)), SHEET.copy().apply_translation((1, 0, 0))
    shape, points = shape_of(*meshes), uniform(-1.5, 3, 300, 3)
    assert_close(run(route, shape, points), shape(points), route)
    assert_close(run(route, shape.gradient, points), differences(shape, points), 2e-4)


def test_the_gradient_on_a_face_is_its_normal(backend):
    mesh = raw(block().vertices @ TURN, block().faces)
    shape = shape_of(mesh, block((0.2,) * 3, mesh.vertices[0]))
    gradients = shape.gradient(mesh.triangles_center, backend=backend)
    assert_close(gradients, mesh.face_normals, 1e-5)


@pytest.mark.parametrize("thickness", [1e-2, 1e-5, 1e-8])
def test_a_plate_keeps_its_inside_however_thin(thickness):
    points = uniform(-0.7, 0.7, 400, 3) * np.repeat([(1, 1, thickness), (1, 1, 9)], 200, axis=0)
    shape, truth = shape_of(block((1, 1, thickness))), sk.box((0.5, 0.5, thickness / 2))
    np.testing.assert_allclose(shape(points), truth(points), rtol=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_parts_that_overlap_or_abut_are_one_solid(seed):
    """Blocks on a grid, as an STL has them: turned, rounded to float32, with no shared vertex."""
    random = np.random.default_rng(seed)
    lows = random.integers(0, 3, (6, 3))
    highs = lows + random.integers(1, 3, (6, 3))
    blocks = [block(hi - lo, (lo + hi) / 2) for lo, hi in zip(lows, highs, strict=True)]
    mesh = concatenate([*blocks[:3], *(each.subdivide() for each in blocks[3:])])
    corners = (mesh.triangles.reshape(-1, 3) @ TURN).astype(np.float32)
    shape = sk.from_mesh(corners, np.arange(len(corners)).reshape(-1, 3))

    centers = np.array(list(product(np.arange(-0.5, 5), repeat=3)))
    is_filled = ((centers[:, None] > lows) & (centers[:, None] < highs)).all(axis=2).any(axis=1)
    points = np.vstack([random.uniform(0, 4, (500, 3)), random.integers(0, 9, (500, 3)) / 2])
    to_cells = np.linalg.norm(np.maximum(abs(points[:, None] - centers) - 0.5, 0), axis=2)
    truth = to_cells[:, is_filled].min(axis=1) - to_cells[:, ~is_filled].min(axis=1)
    assert_close(shape(points @ TURN), truth, 5e-5)


def test_a_surface_that_crosses_itself_keeps_only_its_outside():
    """One tube along a figure of eight, whose two strands cross at right angles."""
    t, turn = np.meshgrid(*(np.linspace(0.1, 0.1 + 2 * np.pi, n, endpoint=False) for n in (90, 24)))
    spine = sk.vec3(2 * np.sin(t), np.sin(2 * t), 0)
    across = sk.normalize(sk.vec3(np.cos(2 * t), -np.cos(t), 0))
    rings = spine + 0.2 * (across * np.cos(turn)[..., None] + sk.vec3(0, 0, np.sin(turn)))
    a = np.arange(t.size).reshape(t.shape)
    b, c, d = np.roll(a, 1, axis=0), np.roll(a, (1, 1), axis=(0, 1)), np.roll(a, 1, axis=1)
    shape = sk.from_mesh(rings.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))
    on_buried_wall = 0.2 * sk.normalize((1, 1, 0))
    assert_close(shape([(0, 0, 0), on_buried_wall]), -0.2, 0.005)


def test_a_hole_or_a_crack_is_closed():
    fine, points = block().subdivide().subdivide().subdivide(), uniform(-0.8, 0.8, 1000, 3)
    x, y, z = fine.triangles_center.T
    in_letter_c = (
        (z > 0.49) & (np.maximum(abs(x), abs(y)) < 0.375) & ((abs(y) > 0.125) | (x < -0.125))
    )
    open_box = only(block(), block().face_normals[:, 2] < 0.5)
    for meshes in ([only(fine, ~in_letter_c)], [open_box], [open_box, only(fine, z > 0.49)]):
        shape = shape_of(*meshes)
        assert not shape.node.has_thin_parts
        assert_close(shape(points), sk.box(0.5)(points))


def test_a_field_with_holes_is_never_steeper_than_a_distance():
    mesh = bumpy()
    shape = shape_of(only(mesh, np.random.default_rng(0).random(len(mesh.faces)) > 0.1))
    start, step = uniform(-1.3, 1.3, 5000, 3), uniform(-0.03, 0.03, 5000, 3, seed=1)
    assert (abs(shape(start + step) - shape(start)) < np.linalg.norm(step, axis=1) + 1e-5).all()
    assert shape((0, 0, 0)) < -0.5


@pytest.mark.parametrize("sides", [[SHEET], [SHEET, inverted(SHEET)]])
def test_a_sheet_stays_outside_the_solid(sides):
    points = uniform(-1, 2.5, 1000, 3)
    sheet = sk.box((0.9, 0.5, 0)).translate((1.1, 0, 0.1))(points)
    solid = sk.box(0.5)(points)
    alone, both = shape_of(*sides), shape_of(block(), *sides)
    assert alone.node.has_thin_parts and both.node.has_thin_parts
    assert_close(alone(points), sheet)
    assert_close(both(points), np.where(solid < 0, solid, np.minimum(solid, sheet)))
    assert not shape_of(block((5, 5, 5)), *sides).node.has_thin_parts
    assert_close(sk.raycast(both, (1.5, 0, 3), (0, 0, -1)).distance, 2.9, 1e-3)
    assert sk.raycast(shape_of(block(), *sides, resolution=32), (1.5, 0, 3), (0, 0, -1)).hit


def test_a_bowl_is_a_sheet():
    bowl = only(bumpy(), bumpy().triangles_center[:, 1] < -0.2)
    assert_close(shape_of(bowl)(probes(bowl)), abs(libigl(bowl, probes(bowl))))


@pytest.mark.parametrize("source", ["mesh", "baked"])
def test_a_grid_is_right_far_away(source):
    truth = sk.box((1, 0.5, 0.3))
    shape = shape_of(block((2, 1, 0.6)), resolution=48)
    if source == "baked":
        shape = sk.box(1).scale((1, 0.5, 0.3)).bake(resolution=48, redistance=True)
    points = sk.normalize(uniform(-1, 1, 2000, 3)) * np.geomspace(2, 1e4, 2000)[:, None]
    ratios = shape(points) / truth(points)
    assert ratios.min() > 0.98 and ratios.max() < 1.005


def test_a_mesh_is_an_ordinary_shape(render_backend):
    shape, options = pickle.loads(pickle.dumps(shape_of(block()))), {"size": (48, 48)}
    options |= {"camera": sk.Camera((2, 2, 3))}
    plain = np.asarray(sk.render(sk.box(0.5), **options), float)
    assert abs(sk.render(shape, backend=render_backend, **options) - plain).mean() < 0.5


def test_a_thin_tray_holds_particles_and_a_body():
    outer, inner = block((0.2, 0.05, 0.12)), inverted(block((0.1984, 0.0484, 0.1184)))
    world = sk.World()
    world.add_collider(shape_of(outer, inner))
    world.add_particles(uniform(-1, 1, 20, 3) * (0.02, 0.01, 0.05) - (0.06, 0, 0), radius=0.002)
    body = world.add_body(shape_of(block((0.02,) * 3)), position=(0.05, 0, 0))
    world.step(40)
    assert_close(world.positions[:, 1], -0.0222, 5e-4)
    assert_close(body.position[1], -0.0142, 5e-4)


def test_copies_in_a_large_union_match_their_parts():
    part, places, points = shape_of(bumpy(1)), uniform(-9, 9, 70, 3), uniform(-9, 9, 500, 3, seed=1)
    union = sk.union(*(part.translate(place) for place in places))
    assert_close(union(points), part(points[:, None] - places).min(axis=1))


def test_a_formula_can_use_a_mesh():
    cube = shape_of(block())
    grown = sk.field(lambda p: cube(p) - 0.25, dim=3, lipschitz=1)
    assert_close(grown((2, 0, 0)), 1.25)
    assert 0.75 <= grown.bounds[1].min() <= grown.bounds[1].max() < 1


def test_glsl_holds_a_small_mesh_and_refuses_a_large_one(validate_glsl):
    validate_glsl(sk.to_glsl(shape_of(block())))
    with pytest.raises(ValueError, match="1,280 triangles are too many"):
        sk.to_glsl(shape_of(bumpy()))


@pytest.mark.parametrize(
    ("vertices", "faces", "message"),
    [
        ([(0, 0, 0), (1, 0, 0), (0, np.nan, 0)], [(0, 1, 2)], "must be finite"),
        ([(1, 1, 1)] * 3, [(0, 1, 2)], "not all the same"),
        ([(0, 0, 0), (1, 0, 0)], [(0, 1, 1)], "no area"),
    ],
)
def test_faces_that_are_no_shape_are_refused(vertices, faces, message):
    with pytest.raises(ValueError, match=f"from_mesh: .*{message}"):
        sk.from_mesh(vertices, faces)
