"""A seeded share of the test bed: each scene at one size, moved, turned and with other masses.

SDFKIT_ALL_SCALES=1 runs each at all five sizes.
"""

import os

import pytest

from benchmarks.testbed import SCENES, Variant, play
from benchmarks.testbed.engines import Sdfkit

SCALES = 0.01, 0.1, 1, 10, 100
# Of the energy at play: what stiff springs give back as bodies settle, and the integrator's waver.
ENERGY_ERROR = 0.02

CASES = [
    pytest.param(name, dim, scale, seed, id=f"{name}-{dim}D-{scale}")
    for seed, (name, dim) in enumerate(SCENES)
    for scale in (SCALES if os.environ.get("SDFKIT_ALL_SCALES") else [SCALES[seed % len(SCALES)]])
]


@pytest.mark.parametrize(("name", "dim", "scale", "seed"), CASES)
def test_a_scene_is_right_at_any_size(name, dim, scale, seed):
    result = play(Sdfkit, name, dim, Variant.random(seed, dim, scale))
    assert result.error <= SCENES[name, dim].limit
    assert result.energy_gain <= ENERGY_ERROR
