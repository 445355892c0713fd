"""Every shape and operator, with a test for "inside" that shares no code with its distance.

Each function takes a random generator, and returns the shape and that test.
"""

import math
from itertools import pairwise, product

import numpy as np
from numpy.linalg import norm
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import sdfkit as sk
from sdfkit.convert import regions

CASES = {}
PHI = (1 + 5**0.5) / 2


def case(function):
    CASES[function.__name__.rstrip("_")] = function
    return function


def ball(center, radius):
    return lambda p: norm(p - center, axis=-1) < radius


def either(*tests):
    return lambda p: np.any([test(p) for test in tests], axis=0)


def near(samples, radius):
    """Within a radius of a chain of points."""

    def inside(p):
        gaps = []
        for a, b in pairwise(samples):
            t = np.clip((p - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
            gaps.append(norm(p - a - t[:, None] * (b - a), axis=-1))
        return np.min(gaps, axis=0) < radius

    return inside


def wound(vertices):
    """By the winding number, which is the sum of the angles that the edges subtend."""
    corners = np.asarray(vertices, float) @ (1, 1j)

    def inside(p):
        rays = corners - (p @ (1, 1j))[:, None]
        return (
            np.rint(np.angle(np.roll(rays, 1, axis=1) * rays.conj()).sum(axis=1) / math.tau) % 2
            == 1
        )

    return inside


def hull(vertices):
    planes = ConvexHull(vertices).equations
    return lambda p: (p @ planes[:, :-1].T + planes[:, -1]).max(axis=-1) < 0


def around(radii, angles):
    """Points at angles clockwise from +y."""
    return np.stack([radii * np.sin(angles), radii * np.cos(angles)], axis=-1)


def ring_of(radii, count):
    return around(np.resize(radii, count), np.arange(count) * math.tau / count)


def from_y(p):
    return abs(np.arctan2(p[:, 0], p[:, 1]))


def turned(flat):
    return lambda p: flat(np.c_[np.hypot(p[:, 0], p[:, 2]), p[:, 1]])


def rounded_box(half, radius):
    return lambda p: norm(p - p.clip(radius - half, half - radius), axis=-1) < radius


def sizes(random, count=None, low=0.3, high=1.0):
    return random.uniform(low, high, count)


def spots(random, *shape):
    return random.uniform(-0.9, 0.9, shape)


def tapered(a, b, radius_a, radius_b):
    """In some ball along the way: the gap, squared, is a quadratic in t."""

    def inside(p):
        k2 = (b - a) @ (b - a) - (radius_b - radius_a) ** 2
        k1 = (p - a) @ (b - a) + radius_a * (radius_b - radius_a)
        t = np.clip(k1 / k2, 0, 1)[:, None]
        return norm(p - a - t * (b - a), axis=-1) < radius_a + t[:, 0] * (radius_b - radius_a)

    return either(inside, ball(a, radius_a), ball(b, radius_b))


# Profiles, which serve a 2D shape and the solid that it turns into.


def pie_of(random):
    radius, angle = sizes(random), sizes(random, high=3)
    return (radius, angle), lambda p: ball(0, radius)(p) & (from_y(p) < angle)


def arc_of(random):
    radius = sizes(random, low=0.5)
    angle = sizes(random, high=3)
    width = sizes(random, low=0.15, high=0.4)
    ends = [ball(end, width / 2) for end in around(radius, np.array([angle, -angle]))]
    return (radius, angle, width), either(
        *ends, lambda p: (abs(norm(p, axis=1) - radius) < width / 2) & (from_y(p) < angle)
    )


def cut_of(random):
    radius = sizes(random, low=0.7)
    height = spots(random) * 0.6
    return (radius, height), lambda p: ball(0, radius)(p) & (p[:, 1] > height)


def lens(radius, offset):
    return lambda p: ball((offset, 0), radius)(p) & ball((-offset, 0), radius)(p)


def vesica_of(random):
    radius, offset = sizes(random, low=0.8), sizes(random, low=0.1, high=0.6)
    return (radius, offset), lens(radius, offset)


def moon_of(random):
    radius, cut, offset = sizes(random, low=0.7), sizes(random, high=0.7), sizes(random, low=0.15)
    return (radius, cut, offset), lambda p: ball(0, radius)(p) & ~ball((offset, 0), cut)(p)


def egg_of(random):
    radius, tip = sizes(random, low=0.5, high=0.7), sizes(random, low=0.05, high=0.3)
    core = radius - tip
    arch = lens(radius + core, core)
    upper = either(
        ball((0, 3**0.5 * core), tip),
        lambda p: arch(p) & (p[:, 1] >= 0) & (p[:, 1] < 3**0.5 * (core + tip / 2)),
    )
    return (radius, tip), either(ball(0, radius), upper)


def trapezoid_of(random):
    a, b, h = sizes(random, 3)
    return (a, b, h), hull([(a, -h), (-a, -h), (b, h), (-b, h)])


def isosceles_of(random):
    w, h = sizes(random, 2)
    return (w, h), hull([(w, -h), (-w, -h), (0, h)])


def _from_profile(profile, flat, solid):
    def in_2d(random):
        arguments, inside = profile(random)
        return getattr(sk, flat)(*arguments), inside

    def in_3d(random):
        arguments, inside = profile(random)
        return getattr(sk, solid)(*arguments), turned(inside)

    CASES.update({flat: in_2d, solid: in_3d})


_from_profile(pie_of, "pie", "spherical_sector")
_from_profile(cut_of, "cut_disk", "cut_sphere")
_from_profile(vesica_of, "vesica", "spindle")
_from_profile(egg_of, "egg", "ovoid")
_from_profile(trapezoid_of, "trapezoid", "capped_cone")
_from_profile(isosceles_of, "isosceles_triangle", "cone")


def _with_radius(name, inside):
    def make(random):
        radius = sizes(random, low=0.6)
        return getattr(sk, name)(radius), lambda p: inside(p / radius)

    CASES[name] = make


def _on_unit_sphere(*patterns):
    """The hull of these points with all signs, each also with its coordinates shifted round."""
    points = np.array(
        [
            np.roll(np.multiply(p, s), n)
            for p in patterns
            for s in product((1, -1), repeat=3)
            for n in range(3)
        ]
    )
    return hull(points / norm(points[0]))


_with_radius("circle", ball(0, 1))
_with_radius("sphere", ball(0, 1))
_with_radius("infinite_cylinder", lambda p: np.hypot(p[:, 0], p[:, 2]) < 1)
_with_radius("equilateral_triangle", hull(ring_of(1, 3)))
_with_radius("pentagon", hull(ring_of(1, 5)))
_with_radius("hexagon", hull(ring_of(1, 6)))
_with_radius("octagon", hull(ring_of(1, 8)))
_with_radius("pentagram", either(wound(ring_of(1, 5)[[0, 2, 4, 1, 3]]), hull(-ring_of(PHI**-2, 5))))
_with_radius("hexagram", either(hull(ring_of(1, 3)), hull(-ring_of(1, 3))))
_with_radius(
    "heart", either(hull(ring_of(1, 4)), ball((0.5, 0.5), 0.5**0.5), ball((-0.5, 0.5), 0.5**0.5))
)
_with_radius("sparkle", lambda p: (abs(p).max(axis=1) < 1) & ~ball((1, 1), 1)(abs(p)))
_with_radius(
    "tetrahedron", hull([(0, 1, 0), *np.insert(ring_of(8**0.5 / 3, 3), 1, -1 / 3, axis=1)])
)
_with_radius("octahedron", _on_unit_sphere((1, 0, 0)))
_with_radius("dodecahedron", _on_unit_sphere((1, 1, 1), (0, 1 / PHI, PHI)))
_with_radius("icosahedron", _on_unit_sphere((0, 1, PHI)))


@case
def ellipse(random, dim=2):
    radii = sizes(random, dim, low=0.2)
    return (sk.ellipse if dim == 2 else sk.ellipsoid)(radii), lambda p: norm(p / radii, axis=1) < 1


@case
def uneven_capsule(random, dim=2):
    arguments = *spots(random, 2, dim) * 0.7, *sizes(random, 2, 0.1, 0.6)
    return (sk.uneven_capsule if dim == 2 else sk.round_cone)(*arguments), tapered(*arguments)


@case
def half_plane(random, dim=2):
    normal, offset = spots(random, dim), spots(random) / 2
    make = sk.half_plane if dim == 2 else sk.plane
    return make(normal=normal, offset=offset), lambda p: p @ normal < offset * norm(normal)


CASES["ellipsoid"] = lambda random: ellipse(random, 3)
CASES["round_cone"] = lambda random: uneven_capsule(random, 3)
CASES["plane"] = lambda random: half_plane(random, 3)


@case
def ring(random):
    radius, width = sizes(random, high=0.7), sizes(random, low=0.2)
    return sk.ring(radius, width), lambda p: abs(norm(p, axis=1) - radius) < width / 2


@case
def ring_sector(random):
    (radius, angle, width), _ = arc_of(random)
    return sk.ring_sector(
        radius, angle, width
    ), lambda p: (abs(norm(p, axis=1) - radius) < width / 2) & (from_y(p) < angle)


@case
def arc(random):
    (radius, angle, width), inside = arc_of(random)
    return sk.arc(radius, angle, thickness=width), inside


@case
def bowl(random):
    arguments, inside = arc_of(random)
    return sk.bowl(*arguments), lambda p: turned(inside)(-p)


@case
def capped_torus(random):
    (radius, angle, width), _ = arc_of(random)
    ends = [ball((x, 0, z), width / 2) for x, z in around(radius, np.array([angle, -angle]))]
    tube = turned(ball((radius, 0), width / 2))
    return sk.capped_torus(radius, width / 2, angle), either(
        *ends, lambda p: tube(p) & (from_y(p[:, ::2]) < angle)
    )


@case
def moon(random):
    arguments, inside = moon_of(random)
    return sk.moon(*arguments), inside


@case
def cratered_sphere(random):
    (radius, cut, offset), _ = moon_of(random)
    return sk.cratered_sphere(
        radius, cut, offset
    ), lambda p: ball(0, radius)(p) & ~ball((0, offset, 0), cut)(p)


def arch(radius, depth):
    stem = near(np.array([(0, 0), (0, -9)]), radius)
    return lambda p: stem(p) & (p[:, 1] > -depth)


@case
def tunnel(random):
    radius, depth = sizes(random, 2)
    return sk.tunnel(radius, depth), arch(radius, depth)


@case
def horseshoe(random):
    radius, depth, width = *sizes(random, 2, 0.4, 0.9), sizes(random, high=0.5)
    outer, inner = arch(radius + width / 2, depth), arch(radius - width / 2, 9)
    return sk.horseshoe(radius, depth, width), lambda p: outer(p) & ~inner(p)


@case
def flower(random):
    count = int(random.integers(3, 9))
    half = math.pi / count
    corners = around(1 / (math.sin(half) + math.cos(half)), (2 * np.arange(count) + 1) * half)
    middles = (corners + np.roll(corners, 1, axis=0)) / 2

    def petal(middle):
        return lambda p: ball(middle, 1 - norm(middle))(p) & ((p - middle) @ middle >= 0)

    return sk.flower(1, count), either(hull(corners), *map(petal, middles))


@case
def segment(random):
    ends = spots(random, 2, 2)
    return sk.segment(*ends, thickness=0.4), near(ends, 0.2)


@case
def capsule(random):
    ends = spots(random, 2, 3)
    return sk.capsule(*ends, 0.35), near(ends, 0.35)


@case
def polyline(random):
    points = spots(random, 5, 2)
    return sk.polyline(points, thickness=0.2), near(points, 0.1)


@case
def saltire(random):
    size = sizes(random)
    bars = (near(np.array([(x, size), (-x, -size)]), 0.15) for x in (size, -size))
    return sk.saltire(size, thickness=0.3), either(*bars)


@case
def quadratic_bezier(random):
    a, b, c = spots(random, 3, 2)

    def inside(p):
        """Nearest at a root of the slope, which is an eigenvalue of a companion matrix."""
        lead, bend, offset = b - a, a - 2 * b + c, a - p
        companion = np.tile(np.eye(3, k=-1), (len(p), 1, 1))
        companion[:, 0] = -np.c_[
            0 * p[:, 0] + 3 * lead @ bend, 2 * lead @ lead + offset @ bend, offset @ lead
        ] / (bend @ bend)
        t = np.linalg.eigvals(companion).real.clip(0, 1)[..., None]
        return norm(offset[:, None] + 2 * t * lead + t * t * bend, axis=-1).min(axis=1) < 0.1

    return sk.quadratic_bezier(a, b, c, thickness=0.2), inside


@case
def parabola(random):
    w, h = sizes(random, 2)
    return sk.parabola(w, h), lambda p: (p[:, 1] > 0) & (p[:, 1] < h * (1 - (p[:, 0] / w) ** 2))


@case
def rectangle(random):
    half, center, angle = sizes(random, 2, high=0.7), spots(random, 2) / 3, spots(random) * 3
    matrix = Rotation.from_rotvec((0, 0, angle)).as_matrix()[:2, :2]
    shape = sk.rectangle(half, center=center, angle=angle, corner_radius=0.2)
    return shape, lambda p: rounded_box(half, 0.2)((p - center) @ matrix)


@case
def oriented_rectangle(random):
    a, b = spots(random, 2, 2)
    side = (b - a)[::-1] * (0.2, -0.2) / norm(b - a)
    return sk.oriented_rectangle(a, b, 0.4), hull([a + side, a - side, b + side, b - side])


@case
def rounded_rectangle(random):
    half, radii = sizes(random, 2, 0.5), sizes(random, 4, 0.01, 0.5)

    def inside(p):
        quadrant = (np.arctan2(p[:, 1], p[:, 0]) % math.tau // (math.pi / 2)).astype(int) % 4
        return np.choose(quadrant, [rounded_box(half, radius)(p) for radius in radii])

    return sk.rounded_rectangle(half, radii), inside


@case
def chamfered_rectangle(random):
    half, cut = sizes(random, 2, 0.5), sizes(random, high=0.5)
    return sk.chamfered_rectangle(
        half, cut
    ), lambda p: (abs(p) < half).all(axis=1) & (abs(p).sum(axis=1) < half.sum() - cut)


@case
def rhombus(random):
    half = sizes(random, 2)
    return sk.rhombus(half), lambda p: abs(p / half).sum(axis=1) < 1


@case
def parallelogram(random):
    half, skew = sizes(random, 2, high=0.7), spots(random) / 2
    return sk.parallelogram(half, skew), hull(
        [(x * half[0] + y * skew, y * half[1]) for x, y in product((1, -1), repeat=2)]
    )


@case
def triangle(random):
    corners = random.permutation(ring_of(0.7, 3) + spots(random, 3, 2) / 2)
    return sk.triangle(*corners), hull(corners)


@case
def plus(random):
    size, width = sizes(random, low=0.6), sizes(random)
    return sk.plus(
        size, width
    ), lambda p: (abs(p).max(axis=1) < size) & (abs(p).min(axis=1) < width / 2)


@case
def arrow(random):
    b = around(0.9, spots(random) * 3)
    unit, side = b / 0.9, b[::-1] * (1, -1) / 0.9
    neck = b - 0.6 * unit
    half = [(-b, 0.1), (neck, 0.1), (neck, 0.3)]
    corners = [*(at + side * w for at, w in half), b, *(at - side * w for at, w in half[::-1])]
    return sk.arrow(-b, b, 0.2, 0.6), wound(corners)


@case
def stairs(random):
    size, count = sizes(random, 2, 0.1, 0.3), int(random.integers(1, 5))
    corners = [(i, i + rise) for i in range(count) for rise in (0, 1)]
    return sk.stairs(size, count), wound(np.array([*corners, (count, count), (count, 0)]) * size)


@case
def polygon(random):
    vertices = ring_of(sizes(random, 9), 9)[:: random.choice([1, -1])]
    return sk.polygon(vertices), wound(vertices)


@case
def outline(random):
    outer, hole = ring_of(sizes(random, 7, 0.7), 7), ring_of(sizes(random, 4, high=0.5), 4)
    return sk.polygon(outer, holes=[hole]), lambda p: wound(outer)(p) & ~wound(hole)(p)


@case
def star(random):
    inner, count = sizes(random, high=0.7), int(random.integers(3, 9))
    return sk.star(1, inner, count), wound(ring_of((1, inner), 2 * count))


@case
def regular_polygon(random):
    count = int(random.integers(3, 12))
    return sk.regular_polygon(0.9, count), hull(ring_of(0.9, count))


@case
def gear(random):
    depth, count = sizes(random, low=0.1, high=0.5), int(random.integers(3, 12))
    angles = np.add.outer(2 * np.arange(count), (-0.7, -0.3, 0.3, 0.7)).ravel() * math.pi / count
    return sk.gear(1, depth, count), wound(
        around(np.tile((1 - depth, 1, 1, 1 - depth), count), angles)
    )


@case
def box(random):
    half = sizes(random, 3)
    return sk.box(half, corner_radius=0.15), rounded_box(half, 0.15)


@case
def box_frame(random):
    half = sizes(random, 3, 0.5)
    return sk.box_frame(
        half, 0.25
    ), lambda p: (abs(p) < half).all(axis=1) & ((abs(p) > half - 0.25).sum(axis=1) >= 2)


@case
def cylinder(random):
    half = sizes(random, 2)
    return sk.cylinder(*half), turned(lambda p: (abs(p) < half).all(axis=1))


@case
def rounded_cylinder(random):
    half = sizes(random, 2)
    return sk.rounded_cylinder(*half, 0.2), turned(rounded_box(half, 0.2))


@case
def oriented_cylinder(random):
    a, b = spots(random, 2, 3)
    return sk.oriented_cylinder(
        a, b, 0.4
    ), lambda p: near([a, b], 0.4)(p) & ((p - a) @ (b - a) > 0) & ((p - b) @ (b - a) < 0)


@case
def tube(random):
    radius, height = sizes(random, 2)
    return sk.tube(radius, height, 0.3), turned(
        lambda p: (abs(p - (radius, 0)) < (0.15, height)).all(axis=1)
    )


@case
def torus(random):
    major, minor = sizes(random, 2, 0.2, 0.65)
    return sk.torus(major, minor), turned(ball((major, 0), minor))


@case
def link(random):
    major, half = sizes(random, 2, high=0.5)

    def inside(p):
        spine = np.hypot(p[:, 0], p[:, 1] - p[:, 1].clip(-half, half))
        return np.hypot(spine - major, p[:, 2]) < 0.2

    return sk.link(major, 0.2, half), inside


def prism_of(radius, height, count):
    return hull([(x, y, z) for x, z in ring_of(radius, count) for y in (height, -height)])


@case
def prism(random):
    arguments = *sizes(random, 2), int(random.integers(3, 9))
    return sk.prism(*arguments), prism_of(*arguments)


CASES["triangular_prism"] = lambda random: (
    sk.triangular_prism(*(s := sizes(random, 2))),
    prism_of(*s, 3),
)
CASES["hexagonal_prism"] = lambda random: (
    sk.hexagonal_prism(*(s := sizes(random, 2))),
    prism_of(*s, 6),
)


@case
def wedge(random):
    half = sizes(random, 3)
    return sk.wedge(half), hull(
        [half * (x, y, z) for x, y in ((-1, -1), (1, -1), (1, 1)) for z in (1, -1)]
    )


@case
def pyramid(random):
    w, h = sizes(random, 2)
    return sk.pyramid(w, h), hull([(0, h, 0), *((x, -h, z) for x, z in product((w, -w), repeat=2))])


@case
def facet(random):
    corners = spots(random, 3, 3)
    normal = np.cross(*(corners[1:] - corners[0]))
    slab = hull([c + way * normal / norm(normal) for c in corners for way in (0.2, -0.2)])
    return sk.facet(*corners, thickness=0.4), either(slab, near(corners[[0, 1, 2, 0]], 0.2))


@case
def gyroid(random):
    period = sizes(random, low=1, high=2)

    def inside(p):
        x, y, z = p.T * math.tau / period
        return (
            abs(np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x))
            < 0.1 * 3**0.5 * math.tau / period
        )

    return sk.gyroid(period, 0.2), inside


@case
def menger_sponge(random):
    size = sizes(random, low=0.8)

    def inside(p):
        digits = ((p / size + 1) / 2 * np.array([3, 9])[:, None, None] // 1) % 3
        return (abs(p) < size).all(axis=1) & ((digits == 1).sum(axis=2) < 2).all(axis=0)

    return sk.menger_sponge(size, levels=2), inside


@case
def mandelbulb(random):
    def inside(p):
        z = p
        for _ in range(2):
            radius = norm(z, axis=1)
            polar = 8 * np.arctan2(np.hypot(z[:, 0], z[:, 2]), z[:, 1])
            azimuth = 8 * np.arctan2(z[:, 0], z[:, 2])
            z = (
                p
                + (
                    radius**8
                    * np.array(
                        [
                            np.sin(polar) * np.sin(azimuth),
                            np.cos(polar),
                            np.sin(polar) * np.cos(azimuth),
                        ]
                    )
                ).T
            )
        return (norm(z, axis=1) < 1) & (norm(p, axis=1) < 2 ** (1 / 7))

    return sk.mandelbulb(iterations=2), inside


# Operators, on a block that is turned and off centre, so that no symmetry hides a mistake.


def block(random, dim=3, size=1.0):
    half, center = sizes(random, dim, 0.25, 0.5) * size, spots(random, dim) * 0.25
    axis, angle = spots(random, 3) if dim == 3 else np.array([0, 0, 1]), spots(random) * 3
    matrix = Rotation.from_rotvec(axis / norm(axis) * angle).as_matrix()[:dim, :dim]
    shape = sk.box(half).rotate(angle, axis) if dim == 3 else sk.rectangle(half).rotate(angle)
    return shape.translate(center), lambda p: (abs((p - center) @ matrix) < half).all(axis=1)


def _in_both_dimensions(function):
    for dim in (2, 3):
        CASES[f"{function.__name__}_{dim}d"] = lambda random, dim=dim: function(
            random, *block(random, dim)
        )
    return function


def _spun(p, angle, first, second):
    """p, turned from one axis toward another."""
    plane = (p[:, first] + 1j * p[:, second]) * np.exp(1j * angle)
    moved = p.copy()
    moved[:, first], moved[:, second] = plane.real, plane.imag
    return moved


@_in_both_dimensions
def painted(random, shape, inside):
    return shape.color(lambda p: sk.vec3(p.x)).material("red", metal=1), inside


@_in_both_dimensions
def uniform_scale(random, shape, inside):
    return shape.scale(-1.5), lambda p: inside(p / -1.5)


@_in_both_dimensions
def scale(random, shape, inside):
    factors = sizes(random, shape.dim, 0.4, 1.6) * random.choice([1, -1], shape.dim)
    return shape.scale(factors), lambda p: inside(p / factors)


@_in_both_dimensions
def mirror(random, shape, inside):
    normal = spots(random, shape.dim)
    return shape.mirror(normal), either(
        inside, lambda p: inside(p - 2 * np.outer(p @ normal, normal) / (normal @ normal))
    )


@_in_both_dimensions
def elongate(random, shape, inside):
    half = sizes(random, shape.dim, 0.1, 0.4)
    return shape.elongate(half), lambda p: inside(np.sign(p) * np.maximum(abs(p) - half, 0))


@_in_both_dimensions
def offset(random, shape, inside):
    return shape.offset(0.2), lambda p: shape(p) < 0.2


@_in_both_dimensions
def shell(random, shape, inside):
    return shape.shell(0.2), lambda p: abs(shape(p)) < 0.1


@_in_both_dimensions
def booleans(random, shape, inside):
    (b, in_b), (c, in_c), (d, in_d), (e, in_e) = (
        block(random, shape.dim, size) for size in (1, 1.8, 0.6, 0.6)
    )
    return (
        (shape | b) & c
    ) - d ^ e, lambda p: ((inside(p) | in_b(p)) & in_c(p) & ~in_d(p)) ^ in_e(p)


def _join(style, lower):
    def joined(random):
        a, b, c = (block(random, 2, size)[0] for size in (1, 1, 0.5))
        options = {"k": 0.3, "join": style}
        shape = sk.difference(sk.union(a, b, **options), c, **options)
        return shape, lambda p: lower(-lower(a(p), b(p)), c(p)) > 0

    CASES[f"join_{style}"] = joined


_join(
    "smooth", lambda a, b: np.minimum(a, b) - (np.maximum(0.3 - abs(a - b), 0) / 0.3) ** 2 * 0.3 / 4
)
_join("chamfer", lambda a, b: np.min([a, b, (a + b - 0.3) / 2], axis=0))
_join(
    "stairs",
    lambda a, b: np.min(
        [np.maximum(a - s, b - 0.3 + s) for s in (0.075, 0.15, 0.225)] + [a, b], axis=0
    ),
)


@_in_both_dimensions
def morph(random, shape, inside):
    other, _ = block(random, shape.dim)
    return shape.morph(other, 0.3), lambda p: 0.7 * shape(p) + 0.3 * other(p) < 0


@case
def twist(random):
    (shape, inside), rate = block(random), spots(random) * 4
    return shape.twist(rate), lambda p: inside(_spun(p, -rate * p[:, 1], 2, 0))


@_in_both_dimensions
def bend(random, shape, inside):
    rate = spots(random) * 2
    return shape.bend(rate), lambda p: inside(_spun(p, -rate * p[:, 0], 0, 1))


@_in_both_dimensions
def taper(random, shape, inside):
    rate = spots(random)
    across = np.arange(shape.dim) != 1
    return shape.taper(rate), lambda p: inside(
        p / np.where(across, np.maximum(1 + rate * p[:, 1:2], 1e-3), 1)
    )


@_in_both_dimensions
def displace(random, shape, inside):
    bumpy = shape.displace(lambda p: 0.08 * sk.sin(7 * p.x), lipschitz=0.56)
    return bumpy, lambda p: shape(p) + 0.08 * np.sin(7 * p[:, 0]) < 0


@_in_both_dimensions
def warp(random, shape, inside):
    across = np.eye(shape.dim)[0] * 0.2
    wavy = shape.warp(lambda p: p + sk.sin(4 * p.y) * across, lipschitz=1.48)
    return wavy, lambda p: inside(p + np.sin(4 * p[:, 1:2]) * across)


@_in_both_dimensions
def repeat(random, shape, inside):
    period, count = sizes(random, shape.dim, 0.5, 1.1), random.integers(1, 4, shape.dim)
    shifts = (np.array(list(np.ndindex(*count))) - (count - 1) / 2) * period
    return shape.repeat(period, count=count), either(
        *(lambda p, s=s: inside(p - s) for s in shifts)
    )


@_in_both_dimensions
def repeat_endless(random, shape, inside):
    period = np.array([1.3, 0, 1.1][: shape.dim])
    shifts = (
        np.array(list(product(range(-4, 5), [0], range(-4, 5) if shape.dim == 3 else [0])))[
            :, : shape.dim
        ]
        * period
    )
    return shape.repeat(period), either(*(lambda p, s=s: inside(p - s) for s in shifts))


@_in_both_dimensions
def repeat_polar(random, shape, inside):
    count, shift = int(random.integers(2, 8)), spots(random, shape.dim) * 1.5
    copies = (
        lambda p, i=i: inside(2 * _spun(p, i * math.tau / count, 0, shape.dim - 1) - shift)
        for i in range(count)
    )
    return shape.translate(shift).scale(0.5).repeat_polar(count), either(*copies)


@case
def extrude(random):
    shape, inside = star(random)
    return shape.extrude(0.4), lambda p: inside(p[:, :2]) & (abs(p[:, 2]) < 0.4)


@case
def revolve(random):
    (shape, inside), shift = block(random, 2, 0.6), (random.choice([0, 0.7]), 0)
    return shape.translate(shift).revolve(), turned(lambda p: inside(p - shift))


@case
def loft(random):
    """The loft of two convex polygons is the hull of their vertices."""
    ends = [ring_of([sizes(random, low=0.4)], n) + spots(random, 2) * 0.3 for n in (3, 7)]
    vertices = [(*vertex, z) for end, z in zip(ends, (-0.5, 0.5), strict=True) for vertex in end]
    return sk.polygon(ends[0]).loft(sk.polygon(ends[1]), 0.5), hull(np.array(vertices))


@case
def extrude_along(random):
    """The hulls of each segment's two sections, whose corners slide on to the next mitre plane."""
    path = np.array([(-1, 0, -1), (-1, 0, 0), (0, 0.6, 0.4), (1, 0, 0)], float)
    path[2:] += spots(random, 2, 3) * 0.3
    tangents = np.diff(path, axis=0) / norm(np.diff(path, axis=0), axis=1, keepdims=True)
    normals = tangents + tangents[[1, 2, 2]]
    profile = np.array([(-0.2, -0.1), (0.3, -0.15), (0, 0.3)])
    sections = [path[0] + np.c_[profile, np.zeros(3)]]
    for joint, tangent, normal in zip(path[1:], tangents, normals, strict=True):
        ways = (joint - sections[-1]) @ normal / (tangent @ normal)
        sections.append(sections[-1] + np.outer(ways, tangent))
    hulls = (hull(np.vstack(pair)) for pair in pairwise(sections))
    return sk.polygon(profile).extrude_along(path), either(*hulls)


@case
def thread(random):
    pitch, starts, hand = sizes(random, low=0.3, high=0.5), int(random.integers(1, 3)), 1
    hand -= 2 * int(random.integers(2))

    def inside(p):
        radius, turns = norm(p[:, ::2], axis=1), np.arctan2(p[:, 0], p[:, 2]) / math.tau
        phase = (p[:, 1] / pitch - hand * starts * turns) % 1
        depth = np.interp(phase, np.array([1, 6, 10, 15]) / 16, [0, 5 / 8, 5 / 8, 0])
        is_within = (abs(p[:, 1]) < 0.8) & (radius + abs(p[:, 1]) < 0.9 + 0.8 - 0.2)
        return is_within & (radius < 0.9 - depth * pitch * 3**0.5 / 2)

    return sk.thread(1.8, pitch, 1.6, chamfer=0.2, starts=starts, left_handed=hand < 0), inside


@case
def slice_(random):
    shape, inside = block(random, size=1.5)
    return shape.slice(0.1, axis="x"), lambda p: inside(np.c_[p[:, 0] * 0 + 0.1, p[:, ::-1]])


@case
def field(random):
    height = sizes(random, high=0.6)

    def formula(p):
        return p.x**4 + p.y**4 + p.z**4 - p.x**2 - p.y**2 - p.z**2 + height - 0.2

    return sk.field(formula), lambda p: (p**4 - p**2).sum(axis=1) + height < 0.2


@case
def field_with_limits(random):
    shape = sk.field(lambda p: p.y - 0.3 * sk.sin(4 * p.x), dim=2, lipschitz=1.57, bounds=(-1, 1))
    return shape, lambda p: (p[:, 1] < 0.3 * np.sin(4 * p[:, 0])) & (abs(p) < 1).all(axis=1)


@_in_both_dimensions
def copies(random, shape, inside):
    places, scales = spots(random, 3, shape.dim), sizes(random, 3) * (1, -1, 1)
    tests = (
        lambda p, at=at, by=by: inside((p - at) / by) for at, by in zip(places, scales, strict=True)
    )
    return shape.copies(places, scales=scales), either(*tests)


@_in_both_dimensions
def voxels(random, shape, inside):
    """Random samples about a closed middle, against SciPy's interpolation."""
    values = np.pad(random.uniform(-0.3, 0.2, [4] * shape.dim), 1, constant_values=0.2)
    axes = [np.linspace(-1, 1, 6)] * shape.dim
    between = RegularGridInterpolator(
        axes, values.astype(np.float32).astype(float), bounds_error=False, fill_value=1
    )
    return sk.voxels(values, (-1, 1)), lambda p: between(p) < 0


@case
def contours(random):
    centers = spots(random, 2, 2)
    squares = [at + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.6 for at in centers]
    shape = sk.Shape(regions.filled("contours", [regions.FillPath([each]) for each in squares]))
    return shape, lambda p: (abs(p[:, None] - centers) < 0.6).all(axis=2).any(axis=1)
