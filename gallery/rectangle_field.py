"""The distance bands of a turned rectangle: sharp inside, and rounding off outside."""

import sdfkit as sk

angle = sk.Param("angle", 0.5, min=-3.14, max=3.14)
corner_radius = sk.Param("corner_radius", 0.0, min=0, max=0.4)


@sk.function
def scene(p: sk.Vec2) -> sk.Vec3:
    distance = sk.sd_rectangle(
        p, (0.75, 0.4), angle=angle + 0.2 * sk.time, corner_radius=corner_radius
    )
    return sk.distance_bands(distance, 0.08, 0.004)
