"""Tracing a formula changes no vector, matrix or number that lives outside it."""

import runpy
import sys
from functools import partial
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from pyglm import glm

import sdfkit as sk

MAKERS = {
    "sdfkit": lambda: sk.vec3(2, 4, 6),
    "floats": lambda: np.array([2.0, 4, 6]),
    "integers": lambda: np.array([2, 4, 6]),
    "a view": lambda: np.array([[2.0, 4, 6]] * 9)[3],
    "glm": lambda: glm.vec3(2, 4, 6),
    "a column": lambda: glm.mat3(*[2, 4, 6] * 3)[1],
    "pygame": lambda: pygame.Vector3(2, 4, 6),
}
SOURCES = ["V", "default()", "LIST[0]", "BOX.v", "(lambda: TUPLE[0])()"]
CHANGES = {
    "c *= 0.25": (0.5, 1, 1.5),
    "c += x": (3, 5, 7),
    "c[1] = 0.5": (2, 0.5, 6),
    "c[1] -= x": (2, 3, 6),
    "c[int(x)] += 1": (2, 5, 6),
    "c = halved(c) + halved(c)": (2, 4, 6),
    "both = [c, c]; both[0] *= 2; both[1][0] = 0; c = both[0] - both[1]": (4, 4, 6),
    "box = type(BOX)(v=c); box.v[0] += 1; box.v *= 2; c = box.v": (6, 8, 12),
    "for i in range(int(x) + 1): c *= 2": (8, 16, 24),
    "if x > 0: c[2] = 0": (2, 4, 0),
}


def load(tmp_path, source, vector):
    path = tmp_path / f"program{len(list(tmp_path.iterdir()))}.py"
    path.write_text(f"default = lambda v=V: v\ndef halved(v):\n v /= 2\n return v\n{source}\n")
    holders = {"LIST": [vector], "TUPLE": (vector,), "BOX": SimpleNamespace(v=vector, k=1)}
    return runpy.run_path(str(path), {"sk": sk, "V": vector, **holders})["f"]


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_change_to_a_variable_leaves_the_vector_that_it_had(tmp_path, make):
    vector = make()
    for source in SOURCES:
        for change, truth in CHANGES.items():
            f = load(tmp_path, f"def f(x):\n c = {source}\n {change}\n return c", vector)
            assert tuple(sk.function(f)(1)) == truth, (source, change)
            assert tuple(vector) == (2, 4, 6), (source, change)


def test_closures_matrices_swizzles_and_long_arrays():
    turn, foreign, weights, listed = sk.rotation_2d(0.0), glm.mat2(1), np.ones(5), [1, 2]
    frame, color = sk.Frame(position=(1, 2, 3)), sk.vec4(0)

    @sk.function
    def f(x):
        m, g, w, v, p, c = turn, foreign, weights, listed, frame.position, color
        m[0][1] = 2
        m.T[0, 1] = 3
        m @= m
        g[1].x = 5
        w /= 5
        w[0] = 0
        v[0] = x
        p.xy += 1
        c.rgb.g = 7
        return m, g[1], sum(w), v, p, c

    truths = [(7, 4), (6, 7)], (5, 1), 0.8, (9, 2), (2, 3, 3), (0, 7, 0, 0)
    assert all(map(np.allclose, f(9), truths))
    assert np.array_equal(turn, np.eye(2)) and foreign == glm.mat2(1) and listed == [1, 2]
    assert weights.sum() == 5 and frame.position.tolist() == [1, 2, 3] and not color.any()


def test_a_long_array_that_the_trace_makes_is_filled_in_place():
    def fill(rows):
        rows[:] = 1
        rows *= 2
        rows[4][1] = 7

    @sk.function
    def f(i: sk.Int):
        fill(rows := np.zeros((5, 2)))
        return sk.Table(rows)[i]

    assert f(4).tolist() == [2, 7]


@pytest.mark.parametrize(
    "change",
    [
        "sk.mouse.x *= 2",
        "sk.time += 1",
        "sk.time = 0",
        "m = sk; m.mouse.x = x",
        "V.x = 0",
        "V[0] += 1",
        "LIST[0] *= 2",
        "LIST[0].x = x",
        "vectors = LIST; vectors[0].x = 0",
        "BOX.v.x = 0",
        "BOX.k *= 2",
        "BOX.fresh = x",
        "box = (lambda: BOX)(); box.v *= 2",
    ],
)
def test_what_an_outer_object_holds_cannot_change(tmp_path, change):
    vector, mouse, time = sk.vec3(2, 4, 6), sk.mouse, sk.time
    f = load(tmp_path, f"def f(x):\n {change}\n return x", vector)
    with pytest.raises(sk.FormulaError, match="line 6: only a function's own variable"):
        sk.function(f)(1)
    assert sk.mouse is mouse and sk.time is time and vector.tolist() == [2, 4, 6]
    assert f.__globals__["LIST"][0] is vector and f.__globals__["BOX"].k == 1


def test_a_method_may_fill_a_cache_but_not_change_its_numbers():
    class Sky:
        color, table = sk.vec3(1), None

        def cached(self, x):
            if self.table is None:
                self.table = sk.Table([3, 4])
            return self.table[int(x)]

        def dimmed(self, x):
            self.color *= 0.5
            return self.color * x

    sky = Sky()
    assert sk.function(sky.cached)(1) == sk.function(sky.cached)(1) == 4
    for body in sky.dimmed, partial(Sky.dimmed, sky):
        with pytest.raises(sk.FormulaError, match=r"\.color belongs to a Sky outside"):
            sk.function(body)(1)
    assert sky.color.tolist() == [1, 1, 1]


def test_a_constructor_changes_only_its_own_vectors():
    class Point:
        def __init__(self, origin):
            origin.y += 1
            self.origin = origin

    class Ray(Point):
        def __init__(self, origin, *, length):
            super().__init__(origin)
            self.origin *= length if length > 0 else 0

    eye = sk.vec2(1, 2)
    start = sk.function(lambda x: Ray(eye, length=x).origin)
    assert start([2, -1]).tolist() == [[2, 6], [0, 0]] and eye.tolist() == [1, 2]


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_without_source_a_change_is_undone_and_refused(make):
    exec("def f(x):\n c = V\n c *= 2\n return x", names := {"V": make()})
    with pytest.raises(sk.FormulaError, match="f changes a vector from outside"):
        sk.function(names["f"])(1)
    assert tuple(names["V"]) == (2, 4, 6)


def test_updates_that_meet_no_array_need_no_rewriting(monkeypatch):
    monkeypatch.setitem(sys.modules, "sdfkit.lang.flow.conversion", None)
    gain = sk.Param("gain", 3)

    @sk.function
    def f(x):
        v = sk.vec2(x)
        v *= gain
        return v

    assert f(2).tolist() == [6, 6]
