"""A striped cloth falls over a ball. Its faces collide, and not only its particles."""

import numpy as np

import sdfkit as sk

SIDE = 56
stripes = np.where(np.arange(SIDE)[:, None, None] // 4 % 2, sk.rgb("#f6efe2"), sk.rgb("#d8434e"))

world = sk.World(substeps=16)
world.add_collider(sk.plane())
world.add_collider(sk.sphere(0.5).translate((0, 0.62, 0)).color("#3f6fb5"), friction=1)
world.add_collider(sk.cylinder(0.16, 0.1).translate((0, 0.1, 0)).color("#3f6fb5"))
world.add_cloth(
    (-0.9, 1.2, -1),
    (1.8, 0, 0.25),
    (-0.25, 0, 1.8),
    SIDE,
    thickness=0.008,
    bending=400,
    mass=0.001,
    drag=1.5,
    color=np.repeat(stripes, SIDE, axis=1).reshape(-1, 3),
)

scene = sk.Scene(world, camera=sk.Camera((1.5, 1.5, 2.4), (0, 0.52, 0)))
moment = 1.3
