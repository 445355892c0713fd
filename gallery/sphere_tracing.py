"""Sphere tracing: each circle is as far as the ray can safely go. Drag its start and its aim."""

import sdfkit as sk

start, aim = sk.Param("start", (-1.5, -0.3)), sk.Param("aim", (-1.15, -0.22))

obstacles = sk.union(
    sk.circle(0.3).translate((-0.7, 0.36)),
    sk.rectangle((0.32, 0.24), center=(0.05, -0.42), angle=0.45, corner_radius=0.04),
    sk.star(0.3, 0.17, 5).translate((0.45, 0.66)),
    sk.heart(0.32).rotate(-0.3).translate((1.33, 0.3)),
)


@sk.function
def stroke(distance: sk.Float, width: sk.Float) -> sk.Float:
    return sk.smoothstep(width + 0.002, width - 0.002, abs(distance))


@sk.function
def scene(p: sk.Vec2) -> sk.Vec3:
    field = obstacles(p)
    contours = stroke(sk.mod(field + 0.04, 0.08) - 0.04, 0.002) * sk.exp(-2.5 * field)
    picture = sk.lerp(sk.rgb("#11151f"), sk.rgb("#2c3860"), contours)
    at, direction = start, sk.normalize(aim - start)

    for i in range(sk.to_int(24)):  # a symbolic count keeps it a loop, and not 24 copies
        radius = sk.clamp(obstacles(at), 0, 9)
        following, rim = at + direction * radius, sk.distance(p, at) - radius
        tint = sk.lerp_oklab(sk.rgb("#35c4e8"), sk.rgb("#ff4f6d"), i / 13)
        picture = sk.lerp(picture, tint, 0.09 * sk.step(rim, 0) + 0.85 * stroke(rim, 0.003))
        ray = stroke(sk.sd_segment(p, at, following), 0.004) + stroke(sk.distance(p, at), 0.013)
        picture, at = sk.lerp_clamped(picture, sk.rgb("#ffe9a8"), ray), following

    return sk.lerp(picture, sk.rgb("#cfd6ea"), sk.smoothstep(0.002, -0.002, field))
