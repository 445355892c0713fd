"""On a cold cache, every kernel of the physics is among those that the worker is given."""

import sys

import sdfkit as sk
from sdfkit.kernels import kernel
from sdfkit.physics import precompiling


def test_a_world_that_keeps_running_prepares_every_kernel(monkeypatch):
    prepared = []
    monkeypatch.setattr(precompiling, "prepare_kernels", lambda *modules: prepared.extend(modules))
    monkeypatch.setattr(precompiling, "_prepare_all", precompiling._prepare_all.__wrapped__)
    world = sk.World()
    monkeypatch.setattr(precompiling, "_LASTING_SECONDS", float("inf"))
    world.step()
    assert not prepared
    monkeypatch.setattr(precompiling, "_LASTING_SECONDS", -1)
    world.step()
    with_kernels = {
        each.function.__module__
        for name, module in list(sys.modules.items())
        if name.startswith("sdfkit.physics")
        for each in vars(module).values()
        if isinstance(each, kernel)
    }
    assert "sdfkit.physics.collision.narrow_phase" in with_kernels
    assert with_kernels <= {module.__name__ for module in prepared}
