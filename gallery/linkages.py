"""Joints to drag: a chain, a limited hinge, a welded beam, a crank with a slider, and a loop."""

import numpy as np

import sdfkit as sk

world = sk.World(dim=2)


def bar(a: sk.Vec2, b: sk.Vec2, color: str) -> sk.Body:
    holes = sk.circle(0.03).translate(a) | sk.circle(0.03).translate(b)
    return world.add_body((sk.segment(a, b, thickness=0.14) - holes).color(color), mask=0, drag=0.3)


def mount(at: sk.Vec2) -> None:
    world.add_collider(sk.circle(0.12).color("#46506b"), position=at, mask=0)


for at in [(-3.4, 1.7), (-1.3, 1.7), (0.9, 1.7), (-2.2, -1.3), (1.4, -1.5), (2.9, -1.5)]:
    mount(at)
world.add_collider(sk.rectangle((0.75, 0.03)).color("#46506b"), position=(-0.7, -1.3), mask=0)

link, previous = np.array([0.3, 0]), None
for k in range(7):
    start = np.array([-3.4, 1.7]) + k * link
    body = bar(start, start + link, "#ffd166")
    world.add_hinge(body, previous, start)
    previous = body

upper, lower = bar((-1.3, 1.7), (-0.4, 1.7), "#ff8f5a"), bar((-0.4, 1.7), (0.4, 1.7), "#ff8f5a")
world.add_hinge(upper, None, (-1.3, 1.7), limits=(-0.6, 0.6))
world.add_hinge(lower, upper, (-0.4, 1.7), limits=(-0.6, 0.6))

beam, hook = bar((0.9, 1.7), (2.7, 1.7), "#a99bff"), bar((2.7, 1.7), (3.1, 1.2), "#a99bff")
world.add_weld(hook, beam, (2.7, 1.7))
world.add_hinge(beam, None, (0.9, 1.7)).drive(target=0, compliance=0.04, damping=0.5)

crank, rod = bar((-2.2, -1.3), (-1.7, -1.3), "#27c2d8"), bar((-1.7, -1.3), (-0.2, -1.3), "#8be3ef")
piston = world.add_body(sk.rectangle((0.2, 0.15)).color("#27c2d8"), position=(-0.2, -1.3), mask=0)
world.add_hinge(crank, None, (-2.2, -1.3)).drive(speed=2.5, max_force=20)
world.add_hinge(rod, crank, (-1.7, -1.3))
world.add_hinge(piston, rod, (-0.2, -1.3))
world.add_slider(piston, None, (-0.2, -1.3))

corners = [(1.4, -1.5), (2, -1.5), (2.6, -0.3), (2.9, -1.5)]
loop = [
    bar(corners[k], corners[k + 1], color)
    for k, color in enumerate(["#ef476f", "#ff9db4", "#ef476f"])
]
world.add_hinge(loop[0], None, corners[0]).drive(speed=2, max_force=20)
world.add_hinge(loop[1], loop[0], corners[1])
world.add_hinge(loop[2], loop[1], corners[2])
world.add_hinge(loop[2], None, corners[3])

scene = sk.Scene(world, background="#141927", camera=sk.Camera(target=(-0.2, 0.05), height=4.4))
moment = 0.45
