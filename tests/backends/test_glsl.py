"""Exported GLSL: how it reads, and that it is valid."""

import re

import pytest

import sdfkit as sk
from sdfkit.support.files import shipped


def test_it_reads_like_the_python():
    @sk.function
    def rings(p: sk.Vec2, count: sk.Int, *, gain: sk.Float = 0.5) -> sk.Float:
        """Sums some rings."""
        radius = sk.length(p - (1, 0))

        def add(i, total):
            return total + sk.sin(radius * (i + 1)) * gain

        return -sk.loop(count, add, 0, until=lambda total: total > 1)

    assert sk.to_glsl(rings) == (
        "// Sums some rings.\n"
        "float rings(vec2 p, int count, float gain) {\n"
        "    float radius = length(p - vec2(1.0, 0.0));\n"
        "    float total = 0.0;\n"
        "    for (int i = 0; i < count; i++) {\n"
        "        if (total > 1.0) break;\n"
        "        total += sin(radius * float(i + 1)) * gain;\n"
        "    }\n"
        "    return -total;\n"
        "}\n\n"
        "float rings(vec2 p, int count) {\n"
        "    return rings(p, count, 0.5);\n"
        "}\n"
    )


def test_a_small_scene_fits_on_a_screen(validate_glsl):
    shape = sk.union(
        sk.sphere(1).color("red"), sk.box(0.8).translate((1, 0, 0)), k=0.2
    ) - sk.cylinder(0.3, 2)
    source = sk.to_glsl(shape)
    validate_glsl(source)
    assert len(source.splitlines()) <= 60
    assert "float scene(vec3 p)" in source
    assert "vec3(1.0, 0.0, 0.0)" in source.partition("vec3 scene_color(vec3 p)")[2]


def test_names_and_text_cannot_break_out(validate_glsl, backend):
    odd = [
        sk.Param(name, 1)
        for name in ("x; } void main() {", "größe", "gl_Position", "a__b", "2", "sin", "大", "小")
    ]

    @sk.function
    def union(half: sk.Float, input: sk.Float, length: sk.Vec2):
        """Ends */ in a backslash \\
        #include "x"\r#error
        """
        smooth = sk.length(length) + sk.smoothstep(0, 1, half)
        return smooth + input + sum(odd) + sk.sin(0 * half)

    validate_glsl(sk.to_glsl(union))
    assert "float sk_union(float sk_half, float sk_input, vec2 length2)" in sk.to_glsl(union)
    assert union(1, 2, (3, 4), backend=backend, params={"大": 2}) == 17


def test_different_formulas_of_one_name_stay_apart(backend):
    first, second = sk.function(lambda x: x + 1), sk.function(lambda x: x * 10)
    assert sk.function(lambda x: first(second(x)))(2, backend=backend) == 21


def test_prefix_lets_two_exports_share_a_shader(validate_glsl):
    shape = sk.sphere(sk.Param("r", 1))
    validate_glsl(sk.to_glsl(shape, prefix="a_") + sk.to_glsl(shape, prefix="b_"))
    with pytest.raises(ValueError, match="prefix must be"):
        sk.to_glsl(shape, prefix="a b")


def expanded(name):
    text = (shipped("shaders") / name).read_text()
    return re.sub(r'#include "(.*)"', lambda match: expanded(match[1]), text)


@pytest.mark.parametrize("version", ["330 core", "300 es"])
@pytest.mark.parametrize("name", sorted(path.name for path in shipped("shaders").glob("*.glsl")))
def test_each_library_file_is_valid_alone_and_included_twice(validate_glsl, name, version):
    validate_glsl(expanded(name) * 2, version)


def test_a_loop_that_the_driver_cuts_short_is_never_a_wrong_answer(gl):
    @sk.function
    def count(n: sk.Int):
        return sk.loop(n, lambda i, total: total * 3 + 1, sk.to_uint(0))

    try:
        assert count(100_000, backend="gl") == (3**100_000 - 1) // 2 % 2**32
    except sk.GLError as error:
        assert "cut a long loop short" in str(error)
