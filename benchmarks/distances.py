"""Distances at a million points, and the wait for the first of them."""

import numpy as np

from . import peers, workloads
from .timing import compare, in_new_process, seconds, side_by_side

COUNT = 2**20


def first_call(peer, name, seed=0):
    """Imports that a library defers until it is used are part of the wait."""
    return seconds(getattr(peers, peer)(name, workloads.points(COUNT), seed))


def steady(name, goals, seed=0):
    points = workloads.points(COUNT, seed)
    works = [getattr(peers, peer)(name, points, seed) for peer in ("sdfkit", *goals)]
    for work in works[1:]:
        np.testing.assert_allclose(works[0](), np.asarray(work()), atol=1e-5)
    ours, *others = side_by_side(*works)
    for (peer, goal), theirs in zip(goals.items(), others, strict=True):
        compare(f"{name}, 2^20 points", ours, peer, theirs, goal)


def first(name, peer, goal):
    seeds = np.random.default_rng().integers(2**30, size=3)  # new, so that no cache on disk helps
    ours, theirs = (
        min(in_new_process(first_call, each, name, seed) for seed in seeds)
        for each in ("sdfkit", peer)
    )
    compare(f"{name}, first call", ours, peer, theirs, goal)


def run():
    steady("csg", {"jax": 1, "numpy": None})
    steady("blend30", {"jax": 2, "numpy": 20})
    first("blend30", "jax", 2)
