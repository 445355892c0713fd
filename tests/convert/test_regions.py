"""Outlines of paths that cross, touch and repeat, against winding numbers by brute force."""

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk
from sdfkit.convert import regions
from sdfkit.convert.regions import FillPath


def is_inside(path, points):
    turns = 0
    for loop in path.loops:
        spokes = loop @ (1, 1j) - (points @ (1, 1j))[:, None]
        turns += np.angle(np.roll(spokes, -1, axis=1) / spokes).sum(axis=1)
    winding = np.rint(turns / (2 * np.pi))
    return winding % 2 != 0 if path.is_even_odd else winding != 0


@pytest.mark.parametrize("seed", range(20))
def test_copies_of_tangled_paths(seed, monkeypatch):
    random = np.random.default_rng(seed)
    # On a lattice, edges lie along each other and vertices coincide.
    draw = random.integers if seed % 2 else random.uniform
    paths = [
        FillPath(
            [draw(0, 4, (random.integers(3, 9), 2)) for _ in range(k)], bool(random.integers(2))
        )
        for k in (1, 0, 2, 1)
    ]
    copies, offsets = np.tile(random.integers(4, size=6), 2), draw(0, 8, (6, 2))
    offsets, points = (
        np.vstack([offsets, np.add(offsets, (12, 0))]),
        uniform(-1, 24, 4000, 2) * (1, 0.5),
    )
    by_grids = sk.Shape(regions.filled_copies("test", paths, copies, offsets))(points)
    inside = [
        is_inside(paths[k], points - at) + np.zeros(4000)
        for k, at in zip(copies, offsets, strict=True)
    ]
    assert ((by_grids < 0) == np.any(inside, axis=0)).all()
    monkeypatch.setattr(regions, "_MAX_GRID_EDGES", 0)
    monkeypatch.setattr(regions, "_EDGES_AT_ONCE", 4)
    by_tree = sk.Shape(regions.filled_copies("test", paths, copies, offsets))(points)
    assert_close(by_tree, by_grids, 1e-9)


def test_a_large_outline_is_exact_at_any_range():
    ring = np.exp(np.linspace(0, 2j * np.pi, 200_000))[:, None].view(float)
    points = uniform(-1, 1, 200, 2) * np.geomspace(0.3, 1e4, 200)[:, None]
    truth = np.linalg.norm(points, axis=1) - 1
    assert_close(sk.Shape(regions.filled("test", [FillPath([ring])]))(points), truth, 1e-9)


def test_too_many_crossings_are_refused():
    with pytest.raises(ValueError, match="crosses itself over 524,288 times"):
        regions.filled("test", [FillPath([uniform(0, 1, 20_000, 2)])])
