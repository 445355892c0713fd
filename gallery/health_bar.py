"""Health bars that turn from red at 20 to green at 50, by one clamped remap."""

import sdfkit as sk

RED, GREEN = sk.rgb("#ff3b47"), sk.rgb("#3ddc6e")
health = sk.Param("health", 100, min=0, max=100)


@sk.function
def bar(p: sk.Vec2, value: sk.Float, behind: sk.Vec3) -> sk.Vec3:
    """One bar about the origin, filled to a value from 0 to 100."""
    color = sk.remap_clamped(20, 50, RED, GREEN, value)
    track = sk.sd_rectangle(p, (1.3, 0.09), corner_radius=0.09)
    filled = sk.max(track + 0.018, p.x - sk.remap(0, 100, -1.3, 1.3, value))
    # A notch at every tenth, and a gloss that is brightest near the top.
    notch = sk.smoothstep(0.002, 0.007, abs(sk.mod(p.x + 0.13, 0.26) - 0.13))
    gloss = sk.lerp(0.72, 1.08, sk.smoothstep(-0.08, 0.05, p.y)) * sk.lerp(0.7, 1, notch)

    picture = sk.lerp(behind, sk.rgb("#3a4358"), sk.smoothstep(0.012, 0.008, track))
    picture = sk.lerp(picture, sk.rgb("#0b0e16"), sk.smoothstep(0.002, -0.002, track))
    picture += color * 0.3 * sk.exp(-sk.max(filled, 0) * 22)
    return sk.lerp(picture, color * gloss, sk.smoothstep(0.002, -0.002, filled))


@sk.function
def scene(p: sk.Vec2) -> sk.Vec3:
    picture = sk.lerp(sk.rgb("#1d2333"), sk.rgb("#0d1018"), sk.length(p) / 2)
    pulse = 0.85 + 0.15 * sk.cos(sk.time)
    for row, share in enumerate((0.9, 0.5, 0.38, 0.29, 0.15)):
        picture = bar(p - (0, 0.68 - 0.34 * row), health * share * pulse, picture)
    return picture
