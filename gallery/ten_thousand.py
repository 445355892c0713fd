"""Ten thousand blended beads along a torus knot. A ray only ever looks at the few that are near."""

import numpy as np

import sdfkit as sk

COUNT = 10_000
random = np.random.default_rng(1)
along = np.linspace(0, 2 * np.pi, COUNT)

radius = 1 + 0.45 * np.cos(3 * along)
spine = sk.vec3(radius * np.cos(2 * along), 0.42 * np.sin(3 * along), radius * np.sin(2 * along))
around = sk.from_polar(sk.vec2(0.2, np.arange(COUNT) * 2.39996))  # by the golden angle
frames = sk.orthonormal_basis(np.gradient(spine, axis=0))

scene = sk.box(0.017, corner_radius=0.009).copies(
    spine + (frames[..., :2] @ around[..., None])[..., 0],
    rotations=random.normal(size=(COUNT, 4)),
    scales=random.uniform(0.7, 1.4, COUNT),
    colors=sk.cosine_palette(
        along / (2 * np.pi) + random.normal(0, 0.02, COUNT),
        middle=(0.6, 0.55, 0.6),
        swing=(0.4, 0.4, 0.4),
    ),
    k=0.01,
)
