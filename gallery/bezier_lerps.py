"""A cubic Bezier curve is a lerp of lerps of lerps. Drag the four points."""

from itertools import pairwise
from typing import Any

import sdfkit as sk

starts = [(-1.4, -0.65), (-0.85, 0.75), (0.75, 0.7), (1.4, -0.6)]
controls: list[Any] = [sk.Param(name, start) for name, start in zip("abcd", starts, strict=True)]
t = sk.ping_pong(0.4 + sk.time / 5, 1)

a, b, c, d = controls
steps = [sk.bezier_cubic(a, b, c, d, step / 32) for step in range(33)]
layers = [
    sk.Layer(sk.polyline(steps, thickness=0.028), fill="#ffffff", glow="#3d5aa8", glow_width=0.2)
]

points = controls
for color in ("#6b7799", "#35c4e8", "#ffc857"):
    dots = sk.union(*(sk.circle(0.034).translate(point) for point in points))
    layers.append(sk.Layer(sk.polyline(points, thickness=0.011) | dots, fill=color))
    points = [sk.lerp(a, b, t) for a, b in pairwise(points)]
layers.append(
    sk.Layer(
        sk.circle(0.055).translate(points[0]),
        fill="#ff4f6d",
        stroke="white",
        stroke_width=0.012,
        glow="#ff4f6d",
    )
)

scene = sk.Scene(layers, background="#11151f", camera=sk.Camera(target=(0, 0), height=2))
