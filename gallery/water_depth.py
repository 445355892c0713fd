"""A lagoon. Red, green and blue are each lost at their own depth, by one inverse lerp."""

import sdfkit as sk

lost_at = sk.Param("lost_at", (0.35, 1.5, 2.4), min=0.05, max=4)
tide = sk.Param("tide", 0.0, min=-0.4, max=0.4, wheel=True)
SAND, DEEP = sk.rgb("#f2dfb4"), sk.rgb("#062c52")
SUN = sk.normalize((-0.35, 0.3, 0.9))


@sk.function
def depth_at(p: sk.Vec2) -> sk.Float:
    shore = sk.smooth_min(
        sk.distance(p, (-1.3, -0.9)) - 1.0, sk.distance(p, (0.55, 0.2)) - 0.2, 0.7
    )
    return (shore + 0.55 * sk.fbm(p * 1.6)) * 1.4 + tide


@sk.function
def waves(p: sk.Vec2) -> sk.Float:
    return 0.035 * sk.fbm(sk.vec3(p * (7, 11), sk.time * 0.4), octaves=3)


@sk.function
def scene(p: sk.Vec2) -> sk.Vec3:
    slope = sk.gradient(waves)(p)
    depth = depth_at(p)
    bed = p + slope * 0.05 * sk.saturate(depth)  # seen through the ripples
    sand = SAND * (0.95 + 0.15 * sk.fbm(bed * 40, octaves=2))
    beach = sand * sk.remap_clamped(-0.12, -0.02, 1.03, 0.84, depth)
    if depth < -0.008:
        return beach

    caustics = (1 - abs(sk.gradient_noise(sk.vec3(bed * 14, sk.time * 0.5)) * 3)) ** 6
    kept = 1 - sk.inverse_lerp_clamped(0, lost_at, sk.vec3(depth))
    water = sk.lerp(
        sand * kept * (0.9 + 0.16 * sk.saturate(caustics)), DEEP, sk.smoothstep(0.2, 2.2, depth)
    )
    halfway = sk.normalize(SUN + sk.vec3(-p * 0.15, 1))
    water += 0.7 * sk.saturate(sk.dot(sk.normalize(sk.vec3(-slope, 1)), halfway)) ** 900.0

    lapping = sk.sin(depth * 55 + sk.time * 2 + 9 * sk.fbm(p * 6, octaves=3))
    foam = sk.smoothstep(0, 0.5, lapping - sk.remap(0, 0.2, -1.2, 1.1, depth))
    return sk.lerp(beach, sk.lerp(water, 1, foam * 0.9), sk.smoothstep(-0.008, 0.008, depth))
