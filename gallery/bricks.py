"""A wall from one rounded rectangle, folded into courses, and lit through its own gradient."""

import sdfkit as sk

brick_size = sk.Param("brick_size", (0.56, 0.22), min=0.1, max=1, drag=False)
mortar = sk.Param("mortar", 0.012, min=0, max=0.04)
clay = sk.color_gradient("#7a2f22", "#b4502e", "#c9733f", "#94402f")


@sk.function
def in_courses(p: sk.Vec2) -> sk.Vec2:
    """Counted in bricks, with every other row moved by half."""
    q = p / brick_size
    return q + sk.vec2(sk.floor(q.y) / 2, 0)


@sk.function
def brick(p: sk.Vec2) -> sk.Float:
    local = (sk.fract(in_courses(p)) - 0.5) * brick_size
    chipped = 0.012 * sk.fbm(p * 16, octaves=3)
    return sk.sd_rectangle(local, brick_size / 2 - mortar, corner_radius=0.02) + chipped


@sk.function
def height(p: sk.Vec2) -> sk.Float:
    return 0.016 * sk.smoothstep(0.004, -0.022, brick(p)) + 0.009 * sk.fbm(p * 30, octaves=4)


@sk.function
def scene(p: sk.Vec2) -> sk.Vec3:
    shade = sk.hash_to_float(sk.hash_2d(sk.to_int(sk.floor(in_courses(p)))))
    fired = clay(shade + 0.6 * sk.fbm(p * 5))
    color = sk.lerp(sk.rgb("#8f877c"), fired, sk.smoothstep(0.002, -0.002, brick(p)))
    normal = sk.normalize(sk.vec3(-sk.gradient(height)(p), 1))
    to_lamp = sk.vec3(-0.7 * sk.cos(sk.time), 0.7, 1.1) - sk.vec3(p, 0)
    light = 0.32 + 1.25 * sk.saturate(sk.dot(normal, sk.normalize(to_lamp))) / sk.length(to_lamp)
    return color * light
