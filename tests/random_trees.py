"""Random CSG trees of mixed leaves and operators."""

import numpy as np

import sdfkit as sk

DRIFT = sk.Param("drift", 0.0)


def leaf(random, dim, live):
    size = random.uniform(0.05, 0.25, 3)
    if dim == 2:
        makers = [
            lambda: sk.circle(size[0]),
            lambda: sk.rectangle(size[:2]),
            lambda: sk.star(size[0], size[1], int(random.integers(3, 7))),
            lambda: sk.polygon(random.uniform(-0.2, 0.2, (4, 2))),
            lambda: sk.circle(size[0]).shell(0.05),
        ]
    else:
        makers = [
            lambda: sk.sphere(size[0]),
            lambda: sk.box(size),
            lambda: sk.torus(size[0], 0.04),
            lambda: sk.box(size).twist(3),
            lambda: sk.circle(size[0]).extrude(size[1]) ^ sk.sphere(0.1),
        ]
    shape = makers[random.choice(5, p=(0.3, 0.3, 0.3, 0.05, 0.05))]()
    shape = shape.rotate(random.normal(), *random.normal(size=(dim - 2, 3)))
    shape = shape.color(random.random(3)) if random.random() < 0.5 else shape
    place = random.uniform(-1, 1, dim)
    return shape.translate(
        place + DRIFT * random.normal(size=dim) if live and random.random() < 0.2 else place
    )


def tree(random, count, dim, live=False):
    if count == 1:
        return leaf(random, dim, live)
    cuts = np.unique([0, count, *random.integers(1, count, random.choice([1, 1, 3, 12]))])
    parts = [tree(random, int(size), dim, live) for size in np.diff(cuts)]
    options = {
        "k": random.choice([0, 0, 0.03, 0.2]),
        "join": str(random.choice(["smooth", "smooth", "chamfer", "stairs"])),
    }
    kind = random.random()
    if kind < 0.12:
        shape = sk.intersection(
            parts[0], *(part.offset(0.5, exact=False) for part in parts[1:]), **options
        )
    else:
        shape = (sk.difference if kind < 0.3 else sk.union)(*parts, **options)
    return random.choice(
        [
            shape,
            shape,
            shape,
            shape.offset(0.02, exact=False),
            shape.material("teal", metal=1),
            shape.flip(random.normal(size=dim)),
            shape.scale(random.uniform(0.8, 1.2, dim)),
            shape.scale(-0.9),
            shape.translate(random.normal(size=dim) / 9),
        ]
    )
