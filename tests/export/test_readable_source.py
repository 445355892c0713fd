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


def march(origin: sk.Vec3, ray: sk.Vec3) -> sk.Float:
    t = 0.0
    for _ in range(64):
        h = sk.length(origin + ray * t) - 1
        if h < 0.001:
            return t
        t += h
        if t > 20:
            break
    return -1.0


def escape(c: sk.Vec3, z: sk.Vec3) -> sk.Float:
    n = 0
    while n < 9:
        z = z * z.yzx + c
        if sk.dot(z, z) > 4 or z.x < -1:
            break
        n += 1
    return n


def search(p: sk.Vec3, step: sk.Vec3) -> sk.Float:
    best = 9.0
    for i in range(8):  # noqa: B007
        p += step
        if p.x < 0:
            continue
        d = sk.length(p)
        if d < 1:
            break
        best = min(best, d)
    return best + i


def first_cell(p: sk.Vec3, size: sk.Vec3) -> sk.Float:
    for y in range(4):
        for x in range(4):
            if sk.length(p.xy - size.xy * sk.vec2(x, y)) < 1:
                return x - y
            if x > y:
                break
    return 9.0


def root(a: sk.Vec3, b: sk.Vec3) -> sk.Float:
    r = 1.0
    while True:
        better = (r + abs(a.x * b.x) / r) / 2
        if abs(better - r) < 0.01:
            return better
        r = better


LOOPS = {
    march: """\
        float t = 0.0;
        for (int i = 0; i < 64; i++) {
            float h = length(origin + ray * t) - 1.0;
            if (h < 0.001) return t;
            t += h;
            if (t > 20.0) break;
        }
        return -1.0;
        """,
    escape: """\
        int n = 0;
        for (int i = 0; i < 1000000; i++) {
            if (n >= 9) break;
            z = z * z.yzx + c;
            if (dot(z, z) > 4.0 || z.x < -1.0) break;
            n += 1;
        }
        return float(n);
        """,
    search: """\
        float best = 9.0;
        int i = 0;
        for (int i2 = 0; i2 < 8; i2++) {
            i = i2;
            p += step;
            if (p.x < 0.0) continue;
            float d = length(p);
            if (d < 1.0) break;
            best = min(best, d);
        }
        return best + float(i);
        """,
    first_cell: """\
        for (int y = 0; y < 4; y++) {
            for (int x = 0; x < 4; x++) {
                if (length(p.xy - size.xy * vec2(float(x), float(y))) < 1.0) return float(x - y);
                if (x > y) break;
            }
        }
        return 9.0;
        """,
    root: """\
        float r = 1.0;
        for (int i = 0; i < 1000000; i++) {
            float better = (r + abs(a.x * b.x) / r) / 2.0;
            if (abs(better - r) < 0.01) return better;
            r = better;
        }
        return 0.0;
        """,
}


@pytest.mark.parametrize("formula", LOOPS)
def test_jumps_stand_where_the_python_has_them(formula):
    assert body_of(formula) == textwrap.dedent(LOOPS[formula])


@pytest.mark.parametrize("language", LANGUAGES)
def test_jumps_compute_what_flags_do(language):
    def all_loops(a: sk.Vec3, b: sk.Vec3) -> sk.Vec4:
        t, n, best, cell, r = (sk.function(each)(a, b) for each in LOOPS)
        written_out = march(b, a)  # its `return` does not leave this function
        return sk.vec4(t + 100 * n, best + 100 * cell, r, sk.sin(written_out))

    source, (a, b) = sk.to_shader(all_loops, language=language), uniform(-2, 2, 2, 90, 3)
    [found] = evaluate(language, source, "all_loops", [(vector(3), a), (vector(3), b)], vector(4))
    assert_close(found, sk.function(all_loops)(a, b, backend="numpy"), 2e-3)


def test_a_test_with_and_stays_whole():
    def settle(p: sk.Vec2) -> sk.Vec2:
        for _ in range(9):
            p = p * p.yx
            if p.x < 1 and p.y < 2:
                break
        return p

    assert "    p *= p.yx;\n    if (p.x < 1.0 && p.y < 2.0) break;\n}" in body_of(settle)


def test_a_choice_before_the_last_jump_is_no_continue():
    def drift(p: sk.Vec2, q: sk.Vec2) -> sk.Vec2:
        for _ in range(9):
            if p.x < 0 or q.y < 0:
                return q
            if p.y > 1:
                q.y = p.y
            else:
                p.y = 1 if p.y > 0.5 else q.x
            if p.y < 0.1 and p.y < q.x:
                return q
        return p + q

    assert "continue" not in body_of(drift)


def test_no_pixel_returns_before_a_screen_derivative():
    def edge(p: sk.Vec2) -> sk.Float:
        width = sk.fwidth(p.x)
        for i in range(9):
            if p.x < i * width:
                return p.y
        return sk.fwidth(p.y)

    assert body_of(edge).count("return ") == 1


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
