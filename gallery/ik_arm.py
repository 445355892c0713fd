"""An arm with limited joints reaches for a point that you can drag, by inverse kinematics."""

import sdfkit as sk

target = sk.Param("target", (1.85, 0.75))

world = sk.World(dim=2, gravity=0)
world.add_collider(
    sk.rectangle((0.4, 0.12), corner_radius=0.05).color("#46506b"), position=(0, -0.15), mask=0
)
world.add_collider(sk.circle(0.11).shell(0.025).translate(target).color("#5cf2b0"), mask=0)

limb, height = None, 0.0
for k, length in enumerate((0.8, 0.65, 0.5, 0.4, 0.3)):
    width = 0.13 - 0.018 * k
    bone = sk.uneven_capsule((0, 0), (0, length), width, width - 0.018) - sk.circle(width / 2.5)
    color = sk.lerp(sk.rgb("#ff7a45"), sk.rgb("#ffd666"), k / 4)
    limb, parent = world.add_body(bone.color(color), position=(0, height), mask=0), limb
    world.add_hinge(limb, parent, (0, height), limits=(-0.95, 0.95))
    height += length

assert limb
hand = world.grab(limb, (0, height))


@world.on_step
def reach(world: sk.World) -> None:
    hand.move_to(world.params.get("target", target.default))
    world.solve(tolerance=1e-5)


@sk.function
def blueprint(p: sk.Vec2) -> sk.Vec3:
    """Squared paper, with a ring at the arm's full reach and a glow about the target."""
    to_line = sk.min_component(abs(sk.mod(p + 0.125, 0.25) - 0.125))
    paper = sk.lerp(sk.rgb("#16305a"), sk.rgb("#0c1730"), sk.smoothstep(0, 3.2, sk.length(p)))
    ink = 0.05 * sk.smoothstep(0.006, 0, to_line) + 0.2 * sk.smoothstep(
        0.01, 0, abs(sk.length(p) - height)
    )
    return paper + ink + sk.rgb("#5cf2b0") * 0.4 * sk.exp(-5 * sk.distance(p, target))


scene = sk.Scene([blueprint, world], camera=sk.Camera(target=(0.5, 0.8), height=2.4))
moment = 0.1
