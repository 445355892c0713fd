"""A health bar, a cooldown ring, a dissolving sprite and a label, crisp at any size."""

import math

import numpy as np

import sdfkit as sk

INK, SLATE, WHITE = sk.rgb("#0a0c18"), sk.rgb("#323b63"), sk.rgb("#f4f1ff")
RED, GREEN, GOLD, TEAL = map(sk.rgb, ("#ff4560", "#4be38a", "#ffb340", "#4fd8ff"))

ART = """
......oooo......
....oowwwwoo....
...owwwwwwwwo...
..owwwwwwwwwso..
..owwwwwwwwwso..
.owwoowwwwoowso.
.owwoowwwwoowso.
.owwoowwwwoowso.
.owppwwwwwwppso.
.owwwwwoowwwsso.
.owwwwwoowwwsso.
.owwwwwwwwwssso.
.oswwwwwwwsssso.
.ossosssssossso.
.oso.ossso.osso.
..o...ooo...oo..
"""
PAINTS = {
    ".": (0, 0, 0, 0),
    "o": (52, 40, 104, 255),
    "w": (244, 241, 255, 255),
    "s": (181, 174, 240, 255),
    "p": (255, 158, 196, 255),
}
texels = np.array([[PAINTS[letter] for letter in row] for row in ART.split()], np.uint8)
ghost = sk.Texture(np.pad(texels, [(1, 1), (1, 1), (0, 0)]), wrap="clamp", name="ghost")
name = sk.text("PHANTOM", size=0.19, align="center", spacing=0.22).offset(0.004)

health = sk.Param("health", 0.7, min=0, max=1)
recharge = sk.Param("recharge", 5, min=1, max=10)  # seconds


@sk.function
def inside(distance: sk.Float) -> sk.Float:
    """How much of this pixel lies within an edge. It is crisp at any size."""
    return sk.saturate(0.5 - distance / sk.max(sk.fwidth(distance), 1e-9))


@sk.function
def cooldown_ring(p: sk.Vec2, charge: sk.Float, color: sk.Vec3) -> sk.Vec3:
    """A ring that fills clockwise from the top, around a dark glass."""
    sweep = math.pi * charge
    arc = sk.sd_arc(sk.rotate_2d(p, sweep), 0.52, sweep, thickness=0.045)
    tip = sk.distance(p, sk.rotate_2d((0, 0.52), -2 * sweep))
    tint = sk.lerp(TEAL, WHITE, sk.exp(-9 * tip))

    color = sk.lerp(color, sk.lerp(INK, SLATE, 0.4 - p.y / 2), inside(sk.length(p) - 0.52))
    color = sk.lerp(color, SLATE, inside(sk.sd_ring(p, 0.52, 0.045)))
    color += TEAL * (0.3 * sk.exp(-20 * sk.max(arc, 0)) + 0.5 * sk.exp(-14 * tip))
    return sk.lerp(color, tint, inside(arc))


@sk.function
def dissolving_sprite(p: sk.Vec2, burnt: sk.Float, color: sk.Vec3) -> sk.Vec3:
    """Pixel art that burns away from below."""
    if sk.max_component(abs(p)) > 0.5:
        return color
    # Texels stay square, and blend only within one pixel of the border between two.
    at = (p + 0.5) * ghost.size
    border = sk.round(at)
    at = border + sk.clamp((at - border) / sk.fwidth(at), -0.5, 0.5)
    sprite = ghost(at / ghost.size, level=0)

    fuel = p.y + 0.22 * sk.fbm(p * 5, octaves=3) - sk.lerp(-0.75, 0.7, burnt)
    ember = sk.lerp(GOLD, RED, sk.smoothstep(0.02, 0.09, fuel))
    paint = sk.lerp(ember, sprite.rgb, sk.smoothstep(0.05, 0.16, fuel))
    return sk.lerp(color, paint, sprite.a * inside(-fuel))


@sk.function
def health_bar(p: sk.Vec2, width: sk.Float, color: sk.Vec3) -> sk.Vec3:
    """Ten slanted cells that turn from green to red as they drain."""
    p.x -= 0.35 * p.y
    frame = sk.sd_rectangle(p, (width + 0.025, 0.085), corner_radius=0.035)
    color = sk.lerp(color, SLATE, inside(frame - 0.008))
    color = sk.lerp(color, INK, inside(frame))

    fill = sk.lerp_oklab(RED, GREEN, sk.smoothstep(0.2, 0.6, health))
    if health < 0.25:
        fill *= 0.85 + 0.15 * sk.sin(9 * sk.time)
    fill *= sk.lerp(0.7, 1.05, sk.smoothstep(-0.06, 0.04, p.y))
    pitch = width / 5
    center = (sk.clamp(sk.floor(p.x / pitch), -5, 4) + 0.5) * pitch
    cell = sk.sd_rectangle(p - (center, 0), (pitch / 2 - 0.008, 0.058), corner_radius=0.014)
    is_full = inside(p.x - sk.lerp(-width, width, health))
    return sk.lerp(color, sk.lerp(SLATE * 0.6, fill, is_full), inside(cell))


@sk.function
def scene(p: sk.Vec2) -> sk.Vec3:
    charge = sk.fract(0.7 + sk.time / recharge)
    burnt = sk.smoothstep(0, 0.15, charge) * sk.smoothstep(1, 0.15, charge)
    color = sk.lerp(sk.rgb("#23294d"), INK, sk.smoothstep(0, 1.9, sk.distance(p, (0, 0.3))))

    p.y -= 0.27
    color = cooldown_ring(p, charge, color)
    drift = sk.clamp_length(sk.mouse, 1) * 0.04 + (0, 0.012 * sk.sin(2 * sk.time))
    color = dissolving_sprite((p - drift) / 0.74, burnt, color)

    p.y += 0.81
    if -0.05 < p.y < 0.2:
        color = sk.lerp(color, WHITE, inside(name(p)))

    p.y += 0.19
    aspect = sk.resolution.x / sk.min_component(sk.resolution)
    return health_bar(p, sk.min(0.8 * aspect, 1.15), color)
