"""Rainbow bands pulse out from a rectangle. Drag its two ends, and scroll for its thickness."""

import sdfkit as sk

a, b = sk.Param("a", (-0.7, -0.25)), sk.Param("b", (0.7, 0.3))
thickness = sk.Param("thickness", 0.3, min=0, max=1.2, wheel=True)


@sk.function
def scene(p: sk.Vec2) -> sk.Vec3:
    distance = sk.sd_oriented_rectangle(p, a, b, thickness)
    phase = distance * 9 - sk.time
    rainbow = sk.cosine_palette(
        sk.floor(phase) / 9, middle=(0.62, 0.6, 0.65), swing=(0.4, 0.4, 0.35)
    )
    band = sk.smoothstep(0.44, 0.39, abs(sk.fract(phase) - 0.5))
    outside = sk.lerp(sk.rgb("#0d0c1d"), rainbow, band * sk.exp(-0.9 * distance**2))
    return sk.lerp(outside, sk.rgb("#fdfbf5"), sk.smoothstep(0.002, -0.002, distance))
