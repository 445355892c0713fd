"""A ragdoll of ball joints and hinges, each with its limits, falls down the stairs."""

import sdfkit as sk

SKIN, SHIRT, JEANS = "#f0b98d", "#e2586f", "#3f6fb5"

world = sk.World()
world.add_collider(sk.plane())
for step in range(6):
    half = 0.1 * (6 - step)
    world.add_collider(
        sk.box((0.9, half, 0.17)).color("#f1e9da"), position=(0, half, 0.34 * step), friction=0.3
    )


def part(shape: sk.Shape, color: str, push: float = 1) -> sk.Body:
    """Modelled as it stands, and set on the top step."""
    return world.add_body(
        shape.color(color), position=(0, 1.2, 0), velocity=(0.1, 0, push), density=1000, group=1
    )


def at(x: float, y: float) -> tuple[float, float, float]:
    return x, y + 1.2, 0


UP = (0, 1, 0)
hips = part(sk.capsule((-0.06, 0.95, 0), (0.06, 0.95, 0), 0.11), JEANS)
chest = part(sk.box((0.17, 0.22, 0.1), corner_radius=0.09).translate((0, 1.26, 0)), SHIRT, 2.5)
head = part(sk.sphere(0.115).translate((0, 1.62, 0)), SKIN, 3)
world.add_ball_joint(chest, hips, at(0, 1.04), axis=UP, swing=0.5, limits=(-0.4, 0.4))
world.add_ball_joint(head, chest, at(0, 1.5), axis=UP, swing=0.6, limits=(-1, 1))

for side in (-1, 1):
    shoulder, elbow, wrist = ((side * x, 1.41, 0) for x in (0.21, 0.48, 0.74))
    arm = part(sk.capsule(shoulder, elbow, 0.055), SHIRT, 2.5)
    forearm = part(sk.capsule(elbow, wrist, 0.045), SKIN, 2.5)
    world.add_ball_joint(
        arm, chest, at(*shoulder[:2]), axis=(side, 0, 0), swing=1.4, limits=(-1, 1)
    )
    world.add_hinge(forearm, arm, at(*elbow[:2]), axis=(0, -side, 0), limits=(0, 2.4))

    hip, knee, ankle = ((side * 0.1, y, 0) for y in (0.88, 0.48, 0.07))
    thigh = part(sk.capsule(hip, knee, 0.078), JEANS)
    shin = part(sk.capsule(knee, ankle, 0.06), JEANS, 0)
    world.add_ball_joint(thigh, hips, at(*hip[:2]), axis=UP, swing=1.1, limits=(-0.4, 0.4))
    world.add_hinge(shin, thigh, at(*knee[:2]), axis=(1, 0, 0), limits=(0, 2.3))

scene = sk.Scene(world, camera=sk.Camera((3.6, 2.5, 3.2), (0, 1, 0.9)))
moment = 0.55
