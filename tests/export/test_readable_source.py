"""Exported source reads as a person would write it, and still computes the same."""

import os
import random
import re
import runpy
import textwrap

import numpy as np
import pytest
from helpers import assert_close, uniform
from shader_runners import LANGUAGES, evaluate

import sdfkit as sk
from sdfkit.lang.types import vector
from sdfkit.support.files import shipped

ZERO, ONE = (rf"(?:\w*vec\d\({n}(?:\.0|u)?\)|{n}(?:\.0|u)?)" for n in ("0", "-?1"))
NOISE = re.compile(
    rf" (?:[-+^|*&]|<<|>>)=? {ZERO}(?![\w.])|(?<![\w.]){ZERO} [-+^|*&] | [*/]=? {ONE}(?![\w.])"
    rf"|(?<![\w.]){ONE} \* |[-+] -\d|-\(-|!\(!|\? (?:true|false) :|: (?:true|false)\b"
    r"|(?<!\.)\b(\w+) = \1;|(?<![\w!.])(\w+) (?:&&|\|\|) \2[ ;)]"
)


def body_of(formula, language="glsl"):
    last = sk.to_shader(formula, language=language).strip().split("\n\n")[-1]
    return textwrap.dedent("\n".join(last.splitlines()[1:-1])) + "\n"


def test_the_library_and_the_gallery_hold_no_identities():
    pieces = (runpy.run_path(str(path)).get("scene") for path in shipped("gallery").glob("h*.py"))
    sources = [path.read_text() for path in shipped("shaders").glob("*.glsl")]
    sources += [sk.to_shader(each) for each in pieces if hasattr(each, "evaluator")]
    code = [line for text in sources for line in text.splitlines() if not line.startswith("//")]
    assert len(sources) > 13
    assert [line for line in code if NOISE.search(line)] == []


def test_control_flow_keeps_its_variables():
    @sk.function
    def walk(p: sk.Vec2, count: sk.Int) -> sk.Float:
        if p.x > 9:
            return 3.0
        p.y -= 0.5
        total = 0.0
        for i in range(count):
            p = p * p.yx + 0.25
            if p.x < p.y:
                total += i
                p *= 0.5
        return total * p.x

    assert body_of(walk) == textwrap.dedent("""\
        if (p.x > 9.0) return 3.0;
        p.y -= 0.5;
        float total = 0.0;
        for (int i = 0; i < count; i++) {
            p = p * p.yx + 0.25;
            if (p.x < p.y) {
                p *= 0.5;
                total += float(i);
            }
        }
        return total * p.x;
        """)


def test_two_costly_sides_are_if_and_else():
    @sk.function
    def either(p: sk.Vec2) -> sk.Float:
        if p.x > 0:  # noqa: SIM108
            height = sk.fbm(p)
        else:
            height = sk.fbm(p.yx)
        return 2 * height

    assert re.search(r"if p.x > 0.0 \{\n.*fbm.*\n\} else \{\n.*fbm.*\n\}", body_of(either, "wgsl"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_plain_literals_need_no_helper(language):
    @sk.function
    def integers(p: sk.Vec2) -> sk.Vec4:
        n = sk.to_int(sk.floor(p))
        return sk.vec4(n.x % 8, n.y // 4, n.y % 1 + n.x // 1, sk.to_uint(n.x + 99) % 16)

    @sk.function
    def floats(p: sk.Vec2) -> sk.Vec4:
        return sk.vec4(p**0.4545, p.x % 2, p.y // 4)

    points = np.vstack([uniform(-40, 40, 60, 2), [(0, 0), (-8, -4), (8, 4)]]).astype(np.float32)
    for formula in (integers, floats):
        source = sk.to_shader(formula, language=language)
        [found] = evaluate(language, source, formula.__name__, [(vector(2), points)], vector(4))
        assert "\n\n" not in source
        assert_close(found, formula(points), 1e-4)


def test_unpacked_results_keep_their_names():
    @sk.function
    def world(p: sk.Vec2):
        return sk.length(p), p.x

    def shade(p: sk.Vec2):
        d, m = world(p)
        return d * m

    assert body_of(shade).endswith("return d * m;\n")


def test_an_unannotated_argument_is_a_float_and_a_point():
    def stripes(p):
        return sk.fract(p * 3)

    def only_a_float(x):
        assert not x.type.shape
        return x

    assert "float stripes(float p)" in sk.to_glsl(stripes)
    assert "vec2 stripes(vec2 p)" in sk.to_glsl(stripes)
    assert "fn stripes_vec2(p: vec2f)" in sk.to_shader(stripes, language="wgsl")
    assert "vec2" not in sk.to_glsl(only_a_float)


def random_statements(draw, depth, in_loop=False):
    """Lines that change the vectors p and q, and the floats a and b, and keep them small."""

    def number():
        x, y = draw.choices(["a", "b", "p.x", "p.y", "q.x", "q.y", "0", "1", "0.5"], k=2)
        forms = [x, f"{x} * {y}", f"({x} - {y}) / 2", f"-{x}", f"({x} if {y} > 0.26 else {y})"]
        return draw.choice(forms)

    def test():
        first, second = (f"{draw.choice(['a', 'b', 'p.x', 'q.y'])} < {k}" for k in (0.11, 0.37))
        return draw.choice([first, f"not {first}", f"{first} and {second}", f"{first} or {second}"])

    def block(head, in_loop):
        return [head, *(f"    {line}" for line in random_statements(draw, depth - 1, in_loop))]

    lines = []
    for kind in draw.choices(["set"] * 3 + ["jump"] + ["if", "for"] * depth, k=draw.randint(2, 4)):
        if kind == "set":
            target = draw.choice(["a", "b", "p.x", "p.y", "q.y"])
            changes = ["a, b = b, a", "p, q = q, p", "p = q.yx", "q = p * a", "b = a", "p *= q"]
            scaled = [f"{target} {symbol} 1.0 * {number()}" for symbol in ("=", "=", "*=")]
            lines.append(draw.choice([*changes, *scaled * 2, f"{target} = sk.cos(3 * a + b)"]))
        elif kind == "jump":
            jump = draw.choice(["return sk.vec4(q, b, a)", *["break", "continue"] * in_loop])
            lines += [f"if {test()}:", f"    {jump}"]
        elif kind == "if":
            lines += block(f"if {test()}:", in_loop) + block("else:", in_loop) * draw.randint(0, 1)
        else:
            lines += block("for _ in range(sk.to_int(2.1 + b)):", True)
    return lines


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROGRAMS", 30))))
def test_values_that_share_variables_stay_right(tmp_path, seed):
    statements = ["a, b = p.x * q.y, q.x", *random_statements(random.Random(seed), 2)]
    lines = ["def changed(p: sk.Vec2, q: sk.Vec2):", *statements, "return sk.vec4(p + q, a, b)"]
    (path := tmp_path / "program.py").write_text("\n    ".join(lines))
    formula = sk.function(runpy.run_path(str(path), {"sk": sk})["changed"])
    language = ["glsl-es", "wgsl", "hlsl"][seed % 3]
    source, (p, q) = sk.to_shader(formula, language=language), uniform(-1, 1, 2, 60, 2)
    [found] = evaluate(language, source, "changed", [(vector(2), p), (vector(2), q)], vector(4))
    assert_close(found, formula(p, q, backend="numpy"), 5e-3)
