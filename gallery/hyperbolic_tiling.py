"""The hyperbolic plane, tiled by equal polygons, and slid along without changing any of them."""

import sdfkit as sk

sides, at_a_corner = sk.Param("sides", 7, min=3, max=12), sk.Param("at_a_corner", 3, min=3, max=12)
center = sk.Param("center", (0.18, 0.1), min=-0.9, max=0.9)
rings = sk.color_gradient("#ffe8a3", "#ff9f45", "#e8456b", "#7a3fc0", "#2577d6", "#22c3b6")


@sk.function
def scene(p: sk.Vec2) -> sk.Vec3:
    disk = p / 0.96
    if sk.length(disk) >= 1:
        return sk.rgb("#11101f") + sk.rgb("#0c3a48") * sk.exp(-4 * (sk.length(disk) - 1))
    point = sk.rotate_2d(sk.poincare_translate(disk, -center), 0.1 * sk.time)
    tile = sk.hyperbolic_tiling(point, sk.to_int(sk.round(sides)), sk.to_int(sk.round(at_a_corner)))
    face = rings(tile.crossings / 5) * sk.lerp(0.72, 1, sk.smoothstep(0, 0.35, tile.edge_distance))
    return sk.lerp(sk.rgb("#11101f"), face, sk.smoothstep(0.018, 0.028, tile.edge_distance))
