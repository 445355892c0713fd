"""Nine thousand beads pour over a sculpture of blended shapes, and splash on the floor."""

import numpy as np

import sdfkit as sk

sculpture = sk.union(
    sk.sphere(0.42).translate((0, 1.05, 0)),
    sk.cylinder(0.14, 0.5).translate((0, 0.5, 0)),
    sk.torus(0.62, 0.11).translate((0, 0.32, 0)),
    k=0.2,
)

world = sk.World(substeps=10)
world.add_collider(sk.plane(), friction=0.9)
world.add_collider(sculpture.color("#f4efe6"))

random = np.random.default_rng(0)
height = random.uniform(1.7, 12, 9000)
around = sk.from_polar(sk.vec2(0.2 * np.sqrt(random.random(9000)), random.uniform(0, 7, 9000)))
world.add_particles(
    sk.vec3(around[:, 0], height, around[:, 1]),
    radius=0.012,
    drag=1.5,
    friction=0.15,
    restitution=0.25,
    color=sk.cosine_palette(height / 14 + 0.1, middle=(0.62, 0.52, 0.58), swing=(0.38, 0.38, 0.38)),
)

scene = sk.Scene(world, camera=sk.Camera((2.9, 2.5, 4), (0, 0.72, 0)))
moment = 1.75
