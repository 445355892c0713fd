"""Three smooth booleans: a union blends, a difference cuts, and an intersection masks."""

import sdfkit as sk

k = sk.Param("k", 0.14, min=0, max=0.5)

cube = sk.box(0.6, corner_radius=0.04).color("#2f7fd1")
ball = sk.sphere(0.52).color("#ff8a3d").translate((0.25, 0.55 + 0.2 * sk.sin(sk.time), 0.3))

blend = sk.union(cube, ball, k=2 * k)
cut = sk.difference(cube, ball, k=k / 2)
mask = sk.intersection(cube, sk.sphere(0.77).color("#ff8a3d"), k=k / 4)

row = blend.translate((-1.8, 0, 0)) | cut | mask.translate((1.7, 0, 0))
scene = sk.Scene(row.material(roughness=0.3), camera=sk.Camera(direction=(0.35, 0.5, 1)))
