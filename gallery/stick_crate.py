"""Crates made of eight particles and the sticks between them tumble down the stairs."""

from itertools import product

import numpy as np

import sdfkit as sk

world = sk.World()
world.add_collider(sk.plane())
for step in range(4):
    world.add_collider(
        sk.box((0.35, 0.16 * (4 - step), 1.1)).color("#f1e9da"),
        position=(0.7 * step - 1.8, 0.16 * (4 - step), 0),
    )

corners = np.array(list(product((-0.22, 0.22), repeat=3)))
for k, color in enumerate(["#e2586f", "#f2a93b", "#3d9c86"]):
    turn = sk.quat_from_axis_angle((1, k, 2), 0.5 + k)
    crate = sk.Frame(position=(-1.9, 1.8 + 0.7 * k, 0.65 - 0.65 * k), rotation=turn)
    world.add_cluster(
        crate.transform_point(corners), velocities=(2.6 - 0.85 * k, 0, 0), radius=0.035, color=color
    )

scene = sk.Scene(world, camera=sk.Camera((3, 2.6, 3.6), (-0.6, 0.85, 0)))
moment = 0.92
