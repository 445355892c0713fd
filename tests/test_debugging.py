"""`sk.debug` gives the local variables that Python itself would have at the return."""

import linecache
import runpy
import sys

import numpy as np
import pytest
from helpers import assert_close
from lang.random_programs import ProgramWriter

import sdfkit as sk


def locals_in_python(function, *arguments):
    found = {}

    def note(frame, event, _):
        if event == "return" and frame.f_code is function.__code__:
            found.update(frame.f_locals)

    sys.setprofile(note)
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return found


@pytest.mark.parametrize("seed", range(40))
def test_random_programs(tmp_path, seed):
    (path := tmp_path / "program.py").write_text(source := ProgramWriter(seed).program("f"))
    linecache.checkcache()
    f, pairs = runpy.run_path(str(path))["f"], np.indices((6, 6)).reshape(2, -1)
    values = sk.debug(f, *pairs, backend="numpy")
    columns = {name: np.ma.asarray(each).tolist() for name, each in values.items()}
    for k, pair in enumerate(pairs.T.tolist()):
        row = {name: each[k] for name, each in columns.items() if each[k] is not None}
        assert row == locals_in_python(f, *pair), source


gain = sk.Param("gain", 2.0)


@sk.function
def shade(p: sk.Vec2, steps: sk.Int = 3) -> sk.Float:
    radius, label, table = sk.length(p) * gain, "text", sk.Table([1, 2])  # noqa: F841
    if radius > 10:
        return 0.0
    parts = [p.yx, sk.time]
    total = 0.0
    for i in range(steps):
        term = p.x * i
        total += term
    return total + parts[1]


def test_one_value(backend):
    values = sk.debug(shade, (3, 4), time=5, backend=backend)
    assert list(values) == ["p", "steps", "radius", "parts", "total", "i", "term"]
    assert [values[name] for name in ("radius", "total", "i", "term")] == [10, 9, 2, 6]
    assert values["parts"][0].x == 4 and values["parts"][1] == 5
    assert list(sk.debug(shade, (3, 4), params={"gain": 3})) == ["p", "steps", "radius"]
    assert "term" not in sk.debug(shade, (3, 4), steps=0)


def test_what_only_some_elements_set_is_masked():
    values = sk.debug(shade, [(3, 4), (30, 40)])
    assert type(values["radius"]) is np.ndarray and values["total"].tolist() == [9, None]
    assert values["parts"][0].tolist() == [[4, 3], [None, None]]


def test_a_function_without_source_and_one_of_the_library():
    exec("def f(x):\n y = x * 2\n return y + 1", names := {})
    assert sk.debug(names["f"], 3) == {"x": 3, "y": 6}
    assert_close(sk.debug(sk.sd_sphere, (0, 3, 4), 1)["p"], (0, 3, 4))
    with pytest.raises(TypeError, match="takes a formula"):
        sk.debug(3)


def test_screen_derivatives():
    def pixel(p: sk.Vec2):
        width = sk.fwidth(3 * p.x)
        return width * sk.mouse.x

    assert sk.debug(pixel, (0, 0), params={"resolution": (200, 100)})["width"] == pytest.approx(
        0.06
    )


def test_an_unannotated_parameter_may_be_a_vector():
    def ring(p, gain=2):
        radius = gain * sk.length(p)
        return radius - 1

    def offset(p):  # it could take a float too
        d = sk.length(p - sk.mouse)
        return d - 1

    def size(x):
        y = x if x > 0 else -x
        return y - 1

    for formula in ring, sk.function(ring):
        assert sk.debug(formula, (3, 4))["radius"] == 10
        assert sk.debug(formula, p=[(0, 3, 4), (1, 0, 0)], gain=1)["radius"].tolist() == [5, 1]
    assert sk.debug(offset, (3, 4))["d"] == 5
    assert sk.debug(size, (-1, 2))["y"].tolist() == [1, 2]
    with pytest.raises(sk.FormulaError, match=r"has no \.z"):
        sk.debug(lambda p: p.z, (1, 2))
