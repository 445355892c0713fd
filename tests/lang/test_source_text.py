"""Control flow works wherever a formula is written or sent, if Python has its source."""

import doctest
import importlib
import subprocess
import sys

import numpy as np
import pytest
from helpers import assert_close, python

import sdfkit as sk

CELLS = [
    "import sdfkit as sk, numpy as np",
    "%time limit = 4\ndef fold(x):\n    while x > limit:\n        x /= 2\n    return x",
    "class Sign:\n    def of(self, x):\n        return -1 if x < 0 else 1\nsign = Sign()",
    "@sk.function\ndef f(x):\n    if x < -5:\n        return 0\n    return fold(x) * sign.of(x)",
    """
from concurrent.futures import ProcessPoolExecutor
import multiprocessing
from distributed import Client
scene = lambda p: 1 if fold(9 * p.x) > 0 else 0
with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
    image = np.asarray(sk.render(scene, size=(8, 4), executor=pool))
assert image[0, :, 0].tolist() == [0] * 4 + [255] * 4
with Client(n_workers=1, threads_per_worker=1, dashboard_address=None) as client:
    assert client.submit(f, np.array([-9, -1, 12])).result().tolist() == [0, 1, 3]
assert f(12) == 3
""",
]


def test_a_notebook_and_its_workers(tmp_path):
    code = f"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance(ipython_dir={str(tmp_path)!r})
for cell in {CELLS!r}:
    shell.run_cell(cell, store_history=True).raise_error()
print("done")
"""
    assert "done" in python("-c", code).stdout


def test_a_script_whose_worker_makes_the_formula(tmp_path):
    (script := tmp_path / "script.py").write_text(
        """
import cloudpickle, sdfkit as sk
def work():
    return sk.function(lambda x: 1 if x > 0 else 2)(-1.0)
print(cloudpickle.loads(cloudpickle.dumps(work))())
"""
    )
    assert python(script).stdout.strip() == "2"


def test_doctest():
    text = ">>> f = sk.function(lambda x: 1 if x > 0 else 2)\n>>> f([1, -1]).tolist()\n[1, 2]"
    test = doctest.DocTestParser().get_doctest(text, {"sk": sk}, "example", None, 0)
    assert tuple(doctest.DocTestRunner().run(test)) == (0, 2)


def test_a_command_is_not_taken_for_the_source_of_exec():
    code = "import sdfkit as sk\nf = lambda x: 1 if x > 0 else 2\nprint(sk.function(f)(1.0))\n"
    other = "exec('\\nf = lambda x: 3 if x > 0 else 4')\nprint(sk.function(f)(1.0))"
    result = python("-c", code + other)
    assert result.stdout.strip() == "1" and "Python keeps no source" in result.stderr


def test_the_prompt():
    lines = "import sdfkit as sk\nsk.function(lambda x: 1 if x > 0 else 2)(1.0) + 6\n"
    result = subprocess.run([sys.executable, "-i"], input=lines, capture_output=True, text=True)
    assert "Python keeps no source" in result.stderr or "7.0" in result.stdout  # as from 3.13 on


def test_a_reloaded_module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for count in 1, 10:
        (tmp_path / "reloaded.py").write_text(f"f = lambda x: {count} if x > 0 else 2")
        importlib.invalidate_caches()
        assert sk.function(importlib.import_module("reloaded").f)(1.0) == count
        del sys.modules["reloaded"]


def test_a_formula_without_symbolic_conditions_is_not_rewritten():
    code = """
import sys, sdfkit as sk
helper = lambda x, k: abs(sk.sin(x)) if k else 1
assert sk.function(lambda x: sum(helper(x, k) for k in range(3)))(0.0) == 1
print("sdfkit.lang.flow" in sys.modules)
"""
    assert python("-c", code).stdout.strip() == "False"


def test_a_body_with_effects_runs_once(capsys):
    calls = []

    def noting(x):
        calls.append(x)
        return 1 if x > 0 else 2

    def printing(x):
        print("traced")
        return 1 if x > 0 else 2

    assert sk.function(noting)(1.0) == sk.function(printing)(1.0) == len(calls)
    assert capsys.readouterr().out == "traced\n"


def mirrored(p):
    if p.x < 0:
        p.x = -p.x
    return p


def test_each_place_that_takes_a_formula():
    ball, points = sk.sphere(1).translate((2, 0, 0)), np.array([(-2.0, 0, 0), (2, 0, 0)])
    assert_close(ball.warp(mirrored)(points), [-1, -1], 0.01)
    assert (ball.displace(lambda p: 0.1 if mirrored(p).x > 9 else 0)(points[1:]) < -0.5).all()
    painted = sk.circle(9).color(lambda p: (1, 0, 0) if mirrored(p).x > 5 else (0, 0, 1))
    layer = sk.Layer(sk.circle(9), fill=lambda p: (1, 0, 0) if mirrored(p).x > 5 else (0, 0, 1))
    for scene in painted, layer:
        image = np.asarray(sk.render(scene, size=(32, 32)))
        assert image[16, 6, 0] == image[16, 25, 0] == image[16, 16, 2] == 255
    looped = sk.function(lambda x: sk.loop(4, lambda i, x: x + 1 if i % 2 else 2 * x, x))
    assert looped(1.0) == 7


def test_a_constraint():
    def height(p: sk.Vec3) -> sk.Float:
        return p.y - 1 if p.x < 0 else p.y - 2

    world = sk.World()
    ids = world.add_particles([(-1, 1, 0), (1, 2, 0)])
    world.add_equations(height, ids[:, None])
    world.advance(0.5)
    assert world.positions[:, 1] == pytest.approx([1, 2], abs=1e-2)
