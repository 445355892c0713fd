"""A triangle on a sphere. Its angles add up to more than pi, by its area, which the bar shows."""

import math

import sdfkit as sk

starts = {"a": (-0.05, 0.95, 0.3), "b": (-0.4, -0.25, 0.88), "c": (0.95, -0.05, 0.3)}
a, b, c = (sk.normalize(sk.Param(name, start, drag=True)) for name, start in starts.items())


@sk.function
def paint(p: sk.Vec3) -> sk.Vec3:
    up = sk.normalize(p)
    _, polar, azimuth = sk.to_spherical(up)
    cell = math.pi / 12
    to_line = abs(sk.mod(sk.vec2(polar, azimuth) + cell / 2, cell) - cell / 2) * (1, sk.sin(polar))
    globe = sk.lerp(
        sk.rgb("#2a62b8"), sk.rgb("#7fb2f0"), sk.smoothstep(0.005, 0.003, sk.min_component(to_line))
    )

    # A side is where a plane through the centre meets the sphere.
    heights = sk.vec3(
        *(sk.dot(up, sk.normalize(sk.cross(u, v))) for u, v in ((a, b), (b, c), (c, a)))
    )
    within = sk.min_component(heights * sk.sign(sk.dot(a, sk.cross(b, c))))
    if within >= 0:
        globe = sk.lerp(globe, sk.rgb("#ffb02e"), 0.88)
    circled = sk.lerp(globe, 1, 0.55 * sk.smoothstep(0.006, 0.004, sk.min_component(abs(heights))))
    return sk.lerp(circled, 1, sk.smoothstep(0.014, 0.011, abs(within)))


corners = sk.union(*(sk.sphere(0.05).translate(corner) for corner in (a, b, c)))
share = sk.spherical_triangle_area(a, b, c) / math.tau  # of the largest there is
bottom = sk.vec2(1.45, -0.7)
scene = sk.Scene(
    sk.sphere(1).color(paint) | corners.color("#e5484d"),
    overlays=[
        sk.Layer(sk.segment(bottom, bottom * (1, -1), thickness=0.09), fill="#aab3c6"),
        sk.Layer(
            sk.segment(bottom, sk.lerp(bottom, bottom * (1, -1), share), thickness=0.065),
            fill="#ffb02e",
        ),
    ],
)
