"""A vector is its projection (gold) plus its rejection (red). Drag the two tips."""

from typing import Any

import sdfkit as sk

v, onto = sk.Param("v", (0.9, 1.25)), sk.Param("onto", (2.4, 0.6))
along = sk.project(v, onto)


def arrow(start: Any, end: Any, color: str, weight: float = 1) -> sk.Layer:
    return sk.Layer(
        sk.arrow(start, end, 0.03 * weight, 0.13 * weight),
        fill=color,
        shadow="black",
        shadow_blur=0.04,
    )


grid = sk.plus(0.125, 0.005).repeat(0.25)
corner = 0.1 * sk.normalize(sk.reject(v, onto)), -0.1 * sk.normalize(along)
right_angle = sk.polyline(
    [along + corner[0], along + corner[0] + corner[1], along + corner[1]], thickness=0.01
)

layers = [
    sk.Layer(grid, fill="#2a3350"),
    sk.Layer(sk.triangle((0, 0), along, v), fill="#35c4e8", opacity=0.06),
    sk.Layer(right_angle, fill="#c9d2ea"),
    arrow((0, 0), onto, "#8793b8"),
    arrow((0, 0), along, "#ffc857", 1.25),
    arrow(along, v, "#ff4f6d"),
    arrow((0, 0), v, "#35c4e8"),
    sk.Layer(sk.circle(0.035), fill="white"),
]
scene = sk.Scene(layers, background="#161c2e", camera=sk.Camera(target=(1.15, 0.6), height=1.8))
