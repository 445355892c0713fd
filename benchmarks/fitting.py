"""The Jacobian of a blend of spheres by their radii, against finite differences and JAX."""

from functools import partial
from importlib.util import find_spec

import numpy as np

import sdfkit as sk

from .timing import compare, in_new_process, seconds, side_by_side

COUNTS, BLEND, RADIUS = (1, 10, 100), 0.1, 0.2


def _centers(count):
    return np.random.default_rng(0).uniform(-1, 1, (count + 1, 3)).astype(np.float32)


def _points(count):
    points = np.random.default_rng(1).uniform(-1, 1, (count, 3)).astype(np.float32)
    return points if count > 1 else points[0]


def _ours(count):
    """The Jacobian, and the same by forward differences. Both take the radii and the points."""
    radii = [sk.Param(f"r{k}", RADIUS) for k in range(count)]
    places = zip([RADIUS, *radii], _centers(count), strict=True)
    balls = [sk.sphere(r).translate(at) for r, at in places]
    shape, names = sk.union(*balls, k=BLEND), [each.name for each in radii]

    def named(x):
        return dict(zip(names, x.tolist(), strict=True))

    def exact(x, points):
        return shape.gradient(points, wrt=radii, params=named(x))

    def differences(x, points):
        base, *moved = (
            shape(points, params=named(x + nudge)) for nudge in np.eye(count + 1, count, -1) * 1e-3
        )
        return np.array([(each - base) / 1e-3 for each in moved]).T

    return exact, differences


def _jax(count):
    import jax
    import jax.numpy as jnp

    centers = _centers(count)

    def blend(total, other):
        overlap = jnp.maximum(BLEND - abs(total - other), 0)
        return jnp.minimum(total, other) - overlap**2 / (4 * BLEND), None

    def field(radii, p):
        gaps = jnp.linalg.norm(p - centers, axis=-1) - jnp.append(RADIUS, radii)
        return jax.lax.scan(blend, gaps[0], gaps[1:])[0]

    one, many = jax.jit(jax.grad(field)), jax.jit(jax.vmap(jax.grad(field), (None, 0)))
    return lambda x, points: np.asarray((many if points.ndim > 1 else one)(x, points))


def _first_call(peer, count):
    x, points = np.full(count, RADIUS, np.float32), _points(1000)
    jacobian = _jax(count) if peer == "JAX" else _ours(count)[0]
    return seconds(lambda: jacobian(x, points))


def _time(work):
    """Work that takes seconds runs only twice."""
    is_long = seconds(work) > 1
    return seconds(work) if is_long else side_by_side(work, rounds=3, patience=0.2)[0]


def run():
    for count in COUNTS:
        x, (exact, differences) = np.full(count, RADIUS, np.float32), _ours(count)
        peers = {"differences": differences} | ({"JAX": _jax(count)} if find_spec("jax") else {})
        for name, peer in peers.items():
            assert np.allclose(exact(x, _points(100)), peer(x, _points(100)), atol=0.02), name
        for size in (1, 10**6):
            points = _points(size)
            ours, *theirs = (_time(partial(each, x, points)) for each in (exact, *peers.values()))
            for name, time in zip(peers, theirs, strict=True):
                compare(f"Jacobian by {count} Params, {size:,} points", ours, name, time)
        if "JAX" in peers:
            ours, theirs = (in_new_process(_first_call, peer, count) for peer in ("sdfkit", "JAX"))
            compare(f"Jacobian by {count} Params, first call", ours, "JAX", theirs)
