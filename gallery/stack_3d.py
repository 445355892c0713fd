"""A steel ball breaks through a wall of bricks, and rings drop over a peg."""

import numpy as np

import sdfkit as sk

random = np.random.default_rng(2)
world = sk.World()
world.add_collider(sk.plane())

for row in range(8):
    for column in range(7 - row % 2):
        shade = sk.lerp(sk.rgb("#d9603f"), sk.rgb("#f2b05e"), random.random())
        place = (0.42 * (column + row % 2 / 2 - 3), 0.1 + 0.2 * row, 0)
        world.add_body(sk.box((0.2, 0.1, 0.1)).color(shade), position=place)

ball = sk.sphere(0.28).material("#d6dbe6", roughness=0.15, metal=1)
world.add_body(ball, position=(-0.3, 0.3, -6), velocity=(0.3, 4.9, 7), density=5)

world.add_collider(sk.capsule((0, 0, 0), (0, 0.9, 0), 0.05), position=(2.1, 0, 0.6))
for k, color in enumerate(["#5b8fd9", "#58b09c", "#9a7fd1", "#d95d7a", "#f2c14e"]):
    tilt = sk.quat_from_axis_angle(random.normal(size=3), 0.35)
    world.add_body(
        sk.torus(0.26, 0.075).color(color), position=(2.1, 1 + 0.75 * k, 0.6), rotation=tilt
    )

scene = sk.Scene(world, camera=sk.Camera((3.3, 2.1, 5.2), (0.5, 0.72, 0.3)))
moment = 0.98
