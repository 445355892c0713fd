"""On a cold cache, every kernel of the physics is among those that the worker is given."""

import itertools
import sys
from types import SimpleNamespace

import sdfkit as sk
from sdfkit.kernels import kernel
from sdfkit.physics import precompiling, simulation


def test_a_world_that_keeps_running_prepares_every_kernel(monkeypatch):
    prepared = []
    monkeypatch.setattr(precompiling, "prepare_kernels", lambda *modules: prepared.extend(modules))
    moments = itertools.count(step=60.0)  # each gap counts as one long frame
    monkeypatch.setattr(precompiling, "time", SimpleNamespace(monotonic=moments.__next__))
    monkeypatch.setattr(simulation, "stepping_clock", precompiling.SteppingClock())
    world = sk.World()
    world.step(5)
    assert not prepared
    world.step(50)
    assert len(prepared) == len(set(prepared))
    with_kernels = {
        each.function.__module__
        for name, module in list(sys.modules.items())
        if name.startswith("sdfkit.physics")
        for each in vars(module).values()
        if isinstance(each, kernel)
    }
    assert "sdfkit.physics.collision.narrow_phase" in with_kernels
    assert with_kernels <= {module.__name__ for module in prepared}
