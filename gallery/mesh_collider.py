"""A knot is built from triangles. Then a cloth falls on it."""

import numpy as np

import sdfkit as sk

ALONG, AROUND = 240, 24
t = np.linspace(0, 2 * np.pi, ALONG, endpoint=False)
spine = (
    sk.vec3(
        np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t) + 2.95, -1.2 * np.sin(3 * t)
    )
    / 4
)
tangents = sk.normalize(np.roll(spine, -1, axis=0) - np.roll(spine, 1, axis=0))
sideways = sk.normalize(sk.cross(tangents, (0, 0, 1)))
angles = np.linspace(0, 2 * np.pi, AROUND, endpoint=False)[:, None, None]
rings = spine + 0.12 * (sideways * np.cos(angles) + sk.cross(tangents, sideways) * np.sin(angles))

a = np.arange(AROUND * ALONG).reshape(AROUND, ALONG)
b, c, d = np.roll(a, 1, axis=0), np.roll(a, (1, 1), axis=(0, 1)), np.roll(a, 1, axis=1)
faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
knot = sk.from_mesh(rings.reshape(-1, 3), faces)  # sk.load_mesh takes a file

world = sk.World(substeps=16)
world.add_collider(sk.plane(offset=knot.bounds[0][1]))
world.add_collider(knot.color("#f2b04e"), friction=1.5)
world.add_cloth(
    (0, 1.6, -0.55),
    (0.9, 0, 0.1),
    (-0.1, 0, 1.1),
    40,
    thickness=0.006,
    bending=800,
    mass=0.001,
    drag=3,
    color="#2f8f9d",
)

scene = sk.Scene(world, camera=sk.Camera((1.6, 1.9, 3.7), (0, 0.72, 0)))
moment = 1.2
