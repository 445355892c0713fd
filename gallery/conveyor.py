"""A belt carries concave parts into a bin, beside gears that drive each other by their teeth."""

import sdfkit as sk

STEEL = "#46506b"
world = sk.World(dim=2)
belt = sk.segment((-2.6, 0), (0.2, 0), thickness=0.26).color(STEEL)
world.add_collider(belt, surface_velocity=(0.9, 0), friction=0.9)
bin = sk.rectangle((0.9, 0.55), corner_radius=0.15).shell(0.07) & sk.half_plane(offset=0.35)
world.add_collider(bin.color(STEEL), position=(1.3, -1.05))

parts = [
    sk.star(0.2, 0.09, 5).offset(0.015),
    sk.circle(0.17) - sk.circle(0.11) - sk.rectangle((0.2, 0.07), center=(0.2, 0)),
    sk.plus(0.18, 0.11),
    sk.moon(0.18, 0.15, 0.11),
]
for k in range(20):
    world.add_body(
        parts[k % 4], position=(-2.45 + 0.5 * (k % 5), 0.4 + 1.6 * (k // 5) ** 2), rotation=k
    )

# One tooth pitch for all, so that they mesh. Only the first has a motor.
x = -2.35
for k, (teeth, color) in enumerate([(12, "#ffd166"), (20, "#c5cde0"), (10, "#c5cde0")]):
    pitch_radius = teeth * 0.026
    x += pitch_radius
    wheel = sk.gear(pitch_radius + 0.035, 0.09, teeth) - sk.circle(pitch_radius / 3)
    turn = sk.radians(90) + k % 2 * sk.radians(180) / teeth
    gear = world.add_body(wheel.color(color), position=(x, -0.95), rotation=turn)
    axle = world.add_hinge(gear, None, (x, -0.95))
    if k == 0:
        axle.drive(speed=-2)
    x += pitch_radius

scene = sk.Scene(world, background="#141927", camera=sk.Camera(target=(-0.2, -0.35), height=3.1))
moment = 3.2
