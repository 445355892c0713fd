"""A paddle thinner than a bead whirls through thousands of them, and misses none."""

import sdfkit as sk

speed = sk.Param("speed", 5, min=0, max=40)

world = sk.World(dim=2, substeps=12)
world.add_collider(sk.circle(1.03).shell(0.06).color("#39435c"), friction=0.2)
paddle = sk.rectangle((0.5, 0.006)) | sk.circle(0.05)
world.add_collider(paddle.rotate(speed * sk.time).translate((0, -0.4)).color("white"))

for k, color in enumerate(["#ffd166", "#ff8f5a", "#ef476f", "#7b6cf6", "#27c2d8"]):
    band = sk.circle(0.99) & sk.rectangle((1, 0.075), center=(0, -0.9 + 0.15 * k))
    world.fill(band - paddle.translate((0, -0.4)), 0.009, color=color, friction=0.1)

scene = sk.Scene(world, background="#10141f", camera=sk.Camera(target=(0, 0), height=2.25))
moment = 0.42
