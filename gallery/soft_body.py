"""Three rings of jelly, from firm to limp, hang over a bar. Each keeps its volume."""

import sdfkit as sk

world = sk.World(substeps=16)
world.add_collider(sk.plane())
world.add_collider(sk.capsule((-1.5, 1.3, 0), (1.5, 1.3, 0), 0.07).material("#c9ccd4", metal=0.6))

ring = sk.torus(0.36, 0.14).rotate(sk.radians(90), (0, 0, 1))
for x, compliance, color in [
    (-0.9, 0.005, "#58b09c"),
    (0, 0.05, "#f2c14e"),
    (0.9, 0.14, "#e2586f"),
]:
    jelly = ring.translate((x, 1.25, 0))
    world.add_soft_body(jelly, 0.07, compliance=compliance, mass=0.01, drag=2, color=color)

scene = sk.Scene(world, camera=sk.Camera((3.2, 2.4, 2.8), (0.1, 0.85, 0)))
moment = 1.2
