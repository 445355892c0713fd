"""Each gives a function for a scene's distances, with the points in the layout it likes best."""

import numpy as np

from . import workloads


def sdfkit(name, points, seed=0):
    shape = workloads.shape(name, seed)
    return lambda: shape(points)


def numpy(name, points, seed=0):
    columns, distance = np.ascontiguousarray(points.T), workloads.by_hand(name, np, seed)
    return lambda: distance(*columns)


def jax(name, points, seed=0):
    import jax

    columns = [jax.device_put(column) for column in np.ascontiguousarray(points.T)]
    distance = jax.jit(workloads.by_hand(name, jax.numpy, seed))
    return lambda: distance(*columns).block_until_ready()


def drjit(name, points, seed=0):
    import drjit as dr
    from drjit.llvm import Float

    columns = [Float(column) for column in np.ascontiguousarray(points.T)]
    distance = dr.freeze(workloads.by_hand(name, dr, seed))  # or it would trace on every call

    def run():
        result = distance(*columns)
        dr.sync_thread()
        return result

    return run
