"""An arrow rides above a flying player, and points at the goal in the player's own frame."""

from typing import Any

import sdfkit as sk

goal = sk.Param("goal", (2.3, 0.9, -1.6), min=-3, max=3, drag=True)

heading = 2.5 + 0.4 * sk.time
player = sk.Frame(
    position=sk.vec3(0.9 * sk.cos(heading), 0.2 * sk.sin(sk.time), -0.9 * sk.sin(heading)),
    rotation=sk.quat_from_yaw_pitch_roll((heading, 0.1, 0.3)),
)


def turned(shape: sk.Shape, rotation: Any) -> sk.Shape:
    axis, angle = sk.quat_to_axis_angle(rotation)
    return shape.rotate(angle, axis)


hull = sk.round_cone((0, 0, -0.55), (0, 0.04, 0.8), 0.2, 0.06).color("#f3f4f7")
wings = sk.box((0.95, 0.02, 0.19), corner_radius=0.02).translate((0, 0, -0.15))
tail = sk.box((0.34, 0.015, 0.09), corner_radius=0.02) | sk.box(
    (0.015, 0.14, 0.09), corner_radius=0.02
).translate((0, 0.13, 0))
canopy = sk.capsule((0, 0.14, -0.42), (0, 0.12, -0.22), 0.1).material("#173a66", roughness=0.1)
plane = sk.union(hull, (wings | tail.translate((0, 0.05, 0.75))).color("#e5484d"), k=0.05) | canopy

# The arrow is a child of the player, so the goal must first come into the player's frame.
mount = sk.vec3(0, 0.8, 0)
aim = sk.quat_between((0, 1, 0), player.inverse_transform_point(goal) - mount)
arrow = sk.arrow((0, -0.35), (0, 0.45), 0.12, 0.34).revolve().material("#2fd06f", emission=0.15)
craft = plane | turned(arrow, aim).translate(mount)

ring = sk.torus(0.45, 0.07).rotate(1.57, (1, 0, 0.6)) | sk.sphere(0.16)
scene = sk.Scene(
    turned(craft, player.rotation).translate(player.position)
    | ring.material("#ffc233", roughness=0.3, metal=0.6).translate(goal),
    camera=sk.Camera((-0.6, 2.3, 5.4), (0.45, 0.25, -0.5)),
)
